"""The journal, as lines for the terminal and as a story in Markdown."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from mistroll.model.results import Facts
from mistroll.views.card import Card, Part, Span, joined
from mistroll.views.cards import change_line, gist
from mistroll.views.markdown import inline
from mistroll.views.view import view_of

EMPTY = "The journal has nothing to show."


def cards(entries: Iterable[Facts]) -> Iterator[Card]:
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


def markdown(entries: Iterable[Facts]) -> Iterator[str]:
    yield "# The story so far\n"
    day = None
    for entry in entries:
        if entry["command"] == "use":
            continue
        time = _local(entry)
        if day != time.date():
            day = time.date()
            yield f"\n## {_day(time)}\n"
        yield f"\n{inline(_sentence(entry))}\n"
        if lines := _aftermath(entry):
            yield "\n" + "".join(f"- {inline(line)}\n" for line in lines)
    if day is None:
        yield f"\n{EMPTY}\n"


def _sentence(entry: Facts) -> list[Part]:
    view = view_of(entry)
    parts: list[Part] = [*view.opening(entry)]
    named = [each for each in entry.get("factors", ()) if each["kind"] != "modifier"]
    for words, sign in ((", with ", 1), (", against ", -1)):
        if side := [each for each in named if each["value"] * sign > 0]:
            tiers = (f"{f['name']}-{f['tier']}" if "tier" in f else f["name"] for f in side)
            parts += [words, *joined((Span(name, "tag") for name in tiers), ", ")]
    if verdict := view.verdict(entry):
        total = f" ({entry['total']})" if entry.get("total") is not None else ""
        parts += [". ", *verdict, total]
    return [*parts, "."]


def _aftermath(entry: Facts) -> list[list[Part]]:
    view = view_of(entry)
    changes = [change_line(view, change, entry.get("hero")) for change in entry["changes"]]
    return changes + [[event] for event in view.events(entry)]


def _local(entry: Facts) -> datetime:
    return datetime.fromisoformat(entry["time"]).astimezone()


def _day(time: datetime) -> str:
    return f"{time:%A} {time.day} {time:%B %Y}"
