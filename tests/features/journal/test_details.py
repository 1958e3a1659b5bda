"""`undo` gives a removed entry back whole, even to a list that was rewritten since."""

import pytest
import yaml

BOW = {"name": "bow", "description": "Yew, from: the hill\nand strung", "weight": 2, "lent": True}
LAYOUTS = {"block": False, "brackets": True, "mixed": None}


def undone(bare, before, line, edited, layout="block"):
    """Returns a sheet's data after a command, an edit by hand and `undo`."""
    if not isinstance(before, str):
        before = yaml.safe_dump(before, default_flow_style=LAYOUTS[layout], sort_keys=False)
    bare.write("odo", before.encode())
    bare(line)
    bare.write("odo", f"{edited}\nkind: hero\n")
    bare("undo")
    return yaml.safe_load(bare.read("odo"))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("edited", ["\n- rope\n- pot", "[rope, pot]", "rope, pot"])
@pytest.mark.parametrize("item", [BOW, {"bow": ["barbs", "flights"]}, "bow"])
def test_an_item(bare, item, edited, layout):
    before = {"kind": "hero", "backpack": ["pot", item, "rope"]}
    after = undone(bare, before, "mark odo --remove bow", f"backpack: {edited}", layout)
    if after["backpack"] != f"rope, pot, {item}":
        assert sorted(after["backpack"], key=str) == sorted(["rope", "pot", item], key=str)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_whole_list_that_was_cleared(bare, layout):
    story = [{"name": "-mud", "description": "deep"}, "fog", BOW]
    after = undone(bare, {"kind": "hero", "story": story}, "mark odo --clear-story", "", layout)
    assert sorted(after["story"], key=str) == sorted(story, key=str)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("tier", [2, [1, 3]])
@pytest.mark.parametrize("edited", ["", "statuses: [wet-1]", "statuses: {wet: 1}"])
def test_a_status(bare, tier, edited, layout):
    before = {"kind": "hero", "statuses": [{"name": "hurt", "tier": tier, "from": "the boar"}]}
    after = undone(bare, before, "mark odo --remove hurt", edited, layout)
    assert "'from': 'the boar'" in str(after["statuses"])
    assert bare.marks("odo")["hurt"] == ([2] if tier == 2 else tier)


def test_a_status_with_an_item_for_each_mark(bare):
    wounds = [{"name": "hurt", "tier": 1, "from": "ice"}, {"name": "hurt", "tier": 3, "from": "ox"}]
    after = undone(bare, {"kind": "hero", "statuses": wounds}, "mark odo --remove hurt", "")
    assert after["statuses"] == wounds


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_limit(bare, layout):
    limits = {"scare": 2, "harm": {"tier": 4, "page": 12}, "charm": 1}
    bare.write("ox", yaml.safe_dump({"limits": limits}, default_flow_style=LAYOUTS[layout]))
    bare("mark ox --set limits-=harm")
    bare.write("ox", "limits: { charm: 1 , scare: 2 }")
    bare("undo")
    assert yaml.safe_load(bare.read("ox"))["limits"] == limits


def test_a_name_that_is_written_with_an_escape(bare):
    before = 'backpack: [pot, {name: "caf\\xe9", description: hot}]\n'
    after = undone(bare, before, "mark odo --remove café", "backpack: [rope]")
    assert after["backpack"] == ["rope", {"name": "café", "description": "hot"}]


def test_a_theme_with_its_tags_and_the_users_keys(bare):
    before = """\
kind: hero
themes:
  - name: cook\r
    colour: red\r
    tags: ladle, salt\r
    weaknesses:\r
      - {name: greedy, description: always}\r
  - name: poet
"""
    after = undone(bare, before, "mark odo --set themes-=cook", "themes: [{name: poet}]")
    assert after["themes"][1] == {
        "name": "cook",
        "colour": "red",
        "tags": ["ladle", "salt"],
        "weaknesses": [{"name": "greedy", "description": "always"}],
    }


def test_a_tag_of_a_theme(bare):
    before = {"kind": "hero", "themes": [{"name": "cook", "tags": ["salt", BOW, "pot"]}]}
    edited = "themes: [{name: cook, tags: [pot, salt]}]"
    after = undone(bare, before, "mark odo --set themes.cook.tags-=bow", edited)
    assert after["themes"][0]["tags"] == ["pot", "salt", BOW]


def test_a_weakness_that_was_listed_among_the_tags(bare):
    slow = {"name": "slow", "type": "weakness", "description": "a bad knee"}
    before = {"kind": "hero", "tags": ["salt", slow, "pot"]}
    after = undone(bare, before, "mark odo --set weaknesses-=slow", "tags: [pot, salt]")
    assert after["weaknesses"] == [slow]


def test_one_of_two_items_of_a_name(bare):
    red = {"name": "potion", "description": "red"}
    blue = {"name": "potion", "description": "blue"}
    bare.write("odo", yaml.safe_dump({"kind": "hero", "backpack": [red, blue]}))
    bare("mark odo --remove potion")
    left = yaml.safe_load(bare.read("odo"))
    bare.write("odo", yaml.safe_dump(left, default_flow_style=True))
    bare("undo")
    assert sorted(yaml.safe_load(bare.read("odo"))["backpack"], key=str) == [blue, red]


def test_an_entry_that_cannot_come_back_whole_is_refused(bare):
    bare.write("odo", "wood: &wood yew\nbackpack: [pot, {name: bow, made: *wood}, rope]\n")
    bare("mark odo --remove bow")
    bare.write("odo", "backpack:\n- rope\n- pot\n")
    assert "cannot go back into it whole" in bare.refusal("undo")
