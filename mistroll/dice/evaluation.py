"""Rolling parsed dice notation. The result keeps every die, dropped ones too."""

import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypedDict

from mistroll.dice.notation import Bracketed, Chain, Negated, Pool, Term
from mistroll.dice.source import Dice
from mistroll.errors import Refusal

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Die(NamedTuple):
    faces: tuple[int, ...]  # several when it exploded
    kept: bool = True


# The expression as it was rolled: pieces of text, with each pool's dice in its place.
Step = str | tuple[Die, ...]


class DieFacts(TypedDict):
    faces: list[int]
    kept: bool


class RolledFacts(TypedDict):
    total: int
    dice: list[int]
    dropped: list[int]
    steps: list[str | list[DieFacts]]


class Rolled(NamedTuple):
    total: int
    steps: tuple[Step, ...]

    @property
    def outcome(self) -> str:
        return str(self.total)

    def facts(self) -> RolledFacts:
        pools = [step for step in self.steps if not isinstance(step, str)]
        return {
            "total": self.total,
            "dice": [face for pool in pools for die in pool for face in die.faces],
            "dropped": [sum(die.faces) for pool in pools for die in pool if not die.kept],
            "steps": [
                s
                if isinstance(s, str)
                else [{"faces": list(die.faces), "kept": die.kept} for die in s]
                for s in self.steps
            ],
        }


def roll(term: Term, dice: Dice) -> Rolled:
    steps: list[Step] = []
    try:
        total = _value(term, dice, steps)
    except ZeroDivisionError:
        raise Refusal("That roll divides by zero. Change what comes after the /.") from None
    return Rolled(total, tuple(steps))


def _value(term: Term, dice: Dice, steps: list[Step]) -> int:
    match term:
        case Pool():
            thrown = _throw(term, dice)
            steps.append(thrown)
            return sum(sum(die.faces) for die in thrown if die.kept)
        case Chain(first, rest):
            total = _value(first, dice, steps)
            for symbol, operand in rest:
                steps.append(f" {symbol} ")
                total = OPERATORS[symbol](total, _value(operand, dice, steps))
            return total
        case Negated(inner):
            steps.append("-")
            return -_value(inner, dice, steps)
        case Bracketed(inner):
            steps.append("(")
            total = _value(inner, dice, steps)
            steps.append(")")
            return total
        case _:
            steps.append(str(term))
            return term


def _throw(pool: Pool, dice: Dice) -> tuple[Die, ...]:
    if pool.explodes:
        faces = [dice.explode(pool.sides, enough=sys.maxsize) for _ in range(pool.number)]
    else:
        faces = [(dice.roll(pool.sides, pool.lowest),) for _ in range(pool.number)]
    if pool.kept == pool.number:
        return tuple(map(Die, faces))
    ranked = sorted(range(pool.number), key=lambda place: sum(faces[place]))
    kept = set(ranked[pool.drop_low : pool.number - pool.drop_high])
    return tuple(Die(each, place in kept) for place, each in enumerate(faces))
