"""A batch that repeats its script for rows, and results as CSV, Markdown or one value."""

import csv
import io
import json
import os
import re
import shlex
from random import Random

import pytest

import mistroll
from mistroll.cli.app import dispatch
from mistroll.cli.console import new_console
from mistroll.errors import Unconfirmed

ODD = ["--dry-run", "--json", "-h", "--help", "--", ":", "#", "\n", ";", "undo", "'", '"', "$what"]
ODD += ["=1+1", "@x", "+", "-", "\t", " ", "—json", "-t", "é", ",", "&&", "1"]


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def batch(player, line, flags="--rows rows.csv"):
    return player.lines(f"batch {flags} -e {shlex.quote(line)}")


@pytest.mark.parametrize(
    "content",
    [
        "Name,Hit Points\nLéa,3\nOtto,-2\n".encode(),
        "\ufeffFoes;;\r\n;;\r\nNAME;hit points;\r\n Léa ; 3;\r\n;;\r\nOtto;-2;\r\n".encode(),
        'name\thit_points\n"Léa"\t3\nOtto\t-2'.encode("utf-16"),
        "sep=,\rname, hit points\rLéa, 3\rOtto, -2\r".encode("cp1252"),
    ],
)
def test_rows_are_read_as_spreadsheets_save_them(play, content):
    play.write("rows.csv", content)
    rolls = batch(play, 'quick -m "${Hit Points}" : $name pays $$5 of ${hit points}')
    assert [(each["action"], each["power"]) for each in rolls] == [
        ("Léa pays $5 of 3", 3),
        ("Otto pays $5 of -2", -2),
    ]


def test_no_cell_becomes_a_flag_a_command_or_a_formula(play):
    random = Random(24)
    cells = ["".join(random.choices(ODD, k=random.randint(1, 3))) for _ in range(300)]
    cells = [cell.strip() for cell in cells if cell.strip()]
    cells = [cell for cell in cells if not re.match(r"'\s*[=+@-]", cell)]  # A formula's guard.
    with (play.folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([["what"], *([each] for each in cells)])
    for line in ("quick $what", "q ash : $what", "note $what"):
        results = batch(play, line, "--rows rows.csv --dry-run")
        assert [each.get("action", each.get("text")) for each in results] == cells
        assert [each["row"] for each in results] == [{"what": cell} for cell in cells]
    rows = table(play.text("batch --rows rows.csv -e 'quick $what' --format csv"))
    assert len(play.lines("log")) == len(rows) == len(cells)
    written = [row[key].lstrip() for row in rows for key in ("what", "action")]
    assert [e for e in written if e[0] in "=+-@" and not e[1:].replace(",", "").isdigit()] == []


def test_a_flags_cell_may_be_empty_or_hold_several_values(play):
    play.write("rows.csv", "tags,m\n-mud; +rope;--odds,\n,2\n")
    first = play.attempt("batch --rows rows.csv -e 'quick --tag=$tags -m $m' --keep-going --json")
    refused, rolled = map(json.loads, first[1].splitlines())
    assert "'--odds' is no name" in refused["error"]
    assert (refused["line"], rolled["power"]) == (2, 2)


@pytest.mark.parametrize("line", ["$what", "camp $what", "amend $what"])
def test_a_cell_cannot_be_the_command(play, line):
    assert "cannot name a command" in play.refusal(f"batch --for what=undo -e '{line}'", status=2)


def test_a_missing_column_saves_nothing(play):
    play.write("rows.csv", "Foes\nName,Power\nAldo,2\n")
    refusal = play.refusal("batch --rows rows.csv -e 'note first' -e 'quick -m $might'")
    assert "'might', and rows.csv has only 'Name' and 'Power'" in refusal
    assert "'q'" in play.refusal("batch --for p=1 -e 'note first' -e 'quick -m $q'")


def test_a_bad_row_is_named_and_keep_going_passes_it(play):
    play.write("rows.csv", 'name,m\n"two\nlines",1\nb,x\nc,1,extra\nd,4\n"open,5\n')
    line = "batch --rows rows.csv -e 'quick $name -m $m' --format csv"
    status, out, err = play.attempt(line)
    assert (status, len(table(out)), "rows.csv line 4: " in err) == (1, 1, True)
    status, out, err = play.attempt(f"{line} --keep-going")
    assert [row["power"] for row in table(out)] == ["1", "", "", "4", ""]
    assert all(f"rows.csv line {number}: " in err for number in (4, 5, 7))


def test_sweeps_combine_and_the_last_varies_fastest(play):
    rolls = batch(play, "quick -H $h -m $p --odds", "--for h=ash,bea --for p=1..0,5")
    assert [(e["hero"], e["power"]) for e in rolls][:4] == [
        ("Ash", 1),
        ("Ash", 0),
        ("Ash", 5),
        ("Bea", 1),
    ]
    assert rolls[1]["chances"]["success"] == pytest.approx(1 / 6)


def test_a_sweep_of_over_a_million_lines_is_refused(play):
    line = "batch --for a=1..1000 --for b=0..999999999999 -e 'roll d6'"
    assert "at most 1,000,000" in play.refusal(line, status=2)


def test_without_rows_a_dollar_is_text(play):
    assert batch(play, "note $name $$", "")[0]["text"] == "$name $$"


def test_mixed_commands_share_one_header_and_inputs_come_first(play):
    play.write("rows.csv", "hero,Name\nash,Zoë\n")
    play.text("batch --rows rows.csv -e 'q $hero hatchet 3,4' -e 'note $name' -o out.csv")
    content = (play.folder / "out.csv").read_bytes().decode()
    assert content.startswith("\ufeffhero,Name,command,result_hero,action,power,dice,total,outcome")
    roll, note = table(content)
    assert (roll["dice"], roll["factors"], note["text"]) == ("[3, 4]", "hatchet +1", "Zoë")


def test_the_output_never_replaces_the_rows(play):
    play.write("rows.csv", "a\n1\n")
    assert "would overwrite" in play.refusal("batch --rows rows.csv -e 'roll d6' -o ./rows.csv")


ROLLS = [
    "q wren nimble",
    "roll 2d6",
    "forts spell -H ysolde --effects 1",
    "overworld check --attribute deft -H ravi",
]
ROLLS += ["ladder skill -H hedda", "sacrifice -H wren --level grave"]


@pytest.mark.parametrize("line", ROLLS)
def test_every_game_writes_csv_and_markdown(bare, line):
    odds = bare(f"{line} --odds")["chances"]
    row = table(bare.text(f"{line} --odds --format csv"))[0]
    assert {outcome: float(row[outcome]) for outcome in odds} == odds
    counts = table(bare.text(f"{line} --times 9 --format csv"))[0]
    assert sum(int(counts.get(outcome, 0)) for outcome in odds) == 9
    assert len(table(bare.text(f"{line} --times 9 --each --format csv"))) == 9
    turn = bare.text(f"{line} --format markdown")
    assert "**" in turn
    assert "Next" not in turn


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("q ash hatchet 5,5 --get outcome", "success"),
        ("q ash -old 5,5 --get factors.0.value", "-1"),
        ("q ash 5,4 --get dice", "[5, 4]"),
        ("roll d2 --odds --get chances.1", "0.5"),
        ("batch --for p=1,2 -e 'quick -m $p --get power'", "1\n2"),
    ],
)
def test_get_prints_one_value_and_nothing_else(play, line, printed):
    assert play.text(line) == f"{printed}\n"


def test_a_wrong_key_saves_nothing(play):
    assert "Did you mean 'outcome'?" in play.refusal("q ash reckless --get outcom")
    play("q ash 3,3")
    assert "no 'x'" in play.refusal("amend -t reckless --get dice.x")


@pytest.mark.parametrize("flag", ["--get total", "--format csv", "-o x.txt"])
def test_run_refuses_the_output_flags(mill, flag):
    with pytest.raises(mistroll.Refusal, match="cannot be used from here"):
        mistroll.run(mistroll.Campaign(mill.folder), f"q ash {flag}")


def test_a_batch_as_markdown_is_a_turn_to_post(mill):
    mill("mark scene -t -snare --hide snare")
    turn = mill.text("batch -e 'q ash snare 4,4' -e 'note A & B' -e b -e list --format markdown")
    assert "**Ash**" in turn
    assert "snare" not in turn


def test_a_cell_may_touch_its_short_flag(bare):
    rolls = batch(bare, "quick -m$p", "--for p=-2,,3")
    assert [(each["power"], each["action"]) for each in rolls] == [(-2, None), (0, None), (3, None)]
    assert batch(bare, "roll -d$sides", "--for sides=1")[0]["total"] == -1


def test_get_with_an_equals_sign_prints_only_the_values(bare):
    assert bare.text("batch --for p=1,2 -e 'roll $p --get=total'") == "1\n2\n"


def test_a_title_that_is_taken_for_the_header_is_pointed_out(bare):
    (bare.folder / "rows.csv").write_text("Foes,\nName,Power\nAldo,2\n")
    assert bare.warning("batch --rows rows.csv -e 'roll d6'").count("If line 1 is a title") == 1
    assert bare.warning("batch --rows rows.csv -e 'roll $power'") == ""
    (bare.folder / "rows.csv").write_text("Foes\nName,Power\nAldo,2\n")
    assert "If line 1 is a title" in bare.refusal("batch --rows rows.csv -e 'roll d6'")


@pytest.mark.parametrize(
    "flags",
    [
        "--for p=1,2 -e 'note first' -e 'roll $p -o a.csv'",
        "--for p=1,2 -e 'roll $p --output=plain'",
        "--for p=1,2 -e 'q ash -o a.md : row $p'",
        "--for p=1,2 --for q=1,2 -e 'roll $q -o $p.csv'",
        "--for p=a,b,A -e 'roll d6 -o $p.csv' --keep-going",
        "--for p=a,./a -e 'roll d6 -o $p'",
        "--for p=1..999999 -e 'roll $p -o a.csv'",
        "--rows rows.csv -e 'quick -o $name.md'",
    ],
)
def test_rows_that_would_write_one_file_are_refused_before_anything_runs(play, flags):
    play.write("rows.csv", "name\nAldo\nBess\nAldo\n")
    assert "would both write" in play.refusal(f"batch {flags}")


def test_each_row_may_write_a_file_of_its_own(bare):
    assert bare.warning("batch --for p=1,2 -e 'roll $p --get total -o $p.txt'") == ""
    assert [(bare.folder / f"{p}.txt").read_text() for p in (1, 2)] == ["1\n", "2\n"]


def test_rows_may_share_a_folder_for_sheets_or_a_device(bare):
    bare.text("batch --for n=Rat,Bat -e 'new challenge $n -o foes.d/'")
    assert sorted(each.stem for each in (bare.folder / "foes.d").iterdir()) == ["bat", "rat"]
    assert bare.warning(f"batch --for p=1,2 -e 'roll $p -o {os.devnull}'") == ""


@pytest.mark.parametrize(
    "flags",
    [
        "--rows rows.csv -e 'quick -o $name.csv'",
        "--rows rows.csv -e 'quick -o ./rows.csv'",
        "script.txt",
        "script.txt --for p=1",
    ],
)
def test_a_line_never_replaces_an_input(play, flags):
    play.write("rows.csv", "name\nfirst\nrows\n")
    play.write("script.txt", "quick -o script.txt\n")
    assert "which the batch reads" in play.refusal(f"batch {flags}")


def test_rows_from_standard_input_are_not_replaced(bare):
    rows = bare.write("rows.csv", "a\n1\n")
    with (
        rows.open() as file,
        bare.spawn("batch --rows - -e 'roll d6' -o rows.csv", stdin=file) as run,
    ):
        assert "which the batch reads" in run.communicate()[1]
    assert rows.read_text() == "a\n1\n"


def test_a_line_cannot_write_the_output_of_its_batch(bare):
    assert "batch's own output" in bare.refusal("batch -e 'roll d6 -o a.csv' -o a.csv")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("title", ["", '"Foes of\nthe mill"\n'])
def test_a_header_cell_may_have_a_line_break(bare, separator, title):
    text = 'Name,"Notes\n(private)",Power\nAldo,late,2\nBess,,x\n'.replace(",", separator)
    bare.write("rows.csv", title + text)
    line = "batch --rows rows.csv -e 'quick -m $power : $name ${notes (private)}' --get action"
    status, out, err = bare.attempt(line)
    assert (status, out) == (1, "Aldo late\n")
    assert f"rows.csv line {6 if title else 4}: " in err


def test_a_wrapped_header_is_no_row_when_the_script_uses_no_column(bare):
    bare.write("rows.csv", 'Name,"Notes\n(private)"\nAldo,late\n')
    (roll,) = batch(bare, "roll d6")
    assert roll["row"] == {"Name": "Aldo", "Notes\n(private)": "late"}


@pytest.mark.parametrize("line", ["quick $name", "quick -m $power"])
def test_a_quote_left_open_in_the_header_is_refused(bare, line):
    bare.write("rows.csv", 'Name,"Power\nAldo,2\nBess,1\n')
    assert "line 1: This is not valid CSV" in bare.refusal(f"batch --rows rows.csv -e '{line}'")


@pytest.mark.parametrize(
    ("line", "cell", "printed"),
    [
        ("quick -m $n --get power", "2.0", "2"),
        ("quick -m$n --get power", "\u22121", "-1"),
        ("quick --modifier=$n --get power", "\u20131,00", "-1"),
        ("q ash $n --get power", "+2.0", "2"),
        ("q ash +$n --get power", "2.0", "2"),
        ("q ash +$n --get power", "-2", "-2"),
        ("q ash -$n --get power", "-2", "2"),
        ("quick -s blessed-$n --get power", "3.0", "3"),
        ("quick --dice $n,$n --get total", "3.0", "6"),
        ("roll 2d10 --dice $n --get total", "3,4", "7"),
        ("roll 1+$n --get total", "2.0", "3"),
        ("quick $n -m $n --get action --get power", "2.0", "2.0\t2"),
        ("q ash -m $n --get action : $n", "2.0", "2.0"),
        ("note $n --get text", "\u22121.0", "\u22121.0"),
    ],
)
def test_a_cell_is_read_as_a_number_only_where_one_is_expected(play, line, cell, printed):
    play.write("rows.csv", f'n\n"{cell}"\n')
    assert play.text(f"batch --rows rows.csv -e '{line}'") == f"{printed}\n"


def test_a_limit_takes_a_number_as_a_spreadsheet_writes_it(bare):
    bare.text("batch --for n=3.0 -e 'new challenge Rat --limit harm=$n'")
    assert bare("show rat")["limits"]["harm"]["max"] == 3


@pytest.mark.parametrize("cell", ["2.5", "2.000", "2.01"])
def test_a_cell_that_may_be_no_whole_number_is_refused(bare, cell):
    assert f"'{cell}'" in bare.refusal(f"batch --for n={cell} -e 'quick -m $n'")


def test_the_exact_spelling_picks_a_column_and_only_a_tie_is_refused(bare):
    bare.write("rows.csv", "Name,Power,power\nAldo,2,5\n")
    assert batch(bare, "roll $Power*10+$power")[0]["total"] == 25
    assert batch(bare, "quick $name")[0]["action"] == "Aldo"
    assert "'Power' or 'power'" in bare.refusal("batch --rows rows.csv -e 'roll $POWER'")
    bare.write("rows.csv", "Power,Power\n2,5\n")
    assert "Two columns" in bare.refusal("batch --rows rows.csv -e 'roll $Power'")


def test_a_file_of_results_can_be_the_rows_again_and_again(bare):
    bare.write("0.csv", "Power,Tags\n2,-mud\n")
    for number in range(3):
        bare.text(f"batch --rows {number}.csv -e 'quick -m $Power -t $Tags' -o {number + 1}.csv")
    (row,) = table((bare.folder / "3.csv").read_text("utf-8"))
    assert [row[key] for key in ("power", "result_power", "result_result_power")] == ["1"] * 3
    assert row["Tags"] == "'-mud"


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("```csv\nName,Power\nAldo,2\nBess,1\n```\n", ""),
        ("Name,Power\nAldo,2\nName,Power\nBess,1\n", ""),
        ("Name,Power\nAldo,2.0\nBess,1\nTotal:,3\n", "line 4 is a row of totals"),
    ],
)
def test_what_is_no_row_is_not_rolled(bare, content, warning):
    bare.write("rows.csv", content)
    status, out, err = bare.attempt("batch --rows rows.csv -e 'quick $name' --get action")
    assert (status, out) == (0, "Aldo\nBess\n")
    assert warning in err and bool(err) == bool(warning)


def test_a_row_named_total_that_sums_nothing_is_rolled(bare):
    bare.write("rows.csv", "Name,Power\nAldo,2\nTotal,1\n")
    assert len(batch(bare, "quick $name")) == 2


def test_a_file_without_rows_gets_a_warning(bare):
    bare.write("rows.csv", "Name,Power\n")
    assert "has no rows" in bare.warning("batch --rows rows.csv -e 'quick $name'")


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("quick -m 1 --dice 3,4 --get total --get outcome", "8\tmixed\n"),
        ("batch --for p=1,2 -e 'roll $p' --get total --get command", "1\troll\n2\troll\n"),
        ("batch -e 'roll 4' -e 'note x' --get total --get command", "4\troll\n\tnote\n"),
        ("batch -e 'roll 4 --get command' -e 'roll 5' --get total", "roll\n5\n"),
        (
            "quick --dice 3,4 --get outcome --get dice.1 --get dice --format csv",
            'outcome,dice.1,dice\nmixed,4,"[3, 4]"\n',
        ),
        ("roll d2 --odds --get 1 --get chances.2 --format csv", "1,chances.2\n0.5,0.5\n"),
        ("roll 3 --times 2 --each --get total --format csv", "total\n3\n3\n"),
        ("batch --for p=1,2 -e 'roll $p' --get total --format csv", "p,total\n1,1\n2,2\n"),
        ("batch --for p=1,2 -e 'roll $p --get total' --format csv", "p,total\n1,1\n2,2\n"),
        ("batch -e 'new hero Al' -e 'roll 2' --get total --format csv", 'total\n""\n2\n'),
    ],
)
def test_get_repeats_and_picks_the_columns_of_a_csv(bare, line, printed):
    assert bare.attempt(line) == (0, printed, "")


def test_get_picks_the_columns_of_a_file_named_csv(bare):
    bare.text("batch --for total=2 -e 'roll $total+1' --get total -o out.csv")
    assert (bare.folder / "out.csv").read_text("utf-8-sig") == "total,result_total\n2,3\n"


def test_a_picked_column_is_empty_for_an_entry_of_the_log_that_lacks_it(mill):
    mill("q ash 3,4")
    rows = table(mill.text("log --format csv --get command --get outcome"))
    assert [row["outcome"] for row in rows] == ["", "mixed"]


@pytest.mark.parametrize(
    "line",
    [
        "q ash reckless --get total --get outcom",
        "q ash reckless --get outcom -o out.csv",
        "batch --for p=1,2 -e 'quick -m $p' --get outcom --format csv",
        "batch -e quick --get outcom",
    ],
)
def test_a_wrong_key_among_several_or_for_a_csv_saves_nothing(play, line):
    assert "Did you mean 'outcome'?" in play.refusal(line)


def test_a_key_that_no_line_of_a_script_had_gets_a_warning(bare):
    assert "'totl'" in bare.warning("batch -e 'roll 1' -e 'note x' --get totl")


def test_a_lone_command_without_get_is_refused_before_it_writes(bare):
    bare("quick")
    assert "does not take" in bare.refusal("batch -e undo --get command")


def test_a_description_after_get_is_not_taken_for_part_of_the_key(bare):
    assert bare.attempt("quick --get action leap") == (0, "leap\n", "")


def test_text_is_not_written_over_a_workbook(bare):
    (bare.folder / "npcs.xlsx").write_bytes(b"PK")
    assert "npcs.csv" in bare.refusal("roll d6 -o npcs.xlsx")


def test_the_order_of_initiative_is_in_its_row(bare):
    line = "forts initiative -H corvin -H ysolde --seed 1"
    order = "; ".join(f"{each['hero']} {each['initiative']}" for each in bare(line)["order"])
    assert "Corvin" in order and order in bare.text(f"{line} --format csv")


def test_a_threats_row_has_its_name(mill):
    mill("t boar paw")
    assert "Paw the ground" in mill.text("log --format csv")


@pytest.mark.parametrize("seed", ["--seed 7", "--seed=7"])
@pytest.mark.parametrize("repeat", ["--for n=1..3", "--rows rows.csv"])
def test_a_constant_seed_on_a_repeated_line_gets_one_warning(bare, repeat, seed):
    bare.write("rows.csv", "n\n1\n2\n")
    warning = bare.warning(f"batch {repeat} -e 'roll d20+$n {seed}'")
    assert warning.count("'mistroll batch --seed 7'") == 1


@pytest.mark.parametrize(
    "flags",
    [
        "--for n=1..3 -e 'roll d20 --seed $n'",
        "--for n=1..3 -e 'roll d20' --seed 7",
        "-e 'roll d20 --seed 7'",
    ],
)
def test_other_seeds_get_no_warning(bare, flags):
    assert bare.warning(f"batch {flags}") == ""


def test_the_prompt_confirms_a_constant_seed_before_any_row_runs(bare):
    console = new_console()
    console.context.asks = True
    with pytest.raises(Unconfirmed, match="same dice"):
        dispatch(["batch", "--for", "n=1..3", "-e", "roll d20 --seed 7"], console)
    assert bare.printed() == ("", "")
