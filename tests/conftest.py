import gc
import json
import os
import shlex
import subprocess
import sys
from functools import lru_cache
from itertools import count
from pathlib import Path
from random import Random
from textwrap import dedent

import pytest

from mistroll.cli.app import attempt
from mistroll.cli.console import new_console
from mistroll.storage import open_sheets

# Without cached bytecode, each process that a test starts would compile the whole package.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# As in the command itself, garbage is collected seldom, since thousands of tests stay in memory.
gc.set_threshold(100_000)
# Each command of a test starts afresh, and would parse the same few sheets again. A batch and the
# prompt share their readings in the same way.
open_sheets.read_sheet = lru_cache(maxsize=256)(open_sheets.read_sheet)

SHEETS = {
    "ash": """\
        # Ash, the charcoal burner's boy
        kind: hero
        name: Ash
        themes:
          - name: forester
            tags: [hatchet, keen ears, "fox's cunning"]   # since midsummer
            weaknesses: [reckless]
            improve: 0
          - name: fiddler
            tags:
              - quick fingers
              - quick wit      # so he says
            weaknesses:
              - vain

        backpack: [lantern, "salt, flour and lard"]
        story: [high ground, -muddy boots]
        single_use: [smoke pot]
        relationships: {Bea: sworn friend}
        statuses: []
        player:   someone   # not a key of ours
        """,
    "bea": """\
        name: Bea
        tags: [brawny, calm voice, hatchet]
        weaknesses: [slow]
        statuses: [blessed-2, tired-1]
        """,
    "band": """\
        kind: fellowship
        name: Band
        themes:
          - {name: old friends, tags: [marching song, shared purse], weaknesses: [rivalry]}
        """,
    "boar": """\
        name: Boar
        tags: [tusks, bristles]
        weaknesses: [poor sight]
        statuses: [furious-2]
        limits:
          harm: {tier: 4, by: [singed]}   # it hates fire
          scare: 3
          charm: immune
          trample: {tier: 2, progress: true, on_max: The camp is flattened.}
        threats:
          - name: Paw the ground
            consequences: ["It charges ({gored-3})", "Your pack bursts ([lost supplies])"]
          - name: Squeal
        """,
    "crow": "kind: challenge\nname: Crow\ntags: [wings]\nlimits: {scare: 2}\n",
}


def pytest_runtest_setup(item):
    for mark in item.iter_markers("unix"):
        if sys.platform == "win32":
            pytest.skip(f"Windows has no {mark.args[0]}")


class Player:
    """Runs commands in a folder of its own, in this process unless asked otherwise."""

    def __init__(self, folder, capsys):
        self.folder = folder
        self._capsys = capsys

    def write(self, name, text):
        path = self.folder / (name if "." in name else f"{name}.yaml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        return path

    def read(self, name):
        return (self.folder / f"{name}.yaml").read_bytes().decode()

    def files(self):
        """Everything that a command could have saved, the journal too."""
        found = self.folder.parent.rglob("*")
        return {p: p.read_bytes() for p in found if p.is_file() and p.name != "lock"}

    def attempt(self, line):
        args = shlex.split(line) if isinstance(line, str) else line
        status = attempt(args, new_console())
        return status, *self.printed()

    def printed(self):
        return tuple(self._capsys.readouterr())

    def text(self, line):
        status, out, err = self.attempt(line)
        assert status == 0, err
        return out

    def __call__(self, line):
        return json.loads(self.text(f"{line} --json"))

    def lines(self, line):
        return [json.loads(each) for each in self.text(f"{line} --json").splitlines()]

    def warning(self, line):
        status, _, err = self.attempt(line)
        assert status == 0, err
        return err

    def refusal(self, line, status=1):
        before = self.files()
        ended, out, err = self.attempt(line)
        assert (ended, out) == (status, ""), err
        assert self.files() == before
        return err

    def marks(self, sheet):
        return {name: each["marks"] for name, each in self(f"show {sheet}")["statuses"].items()}

    def spawn(self, line, **options):
        options = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
        } | options
        return subprocess.Popen([sys.executable, "-m", "mistroll", *shlex.split(line)], **options)


@pytest.fixture
def bare(tmp_path, monkeypatch, capsys):
    """A player in an empty folder, whose dice fall the same way on every run."""
    folder = Path(tmp_path, "table").resolve()
    folder.mkdir()
    monkeypatch.chdir(folder)
    for name in ("MISTROLL_HERO", "MISTROLL_CAMPAIGN", "NO_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    seeds = count()
    monkeypatch.setattr("mistroll.cli.console.Random", lambda: Random(next(seeds)))
    return Player(folder, capsys)


@pytest.fixture
def play(bare):
    """A player with two heroes, a fellowship and two challenges."""
    for name, text in SHEETS.items():
        bare.write(name, text)
    return bare


MILL = {
    "mistroll": "",
    "mill": """\
        kind: scene
        name: The Mill
        heroes: [ash, bea]
        challenges: [boar, crow]
        tags: [-dark, +flour sacks, rotten floor]   # since the lamp fell
        statuses: [-smoky-2]
        limits: {fire: {tier: 3, progress: true, on_max: The roof comes down.}}
        threats: [{name: Sparks, consequences: ["The straw catches ({fire-2})"]}]
        """,
    "bandit": """\
        name: Bandit
        template: true
        tags: [leather jerkin]
        mights: [{name: whole gang, level: adventure, vulnerability: doorways}]
        limits: {harm: 3, scare: 2}
        threats: [{name: Hack, consequences: ["A cut ({wounded-2})"]}]
        consequences: ["A shove ({prone-1})"]
        """,
}


@pytest.fixture
def mill(play):
    """The same player in a campaign, in a scene of Ash and Bea against the boar and the crow."""
    for name, text in MILL.items():
        play.write(name, text)
    play("scene start mill")
    return play
