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
    day = None
    for entry in entries:
        card, time = Card(), _local(entry)
        if day != time.date():
            day = time.date()
            card.add(Span(_day(time), "heading"))
        card.add(Span(f"{time:%H:%M}  ", "dim"), *view_of(entry).title(entry), indent=2, hang=7)
        card.add(*gist(entry), indent=9, hang=2)
        for line in _aftermath(entry):
            card.add(*line, indent=9, hang=2)
        yield card
    if day is None:
        card = Card()
        card.add(EMPTY)
        yield card


def markdown(entries: Iterable[LogEntry]) -> Iterator[str]:
    yield "# The story so far\n"
    day = None
    for entry in entries:
        sentence = view_of(entry).sentence(entry)
        if not sentence:
            continue
        time = _local(entry)
        if day != time.date():
            day = time.date()
            yield f"\n## {_day(time)}\n"
        yield f"\n{inline(sentence)}\n"
        if lines := _aftermath(entry):
            yield "\n" + "".join(f"- {inline(line)}\n" for line in lines)
    if day is None:
        yield f"\n{EMPTY}\n"


def _aftermath(entry: LogEntry) -> list[list[Part]]:
    view = view_of(entry)
    return change_lines(view, entry) + [[event] for event in view.events(entry)]


def _local(entry: LogEntry) -> datetime:
    return datetime.fromisoformat(entry["time"]).astimezone()


def _day(time: datetime) -> str:
    return f"{time:%A} {time.day} {time:%B %Y}"
