"""Render a card for a terminal's width, encoding and colour support."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple

from mistroll.quoting import harmless_lines
from mistroll.rendering.card import Card, Grid, Span

WIDEST = 100
NARROWEST = 30
USUAL = 80
# On a screen of 24 lines, the command and the next prompt take two lines.
TALLEST = 22
GUTTER = "  "
STYLES = {
    "title": "bold",
    "heading": "bold",
    "strong": "bold",
    "dim": "dim",
    "helps": "green",
    "hinders": "red",
    "good": "bold green",
    "mixed": "bold yellow",
    "bad": "bold red",
    "tag": "yellow",
    "weakness": "red",
    "status": "cyan",
    "scratched": "dim strike",
    "command": "cyan",
}
_KEPT_WHOLE = ("tag", "weakness", "status", "scratched", "track", "whole", "helps", "hinders")
_ASCII = {
    "·": "|",
    "→": "->",
    "■": "#",
    "□": ".",
    "█": "#",
    "•": "*",
    "×": "x",
    "’": "'",
    "…": "...",
}
_ASCII |= dict.fromkeys("▏▎▍▌▋▊▉", "|") | dict.fromkeys("–—", "-") | dict.fromkeys("“”", '"')
# A line break, a run of spaces or a word: "\n", "  " or "nimble,".
_PIECE = re.compile(r"\n| +|[^ \n]+")

Spans = list[Span]
Paint = Callable[["_Text"], str]


class Medium(NamedTuple):
    """The properties of the terminal that shows a card. `columns` is 0 if the width is unknown."""

    columns: int = 0
    encoding: str = "utf-8"
    colour: bool = False


def render(card: Card, medium: Medium) -> str:
    width = max(NARROWEST, min(medium.columns or USUAL, WIDEST))
    paint: Paint = _in_colour if medium.colour else attrgetter("plain")
    grids = card.grids
    if grids and not grids[-1].rows:  # A card does not end with a gap.
        grids = grids[:-1]
    is_unicode = medium.encoding.lower().startswith("utf")
    encoding = None if is_unicode else medium.encoding
    lines = []
    for grid in grids:
        lines += _lines(grid, width, encoding, paint)
    if len(lines) > TALLEST and card.shorter:
        return render(card.shorter(), medium)
    return "".join([line.rstrip() + "\n" for line in lines])


def complaint(label: str, lines: list[str]) -> Card:
    """Return the card for an error or a warning. Indented lines are commands to paste."""
    card = Card()
    tone = "bad" if label == "Error" else "mixed"
    card.add(Span(f"{label}:", tone), f" {lines[0]}")
    for line in lines[1:]:
        if line.startswith("  "):
            card.command(line[2:])
        else:
            card.add(line)
    return card


class _Text:
    """A cell's text, made safe for the terminal. An `encoding` of None allows any character."""

    def __init__(self, spans: Spans, encoding: str | None = None) -> None:
        plain = spans[0].text if len(spans) == 1 else _plain_text(spans)
        if encoding or not plain.isprintable():
            spans = [Span(_printable(span.text, encoding), span.tone) for span in spans]
            plain = _plain_text(spans)
        self.spans = spans
        self.plain = plain
        self.width = _width(plain)

    def fits(self, room: int) -> bool:
        return self.width <= room and "\n" not in self.plain

    def wrapped(self, room: int, hang: int) -> list["_Text"]:
        if self.fits(room):
            return [self]
        return [_Text(line) for line in _wrap(self.spans, room, hang)]

    def clipped(self, room: int, encoding: str | None) -> "_Text":
        """Return the words that fit on one line, with an ellipsis if any are left out."""
        if self.fits(room):
            return self
        ellipsis = _Text([Span(" …", "dim")], encoding)
        first_line = _wrap(self.spans, room - ellipsis.width, hang=0)[0]
        return _Text(first_line + ellipsis.spans)


def _lines(grid: Grid, width: int, encoding: str | None, paint: Paint) -> list[str]:
    if not grid.rows:
        return [""]
    margin = " " * grid.indent
    room = width - grid.indent
    if len(grid.rows) > 1 or len(grid.rows[0]) > 1:
        rows = [[_Text(cell, encoding) for cell in row] for row in grid.rows]
        return [margin + line for line in _in_columns(grid, rows, room, paint)]
    text = _Text(grid.rows[0][0], encoding)
    if grid.clipped:
        return [margin + paint(text.clipped(room, encoding))]
    if grid.wraps:
        return [margin + paint(each) for each in text.wrapped(room, grid.hang)]
    return [margin + paint(text).replace("\n", r"\n")]


def _in_columns(grid: Grid, rows: list[list[_Text]], room: int, paint: Paint) -> Iterator[str]:
    widths = _column_widths(rows, room)
    for row in rows:
        for line in _wrap_row(row, widths):
            cells = []
            for column, cell in enumerate(line):
                if not widths[column]:
                    continue
                padding = " " * (widths[column] - cell.width)
                if column in grid.right:
                    cells.append(padding + paint(cell))
                else:
                    cells.append(paint(cell) + padding)
            yield GUTTER.join(cells)


def _column_widths(rows: list[list[_Text]], room: int) -> list[int]:
    """Return column widths that fit in `room`, narrowing the widest columns first."""
    all_widths = ([cell.width for cell in row] for row in rows)
    wanted = list(map(max, zip_longest(*all_widths, fillvalue=0)))
    shown_columns = len(wanted) - wanted.count(0)
    room -= len(GUTTER) * (shown_columns - 1)
    if sum(wanted) <= room:
        return wanted
    most = max(min(room, max(wanted)), 2)
    while most > 2 and sum(min(each, most) for each in wanted) > room:
        most -= 1
    return [min(each, most) for each in wanted]


def _wrap_row(row: list[_Text], widths: list[int]) -> Iterable[Sequence[_Text]]:
    """Wrap a row's cells, and return the cells of each resulting line."""
    if all(map(_Text.fits, row, widths)):
        return [row]
    wrapped = []
    for cell, room in zip(row, widths, strict=False):
        hang = 2 if cell.plain.startswith("• ") else 0
        wrapped.append(cell.wrapped(room, hang))
    return zip_longest(*wrapped, fillvalue=_Text([]))


def _wrap(cell: Spans, room: int, hang: int) -> list[Spans]:
    lines: list[Spans] = [[]]
    used = 0
    space = list[Span]()
    for word in _words(cell, room - hang):
        is_break = word[0].text == "\n"
        blank = word[0].text.isspace()
        overflows = not blank and used > 0 and used + _line_width(space + word) > room
        if is_break or overflows:
            lines.append([Span(" " * hang)])
            used = hang
            space = []
        if not blank:
            lines[-1] += space + word
            used += _line_width(space + word)
            space = []
        elif not is_break:
            space += word
    return lines


def _words(cell: Spans, room: int) -> Iterator[Spans]:
    """Yield a cell's unbreakable words and the spaces between. Punctuation stays with its word."""
    word: Spans = []
    for span in cell:
        for piece in _pieces(span, room):
            if word and (piece.isspace() or _line_width(word) + _width(piece) > room):
                yield word
                word = []
            if piece.isspace():
                yield [Span(piece, span.tone)]
                continue
            *full, rest = _chopped(piece, room)
            for each in full:
                yield [Span(each, span.tone)]
            word.append(Span(rest, span.tone))
    if word:
        yield word


def _pieces(span: Span, room: int) -> list[str]:
    """Split a span into words and spaces, unless it is a short name that is kept whole."""
    if span.tone in _KEPT_WHOLE and _width(span.text) <= room // 2 and "\n" not in span.text:
        return [span.text]
    return _PIECE.findall(span.text)


def _chopped(word: str, room: int) -> list[str]:
    if _width(word) <= room:
        return [word]
    from rich.cells import chop_cells

    return chop_cells(word, max(room, 2))


def _in_colour(line: "_Text") -> str:
    from rich.style import Style

    pieces = []
    for span in line.spans:
        style = Style.parse(STYLES.get(span.tone, "none"))
        pieces.append(style.render(span.text))
    return "".join(pieces)


def _printable(text: str, encoding: str | None) -> str:
    text = harmless_lines(text)
    if encoding is None:
        return text
    return "".join(_encodable(each, encoding) for each in re.sub("[⚀-⚅] ", "", text))


@cache
def _encodable(character: str, encoding: str) -> str:
    if character.encode(encoding, "ignore"):
        return character
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _ASCII.get(character) or unaccented or "?"


def _plain_text(line: Spans) -> str:
    return "".join([span.text for span in line])


def _line_width(line: Spans) -> int:
    return _width(_plain_text(line))


@lru_cache(maxsize=1024)
def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
