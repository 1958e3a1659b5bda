"""Importing a file of notes whose sheets exist already."""

import json
import re
from random import Random

import pytest

EEL = "## Eel\nLimits: Harm 3\nTags: slick hide, poison fang\n"
HERON = "\n## Heron\nLimits: Harm 2\n"
STRONGER = EEL.replace("Harm 3", "Harm 4")


@pytest.fixture
def fen(play):
    """A campaign that has imported an eel and a heron."""
    play.write("mistroll", "")
    play.write("fen.md", EEL + HERON)
    play("import fen.md")
    return play


def sheets(player):
    return {path: content for path, content in player.files().items() if path.suffix == ".yaml"}


def outcomes(report):
    return {sheet["name"]: sheet["outcome"] for sheet in report["sheets"]}


def harm(player, sheet="eel"):
    return player(f"show {sheet}")["limits"]["Harm"]["max"]


def choices(player, line):
    return re.findall(r"(?m)^ +mistroll (.*)", player.refusal(line))


def test_the_notes_change_the_sheet_and_play_stays_and_undo_takes_it_back(fen):
    fen("mark eel -s wounded-2 --hide 'poison fang' --scratch 'slick hide'")
    fen.write("sheets/eel", "# mine\n" + fen.read("sheets/eel").replace("3", "3   # tough"))
    before = sheets(fen)
    played = fen.read("sheets/eel")
    fen.write("fen.md", STRONGER + HERON + "\n## Toad\nLimits: Harm 1\n")
    for _ in range(2):
        report = fen("import fen.md")
        assert outcomes(report) == {"Eel": "updated", "Toad": "new", "Heron": "unchanged"}
        assert fen.read("sheets/eel") == played.replace("3", "4")
        fen("undo")
        assert sheets(fen) == before


def test_the_card_says_what_was_new_updated_unchanged_or_gone(fen):
    fen.write("fen.md", EEL + HERON + "\n## Toad\nLimits: Harm 1\n")
    fen("import fen.md")
    fen.write("fen.md", STRONGER + HERON + "\n## Newt\nLimits: Harm 1\n")
    card = fen.text("import fen.md")
    for said in ("updated: limits", "· new", "Unchanged: Heron", "Gone from the notes: Toad"):
        assert said in card
    assert harm(fen, "toad") == 1
    assert "No sheet changed" in fen.text("import fen.md")


@pytest.mark.parametrize(("choice", "tier"), [(0, 5), (1, 4)])
def test_a_change_on_both_sides_is_asked_once(fen, choice, tier):
    fen("mark eel --set limits.Harm.tier=5")
    fen.write("fen.md", STRONGER + HERON)
    assert "notes have 4, and the sheet has 5" in fen.refusal("import fen.md")
    fen(choices(fen, "import fen.md")[choice])
    fen("import fen.md")
    assert harm(fen) == tier


@pytest.mark.parametrize(("flags", "tier"), [("--yes", 5), ("--keep eel", 5), ("--take eel", 4)])
def test_a_flag_settles_a_whole_sheet(fen, flags, tier):
    fen("mark eel --set limits.Harm.tier=5")
    fen.write("fen.md", STRONGER + HERON)
    assert "no block" in fen.refusal("import fen.md --take eal")
    fen(f"import fen.md {flags}")
    assert harm(fen) == tier


@pytest.mark.parametrize("flag", ["", "--replace"])
@pytest.mark.parametrize(
    ("moved_to", "line", "file"),
    [
        (None, "rename eel Pike", "sheets/pike"),
        (None, "mark eel --set name=Pike", "sheets/eel"),
        ("sheets/foes/eel", None, "sheets/foes/eel"),
        ("sheets/pike", None, "sheets/pike"),
        ("sheets/foes/eel", "rename eel Pike", "sheets/foes/pike"),
        ("act-1/pike", "mark act-1/pike.yaml --set name=Pike", "act-1/pike"),
    ],
)
def test_a_moved_or_renamed_sheet_is_followed(fen, flag, moved_to, line, file):
    fen("mark eel -s wounded-2 --hide 'poison fang'")
    fen("new challenge Copy --from eel")
    if moved_to:
        fen.write(moved_to, fen.read("sheets/eel"))
        (fen.folder / "sheets/eel.yaml").unlink()
    if line:
        fen(line)
    name = fen(f"show {file}.yaml")["name"]
    for tier in (4, 5):
        fen.write("fen.md", EEL.replace("3", str(tier)) + HERON)
        assert fen(f"import fen.md {flag}")["written"][0] == f"{file}.yaml"
        shown = fen(f"show {file}.yaml")
        assert (shown["name"], shown["hidden"]) == (name, ["poison fang"])
        assert shown["limits"]["Harm"]["max"] == tier
        assert bool(shown["statuses"]) != bool(flag)


def test_a_block_that_takes_its_sheets_new_name_is_the_same_block(fen):
    fen("rename eel Pike")
    fen.write("fen.md", STRONGER.replace("Eel", "Pike") + HERON)
    report = fen("import fen.md")
    assert (outcomes(report)["Pike"], report["gone"], harm(fen, "pike")) == ("updated", [], 4)


@pytest.mark.parametrize("file", ["sheets/eel", "sheets/foes/old"])
def test_an_untraced_sheet_is_adopted_only_on_request(bare, file):
    bare.write("mistroll", "")
    played = "statuses: [wounded-2]\nscratched: [slick hide]\nhidden: [poison fang]  # ssh\n"
    bare.write(file, f"name: Eel\nlimits: {{Harm: 1, Bribe: 2}}\ntags: [slick hide, fin]\n{played}")
    bare.write("fen.md", EEL)
    assert "--adopt" in bare.refusal("import fen.md --yes")
    assert outcomes(bare(choices(bare, "import fen.md")[0])) == {"Eel": "adopted"}
    prepared = "name: Eel\nlimits: {Harm: 3}\ntags: [slick hide, poison fang]\n"
    assert bare.read(file) == prepared + played
    bare.write("fen.md", STRONGER)
    assert outcomes(bare("import fen.md")) == {"Eel": "updated"}


def test_a_sheet_of_other_notes_or_of_new_is_not_taken_for_the_blocks(fen):
    fen.write("other.md", STRONGER)
    assert "--adopt" in fen.refusal("import other.md")
    fen("delete eel")
    fen("new challenge Eel")
    assert "--adopt" in fen.refusal("import fen.md")


def test_a_deleted_sheet_comes_back_only_on_request(fen):
    fen("delete eel")
    for notes in (EEL + HERON, EEL + HERON.replace("2", "3"), EEL + HERON):
        fen.write("fen.md", notes)
        assert outcomes(fen("import fen.md"))["Eel"] == "deleted"
    assert outcomes(fen("import fen.md --take eel"))["Eel"] == "new"


def test_blocks_of_one_name_keep_their_own_sheets(fen):
    other = "\n## Eel\nLimits: Harm 1\n"
    fen.write("fen.md", other + "\n" + EEL + HERON)
    assert fen("import fen.md")["written"] == ["sheets/eel-2.yaml"]
    fen.write("fen.md", other + HERON)
    assert fen("import fen.md")["gone"] == [{"name": "Eel", "file": "sheets/eel.yaml"}]


def test_another_output_folder_gets_sheets_of_its_own(fen):
    assert len(fen("import fen.md -o spare")["written"]) == 2
    fen.write("fen.md", STRONGER + HERON)
    report = fen("import fen.md")
    assert (report["written"], report["gone"]) == (["sheets/eel.yaml"], [])
    assert fen("import fen.md -o spare")["written"] == ["spare/eel.yaml"]


def test_other_tools_files_are_not_imported_again(fen):
    fen.write("toad.json", json.dumps({"name": "Toad", "rating": 1}))
    assert fen("import toad.json")["sheets"][0]["given"] is None
    assert "exists already, so nothing" in fen.refusal("import toad.json --adopt")


def test_text_of_several_lines_is_updated(fen):
    for text in ("It sleeps.", "It wakes."):
        fen.write("fen.md", f"{EEL}Notes: {text}\n{HERON}")
        fen("import fen.md")
        assert fen("show eel")["notes"].endswith(text)


@pytest.fixture
def give_scene(fen):
    """Return a function that imports the eel, and a scene with the given challenges."""

    def give(*challenges):
        fen.write("fen.md", f"## Eel\nLimits: Harm 3\n## Bank\nFoes: {', '.join(challenges)}\n")
        fen("import fen.md")

    return give


def test_a_scene_in_the_notes_finds_a_renamed_foe(fen, give_scene):
    fen("rename eel Pike")
    give_scene("Eel")
    assert fen("show bank")["challenges"] == ["pike"]
    give_scene("Eel", "Eel")
    assert fen("show bank")["challenges"] == ["pike", "pike"]


def test_a_running_scene_counts_its_copies(fen, give_scene):
    give_scene("Eel", "Eel")
    fen("scene start bank -H ash")
    give_scene("Eel", "Eel", "Eel")
    assert len(fen("b")["challenges"]) == 3


PLAY = [
    "mark {} -s wounded-2",
    "mark {} -s +wary-1",
    "mark {} --hide 'poison fang'",
    "mark {} --scratch 'slick hide'",
    "mark {} --set limits.Harm.tier=5",
    "mark {} --set tags-='slick hide'",
    "mark {} --set name=Stranger",
    "detailed -H ash -c {} -t hatchet",
    "spend -s burned-1",
    "scene start Bank -H ash -c {0} -c {0}",
    "scene end",
    "rename {} Pike",
    "delete {} --force",
    "undo",
]


@pytest.mark.parametrize("seed", range(5))
def test_unchanged_notes_change_no_byte_after_any_play(fen, seed):
    random = Random(seed)
    fen("note Play begins.")
    played = 0
    for _ in range(12):
        line = random.choice(PLAY).format(random.choice(["eel", "eel", "heron", "pike"]))
        if line != "undo" or played:
            status, _, _ = fen.attempt(line)
            if status == 0:
                played += -1 if line == "undo" else 1
        before = fen.files()
        assert fen("import fen.md")["written"] == []
        assert fen.files() == before
    assert played
