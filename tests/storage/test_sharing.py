"""Two clones of a campaign, with real git."""

import os
import shutil
import subprocess

import pytest
from folders import TESTS

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


class Clone:
    def __init__(self, player, monkeypatch, name):
        self.player = player
        self._enter = lambda: monkeypatch.chdir(player.folder / name)

    def __call__(self, line):
        self._enter()
        return self.player(line)

    def git(self, line):
        self._enter()
        env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        words = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *line.split()]
        done = subprocess.run(words, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self):
        self.git("add -A")
        self.git("commit -m played")

    def log(self):
        self._enter()
        assert self.player.warning("log") == ""
        entries = self.player.lines("log")
        assert self.player.lines("log --last 99") == entries
        return sorted(entry.get("action") or entry["command"] for entry in entries)


@pytest.fixture(params=["new", "made by 1.0"])
def clones(request, bare, monkeypatch):
    """Both have Oda, Bo and the pike, and a last command that gave the pike a status."""
    shutil.copytree(TESTS / "format-1", "one")
    bare.write("one/sheets/bo", "tags: [oar]\n")
    one, two = (Clone(bare, monkeypatch, name) for name in ("one", "two"))
    if request.param == "new":
        shutil.rmtree("one/.mistroll")
        one("detailed Before -H oda -c pike -m 2 --dice 4,4")
        one("spend -s tired-1")
    one.git("init -b main")
    one.commit()
    one.git("clone . ../two")
    return one, two


def cross(one, two):
    """Each merges what the other had, at the same moment."""
    for clone, other in ((one, "two"), (two, "one")):
        clone.git(f"fetch ../{other} main")
    for clone in (one, two):
        clone.git("merge --no-edit FETCH_HEAD")


def test_two_clones_merge_and_each_hero_keeps_their_power(clones):
    one, two = clones
    shared = one.log()
    undone = one("undo")["undone"]
    shared.remove(undone["action"] or undone["command"])
    one("detailed Mine -H oda -m 3 --dice 4,4")
    two("detailed Theirs -H bo -m 2 --dice 4,4")
    played = ["Mine", "Theirs"]
    for turn in range(3):
        one.commit()
        two.commit()
        cross(one, two)
        assert one.log() == two.log() == sorted(shared + played)
        for clone in clones:
            assert clone("spend -H oda --discover x --dry-run")["power_left"] == 2
            assert clone("spend -H bo --discover x --dry-run")["power_left"] == 1
            assert clone.git("status --porcelain") == ""
        one(f"quick One{turn} -H wren")
        two(f"quick Two{turn} -H halvard")
        played += [f"One{turn}", f"Two{turn}"]


def test_a_command_that_both_undid_is_undone_once(clones):
    one, two = clones
    before = one.log()
    one("undo")
    two("undo")
    one("detailed Mine -H oda -m 3 --dice 4,4")
    one.commit()
    two.commit()
    cross(one, two)
    assert one.log() == two.log() and len(one.log()) == len(before)
    assert [each("spend -H oda --discover x")["power_left"] for each in clones] == [2, 2]


def test_an_undo_does_not_take_power_that_the_other_clone_has_rolled_since(clones):
    one, two = clones
    one("detailed Shared -H bo -m 1 --dice 4,4")
    one.commit()
    two.git("pull --no-rebase ../one main")
    one("undo")
    two("detailed Later -H bo -m 4 --dice 4,4")
    one.commit()
    two.commit()
    cross(one, two)
    assert [each("spend -H bo --discover x")["power_left"] for each in clones] == [3, 3]
