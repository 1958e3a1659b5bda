"""The tree that dice notation is parsed into."""

from typing import NamedTuple

from mistroll.dice.pool import Condition, Pool


class Chain(NamedTuple):
    """Terms of one rank, worked from left to right. Flat, so that length costs no depth."""

    first: "Term"
    rest: list[tuple[str, "Term"]]
    rounds_up: bool = False


class Negated(NamedTuple):
    inner: "Term"


class Bracketed(NamedTuple):
    inner: "Term"
    function: str = ""  # "ceil" or "floor". The chains inside it know how they round.


class Labelled(NamedTuple):
    inner: "Term"
    label: str  # as it was typed, with its square brackets


class Counted(NamedTuple):
    """How many of the kept dice meet the condition."""

    pool: Pool
    condition: Condition


class Compared(NamedTuple):
    """1 if the two totals compare so, or else 0."""

    left: "Term"
    symbol: str
    right: "Term"

    @property
    def differences(self) -> range:
        """The values of left - right that give 1."""
        return Condition(self.symbol, 0).values


Term = int | Pool | Chain | Negated | Bracketed | Labelled | Counted | Compared
