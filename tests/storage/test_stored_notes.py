"""A campaign that 1.3 stored, with journaled imports, a described draw and a bound proposal."""

import shutil

import pytest
from folders import TESTS

COMMANDS = (
    "import, new, session, scene start, mark, threat, detailed, spend, suffer, draw, note, threat"
)


@pytest.fixture
def weir(bare):
    shutil.copytree(TESTS / "format-2-notes", bare.folder, dirs_exist_ok=True)
    return bare


def test_the_log_and_the_recap_have_the_evening(weir):
    assert [entry["command"] for entry in weir.lines("log")] == COMMANDS.split(", ")
    recap = weir.text("recap")
    assert "Jab at its head" in recap and "Is the gate open?" in recap
    assert "keeper" not in recap.lower()


def test_play_goes_on(weir):
    assert "whole shoal" in weir.refusal("take 2 -H piet")
    assert weir("take 2 -H piet --on ines")["effects"][0]["name"] == "soaked"
    assert weir("approve --dice 5,5")["action"] == "Haul on the chain"


def test_importing_its_notes_again_keeps_the_wounds(weir):
    notes = (weir.folder / "notes.md").read_text("utf-8")
    weir.write("notes.md", notes.replace("slick hide", "slick hide, long jaws"))
    weir("import notes.md")
    assert weir("show eel-king")["tags"] == ["slick hide", "long jaws"]
    assert weir.marks("eel-king") == {"wounded": [1]}


def test_every_command_can_be_undone(weir):
    for _ in weir.lines("log"):
        weir("undo")
    assert list((weir.folder / "sheets").iterdir()) == []
