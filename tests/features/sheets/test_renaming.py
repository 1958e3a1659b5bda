"""`rename` and `delete`."""

import pytest


def sheets(play):
    return {path: content for path, content in play.files().items() if path.suffix == ".yaml"}


def test_rename_changes_every_reference_and_everything_undoes_to_the_same_bytes(play):
    play.write("ash", play.read("ash") + "fellowship: band  # ours\n")
    play.write(
        "gate", "kind: scene\ntemplate: true\nheroes: [bea]\nallies: [cro]\nhidden: [Crow]\n"
    )
    play.write("pit", "kind: scene\nchallenges: [crow, boar, crow]  # three\n")
    play.write("cy", "relationships: [Bea]\nscratched: [Bea]\n")
    before = sheets(play)
    lines = ["use -H bea", "mark bea -s hurt-1", "rename bea 'Old Bea'", "rename band Choir"]
    for line in (lines := [*lines, "rename crow Rook", "rename rook ROOK"]):
        play(line)
    assert play("use")["hero"] == "Old Bea" and not (play.folder / "bea.yaml").exists()
    assert "{Old Bea: sworn friend}" in play.read("ash") and "choir  # ours" in play.read("ash")
    assert "[old-bea]\nallies: [rook]\nhidden: [Rook]" in play.read("gate")
    assert "[rook, boar, rook]  # three" in play.read("pit")
    assert play.read("cy") == "relationships: [Old Bea]\nscratched: [Old Bea]\n"
    assert "mark" in [each["command"] for each in play.lines("log --hero old-bea")]
    assert "Rename Bea" in play.text("log")
    for _ in lines:
        play.text("undo")
    assert sheets(play) == before


def test_a_running_scene_keeps_its_threats_and_power(mill):
    mill("threat boar paw")
    mill("detailed -H ash -c boar -t hatchet -m 2 --dice 3,3")
    mill("threat boar squeal")
    for line in ("rename boar Hog", "rename ash Cinder", "rename mill Barn"):
        mill(line)
    assert mill("spend -s hurt-1")["effects"][0]["on"] == "Hog"
    assert mill("suffer --take 1")["effects"][0]["on"] == "Cinder"
    board = mill.text("scene")
    assert "Barn" in board and "Squeal" in board and "Boar" not in board


def test_add_marks_follow_even_in_a_pending_threat(mill):
    mill.write("crow", mill.read("crow") + "threats: {Caw: ['Help comes ({add/bandit})']}\n")
    mill("threat crow caw")
    mill("rename bandit Outlaw")
    assert "{add/outlaw}" in mill.read("crow")
    mill("quick -H ash -c crow --dice 1,1")
    mill("suffer --take 1")
    assert mill("scene")["challenges"][-1]["name"] == "Outlaw 1"
    assert "Crow" in mill.refusal("delete outlaw")
    assert "still has {add/outlaw}" in mill.warning("delete outlaw --force")


def test_reset_and_tidy_work_after_renames(mill):
    mill("scene end")
    mill.write(
        "den", "kind: scene\nheroes: [ash]\nchallenges: [crow, bandit, bandit]\nhidden: [bandit]\n"
    )
    mill("scene start den")
    mill("mark crow -s hurt-1")
    for line in ("rename crow Rook", "rename bandit-2 Chief", "rename bandit Outlaw"):
        mill(line)
    assert [each["name"] for each in mill("scene --players")["challenges"]] == ["Rook"]
    mill("mark rook --reset")
    assert mill.marks("rook") == {}
    assert "chief.yaml is kept: it was renamed" in mill.warning("scene end --tidy")
    assert mill("show den")["challenges"] == ["rook", "chief", "outlaw"]
    assert "Outlaw" in mill("show den")["hidden"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("rename crow Boar", "exists already"),
        ("rename crow 'Mire Hound'", "no longer find"),
        ("rename wren Jay", "bundled example"),
        ("delete mistroll.yaml", "no sheet"),
        ("delete ../far.yaml", "no sheet of this campaign"),
        ("delete cro --force", "whole name"),
        ("delete crow", "The Mill"),
        ("delete bea", "Ash"),
        ("delete mill --force", "still running"),
    ],
)
def test_refusals(mill, line, said):
    mill.write("fen", "kind: scene\nchallenges: [mire-hound]\n")
    mill.write("../far.yaml", "")
    assert said in mill.refusal(line)


def test_delete_with_force_removes_references_and_state_and_is_undone(mill):
    mill("use -H bea")
    mill("threat boar paw")
    mill("quick -H ash -c boar --dice 1,1")
    before = sheets(mill)
    board = mill("scene")
    mill("delete boar --force")
    mill("delete Bea --force")
    assert "heroes: [ash]\nchallenges: [crow]" in mill.read("mill")
    assert "Bea" not in mill.read("ash") and mill("use")["hero"] is None
    assert "Boar" not in mill.text("scene") and mill.warning("reaction --dice 3,3") == ""
    mill("undo")
    mill("undo")
    mill("undo")
    assert (sheets(mill), mill("scene")) == (before, board)


def test_a_default_counts_as_a_reference_and_a_broken_sheet_can_be_deleted(play):
    play("use -c crow")
    assert "the defaults" in play.refusal("delete crow")
    play.write("junk", b"name: [\xff\r\n")
    assert "junk.yaml is broken" in play.warning("rename crow Rook")
    play("delete junk")
    play("undo")
    assert (play.folder / "junk.yaml").read_bytes() == b"name: [\xff\r\n"


def mode(play, name):
    return (play.folder / f"{name}.yaml").stat().st_mode & 0o777


@pytest.mark.unix("file modes")
@pytest.mark.parametrize("kept", [0o600, 0o666])
def test_rename_and_undo_keep_a_files_mode(play, kept):
    (play.folder / "crow.yaml").chmod(kept)
    play("rename crow Rook")
    assert mode(play, "rook") == kept
    play("delete rook")
    play("undo")
    assert mode(play, "rook") == kept
    play("undo")
    assert mode(play, "crow") == kept


@pytest.mark.unix("file modes")
def test_undo_of_a_rename_keeps_a_mode_that_was_set_since(play):
    play("rename crow Rook")
    (play.folder / "rook.yaml").chmod(0o600)
    play("undo")
    assert mode(play, "crow") == 0o600
