"""An approved proposal is what the player chose, and a page offers what is really due."""

import pytest

from mistroll import Campaign, Refusal, run
from mistroll.web import hero


@pytest.fixture
def ash(mill):
    mill.write("lurker", "tags: [talons]\nlimits: {harm: 2}\nconsequences: ['Raked ({cut-1})']")
    mill("scene add lurker --hidden")
    return Campaign(mill.folder).seat("ash")


def due_region(seat):
    return hero.regions(seat.outlook())["now"]


@pytest.mark.parametrize("tag", ["+scene/smoke", "-scene/reck", "+talon", "+wind"])
def test_a_tag_that_is_on_no_sheet_stays_so(mill, ash, tag):
    proposed = run(ash, f"q {tag}")
    mill("mark ash --backpack 'wind chime'")
    played = mill("approve 3,4")
    assert played["factors"] == proposed["factors"]
    assert played["changes"] == played["challenges"] == []


def test_a_foe_that_is_named_as_an_ally_does_not_become_the_target(mill, ash):
    proposed = run(ash, "quick --with crow -t wings")
    played = mill("approve 3,4")
    assert (proposed["challenges"], played["challenges"], played["power"]) == ([], [], 1)


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        (["t boar paw", "t scene sparks", "q ash hatchet 1,2"], "r 1 keen", "amend -c boar"),
        (["q ash boar hatchet 6,5"], "push", "q ash crow keen 6,5"),
        ([], "q boar +flour", "scene end"),
    ],
)
def test_a_proposal_is_refused_once_what_it_answers_has_changed(mill, ash, before, line, after):
    for each in before:
        mill(each)
    run(ash, line)
    mill("q bea crow brawny 4,4")
    mill("approve --dry-run")
    mill("undo")
    mill(after)
    assert "has changed since Ash proposed" in mill.refusal("approve")


def test_power_won_against_a_hidden_foe_does_not_go_to_another(mill, ash):
    mill("scene drop crow")
    mill("d ash lurker hatchet keen 6,5")
    with pytest.raises(Refusal, match="not on the players' board"):
        run(ash, "s wounded-1")
    assert run(ash, "s ash blessed-1")["spent"] == 1


def test_a_hidden_foes_consequence_is_offered_without_its_owner(mill, ash):
    mill("q ash lurker 1,2")
    assert "Take it: Something unseen: cut-1" in due_region(ash)
    assert "lurker" not in due_region(ash).lower()


def test_the_page_says_when_might_makes_a_consequence_worse(mill, ash):
    mill("t boar paw")
    mill("quick -H ash -c boar --might imperiled --dice 1,2")
    assert "statuses by +3 tiers" in due_region(ash)


def test_one_player_cannot_take_a_consequence_for_a_whole_group(mill, ash):
    mill("t boar paw")
    mill("quick -H ash --with bea --together -c boar --dice 1,2")
    assert run(ash, "take 1")["form"] == "proposal"
    assert "gored" not in mill.marks("bea")
    mill("approve")
    assert mill.marks("ash")["gored"] == [3]
