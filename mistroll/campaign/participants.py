"""Loads the sheets that take part in a command of Legend in the Mist."""

from collections.abc import Sequence

from mistroll.campaign.transaction import Transaction, check_distinct, expect
from mistroll.errors import Refusal
from mistroll.games.mist.mentions import sheets_called
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.requests import Who
from mistroll.games.mist.sheet import Hero, MistSheet
from mistroll.games.mist.state import MistState, Roles
from mistroll.model.requests import check_challenges

# These are about whoever rolled last, with the sheets of the roll that they follow.
FOLLOW_A_ROLL = ("spend", "suffer", "reaction", "push")


def participants(transaction: Transaction, who: Who) -> Participants:
    """Those that the request names, and for each role that it does not, the usual ones."""
    hero, earlier = _hero(transaction, who["hero"])
    check_challenges(who["challenges"], who["no_challenge"])
    named = {"challenge": who["challenges"], "with": who["allies"]}
    seated = {role: [_load(transaction, each, role) for each in named[role]] for role in named}
    taken = [*([hero] if hero else []), *seated["challenge"], *seated["with"]]
    check_distinct(taken)
    for role in named:
        if not named[role] and not (role == "challenge" and who["no_challenge"]):
            others = {sheet.id for sheet in (*taken, *seated["challenge"])}
            seated[role] = [s for s in _usual(transaction, role, earlier) if s.id not in others]
    fellowship = _fellowship(transaction, hero) if hero else None
    if fellowship and all(
        fellowship.id != each.id for each in (hero, *seated["challenge"]) if each
    ):
        seated["with"] = [*(s for s in seated["with"] if s.id != fellowship.id), fellowship]
    offstage = transaction.sheets.finder.own_names
    return Participants(hero, tuple(seated["challenge"]), tuple(seated["with"]), offstage)


def bearers(transaction: Transaction, who: Participants, typed: Sequence[str]) -> list[MistSheet]:
    """The sheets that Effects are put on. One that is in the roll keeps its role there."""
    seated = {sheet.id: sheet for sheet in who.sheets}
    sheets = []
    for name in typed:
        try:
            sheet = _load(transaction, name, "")
        except Refusal:
            in_roll = sheets_called(name, who.sheets)
            if len(in_roll) != 1:
                raise
            sheet = in_roll[0]
        sheets.append(seated.get(sheet.id, sheet))
    check_distinct(sheets)
    return sheets


def _hero(transaction: Transaction, typed: str | None) -> tuple[Hero | None, Roles | None]:
    """The hero, and the other sheets of the roll that this command follows, if it follows one."""
    if transaction.path not in FOLLOW_A_ROLL:
        return transaction.one(typed, Hero), None
    state = MistState(transaction.state)
    if typed is None and state.last_hero:
        hero: Hero | None = transaction.acting(expect(transaction.recall(state.last_hero), Hero))
    else:
        hero = transaction.one(typed, Hero)
    key = hero.id if hero else ""
    # The roll that has the Power may be older than the hero's latest.
    pool = state.for_effects(key) if transaction.path == "spend" else None
    return hero, pool["seats"] if pool else state.seats(key)


def _load(transaction: Transaction, typed: str, role: str) -> MistSheet:
    return expect(transaction.sheet(typed, role), MistSheet)


def _usual(transaction: Transaction, role: str, earlier: Roles | None) -> list[MistSheet]:
    if earlier is None:
        return [expect(sheet, MistSheet) for sheet in transaction.defaults(role, MistSheet.system)]
    ids = earlier.get(role, [])
    present = [each for each in ids if transaction.sheets.exists(transaction.paths.path_of(each))]
    transaction.warnings += [
        f"{each} is gone, and is left out." for each in ids if each not in present
    ]
    return [expect(transaction.recall(each, role), MistSheet) for each in present]


def _fellowship(transaction: Transaction, hero: Hero) -> MistSheet | None:
    name = hero.data["fellowship"]
    if not name:
        return None
    try:
        path = transaction.find_near(name, hero.id)
    except Refusal as refusal:
        transaction.warnings.append(f"{hero.name}'s fellowship is left out. {refusal}")
        return None
    return expect(transaction.at(path, "fellowship"), MistSheet)
