"""How large a piece of dice notation is, worked out before anything is rolled."""

from math import ceil, log, log10
from typing import NamedTuple

from mistroll.dice.evaluation import OPERATORS
from mistroll.dice.notation import Bracketed, Chain, Negated, Pool, Term
from mistroll.errors import Refusal

LARGEST_TOTAL = 10**100
# The odds follow an exploding die until going on is less likely than this.
TAIL = 1e-6
# icepool recurses once for each face of a pool that keeps or drops.
MOST_RANKED_FACES = 500


class Size(NamedTuple):
    lowest: int
    highest: int
    totals: int = 1  # at most this many different ones
    work: float = 0  # steps to find the exact odds; about a microsecond each
    digits: float = 0  # of the odds' common denominator
    pieces: int = 1  # dice and numbers in one roll
    cuts: frozenset[tuple[int, int]] = frozenset()  # the sides of exploding dice, with their depth
    may_divide_by_zero: bool = False


def explosions(sides: int) -> int:
    return max(1, ceil(log(TAIL) / -log(sides)) - 1)


def size_of(term: Term) -> Size:
    match term:
        case Pool():
            return _of_pool(term)
        case Chain(first, rest):
            size = size_of(first)
            for symbol, operand in rest:
                size = _combined(size, symbol, size_of(operand))
            return size
        case Negated(inner):
            size = size_of(inner)
            return size._replace(
                lowest=-size.highest, highest=-size.lowest, work=size.work + size.totals
            )
        case Bracketed(inner):
            return size_of(inner)
        case _:
            return Size(term, term)


def _of_pool(pool: Pool) -> Size:
    rolls = 1 + explosions(pool.sides) if pool.explodes else 1
    faces, kept = pool.sides * rolls, pool.kept
    work = 8.0 * faces
    if kept < pool.number:
        seen = pool.number - max(pool.drop_low, pool.drop_high)
        work += faces**2 * (2 + seen**3 / 10) + faces * pool.number**2 / 10
        work = work if faces <= MOST_RANKED_FACES else float("inf")
    elif kept > 1:
        work += (kept * faces) ** 2 / 3
    return Size(
        kept * pool.lowest,
        kept * (pool.lowest + faces - 1),
        kept * (faces - 1) + 1,
        work,
        pool.number * rolls * log10(pool.sides),
        max(1, pool.number),
        frozenset([(pool.sides, rolls - 1)] if pool.explodes else []),
    )


def _combined(left: Size, symbol: str, right: Size) -> Size:
    ends = {right.lowest, right.highest}
    if symbol == "/":
        # The quotient is largest where the divisor is nearest to zero.
        ends = {end for end in (*ends, 1, -1) if end and right.lowest <= end <= right.highest}
    corners = [OPERATORS[symbol](a, b) for a in (left.lowest, left.highest) for b in ends] or [0]
    lowest, highest = min(corners), max(corners)
    if max(highest, -lowest) > LARGEST_TOTAL:
        raise Refusal("That could come to a number of over 100 digits. Use smaller ones.")
    pairs = left.totals * right.totals
    # An exploding die has no highest total, so it can come to zero from where the cut hides it.
    reaches_zero = bool(right.cuts) or right.lowest <= 0 <= right.highest
    return Size(
        lowest,
        highest,
        min(pairs, highest - lowest + 1),
        left.work + right.work + 2.0 * pairs + 30,
        left.digits + right.digits,
        left.pieces + right.pieces,
        left.cuts | right.cuts,
        left.may_divide_by_zero or right.may_divide_by_zero or (symbol == "/" and reaches_zero),
    )
