"""`spend`: a hero pays for Effects with the Power that a roll left."""

from collections.abc import Sequence
from typing import NamedTuple

from mistroll.errors import Refusal
from mistroll.games.mist import suggestions
from mistroll.games.mist.aim import ALL_THAT_IS_LEFT, Aim
from mistroll.games.mist.cast import Cast
from mistroll.games.mist.effects import TAG_COST, Effects, Ledger
from mistroll.games.mist.memory import Memory
from mistroll.games.mist.payment import Payment
from mistroll.games.mist.sheet import MistSheet
from mistroll.model.results import Draft, Result, State
from mistroll.model.shapes import TOP_TIER
from mistroll.names import fold


class Extras(NamedTuple):
    """The Effects that change no sheet."""

    discoveries: Sequence[str] = ()
    feats: Sequence[str] = ()


class _Bill(Payment):
    total = 0

    def settle(self, units: int, price: int) -> tuple[int, dict[str, int]]:
        self.total += units * price
        return units, {"cost": units * price}

    def add_words(self, effect: str, texts: Sequence[str]) -> None:
        for text in texts:
            self.ledger.record(effect, text, None, **self.settle(1, 1)[1])


def spend(
    cast: Cast,
    state: State,
    on: Sequence[MistSheet],
    effects: Effects,
    extras: Extras,
    description: str | None,
) -> Result:
    memory, ledger = Memory(state), Ledger(Draft(), effects.limit)
    purse = memory.for_effects(cast.key)
    power = purse.power if purse else 0
    bill = _Bill(Aim(ledger.draft, cast, on, for_heroes=True), ledger)
    only_the_rest = (fold(typed).endswith(f" {ALL_THAT_IS_LEFT}") for typed in effects.statuses)
    if not power and not all(only_the_rest):
        raise _too_dear(cast, memory, bill, power)
    bill.apply(effects)
    bill.add_words("discover", extras.discoveries)
    for gifts in bill.waiting:
        left = power - bill.total - len(extras.feats) - len(effects.single_use)
        bill.give_status(gifts, max(0, min(TOP_TIER, left // len(gifts))))
    early_feat = extras.feats and not bill.total and not (purse and purse.touched)
    bill.add_words("feat", extras.feats)
    before_single_use = bill.total
    for typed in effects.single_use:
        bill.give_tags(typed, "single-use", ("single_use",), 1)

    if bill.total > power:
        raise _too_dear(cast, memory, bill, power)
    if early_feat and not effects.single_use:
        raise Refusal("An extra feat comes after another Effect. Spend some Power on one first.")
    if effects.single_use and power - before_single_use != 1:
        raise Refusal(
            f"A single-use tag is bought only with the last point of Power, and "
            f"{power - before_single_use} would be left. A --tag costs {TAG_COST}."
        )
    left = power - bill.total
    if purse and bill.total:
        memory.update(cast.key, purse, purse._replace(power=left, touched=True))
    if not left and (earlier := memory.for_effects(cast.key)):
        ledger.notes.append(f"An earlier roll still has {earlier.power} Power to spend.")
    now = cast._replace(challenges=tuple(map(ledger.draft.now, cast.challenges)))
    facts = {"action": description, "hero": cast.hero_name, "spent": bill.total, "power_left": left}
    due = memory.due(cast.key)
    following = suggestions.spending(now, left) + (suggestions.facing(cast, due) if due else [])
    return ledger.result(facts | {"next": following}, memory.changes)


def _too_dear(cast: Cast, memory: Memory, bill: _Bill, power: int) -> Refusal:
    hero = cast.hero_name or "The hero"
    if power:
        costs = " + ".join(f"{each['name']} {each['cost']}" for each in bill.ledger.entries)
        return Refusal(
            f"That costs {bill.total} Power ({costs}), and {hero} has {power} left. "
            "Ask for less, or use a tier of -max to spend what is left."
        )
    if memory.for_lessening(cast.key):
        return Refusal(
            f"{hero}'s reaction Power can only lessen Consequences. Use 'mistroll suffer'."
        )
    return Refusal(
        f"{hero} has no Power to spend. It comes from a Detailed action or a successful reaction, "
        "and lapses at the next action. To edit a sheet for free, use 'mistroll mark'."
    )
