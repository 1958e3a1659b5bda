"""The journal, its cache and the state: migrating them, and surviving their damage."""

import json
import os
import shutil
from pathlib import Path
from random import Random

import pytest
from folders import TESTS

from mistroll.cli.console import new_console
from mistroll.engine.transaction import Transaction
from mistroll.features.sheets.defaults import use

JOURNAL, STATE, CACHE = (
    Path(".mistroll", name) for name in ("journal.jsonl", "state.json", "cache.json")
)


@pytest.fixture
def table(play):
    play.write("mistroll", "")
    return play


def opened(name, monkeypatch):
    shutil.copytree(TESTS / name, "old")
    monkeypatch.chdir("old")


def actions(play):
    return [entry.get("action") for entry in play.lines("log")]


def test_the_journal_only_grows(table):
    before = b""
    for line in ("quick -H ash -t vain", "amend -m 1", "mark bea -s hurt-1", "undo --skip", "undo"):
        table(line)
        assert JOURNAL.read_bytes().startswith(before) and JOURNAL.read_bytes() != before
        before = JOURNAL.read_bytes()
    assert [entry["command"] for entry in table.lines("log")] == ["mark"]
    assert json.loads(before.splitlines()[0])["report"]["command"] == "quick"
    assert json.loads(STATE.read_text()) == {"format": 2}


def test_format_1_migrates_on_the_first_save_and_loses_nothing(bare, monkeypatch):
    opened("format-1", monkeypatch)
    files = bare.files()
    lines = JOURNAL.read_bytes()
    logged = bare.lines("log")
    assert bare.files() == files
    bare("use --map salt-marches")
    assert JOURNAL.read_bytes().startswith(lines) and bare.lines("log")[:-1] == logged
    CACHE.unlink()
    assert (bare("use")["hero"], bare("spend -s hurt-max --dry-run")["spent"]) == ("oda", 1)
    bare("undo")
    assert bare("amend -m 1")["total"] == 5
    for _ in logged:
        CACHE.unlink()
        bare("undo")
    assert (bare.lines("log"), bare("use")["hero"]) == ([], None)
    assert bare.read("old/sheets/oda").count("\n") == 1


def test_two_lines_of_1_0_that_are_alike_are_two_commands(bare, monkeypatch):
    opened("format-1", monkeypatch)
    JOURNAL.write_bytes(JOURNAL.read_bytes().splitlines(keepends=True)[0] * 2)
    bare("undo")
    CACHE.unlink()
    assert len(bare.lines("log")) == 1


def test_a_campaign_of_format_2_opens_whole(bare, monkeypatch):
    opened("format-2", monkeypatch)
    assert actions(bare)[-3:] == ["Passed over", "Amended", "Cast off"]
    assert bare("spend --discover x --dry-run")["power_left"] == 2
    assert bare("amend -m 0 --dry-run")["total"] == 9
    bare.text("log")
    bare.text("log --format markdown")
    for _ in bare.lines("log")[1:]:
        bare("undo")
    assert actions(bare) == ["Passed over"]
    assert bare.read("old/sheets/oda").count("\n") == 1


def test_a_stored_scene_goes_on_and_its_whole_evening_undoes(bare, monkeypatch):
    opened("format-2-scene", monkeypatch)
    board = bare("scene")
    assert (board["scene"], board["spotlight"]) == ("The Weir", ["Pim", "Oda"])
    assert [(foe["name"], foe["aimed_at"]) for foe in board["challenges"]] == [
        ("Pike 1", None),
        ("Pike 2", "Pim"),
    ]
    assert (board["heroes"][0]["power_left"], board["heroes"][0]["due"]) == (1, [1])
    assert bare("take 1 --dry-run")["effects"][0]["name"] == "bitten"
    assert len(bare("scene end --tidy --dry-run")["removed"]) == 2
    assert [each["scene"] for each in bare("recap")["scenes"]] == ["Camp", "The Weir"]
    assert not bare.warning("log --format markdown")
    for _ in bare.lines("log"):
        bare("undo")
    assert sorted(path.stem for path in Path("sheets").iterdir()) == ["oda", "pike", "pim"]
    assert bare.read("old/sheets/oda") == "kind: hero\nname: Oda\nthemes: [{name: ferry keeper}]\n"


def test_every_command_that_1_1_stored_is_shown_and_undone(bare, monkeypatch):
    opened("format-2-commands", monkeypatch)
    logged = bare.lines("log")
    assert len({(each["system"], each["command"]) for each in logged}) == 45
    for line in ("log", "log --format markdown", "recap", "recap --format html"):
        assert not bare.warning(line)
    for entry in reversed(logged):
        assert bare("undo")["undone"]["command"] == entry["command"]
    assert "nothing to undo" in bare.refusal("undo")
    assert (bare.marks("wren"), bare("show wren")["themes"][0]["name"]) == ({}, "street thief")


def test_the_commands_that_1_2_added_are_shown_and_undone(bare, monkeypatch):
    opened("format-2-preparing", monkeypatch)
    logged = bare.lines("log")
    assert {"import", "rename", "delete", "roll", "draw"} <= {each["command"] for each in logged}
    assert [each["command"] for each in logged if each["by"] == "Wren"] == ["detailed", "spend"]
    for line in ("log", "log --format markdown", "log --stats", "recap"):
        assert not bare.warning(line)
    assert "snare" not in bare.text("recap")
    for entry in reversed(logged):
        assert bare("undo")["undone"]["command"] == entry["command"]
    assert bare("show wasp")["limits"]["Harm"]["max"] == 1
    assert bare("show drowned-chapel")["challenges"] == ["tithe-collector", "market-guard"]


def test_a_roll_does_not_replay_the_journal(table, monkeypatch):
    table("detailed -H ash -m 2 --dice 4,4")
    monkeypatch.setattr("mistroll.storage.store.replay", None)
    table("quick -H bea")
    table("undo")
    table.lines("log --last 5")
    assert table("spend --discover x")["power_left"] == 1


@pytest.mark.parametrize("same_size", [False, True])
def test_the_cache_is_rebuilt_when_the_journal_has_changed(table, same_size):
    table("use -H ash")
    table("mark bea -s hurt-1")
    first, last = JOURNAL.read_bytes().splitlines(keepends=True)
    was = JOURNAL.stat()
    JOURNAL.write_bytes(first.replace(b"ash.yaml", b"bea.yaml") + b"\n" * (not same_size) + last)
    os.utime(JOURNAL, ns=(was.st_atime_ns, was.st_mtime_ns + 10**9 * same_size))
    assert table("use")["hero"] == "Bea"


def test_a_changed_cache_is_not_believed(table):
    table("use -H ash")
    CACHE.write_text(CACHE.read_text().replace("ash.yaml", "bea.yaml"))
    assert table("use")["hero"] == "Ash"


def test_an_action_leaves_the_other_heroes_keys_alone_and_their_reaction_lapses(table):
    table("reaction -H bea --dice 6,6")
    table("quick -H ash")
    assert not any("bea" in key for key in json.loads(JOURNAL.read_text().splitlines()[1])["state"])
    assert "no Power" in table.refusal("spend -H bea --discover x")
    table("undo")
    assert table("spend -H bea --discover x")["power_left"] == 1


def test_undo_for_one_hero_refuses_anothers_command(table):
    table("quick -H ash")
    table("quick -H bea")
    assert "Bea's 'quick'" in table.refusal("undo -H ash")
    assert [table(f"undo -H {hero}")["undone"]["hero"] for hero in ("bea", "ash")] == ["Bea", "Ash"]


def test_files_that_a_command_made_and_removed_are_undone_unless_edited(table):
    crow = table.read("crow")
    made = table.folder / "rook.yaml"
    with Transaction(new_console().context, "use", None, "write") as transaction:
        transaction.sheets.put(made, b"name: Rook\n")
        transaction.sheets.put(table.folder / "crow.yaml", None)
        nothing = {role: [] for role in ("hero", "challenge", "with", "map")}
        transaction.commit(use(transaction, nothing | {"hero": ["rook"]}, False, False), {})
    assert table("show rook")["name"] == "Rook" and table.refusal("show crow")
    table.write("rook", "name: Mine\n")
    assert "rook.yaml was edited" in table.refusal("undo")
    table.write("rook", b"name: Rook\r\n")
    table("undo")
    assert table.read("crow") == crow and not made.exists()


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("state.json", '{"defaults": null}', "state.json is damaged"),
        ("plan.json", '{"x": 1}', "plan.json is damaged"),
        ("intent.json", '{"files": [[1, 2]]}', "intent.json is damaged"),
    ],
)
def test_a_damaged_record_gets_one_warning_and_costs_no_power(table, name, text, said):
    table("detailed -H ash -m 3 --dice 4,4")
    table.write(f".mistroll/{name}", text)
    assert said in table.warning("spend --discover x")
    assert table.warning("spend --discover y") == ""


def test_a_damaged_value_of_1_0s_state_costs_only_itself(bare, monkeypatch):
    opened("format-1", monkeypatch)
    STATE.write_text(json.dumps(json.loads(STATE.read_text()) | {"defaults": {"hero": 3}}))
    assert "'defaults' is damaged" in bare.warning("quick")
    assert bare.warning("quick") == "" and bare("spend -H oda -s hurt-max")["spent"] == 1


@pytest.mark.parametrize("name", ["later", "scene later", "init"])
def test_a_line_with_an_unknown_command_needs_a_newer_release(table, name):
    table("quick One -H ash -t vain")
    table("quick Two -H bea")
    one, two = JOURNAL.read_bytes().splitlines(keepends=True)
    JOURNAL.write_bytes(one + two.replace(b'"quick"', json.dumps(name).encode()))
    messages = [table.warning(line) for line in ("log", "log --last 1", "recap")]
    messages += [table.refusal(line) for line in ("undo", "undo --skip", "amend -m 1")]
    for message in messages:
        assert "needs a newer release" in message
        assert "damaged" not in message and "empty" not in message and "--skip" not in message
    table("quick Three -H ash")
    assert table("undo")["undone"]["action"] == "Three"
    assert actions(table) == ["One"]


@pytest.mark.parametrize(
    "damage", [(b'"outcome"', b'"result"'), (b'"quick"', b"7"), (b'"report":', b"")]
)
def test_undo_and_amend_do_not_step_over_a_line_that_cannot_be_read(table, damage):
    table("quick One -H ash -t vain")
    table("quick Two -H bea")
    one, two = JOURNAL.read_bytes().splitlines(keepends=True)
    JOURNAL.write_bytes(one + two.replace(*damage))
    table.lines("log")  # A reader rebuilds the cache, which would otherwise count as a change.
    assert "line 2 of the journal" in table.refusal("amend -m 1")
    assert "undo --skip" in table.refusal("undo")
    assert "cannot be read" in table.text("undo --skip")
    assert table("undo")["undone"]["action"] == "One"


def test_conflict_markers_in_the_journal_are_named_and_both_sides_stand(table):
    table("quick One")
    table("quick Two")
    one, two = JOURNAL.read_bytes().splitlines(keepends=True)
    JOURNAL.write_bytes(b"<<<<<<< HEAD\n" + one + b"=======\n" + two + b">>>>>>> main\n")
    assert "journal.jsonl:3: this line is a conflict marker" in table.warning("log")
    assert actions(table) == ["One", "Two"]
    assert table("undo")["undone"]["action"] == "Two"


@pytest.mark.parametrize("path", [STATE, JOURNAL])
def test_records_of_a_newer_release_are_refused(table, path):
    table("quick")
    path.write_text('{"format": 3}\n')
    assert "newer release" in table.refusal("quick")


def test_a_save_of_1_0_that_was_killed_is_rolled_back(bare, monkeypatch):
    opened("format-1", monkeypatch)
    whole = JOURNAL.read_bytes()
    logged = bare.lines("log")
    cut = whole.rindex(b"\n", 0, -1) + 1
    JOURNAL.write_bytes(whole[:cut])
    plan = {"files": [["sheets/oda.yaml", 1]], "journal": [cut, whole[cut:].decode("latin-1")]}
    Path(".mistroll/plan.json").write_text(json.dumps(plan))
    assert bare.lines("log") == logged


JUNK = [
    None,
    True,
    -1,
    7,
    10**30,
    1.5,
    "",
    "x",
    "\0",
    "\ud800",
    "../x",
    [],
    [[]],
    [1, 2],
    {},
    {"a": 1},
]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("stored", sorted(path.name for path in TESTS.glob("format-*")))
@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 2))))
def test_no_shape_of_the_records_gives_a_traceback(bare, monkeypatch, stored, seed):
    random = Random(seed)
    for attempt in range(12):
        shutil.copytree(TESTS / stored, bare.folder / str(attempt))
        monkeypatch.chdir(bare.folder / str(attempt))
        lines = [json.loads(line) for line in JOURNAL.read_text().splitlines()]
        del lines[random.randint(1, len(lines)) :]
        plan = {"files": [["sheets/oda.yaml", 1]], "removed": [], "added": "x\n"}
        state = json.loads(STATE.read_text())
        for record in (lines[-1], lines[-1], random.choice(lines), state, plan):
            holder, key = random.choice(list(places(record)))
            if random.random() < 0.2:
                del holder[key]
            else:
                holder[key] = json.loads(json.dumps(random.choice(JUNK)))
        JOURNAL.write_text("".join(json.dumps(line) + "\n" for line in lines))
        STATE.write_text(json.dumps(state))
        Path(".mistroll", random.choice(["plan.json", "intent.json"])).write_text(json.dumps(plan))
        for sheet in Path("sheets").glob("*.yaml") if attempt % 2 else ():
            sheet.write_bytes(b"# by hand\n" + sheet.read_bytes())
        for line in (
            "log",
            "log --format markdown -H oda",
            "amend -m 1 --dry-run",
            "undo --dry-run",
            "push --dry-run",
            "spend -s hurt-max --dry-run",
            "reaction --dry-run",
            "use",
            "quick",
        ):
            status, _, err = bare.attempt(line)
            assert status == 0 or err


def test_a_cache_that_shrinks_keeps_nothing_of_the_longer_one(mill):
    cache = mill.folder / ".mistroll/cache.json"
    mill("detailed -H ash -t hatchet --dice 5,5")
    longer = len(cache.read_bytes())
    mill("undo")
    assert json.loads(cache.read_bytes()) and len(cache.read_bytes()) < longer
