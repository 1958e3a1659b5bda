"""What actions, reactions and sacrifices have in common."""

from typing import NamedTuple

from mistroll.games.mist import edits, suggestions
from mistroll.games.mist.judge import Roll, Terms
from mistroll.games.mist.participants import Participants, tags_of
from mistroll.games.mist.power import Power
from mistroll.games.mist.state import MistState
from mistroll.model.results import Draft, Facts
from mistroll.names import fold


class Framing(NamedTuple):
    """What is said of an action, apart from what makes its Power."""

    description: str | None = None
    stance: str | None = None
    ignore_threat: bool = False


def inputs_of(who: Participants, power: Power, framing: Framing) -> Facts:
    return {
        "action": framing.description,
        "hero": who.hero_name,
        "challenges": [sheet.name for sheet in who.challenges],
        "allies": [sheet.name for sheet in who.allies],
        **power.facts(),
        "stance": framing.stance,
        "ignore_threat": framing.ignore_threat,
    }


def doubts(who: Participants, power: Power, framing: Framing) -> tuple[str, ...]:
    """A lone word in lower case that fits a tag has probably lost its flag."""
    said = framing.description or ""
    spelled = [f" {fold(tag.name)} " for tag in tags_of(who.sheets)] if said.islower() else []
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


def use_tags(draft: Draft, who: Participants, power: Power) -> list[str]:
    """What invoking does to the tags, whatever the outcome. Returns notes."""
    notes = [f"{sheet.name} is overcome already." for sheet in who.sheets if sheet.overcome]
    for factor in power.tags:
        tag = factor.tag
        if tag is None:
            continue
        if factor.burned or tag.used_once:
            edits.scratch(draft, tag, "burned" if factor.burned else "used up")
        elif tag.kind == "weakness" and not factor.helps and not who.opposes(tag.sheet):
            notes += edits.mark_weakness(draft, tag)
    return notes


def advice(who: Participants, power: Power, terms: Terms) -> Facts:
    from mistroll.games.mist.choices import choices

    return {"choices": choices(who, power, terms)}


def close_threats(who: Participants, state: MistState, consequences: bool) -> Facts:
    """An action ends its challenges' pending Threats, and with Consequences they come due."""
    due = pending_threats(who, state) if consequences else []
    for sheet in who.challenges:
        state.set_threat(sheet.id, None)
    state.set_due(who.key, due)
    return {"threats": due, "next": suggestions.facing(who, due) if consequences else []}


def pending_threats(who: Participants, state: MistState) -> list[Facts]:
    return [
        threat | {"challenge": sheet.name, "handle": sheet.handle}
        for sheet in who.challenges
        if (threat := state.threat(sheet.id))
    ]
