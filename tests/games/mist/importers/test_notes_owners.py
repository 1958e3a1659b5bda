"""Lines reach the sheet that they belong to, or else they are reported."""

import pytest

from mistroll.games.mist.importers.notes.linking import link_scenes
from mistroll.games.mist.importers.reading import read_import

FOES = "## Crab\nLimits: Harm 2\n\n## Gull\nLimits: Scare 2\n\n"
ODA = "## Oda Fenn\nTheme: Ferry keeper\nTags: long pole\nWeakness: cannot swim\n\n"


def read(text):
    source = read_import(text, "notes")
    link_scenes(source.sheets, {"bram"})
    return {sheet.name: sheet.data for sheet in source.sheets}, " ".join(source.remarks)


def threats(sheet):
    return [each["name"] for each in sheet["threats"]]


def threat_table(header):
    rows = "| Crab | Clacks | Nips (sore-1) |\n| Gull | Dives | Pecks (cut-1) |\n"
    return f"{FOES}### Threats\n| {header} | Threat | Consequences |\n|-|-|-|\n{rows}"


def test_a_column_says_whose_threat_a_row_is():
    sheets, _ = read(threat_table("Whose"))
    assert (threats(sheets["Crab"]), threats(sheets["Gull"])) == (["Clacks"], ["Dives"])


def test_a_threat_that_went_to_another_foe_is_reported():
    _, remarks = read(threat_table("Beastie"))
    assert "this names 'Crab', but went to 'Gull'" in remarks
    assert "'Crab' has no Threat" in remarks


def test_a_vignette_may_be_all_story_and_a_skipped_list_is_reported():
    text = "# Journey: Dunes\nTags: hot\n## A well is dry\n- They turn back\n## Finds\n- a cup\n"
    sheets, remarks = read(text)
    assert threats(sheets["Dunes"]) == ["A well is dry"]
    assert "skipped 'Finds'" in remarks


def test_the_first_threat_may_be_all_story():
    sheets, _ = read("Crab\nLimits: Harm 2\nTags: shell\n\n- Digs -> it is gone\n")
    assert threats(sheets["Crab"]) == ["Digs"]


def test_a_status_on_its_own_row_is_not_the_end_of_a_tag():
    sheets, _ = read("crab\nlimits harm 2\ntags: hard shell, walks sideways all day\nsly-2\n")
    assert sheets["crab"]["tags"] == ["hard shell", "walks sideways all day"]


def test_the_kind_may_be_below_the_name():
    text = "THE POOL\nScene\nFoes: Crab\n\n--- page 2 ---\nCRAB\nChallenge ••\nLimits: Harm 2\n"
    sheets, remarks = read(text)
    assert (sheets["The Pool"]["challenges"], sheets["Crab"]["rating"]) == (["crab"], 2)
    assert not remarks


def test_a_line_that_only_names_foes_is_the_list_of_a_scene():
    sheets, _ = read(f"{FOES}## Scene: Pool\nLurking: Gull, Crab x2\n")
    assert sheets["Pool"]["challenges"] == ["gull", "crab", "crab"]


@pytest.mark.parametrize(
    "party", ["Heroes: Oda, Bram", "PCs: Oda and Bram, whoever comes", "Party:\n- Oda\n- Bram"]
)
def test_the_heroes_of_a_scene(party):
    sheets, _ = read(f"{ODA}{FOES}## Scene: Pool\n{party}\nFoes: Crab\n")
    assert sheets["Pool"]["heroes"] == ["oda-fenn", "bram"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (ODA + "Theme: Cook\nTags: ladle\nWeakness: vain\n" * 4, "has 5 themes"),
        ("Crab\nLimits: " + ", ".join(f"{c}ap 2" for c in "CGLMNRT"), "has 7 limits"),
        ("Crab\nLimits: Harm 2\n" + "T: Clacks\nC: Nips (sore-1)\n" * 2, "'Clacks' twice"),
        ("## Scene\nFoes: Crab\n", "only called 'Scene'"),
    ],
)
def test_odd_blocks_are_reported(text, said):
    assert said in read(text)[1]
