import pytest

from mistroll import Campaign, render

FOE = "template: true\nlimits: {%s}\nconsequences: ['%s']\n"


def arena(play, text="{hurt-2}", limits="harm: 4", heroes="ash", foes="ogre"):
    play.write("ogre", FOE % (limits, text))
    play.write("arena", f"kind: scene\nheroes: [{heroes}]\nchallenges: [{foes}]\n")


def row(play, flags="-m 1"):
    return play(f"forecast --scene arena --seed 1 {flags}")["rows"][0]


@pytest.mark.parametrize("power", [-1, 0, 1, 2, 4])
@pytest.mark.parametrize(("marks", "rules"), [("", ""), ("hurt-1", "hero_limit: 4, doubles: no")])
def test_one_against_one_agrees_with_the_exact_forecast(play, power, marks, rules):
    play.write("mistroll", f"rules: {{{rules}}}\n")
    arena(play, foes="wolf")
    play.write("wolf", f"limits: {{harm: 5}}\nconsequences: ['{{hurt-3}}']\nstatuses: [{marks}]\n")
    play.write("ash", f"kind: hero\nstatuses: [{marks}]\n")
    exact = play(f"forecast -H ash -c wolf -m {power} --suffer hurt-3")
    estimate = row(play, f"-m {power} --reaction none")
    win = exact["win"]
    mean = exact["mean_actions"]
    variance = sum(chance * (int(n) - mean) ** 2 for n, chance in exact["actions"].items())
    assert estimate["power"] == power
    assert abs(estimate["win"] - win) <= 3.3 * (win * (1 - win) / 2000) ** 0.5
    assert abs(estimate["mean_actions"] - mean) <= 3.3 * (variance / 2000) ** 0.5


def test_a_reaction_lessens_by_the_real_rule(play):
    # At Power 5 the one action has Consequences 1 time in 6. A reaction fails 10 times in 36.
    arena(play, "{hurt-5}", "harm: 1")
    play.write("mistroll", "rules: {doubles: no}\n")
    assert row(play, "-m 5 --reaction none")["hero_falls"] == pytest.approx(1 / 6, abs=0.03)
    assert row(play, "-m 5")["hero_falls"] == pytest.approx(1 / 6 * 10 / 36, abs=0.015)
    assert row(play, "-m 5 --reaction 5")["hero_falls"] == 0


@pytest.mark.parametrize(
    ("text", "harms"),
    [
        ("{gored-2}", True),
        ("{alert-1} or {hero/dizzy-1}", True),
        ("give all heroes {shaken-1}", True),
        ("it gains {hurt-2}", False),
        ("{blessed-2}", False),
        ("{hero/+lucky-2}", False),
        ("{reduce/hurt-2}", False),
        ("{scene/smoky-2}", False),
        ("{ritual-1}", False),
        ("{lost pack} and {hurt-}", False),
    ],
)
def test_only_a_bad_status_for_heroes_is_harm(play, text, harms):
    arena(play, text, "harm: 2, ritual: {tier: 1, progress: true}")
    facts = play("forecast --scene arena -m 4")
    [foe] = facts["foes"]
    assert (foe["name"], foe["limit"], foe["harms"]) == ("ogre", "harm", harms)
    assert ("Deals no harm" in render(facts)) != harms


def test_a_consequence_for_all_hits_every_hero(play):
    for text, actions in (("{hurt-6}", 2), ("{all/hurt-6}", 1)):
        arena(play, text, "harm: 6", "ash, bea")
        assert row(play, "-m -20 --reaction none")["mean_actions"] == pytest.approx(actions, 0.05)


def test_templates_count_as_copies_and_nothing_is_written(play):
    arena(play, foes="ogre, crow, ogre, crow", heroes="ash, bea")
    play.write("mistroll", "")
    before = play.files()
    facts = play("forecast --scene arena --seed 4")
    assert [foe["name"] for foe in facts["foes"]] == ["Crow", "Crow", "ogre", "ogre"]
    wins = [each["win"] for each in facts["rows"]]
    assert len(wins) == 4 and wins == sorted(wins) and play.files() == before
    assert Campaign(play.folder).mist.forecast(scene="arena", seed=4)["rows"] == facts["rows"]


def test_the_running_scene_is_taken_as_it_stands(mill):
    mill("quick -H ash")
    mill("mark crow -s scared-2")
    facts = mill("forecast --scene scene -m 2")
    assert (facts["heroes"], [foe["name"] for foe in facts["foes"]]) == (["Bea", "Ash"], ["Boar"])


def test_a_scene_without_heroes_gets_the_usual_one(play):
    arena(play, heroes="")
    assert "no standing hero" in play.refusal("forecast --scene arena")
    play("use -H bea")
    assert play("forecast --scene arena -m 1")["heroes"] == ["Bea"]


def test_the_limit_is_the_lowest_or_the_named_one(play):
    arena(play, limits="charm: 2, bribe: 1", foes="ogre, boar")
    for flags, limits in (("", ["bribe", "scare"]), ("--limit harm", ["bribe", "harm"])):
        foes = play(f"forecast --scene arena -m 1 {flags}")["foes"]
        assert [foe["limit"] for foe in foes] == limits


def test_a_foe_that_cannot_be_overcome_is_named_and_still_harms(play):
    arena(play, "{hurt-5}", "harm: immune", foes="ogre, crow")
    assert 0 < row(play)["win"] < 1 and row(play, "-m 1 --suffer hurt-1")["win"] > row(play)["win"]
    assert "leaves standing: ogre" in play.text("forecast --scene arena -m 1")


def test_a_fight_that_cannot_end_is_stopped(play):
    play.write("mistroll", "rules: {doubles: no}\n")
    arena(play, "It glares.")
    facts = play("forecast --scene arena -m -20")
    assert [facts["rows"][0][key] for key in ("win", "mean_actions", "unfinished")] == [0, 200, 1]
    assert "stopped at 200 actions" in render(facts)


@pytest.mark.parametrize(
    ("scene", "flags", "said", "status"),
    [
        ({"foes": "ogre, " * 21}, "--scene arena", "at most 20", 1),
        ({"limits": "harm: immune"}, "--scene arena", "no standing foe", 1),
        ({}, "--scene arena --limit bribe", "'bribe'", 1),
        ({}, "--scene arena --suffer blessed-1", "good for the hero", 1),
        ({}, "--scene scene", "No scene is running", 1),
        ({}, "--scene arena --reaction lots", "or none", 2),
        ({}, "--scene arena -t hatchet", "takes no --tag", 2),
        ({}, "-c crow --suffer hurt-1 --reaction 0", "go with --scene", 2),
        ({}, "-c crow", "needs --suffer", 2),
    ],
)
def test_what_cannot_be_forecast(play, scene, flags, said, status):
    arena(play, **scene)
    assert said in play.refusal(f"forecast {flags}", status)
