"""Fits a card to the terminal: its width, its encoding, and whether it takes colour."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from mistroll.quoting import harmless
from mistroll.views.card import Card, Grid, Span

WIDEST, NARROWEST, USUAL = 100, 30, 80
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
_KEPT_WHOLE = ("tag", "weakness", "status", "scratched", "track", "whole")
_PLAIN = {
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
_PLAIN |= dict.fromkeys("▏▎▍▌▋▊▉", "|") | dict.fromkeys("–—", "-") | dict.fromkeys("“”", '"')

Spans = list[Span]


class Medium(NamedTuple):
    """Where a card is shown. With 0 columns, its width is not known."""

    columns: int = 0
    encoding: str = "utf-8"
    colour: bool = False


def render(card: Card, medium: Medium) -> str:
    width = max(NARROWEST, min(medium.columns or USUAL, WIDEST))
    paint = _paint if medium.colour else _bare
    grids = card.grids[:-1] if card.grids and not card.grids[-1].rows else card.grids
    return "".join(
        line.rstrip() + "\n"
        for grid in grids
        for line in _lines(grid, width, medium.encoding, paint)
    )


def complaint(label: str, lines: list[str]) -> Card:
    """An error or a warning. Its indented lines are commands to paste."""
    card = Card()
    card.add(Span(f"{label}:", "bad" if label == "Error" else "mixed"), f" {lines[0]}")
    for line in lines[1:]:
        if line.startswith("  "):
            card.command(line[2:])
        else:
            card.add(line)
    return card


def _bare(line: Spans) -> str:
    return "".join([span.text for span in line])


def _paint(line: Spans) -> str:
    from rich.style import Style

    return "".join(Style.parse(STYLES.get(span.tone, "none")).render(span.text) for span in line)


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _length(line: Spans) -> int:
    return _cells(_bare(line))


def _printable(cell: Spans, encoding: str) -> Spans:
    if not _bare(cell).isprintable():
        cell = [Span("\n".join(map(harmless, span.text.split("\n"))), span.tone) for span in cell]
    if encoding.lower().startswith("utf"):
        return cell
    texts = (re.sub("[⚀-⚅] ", "", span.text) for span in cell)
    plain = ("".join(_stand_in(each, encoding) for each in text) for text in texts)
    return [Span(text, span.tone) for text, span in zip(plain, cell, strict=True)]


@cache
def _stand_in(character: str, encoding: str) -> str:
    if character.encode(encoding, "ignore"):
        return character
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _PLAIN.get(character) or unaccented or "?"


def _lines(grid: Grid, width: int, encoding: str, paint: Callable[[Spans], str]) -> Iterator[str]:
    rows = [[_printable(cell, encoding) for cell in row] for row in grid.rows]
    margin = " " * grid.indent
    if not rows:
        yield ""
    elif not grid.wraps:
        yield margin + paint([Span(harmless(span.text), span.tone) for span in rows[0][0]])
    elif not rows[1:] and not rows[0][1:]:
        yield from (
            margin + paint(each) for each in _wrap(rows[0][0], width - grid.indent, grid.hang)
        )
    else:
        widths = _column_widths(rows, width - grid.indent)
        for number, row in enumerate(rows):
            wrapped = [
                _wrap(cell, room, 2 if cell and cell[0].text == "• " else 0)
                for cell, room in zip(row, widths, strict=False)
            ]
            if number in grid.clipped and wrapped[-1][1:]:
                wrapped[-1] = [[*_wrap(row[-1], widths[len(row) - 1] - 4, 0)[0], Span(" ...")]]
            for level in zip_longest(*wrapped, fillvalue=list[Span]()):
                cells = []
                for column, (cell, room) in enumerate(zip(level, widths, strict=False)):
                    text, padding = paint(cell), " " * (room - _length(cell))
                    if room:
                        cells.append(padding + text if column in grid.right else text + padding)
                yield margin + GUTTER.join(cells)


def _column_widths(rows: list[list[Spans]], room: int) -> list[int]:
    """The widest columns give way first."""
    count = max(map(len, rows))
    wanted = [max(_length(row[at]) for row in rows if at < len(row)) for at in range(count)]
    room -= len(GUTTER) * (sum(map(bool, wanted)) - 1)
    most = max(min(room, max(wanted)), 2)
    while most > 2 and sum(min(each, most) for each in wanted) > room:
        most -= 1
    return [min(each, most) for each in wanted]


def _wrap(cell: Spans, room: int, hang: int) -> list[Spans]:
    if "\n" not in (text := _bare(cell)) and _cells(text) <= room:
        return [cell]
    lines: list[Spans] = [[]]
    used, space = 0, list[Span]()
    for word in _words(cell, room - hang):
        blank = word[0].text.isspace()
        if word[0].text == "\n" or (not blank and used and used + _length(space + word) > room):
            lines.append([Span(" " * hang)])
            used, space = hang, []
        if not blank:
            lines[-1] += space + word
            used, space = used + _length(space + word), []
        elif word[0].text != "\n":
            space += word
    return lines


def _words(cell: Spans, room: int) -> Iterator[Spans]:
    """What must stay on one line, and the spaces between. Punctuation stays with its word."""
    word: Spans = []
    for span in cell:
        whole = (
            span.tone in _KEPT_WHOLE and _cells(span.text) <= room // 2 and "\n" not in span.text
        )
        for piece in [span.text] if whole else re.findall(r"\n| +|[^ \n]+", span.text):
            if word and (piece.isspace() or _length(word) + _cells(piece) > room):
                yield word
                word = []
            if piece.isspace():
                yield [Span(piece, span.tone)]
                continue
            *full, rest = _chopped(piece, room)
            yield from ([Span(each, span.tone)] for each in full)
            word.append(Span(rest, span.tone))
    if word:
        yield word


def _chopped(word: str, room: int) -> list[str]:
    if _cells(word) <= room:
        return [word]
    from rich.cells import chop_cells

    return chop_cells(word, max(room, 2))
