"""The habits of note takers: other markup, shorthand, and sections with no label."""

import pytest

from mistroll.games.mist.importers.reading import read_import

HEAD = "Crab\nLimits: Harm 2\n"


def read(text):
    source = read_import(text, "notes")
    (sheet,) = source.sheets
    return sheet.finished(), source.remarks


def threats(sheet):
    return {each["name"]: each["consequences"] for each in sheet["threats"]}


@pytest.mark.parametrize(
    "title",
    ["Crab ●●○", "CRAB ◆◆", "Crab (2)", "Crab [2]", "Crab\nRating .... 2", "Crab :crab: CR 2"],
)
def test_ratings(title):
    sheet, remarks = read(f"{title}\nLimits: Harm ●●●")
    assert (sheet["name"], sheet["rating"], sheet["description"], remarks) == ("Crab", 2, "", [])
    assert sheet["limits"][0]["tier"] == 3


def test_a_rating_takes_its_full_stop_out_of_the_description():
    assert read("Crab\nIt is red. Rating 2.\nLimits: Harm 2")[0]["description"] == "It is red."


@pytest.mark.parametrize(
    "tags",
    [
        "Tags: shell, ==big claw==, wary-1",
        "Tags ...... shell; big claw; wary-1",
        "Tags: shell, big claw, ''wary-1''",
        "[shell] [big claw] [wary-1]",
        "[b]Tags[/b] [i]shell[/i], big claw, wary-1",
        "tags shell, big claw\nstarts wary-1",
    ],
)
def test_tags(tags):
    sheet, remarks = read(HEAD + tags)
    assert (sheet["tags"], remarks) == (["shell", "big claw"], [])
    assert [status["name"] for status in sheet["statuses"]] == ["wary"]


@pytest.mark.parametrize(
    "text",
    [
        "T: Snap\nC: It nips {sore-1}",
        "Threats\n1. Snap\n   a. It nips {sore-1}",
        "Threats\n[list]\n[*][b]Snap[/b] It nips {sore-1}\n[/list]",
        "Snap -> It nips {sore-1}",
        "Tags: shell\nSnap → It nips `sore-1`",
        "Threats\n:warning: Snap → It nips **sore-1**",
    ],
)
def test_threats(text):
    sheet, remarks = read(HEAD + text)
    assert (threats(sheet), remarks) == ({"Snap": ["It nips {sore-1}"]}, [])


def test_a_condition_is_a_threat():
    sheet, _ = read(HEAD + "When poked, it nips (sore-1).\nIf lifted, it spits (wet-2).")
    assert threats(sheet) == {
        "When poked": ["it nips ({sore-1})."],
        "If lifted": ["it spits ({wet-2})."],
    }


@pytest.mark.parametrize(
    "limits", ["harm 2 scare 3", "__Limits__ harm 2, scare 3", "Limits: harm-2 / scare-3"]
)
def test_limits(limits):
    sheet, _ = read(f"Crab\n{limits}")
    assert {each["name"]: each["tier"] for each in sheet["limits"]} == {"harm": 2, "scare": 3}


def test_other_pairs_of_words_and_numbers_are_not_limits():
    assert read_import("Shopping\neggs 6 apples 3", "notes").sheets == []


def test_an_immunity_in_a_sentence():
    sheet, _ = read("Crab\nIts limits are harm 2, and it is immune to scare.")
    assert [each["name"] for each in sheet["limits"]] == ["harm", "scare"]


def test_a_spoiler_and_a_might_with_only_a_bracket():
    sheet, _ = read(HEAD + "Might: Adventure (size)\n||Secret: It is shy||")
    assert sheet["mights"] == [{"name": "size", "level": "adventure", "vulnerability": ""}]
    assert sheet["secrets"] == ["It is shy"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HEAD + "Threats\n- Snap", "notes:4: 'Snap' is a Threat with no Consequence"),
        ("Crab\nIt nips and leaves you sore-1.\nLimits: Harm 2", "notes:2: this is taken as"),
        ("Crab\nIt has the tags red and wet.\nLimits: Harm 2", "notes:2: this is taken as"),
    ],
)
def test_what_cannot_be_played_gets_a_line_number(text, said):
    (remark,) = read(text)[1]
    assert remark.startswith(said)


@pytest.mark.parametrize(
    "text",
    [
        "# [[Crab]]\nrating:: 2\nlimits:: Harm 2\n## Threats\n- Snap → It nips ==sore-1==",
        "<h2>Crab</h2>\nCR 2\nLimits: Harm 2\n<h3>Threats</h3>\n<ul>\n<li>Snap → sore-1</li>",
        "== Crab ==\n'''Rating:''' 2\nLimits: ''Harm 2''\nThreats\n* Snap\n** sore-1",
        "|Name|Crab|\n|-|-|\n|Rating|2|\n|Limits|Harm 2|\n|Threat|Snap|\n|Consequence|sore-1|",
        "Crab — Challenge 2\nLimits: Harm 2\nThreats\n• Snap\no It nips {sore-1}",
        "Crab lvl 2\nLimits: Harm 2\nThreats\n&gt; Snap\nConsequence: sore-1\n\nEDIT: a typo",
        "Crab ★★\nLimits: Harm 2\nThreats: Snap (Consequence: sore-1)",
    ],
)
def test_other_layouts(text):
    sheet, remarks = read(text)
    assert (sheet["name"], sheet["rating"], sheet["limits"][0]["tier"]) == ("Crab", 2, 2)
    assert (list(threats(sheet)), remarks) == (["Snap"], [])
    assert threats(sheet)["Snap"] in (["{sore-1}"], ["It nips {sore-1}"])


def test_a_page_of_a_pdf():
    sheet, remarks = read(
        HEAD + "THREATS\nSNAP\nLifts a claw\n» Ow (weak-\nened-1, off-\nbalance-2)\n12"
    )
    assert threats(sheet) == {"Snap": ["Ow ({weakened-1}, {off-balance-2})"]}
    assert sheet["threats"][0]["description"] == "Lifts a claw"
    assert remarks == ["notes:9: '12' is not understood, and is in the notes."]


def test_a_note_with_no_labels():
    sheet, _ = read("crab\nharm2 scare3\nshell, claw\nif poked: sore-1\nif hit: nips, wounded 2")
    assert sheet["tags"] == ["shell", "claw"]
    assert threats(sheet) == {"if poked": ["{sore-1}"], "if hit": ["nips, {wounded-2}"]}


@pytest.mark.parametrize(
    "limits",
    [
        "Limits: Harm 2 or Amuse 3. Immune to Bribe and Scare.",
        "Harm: 2\nAmuse: 3\nImmune: Bribe, Scare",
    ],
)
def test_each_limit_keeps_its_own_name(limits):
    sheet, _ = read(f"Crab\n{limits}\nThreats: Snap")
    tiers = {each["name"]: each["tier"] for each in sheet["limits"]}
    assert tiers == {"Harm": 2, "Amuse": 3, "Bribe": None, "Scare": None}


@pytest.mark.parametrize("line", ["Flaws: heat", "weak to heat"])
def test_weaknesses(line):
    assert read(f"{HEAD}Tags: shell\n{line}")[0]["weaknesses"] == ["heat"]


def test_an_aside_is_neither_a_role_nor_a_tag():
    sheet, remarks = read("Crab\nRole: Watcher\n\n> It waits.\n\nLimits: Harm 2\nTags: red, (slow)")
    assert (sheet["roles"], sheet["description"]) == (["Watcher"], "It waits.")
    assert sheet["tags"] == ["red"] and remarks[0].startswith("notes:7: '(slow)'")


def test_a_label_inside_a_consequences_bullet_is_part_of_it():
    bullet = "Sparks | Target: you | Status: {burned-1} | Clock: Fire +1"
    (sheet,) = read_import(f"{HEAD}Threats:\n- Flare\n  - {bullet}\n", "notes").sheets
    assert sheet.finished()["threats"][0]["consequences"] == [bullet]


def test_unusual_limits_in_capitals_start_a_block():
    second = "Peat Fire\nDOUSE 4   FLANK 3\nThreat: It spreads\n"
    sheets = read_import(f"{HEAD}Threat: Snap\n\n{second}", "notes").sheets
    assert [(each.name, len(each.data["limits"])) for each in sheets] == [
        ("Crab", 1),
        ("Peat Fire", 2),
    ]
