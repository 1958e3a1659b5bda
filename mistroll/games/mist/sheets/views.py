"""Lays out a sheet of Legend in the Mist as a page."""

from collections.abc import Iterable

from mistroll.games.mist.sheets.keys import MEMBERS, PROMISE_TRACK, THEME_TRACK, TRACKS
from mistroll.games.mist.sheets.prose import free_text, prose, threat_name
from mistroll.games.mist.sheets.statuses import LimitTrack
from mistroll.model.shapes import TOP_TIER, Data
from mistroll.phrases import counted
from mistroll.rendering.card import Cell, Part, Span, joined, plain
from mistroll.rendering.page import Row, Section
from mistroll.rendering.parts import boxes, filled
from mistroll.rendering.sheets import SheetView

LABELS = {
    "power": "Tags",
    "fellowship": "Tags",
    "scene": "Tags",
    "weakness": "Weaknesses",
    "backpack": "Backpack",
    "story": "Story",
    "single-use": "Single-use",
}
ALL_TAGS = "Tags and weaknesses"
BLANK_STATUSES = 2
SIDES = {True: "good", False: "bad", None: "good or bad?"}


class MistSheets(SheetView):
    def free_text(self, text: str) -> list[Part]:
        return free_text(text)

    def subtitle(self, sheet: Data) -> list[str]:
        parts = []
        if sheet.get("rating") is not None:
            parts.append(f"rating {sheet['rating']}")
        parts += sheet.get("roles", ())
        if "limit" in sheet:
            parts.append(f"limit {sheet['limit']}")
        if sheet.get("fellowship"):
            parts.append(f"of {sheet['fellowship']}")
        return parts

    def sections(self, sheet: Data) -> list[Section]:
        members = [(key.title(), ", ".join(sheet.get(key, ()))) for key in MEMBERS]
        statuses = [_status_row(name, status) for name, status in sheet["statuses"].items()]
        mights = [_might_row(might) for might in sheet.get("mights", ())]
        limits = [_limit_row(name, limit) for name, limit in sheet["limits"].items()]
        features = [_feature_row(feature) for feature in sheet.get("features", ())]
        hidden = ", ".join(sheet.get("hidden", ()))
        readings = {each["text"]: each for each in sheet.get("readings", ())}
        numbered_threats = enumerate(sheet["threats"], 1)
        threats = [_threat_section(number, each, readings) for number, each in numbered_threats]
        credit = [_credit_row(key, value) for key, value in sheet.get("credit", {}).items()]
        return [
            Section("Who is in it", members),
            Section("To spend", unspent_rewards(sheet)),
            *_tag_sections(sheet),
            Section("Promise", _promise_rows(sheet)),
            Section("Statuses", statuses),
            Section("Might", mights),
            Section("Limits", limits),
            *threats,
            Section("Consequences", _consequence_rows(sheet.get("consequences", ()), readings)),
            Section("Features", features),
            Section("Hidden from players", [("", hidden)]),
            Section("Credit", credit),
        ]

    def card_sections(self, sheet: Data) -> list[Section]:
        """Put first what is ticked in play: the limits, and the statuses with room for more."""
        limits = [_limit_row(name, each, counts=False) for name, each in sheet["limits"].items()]
        statuses = [_status_row(name, each) for name, each in sheet["statuses"].items()]
        statuses += [(Span(" ", "blank"), boxes((), TOP_TIER))] * BLANK_STATUSES
        limits_label = Span("Limits", "dim") if limits else ""
        sections = [
            Section("", limits, aside=limits_label),
            Section("", statuses, aside=Span("Statuses", "dim")),
        ]
        for section in self.sections(sheet | {"limits": {}, "statuses": {}}):
            if section.heading == ALL_TAGS:
                section = section._replace(heading="")
            sections.append(section)
        return sections

    def glance(self, sheet: Data) -> list[Row]:
        statuses: list[Cell] = [
            [Span(f"{name}-{each['tier']}", "status"), f" ({SIDES[each['good']]})"]
            for name, each in sheet["statuses"].items()
        ]
        limits: list[Cell] = [
            [f"{name} ", *limit_track(each)] for name, each in sheet["limits"].items()
        ]
        tags = sheet["tag_details"]
        return [
            ("Tags", _tag_spans(tag for tag in tags if tag["kind"] != "weakness")),
            ("Weaknesses", _tag_spans(tag for tag in tags if tag["kind"] == "weakness")),
            ("Statuses", joined(statuses)),
            ("Limits", joined(Span(plain(each), "whole") for each in limits)),
        ]

    def banner(self, sheet: Data) -> str:
        return "Overcome" if sheet["overcome"] else ""


def unspent_rewards(sheet: Data) -> list[Row]:
    """Return a row for each theme and one for Promise. A row is blank if nothing is to spend."""
    rows: list[Row] = []
    for theme in sheet["themes"]:
        rewards = [_improvements_text(theme)]
        if theme["milestone"] == THEME_TRACK:
            rewards.append("can evolve")
        if theme["abandon"] == THEME_TRACK:
            rewards.append("can be replaced")
        rows.append((theme["name"], joined(rewards)))
    moments = ""
    if sheet.get("fulfillments"):
        moments = f"{counted(sheet['fulfillments'], 'Moment')} of Fulfillment"
    rows.append(("Promise", moments))
    return rows


def limit_track(limit: LimitTrack) -> list[Part]:
    if limit["max"] is None:
        return ["immune"]
    parts: list[Part] = [boxes(limit["marks"], limit["max"]), f" {limit['tier']}/{limit['max']}"]
    if limit["progress"]:
        parts.append(", progress")
    if limit["reached"]:
        parts.append(", reached")
    return parts


def _tag_sections(sheet: Data) -> list[Section]:
    """Return the sections of the themes, the story themes, the other tags and the relationships."""
    tags = sheet["tag_details"]
    loose = []
    story_themes: dict[str, list[Data]] = {}
    for tag in tags:
        if tag["story_theme"]:
            story_themes.setdefault(tag["story_theme"], []).append(tag)
        elif not tag["theme"]:
            loose.append(tag)
    loose_heading = "Other tags" if sheet["themes"] else ALL_TAGS
    descriptions = [(tag["name"], prose(tag["description"])) for tag in tags]
    return [
        *(_theme_section(theme, tags) for theme in sheet["themes"]),
        *(_story_theme_section(*own_tags) for own_tags in story_themes.values()),
        Section(loose_heading, _tag_rows(loose)),
        Section("Relationships", _relationship_rows(sheet["relationships"], loose)),
        Section("About tags", descriptions),
    ]


def _theme_section(theme: Data, details: list[Data]) -> Section:
    title, *tags = [tag for tag in details if tag["theme"] == theme["name"]]
    tracks: list[Cell] = [
        Span(f"{track.capitalize()} {filled(theme[track], THEME_TRACK).text}", "track")
        for track in TRACKS
    ]
    rows = [
        *_tag_rows(tags),
        *(("Special", free_text(special)) for special in theme["specials"]),
        ("Quest", free_text(theme["quest"])),
        ("", joined([*tracks, _improvements_text(theme)])),
    ]
    heading = _tag_spans([title]) if title["scratched"] else theme["name"]
    about = [theme[key] for key in ("might", "type") if theme[key]]
    if theme["nascent"]:
        about.append("nascent")
    if not about:
        return Section(heading, rows)
    return Section(heading, rows, aside=Span(", ".join(about), "dim"))


def _story_theme_section(title: Data, *tags: Data) -> Section:
    heading = _tag_spans([title]) if title["scratched"] else title["name"]
    about = "story theme"
    if title["kind"] == "backpack":
        about += ", in the backpack"
    # The tags of an item in the backpack are listed like those of any other story theme.
    powers = [tag | {"kind": "power"} for tag in tags if tag["kind"] != "weakness"]
    weaknesses = [tag for tag in tags if tag["kind"] == "weakness"]
    return Section(heading, _tag_rows(powers + weaknesses), aside=Span(about, "dim"))


def _threat_section(number: int, threat: Data, readings: Data) -> Section:
    rows = _consequence_rows(threat["consequences"], readings)
    aside = Span(f"Threat {number}", "dim")
    return Section(threat_name(threat["name"]), rows, aside, lead=prose(threat["description"]))


def _improvements_text(theme: Data) -> str:
    if not theme["improvements"]:
        return ""
    return counted(theme["improvements"], "improvement")


def _promise_rows(sheet: Data) -> list[Row]:
    track = []
    if sheet.get("promise"):
        track.append(filled(sheet["promise"], PROMISE_TRACK))
    gained = [("Quintessence", free_text(each)) for each in sheet.get("quintessences", ())]
    return [("Track", track), *gained]


def _relationship_rows(relationships: list[Data], tags: list[Data]) -> list[Row]:
    companions = []
    for bond in relationships:
        # A relationship that lists no tag has one, which is the companion's name.
        companions += [bond["name"]] * max(len(bond["tags"]), 1)
    bond_tags = [tag for tag in tags if tag["kind"] == "relationship"]
    return [(name, _tag_spans([tag])) for name, tag in zip(companions, bond_tags, strict=False)]


def _tag_rows(tags: list[Data]) -> list[Row]:
    rows: list[Row] = []
    for label in dict.fromkeys(LABELS.values()):
        labelled = [tag for tag in tags if LABELS.get(tag["kind"]) == label]
        rows.append((label, _tag_spans(labelled)))
    return rows


def _tag_spans(tags: Iterable[Data]) -> list[Span]:
    return joined(map(_tag_span, tags))


def _tag_span(tag: Data) -> Span:
    if tag["scratched"]:
        return Span(f"{tag['name']} (scratched)", "scratched")
    if tag["good"] is None:
        return Span(f"{tag['name']} (either way)", "tag")
    if tag["good"]:
        return Span(tag["name"], "tag")
    if tag["kind"] == "weakness":
        return Span(tag["name"], "weakness")
    return Span(f"{tag['name']} (hinders)", "weakness")


def _status_row(name: str, status: Data) -> Row:
    track = [boxes(status["marks"], TOP_TIER), Span(f" {SIDES[status['good']]}", "dim")]
    return Span(f"{name}-{status['tier']}", "status"), track


def _might_row(might: Data) -> Row:
    cells = [might["level"]]
    if vulnerability := plain(prose(might["vulnerability"])):
        cells.append(f"vulnerable to {vulnerability}")
    return might["name"], joined(cells) or "-"


def _limit_row(name: str, limit: LimitTrack, *, counts: bool = True) -> Row:
    """Return a limit's row. Paper gets no `counts`, which a ticked box would make wrong."""
    track = limit_track(limit)
    if not counts:
        track = [track[0], " progress" if limit["progress"] else ""]
    cells: list[Cell] = [track]
    if feeders := ", ".join(limit["by"]):
        cells.append(f"by {feeders}")
    cells.append(prose(limit["on_max"]))
    return Span(name, "strong"), joined(cells)


def _consequence_rows(texts: Iterable[str], readings: Data) -> list[Row]:
    """Return a row for each Consequence, with what it will do unless that is plain to see."""
    rows: list[Row] = []
    for text in texts:
        parts = ["• ", *prose(text)]
        reading = readings.get(text)
        if reading and not reading["is_plain"]:
            says = " | ".join(choice["says"] for choice in reading["choices"])
            asks = any(choice["reading"] == "question" for choice in reading["choices"])
            parts.append(Span(f" → {says}", "mixed" if asks else "dim"))
        rows.append(("", parts))
    return rows


def _feature_row(feature: Data) -> Row:
    return feature["name"], prose(feature["description"]) or "-"


def _credit_row(key: str, value: str | list[str] | None) -> Row:
    if isinstance(value, list):
        value = ", ".join(value)
    return key.title(), value or ""
