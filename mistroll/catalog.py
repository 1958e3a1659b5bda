"""The one place that names the games, and the module that declares each command.

Modules are named here and not imported, so that a command loads only the feature that it needs.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from mistroll.errors import FollowUp
from mistroll.model.draft import Change
from mistroll.model.hiding import Secrets, common_part, without_a_game
from mistroll.model.results import Report
from mistroll.model.shapes import Shape
from mistroll.model.sheet import Concern, Dialogue, Sheet
from mistroll.model.state import State

if TYPE_CHECKING:
    from mistroll.engine.completion import Completer
    from mistroll.engine.transaction import Transaction
    from mistroll.rendering.sheets import SheetView
    from mistroll.storage.merges import Clash, Subject, Touch


class GameEntry(NamedTuple):
    """What is known of a game before its code is imported."""

    title: str
    kinds: tuple[str, ...]  # in the order of a listing; a sheet that gives no sign is of the first
    first_word: str  # the word that starts a roll of the game


GAMES = {
    "mist": GameEntry(
        "Legend in the Mist", ("hero", "fellowship", "challenge", "scene", "journey"), "quick"
    ),
    "ladder": GameEntry("the class-die quest", ("hero", "challenge"), "ladder"),
    "forts": GameEntry("ForTS", ("hero",), "forts"),
    "overworld": GameEntry("OSR+ overworld", ("hero", "map"), "overworld"),
}
# The game of a sheet that names none. Its commands need no word before them.
MAIN_GAME = "mist"
KINDS = tuple(dict.fromkeys(kind for entry in GAMES.values() for kind in entry.kinds))

_ACTIONS = "games.mist.actions.commands"
_CONSEQUENCES = "games.mist.consequences.commands"
_EFFECTS = "games.mist.effects.commands"
_FORECAST = "games.mist.forecast.commands"
_IMPORTERS = "games.mist.importers.commands"
_JOURNAL = "features.journal.commands"
_PROPOSALS = "players.proposals"
_SHEETS = "features.sheets.commands"
_STORY = "features.story.commands"

# The sections of `help --all`. Each has the first words of its commands, and their modules.
SECTIONS: dict[str, dict[str, str]] = {
    "An ordinary evening": {
        "play": "cli.prompt",
        "scene": "games.mist.scene.commands",
        "threat": _CONSEQUENCES,
        "quick": _ACTIONS,
        "detailed": _ACTIONS,
        "spend": _EFFECTS,
        "reaction": _CONSEQUENCES,
        "suffer": _CONSEQUENCES,
        "mark": _EFFECTS,
        "undo": _JOURNAL,
        "camp": "games.mist.camp.commands",
        "recap": _STORY,
    },
    "Short forms": dict.fromkeys(
        ("t", "q", "d", "s", "r", "take"), "games.mist.short_forms.commands"
    ),
    "Other actions": dict.fromkeys(("simple", "trade", "sacrifice", "push"), _ACTIONS)
    | {"amend": _JOURNAL},
    "The table": {
        "init": _SHEETS,
        "use": _SHEETS,
        "show": _SHEETS,
        "log": _JOURNAL,
        "session": _STORY,
        "note": _STORY,
        "batch": "cli.batch",
        "completions": "cli.completion",
    },
    "Prepare": dict.fromkeys(("new", "list", "rename", "delete", "validate"), _SHEETS)
    | {"import": _IMPORTERS, "export": _IMPORTERS, "schema": _SHEETS},
    "Players": {"serve": "cli.serving"}
    | dict.fromkeys(("approve", "decline", "withdraw"), _PROPOSALS),
    "Numbers": {
        "odds": _FORECAST,
        "forecast": _FORECAST,
        "roll": "features.roll.commands",
        "draw": "features.tables.commands",
    },
    "More commands": {
        "theme": "games.mist.theme.commands",
        "ladder": "games.ladder.commands",
        "forts": "games.forts.commands",
        "overworld": "games.overworld.commands",
    },
}
# The commands that `--help` shows: the kinds of action, and then some for each other use.
ACTIONS = ("simple", "quick", "detailed", "reaction", "trade")
USES = {
    "In play": ("play", "scene", "threat", "spend", "suffer", "undo"),
    "Preparing and scripting": ("init", "new", "import", "batch"),
}
MODULES = {word: module for section in SECTIONS.values() for word, module in section.items()}
ALIASES = {"untrained": "trade", "b": "scene", "u": "undo"}


class Game:
    """What a game supplies to the code that all games share.

    Each game has a subclass in its `game.py`, and an instance of it named `GAME`. Every roll loads
    that module, so a hook imports the code that it needs when it is called.
    """

    sheets: tuple[type[Sheet], ...]  # a class for each of the game's kinds, in the same order
    # The keys that `mistroll.yaml` may have for the game, and what `init` writes about them.
    settings: dict[str, Shape] = {}
    settings_as_comments = ""

    def sheet_view(self) -> "SheetView":
        """Return the view that lays out the game's sheets."""
        raise NotImplementedError

    def completer(self) -> "type[Completer] | None":
        """Return the class that completes the game's names, or None for the plain one."""
        return None

    def interview(self, kind: str) -> Callable[[Dialogue], list[str]] | None:
        """Return the function that asks for a new sheet, and returns assignments for `--set`."""
        return None

    def concerns(self, sheet: Sheet) -> list[Concern]:
        """Return what `validate` says about a sheet, beyond the problems in reading its file."""
        return list(sheet.concerns())

    def shown_with(self, transaction: "Transaction", sheet: Sheet) -> dict[str, Any]:
        """Return the keys that `show` adds to a sheet's own, for the Narrator."""
        return {}

    def secrets(self, transaction: "Transaction") -> Secrets:
        """Return everything that is hidden from the players now."""
        return Secrets()

    def result_for_players(
        self, result: Mapping[str, Any], secrets: Secrets
    ) -> dict[str, Any] | None:
        """Return what players see of a result. By default a game hides nothing of its own."""
        own = {key: result[key] for key in result.keys() - Report.__annotations__.keys()}
        return own | common_part(result, secrets) | {"changes": result["changes"]}

    def sheet_for_players(self, summary: Mapping[str, Any], secrets: Secrets) -> dict[str, Any]:
        """Return a sheet's summary without the hidden things and the texts that name them."""
        texts = {key: secrets.unless_named(summary[key]) for key in ("description", "notes")}
        return {key: summary[key] for key in summary if not key.startswith("hidden_")} | texts

    def effect_offers(self, text: str) -> list[FollowUp]:
        """Return the commands that apply the Effects in a text, such as a table's result."""
        return []

    def merged_state(self, key: str, current: Any, old: Any, new: Any) -> Any:
        """Return a state key's value after one clone's change, if another clone changed it too."""
        return new

    def renamed_state(
        self, values: dict[str, Any], old: dict[str, str], new: dict[str, str]
    ) -> dict[str, Any]:
        """Return values of the state with a sheet's new `name`, `handle` and `file` in them."""
        return values

    def touches(self, record: dict[str, Any]) -> "Iterable[Touch]":
        """Return what a line of the journal changed, of the things that clones can clash over."""
        return ()

    def clash_reports(
        self,
        transaction: "Transaction",
        clashes: "Sequence[Clash]",
        state: State,
        *,
        with_questions: bool,
    ) -> "list[tuple[Clash, str]]":
        """Return the messages about clashes. Those that raise a question can be left out."""
        return []

    def settle_clashes(
        self, transaction: "Transaction", loaded: Collection[str], changes: Sequence[Change]
    ) -> "list[Subject]":
        """Ask about the clashes of the sheets with those ids, and return the answered subjects."""
        return []


def import_commands(word: str) -> None:
    """Import the module that declares the commands which start with a word, if there are any."""
    if word in MODULES:
        import_module(f"mistroll.{MODULES[word]}")


@cache
def game_of(system: str) -> Game:
    game: Game = import_module(f"mistroll.games.{system}.game").GAME
    return game


def secrets_now(transaction: "Transaction") -> Secrets:
    return game_of(MAIN_GAME).secrets(transaction)


def for_players(result: Mapping[str, Any], secrets: Secrets) -> dict[str, Any] | None:
    """Return what players see of any result, or None if they see none of it."""
    if result["form"] == "sheets":
        visible = (each for each in result["sheets"] if not secrets.hides_sheet(each["name"]))
        sheets = [game_of(each["system"]).sheet_for_players(each, secrets) for each in visible]
        return common_part(result, secrets) | {"sheets": sheets}
    if result["system"] is None:
        return without_a_game(result, secrets)
    game = game_of(result["system"])
    if result["form"] != "sheet":
        return game.result_for_players(result, secrets)
    if secrets.hides_sheet(result["name"]):
        return None
    return common_part(result, secrets) | game.sheet_for_players(result, secrets)


@cache
def kinds_of(system: str) -> dict[str, type[Sheet]]:
    """Return the class of each kind of sheet in a game."""
    return dict(zip(GAMES[system].kinds, game_of(system).sheets, strict=True))
