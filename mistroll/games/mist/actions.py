"""Actions: Simple, Quick and Detailed, and pushing your luck after one."""

from functools import partial

from mistroll.errors import Refusal
from mistroll.games.mist import suggestions
from mistroll.games.mist.cast import Cast
from mistroll.games.mist.judge import OUTCOMES, Roll, Terms
from mistroll.games.mist.memory import Memory
from mistroll.games.mist.power import Invocation, Power, count
from mistroll.games.mist.rolling import (
    Framing,
    advice,
    close_threats,
    doubts,
    facts_of,
    inputs_of,
    pending_threats,
    wear,
)
from mistroll.model.results import Check, Draft, Facts, Result, State


def simple(cast: Cast, state: State, invoked: Invocation, framing: Framing, outcome: str) -> Result:
    if invoked.burns:
        raise Refusal(
            "A Simple action rolls no dice, so there is nothing to --burn for. Use --tag."
        )
    power = count(cast, invoked)
    memory = Memory(state)
    facts = _conclude(cast, memory, power, framing, Roll(outcome))
    return Result(
        inputs_of(cast, power, framing) | facts, (), memory.changes, doubts(cast, power, framing)
    )


def action(
    cast: Cast, state: State, invoked: Invocation, framing: Framing, terms: Terms
) -> Check[Roll]:
    """`terms` comes without its Power, which is counted here."""
    power = count(cast, invoked)
    terms = terms._replace(power=power.total)
    terms.check()
    inputs = inputs_of(cast, power, framing)
    inputs |= {"untrained": terms.untrained, "caution": terms.caution, "hedge": terms.hedge}

    def settle(roll: Roll) -> Result:
        draft, memory = Draft(), Memory(state)
        notes = wear(draft, cast, power)
        pending = pending_threats(cast, memory)
        facts = inputs | _conclude(cast, memory, power, framing, roll) | {"notes": notes}
        if roll.outcome == "success":
            memory.set_pushable(cast.key, facts | {"threats": pending, "pushed": terms.kind})
            facts["next"] = [*facts["next"], suggestions.follow_up(cast, "push")]
        return Result(facts, draft.changes, memory.changes)

    compare = partial(advice, cast, power, terms)
    return Check(inputs, OUTCOMES, terms.judge, settle, doubts(cast, power, framing), compare)


def push(cast: Cast, state: State) -> Result:
    memory = Memory(state)
    facts = memory.pushable(cast.key)
    if facts is None:
        raise Refusal(
            f"{cast.hero_name or 'The hero'} has nothing to push. Luck is pushed once, after a "
            "Quick or Detailed success and before that hero's next roll."
        )
    memory.set_pushable(cast.key, None)
    memory.set_due(cast.key, facts["threats"])
    power_left = 0
    if purse := memory.of_action(cast.key):
        power_left = purse.power + 1
        memory.update(cast.key, purse, purse._replace(power=power_left))
    following = suggestions.spending(cast, power_left) + suggestions.facing(cast, facts["threats"])
    pushed = {"outcome": "mixed", "consequences": True, "power_left": power_left}
    return Result(facts | pushed | {"notes": [], "next": following}, state=memory.changes)


def _conclude(cast: Cast, memory: Memory, power: Power, framing: Framing, roll: Roll) -> Facts:
    memory.acted(cast, [each.identity for each in power.tags if each.helps], roll.to_spend)
    facts = facts_of(roll)
    facts["consequences"] |= framing.ignore_threat
    facts |= close_threats(cast, memory, facts["consequences"])
    return facts | {"next": suggestions.spending(cast, roll.to_spend) + facts["next"]}
