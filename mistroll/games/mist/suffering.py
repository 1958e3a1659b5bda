"""`suffer`: Consequences land, less what a reaction's Power takes off them."""

from collections.abc import Sequence
from typing import NamedTuple

from mistroll.errors import Refusal
from mistroll.games.mist import pencil, suggestions
from mistroll.games.mist.aim import Aim
from mistroll.games.mist.cast import Cast, held_name, mention, only, tags_of
from mistroll.games.mist.effects import TAG_COST, Effects, Ledger
from mistroll.games.mist.memory import Memory
from mistroll.games.mist.payment import Payment
from mistroll.games.mist.sheet import MistSheet
from mistroll.model.results import Draft, Facts, Result, playable
from mistroll.names import fits, hint


class Consequences(NamedTuple):
    effects: Effects
    on: Sequence[MistSheet] = ()
    lessen: int | None = None
    weaknesses: Sequence[str] = ()


class _Shield(Payment):
    budget = 0
    used = 0

    def settle(self, units: int, price: int) -> tuple[int, dict[str, int]]:
        stopped = min(units, (self.budget - self.used) // price)
        self.used += stopped * price
        return units - stopped, {"lessened": stopped * price}


def suffer(cast: Cast, memory: Memory, draft: Draft, coming: Consequences, facts: Facts) -> Result:
    """`draft` and `facts` may already hold those of a reaction, which is then one step with it."""
    ledger = Ledger(draft, coming.effects.limit)
    purse = memory.for_lessening(cast.key)
    power = purse.power if purse else 0
    shield = _Shield(Aim(draft, cast, coming.on, for_heroes=False), ledger)
    shield.budget = power if coming.lessen is None else min(power, coming.lessen)
    shield.apply(coming.effects)
    for typed in coming.effects.single_use:
        shield.give_tags(typed, "single-use", ("single_use",), TAG_COST)
    for typed in coming.weaknesses:
        _invoke_weakness(ledger, coming.on or cast.friends, typed)

    left = power - shield.used
    if purse and purse.only_lessens and left:
        ledger.notes.append(f"The reaction's other {left} Power lapses.")
        left = 0
    if purse:
        touched = purse.touched or bool(shield.used)
        memory.update(cast.key, purse, purse._replace(power=left, touched=touched))
    memory.set_due(cast.key, [])
    unspent = memory.for_effects(cast.key)
    now: Facts = {"hero": cast.hero_name, "lessened": shield.used, "power_left": left}
    now["on"] = [sheet.name for sheet in coming.on]
    in_this_scene = unspent.power if unspent and unspent.seats == cast.seats() else 0
    now["next"] = suggestions.spending(cast, in_this_scene)
    return ledger.result(facts | now, memory.changes)


def _invoke_weakness(ledger: Ledger, sheets: Sequence[MistSheet], typed: str) -> None:
    said = mention(typed, sheets)
    weaknesses = [tag for tag in tags_of(said.scope(sheets)) if tag.kind == "weakness"]
    found = fits(said.name, weaknesses, held_name)
    if not found:
        raise Refusal(f"No weakness fits '{typed}'. {hint(said.name, map(held_name, weaknesses))}")
    tag = only(said.name, found)
    ledger.record("weakness", tag.name, tag.sheet)
    playable(tag.sheet)
    ledger.notes += pencil.mark_weakness(ledger.draft, tag)
