"""What two clones did at the same time survives a merge or a rebase, with real git."""

import json
import shutil
from pathlib import Path

import pytest
from test_sharing import Clone

import mistroll

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

# The name is far from what play changes, so that git merges a rename with play.
SHEETS = {
    "ida": """\
        name: Ida
        kind: hero
        description: She sets her traps below the weir, and sells the catch on market days.
        statuses: []
        backpack: [wicker trap, waders]
        themes:
          - name: eel catcher
            improve: 0
        """,
    "bo": "kind: hero\nname: Bo\ntags: [oar]\n",
    "guard": """\
        name: Guard
        description: He has stood at the same gate for twenty years, and knows every face.
        statuses: [alert-3]
        limits: {harm: 6}
        threats: [{name: Shout, consequences: ["A shove ({prone-1})"]}]
        """,
    "rat": "name: Rat\ntemplate: true\nlimits: {harm: 3}\n",
    "bat": "name: Bat\ntemplate: true\nlimits: {harm: 3}\n",
}
CLASH = "Two clones changed"
JOURNAL = Path(".mistroll/journal.jsonl")
CACHE = Path(".mistroll/cache.json")
WOUND = "mark guard -s wounded-2"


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
        self.one.git("init -b main --template=")
        self.one.commit()
        shutil.copytree(self.player.folder / "one", self.player.folder / "two")
        return self.one, self.two

    def merge(self, options=""):
        self.one.commit()
        self.two.commit()
        self.one.git(f"pull {self.how} {options} ../two main")

    def both(self, *lines, after=()):
        """Play the same lines in both clones, and merge them."""
        for clone in self.fork(*after):
            for line in lines:
                clone(line)
        self.merge()

    def problems(self):
        """Return the messages of `validate`, which must not depend on the cache."""
        found = self.one("validate")["problems"]
        cached = json.loads(CACHE.read_text())["summary"]
        CACHE.unlink()
        assert self.one("validate")["problems"] == found
        self.one("list")
        if cached[1] == len(JOURNAL.read_bytes().splitlines()):
            assert json.loads(CACHE.read_text())["summary"] == cached
        return [each["message"] for each in found]

    def choices(self, line):
        _, _, lines = self.player.refusal(line).partition("--yes for the first:")
        return [each.strip().removeprefix("mistroll ") for each in lines.strip().splitlines()]

    def apply_again(self, line="mark ida guard -t lamp"):
        _, again = self.choices(line)
        self.player.text(again)

    def power(self, hero):
        return self.one(f"spend -H {hero} --discover x --dry-run")["power_left"] + 1


@pytest.fixture(params=["--no-rebase --no-edit", "--rebase"], ids=["merge", "rebase"])
def pair(request, bare, monkeypatch):
    return Pair(bare, monkeypatch, request.param)


def test_the_same_wound_is_a_question_and_is_left_by_default(pair, bare):
    pair.both(WOUND)
    assert "Guard's statuses / wounded" in pair.problems()[0]
    assert "asks whether to apply it again" in bare.warning("show guard")
    assert not bare.warning("quick -H bo")
    question = bare.refusal("quick -H ida -c guard")
    assert "'mark' (wounded-2)" in question and "It is now wounded-2" in question
    leave, _ = pair.choices("quick -H ida -c guard")
    assert leave == "quick -H ida -c guard --yes"
    bare.text(leave)
    assert bare.marks("guard")["wounded"] == [2] and not pair.problems()
    pair.one("amend -m 1")
    pair.one("undo")
    assert not pair.problems() and not bare.warning("quick -H ida -c guard")


def test_the_same_wound_can_be_applied_again(pair, bare):
    pair.both(WOUND)
    pair.apply_again()
    assert bare.marks("guard")["wounded"] == [2, 3] and not pair.problems()
    assert not bare.warning("quick -H ida -c guard")


@pytest.mark.parametrize(
    "lines",
    [
        ["mark ida --improve eel"],
        ["mark ida --improve eel --improve eel", "mark ida --improve eel"],
        ["mark ida --milestone eel"],
        ["mark guard --reduce alert"],
        ["mark ida -s +rested-1", "mark ida -s +rested-1"],
    ],
)
def test_applying_again_gives_what_one_clone_would_have_had(pair, lines):
    pair.both(*lines)
    pair.apply_again()
    for line in lines:
        pair.two(line)
    assert pair.one("show ida guard") == pair.two("show ida guard")


def test_applying_one_change_again_leaves_the_question_about_another(pair, bare):
    pair.both(WOUND, "mark guard -s prone-1")
    _, wound, prone = pair.choices("quick -c guard")
    bare.text(wound)
    assert pair.choices("quick -c guard")[1:] == [prone]


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_the_side_that_a_conflict_dropped_is_offered(pair, bare, side):
    one, two = pair.fork()
    one(WOUND)
    two("mark guard -s wounded-4")
    pair.merge(f"-X {side}")
    pair.apply_again()
    assert bare.marks("guard")["wounded"] == [2, 4]


def test_an_answer_that_both_clones_gave_is_no_new_clash(pair, bare):
    pair.both(WOUND)
    shutil.rmtree(bare.folder / "two")
    shutil.copytree(bare.folder / "one", bare.folder / "two")
    for clone in (pair.one, pair.two):
        clone(f"{WOUND} --yes")
    pair.merge()
    assert bare.marks("guard")["wounded"] == [2, 3] and not pair.problems()


def test_a_player_neither_sees_nor_settles_a_clash(pair, bare):
    pair.both(WOUND, after=["scene start Gate -H ida -c guard", "detailed -H ida -m 3 --dice 4,4"])
    seat = mistroll.Campaign(".").seat("ida")
    assert seat.preview("spend", {"statuses": ["wounded-1"]})["waits"]
    proposal = mistroll.run(seat, "spend -s wounded-1")
    assert proposal["form"] == "proposal" and CLASH not in json.dumps(proposal)
    assert "give wounded-1" in bare.text("b") and CLASH in bare.refusal("approve")
    assert bare("approve --yes --dry-run")["spent"] == 1
    assert CLASH not in json.dumps(mistroll.run(seat, "spend -s prone-1"))
    assert CLASH in bare.warning("log") and CLASH in bare.refusal("quick -H ida")


def forget_parents():
    """Make the journal what release 1.2 would have written."""
    records = [json.loads(line) for line in JOURNAL.read_text().splitlines()]
    for record in records:
        del record["parents"]
    JOURNAL.write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.mark.parametrize("is_old", [False, True])
def test_only_lines_that_missed_each_other_clash_across_two_pulls(pair, is_old):
    one, two = pair.fork()
    one("mark ida -s tired-1")
    one(WOUND)
    two("mark bo -s tired-1")
    pair.merge()
    one("mark ida bo -s tired-1")
    two(WOUND)
    two("note b")
    pair.merge()
    if is_old:
        forget_parents()
    (problem,) = pair.problems()
    assert "Guard's statuses / wounded" in problem


def test_clones_that_roll_for_different_heroes_raise_nothing(pair, bare):
    one, two = pair.fork("scene start Gate -H ida -H bo -c guard", "quick Shared -H ida")
    for clone, hero in ((one, "ida"), (two, "bo")):
        clone("undo")
        clone(f"mark {hero} -s tired-1")
        clone(f"detailed -H {hero} -m 3 --dice 4,4")
        clone(f"spend -H {hero} --discover x")
        clone("quick --no-hero")
        clone(WOUND)
        clone("undo")
    pair.merge()
    assert not bare.warning("log") and not pair.problems()
    assert not bare.warning("quick -H ida")


def test_an_entry_that_was_combined_by_hand_is_reported_without_a_question(pair, bare):
    pair.both(WOUND)
    bare.write("one/sheets/guard", SHEETS["guard"].replace("alert-3", "wounded-5"))
    assert "It is now wounded-5" in bare.warning("quick -H ida -c guard")
    assert not pair.problems()


def test_undoing_one_side_ends_a_clash(pair):
    pair.both("detailed -H ida -m 3 --dice 4,4")
    assert pair.problems()
    pair.one("undo")
    assert not pair.problems()


def test_the_same_power_spent_differently_is_a_clash(pair, bare):
    one, two = pair.fork("detailed -H ida -c guard -m 3 --dice 4,4")
    one("spend -s wounded-2")
    two("spend --discover rumour --discover path")
    pair.merge()
    (problem,) = pair.problems()
    for part in ("Ida's Power", "'spend' (wounded-2)", "rumour", "has 1 Power left"):
        assert part in problem
    assert one("quick -H bo")["warnings"] == [problem]
    assert not bare.warning("quick -H bo") and pair.problems() == [problem]
    one("quick -H ida")
    assert not pair.problems()


def test_adding_the_same_template_is_a_clash(pair):
    pair.both("scene add rat", after=["scene start Cellar -H ida"])
    (problem,) = pair.problems()
    assert problem.count("'scene add' (Rat 1 joins)") == 2
    assert "Cellar is running now, with ida and rat-1" in problem
    assert pair.one("scene")["warnings"] == [problem]
    pair.one("scene add rat")
    assert not pair.problems()


def test_two_different_scenes_are_a_clash(pair):
    one, two = pair.fork()
    one("scene start Cellar -H ida")
    two("scene start Roof -H bo")
    pair.merge()
    (problem,) = pair.problems()
    assert "'scene start' (Cellar)" in problem and "'scene start' (Roof)" in problem
    board = one("scene")
    assert f"{board['scene']} is running now" in problem and board["warnings"] == [problem]


def test_a_report_lists_ten_clashes_until_the_next_session(pair):
    pair.both("mark guard " + " ".join(f"-t thing{letter}" for letter in "abcdefghijklm"))
    problems = pair.problems()
    assert len(problems) == 11 and "The merge left 3 more clashes." in problems
    assert sorted(pair.one("session")["warnings"]) == sorted(problems)
    assert not pair.problems()


def test_a_report_quotes_no_secret(pair):
    pair.both("mark guard --set 'secrets+=He is the heir'")
    (problem,) = pair.problems()
    assert "Guard's secrets" in problem and "heir" not in problem


def test_play_with_an_open_clash_does_not_replay_the_journal(pair, monkeypatch):
    pair.both(WOUND, "detailed -H ida -m 3 --dice 4,4")
    pair.one("list")
    monkeypatch.setattr("mistroll.storage.store.replay", None)
    monkeypatch.setattr("mistroll.storage.records.replay", None)
    pair.one("quick -H bo")
    pair.one("undo")
    pair.one("quick -H ida -c guard --yes")
    assert pair.one("validate")["problems"] == []


def test_the_state_and_the_journal_follow_a_rename(pair, bare):
    one, two = pair.fork()
    one("rename ida Ada")
    one("rename guard Warden")
    two("detailed Grab -H ida -c guard -m 3 --dice 4,4")
    two("spend -s +rested-1")
    two("threat shout -c guard")
    pair.merge()
    assert not pair.problems() and pair.power("ada") == 2
    assert one("spend -s wounded-1 --dry-run")["effects"][0]["on"] == "Warden"
    assert len(one("quick -H ada -c warden --dice 1,2 --dry-run")["due"]) == 1
    assert {"detailed", "spend"} <= {each["command"] for each in bare.lines("log -H ada")}
    for _ in range(5):
        undone = one("undo")["undone"]
        assert not pair.problems()
        if undone["command"] == "spend":
            assert one("spend --discover x --dry-run")["power_left"] == 2
    assert one("show ida")["name"] == "Ida" and bare.marks("ida") == {}
    assert one("show guard")["name"] == "Guard"
    assert "no Power" in bare.refusal("spend -H ida --discover x")


def test_a_rename_that_was_undone_moves_nothing(pair):
    one, two = pair.fork("detailed -H ida -m 3 --dice 4,4")
    one("rename ida Ada")
    one("undo")
    two("spend --discover x")
    pair.merge()
    assert pair.power("ida") == 2
    one("undo")
    assert not pair.problems() and pair.power("ida") == 3


def test_the_same_rename_in_both_clones_keeps_the_power(pair):
    pair.both("rename ida Ada", after=["detailed -H ida -m 3 --dice 4,4"])
    assert pair.power("ada") == 3


def test_a_clash_follows_a_rename(pair, bare):
    one, two = pair.fork()
    one(WOUND)
    one("rename guard Warden")
    two(WOUND)
    pair.merge("-X ours" if "--no-rebase" in pair.how else "-X theirs")
    pair.apply_again("quick -c warden")
    assert bare.marks("warden")["wounded"] == [2, 3]


def told(clone, flags=""):
    scenes = clone(f"recap {flags}")["scenes"]
    return {each["scene"]: sorted(map(gist, each["moments"])) for each in scenes}


def gist(moment):
    """A moment's description, or else whom it is about."""
    return moment["action"] or moment["events"][0]["subject"]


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
    two("scene add rat")
    two("quick Dig -H ida")
    two("scene add rat")
    pair.merge()
    assert one("scene")["scene"] == "Roof"
    assert told(one) == {"Cellar": ["Dig", "Rat 1", "Rat 2"], "Roof": ["Climb"]}
    one("undo")
    assert one("scene")["scene"] == "Roof"
    CACHE.unlink()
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
    assert pair.one("scene end --tidy --yes")["removed"] == ["sheets/rat-1.yaml"]


def test_tidy_removes_the_copies_of_both_clones(pair):
    one, two = pair.fork("scene start Cellar -H ida")
    one("scene add rat")
    two("scene add bat")
    two("mark bat-1 -s hurt-1")
    pair.merge("-X ours")
    assert sorted(one("scene end --tidy")["removed"]) == ["sheets/bat-1.yaml", "sheets/rat-1.yaml"]
