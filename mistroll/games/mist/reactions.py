"""Reactions: a roll for the Power to lessen Consequences."""

from collections.abc import Sequence
from functools import partial

from mistroll.errors import Refusal
from mistroll.games.mist import suggestions
from mistroll.games.mist.effects import Effects
from mistroll.games.mist.judge import OUTCOMES, Roll, Terms
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.power import Invocation, count
from mistroll.games.mist.rolling import Framing, advice, doubts, facts_of, inputs_of, use_tags
from mistroll.games.mist.state import MistState
from mistroll.games.mist.statuses import has_tier, side_of
from mistroll.games.mist.suffering import Consequences, suffer
from mistroll.model.results import Check, Draft, Result, State
from mistroll.names import listed, split_sign
from mistroll.quoting import command_line


def incoming(suffered: Sequence[str], tags: Sequence[str], scratched: Sequence[str]) -> Effects:
    """What has a tier is a status, and the rest are tags."""
    for typed in suffered:
        if not has_tier(typed) and side_of("", split_sign(typed)[1]) is not None:
            raise Refusal(
                f"'{typed}' sounds like a status, and needs a tier, as in '{typed}-2'. "
                "If it is meant as a tag, use --suffer-tag."
            )
    statuses = [typed for typed in suffered if has_tier(typed)]
    others = [typed for typed in suffered if not has_tier(typed)]
    return Effects(statuses, tags=[*others, *tags], scratch=scratched)


def _check_can_land(who: Participants, coming: Consequences) -> None:
    """Tries them on a draft that is thrown away, so that --odds refuses what a roll would."""
    suffer(who, MistState({}), Draft(), coming, {})


def reaction(
    who: Participants,
    stored: State,
    invoked: Invocation,
    framing: Framing,
    fresh: bool,
    coming: Consequences | None,
) -> Check[Roll]:
    power = count(who, invoked)
    spent = [] if fresh else MistState(stored).helped(who.key)
    if again := [each.name for each in power.tags if each.helps and each.identity in spent]:
        raise Refusal(
            f"What helped the action cannot help its reaction too: {listed(again)}. "
            "Use other tags, or add --fresh if this is a new danger."
        )
    terms, inputs = Terms("reaction", power.total), inputs_of(who, power, framing)

    def settle(roll: Roll) -> Result:
        draft, state = Draft(), MistState(stored)
        state.reacted(who, roll.to_spend, only_lessens=roll.outcome != "success")
        facts = inputs | facts_of(roll) | {"notes": use_tags(draft, who, power)}
        facts["power_gained"] = roll.to_spend
        if coming is None:
            lines = suggestions.suffering(who, state.due(who.key))
            if not lines and who.hero and not who.hero.template:
                lines = [suggestions.follow_up(who, "suffer", "-s", "hurt-2")]
            lines += suggestions.spending(who, roll.to_spend if roll.outcome == "success" else 0)
            return Result(facts | {"next": lines}, draft.changes, state.changes)
        result = suffer(who, state, draft, coming, facts)
        if roll.outcome == "failure":
            result.facts["power_left"] = 0  # What is left is an earlier reaction's.
        if roll.outcome == "success" and result.facts["lessened"]:
            result.facts["next"].append(command_line("amend", "--lessen", "0"))
        return result

    if coming:
        _check_can_land(who, coming)
    unsheeted = [s for s in power.statuses if not (s.helps or s.sheet or coming)]
    warnings = doubts(who, power, framing) + tuple(
        f"{each.name}-{each.tier} hinders this roll. If it is what is coming, use --suffer instead."
        for each in unsheeted
        if who.hero
    )
    compare = partial(advice, who, power, terms)
    return Check(inputs, OUTCOMES, terms.judge, settle, warnings, compare)
