"""Heroes, scenes and journeys in notes, front matter, and checking an import."""

import pytest

from mistroll.games.mist.importers.reading import read_import

EEL = "Limits: Harm 2\n"
HEROES = {
    "page": """\
# Oda Finch
## Ferry Keeper (Origin)
**Power tags**
- long pole
- calm

**Weakness:** cannot swim
## Seer
Tags: omens
Weakness: fits
Quest: Be believed.
## Backpack
- rope
""",
    "table": """\
## Oda Finch
| Theme | Might | Power tags | Weakness |
|---|---|---|---|
| Ferry Keeper | Origin | long pole, calm | cannot swim |
| Seer | | omens | fits |

Backpack: rope
""",
    "table on its side": """\
## Oda Finch
| | Theme 1 | Theme 2 |
|---|---|---|
| Title | Ferry Keeper | Seer |
| Might | Origin | |
| Power tags | long pole, calm | omens |
| Weakness | cannot swim | fits |

Gear: rope
""",
    "form": """\
Hero name: Oda Finch
Theme 1 title: Ferry Keeper
Theme 1 type: Skill or Trade
Theme 1 power tags: long pole, calm
Theme 1 weakness: cannot swim

THEME 2
Title: Seer
Power tag 1: omens
Weakness tag: fits
Backpack items: rope
""",
    "chat": """\
Ann — Today at 9:14 PM
ok here's my character, Oda Finch
1. **Ferry Keeper** (origin) — long pole, calm; weakness: cannot swim
2. **Seer** — omens; weakness: fits. Quest: be believed
backpack: rope
""",
    "marked weaknesses": """\
ODA FINCH

- Ferry Keeper (Origin): long pole, calm, cannot swim (weakness)
- Seer: omens, fits (weakness)

Backpack: rope
""",
    "front matter": """\
---
name: Oda Finch
themes:
  - {name: Ferry Keeper, might: origin, power_tags: [long pole, calm], weakness: cannot swim}
  - {name: Seer, tags: [omens], weaknesses: [fits]}
backpack: [rope]
---
""",
}


def read(text):
    source = read_import(text, "notes")
    return {sheet.name: sheet for sheet in source.sheets}, source.remarks


def consequences(sheet):
    return {each["name"]: each["consequences"] for each in sheet.data["threats"]}


@pytest.mark.parametrize("style", HEROES)
def test_each_style_gives_the_same_hero(style):
    sheets, remarks = read(HEROES[style])
    assert (list(sheets), remarks) == (["Oda Finch"], [])
    hero = sheets["Oda Finch"]
    keys = ("name", "might", "tags", "weaknesses")
    assert [[theme[key] for key in keys] for theme in hero.data["themes"]] == [
        ["Ferry Keeper", "origin", ["long pole", "calm"], ["cannot swim"]],
        ["Seer", None, ["omens"], ["fits"]],
    ]
    assert (hero.model.kind, hero.data["backpack"]) == ("hero", ["rope"])


def test_relationships():
    sheets, _ = read(HEROES["page"] + "## Relationships\n- [[Wren]]: old rival\n- owes me (Bo)")
    assert sheets["Oda Finch"].data["relationships"] == [
        {"name": "Wren", "tags": ["old rival"]},
        {"name": "Bo", "tags": ["owes me"]},
    ]


def test_a_foe_with_no_limits_yet_is_no_hero():
    sheets, remarks = read("# Bestiary\n## Rat\nTags: small\nWeakness: cheese")
    assert not sheets and remarks[0].startswith("notes:2: skipped 'Rat'")


def test_a_scene_lists_its_challenges_or_has_those_beneath_it():
    sheets, _ = read(
        f"# Scene 1: Weir\nTags: -dark, wet-1\n## Eel (x2)\n{EEL}"
        f"# Mill\nFoes: two Eels and a Pike\n# Scene 3: Supper\nThey eat.\n# Pike\n{EEL}"
    )
    assert list(sheets) == ["Weir", "Eel", "Mill", "Pike"]
    assert sheets["Weir"].data["challenges"] == ["Eel", "Eel"]
    assert sheets["Weir"].data["tags"] == ["-dark"]
    assert sheets["Mill"].data["challenges"] == ["Eels", "Eels", "Pike"]
    assert sheets["Eel"].data["description"] == ""


@pytest.mark.parametrize(
    "start",
    [
        "## Scene 2: North (journey)\n### Journey: The Moor\n",
        "THE MOOR\nJourney - Landscape\n",
        "---\ntype: journey\n---\n# The Moor\n",
        "# The Moor\n",
    ],
)
def test_a_journey(start):
    rest = "Tags: fog\nGeneral Consequences\n- tired-1\n\nVignettes\n- Bog\n  - stuck-2\n"
    sheets, _ = read(start + rest)
    assert {name: sheet.model.kind for name, sheet in sheets.items()} == {"The Moor": "journey"}
    assert sheets["The Moor"].data["consequences"] == ["tired-1"]
    assert consequences(sheets["The Moor"]) == {"Bog": ["stuck-2"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Threats\n- Snap\n  - sore-1; wet-1 | cold-1", ["sore-1; wet-1 | cold-1"]),
        ("Threat: Snap. Consequences: sore-1; you fall", ["sore-1", "you fall"]),
        ("| Threat | Effect |\n|-|-|\n| Snap | sore-1; you fall |", ["sore-1", "you fall"]),
        ("Threats\n- Snap\n  - It is shut (*barred gate*)", ["It is shut (*barred gate*)"]),
        ("Threats\n- **Snap** — *it gapes*\n  - Status: sore-1", ["Status: sore-1"]),
        ("Threats\nSnap\nHelp comes (New Challenge: Eel)", ["Help comes (New Challenge: Eel)"]),
    ],
)
def test_where_a_consequence_ends(text, expected):
    sheets, _ = read(f"# Crab\n{EEL}\n{text}")
    assert consequences(sheets["Crab"]) == {"Snap": expected}


def test_front_matter_is_not_the_games_if_the_body_has_a_block():
    matter = "---\ntags: [river]\nstatus: draft\nrating: 2\nthreats: [Snap]\n---\n"
    sheets, _ = read(f"{matter}# Eel\n{EEL}")
    eel = sheets["Eel"].finished()
    assert (eel["tags"], eel["statuses"], eel["threats"], eel["rating"]) == ([], [], [], 2)
    assert "river" in eel["notes"] and "draft" in eel["notes"]


def test_front_matter_is_the_sheet_if_the_body_has_none():
    sheets, _ = read("---\nlimits: {harm: 3}\ntags: [fangs]\nstatus: draft\n---\n# Eel\nIt waits.")
    eel = sheets["Eel"].data
    assert (eel["tags"], eel["limits"][0]["tier"]) == (["fangs"], 3)
    assert eel["description"] == "It waits."


def test_the_fence_of_another_plugin():
    sheets, _ = read("```os-challenge\nname = 'Drone'\nlimits = [{name = 'a', level = 2}]\n```")
    assert sheets["Drone"].data["limits"][0]["tier"] == 2


def test_a_scene_is_linked_to_files_and_the_card_has_what_validate_says(play):
    foes = "Foes: 2 Mud Eels, Anselm, Crows, Nobody\nTags: eerie-1\n"
    play.write("a.md", f"# Weir\n{foes}# Mud Eel\n{EEL}# Old Anselm\n{EEL}")
    card = play.text("import a.md --dry-run")
    assert card.index("Needs a look") < card.index("Nobody")
    notes = play("import a.md")["notes"]
    linked = ["mud-eel", "mud-eel", "old-anselm", "crow", "Nobody"]
    assert play("show weir")["challenges"] == linked
    problems = play("validate weir.yaml")["problems"]
    assert len(problems) == len(notes) == 2
    for problem in problems:
        assert f"Weir: {problem['message'][:30]}" in "\n".join(notes)


def test_a_consequence_that_will_ask_is_reported_once_with_its_line(bare):
    bare.write("a.md", f"# Eel\n{EEL}Threats\n- Snap\n  - Ow (winded-2 to the whole pack)\n")
    (note,) = bare("import a.md")["notes"]
    assert note.startswith("a.md:5: ")


def test_explain_writes_nothing_and_gives_each_row_its_roles(bare):
    bare.write("a.md", f"Buy rope.\n# Eel\n{EEL}Snap -> sore-1\n\nWho knows why it came here.\n")
    before = bare.files()
    rows = bare("import a.md --explain")["explained"]
    assert {row["line"]: row["roles"] for row in rows} == {
        1: ["outside"],
        2: ["name: challenge"],
        3: ["list: limits"],
        4: ["Threat", "Consequence"],
        6: ["prose: not understood"],
    }
    assert "   3  list: limits          Limits: Harm 2" in bare.text("import a.md --explain")
    assert bare.files() == before
    bare.write("a.json", '{"name": "A", "roles": []}')
    assert "for notes" in bare.refusal("import a.json --explain")


def test_a_scene_is_linked_to_neither_of_two_foes_that_a_name_fits(bare):
    bare.write("a.md", f"# Weir\nFoes: Eel\n# Mud Eel\n{EEL}# Sand Eel\n{EEL}")
    assert "Write the whole name" in " ".join(bare.text("import a.md").split())
    assert bare("show weir")["challenges"] == ["Eel"]
    assert "'Eel' fits several" in bare.warning("scene start weir")


def test_a_scene_lists_a_foe_whose_name_windows_reserves_by_its_file(bare):
    foes = "## Con\nLimits: Harm 2\n\n## Con Artist\nLimits: Harm 3\n\n"
    bare.write("notes.md", f"{foes}## Scene 1: Alley\nFoes: Con\n")
    bare("import notes.md")
    assert [each["name"] for each in bare("scene start alley")["challenges"]] == ["Con"]


@pytest.mark.parametrize("mark", [",", ";"])
def test_a_theme_may_have_its_tags_and_its_weakness_in_brackets(bare, mark):
    themes = f"Theme: Seer (omens, second sight{mark} weakness: fits)\n"
    themes += f"Theme: Cook (knives{mark} weakness: greedy)\n"
    bare.write("notes.md", f"## Oda\n{themes}Backpack: rope\n")
    bare("import notes.md")
    oda = bare("show oda")
    assert oda["tags"] == ["Seer", "omens", "second sight", "Cook", "knives", "rope"]
    assert oda["weaknesses"] == ["fits", "greedy"]
