import re
import shutil
from random import Random

import pytest
from folders import TESTS

from mistroll.storage.store import Store


def journal(play):
    return next(play.folder.parent.rglob("journal.jsonl"))


def test_the_log_has_what_each_standing_command_printed(play):
    printed = [play("quick One -H ash"), play("mark bea -s hurt-1"), play("quick Two -H bea")]
    play("quick Undone -H ash")
    play("undo")
    logged = play.lines("log")
    assert all(re.fullmatch(r"[\d-]{10}T[\d:]{8}Z", entry.pop("time")) for entry in logged)
    assert logged == printed
    assert [each["command"] for each in play.lines("log --hero bea")] == ["mark", "quick"]
    assert [each["action"] for each in play.lines("log --last 1 --hero ash")] == ["One"]
    assert play.lines("log --last 0") == []


def test_the_story_names_heroes_tags_and_discoveries(play):
    play("detailed 'Cut *in*' -H ash -c boar -t hatchet -t tusks --dice 4,4")
    play("spend --discover 'it limps'")
    story = play.text("log --format markdown")
    assert "**Ash** acts: Cut \\*in\\*, with *hatchet*, against *tusks*." in story
    assert "- Discovered: it limps" in story


def test_a_torn_last_line_is_survived(play):
    play("quick One")
    with journal(play).open("ab") as file:
        file.write(b'{"time": "20')
    play("quick Two")
    assert [each["action"] for each in play.lines("log")] == ["One", "Two"]
    assert [play("undo")["undone"]["action"] for _ in range(2)] == ["Two", "One"]


def test_a_hand_edit_survives_undo(play):
    def by_hand(text):
        return "# later\n" + text.replace("[lantern,", "[bucket, lantern,")

    before = play.read("ash")
    play("quick -H ash -b hatchet -t vain")
    play.write("ash", by_hand(play.read("ash")))
    play("undo")
    assert play.read("ash") == by_hand(before)


def test_a_hand_edit_in_the_same_list_survives_undo(play):
    play("quick -H ash -b hatchet")
    play.write("ash", play.read("ash").replace("[hatchet]", "[lantern, 'Hatchet']"))
    play("undo")
    assert play("show ash")["scratched"] == ["lantern"]


def test_a_hand_edit_of_the_same_entry_must_be_skipped(play):
    play("mark bea -s hurt-1")
    play("mark ash -s hurt-2")
    play.write("ash", play.read("ash").replace("hurt-2", "hurt-4"))
    assert "--skip" in play.refusal("undo")
    play("undo --skip")
    play("undo")
    assert (play.marks("ash"), "hurt" in play.marks("bea")) == ({"hurt": [4]}, False)


def test_what_was_skipped_keeps_its_power(play):
    play("detailed -H ash -m 3 --dice 4,4")
    play("detailed -H bea -m 2 --dice 4,4")
    play("undo --skip")
    play("undo")
    assert play("spend --discover x")["power_left"] == 1
    assert "no Power" in play.refusal("spend -H ash --discover x")


def test_undo_gives_back_power_threats_and_defaults(play):
    for line in ("use -H ash -c boar", "threat paw", "detailed -m 2 --dice 3,3", "spend -t x"):
        play(line)
    play("undo")
    assert play("spend --discover y --dry-run")["power_left"] == 1
    play("undo")
    assert play("quick --dice 1,2 --dry-run")["threats"]
    play("undo")
    play("undo")
    assert play("use")["hero"] is None


@pytest.mark.parametrize(
    ("flags", "power"),
    [
        ("-s hurt-2", 3),
        ("-m 0", 3),
        ("--drop modifier", 3),
        ("--drop 'keen ears'", 3),
        ("--drop lantern -b hatchet", 4),
        ("--drop tired-1 --drop fog", 6),
        ("-c boar -t tusks", 3),
    ],
)
def test_amend(play, flags, power):
    first = play("quick Go -H ash -t ears -b lant -a fog -s tired-1 -t +sun -m 1")
    again = play(f"amend {flags}")
    assert (again["action"], again["dice"], again["power"]) == ("Go", first["dice"], power)
    assert [entry["power"] for entry in play.lines("log")] == [power]
    play("undo")
    assert play("show ash")["scratched"] == []


def test_what_amend_refuses(play):
    assert "nothing to amend" in play.refusal("amend -m 1")
    play("quick -H bea --all-statuses -t brawny")
    assert "same dice" in play.refusal("amend --seed 6", 2)
    assert "quick does not take --caution" in play.refusal("amend --caution", 2)
    assert play("amend --drop blessed --dry-run")["power"] == 0
    assert "Did you mean 'brawny'" in play.refusal("amend --drop brawney")
    assert "No tag" in play.refusal("amend -t harp")
    assert "Bea's" in play.refusal("amend -H ash -m 1")
    play("mark bea -s hurt-1")
    assert "only a roll" in play.refusal("amend -m 1")
    play("undo --skip")
    assert "only a roll" in play.refusal("amend -m 1")


def random_command(random):
    hero = random.choice(["ash", "bea"])
    foe = random.choice(["boar", "crow"])
    tag = random.choice(["hatchet", "lantern", "smoke", "sworn", "vain", "ground", "song", "slow"])
    status = f"{random.choice(['hurt', 'tired', 'hidden', '-dizzy'])}-{random.randint(1, 3)}"
    return random.choice(
        [
            f"detailed -H {hero} -c {foe} --with band -t {tag} -m 4",
            f"quick -H {hero} -b {tag}",
            f"reaction --suffer {status}",
            f"spend -s {status}",
            f"spend -t 'found {random.randrange(4)}'",
            f"suffer --scratch {tag}",
            f"mark {hero} {foe} -s {status}",
            f"mark {random.choice([hero, foe])} --reduce {status}",
            f"mark {hero} --remove {tag}",
            f"mark {hero} --recover-all --clear-story",
            f"mark {foe} --link dizzy=scare",
            f"sacrifice -H ash --level painful --theme {random.choice(['fid', 'for'])}",
            f"amend -s {status}",
            f"use -H {hero}",
            "threat boar",
            f"scene start Glade -H {hero} -c {foe} -t -mud --clock dusk=3",
            f"scene add {foe} --count {random.randint(1, 2)}",
            f"scene drop {random.choice([hero, foe, 'b1'])}",
            f"scene end {random.choice(['', '--tidy'])}",
            f"mark {random.choice(['b1', 'c1', 'scene'])} -s {status} -t -{tag}",
            f"mark {hero} --merge hurt=tired",
            f"t boar paw {random.choice(['', '--land', hero])}",
            f"{random.choice(['take', 'r'])} {random.randint(1, 2)}",
            "camp "
            f"{random.choice(['start -H ash --expire', 'rest ash --heal 1', 'reflect ash for'])}",
            f"theme {random.choice(['evolve ash 2', 'replace ash for -w odd'])} forge-{tag} --free",
            f"theme improve ash for -t {tag}-2 --reword keen=sharp --free",
            f"mark {hero} --set backpack+={tag} --set promise+=3",
            f"threat owl --land -H {hero} screech",
            f"take {random.randint(1, 4)} --scratch hatchet",
            f"scene add {foe} --count 1 {random.choice(['--ally', '--hidden'])}",
            f"mark {foe} {random.choice(['--reset', '--hide wings', '--reveal wings'])}",
            "push",
            f"new challenge Rat --from {foe} --count {random.randint(1, 2)}",
            f"new hero '{tag} bearer' {random.choice(['', '-o ../far/'])}",
            f"import {random.choice(['wasp.md', 'wasp.md --replace', 'crow.md --replace'])}",
            f"mark {random.choice(['rat-1', 'wasp'])} -s {status}",
            "undo",
        ]
    )


@pytest.mark.parametrize("hand_edits", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_random_play_can_all_be_undone(play, seed, hand_edits):
    random = Random(seed)
    names = ["ash", "bea", "band", "boar", "crow", "owl"]
    effects = "['{all/sad-1} or {foe/parry}', '{scene/fog} and {add/crow}', '{reduce/tired}']"
    play.write("owl", f"threats: [{{name: Screech, consequences: {effects}}}]\n")
    play.write("wasp.md", "## Wasp\nLimits: Harm 1\n")
    play.write("crow.md", "## Crow\nLimits: Scare 4\n\n## Rook\nLimits: Harm 2\n")

    def meaning(name):
        return sorted_lists(play(f"show {name}"))

    texts = [play.read(name) for name in names]
    meanings = [meaning(name) for name in names]
    files = sorted(play.folder.parent.rglob("*.yaml"))
    for _ in range(80):
        play.attempt(random_command(random))
    assert [play.read(name) for name in names] != texts
    assert play.text("recap") and play.text("log") and play.text("log --format markdown")
    logged = play.lines("log")
    assert {"new", "import"} & {each["command"] for each in logged}
    # An edit by hand rightly stops the undo of an import that replaced the file.
    replaced = [path for each in logged for path in each.get("written", ())]
    edited = [name for name in names if hand_edits and f"{name}.yaml" not in replaced]
    for name in edited:
        play.write(name, f"# added by hand\n{play.read(name)}")
    for _ in logged:
        play("undo")
    assert [meaning(name) for name in names] == meanings
    assert sorted(play.folder.parent.rglob("*.yaml")) == files
    for name, text in zip(names, texts, strict=True):
        if name in edited:
            assert re.findall("#.*", play.read(name)) == [
                "# added by hand",
                *re.findall("#.*", text),
            ]
        else:
            assert play.read(name) == text


def sorted_lists(value):
    if isinstance(value, dict):
        return {key: sorted_lists(each) for key, each in value.items()}
    return sorted(map(sorted_lists, value), key=repr) if isinstance(value, list) else value


def test_amend_stops_if_another_command_was_saved_meanwhile(play, monkeypatch):
    play("quick One -H ash")
    locked = Store.locked

    def after_a_rival(store, writing):
        if writing:
            monkeypatch.setattr(Store, "locked", locked)
            play("quick Two -H bea")
        return locked(store, writing)

    monkeypatch.setattr(Store, "locked", after_a_rival)
    status, _, err = play.attempt("amend -m 1")
    assert status == 1 and "saved meanwhile" in err
    assert [(each["action"], each["power"]) for each in play.lines("log")] == [
        ("One", 0),
        ("Two", 0),
    ]


def holds(old, new):
    """Whether a result has all the facts of an older one. Advice may change."""
    if isinstance(old, dict):
        return all(holds(old[key], new[key]) for key in old.keys() - {"next", "notes", "time"})
    if isinstance(old, list):
        return len(old) == len(new) and all(map(holds, old, new))
    return old == new


def test_every_kind_of_roll_that_1_0_stored_can_be_amended(bare, monkeypatch):
    """Between them, these rolls have every flag that a roll had."""
    shutil.copytree(TESTS / "format-1-rolls", "old")
    monkeypatch.chdir("old")
    stored = bare.lines("log")
    assert len(stored) == 17
    for roll in reversed(stored):
        assert holds(roll | {"action": "Again"}, bare("amend Again")), roll["command"]
        bare("undo")
    assert bare.lines("log") == []
