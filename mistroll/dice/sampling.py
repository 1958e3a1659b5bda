"""Counting the outcomes of many rolls, without bias and without visiting each roll.

A roll is a uniform point in [0, 1), where each outcome owns a stretch as long as its chance. One
random bit for each roll puts it in the lower or the upper half, the next in a half of that, and so
on until its piece lies within one stretch. All rolls in a piece draw their bits in one call.
"""

from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate
from math import lcm
from random import Random
from typing import TypeVar

T = TypeVar("T")

BITS_AT_ONCE = 1 << 20


def tally(odds: dict[T, Fraction], times: int, random: Random) -> dict[T, int]:
    whole = lcm(*(chance.denominator for chance in odds.values()))
    ends = list(accumulate(int(chance * whole) for chance in odds.values()))
    counts = [0] * len(ends)
    pieces = [(0, 0, times)]
    while pieces:
        place, depth, rolls = pieces.pop()
        stretch = bisect_right(ends, place * whole >> depth)
        if (place + 1) * whole <= ends[stretch] << depth:
            counts[stretch] += rolls
            continue
        upper = _heads(rolls, random)
        halves = (2 * place, depth + 1, rolls - upper), (2 * place + 1, depth + 1, upper)
        pieces += [half for half in halves if half[2]]
    return dict(zip(odds, counts, strict=True))


def _heads(coins: int, random: Random) -> int:
    return sum(
        random.getrandbits(min(BITS_AT_ONCE, coins - done)).bit_count()
        for done in range(0, coins, BITS_AT_ONCE)
    )
