"""Finds the random tables in a Markdown text, and turns a cell into plain text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from mistroll.dice.notation import DIGIT_DICE
from mistroll.features.tables.table import ENDLESS, Block, Row
from mistroll.names import HYPHENS, fold, tidy
from mistroll.yamledit.text import SheetError

MOST_CELLS = 500_000

# "---\ntags: lore\n---" at the start of a file.
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*$", re.MULTILINE)
# "^first-names", which may be in a quotation: "> ^first-names".
_BLOCK_ID = re.compile(r"[ \t>]*\^([\w-]+)\s*")
# "d6", "d%", "4dF", "2d20kh1", "d6!" or "2d6 + d4 - 1".
_DIE = re.compile(r"(?i)\b\d*d(?:\d+|%|f\b)(?:[kd][hl]\d*|!| ?[-+*] ?(?:\d*d)?\d+)*")
# "3", "3.", "2-4", "2 to 4", "10+", "10 or more", "6-" or "6 or less".
_RANGE = re.compile(
    r"(?i)(?P<low>-?\d{1,9})(?: ?(?:-|to) ?(?P<high>-?\d{1,9})"
    r"| ?(?P<or_more>\+|or (?:more|higher))| ?(?P<or_less>-|or (?:less|lower)))?\.?"
)
# "≤ 6" or "<=6".
_AT_MOST = re.compile(r"^(?:≤|<=) ?(.*)")
# "≥ 10" or ">=10".
_AT_LEAST = re.compile(r"^(?:≥|>=) ?(.*)")
_MARKUP = re.compile(r"[*_`\\<&\[]")
# "<b>", "</em>" or "<br />".
_FORMATTING = re.compile(r"(?i)</?(?:b|i|u|em|strong)>|(?P<line_break><br ?/?>)")


class Line(NamedTuple):
    """A row of a pipe table, or an item of a list, with the number of its line in the file."""

    number: int
    cells: list[str]


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """Return the text without emphasis, the addresses of links, or line breaks."""
    if not _MARKUP.search(markdown):
        return tidy(markdown)
    tokens = _parser(inline=True).parseInline(markdown)[0].children
    return tidy("".join(map(_token_text, tokens)))


@lru_cache(maxsize=512)
def blocks_in(text: str) -> list[Block]:
    """Return the pipe tables that are numbered, and the lists that are directly under a heading."""
    text = re.sub(r"\r\n?", "\n", text)
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines = text.split("\n")
    check_table_width(lines, MOST_CELLS)
    # An id directly under a table would be read as a row, so it is taken out before parsing.
    ids = {}
    for at, line in enumerate(lines):
        if mark := _BLOCK_ID.fullmatch(line):
            ids[at] = mark[1]
            lines[at] = ""
    tokens = _parser(inline=False).parse("\n".join(lines))
    starts = [
        at
        for at, token in enumerate(tokens)
        if token.type == "table_open" or (token.level == 0 and token.nesting >= 0)
    ]
    blocks = list[Block]()
    heading = ""
    for start, end in pairwise([*starts, len(tokens)]):
        token = tokens[start]
        is_under_heading = start == 0 or tokens[start - 1].type == "heading_close"
        found = list[Block]()
        if token.type == "heading_open":
            heading = plain(tokens[start + 1].content)
        elif token.type == "table_open":
            found = list(_pipe_tables(heading, _lines(tokens[start:end], "tr_open")))
        elif "list" in token.type and is_under_heading:
            found = [_list_block(heading, tokens[start:end])]
        if found:
            end_line = tokens[end].map[0] if end < len(tokens) else len(lines)
            block_id = _first_id(ids, range(token.map[0], end_line))
            blocks += (block._replace(id=block_id) for block in found)
    return blocks


def check_table_width(lines: Sequence[str], most_cells: int) -> None:
    """Refuse a very wide table, since the parser fills each short row up to the table's width."""
    widths = {at: line.count("|") for at, line in enumerate(lines, 1) if not line.strip("|-:> \t")}
    if max(widths.values(), default=0) * len(lines) > most_cells:
        widest_line = max(widths, key=lambda at: widths[at])
        raise SheetError(widest_line, "this table is too wide. Split it.")


@cache
def _parser(*, inline: bool) -> Any:
    from markdown_it import MarkdownIt

    # HTML blocks are off, or a `<br>` on a line would hide the table below it.
    parser = MarkdownIt("commonmark").enable("table").disable("html_block")
    if not inline:
        parser.disable("inline")
    return parser


def _token_text(token: Any) -> str:
    """Return an inline token's text. A line break is a space, and a formatting tag is nothing."""
    if token.type.endswith("break"):
        return " "
    if token.type == "html_inline" and (tag := _FORMATTING.fullmatch(token.content)):
        return " " if tag["line_break"] else ""
    return str(token.content)


def _first_id(ids: dict[int, str], lines: range) -> str:
    for at in lines:
        if at in ids:
            return ids[at]
    return ""


def _list_block(heading: str, tokens: Sequence[Any]) -> Block:
    """Return a list as a table of one column, with a row for each item."""
    rows = []
    for number, (line, texts) in enumerate(_lines(tokens, "list_item_open"), 1):
        rows.append(Row(low=number, high=number, cells=["; ".join(texts)], line=line))
    first_line = tokens[0].map[0] + 1
    return Block(heading, first_line, dice=f"d{len(rows)}", columns=[""], rows=rows)


def _lines(tokens: Sequence[Any], opening: str) -> list[Line]:
    """Return the texts in each row of a table, or in each outermost item of a list."""
    lines: list[Line] = []
    for token in tokens:
        if token.type == opening and token.level <= tokens[0].level + 2:
            lines.append(Line(token.map[0] + 1, []))
        elif token.type == "inline" and lines:
            lines[-1].cells.append(token.content)
        elif token.type == "table_close":
            break
    return lines


def _pipe_tables(heading: str, lines: list[Line]) -> Iterator[Block]:
    """Yield the tables that stand side by side. Halves that share one run of numbers are joined."""
    first_line = lines[0].number
    width = len(lines[0].cells)
    lines = [line for line in lines if any(line.cells)]
    header = [""] * width
    if lines and not _ranges(lines[0].cells[0]):
        header = [plain(cell) for cell in lines.pop(0).cells]
    blocks: list[Block] = []
    for start, end in pairwise([*_first_columns(header, lines), width]):
        rows, unread = _read_rows(lines, start, end)
        die = _die_in(header[start].translate(HYPHENS))
        columns = header[start + 1 : end]
        if not rows or not columns or (not die and len(unread) >= len(rows)):
            continue
        block = Block(heading, first_line, dice=die, columns=columns, rows=rows, unread=unread)
        if blocks and _continues(block, blocks[-1]):
            last = blocks.pop()
            block = last._replace(rows=[*last.rows, *rows], unread=[*last.unread, *unread])
        blocks.append(block)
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


def _read_rows(lines: list[Line], start: int, end: int) -> tuple[list[Row], list[int]]:
    """Return the rows in the columns from `start` to `end`, and the lines that have no number."""
    rows = []
    unread = []
    for line in lines:
        cells = line.cells[start:end]
        if not any(cells):
            continue
        ranges = _ranges(cells[0])
        if not ranges:
            unread.append(line.number)
        for low, high in ranges:
            rows.append(Row(low, high, cells[1:], line.number))
    return rows, unread


def _continues(block: Block, earlier: Block) -> bool:
    """Return whether a block is the second half of the table to its left."""
    same_width = len(block.columns) == len(earlier.columns)
    return same_width and block.rows[0].low != earlier.rows[0].low


@lru_cache(maxsize=4096)
def _ranges(cell: str) -> list[tuple[int, int]]:
    """Return the totals that a first cell stands for. `00` is 100, and `9-0` ends at 10."""
    text = plain(cell).translate(HYPHENS)
    text = _AT_MOST.sub(r"\1-", text)
    text = _AT_LEAST.sub(r"\1+", text)
    ranges = []
    for part in text.split(", "):
        found = _RANGE.fullmatch(part)
        if not found:
            return []
        low = int(found["low"])
        high = int(found["high"] or found["low"])
        if found["low"] == "00":
            ranges.append((100, 100))
            if high:
                ranges.append((1, high))
            continue
        if low > 0 and high == 0:
            high = 10 ** len(found["high"])
        if low > high:
            return []
        if found["or_less"]:
            low = -ENDLESS
        if found["or_more"]:
            high = ENDLESS
        ranges.append((low, high))
    return ranges


def _die_in(text: str) -> str:
    """Return the first dice notation in a text, or "" if it has none."""
    found = _DIE.search(text)
    return found[0].lower() if found else ""


def _implied_die(heading: str, rows: list[Row]) -> str:
    """Return the die that the heading names or that the numbers fit, or "" if neither tells."""
    if die := _die_in(heading):
        return die
    ends = [row.low for row in rows]
    ends += [row.high for row in rows if row.high < ENDLESS]
    lowest = min(ends)
    highest = max(ends)
    if lowest == 11 and highest == 66 and all(1 <= end % 10 <= 6 for end in ends):
        return "d66"
    if lowest == 1:
        return DIGIT_DICE.get(highest, f"d{highest}")
    return ""
