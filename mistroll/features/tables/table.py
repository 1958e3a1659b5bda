"""A random table: its rows, its die, and the row that each total selects."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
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

ENDLESS = 10**100  # the open end of a range such as `10+`
MOST_GAPS_SHOWN = 10


class Row(NamedTuple):
    low: int
    high: int
    cells: Sequence[str]  # as Markdown
    line: int


class Block(NamedTuple):
    """A table as it is written in its file."""

    heading: str
    line: int
    dice: str  # empty if neither the header nor the numbers tell
    columns: Sequence[str]
    rows: Sequence[Row]  # in the order of their numbers
    unread: Sequence[int] = ()  # the lines of the rows that have no number
    id: str = ""


class Table:
    """A block and its file. `rank` is 0 for the user's own, 1 for a library and 2 for bundled."""

    def __init__(self, block: Block, file: str, stem: str, handle: str, rank: int) -> None:
        self.heading = block.heading
        self.line = block.line
        self.dice = block.dice
        self.columns = block.columns
        self.rows = block.rows
        self.unread = block.unread
        self.id = block.id
        self.file = file
        self.stem = stem
        self.handle = handle
        self.rank = rank
        self.name = self.heading or stem

    def refusal(self, line: int, message: str) -> Refusal:
        return Refusal(f"{self.file}:{line}: {message}", "file")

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
            raise self.refusal(*self._gap([total]))
        place = bisect_right(self.rows, total, key=lambda row: row.low) - 1
        while self.rows[place].high < total:
            place -= 1
        if place and self._reach[place - 1] >= total:
            raise self.refusal(*self._overlap(place, total))
        return self.rows[place]

    def faults(self) -> Iterator[tuple[int, str]]:
        """Yield the line and the message of each overlap, and of the gaps."""
        for place, row in enumerate(self.rows[1:], 1):
            if row.low <= self._reach[place - 1]:
                shared_total = row.low if row.low > -ENDLESS else row.high
                yield self._overlap(place, shared_total)
        missing = [total for total in self.totals() if not self.covers(total)]
        if missing:
            yield self._gap(missing)

    def unread_rows(self) -> list[tuple[int, str]]:
        message = f"this row of '{self.name}' is never drawn. Start it with a number or a range."
        return [(line, message) for line in self.unread]

    def _gap(self, totals: list[int]) -> tuple[int, str]:
        """Return the line of the row after a gap, or else of the last row, and a message."""
        next_place = bisect_right(self.rows, totals[0], key=lambda row: row.low)
        line = self.rows[min(next_place, len(self.rows) - 1)].line
        shown = ", ".join(map(str, totals[:MOST_GAPS_SHOWN]))
        if len(totals) > MOST_GAPS_SHOWN:
            shown += " and more"
        return line, f"'{self.name}' has a gap: no row for {shown}. Add a row, or widen one."

    def _overlap(self, place: int, total: int) -> tuple[int, str]:
        other = self.rows[bisect_right(self._reach, total - 1)]
        message = f"'{self.name}' has an overlap: line {other.line} is for {total} too. Change one."
        return self.rows[place].line, message


@lru_cache(maxsize=256)
def read_dice(text: str) -> tuple[Term, Estimate]:
    """Parse dice notation, and refuse it if it is too large to roll."""
    term = notation.read(text).term
    return term, size_of(term)
