"""Rerolls, counts, comparisons, min and max, rounding and labels."""

import shlex
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from mistroll.dice.distribution import NotationTrials
from mistroll.dice.evaluation import roll
from mistroll.dice.notation import read
from mistroll.dice.size import size_of
from mistroll.dice.source import Dice, RandomDice
from mistroll.dice.terms import Condition
from mistroll.errors import Refusal


def odds_of(typed):
    term = read(typed).term
    return {
        int(total): chance for total, chance in NotationTrials(term, size_of(term)).odds().items()
    }


@pytest.mark.parametrize(
    ("typed", "faces", "total", "shown"),
    [
        ("4d6d1", "2,6,1,5", 13, "[2, 6, 1 dropped, 5]"),
        ("2d6r", "1,1,4,5", 9, "[1r1r4, 5]"),
        ("2d6r2", "2,1,5", 6, "[2r1, 5]"),
        ("2D6R<3+1", "2,1,3,4", 8, "[2r1r3, 4] + 1"),
        ("2d6ro<3", "1,2,2,1", 3, "[1r2, 2r1]"),
        ("d6ro!", "1,6,1,1", 7, "[1r6!1r1]"),
        ("3d6>=5", "5,6,2", 2, "[5 hit, 6 hit, 2] >= 5"),
        ("3d6kh2 < 4", "1,2,6", 1, "[1 dropped, 2 hit, 6] < 4"),
        ("2d6! ≥ 8", "6,2,5", 1, "[6!2 hit, 5] >= 8"),
        ("2dF=-1", "-1,0", 1, "[-1 hit, 0] = -1"),
        ("(3d6>4)+2", "5,6,2", 4, "([5 hit, 6 hit, 2] > 4) + 2"),
        ("1d20+5>=15", "10", 1, "[10] + 5 >= 15"),
        ("(2d6)>7", "3,4", 0, "([3, 4]) > 7"),
        ("2d6>2d4", "1,6,3,3", 1, "[1, 6] > [3, 3]"),
        ("d6!!", "6,2", 8, "[6!2]"),
        ("d6!>4", "5,6,2", 13, "[5!6!2]"),
        ("d6!=1", "1,6", 7, "[1!6]"),
        ("3d6min2max5", "1,6,3", 10, "[1 as 2, 6 as 5, 3]"),
        ("ceil(3d8/2)", "1,2,4", 4, "ceil([1, 2, 4] / 2)"),
        ("-ceil(floor(d8/2)/2)+7/2", "7", 1, "-ceil(floor([7] / 2) / 2) + 7 / 2"),
        ("2d6[İce, 2d6 × Fire] + 1[b]", "3,4", 8, "[3, 4] [İce, 2d6 × Fire] + 1 [b]"),
        ("2d6[`times=`]>=4", "3,4", 1, "[3, 4 hit] >= 4 [`times=`]"),
    ],
)
def test_totals_and_their_cards(bare, typed, faces, total, shown):
    line = f"roll {shlex.quote(typed)} --dice={faces}"
    rolled = bare(line)
    assert (rolled["total"], ",".join(map(str, rolled["dice"]))) == (total, faces)
    assert shown in bare.text(line)


def test_a_die_has_only_the_keys_that_apply_to_it(bare):
    assert bare("roll 2d6rmax5>4 --dice 1,6,3")["steps"][0] == [
        {"faces": [1, 6], "kept": True, "rerolled": [0], "counts_as": 5, "hit": True},
        {"faces": [3], "kept": True},
    ]


D4 = [1, 2, 3, 4]
D4_ONCE = [second if first < 3 else first for first, second in product(D4, D4)]


@pytest.mark.parametrize(
    ("typed", "dice", "total"),
    [
        ("3d4d1", [D4] * 3, lambda *faces: sum(faces) - min(faces)),
        ("2d4r", [[2, 3, 4]] * 2, lambda a, b: a + b),
        ("2d4r=3kh", [[1, 2, 4]] * 2, max),
        ("2d4ro<3", [D4_ONCE] * 2, lambda a, b: a + b),
        ("d4ro<9", [D4], lambda a: a),
        ("3d4>=3", [D4] * 3, lambda *faces: sum(face >= 3 for face in faces)),
        ("3d4kl2>2", [D4] * 3, lambda *faces: sum(face > 2 for face in sorted(faces)[:2])),
        ("2d4ro<3=2", [D4_ONCE] * 2, lambda *faces: faces.count(2)),
        ("2dF<=0", [[-1, 0, 1]] * 2, lambda a, b: (a <= 0) + (b <= 0)),
        ("(2d4)<5", [D4] * 2, lambda a, b: int(a + b < 5)),
        ("d4+1=d4[x]", [D4] * 2, lambda a, b: int(a + 1 == b)),
        ("2d4min2max3", [[2, 2, 3, 3]] * 2, lambda a, b: a + b),
        ("ceil((d4-3)/d4)", [D4] * 2, lambda a, b: int(a > 3) - (3 - min(a, 3)) // b),
        ("floor(d4/2)", [D4], lambda a: a // 2),
    ],
)
def test_the_odds_equal_counting_every_face(typed, dice, total):
    totals = Counter(total(*faces) for faces in product(*dice))
    assert odds_of(typed) == {key: Fraction(n, totals.total()) for key, n in totals.items()}


class Scripted(Dice):
    """Gives its faces, and then raises the number of sides that is asked for next."""

    def __init__(self, faces):
        self.faces = list(faces)

    def roll(self, sides, lowest=1):
        if not self.faces:
            raise LookupError(sides)
        return self.faces.pop(0)


@pytest.mark.parametrize(
    ("typed", "most_throws"),
    [("d4!>2", 10), ("d4!=1", 9), ("2d4!!kh", 9), ("2d4! >=6", 9), ("d5r!", 9), ("d4ro!max9", 9)],
)
def test_the_odds_of_endless_dice_equal_rolling_every_short_run(typed, most_throws):
    term = read(typed).term
    runs = [((), Fraction(1))]
    found = Counter()
    while runs:
        faces, chance = runs.pop()
        try:
            found[roll(term, Scripted(faces)).total] += chance
        except LookupError as asked:
            sides = asked.args[0] if len(faces) < most_throws else 0
            runs += [((*faces, face + 1), chance / sides) for face in range(sides)]
    odds = odds_of(typed)
    unseen = 1 - found.total()
    assert unseen < Fraction(1, 500)
    assert all(0 <= odds.get(total, 0) - found[total] <= unseen for total in {*odds, *found})


def test_each_kind_of_exploding_die_has_its_own_cut(bare):
    assert bare("roll d6!+d6!>4 --odds")["cut"] == {"d6": 7, "d6!>=5": 12}


@pytest.mark.parametrize(
    "die", ["d6", "dF", "d6r3", "d6ro<3", "d6!", "d6!>4", "d6!=3", "d6r<3!", "d6!min3max12"]
)
def test_a_count_is_refused_just_when_no_die_can_meet_it(die):
    pool = read(die).term
    values = odds_of(die)
    for condition in map(Condition._make, product(["=", "<", "<=", ">", ">="], range(-2, 20))):
        possible = any(value in condition.values for value in values)
        assert pool.can_come_to(condition.values) == possible, condition


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("d6r<7", "never end"),
        ("d6r7", "No face"),
        ("d6r1r2", "one r or ro"),
        ("d6!>0", "for ever"),
        ("d2r!", "for ever"),
        ("2d6!>=7", "'2d6! >=7'"),
        ("2d6! =6", "none can be"),
        ("5d10>=8+2", "'(5d10>=8)+2' or '(5d10)>=8+2'"),
        ("5d10>=8!", "straight after its dice"),
        ("2d6 kobolds", "'kobolds' is not"),
        ("d6min5max2", "at least 5"),
        ("d6min2min3", "one min"),
        ("d1000000r>1", "100,000 throws"),
        ("10000d100!>1", "100,000 throws"),
        ("2d6 d8", "operator"),
        ("2d6d8", "write +d8"),
        ("(d6,d8)kh1", "'{d8,d6}kh1'"),
        ("4d6sd", "Sorting"),
        ("sqrt(16)", "ceil and floor"),
        ("2d6 fire damage", "label"),
        ("attack 1d20", "label"),
        ("2d6[fire", "closed"),
        ("4d6rr1", "r or ro"),
        ("1<2<3", "one comparison"),
        ("ceil(" * 51 + "1" + ")" * 51, "50"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_say_what_was_not_understood(bare, typed, said):
    refusal = bare.refusal(["roll", typed])
    assert said in refusal and "quick" not in refusal


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("d100!>1 --odds", "5,000,000 steps"),
        ("50d1000r>1 --times 100000 --each", "--times 40000 or less"),
    ],
)
def test_studying_dice_that_roll_again_is_bounded(bare, line, said):
    assert said in bare.refusal(f"roll {line}")


@pytest.mark.parametrize(
    ("typed", "offered", "results"),
    [("2d6>=7", "(2d6)>=7", 1), ("6 4d6kh3", "4d6kh3", 6)],
)
def test_the_command_that_a_refusal_offers_runs(bare, typed, offered, results):
    line = bare.refusal(["roll", typed]).splitlines()[-1].strip().removeprefix("mistroll ")
    assert [each["expression"] for each in bare.lines(line)] == [offered] * results


@pytest.mark.parametrize("flags", ["", "--odds", "--times 5"])
@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("d66", "'(d11-1)*6+d6'"),
        ("3 d12+2", "--times 3 --each"),
        ("5d10>=8", "8 or more. For their total, roll '(5d10)>=8'"),
        ("d20+5>=15", "1 if it is so"),
    ],
)
def test_the_card_says_how_a_doubtful_form_was_read(bare, typed, said, flags):
    assert said in bare.text(f"roll {typed} {flags}")


@pytest.mark.parametrize("typed", ["3d12+2", "2 d 6", "1 d20", "d660", "2d6[d66]"])
def test_a_plain_form_gets_no_remark(bare, typed):
    assert bare(f"roll {typed}")["notes"] == []


def test_counted_and_streamed_rolls_agree_for_one_seed(bare):
    line = "roll 4d6ro!>4>=4 --times 200 --seed 5"
    streamed = Counter(str(each["total"]) for each in bare.lines(f"{line} --each"))
    assert streamed == bare(line)["counts"] and len(streamed) > 3


def random_notation(random, depth=0):
    def comparison():
        return random.choice(["=", "<", ">", "<=", ">=", " >= "]) + str(random.randint(-1, 7))

    text = random.choice(["d1", "d2", "2d4", "3d3", "0d6", "2dF", "d999999", "3"])
    for _ in range(random.randint(0, 2)):
        text += random.choice(
            ["r", "ro", "r2", "!", "!!", "d1", "kh2", "min2", "max3", "[x]"]
            + [rule + comparison() for rule in ("r", "ro", "!", "", "")]
        )
    if depth < 2 and random.random() < 0.4:
        opening = random.choice(["(", "ceil(", "floor(", "-("])
        text = f"{opening}{text}){random.choice('+-*//<=')}({random_notation(random, depth + 1)})"
        text = f"ceil({text})" if random.random() < 0.3 else text
    if depth < 2 and random.random() < 0.2:
        members = ",".join([text, *random.choices(["d4", "2", "d3-d2", "(2d4>2f1)", "d2!"], k=2)])
        form = random.choice(["max(%s)", "min(%s)", "{%s}", "{%s}kh2", "{%s}dl1dh1", "{%s}kl"])
        text = form % members
    if random.random() < 0.1:
        text += random.choice([" adv", " dis", ">=3f1", ">2f<2"])
    if random.random() < 0.1:
        at = random.randrange(len(text))
        text = text[:at] + random.choice("[]{},.!<=rdİ² 9") + text[at + 1 :]
    return text


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_forms_gives_a_result_within_its_size_or_a_refusal(seed):
    random = Random(seed)
    results = 0
    for _ in range(1000):
        text = random_notation(random)
        try:
            term = read(text).term
            size = size_of(term)
            rolled = roll(term, RandomDice(random))
            odds = odds_of(text) if size.work < 2000 else None
        except Refusal as refusal:
            assert str(refusal).endswith("."), text
            continue
        results += 1
        assert size.cuts or size.lowest <= rolled.total <= size.highest, text
        if odds:
            assert sum(odds.values()) == 1 and len(odds) <= size.totals, text
            assert size.cuts or rolled.total in odds, text
    assert results > 300


def test_a_bare_r_rerolls_the_lowest_face(bare):
    assert bare("roll 1dFr --odds")["odds"] == {"0": "1/2", "1": "1/2"}
    assert bare("roll 1dFro --odds")["odds"] == {"-1": "1/9", "0": "4/9", "1": "4/9"}
    assert bare("roll 1dFr1 --odds")["odds"] == {"-1": "1/2", "0": "1/2"}


@pytest.mark.parametrize(
    ("typed", "faces", "total"),
    [
        ("d66", "3,5", 35),
        ("1D666", "3,5,1", 351),
        ("2*d66+1", "1,2", 25),
        ("2d66", "1,2,3,4", 46),
        ("3d66kl1", "5,5,1,2,3,4", 12),
        ("d66 adv", "1,6,2,1", 21),
        ("d66>=40", "3,6", 0),
    ],
)
def test_d66_and_d666_have_a_d6_for_each_digit(bare, typed, faces, total):
    assert bare(f"roll '{typed}' --dice {faces}")["total"] == total


def test_the_odds_of_d66_are_of_tens_and_units(bare):
    totals = [f"{tens}{units}" for tens in range(1, 7) for units in range(1, 7)]
    assert bare("roll d66 --odds")["odds"] == dict.fromkeys(totals, "1/36")
    assert bare("roll 2d66kh1 --odds")["odds"]["11"] == "1/1296"


@pytest.mark.parametrize("typed", ["d66!", "d66r", "d666min200", "0d66", "3d66>=40", "6000d66"])
def test_d66_is_never_rolled_as_one_die_of_66_sides(bare, typed):
    assert bare.refusal(["roll", typed])
