import subprocess
import sys

import pytest

from mistroll import Campaign, Refusal
from mistroll.cli.completion import offers
from mistroll.cli.console import new_console
from mistroll.storage.paths import shipped

COAST = """\
    ## Sky
    | d4 | Day | Night |
    |---|---|---|
    | 1-3 | **Haze** | Stars |
    | 4 | Squall | Fog |

    ^sky

    ## Fish
    - dab
    - ling
    - sprat

    ## Catch
    | 2d4 | Result |
    |---|---|
    | 2-4 | [[2*d4]] *[[fish]]* and [[d4*2]] for d6 coins at [[Gull Rock]] by [[Night]] |
    | 5-7 | `dice: [[coast#^sky]]\\|Night`, [[coast#Fish\\|one]], `dice: 1d4` |
    | 8 | A hook ({cut-2}), a mess ({scene/fish guts}) |
    """


@pytest.fixture
def coast(play):
    play.write("mistroll", "")
    play.write("tables/coast.md", COAST)
    return play


def drawn(player, line):
    return [each["text"] for each in player(f"draw {line}")["draws"]]


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("sky --dice 1", ["Haze; Stars"]),
        ("sky --column nig --dice 4", ["Fog"]),
        ("night --dice 4", ["Fog"]),
        ("sky --mix --dice 1,4", ["Haze; Fog"]),
        ("sky -m 9 --dice 1", ["Squall; Fog"]),
        ("sky -m -9 --dice 4", ["Haze; Stars"]),
        ("coast/fish -n 2 --dice 1,1", ["dab", "dab"]),
        ("tables/coast.md#fish -n 2 --unique --dice 1,1,3", ["dab", "sprat"]),
        ("catch --dice 1,1,3,2,4", ["6 ling and 8 for d6 coins at Gull Rock by Night"]),
        ("catch --dice 3,3,4,1,2", ["Fog, dab, 2"]),
    ],
)
def test_draws(coast, line, texts):
    before = coast.files()
    assert drawn(coast, line) == texts
    assert coast.files() == before


def test_odds_counts_and_output(coast):
    assert coast("draw day --odds")["odds"] == {"Haze": "3/4", "Squall": "1/4"}
    assert coast("draw day --odds -m 1")["chances"] == {"Haze": 0.5, "Squall": 0.5}
    assert sum(coast("draw fish --times 50")["counts"].values()) == 50
    assert coast.text("draw fish --dice 2 --get text") == "ling\n"
    assert coast.text("draw fish -n 2 --dice 2,1 --format csv").splitlines() == [
        "command,total,table,text",
        "draw,2,Fish,ling",
        "draw,1,Fish,dab",
    ]
    assert "coast/fish 1: dab" in coast.text("draw catch --dice 3,3,4,1,2")
    assert "--count" in coast.refusal("draw fish -n 2 --odds", 2)
    assert "only 3 different" in coast.refusal("draw fish -n 4 --unique")


def test_the_offered_lines_apply_the_effects(coast):
    coast("scene start Quay -H ash")
    for line in coast("draw catch --dice 4,4")["next"]:
        coast(line.removeprefix("mistroll "))
    assert coast.marks("ash") == {"cut": [2]}
    assert "fish guts" in coast.text("scene")


def test_a_logged_draw_does_not_stop_amend(coast):
    coast("quick -H ash --dice 3,3")
    coast("draw fish --dice 2 --log")
    assert "ling" in coast.text("log") and "ling" in coast.text("log --format markdown")
    assert coast("amend -m 1")["total"] == 7


def test_handles_are_unique_and_the_users_tables_come_first(bare):
    bare.write("tables/people.md", "# Name\n- a\n# Name\n- b\n# Trades\n- spy\n")
    listed = bare("draw")["tables"]
    assert [(e["handle"], e["line"], e["dice"]) for e in listed[:2]] == [
        ("people/name", 2, "d1"),
        ("people/name-2", 4, "d1"),
    ]
    assert "'people/name-2'" in bare.refusal("draw name")
    assert drawn(bare, "people/name-2") == ["b"]
    assert drawn(bare, "twists --dice 1,1") == ["The local spy has seen everything"]


FAULTS = {
    "holes --dice 3": ("| d4 | x |\n|-|-|\n| 1-2 | a |\n| 4 | b |", 4, "no row for 3"),
    "twice --dice 2": ("| d4 | x |\n|-|-|\n| 1-4 | a |\n| 2 | b |", 4, "line 3 is for 2"),
    "typo": ("| d2 | x |\n|-|-|\n| 1-2 | a |\n| l | b |", 4, "never drawn"),
    "loop": ("- [[loop]]", 1, "endless loop"),
}


@pytest.mark.parametrize("line", FAULTS)
def test_a_fault_is_named_with_file_and_line(bare, line):
    text, at, words = FAULTS[line]
    file = f"tables/{line.split()[0]}.md"
    bare.write(file, text)
    for message in (bare.refusal(f"draw {line}"), bare.attempt("validate")[1]):
        assert f"{file}:{at}: " in message and words in message
    assert [bare.attempt(f"validate {each}")[0] for each in ("", file, "tables")] == [1, 1, 1]


def test_a_loop_with_a_way_out_and_the_bundled_tables_are_valid(bare):
    bare.write("tables/again.md", "- [[again]]\n- done\n")
    assert drawn(bare, "again --dice 1,1,2") == ["done"]
    assert "0 errors, 0 warnings" in bare.text(["validate", "tables", str(shipped("sheets"))])


@pytest.mark.parametrize(
    ("leaf", "words"),
    [("x", "10,000 nested"), ("[[9999d6]]", "100,000 dice"), ("x" * 9999, "characters")],
    ids=["draws", "dice", "text"],
)
def test_too_much_for_one_result_is_refused(bare, leaf, words):
    links = "".join(f"# t{n}\n- {f'[[t{n + 1}]]' * 10}\n" for n in range(9))
    bare.write("tables/bomb.md", f"{links}# t9\n- {leaf}\n")
    message = bare.refusal("draw t0")
    assert "bomb.md:" in message and words in message


def test_a_table_is_never_written(coast):
    coast.write("notes.md", "- one\n")
    for line in ("roll d6 -o tables/coast.md", "draw notes.md -o notes.md"):
        assert "never written" in coast.refusal(line)


def test_a_confined_campaign_reads_only_its_own_folders(coast):
    shared = coast.write("../shared/tables/loot.md", "- pearl\n").parent.parent
    coast.write("mistroll", "library: [../shared]\n")
    for name in ("loot", "../shared/tables/loot.md"):
        with pytest.raises(Refusal):
            Campaign(coast.folder).draw(name)
        assert Campaign(coast.folder, libraries=[shared]).draw(name)["text"] == "pearl"


@pytest.mark.unix("symbolic links")
def test_a_link_does_not_lead_out_of_a_confined_campaign(coast):
    (coast.folder / "tables/out").symlink_to(coast.write("../far/loot.md", "- pearl\n").parent)
    assert drawn(coast, "loot") == ["pearl"]
    assert "loot" not in str(Campaign(coast.folder).draw())


def test_a_roll_does_not_import_the_markdown_parser(coast):
    line = [sys.executable, "-X", "importtime", "-m", "mistroll", "quick", "-H", "ash"]
    imports = subprocess.run(line, capture_output=True, check=True).stderr
    assert b"mistroll.cli" in imports and b"markdown_it" not in imports


def test_tab_offers_tables_and_columns(coast):
    assert offers("draw sk", "", new_console()) == ["sky"]
    assert offers("draw sky --column N", "", new_console()) == ["Night"]
