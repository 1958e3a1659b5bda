"""Where each command lives, so that running one imports nothing of the others."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from mistroll.cli.grammar import Command
from mistroll.model.sheet import GAMES

# The groups of `--help`, each with its commands' modules.
GROUPS: dict[str, dict[str, str]] = {
    "Act": dict.fromkeys(("simple", "quick", "detailed", "trade"), "actions")
    | {"reaction": "consequences", "sacrifice": "actions", "threat": "actions"},
    "Follow up": {"spend": "effects", "suffer": "consequences", "mark": "effects"}
    | {"push": "actions", "amend": "journal", "undo": "journal"},
    "The table": {"init": "campaign", "use": "campaign", "show": "sheets", "log": "journal"}
    | {"play": "prompt", "batch": "batch", "completions": "completion"},
    "Prepare": {"new": "creation", "list": "sheets", "validate": "sheets"}
    | {"import": "creation", "export": "creation", "schema": "sheets"},
    "Numbers": {"odds": "numbers", "forecast": "numbers", "roll": "dice"},
}
MODULES = {name: module for group in GROUPS.values() for name, module in group.items()}
ALIASES = {"untrained": "trade"}
# Each is a group of commands, which the module of its name lists as `COMMANDS`.
OTHER_GAMES = [game for game in GAMES if game != "mist"]

_OF_MIST = ("actions", "consequences", "effects", "numbers")


def commands_of(game: str) -> dict[str, Callable[..., Any]]:
    return {each.__name__: each for each in import_module(f"{__package__}.{game}").COMMANDS}


@cache
def command_at(path: str) -> Command:
    """`path` is "quick" or "ladder combat"."""
    game, _, name = path.rpartition(" ")
    if game:
        return Command(path, game, commands_of(game)[name])
    module = import_module(f"{__package__}.{MODULES[name]}")
    function = getattr(module, f"{name}_", None) or getattr(module, name)
    return Command(path, "mist" if MODULES[name] in _OF_MIST else None, function)


def every_path() -> list[str]:
    return [*MODULES, *(f"{game} {name}" for game in OTHER_GAMES for name in commands_of(game))]
