"""What Legend in the Mist supplies to the code that all games share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mistroll.catalog import Game
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp
from mistroll.games.mist.sheets import house
from mistroll.games.mist.sheets.kinds import Challenge, Fellowship, Hero, Journey, Scene
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.model.requests import Request
from mistroll.model.sheet import Dialogue
from mistroll.storage.merges import Lost
from mistroll.storage.open_sheets import OpenSheets

if TYPE_CHECKING:
    from mistroll.engine.completion import Completer
    from mistroll.rendering.sheets import SheetView


class MistGame(Game):
    sheets = (Hero, Fellowship, Challenge, Scene, Journey)
    settings = house.SETTINGS
    settings_as_comments = house.AS_COMMENTS

    def sheet_view(self) -> "SheetView":
        from mistroll.games.mist.sheets.views import MistSheets

        return MistSheets()

    def completer(self) -> "type[Completer]":
        from mistroll.games.mist.short_forms.completion import MistCompleter

        return MistCompleter

    def interview(self, kind: str) -> Callable[[Dialogue], list[str]] | None:
        from mistroll.games.mist.sheets.interviews import ask_for_challenge, ask_for_hero

        return {Hero.kind: ask_for_hero, Challenge.kind: ask_for_challenge}.get(kind)

    def effect_offers(self, text: str) -> list[FollowUp]:
        from mistroll.games.mist.consequences.offers import for_effects

        return for_effects(text)

    def lost_change_advice(self, sheets: OpenSheets, lost: Lost) -> str | None:
        from mistroll.games.mist.effects.lost_changes import advice

        return advice(sheets, lost)

    def situation(self, transaction: Transaction, command: str, request: Request) -> int:
        from mistroll.games.mist.players.loading import situation

        return situation(transaction, command, request)

    def merged_state(self, key: str, current: Any, old: Any, new: Any) -> Any:
        from mistroll.games.mist.scene.rules import merged_scene

        if key == SCENE:
            return merged_scene(current, old, new)
        return new


GAME = MistGame()
