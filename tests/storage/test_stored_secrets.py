"""A campaign that 1.2 stored with imported notes, hidden foes and a waiting proposal."""

import json
import shutil

import pytest
from folders import TESTS

from mistroll import Campaign, Refusal, render, run

HIDDEN = ["widow", "gloomcrab", "smuggler", "stolen ledger"]
SECRET = [*HIDDEN, "crystal claws", "pincers", "false papers", "lower gallery"]
COMMANDS = [
    "mark",
    "scene start",
    "scene add",
    "scene add",
    "mark",
    "quick",
    "scene drop",
    "threat",
    "detailed",
    "spend",
]


@pytest.fixture
def mine(bare):
    shutil.copytree(TESTS / "format-2-secrets", bare.folder, dirs_exist_ok=True)
    return bare


def found(names, text):
    return [name for name in names if name in text.lower()]


def test_the_log_has_every_command_and_the_hidden_names(mine):
    assert [entry["command"] for entry in mine.lines("log")] == COMMANDS
    assert found(HIDDEN, mine.text("log")) == HIDDEN
    for line in ("log", "log --format markdown", "log --stats", "recap", "scene", "validate"):
        assert mine.warning(line) == ""


@pytest.mark.parametrize("flags", ["", "--json", "--format html"])
def test_the_recap_tells_the_rolls_without_their_hidden_foes(mine, flags):
    recap = mine.text(f"recap {flags}")
    assert "Listen at the door" in recap
    assert "Strike at the ripples" in recap
    assert found(SECRET, recap) == []


@pytest.mark.parametrize("hero", ["tamsin", "joren", None])
def test_a_seat_sees_no_hidden_name(mine, hero):
    seat = Campaign(mine.folder).seat(hero)
    assert [foe["name"] for foe in run(seat, "scene")["challenges"]] == ["Foreman"]
    for line in ("scene", "show", "recap"):
        result = run(seat, line)
        assert found(SECRET, json.dumps(result) + render(result)) == []


@pytest.mark.parametrize("foe", ["brine-widow", "gloomcrab-1", "smuggler"])
def test_a_seat_cannot_roll_against_a_hidden_foe(mine, foe):
    seat = Campaign(mine.folder).seat("tamsin")
    with pytest.raises(Refusal) as refused:
        run(seat, f"quick -c {foe}")
    assert refused.value.code == "unknown"


def test_a_seat_takes_the_due_consequence_of_a_hidden_foe(mine):
    result = run(Campaign(mine.folder).seat("tamsin"), "take 1")
    assert mine.marks("tamsin") == {"soaked": [2]}
    assert found(SECRET, json.dumps(result)) == []


def test_approve_plays_the_waiting_proposal(mine):
    table = Campaign(mine.folder)
    assert [each["hero"] for each in table.proposals()] == ["Joren"]
    roll = mine("approve --dice 5,5")
    assert roll["hero"] == "Joren"
    assert roll["action"] == "Dazzle him"
    assert roll["challenges"] == ["Foreman"]
    assert [each["name"] for each in roll["factors"]] == ["storm lantern", "sharp eyes"]
    assert roll["power_left"] == 2
    assert table.proposals() == []


def test_undo_takes_back_everything_since_the_import(mine):
    mine("approve --dice 5,5")
    for command in reversed([*COMMANDS, "detailed"]):
        assert mine("undo")["undone"]["command"] == command
    assert "nothing to undo" in mine.refusal("undo")
    left = sorted(path.stem for path in (mine.folder / "sheets").iterdir())
    assert left == ["brine-widow", "foreman", "gloomcrab", "joren", "smuggler", "tamsin"]
    assert mine.marks("brine-widow") == {}
    assert "hidden" not in mine.read("sheets/foreman")
    assert "template" not in mine.read("sheets/gloomcrab")
    assert mine("show foreman")["secrets"] == ["He sold the lower gallery."]
