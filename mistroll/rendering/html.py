"""Render a handout or cards as one HTML page, with no scripts and no external resources."""

from collections.abc import Sequence
from html import escape
from itertools import groupby
from math import ceil
from pathlib import Path

from mistroll.quoting import harmless_lines
from mistroll.rendering.card import Cell, Span, plain, shareable
from mistroll.rendering.page import Page, Section
from mistroll.rendering.parts import EMPTY, FULL

# The letters in a line of a card, and the lines that fit a card in its usual and its smaller type.
LETTERS = 56
LINES = 24
SMALL_LETTERS = 66
SMALL_LINES = 31


def handout(pages: Sequence[Page]) -> str:
    return _document(pages, "".join(map(_article, pages)), "handout.css")


def cards(pages: Sequence[Page]) -> str:
    """Return the pages as cards, four to a sheet of paper."""
    articles = "".join(_article(page, _card_class(page)) for page in pages)
    return _document(pages, articles, "handout.css", "cards.css")


def _card_class(page: Page) -> str:
    """Return the class for a card's estimated length. A wrong guess only makes the card taller."""
    texts = [page.title * 2, page.description]  # The title is twice as large.
    for section in page.sections:
        texts += [plain(section.heading), plain(section.lead)]
        texts += [plain(label) + plain(text) for label, text in section.filled]

    def lines(letters: int) -> float:
        return sum(ceil(len(text) / letters) for text in texts) + len(page.sections) / 2

    if lines(LETTERS) <= LINES:
        return "card"
    if lines(SMALL_LETTERS) <= SMALL_LINES:
        return "card long"
    return "card wide"


def _document(pages: Sequence[Page], body: str, *styles: str) -> str:
    style = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in styles)
    return f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_escaped(", ".join(page.title for page in pages))}</title>
<style>
{style}</style>
</head>
<body>
{body}</body>
</html>
"""


def _article(page: Page, classes: str = "") -> str:
    opening = f'<article class="{classes}">' if classes else "<article>"
    subtitle = _escaped(page.subtitle)
    if page.banner:
        subtitle += f' <strong class="banner">{_escaped(page.banner)}</strong>'
    header = f'<header><h1>{_escaped(page.title)}</h1><p class="dim">{subtitle}</p></header>\n'
    if page.description:
        header += f'<p class="description">{_escaped(page.description)}</p>\n'
    sections = "".join(map(_section, page.sections))
    return f'{opening}\n{header}<div class="sections">\n{sections}</div>\n</article>\n'


def _section(section: Section) -> str:
    blocks = []
    if plain(section.lead):
        blocks.append(f"<p>{_inline(section.lead)}</p>\n")
    for labelled, rows in groupby(section.filled, lambda row: bool(plain(row[0]))):
        if labelled:
            pairs = (f"<dt>{_inline(name)}</dt><dd>{_inline(text)}</dd>\n" for name, text in rows)
            blocks += ["<dl>\n", *pairs, "</dl>\n"]
        else:
            blocks += [f"<p>{_inline(text)}</p>\n" for _, text in rows]
    body = "".join(blocks)
    if not plain(section.heading) and not plain(section.aside):
        return f'<div class="untitled">\n{body}</div>\n'
    heading = f"<h2>{_inline(section.heading)} <small>{_inline(section.aside)}</small></h2>"
    return f"<section>{heading}\n{body}</section>\n"


def _inline(cell: Cell) -> str:
    return "".join(map(_span, shareable(cell)))


def _span(span: Span) -> str:
    text = _escaped(span.text)
    if span.tone == "track":
        boxes = text.replace(FULL, '<i class="full"></i>').replace(EMPTY, "<i></i>")
        return f'<span class="track" role="img" aria-label="{text}">{boxes}</span>'
    if not span.tone or not span.text:
        return text
    classes = span.tone
    # A status is not broken before its tier, unless it is so long that it could overflow.
    if span.tone == "status" and len(span.text) < LETTERS / 2:
        classes += " whole"
    return f'<span class="{classes}">{text}</span>'


def _escaped(text: str) -> str:
    return escape(harmless_lines(text)).replace("\n", "<br>")
