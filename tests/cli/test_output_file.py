import errno
import json
import os
import stat
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

import mistroll
from mistroll.cli import output_file

LINES = ["show ash --format html", "recap", "log --format markdown", "export boar", "schema"]


@pytest.mark.parametrize("line", LINES)
def test_the_file_gets_what_stdout_would(mill, line):
    mill("note Zoë")
    assert mill.text(f"{line} -o out.txt") == ""
    assert (mill.folder / "out.txt").read_bytes().decode() == mill.text(line).replace("\r", "")


def test_the_suffix_selects_the_format(play):
    play.text("show ash -o ash.html")
    play.text("show ash -o plain.html --format text")
    assert (play.folder / "ash.html").read_text("utf-8").startswith("<!doctype html>")
    assert (play.folder / "plain.html").read_text("utf-8").startswith("Ash")


@pytest.mark.parametrize(
    "path",
    ["boar.yaml", "new.YML", ".mistroll/journal.jsonl", ".git/config", "../state/mistroll/x"],
)
def test_a_sheet_or_a_record_is_never_overwritten(mill, path):
    assert "never overwrites" in mill.refusal(f"show ash -o {path}")


@pytest.mark.unix("symbolic links")
def test_a_link_to_a_sheet_is_not_followed(play):
    (play.folder / "page.html").symlink_to("boar.yaml")
    assert "never overwrites" in play.refusal("show ash -o page.html")


def test_a_sheet_with_another_suffix_is_not_overwritten(play):
    play.write("odd.txt", "name: Odd\n")
    assert "never overwrites" in play.refusal("show ./odd.txt -o odd.txt")


def test_a_refusal_leaves_the_file_alone(play):
    play.write("page.html", "kept")
    play.refusal("show nobody -o page.html")
    assert "Cannot write" in play.refusal("show ash -o no/such/folder.html")


@pytest.mark.parametrize("line", ["show ash", "recap", "log"])
def test_run_writes_no_file(mill, line):
    with pytest.raises(mistroll.Refusal, match="--output cannot be used"):
        mistroll.run(mistroll.Campaign(mill.folder), f"{line} -o out.txt")


@pytest.mark.parametrize("flag", ["-o " + "x" * 300, "-o .", "-o ''", "--get ''"])
def test_output_that_cannot_be_written_saves_no_roll(play, flag):
    play.refusal(f"q ash reckless {flag}", status=2 if "''" in flag else 1)


def test_a_name_that_ends_in_json_gets_json(play):
    play.text("q ash 3,4 -o roll.json")
    assert json.loads((play.folder / "roll.json").read_bytes())["total"] == 7


def test_an_outcome_with_the_name_of_a_column_gets_its_own_column(bare):
    bare.write("tables/rooms.md", "# Furniture\n- table\n- saved\n- chair\n- bed\n")
    header, row = bare.text("draw furniture --odds --format csv").splitlines()
    cells = dict(zip(header.split(","), row.split(","), strict=True))
    assert (cells["table"], cells["saved"]) == ("Furniture", "false")
    assert [cells[each] for each in ("chances_table", "chances_saved", "chair")] == ["0.25"] * 3


def test_a_suffix_that_the_command_cannot_honour_gets_a_warning(play):
    assert "has no csv, so ash.csv gets text" in play.warning("show ash -o ash.csv")
    assert play.warning("show ash -o ash.txt") == play.warning("show ash -o ash.md") == ""


def backups(player):
    return {path.name: path.read_text("utf-8") for path in player.folder.glob("*.bak*")}


def test_a_file_of_the_users_is_kept_as_a_backup(play):
    notes = play.write("notes.md", "My plans.")
    assert "kept as notes.md.bak." in play.warning("show ash -o notes.md")
    assert play.warning("show bea -o notes.md") == ""
    edited = notes.read_text("utf-8").replace("Bea", "Bee")
    play.write("notes.md", edited.encode())
    assert "kept as notes.md.bak.2." in play.warning("show ash -o notes.md")
    assert backups(play) == {"notes.md.bak": "My plans.", "notes.md.bak.2": edited}
    assert "Ash" in notes.read_text("utf-8")


def test_an_empty_file_or_earlier_output_needs_no_backup(play):
    play.write("empty.csv", "")
    for name in ("empty.csv", "new.csv", "./new.csv", "empty.csv"):
        assert play.warning(f"roll d100 -o {name}") == ""
    assert backups(play) == {}


@pytest.mark.unix("hard links")
def test_a_hard_link_to_a_sheet_is_not_written_through(play):
    before = play.read("boar")
    os.link(play.folder / "boar.yaml", play.folder / "page.md")
    play.text("show ash -o page.md")
    assert play.read("boar") == before
    assert "Ash" in (play.folder / "page.md").read_text("utf-8")


@pytest.mark.unix("modes")
def test_a_symbolic_link_is_followed_and_the_mode_is_kept(play):
    secret = play.write("vault/secret.md", "Mine.")
    secret.chmod(0o600)
    (play.folder / "link.md").symlink_to(secret)
    assert "vault/secret.md.bak" in play.warning("show ash -o link.md")
    assert (play.folder / "link.md").is_symlink() and "Ash" in secret.read_text("utf-8")
    assert [stat.S_IMODE(each.stat().st_mode) for each in secret.parent.iterdir()] == [0o600] * 2


@pytest.mark.unix("named pipes")
def test_a_pipe_is_written_directly(bare):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    bare.text("roll 7 --get total -o pipe")
    assert os.read(reader, 100) == b"7\n"
    os.close(reader)
    assert Path("pipe").is_fifo()


@pytest.mark.unix("/dev/fd")
def test_a_descriptor_that_leads_to_a_file_is_added_to(bare):
    log = bare.write("all.txt", "earlier\n")
    with log.open("a") as file:
        Path("stdout").symlink_to(f"/dev/fd/{file.fileno()}")
        bare.text("roll 7 --get total -o stdout")
    assert (log.read_text(), backups(bare)) == ("earlier\n7\n", {})


class Crash(BaseException):
    """The process is gone, so no later call reaches the disk."""


class Faults:
    """Counts the calls by which `-o` uses the disk, and fails the chosen one."""

    def __init__(self, patch, failing_call, error):
        self.calls = []
        self._failing_call = failing_call
        self._error = error
        for name in ("replace", "unlink", "fsync", "chmod", "fchmod", "mkdir"):
            if hasattr(os, name):
                patch.setattr(os, name, self._wrapped(name, getattr(os, name)))
        patch.setattr(Path, "write_bytes", self._wrapped("record", Path.write_bytes))
        patch.setattr(output_file, "open", self._wrapped("open", open), raising=False)
        patch.setattr(output_file, "_BYTES_AT_ONCE", 5)
        pieces = output_file._pieces
        copy = self._wrapped("copy", bytes)
        patch.setattr(output_file, "_pieces", lambda file: map(copy, pieces(file)))

    def _wrapped(self, name, function):
        def call(*args, **options):
            self.calls.append(name)
            is_dead = self._error is Crash and len(self.calls) > self._failing_call
            if is_dead or len(self.calls) == self._failing_call:
                raise self._error(errno.ENOSPC, "No space left on device")
            return function(*args, **options)

        return call


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt, Crash])
def test_a_failure_at_any_step_leaves_the_old_file_or_its_backup_whole(bare, monkeypatch, error):
    old = b"My plans, at length."
    new = b"1234567\n"
    failed_in = set()
    bare.text("roll 1 -o first.txt")  # This makes the state folder, so each run has the same steps.
    for step in count(1):
        notes = bare.write(f"{step}/notes.txt", old)
        backup = notes.with_name("notes.txt.bak")
        status = None
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt, Crash):
            faults = Faults(patch, step, error)
            status, _, err = bare.attempt(f"roll 1234567 --dry-run --get total -o {step}/notes.txt")
        content = notes.read_bytes()
        assert content == old or (content, backup.read_bytes()) == (new, old)
        if error is OSError:
            assert status == (0 if content == new else 1)
            assert content == new or "no space left" in err
            assert not backup.exists() or backup.read_bytes() == old
        if len(faults.calls) < step:
            break
        failed_in.add(faults.calls[step - 1])
        if error is not Crash and faults.calls[step - 1] != "unlink":
            assert set(notes.parent.iterdir()) <= {notes, backup}
    assert content == new
    assert failed_in >= {"open", "copy", "fsync", "replace", "record"}


def test_printed_cards_have_no_empty_heading(play):
    assert "<h2> <small></small>" not in play.text("show boar crow --format cards")
