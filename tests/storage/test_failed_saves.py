"""A save that fails says what became of it, and blocks no unrelated work."""

import builtins
import errno
import io
import json
import os
import shutil
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from mistroll import Campaign, Refusal
from mistroll.storage import commit
from mistroll.storage.commit import Write
from mistroll.storage.paths import Paths

CALLS = ["open", "mkdir", "rename", "replace", "unlink", "fsync"]
OLD = {"a.yaml": b"old a", "gone.yaml": b"old gone", "b.yaml": b"old b", "journal.jsonl": b"{}\n"}
NEW = {"a.yaml": b"new a", "made.yaml": b"made", "b.yaml": b"new b", "journal.jsonl": b"{}\n[1]\n"}


@contextmanager
def failing(fails):
    """Fails each call to the disk for which `fails(number, name, arguments)` is true."""
    numbers = count()
    failed = []

    def wrapped(name, call):
        def attempt(*arguments, **options):
            if fails(number := next(numbers), name, arguments):
                failed.append(number)
                raise OSError(errno.EIO, "Input/output error", str(arguments[0]))
            return call(*arguments, **options)

        return attempt

    with pytest.MonkeyPatch.context() as patch:
        for module, name in [(builtins, "open"), (io, "open"), *((os, each) for each in CALLS)]:
            patch.setattr(module, name, wrapped(name, getattr(module, name)))
        yield failed


def contents(root):
    return {p.name: p.read_bytes() for p in root.rglob("*") if p.is_file()}


def visible(root):
    return {name: text for name, text in contents(root).items() if name in OLD | NEW}


def attempt_a_save(folder, fails):
    """Checks one save's message against the disk. Returns the outcome and the failed calls."""
    shutil.rmtree(folder, ignore_errors=True)
    one, two = (Paths(folder / name, folder / name, folder / "home") for name in ("one", "two"))
    for each in (one.records, two.root, one.home):
        each.mkdir(parents=True)
    for name, text in OLD.items():
        (one.journal if name == "journal.jsonl" else one.root / name).write_bytes(text)
    names = ["a.yaml", "made.yaml", "gone.yaml", "b.yaml"]
    writes = [Write(one.root / name, OLD.get(name), NEW.get(name)) for name in names]
    outcome = "saved"
    with failing(fails) as failed:
        try:
            commit.commit(one, writes, b"[1]\n")
        except Refusal as refusal:
            outcome = str(refusal).partition("input/output error. ")[2]
    if outcome in ("saved", commit.NOT_SAVED):
        assert visible(one.root) == (NEW if outcome == "saved" else OLD)
    with failing(lambda _, __, arguments: str(arguments[0]).startswith(str(one.root))):
        assert commit.recover(two)[0] == []
        commit.commit(two, [Write(two.root / "c.yaml", None, b"c")], b"[2]\n")
    assert contents(two.root) == {"c.yaml": b"c", "journal.jsonl": b"[2]\n"}
    assert commit.recover(two) == ([], {})
    assert visible(one.root) == (NEW if outcome in ("saved", commit.TO_BE_FINISHED) else OLD)
    assert all(name.endswith(".mistroll-new") for name in contents(one.root).keys() - (OLD | NEW))
    assert contents(one.home) == {}
    return outcome, failed


@pytest.mark.parametrize("lasts", [False, True])
def test_a_failure_at_any_step_of_a_save_and_its_rollback_is_told_truly(
    tmp_path, monkeypatch, lasts
):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    outcomes = set()
    for first in count():
        for second in count(first + 1):

            def fails(number, *_, first=first, second=second):
                return number in (first, second) or (lasts and number > second)

            outcome, failed = attempt_a_save(tmp_path / "disk", fails)
            outcomes.add(outcome)
            if second not in failed:
                break
        if not failed:
            break
    assert first > 20
    assert outcomes == {"saved", commit.NOT_SAVED, commit.TO_BE_DROPPED, commit.TO_BE_FINISHED}


def test_a_save_that_cannot_be_finished_stops_only_its_campaign_and_its_files(play, monkeypatch):
    def is_stuck(_, name, arguments):
        target = Path(str(arguments[-1])).name
        return (name, target) in [("replace", "bea.yaml"), ("rename", "plan.json")]

    for name in ("one", "two"):
        play.write(f"{name}/mistroll.yaml", "")
    with failing(is_stuck):
        monkeypatch.chdir("one")
        said = play.attempt("mark ../ash.yaml ../bea.yaml -s hurt-1")[2]
        assert "unfinished" in said and "Nothing was saved" not in said
        said = play.attempt("quick")[2]
        assert "bea.yaml" in said and "intent.json away" in said
        monkeypatch.chdir("../two")
        assert play.warning("mark ../boar.yaml -s hurt-1") == ""
        for line in ("mark ../bea.yaml -s slow-1", "quick -H ../ash.yaml --dry-run"):
            assert "intent.json away" in play.refusal(line)
    assert "hurt" in play.marks("../bea.yaml") and "hurt" in play.marks("../ash.yaml")
    monkeypatch.chdir("../one")
    assert [each["command"] for each in play.lines("log")] == ["mark"]


def test_a_file_that_an_unfinished_save_will_create_is_not_taken(bare, monkeypatch):
    for name in ("one", "two"):
        bare.write(f"{name}/mistroll.yaml", "")
    with failing(
        lambda _, name, args: (
            name == "replace" or (str(args[-1]).endswith("plan.json") and name == "rename")
        )
    ):
        monkeypatch.chdir("one")
        assert "unfinished" in bare.attempt("new hero First -o ../cy.yaml")[2]
        monkeypatch.chdir("../two")
        assert "interrupted save" in bare.refusal("new hero Second -o ../cy.yaml")
    assert bare("show ../cy.yaml")["name"] == "First"


def test_what_release_1_1_left_after_an_impossible_path_blocks_no_more(bare, monkeypatch):
    for name in ("one", "two"):
        bare.write(f"{name}/mistroll.yaml", "")
    plan = {"files": [[f"{'x' * 300}/y.yaml", None]], "removed": [], "added": ""}
    records = bare.write("one/.mistroll/plan.json", json.dumps(plan)).parent
    (records / "intent.json").mkdir()
    bare.write("../state/mistroll/unfinished.txt", os.fsencode(records))
    monkeypatch.chdir("two")
    assert bare("quick")["saved"]
    monkeypatch.chdir("../one")
    assert "intent.json away" in bare.attempt("quick")[2]
    (records / "intent.json").rmdir()
    assert bare("quick")["saved"]


@pytest.mark.parametrize("dry", ["", " --dry-run"])
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("new hero Y -o .mistroll/intent.json/", "not for sheets"),
        ("new hero Y -o deep/.GIT/hooks/y", "not for sheets"),
        ("init .git", "not for sheets"),
        ("mark .git/cy.yaml -s hurt-1", "not for sheets"),
        (f"new hero Y -o new/{'x' * 300}/", "shorter"),
        (f"new hero Y -o {'x' * 300}", "shorter"),
        (f"init {'x' * 300}", "shorter"),
        ("new hero Y -o mistroll.yaml/y", "is not a folder"),
    ],
)
def test_a_place_that_cannot_hold_a_sheet_is_refused(bare, line, said, dry):
    bare.write("mistroll", "")
    bare.write(".git/cy.yaml", "name: Cy\n")
    assert said in bare.refusal(line + dry)
    assert bare("quick")["saved"]


@pytest.mark.unix("symlinks")
def test_a_link_does_not_lead_a_sheet_into_the_records(bare):
    bare("init")
    bare("quick")
    os.symlink(".mistroll", "link")
    assert "not for sheets" in bare.refusal("new hero Y -o link/")


def test_only_a_confined_campaign_refuses_every_hidden_folder(bare):
    table = Campaign.create(".games/one")
    with pytest.raises(Refusal, match="hidden folder"):
        table.new("hero", "Y", output=".github/")
    assert table.new("hero", "Y")["written"] == ["sheets/y.yaml"]
    assert bare("new hero Z -o .drafts/")["written"] == [".drafts/z.yaml"]


def test_the_journal_is_flushed_with_its_new_line(bare, monkeypatch):
    bare("init")
    bare("quick")
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor)))
    bare("quick")
    journal = os.stat(".mistroll/journal.jsonl")
    assert (journal.st_ino, journal.st_size) in [(each.st_ino, each.st_size) for each in flushed]


@pytest.mark.unix("file modes")
def test_a_removed_file_has_its_mode_again_after_a_rollback(play):
    crow = play.folder / "crow.yaml"
    crow.chmod(0o600)
    with failing(lambda _, name, args: name == "replace" and str(args[-1]).endswith("state.json")):
        assert commit.NOT_SAVED in play.attempt("delete crow")[2]
    assert crow.stat().st_mode & 0o777 == 0o600
