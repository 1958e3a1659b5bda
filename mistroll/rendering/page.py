"""Pages: sheets laid out in sections, for rendering to the terminal, Markdown or HTML."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mistroll.rendering.card import Card, Cell, Span, joined, plain, spans

LABEL_WIDTH = 10

Row = tuple[Cell, Cell]


class Section(NamedTuple):
    heading: Cell
    rows: Sequence[Row]
    aside: Cell = ""
    lead: Cell = ""  # a paragraph above the rows

    @property
    def filled(self) -> list[Row]:
        return [row for row in self.rows if plain(row[1])]


class Page(NamedTuple):
    title: str
    subtitle: str
    description: str
    sections: list[Section]
    banner: str = ""


def names(all_of_them: Iterable[str], tone: str = "tag") -> list[Span]:
    return joined(Span(name, tone) for name in all_of_them)


def draw_title(card: Card, page: Page) -> None:
    card.gap()
    card.add(*joined([Span(page.title, "title"), Span(page.subtitle, "dim")]), hang=2)
    if page.banner:
        card.item(Span(page.banner, "bad"))


def draw_rows(card: Card, rows: Sequence[Row]) -> None:
    padded = (
        [
            *(Span(b.text, b.tone or "dim") for b in spans(label)),
            Span(" " * (LABEL_WIDTH - len(plain(label)))),
        ]
        for label, _ in rows
    )
    labelled = any(plain(label) for label, _ in rows)
    card.grid([label if labelled else "", row[1]] for label, row in zip(padded, rows, strict=True))


def draw(card: Card, page: Page) -> None:
    draw_title(card, page)
    if page.description:
        card.add(page.description)
    for section in page.sections:
        card.gap()
        heading = [Span(span.text, span.tone or "heading") for span in spans(section.heading)]
        card.add(*joined([heading, section.aside], "  "), hang=2)
        lead: list[Row] = [("", section.lead)] if plain(section.lead) else []
        draw_rows(card, [*lead, *section.filled])
