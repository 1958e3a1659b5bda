"""What the faces of a class die come to, with or without a sage's pip."""

from collections.abc import Callable
from typing import NamedTuple

from mistroll.dice.source import Dice

OUTCOMES = ("success", "failure")

Faces = tuple[int, ...]


class Reading(NamedTuple):
    success: bool
    injured: bool = False
    cursed: bool = False

    @property
    def worth(self) -> tuple[bool, bool, bool]:
        return self.success, not self.injured, not self.cursed


class Throw(NamedTuple):
    dice: Faces
    counted: Faces  # after the pip
    reading: Reading

    @property
    def outcome(self) -> str:
        return "success" if self.reading.success else "failure"


class Test(NamedTuple):
    """How many dice to roll, and how to read them."""

    number: int
    read: Callable[[Faces], Reading]

    def judge(self, sides: int, pip: bool, dice: Dice) -> Throw:
        faces = tuple(dice.roll(sides) for _ in range(self.number))
        options = [faces]
        if pip:
            options += [
                (*faces[:i], f + 1, *faces[i + 1 :]) for i, f in enumerate(faces) if f < sides
            ]
        # `max` keeps the first of equals, so the pip is used only where it does better.
        best = max(options, key=lambda option: self.read(option).worth)
        return Throw(faces, best, self.read(best))


def combat(target: int, injured_under: int, modifier: int) -> Test:
    return Test(1, lambda faces: Reading(faces[0] + modifier >= target, faces[0] < injured_under))


def hazard(sides: int, rogue: bool, modifier: int) -> Test:
    count = 2 if rogue else 1
    return Test(count, lambda faces: Reading(sum(faces) + modifier < count * sides))


def skill(rogue: bool) -> Test:
    return Test(3 if rogue else 2, lambda faces: Reading(len(set(faces)) < len(faces)))


def magic(chorus: int, protected: bool) -> Test:
    def read(faces: Faces) -> Reading:
        return Reading(faces[0] < chorus, cursed=faces[0] > chorus and not protected)

    return Test(1, read)
