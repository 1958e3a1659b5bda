"""Evaluation of parsed dice notation. A result records every die, including dropped dice."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, NotRequired, TypedDict

from mistroll.dice.source import Dice
from mistroll.dice.terms import (
    Bracketed,
    Chain,
    Compared,
    Counted,
    Group,
    Labelled,
    Negated,
    Pool,
    Term,
)
from mistroll.errors import Refusal

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class DieFacts(TypedDict):
    faces: list[int]
    kept: bool
    # These keys appear only where they apply, so a plain die has just `faces` and `kept`.
    rerolled: NotRequired[list[int]]
    counts_as: NotRequired[int]
    hit: NotRequired[bool]
    failed: NotRequired[bool]


class RolledFacts(TypedDict):
    total: int
    dice: list[int]
    dropped: list[int]
    steps: list[str | list[DieFacts]]


class Die(NamedTuple):
    faces: tuple[int, ...]  # more than one face if the die exploded or was rerolled
    rerolled: tuple[int, ...]  # indexes in `faces` of the faces that a reroll replaced
    value: int
    kept: bool = True
    hit: bool = False  # whether the die met the condition of a count, such as `>=8`
    failed: bool = False  # whether the die takes one off a count

    def facts(self) -> DieFacts:
        facts: DieFacts = {"faces": list(self.faces), "kept": self.kept}
        if self.rerolled:
            facts["rerolled"] = list(self.rerolled)
        replaced = sum(self.faces[place] for place in self.rerolled)
        if self.value != sum(self.faces) - replaced:
            facts["counts_as"] = self.value
        if self.hit:
            facts["hit"] = True
        if self.failed:
            facts["failed"] = True
        return facts


# One part of a rolled expression: a piece of text, or the dice of one pool.
Step = str | tuple[Die, ...]


class RolledTerm(NamedTuple):
    total: int
    steps: tuple[Step, ...]

    @property
    def outcome(self) -> str:
        return str(self.total)

    def facts(self) -> RolledFacts:
        faces: list[int] = []
        dropped = []
        steps: list[str | list[DieFacts]] = []
        for step in self.steps:
            if isinstance(step, str):
                steps.append(step)
                continue
            steps.append([die.facts() for die in step])
            for die in step:
                faces.extend(die.faces)
                if not die.kept:
                    dropped.append(die.value)
        return {"total": self.total, "dice": faces, "dropped": dropped, "steps": steps}


def operation(symbol: str, rounds_up: bool) -> Callable[[Any, Any], Any]:
    """Return the function for an operator. The function accepts numbers or icepool dice."""
    if symbol == "/" and rounds_up:
        return lambda left, right: -(-left // right)
    return _OPERATORS[symbol]


def roll(term: Term, dice: Dice) -> RolledTerm:
    steps: list[Step] = []
    try:
        total = _evaluate(term, dice, steps)
    except ZeroDivisionError:
        raise Refusal("That roll divides by zero. Change what comes after the /.") from None
    return RolledTerm(total, tuple(steps))


def _evaluate(term: Term, dice: Dice, steps: list[Step]) -> int:
    match term:
        case Pool():
            thrown = _roll_pool(term, dice)
            steps.append(thrown)
            return sum(die.value for die in thrown if die.kept)
        case Counted():
            return _roll_count(term, dice, steps)
        case Group():
            return _roll_group(term, dice, steps)
        case Compared(left, symbol, right):
            left_total = _evaluate(left, dice, steps)
            steps.append(f" {symbol} ")
            right_total = _evaluate(right, dice, steps)
            return int(left_total - right_total in term.differences)
        case Labelled(inner, label):
            total = _evaluate(inner, dice, steps)
            steps.append(f" {label}")
            return total
        case Chain(first, rest, rounds_up):
            total = _evaluate(first, dice, steps)
            for symbol, operand in rest:
                steps.append(f" {symbol} ")
                operate = operation(symbol, rounds_up=rounds_up)
                total = operate(total, _evaluate(operand, dice, steps))
            return total
        case Negated(inner):
            steps.append("-")
            return -_evaluate(inner, dice, steps)
        case Bracketed(inner, function):
            steps.append(f"{function}(")
            total = _evaluate(inner, dice, steps)
            steps.append(")")
            return total
        case _:
            steps.append(str(term))
            return term


def _roll_count(count: Counted, dice: Dice, steps: list[Step]) -> int:
    total = 0
    marked = []
    for die in _roll_pool(count.pool, dice):
        score = count.score(die.value) if die.kept else 0
        total += score
        marked.append(die._replace(hit=score > 0, failed=score < 0))
    steps.append(tuple(marked))
    steps.append(f" {count.condition.symbol} {count.condition.number}")
    if count.failure:
        steps.append(f" f{count.failure}")
    return total


def _roll_group(group: Group, dice: Dice, steps: list[Step]) -> int:
    totals = []
    parts = []
    for member in group.members:
        part: list[Step] = []
        totals.append(_evaluate(member, dice, part))
        parts.append(part)
    ranked = sorted(range(len(totals)), key=totals.__getitem__)
    kept = set(ranked[group.kept])
    steps.append(group.opening)
    for place, part in enumerate(parts):
        if place > 0:
            steps.append(", ")
        if place in kept:
            steps.extend(part)
        else:
            steps.extend(map(_as_dropped, part))
    steps.append(group.closing)
    return sum(totals[place] for place in kept)


def _as_dropped(step: Step) -> Step:
    if isinstance(step, str):
        return step
    return tuple(Die(die.faces, die.rerolled, die.value, kept=False) for die in step)


def _roll_pool(pool: Pool, dice: Dice) -> tuple[Die, ...]:
    thrown = [_roll_die(pool, dice) for _ in range(pool.number)]
    ranked = sorted(range(pool.number), key=lambda place: thrown[place].value)
    lowest = ranked[: pool.drop_low]
    highest = ranked[pool.number - pool.drop_high :]
    for place in lowest + highest:
        thrown[place] = thrown[place]._replace(kept=False)
    return tuple(thrown)


def _roll_die(pool: Pool, dice: Dice) -> Die:
    faces: list[int] = []
    rerolled: list[int] = []
    value = 0
    may_reroll = True
    while True:
        face = dice.roll(pool.sides, pool.lowest)
        faces.append(face)
        if may_reroll and face in pool.rerolls:
            rerolled.append(len(faces) - 1)
            may_reroll = not pool.rerolls_once
            continue
        value += face
        may_reroll = True
        if face not in pool.explodes:
            return Die(tuple(faces), tuple(rerolled), pool.clamp(value))
