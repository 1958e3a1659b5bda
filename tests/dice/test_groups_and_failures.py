"""Groups, `max` and `min`, failures, `adv` and `dis`, and descriptions."""

import shlex
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import mistroll
from mistroll.dice.evaluation import roll
from mistroll.dice.notation import read
from mistroll.dice.odds import chances


@pytest.mark.parametrize(
    ("typed", "faces", "total", "shown"),
    [
        ("{d8!,d6!}kh1", "7,6,2", 8, "{[7 dropped], [6!2]}kh1"),
        ("{d8, d6, 3} DL1 + 1", "2,5", 9, "{[2 dropped], [5], 3} dl1 + 1"),
        ("-min(2d4+1,d6)", "1,2,5", -4, "-min([1, 2] + 1, [5 dropped])"),
        ("3d10>=6f1[x]", "1,6,2", 0, "[1 failed, 6 hit, 2] >= 6 f=1 [x]"),
        ("d20+d4 adv", "4,17,2", 19, "[4 dropped, 17] + [2]"),
        ("d20[a: adv] Disadvantage", "4,17", 4, "[4, 17 dropped] [a: adv]"),
        ("d20+7 adv: sneak: at [night", "3,2", 10, "d20+7 adv : sneak: at [night"),
    ],
)
def test_totals_and_their_cards(bare, typed, faces, total, shown):
    line = f"roll {shlex.quote(typed)} --dice {faces}"
    assert bare(line)["total"] == total
    assert shown in bare.text(line)


@pytest.mark.parametrize(
    ("typed", "sides", "total"),
    [
        ("{d8,d6}kh1", [8, 6], max),
        ("min(d8,d6,d4)", [8, 6, 4], min),
        ("{d8,d6}", [8, 6], sum),
        ("max(2d4-3,d6,2)", [4, 4, 6], lambda f: max(f[0] + f[1] - 3, f[2], 2)),
        ("{d8,d6,d4,d4}kh2", [8, 6, 4, 4], lambda f: sum(sorted(f)[2:])),
        ("{d6,-d6,d4*2}dl1dh1", [6, 6, 4], lambda f: sorted([f[0], -f[1], f[2] * 2])[1]),
        ("max(d4,min(d6,d8))>=4", [4, 6, 8], lambda f: int(max(f[0], min(f[1:])) >= 4)),
        ("3d6>=5f1", [6] * 3, lambda f: sum((x >= 5) - (x == 1) for x in f)),
        ("3d6kh2>4f<3", [6] * 3, lambda f: sum((x > 4) - (x < 3) for x in sorted(f)[1:])),
        ("d20+d4 adv", [20, 20, 4], lambda f: max(f[:2]) + f[2]),
        ("d20+5>=15 dis", [20, 20], lambda f: int(min(f) >= 10)),
    ],
)
def test_the_odds_and_the_rolls_equal_counting_every_face(typed, sides, total):
    totals = Counter(map(total, product(*(range(1, each + 1) for each in sides))))
    expected = {key: Fraction(n, totals.total()) for key, n in totals.items()}
    odds = mistroll.roll.odds(typed)["odds"]
    term = read(typed).term
    assert {int(key): Fraction(chance) for key, chance in odds.items()} == expected
    assert chances(lambda dice: roll(term, dice).total) == expected


def test_the_odds_of_a_group_of_exploding_dice():
    odds = mistroll.roll.odds("{d8!,d6!}kh1")["odds"]
    assert sum(Fraction(odds[total]) for total in "123") == Fraction(3, 8) * Fraction(3, 6)


def test_a_description_is_the_action_on_a_line_of_a_batch_too(bare):
    [rolled] = bare.lines('''batch -e "roll d20+7 --dice 3 : it's dark"''')
    assert (rolled["expression"], rolled["action"], rolled["total"]) == ("d20+7", "it's dark", 10)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("{4d6}kh3", "one pool"),
        ("{d8,d6}>=4", "'({d8,d6})>=4'"),
        ("{d8,d6}kh0", "at least one"),
        ("{d8,d6}!", "only kh"),
        ("max(d8,d6", "closing bracket"),
        ("max(1," * 51 + "1" + ")" * 51, "50 deep"),
        ("5d10>=6f7", "both a hit and a failure"),
        ("5d10>=6f0", "can be 0"),
        ("5d10>=6f1+2", "'(5d10>=6f1)+2'"),
        ("5d10!>=8f1", "'5d10! >=8f1'"),
        ("2d6 dis", "3d6kl2 or 'min(2d6,2d6)'"),
        ("d20 adv+5", "comes last"),
        ("5+2 adv", "no die"),
        ("d20>=21 adv", "(d20)>=21 adv"),
        ("4dF.1", "Fate die"),
        ("2d10u", "all differ"),
        ("4d6ra1", "not understood. Dice look"),
        ("4d6p1", "not understood. Dice look"),
        ("d6+1,200", "thousands"),
        ("3#d20", "--times"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_advises_only_what_was_meant(bare, typed, said):
    refusal = bare.refusal(["roll", typed])
    assert said in refusal and "operator" not in refusal


@pytest.mark.parametrize("typed", ["{d600,d6,d6}kh2", "{" + "d2," * 10 + "d2}kh2"])
def test_the_odds_of_a_large_group_are_refused(bare, typed):
    assert "--times" in bare.refusal(["roll", typed, "--odds"])
