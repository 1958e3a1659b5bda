"""Exact odds of a dice expression, computed with icepool, and counts of many rolls."""

from collections import Counter
from fractions import Fraction
from functools import partial, reduce
from random import Random
from typing import Any

from mistroll.dice.evaluation import operation, roll
from mistroll.dice.odds import Trials
from mistroll.dice.size import Estimate, explosions
from mistroll.dice.source import RandomDice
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

MOST_WORK = 5_000_000
MOST_DIGITS = 3_000
MOST_TOTALS = 200_000
MOST_ROLLED = 5_000_000
MOST_STREAMED = 1_000_000_000
# Rolling fewer dice than this is quicker than importing icepool.
FEW = 50_000


class NotationTrials(Trials):
    def __init__(self, term: Term, size: Estimate) -> None:
        super().__init__(partial(roll, term))
        self.term = term
        self.size = size
        self.solvable = (
            size.work <= MOST_WORK and size.digits <= MOST_DIGITS and size.totals <= MOST_TOTALS
        )

    def odds(self) -> dict[str, Fraction]:
        if not self.solvable:
            raise Refusal(
                f"Exact odds are bound to {MOST_WORK:,} steps and {MOST_TOTALS:,} totals, and that "
                "is past it. Use fewer or smaller dice, or sample it with --times."
            )
        try:
            die = _distribution(self.term)
        except ZeroDivisionError:
            raise Refusal("That can divide by zero. Change what comes after the /.") from None
        whole = die.denominator()
        return {str(total): Fraction(ways, whole) for total, ways in die.items() if ways}

    def counts(self, times: int, random: Random) -> dict[str, int]:
        """Count totals over `times` rolls. Exploding dice are rolled: their odds are truncated."""
        if self.solvable and not self.size.cuts and times * self.size.pieces > FEW:
            counts = super().counts(times, random)
            return {total: count for total, count in counts.items() if count}
        self._check_rollable(times, MOST_ROLLED)
        if min(times, self.size.totals) > MOST_TOTALS:
            raise Refusal(
                f"--times counts at most {MOST_TOTALS:,} different totals. Roll less often."
            )
        dice = RandomDice(random)
        totals = Counter(roll(self.term, dice).total for _ in range(times))
        return {str(total): totals[total] for total in sorted(totals)}

    def allow_each(self, times: int) -> None:
        self._check_rollable(times, MOST_STREAMED)

    def _check_rollable(self, times: int, most: int) -> None:
        if times * self.size.pieces > most:
            raise Refusal(
                f"Those have to be rolled one by one, which is bound to {most:,} dice and numbers. "
                f"Use --times {most // self.size.pieces} or less."
            )
        if self.size.may_divide_by_zero and self.solvable:
            self.odds()


def _distribution(term: Term) -> Any:
    import icepool

    match term:
        case Pool(kept=0) | Counted(Pool(kept=0)):
            return icepool.Die([0])
        case Pool():
            die = _single_die(term)
            if term.kept == term.number:
                return _sum_of(die, term.number)
            return _kept_dice(die, term).sum()
        case Counted(pool):
            die = _single_die(pool)
            scores = {value: term.score(value) for value in die.outcomes()}
            if pool.kept == pool.number:
                return _sum_of(die.map(scores), pool.number)
            return _kept_dice(die, pool).sum(scores)
        case Group(members, drop_low, drop_high):
            dice = [_distribution(each) for each in members]
            if not (drop_low or drop_high):
                return sum(dice)
            if drop_low == len(dice) - 1:
                return reduce(icepool.highest, dice)
            if drop_high == len(dice) - 1:
                return reduce(icepool.lowest, dice)
            return icepool.Pool(dice)[term.kept].sum()
        case Compared(left, _, right):
            gaps = term.differences
            difference = _distribution(left) - _distribution(right)
            return difference.map(lambda gap: int(gap in gaps))
        case Chain(first, rest, rounds_up):
            die = _distribution(first)
            for symbol, operand in rest:
                operate = operation(symbol, rounds_up=rounds_up)
                die = operate(die, _distribution(operand))
            return die
        case Negated(inner):
            return -_distribution(inner)
        case Bracketed(inner) | Labelled(inner):
            return _distribution(inner)
        case _:
            return icepool.Die([term])


def _single_die(pool: Pool) -> Any:
    import icepool

    die = icepool.Die(pool.faces)
    # Rerolling every face leaves the odds unchanged, and would make icepool divide by zero.
    if pool.rerolls and pool.rerolls != pool.faces:
        die = die.reroll(pool.rerolls, depth=1 if pool.rerolls_once else "inf")
    if depth := explosions(pool):
        die = die.explode(pool.explodes, depth=depth)
    if pool.is_clamped:
        die = die.map(pool.clamp)
    return die


def _kept_dice(die: Any, pool: Pool) -> Any:
    return die.pool(pool.number)[pool.drop_low : pool.number - pool.drop_high]


def _sum_of(die: Any, number: int) -> Any:
    """Sum `number` copies of `die` by halving, since icepool's `@` recurses once per die."""
    if number == 1:
        return die
    half = _sum_of(die, number // 2)
    total = half + half
    if number % 2:
        total = total + die
    return total
