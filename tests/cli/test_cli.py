import json
import os
import re
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from random import Random

import pytest
from rich.cells import cell_len
from terminals import Terminal

from mistroll import Campaign, __version__, run
from mistroll.engine.registry import all_commands, declaration_at

PATHS = list(all_commands())
NASTY = "[bold]<b>$(x)\x1b[31m\u202e*_`|"


def with_flag(args, flag):
    """It goes before a short form's description."""
    at = args.index(":") if ":" in args else len(args)
    return [*args[:at], *filter(None, [flag]), *args[at:]]


@pytest.mark.parametrize("path", PATHS)
def test_help_fits_the_screen_and_has_an_example(bare, path):
    lines = bare.text(f"{path} -h").splitlines()
    assert max(map(len, lines)) <= 80
    assert any(line.strip().startswith(f"mistroll {path}") for line in lines)
    game, _, name = path.rpartition(" ")
    assert f"\n  {name} " in bare.text(f"{game} --help --all")


@pytest.mark.parametrize("path", sorted(set(PATHS) - {"play", "serve", "batch", "import"}))
def test_the_examples_in_the_help_work_as_cards_and_as_json(bare, path):
    bare("init")
    if path.startswith("scene ") and path != "scene start":
        bare("scene start chapel")
    if path.startswith("camp ") and path != "camp start":
        bare("camp start -H wren")
    bare("simple -H wren")
    bare("detailed -H wren -c market-guard -t nimble -m 3 --dice 6,6")
    if path in ("approve", "decline", "withdraw"):
        run(Campaign(bare.folder).seat("wren"), "q nimble")
    command = declaration_at(path)
    for example in command.examples:
        args = with_flag(shlex.split(example)[1:], "--dry-run" * ("--dry-run" in command.flags))
        card = bare.text(args)
        if "--json" in command.flags and "--format" not in args and path != "log":
            report = json.loads(bare.text(with_flag(args, "--json")))
            saves = "--dry-run" in args and path != "roll"
            assert not saves or (report["saved"], "changes" in report, "command" in report) == (
                False,
                True,
                True,
            )
            assert path in ("schema", "export") or max(map(cell_len, card.splitlines())) <= 80
    bare.text([arg for arg in args if arg != "--dry-run"])
    entries = bare.lines("log")
    assert len(re.findall(r"(?m)^  \d\d:\d\d  ", bare.text("log"))) == len(entries)
    # A session is a heading, a `mark` has another opening, and the last foe to join is hidden.
    unsaid = path in ("use", "new", "import", "rename", "delete", "session", "mark", "scene add")
    assert bare.text("log --format markdown").count("\n\n**") >= len(entries) - unsaid
    assert bare("undo")["undone"]["command"] == entries[-1]["command"]


@pytest.mark.parametrize(
    ("sheet", "shown"),
    [
        ("weir-keeper", ["tall as a mill", "immune", "Sweep the walkway"]),
        ("maelis", ["Maëlis", "Mend first", "I set his knee", "□□□"]),
        ("toll-bridge", ["power 6 + Armor 2", "Charge 3", "Seals 0/2"]),
        ("quill", ["rogue", "d8"]),
        ("corvin", ["Con 16", "8 of 12", "Perfectionist"]),
        ("ravi", ["+3", "Polearms", "All Hands"]),
        ("salt-marches", ["2 uses", "Saltworks", "enemy"]),
    ],
)
@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_sheet_shows_what_is_on_it(bare, sheet, shown, form):
    page = bare.text(f"show {sheet} --format {form}")
    assert [words for words in shown if words not in page] == []
    if sheet == "weir-keeper":  # A handout does not say what happens when a clock fills.
        assert ("The weir gives way" in page) == (form == "text")


@pytest.mark.unix("way to start a process with its output closed")
def test_the_version_and_a_closed_output(bare):
    assert bare.text("--version") == f"mistroll {__version__}\n"
    process = bare.spawn("quick", stdout=None, preexec_fn=lambda: os.close(1))
    assert (process.communicate()[1], process.returncode) == ("", 0)


def test_bare_mistroll_shows_three_commands_that_work(bare):
    lines = [line for line in bare.text("").splitlines() if line.startswith("  mistroll ")]
    assert len(lines) == 3 and all(bare.text(shlex.split(line)[1:]) for line in lines)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("quik", "Did you mean 'quick'?"),
        ("combat", "'ladder combat'"),
        ("--json quick", "command comes first"),
        ("quick --tagg x", "Did you mean --tag?"),
        ("quick -tired", "--tag -tired"),
        ("quick -t --dry-run", "-t needs a value"),
        ("quick -t -s tired-1", "-t needs a value"),
        ("quick -t", "-t needs a value"),
        ("quick -t ''", "empty"),
        ("threat ''", "empty"),
        ("overworld faction ' ' ally", "empty"),
        ("quick --times 0", "1 to 100 million"),
        ("quick --times 100000001", "1 to 100 million"),
        ("quick --each", "Add --times"),
        ("quick --odds --times 2", "do not go together"),
        ("quick --odds --dice 1,2", "do not go together"),
        ("quick -t +-x", "no name"),
        ("quick -m 1 -m 2", "given twice"),
        ("quick -m two", "--modifier"),
        ("quick -m 5000", "-1,000 to 1,000"),
        ("quick --might huge", "favored"),
        ("quick leap the wall", "quotes"),
        ("quick --dice x", "3,4"),
        ("quick \udcff", "not text"),
        ("sacrifice", "needs --level"),
    ],
)
def test_wrong_calls(bare, line, said):
    assert said in bare.refusal(line, 2)


@pytest.mark.parametrize("seed", range(6))
def test_no_mix_of_flags_crashes_and_no_refusal_changes_a_file(play, seed):
    random = Random(seed)
    play("use -H ash -c boar")
    values = [
        "ash",
        "boar",
        "hatchet",
        "hurt-2",
        "-x",
        "x/",
        "",
        "ash/",
        "1",
        "0",
        "-3",
        "harm",
        "a=b",
        "٣",
        "x-max",
        NASTY,
    ]
    values += ["hedda", "toll", "ysolde", "ravi", "salt-marches", "9" * 5000]
    for _ in range(250):
        command = declaration_at(
            random.choice(sorted(set(PATHS) - {"play", "serve", "batch", "init", "new", "import"}))
        )
        args = command.path.split()
        for field in random.sample(
            list(command.fields.values()), min(len(command.fields), random.randint(0, 4))
        ):
            args += [
                *field.option.names[:1],
                *[random.choice(field.choices or values)] * (field.type is not bool),
            ]
        args = [each for each in args if each not in ("--watch", "--ask")]
        before = play.files()
        status, out, err = play.attempt(args)
        assert "\x1b" not in out + err
        if status and not (command.path == "validate" and out):  # -o can write a broken "sheet".
            assert out == "" and err and play.files() == before, args


def test_users_text_stays_text(bare):
    sheet = {"name": NASTY, "tags": [NASTY], "notes": "</style><script>x</script>"}
    bare.write(
        "cy", json.dumps(sheet | {"threats": [{"name": NASTY, "consequences": [f"{{{NASTY}}}"]}]})
    )
    card = bare.text(["quick", NASTY, "-c", "cy", "-t", NASTY])
    assert card.count("[bold]<b>$(x)\\x1b[31m\\u202e") == 3
    elements = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: elements.add(tag)
    parser.feed(bare.text("show cy --format html"))
    assert "html" in elements and not elements & {"b", "script"}
    for markdown in (bare.text("show cy --format markdown"), bare.text("log --format markdown")):
        assert r"\[bold\]\<b\>" in markdown and not re.search(r"(?<!\\)<|[\x1b\u202e]", markdown)


@pytest.mark.parametrize("columns", [40, 80])
def test_long_and_wide_text_is_wrapped(bare, columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    bare.write("cy", f"name: {'剣' * 50}\ntags: [{'long words ' * 12}, {'x' * 120}]\n")
    for line in ("show cy", "show", f"quick {'y' * 99} -H cy -t long -t x --dice 6,6", "log"):
        assert max(map(cell_len, bare.text(line).splitlines())) <= columns


def test_ascii_where_the_encoding_needs_it(bare):
    process = bare.spawn(
        "quick -H maelis -t fog --dice 3,4", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    out, err = process.communicate()
    assert err == "" and out.startswith("Maelis | Quick") and "3 + 4 + 1 = 8" in out


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_on_a_terminal_unless_it_is_unwanted(bare, no_color):
    with Terminal(
        ["mistroll", "quick", "--dice", "6,6"], bare.folder, NO_COLOR=no_color
    ) as terminal:
        assert ("\x1b[" in terminal.wait_for("mistroll push")[1]) == (not no_color)


def test_a_closed_pipe_ends_quietly(bare):
    with bare.spawn("quick --times 100000000 --each") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_json_roll_imports_only_what_it_uses(play):
    script = """
import sys, typer
app = typer.Typer()
@app.command()
def main(word: str = ""): ...
app([], standalone_mode=False)
typers_own = set(sys.modules)
from mistroll.cli.app import attempt, new_console
attempt(["quick", "-H", "ash", "-t", "vain", "--json"], new_console())
print(*sys.modules.keys() - typers_own, "rich" * ("rich" in sys.modules))
"""
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1]
    parts = set(modules.replace(".", " ").split())
    unused = "rich icepool importers ladder forts overworld tomllib fractions csv"
    assert "editor" in parts and not parts & set(unused.split())
