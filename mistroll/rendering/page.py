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
    if any(plain(label) for label, _ in rows):
        card.grid([_padded_label(label), text] for label, text in rows)
    else:
        card.grid(["", text] for _, text in rows)


def draw(card: Card, page: Page) -> None:
    draw_title(card, page)
    if page.description:
        card.add(page.description)
    for section in page.sections:
        card.gap()
        heading = [Span(span.text, span.tone or "heading") for span in spans(section.heading)]
        card.add(*joined([heading, section.aside], "  "), hang=2)
        rows = section.filled
        if plain(section.lead):
            rows = [("", section.lead), *rows]
        draw_rows(card, rows)


def _padded_label(label: Cell) -> list[Span]:
    """Return a row's label, dim unless it has a tone, and at least `LABEL_WIDTH` wide."""
    dimmed = [Span(span.text, span.tone or "dim") for span in spans(label)]
    padding = " " * (LABEL_WIDTH - len(plain(label)))
    return [*dimmed, Span(padding)]
