"""Playing through `Campaign`, with no command line."""

import json

import pytest

from mistroll.campaign import Campaign
from mistroll.errors import Refusal


@pytest.fixture
def table(play):
    play.write("mistroll", "")
    return Campaign(play.folder, seed=1)


def test_a_roll_its_odds_and_its_counts(table):
    roll = {"hero": "ash", "tags": ["hatchet", "ears"]}
    assert table.mist.quick("Go", **roll, dice=[3, 4])["total"] == 9
    assert table.mist.quick.odds(**roll)["odds"]["success"] == "5/12"
    assert sum(table.mist.quick.counts(50, **roll)["counts"].values()) == 50
    assert [each["power"] for each in table.mist.quick.each(2, **roll)] == [2, 2]
    assert [entry["action"] for entry in table.log()] == ["Go"]


def test_a_dry_run_sees_its_own_commands_and_saves_none(table):
    dry = table.dry_run()
    dry.mist.mark("bea", statuses="hurt-2")
    assert "hurt" in dry.show("bea")["statuses"] and "hurt" not in table.show("bea")["statuses"]


@pytest.mark.parametrize(
    ("fields", "code", "choices"),
    [
        (
            {"hero": "ash", "allies": "bea", "tags": "hatchet"},
            "ambiguous",
            ["ash/hatchet", "bea/hatchet"],
        ),
        ({"hero": "bea", "tags": "brawney"}, "unknown", ["brawny"]),
        ({"hero": "bee"}, "unknown", None),
        ({"hero": "bea", "burn": "slow"}, "rule", []),
        ({"hero": "broken"}, "file", []),
        ({"stance": "above"}, "usage", ["before", "beside", "behind"]),
        ({"tag": "x"}, "usage", ["tags"]),
        ({"modifier": "2"}, "usage", []),
        ({"modifier": 5000}, "usage", []),
        ({"tags": [3]}, "usage", []),
    ],
)
def test_a_refusal_has_a_code_and_choices(play, table, fields, code, choices):
    play.write("broken", "tags: [")
    with pytest.raises(Refusal) as raised:
        table.mist.quick(**fields)
    assert raised.value.code == code and "`" not in str(raised.value)
    assert raised.value.choices == choices if choices is not None else "bea" in raised.value.choices


def test_warnings_come_back_with_the_result(table):
    assert "Did you mean 'brawny'" in table.mist.quick(hero="bea", tags="+brawney")["warnings"][0]


def test_amend_refuses_a_stored_field_that_it_does_not_know(play, table):
    table.mist.quick(hero="ash", tags="hatchet")
    journal = play.folder / ".mistroll/journal.jsonl"
    line = json.loads(journal.read_text())
    assert line["call"]["given"] == {"hero": "ash", "tag": ["hatchet"]}
    line["call"]["given"]["omen"] = 1
    journal.write_text(json.dumps(line) + "\n")
    play("log")
    assert "'omen'" in play.refusal("amend -m 1")
