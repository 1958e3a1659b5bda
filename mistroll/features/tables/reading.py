"""Finds the random tables in a Markdown text, and turns a cell into plain text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from mistroll.features.tables.table import ENDLESS, Block, Row
from mistroll.names import HYPHENS, fold, tidy
from mistroll.yamledit.text import SheetError

# A line's number and its cells.
Line = tuple[int, list[str]]

MOST_CELLS = 500_000

_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*$", re.MULTILINE)
_BLOCK_ID = re.compile(r"[ \t>]*\^([\w-]+)\s*")
_DIE = re.compile(r"(?i)\b\d*d(?:\d+|%|f\b)(?:[kd][hl]\d*|!| ?[-+*] ?(?:\d*d)?\d+)*")
_RANGE = re.compile(
    r"(?i)(-?\d{1,9})(?: ?(?:-|to) ?(-?\d{1,9})"
    r"| ?(\+|or (?:more|higher))| ?(-|or (?:less|lower)))?\.?"
)
_MARKUP = re.compile(r"[*_`\\<&\[]")
_FORMATTING = re.compile(r"(?i)</?(?:b|i|u|em|strong)>|(<br ?/?>)")


@cache
def _parser(inline: bool) -> Any:
    from markdown_it import MarkdownIt

    # HTML blocks are off, or a `<br>` on a line would hide the table below it.
    parser = MarkdownIt("commonmark").enable("table").disable("html_block")
    return parser if inline else parser.disable("inline")


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """Return the text without emphasis, the addresses of links, or line breaks."""
    if not _MARKUP.search(markdown):
        return tidy(markdown)
    pieces = []
    for token in _parser(True).parseInline(markdown)[0].children:
        tag = _FORMATTING.fullmatch(token.content) if token.type == "html_inline" else None
        is_break = token.type.endswith("break") or (tag and tag[1])
        pieces.append(" " if is_break else "" if tag else token.content)
    return tidy("".join(pieces))


@lru_cache(maxsize=512)
def blocks_in(text: str) -> list[Block]:
    """Return the pipe tables that are numbered, and the lists that are directly under a heading."""
    text = re.sub(r"\r\n?", "\n", text)
    lines = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    check_table_width(lines, MOST_CELLS)
    # An id directly under a table would be read as a row, so it is taken out before parsing.
    ids = {at: mark[1] for at, line in enumerate(lines) if (mark := _BLOCK_ID.fullmatch(line))}
    tokens = _parser(False).parse("\n".join("" if at in ids else e for at, e in enumerate(lines)))
    starts = [
        at
        for at, token in enumerate(tokens)
        if token.type == "table_open" or (token.level == 0 and token.nesting >= 0)
    ]
    blocks = list[Block]()
    heading = ""
    for start, end in pairwise([*starts, len(tokens)]):
        token = tokens[start]
        found = list[Block]()
        if token.type == "heading_open":
            heading = plain(tokens[start + 1].content)
        elif token.type == "table_open":
            found = list(_pipe_tables(heading, _lines(tokens[start:end], "tr_open")))
        elif "list" in token.type and (not start or tokens[start - 1].type == "heading_close"):
            items = _lines(tokens[start:end], "list_item_open")
            rows = [Row(n, n, ["; ".join(texts)], at) for n, (at, texts) in enumerate(items, 1)]
            found = [Block(heading, token.map[0] + 1, f"d{len(rows)}", [""], rows)]
        if found:
            below = range(token.map[0], tokens[end].map[0] if end < len(tokens) else len(lines))
            block_id = next((ids[at] for at in below if at in ids), "")
            blocks += (each._replace(id=block_id) for each in found)
    return blocks


def check_table_width(lines: Sequence[str], most_cells: int) -> None:
    """Refuse a very wide table, since the parser fills each short row up to the table's width."""
    widths = {at: line.count("|") for at, line in enumerate(lines, 1) if not line.strip("|-:> \t")}
    if max(widths.values(), default=0) * len(lines) > most_cells:
        raise SheetError(max(widths, key=widths.__getitem__), "this table is too wide. Split it.")


def _lines(tokens: Sequence[Any], opening: str) -> list[Line]:
    """Return the texts in each row of a table, or in each outermost item of a list."""
    lines: list[Line] = []
    for token in tokens:
        if token.type == opening and token.level <= tokens[0].level + 2:
            lines.append((token.map[0] + 1, []))
        elif token.type == "inline" and lines:
            lines[-1][1].append(token.content)
        elif token.type == "table_close":
            break
    return lines


def _pipe_tables(heading: str, lines: list[Line]) -> Iterator[Block]:
    """Yield the tables that stand side by side. Halves that share one run of numbers are joined."""
    first = lines[0][0]
    width = len(lines[0][1])
    lines = [line for line in lines if any(line[1])]
    header = [""] * width
    if lines and not _ranges(lines[0][1][0]):
        header = list(map(plain, lines.pop(0)[1]))
    blocks: list[Block] = []
    for start, end in pairwise([*_first_columns(header, lines), width]):
        part = [(at, cells[start:end]) for at, cells in lines if any(cells[start:end])]
        rows = [Row(*each, cells[1:], at) for at, cells in part for each in _ranges(cells[0])]
        unread = [at for at, cells in part if not _ranges(cells[0])]
        die = _DIE.search(header[start].translate(HYPHENS))
        columns = header[start + 1 : end]
        if not rows or not columns or (not die and len(unread) >= len(rows)):
            continue
        last = blocks[-1] if blocks else None
        if last and len(last.columns) == len(columns) and last.rows[0].low != rows[0].low:
            blocks[-1] = last._replace(rows=[*last.rows, *rows], unread=[*last.unread, *unread])
        else:
            blocks.append(
                Block(heading, first, die[0].lower() if die else "", columns, rows, unread)
            )
    for block in blocks:
        rows = sorted(block.rows, key=lambda row: row.low)
        yield block._replace(rows=rows, dice=block.dice or _implied_die(heading, rows))


def _first_columns(header: list[str], lines: list[Line]) -> list[int]:
    """Return each column that starts a table: it has numbers, under a die or a repeated heading."""
    starts = [0]
    for at in range(2, len(header) - 1):
        repeats = fold(header[at]) in ("", fold(header[0])) or _DIE.fullmatch(header[at])
        if repeats and at - starts[-1] > 1 and any(_ranges(cells[at]) for _, cells in lines):
            starts.append(at)
    return starts


@lru_cache(maxsize=4096)
def _ranges(cell: str) -> list[tuple[int, int]]:
    """Return the totals that a first cell stands for. `00` is 100, and `9-0` ends at 10."""
    text = re.sub(r"^(?:≤|<=) ?(.*)", r"\1-", plain(cell).translate(HYPHENS))
    ranges = []
    for part in re.sub(r"^(?:≥|>=) ?(.*)", r"\1+", text).split(", "):
        if not (found := _RANGE.fullmatch(part)):
            return []
        low = int(found[1])
        high = int(found[2] or found[1])
        if found[1] == "00":
            ranges += [(100, 100), (1, high)] if high else [(100, 100)]
            continue
        high = 10 ** len(found[2]) if found[2] and low > high == 0 else high
        if low > high:
            return []
        ranges.append((-ENDLESS if found[4] else low, ENDLESS if found[3] else high))
    return ranges


def _implied_die(heading: str, rows: list[Row]) -> str:
    if die := _DIE.search(heading):
        return die[0].lower()
    ends = sorted(end for row in rows for end in row[:2] if end < ENDLESS)
    if (ends[0], ends[-1]) == (11, 66) and all(1 <= end % 10 <= 6 for end in ends):
        return "d66"
    return f"d{ends[-1]}" if ends[0] == 1 else ""
