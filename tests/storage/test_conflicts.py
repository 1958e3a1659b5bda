"""Copies that a sync service made under a name of its own."""

import pytest


@pytest.mark.parametrize(
    "name", ["journal-LAPTOP-7.jsonl", "journal 2.jsonl", "Journal (copie en conflit).jsonl"]
)
def test_any_other_journal_is_named(play, name):
    play.write("mistroll", "")
    play("note first")
    assert not play.warning("quick")
    play.write(f".mistroll/{name}", "{}\n")
    assert name in play.warning("quick")


def test_validate_warns_of_two_playable_sheets_with_one_name(bare):
    bare.write("mistroll", "")
    for name in ("newt", "newt 2"):
        bare.write(name, "name: Newt\nlimits: {harm: 2}\n")
        bare.write(f"blank {name}", "name: Newt\ntemplate: true\nlimits: {harm: 2}\n")
        bare("camp start")
        bare("camp end")
    (problem,) = bare("validate")["problems"]
    assert problem["level"] == "warning" and "is named Newt too" in problem["message"]
