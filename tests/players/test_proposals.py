"""What a seat can propose, what binds a proposal, and what becomes of it."""

import json

import pytest

from mistroll import Campaign, Refusal, render, run


@pytest.fixture
def table(mill):
    return Campaign(mill.folder, seed=1)


@pytest.fixture
def ash(table):
    return table.seat("ash")


def refusal(seat, line):
    with pytest.raises(Refusal) as caught:
        run(seat, line)
    return str(caught.value)


def fate(seat):
    last = seat.outlook()["last_proposal"]
    return last and last["fate"]


@pytest.mark.parametrize(
    "line",
    [
        "spend --on ash -s +wounded-1",
        "spend -s ash/+Wounded-max",
        "spend -s alert-1,+wounded-1",
        "s +wounded-1",
        "spend --on boar -s -blessed-1",
        "spend -s +jinxed-1",
        "mark -s +wounded-1",
    ],
)
def test_a_sign_cannot_contradict_the_lists(mill, ash, line):
    mill.write("mistroll", "statuses: {bad: [jinxed]}")
    mill("d ash boar hatchet keen 5,5")
    assert "only the Narrator can change that" in refusal(ash, line)
    assert run(ash, "spend -s -wounded-1 -s +moonlit-1")["spent"] == 2


@pytest.mark.parametrize(
    "line", ["roll 1d100000 --odds", "roll 100d6 --odds", "roll d1000 --odds", "recap --session 0"]
)
def test_a_request_that_would_hold_up_the_others_is_refused(ash, line):
    refusal(ash, line)
    assert len(run(ash, "roll 20d6 --odds")["odds"]) == 101
    assert run(ash, "roll 1d100000")["total"] > 0


def test_a_request_has_a_limited_number_of_names(ash):
    for tags in (["+a"] * 31, [",".join(["+a"] * 31)]):
        with pytest.raises(Refusal, match="at most 30 names"):
            ash.play("quick", {"tags": tags})
    with pytest.raises(Refusal, match="at most 1,000 characters"):
        ash.play("quick", {"tags": ["+" + letter * 400 for letter in "abc"]})
    assert "at most 70 words" in refusal(ash, "q" + " h" * 70)
    assert run(ash, "q hatchet :" + " on" * 100)["form"] == "proposal"


def test_a_seats_recap_reads_only_the_end_of_a_long_session(mill, table, monkeypatch):
    monkeypatch.setattr("mistroll.players.seat.MOST_RECAPPED", 2)
    for line in ("session", "note First", "note Second", "note Third"):
        mill(line)
    recap = run(table.seat(), "recap")
    assert (recap["session"], recap["remarks"]) == (1, ["Second", "Third"])
    assert len(table.recap()["remarks"]) == 3


@pytest.mark.parametrize(
    ("line", "changes", "obstacle"),
    [
        ("q lantern", ["mark ash --remove lantern --backpack 'lantern of doom'"], "'lantern' has"),
        ("q lantern!", ["mark ash --remove lantern"], "'lantern' has gone"),
        ("q -smoky", ["mark scene --remove smoky -s -smoky-eyed-1"], "'smoky' has gone"),
        ("mark --remove lant", ["mark ash --remove lantern --backpack lanthorn"], "'lantern'"),
        ("q boar hatchet", ["scene drop boar"], "Boar has left the scene"),
        ("q boar wings", ["scene drop crow"], "'wings' has gone"),
        ("q boar hatchet", ["scene end", "scene start mill"], "The scene has ended"),
    ],
)
def test_a_proposal_is_bound_to_what_the_player_chose(mill, ash, line, changes, obstacle):
    run(ash, line)
    for change in changes:
        mill(change)
    assert obstacle in mill.refusal("approve")
    assert f"No longer playable. {obstacle}" in " ".join(mill.text("b").split())
    last = ash.outlook()["last_proposal"]
    assert last["fate"] == "unplayable" and obstacle in last["reason"]
    for _ in changes:
        mill("undo")
    assert fate(ash) is None
    assert mill("approve")["by"] == "Ash"


def test_a_new_copy_is_not_the_foe_that_was_chosen(mill, ash):
    mill("scene add bandit")
    run(ash, "q bandit hatchet")
    mill("scene drop bandit-1")
    for path in mill.folder.rglob("bandit-1.yaml"):
        path.unlink()
    mill("scene add bandit")
    assert "Bandit 1 has left" in mill.refusal("approve")


def test_the_narrator_can_drop_what_has_gone(mill, ash):
    run(ash, "q boar lantern keen")
    mill("mark ash --remove lantern")
    mill("scene drop boar")
    played = mill("approve --drop lantern --drop boar -c crow 3,4")
    assert (played["power"], played["challenges"]) == (1, ["Crow"])


def test_a_scratched_tag_makes_a_proposal_unplayable(mill, ash):
    run(ash, "q lantern")
    mill("mark ash --scratch lantern")
    assert fate(ash) == "unplayable"
    assert "is scratched" in mill.refusal("approve")


def test_the_board_shows_the_power_that_approve_would_play(mill, table, ash):
    assert run(ash, "q boar hatchet! furious")["power"] == 1
    mill("mark boar -s furious-4")
    assert "+3 hatchet (burn)" in mill.text("b")
    assert mill("b")["proposals"][0]["power"] == -1
    assert table.proposals()[0]["power"] == ash.outlook()["proposal"]["power"] == -1
    assert mill("approve")["power"] == -1


def test_a_waiting_proposal_does_not_show_that_a_guess_fits_a_hidden_tag(mill, ash):
    mill("mark scene -t -tripwire --hide tripwire")
    proposed = run(ash, "q +trip")
    assert ash.outlook()["proposal"]["factors"] == proposed["factors"]
    assert not {"files", "situation", "chosen"} & {*proposed, *run(ash, "b")["proposals"][0]}


def test_a_player_withdraws_only_their_own_proposal(mill, table, ash):
    mill.write("ashley", "name: Ashley\ntags: [bow]")
    run(table.seat("ashley"), "q bow")
    assert "Ash has no proposal waiting" in refusal(ash, "withdraw")
    assert "plays only Ash" in refusal(ash, "withdraw ashley")
    run(ash, "q hatchet")
    assert "withdrawn" in render(ash.play("withdraw"))
    assert [each["hero"] for each in table.proposals()] == ["Ashley"]
    assert fate(ash) is None


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["approve 3,4"], "approved"),
        (["approve 3,4", "q bea brawny 3,3", "undo"], "approved"),
        (["approve -t -mud"], "changed"),
        (["approve --drop hatchet"], "changed"),
        (["approve", "amend -t -mud"], "changed"),
        (["approve", "undo"], "undone"),
        (["approve", "undo", "q ash keen"], "undone"),
        (["decline ash Not now"], "declined"),
    ],
)
def test_a_player_is_told_what_became_of_a_proposal(mill, ash, lines, expected):
    run(ash, "q hatchet : I swing")
    for line in lines:
        mill(line)
    last = ash.outlook()["last_proposal"]
    assert (last["fate"], last["proposal"]["action"]) == (expected, "I swing")
    assert last["reason"] == ("Not now" if expected == "declined" else "")
    run(ash, "q keen")
    assert fate(ash) is None


def test_a_reason_that_an_earlier_release_stored_is_still_told(mill, ash):
    stored = {"last_id": 1, "waiting": {}, "declined": {"ash": "Not now"}}
    mill.write(".mistroll/proposals/waiting.json", json.dumps(stored))
    assert ash.outlook()["last_proposal"]["reason"] == "Not now"


def test_a_seat_proposes_a_group_roll(mill, ash):
    proposal = run(ash, "quick --with bea --together -t keen -t brawny")
    assert "together with Bea" in render(proposal)
    assert mill("approve")["together"] == ["Bea"]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("camp rest --heal 1", "hatchet"),
        ("camp reflect ash fiddler", "Improve"),
        ("theme add ash tinker -t pliers --quest 'Mend it'", "tag pliers, quest Mend it"),
        ("theme add band ferry -t oars", "ferry: new theme"),
        ("theme improve ash forester -t snares", "snares"),
        ("theme evolve ash fiddler minstrel", "minstrel"),
        ("theme replace ash forester exile -w lonely", "weakness lonely"),
        ("mark -s tired-1 --backpack rope --milestone forester", "Milestone 1/3"),
        ("mark ash --remove 'high ground'", "high ground: removed"),
    ],
)
def test_a_change_to_the_own_sheet_waits_under_any_house_rule(mill, ash, line, shown):
    mill.write("mistroll", "rules: {approve_rolls: false}")
    tracks = ["forester.improvements=1", "forester.abandon=3", "fiddler.milestone=3"]
    mill("mark ash --set fellowship=band " + " ".join(f"--set themes.{each}" for each in tracks))
    mill("mark ash --scratch hatchet")
    mill("scene end")
    mill("camp start")
    before = mill.read("ash"), mill.read("band")
    assert run(ash, line)["form"] == "proposal"
    assert (mill.read("ash"), mill.read("band")) == before
    assert shown in " ".join(mill.text("b").split())
    assert mill("approve")["by"] == "Ash"
    assert (mill.read("ash"), mill.read("band")) != before
    assert fate(ash) == "approved"


def test_a_change_to_a_sheet_outlasts_its_scene_and_takes_the_narrators_flags(mill, ash):
    run(ash, "theme add ash tinker")
    mill("scene end")
    assert mill("approve -t pliers")["theme"] == "tinker"
    assert "pliers" in mill.read("ash")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("mark bea -s tired-1", "plays only Ash"),
        ("mark --on bea -s tired-1", "plays only Ash"),
        ("mark ash boar -s tired-1", "no hero"),
        ("mark -s scene/fire-1", "Only the Narrator can mark The Mill"),
        ("theme add bea tinker", "plays only Ash"),
        ("camp rest bea", "plays only Ash"),
        ("theme improve ash forester -t snares", "no improvement"),
    ],
)
def test_a_seat_proposes_changes_only_to_its_own_sheet(table, ash, line, told):
    assert told in refusal(ash, line)
    assert table.proposals() == []


def test_a_house_rule_plays_a_seats_rolls_at_once(mill, table, ash):
    mill.write("mistroll", "rules: {approve_rolls: false}")
    played = run(ash, "d boar hatchet keen : I swing")
    assert (played["saved"], played["by"], played["power"]) == (True, "Ash", 2)
    assert table.proposals() == [] and not ash.outlook()["rolls_wait"]
    amended = mill("amend -t sight 6,5")
    assert (amended["power"], amended["by"]) == (3, "Ash")
    assert "poor sight" not in json.dumps(ash.outlook())
    assert run(ash, "push")["saved"]
    assert mill("undo")["undone"]["command"] == "push"
    assert "Only the Narrator" in refusal(ash, "q hatchet 6,6")


def test_a_reaction_for_a_whole_group_waits_under_any_house_rule(mill, ash):
    mill.write("mistroll", "rules: {approve_rolls: false}")
    mill("t boar paw")
    mill("quick -H ash --with bea --together -c boar --dice 1,2")
    assert run(ash, "r 1 keen")["form"] == "proposal"
