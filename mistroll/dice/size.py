"""Estimates of the range and cost of a dice expression, made before anything is rolled."""

from functools import reduce
from itertools import product
from math import ceil, log, log10
from typing import NamedTuple

from mistroll.dice.evaluation import operation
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

LARGEST_TOTAL = 10**100
# The odds include further explosions of a die until their probability is below this value.
TAIL = 1e-6
# icepool recurses once for each face of a pool that keeps or drops.
MOST_RANKED_FACES = 500
# icepool visits each subset of the members of a group that keeps or drops.
MOST_RANKED_MEMBERS = 10


class Cut(NamedTuple):
    """The depth at which the odds of an exploding die are truncated."""

    sides: int
    name: str
    depth: int


class Estimate(NamedTuple):
    """The range of an expression's totals, and the cost of rolling it or of finding its odds."""

    lowest: int
    highest: int
    totals: int = 1  # an upper bound on the number of different totals
    work: float = 0  # steps to find the exact odds; about a microsecond each
    digits: float = 0  # the number of digits in the odds' common denominator
    pieces: int = 1  # dice and numbers in one roll
    cuts: frozenset[Cut] = frozenset()
    may_divide_by_zero: bool = False


def explosions(pool: Pool) -> int:
    """Return how many explosions of one die the exact odds include."""
    exploding_ways = pool.ways(pool.explodes)
    if not exploding_ways:
        return 0
    one_in = pool.ways(pool.faces) / exploding_ways
    rolls = ceil(log(TAIL) / -log(one_in))
    return max(1, rolls - 1)


def size_of(term: Term) -> Estimate:
    match term:
        case Pool():
            return _estimate_pool(term)
        case Counted(pool, failure=None):
            return _estimate_pool(pool, scores=(0, 1))
        case Counted(pool):
            return _estimate_pool(pool, scores=(-1, 1))
        case Group():
            return _estimate_group(term)
        case Compared(left, _, right):
            size = _combined(size_of(left), "-", size_of(right))
            return size._replace(lowest=0, highest=1, totals=2, work=size.work + 8.0 * size.totals)
        case Chain(first, rest, rounds_up):
            size = size_of(first)
            for symbol, operand in rest:
                size = _combined(size, symbol, size_of(operand), rounds_up=rounds_up)
            return size
        case Negated(inner):
            size = size_of(inner)
            return size._replace(
                lowest=-size.highest, highest=-size.lowest, work=size.work + size.totals
            )
        case Bracketed(inner) | Labelled(inner):
            return size_of(inner)
        case _:
            return Estimate(lowest=term, highest=term)


def _estimate_group(group: Group) -> Estimate:
    sizes = [size_of(each) for each in group.members]
    size = reduce(lambda left, right: _combined(left, "+", right), sizes)
    if not (group.drop_low or group.drop_high):
        return size
    lows = sorted(each.lowest for each in sizes)
    highs = sorted(each.highest for each in sizes)
    faces = min(sum(each.totals for each in sizes), highs[-1] - lows[0] + 1)
    lowest = sum(lows[group.kept])
    highest = sum(highs[group.kept])
    totals = min(size.totals, highest - lowest + 1)
    work = sum(each.work for each in sizes)
    if len(sizes) - 1 in (group.drop_low, group.drop_high):
        totals = min(totals, faces)
        work += 30.0 * faces * len(sizes)
    elif faces <= MOST_RANKED_FACES and len(sizes) <= MOST_RANKED_MEMBERS:
        work += faces * totals * 3 ** len(sizes) / 4
    else:
        work = float("inf")
    return size._replace(lowest=lowest, highest=highest, totals=totals, work=work)


def _estimate_pool(pool: Pool, scores: tuple[int, int] | None = None) -> Estimate:
    """Estimate a pool. For a count of dice, `scores` is the least and the most that a die adds."""
    rolls = 1 + explosions(pool)
    faces = pool.sides * rolls
    kept = pool.kept
    if scores:
        lowest, highest = scores
    else:
        lowest = pool.clamp(pool.lowest)
        highest = pool.clamp(pool.lowest + faces - 1)

    # One pass over the faces builds the die, and each of these rules takes another.
    rules = [rule for rule in (pool.rerolls, pool.is_clamped, scores) if rule]
    work = 8.0 * faces * (1 + len(rules))
    work += max(0, len(pool.explodes) - 1) * faces * rolls * 2
    if kept < pool.number:
        work += _ranking_work(pool, faces)
    elif kept > 1:
        work += (kept * (highest - lowest + 1)) ** 2 / 3

    cuts = []
    if rolls > 1:
        cuts.append(Cut(pool.sides, _exploding_name(pool), depth=rolls - 1))
    return Estimate(
        lowest=kept * lowest,
        highest=kept * highest,
        totals=kept * (highest - lowest) + 1,
        work=work,
        digits=pool.number * rolls * log10(pool.ways(pool.faces)),
        # Count up to two throws as one die, so that any die with a plain ! counts once.
        pieces=max(1, pool.number * ceil(pool.throws / 2)),
        cuts=frozenset(cuts),
    )


def _ranking_work(pool: Pool, faces: int) -> float:
    """Return the steps that icepool takes to keep or drop some of a pool's dice."""
    if faces > MOST_RANKED_FACES:
        return float("inf")
    seen = pool.number - max(pool.drop_low, pool.drop_high)
    return faces**2 * (2 + seen**3 / 10) + faces * pool.number**2 / 10


def _exploding_name(pool: Pool) -> str:
    """Return the notation for an exploding die, omitting what a plain ! already implies."""
    name = f"d{pool.sides}"
    if pool.rerolls:
        rule = "ro" if pool.rerolls_once else "r"
        name += rule + _as_comparison(pool.rerolls)
    if pool.explodes != pool.faces[-1:]:
        name += "!" + _as_comparison(pool.explodes)
    return name


def _as_comparison(faces: range) -> str:
    if len(faces) == 1:
        return f"={faces[0]}"
    if faces[0] == 1:
        return f"<={faces[-1]}"
    return f">={faces[0]}"


def _combined(left: Estimate, symbol: str, right: Estimate, *, rounds_up: bool = False) -> Estimate:
    right_ends = {right.lowest, right.highest}
    may_divide_by_zero = left.may_divide_by_zero or right.may_divide_by_zero
    if symbol == "/":
        # The quotient is largest where the divisor is nearest to zero.
        right_ends.update(unit for unit in (1, -1) if right.lowest <= unit <= right.highest)
        right_ends.discard(0)
        # An exploding die is unbounded, so the divisor may be zero outside the truncated range.
        if right.cuts or right.lowest <= 0 <= right.highest:
            may_divide_by_zero = True
    operate = operation(symbol, rounds_up=rounds_up)
    corners = [operate(*ends) for ends in product((left.lowest, left.highest), right_ends)]
    lowest = min(corners, default=0)
    highest = max(corners, default=0)
    if max(highest, -lowest) > LARGEST_TOTAL:
        raise Refusal("That could come to a number of over 100 digits. Use smaller ones.")
    pairs = left.totals * right.totals
    return Estimate(
        lowest=lowest,
        highest=highest,
        totals=min(pairs, highest - lowest + 1),
        work=left.work + right.work + 2.0 * pairs + 30,
        digits=left.digits + right.digits,
        pieces=left.pieces + right.pieces,
        cuts=left.cuts | right.cuts,
        may_divide_by_zero=may_divide_by_zero,
    )
