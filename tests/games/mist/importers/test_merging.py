"""The three-way merge of notes and a sheet, with its edits made by the editor."""

from random import Random
from textwrap import dedent

import pytest

from mistroll.games.mist.importers.merging import adopt, edited, merge
from mistroll.yamledit.editor import edit, same
from mistroll.yamledit.reader import read_sheet
from mistroll.yamledit.writer import write_sheet

HERO = """\
    kind: hero
    name: Yvet
    themes:
      - name: eel catcher   # her trade
        tags: [quick hands, long pole]
        weaknesses: [smells of fish]
        quest: Feed the village.
    backpack: [rope]
    relationships: {Odo: old friend}
    """
FOE = """\
    kind: challenge
    name: Eel
    tags: [slick hide, poison fang]
    statuses: [wary-2]
    limits: {Harm: 3}
    threats:
      - name: Lunge
        consequences:
          - It bites ({wounded-2})
          - It slips away
    """
SCENE = "kind: scene\nname: Belfry\nchallenges: [sexton, sexton]\ntags: [-dark, old stairs]\n"
JOURNEY = "kind: journey\nname: Fen\nthreats:\n  - name: Mist\n    consequences: [You are lost]\n"


def reading(text):
    return read_sheet(dedent(text).encode())


def sheet_of(text):
    return reading(text).model.detached(reading(text).data)


def merged(last, now, own, **options):
    result = merge(sheet_of(own), reading(last).data, reading(now).data, **options)
    return edit(reading(own), result.edits)[0].text.content, result.conflicts


@pytest.mark.parametrize(
    ("last", "in_notes", "on_sheet"),
    [
        (HERO, ("long pole", "long pole, net"), ("village.", "village.\n        improve: 2")),
        (HERO, ("eel catcher", "river child"), ("village.", "village.\n        improve: 2")),
        (HERO, ("Feed the village.", "Find Odo."), ("[rope]", "[rope, key]")),
        (HERO, ("old friend", "rival"), ("[rope]", "[]")),
        (FOE, ("Harm: 3", "Harm: 4"), ("wary-2", "wary-2, wounded-1")),
        (FOE, ("Harm: 3", "Harm: immune"), ("Eel", "Great Eel")),
        (FOE, ("slick hide", "Slick Hide"), ("[wary-2]", "[]")),
        (FOE, ("wary-2", "wary-3"), ("slick hide, ", "")),
        (FOE, ("Lunge", "Strike"), ("It slips away", "It dives")),
        (SCENE, ("sexton, sexton", "sexton, sexton, sexton"), ("old stairs", "old stairs, fire")),
        (SCENE, ("-dark", "+dark"), ("sexton]", "sexton, bat]")),
        (JOURNEY, ("You are lost", "You walk in circles"), ("Fen", "Fen  # day two")),
    ],
    ids=range(12),
)
def test_changes_to_different_entries_are_both_kept(last, in_notes, on_sheet):
    own = last.replace(*on_sheet)
    text, conflicts = merged(last, last.replace(*in_notes), own)
    assert conflicts == []
    assert same(reading(text).data, reading(own.replace(*in_notes)).data)
    assert text.count("#") == own.count("#")


@pytest.mark.parametrize(
    ("last", "old", "in_notes", "on_sheet"),
    [
        (FOE, "Harm: 3", "Harm: 4", "Harm: 5"),
        (FOE, "Harm: 3", "Harm: 4", ""),
        (FOE, "Harm: 3", "", "Harm: 5"),
        (FOE, "wary-2", "wary-1", "wary-3"),
        (FOE, "It slips away", "It dives", "It hides"),
        (HERO, "Feed the village.", "Find Odo.", "Leave."),
        (SCENE, "sexton, sexton", "sexton, sexton, sexton", "sexton"),
    ],
    ids=range(7),
)
def test_a_change_to_the_same_entry_is_a_conflict(last, old, in_notes, on_sheet):
    now = last.replace(old, in_notes)
    own = last.replace(old, on_sheet)
    text, conflicts = merged(last, now, own)
    assert (text, len(conflicts)) == (dedent(own), 1)
    text, conflicts = merged(last, now, own, notes_win=lambda entry: True)
    assert (reading(text).data, conflicts) == (reading(now).data, [])
    assert merged(last, now, now) == (dedent(now), [])


def test_a_reworded_consequence_keeps_its_number():
    text, _ = merged(FOE, FOE.replace("wounded-2", "wounded-3"), FOE)
    assert reading(text).data["threats"][0]["consequences"][0] == "It bites ({wounded-3})"


@pytest.mark.parametrize(("new", "scratched"), [("poison fangs", ["poison fangs"]), ("venom", [])])
def test_a_reworded_tag_stays_hidden_and_a_respelled_one_stays_scratched(new, scratched):
    own = FOE + "hidden: [poison fang]\n    scratched: [poison fang]\n"
    data = reading(merged(FOE, FOE.replace("poison fang", new), own)[0]).data
    assert new in data["hidden"]
    assert data["scratched"] == scratched


def test_adopting_a_hero_keeps_what_play_gave():
    own = HERO.replace("village.", "village.\n        improve: 2").replace("[rope]", "[key]")
    own += "statuses: [tired-1]\n    scratched: [quick hands]\n    promise: 1\n"
    sheet = sheet_of(own)
    data = edited(sheet, adopt(sheet, reading(HERO.replace("long pole", "net")).data)).data
    (theme,) = data["themes"]
    assert (theme["tags"], theme["improve"]) == (["quick hands", "net"], 2)
    assert data["backpack"] == ["key", "rope"]
    for key in ("statuses", "scratched", "promise"):
        assert data[key] == sheet.data[key]


def random_sheet(random, model):
    def some(*words):
        return random.sample(words, random.randint(0, len(words)))

    def records(key, names, **fields):
        blank = model.shape.fields[key].record.blank()
        drawn = [{field: draw() for field, draw in fields.items()} for _ in names]
        return [blank | each | {"name": name} for name, each in zip(names, drawn, strict=True)]

    def tags():
        return some("net", "nets", "long pole", "salt, flour", "no")

    def sentences():
        return some("It bites ({hurt-2})", "It bites ({hurt-3})", "Run: now")

    data = model.shape.blank() | {"name": "X", "tags": tags(), "backpack": tags() + some("net")}
    data["description"] = random.choice([None, "Wet.", "Cold: very."])
    data["themes"] = records("themes", some("cook", "cooks", "thief"), tags=tags)
    data["relationships"] = records("relationships", some("Odo", "Ann"), tags=lambda: ["friend"])
    data["statuses"] = [
        {"name": name, "sign": random.choice(["+", "-"]), "marks": [random.randint(1, 3)]}
        for name in some("wary", "hurt")
    ]
    if "limits" in data:
        tiers = [None, 2, 3]
        data["limits"] = records("limits", some("Harm", "Scare"), tier=lambda: random.choice(tiers))
        data["threats"] = records("threats", some("Bite", "Bite", "Dive"), consequences=sentences)
    if "challenges" in data:
        data["challenges"] = some("eel", "eel", "crow")
    return write_sheet(model, data, {})


@pytest.mark.parametrize("example", [HERO, FOE, SCENE, JOURNEY], ids=range(4))
def test_any_three_versions_merge(example):
    random = Random(example)
    for _ in range(15):
        last, now, own = (random_sheet(random, reading(example).model) for _ in range(3))
        assert merged(last, last, own) == (own, [])
        text, conflicts = merged(last, now, last)
        assert same(reading(text).data, reading(now).data) and not conflicts
        assert merged(last, now, own, notes_win=lambda entry: True)[1] == []
