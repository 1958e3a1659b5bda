"""Lays out a sheet of Legend in the Mist as a page."""

from collections.abc import Iterable

from mistroll.games.mist.sheets.keys import MEMBERS, PROMISE_TRACK, THEME_TRACK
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
        rating = [f"rating {sheet['rating']}"] if sheet.get("rating") is not None else []
        limit = [f"limit {sheet['limit']}"] if "limit" in sheet else []
        fellowship = [f"of {sheet['fellowship']}"] if sheet.get("fellowship") else []
        return [*rating, *sheet.get("roles", ()), *limit, *fellowship]

    def sections(self, sheet: Data) -> list[Section]:
        loose = [tag for tag in sheet["tag_details"] if not (tag["theme"] or tag["story_theme"])]
        story_themes: dict[str, list[Data]] = {}
        for tag in filter(lambda tag: tag["story_theme"], sheet["tag_details"]):
            story_themes.setdefault(tag["story_theme"], []).append(tag)
        bonds = [bond["name"] for bond in sheet["relationships"] for _ in bond["tags"] or [None]]
        bond_tags = [tag for tag in loose if tag["kind"] == "relationship"]
        features = [
            (each["name"], prose(each["description"]) or "-") for each in sheet.get("features", ())
        ]
        return [
            Section("Who is in it", [(k.title(), ", ".join(sheet.get(k, ()))) for k in MEMBERS]),
            Section("To spend", unspent_rewards(sheet)),
            *(_theme(theme, sheet["tag_details"]) for theme in sheet["themes"]),
            *(_story_theme(*tags) for tags in story_themes.values()),
            Section("Other tags" if sheet["themes"] else ALL_TAGS, _tag_rows(loose)),
            Section(
                "Relationships",
                [(n, _tags([tag])) for n, tag in zip(bonds, bond_tags, strict=False)],
            ),
            Section(
                "About tags", [(t["name"], prose(t["description"])) for t in sheet["tag_details"]]
            ),
            Section("Promise", _promise(sheet)),
            Section("Statuses", [_status(name, each) for name, each in sheet["statuses"].items()]),
            Section("Might", list(map(_might, sheet.get("mights", ())))),
            Section("Limits", [_limit(name, each) for name, each in sheet["limits"].items()]),
            *(_threat(number, threat) for number, threat in enumerate(sheet["threats"], 1)),
            Section("Consequences", _bullets(sheet.get("consequences", ()))),
            Section("Features", features),
            Section("Hidden from players", [("", ", ".join(sheet.get("hidden", ())))]),
            Section(
                "Credit",
                [(key.title(), _listed(each)) for key, each in sheet.get("credit", {}).items()],
            ),
        ]

    def card_sections(self, sheet: Data) -> list[Section]:
        """Put first what is ticked in play: the limits, and the statuses with room for more."""
        limits = [_limit(name, each, counts=False) for name, each in sheet["limits"].items()]
        statuses = [_status(name, each) for name, each in sheet["statuses"].items()]
        statuses += [(Span(" ", "blank"), boxes((), TOP_TIER))] * BLANK_STATUSES
        others = self.sections(sheet | {"limits": {}, "statuses": {}})
        return [
            Section("", limits, Span("Limits", "dim") if limits else ""),
            Section("", statuses, Span("Statuses", "dim")),
            *(each._replace(heading="") if each.heading == ALL_TAGS else each for each in others),
        ]

    def glance(self, sheet: Data) -> list[Row]:
        statuses: list[Cell] = [
            [Span(f"{name}-{each['tier']}", "status"), f" ({SIDES[each['good']]})"]
            for name, each in sheet["statuses"].items()
        ]
        limits: list[Cell] = [
            [f"{name} ", *limit_track(each)] for name, each in sheet["limits"].items()
        ]
        return [
            ("Tags", _tags(tag for tag in sheet["tag_details"] if tag["kind"] != "weakness")),
            ("Weaknesses", _tags(tag for tag in sheet["tag_details"] if tag["kind"] == "weakness")),
            ("Statuses", joined(statuses)),
            ("Limits", joined(Span(plain(each), "whole") for each in limits)),
        ]

    def banner(self, sheet: Data) -> str:
        return "Overcome" if sheet["overcome"] else ""


def _theme(theme: Data, details: list[Data]) -> Section:
    title, *tags = [tag for tag in details if tag["theme"] == theme["name"]]
    tracks: list[Cell] = [
        Span(f"{track.capitalize()} {filled(theme[track], THEME_TRACK).text}", "track")
        for track in ("improve", "milestone", "abandon")
    ]
    rows = [
        *_tag_rows(tags),
        *(("Special", free_text(special)) for special in theme["specials"]),
        ("Quest", free_text(theme["quest"])),
        ("", joined([*tracks, _improvements(theme)])),
    ]
    heading = _tags([title]) if title["scratched"] else theme["name"]
    nascent = "nascent" if theme["nascent"] else ""
    about = ", ".join(filter(None, (theme["might"], theme["type"], nascent)))
    return Section(heading, rows, about and Span(about, "dim"))


def _improvements(theme: Data) -> str:
    return counted(theme["improvements"], "improvement") if theme["improvements"] else ""


def unspent_rewards(sheet: Data) -> list[Row]:
    rows: list[Row] = []
    for theme in sheet["themes"]:
        steps = [
            "can evolve" if theme["milestone"] == THEME_TRACK else "",
            "can be replaced" if theme["abandon"] == THEME_TRACK else "",
        ]
        rows.append((theme["name"], joined([_improvements(theme), *steps])))
    moments = sheet.get("fulfillments")
    return [*rows, ("Promise", f"{counted(moments, 'Moment')} of Fulfillment" if moments else "")]


def _promise(sheet: Data) -> list[Row]:
    track = [filled(sheet["promise"], PROMISE_TRACK)] if sheet.get("promise") else []
    gained = [("Quintessence", free_text(each)) for each in sheet.get("quintessences", ())]
    return [("Track", track), *gained]


def _story_theme(title: Data, *tags: Data) -> Section:
    heading = _tags([title]) if title["scratched"] else title["name"]
    about = "story theme, in the backpack" if title["kind"] == "backpack" else "story theme"
    own = [tag if tag["kind"] == "weakness" else tag | {"kind": "power"} for tag in tags]
    return Section(heading, _tag_rows(own), Span(about, "dim"))


def _tag_rows(tags: list[Data]) -> list[Row]:
    return [
        (label, _tags(tag for tag in tags if LABELS.get(tag["kind"]) == label))
        for label in dict.fromkeys(LABELS.values())
    ]


def _tags(tags: Iterable[Data]) -> list[Span]:
    return joined(map(_tag, tags))


def _tag(tag: Data) -> Span:
    if tag["scratched"]:
        return Span(f"{tag['name']} (scratched)", "scratched")
    if tag["good"] is None:
        return Span(f"{tag['name']} (either way)", "tag")
    if tag["good"]:
        return Span(tag["name"], "tag")
    return Span(
        tag["name"] if tag["kind"] == "weakness" else f"{tag['name']} (hinders)", "weakness"
    )


def _status(name: str, status: Data) -> Row:
    track = [boxes(status["marks"], TOP_TIER), Span(f" {SIDES[status['good']]}", "dim")]
    return Span(f"{name}-{status['tier']}", "status"), track


def _might(might: Data) -> Row:
    vulnerability = _prefixed("vulnerable to ", plain(prose(might["vulnerability"])))
    return might["name"], joined([might["level"], vulnerability]) or "-"


def _limit(name: str, limit: LimitTrack, counts: bool = True) -> Row:
    """Return a limit's row. Paper gets no `counts`, which a ticked box would make wrong."""
    track = limit_track(limit)
    if not counts:
        track = [*track[:1], " progress" if limit["progress"] else ""]
    by = _prefixed("by ", ", ".join(limit["by"]))
    return Span(name, "strong"), joined([track, by, prose(limit["on_max"])])


def _threat(number: int, threat: Data) -> Section:
    rows = _bullets(threat["consequences"])
    aside = Span(f"Threat {number}", "dim")
    return Section(threat_name(threat["name"]), rows, aside, prose(threat["description"]))


def _bullets(sentences: Iterable[str]) -> list[Row]:
    return [("", ["• ", *prose(sentence)]) for sentence in sentences]


def _listed(text: str | list[str] | None) -> str:
    return ", ".join(text) if isinstance(text, list) else text or ""


def _prefixed(words: str, text: str | None) -> str:
    return words + text if text else ""


def limit_track(limit: LimitTrack) -> list[Part]:
    if limit["max"] is None:
        return ["immune"]
    words = [f" {limit['tier']}/{limit['max']}", ", progress" if limit["progress"] else ""]
    return [boxes(limit["marks"], limit["max"]), *words, ", reached" if limit["reached"] else ""]
