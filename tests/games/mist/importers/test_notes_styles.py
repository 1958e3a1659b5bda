"""The habits that come with the tool in which notes were written."""

import pytest

from mistroll.errors import Refusal
from mistroll.games.mist.importers.common.imported import Imported
from mistroll.games.mist.importers.notes import reader
from mistroll.games.mist.importers.reading import read_import
from mistroll.games.mist.sheets.kinds import Hero, Journey

STATS = "Limits: Harm 2\nTags: slick\n"
EEL = f"## Eel\n{STATS}"
LUNGE = "- Coils\n  - Bites (hurt-2)\n  - Dives\n"
EELS = {
    "org": "#+title: Fens\n* TODO Eel :npc:wet:\n- Limits :: Harm 2\n- Tags :: /slick/\n"
    f"** Threats\n{LUNGE}",
    "bare org": f"* Eel\n{STATS}** Threats\n{LUNGE}",
    "org drawer": f"* Eel\n:PROPERTIES:\n:LIMITS: Harm 2\n:TAGS: slick\n:END:\nThreats:\n{LUNGE}",
    "asciidoc": f"== Eel\n{STATS}\n=== Threats\n* Coils\n** Bites (hurt-2)\n** Dives\n",
    "notion": f"# Eel\n\n<aside>\nIt is wet.\n\n</aside>\n\n{STATS}Threats:\n{LUNGE}",
    "obsidian": f"## Eel #npc\nLimits: Harm 2\nTags: slick ^ab12cd\nThreats:\n{LUNGE}",
    "quoted bullets": f"{EEL}Threats\n> **Coils**\n> • Bites (hurt-2)\n> • Dives\n",
    "reply": f"{EEL}Threats:\n{LUNGE}\nLove, me\n\n> On Monday, you wrote:\n> Any foes?\n",
    "afterword": f"{EEL}### Threats\n{LUNGE}\n#### Running it\nKeep it short.\n",
    "two tables": "| Name | Limits | Tags |\n|-|-|-|\n| Eel | Harm 2 | slick |\n\n"
    "| Foe | Threat | Consequences |\n|-|-|-|\n| Eel | Coils | Bites (hurt-2); Dives |\n",
    "roster": f"# Roster\n{EEL}# Tactics for tonight\n## Eel\nThreats:\n{LUNGE}",
    "lettered outline": "I. Eel\n  A. Limits: Harm 2\n  B. Tags: slick\n  C. Threats\n"
    "    1. Coils\n      i. Bites (hurt-2)\n      ii. Dives\n",
    "decimal outline": "1. Eel\n1.1 Limits: Harm 2\n1.2 Tags: slick\n1.3 Threats\n"
    "1.3.1 Coils\n1.3.1.1 Bites (hurt-2)\n1.3.1.2 Dives\n",
    "wiki table": "{|\n! Name\n! Limits\n! Tags\n|-\n| Eel\n| Harm 2\n| slick\n|}\n"
    f"Threats:\n{LUNGE}",
    "struck out": f"## Eel\nLimits: Harm 2\nTags: slick, ~~big~~\nThreats:\n{LUNGE}",
    "plain words": f"## Eel\nBeaten by: Harm 2\nTags: slick\nWhat it does:\n{LUNGE}",
}


def sheets(text):
    return read_import(text, "notes").sheets


@pytest.mark.parametrize("style", EELS)
def test_each_style_gives_the_same_foe(style):
    (eel,) = sheets(EELS[style])
    assert eel.name == "Eel"
    assert [limit["name"] for limit in eel.data["limits"]] == ["Harm"]
    assert eel.data["tags"] == ["slick"]
    assert [len(threat["consequences"]) for threat in eel.data["threats"]] == [2]


def test_an_org_tag_says_the_kind():
    (road,) = sheets("* Fen Road   :journey:\nTags: mud\n")
    assert (road.name, road.model) == ("Fen Road", Journey)


def test_two_whole_foes_of_one_name_are_reported():
    source = read_import(EEL + EEL, "notes")
    assert len(source.sheets) == 2
    assert any("also called 'Eel'" in remark for remark in source.remarks)


@pytest.mark.parametrize("quest", ["", "Quest: Get home.\n"])
def test_a_minus_below_a_plus_is_a_weakness(quest):
    theme = f"+ omens\n+ calm\n- fits\n{quest}\n"
    (oda,) = sheets(f"# Oda\n**Seer** (Origin)\n{theme}**Rower** (Origin)\n+ oars\n- slow\n{quest}")
    themes = [(each["tags"], each["weaknesses"]) for each in oda.data["themes"]]
    assert themes == [(["omens", "calm"], ["fits"]), (["oars"], ["slow"])]


@pytest.mark.parametrize("theme", ["Seer: +omens, -fits", "**Seer**\n\u2795 omens\n\u2796 fits"])
def test_signs_on_one_row_or_as_emoji(theme):
    (oda,) = sheets(f"# Oda\n{theme}\n\nBackpack: rope\n")
    (seer,) = oda.data["themes"]
    assert (seer["tags"], seer["weaknesses"]) == (["omens"], ["fits"])


def test_a_scene_lists_who_is_present():
    scene, _ = sheets(f"## Scene: Weir\nPresent: two Eels\n{EEL}")
    assert len(scene.data["challenges"]) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [("It rained on the fen.\n" * 5000, "no stat block"), (EEL * 2001, "more than 2,000")],
    ids=["prose", "too many"],
)
def test_a_long_text_is_refused_before_it_is_read(text, message, monkeypatch):
    monkeypatch.delattr(reader, "read_pages")
    with pytest.raises(Refusal, match=message):
        sheets(text)


def test_one_block_in_a_long_text_is_read():
    (eel,) = sheets("It rained on the fen.\n" * 1500 + "## Eel\nharm 2 scare 3\n")
    assert eel.name == "Eel"


def test_a_full_improve_track_is_an_improvement():
    (oda,) = sheets("# Oda\n## Seer\nTags: omens\nWeakness: fits\nImprove: 3\n")
    for theme in (
        oda.data["themes"][0],
        Imported(Hero, "Oda").theme("Seer", "", "", "", improve=3),
    ):
        assert (theme["improve"], theme["improvements"]) == (0, 1)
