"""Consequences with no braces: what they ask, how it is answered, and what is seen before play."""

import pytest

from mistroll import Campaign, Refusal, run


@pytest.fixture
def due(mill):
    """Return a function that makes one Consequence of an owl due for Bea."""

    def land(text):
        mill.write("owl", f"name: Owl\nthreats: [{{name: X, consequences: [{text!r}]}}]")
        mill("scene add owl")
        return mill("threat owl x --land -H bea")["due"]

    return land


def effects(result):
    return [
        (each["effect"], each["name"], each.get("tier"), each["on"]) for each in result["effects"]
    ]


def choices(play, line):
    with pytest.raises(Refusal) as refused:
        run(Campaign(play.folder), line)
    assert refused.value.code == "ambiguous"
    return [each.removeprefix("mistroll ") for each in refused.value.choices]


def test_a_hand_written_consequence_needs_no_braces(mill, due):
    listed = due("A hoot (deafened-2, remove blessed, and the Crow gets alert-1)")
    assert listed[0]["lands_on"] == ["Crow"]
    assert effects(mill("take 1")) == [
        ("status", "deafened", 2, "Bea"),
        ("status", "alert", 1, "Crow"),
        ("reduce", "blessed", 2, "Bea"),
    ]


def test_a_step_raises_the_tier_by_that_much(mill, due):
    mill("mark scene -s fire-1")
    mill("mark bea -s tired-3")
    due("Sparks (+2 fire, and increase tired by 1)")
    assert [each[2] for each in effects(mill("take 1"))] == [2, 1]
    assert (mill.marks("mill")["fire"], mill.marks("bea")["tired"]) == ([1, 3], [1, 3, 4])


def test_a_count_brings_in_that_many(mill, due):
    due("A hoot (summon two Bandits)")
    assert [each[1] for each in effects(mill("take 1"))] == ["Bandit 1", "Bandit 2"]


QUESTIONS = [
    ("A hoot (hurt-1, and set fire to 3)", 1),
    ("Hurt 2, or Hurt 3 if you are prone", 2),
    ("On foot: scratch hatchet; in a cart: reduce blessed by 1", 3),
    ("hurt-1, or if it is dark the Crow gets alert-2 and +1 fire", 2),
    ("A stare (reduce any positive status by 1)", 2),
    ("A snatch (scratch a tag)", 4),
    ("A snatch (lose the tag blanket)", 4),
    ("You gain the numb status", 4),
    ("A din (shaken-1 to the whole flock)", 6),
    ("A din (the Troll gets alert-1, and scratch a tag)", None),
    ("A hoot (New Challenge: Troll)", 1),
]


@pytest.mark.parametrize("command", ["take 1", "r 1 1,1"])
@pytest.mark.parametrize(("text", "count"), QUESTIONS)
def test_each_line_that_a_question_offers_settles_it(mill, due, command, text, count):
    due(text)
    before = mill.files()
    lines = choices(mill, command)
    assert count in (None, len(lines)), lines
    assert mill.files() == before
    for line in lines:
        if count is None and "--yes" not in line:  # Its other question is still open.
            line = choices(mill, line)[-1]
        assert mill(f"{line} --dry-run")["taken"]


@pytest.mark.parametrize(
    ("text", "line", "applied"),
    [
        ("(hurt-1, and set fire to 3)", "take 1 --yes", [("status", "hurt", 1, "Bea")]),
        ("(take 1d4 harm)", "take 1 cut-3", [("status", "cut", 3, "Bea")]),
        ("Hurt 2, or Hurt 3 if prone", "take 1 hurt-3", [("status", "hurt", 3, "Bea")]),
        ("Hurt 2, or Hurt 3 if prone", "take 1 --yes", [("status", "Hurt", 2, "Bea")]),
        ("(scratch a tag)", "take 1 calm voice", [("scratch", "calm voice", None, "Bea")]),
        (
            "A fall (stuck-2), and the miller takes sad-1",
            "take 1 --on ash",
            [("status", "stuck", 2, "Ash"), ("status", "sad", 1, "Ash")],
        ),
        ("(sad-1 to the flock)", "take 1 --yes", [("status", "sad", 1, "Bea")]),
        ("(sad-1 to the flock)", "take 1 crow/sad-2", [("status", "sad", 2, "Crow")]),
        (
            "(hurt-1; sad-1 to the flock; scratch a tag)",
            "take 1 crow/sad-1 --scratch brawny",
            [
                ("status", "hurt", 1, "Bea"),
                ("status", "sad", 1, "Crow"),
                ("scratch", "brawny", None, "Bea"),
            ],
        ),
    ],
)
def test_an_answer_takes_the_place_of_what_was_not_understood(mill, due, text, line, applied):
    due(text)
    assert effects(mill(line)) == applied


def test_a_players_take_becomes_a_proposal_even_with_yes(mill, due):
    due("A din (shaken-1 to the whole flock)")
    assert run(Campaign(mill.folder).seat("bea"), "take 1 --yes")["form"] == "proposal"
    assert effects(mill("approve --on crow")) == [("status", "shaken", 1, "Crow")]


OWL = """\
name: Owl
limits: {harm: 2}
consequences:
  - A peck (hurt-1)
  - A hoot (the Crow gets alert-2)
  - It flies off
  - A din (shaken-1 to the whole flock)
  - A snatch (scratch a tag)
"""


def test_show_says_what_each_consequence_will_do(mill):
    mill.write("owl", OWL)
    mill("scene add owl")
    shown = [each.strip() for each in " ".join(mill.text("show owl").split()).split("•")[1:]]
    assert [line.partition(" → ")[2] for line in shown] == [
        "",
        "Crow: alert-2",
        "story only",
        "asks: not understood 'to the whole flock'",
        "asks: which tag",
    ]
    (choice,) = mill("show owl")["readings"][1]["choices"]
    assert choice["effects"] == [
        {"verb": "give", "kind": "status", "name": "alert", "amount": 2, "on": "Crow"}
    ]
    assert "story only" not in mill.text("show owl --format markdown")
    assert "readings" not in mill("show owl --players")


def test_validate_and_import_list_only_what_was_not_understood(bare):
    bare.write("owl", OWL)
    (problem,) = bare("validate")["problems"]
    assert problem["line"] == 7 and "{all/shaken-1}" in problem["message"]
    block = "## Hawk\nLimits: Harm 2\nThreats:\n- Dive\n  - A din (shaken-1 to the whole flock)\n"
    bare.write("hawk.md", block)
    (note,) = [each for each in bare("import hawk.md")["notes"] if "flock" in each]
    assert "hawk.md:5" in note


def test_an_export_has_braces_and_no_prefix(play):
    play.write("owl", "consequences: ['A screech ({all/sad-2})', Ow (cut-1)]\nlimits: {harm: 1}\n")
    exported = ["A screech ({sad-2} to every hero)", "Ow ({cut-1})"]
    assert play("export owl")["general_consequences"] == exported
    assert "to every hero" in play.text("show owl --format html")


def test_a_forecast_counts_consequences_with_no_braces(play):
    rows = []
    for text in ("A bite ({hurt-3})", "A bite – Hurt 3"):
        play.write("owl", f"limits: {{harm: 4}}\nconsequences: [{text!r}]\n")
        play.write("wood", "kind: scene\nheroes: [ash]\nchallenges: [owl]\n")
        rows.append(play("forecast --scene wood --seed 1 -m 0")["rows"])
    assert rows[0] == rows[1] and rows[0][0]["win"] < 1


def test_saying_who_gets_one_effect_does_not_answer_for_other_words(mill, due):
    due("(sad-1 to the flock; set fire to 3)")
    assert "set fire to 3" in mill.refusal("take 1 crow/sad-1")


def test_gaining_a_tag_that_the_hero_has_asks_before_it_is_scratched(mill):
    mill.write("owl", "threats: [{name: Hoots, consequences: [You gain the tag lantern]}]")
    mill("threat owl hoots --land -H ash")
    assert "which Ash has. Is it lost?" in mill.refusal("take 1")
    assert mill("take 1 --yes --dry-run")["changes"] == []
    effects = mill("take 1 lantern")["effects"]
    assert [(each["effect"], each["name"]) for each in effects] == [("scratch", "lantern")]
