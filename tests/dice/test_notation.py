from fractions import Fraction
from random import Random

import pytest

from mistroll.dice.distribution import NotationTrials
from mistroll.dice.evaluation import roll
from mistroll.dice.notation import read
from mistroll.dice.size import size_of
from mistroll.dice.source import RandomDice
from mistroll.errors import Refusal


@pytest.mark.parametrize(
    ("typed", "faces", "total"),
    [
        ("2 D 6 + 3", "2,5", 10),
        ("d%", "100", 100),
        ("4dF", "-1,0,1,1", 1),
        ("3d6kh", "2,6,4", 6),
        ("3d6kl2", "2,6,4", 6),
        ("3d6dh", "2,6,4", 6),
        ("3d6dl9", "2,6,4", 0),
        ("3d6kh9", "2,6,4", 12),
        ("2d6!kh", "6,1,5", 7),
        ("-1d6", "4", -4),
        ("1d4--2", "1", 3),
        ("-d6/2", "5", -3),
        ("2+3*4-(1+1)", None, 12),
        ("8/2/2", None, 2),
    ],
)
def test_totals(bare, typed, faces, total):
    rolled = bare(f"roll {typed}" + (f" --dice {faces}" if faces else ""))
    assert (rolled["total"], ",".join(map(str, rolled["dice"]))) == (total, faces or "")


def test_the_card_shows_dropped_dice(bare):
    assert "[2 dropped, 6!1] + 1" in bare.text("roll 2d6!kh+1 --dice 2,6,1")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("d0", "no d0"),
        ("d1!", "for ever"),
        ("d1000001", "sides"),
        ("5000d6+5001d6", "10,000 dice"),
        ("(" * 51 + "1" + ")" * 51, "50"),
        ("1/(d1-1)", "zero"),
        ("1/(d2-1) --odds", "zero"),
        ("1/(d20-1) --times 500 --each", "zero"),
        ("2d6 3", "operator"),
        ("(2d6", "closing bracket"),
        ("climb the wall", "mistroll quick"),
        ("1000d1000 --odds", "5,000,000 steps"),
        ("10000d6! --times 1000", "--times 500"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(bare, typed, said):
    assert said in bare.refusal(f"roll {typed}")


def test_the_largest_that_is_allowed(bare):
    assert len(bare("roll 10000d1000000")["dice"]) == 10_000
    assert bare("roll " + "(" * 50 + "-" * 999 + "1" + ")" * 50 + "+1" * 5000)["total"] == 4999
    assert len(bare("roll 2d500kh --odds")["odds"]) == 500


def test_the_odds_of_exploding_dice_say_where_they_are_cut(bare):
    report = bare("roll d6! --odds")
    assert (report["cut"], report["odds"]["7"], "6" in report["odds"]) == ({"d6": 7}, "1/36", False)
    assert "at most 7 times" in bare.text("roll d6! --odds")


def test_a_chart_of_many_totals_joins_them(bare):
    lines = bare.text("roll d100 --odds").splitlines()
    assert lines[3].split()[:5] == ["1", "to", "4", "4.0%", "1/25"]
    assert (len(lines), lines[-1].strip()) == (3 + 25 + 1, "Mean 50.50")


def random_text(random):
    pieces = [
        *"0123456789",
        "d",
        "d6",
        "2d4",
        "D",
        "%",
        "f",
        "kh",
        "kl",
        "dl",
        "dh",
        "!",
        *"+-*/() ",
    ]
    pieces += ["9" * 12, "é", "٣", "²", "\n", "e", "İ"] if random.random() < 0.3 else []
    return "".join(random.choices(pieces, k=random.randint(0, 9)))


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_a_result_within_its_size_or_a_refusal(seed):
    random = Random(seed)
    results = 0
    for _ in range(3000):
        try:
            term = read(random_text(random)).term
            size = size_of(term)
            total = roll(term, RandomDice(random)).total
            odds = NotationTrials(term, size).odds() if size.work < 2000 else None
        except Refusal as refusal:
            assert str(refusal).endswith(".")
            continue
        results += 1
        assert size.cuts or size.lowest <= total <= size.highest
        if odds:
            assert sum(odds.values()) == Fraction(1) and len(odds) <= size.totals
            assert size.cuts or str(total) in odds
    assert results > 200
