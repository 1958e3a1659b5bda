"""Exact odds, by showing a judge every run of faces that it could draw."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import TypeVar

from mistroll.dice.source import Dice

T = TypeVar("T", bound=Hashable)


class _Odometer(Dice):
    """Replays one run of faces, then turns to the next. A run is as long as the judge makes it."""

    def __init__(self) -> None:
        self._wheels: list[list[int]] = []
        self._drawn = 0
        self.ways = 1

    def roll(self, sides: int, lowest: int = 1) -> int:
        if self._drawn == len(self._wheels):
            self._wheels.append([0, sides])
        self._drawn += 1
        self.ways *= sides
        return lowest + self._wheels[self._drawn - 1][0]

    def explode(self, sides: int, enough: int) -> tuple[int, ...]:
        faces = [self.roll(sides)]
        while faces[-1] == sides and sum(faces) < enough:
            faces.append(self.roll(sides))
        return tuple(faces)

    def turn(self) -> bool:
        self._drawn, self.ways = 0, 1
        while self._wheels and self._wheels[-1][0] + 1 == self._wheels[-1][1]:
            self._wheels.pop()
        if self._wheels:
            self._wheels[-1][0] += 1
        return bool(self._wheels)


def chances(judge: Callable[[Dice], T], always: Iterable[T] = ()) -> dict[T, Fraction]:
    """The chance of each thing that the judge can say. Those in `always` come first, even at 0."""
    runs: Counter[tuple[T, int]] = Counter()
    dice = _Odometer()
    while True:
        runs[judge(dice), dice.ways] += 1
        if not dice.turn():
            break
    odds = dict.fromkeys(always, Fraction(0))
    for (said, ways), count in runs.items():
        odds[said] = odds.get(said, 0) + Fraction(count, ways)
    return odds


def as_text(odds: dict[T, Fraction]) -> dict[str, str]:
    return {str(outcome): str(chance) for outcome, chance in odds.items()}
