"""Actions: Simple, Quick and Detailed, and pushing your luck after one."""

from functools import partial
from typing import NamedTuple

from mistroll.errors import Refusal
from mistroll.names import fold
from mistroll.systems.mist import pencil, suggestions
from mistroll.systems.mist.cast import Cast, tags_of
from mistroll.systems.mist.judge import OUTCOMES, Roll, Terms
from mistroll.systems.mist.memory import Memory
from mistroll.systems.mist.power import Invocation, Power, count
from mistroll.systems.results import Check, Draft, Facts, Result, State


class Framing(NamedTuple):
    """What is said of an action, apart from what makes its Power."""

    description: str | None = None
    stance: str | None = None
    ignore_threat: bool = False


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
        pending = _pending(cast, memory)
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
        memory.update(purse, purse._replace(power=power_left))
    return Result(
        facts
        | {"outcome": "mixed", "consequences": True, "power_left": power_left, "notes": []}
        | {
            "next": suggestions.spending(cast, power_left)
            + suggestions.facing(cast, facts["threats"])
        },
        state=memory.changes,
    )


def inputs_of(cast: Cast, power: Power, framing: Framing) -> Facts:
    return {
        "action": framing.description,
        "hero": cast.hero_name,
        "challenges": [sheet.name for sheet in cast.challenges],
        "allies": [sheet.name for sheet in cast.allies],
        **power.facts(),
        "stance": framing.stance,
        "ignore_threat": framing.ignore_threat,
    }


def doubts(cast: Cast, power: Power, framing: Framing) -> tuple[str, ...]:
    """A lone word in lower case that fits a tag has probably lost its flag."""
    said = framing.description or ""
    if said.islower() and any(
        f" {fold(said)} " in f" {fold(tag.name)} " for tag in tags_of(cast.sheets)
    ):
        return (
            *power.warnings,
            f"'{said}' is taken as the description. A tag needs its own --tag.",
        )
    return power.warnings


def facts_of(roll: Roll) -> Facts:
    return {
        "dice": list(roll.dice),
        "total": roll.total,
        "outcome": roll.outcome,
        "special": roll.special,
        "consequences": roll.outcome != "success",
        "power_left": roll.to_spend,
    }


def wear(draft: Draft, cast: Cast, power: Power) -> list[str]:
    """What invoking does to the tags, whatever the outcome. Returns notes."""
    notes = [f"{sheet.name} is overcome already." for sheet in cast.sheets if sheet.overcome]
    for factor in power.tags:
        tag = factor.tag
        if tag is None:
            continue
        if factor.burned or tag.used_once:
            pencil.scratch(draft, tag, "burned" if factor.burned else "used up")
        elif tag.kind == "weakness" and not factor.helps and not cast.opposes(tag.sheet):
            if tag.theme:
                pencil.improve(draft, tag.sheet, tag.theme)
            else:
                notes.append(f"'{tag.name}' belongs to no theme, so it marks no Improve.")
    return notes


def advice(cast: Cast, power: Power, terms: Terms) -> Facts:
    from mistroll.systems.mist.choices import choices

    return {"choices": choices(cast, power, terms)}


def close_threats(cast: Cast, memory: Memory, consequences: bool) -> Facts:
    """An action ends its challenges' pending Threats, and with Consequences they come due."""
    due = _pending(cast, memory) if consequences else []
    for sheet in cast.challenges:
        memory.set_threat(sheet.id, None)
    memory.set_due(cast.key, due)
    return {"threats": due, "next": suggestions.facing(cast, due) if consequences else []}


def _conclude(cast: Cast, memory: Memory, power: Power, framing: Framing, roll: Roll) -> Facts:
    memory.acted(cast, [each.identity for each in power.tags if each.helps], roll.to_spend)
    facts = facts_of(roll)
    facts["consequences"] |= framing.ignore_threat
    facts |= close_threats(cast, memory, facts["consequences"])
    return facts | {"next": suggestions.spending(cast, roll.to_spend) + facts["next"]}


def _pending(cast: Cast, memory: Memory) -> list[Facts]:
    return [
        threat | {"challenge": sheet.name, "handle": sheet.handle}
        for sheet in cast.challenges
        if (threat := memory.threat(sheet.id))
    ]
