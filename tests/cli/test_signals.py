"""SIGTERM and SIGHUP end a command as Ctrl-C does, and its output has all that it saved."""

import os
import signal
import subprocess

import pytest

from mistroll.engine.transaction import Transaction
from mistroll.rendering import spreadsheet
from mistroll.storage.system import Terminated, interrupts

pytestmark = pytest.mark.unix("signals")
NAMES = ("SIGINT", "SIGTERM", "SIGHUP")
BATCH = "batch --for p=1..3 -e 'quick -m $p' --get power -o out.csv"


@pytest.fixture
def catching(monkeypatch):
    """Let this process handle the signals as the command does."""
    numbers = [signal.Signals[name] for name in NAMES]
    before = {number: signal.signal(number, signal.SIG_DFL) for number in numbers}
    monkeypatch.setattr(interrupts, "_repeats_until", 0.0)
    interrupts.catch()
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


def signal_after(monkeypatch, owner, name, number):
    """Send a signal each time that a function returns."""
    function = getattr(owner, name)

    def call(*args):
        result = function(*args)
        signal.raise_signal(number)
        return result

    monkeypatch.setattr(owner, name, call)


def rows_of(player):
    return (player.folder / "out.csv").read_text("utf-8-sig").splitlines()[1:]


@pytest.mark.parametrize("name", NAMES)
def test_a_roll_that_was_saved_is_in_the_csv(bare, catching, monkeypatch, name):
    signal_after(monkeypatch, Transaction, "save", signal.Signals[name])
    with pytest.raises(KeyboardInterrupt):
        bare.attempt(BATCH)
    assert rows_of(bare) == ["1,1"]
    assert len(bare.lines("log")) == 1


def test_an_undo_that_was_saved_is_in_the_csv(bare, catching, monkeypatch):
    bare("quick")
    signal_after(monkeypatch, Transaction, "save", signal.SIGTERM)
    with pytest.raises(KeyboardInterrupt):
        bare.attempt("batch -e undo -o out.csv")
    assert (len(rows_of(bare)), bare.lines("log")) == (1, [])


@pytest.mark.parametrize("name", NAMES)
def test_a_signal_does_not_cut_the_csv_short(bare, catching, monkeypatch, name):
    signal_after(monkeypatch, spreadsheet, "_csv_line", signal.Signals[name])
    with pytest.raises(KeyboardInterrupt):
        bare.attempt(BATCH)
    assert rows_of(bare) == ["1,1", "2,2", "3,3"]


def test_a_signal_does_not_stop_the_file_from_being_replaced(bare, catching, monkeypatch):
    signal_after(monkeypatch, os, "fsync", signal.SIGTERM)
    with pytest.raises(Terminated):
        bare.attempt(f"{BATCH} --dry-run")
    assert rows_of(bare) == ["1,1", "2,2", "3,3"]


def test_a_signal_that_comes_twice_is_raised_once(catching):
    with pytest.raises(Terminated):
        signal.raise_signal(signal.SIGHUP)
    try:
        signal.raise_signal(signal.SIGHUP)
    except Terminated:
        pytest.fail("The repeat would cut the cleanup short.")


def test_a_signal_that_nohup_ignores_stays_ignored(catching):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    interrupts.catch()
    assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN


def test_sigterm_ends_a_batch_with_its_csv_written(bare):
    line = "batch --keep-going --get power -o out.csv"
    with bare.spawn(line, stdin=subprocess.PIPE) as process:
        process.stdin.write("quick -m 2\ndance\n")
        process.stdin.flush()
        assert "line 2" in process.stderr.readline()
        process.terminate()
        assert process.wait(30) == 143
    assert rows_of(bare)[0].startswith("2")


def test_sigterm_ends_the_prompt(bare):
    with bare.spawn("play", stdin=subprocess.PIPE) as process:
        process.stdin.write("roll 7 --get total\n")
        process.stdin.flush()
        assert process.stdout.readline() == "7\n"
        process.terminate()
        assert process.wait(30) == 143
