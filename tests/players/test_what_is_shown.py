"""What players are shown of hidden things, and when these are revealed."""

import json
import shutil

import pytest
from folders import TESTS

from mistroll import Campaign, Refusal, render, run
from mistroll.engine.transaction import Transaction
from mistroll.games.mist.hiding.rules import due_for_players
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.hiding import Hidden, Secrets

HAG = """\
    name: Bog Hag
    tags: [iron teeth]
    limits: {harm: 3}
    threats: [{name: Gnash, consequences: ["The hag bites ({bitten-2})"]}]
    """


@pytest.fixture
def bog(mill):
    mill.write("crone", HAG)
    mill("scene add crone --hidden")
    mill("quick -H ash -c crone --dice 5,5")
    return mill


def foes(player):
    return [each["name"] for each in player("scene --players")["challenges"]]


def story(player):
    return player.text("recap") + player.text("log --format markdown")


def with_canary(value):
    """Return a result with an unknown key in each of its records."""
    if isinstance(value, list):
        return list(map(with_canary, value))
    if not isinstance(value, dict):
        return value
    inner = {key: with_canary(each) for key, each in value.items()}
    if value.keys() & {"command", "number", "name", "sheet", "reached"} and "holder" not in value:
        inner["unlisted"] = "canary"
    return inner


def test_an_unknown_key_reaches_no_player(bog, monkeypatch):
    report = Transaction.report
    summary = MistSheet.summary

    def planted(transaction, result):
        plain = report(transaction, result)
        if plain["command"] == "recap":  # Its parts are built from what players see.
            return plain | {"unlisted": "canary"}
        # A change's values are the sheet's own, and no keys of a result.
        return with_canary(plain) | {"changes": [e | {"x": "canary"} for e in plain["changes"]]}

    monkeypatch.setattr(Transaction, "report", planted)
    monkeypatch.setattr(MistSheet, "summary", lambda sheet: summary(sheet) | {"x": "canary"})
    for line in ("t boar 1", "d ash boar hatchet 4,4", "s wounded", "note Rain"):
        assert "canary" in bog.text(f"{line} --json")
    seat = Campaign(bog.folder).seat("ash")
    lines = ("scene", "show", "show ash", "recap", "roll 1d6", "q hatchet --odds", "take 1")
    seen = [json.dumps(run(seat, line)) for line in lines]
    seen.append(json.dumps(seat.outlook()))
    seen += [bog.text(f"{line} --players --json") for line in ("scene", "show", "show mill")]
    assert [text for text in seen if "canary" in text] == []


def test_a_hidden_foes_consequence_is_only_its_effects(bog):
    turn = render(run(Campaign(bog.folder), "threat crone 1 --land -H ash"))
    assert "The hag bites" in turn
    outlook = Campaign(bog.folder).seat("ash").outlook()
    assert [each["text"] for each in outlook["due"]] == ["Something unseen: bitten-2"]
    assert "hag" not in json.dumps(outlook).lower()


def test_a_turn_in_markdown_has_nothing_hidden(bog):
    bog("threat crone 1")
    turn = bog.text("quick -H ash -c crone -t 'iron teeth' --dice 1,2 --format markdown")
    assert "bitten-2" in turn
    assert [word for word in ("hag", "teeth", "gnash") if word in turn.lower()] == []


@pytest.mark.parametrize("drops", [False, True])
@pytest.mark.parametrize("by_hand", [False, True])
def test_a_revealed_foe_is_named_in_earlier_results(bog, drops, by_hand):
    if drops:
        bog("scene drop crone")
    assert "Bog Hag" not in story(bog)
    if by_hand:
        bog.write("mill", bog.read("mill").partition("hidden:")[0])
    else:
        bog("mark scene --reveal hag")
    assert "faced Bog Hag" in bog.text("recap")
    assert "Bog Hag joins" in bog.text("log --format markdown")


def test_tidying_is_no_reveal_even_if_the_file_comes_back(mill):
    for line in ("scene add bandit --hidden", "scene drop bandit-1", "scene end --tidy"):
        mill(line)
    assert "bandit" not in mill.read("mill")
    mill.write("sheets/bandit-1.yaml", "name: Bandit 1\nlimits: {harm: 2}")
    assert "Bandit" not in story(mill)


def test_a_visible_foes_text_is_withheld_if_it_lands_on_a_hidden_foe():
    text = "The hag grins (gleeful-2)"
    due = {"number": 1, "text": text, "markup": text, "challenge": "Boar", "threat": None}
    secrets = Secrets([Hidden("crone.yaml", "Bog Hag")])
    shown = due_for_players(due | {"lands_on": ["Bog Hag"]}, secrets)
    assert shown["text"] == "The Narrator will tell"
    assert shown["lands_on"] == []


def test_a_deleted_foe_stays_hidden(bog):
    bog("delete crone --force")
    bog("note The Bog Hag is dead")
    assert "Hag" not in story(bog)


def test_a_foe_that_comes_back_in_view_is_revealed(bog):
    bog("scene end")
    bog("scene start Road -c crone")
    assert foes(bog) == ["Bog Hag"]
    bog("scene end")
    assert "faced Bog Hag" in story(bog)


def test_hiding_a_known_foe_leaves_earlier_scenes_alone(mill):
    mill("quick -H ash -c boar --dice 5,5")
    mill("scene end")
    mill("scene start Road")
    mill("scene add boar --hidden")
    assert foes(mill) == []
    assert "faced Boar" in mill.text("recap")


def test_a_member_that_is_named_by_a_path_is_hidden(mill):
    mill.write("beasts/wyrm.yaml", "name: Long Worm\nlimits: {harm: 2}")
    mill("scene add beasts/wyrm.yaml")
    mill("mark scene --hide wyrm")
    assert foes(mill) == ["Boar", "Crow"]


def test_one_copy_of_a_hidden_template_is_revealed(mill):
    mill("scene end")
    mill.write("den", "kind: scene\nchallenges: [bandit, bandit]\nhidden: [bandit]")
    mill("scene start den")
    mill("mark scene --reveal bandit-1")
    assert foes(mill) == ["Bandit 1"]


def test_a_scene_hides_a_foes_tag_everywhere(mill):
    mill.write("mill", mill.read("mill") + "hidden: [tusks]\n")
    assert mill("show boar --players")["tags"] == ["bristles"]
    assert "tusks" not in mill.text("show boar --format markdown")
    assert "tusks" not in render(run(Campaign(mill.folder), "show boar"), "markdown")
    assert "tusks" in mill.text("show boar --format cards")


def test_a_hidden_sheet_has_no_handout(bog):
    assert "hidden from players" in bog.refusal("show crone --format html")
    assert "hidden from players" in bog.refusal("show crone --players")


def test_a_warning_for_players_quotes_no_hidden_sheet(bog):
    bog.write("crone", "name: [")
    assert "crone" in bog.warning("scene")
    assert "crone" not in bog.warning("scene --players")


def test_validate_reports_a_name_that_hides_nothing(mill):
    mill.write("mill", mill.read("mill") + "hidden: [zzz, boa, floor]\n")
    messages = [each["message"] for each in mill("validate mill")["problems"]]
    assert [each for each in messages if "hides no" in each] == [
        "'zzz' hides no member, tag or status. Check its spelling."
    ]


def test_a_clock_tells_its_event_only_when_it_is_full(mill):
    assert "roof" not in mill.text("scene --players --json")
    mill("mark scene -s fire-3")
    assert "roof" in mill.text("scene --players --json")


def test_what_a_player_typed_is_not_filtered(bog):
    seat = Campaign(bog.folder).seat("ash")
    assert run(seat, "q hatchet --odds : Is it Bog Hag")["action"] == "Is it Bog Hag"
    run(seat, "q hatchet : Is it Bog Hag")
    bog("approve --dice 5,5")
    assert "Is it Bog Hag" in bog.text("recap")


def test_a_seat_is_refused_without_the_hidden_foes_file(bog):
    bog("threat crone 1 --land -H ash")
    bog.write("crone", "name: [")
    with pytest.raises(Refusal) as refused:
        run(Campaign(bog.folder).seat("ash"), "quick -c zzz")
    assert "crone" not in f"{refused.value} {refused.value.choices}"


def test_a_seat_targets_a_foe_by_a_word_that_is_not_its_files_name(mill):
    mill.write("traitor", "name: Brother Osric\ntags: [staff]\nlimits: {harm: 2}")
    mill("scene add traitor")
    seat = Campaign(mill.folder).seat("ash")
    handle = run(seat, "scene")["challenges"][-1]["handle"]
    assert "traitor" not in json.dumps(run(seat, f"quick -c {handle} -t staff"))
    assert mill("approve --dice 5,5")["challenges"] == ["Brother Osric"]


def test_preparation_is_the_narrators(mill):
    mill("new challenge Mole")
    mill("rename mole Vole")
    assert "ole" not in story(mill)
    assert "readings" not in mill("show mill --players")


def test_a_campaign_of_release_1_2_keeps_a_dropped_foe_hidden_until_it_is_seen(bare):
    shutil.copytree(TESTS / "format-2-secrets", bare.folder, dirs_exist_ok=True)
    bare("note The Smuggler ran")
    bare("mark scene --reveal widow")
    assert "faced Brine Widow" in story(bare)
    assert [
        word for word in ("smuggler", "gloomcrab", "ledger") if word in story(bare).lower()
    ] == []
    bare("scene add smuggler")
    assert "faced Smuggler" in story(bare)


@pytest.mark.parametrize("mention", ["@everyone", "@here", "<@123>", "<@&123>", "<!channel>"])
def test_markdown_mentions_nobody(mill, mention):
    result = run(Campaign(mill.folder), f"q ash 5,5 : Hey {mention}")
    text = render(result, "markdown").replace("\\", "")
    assert mention not in text
    assert mention in text.replace("\u200b", "")
