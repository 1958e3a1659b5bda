"""What a foe's sheet takes from the heroes in the scene forecast, and how the card says it."""

import pytest

from mistroll import render
from mistroll.games.mist.forecast.simulation import verdict

HUGE = "mights: [{name: huge, level: adventure}]"
GODLIKE = "mights: [{name: huge, level: adventure}, {name: godlike, level: greatness}]"


def write_hero(arena, name, *levels):
    themes = ", ".join(f"{{name: {level} theme, might: {level}}}" for level in levels)
    arena.write(name, f"kind: hero\nthemes: [{themes}]\n")


def write_foe(arena, sheet="", consequence="{hurt-2}", name="ogre", limit=3):
    arena.write(name, f"limits: {{harm: {limit}}}\nconsequences: ['{consequence}']\n{sheet}\n")


def write_scene(arena, heroes="ash, bea", foes="ogre"):
    arena.write("pit", f"kind: scene\nheroes: [{heroes}]\nchallenges: [{foes}]\n")


@pytest.fixture
def arena(bare):
    write_hero(bare, "ash")
    write_hero(bare, "bea")
    write_scene(bare)
    return bare


def forecast(arena, power, flags=""):
    return arena(f"forecast --scene pit --seed 1 -m {power} {flags}")


def figures(arena, power, flags=""):
    [row] = forecast(arena, power, flags)["rows"]
    del row["power"]
    return row


def card(arena, flags=""):
    return " ".join(arena.text(f"forecast --scene pit --seed 1 {flags}").split())


@pytest.mark.parametrize(
    ("sheet", "taken"),
    [
        ("tags: [plate]", 1),
        ("tags: [plate, club, horns]", 1),
        ("tags: [plate]\nscratched: [plate]", 0),
        ("single_use: [potion]", 0),
        ("weaknesses: [slow]\nstatuses: [-dazed-2]", 0),
        ("statuses: [+alert-1, +relentless-2]", 2),
        ("tags: [+enraged-3]\nstatuses: [+alert-1]", 3),
        (HUGE, 3),
        (GODLIKE, 6),
        (f"tags: [plate]\nstatuses: [+relentless-2]\n{HUGE}", 6),
    ],
)
def test_a_foe_that_takes_some_power_is_a_blank_foe_at_that_much_less(arena, sheet, taken):
    # These foes deal no status, which could replace their own as the highest that hinders.
    write_foe(arena, consequence="It glares.")
    blank = figures(arena, 1)
    write_foe(arena, sheet, "It glares.")
    facts = forecast(arena, 1 + taken)
    assert facts["rows"] == [blank | {"power": 1 + taken}]
    assert [each["power"] for each in facts["foes"][0]["takes_away"]] == [taken, taken]


@pytest.mark.parametrize(("written", "shifted"), [(1, 4), (4, 6)])
def test_might_shifts_the_consequences_but_not_a_typed_tier(arena, written, shifted):
    write_foe(arena, consequence=f"{{all/hurt-{shifted}}}")
    blank = figures(arena, 1)
    blank_with_typed_tier = figures(arena, 1, "--suffer hurt-2")
    write_foe(arena, HUGE, f"{{all/hurt-{written}}}")
    assert figures(arena, 4) == blank
    assert figures(arena, 4, "--suffer hurt-2") == blank_with_typed_tier


@pytest.mark.parametrize("level", ["adventure", "greatness"])
def test_the_mightiest_theme_cancels_might_and_gains_nothing(arena, level):
    write_scene(arena, heroes="ash")
    write_foe(arena)
    blank = figures(arena, 1)
    write_hero(arena, "ash", "origin", level)
    write_foe(arena, HUGE)
    assert figures(arena, 1) == blank
    assert "ogre (harm) takes away nothing" in card(arena, "-m 4")


def test_each_hero_meets_might_with_their_own_theme(arena):
    # Without doubles Ash always fails at Power -6, and Bea wins with a 7 or more at Power 0.
    arena.write("mistroll", "rules: {doubles: no}\n")
    write_hero(arena, "bea", "greatness")
    write_foe(arena, GODLIKE, "It glares.", limit=1)
    assert figures(arena, 0)["mean_actions"] == pytest.approx(2 / (21 / 36), abs=0.17)
    assert "takes away 6 from ash, 0 from bea: godlike (Might)" in card(arena, "-m 4")


def test_only_the_target_counts_against_the_heroes(arena):
    write_scene(arena, foes="ogre, ghost")
    write_foe(arena)
    write_foe(arena, name="ghost", limit="immune")
    blank = figures(arena, 1)
    write_foe(arena, f"tags: [mist]\n{HUGE}", name="ghost", limit="immune")
    facts = forecast(arena, 1)
    assert facts["rows"] == [blank | {"power": 1}]
    assert [each["power"] for each in facts["foes"][1]["takes_away"]] == [0, 0]


def test_each_target_counts_in_its_turn(arena):
    # Without doubles, one action overcomes the imp, and those on the ogre succeed 21 times in 36.
    arena.write("mistroll", "rules: {doubles: no}\n")
    write_scene(arena, foes="ogre, imp")
    write_foe(arena, "statuses: [+alert-5, hurt-1]\ntags: [plate]", "It glares.", limit=2)
    write_foe(arena, consequence="It glares.", name="imp", limit=1)
    assert figures(arena, 5)["mean_actions"] == pytest.approx(1 + 36 / 21, abs=0.09)


@pytest.mark.parametrize("power", [5, 6, 7])
def test_a_duel_agrees_with_the_exact_forecast_that_invokes_the_sheet(arena, power):
    write_scene(arena, heroes="ash")
    write_foe(arena, f"tags: [plate]\nstatuses: [+relentless-2]\n{HUGE}", limit=5)
    invoked = "-t plate -s relentless --might huge"
    exact = arena(f"forecast -H ash -c ogre -m {power} {invoked} --suffer hurt-2")
    estimate = figures(arena, power, "--reaction none --suffer hurt-2")
    win = exact["win"]
    assert estimate["win"] == pytest.approx(win, abs=3.3 * (win * (1 - win) / 2000) ** 0.5)


def test_a_might_with_no_level_is_reported(arena):
    write_foe(arena, "mights: [{name: huge}]")
    write_scene(arena, foes="ogre, ogre")
    [warning] = forecast(arena, 4)["warnings"]
    assert "'huge' has no level" in warning


def test_the_card_opens_with_power_three_and_says_what_each_foe_takes(arena):
    write_foe(arena, "tags: [plate, club]\nstatuses: [+relentless-2]", "{hurt-3}", limit=4)
    write_scene(arena, foes="ogre, ogre")
    facts = arena("forecast --scene pit --seed 1")
    win = facts["rows"][2]["win"]
    text = " ".join(render(facts).split())
    opening = f"A hard fight: with three tags each, the heroes win {win:.0%}, and usually lose"
    assert text.startswith(f"pit · Forecast {opening} someone.")
    assert "2 × ogre (harm) takes away 3: plate, relentless-2" in text


def test_markdown_leaves_out_hidden_foes_tags_and_statuses(arena):
    write_hero(arena, "bea", "adventure")
    write_foe(arena, f"tags: [plate]\nstatuses: [+sly-2]\n{HUGE}\nhidden: [plate, sly]")
    write_foe(arena, name="imp")
    arena.write("pit", "kind: scene\nheroes: [bea]\nchallenges: [ogre, imp]\nhidden: [imp]\n")
    text = card(arena, "-m 9 --format markdown")
    assert "takes away 3" in text
    assert not any(name in text for name in ("imp", "plate", "sly"))


def test_the_sentence_follows_the_modifier_and_a_lone_hero(arena):
    write_foe(arena, consequence="It glares.")
    assert "An easy fight: at Power +7 each, the heroes win 100%" in card(arena, "-m 7")
    write_scene(arena, heroes="ash")
    assert "with two tags, ash wins 100%, and almost never falls." in card(arena, "-m 2")


@pytest.mark.parametrize(
    ("win", "falls", "unfinished", "words"),
    [
        (1, 0.01, 0, ("easy", "almost never")),
        (0.9, 0.14, 0, ("easy", "rarely")),
        (0.95, 0.15, 0, ("fair", "sometimes")),
        (0.65, 0.4, 0, ("fair", "sometimes")),
        (0.95, 0.5, 0, ("hard", "usually")),
        (0.6, 0.45, 0, ("hard", "sometimes")),
        (0.29, 0.9, 0, ("deadly", "usually")),
        (0, 0, 1, ("endless", "almost never")),
    ],
)
def test_the_words_for_a_row(win, falls, unfinished, words):
    said = verdict([{"power": 3, "win": win, "hero_falls": falls, "unfinished": unfinished}])
    assert (said["difficulty"], said["hero_falls"]) == words


def test_a_duel_as_markdown_leaves_out_a_hidden_tag(arena):
    write_foe(arena, "tags: [plate]\nhidden: [plate]")
    text = arena.text("forecast -H ash -c ogre -t plate -m 3 --suffer hurt-2 --format markdown")
    assert "wins" in text and "plate" not in text
