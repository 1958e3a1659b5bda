"""What two clones did at the same time survives a merge or a rebase, with real git."""

import shutil
from pathlib import Path

import pytest
from test_sharing import Clone

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

SHEETS = {
    "ida": "kind: hero\nname: Ida\nthemes:\n  - name: eel catcher\n    improve: 0\n",
    "guard": "name: Guard\nstatuses: [alert-3]\nlimits: {harm: 6}\n",
    "rat": "name: Rat\ntemplate: true\nlimits: {harm: 3}\n",
    "bat": "name: Bat\ntemplate: true\nlimits: {harm: 3}\n",
}
LOST = "Two copies of the campaign"


class Pair:
    """Two clones. Whichever pulls, `how` decides whose lines come first in the journal."""

    def __init__(self, player, monkeypatch, how):
        self.player = player
        self.how = how
        self.one, self.two = (Clone(player, monkeypatch, name) for name in ("one", "two"))
        player.write("one/mistroll", "")
        for name, text in SHEETS.items():
            player.write(f"one/sheets/{name}", text)

    def fork(self, *lines):
        for line in ("session", *lines):
            self.one(line)
        self.one.git("init -b main")
        self.one.commit()
        self.one.git("clone . ../two")
        return self.one, self.two

    def merge(self, options=""):
        self.one.commit()
        self.two.commit()
        self.one.git(f"pull {self.how} {options} ../two main")

    def problems(self):
        return [each["message"] for each in self.one("validate")["problems"]]

    def run_advice(self):
        (message,) = self.problems()
        self.one(message.partition("run: mistroll ")[2])


@pytest.fixture(params=["--no-rebase --no-edit", "--rebase"])
def pair(request, bare, monkeypatch):
    return Pair(bare, monkeypatch, request.param)


@pytest.mark.parametrize("first", ["quick -H ida", "show guard", "list", "log"])
def test_the_same_wound_in_both_clones_is_reported_until_it_is_applied(pair, bare, first):
    for clone in pair.fork():
        clone("mark guard -s wounded-2")
    pair.merge()
    assert "run: mistroll mark guard -s wounded-2" in bare.warning(first)
    assert not bare.warning("quick -H ida")
    pair.run_advice()
    assert bare.marks("guard")["wounded"] == [2, 3] and not pair.problems()
    pair.one("undo")
    assert LOST in pair.problems()[0]


@pytest.mark.parametrize(
    "lines",
    [
        ["mark ida --improve eel"],
        ["mark ida --milestone eel"],
        ["mark guard --reduce alert"],
        ["mark ida -s +rested-1", "mark ida -s +rested-1"],
    ],
)
def test_the_advice_gives_what_one_clone_would_have_had(pair, lines):
    one, two = pair.fork()
    for line in lines:
        one(line)
        two(line)
    pair.merge()
    pair.run_advice()
    for line in lines:
        two(line)
    assert one("show ida guard") == two("show ida guard")


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_the_side_that_a_conflict_dropped_is_offered(pair, bare, side):
    one, two = pair.fork()
    one("mark guard -s wounded-2")
    two("mark guard -s wounded-4")
    pair.merge(f"-X {side}")
    pair.run_advice()
    assert bare.marks("guard")["wounded"] == [2, 4]


def test_a_lost_change_is_found_across_two_pulls(pair):
    one, two = pair.fork()
    one("mark guard -s wounded-2")
    two("note a")
    pair.merge()
    one("note b")
    two("mark guard -s wounded-2")
    pair.merge()
    assert LOST in pair.problems()[0]


def test_nothing_is_reported_when_nothing_was_lost(pair, bare):
    one, two = pair.fork()
    for clone in (one, two):
        clone("mark guard -s wounded-2")
        clone("undo")
        clone("mark guard --remove alert -t helmet")
        for _ in range(2 if clone is one else 0):
            bare.write("one/sheets/ida", SHEETS["ida"])
            clone("mark ida --improve eel")
    pair.merge()
    assert not bare.warning("log") and not pair.problems()


def test_an_edit_by_hand_settles_a_lost_change(pair, bare):
    for clone in pair.fork():
        clone("mark guard -s wounded-2")
    pair.merge()
    bare.write("one/sheets/guard", SHEETS["guard"])
    assert not pair.problems()


def told(clone, flags=""):
    scenes = clone(f"recap {flags}")["scenes"]
    return {each["scene"]: sorted(m["action"] for m in each["moments"]) for each in scenes}


def test_sessions_with_one_number_are_one_session(pair, bare):
    one, two = pair.fork("quick Early -H ida")
    one("session")
    one("quick Mine -H ida")
    two("session")
    two("quick Theirs -H ida")
    pair.merge()
    assert told(one) == told(one, "--session 2") == {None: ["Mine", "Theirs"]}
    assert told(one, "--session 1") == {None: ["Early"]}
    assert len(bare.lines("log --session 2")) == 4
    assert one("session")["number"] == 3


def test_play_goes_on_in_the_highest_session(pair):
    one, two = pair.fork()
    one("session")
    one("session")
    one("quick Mine -H ida")
    two("session")
    two("quick Theirs -H ida")
    pair.merge()
    one("quick After -H ida")
    assert told(one) == {None: ["After", "Mine"]}
    assert told(one, "--session 2") == {None: ["Theirs"]}
    assert one("session")["number"] == 4


def test_a_change_to_an_ended_scene_does_not_restart_it(pair):
    one, two = pair.fork("scene start Cellar -H ida")
    one("scene end")
    one("scene start Roof -H ida")
    one("quick Climb -H ida")
    two("quick Dig -H ida")
    two("scene add rat")
    pair.merge()
    assert one("scene")["scene"] == "Roof"
    assert told(one) == {"Cellar": ["Dig"], "Roof": ["Climb"]}
    one("undo")
    assert one("scene")["scene"] == "Roof"
    Path(".mistroll/cache.json").unlink()
    assert one("scene")["scene"] == "Roof"


def test_ending_a_scene_does_not_end_the_next_one(pair):
    one, two = pair.fork("scene start Cellar -H ida")
    one("scene end")
    one("scene start Roof -H ida")
    two("scene end")
    pair.merge()
    assert one("scene")["scene"] == "Roof"


def test_an_edit_that_both_clones_made_does_not_keep_a_copy(pair):
    for clone in pair.fork("scene start Cellar -H ida -c rat"):
        clone("mark rat-1 -s hurt-1")
    pair.merge()
    assert pair.one("scene end --tidy")["removed"] == ["sheets/rat-1.yaml"]


def test_tidy_removes_the_copies_of_both_clones(pair):
    one, two = pair.fork("scene start Cellar -H ida")
    one("scene add rat")
    two("scene add bat")
    two("mark bat-1 -s hurt-1")
    pair.merge("-X ours")
    assert sorted(one("scene end --tidy")["removed"]) == ["sheets/bat-1.yaml", "sheets/rat-1.yaml"]
