from itertools import product

import pytest

from mistroll.dice.source import PhysicalDice
from mistroll.games.mist.actions.judge import Terms
from mistroll.games.mist.sheets.house import HouseRules

USUAL = HouseRules.of({})
PAIRS = list(product(range(1, 7), repeat=2))
LETTERS = {"F": "failure", "M": "mixed", "S": "success"}
# Written out from the rules: the outcome for each sum of the dice, from 2 to 12.
BY_POWER = {
    -7: "FFFFFFFFFFS",
    -6: "FFFFFFFFFFS",
    -5: "FFFFFFFFFFS",
    -4: "FFFFFFFFFMS",
    -3: "FFFFFFFFMMS",
    -2: "FFFFFFFMMMS",
    -1: "FFFFFFMMMSS",
    0: "FFFFFMMMSSS",
    1: "FFFFMMMSSSS",
    2: "FFFMMMSSSSS",
    3: "FFMMMSSSSSS",
    4: "FMMMSSSSSSS",
    5: "FMMSSSSSSSS",
    6: "FMSSSSSSSSS",
    7: "FSSSSSSSSSS",
    8: "FSSSSSSSSSS",
    9: "FSSSSSSSSSS",
    10: "FSSSSSSSSSS",
}


def judged(terms, first, second):
    return terms.judge(PhysicalDice(f"{first},{second}"))


@pytest.mark.parametrize("kind", ["quick", "detailed", "reaction"])
@pytest.mark.parametrize("power", BY_POWER)
def test_every_pair_of_dice(kind, power):
    for first, second in PAIRS:
        roll = judged(Terms(kind, USUAL, power=power), first, second)
        assert roll.outcome == LETTERS[BY_POWER[power][first + second - 2]]
        assert roll.total == first + second + power
        assert roll.special == {2: "double-ones", 12: "double-sixes"}.get(first + second)


@pytest.mark.parametrize("power", BY_POWER)
def test_untrained_succeeds_cleanly_only_with_a_shine(power):
    row = BY_POWER[power][:-1].replace("S", "M") + "S"
    for first, second in PAIRS:
        roll = judged(Terms("quick", USUAL, power=power, untrained=True), first, second)
        assert roll.outcome == LETTERS[row[first + second - 2]]
        assert (roll.special == "shine") == (first + second == 12)


@pytest.mark.parametrize(
    ("terms", "faces", "total", "to_spend"),
    [
        (Terms("quick", USUAL, power=4), (5, 5), 14, 0),
        (Terms("detailed", USUAL, power=4), (1, 2), 7, 4),
        (Terms("detailed", USUAL, power=3), (1, 2), 6, 0),
        (Terms("detailed", USUAL, power=9), (1, 1), 11, 0),
        (Terms("detailed", USUAL, power=-3), (5, 5), 7, 1),
        (Terms("detailed", USUAL, power=-1, caution=True), (4, 5), 7, 2),
        (Terms("detailed", USUAL, power=2, caution=True), (2, 3), 6, 0),
        (Terms("detailed", USUAL, power=2, hedge=True), (2, 2), 7, 1),
        (Terms("reaction", USUAL, power=2), (2, 2), 6, 0),
        (Terms("reaction", USUAL, power=0), (3, 4), 7, 1),
        (Terms("reaction", USUAL, power=2), (4, 4), 10, 3),
        (Terms("reaction", USUAL, power=-5), (6, 6), 7, 2),
    ],
)
def test_power_to_spend(terms, faces, total, to_spend):
    roll = judged(terms, *faces)
    assert (roll.total, roll.to_spend) == (total, to_spend)
