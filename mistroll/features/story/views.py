"""The views of sessions and notes, and a recap as a page of sentences."""

import re
from collections.abc import Iterator
from itertools import groupby

from mistroll.engine.registry import command_of
from mistroll.features.journal.views import singly_punctuated
from mistroll.features.story.recap import Note, Recap, Session
from mistroll.model.story import (
    Chapter,
    Event,
    HeroNow,
    LogEntry,
    Moment,
    Story,
    as_sentence,
    full_sentence,
)
from mistroll.phrases import in_words
from mistroll.rendering.card import Cell, Part, Span, joined, plain
from mistroll.rendering.page import Page, Row, Section
from mistroll.rendering.sheets import PageView
from mistroll.rendering.view import View

# How an action went: after its description, and after the hero's name if it has none.
WENT = {
    "success": ("It went well", "succeeded"),
    "mixed": ("It worked, at a cost", "succeeded, at a cost"),
    "failure": ("It went badly", "failed"),
    "miracle": ("The sacrifice brought a miracle", "made a sacrifice, which brought a miracle"),
    "fate": ("It worked, at the price of a sacrifice", "succeeded, at the price of a sacrifice"),
    "in-vain": ("The sacrifice was in vain", "made a sacrifice in vain"),
}
_NEGATIVE_VERBS = ("was no longer", "were no longer", "no longer had", "avoided being")
SACRIFICES = ("miracle", "fate", "in-vain")
# This matches `*very*`, `**very much**` or `_very_`, but not `2 * 3 * 4` or `a_file_name`.
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3})([^\s*_](?:[^*_]*[^\s*_])?)\1(?![\w*])")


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
        text: list[Part] = [facts["text"]]
        if not facts.get("by"):
            text = _with_emphasis(facts["text"])
        return [Span("Note", "strong"), ": ", *text]


class RecapView(PageView[Recap]):
    def pages(self, facts: Recap) -> list[Page]:
        return [_page(facts)]


def tell_note(story: Story, result: Note) -> None:
    if not result["secret"]:
        story.remarks.append(result["text"])
        as_sentence(story, result)


def _with_emphasis(text: str) -> list[Part]:
    """Return a text with its emphasis as tones, so that all the rest of it can be escaped."""
    parts: list[Part] = []
    end = 0
    for found in _EMPHASIS.finditer(text):
        tone = "tag" if len(found[1]) == 1 else "strong"  # Markdown sets a tag in italics.
        parts += [text[end : found.start()], Span(found[2], tone)]
        end = found.end()
    return [*parts, text[end:]]


def _page(recap: Recap) -> Page:
    chapters = recap["scenes"]
    sections = [
        *(_chapter_section(each, _heading(chapters, at)) for at, each in enumerate(chapters)),
        Section("Growth", [("", _sentence_of(each)) for each in recap["growth"]]),
        Section("Where each stands now", list(map(_hero_row, recap["heroes"]))),
    ]
    shown = [section for section in sections if section.filled or section.lead]
    description = "" if shown else "Nothing has happened yet."
    number = f"Session {recap['session']}" if recap["session"] else ""
    if recap["title"]:
        return Page(recap["title"], subtitle=number, description=description, sections=shown)
    return Page(number or "The story so far", subtitle="", description=description, sections=shown)


def _heading(chapters: list[Chapter], place: int) -> str:
    if scene := chapters[place]["scene"]:
        return scene
    if not any(chapter["scene"] for chapter in chapters):
        return "What happened"
    if place == 0:
        return "At the start"
    if place == len(chapters) - 1:
        return "Afterwards"
    return "Between scenes"


def _chapter_section(chapter: Chapter, name: str) -> Section:
    bullets = filter(plain, map(_sentences, chapter["moments"]))
    rows: list[Row] = []
    for _, same in groupby(bullets, key=plain):
        first, *repeats = same
        if repeats:
            first = [*first, Span(f" ({len(repeats) + 1} times)")]
        rows.append(("", ["• ", *first]))
    is_unnamed_camp = chapter["camp"] and "camp" not in name.lower()
    return Section(name, rows, aside="camp" if is_unnamed_camp else "", lead=_cast(chapter))


def _cast(chapter: Chapter) -> str:
    """Return a sentence that says who was there when the scene started, or an empty string."""
    groups = []
    if chapter["heroes"]:
        groups.append(f"with {in_words(chapter['heroes'])}")
    if chapter["challenges"]:
        groups.append(f"facing {in_words(chapter['challenges'])}")
    if not groups:
        return ""
    text = ", ".join(groups)
    return full_sentence(text[0].upper() + text[1:])


def _sentence_of(entry: LogEntry) -> list[Span]:
    return singly_punctuated(command_of(entry).view.sentence(entry))


def _sentences(moment: Moment) -> list[Span]:
    """Return all that is told of a moment, which may be nothing."""
    if other := moment["other"]:
        if other["command"] == "note":
            return [Span(other["text"])]
        return _sentence_of(other)
    sentences: list[Cell] = [_deed(moment), *_told(moment["events"])]
    return joined(sentences, " ")


def _deed(moment: Moment) -> list[Part]:
    """Return who acted, against whom, and how it went. A bare roll that did nothing is not told."""
    if moment["outcome"] not in WENT:
        return []
    after_description, after_name = WENT[moment["outcome"]]
    heroes = Span(in_words(moment["heroes"]), "strong")
    faced = f" faced {in_words(moment['targets'])}" if moment["targets"] else ""
    helped = f", with help from {in_words(moment['helpers'])}" if moment["helpers"] else ""
    if moment["action"]:
        quotation = full_sentence(moment["action"])
        return [heroes, f"{faced}{helped}: “{quotation}” {after_description}."]
    if faced:
        return [heroes, f"{faced} and {after_name}{helped}."]
    if moment["events"] or moment["outcome"] in SACRIFICES:
        return [heroes, f" {after_name}{helped}."]
    return []


def _told(events: list[Event]) -> Iterator[str]:
    """Yield the events as sentences. Neighbours share their subject, or else their predicate."""
    runs = [list(run) for _, run in groupby(events, key=lambda event: event["subject"])]
    for _, alike in groupby(runs, key=_predicate):
        first, *others = alike
        subjects = [run[0]["subject"] for run in (first, *others)]
        if not subjects[0]:
            yield from (event["what"] for event in first)
        elif others:
            plural = [event | {"verb": _in_the_plural(event["verb"])} for event in first]
            yield full_sentence(f"{in_words(subjects)} {_predicate(plural)}")
        else:
            yield full_sentence(f"{subjects[0]} {_predicate(first)}")


def _predicate(events: list[Event]) -> str:
    """Return what some events say of their subject. Neighbours share their verb."""
    clauses = []
    has_list = False
    for verb, with_one_verb in groupby(events, key=lambda event: event["verb"]):
        objects = list(dict.fromkeys(event["what"] for event in with_one_verb))
        has_list |= len(objects) > 1
        conjunction = "or" if verb in _NEGATIVE_VERBS else "and"
        clauses.append(f"{verb} {in_words(objects, conjunction)}".strip())
    if has_list and len(clauses) > 1:
        return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"
    return in_words(clauses)


def _in_the_plural(verb: str) -> str:
    """Return a verb for several subjects. In the past tense, only "was" differs."""
    return re.sub(r"^was\b", "were", verb)


def _hero_row(hero: HeroNow) -> Row:
    state: list[Part] = []
    if hero["overcome"]:
        state.append("overcome")
    state += [Span(name, "status") for name in hero["statuses"]]
    state += [Span(name, "tag") for name in hero["tags"]]
    if not state:
        state.append("unharmed")
    if hero["scratched"]:
        state.append(f"without {in_words([f'“{name}”' for name in hero['scratched']], 'or')}")
    return Span(hero["name"], "strong"), joined(state, ", ")
