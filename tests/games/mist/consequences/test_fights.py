"""Rolling in a scene: reach and targets, Threats, and Consequences by number."""

import pytest

from mistroll.games.mist.common.due import readings_by_name


@pytest.mark.parametrize(
    ("flags", "power", "targets"),
    [
        ("-H ash -t dark -t flour -s smoky", -2, []),
        ("-H ash -t +rotten -t scene/+loose-plank", 2, []),
        ("-H ash -t tusks -t wings", -2, ["Boar", "Crow"]),
        ("-H ash -c crow -t tusks", -1, ["Crow"]),
        ("-H ash -s furious", -2, ["Boar"]),
        ("-H ash -a sight", -1, ["Boar"]),
        ("-H ash -t tusks --no-challenge", -1, []),
        ("-H bea -t ground -t boots", 0, []),
        ("-H bea --with ash -t hatchet -t ground -t lantern", 3, []),
        ("-H ash --all-statuses", -2, []),
    ],
)
def test_reach_and_targets(mill, flags, power, targets):
    roll = mill(f"quick {flags}")
    assert (roll["power"], roll["challenges"]) == (power, targets)


def test_what_is_out_of_reach(mill):
    assert "--with ash" in mill.refusal("quick -H bea -t lantern")
    assert "help or hinder" in mill.refusal("quick -H bea -t rotten")
    mill("mark crow -s scared-2")
    assert "No tag" in mill.refusal("quick -H bea -t wings")
    assert mill("quick -H bea -c crow -t wings")["power"] == -1


def test_equal_fits_go_to_the_target_and_a_shared_status_is_asked_about(mill):
    mill("scene add bandit --count 2")
    mill("mark b2 -s hurt-1")
    mill("mark b1 bea -s soaked-1")
    assert "bandit-1/leather jerkin" in mill.refusal("quick -H ash -t jerkin")
    assert mill("quick -H ash -t jerkin -s hurt")["factors"][0]["source"] == "Bandit 2"
    assert mill("quick -H bea -s soaked")["power"] == -1
    assert "bea/soaked" in mill.refusal("quick -H bea -c b1 -s soaked")


def test_effects_go_to_the_target_the_scene_or_the_only_foe(mill):
    mill("detailed -H ash -m 9 --dice 5,5")
    assert "--on boar" in mill.refusal("spend -s hurt-1")
    mill("spend -s frightened-2 --on crow")
    assert mill("scene")["challenges"][1]["overcome"]
    assert mill("spend -s hurt-1")["effects"][0]["on"] == "Boar"
    mill("spend -t scene/+hatch")
    mill("spend --scratch dark")
    assert mill("scene")["tags"] == ["flour sacks", "rotten floor", "hatch"]
    assert "+hatch]   # since the lamp fell" in mill.read("mill")


def test_a_helping_tag_stays_barred_while_others_act_and_ones_own_hero_holds(mill, monkeypatch):
    mill("detailed -H ash -t hatchet --dice 3,4")
    mill("quick -H bea")
    assert "--fresh" in mill.refusal("reaction -H ash -t hatchet")
    monkeypatch.setenv("MISTROLL_HERO", "ash")
    assert mill("spend --discover x")["hero"] == "Ash"


def test_a_threat_waits_is_averted_and_is_revived_by_a_push(mill):
    mill("threat boar paw")
    mill("threat scene")
    roll = mill("quick -H ash -c crow --dice 5,5")
    assert (roll["averted"], roll["pending"]) == (["The Mill"], ["Boar"])
    assert mill("quick -H bea -c boar --dice 5,5")["averted"] == ["Boar"]
    pushed = mill("push")
    assert (pushed["averted"], [each["number"] for each in pushed["due"]]) == ([], [1, 2])


def test_the_only_foes_threat_is_not_averted_by_accident_but_comes_due(mill):
    mill("scene drop crow")
    mill("threat paw")
    assert mill("quick -H ash --dice 5,5")["pending"] == ["Boar"]
    roll = mill("quick -H ash --dice 3,4")
    assert (roll["pending"], roll["due"][0]["challenge"]) == ([], "Boar")


def test_ignoring_brings_the_targets_threat_or_else_all(mill):
    mill("scene add bandit")
    mill("threat boar paw")
    mill("threat b1")
    for target, foes in (("b1", {"Bandit 1"}), ("crow", {"Boar", "Bandit 1"})):
        roll = mill(f"quick -H ash -c {target} --ignore-threat --dice 6,6 --dry-run")
        assert {each["challenge"] for each in roll["due"]} == foes


def test_a_threat_lands_on_whom_it_was_aimed_at_or_who_acted_last(mill):
    mill("quick -H ash")
    mill("threat boar paw -H bea")
    assert mill("threat boar --land")["aimed_at"] == mill("suffer --take 1")["hero"] == "Bea"
    assert mill("threat boar paw --land")["aimed_at"] == "Ash"
    assert [each["number"] for each in mill("threat scene 1 --land -H bea")["due"]] == [2, 3]
    assert "no pending Threat" in mill.refusal("threat boar --land")


@pytest.mark.parametrize(
    "lines", [["threat boar --drop"], ["mark boar -s hurt-4", "mark boar --remove hurt"]]
)
def test_a_threat_is_withdrawn_by_hand_or_by_a_fall(mill, lines):
    for line in ("threat boar paw", *lines):
        mill(line)
    assert mill("scene")["challenges"][0]["threat"] is None


def test_numbers_stay_until_the_next_action_or_a_plain_suffer(mill):
    mill("threat boar paw")
    mill("threat scene")
    mill("quick -H ash -c boar --dice 1,2")
    assert [each["number"] for each in mill("suffer --take 2")["due"]] == [1, 3]
    assert "Take 1 or 3" in mill.refusal("suffer --take 2")
    mill("reaction --take 3 --dice 4,4")
    assert mill("scene")["limits"]["fire"]["tier"] == 1 and mill.marks("ash") == {}
    mill("suffer 'It misses'")
    assert "Nothing is due" in mill.refusal("suffer --take 1")


@pytest.mark.parametrize(
    ("prose", "might", "changes"),
    [
        ("Ouch ({gored-2})", "--might imperiled", ["Ash gored-5"]),
        ("Ouch ({gored-2})", "--might favored", []),
        ("It laughs ({emboldened-2})", "--might imperiled", ["rat emboldened-2"]),
        ("It digs ({burrowing-1})", "", ["rat burrowing-1"]),
        ("Out goes your {lantern}", "", ["Ash lantern: scratched"]),
        ("{mud} and {hurt-1}", "", ["Ash hurt-1", "Ash mud: new hindering story tag"]),
        ("It stares.", "", []),
    ],
)
def test_what_a_consequence_does_and_to_whom(play, prose, might, changes):
    play.write("rat", f"limits: {{burrow: {{tier: 3, progress: true}}}}\nconsequences: ['{prose}']")
    assert "{" not in play.text(f"quick -H ash -c rat {might} --dice 1,1") + play.text("show rat")
    assert [f"{c['sheet']} {c['text']}" for c in play("suffer --take 1")["changes"]] == changes


def test_a_status_with_no_tier_is_refused_with_the_line_to_fill_in(play):
    play.write("rat", "kind: challenge\nconsequences: ['A bite ({infected-})']")
    assert play("quick -H ash -c rat --dice 1,1")["next"] == ["mistroll reaction -H ash"]
    assert "mistroll suffer --take 1 -s infected-2" in play.refusal("suffer --take 1")


@pytest.mark.parametrize(
    ("prose", "pieces"),
    [
        ("A cut ({a-1}) or a fall ({b-1})", ["A cut ({a-1})", "or a fall ({b-1})"]),
        ("{a-1}, {b-1}, or {c-1}", ["{a-1}", "or {b-1}", "or {c-1}"]),
        ("{a-1} and {b-1} or {c-1}", ["{a-1} and {b-1}", "or {c-1}"]),
        ("A blow ({a-1} or {b-1}), hard", ["A blow ({a-1}), hard", "A blow ({b-1}), hard"]),
        ("Sooner or later {a-1}, {fight or flight}", ["Sooner or later {a-1}, {fight or flight}"]),
    ],
)
def test_effects_joined_by_or_are_apart(prose, pieces):
    assert [each.markup for each in readings_by_name(prose, "Rat")] == pieces


def test_might_comes_from_the_sheets(mill):
    mill("scene add bandit")
    mill.write("bea", "name: Bea\nthemes: [{name: storm, might: greatness, weaknesses: [proud]}]")
    assert "whole gang but for doorways" in mill.text("quick -H ash -c b1")
    assert "proud" in mill.text("quick -H bea --odds")
    assert "--might" in mill.refusal("quick -H ash -t gang")
    for flags, power in (
        ("-H ash --might gang --might fid", -3),
        ("-H bea --might gang --might storm", 3),
    ):
        roll = mill(f"quick {flags}")
        assert (roll["power"], roll["challenges"], roll["mights_left_out"]) == (
            power,
            ["Bandit 1"],
            [],
        )
    assert "no other" in mill.refusal("quick -H ash --might favored --might gang", 2)
    assert [mill(f"amend --might {m}")["power"] for m in ("imperiled", "storm", "gang")] == [
        -3,
        6,
        3,
    ]


def test_a_misread_die_is_corrected_and_the_journal_says_so(play):
    play("quick -H ash --dice 1,3")
    assert play("amend --dice 6,3")["total"] == 9 and play("amend -m 1")["misread"] == [1, 3]
    assert "dice corrected from 1, 3" in play.text("log")


@pytest.mark.parametrize(
    ("words", "status"), [("'Talk it down'", None), ("'Frighten it'", "scared")]
)
def test_a_status_is_suggested_only_for_a_limit_that_the_action_speaks_of(play, words, status):
    offered = play(f"detailed {words} -H ash -c boar --dice 5,5")["next"][:-1]
    assert offered == ([f"mistroll spend -H ash -s {status}-1"] if status else [])
