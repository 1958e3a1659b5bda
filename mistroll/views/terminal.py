"""Fits a card to the terminal: its width, its encoding, and whether it takes colour."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import TextIO

from mistroll.names import harmless
from mistroll.views.card import Bit, Card, Grid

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

Line = list[Bit]


def render(card: Card, stream: TextIO | None = None) -> str:
    stream = stream or sys.stdout
    width, paint = width_of(stream), _paint if _takes_colour(stream) else _bare
    grids = card.grids[:-1] if card.grids and not card.grids[-1].rows else card.grids
    lines = (line for grid in grids for line in _lines(grid, width, stream.encoding or "utf-8"))
    return "".join("".join(map(paint, line)).rstrip() + "\n" for line in lines)


def complaint(label: str, lines: list[str]) -> str:
    """An error or a warning. Its indented lines are commands to paste."""
    card = Card()
    card.add(Bit(f"{label}:", "bad" if label == "Error" else "mixed"), f" {lines[0]}")
    for line in lines[1:]:
        if line.startswith("  "):
            card.command(line[2:])
        else:
            card.add(line)
    return render(card, sys.stderr)


def width_of(stream: TextIO) -> int:
    try:
        columns = int(os.environ.get("COLUMNS") or os.get_terminal_size(stream.fileno()).columns)
    except (OSError, ValueError):
        columns = USUAL
    return max(NARROWEST, min(columns or USUAL, WIDEST))


def _takes_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _bare(bit: Bit) -> str:
    return bit.text


def _paint(bit: Bit) -> str:
    if bit.tone not in STYLES:
        return bit.text
    from rich.style import Style

    return Style.parse(STYLES[bit.tone]).render(bit.text)


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _length(line: Line) -> int:
    return sum(_cells(bit.text) for bit in line)


def _printable(text: str, encoding: str) -> str:
    text = "\n".join(map(harmless, text.split("\n")))
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    return "".join(_stand_in(each, encoding) for each in re.sub("[⚀-⚅] ", "", text))


@cache
def _stand_in(character: str, encoding: str) -> str:
    if character.encode(encoding, "ignore"):
        return character
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _PLAIN.get(character) or unaccented or "?"


def _lines(grid: Grid, width: int, encoding: str) -> Iterator[Line]:
    if not grid.rows:
        yield []
        return
    rows = [
        [[Bit(_printable(bit.text, encoding), bit.tone) for bit in cell] for cell in row]
        for row in grid.rows
    ]
    margin = Bit(" " * grid.indent)
    if not grid.wraps:
        yield [margin, *(Bit(harmless(bit.text), bit.tone) for bit in rows[0][0])]
        return
    widths = _column_widths(rows, width - grid.indent)
    for row in rows:
        wrapped = [_wrap(cell, room, grid.hang) for cell, room in zip(row, widths, strict=False)]
        for depth in range(max(map(len, wrapped))):
            line = [margin]
            for column, cell in enumerate(wrapped):
                held = cell[depth] if depth < len(cell) else []
                padding = Bit(" " * (widths[column] - _length(held)))
                line += [padding, *held] if column in grid.right else [*held, padding]
                line.append(Bit(GUTTER if widths[column] else ""))
            yield line


def _column_widths(rows: list[list[Line]], room: int) -> list[int]:
    """The widest columns give way first."""
    count = max(map(len, rows))
    wanted = [max(_length(row[at]) for row in rows if at < len(row)) for at in range(count)]
    room -= len(GUTTER) * (sum(map(bool, wanted)) - 1)
    most = max(room, 2)
    while most > 2 and sum(min(each, most) for each in wanted) > room:
        most -= 1
    return [min(each, most) for each in wanted]


def _wrap(cell: Line, room: int, hang: int) -> list[Line]:
    if _length(cell) <= room and not any("\n" in bit.text for bit in cell):
        return [cell]
    lines: list[Line] = [[]]
    used, space = 0, list[Bit]()
    for word in _words(cell, room - hang):
        blank = word[0].text.isspace()
        if word[0].text == "\n" or (not blank and used and used + _length(space + word) > room):
            lines.append([Bit(" " * hang)])
            used, space = hang, []
        if not blank:
            lines[-1] += space + word
            used, space = used + _length(space + word), []
        elif word[0].text != "\n":
            space += word
    return lines


def _words(cell: Line, room: int) -> Iterator[Line]:
    """What must stay on one line, and the spaces between. Punctuation stays with its word."""
    word: Line = []
    for bit in cell:
        whole = bit.tone in _KEPT_WHOLE and _cells(bit.text) <= room // 2 and "\n" not in bit.text
        for piece in [bit.text] if whole else re.findall(r"\n| +|[^ \n]+", bit.text):
            if word and (piece.isspace() or _length(word) + _cells(piece) > room):
                yield word
                word = []
            if piece.isspace():
                yield [Bit(piece, bit.tone)]
                continue
            *full, rest = _chopped(piece, room)
            yield from ([Bit(each, bit.tone)] for each in full)
            word.append(Bit(rest, bit.tone))
    if word:
        yield word


def _chopped(word: str, room: int) -> list[str]:
    if _cells(word) <= room:
        return [word]
    from rich.cells import chop_cells

    return chop_cells(word, max(room, 2))
