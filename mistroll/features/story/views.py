"""The views of sessions and notes, and a recap as a page of sentences."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from mistroll.engine.registry import command_of
from mistroll.features.story.recap import Note, Recap, Session
from mistroll.model.story import Chapter, HeroNow, Moment, Story, as_sentence
from mistroll.phrases import in_words
from mistroll.rendering.card import Cell, Part, Span, joined
from mistroll.rendering.page import Page, Row, Section
from mistroll.rendering.sheets import PageView
from mistroll.rendering.view import View

WENT = {
    "success": "It went well",
    "mixed": "It worked, at a cost",
    "failure": "It went badly",
    "miracle": "The sacrifice brought a miracle",
    "fate": "It worked, at the price of a sacrifice",
    "in-vain": "The sacrifice was in vain",
}
WENT_OFTEN = {"success": "went well", "mixed": "had a cost", "failure": "went badly"}
IN_CAMP = {"rest": "rested", "reflect": "reflected"}


def _page(recap: Recap) -> Page:
    number = f"Session {recap['session']}" if recap["session"] else ""
    sections = [
        *map(_chapter, recap["scenes"]),
        Section("Discovered", [("", _as_sentence(each)) for each in recap["discoveries"]]),
        Section("Growth", [("", command_of(each).view.sentence(each)) for each in recap["growth"]]),
        Section("Where each stands now", list(map(_hero_row, recap["heroes"]))),
    ]
    shown = [section for section in sections if section.filled]
    title = recap["title"] or number or "The story so far"
    return Page(
        title, number if recap["title"] else "", "" if shown else "Nothing has happened yet.", shown
    )


def _chapter(chapter: Chapter) -> Section:
    moments = chapter["moments"]
    # A foe is not called "convinced" until the moment at which that status overcomes it.
    how = {name: status for each in moments for name, status in each["overcome_by"].items()}
    rows: list[Row] = [("", ["• ", *_told(group, how)]) for group in _grouped(moments)]
    name = chapter["scene"] or "Meanwhile"
    needs_label = chapter["camp"] and "camp" not in name.lower()
    return Section(name, rows or [("", "Nothing was rolled.")], "camp" if needs_label else "")


def _grouped(moments: list[Moment]) -> Iterator[list[Moment]]:
    """Group a hero's actions against one foe, in the place of the last. A note ends the groups."""
    for _, run in groupby(moments, key=lambda moment: bool(moment["other"])):
        groups: dict[object, list[Moment]] = {}
        for moment in run:
            merges = moment["targets"] and moment["outcome"] in WENT_OFTEN
            key = (*moment["heroes"], "against", *moment["targets"]) if merges else id(moment)
            groups[key] = [*groups.pop(key, ()), moment]
        yield from groups.values()


def _told(moments: list[Moment], how: dict[str, str]) -> list[Part]:
    """Return the sentences for a group of moments. `how` has the status that overcame each foe."""
    if other := moments[0]["other"]:
        is_note = other["command"] == "note"
        return [other["text"]] if is_note else command_of(other).view.sentence(other)
    fallen = [name for each in moments for name in each["fell"]]
    fell = [name for name in fallen if name not in how]
    ends = [f"{in_words(fell)} fell"] if fell else []
    ends += [f"{name} was {how[name]}" for name in fallen if name in how]
    ends += [clock for each in moments for clock in each["clocks"]]
    sentences: list[Cell] = [
        _deed(moments),
        _left_with(moments, how),
        *(Span(_as_sentence(each), "strong") for each in ends),
    ]
    return [*joined(sentences, " ")]


def _left_with(moments: list[Moment], how: dict[str, str]) -> str:
    """Return a sentence such as "Wren was left hurt and Boar scared.", or an empty string."""
    borne: dict[str, list[str]] = {}
    for moment in moments:
        for name, statuses in moment["left"].items():
            known = borne.setdefault(name, [])
            known += [each for each in statuses if each not in known and each != how.get(name)]
    clauses = [
        f"{name} {'' if place else 'was left '}{in_words(borne[name])}"
        for place, name in enumerate(filter(borne.get, borne))
    ]
    return f"{in_words(clauses)}." if clauses else ""


def _deed(moments: list[Moment]) -> list[Part]:
    """Return the sentences that say who acted, against whom, and how it went."""
    first = moments[0]
    heroes = Span(in_words(first["heroes"]), "strong")
    targets = in_words(first["targets"])
    if first["outcome"] in IN_CAMP:
        return [heroes, f" {IN_CAMP[first['outcome']]}."]
    if not first["heroes"]:
        return []
    deed = f" faced {targets}" if targets else " acted"
    went = WENT.get(first["outcome"], "It was tried")
    if moments[1:]:
        deed += f" {_times(len(moments))}"
        outcomes = Counter(each["outcome"] for each in moments)
        tally = [
            f"{words} {_times(outcomes[key])}" for key, words in WENT_OFTEN.items() if outcomes[key]
        ]
        went = f"It {in_words(tally)}" if tally[1:] else f"{went} each time"
    if actions := [f"“{each['action'].rstrip('. ')}”" for each in moments if each["action"]]:
        deed = f"{deed if targets else ''}: {', '.join(actions)}"
    elif tags := list(dict.fromkeys(tag for each in moments for tag in each["tags"])):
        deed += f", drawing on {in_words(tags)}"
    return [heroes, f"{deed}. {went}."]


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _hero_row(hero: HeroNow) -> Row:
    statuses = [Span(name, "status") for name in hero["statuses"]]
    tags = [Span(name, "tag") for name in hero["tags"]]
    state = joined(["overcome" if hero["overcome"] else "", *statuses, *tags], ", ")
    return Span(hero["name"], "strong"), state or "unharmed"


def _as_sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


class SessionView(View[Session]):
    def title(self, facts: Session) -> list[Span]:
        return joined([Span(f"Session {facts['number']}", "heading"), facts["title"]])

    def sentence(self, facts: Session) -> list[Part]:
        return [
            Span(f"Session {facts['number']}", "strong"),
            f": {facts['title']}" if facts["title"] else " begins.",
        ]


class NoteView(View[Note]):
    def title(self, facts: Note) -> list[Span]:
        if facts["secret"]:
            return joined([Span("Secret", "heading"), Span(facts["text"], "secret")])
        return joined([Span("Note", "heading"), facts["text"]])

    def sentence(self, facts: Note) -> list[Part]:
        return [] if facts["secret"] else [Span("Note", "strong"), f": {facts['text']}"]


class RecapView(PageView[Recap]):
    def pages(self, facts: Recap) -> list[Page]:
        return [_page(facts)]


def tell_note(story: Story, result: Note) -> None:
    if not result["secret"]:
        story.remarks.append(result["text"])
        as_sentence(story, result)
