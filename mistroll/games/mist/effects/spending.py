"""The rules of `spend`, in which a hero pays for Effects with the Power left from a roll."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mistroll.errors import Refusal, Slip
from mistroll.games.mist.common import suggestions
from mistroll.games.mist.common.due import still_open
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.effects.kinds import EFFECTS, EffectKind, Payment, Spend
from mistroll.games.mist.effects.ledger import Addition, Ledger, SpendResult
from mistroll.games.mist.effects.targeting import Targeting
from mistroll.games.mist.sheets.kinds import Fellowship, Hero
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import before_max
from mistroll.model.draft import Change, Draft
from mistroll.model.results import Result
from mistroll.model.shapes import TOP_TIER
from mistroll.model.state import State


class _Bill(Payment):
    def __init__(self, targeting: Targeting, ledger: Ledger) -> None:
        super().__init__(targeting, ledger)
        self.total = 0
        self.harmed: list[MistSheet] = []

    def settle(self, kind: EffectKind, units: int) -> tuple[int, dict[str, int]]:
        cost = units * kind.cost
        self.total += cost
        return units, {"cost": cost}

    def give_status(self, additions: list[Addition], asked: int) -> None:
        super().give_status(additions, asked)
        for each in additions:
            if not each.good and any(
                each.sheet.id == hero.id for hero in self.targeting.who.heroes
            ):
                self.harmed.append(each.sheet)
                self.ledger.notes.append(f"{each.sheet.name} bears '{each.name}', which is bad.")

    def cost_of(self, field: str) -> int:
        """Return what the Effects of one kind have cost so far."""
        name = EFFECTS[field].name
        return sum(each["cost"] for each in self.ledger.entries if each["effect"] == name)


def spend(
    who: Participants,
    stored: State,
    on: Sequence[MistSheet],
    effects: Spend,
    description: str | None,
) -> Result[SpendResult]:
    state = MistState(stored)
    ledger = Ledger(Draft(), effects["limit"], in_scene=bool(who.scene))
    pool = state.for_effects(who.key)
    power = pool["power"] if pool else 0
    bill = _Bill(Targeting(ledger.draft, who, on, for_heroes=True), ledger)
    if not power and not all(map(before_max, effects["statuses"])):
        raise _not_enough_power(who, state, bill, power)
    bill.apply(effects)
    for additions in bill.waiting:
        left = power - bill.total - _cost_of_the_last(effects)
        bill.give_status(additions, max(0, min(TOP_TIER, left // len(additions))))
    follows_an_effect = bill.total > 0 or bool(pool and pool["touched"])
    bill.apply(effects, last=True)

    if bill.total > power:
        raise _not_enough_power(who, state, bill, power)
    if effects["single_use"]:
        _check_is_last_point(power - bill.total + bill.cost_of("single_use"))
    elif effects["feats"] and not follows_an_effect:
        raise Refusal("An extra feat comes after another Effect. Spend some Power on one first.")
    left = power - bill.total
    if not power:
        ledger.notes.append("There was no Power to spend, so no sheet has changed.")
    ledger.doubts += _slips(who, state, power, bill.harmed)
    if pool and bill.total:
        state.update(who.key, pool, pool | {"power": left, "touched": True})
    if not left and (earlier := state.for_effects(who.key)):
        ledger.notes.append(f"An earlier roll still has {earlier['power']} Power to spend.")
    now = who._replace(challenges=tuple(map(ledger.draft.now, who.opponents)))
    facts: SpendResult = {
        **ledger.applied(description, who.hero_name),
        "spent": bill.total,
        "power_left": left,
    }
    due = still_open(state, who.key)
    given = [each["name"] for each in ledger.entries]
    follow_ups = suggestions.spending(now, left, given)
    if due:
        follow_ups += suggestions.facing(who, due)
    return ledger.result(facts, state, follow_ups)


def _cost_of_the_last(request: Mapping[str, Any]) -> int:
    """Return the Power that NAME-max must leave for the Effects that are paid after it."""
    return sum(kind.cost * len(request[field]) for field, kind in EFFECTS.items() if kind.turn)


def _check_is_last_point(power: int) -> None:
    if power != 1:
        raise Refusal(
            "A single-use tag is bought only with the last point of Power, and "
            f"{power} would be left. A --tag costs {EFFECTS['tags'].cost}."
        )


def _slips(
    who: Participants, state: MistState, power: int, harmed: Sequence[MistSheet]
) -> Iterator[Slip]:
    spender = who.hero_name or "The hero"
    for hero in harmed:
        if not state.for_effects(hero.id):  # If the hero has Power, a short form has asked already.
            yield Slip(f"Should {spender} spend Power to harm {hero.name}?")
    if not (power or harmed):
        others = ({"hero": each.handle} for each in who.heroes if state.for_effects(each.id))
        yield Slip(f"{spender} has no Power. Spend nothing?", *others)


def _not_enough_power(who: Participants, state: MistState, bill: _Bill, power: int) -> Refusal:
    hero = who.hero_name or "The hero"
    if power:
        costs = " + ".join(f"{each['name']} {each['cost']}" for each in bill.ledger.entries)
        return Refusal(
            f"That costs {bill.total} Power ({costs}), and {hero} has {power} left. "
            "Ask for less, or use a tier of -max to spend what is left."
        )
    if state.for_lessening(who.key):
        told = f"{hero}'s reaction Power can only lessen Consequences."
        return Refusal(f"{told} Use 'mistroll suffer'.", short=f"{told} Use 'mistroll take'.")
    return Refusal(
        f"{hero} has no Power to spend. It comes from a Detailed action or a successful reaction, "
        "and lapses at the next action. To edit a sheet for free, use 'mistroll mark'."
    )


def refuse_harm_to_others(who: Participants, changes: Sequence[Change]) -> None:
    """Refuse changes that leave another hero or a fellowship worse off."""
    for change in changes:
        sheet = change.sheet
        if isinstance(sheet, Hero | Fellowship) and sheet.id != who.key:
            before = _advantages(sheet)
            after = _advantages(sheet.changed(change.entry, change.after))
            if any(after[name] < before[name] for name in before | after):
                raise Refusal(f"That would harm {sheet.name}, which only the Narrator can allow.")


def _advantages(sheet: MistSheet) -> dict[str, int]:
    """Return how much each tag and status helps its sheet. What the sheet lacks counts as 0."""
    worth = defaultdict[str, int](int)
    for tag in sheet.every_tag:
        if not tag.scratched:
            worth[tag.name] += 1 if tag.good else -1
    for status in sheet.statuses:
        weight = sum(2**mark for mark in status.marks)
        worth[status.name] += weight if status.good else -weight
    return worth
