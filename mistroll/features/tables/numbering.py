"""Works out the die of a pipe table or a list, and the totals that each of its rows stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mistroll.dice.notation import DIGIT_DICE
from mistroll.features.tables.markdown import plain
from mistroll.features.tables.table import ENDLESS, Block, Fault, Row, is_blank
from mistroll.names import ANY_DASH, HYPHENS, fold

Range = tuple[int, int]

# "d6", "d%", "4dF", "2d20kh1", "d6!" or "2d6 + d4 - 1".
_DIE = re.compile(r"(?i)\b\d*d(?:\d+|%|f\b)(?:[kd][hl]\d*|!| ?[-+*] ?(?:\d*d)?\d+)*")
# "d6 + level" or "2d6+WIS".
_DIE_AND_MODIFIER = re.compile(r"(?i)\b\d*d\d+ ?[+±] ?(?!d\d)[^\W\d]")
# "3", "3.", "2-4", "2 to 4", "10+", "10 or more", "6-" or "6 or less".
_RANGE = re.compile(
    r"(?i)(?P<low>-?\d{1,9})(?: ?(?:-|to) ?(?P<high>-?\d{1,9})"
    r"| ?(?P<or_more>\+|or (?:more|higher))| ?(?P<or_less>-|or (?:less|lower)))?\.?"
)
# "≤ 6" or "<=6".
_AT_MOST = re.compile(r"^(?:≤|<=) ?(.*)")
# "≥ 10" or ">=10".
_AT_LEAST = re.compile(r"^(?:≥|>=) ?(.*)")
# "1-3", "1, 3", "10+" or "≤ 6" at the start of an item. `_ranges` checks the details.
_NUMBERS = (
    rf"(?P<numbers>(?:[≤≥]|[<>]=)? ?[{ANY_DASH}]?\d++(?:(?: ?(?:[{ANY_DASH}]|to) ?|, )\d++)*+"
    rf"(?:\+| or (?:more|higher|less|lower)|[{ANY_DASH}](?=:))?+)"
)
_SEPARATOR = rf"(?::(?!\d)|[.)\]](?=[\s*_])|\s*[{ANY_DASH}=|→](?=\s)|[–—])"
# The start of "1-3: rats", "(4) rats" or "5 - rats".
_LABEL = re.compile(rf"[(\[]?{_NUMBERS} ?{_SEPARATOR}:?\s*")
# The start of "**1-3** rats", "**1-3:** rats" or "`4`: rats".
_MARKED_LABEL = re.compile(rf"(?P<mark>\*\*?|__?|`){_NUMBERS}[:.)]?(?P=mark){_SEPARATOR}?\s*")
# The start of "1-3 rats", which may also be a number of rats.
_BARE_LABEL = re.compile(rf"{_NUMBERS}\s+")


class Line(NamedTuple):
    """A row of a pipe table, with the number of its line in the file."""

    number: int
    cells: list[str]


class Item(NamedTuple):
    """An item of a list, or a row of a table that has one column."""

    line: int
    text: str
    marker: int | None = None  # the number in front of an item of an ordered list


def list_block(heading: str, line: int, items: Sequence[Item], column: str = "") -> Block:
    """Return a list as a table of one column."""
    die = die_in(column) or die_in(heading)
    block = Block(heading, line, dice=die, columns=[column], rows=[])
    if items[0].marker is not None:
        rows = _ordered_rows(items, names_die=bool(die))
        return _finished(block._replace(rows=rows), column)
    if lines := _labelled(items):
        rows, faults = _read_rows(lines, 0, 2)
        return _finished(block._replace(rows=rows, faults=faults), column)
    rows = [Row(at, at, [item.text], item.line) for at, item in enumerate(items, 1)]
    return block._replace(rows=rows, dice=die or _flat_die(len(rows)), is_numbered=not die)


def pipe_blocks(heading: str, lines: list[Line]) -> list[Block]:
    """Return the random tables in a pipe table, which may have none, or several side by side."""
    first_line = lines[0].number
    width = len(lines[0].cells)
    if width == 1:
        return _one_column(heading, lines)
    lines = _upright([line for line in lines if any(line.cells)])
    if not lines:
        return []
    header = [""] * len(lines[0].cells)
    if not _ranges(lines[0].cells[0]):
        written_header = lines[0].cells
        header = [plain(cell) for cell in written_header]
        lines = [line for line in lines if line.cells != written_header]
    starts = _first_columns(header, lines)
    empty = Block(heading, first_line, dice="", columns=[], rows=[])
    if _has_rival_ranges(header, lines, starts):
        advice = "has several columns of ranges. Make a table for each of them."
        faults = [Fault(first_line, advice)]
        return [empty._replace(dice=die_in(header[0]), columns=header[1:], faults=faults)]
    blocks = _side_by_side(empty, header, lines, starts)
    return [_finished(block, header[0]) for block in blocks]


def _finished(block: Block, header: str) -> Block:
    """Return a block with its rows in order, its die, and whether it expects a modifier."""
    rows = sorted(block.rows, key=lambda row: row.low)
    die = block.dice or die_in(block.heading) or _implied_die(rows)
    takes_modifier = bool(_DIE_AND_MODIFIER.search(f"{header}\n{block.heading}"))
    return block._replace(rows=rows, dice=die, takes_modifier=takes_modifier)


def _ordered_rows(items: Sequence[Item], *, names_die: bool) -> list[Row]:
    """Return the rows of an ordered list."""
    first = items[0].marker or 0
    rows = []
    for item in items:
        rows += _rows_in_item(item)
    rises = all(earlier.high < later.low for earlier, later in pairwise(rows))
    if rises and (names_die or first != 1 or len(rows) > len(items)):
        return rows
    # Markdown numbers the items on from the first, whatever is written.
    return [Row(at, at, [item.text], item.line) for at, item in enumerate(items, first)]


def _rows_in_item(item: Item) -> list[Row]:
    """Return an item's row, and one for each line such as `2-5. rats` that Markdown adds to it."""
    marker = item.marker or 0
    first_text, *later_texts = item.text.split("\n")
    texts = [first_text]
    rows = [Row(marker, marker, texts, item.line)]
    for line, text in enumerate(later_texts, item.line + 1):
        label = _LABEL.match(text.strip())
        ranges = _ranges(label["numbers"]) if label else []
        if label and len(ranges) == 1 and ranges[0][0] == rows[-1].high + 1:
            low, high = ranges[0]
            texts = [text.strip()[label.end() :]]
            rows.append(Row(low, high, texts, line))
        else:
            texts.append(text)
    return [row._replace(cells=["\n".join(row.cells)]) for row in rows]


def _labelled(items: Sequence[Item]) -> list[Line]:
    """Split each item into its numbers and its text. Return nothing if the list has no numbers."""
    lines = []
    marked = 0
    for item in items:
        label = _MARKED_LABEL.match(item.text) or _LABEL.match(item.text)
        if label:
            marked += 1
        label = label or _BARE_LABEL.match(item.text)
        cells = ["", item.text]
        if label:
            cells = [label["numbers"], item.text[label.end() :]]
        lines.append(Line(item.line, cells))
    ranges = [_ranges(line.cells[0]) for line in lines]
    if any(ranges) and 2 * marked >= len(items):
        return lines
    run = [each[0] for each in ranges if each]
    if len(run) == len(items) > 1 and _is_one_run(run) and _has_span(run):
        return lines
    return []


def _one_column(heading: str, lines: list[Line]) -> list[Block]:
    header, *body = lines
    items = [Item(line.number, line.cells[0]) for line in body if line.cells[0]]
    column = plain(header.cells[0])
    bold = [item for item in items if item.text.startswith("**") and item.text.endswith("**")]
    if not column and len(items) > 1 and bold == items[:1]:
        column = plain(items.pop(0).text)
    if not items:
        return []
    return [list_block(heading, header.number, items, column)]


def _upright(lines: list[Line]) -> list[Line]:
    """Turn a table whose numbers run along its first row, so that they run down a column."""
    if len(lines) < 2 or any(_ranges(line.cells[0]) for line in lines[1:]):
        return lines
    corner, *others = lines[0].cells
    if not _ranges(corner) and not _DIE.fullmatch(plain(corner)):
        return lines
    if not all(map(_ranges, others)):
        return lines
    columns = zip(*(line.cells for line in lines), strict=True)
    return [Line(lines[0].number, list(column)) for column in columns]


def _side_by_side(
    empty: Block, header: list[str], lines: list[Line], starts: list[int]
) -> list[Block]:
    """Return the table at each of `starts`. Halves that share one run of numbers are joined."""
    blocks: list[Block] = []
    for start, end in pairwise([*starts, len(header)]):
        rows, faults = _read_rows(lines, start, end)
        die = die_in(header[start])
        columns = header[start + 1 : end]
        if not rows or not columns or (not die and len(faults) >= len(rows)):
            continue
        block = empty._replace(dice=die, columns=columns, rows=rows, faults=faults)
        if blocks and _continues(block, blocks[-1]):
            last = blocks.pop()
            block = last._replace(rows=[*last.rows, *rows], faults=[*last.faults, *faults])
        blocks.append(block)
    return blocks


def _first_columns(header: list[str], lines: list[Line]) -> list[int]:
    """Return each column that starts a table: it has numbers, under a die or a repeated heading."""
    starts = [0]
    for at in range(2, len(header) - 1):
        repeats = fold(header[at]) in ("", fold(header[0])) or _DIE.fullmatch(header[at])
        if repeats and at - starts[-1] > 1 and any(_ranges(cells[at]) for _, cells in lines):
            starts.append(at)
    return starts


def _has_rival_ranges(header: list[str], lines: list[Line], starts: list[int]) -> bool:
    """Return whether several columns give totals for the same results, as for several regions."""
    if len(header) < 3:
        return False
    columns = [_column_ranges(lines, at) for at in range(len(header))]
    if all(columns):
        return False
    later_starts = set(starts[1:])
    places = [at for at, ranges in enumerate(columns) if ranges and at not in later_starts]
    if not places or (places[0] and not _is_one_run(columns[places[0]])):
        return False
    first = columns[places[0]]
    is_the_only_die = bool(_DIE.fullmatch(header[places[0]]))
    for at in places[1:]:
        other = columns[at]
        has_same_ends = (first[0][0], first[-1][1]) == (other[0][0], other[-1][1])
        if has_same_ends and _has_span(other):
            return True
        if not _is_one_run(other):
            continue
        if _DIE.search(header[at]) or (has_same_ends and _has_span(first)):
            return True
        if not is_the_only_die and _has_span(first) and _has_span(other):
            return True
    return False


def _column_ranges(lines: list[Line], at: int) -> list[Range]:
    """Return the ranges in a column, or nothing unless it has only rising ranges and blanks."""
    found: list[Range] = []
    for line in lines:
        cell = line.cells[at]
        if is_blank(cell):
            continue
        ranges = _ranges(cell)
        if not ranges or (found and ranges[-1][0] <= found[-1][0]):
            return []
        found.append(ranges[-1])
    return found


def _is_one_run(ranges: Sequence[Range]) -> bool:
    """Return whether ranges start where dice do, and follow each other with no gap or overlap."""
    adjoin = all(high + 1 == low for (_, high), (low, _) in pairwise(ranges))
    return adjoin and ranges[0][0] <= 3


def _has_span(ranges: Sequence[Range]) -> bool:
    return any(low < high for low, high in ranges)


def _read_rows(lines: list[Line], start: int, end: int) -> tuple[list[Row], list[Fault]]:
    """Return the rows in the columns from `start` to `end`, and a fault for each without number."""
    rows = []
    faults = []
    for line in lines:
        cells = line.cells[start:end]
        ranges = _ranges(cells[0])
        if not ranges and not all(map(is_blank, cells)):
            message = "has a row that is never drawn. Start it with a number or a range."
            faults.append(Fault(line.number, message))
        for low, high in ranges:
            rows.append(Row(low, high, cells[1:], line.number))
    return rows, faults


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


def die_in(text: str) -> str:
    """Return the first dice notation in a text, or "" if it has none."""
    found = _DIE.search(text.translate(HYPHENS))
    return found[0].lower() if found else ""


def _implied_die(rows: list[Row]) -> str:
    """Return the die that the numbers fit, or "" if they do not tell."""
    ends = [row.low for row in rows]
    ends += [row.high for row in rows if row.high < ENDLESS]
    lowest = min(ends)
    highest = max(ends)
    if lowest == 11 and highest == 66 and all(1 <= end % 10 <= 6 for end in ends):
        return "d66"
    if lowest == 1:
        return _flat_die(highest)
    return ""


def _flat_die(sides: int) -> str:
    """Return the notation that gives each total from 1 to `sides` equally often."""
    return DIGIT_DICE.get(sides, f"d{sides}")
