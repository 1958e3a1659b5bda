"""A random table: its rows, its die, and the row that each total selects."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from mistroll.caching import cached_property
from mistroll.dice import notation
from mistroll.dice.distribution import NotationTrials
from mistroll.dice.size import Estimate, size_of
from mistroll.dice.terms import Term
from mistroll.errors import Refusal
from mistroll.names import DASHES
from mistroll.phrases import counted

ENDLESS = 10**100  # the open end of a range such as `10+`
MOST_GAPS_SHOWN = 10


class Row(NamedTuple):
    low: int
    high: int
    cells: Sequence[str]  # as Markdown
    line: int


class Fault(NamedTuple):
    """A reason why a table cannot be drawn from. The message follows the table's name."""

    line: int
    message: str


class Block(NamedTuple):
    """A table as it is written in its file."""

    heading: str
    line: int
    dice: str  # empty if neither the header nor the numbers tell
    columns: Sequence[str]
    rows: Sequence[Row]  # in the order of their numbers
    faults: Sequence[Fault] = ()  # what could not be read
    id: str = ""
    is_numbered: bool = True  # False if the rows are to take the totals of `dice` in order
    takes_modifier: bool = False  # True for a die such as `d6 + level`
    linked_headings: Sequence[str] = ()  # each `file#heading`, if a list has only such links


class Table:
    """A block and its file. `rank` is 0 for the user's own, 1 for a library and 2 for bundled."""

    def __init__(self, block: Block, file: str, stem: str, handle: str, rank: int) -> None:
        self.heading = block.heading
        self.line = block.line
        self.dice = block.dice
        self.columns = block.columns
        self._block = block
        self.id = block.id
        self.file = file
        self.stem = stem
        self.handle = handle
        self.rank = rank
        self.name = self.heading or stem

    def refusal(self, line: int, message: str) -> Refusal:
        return Refusal(f"{self.file}:{line}: {message}", "file")

    def describe(self, fault: Fault) -> str:
        return f"'{self.name}' {fault.message}"

    def check(self, modifier: int = 0) -> None:
        """Refuse a table that has a fault. With a modifier, the rows need not fit the bare die."""
        faults = self._row_faults if modifier else self.faults
        if faults:
            raise self._refusal_for(faults[0])

    @cached_property
    def rows(self) -> Sequence[Row]:
        rows = self._block.rows
        if self._block.is_numbered or len(self._totals_in_order) != len(rows):
            return rows
        numbered = zip(rows, self._totals_in_order, strict=True)
        return [row._replace(low=total, high=total) for row, total in numbered]

    @cached_property
    def _totals_in_order(self) -> Sequence[int]:
        """The totals of the die, or none if the die cannot be rolled."""
        try:
            _, size = self.die
            if self.dice.removeprefix("1") == f"d{size.totals}":
                return range(1, size.totals + 1)
            return sorted(self.totals())
        except Refusal:
            return []

    @cached_property
    def die(self) -> tuple[Term, Estimate]:
        try:
            if not self.dice:
                raise Refusal("Head its first column with a die, such as 2d6.")
            return read_dice(self.dice)
        except Refusal as refusal:
            raise self.refusal(self.line, f"'{self.name}' cannot be rolled. {refusal}") from None

    def totals(self) -> dict[int, Fraction]:
        """Return the chance of each total of the table's die."""
        term, size = self.die
        odds = NotationTrials(term, size).odds()
        return {int(total): chance for total, chance in odds.items()}

    @cached_property
    def _reach(self) -> list[int]:
        """The highest total that each row or an earlier row covers."""
        return list(accumulate((row.high for row in self.rows), max))

    def covers(self, total: int) -> bool:
        place = bisect_right(self.rows, total, key=lambda row: row.low)
        return place > 0 and self._reach[place - 1] >= total

    def row_for(self, rolled: int, modifier: int) -> Row:
        """Return the row for a roll. A modifier that leads past an end of the table stops there."""
        _, size = self.die
        lowest = min(self.rows[0].low, size.lowest)
        highest = max(self._reach[-1], size.highest)
        total = max(lowest, min(rolled + modifier, highest))
        if not self.covers(total):
            raise self._refusal_for(self._gap([total]))
        place = bisect_right(self.rows, total, key=lambda row: row.low) - 1
        return self.rows[place]

    @cached_property
    def faults(self) -> list[Fault]:
        """All that keeps the table from being drawn from without a modifier."""
        if self._block.faults or not self._block.is_numbered:
            return self._row_faults
        return [*self._row_faults, *self._gaps(), *self._rows_out_of_reach()]

    @cached_property
    def _row_faults(self) -> list[Fault]:
        """The faults that no modifier mends."""
        if self._block.faults:
            return list(self._block.faults)
        if not self._block.is_numbered:
            return self._wrong_length()
        return self._overlaps()

    def _refusal_for(self, fault: Fault) -> Refusal:
        return self.refusal(fault.line, self.describe(fault))

    def _wrong_length(self) -> list[Fault]:
        total_count = len(self._totals_in_order or self.totals())
        if total_count == len(self.rows):
            return []
        message = (
            f"has {counted(len(self.rows), 'row')}, but {self.dice} has "
            f"{counted(total_count, 'total')}. Change the die, or start each row with its "
            "numbers, as in '1-3: wolves'."
        )
        return [Fault(self.line, message)]

    def _overlaps(self) -> list[Fault]:
        faults = []
        for place, row in enumerate(self.rows[1:], 1):
            if row.low <= self._reach[place - 1]:
                total = row.low if row.low > -ENDLESS else min(row.high, self._reach[place - 1])
                other = self.rows[bisect_right(self._reach, total - 1)]
                message = f"has an overlap: line {other.line} is for {total} too. Change one."
                faults.append(Fault(row.line, message))
        return faults

    def _gaps(self) -> list[Fault]:
        _, size = self.die
        # A gap starts at an end of the die or after a row. Most tables need no slower test.
        edges = [size.lowest, *(reach + 1 for reach in self._reach)]
        if all(self.covers(edge) for edge in edges if size.lowest <= edge <= size.highest):
            return []
        missing = [total for total in self.totals() if not self.covers(total)]
        return [self._gap(missing)] if missing else []

    def _gap(self, totals: list[int]) -> Fault:
        """Return the fault for a gap, at the row after it or else at the last row."""
        next_place = bisect_right(self.rows, totals[0], key=lambda row: row.low)
        line = self.rows[min(next_place, len(self.rows) - 1)].line
        shown = ", ".join(map(str, totals[:MOST_GAPS_SHOWN]))
        if len(totals) > MOST_GAPS_SHOWN:
            shown += " and more"
        advice = f"Add a row, widen one, or name another die than {self.dice}."
        return Fault(line, f"has a gap: no row for {shown}. {advice}")

    def _rows_out_of_reach(self) -> list[Fault]:
        """Return a fault for a row beyond the die, unless the table shows that it expects one."""
        _, size = self.die
        is_open = self.rows[0].low == -ENDLESS or self._reach[-1] == ENDLESS
        if is_open or self._block.takes_modifier or size.cuts:
            return []
        for row in self.rows:
            if row.low < size.lowest or row.high > size.highest:
                total = row.low if row.low < size.lowest else row.high
                message = (
                    f"has a row for {total}, which {self.dice} cannot roll. Change the die, or "
                    f"write it as '{self.dice} + modifier' and draw with -m."
                )
                return [Fault(row.line, message)]
        return []


def is_blank(cell: str) -> bool:
    """Return whether a cell is empty, or has only a dash."""
    return not cell.strip(DASHES + " ")


@lru_cache(maxsize=256)
def read_dice(text: str) -> tuple[Term, Estimate]:
    """Parse dice notation, and refuse it if it is too large to roll."""
    term = notation.read(text).term
    return term, size_of(term)
