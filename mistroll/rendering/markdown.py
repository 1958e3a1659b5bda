"""Render cards and handouts as Markdown, escaping the user's text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mistroll.quoting import harmless
from mistroll.rendering import terminal
from mistroll.rendering.card import Card, Cell, Grid, joined, plain, shareable, spans
from mistroll.rendering.page import Page

_MARKS = {"title": "**", "strong": "**", "good": "**", "mixed": "**", "bad": "**"}
_MARKS |= {"tag": "*", "weakness": "*", "status": "*", "scratched": "~~"}


def escape(text: str) -> str:
    """Escape text with backslashes, since chat programs show entities such as `&amp;` literally."""
    text = harmless(re.sub(r"\s+", " ", text))
    return re.sub(r"[\\`*_\[\]#|~$&<>]", r"\\\g<0>", text)


def inline(cell: Cell) -> str:
    shown = [span for span in shareable(cell) if span.text]
    texts = [" ", *(escape(span.text) for span in shown), " "]
    pieces = []
    mark = ""
    for span, before, text, after in zip(shown, texts, texts[1:], texts[2:], strict=False):
        fits = _can_mark(text[0], before[-1]) and _can_mark(text[-1], after[0])
        # The marks of two adjacent spans would be read as one mark, so the second span has none.
        mark = _MARKS.get(span.tone, "") if fits and not mark else ""
        pieces.append(mark + text + mark)
    # Escape a leading character that would start a list or a horizontal rule.
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", "".join(pieces).strip())


def _can_mark(inside: str, outside: str) -> bool:
    """Return whether CommonMark lets emphasis start or end between two characters."""
    return inside.isalnum() or (inside != " " and unicodedata.category(outside)[0] in "PZ")


def _without_bullet(cell: Cell) -> Cell:
    parts = spans(cell)
    return parts[1:] if plain(parts[:1]) == "• " else parts


def card(drawn: Card) -> str:
    """Render a card as Markdown. Few chat apps draw tables, so a table is a code block."""
    lines = [line for grid in drawn.grids for line in _lines(grid)]
    text = "".join(
        line + ("\n" if line.startswith("- ") and after.startswith("- ") else "\n\n")
        for line, after in pairwise([*lines, ""])
    )
    return text.removesuffix("\n")


def _lines(grid: Grid) -> Iterator[str]:
    if grid.headed or grid.right[1:]:
        table = Card()
        table.grids.append(Grid(grid.rows, 0, grid.right))
        text = terminal.render(table, terminal.Medium())
        yield f"{_fence(text, 3)}\n{text}{_fence(text, 3)}"
        return
    for row in grid.rows:
        if not grid.wraps and row[0][0].tone == "command":
            text = harmless(plain(row[0]))
            text = _fence(text, 1) + text + (" " if text.endswith("`") else "") + _fence(text, 1)
        else:
            cells = [cell for cell in row if plain(cell).strip()]
            text = inline(_without_bullet(joined(cells, " " if grid.right else " · ")))
        if text:
            yield f"- {text}" if grid.indent else text


def _fence(text: str, least: int) -> str:
    """Return a run of at least `least` backticks that is longer than any run in the text."""
    return "`" * max([least, *(len(each) + 1 for each in re.findall("`+", text))])


def handout(pages: Sequence[Page]) -> str:
    return "\n\n".join(block for page in pages for block in _blocks(page) if block) + "\n"


def _blocks(page: Page) -> Iterator[str]:
    yield f"# {inline(page.title)}"
    yield inline(" · ".join(filter(None, (page.subtitle, page.banner))))
    yield from map(inline, page.description.splitlines())
    for section in page.sections:
        aside = inline(section.aside)
        yield f"## {inline(section.heading)}" + (f" ({aside})" if aside else "")
        yield inline(section.lead)
        yield "\n".join(_row(label, value) for label, value in section.filled)


def _row(label: Cell, value: Cell) -> str:
    name = escape(plain(label)).strip()
    text = inline(_without_bullet(value))
    return f"- **{name}:** {text}" if name else f"- {text}"
