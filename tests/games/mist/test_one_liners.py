"""Lines that have one meaning, which is the one that is played."""

import pytest

KNIGHT = """\
    name: Knight
    themes:
      - {name: champion, might: adventure, tags: [sword], weaknesses: [proud]}
      - {name: cook, tags: [ladle]}
    """


@pytest.mark.parametrize(
    ("flags", "might", "sides"),
    [
        ("-t sword --might gang", 0, "champion against whole gang"),
        ("-b sword -t ladle --might gang", 0, "champion against whole gang"),
        ("-t ladle --might gang", -3, "cook against whole gang"),
        ("-t proud --might gang", -3, "against whole gang"),
        ("-t sword --might imperiled", -3, None),
    ],
)
def test_a_theme_that_helps_counts_with_its_might(mill, flags, might, sides):
    mill.write("knight", KNIGHT)
    mill("scene end")
    result = mill(f"quick -H knight -c bandit {flags}")
    assert (result["factors"][-1]["value"], result["factors"][-1]["source"]) == (might, sides)
    assert result["consequence_shift"] == -might


def test_a_second_sheet_with_no_kind_is_a_foe_unless_it_has_a_heros_keys(play):
    play.write("knight", KNIGHT)
    assert play("q ash bea lantern brawny")["challenges"] == ["Bea"]
    assert play("q bea knight brawny sword")["allies"] == ["Knight"]


@pytest.mark.parametrize("command", ["simple", "quick", "detailed", "trade", "reaction"])
def test_a_file_is_a_sheet_and_a_signed_number_is_a_modifier(play, command):
    result = play(f"{command} ash.yaml boar.yaml Leap -t lantern -t tusks +3 -1 -m 1")
    assert (result["hero"], result["action"], result["challenges"]) == ("Ash", "Leap", ["Boar"])
    assert result["power"] == 3
    assert play(f"{command} boar.yaml -H bea")["challenges"] == ["Boar"]
    assert play.lines(f"batch -e '{command} --no-hero -- +2'")[0]["action"] == "+2"


def test_amend_reads_a_signed_number_as_a_modifier(play):
    play("quick Leap -H ash")
    result = play("amend +2")
    assert (result["action"], result["power"]) == ("Leap", 2)


def test_a_list_in_one_flag_is_several_names(play):
    assert play("quick -H ash -t 'hatchet, lantern,-rain' -s alert-2,tired-1")["power"] == 2
    assert "'sword'" in play.refusal("quick -H ash -t lantern,sword")
    play("mark ash -s tired-1,wet-2")
    assert play.marks("ash") == {"tired": [1], "wet": [2]}


@pytest.mark.parametrize(
    "line", ["d ash hatchet 4 5", "q ash 4, 5 hatchet", "r 1 4 5", "r 1 keen 4 5"]
)
def test_two_dice_may_have_a_space_between_them(mill, line):
    mill("threat boar paw --land -H ash")
    assert mill(line)["dice"] == [4, 5]


def test_two_due_numbers_in_a_reaction_are_consequences(mill):
    mill("threat boar paw --land -H ash")
    assert len(mill("r 1 2")["taken"]) == 2


@pytest.mark.parametrize(
    ("words", "effect"),
    [
        ("reduce tired", ("reduce", "tired", "Bea")),
        ("boar reduce furious 2", ("reduce", "furious", "Boar")),
        ("scratch tusks", ("scratch", "tusks", "Boar")),
        ("recover calm voice", ("recover", "calm voice", "Bea")),
        ("tag warding circle", ("tag", "warding circle", "Bea")),
        ("discover who sent him", ("discover", "who sent him", None)),
        ("give wounded-1", ("status", "wounded", "Boar")),
        ("scratch 2", ("status", "scratch", "Boar")),
    ],
)
def test_the_verb_of_an_effect_starts_a_spend(mill, words, effect):
    mill("mark bea --scratch calm")
    mill("d bea boar +4 4,4")
    [made] = mill(f"s {words}")["effects"]
    assert (made["effect"], made["name"], made["on"]) == effect


def test_a_verb_and_its_ed_form_are_one_track_on_one_side(mill):
    mill("mark crow -s -convinced-1 -s convince-1 -s +brace-1 -s -braced-1 -s hurt-1 -s wounded-1")
    assert mill.marks("crow") == {
        "convinced": [1, 2],
        "brace": [1],
        "braced": [1],
        "hurt": [1],
        "wounded": [1],
    }


def test_a_clock_has_one_track_and_one_side(mill):
    mill("d ash +3 5,5")
    mill("spend --on scene -s fire-1")
    mill("threat scene sparks --land -H ash")
    mill("take 1")
    assert mill("b")["statuses"]["fire"] == {"tier": 2, "marks": [1, 2], "good": False}


def test_the_heroes_clock_stays_good_when_a_consequence_advances_it(mill):
    mill("scene end")
    mill("scene start Fen --clock crossing=5")
    mill("d ash +2 5,5")
    mill("s crossing")
    mill("suffer --on scene -s crossing-1")
    assert mill("b")["statuses"]["crossing"] == {"tier": 2, "marks": [1, 2], "good": True}


@pytest.mark.parametrize(
    ("flag", "tiers"),
    [
        ("--limit harm:5,scare:3", {"harm": 5, "scare": 3}),
        ("--limit 'charm=immune, harm 2; fear-1'", {"charm": None, "harm": 2, "fear": 1}),
        ("--limit harm=4:cut,burned", {"harm": 4}),
        ("--clock fire=4,flood=2", {"fire": 4, "flood": 2}),
        ("--clock 'fire=4:It falls on 2, and burns.'", {"fire": 4}),
    ],
)
def test_several_limits_can_share_a_flag(play, flag, tiers):
    play(f"new challenge Ogre {flag}")
    assert {name: each["max"] for name, each in play("show ogre")["limits"].items()} == tiers


def test_a_file_is_the_hero_when_spending_and_suffering_too(play):
    assert play("suffer ash.yaml -s soaked-2")["hero"] == "Ash"
    play("d bea boar +2 5,5")
    play("d ash boar +2 5,5")
    assert play("spend bea.yaml -s wounded-1")["hero"] == "Bea"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("detailed -H ash Strike --tag hatchet lantern", ["--tag axe --tag rope", "mistroll d "]),
        ("spend convinced 2", ["--status hurt-2", "mistroll s "]),
        ("detailed --foe boar --action Strike", ["--challenge", "description"]),
        ("simple ash 'Lift the cart'", ["--hero ash."]),
        ("quick ash boar Shove", ["--hero ash --challenge boar.", "mistroll q ash boar : Shove"]),
        ("quick -H ash --might adventure", ["imperiled (-3)"]),
        ("simple Climb -H ash success", ["--outcome success"]),
        ("batch npcs.csv", ["--rows npcs.csv"]),
        ("quick -H ash -muddy-2", ["--status -muddy-2"]),
        ("spend --remove tired", ["--reduce"]),
        ("quick --favored", ["--might favored"]),
    ],
)
def test_one_message_has_all_that_a_guessed_line_needs(play, line, advice):
    told = " ".join(play.refusal(line, 2).split())
    assert [each for each in advice if each not in told] == []


def test_typed_dice_may_have_a_space_between_them(play):
    for dice in ("5 6", "5, 6"):
        assert play(f"quick -H ash --dice {dice}")["dice"] == [5, 6]


def test_a_fraction_is_no_modifier_and_no_tag(play):
    assert "whole number" in play.refusal("q ash +2.5")


@pytest.mark.parametrize("command", ["spend", "suffer"])
def test_a_heros_name_as_the_description_of_effects_is_a_question(play, command):
    play("d bea boar +2 5,5")
    play("d ash boar +2 5,5")
    assert f"{command} -s hurt-1 -H bea" in play.refusal(f"{command} bea -s hurt-1")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("suffer wounded-3 -H ash", "suffer -s wounded-3 -H ash"),
        ("suffer 'A cut (hurt-1), and dazed-2' -H ash", "-s hurt-1 -s dazed-2"),
        ("reaction wounded-3 -H ash --dice 1,1", "--suffer wounded-3"),
        ("reaction -H ash --against wounded-3 --dice 1,1", "--suffer wounded-3"),
        ("quick tired-1 -H bea", "-s tired-1"),
    ],
)
def test_a_status_that_may_be_in_the_wrong_place_is_a_question(play, line, meant):
    default, other = play.refusal(line).splitlines()[-2:]
    assert "--yes" in default and set(meant.split()) <= set(other.split())
    assert play.warning(other.strip().removeprefix("mistroll ")) == ""
    assert play.warning("quick round-2 -H ash") == ""


def test_a_short_form_takes_files_as_its_long_form_does(play):
    rolled = play("q ash.yaml boar.yaml hatchet tusks")
    assert (rolled["hero"], rolled["challenges"], rolled["power"]) == ("Ash", ["Boar"], 0)


def test_a_word_that_fits_the_heros_tag_and_the_scenes_is_a_question(mill):
    mill("mark ash -t 'sees in the dark'")
    mill("mark scene -t '-pitch black'")
    mill("mark ash -t 'black cloak'")
    assert "pitch black" in mill.refusal("q ash black")
    assert mill("q ash dark")["power"] == -1


@pytest.mark.parametrize(
    "line", ["s reduce bea tired", "s bea reduce tired", "s reduce bea tired-1"]
)
def test_the_sheet_may_come_before_or_after_the_verb(mill, line):
    mill("d ash hatchet 5,5")
    assert [(each["on"], each["name"]) for each in mill(line)["effects"]] == [("Bea", "tired")]


def test_a_name_that_starts_like_a_sheet_stays_whole_after_a_verb(mill):
    mill("mark ash --backpack 'boar tusks'")
    mill("d ash boar hatchet 4,4")
    assert mill("take scratch boar tusks")["effects"][0]["on"] == "Ash"


def test_a_status_of_a_hero_who_is_not_in_the_roll_is_refused_with_its_sheet(mill):
    mill("d ash hatchet 5,5")
    assert "Add '--on bea'" in mill.refusal("s reduce tired")


def test_a_consequence_that_is_not_due_is_traced_to_the_hero_who_has_or_had_it(mill):
    mill("threat boar paw --land -H ash")
    assert "It is due for Ash: add -H ash." in mill.refusal("r bea 1")
    mill("take 1")
    refusal = mill.refusal("r bea 1")
    assert "Ash took it" in refusal and "--suffer hurt-2" in refusal


def test_the_suggested_effect_is_no_more_than_overcomes_the_foe(mill):
    assert mill("detailed stab -H ash -c boar -m 6 --dice 5,5")["next"][0].endswith("wounded-4")


def test_the_suggested_effect_helps_a_named_hero_who_is_hurt(mill):
    assert mill("d ash bea hatchet 5,5")["next"][0].endswith("--on bea --reduce tired-1")


def test_each_hero_can_react_to_a_consequence_for_all(mill):
    mill.write("wasp", "threats: [{name: Swarm, consequences: [stung-2 to everyone]}]")
    for line in ("scene add wasp", "t wasp swarm ash --land", "r 1 --on ash 4,4"):
        mill(line)
    assert "stung" not in mill.marks("bea")
    mill("r bea --suffer stung-2 4,4")
    assert mill.marks("ash")["stung"] == mill.marks("bea")["stung"] == [1]


@pytest.mark.parametrize(
    ("line", "spent"),
    [("s reduce furious", 2), ("s reduce furious-1", 1), ("s hurt-1 reduce furious", 2)],
)
def test_a_reduction_with_no_number_takes_what_the_power_buys(mill, line, spent):
    mill("d ash boar +3 5,5")
    assert mill(line)["spent"] == spent


def test_the_suggested_tier_allows_for_stacking(mill):
    mill("mark boar -s wounded-3")
    assert mill("detailed stab -H ash -c boar -m 6 --dice 5,5")["next"][0].endswith("wounded-3")


@pytest.mark.parametrize(("foe", "limit"), [("crow", "scare"), ("boar", "LIMIT")])
def test_the_line_that_links_a_status_names_a_limit_only_if_there_is_no_other(mill, foe, limit):
    mill(f"d ash {foe} 5,5")
    assert mill("s hacked-1")["notes"][0].endswith(f"mistroll mark {foe} --link hacked={limit}")
