"""A sheet has one identity, and no other sheet takes its place in silence."""

import builtins
import io
import os
from pathlib import Path

import pytest

from mistroll.storage import paths

TOM = "kind: hero\nname: Tom\ntags: [axe]\n"


@pytest.fixture
def caseless(bare, monkeypatch):
    """A player in a campaign on a disk that ignores case, imitated where the real one does not."""
    bare.write("mistroll", "")
    if os.path.exists("MISTROLL.YAML"):
        return bare
    listdir = os.listdir
    top = bare.folder.parent

    def on_disk(path):
        if not isinstance(path, str | Path) or not Path(path).is_relative_to(top):
            return path
        found = top
        for part in Path(path).relative_to(top).parts:
            try:
                found /= next(each for each in listdir(found) if each.lower() == part.lower())
            except (OSError, StopIteration):
                found /= part
        return str(found)

    def ignoring_case(call, places):
        return lambda *args, **options: call(
            *map(on_disk, args[:places]), *args[places:], **options
        )

    names = ["stat", "lstat", "open", "listdir", "access", "unlink", "mkdir", "replace", "rename"]
    for module, name in [(builtins, "open"), (io, "open"), *((os, each) for each in names)]:
        places = 2 if name in ("replace", "rename") else 1
        monkeypatch.setattr(module, name, ignoring_case(getattr(module, name), places))
    return bare


@pytest.mark.parametrize("written", ["Tom", "TOM.yaml", "../Sheets/Tom"])
def test_every_spelling_of_a_file_is_one_hero(caseless, written):
    caseless.write("sheets/tom", TOM)
    caseless.write("sheets/yard", f"kind: scene\nname: Yard\nheroes: [{written}]\n")
    caseless("scene start yard")
    caseless("detailed -t axe --dice 5,5")
    changes = caseless("spend -H tom -s ready-1")["changes"]
    assert {each["file"] for each in changes} == {"sheets/tom.yaml"}
    assert caseless("mark SHEETS/Tom.YAML -s hurt-1")["changes"][0]["file"] == "sheets/tom.yaml"


def test_a_campaign_named_in_another_case_keeps_its_ids(caseless, monkeypatch):
    caseless.write("Sheets/Tom", TOM)
    monkeypatch.setenv("MISTROLL_CAMPAIGN", str(caseless.folder.with_name("TABLE")))
    for name in ("tom", "sheets/tom.yaml"):
        assert caseless(f"mark {name} -s hurt-1")["changes"][0]["file"] == "Sheets/Tom.yaml"


def test_a_journal_with_both_spellings_opens(caseless):
    caseless.write("tom", TOM)
    caseless("use -H tom")
    caseless("mark tom -s hurt-1")
    journal = caseless.folder / ".mistroll" / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b"tom.yaml", b"Tom.yaml"))
    assert caseless("mark -s tired-1")["changes"][0]["file"] == "tom.yaml"
    assert len(caseless.lines("log")) == 3
    caseless("undo")
    caseless("undo")
    assert caseless.read("tom") == TOM and "tom.yaml" in os.listdir()


def test_names_that_differ_in_case_stay_apart_on_a_disk_that_keeps_them_apart(bare):
    files = [bare.write(name, TOM) for name in ("tom.yaml", "TOM.YAML")]
    assert {paths.real_path(each).name for each in files} == set(os.listdir())


@pytest.fixture
def thicket(bare):
    bare.write("mistroll", "")
    bare.write("sheets/tom", TOM)
    bare.write("sheets/foes/boar-king", "name: Old Tusker\nlimits: {harm: 6}\n")

    def listing(name):
        bare.write("sheets/thicket", f"kind: scene\nheroes: [tom]\nchallenges: [{name}]\n")
        return bare

    return listing


DOUBTFUL = [
    ("boar", "not a sheet's whole name, so Old Tusker is used"),
    ("tusker", "write 'boar-king'"),
    ("market-guard", "the bundled example"),
]


@pytest.mark.parametrize(("name", "said"), DOUBTFUL)
def test_a_doubtful_member_loads_with_a_warning(thicket, name, said):
    play = thicket(name)
    assert said in play("validate")["problems"][0]["message"]
    assert said in play.warning("scene start thicket")
    assert "challenges: []" not in play.read("sheets/thicket")


@pytest.mark.parametrize("name", ["boar-king", "Boar King", "old tusker", "foes/boar-king.yaml"])
def test_a_whole_name_gets_no_warning(thicket, name):
    assert thicket(name).warning("scene start thicket") == ""


def test_an_example_as_a_fellowship_is_doubtful_only_on_a_campaigns_own_sheet(bare):
    bare.write("tom", f"{TOM}fellowship: ferry-company\n")
    assert bare.warning("quick -H tom") == ""
    bare.write("mistroll", "")
    assert "In Tom, 'ferry-company' is no sheet of this campaign" in bare.warning("quick -H tom")
    assert bare.warning("quick -H wren") == ""
