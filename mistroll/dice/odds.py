"""Exact odds and sampled counts for a judge, the function that turns dice into a verdict."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import accumulate
from math import lcm
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from mistroll.dice.source import Dice

if TYPE_CHECKING:
    from fractions import Fraction

# An exact number. A plain roll needs none, and would spend a fiftieth of its time on the import.
Exact: TypeAlias = "Fraction"
T = TypeVar("T", bound=Hashable)

BITS_AT_ONCE = 1 << 20


def exact(number: "Exact | float | str", divided_by: int = 1) -> Exact:
    """Return a number, or a text such as "5/12", as a fraction."""
    from fractions import Fraction

    return Fraction(number) / divided_by


class Trials:
    """The odds of a judge's outcomes, and their counts over many rolls."""

    def __init__(self, judge: Callable[[Dice], Any], outcomes: tuple[str, ...] = ()) -> None:
        self.judge = judge
        self.outcomes = outcomes

    def odds(self) -> dict[str, Exact]:
        return chances(lambda dice: str(self.judge(dice).outcome), self.outcomes)

    def counts(self, times: int, random: Random) -> dict[str, int]:
        return tally(self.odds(), times, random)

    def allow_each(self, times: int) -> None:
        """Refuse, before any output is printed, a series of rolls that could not be completed."""


def chances(judge: Callable[[Dice], T], always: Iterable[T] = ()) -> dict[T, Exact]:
    """Return the probability of each result of `judge`. List `always` first, even at zero."""
    runs: Counter[tuple[T, int]] = Counter()
    dice = _ExhaustiveDice()
    while True:
        runs[judge(dice), dice.ways] += 1
        if not dice.advance():
            break
    odds = dict.fromkeys(always, exact(0))
    for (result, ways), count in runs.items():
        odds[result] = odds.get(result, 0) + exact(count, ways)
    return odds


def as_text(odds: dict[T, Exact]) -> dict[str, str]:
    return {str(outcome): str(chance) for outcome, chance in odds.items()}


def tally(odds: dict[T, Exact], times: int, random: Random) -> dict[T, int]:
    """Return unbiased counts of the outcomes of many rolls, without simulating each roll.

    A roll is a uniform point in [0, 1), where each outcome has an interval as long as its chance.
    Each random bit narrows a roll to the lower or upper half of its current range, until that range
    lies within one outcome's interval. All rolls in the same range draw their bits together.
    """
    whole = lcm(*(chance.denominator for chance in odds.values()))
    ends = list(accumulate(int(chance * whole) for chance in odds.values()))
    counts = [0] * len(ends)
    pieces = [(0, 0, times)]
    while pieces:
        place, depth, rolls = pieces.pop()
        outcome = bisect_right(ends, place * whole >> depth)
        if (place + 1) * whole <= ends[outcome] << depth:
            counts[outcome] += rolls
            continue
        upper = _count_heads(rolls, random)
        lower = rolls - upper
        if lower:
            pieces.append((2 * place, depth + 1, lower))
        if upper:
            pieces.append((2 * place + 1, depth + 1, upper))
    return dict(zip(odds, counts, strict=True))


class _ExhaustiveDice(Dice):
    """Dice that step through every sequence of faces. The judge decides each sequence's length."""

    def __init__(self) -> None:
        self._sequence: list[list[int]] = []  # a [face index, sides] pair for each die drawn
        self._drawn = 0
        self.ways = 1

    def roll(self, sides: int, lowest: int = 1) -> int:
        if self._drawn == len(self._sequence):
            self._sequence.append([0, sides])
        self._drawn += 1
        self.ways *= sides
        return lowest + self._sequence[self._drawn - 1][0]

    def explode(self, sides: int, enough: int) -> tuple[int, ...]:
        faces = [self.roll(sides)]
        while faces[-1] == sides and sum(faces) < enough:
            faces.append(self.roll(sides))
        return tuple(faces)

    def advance(self) -> bool:
        """Move to the next sequence of faces, and return whether there is one."""
        self._drawn = 0
        self.ways = 1
        while self._sequence and self._sequence[-1][0] + 1 == self._sequence[-1][1]:
            self._sequence.pop()
        if self._sequence:
            self._sequence[-1][0] += 1
        return bool(self._sequence)


def _count_heads(coins: int, random: Random) -> int:
    return sum(
        random.getrandbits(min(BITS_AT_ONCE, coins - done)).bit_count()
        for done in range(0, coins, BITS_AT_ONCE)
    )
