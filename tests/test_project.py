"""The README and the manual say what is true."""

import re
import shlex
from pathlib import Path

import pytest
from examples import DOCS, PAGES, README, replayed

from mistroll import Campaign, __version__, run
from mistroll.catalog import ACTIONS, MODULES
from mistroll.cli.app import call_of
from mistroll.cli.console import new_console
from mistroll.engine.command import ShortForm
from mistroll.engine.registry import all_commands, declaration_at
from mistroll.games.mist.effects.kinds import EFFECTS

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


@pytest.mark.parametrize(
    "page", [each for each in PAGES if blocks(each, "console")], ids=lambda p: p.stem
)
def test_the_manual_shows_what_the_commands_print(page, tmp_path):
    assert replayed(page, tmp_path) == page.read_text("utf-8"), "Run docs/redraw.py."


def test_the_manuals_sheets_and_script_work(bare):
    sheets = [text for page in PAGES for text in blocks(page, "yaml")]
    for number, text in enumerate(sheets):
        bare.write(f"sheet-{number}", text)
    report = bare("validate")
    assert (report["checked"], report["problems"]) == (len(sheets), []) and sheets
    bare.write("ambush.txt", *blocks(DOCS / "scripting.md", "text"))
    assert bare.lines("batch ambush.txt")[-1]["name"] == "Hound 1"


def test_the_readmes_commands_work(bare, monkeypatch):
    first, _, *uses, serving = blocks(README, "sh")
    assert bare(first.rpartition("/mistroll ")[2].strip())["power"] == 1
    assert call_of(shlex.split(serving)[1:], new_console()).request == {"serve": True, "lan": True}
    for line in filter(None, "".join(uses).splitlines()):
        program, *args = shlex.split(line, comments=True)
        if program == "cd":
            monkeypatch.chdir(*args)
            Path("notes.md").write_text(*blocks(README, "markdown"), "utf-8")
            Path("npcs.csv").write_text("Name,Power\nAldo,2\n", "utf-8")
        else:
            bare.text(args)
    assert Path("cards.html").exists() and Path("results.csv").exists()


def test_the_cheat_sheet_can_be_played_from_top_to_bottom(bare):
    table = Campaign.create(bare.folder, seed=1)
    playing, preparing = (
        re.findall(r"(?m)^\| `(.*?)` \|", part)
        for part in (DOCS / "cheat-sheet.md").read_text("utf-8").split("## Preparing")
    )
    results = [run(table, line) for line in playing]
    assert results[-1]["scenes"] and not any(each.get("warnings") for each in results)
    bare.write("notes.md", "Wasp\nLimits: Harm 1\n")
    assert [bare.warning(line) for line in preparing] == [""] * 8


def test_help_fits_one_screen_and_all_has_the_rest(bare):
    lines = bare.text("--help").splitlines()
    assert len(lines) <= 23
    assert max(map(len, lines)) <= 80
    assert {"play", "batch", "import"} <= {line.split()[0] for line in lines}
    assert "help --all" in lines[-1]
    everything = bare.text("help --all")
    assert all(f"\n  {word} " in everything for word in MODULES)


@pytest.mark.parametrize("line", ["--help", ""])
def test_help_opens_with_the_five_actions_and_an_example_that_works(bare, line):
    text = bare.text(line)
    labels = re.findall(r"(?m)^  (\w+(?:, \w+)?)  ", text)
    assert labels[:5] == ["simple", "quick, q", "detailed, d", "reaction, r", "trade"]
    assert "can write to the sheets" in text
    roll = bare(re.search(r"mistroll (quick .*)", text)[1])
    assert (roll["hero"], roll["challenges"], roll["power"]) == ("Wren", ["Mire Hound"], 0)


@pytest.mark.parametrize("path", ACTIONS)
def test_an_actions_help_says_that_files_and_a_modifier_are_arguments(bare, path):
    text = bare.text(f"{path} --help")
    assert "hero.yaml" in text and "+2 is a modifier" in text


@pytest.mark.parametrize("path", ["t", "q", "d", "s", "r", "take"])
def test_a_short_forms_help_points_to_the_long_form_for_its_flags(bare, path):
    text = bare.text(f"{path} --help")
    assert f"'mistroll {declaration_at(path).long.path} --help'" in text
    assert "--dry-run" not in text


def test_a_short_forms_help_explains_its_words(bare):
    assert all("4,5 or 4 5" in bare.text(f"{path} --help") for path in "qdr")
    text = bare.text("s --help")
    assert all(f"\n  {kind.verb} " in text for kind in EFFECTS.values())


def test_a_commands_help_starts_with_its_common_flags(bare):
    flags = re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", bare.text("quick --help"))
    assert flags[:4] == ["--hero", "--challenge", "--tag", "--status"]
    assert flags.index("--odds") < flags.index("--stance") < flags.index("--output")


@pytest.mark.parametrize("path", list(all_commands()))
def test_the_reference_has_every_command_and_flag(path):
    introduction, *parts = (DOCS / "commands.md").read_text("utf-8").split("\n### ")
    sections = dict(part.split("\n", 1) for part in parts)
    section = sections[path]
    command = declaration_at(path)
    if isinstance(command, ShortForm):
        assert f"(#{command.long.path})" in section, "Run docs/redraw.py."
        assert "- `--" not in section
        return
    lines = section.splitlines()
    for group in re.findall(r"\[(\w+)\]\(#", section):
        lines += sections[group].splitlines()
    for line in sections["Single flags"].strip().splitlines():
        label = re.match(r"- `([^`, ]+)", line)[1]  # - `--hero, -H SHEET`: The hero.
        if f"`{label}`" in section:
            lines.append(line)
    options = {field.option.label: field.option for field in command.fields.values()}
    assert "Every command but `completions` takes\n`--json`" in introduction
    assert ("--json" in options) == (path != "completions")
    options.pop("--json", None)
    for label, option in options.items():
        entry = rf"(?m)^- `{re.escape(label)}([, ].*)?`: {re.escape(option.help)}$"
        assert re.search(entry, "\n".join(lines)), f"{label}: run docs/redraw.py."


def test_the_changelog_has_this_release_as_its_newest():
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    releases = re.findall(r"(?m)^## (\d.*)", changelog)
    assert releases[0] == __version__


def test_links_lead_somewhere():
    for page in (ROOT / "CHANGELOG.md", *PAGES):
        for target in re.findall(r"[^\[]\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_readme_lists_every_page():
    manual = README.read_text("utf-8").partition("## Manual")[2]
    assert set(re.findall(r"\(docs/(.*?)\)", manual)) == {page.name for page in DOCS.glob("*.md")}


def test_the_overworld_checks_help_says_which_faces_need_more_dice(bare):
    help_text = " ".join(bare.text("overworld check --help").split())
    six, one = re.findall(r"--dice (\d(?:,\d)+)", help_text)[:2]
    assert bare(f"overworld check --no-hero --dice {six}")["added"] == [6, 3]
    assert bare(f"overworld check --no-hero --dice {one}")["confirmation"] == [4, 2]
