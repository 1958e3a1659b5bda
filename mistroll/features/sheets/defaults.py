"""The default sheets, which commands use when no flag names a sheet."""

from collections.abc import Mapping, Sequence

from mistroll.catalog import MAIN_GAME, kinds_of
from mistroll.engine.transaction import DEFAULTS, ROLES, Transaction, check_distinct, expect
from mistroll.errors import Refusal
from mistroll.features.sheets.results import Defaults
from mistroll.model.requests import check_challenges
from mistroll.model.results import Result
from mistroll.model.sheet import Sheet


def use(
    transaction: Transaction, typed: Mapping[str, Sequence[str]], no_challenge: bool, clear: bool
) -> Result[Defaults]:
    check_challenges(typed["challenge"], no_challenge)
    dropped: Sequence[str] = ()
    if clear:
        dropped = ROLES
    elif no_challenge:
        dropped = ("challenge",)
    if dropped or any(typed.values()):
        return _set_defaults(transaction, typed, dropped)
    result = _described(transaction, transaction.default_ids)
    facts: Defaults = {**result.facts, "saved": transaction.context.saves}
    return result._replace(facts=facts, read_only=True)


def _set_defaults(
    transaction: Transaction, typed: Mapping[str, Sequence[str]], dropped: Sequence[str]
) -> Result[Defaults]:
    """Set the typed defaults. Other roles keep each sheet that is not dropped or reassigned."""
    chosen = {role: [_load_as(transaction, name, role) for name in typed[role]] for role in ROLES}
    all_chosen = [sheet for sheets in chosen.values() for sheet in sheets]
    check_distinct(all_chosen)
    moved = {sheet.id for sheet in all_chosen}
    old = {role: ids for role, ids in transaction.default_ids.items() if role not in dropped}
    if not chosen["hero"] and moved & set(old.get("hero", ())):
        raise Refusal(
            "That sheet is the default hero, and cannot play two roles. Add another --hero."
        )
    defaults = {}
    for role in ROLES:
        kept = [sheet_id for sheet_id in old.get(role, ()) if sheet_id not in moved]
        if chosen[role]:
            defaults[role] = [sheet.id for sheet in chosen[role]]
        elif kept:
            defaults[role] = kept
    return _described(transaction, defaults)._replace(state={DEFAULTS: defaults or None})


def _load_as(transaction: Transaction, typed: str, role: str) -> Sheet:
    sheet = transaction.sheet(typed, role)
    if role not in ("hero", "map") and sheet.system == MAIN_GAME:
        return sheet
    model = kinds_of(sheet.system).get(role)
    if model is None:
        raise Refusal(f"{sheet.name} is a {sheet.kind} of {sheet.system}, which has no --{role}.")
    return expect(sheet, model)


def _described(transaction: Transaction, defaults: dict[str, list[str]]) -> Result[Defaults]:
    def name(sheet_id: str, role: str) -> str:
        try:
            return transaction.recall(sheet_id, role).name
        except Refusal as refusal:
            transaction.warnings.append(str(refusal))
            return sheet_id

    names = {role: [name(each, role) for each in defaults.get(role, ())] for role in ROLES}
    facts: Defaults = {
        "hero": next(iter(names["hero"]), None),
        "challenges": names["challenge"],
        "allies": names["with"],
        "map": next(iter(names["map"]), None),
    }
    notes = []
    if own := transaction.own_hero:
        notes.append(f"MISTROLL_HERO is '{own}', which comes before the default hero.")
    return Result(facts, notes=notes)
