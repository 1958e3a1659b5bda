"""A pool of like dice with its rules, and what one of those dice can come to."""

from typing import NamedTuple

# Beyond any total, so it stands for "no end" in a range.
FAR = 10**200
_WORDS = {">=": "{} or more", ">": "over {}", "<=": "{} or less", "<": "under {}", "=": "{}"}


class Condition(NamedTuple):
    """A comparison with a number, such as `>=8`."""

    symbol: str
    number: int

    def __str__(self) -> str:
        return f"{self.symbol}{self.number}"

    @property
    def words(self) -> str:
        return _WORDS[self.symbol].format(self.number)

    @property
    def values(self) -> range:
        strict = "=" not in self.symbol
        return range(
            -FAR if "<" in self.symbol else self.number + strict,
            FAR if ">" in self.symbol else self.number + 1 - strict,
        )


class Pool(NamedTuple):
    """The rules apply in the order of these fields, however they were typed."""

    number: int
    sides: int
    lowest: int = 1
    rerolls: range = range(0)  # the faces that are rolled again
    rerolls_once: bool = False
    explodes: range = range(0)  # the faces that add another roll
    at_least: int = -FAR
    at_most: int = FAR
    drop_low: int = 0
    drop_high: int = 0

    @property
    def kept(self) -> int:
        return self.number - self.drop_low - self.drop_high

    @property
    def faces(self) -> range:
        return range(self.lowest, self.lowest + self.sides)

    @property
    def is_clamped(self) -> bool:
        return (self.at_least, self.at_most) != (-FAR, FAR)

    def clamp(self, value: int) -> int:
        return min(max(value, self.at_least), self.at_most)

    def ways(self, faces: range) -> int:
        """In how many equally likely ways one of those faces stands, once rerolls are done."""
        at_once = len(faces) - len(overlap(faces, self.rerolls))
        if self.rerolls_once:
            return at_once * self.sides + len(self.rerolls) * len(faces)
        return at_once

    @property
    def throws(self) -> float:
        """How often one die is thrown on average, with its rerolls and explosions."""
        again, whole = len(self.rerolls), self.ways(self.faces)
        for_a_face = 1 + again / (self.sides if self.rerolls_once else self.sides - again)
        return for_a_face * whole / (whole - self.ways(self.explodes))

    def can_come_to(self, values: range) -> bool:
        """Whether one die can count as any of them."""
        wanted = overlap(values, range(self.at_least, self.at_most + 1))
        if not wanted:
            return False
        low = -FAR if self.at_least in wanted else wanted[0]
        high = FAR if self.at_most in wanted else wanted[-1]
        standing = [self.faces] if self.rerolls_once else _without(self.faces, self.rerolls)
        going_on = [part for each in standing if (part := overlap(each, self.explodes))]
        for last in (part for each in standing for part in _without(each, self.explodes)):
            # As many explosions as fit under `high` on small faces, then taken on large ones.
            room = high - last[0]
            gained = room // going_on[0][0] * going_on[-1][-1] if going_on else 0
            if room >= 0 and gained + last[-1] >= low:
                return True
        return False


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop)) or range(0)


def _without(faces: range, gone: range) -> list[range]:
    if not overlap(faces, gone):
        return [faces]
    parts = range(faces.start, gone.start), range(gone.stop, faces.stop)
    return [part for part in parts if part]
