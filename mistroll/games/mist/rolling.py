"""What actions, reactions and sacrifices have in common."""

from typing import NamedTuple

from mistroll.games.mist import pencil, suggestions
from mistroll.games.mist.cast import Cast, tags_of
from mistroll.games.mist.judge import Roll, Terms
from mistroll.games.mist.memory import Memory
from mistroll.games.mist.power import Power
from mistroll.model.results import Draft, Facts
from mistroll.names import fold


class Framing(NamedTuple):
    """What is said of an action, apart from what makes its Power."""

    description: str | None = None
    stance: str | None = None
    ignore_threat: bool = False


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
    spelled = [f" {fold(tag.name)} " for tag in tags_of(cast.sheets)] if said.islower() else []
    if not any(f" {fold(said)} " in name for name in spelled):
        return power.warnings
    return (*power.warnings, f"'{said}' is taken as the description. A tag needs its own --tag.")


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
            notes += pencil.mark_weakness(draft, tag)
    return notes


def advice(cast: Cast, power: Power, terms: Terms) -> Facts:
    from mistroll.games.mist.choices import choices

    return {"choices": choices(cast, power, terms)}


def close_threats(cast: Cast, memory: Memory, consequences: bool) -> Facts:
    """An action ends its challenges' pending Threats, and with Consequences they come due."""
    due = pending_threats(cast, memory) if consequences else []
    for sheet in cast.challenges:
        memory.set_threat(sheet.id, None)
    memory.set_due(cast.key, due)
    return {"threats": due, "next": suggestions.facing(cast, due) if consequences else []}


def pending_threats(cast: Cast, memory: Memory) -> list[Facts]:
    return [
        threat | {"challenge": sheet.name, "handle": sheet.handle}
        for sheet in cast.challenges
        if (threat := memory.threat(sheet.id))
    ]
