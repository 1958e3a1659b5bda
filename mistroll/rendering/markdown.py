"""Render cards and handouts as Markdown, escaping the user's text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from mistroll.quoting import harmless
from mistroll.rendering import terminal
from mistroll.rendering.card import Card, Cell, Grid, joined, plain, shareable, spans

if TYPE_CHECKING:
    from mistroll.rendering.page import Page

_MARKS = {
    "title": "**",
    "strong": "**",
    "good": "**",
    "mixed": "**",
    "bad": "**",
    "tag": "*",
    "weakness": "*",
    "status": "*",
    "scratched": "~~",
}
# A character that has a meaning in Markdown or in a chat program, such as "*" or "|".
_SPECIAL = r"[\\`*_\[\]#|~$&<>]"
# The start of a line that would be a list or a horizontal rule: "-", "+", "1." or "2)".
_LIST_START = r"^(\d*)([-+=.)])"
# Where a chat program would see a mention start: after the @ of "@everyone" or "<@12>", and after
# the < of "<!here>". A backslash does not stop a mention, but a space of no width does.
_MENTION = r"@(?=[\w!&])|<(?=!\w)"


def without_mentions(text: str) -> str:
    return re.sub(_MENTION, "\\g<0>\u200b", text)


def escape(text: str) -> str:
    """Escape text with backslashes, since chat programs show entities such as `&amp;` literally."""
    text = without_mentions(harmless(re.sub(r"\s+", " ", text)))
    return re.sub(_SPECIAL, r"\\\g<0>", text)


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
    line = without_mentions("".join(pieces).strip())
    return re.sub(_LIST_START, r"\1\\\2", line)


def card(drawn: Card) -> str:
    """Render a card as Markdown. Few chat apps draw tables, so a table is a code block."""
    lines = [line for grid in drawn.grids for line in _lines(grid)]
    pieces = []
    for line, after in pairwise([*lines, ""]):
        pieces.append(f"{line}\n")
        in_one_list = line.startswith("- ") and after.startswith("- ")
        if not in_one_list:
            pieces.append("\n")
    return "".join(pieces).removesuffix("\n")


def handout(pages: "Sequence[Page]") -> str:
    blocks = []
    for page in pages:
        blocks += [block for block in _blocks(page) if block]
    return "\n\n".join(blocks) + "\n"


def _can_mark(inside: str, outside: str) -> bool:
    """Return whether CommonMark lets emphasis start or end between two characters."""
    if inside.isalnum():
        return True
    is_punctuation_or_space = unicodedata.category(outside)[0] in "PZ"
    return inside != " " and is_punctuation_or_space


def _lines(grid: Grid) -> Iterator[str]:
    if grid.headed or len(grid.right) > 1:
        yield _code_block(grid)
        return
    joint = " " if grid.right else " · "
    for row in grid.rows:
        if not grid.wraps and row[0][0].tone == "command":
            text = _code_span(without_mentions(harmless(plain(row[0]))))
        else:
            cells = [cell for cell in row if plain(cell).strip()]
            text = inline(_without_bullet(joined(cells, joint)))
        if text:
            yield f"- {text}" if grid.indent else text


def _code_block(grid: Grid) -> str:
    """Return a grid as the terminal draws it, between fences."""
    alone = Card()
    alone.grids.append(Grid(grid.rows, indent=0, right=grid.right))
    text = without_mentions(terminal.render(alone, terminal.Medium()))
    fence = _fence(text, least=3)
    return f"{fence}\n{text}{fence}"


def _code_span(text: str) -> str:
    fence = _fence(text, least=1)
    if text.endswith("`"):
        text += " "
    return f"{fence}{text}{fence}"


def _fence(text: str, least: int) -> str:
    """Return a run of at least `least` backticks that is longer than any run in the text."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(least, longest + 1)


def _blocks(page: "Page") -> Iterator[str]:
    yield f"# {inline(page.title)}"
    yield inline(" · ".join(text for text in (page.subtitle, page.banner) if text))
    yield from map(inline, page.description.splitlines())
    for section in page.sections:
        heading = inline(section.heading)
        if aside := inline(section.aside):
            heading += f" ({aside})"
        yield f"## {heading}"
        yield inline(section.lead)
        yield "\n".join(_list_item(label, value) for label, value in section.filled)


def _list_item(label: Cell, value: Cell) -> str:
    name = escape(plain(label)).strip()
    text = inline(_without_bullet(value))
    if name:
        return f"- **{name}:** {text}"
    return f"- {text}"


def _without_bullet(cell: Cell) -> Cell:
    parts = spans(cell)
    if parts and parts[0].text == "• ":
        return parts[1:]
    return parts
