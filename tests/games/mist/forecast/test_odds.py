from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from mistroll.dice.odds import tally

# The chi-squared that fair dice exceed once in a thousand, by degrees of freedom.
UNLIKELY = {2: 13.8, 3: 16.3, 5: 20.5}


def fractions(odds):
    return {outcome: Fraction(chance) for outcome, chance in odds.items() if chance != "0"}


def chi_squared(counts, odds):
    times = sum(counts.values())
    return sum(
        (counts[key] - times * chance) ** 2 / (times * chance) for key, chance in odds.items()
    )


@pytest.mark.parametrize(
    ("line", "sides"),
    [
        ("quick -m 1", (6, 6)),
        ("detailed -m 2 --hedge --untrained", (6, 6)),
        ("reaction -m -3", (6, 6)),
        ("sacrifice --level grave -m 1", (6, 6)),
        ("ladder combat --power 7 --pip", (10,)),
        ("ladder hazard --class rogue --die d4 -m 2", (4, 4)),
        ("ladder skill --class rogue --die d4 --pip", (4, 4, 4)),
        ("ladder magic --chorus 4", (10,)),
        ("forts spell --int 9 --effects 2", (20,)),
        ("roll 3d4kh2-d3/2", (4, 4, 4, 3)),
        ("roll (3d3dl1dh1-2)*-2", (3, 3, 3)),
    ],
)
def test_the_odds_equal_rolling_every_face(bare, line, sides):
    runs = [",".join(map(str, faces)) for faces in product(*(range(1, n + 1) for n in sides))]
    bare.write("all.txt", "".join(f"{line} --dice {faces}\n" for faces in runs))
    rolled = Counter(
        str(r.get("outcome", r.get("total"))) for r in bare.lines("batch all.txt --dry-run")
    )
    report = bare(f"{line} --odds")
    assert fractions(report["odds"]) == {key: Fraction(n, len(runs)) for key, n in rolled.items()}
    assert "dice" not in report and "Exact odds" in bare.text(f"{line} --odds")


@pytest.mark.parametrize(
    ("flag", "keep"), [("", None), ("--advantage", max), ("--disadvantage", min)]
)
@pytest.mark.parametrize("bonus", [-4, 0, 7])
def test_the_odds_of_an_exploding_check(bare, bonus, flag, keep):
    firsts = [keep(pair) if keep else pair[0] for pair in product(range(1, 7), repeat=2)]
    bands = {"legendary": 21, "extraordinary": 17, "exceptional": 13, "good": 11, "average": 7}

    def reaching(needed):
        """The chance that an exploding d6 comes to at least this."""
        return Fraction(min(6, 7 - needed), 6) if needed <= 6 else reaching(needed - 6) / 6

    def chance(first, needed):
        return (
            reaching(needed - 6)
            if first == 6
            else (first >= needed) * Fraction(36 - (first == 1), 36)
        )

    at_least = [sum(chance(first, low - bonus) for first in firsts) / 36 for low in bands.values()]
    wanted = dict(
        zip(
            [*bands, "poor"],
            (b - a for a, b in zip([0, *at_least], [*at_least, 1], strict=True)),
            strict=True,
        )
    )
    assert fractions(bare(f"overworld check -m {bonus} {flag} --odds")["odds"]) == {
        k: v for k, v in wanted.items() if v
    }


def test_sampling_is_unbiased_in_one_large_sample():
    odds = {"a": Fraction(1, 3), "b": Fraction(1, 7), "never": Fraction(0), "c": Fraction(1, 10007)}
    odds["d"] = 1 - sum(odds.values())
    counts = tally(odds, 20_000_000, Random(1))
    assert (sum(counts.values()), counts.pop("never"), odds.pop("never")) == (20_000_000, 0, 0)
    assert chi_squared(counts, odds) < UNLIKELY[3]


def test_sampling_is_unbiased_in_many_small_samples_and_varies_as_dice_do():
    random = Random(2)
    odds = {"hit": Fraction(1, 3), "miss": Fraction(2, 3)}
    hits = Counter(tally(odds, 3, random)["hit"] for _ in range(20_000))
    binomial = {0: Fraction(8, 27), 1: Fraction(12, 27), 2: Fraction(6, 27), 3: Fraction(1, 27)}
    assert chi_squared(hits, binomial) < UNLIKELY[3]


@pytest.mark.parametrize(
    ("line", "times"), [("quick -m 1", 6000), ("roll d6", 6000), ("roll d6", 600_000)]
)
def test_counted_and_streamed_rolls_follow_the_odds(bare, line, times):
    odds = fractions(bare(f"{line} --odds")["odds"])
    counted = bare(f"{line} --times {times} --seed 3")["counts"]
    each = bare.lines(f"{line} --times 3000 --each --seed 3")
    streamed = Counter(str(roll.get("outcome", roll["total"])) for roll in each)
    assert (sum(counted.values()), len(each)) == (times, 3000)
    assert max(chi_squared(counted, odds), chi_squared(streamed, odds)) < UNLIKELY[len(odds) - 1]


def test_studying_a_roll_saves_nothing(play):
    before = play.files()
    for flags in ("--odds", "--times 5", "--times 5 --each"):
        assert play.text(f"detailed -H ash -b hatchet -t vain {flags}")
    assert play.files() == before


def test_each_choice_has_the_odds_that_it_would_have_if_typed(play):
    choices = play("detailed -H ash -t hatchet -t keen --odds")["choices"]
    assert len(choices) == 5
    for choice in choices:
        flags = [f"--{gambit}" for gambit in ("caution", "hedge") if choice[gambit]]
        flags += ["-b hatchet"] if choice["burn"] else []
        assert (
            play(f"detailed -H ash -t hatchet -t keen {' '.join(flags)} --odds")["odds"]
            == choice["odds"]
        )
    assert choices[0]["mean_power"] == "5/3"


def test_the_table_of_odds(bare):
    table = bare("odds")["table"]
    assert [row["power"] for row in table] == list(range(-6, 11))
    assert table[6]["odds"] == {"success": "1/6", "mixed": "5/12", "failure": "5/12"}


def fight(power, helping, limit, suffered, start):
    """The rules of a forecast, written again as a plain recursion over both dice."""

    def marked(track, tier):
        return track | {min(set(range(tier, 7)) - track)}

    @cache
    def lengths(theirs, ours):
        ends = Counter()
        now = power + max([helping, *theirs]) - max([0, *ours])
        for first, second in product(range(1, 7), repeat=2):
            total = {2: 0, 12: 12}.get(first + second, first + second + now)
            hit = marked(theirs, min(6, max(1, now))) if total >= 7 else theirs
            hurt = marked(ours, suffered) if total < 10 else ours
            if max([0, *hit]) >= limit or max([0, *hurt]) >= 5:
                ends[1, max([0, *hit]) >= limit] += Fraction(1, 36)
            else:
                for (length, won), chance in lengths(hit, hurt).items():
                    ends[length + 1, won] += chance / 36
        return ends

    return lengths(*map(frozenset, start))


@pytest.mark.parametrize(
    ("marks", "flags", "terms"),
    [
        ([], "-t tusks --limit harm --suffer hurt-2", (-1, 0, 4, 2, ([], []))),
        ([], "-m 2 -s blessed-2 --limit scare --suffer hurt-4", (2, 2, 3, 4, ([], []))),
        (
            ["boar -s wounded-1 -s singed-1", "ash -s hurt-3"],
            "--limit harm --suffer hurt-1",
            (0, 0, 4, 1, ([1, 2], [3])),
        ),
    ],
)
def test_a_forecast_equals_playing_every_fight(play, marks, flags, terms):
    for each in marks:
        play(f"mark {each}")
    forecast = play(f"forecast -H ash -c boar {flags}")
    ends = fight(*terms)
    assert Fraction(forecast["win_exactly"]) == sum(
        chance for (_, won), chance in ends.items() if won
    )
    assert forecast["actions"] == {str(n): float(ends[n, True] + ends[n, False]) for n, _ in ends}
    assert forecast["mean_actions"] == float(sum(n * chance for (n, _), chance in ends.items()))


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--limit charm --suffer hurt-2", "immune"),
        ("--limit trample --suffer hurt-2", "cannot end"),
        ("--limit harm --suffer blessed-2", "cannot end"),
        ("--limit harm --suffer hurt-2 -b hatchet", "burn"),
        ("--limit harm --suffer hurt-2 -t smoke", "single-use"),
        ("--suffer hurt-2", "'harm' or 'scare'"),
    ],
)
def test_fights_that_cannot_be_forecast(play, flags, said):
    assert said in play.refusal(f"forecast -H ash -c boar {flags}")
