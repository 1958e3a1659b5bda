"""Stat blocks in notes."""

import io
import re
import subprocess
import sys
from itertools import count
from random import Random

import pytest
from stat_block_styles import STYLES
from storage.test_saving import killed_at

from mistroll import Campaign, Refusal
from mistroll.games.mist.importers.reading import read_import
from mistroll.names import words

WASP = "Wasp\nLimits: Harm 1\nTags: quick\n"


def sheets_in(text):
    return [sheet.finished() for sheet in read_import(text, "notes").sheets]


def essentials(sheet):
    return (
        sheet["name"],
        sheet["rating"],
        {limit["name"].lower(): limit["tier"] for limit in sheet["limits"]},
        sheet["tags"],
        {status["name"]: status["marks"] for status in sheet["statuses"]},
        {t["name"].lower(): re.findall("{.*?}", str(t["consequences"])) for t in sheet["threats"]},
    )


def expected(name):
    limits = {"harm": 3, "scare": 2, "bribe": None}
    threats = {"lunge": ["{wounded-2}"], "thrash": ["{soaked-1}"]}
    return name, 2, limits, ["slick hide", "long jaws"], {"wary": [2]}, threats


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_the_same_challenge(style):
    found = sheets_in(STYLES[style].replace("NAME", "Mud Eel"))
    assert list(map(essentials, found)) == [expected("Mud Eel")]


@pytest.mark.parametrize("first", STYLES)
def test_any_style_can_follow_any_other(first):
    for second in STYLES.values():
        text = STYLES[first].replace("NAME", "Mud Eel") + "\n" + second.replace("NAME", "Old Pike")
        found = list(map(essentials, sheets_in(text)))
        assert found == [expected("Mud Eel"), expected("Old Pike")], text


def test_every_importer_adds_braces(bare):
    bare.write("a.toml", "name = 'A'\nroles = []\ngeneral_consequences = ['Ow (hurt-1)']\n")
    bare("import a.toml")
    assert "Ow ({hurt-1})" in bare.read("a")


def test_the_other_sections():
    (sheet,) = sheets_in(
        "Reeve\nMight: Adventure: a writ (vulnerable to fire)\nWeakness: vain\n"
        "Limits\nAlarm 4 > The bell rings.\nSpecial Features\nLedger: He recalls every face\n"
        "that has passed.\nThreats\n- Shout\n  - Ow\nConsequences\n- A fine\nSecrets: He is broke."
    )
    assert sheet["mights"] == [{"name": "a writ", "level": "adventure", "vulnerability": "fire"}]
    assert (sheet["limits"][0]["progress"], sheet["limits"][0]["on_max"]) == (
        True,
        "The bell rings.",
    )
    assert sheet["features"][0]["description"] == "He recalls every face that has passed."
    assert (sheet["threats"][0]["consequences"], sheet["consequences"]) == (["Ow"], ["A fine"])
    assert (sheet["weaknesses"], sheet["secrets"]) == (["vain"], ["He is broke."])


def test_loose_ways_to_give_limits_and_statuses():
    one, two = sheets_in(
        "Wolf\nHarm 2, Convince 4\nThreats -\nBite (wounded 2)\n\nOx ★\nLimits\nHarm\n3\n"
    )
    assert essentials(one)[2::3] == ({"harm": 2, "convince": 4}, {"bite": ["{wounded-2}"]})
    assert essentials(two)[:3] == ("Ox", 1, {"harm": 3})


def test_bullets_side_by_side_are_separate_threats():
    (sheet,) = sheets_in("Imp\nThreats\n- Stab: wounded-2\n- Steal (scratch a tag)\n")
    assert [threat["name"] for threat in sheet["threats"]] == ["Stab", "Steal"]


def test_a_fenced_journey():
    (sheet,) = sheets_in(
        "```litm-journey\nJourney - Undertaking\nThe Dig\n: Wet work.\ntags: clay, old roots\n"
        "benefits: A dry cellar.\nCONSEQUENCES\n> Dusk (weary-1)\n"
        "VIGNETTE Slip : It gives.\n> Ow\n```"
    )
    assert (sheet["name"], sheet["tags"]) == ("The Dig", ["clay", "old roots"])
    assert sheet["consequences"] == ["Dusk ({weary-1})"]
    assert sheet["threats"] == [
        {"name": "Slip", "description": "It gives.", "consequences": ["Ow"]}
    ]


def test_the_card_sums_up_and_gives_line_numbers(bare):
    bare.write(
        "a.md", "# Plans\nGo north.\n\n## Eel ★\nLimits: Harm 2, lots\n\n## Ox\nLimits: few\n"
    )
    bare.write("Grey Heron.md", "Limits: Scare 2\nThreats:\n- Stab\n  - An angry-2 bird\n")
    card = bare.text("import a.md 'Grey Heron.md'")
    assert "eel.yaml  ★ · Harm 2 · 0 tags · 0 Threats" in card and "Skipped 4 lines" in card
    for said in ("a.md:5: 'lots'", "a.md:7: skipped", "Heron.md:4: 'An angry-2", "grey-heron.yaml"):
        assert said in card
    assert "lots" in bare.read("eel")
    assert [entry["command"] for entry in bare.lines("log")] == ["import"]


def test_standard_input(bare, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(WASP.encode("utf-16"))))
    assert bare("import -")["written"] == ["wasp.yaml"]
    assert "empty" in bare.refusal("import -")
    bare.write("run.txt", "import -\n")
    assert "script" in bare.refusal("batch run.txt")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Buy rope.\nKnow your limits.\n", "no stat block"),
        (WASP + "Buy rope.\n" * 110_000, "1 MB"),
        (WASP + "a\n" * 100_000, "100,000 lines"),
        ("def run(actions):\n    actions: list = []\n    go(actions)\n", "no stat block"),
        (WASP + "a" * 10_001, "in.md:4: "),
        ("# A\nLimits: Harm 1\n" * 2001, "2,000 stat blocks"),
        ("\n```litm-challenge\nname = 'A'\nrating = \n```", "in.md:4: "),
        (WASP + "\n" + "|a" * 999 + "\n" + "|-" * 999 + "\n|x" * 1001, "in.md:6: this table"),
    ],
    ids=range(8),
)
def test_refusals_write_nothing(bare, text, said):
    bare.write("in.md", text)
    assert said in bare.refusal("import in.md")


@pytest.mark.parametrize("name", ["../../up", "/etc/x", "C:\\x", "mistroll", "con", ".git/x"])
def test_a_name_never_leaves_the_folder(bare, name):
    bare.write("in.md", f"Name: {name}\nLimits: Harm 1\n")
    for flag in ("", "--replace"):
        (path,) = bare(f"import in.md -o out {flag}")["written"]
        assert re.fullmatch(r"out/[a-z-]+\.yaml", path)


def test_replace_is_undone_to_the_same_bytes(bare):
    old = bare.write("wasp.yml", "name: Wasp  # é\r\nlimits: {harm: 5}".encode("utf-16"))
    before = old.read_bytes()
    bare.write("in.md", f"{WASP}\nBee\nLimits: Harm 2\n")
    assert "--replace" in bare.refusal("import in.md")
    assert not bare("import in.md --replace --dry-run")["saved"] and old.read_bytes() == before
    assert [each["replaced"] for each in bare("import in.md --replace")["sheets"]] == [True, False]
    assert bare("show wasp")["limits"]["Harm"]["max"] == 1 and "wasp.yml" in bare.text("log --json")
    bare.text("undo")
    assert old.read_bytes() == before and not (bare.folder / "bee.yaml").exists()


def test_replace_refuses_another_kind_and_what_undo_cannot_reach(play):
    play.write("in.md", "Ash\nLimits: Harm 1\n")
    assert "is a hero" in play.refusal("import in.md --replace")
    assert "outside" in play.refusal("import in.md --replace -o ../away")


def test_the_api_takes_one_file_or_several(bare):
    bare.write("mistroll", "")
    bare.write("a.md", WASP)
    bare.write("b.md", WASP)
    table = Campaign(bare.folder)
    assert table.import_(file="a.md", output="one")["saved"]
    assert len(table.import_(["a.md", "b.md"])["sheets"]) == 2


@pytest.mark.unix("fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_replace_survives_kill_9_at_any_point(bare):
    old = bare.write("wasp", b"name: Wasp  # mine\r\nlimits: {harm: 5}")
    before = old.read_bytes()
    outcomes = set()
    bare.write("in.md", f"{WASP}\nBee\nLimits: Harm 2\n")
    bare("import in.md --replace")
    bare("undo")
    for step in count():
        was_killed = killed_at(step, "import in.md --replace")
        logged = bool(bare.lines("log"))
        assert logged == (old.read_bytes() != before) == (bare.folder / "bee.yaml").exists()
        if logged:
            bare("undo")
        assert old.read_bytes() == before and not (bare.folder / "bee.yaml").exists()
        if not was_killed:
            break
        outcomes.add(logged)
    assert outcomes == {True, False}


def test_a_roll_does_not_import_the_markdown_parser(play):
    command = [sys.executable, "-X", "importtime", "-m", "mistroll", "quick", "-H", "ash"]
    imports = subprocess.run(command, capture_output=True, check=True).stderr
    assert b"mistroll.cli" in imports and b"markdown_it" not in imports


STARTS = ["", "", "", "- ", "  - ", "> ", "  ", "#### ", "1. ", "\n", ": "]
LABELS = ["Limits", "Tags", "Statuses", "Weaknesses", "Might", "Features", "Threats", "Roles"]
LABELS += ["Consequences", "Secrets", "Notes", "Rating", "Immune", "Description"]
FORMS = ["W", "W", "W W", "W:", "W,", "W 3", "W-2", "(W)", "(W-1)", "**W**", "{W}", "W.", "W →"]
FORMS += ["W;", "W —", "W  ", "[W](W)", "`W`", "W >", "[[W]]", "(W", "W |"]


@pytest.mark.parametrize("seed", range(4))
def test_every_word_of_a_block_is_on_its_sheet(seed):
    random = Random(seed)
    for _ in range(250):
        rows = ["## W", "Limits: W 2"]
        for _ in range(random.randrange(12)):
            label = f"{random.choice(LABELS)}: " if random.random() < 0.35 else ""
            forms = random.choices(FORMS, k=random.randrange(5))
            rows.append(random.choice(STARTS) + label + " ".join(forms))
        text = re.sub(
            "W(?!ea)", lambda _: "zq" + "".join(random.choices("bcdfg", k=6)), "\n".join(rows)
        )
        source = read_import(text, "notes")
        kept = str([sheet.finished() for sheet in source.sheets]).lower()
        lost = [word for word in words(text) if word.startswith("zq") and word not in kept]
        assert not lost or any("skipped" in remark for remark in source.remarks), text


@pytest.mark.parametrize("seed", range(4))
def test_mangled_notes_give_valid_sheets_or_a_refusal(bare, seed):
    random = Random(seed)
    imported = 0
    bare.write("mistroll", "")
    odd = [*"\n\n:>-*#|(){}[]`★09 \t\x1b\u2028\"'\\", "---\n", "```", "Limits", "-7", "²", "٣", ""]
    for number in range(60):
        text = list("\n".join(random.sample(list(STYLES.values())[:-1], 2)))
        for _ in range(random.randrange(25)):
            at = random.randrange(len(text))
            text[at : at + random.randrange(4)] = [random.choice(odd)]
        bare.write("in.md", "".join(text).encode())
        try:
            written = Campaign(bare.folder).import_("in.md", output=f"out/{number}")["written"]
            imported += bool(written)
        except Refusal as refusal:
            assert "in.md" in str(refusal), "".join(text)
    assert imported > 50
