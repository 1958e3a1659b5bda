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


class SessionView(View[Session]):
    def title(self, facts: Session) -> list[Span]:
        return joined([Span(f"Session {facts['number']}", "heading"), facts["title"]])

    def sentence(self, facts: Session) -> list[Part]:
        session = Span(f"Session {facts['number']}", "strong")
        if facts["title"]:
            return [session, f": {facts['title']}"]
        return [session, " begins."]


class NoteView(View[Note]):
    def title(self, facts: Note) -> list[Span]:
        if facts["secret"]:
            return joined([Span("Secret", "heading"), Span(facts["text"], "secret")])
        return joined([Span("Note", "heading"), facts["text"]])

    def sentence(self, facts: Note) -> list[Part]:
        if facts["secret"]:
            return []
        return [Span("Note", "strong"), f": {facts['text']}"]


class RecapView(PageView[Recap]):
    def pages(self, facts: Recap) -> list[Page]:
        return [_page(facts)]


def tell_note(story: Story, result: Note) -> None:
    if not result["secret"]:
        story.remarks.append(result["text"])
        as_sentence(story, result)


def _page(recap: Recap) -> Page:
    sections = [
        *map(_chapter_section, recap["scenes"]),
        Section("Discovered", [("", _punctuated(each)) for each in recap["discoveries"]]),
        Section("Growth", [("", command_of(each).view.sentence(each)) for each in recap["growth"]]),
        Section("Where each stands now", list(map(_hero_row, recap["heroes"]))),
    ]
    shown = [section for section in sections if section.filled]
    description = "" if shown else "Nothing has happened yet."
    number = f"Session {recap['session']}" if recap["session"] else ""
    if recap["title"]:
        return Page(recap["title"], subtitle=number, description=description, sections=shown)
    return Page(number or "The story so far", subtitle="", description=description, sections=shown)


def _chapter_section(chapter: Chapter) -> Section:
    moments = chapter["moments"]
    # A foe is not called "convinced" until the moment at which that status overcomes it.
    overcome_by: dict[str, str] = {}
    for moment in moments:
        overcome_by |= moment["overcome_by"]
    rows: list[Row] = [("", ["• ", *_sentences(group, overcome_by)]) for group in _grouped(moments)]
    if not rows:
        rows = [("", "Nothing was rolled.")]
    name = chapter["scene"] or "Meanwhile"
    if chapter["camp"] and "camp" not in name.lower():
        return Section(name, rows, aside="camp")
    return Section(name, rows)


def _grouped(moments: list[Moment]) -> Iterator[list[Moment]]:
    """Group a hero's actions against one foe, in the place of the last. A note ends the groups."""
    for _, run in groupby(moments, key=lambda moment: bool(moment["other"])):
        groups: dict[object, list[Moment]] = {}
        for moment in run:
            key: object = id(moment)
            if moment["targets"] and moment["outcome"] in WENT_OFTEN:
                key = (*moment["heroes"], "against", *moment["targets"])
            earlier = groups.pop(key, [])
            groups[key] = [*earlier, moment]
        yield from groups.values()


def _sentences(moments: list[Moment], overcome_by: dict[str, str]) -> list[Part]:
    """Return the sentences for a group of moments. `overcome_by` has a status for each foe."""
    if other := moments[0]["other"]:
        if other["command"] == "note":
            return [other["text"]]
        return command_of(other).view.sentence(other)
    sentences: list[Cell] = [_deed(moments), _left_with(moments, overcome_by)]
    for ending in _endings(moments, overcome_by):
        sentences.append(Span(_punctuated(ending), "strong"))
    return [*joined(sentences, " ")]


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
    if len(moments) > 1:
        deed += f" {_times(len(moments))}"
    actions = [f"“{each['action'].rstrip('. ')}”" for each in moments if each["action"]]
    tags = list(dict.fromkeys(tag for moment in moments for tag in moment["tags"]))
    if actions and targets:
        deed += f": {', '.join(actions)}"
    elif actions:
        deed = f": {', '.join(actions)}"
    elif tags:
        deed += f", drawing on {in_words(tags)}"
    return [heroes, f"{deed}. {_how_it_went(moments)}."]


def _how_it_went(moments: list[Moment]) -> str:
    """Return words such as "It went badly", or "It went well twice and had a cost once"."""
    went = WENT.get(moments[0]["outcome"], "It was tried")
    if len(moments) == 1:
        return went
    counts = Counter(moment["outcome"] for moment in moments)
    tally = []
    for outcome, words in WENT_OFTEN.items():
        if counts[outcome]:
            tally.append(f"{words} {_times(counts[outcome])}")
    if len(tally) > 1:
        return f"It {in_words(tally)}"
    return f"{went} each time"


def _left_with(moments: list[Moment], overcome_by: dict[str, str]) -> str:
    """Return a sentence such as "Wren was left hurt and Boar scared.", or an empty string."""
    borne: dict[str, list[str]] = {}
    for moment in moments:
        for name, statuses in moment["left"].items():
            known = borne.setdefault(name, [])
            new = [each for each in statuses if each not in known]
            known += [each for each in new if each != overcome_by.get(name)]
    clauses: list[str] = []
    for name, statuses in borne.items():
        if statuses:
            subject = name if clauses else f"{name} was left"
            clauses.append(f"{subject} {in_words(statuses)}")
    if not clauses:
        return ""
    return f"{in_words(clauses)}."


def _endings(moments: list[Moment], overcome_by: dict[str, str]) -> Iterator[str]:
    """Yield the clauses that say who fell, who was overcome by a status, and what clocks did."""
    fallen = [name for moment in moments for name in moment["fell"]]
    without_status = [name for name in fallen if name not in overcome_by]
    if without_status:
        yield f"{in_words(without_status)} fell"
    for name in fallen:
        if name in overcome_by:
            yield f"{name} was {overcome_by[name]}"
    for moment in moments:
        yield from moment["clocks"]


def _hero_row(hero: HeroNow) -> Row:
    state: list[Part] = []
    if hero["overcome"]:
        state.append("overcome")
    state += [Span(name, "status") for name in hero["statuses"]]
    state += [Span(name, "tag") for name in hero["tags"]]
    return Span(hero["name"], "strong"), joined(state, ", ") or "unharmed"


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _punctuated(text: str) -> str:
    capitalized = text[0].upper() + text[1:]
    if text.endswith((".", "!", "?")):
        return capitalized
    return f"{capitalized}."
