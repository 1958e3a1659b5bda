"""The views of the journal: the log as cards or as a story in Markdown, `undo` and `amend`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from mistroll.catalog import for_players
from mistroll.engine.registry import command_of
from mistroll.features.journal.statistics import HeroStatistics, Statistics
from mistroll.features.journal.undoing import Undone
from mistroll.model.hiding import Secrets
from mistroll.model.results import ChangeReport
from mistroll.model.story import LogEntry, ends_sentence
from mistroll.phrases import counted
from mistroll.rendering.card import Card, Cell, Part, Span, joined, plain, spans
from mistroll.rendering.markdown import inline
from mistroll.rendering.view import View, correction

EMPTY = "The journal has nothing to show."
SCENE_STARTS = ("scene start", "camp start")


Logged = Iterable[LogEntry] | Statistics


class LogView(View[Logged]):
    def json_lines(self, facts: Logged) -> Iterable[object]:
        if isinstance(facts, dict):
            return [facts]
        return facts

    def rows(self, result: Any) -> Iterable[Any]:
        is_entry = "time" in result
        if is_entry:
            return [result]
        return list(result["heroes"])

    def cards(self, facts: Any) -> Iterator[Card]:
        if isinstance(facts, dict):
            yield _statistics_card(facts["heroes"])
            return
        last_day = None
        for entry, time, day in _dated(facts):
            card = Card()
            view = command_of(entry).view
            if day != last_day:
                card.add(Span(day, "heading"))
            last_day = day
            title = joined([view.title(entry), Span(_source(entry), "dim")])
            card.add(Span(f"{time:%H:%M}  ", "dim"), *title, indent=2, hang=7)
            card.add(*view.gist(entry), indent=9, hang=2)
            for line in _changes_and_events(view, entry):
                card.add(*line, indent=9, hang=2)
            yield card
        if last_day is None:
            card = Card()
            card.add(EMPTY)
            yield card

    def document(self, facts: Any, format: str) -> Iterator[str]:
        if isinstance(facts, dict):
            yield from super().document(facts, format)
            return
        yield "# The story so far\n"
        last_day = None
        scene_level = "##"
        told = (for_players(entry, Secrets.of(entry)) for entry in facts)
        for entry, _, day in _dated(filter(None, told)):
            view = command_of(entry).view
            sentence = singly_punctuated(view.sentence(entry))
            if not sentence:
                continue
            is_session = entry["command"] == "session"
            if is_session:
                scene_level = "###"
                yield f"\n## {inline(plain(view.title(entry)))}\n"
            elif entry["command"] in SCENE_STARTS:
                yield f"\n{scene_level} {inline(entry['scene'])}\n"
            if day != last_day:
                yield f"\n*{day}*\n"
            last_day = day
            if is_session:
                continue
            yield f"\n{inline(joined([sentence, correction(entry)], ' '))}\n"
            if lines := _changes_and_events(view, entry):
                yield "\n" + "".join(f"- {inline(line)}\n" for line in lines)
        if last_day is None:
            yield f"\n{EMPTY}\n"


class UndoView(View[Undone]):
    def title(self, facts: Undone) -> list[Span]:
        lead = Span("Passed over: " if facts["skipped"] else "Undone: ", "heading")
        if facts["undone"]["command"] is None:
            return [lead, Span("a command that cannot be read")]
        return [lead, *command_of(facts["undone"]).view.title(facts["undone"])]

    def arithmetic(self, facts: Undone) -> list[Part]:
        undone = facts["undone"]
        if not undone["command"]:
            return []
        gist = plain(command_of(undone).view.gist(undone))
        if not gist:
            return []
        return [Span(f"It was: {gist}", "dim")]

    def change(self, change: ChangeReport) -> list[Part]:
        return [Span("taken back: ", "dim"), change["text"]]

    def details(self, card: Card, facts: Undone) -> None:
        if facts["skipped"]:
            card.item("Its changes stay. The next undo takes back the command before it.")


class AmendView(View[dict[str, Any]]):
    def card(self, facts: Any, tight: bool = False) -> Card:
        return command_of(facts).view.card(facts, tight)


def singly_punctuated(sentence: list[Part]) -> list[Span]:
    """Return a sentence without the stop or comma that a view puts after a text's own mark."""
    parts: list[Span] = []
    for part in spans(sentence):
        text = part.text
        if ends_sentence(plain(parts)):
            if text.startswith(", "):
                text = f" {text[2:3].upper()}{text[3:]}"
            elif text == "." or text.startswith(". "):
                text = text[1:]
        parts.append(Span(text, part.tone))
    return parts


def _statistics_card(heroes: list[HeroStatistics]) -> Card:
    card = Card()
    for hero in heroes:
        _draw_hero_statistics(card, hero)
    if not heroes:
        card.add("No hero has rolled.")
    return card


def _draw_hero_statistics(card: Card, hero: HeroStatistics) -> None:
    heading: list[Part] = [Span(hero["name"], "title"), counted(hero["rolls"], "roll")]
    if hero["mean_power"] is not None:
        heading.append(f"mean Power {hero['mean_power']:+.1f}")
    card.gap()
    card.add(*joined(heading))
    expected = {outcome: f"{count:.1f} expected" for outcome, count in hero["expected"].items()}
    rows: list[list[Cell]] = []
    for outcome, count in hero["counts"].items():
        rows.append([outcome, str(count), Span(expected.get(outcome, ""), "dim")])
    card.grid(rows, right=(1, 2))
    if hero["most_used"]:
        card.item(Span("Used most: ", "dim"), ", ".join(hero["most_used"]))
    if hero["never_used"]:
        card.item(Span("Never used: ", "dim"), ", ".join(hero["never_used"]))


def _source(entry: LogEntry) -> str:
    """Return who gave the command, if a player did, and whether its dice were typed."""
    remarks = []
    if entry["by"]:
        remarks.append(f"by {entry['by']}'s player")
    if entry["typed_dice"]:
        remarks.append("dice typed")
    return ", ".join(remarks)


def _changes_and_events(view: View[Any], entry: LogEntry) -> list[list[Part]]:
    return view.change_lines(entry) + [[event] for event in view.events(entry)]


def _dated(entries: Iterable[LogEntry]) -> Iterator[tuple[LogEntry, datetime, str]]:
    """Yield each entry with its local time and the heading of its day."""
    for entry in entries:
        time = datetime.fromisoformat(entry["time"]).astimezone()
        yield entry, time, f"{time:%A} {time.day} {time:%B %Y}"
