"""Sources of rolled faces: a random generator, or physical dice that the user rolled."""

import re
from collections.abc import Sequence
from random import Random

from mistroll.errors import Refusal, UsageError
from mistroll.phrases import counted


class Dice:
    def roll(self, sides: int, lowest: int = 1) -> int:
        raise NotImplementedError

    def explode(self, sides: int, enough: int) -> tuple[int, ...]:
        """Roll a die until it shows less than its highest face, and return every face rolled.

        Once the sum reaches `enough` the outcome is certain, so an exhaustive search may stop.
        """
        faces = [self.roll(sides)]
        while faces[-1] == sides:
            faces.append(self.roll(sides))
        return tuple(faces)

    def finish(self) -> None:
        """End the roll after its last die. A subclass may refuse faces that were not used."""


class RandomDice(Dice):
    def __init__(self, random: Random) -> None:
        self._below = random.randrange

    def roll(self, sides: int, lowest: int = 1) -> int:
        return lowest + self._below(sides)


class PhysicalDice(Dice):
    """Faces that the user rolled on physical dice, each checked against the die requested."""

    def __init__(self, faces: Sequence[int] | str) -> None:
        typed = faces if isinstance(faces, str) else ",".join(map(str, faces))
        parts = typed.replace(",", " ").split()
        # A face is a whole number, such as "4" or "-1".
        if not all(re.fullmatch(r"[+-]?[0-9]{1,9}", part) for part in parts):
            raise UsageError(f"--dice takes the faces rolled, such as 3,4, not '{typed}'.")
        self._faces = [int(part) for part in parts]
        self._used = 0

    def roll(self, sides: int, lowest: int = 1) -> int:
        if self._used == len(self._faces):
            raise self._mismatch_error(
                f"this roll needs another d{sides}", "Join the faces with commas: 3,4"
            )
        face = self._faces[self._used]
        highest = lowest + sides - 1
        if not lowest <= face <= highest:
            trouble = f"{face} is not on a die that shows {lowest} to {highest}"
            raise self._mismatch_error(trouble, "Give each die's face, in order, as in 3,5")
        self._used += 1
        return face

    def finish(self) -> None:
        if self._used < len(self._faces):
            raise self._mismatch_error(f"this roll uses {self._used}", "Drop the rest")

    def _mismatch_error(self, trouble: str, advice: str) -> Refusal:
        return Refusal(f"--dice gave {counted(len(self._faces), 'face')}, and {trouble}. {advice}.")


class KeptDice(PhysicalDice):
    """The faces of a roll that is being amended."""

    def _mismatch_error(self, trouble: str, advice: str) -> Refusal:
        return Refusal(f"amend keeps the same dice, and now {trouble}. Undo it, and roll again.")


def is_throw(word: str) -> bool:
    """Return whether `word` is a comma-separated list of rolled faces, such as `4,5`."""
    return bool(re.fullmatch(r"\d+(,\d+)+", word))


def is_notation(word: str) -> bool:
    """Return whether `word` starts like dice notation, such as `2d6`."""
    return bool(re.match(r"\d*[dD]\d", word))
