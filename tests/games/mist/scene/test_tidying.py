"""The copies that `--tidy` keeps."""

import pytest


@pytest.fixture
def cellar(bare):
    bare.write("mistroll", "")
    bare.write("sheets/ida", "kind: hero\nname: Ida\n")
    bare.write("sheets/rat", "name: Rat\ntemplate: true\nlimits: {harm: 3}\n")
    bare.write("sheets/cellar", "kind: scene\nname: Cellar\nheroes: [ida]\nchallenges: [rat]\n")
    bare("scene start cellar")
    bare("scene add rat")
    return bare


def assert_kept(player, reason):
    ended = player("scene end --tidy")
    assert ended["removed"] == ["sheets/rat-2.yaml"]
    assert ended["warnings"] == [f"sheets/rat-1.yaml is kept: {reason}."]
    assert "challenges: [rat-1]" in player.read("sheets/cellar") and player.read("sheets/rat-1")


@pytest.mark.parametrize("played_since", [False, True])
def test_a_copy_edited_by_hand_is_kept(cellar, played_since):
    cellar.write("sheets/rat-1", "# It knows the way out.\n" + cellar.read("sheets/rat-1"))
    if played_since:
        cellar("mark rat-1 rat-2 -s hurt-1")
    assert_kept(cellar, "it was edited by hand")


def test_a_copy_that_another_scene_names_is_kept(cellar):
    cellar.write("sheets/roof", "kind: scene\nchallenges: [missing, rat-1]\n")
    cellar.write("sheets/broken", "kind: scene\nchallenges: [\n")
    assert_kept(cellar, "sheets/roof.yaml names it")


def test_a_default_is_kept(cellar):
    cellar("use -c rat-1")
    assert_kept(cellar, "it is a default")


def test_play_and_new_line_endings_do_not_keep_a_copy(cellar):
    cellar("mark rat-1 -s hurt-1 -t cornered")
    cellar("mark rat-1 -s hurt-1")
    cellar("undo")
    cellar.write("sheets/rat-1", cellar.read("sheets/rat-1").replace("\n", "\r\n").encode())
    assert len(cellar("scene end --tidy")["removed"]) == 2


def test_an_edited_camp_is_kept_without_its_removed_copies(cellar):
    cellar("scene end --tidy")
    cellar("camp start -c rat")
    cellar.write("sheets/camp", cellar.read("sheets/camp") + "notes: A dry spot.\n")
    assert cellar("camp end --tidy")["removed"] == ["sheets/rat-1.yaml"]
    assert not cellar("validate")["problems"]
