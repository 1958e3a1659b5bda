"""Who gets each Effect of a Consequence."""

import pytest


@pytest.fixture
def due(mill):
    """Return a function that makes one Consequence of an owl due for Ash."""

    def land(text):
        sheet = (
            f"name: Owl\nstatuses: [wounded-2]\nthreats: [{{name: X, consequences: [{text!r}]}}]"
        )
        mill.write("owl", sheet)
        mill("scene add owl")
        return mill("threat owl x --land -H ash")["due"]

    return land


def effects(result):
    return [(each["effect"], each["name"], each["on"]) for each in result["effects"]]


@pytest.mark.parametrize(
    ("text", "expected", "lands_on"),
    [
        ("{hero/alert-1}", [("status", "alert", "Ash")], []),
        ("{all/sad-1}", [("status", "sad", "Ash"), ("status", "sad", "Bea")], ["every hero"]),
        ("{foe/tired-1}", [("status", "tired", "Owl")], ["Owl"]),
        ("give itself {parry}", [("tag", "parry", "Owl")], ["Owl"]),
        ("{scene/thick fog}", [("tag", "thick fog", "The Mill")], ["the scene"]),
        ("{foe/reduce/hurt}", [("reduce", "wounded", "Owl")], ["Owl"]),
        ("{all/reduce/blessed}", [("reduce", "blessed", "Bea")], ["every hero"]),
        ("{scratch/lantern}", [("scratch", "lantern", "Ash")], []),
        ("lose your {lantern}", [("scratch", "lantern", "Ash")], []),
        ("{bea/mud}", [("tag", "mud", "Bea")], []),
        ("{alert-2}", [("status", "alert", "Owl")], ["Owl"]),
        ("{fire-1}", [("status", "fire", "The Mill")], ["The Mill"]),
        ("{add/bandit}", [("add", "Bandit 1", "The Mill")], []),
        ("New Challenge: a bandit", [("add", "Bandit 1", "The Mill")], []),
    ],
)
def test_an_effect_lands_where_the_text_says_and_is_undone(mill, due, text, expected, lands_on):
    assert due(text)[0]["lands_on"] == lands_on
    before = {path: content for path, content in mill.files().items() if path.suffix == ".yaml"}
    assert effects(mill("take 1")) == expected
    mill("undo")
    assert {p: content for p, content in mill.files().items() if p.suffix == ".yaml"} == before


def test_a_tag_is_good_for_the_foe_and_hinders_the_heroes_in_the_scene(mill, due):
    due("{foe/exposed} and {foe/-limp} and {scene/alert}")
    mill("take 1")
    board = mill("b")
    assert board["challenges"][-1]["signed_tags"] == ["+exposed", "-limp"]
    assert "-alert" in board["signed_tags"]


def test_on_wins_over_a_prefix(mill, due):
    due("{all/scared-2}")
    assert effects(mill("take 1 --on crow")) == [("status", "scared", "Crow")]


def test_a_reaction_lessens_only_the_reacting_heros_share(mill, due):
    due("{all/scared-1}")
    mill("r hatchet keen ears 4,4")
    assert "scared" not in mill.marks("ash")
    assert mill.marks("bea")["scared"] == [1]


def test_might_shifts_every_heros_share_but_not_the_foes(mill):
    mill.write("owl", "limits: {harm: 1}\nconsequences: ['{all/sad-1} and {foe/hurt-1}']")
    mill("scene add owl")
    mill("q ash owl 1,1 --might imperiled")
    assert [each["tier"] for each in mill("take 1")["effects"]] == [4, 4, 1]


def test_heroes_who_act_together_get_a_shared_consequence_once(mill):
    mill.write("owl", "limits: {harm: 1}\nconsequences: ['{all/sad-1} and {add/bandit}']")
    mill("scene add owl")
    mill("q ash bea owl 1,1 --together")
    mill("take 1")
    assert mill.marks("ash")["sad"] == mill.marks("bea")["sad"] == [1]
    assert [path.name for path in mill.folder.rglob("bandit-*")] == ["bandit-1.yaml"]


def test_a_status_that_the_bearer_lacks_is_not_reduced(mill, due):
    due("{reduce/well-fed-1}")
    result = mill("take 1")
    assert (result["changes"], result["notes"]) == (
        [],
        ["Ash has no 'well-fed', so nothing changes."],
    )


@pytest.mark.parametrize("text", ["{scratch/any}", "{scratch/crown}"])
def test_the_narrator_picks_the_tag_to_scratch(mill, due, text):
    due(f"{{wounded-1}} and {text}")
    assert "Add --scratch with 'forester', 'hatchet'" in mill.refusal("take 1")
    assert ("scratch", "hatchet", "Ash") in effects(mill("take 1 --scratch hatchet"))


@pytest.mark.parametrize(
    ("text", "message"),
    [("{foes/parry}", "Did you mean 'foe/'?"), ("{add/dragon}", "'dragon' cannot be brought in")],
)
def test_a_mistake_in_the_markup_applies_nothing(mill, due, text, message):
    due(f"{{wounded-1}} and {{add/bandit}} and {text}")
    assert message in mill.refusal("take 1")


def test_tidy_removes_a_challenge_that_a_consequence_brought_in(mill, due):
    due("{add/bandit}")
    mill("take 1")
    assert mill("scene end --tidy")["removed"] == ["sheets/bandit-1.yaml"]


def test_the_odds_of_a_reaction_bring_nobody_in(mill, due):
    due("{add/bandit}")
    mill("r 1 --odds")
    assert not list(mill.folder.rglob("bandit-*"))


def test_validate_gives_the_markup_that_settles_an_unclear_consequence(play):
    play.write("owl", "limits: {harm: 1}\nconsequences: ['Give her {dazed-1}', Scratch a tag]")
    report = play.text("validate owl")
    assert "{hero/dazed-1}, {all/dazed-1} or {foe/dazed-1}" in report
    assert "cratch" not in report


def test_consequences_with_nothing_due_offer_the_targets_threats(mill):
    assert mill("q ash boar 1,1")["next"][0] == "mistroll threat boar 1 --land"


def test_consequences_with_no_target_offer_the_pending_threats(mill):
    mill("threat boar paw")
    assert mill("q ash 1,1")["next"][0] == "mistroll threat boar --land"
    assert mill("threat boar --land")["due"]


def test_spending_offers_no_second_consequence_after_one_is_taken(mill):
    mill("threat boar paw")
    mill("d ash boar hatchet 2,3 -m 2")
    assert any("--take" in line for line in mill("s wounded-1")["next"])
    mill("take 1")
    assert not any("--take" in line for line in mill("s wounded-1")["next"])
