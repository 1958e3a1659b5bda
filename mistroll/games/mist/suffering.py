"""`suffer`: Consequences land, less what a reaction's Power takes off them."""

from collections.abc import Sequence
from typing import NamedTuple

from mistroll.games.mist import edits, suggestions
from mistroll.games.mist.consequences import due_for
from mistroll.games.mist.effects import TAG_COST, Ledger
from mistroll.games.mist.mentions import held_name, mention, only
from mistroll.games.mist.participants import Participants, tags_of
from mistroll.games.mist.payment import Payment
from mistroll.games.mist.requests import Effects
from mistroll.games.mist.results import SufferResult
from mistroll.games.mist.sheet import MistSheet
from mistroll.games.mist.state import MistState
from mistroll.games.mist.taking import Landing, Taken
from mistroll.games.mist.targeting import Targeting
from mistroll.model.draft import Draft, playable
from mistroll.model.results import Result
from mistroll.names import fits, none_fits


class Consequences(NamedTuple):
    effects: Effects
    on: Sequence[MistSheet] = ()
    lessen: int | None = None
    weaknesses: Sequence[str] = ()
    taken: Taken | None = None


class _Lessening(Payment):
    budget = 0
    used = 0

    def settle(self, units: int, price: int) -> tuple[int, dict[str, int]]:
        stopped = min(units, (self.budget - self.used) // price)
        self.used += stopped * price
        return units - stopped, {"lessened": stopped * price}


def suffer(
    who: Participants, state: MistState, draft: Draft, coming: Consequences, description: str | None
) -> Result[SufferResult]:
    """`state` and `draft` may already hold a reaction's changes, which is then one step with it."""
    ledger = Ledger(draft, coming.effects["limit"], in_scene=bool(who.scene))
    pool = state.for_lessening(who.key)
    power = pool["power"] if pool else 0
    lessening = _Lessening(Targeting(draft, who, coming.on, for_heroes=False), ledger)
    lessening.budget = power if coming.lessen is None else min(power, coming.lessen)
    taken = coming.taken or Taken([], [], [])
    ledger.notes += taken.notes
    for effects, on in [*taken.landings, Landing(coming.effects, coming.on)]:
        lessening.targeting.on = on
        lessening.apply(effects)
    for typed in coming.effects["single_use"]:
        lessening.give_tags(typed, "single-use", ("single_use",), TAG_COST)
    for typed in coming.weaknesses:
        _invoke_weakness(ledger, coming.on or who.friends, typed)

    left = power - lessening.used
    if pool and pool["only_lessens"] and left:
        ledger.notes.append(f"The reaction's other {left} Power lapses.")
        left = 0
    if pool:
        touched = pool["touched"] or bool(lessening.used)
        state.update(who.key, pool, pool | {"power": left, "touched": touched})
    done = [*state.taken(who.key), *(due["number"] for due in taken.due)]
    state.set_due(who.key, *((state.due(who.key), done) if taken.due else ([], [])))
    description = description or "; ".join(due["text"] for due in taken.due) or None
    unspent = state.for_effects(who.key)
    facts: SufferResult = {
        **ledger.applied(description, who.hero_name),
        "lessened": lessening.used,
        "power_left": left,
        "on": [sheet.name for sheet in coming.on],
        "taken": taken.due,
        "due": due_for(state, who.key),
    }
    to_spend = unspent["power"] if unspent and unspent["seats"] == who.seats() else 0
    return ledger.result(facts, state, suggestions.spending(who, to_spend))


def _invoke_weakness(ledger: Ledger, sheets: Sequence[MistSheet], typed: str) -> None:
    said = mention(typed, sheets)
    weaknesses = [tag for tag in tags_of(said.scope(sheets)) if tag.kind == "weakness"]
    found = fits(said.name, weaknesses, held_name)
    if not found:
        raise none_fits("weakness", said.name, map(held_name, weaknesses))
    tag = only(said.name, found)
    ledger.record("weakness", tag.name, tag.sheet)
    playable(tag.sheet)
    ledger.notes += edits.mark_weakness(ledger.draft, tag)
