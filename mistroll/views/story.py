"""The journal, as lines for the terminal and as a story in Markdown."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from mistroll.campaign.results import LogEntry
from mistroll.views.card import Card, Part, Span
from mistroll.views.cards import change_lines, gist
from mistroll.views.markdown import inline
from mistroll.views.view import view_of

EMPTY = "The journal has nothing to show."


def cards(entries: Iterable[LogEntry]) -> Iterator[Card]:
    card = None
    for entry, time, new_day in _dated(entries):
        card = Card()
        if new_day:
            card.add(Span(new_day, "heading"))
        card.add(Span(f"{time:%H:%M}  ", "dim"), *view_of(entry).title(entry), indent=2, hang=7)
        card.add(*gist(entry), indent=9, hang=2)
        for line in _aftermath(entry):
            card.add(*line, indent=9, hang=2)
        yield card
    if card is None:
        card = Card()
        card.add(EMPTY)
        yield card


def markdown(entries: Iterable[LogEntry]) -> Iterator[str]:
    yield "# The story so far\n"
    told = (entry for entry in entries if view_of(entry).sentence(entry))
    entry = None
    for entry, _, new_day in _dated(told):
        if new_day:
            yield f"\n## {new_day}\n"
        yield f"\n{inline(view_of(entry).sentence(entry))}\n"
        if lines := _aftermath(entry):
            yield "\n" + "".join(f"- {inline(line)}\n" for line in lines)
    if entry is None:
        yield f"\n{EMPTY}\n"


def _aftermath(entry: LogEntry) -> list[list[Part]]:
    view = view_of(entry)
    return change_lines(view, entry) + [[event] for event in view.events(entry)]


def _dated(entries: Iterable[LogEntry]) -> Iterator[tuple[LogEntry, datetime, str]]:
    """Each with its local time, and the first of a day with that day's heading."""
    day = None
    for entry in entries:
        time = datetime.fromisoformat(entry["time"]).astimezone()
        yield entry, time, f"{time:%A} {time.day} {time:%B %Y}" if day != time.date() else ""
        day = time.date()
