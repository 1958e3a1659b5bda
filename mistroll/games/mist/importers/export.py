"""Export of a challenge to the schema-in-the-mist format, which requires more than a sheet does."""

from typing import Any

from mistroll.errors import Refusal
from mistroll.games.mist.reading.preparing import with_braces
from mistroll.games.mist.sheets.kinds import Challenge
from mistroll.games.mist.sheets.markup import MARKUP, marked_in, spelled_out
from mistroll.games.mist.sheets.statuses import Limit
from mistroll.model.shapes import Data, signed_numbers
from mistroll.names import tidy
from mistroll.phrases import listed

RATINGS = (1, 5)
LONGEST_THREAT = 100
PUBLICATION_TYPES = ("official", "third_party", "cauldron", "homebrew")


def exported(sheet: Challenge) -> tuple[Data, list[str]]:
    """Return the exported document, and a message for each value that was filled in or cut."""
    export = _Export(sheet.name)
    data = sheet.data
    if amounts := signed_numbers(data):
        if min(amounts) < 0:
            raise Refusal("The format has no negative numbers. Export a variant made with --from.")
        export.remarks.append("Left out the + of its numbers, as the format has no add-ons.")
    document = {
        "name": sheet.name,
        "description": export.filled(_braced(data["description"]), sheet.name, "the description"),
        "rating": export.rating(data["rating"]),
        "roles": data["roles"],
        "tags_and_statuses": _tags_and_statuses(sheet),
        "mights": list(map(export.might, data["mights"])),
        "limits": list(map(export.limit, sheet.limits)),
        "threats": list(map(export.threat, data["threats"])),
        "general_consequences": export.consequences(data),
        "special_features": [
            {"name": each["name"], "description": export.description(each)}
            for each in data["features"]
        ],
    }
    if any(data["credit"].values()):
        document["meta"] = export.meta(data["credit"])
    return document, export.remarks + _remarks_on_losses(sheet)


def as_toml(document: Data) -> str:
    import tomlkit

    return tomlkit.dumps(document)


class _Export:
    """Converts the parts of a challenge, and collects a remark on each value that it changes."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.remarks: list[str] = []

    def consequences(self, holder: Data) -> list[str]:
        return [_braced(with_braces(text, self.name)) for text in holder["consequences"]]

    def filled(self, value: Any, default: Any, what: str) -> Any:
        """Return the value, or else the default with a remark that names it as `what`."""
        if value:
            return value
        self.remarks.append(f"Filled in {what} with '{default}'.")
        return default

    def description(self, record: Data) -> str:
        what = f"the description of '{record['name']}'"
        return str(self.filled(_braced(record["description"]), record["name"], what))

    def rating(self, rating: int | None) -> int:
        lowest, highest = RATINGS
        kept = min(int(self.filled(rating, lowest, "the rating")), highest)
        if rating and rating > kept:
            self.remarks.append(f"Cut the rating from {rating} to {kept}.")
        return kept

    def might(self, might: Data) -> Data:
        level = self.filled(might["level"], "adventure", f"the level of '{might['name']}'")
        return _without_none(might | {"level": level})

    def limit(self, limit: Limit) -> Data:
        if limit.by:
            self.remarks.append(f"Left out what feeds '{limit.name}': {listed(limit.by)}.")
        level = self.filled(limit.most, 1, f"the level of the immune limit '{limit.name}'")
        fields = {
            "name": limit.name,
            "level": level,
            "is_immune": limit.most is None,
            "is_progress": limit.progress,
            "on_max": _braced(limit.on_max) or None,
        }
        return _without_none(fields)

    def threat(self, threat: Data) -> Data:
        name = threat["name"]
        description = tidy(self.description(threat))
        if len(description) > LONGEST_THREAT:
            self.remarks.append(f"Cut the description of '{name}' to {LONGEST_THREAT} characters.")
        consequences = self.consequences(threat)
        if not consequences:
            consequences = [self.filled("", name, f"the Consequence of '{name}'")]
        return {
            "name": name,
            "description": description[:LONGEST_THREAT],
            "consequences": consequences,
        }

    def meta(self, credit: Data) -> Data:
        kind = credit["type"] if credit["type"] in PUBLICATION_TYPES else None
        fields = {
            "publication_type": self.filled(kind, "homebrew", "the publication type"),
            "source": credit["source"],
            "authors": credit["authors"],
            "page": _page_number(credit["page"]),
        }
        return _without_none(fields)


def _tags_and_statuses(sheet: Challenge) -> list[str]:
    entries = []
    for tag in sheet.tags:
        prefix = "" if tag.good else "!"
        entries.append(f"{{{prefix}{tag.name}}}")
    for status in sheet.statuses:
        entries += [f"{{{status.name}-{mark}}}" for mark in status.marks]
    return entries


def _remarks_on_losses(sheet: Challenge) -> list[str]:
    """Return remarks on the tags that the format will misread, and on what it cannot hold."""
    remarks = []
    for tag in sheet.tags:
        kinds = [mark.kind for mark in marked_in(f"{{{tag.name}}}")]
        if kinds != ["tag"]:
            remarks.append(f"The format will not read '{tag.name}' as a plain tag. Rename it.")
    unplaced = [key for key in ("notes", "secrets", "scratched") if sheet.data[key]]
    if any(status.sign for status in sheet.statuses):
        unplaced.append("the signs of statuses")
    if unplaced:
        remarks.append(f"Left out, as the format has no place for it: {listed(unplaced)}.")
    return remarks


def _page_number(page: str | None) -> int | None:
    if page and page.isdecimal() and len(page) < 10:
        return int(page) or None
    return None


def _braced(prose: str | None) -> str:
    """Return the prose with its prefixes in words, and with braces around every mark."""
    return MARKUP.sub(lambda found: f"{{{found[1] or found[2]}}}", spelled_out(prose or ""))


def _without_none(fields: Data) -> Data:
    return {key: value for key, value in fields.items() if value is not None}
