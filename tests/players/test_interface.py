"""The methods of a seat that pages and bots call: play, preview, outlook and stamp."""

import json

import pytest

from mistroll import Campaign, Refusal, run

WOUND = {"statuses": ["wounded-1"], "on": ["boar"]}


@pytest.fixture
def table(mill):
    mill.write("lurker", "tags: [talons]\nlimits: {harm: 2, charm: immune}")
    mill("scene add lurker --hidden")
    return Campaign(mill.folder, seed=1)


@pytest.fixture
def ash(table):
    return table.seat("ash")


def bearers(seat):
    return {each["word"]: each for each in seat.outlook()["bearers"]}


def picks(bearer):
    return {field: [e["name"] for e in found] for field, found in bearer["picks"].items() if found}


def test_a_preview_says_where_a_spend_lands_and_what_it_costs(mill, ash):
    mill("d ash boar hatchet keen fox +wind 5,5")
    before = mill.files()
    preview = ash.preview("spend", {"statuses": ["wounded-4"]})
    effect = {"effect": "status", "name": "wounded", "on": "Boar", "tier": 4, "cost": 4}
    assert preview == {"waits": False, "odds": None, "effects": [effect], "cost": 4, "edits": []}
    with pytest.raises(Refusal, match="That costs 5 Power"):
        ash.preview("spend", {"statuses": ["wounded-5"]})
    assert mill.files() == before


def test_a_preview_rolls_and_proposes_nothing(mill, ash):
    mill.write("mistroll", "rules: {approve_rolls: false}")
    before = mill.files()
    roll = ash.preview("quick", {"tags": ["hatchet"]})
    assert (roll["waits"], roll["odds"]["power"], "dice" in roll["odds"]) == (False, 1, False)
    edit = ash.preview("mark", {"backpack": ["rope"]})
    assert (edit["waits"], edit["edits"]) == (True, ["rope: new backpack tag"])
    with pytest.raises(Refusal, match="no preview"):
        ash.preview("roll", {"expression": "d6"})
    assert mill.files() == before


def test_the_outlook_has_the_whole_sheet_and_the_threats_aimed_at_the_hero(mill, table, ash):
    mill("mark ash --set fellowship=band --set 'secrets+=He is a prince'")
    mill("t boar paw ash")
    mill("t scene sparks bea")
    outlook = ash.outlook()
    assert [theme["name"] for theme in outlook["sheet"]["themes"]] == ["forester", "fiddler"]
    assert outlook["fellowship"]["name"] == "Band"
    assert outlook["threats"] == [{"foe": "Boar", "threat": "Paw the ground"}]
    assert table.seat("bea").outlook()["threats"] == [{"foe": "The Mill", "threat": "Sparks"}]
    assert "prince" not in json.dumps(outlook)
    onlooker = table.seat().outlook()
    assert (onlooker["sheet"], onlooker["bearers"]) == (None, [])
    assert [each["name"] for each in onlooker["party"]] == ["Ash", "Bea"]


def test_the_outlook_offers_words_that_flip_and_borrow_a_tag(ash):
    outlook = ash.outlook()
    own = {each["name"]: each for group in outlook["groups"] for each in group["choices"]}
    assert (own["smoke pot"]["used_once"], own["hatchet"]["used_once"]) == (True, False)
    bea = outlook["party"][1]
    fields = {"tags": [own["hatchet"]["flipped"], bea["lends"][0]["word"]], "allies": ["bea"]}
    factors = ash.preview("quick", fields)["odds"]["factors"]
    assert [(each["name"], each["value"]) for each in factors] == [("hatchet", -1), ("brawny", 1)]


def test_a_due_consequence_names_its_foe_only_if_the_foe_is_seen(mill, ash):
    mill("t boar paw ash --land")
    assert {each["foe"] for each in ash.outlook()["due"]} == {"boar"}
    mill("mark scene --hide boar")
    assert {each["foe"] for each in ash.outlook()["due"]} == {None}


def test_every_pick_of_the_outlook_can_be_spent_on(mill, ash):
    assert bearers(ash) == {}
    mill("mark boar -s -singed-1")
    mill("mark ash --scratch lantern")
    mill("d ash boar hatchet keen 5,5")
    found = bearers(ash)
    assert list(found) == ["boar", "crow", "ash", "bea", "scene"]
    assert picks(found["boar"]) == {
        "statuses": ["singed"],
        "reduce": ["furious"],
        "scratch": ["tusks", "bristles"],
    }
    assert picks(found["bea"]) == {"statuses": ["blessed"], "reduce": ["tired"]}
    assert picks(found["ash"]) == {"scratch": ["muddy boots"], "recover": ["lantern"]}
    harm = {"name": "harm", "status": "singed", "tier": 1, "max": None, "is_clock": False}
    fire = {"name": "fire", "status": "fire", "tier": 0, "max": 3, "is_clock": True}
    assert (found["boar"]["limits"], found["scene"]["limits"]) == ([harm], [fire])
    tiered = {each["field"] for each in ash.outlook()["effects"] if each["has_tiers"]}
    for word, bearer in found.items():
        for field, names in picks(bearer).items():
            for name in names:
                value = f"{name}-1" if field in tiered else name
                [effect] = ash.preview("spend", {field: [value], "on": [word]})["effects"]
                assert (effect["name"], effect["on"]) == (name, bearer["name"])


def test_power_can_be_spent_on_the_unseen_foe_that_it_was_won_against(mill, ash):
    mill("d ash lurker hatchet keen 5,5")
    assert next(iter(bearers(ash))) == "unseen"
    fields = {"statuses": ["wounded-1"], "on": ["unseen"]}
    preview = ash.preview("spend", fields)
    assert [(e["on"], e["cost"]) for e in preview["effects"]] == [("Something unseen", 1)]
    result = ash.play("spend", fields)
    assert mill.marks("lurker") == {"wounded": [1]}
    assert "lurker" not in json.dumps([preview, result, ash.outlook()]).lower()


@pytest.mark.parametrize(
    "fields",
    [
        {"scratch": ["talons"]},
        {"statuses": ["charmed-1"]},
        {"statuses": ["scene/fire-1"]},
        {"statuses": ["wounded-1"], "on": ["unseen", "lurker"]},
    ],
)
def test_a_spend_cannot_probe_an_unseen_foe(mill, ash, fields):
    mill("d ash lurker hatchet keen 5,5")
    with pytest.raises(Refusal, match=r"(?i)something unseen") as refused:
        ash.play("spend", {"on": ["unseen"]} | fields)
    assert "immune" not in str(refused.value)


def test_a_spend_on_an_unseen_foe_that_raises_a_question_waits(mill, ash):
    mill("d ash lurker hatchet keen 5,5")
    proposal = ash.play("spend", {"tags": ["-wet, cold"], "on": ["unseen"]})
    assert proposal["form"] == "proposal"
    assert "lurker" not in json.dumps([proposal, ash.outlook()]).lower()
    assert mill("approve --yes")["effects"][0]["on"].lower() == "lurker"


def test_a_request_with_a_stamp_counts_once(mill, ash):
    mill("d ash boar hatchet keen 5,5")
    stamp = ash.outlook()["stamp"]
    first = ash.play("spend", WOUND, stamp=stamp)
    assert ash.play("spend", WOUND, stamp=stamp) == first
    assert mill.marks("boar")["wounded"] == [1]
    with pytest.raises(Refusal) as refused:
        ash.play("quick", {}, stamp=stamp)
    assert refused.value.code == "conflict"
    assert ash.play("spend", WOUND, stamp=ash.stamp())["power_left"] == 0


def test_the_stamp_follows_the_seat_and_not_the_other_players(mill, table, ash):
    stamps = [ash.stamp()]
    steps = ["q hatchet", "withdraw", "q keen"], ["approve 6,6", "t boar paw ash --land"]
    for player, lines in zip((ash, table), steps, strict=True):
        for line in lines:
            run(player, line)
            stamps.append(ash.stamp())
    mill("reaction -H ash -t hatchet --dice 6,5")
    stamps.append(ash.stamp())
    assert len(set(stamps)) == len(stamps)
    run(table.seat("bea"), "d boar brawny")
    mill("approve bea 5,5")
    run(table.seat("bea"), "s wounded-1")
    assert ash.stamp() == stamps[-1]


def test_the_stamp_changes_after_a_roll_that_leaves_the_state_as_it_was(mill, ash):
    mill.write("mistroll", "rules: {approve_rolls: false, doubles: false}")
    hopeless = {"tags": [f"-curse {letter}" for letter in "abcdefg"]}
    ash.play("reaction", hopeless)
    stamp = ash.stamp()
    ash.play("reaction", hopeless)
    assert ash.stamp() != stamp
