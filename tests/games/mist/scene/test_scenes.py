"""Starting and ending scenes, who is in them, and the board."""

import json
import re

import pytest


def names(board, side="challenges"):
    return [each["name"] for each in board[side]]


def test_a_scene_is_prepared_with_flags_and_its_templates_come_as_copies(mill):
    mill("scene end")
    made = mill(
        "new scene Ford -H bea -c bandit -c bandit -t -mud -s -wet-1 --clock 'flood=2:Swim.'"
    )
    assert made["next"][-1] == "mistroll scene start ford"
    prepared = mill.read("sheets/ford")
    started = mill("scene start ford -H ash")
    assert (started["prepared"], names(started)) == (True, ["Bandit 1", "Bandit 2"])
    assert (started["spotlight"], started["limits"]["flood"]["on_max"]) == (["Bea", "Ash"], "Swim.")
    assert "bandit-1, bandit-2" in mill.read("sheets/ford")
    assert len(mill("scene end --tidy")["removed"]) == 2
    assert mill.read("sheets/ford").count("bandit.yaml") == 2
    mill("undo")
    mill("undo")
    assert mill.read("sheets/ford") == prepared and mill("scene")["scene"] is None
    assert [path.name for path in mill.folder.glob("sheets/*")] == ["ford.yaml"]


def test_a_new_scene_has_the_last_ones_heroes_and_overwrites_nothing(mill):
    assert "The Mill is still running" in mill.refusal("scene start other")
    mill("scene end")
    started = mill("scene start Boar -c boar")
    assert (started["prepared"], started["written"]) == (False, ["sheets/boar-scene.yaml"])
    assert (names(started, "heroes"), names(started)) == (["Ash", "Bea"], ["Boar"])


def test_the_first_scene_has_the_default_heroes_and_replaces_the_default_foes(play):
    play("use -H ash -c boar")
    assert names(play("scene start Glade"), "heroes") == ["Ash"]
    assert (play("quick")["hero"], play("quick")["challenges"]) == ("Ash", [])


def test_copies_count_on_and_a_templates_name_stands_for_those_that_stand(mill):
    mill("scene add bandit --count 2")
    mill("scene drop b1")
    mill("scene add bandit")
    assert names(mill("scene")) == ["Boar", "Crow", "Bandit 2", "Bandit 3"]
    mill("mark b2 -s hurt-3")
    mill("scene add bandit")
    assert mill("mark bandit -s soaked-1")["sheets"] == ["Bandit 3", "Bandit 4"]
    assert "'bandit-3' and 'bandit-4'" in mill.refusal("quick -H ash -c bandit")


def test_a_copy_that_was_edited_is_not_removed_by_undo(mill):
    mill("scene add bandit")
    mill.write("sheets/bandit-1", mill.read("sheets/bandit-1") + "notes: mine\n")
    assert "bandit-1.yaml was edited" in mill.refusal("undo")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("scene add wren", "mistroll new hero Wren --from wren"),
        ("scene add band", "cannot join"),
        ("scene add nobody", "No sheet fits"),
        ("scene drop zed", "No member of The Mill fits"),
        ("scene drop b", "fits several"),
        ("quick", "Who acts? Name one with --hero: 'ash' or 'bea'"),
        ("quick -H ash -c scene", "is in every roll"),
    ],
)
def test_what_a_scene_refuses(mill, line, said):
    assert said in mill.refusal(line)


@pytest.mark.parametrize(
    "line", ["scene add boar", "scene drop boar", "scene end", "mark scene -t x"]
)
def test_what_needs_a_scene_says_how_to_start_one(play, line):
    assert "mistroll scene start" in play.refusal(line)


def test_a_missing_member_is_left_out_and_can_be_dropped(mill):
    (mill.folder / "crow.yaml").unlink()
    assert "mistroll scene drop crow" in mill.warning("quick -H ash")
    assert names(mill("scene drop crow")) == ["Boar"] and mill.warning("scene") == ""


def test_a_scene_whose_sheet_is_gone_can_be_ended(mill):
    (mill.folder / "mill.yaml").unlink()
    assert "mistroll scene end" in mill.refusal("quick -H ash")
    mill("scene end")
    assert mill("quick -H ash")["scene"] is None


def test_threats_and_power_lapse_at_the_end(mill):
    mill("threat boar paw")
    mill("detailed -H ash -m 2 --dice 5,5")
    mill("mark crow -s scared-2")
    assert "Overcame  Crow" in mill.text("scene end")
    assert "no Power" in mill.refusal("spend -H ash --discover x")
    assert mill("quick -H ash -c boar --dice 1,2")["threats"] == []


def test_a_dropped_foe_comes_back_without_its_threat(mill):
    mill("threat boar paw")
    mill("scene drop boar")
    assert [foe["threat"] for foe in mill("scene add boar")["challenges"]] == [None, None]


def test_the_board_and_what_it_keeps_from_the_players(mill):
    mill("threat boar paw -H bea")
    mill("detailed -H ash -m 2 --dice 5,5")
    board = mill("scene")
    assert (board["spotlight"], board["heroes"][0]["power_left"]) == (["Bea", "Ash"], 2)
    assert (board["challenges"][0]["aimed_at"], board["tags"][0]) == ("Bea", "dark")
    for shown in (mill.text("scene --players"), json.dumps(mill("scene --players")["challenges"])):
        assert "Paw the ground" in shown and "poor sight" not in shown
        assert '"max"' not in shown and "harm □" not in shown


def test_three_against_four_fit_the_screen(bare):
    bare("init")
    bare("scene start chapel")
    bare("scene add hound --count 2")
    bare("mark wren halvard maelis tithe guard hound -s wounded-1 -s soaked-2")
    for foe in ("guard cudgel wren", "tithe 1", "h1 1"):
        bare(f"t {foe}")
    for line in ("d wren guard sling nimble alley slips cudgel water 5,4", "scene"):
        assert len(bare.text(line).splitlines()) <= 22


@pytest.mark.parametrize(
    "line",
    [
        "d wren hound guard weir nimble light slips 3,4",
        "d wren halvard weir nimble light slips sling! lookout barn fog -mud +1 1,2 : "
        "Over the weir",
    ],
)
def test_a_card_with_much_to_say_is_drawn_tighter_and_leaves_nothing_out(bare, line):
    bare("init")
    bare("scene start fen -H wren -H halvard -H maelis")
    bare("scene add hound guard weir tithe")
    for foe in ("hound", "guard", "weir", "scene"):
        bare(f"t {foe} 1")
    card = bare.text(line)
    result = bare.lines("log --last 1")[0]
    assert len(card.splitlines()) <= 22
    for each in result["factors"]:
        assert f"{each['value']:+} {each['name']}" in card
    for each in result["due"]:
        assert re.search(rf"{each['number']}  {re.escape(each['text'])} +{each['challenge']}", card)


def test_watching_shows_a_hand_edit_and_outlives_a_broken_sheet(mill):
    with mill.spawn("scene --watch --json") as process:
        try:
            assert json.loads(process.stdout.readline())["scene"] == "The Mill"
            for text, key, said in (
                ("tags: [", "error", "mill.yaml"),
                ("kind: scene\nname: Ruin", "scene", "Ruin"),
            ):
                mill.write("mill", text)
                while said not in str(json.loads(process.stdout.readline()).get(key)):
                    continue
        finally:
            process.kill()
    mill.write("run.txt", "scene --watch")
    assert "never ends" in mill.refusal("batch run.txt")


def test_a_limit_called_progress_points_to_the_clock(bare):
    assert "--clock" in bare.warning("new challenge Rite --limit ritual=3:progress")
    assert "1 to 6" in bare.refusal("new challenge Fen --clock dusk=9", 2)


def test_a_clocks_text_and_a_time_of_day_are_not_split(bare):
    text = "Everyone takes soaked-2, chilled-1"
    bare(f"new challenge Weir --clock 'dusk=2,flood=4:{text}' --threat 'At 3:00: It howls'")
    shown = bare("show weir")
    assert {name: each["on_max"] for name, each in shown["limits"].items()} == {
        "dusk": None,
        "flood": text,
    }
    threats = [(each["name"], each["consequences"]) for each in shown["threats"]]
    assert threats == [("At 3:00", ["It howls"])]
