"""Where each command lives, so that running one imports nothing of the others."""

from functools import cache
from importlib import import_module

from mistroll.cli.grammar import Command
from mistroll.games import GAMES, MAIN_GAME

# The groups of `--help`, each with its commands' modules.
GROUPS: dict[str, dict[str, str]] = {
    "Act": dict.fromkeys(("simple", "quick", "detailed", "trade"), "actions")
    | {"reaction": "consequences", "sacrifice": "actions", "threat": "actions"},
    "Follow up": {"spend": "effects", "suffer": "consequences", "mark": "effects"}
    | {"push": "actions", "amend": "journal", "undo": "journal"},
    "The table": {"init": "setup", "use": "setup", "show": "sheets", "log": "journal"}
    | {"play": "prompt", "batch": "batch", "completions": "completion"},
    "Prepare": {"new": "creation", "list": "sheets", "validate": "sheets"}
    | {"import": "creation", "export": "creation", "schema": "sheets"},
    "Numbers": {"odds": "numbers", "forecast": "numbers", "roll": "dice"},
}
MODULES = {name: module for group in GROUPS.values() for name, module in group.items()}
ALIASES = {"untrained": "trade"}
# Each is a word before its commands, which are all those in the module of its name.
OTHER_GAMES = [game for game in GAMES if game != MAIN_GAME]

_OF_THE_MAIN_GAME = ("actions", "consequences", "effects", "numbers")


def commands_of(module: str) -> dict[str, Command]:
    held = vars(import_module(f"{__package__}.{module}"))
    return {name.rstrip("_"): each for name, each in held.items() if isinstance(each, Command)}


@cache
def command_at(path: str) -> Command:
    """`path` is "quick" or "ladder combat"."""
    game, _, name = path.rpartition(" ")
    command = commands_of(game or MODULES[name])[name]
    command.path = path
    command.system = game or (MAIN_GAME if MODULES[name] in _OF_THE_MAIN_GAME else None)
    return command


def every_path() -> list[str]:
    return [*MODULES, *(f"{game} {name}" for game in OTHER_GAMES for name in commands_of(game))]
