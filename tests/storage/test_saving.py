"""What a save survives. These use real processes."""

import os
import shutil
import signal
import sys
import threading
from io import IOBase
from itertools import count
from traceback import walk_stack

import pytest
from folders import TESTS

from mistroll.cli.app import attempt
from mistroll.cli.console import new_console
from mistroll.storage import commit
from mistroll.storage.store import WAITING

# The calls that can change what is on disk. Between two of them, one kill is like another.
DISK_CALLS = {"open", "write", "flush", "truncate", "chmod", "mkdir", "rename", "replace", "unlink"}


def is_on_disk(function):
    is_of_files = function.__module__ in ("posix", "io") or isinstance(function.__self__, IOBase)
    return is_of_files and function.__name__ in DISK_CALLS


def is_committing(frame):
    return any(each.f_code.co_filename == commit.__file__ for each, _ in walk_stack(frame))


def killed_at(step, line):
    """Runs it in a child that gets kill -9 after the commit's nth step on disk, if it has one."""
    child = os.fork()
    if child:
        return os.waitpid(child, 0)[1] == signal.SIGKILL
    calls = count()

    def step_done():
        if next(calls) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def watch(frame, event, function):
        if event == "c_return" and is_on_disk(function) and is_committing(frame):
            step_done()

    try:
        sys.setprofile(watch)
        attempt(line.split(), new_console())
    finally:
        os._exit(0)


def complaints(process):
    """What it said on stderr, but for having had to wait on a busy machine."""
    return process.communicate()[1].replace(f"Warning: {WAITING}\n", "")


def test_twenty_commands_at_once_keep_twenty_updates(play):
    processes = [play.spawn(f"mark ash --backpack coin-{n}") for n in range(20)]
    assert [(complaints(each), each.returncode) for each in processes] == [("", 0)] * 20
    assert len(play("show ash")["backpack"]) == 2 + 20
    assert len(play.lines("log")) == 20


def test_two_campaigns_that_share_a_sheet_lose_nothing(play):
    processes = []
    for name in ("one", "two"):
        play.write(f"{name}/mistroll.yaml", "")
        play.write(f"{name}/run.txt", "mark ../ash.yaml --improve forester\n" * 30)
        processes.append(play.spawn("batch run.txt", cwd=name))
    assert [complaints(each) for each in processes] == ["", ""]
    assert play("show ash")["themes"][0]["improvements"] == 20


def test_two_users_of_one_campaign_lose_nothing(play):
    play.write("mistroll", "")
    play.write("run.txt", "mark ash --improve forester\n" * 30)
    homes = [os.environ | {"XDG_STATE_HOME": str(play.folder / f".{name}")} for name in "ab"]
    processes = [play.spawn("batch run.txt", env=env) for env in homes]
    assert [complaints(each) for each in processes] == ["", ""]
    assert play("show ash")["themes"][0]["improvements"] == 20


def test_a_hand_edit_after_a_crash_wins_over_the_interrupted_save(play, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", crash)
        play("mark ash bea -s hurt-1")
    play.write("bea", "name: Beatrix\n")
    assert "bea.yaml.unsaved" in play.warning("log")
    assert (play.read("bea"), play.marks("ash")) == ("name: Beatrix\n", {"hurt": [1]})


def test_a_sheet_that_changes_under_a_command_is_not_overwritten(play, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: play.write("bea", "name: Beatrix\n"))
    assert "changed while this command ran" in play.attempt("mark bea -s hurt-1")[2]
    assert (play.read("bea"), play.lines("log")) == ("name: Beatrix\n", [])


def test_a_campaign_of_format_1_opens_whole(bare, monkeypatch):
    shutil.copytree(TESTS / "format-1", "old")
    monkeypatch.chdir("old")
    assert "Discovered: it fears bells" in bare.text("log --format markdown")
    assert bare("spend -s hurt-max --dry-run")["spent"] == 1
    assert bare("amend -m 1 --dry-run")["total"] == 5
    for _ in bare.lines("log"):
        bare.text("undo")
    assert (
        bare.read("old/sheets/oda") == "themes: [{name: ferry, tags: [pole], weaknesses: [old]}]\n"
    )
    bare.write("old/mistroll", "format: 2\n")
    assert "newer release" in bare.refusal("quick")


def test_a_damaged_state_file_costs_only_the_defaults(play):
    play("use -H ash")
    next(play.folder.parent.rglob("state.json")).write_text('{"defa')
    assert "damaged" in play.warning("quick")
    assert play.warning("quick") == ""


@pytest.mark.unix("fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("line", ["mark ash bea -s hurt-1", "undo"])
def test_kill_9_at_any_point_leaves_sheets_and_journal_agreeing(play, line):
    play("quick")
    outcomes = set()
    for step in count():
        if line == "undo":
            play("mark ash bea -s hurt-1")
        was_killed = killed_at(step, line)
        marked = [name for name in ("ash", "bea") if "hurt" in play.marks(name)]
        logged = [entry["command"] for entry in play.lines("log")]
        assert (marked, logged) in (([], ["quick"]), (["ash", "bea"], ["quick", "mark"]))
        assert [path.name for path in play.files() if path.name.startswith(".")] == []
        if marked:
            play("undo")
        if not was_killed:
            break
        outcomes.add(bool(marked))
    assert step > 20 and outcomes == {True, False}


@pytest.mark.unix("fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_recovery_keeps_the_lines_that_a_sync_added_after_the_kill(play):
    play("quick Synced")
    journal = next(play.folder.parent.rglob("journal.jsonl"))
    theirs = journal.read_bytes()
    outcomes = set()
    for step in count():
        was_killed = killed_at(step, "mark ash bea -s hurt-1")
        with journal.open("ab") as file:
            file.write(theirs.replace(b'"id":"', b'"id":"%d-' % step))
        marked = [name for name in ("ash", "bea") if "hurt" in play.marks(name)]
        logged = [entry["command"] for entry in play.lines("log")]
        assert (logged.count("quick"), logged.count("mark") * 2) == (step + 2, len(marked))
        outcomes.add(bool(marked))
        if not was_killed:
            break
        if marked:
            play("undo")
            play("undo")
            play("quick Synced")
    assert outcomes == {True, False}


@pytest.mark.parametrize("room", [0, 60, 300, 900, "for half a line"])
def test_a_full_disk_changes_nothing_and_says_why(play, room):
    play("simple")
    if room == "for half a line":
        play("quick")
        play("quick")
        play("quick")
        room = next(play.folder.parent.rglob("journal.jsonl")).stat().st_size + 100
    before = play.files()

    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    process = play.spawn("mark bea ash -s hurt-1", preexec_fn=fill_the_disk, env=env)
    out, err = process.communicate()
    assert (process.returncode, out) == (1, "")
    assert "file too large. Nothing was saved" in err
    assert play.files() == before


def test_a_failed_rename_puts_back_what_was_replaced(play, monkeypatch):
    play("simple")
    replace = os.replace

    def fail_for_bea(source, target):
        if str(target).endswith("bea.yaml"):
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", fail_for_bea)
    assert "bea.yaml: permission denied" in play.refusal("mark ash bea -s hurt-1")


def test_a_read_only_sheet_stops_the_whole_command(play):
    (play.folder / "bea.yaml").chmod(0o444)
    process = play.spawn("mark ash bea -s hurt-1")
    assert "bea.yaml is read-only" in process.communicate()[1]
    assert (process.returncode, play.marks("ash")) == (1, {})
    assert play("quick -H bea")["saved"]
    assert play("mark bea -s hurt-1 --dry-run")["changes"]


@pytest.mark.unix("file modes")
def test_a_symlink_stays_a_symlink_and_the_mode_stays(play):
    real = play.write("elsewhere/cy", "name: Cy\n")
    real.chmod(0o640)
    (play.folder / "cy.yaml").symlink_to(real)
    assert play.spawn("mark cy -s hurt-1").communicate()[1] == ""
    assert (play.folder / "cy.yaml").is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == (
        "name: Cy\nstatuses: [hurt-1]\n",
        0o640,
    )


def test_a_copied_campaign_never_touches_the_original(bare):
    bare("init first")
    for line in ("use -H wren -c market-guard", "detailed -b sling --dice 4,4"):
        assert bare.spawn(line, cwd="first").communicate()[1] == ""
    shutil.copytree("first", "second")
    before = {path: text for path, text in bare.files().items() if "first" in path.parts}
    for line in ("spend -s wounded-2", "undo", "amend -t slips", "undo", "quick -b nimble"):
        assert bare.spawn(line, cwd="second/sheets").communicate()[1] == ""
    assert {path: bare.files()[path] for path in before} == before
    assert bare("show second/sheets/wren.yaml")["scratched"] == ["nimble"]


def test_init_overwrites_nothing(bare, monkeypatch):
    bare.write("camp/sheets/wren", "name: Mine\n")
    assert "camp/sheets/wren.yaml" in bare("init camp")["kept"]
    assert bare("init camp")["written"] == []
    monkeypatch.setenv("MISTROLL_CAMPAIGN", "camp")
    assert (bare("show wren")["name"], bare("show halvard")["template"]) == ("Mine", False)
    monkeypatch.setenv("MISTROLL_CAMPAIGN", "nowhere")
    assert "mistroll init" in bare.refusal("quick")


def test_outside_a_campaign_each_folder_has_its_own_journal(play, monkeypatch):
    play("use -H ash")
    monkeypatch.chdir(play.write("other/cy", "").parent)
    assert (play("use")["hero"], play.lines("log")) == (None, [])


def test_a_save_cut_short_in_one_campaign_is_finished_from_another(play, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    for name in ("one", "two"):
        play.write(f"{name}/mistroll.yaml", "")
    monkeypatch.chdir("one")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", crash)
        play("mark ../ash.yaml -s hurt-1")
    monkeypatch.chdir("../two")
    play("mark ../ash.yaml -s tired-2")
    assert play.marks("../ash.yaml") == {"hurt": [1], "tired": [2]}


def test_a_command_that_waits_for_a_lock_says_so(play):
    with new_console().context.store.locked(writing=True):
        process = play.spawn("mark ash -s hurt-1")
        assert "Waiting for another mistroll" in process.stderr.readline()
    assert (process.communicate()[1], play.marks("ash")) == ("", {"hurt": [1]})


@pytest.mark.unix("Ctrl-Z")
def test_a_stop_waits_until_the_lock_is_released(bare):
    events = []
    was = signal.signal(signal.SIGTSTP, lambda *_: events.append("stopped"))
    with new_console().context.store.locked(writing=True):
        signal.raise_signal(signal.SIGTSTP)
        events.append("saved")
    signal.signal(signal.SIGTSTP, was)
    assert events == ["saved", "stopped"]


def test_a_sheet_that_another_program_has_open_for_a_moment_is_saved(play):
    threading.Timer(0.3, (play.folder / "bea.yaml").open().close).start()
    play("mark bea -s hurt-1")
    assert "hurt" in play.marks("bea")


def test_a_new_file_never_has_a_name_that_windows_keeps(bare):
    assert bare("new hero Con")["written"] == ["con-sheet.yaml"]
    assert bare("show con")["name"] == "Con"
    assert "Windows" in bare.refusal("new hero Al -o lpt1.x.yaml")


def test_the_journal_knows_a_file_by_the_same_id_on_every_system(bare):
    bare("init")
    changes = bare("mark wren -s hurt-1")["changes"]
    assert changes[0]["file"] == "sheets/wren.yaml"
    assert "Hedda" in bare.text(["show", os.path.join("ladder", "hedda")])


@pytest.mark.unix("fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("undoing", [False, True])
@pytest.mark.parametrize("line", ["rename bea Dot", "delete bea --force"])
def test_kill_9_leaves_a_rename_or_a_deletion_whole_or_not_made(play, line, undoing):
    def seen():
        commands = len(play.lines("log"))
        return commands, {p.name: p.read_bytes() for p in play.folder.iterdir()}

    play("quick")
    before = seen()
    play(line)
    after = seen()
    play("undo")
    outcomes = set()
    for step in count():
        if undoing:
            play(line)
        was_killed = killed_at(step, "undo" if undoing else line)
        now = seen()
        assert now in (before, after)
        if now == after:
            play("undo")
        assert seen() == before
        if not was_killed:
            break
        outcomes.add(now == after)
    assert outcomes == {True, False}
