"""The outcome of a class-die roll, with or without a sage's pip (+1 to one die)."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from mistroll.dice.source import Dice

OUTCOMES = ("success", "failure")

Faces = tuple[int, ...]


class Meaning(NamedTuple):
    """The consequences of a roll for the hero."""

    success: bool
    injured: bool = False
    cursed: bool = False

    @property
    def worth(self) -> tuple[bool, bool, bool]:
        return self.success, not self.injured, not self.cursed


class DieRoll(NamedTuple):
    dice: Faces
    counted: Faces  # the faces after adding the pip
    meaning: Meaning

    @property
    def outcome(self) -> Literal["success", "failure"]:
        return "success" if self.meaning.success else "failure"


class Rule(NamedTuple):
    """The number of dice to roll, and the function that interprets their faces."""

    number: int
    read: Callable[[Faces], Meaning]

    def judge(self, sides: int, pip: bool, dice: Dice) -> DieRoll:
        faces = tuple(dice.roll(sides) for _ in range(self.number))
        options = [faces]
        if pip:
            for place, face in enumerate(faces):
                if face < sides:
                    raised = list(faces)
                    raised[place] += 1
                    options.append(tuple(raised))
        # `max` returns the first of equal options, so the pip is used only if it helps.
        best = max(options, key=lambda option: self.read(option).worth)
        return DieRoll(faces, best, self.read(best))


def combat(target: int, injured_under: int, modifier: int) -> Rule:
    def read(faces: Faces) -> Meaning:
        return Meaning(success=faces[0] + modifier >= target, injured=faces[0] < injured_under)

    return Rule(1, read)


def hazard(sides: int, modifier: int, *, rogue: bool) -> Rule:
    count = 2 if rogue else 1

    def read(faces: Faces) -> Meaning:
        return Meaning(success=sum(faces) + modifier < count * sides)

    return Rule(count, read)


def skill(*, rogue: bool) -> Rule:
    count = 3 if rogue else 2

    def read(faces: Faces) -> Meaning:
        has_pair = len(set(faces)) < len(faces)
        return Meaning(success=has_pair)

    return Rule(count, read)


def magic(chorus: int, *, protected: bool) -> Rule:
    def read(faces: Faces) -> Meaning:
        return Meaning(success=faces[0] < chorus, cursed=faces[0] > chorus and not protected)

    return Rule(1, read)
