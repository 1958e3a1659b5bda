"""A foe that is no template, and is named twice, comes as two numbered copies."""

import pytest


@pytest.fixture
def den(play):
    play.write("mistroll", "")
    play("new scene Den -H ash -c boar -c crow -c boar")
    return play


def foes(board, side="challenges"):
    return sorted(each["name"] for each in board[side])


@pytest.mark.parametrize(
    "lines",
    [
        ["scene start den"],
        ["scene start Glade -H ash -c boar -c crow -c boar.yaml"],
        ["scene start Glade -H ash -c crow", "scene add boar boar"],
        ["scene start Glade -H ash -c crow", "scene add boar -c boar"],
    ],
)
def test_each_copy_has_its_own_track_and_the_original_stays_out(den, lines):
    original = den.read("boar")
    for line in lines:
        den(line)
    assert foes(den("b")) == ["Boar 1", "Boar 2", "Crow"]
    assert len(den("forecast --scene scene -m 4")["foes"]) == 3
    den("mark boar-1 -s singed-2")
    assert "singed" not in den.marks("boar-2")
    assert den.read("boar") == original


def test_the_forecast_of_a_prepared_scene_has_both(den):
    names = [each["name"] for each in den("forecast --scene den -m 4")["foes"]]
    assert sorted(names) == ["Boar", "Boar", "Crow"]


def test_tidying_lists_the_foe_twice_again_for_a_fresh_replay(den):
    den("scene start den")
    den("mark boar-1 -s singed-2")
    assert len(den("scene end --tidy")["removed"]) == 2
    assert den.read("sheets/den").count("boar") == 2
    assert foes(den("scene start den")) == ["Boar 1", "Boar 2", "Crow"]
    assert "singed" not in den.marks("boar-1")


def test_a_replay_without_tidying_makes_no_more_copies(den):
    den("scene start den")
    den("scene end")
    assert foes(den("scene start den")) == ["Boar 1", "Boar 2", "Crow"]


def test_undo_removes_the_copies_and_restores_the_list(den):
    prepared = den.read("sheets/den")
    den("scene start den")
    den("undo")
    assert den.read("sheets/den") == prepared
    assert not list(den.folder.rglob("boar-*.yaml"))


def test_hiding_the_foe_hides_both_copies(den):
    den("mark den --hide boar")
    den("scene start den")
    assert foes(den("b --players")) == ["Crow"]


def test_allies_come_twice_but_heroes_and_present_foes_do_not(den):
    den("scene start Glade -H ash -H ash -c boar")
    board = den("scene add crow crow --ally")
    assert foes(board, "allies") == ["Crow 1", "Crow 2"]
    assert foes(board, "heroes") == ["Ash"]
    assert "in the scene already" in den.warning("scene add boar")
