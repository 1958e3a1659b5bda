"""The layers of the source, its imports, and the flags that its messages name."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from mistroll.catalog import MODULES
from mistroll.engine.command import command
from mistroll.engine.registry import all_commands, declaration_at
from mistroll.rendering.view import View

ROOT = Path(__file__).parent.parent
# A module may import from its own layer and from those after it.
LAYERS = [
    "cli",
    "web",
    "campaign",
    "players",
    "games",
    "features",
    "engine",
    "rendering",
    "storage",
    "yamledit",
    "catalog",
    "model",
    "dice",
    "names quoting",
    "caching",
    "phrases",
    "errors",
]
# Every other file of a game holds rules, which import nothing above `model`.
NOT_RULES = (
    r"(commands|views|prose|loading|completion|game)$|importers|short_forms"
    r"|scene\.(changes|members|history|proposals)|effects\.clashes"
)
# These modules import our own code inside functions, which keeps that code out of a roll.
IMPORT_ON_DEMAND = {
    "mistroll.games.mist.game",
    "mistroll.cli.app",
    "mistroll.cli.serving",
    "mistroll.games.mist.common.due",
}
HEAVY_OR_PLATFORM = {"rich", "tempfile", "icepool", "tomlkit", "ctypes", "markdown_it"}
HEAVY_OR_PLATFORM |= {"fractions", "csv"}


def sources(*packages):
    for package in packages:
        for path in (ROOT / "mistroll" / package).rglob("*.py"):
            yield path, path.read_text("utf-8")


TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        text
    )
    for path, text in sources("")
    if path.name != "__main__.py" and path != ROOT / "mistroll" / "__init__.py"
}


def imported(tree):
    """Yield the modules that a tree imports when it runs, and not only for type checkers."""
    guards = [node for node in ast.walk(tree) if isinstance(node, ast.If)]
    for_types = {
        node
        for guard in guards
        if ast.unparse(guard.test) == "TYPE_CHECKING"
        for node in guard.body
    }
    for node in ast.walk(tree):
        if node in for_types:
            continue
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{each.name}" for each in node.names)
            yield from (name if name in TREES else node.module for name in inner)


IMPORTS = {name: set(imported(tree)) & TREES.keys() for name, tree in TREES.items()}


def layer(module):
    return next(place for place, each in enumerate(LAYERS) if module.split(".")[1] in each.split())


def test_imports_point_one_way():
    upward = [(a, b) for a, others in IMPORTS.items() for b in others if layer(b) < layer(a)]
    assert upward == []


def test_rules_import_no_storage_rendering_or_command_line():
    rules = {name for name in TREES if ".games." in name and not re.search(NOT_RULES, name)}
    for name in rules:
        impure = [e for e in IMPORTS[name] - rules if layer(e) < LAYERS.index("model")]
        assert impure == [], name
        assert not {"typer", "rich", "yaml"} & {e.partition(".")[0] for e in imported(TREES[name])}


def test_there_is_no_import_cycle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(TREES)


def feature_of(module):
    """Return the folder of a module, or the module itself at the top of the package."""
    is_folder = ROOT.joinpath(*module.split(".")).is_dir()
    return module if is_folder or module.count(".") == 1 else module.rpartition(".")[0]


def test_there_is_no_cycle_between_folders():
    folders = {feature_of(name): set() for name in TREES}
    for name, others in IMPORTS.items():
        folders[feature_of(name)] |= set(map(feature_of, others)) - {feature_of(name)}
    assert len(list(TopologicalSorter(folders).static_order())) == len(folders)


def test_only_heavy_packages_are_imported_inside_functions():
    for name, tree in TREES.items():
        if name in IMPORT_ON_DEMAND:
            continue
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            assert {e.partition(".")[0] for e in imported(function)} <= HEAVY_OR_PLATFORM, name


def test_a_command_that_saves_needs_a_recap():
    with pytest.raises(TypeError, match="needs a recap"):
        command(saves=True, view=View())


def test_messages_name_only_flags_and_commands_that_exist():
    commands = {path: declaration_at(path) for path in list(all_commands())}
    flags = {
        "--help",
        "--version",
        "--all",
        *(flag for each in commands.values() for flag in each.flags),
    }
    for path, text in sources(""):
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)) <= flags, path
        for words in re.findall(r"'mistroll ([a-z]+)( [a-z]+\b)?", text):
            assert {words[0], "".join(words)} & {"help", *commands, *MODULES}, path


def test_follow_ups_name_only_flags_that_their_commands_have():
    for path, text in sources(""):
        for call in (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)):
            at = {"FollowUp": 0, "for_hero": 1}.get(ast.unparse(call.func).rpartition(".")[2])
            if at is not None and isinstance(call.args[at], ast.Constant) and call.args[at].value:
                flags = {f"--{each.arg.rstrip('_').replace('_', '-')}" for each in call.keywords}
                command = declaration_at(call.args[at].value)
                assert command.path == "amend" or flags <= command.flags.keys(), path


def test_nothing_below_the_application_reads_the_environment_or_prints():
    for path, text in sources("storage", "yamledit", "games", "model", "dice"):
        assert not re.search(r"os\.environ|getenv|cwd\(|expanduser|\bprint\(|sys\.std", text), path


def test_only_the_prompt_imports_prompt_toolkit():
    assert [p.name for p, text in sources("") if "from prompt_toolkit" in text] == [
        "line_editor.py"
    ]


def test_one_file_knows_the_platform():
    knowing = r"sys\.platform|os\.name\b|fcntl|msvcrt"
    assert [path.name for path, text in sources("") if re.search(knowing, text)] == ["system.py"]


def test_the_engine_and_the_state_name_no_key_of_a_game():
    for path, text in sources("engine", "storage"):
        assert not re.search(r'"(themes|improve|marks|copies)"', text), path
    assert '"scene"' not in (ROOT / "mistroll" / "model" / "state.py").read_text("utf-8")
