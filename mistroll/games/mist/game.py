"""What Legend in the Mist supplies to the code that all games share."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from mistroll.catalog import Game
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp
from mistroll.games.mist.sheets import house
from mistroll.games.mist.sheets.kinds import Challenge, Fellowship, Hero, Journey, Scene
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.draft import Change
from mistroll.model.hiding import Secrets
from mistroll.model.sheet import Concern, Dialogue, Sheet
from mistroll.model.state import FORMERLY, State
from mistroll.storage.merges import Clash, Subject, Touch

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

    def concerns(self, sheet: Sheet) -> list[Concern]:
        from mistroll.games.mist.reading.preparing import concerns_about

        return [*sheet.concerns(), *concerns_about(cast(MistSheet, sheet))]

    def shown_with(self, transaction: Transaction, sheet: Sheet) -> dict[str, Any]:
        from mistroll.games.mist.consequences.commands import readings_in_play

        shown = readings_in_play(transaction, cast(MistSheet, sheet))
        if isinstance(sheet, Scene):
            written = [*sheet.offers("heroes"), *sheet.hideable_members()]
            members = transaction.members_named(sheet, written, {})
            shown["member_names"] = {
                each.written: each.sheet.name for each in members if each.sheet
            }
        return shown

    def secrets(self, transaction: Transaction) -> Secrets:
        from mistroll.games.mist.hiding.loading import secrets_now

        return secrets_now(transaction)

    def result_for_players(
        self, result: Mapping[str, Any], secrets: Secrets
    ) -> dict[str, Any] | None:
        from mistroll.games.mist.hiding.rules import result_for_players

        return result_for_players(result, secrets)

    def sheet_for_players(self, summary: Mapping[str, Any], secrets: Secrets) -> dict[str, Any]:
        from mistroll.games.mist.hiding.rules import sheet_for_players

        return sheet_for_players(summary, secrets)

    def effect_offers(self, text: str) -> list[FollowUp]:
        from mistroll.games.mist.consequences.offers import for_effects

        return for_effects(text)

    def merged_state(self, key: str, current: Any, old: Any, new: Any) -> Any:
        from mistroll.games.mist.scene.rules import merged_scene

        if key == SCENE:
            return merged_scene(current, old, new)
        return new

    def renamed_state(
        self, values: dict[str, Any], old: dict[str, str], new: dict[str, str]
    ) -> dict[str, Any]:
        from mistroll.features.sheets.renaming import state_after_renaming
        from mistroll.features.sheets.results import Named

        changes = state_after_renaming(
            State(values), cast(Named, old), cast(Named, new), rewritten={}
        )
        dropped = {key for key, value in changes.items() if value is None and key in values}
        dropped.add(FORMERLY + new["file"])
        return {key: value for key, value in {**values, **changes}.items() if key not in dropped}

    def touches(self, record: dict[str, Any]) -> Iterable[Touch]:
        from mistroll.games.mist.effects.clashes import touches

        return touches(record)

    def clash_reports(
        self,
        transaction: Transaction,
        clashes: Sequence[Clash],
        state: State,
        *,
        with_questions: bool,
    ) -> list[tuple[Clash, str]]:
        from mistroll.games.mist.effects.clashes import reports

        return reports(transaction, clashes, state, with_questions=with_questions)

    def settle_clashes(
        self, transaction: Transaction, loaded: Collection[str], changes: Sequence[Change]
    ) -> list[Subject]:
        from mistroll.games.mist.effects.clashes import settle

        return settle(transaction, loaded, changes)


GAME = MistGame()
