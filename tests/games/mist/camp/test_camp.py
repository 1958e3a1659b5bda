import pytest


@pytest.fixture
def camp(play):
    play.write("ash", play.read("ash") + "fellowship: band\n")
    play(
        "mark ash --scratch hatchet --scratch lantern --scratch sworn -s hurt-3 -s "
        "tired-1 -s calm-1"
    )
    play("mark band --scratch song --scratch purse")
    play("camp start -H ash -H bea --expire --keep ground")
    return play


def test_resting_recovers_power_tags_and_heals_as_told(camp):
    camp("camp rest ash --heal 1 --reduce hurt")
    ash = camp("show ash")
    assert (ash["scratched"], ash["story"]) == (["lantern", "sworn friend"], ["high ground"])
    assert camp.marks("ash") == {"hurt": [1], "calm": [1]}
    assert "once a camp" in camp.refusal("camp rest ash")


def test_a_third_activity_has_consequences_and_a_fourth_needs_leave(camp):
    lines = (
        "camp reflect ash friends",
        "detailed -H ash --dice 6,6",
        "detailed -H ash -m 3 --no-roll",
    )
    results = [camp(line) for line in lines]
    assert [each["consequences"] for each in results] == [False, False, True]
    assert (results[2]["power_left"], results[2]["dice"]) == (2, [])
    assert "three activities" in camp.refusal("camp rest ash")
    assert (
        camp("camp rest ash --free")["consequences"] and not camp("camp rest bea")["consequences"]
    )
    assert "done: reflect, action, action, rest" in camp.text("camp")
    assert camp("show band")["themes"][0]["improve"] == 1


def test_the_next_camp_is_fresh_and_a_sojourn_gives_more(camp):
    camp("camp reflect ash fiddler")
    assert camp("camp end")["next"] == ['mistroll mark ash --recover "sworn friend"']
    assert "not in camp" in camp.refusal("camp rest ash")
    assert "in a camp" in camp.refusal("detailed -H ash -m 2 --no-roll")
    assert camp("camp start --sojourn months")["written"] == ["camp-scene.yaml"]
    assert (camp("detailed -H ash")["power"], camp("quick -H ash")["power"]) == (3, 0)
    camp("camp reflect ash fiddler")
    assert camp("show ash")["themes"][1]["improvements"] == 1
    assert camp("camp end --tidy")["removed"] == ["camp-scene.yaml"]


TOGETHER = "quick -H ash --with bea --with band --together -c boar --dice 1,2"


def test_acting_together_takes_one_tag_each(play):
    assert "each gives one tag" in play.refusal(f"{TOGETHER} -t lantern -t sworn")
    assert "other heroes" in play.refusal("quick -H ash --together", 2)
    roll = play(f"{TOGETHER} -t lantern -b brawny -t song -t purse -t slow")
    assert (roll["power"], roll["together"], play("show bea")["scratched"]) == (
        5,
        ["Bea"],
        ["brawny"],
    )


def test_consequences_fall_on_all_and_each_reacts_for_themselves(play):
    play(TOGETHER)
    play("reaction -H bea --dice 4,4")
    play("suffer -s hurt-2 -s alert-1")
    assert (play.marks("ash"), play.marks("bea")["hurt"], play.marks("boar")["alert"]) == (
        {"hurt": [2]},
        [1],
        [1],
    )
    play("reaction -H ash --suffer soaked-2 --dice 4,4")
    play("suffer -s soaked-2")
    assert (play.marks("ash")["soaked"], play.marks("bea")["soaked"]) == ([1], [2])
    play("quick -H ash")
    assert [each["on"] for each in play("suffer -s cold-1")["effects"]] == ["Ash"]


def test_a_numbered_consequence_reaches_each_of_them_once(play):
    play("threat boar paw")
    play(TOGETHER)
    play("reaction -H bea --take 1 --dice 4,4")
    play("suffer --take 1")
    play("suffer --take 2")
    assert (play.marks("ash")["gored"], play.marks("bea")["gored"]) == ([3], [2])
    assert all("-lost supplies" in play(f"show {hero}")["story"] for hero in ("ash", "bea"))
