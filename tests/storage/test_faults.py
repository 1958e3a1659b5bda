"""What other programs leave in a campaign's folder, and output that fails."""

import json

import pytest

from mistroll.cli.completion import offers
from mistroll.cli.console import new_console


@pytest.mark.parametrize(
    "text", ["name: site\nservices: {web: {}}\n", "Title: x\non: push\n", "a: 1"]
)
def test_another_programs_file_is_found_only_by_its_whole_name(bare, text):
    bare.write("docker-compose.yml", text)
    assert "docker" not in bare.refusal("mark doc -s tired-1")
    assert "docker" not in bare.text("list") and offers("show do", "", new_console()) == []
    assert "kind:" in bare.warning("show docker-compose")
    assert "kind:" in bare.warning("show docker-compose.yml")
    bare.write("doctor", "name: Doc\n")
    assert bare("mark doc -s tired-1")["sheets"] == ["Doc"]


def test_a_foreign_file_that_fits_better_does_not_hide_a_sheet(bare):
    bare.write("doc-site", "nav: []\n")
    bare.write("doctor", "rating: 2\nmine: 1\n")
    assert bare("show doc")["name"] == "doctor"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("name: Bo\n<<<<<<< HEAD\ntags: [a]\n=======\ntags: [b]\n>>>>>>> main\n", 2),
        ("tags: [a,\r\n<<<<<<< HEAD\r\n b,\r\n=======\r\n c,\r\n>>>>>>> main\r\n]", 2),
        ("name: Bo\ntags: [a]\n>>>>>>> main\n", 3),
    ],
)
def test_conflict_markers_are_named(bare, text, line):
    bare.write("bo", text.encode())
    assert f"bo.yaml:{line}: this is a conflict marker" in bare.refusal("show bo")


@pytest.mark.parametrize(
    "mark",
    [
        " (laptop's conflicted copy 2026-01-02)",
        " (conflicted copy 2026-01-02 101500)",
        ".sync-conflict-20260102-101500-ABCDEFG",
        "_conflict-20260102-101500",
    ],
)
def test_a_syncs_conflicted_copy_is_named_and_is_not_played(play, mark):
    play.write("mistroll", "")
    play.write(f"boar{mark}.yaml", "name: Other\n")
    said = f"boar{mark}.yaml:1: this is a sync's conflicted copy of boar.yaml"
    assert said in play.warning("quick -c boa") and said in play.warning("list")
    assert mark not in play.text("list") and "conflicted copy of" in play.text("validate")
    play.write(f".mistroll/journal{mark}.jsonl", "")
    assert "at the end of the journal" in play.warning("quick")


@pytest.mark.parametrize(
    "text",
    ["format: '2'", "Format: 2", "\ufeffformat: 2", "{format: 2}", "format: 2".encode("utf-16")],
)
def test_a_newer_campaign_is_refused_however_it_is_spelled(bare, text):
    bare.write("mistroll", text)
    assert "newer release" in bare.refusal("quick") and "newer release" in bare.refusal("init")


def test_a_wrong_value_in_a_campaigns_file_is_a_warning(bare):
    bare.write("mistroll", "format: two")
    assert "mistroll.yaml:1: " in bare.warning("quick")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("format: 1\nrules:\n\tdoubles: false\n", 3),
        ("format: [", 1),
        ("<<<<<<< HEAD\nformat: 1", 1),
        ("library: a\nlibrary: b\n", 2),
        (b"format: 1\0", 1),
    ],
)
def test_settings_that_cannot_be_read_stop_play_until_they_are_corrected(play, text, line):
    play.write("mistroll", text)
    assert play.refusal("quick -H ash").count(f"mistroll.yaml:{line}: ") == 1
    assert f"mistroll.yaml:{line}: " in play.warning("show ash")
    play.write("mistroll", "# nothing yet\n")
    assert play.warning("quick -H ash") == ""


@pytest.mark.parametrize(
    "line",
    [
        "quick --dry-run",
        "quick --times 5",
        "quick --times 5 --each",
        "draw oracle",
        "draw oracle --dice 3,4",
        "roll d6 --log",
        "amend -m 1",
        "undo",
        "mark ash -s hurt-1",
        "mark of-the-library -s hurt-1",
        "new hero Cy",
        "init",
        "show ash -o ash.md",
    ],
)
def test_nothing_is_rolled_or_written_with_broken_settings(play, line):
    play.write("mistroll", "")
    play("quick")
    play.write("mistroll", "format: 1\nrules:\n\tdoubles: false\n")
    said = play.refusal(line)
    assert "mistroll.yaml:3: " in said
    assert "Nothing is rolled or written" in said


@pytest.mark.unix("/dev/full")
def test_a_save_whose_output_fails_says_that_it_was_saved(play):
    play.write("run.txt", "mark ash -s tired-1\nmark ash -s tired-3\n")
    with open("/dev/full", "w") as full:
        for line, status in (("mark ash -s hurt-1", 0), ("batch run.txt --keep-going", 1)):
            process = play.spawn(line, stdout=full)
            assert "saved, but could not be shown" in process.communicate()[1]
            assert process.returncode == status
        process = play.spawn("quick -H bea -t +brawney", stderr=full)
        assert "Bea" in process.communicate()[0] and process.returncode == 0
    assert play.marks("ash") == {"hurt": [1], "tired": [1]}


def test_every_line_of_a_json_batch_is_json(play):
    lines = ["quick -H ash --with bea -t hatchet", "quick --help", "help", "--version", "ladder"]
    play.write("run.txt", "\n".join([*lines, "completions zsh", "schema", "__complete a b"]))
    printed = list(
        map(json.loads, play.attempt("batch run.txt --json --keep-going")[1].splitlines())
    )
    assert len(printed) == 8 and "--burn" in printed[1]["help"]
    assert (printed[0]["code"], printed[0]["choices"]) == (
        "ambiguous",
        ["ash/hatchet", "bea/hatchet"],
    )


@pytest.mark.parametrize("start", ["1.", "12)", "-", "+"])
def test_text_that_looks_like_a_list_stays_text_in_markdown(bare, start):
    bare.write("cy", json.dumps({"threats": [{"name": "T", "consequences": [f"{start} Ouch"]}]}))
    assert f"\n- {start[:-1]}\\{start[-1]} Ouch" in bare.text("show cy --format markdown")


def test_settings_of_which_no_key_can_be_read_refuse_a_roll(play):
    play.write("mistroll", "library: a\nlibraries: b\nrules: {doubles: false}\n")
    assert "mistroll.yaml:2" in play.refusal("quick -H ash")
