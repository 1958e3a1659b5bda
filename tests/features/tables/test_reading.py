import pytest

from mistroll.features.tables.markdown import plain
from mistroll.features.tables.reading import blocks_in


def table(header, *numbers):
    return f"| {header} | Result |\n|---|---|\n" + "".join(f"| {n} | row {n} |\n" for n in numbers)


def drawn(bare, line):
    return [each["text"] for each in bare(f"draw {line}")["draws"]]


@pytest.mark.parametrize(
    ("header", "numbers", "dice", "row"),
    [
        ("d6", ["1–2", "3 to 6"], "3", "3 to 6"),
        ("dice: 2d6", ["6 or less", "7+"], "1,1", "6 or less"),
        ("Roll (2D6)", ["≤6", "≥7"], "6,6", "≥7"),
        ("d%", ["01-99", "00"], "100", "00"),
        ("d100", ["01-95", "96-00"], "100", "96-00"),
        ("d100", ["00-49", "50-99"], "100", "00-49"),
        ("d10", ["1-8", "9-0"], "10", "9-0"),
        ("d4", ["1, 3", "2, 4"], "3", "1, 3"),
        ("No.", ["1.", "2-3"], "3", "2-3"),
        ("d66", ["11-36", "41-66"], "4,1", "41-66"),
        ("Roll", ["11-36", "41-66"], "3,6", "11-36"),
        ("d12 + d8", ["2-19", "20"], "12,8", "20"),
    ],
)
def test_numbers_and_dice(bare, header, numbers, dice, row):
    bare.write("tables/finds.md", table(header, *numbers))
    assert drawn(bare, f"finds --dice {dice}") == [f"row {row}"]
    assert bare("validate")["problems"] == []


def test_halves_are_joined_and_separate_tables_are_not():
    top = "| | | | |\n|-|-|-|-|\n| **d4** | Fish | **d4** | Bird |\n"
    (joined,) = blocks_in(top + "| **1** | a | **3** | c |\n| **2** | b | **4** | d |\n")
    assert [row.cells for row in joined.rows] == [["a"], ["b"], ["c"], ["d"]]
    (blank,) = blocks_in("| d2 | Fish | | |\n|-|-|-|-|\n| 1 | a | 2 | b |\n")
    assert [row.cells for row in blank.rows] == [["a"], ["b"]]
    apart = blocks_in(top + "| 1-2 | a | 1 | c |\n| 3-4 | b | 2-4 | d |\n")
    assert [each.columns for each in apart] == [["Fish"], ["Bird"]]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("body", ["- a\n- b\n", table("d2", 1, 2)])
def test_an_id_is_no_row(body, gap):
    (block,) = blocks_in(f"# Top\n{body}{gap}^mine\n".replace("\n", "\r\n"))
    assert (block.id, len(block.rows), block.faults or None) == ("mine", 2, None)
    assert "mine" not in block.rows[-1].cells[0]


def test_other_lists_and_tables_are_passed_over():
    text = "---\ntags:\n- x\n---\n# A\nProse.\n\n- one\n\n| Item | Cost |\n|-|-|\n| rope | 1 |\n"
    (block,) = blocks_in(text + "\n```\n# B\n- code\n```\n# C\n1. outer\n   - inner\n2. next\n")
    assert (block.heading, block.line) == ("C", 19)
    assert [row.cells for row in block.rows] == [["outer; inner"], ["next"]]


def test_text_is_plain():
    assert plain("**A** _b_<br>[c](d.md) &amp; <name> 2 * 3") == "A b c & <name> 2 * 3"


def test_a_file_that_cannot_be_read_hides_no_other(bare):
    bare.write("tables/wide.md", "|a" * 999 + "|\n" + "|-" * 999 + "|\n" + "|1\n" * 999)
    bare.write("tables/good.md", "- one\n")
    assert "tables/wide.md:2: this table is too wide" in bare.warning("draw good")
    assert bare.attempt("validate")[0] == 1


def test_rows_from_1_to_66_are_not_tens_and_units(bare):
    bare.write("tables/omens.md", "| # | Omen |\n|---|---|\n| 1-10 | owl |\n| 11-66 | fox |\n")
    assert "owl" in bare.text("draw omens --dice 1,1")
    assert "fox" in bare.text("draw omens --dice 11,6")
