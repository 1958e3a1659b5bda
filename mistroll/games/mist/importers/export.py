"""Export of a challenge to the schema-in-the-mist format, which requires more than a sheet does."""

from typing import Any

from mistroll.errors import Refusal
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
    export = _Export()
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
        "tags_and_statuses": [
            *(f"{{{'' if tag.good else '!'}{tag.name}}}" for tag in sheet.tags),
            *(f"{{{each.name}-{mark}}}" for each in sheet.statuses for mark in each.marks),
        ],
        "mights": list(map(export.might, data["mights"])),
        "limits": list(map(export.limit, sheet.limits)),
        "threats": list(map(export.threat, data["threats"])),
        "general_consequences": list(map(_braced, data["consequences"])),
        "special_features": [
            {"name": each["name"], "description": export.description(each)}
            for each in data["features"]
        ],
    }
    if any(data["credit"].values()):
        document["meta"] = export.meta(data["credit"])
    for tag in sheet.tags:
        if [each.kind for each in marked_in(f"{{{tag.name}}}")] != ["tag"]:
            remark = f"The format will not read '{tag.name}' as a plain tag. Rename it."
            export.remarks.append(remark)
    unplaced = [key for key in ("notes", "secrets", "scratched") if data[key]]
    unplaced += ["the signs of statuses"] if any(each.sign for each in sheet.statuses) else []
    if unplaced:
        export.remarks.append(f"Left out, as the format has no place for it: {listed(unplaced)}.")
    return document, export.remarks


def as_toml(document: Data) -> str:
    import tomlkit

    return tomlkit.dumps(document)


class _Export:
    def __init__(self) -> None:
        self.remarks: list[str] = []

    def filled(self, value: Any, default: Any, what: str) -> Any:
        if not value:
            self.remarks.append(f"Filled in {what} with '{default}'.")
        return value or default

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
        fields = {"name": limit.name, "level": level, "is_immune": limit.most is None}
        fields |= {"is_progress": limit.progress, "on_max": _braced(limit.on_max) or None}
        return _without_none(fields)

    def threat(self, threat: Data) -> Data:
        name = threat["name"]
        description = tidy(self.description(threat))
        if len(description) > LONGEST_THREAT:
            self.remarks.append(f"Cut the description of '{name}' to {LONGEST_THREAT} characters.")
        consequences = list(map(_braced, threat["consequences"]))
        return {
            "name": name,
            "description": description[:LONGEST_THREAT],
            "consequences": consequences or [self.filled("", name, f"the Consequence of '{name}'")],
        }

    def meta(self, credit: Data) -> Data:
        kind = credit["type"] if credit["type"] in PUBLICATION_TYPES else None
        page = credit["page"] or ""
        fields = {
            "publication_type": self.filled(kind, "homebrew", "the publication type"),
            "source": credit["source"],
            "authors": credit["authors"],
            "page": int(page) or None if page.isdecimal() and len(page) < 10 else None,
        }
        return _without_none(fields)


def _braced(prose: str | None) -> str:
    return MARKUP.sub(lambda found: f"{{{found[1] or found[2]}}}", spelled_out(prose or ""))


def _without_none(fields: Data) -> Data:
    return {key: value for key, value in fields.items() if value is not None}
