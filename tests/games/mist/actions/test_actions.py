import shlex

import pytest


def test_simple(play):
    called = play("simple -H ash -t hatchet --outcome mixed")
    assert (called["dice"], called["total"], called["consequences"]) == ([], None, True)
    assert play("simple --impossible")["outcome"] == "failure"
    assert "--burn" in play.refusal("simple -H ash -b hatchet")
    assert "Pick one" in play.refusal("simple --impossible --outcome success", 2)


@pytest.mark.parametrize("flags", ["-m 3 --caution", "-m 1 --hedge"])
def test_caution_and_hedge_have_their_bounds(play, flags):
    assert "Power 2" in play.refusal(f"detailed {flags}")


def test_ignoring_a_threat_brings_consequences(play):
    roll = play("quick --ignore-threat --dice 6,6")
    assert (roll["outcome"], roll["consequences"]) == ("success", True)


def test_a_seed_gives_the_same_dice(bare):
    rolls = [tuple(bare(f"quick --seed {seed}")["dice"]) for seed in [1, 1, *range(2, 9)]]
    assert rolls[0] == rolls[1] and len(set(rolls)) > 2


def test_a_dry_run_saves_nothing(play):
    before = play.files()
    roll = play("detailed -H ash -b hatchet -t vain --dry-run")
    assert [roll["saved"], *(change["saved"] for change in roll["changes"])] == [False] * 3
    assert play.files() == before


def test_only_tags_that_helped_the_latest_action_are_spent(play):
    play("quick -H ash -c boar -t hatchet -t sight -t +sun -t tusks -s blessed-2")
    for tag in ("hatchet", "sight", "+sun"):
        assert "--fresh" in play.refusal(f"reaction -t {tag}")
    assert play("reaction -t -hatchet -t tusks -t keen -s blessed-2")["power"] == 1
    assert "--fresh" in play.refusal("reaction -t hatchet")
    play("simple -H bea")
    assert play("reaction -H ash -t hatchet -t sight")["power"] == 2


def test_a_threat_is_pending_until_the_next_action_against_its_challenge(play):
    assert play("threat boar 1")["threat"]["name"] == "Paw the ground"
    assert play("quick -H ash -c crow --dice 1,2")["threats"] == []
    play("reaction -H ash -c boar --dice 1,2")
    roll = play("quick -H ash -c boar --dice 1,2")
    assert roll["next"] == [
        "mistroll reaction -H ash --take 1",
        "mistroll suffer -H ash --take 1",
    ]
    assert play.marks("ash") == {}
    assert play("reaction --dice 1,2")["next"] == roll["next"][1:]
    assert play("quick -H ash -c boar --dice 1,2")["threats"] == []


def test_choosing_a_threat(play):
    assert {play(f"threat boar --seed {n}")["threat"]["name"] for n in range(9)} == {
        "Paw the ground",
        "Squeal",
    }
    assert "2 Threats" in play.refusal("threat boar 3")
    assert "no Threats" in play.refusal("threat crow")
    assert "Name one challenge" in play.refusal("threat")
    play("use -c boar -c crow")
    assert play("threat squeal")["threat"]["name"] == "Squeal"


def test_a_push_adds_to_what_is_left_and_brings_the_threat_due(play):
    play("threat boar paw")
    play("detailed Chop -H ash -c boar -m 3 --dice 4,4")
    play("spend -s wounded-3")
    play("quick -H bea")
    pushed = play("push -H ash")
    assert (pushed["action"], pushed["outcome"], pushed["power_left"]) == ("Chop", "mixed", 1)
    assert pushed["threats"][0]["name"] == "Paw the ground"
    assert "nothing to push" in play.refusal("push -H ash")


@pytest.mark.parametrize(
    "lines",
    [["quick --dice 3,4"], ["simple"], ["reaction --dice 6,6"], ["quick --dice 6,6", "reaction"]],
)
def test_there_is_nothing_to_push(play, lines):
    for line in lines:
        play(f"{line} -H ash")
    assert "nothing to push" in play.refusal("push")


@pytest.mark.parametrize(
    ("flags", "outcome", "price"),
    [
        ("--level grave --dice 5,5", "miracle", "scarring"),
        ("--level painful --dice 5,4", "fate", "painful"),
        ("--level scarring --dice 3,4", "fate", "scarring"),
        ("--level scarring --dice 3,3", "in-vain", "scarring"),
        ("--level painful --dice 1,1 -m 8", "miracle", None),
        ("--level grave --dice 6,6 -m -6", "in-vain", "grave"),
    ],
)
def test_sacrifice(play, flags, outcome, price):
    roll = play(f"sacrifice -H ash --theme fiddler {flags}")
    assert (roll["outcome"], roll["price"]) == (outcome, price)
    theme = ["fiddler", "quick fingers", "quick wit"]
    assert play("show ash")["scratched"] == (theme if price == "painful" else [])


def test_a_miracle_on_a_painful_sacrifice_offers_to_scratch_one_tag(play):
    play("mark ash --scratch 'keen ears'")
    card = play.text("sacrifice -H ash --level painful --dice 5,5")
    assert "scratch one power tag of the theme" in card
    assert "mistroll amend --theme forester" in card
    offers = play("amend --theme forester")["next"]
    assert len(offers) == 3
    play(offers[1].removeprefix("mistroll "))
    assert sorted(play("show ash")["scratched"]) == ["hatchet", "keen ears"]


def test_who_a_command_is_about(play, monkeypatch):
    play("use -H ash -c boar")
    assert play("quick")["hero"] == "Ash"
    monkeypatch.setenv("MISTROLL_HERO", "bea")
    assert (play("quick")["hero"], play("quick -H ash -c crow")["hero"]) == ("Bea", "Ash")
    reaction = play("reaction")
    assert (reaction["hero"], reaction["challenges"]) == ("Ash", ["Crow"])
    assert play("quick --no-challenge")["challenges"] == []
    assert play("use --no-challenge")["challenges"] == []
    assert play("use --clear")["hero"] is None


@pytest.mark.parametrize(
    "line",
    [
        "detailed -H ash -c boar -c crow -m 4 --dice 5,5",
        "detailed -H ash -c boar --dice 3,4",
        "detailed -H wren -c market-guard --dice 3,4",
        "detailed -m 9 --dice 3,4",
        "reaction -H ash --suffer hurt-1 -m 2 --dice 6,6",
        "reaction -H ash --dice 6,6",
        "sacrifice -H ash --level painful --dice 3,4",
        "mark boar -s afraid-1",
    ],
)
def test_every_suggested_command_works(play, line):
    play("threat boar paw")
    suggested = play(line)["next"]
    assert suggested
    for command in suggested:
        assert "Dry run" in play.text([*shlex.split(command)[1:], "--dry-run"])
