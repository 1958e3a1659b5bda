"""Input that is typed as the game prints it, or as a sheet would have it."""

import pytest

from mistroll.games.mist.sheets.interviews import ask_for_hero


def limits(play, sheet):
    return {name: each["max"] for name, each in play(f"show {sheet}")["limits"].items()}


def item_tags(play, sheet, item):
    details = play(f"show {sheet}")["tag_details"]
    return {tag["name"]: tag["good"] for tag in details if tag["story_theme"] == item}


@pytest.mark.parametrize(
    "line",
    [
        "tags: [club, enraged-3]",
        "tags: ['{wounded-3}']",
        "weaknesses: wounded 3",
        "story: [-gloopy-3]",
        "backpack: [wounded-3]",
        "themes: [{name: brute, tags: [gloopy–3]}]",
    ],
)
def test_a_status_among_tags_gets_a_warning(bare, line):
    bare.write("ogre", line)
    assert "looks like a status" in bare.warning("show ogre")


def test_a_tag_that_ends_in_a_number_gets_no_warning(bare):
    bare.write("ogre", "tags: [catch-22, room 3, 'mark-2', 1-2]\nbackpack: [torch-2]")
    assert bare.warning("show ogre") == ""


def test_new_warns_of_a_status_given_as_a_tag(bare):
    assert "use --status" in bare.warning("new challenge Ogre -t enraged-3")


@pytest.mark.parametrize(
    "typed",
    [
        "Hurt 5, Convince -",
        "Hurt 5 Convince –",
        "Hurt 5 Convince immune",
        "[Hurt 5, Convince (-)]",
        "\n  - Hurt 5, Convince -",
    ],
)
def test_a_dash_makes_a_limit_immune(bare, typed):
    bare.write("ogre", f"Limits: {typed}\n")
    assert limits(bare, "ogre") == {"Hurt": 5, "Convince": None}
    bare("mark ogre --set limits.convince=2")
    assert limits(bare, "ogre") == {"Hurt": 5, "Convince": 2}


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("Tags & Statuses", "'tags' and 'statuses'"),
        ("tags_and_statuses", "'tags' and 'statuses'"),
        ("Threats & Consequences", "'threats' and 'consequences'"),
        ("Powers/Weaknesses", "'tags' and 'weaknesses'"),
    ],
)
def test_a_heading_that_joins_keys_gets_a_warning(bare, key, advice):
    bare.write("ogre", f"name: Ogre\n{key}: [club]\nname and title: mine\n")
    warning = bare.warning("show ogre")
    assert f"'{key}' is ignored. Split it into {advice}." in warning
    assert "name and title" not in warning


def test_set_ends_the_name_of_a_record_at_a_colon(play):
    play("mark crow --set 'threats=Dive: Fast, and low ({cut-1})'")
    play("mark crow --set 'threats+=dive: Again' --set 'features+=Sly: It waits: always'")
    play("mark crow --set 'mights+=flock: adventure' --set 'relationships+=Boar: rides it'")
    crow = play("show crow")
    assert [(each["name"], each["consequences"]) for each in crow["threats"]] == [
        ("Dive", ["Fast, and low ({cut-1})", "Again"])
    ]
    assert crow["features"] == [{"name": "Sly", "description": "It waits: always"}]
    assert crow["mights"][0]["level"] == "adventure"
    assert crow["relationships"] == [{"name": "Boar", "tags": ["rides it"]}]
    assert "already" in play.refusal("mark crow --set 'features+=Sly: Other text'")
    assert "name is missing" in play.refusal("mark crow --set 'threats+=: text'", 2)


def test_a_theme_keeps_the_colon_in_its_title(play):
    play("mark bea --set 'themes+=Oath: the ford' --set 'story_themes+=mule: [sure, -balks]'")
    assert play("show bea")["themes"][0]["name"] == "Oath: the ford"
    assert item_tags(play, "bea", "mule") == {"mule": True, "sure": True, "balks": False}


def test_clauses_that_are_one_consequence_get_a_warning(play):
    both = "Charge: gores ({gored-3}); knocks down ({prone-2})"
    assert "repeat --threat" in play.warning(f"new challenge Bull --threat '{both}'")
    assert "one Consequence" in play.warning(f"mark crow --set 'threats+={both}'")
    for number, joint in enumerate((" and", "; or")):
        assert play.warning(f"new challenge Ox{number} --threat '{both.replace(';', joint)}'") == ""


@pytest.mark.parametrize(
    "typed",
    [
        "ash --set themes.0.name=x",
        "ash --set themes.3=x",
        "ash --set themes.-1=x",
        "ash --set themes.nobody.name=x",
        "ash --set themes.1.tags.0=x",
        "ash --set themes.1.zzz=x",
        "ash --set statuses.*=2",
        "boar --set limits.*+=2",
        "boar --set limits.9.tier=2",
    ],
)
def test_a_path_that_selects_nothing_adds_nothing(play, typed):
    assert " fits " in play.refusal(f"mark {typed}")


def test_a_sheet_becomes_a_template_and_back(play):
    before = play.read("crow")
    play("mark crow --set template=true -s scared-1")
    assert play("show crow")["template"] is True
    assert play.marks("crow") == {"scared": [1]}
    assert "is a template" in play.refusal("mark crow --set rating=2")
    play("mark crow --set rating=2 --set template=false")
    assert [play("show crow")[key] for key in ("template", "rating")] == [False, 2]
    play("undo")
    play("undo")
    assert play.read("crow") == before
    assert "is a template" in play.refusal("mark wren --set template=false")


def test_a_copy_of_a_template_can_be_a_template(bare):
    bare("new hero Lark --from wren --set template=true")
    assert bare("show lark")["template"] is True


@pytest.mark.parametrize("held", ["", "backpack: rope, nails", "backpack: none", "gear:\n- rope"])
@pytest.mark.parametrize(
    "flag", ["--backpack '", "--set 'backpack+=", "--yes --set 'backpack=awl, "]
)
def test_a_backpack_item_takes_tags_of_its_own(bare, held, flag):
    bare.write("ida", f"name: Ida\n{held}\n")
    line = f"mark ida {flag}crossbow: [fine sight, -slow to wind]'"
    bare(line)
    tags = {"crossbow": True, "fine sight": True, "slow to wind": False}
    assert item_tags(bare, "ida", "crossbow") == tags
    assert "already" in bare.refusal(line)
    bare("new hero Blank")
    bare("new hero Both --from blank --from ida")
    assert item_tags(bare, "both", "crossbow") == tags


def test_the_answer_about_the_backpack_is_read_as_a_sheet_is(bare):
    class User:
        def say(self, text):
            pass

        def ask(self, question):
            if "one tag, or 3?" in question:
                return "3"
            return "rope, 1,000 nails, bow: [taut, -long]" if "Backpack" in question else ""

    bare.text(["new", "hero", "Ida", *(f"--set={each}" for each in ask_for_hero(User()))])
    assert bare("show ida")["backpack"] == ["rope", "1,000 nails", "bow"]
    assert item_tags(bare, "ida", "bow") == {"bow": True, "taut": True, "long": False}


@pytest.mark.parametrize("name", ["catch/outrun", "outrun / catch", "catch, trap or outrun"])
def test_each_alternative_feeds_a_limit(bare, name):
    bare.write("hare", f"name: Hare\nlimits: {{'{name}': 3}}\n")
    assert [each["name"] for each in bare("mark hare -s -caught-3")["overcome"]] == ["Hare"]
