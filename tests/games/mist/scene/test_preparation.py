"""What the Narrator needs to see, and putting a scene back as it was prepared."""

import pytest


def test_reset_goes_back_to_the_first_scene_and_is_undone(mill):
    mill("mark boar -s wounded-4 --reduce furious --scratch tusks -t -muddy")
    mill("scene end")
    assert "mistroll mark boar --reset" in mill.warning("scene start Again -c boar")
    mill.write("boar", mill.read("boar").replace("bristles", "a new tag"))
    played = mill.read("boar")
    mill("mark boar --reset")
    sheet = mill("show boar")
    assert (sheet["scratched"], sheet["story"], sheet["tags"]) == ([], [], ["tusks", "a new tag"])
    assert mill.marks("boar") == {"furious": [2]}
    mill("undo")
    assert mill.read("boar") == played


def test_reset_keeps_what_was_prepared_before_the_first_scene(mill):
    mill("new challenge Ogre --limit harm=4")
    mill("mark ogre -s drunk-2")
    assert "no scene that Ogre joined" in mill.refusal("mark ogre --reset")
    mill("scene add ogre")
    mill("mark ogre --clear-statuses")
    mill("mark ogre --reset")
    assert mill.marks("ogre") == {"drunk": [2]}


@pytest.mark.parametrize("flags", ["--reset", "--reset --tidy"])
def test_ending_a_scene_resets_the_foes_and_the_scene_but_not_the_heroes(mill, flags):
    mill("scene add bandit")
    mill("mark ash boar bandit scene -s -soaked-1 -t -mud")
    mill(f"scene end {flags}")
    assert ["soaked" in mill.marks(each) for each in ("ash", "boar", "mill")] == [
        True,
        False,
        False,
    ]
    assert "mud" not in mill("show mill")["tags"]


def test_copying_a_hurt_foe_gets_a_warning(mill):
    mill("mark boar -s wounded-1")
    assert "so does its copy" in mill.warning("scene add boar --count 1")
    assert "mark boar --reset" in mill.warning("new challenge Sow --from boar")


def test_the_number_of_copies_can_be_rolled(mill):
    assert len(mill("scene add bandit --count 2d1+1")["members"]) == 3
    assert "from 1 to 100" in mill.refusal("scene add bandit --count 1d1-1", status=2)


def test_the_end_of_a_scene_offers_to_remove_the_tags_that_were_picked_up(mill):
    mill("mark ash -t rope -t -limp -t gone")
    mill("mark ash --remove gone")
    assert mill("scene end")["next"] == ["mistroll mark ash --remove rope --remove limp"]


def test_the_board_stops_listing_consequences_once_one_is_taken(mill):
    mill("threat boar paw --land -H ash")
    assert "due: 1, 2" in mill.text("b")
    mill("take 1")
    assert "due" not in mill.text("b")
    assert mill("b")["heroes"][0]["due"] == [2]
    mill("threat scene sparks --land -H ash")
    assert "due: 3" in mill.text("b")


def test_features_and_specials_are_named_and_a_feature_is_quoted_when_its_limit_moves(mill):
    mill(
        "mark boar --set 'features+=Cornered: Once wounded it turns.' --set 'features+=Mud: Slick.'"
    )
    mill("mark ash --set 'themes.forester.specials+=Woodcraft: Once a scene, find cover.'")
    assert "feature: Cornered" in mill.text("b")
    assert "Cornered" not in mill.text("b --players --json")
    card = " ".join(mill.text("d ash boar hatchet 5,5").split())
    assert "Features: Cornered, Mud · Special: Woodcraft" in card
    assert mill("s wounded")["limits"][0]["features"] == ["Cornered: Once wounded it turns."]


def test_the_house_rule_invokes_every_status_and_amend_can_drop_one(play):
    play.write("mistroll", "rules: {invoke_statuses: all}")
    assert play("quick -H bea")["power"] == 1
    assert play("amend --drop tired")["power"] == 2


def test_mistroll_alone_says_where_things_stand(mill):
    for line in (
        "session The bell",
        "note Rain",
        "note --secret Hush",
        "mark ash --set themes.1.improvements=1",
    ):
        mill(line)
    shown = mill.text("")
    assert all(e in shown for e in ("Session 1 · The bell", "The Mill", "1 improvement", "• Rain"))
    assert "Hush" in shown
    mill("scene end")
    assert "blessed-2, tired-1" in mill.text("")


def test_a_recap_keeps_actions_and_notes_in_order(mill):
    lines = ["d ash crow 5,5", "s scared", "q bea 1,1", "d ash crow hatchet 4,3", "s scared"]
    for line in [*lines, "note The crow is gone", "q ash boar 6,6"]:
        mill(line)
    assert " ".join(mill.text("recap").split()).split("• ")[1:4] == [
        "Ash faced Crow and succeeded. Crow lost ground (scared-1). ",
        "Ash faced Crow and succeeded, at a cost. Crow was overcome (scared). ",
        "The crow is gone ",
    ]


def test_a_recap_calls_a_foe_scared_only_when_that_overcomes_it(mill):
    for line in ("d ash crow 5,5", "s scared-1", "d bea crow 5,5 -m 3", "s scared"):
        mill(line)
    recap = " ".join(mill.text("recap").split())
    assert "Crow was scared" not in recap and recap.count("Crow was overcome (scared)") == 1


def test_the_end_of_a_scene_names_the_sheets_that_it_reset(mill):
    mill("mark boar scene -s -soaked-1 -t -mud")
    card = mill.text("scene end --reset")
    assert "Reset Boar and The Mill" in card
    assert ": reset" not in card


def test_the_board_of_a_camp_says_camp_once(mill):
    mill("scene end")
    mill("camp start")
    assert mill.text("b").splitlines()[0] == "Camp"


def test_part_of_a_name_brings_in_the_original_and_not_a_copy(mill):
    mill("scene add bandit")
    assert mill("scene add bandi")["members"] == ["Bandit 2"]


def test_a_foe_that_fell_before_any_scene_gets_an_offer_that_works(play):
    play.write("mistroll", "")
    play("mark crow -s -scared-3")
    offer = play.warning("scene start Yard -H ash -c crow").rpartition("mistroll ")[2]
    play(offer)
    assert not play("show crow")["overcome"]
