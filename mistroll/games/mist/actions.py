"""Actions: Simple, Quick and Detailed, and pushing your luck after one."""

from functools import partial

from mistroll.errors import Refusal
from mistroll.games.mist import suggestions
from mistroll.games.mist.judge import OUTCOMES, Roll, Terms
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.power import Invocation, Power, count
from mistroll.games.mist.rolling import (
    Framing,
    advice,
    close_threats,
    doubts,
    facts_of,
    inputs_of,
    pending_threats,
    use_tags,
)
from mistroll.games.mist.state import MistState
from mistroll.model.results import Check, Draft, Facts, Result, State


def simple(
    who: Participants, stored: State, invoked: Invocation, framing: Framing, outcome: str
) -> Result:
    if invoked.burns:
        raise Refusal(
            "A Simple action rolls no dice, so there is nothing to --burn for. Use --tag."
        )
    power = count(who, invoked)
    state = MistState(stored)
    facts = _conclude(who, state, power, framing, Roll(outcome))
    return Result(
        inputs_of(who, power, framing) | facts, (), state.changes, doubts(who, power, framing)
    )


def action(
    who: Participants, stored: State, invoked: Invocation, framing: Framing, terms: Terms
) -> Check[Roll]:
    """`terms` comes without its Power, which is counted here."""
    power = count(who, invoked)
    terms = terms._replace(power=power.total)
    terms.check()
    inputs = inputs_of(who, power, framing)
    inputs |= {"untrained": terms.untrained, "caution": terms.caution, "hedge": terms.hedge}

    def settle(roll: Roll) -> Result:
        draft, state = Draft(), MistState(stored)
        notes = use_tags(draft, who, power)
        pending = pending_threats(who, state)
        facts = inputs | _conclude(who, state, power, framing, roll) | {"notes": notes}
        if roll.outcome == "success":
            state.set_pushable(who.key, facts | {"threats": pending, "pushed": terms.kind})
            facts["next"] = [*facts["next"], suggestions.follow_up(who, "push")]
        return Result(facts, draft.changes, state.changes)

    compare = partial(advice, who, power, terms)
    return Check(inputs, OUTCOMES, terms.judge, settle, doubts(who, power, framing), compare)


def push(who: Participants, stored: State) -> Result:
    state = MistState(stored)
    facts = state.pushable(who.key)
    if facts is None:
        raise Refusal(
            f"{who.hero_name or 'The hero'} has nothing to push. Luck is pushed once, after a "
            "Quick or Detailed success and before that hero's next roll."
        )
    state.set_pushable(who.key, None)
    state.set_due(who.key, facts["threats"])
    power_left = 0
    if pool := state.of_action(who.key):
        power_left = pool.power + 1
        state.update(who.key, pool, pool._replace(power=power_left))
    following = suggestions.spending(who, power_left) + suggestions.facing(who, facts["threats"])
    pushed = {"outcome": "mixed", "consequences": True, "power_left": power_left}
    return Result(facts | pushed | {"notes": [], "next": following}, state=state.changes)


def _conclude(
    who: Participants, state: MistState, power: Power, framing: Framing, roll: Roll
) -> Facts:
    state.acted(who, [each.identity for each in power.tags if each.helps], roll.to_spend)
    facts = facts_of(roll)
    facts["consequences"] |= framing.ignore_threat
    facts |= close_threats(who, state, facts["consequences"])
    return facts | {"next": suggestions.spending(who, roll.to_spend) + facts["next"]}
