"""The commands that apply Effects: `spend` and `mark`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Unpack

from mistroll.catalog import game_of
from mistroll.engine.command import Permission, command
from mistroll.engine.transaction import Transaction, check_distinct
from mistroll.errors import Refusal
from mistroll.games.mist.common.loading import Loader, MistCommands, Scope
from mistroll.games.mist.common.requests import SHEET_FILES
from mistroll.games.mist.effects import marking, spending, views
from mistroll.games.mist.effects.kinds import EFFECTS, Spend, check_has_effect
from mistroll.games.mist.effects.ledger import MarkResult, SpendResult
from mistroll.games.mist.effects.marking import Mark
from mistroll.games.mist.scene import history
from mistroll.games.mist.sheets.edits import carry_over
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.draft import Change, Draft, playable
from mistroll.model.requests import Argument, Description, Texts
from mistroll.model.results import Result
from mistroll.model.sheet import Sheet
from mistroll.names import fits, fold
from mistroll.yamledit.assignments import assign, check_whole

_TEMPLATE = ("template",)
# The fields of `mark` that are about a hero's statuses, tags, backpack and tracks.
_SEAT_MARKS = (
    *(field for field in EFFECTS if field in Mark.__annotations__),
    *("theme", "backpack", "remove", "merge", "improve", "milestone", "abandon"),
    *("recover_all", "clear_story", "clear_statuses"),
)


class EffectCommands(MistCommands):
    @command(
        saves=True,
        view=views.SpendView(),
        recap=views.tell_effects,
        scope=Scope.UNSPENT_POWER,
        previewed=True,
        bare_words=SHEET_FILES,
        seat=Permission("play", "description", "hero", "on", *EFFECTS),
    )
    def spend(
        self, description: Description = None, **request: Unpack[Spend]
    ) -> Result[SpendResult]:
        """Spend a roll's Power on Effects.

        A tier of a status costs 1, given or reduced, and NAME-max spends all that is left. Adding,
        scratching or recovering a tag costs 2. A detail, a feat or a single-use tag costs 1. Good
        things go to the hero and bad ones to the challenge, unless --on says otherwise. The Effect
        flags repeat, and all of them apply or none.

        mistroll spend -s wounded-2 -t "high ground"
        """
        check_has_effect(self._transaction.path, request)
        self._loader.ask_about_the_description(request)
        who = self._loader.participants(request)
        on = self._loader.bearers(who, request["on"])
        result = spending.spend(who, self._transaction.state, on, request, description)
        if self._transaction.context.seat:
            spending.refuse_harm_to_others(who, result.changes)
        return result

    @command(
        saves=True,
        view=views.MarkView(),
        recap=views.tell_mark,
        scope=Scope.NAMED_SHEETS,
        seat=Permission("propose", "sheets", "hero", "on", *_SEAT_MARKS),
    )
    def mark(
        self,
        sheets: Annotated[
            Texts, Argument("[SHEET]...", "Left out, the default hero.", complete="sheet")
        ] = (),
        **request: Unpack[Mark],
    ) -> Result[MarkResult]:
        """Edit sheets for free, without a roll.

        The flags that name a tag, a status or a track repeat, and all of them apply or none.
        --set takes a sheet of any game, and a path of keys and names with dots between them.

        mistroll mark wren -s tired-2 --backpack "brass key"
        mistroll mark wren --recover-all --clear-story
        mistroll mark wren --set "themes.thief.quest=Pay it back"
        """
        check_has_effect(self._transaction.path, request)
        return mark(self._loader, sheets, request)


def mark(loader: Loader, sheets: Sequence[str], request: Mark) -> Result[MarkResult]:
    transaction = loader.transaction
    draft = Draft()
    named = _sheets_to_mark(loader, sheets, request)
    check_distinct(map(transaction.acting, named))
    switches: dict[str, Change] = {}
    for place, sheet in enumerate(named):
        if switch := _template_switch(sheet, request["set"]):
            switches[sheet.id] = switch
            named[place] = switch.sheet
    for sheet in named:
        for assignment in request["set"]:
            assign(draft, playable(sheet), assignment)
            if isinstance(sheet, MistSheet):
                carry_over(draft, sheet)
        check_whole(draft, sheet)
        if sheet.id in switches:
            draft.set(sheet, _TEMPLATE, False, "")  # The switch is saved after the other changes.
        if request["set"]:
            _warn_of_concerns(transaction, draft.now(sheet), sheet)
        _warn_of_references(transaction, draft.now(sheet), sheet)
    mist_sheets = [sheet for sheet in named if isinstance(sheet, MistSheet)]
    if request["reset"]:
        history.reset(transaction, draft, mist_sheets)
    around = loader.around(None, ())
    resolve = partial(transaction.hidden_list, known={})
    result = marking.mark(mist_sheets, around, transaction.state, request, draft, resolve)
    return result._replace(
        facts=result.facts | {"sheets": [sheet.name for sheet in named]},
        changes=(*result.changes, *switches.values()),
        reveals=not request["reset"],
    )


def _sheets_to_mark(loader: Loader, sheets: Sequence[str], request: Mark) -> list[Sheet]:
    """Return the named sheets, or the default one. --set alone takes a sheet of any game."""
    names = [*sheets, *request["on"]]
    if request["hero"]:
        names.append(request["hero"])
    given = {field for field, value in request.items() if value}
    only_sets = given <= {"set", "on", "hero"}
    named: list[Sheet] = []
    for name in names:
        named += _sheets_named(loader, name, of_any_game=only_sets)
    return named or _default_sheets(loader, of_any_game=only_sets)


def _template_switch(sheet: Sheet, assignments: Sequence[str]) -> Change | None:
    """Return the change that --set makes to `template`, on a playable copy of the sheet."""
    trial = Draft()
    for assignment in assignments:
        if fits(assignment.partition("=")[0], list(sheet.shape.fields)) == ["template"]:
            assign(trial, sheet, assignment)
    if not trial.changes or sheet.origin.bundled:
        return None
    change = trial.changes[0]
    change.sheet = sheet.changed(_TEMPLATE, False)
    return change


def _warn_of_concerns(transaction: Transaction, now: Sheet, before: Sheet) -> None:
    game = game_of(now.system)
    known = set(game.concerns(before))
    for concern in game.concerns(now):
        if concern not in known:
            transaction.warnings.append(f"{now.name}: {concern[1]}")


def _warn_of_references(transaction: Transaction, now: Sheet, before: Sheet) -> None:
    """Warn of new references to unknown sheets. These are allowed, as the sheet may come later."""
    for entry, name in sorted(set(now.references()) - set(before.references())):
        try:
            transaction.find_near(name, now.id)
        except Refusal as refusal:
            transaction.warnings.append(f"{now.name}'s {entry[0]}: {refusal}")


def _sheets_named(loader: Loader, typed: str, of_any_game: bool) -> Sequence[Sheet]:
    try:
        return loader.all_called(typed)
    except Refusal as refusal:
        if not of_any_game or refusal.code != "rule" or fold(typed) == SCENE:
            raise
    return [loader.transaction.sheet(typed)]


def _default_sheets(loader: Loader, of_any_game: bool) -> list[Sheet]:
    transaction = loader.transaction
    if of_any_game and not loader.stage:
        if transaction.own_hero:
            return [transaction.sheet(transaction.own_hero, "hero")]
        if hero_ids := transaction.default_ids.get("hero"):
            return [transaction.recall(hero_ids[0], "hero")]
    return [loader.hero(None) or transaction.needed(None, Hero)]
