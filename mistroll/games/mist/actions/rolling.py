"""The steps that actions, reactions and sacrifices share, and the odds of a roll's choices."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import TypedDict

from mistroll.dice.odds import as_text, chances
from mistroll.errors import Doubt, FollowUp
from mistroll.games.mist.actions.judge import OUTCOMES, Roll, Terms
from mistroll.games.mist.actions.power import BURNED, Invoked, burn_objection, factors
from mistroll.games.mist.common.due import still_open
from mistroll.games.mist.common.participants import Participants, tags_of
from mistroll.games.mist.common.requests import Stance
from mistroll.games.mist.common.results import Judged, RollInputs
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.model.draft import Draft
from mistroll.model.results import Report
from mistroll.names import fold


class Prospects(TypedDict):
    power: int
    odds: dict[str, str]
    chances: dict[str, float]
    mean_power: str


class RollChoice(Prospects):
    """One way to make a roll: which tag is burned, and whether with caution or a hedge."""

    burn: str | None
    caution: bool
    hedge: bool
    chosen: bool


class RollChoices(Report):
    choices: list[RollChoice]
    weaknesses_left_out: list[str]


@lru_cache(maxsize=256)
def _chances(terms: Terms) -> tuple[dict[str, Fraction], Fraction]:
    odds = dict.fromkeys(OUTCOMES, Fraction(0))
    mean = Fraction(0)
    for roll, chance in chances(terms.judge).items():
        odds[roll.outcome] += chance
        mean += chance * roll.to_spend
    return odds, mean


def predicted(roll: RollInputs) -> dict[str, Fraction]:
    """Return the chances that a saved roll had, under the usual rules."""
    terms = Terms(
        "quick",
        HouseRules.of({}),
        power=roll["power"],
        untrained=roll["untrained"],
        caution=roll["caution"],
        hedge=roll["hedge"],
    )
    odds, _ = _chances(terms)
    return odds


def prospects(terms: Terms) -> Prospects:
    odds, mean = _chances(terms)
    return {
        "power": terms.power,
        "odds": as_text(odds),
        "chances": {outcome: float(chance) for outcome, chance in odds.items()},
        "mean_power": str(mean),
    }


def choices(who: Participants, invoked: Invoked, terms: Terms) -> list[RollChoice]:
    """Return the odds of each allowed combination of a burn, caution and a hedge."""
    burned = next((each.name for each in invoked.tags if each.burned), None)
    burnable = burned or next((t.name for t in invoked.tags if not burn_objection(who, t)), None)
    unburned = terms.power - (BURNED - 1 if burned else 0)
    burns = [(None, unburned)] + ([(burnable, unburned + BURNED - 1)] if burnable else [])
    gambits = [(False, False)]
    if terms.kind == "detailed":
        gambits += [(True, False), (False, True)]
    options = [
        (burn, replace(terms, power=total, caution=caution, hedge=hedge))
        for burn, total in burns
        for caution, hedge in gambits
    ]
    return [
        {
            "burn": burn,
            "caution": option.caution,
            "hedge": option.hedge,
            "chosen": option == terms,
            **prospects(option),
        }
        for burn, option in options
        if option.allowed
    ]


class Framing:
    """The details of an action that do not affect its Power."""

    def __init__(
        self, description: str | None, stance: Stance | None = None, ignore_threat: bool = False
    ) -> None:
        self.description = description
        self.stance = stance
        self.ignore_threat = ignore_threat


def inputs_of(who: Participants, invoked: Invoked, framing: Framing, terms: Terms) -> RollInputs:
    tags = [e.tag for e in invoked.tags if e.tag and not who.opposes(e.tag.sheet)]
    themes = {(t.sheet.id, t.theme): t.sheet.at(("themes", t.theme)) for t in tags if t.theme}
    return {
        "action": framing.description,
        "hero": who.hero_name,
        "scene": who.scene.name if who.scene else None,
        "challenges": [sheet.name for sheet in who.challenges],
        "allies": [sheet.name for sheet in who.allies],
        "together": [hero.name for hero in who.actors[1:]],
        "factors": factors(invoked),
        "power": invoked.power,
        "left_out": [
            {"name": each.name, "tier": each.tier, "source": each.sheet.name}
            for each in invoked.left_out
        ],
        "mights_left_out": [
            {
                "name": each["name"],
                "level": each["level"],
                "vulnerability": each["vulnerability"],
                "source": sheet.name,
            }
            for sheet in who.opponents
            for each in sheet.data.get("mights", ())
            if each["name"] not in invoked.might.named
        ],
        "features": [each["name"] for e in who.opponents for each in e.data.get("features", ())],
        "specials": [special for theme in themes.values() for special in theme["specials"]],
        "consequence_shift": -invoked.might.value,
        "stance": framing.stance,
        "ignore_threat": framing.ignore_threat,
        "untrained": terms.untrained,
        "caution": terms.caution,
        "hedge": terms.hedge,
    }


def warnings_of(who: Participants, invoked: Invoked, framing: Framing) -> list[str]:
    """Return the roll's warnings, adding one if a lower-case description is part of a tag name."""
    said = framing.description or ""
    spelled = [f" {fold(tag.name)} " for tag in tags_of(who.sheets)] if said.islower() else []
    if not any(f" {fold(said)} " in name for name in spelled):
        return list(invoked.warnings)
    return [
        *invoked.warnings,
        f"'{said}' is taken as the description. A tag needs its own --tag.",
    ]


def judged(inputs: RollInputs, roll: Roll) -> Judged:
    return {
        **inputs,
        "dice": list(roll.dice),
        "total": roll.total,
        "outcome": roll.outcome,
        "special": roll.special,
        "consequences": roll.outcome != "success",
        "power_left": roll.to_spend,
    }


def use_tags(draft: Draft, who: Participants, invoked: Invoked) -> list[str]:
    """Scratch used tags and mark Improve for weaknesses, whatever the outcome. Return notes."""
    notes = [f"{sheet.name} is overcome already." for sheet in who.sheets if sheet.overcome]
    marked = set[tuple[str, str | None]]()
    for each in invoked.tags:
        tag = each.tag
        if tag is None:
            continue
        if each.burned or tag.used_once:
            edits.scratch(draft, tag, "burned" if each.burned else "used up")
        elif tag.kind == "weakness" and not each.helps and not who.opposes(tag.sheet):
            again = (tag.sheet.id, tag.theme) in marked
            marked.add((tag.sheet.id, tag.theme))
            notes += edits.mark_weakness(draft, tag, again)
    return notes


def lapsing(who: Participants, state: MistState) -> list[Doubt]:
    """Return a doubt for each other hero whose reaction Power an action would leave unused."""
    return [
        Doubt(
            f"{hero.name} has {pool['power']} reaction Power for a Consequence that is still due. "
            "Let that Power lapse?",
            *(FollowUp("suffer", hero=hero.handle, take=each["number"]) for each in due[:3]),
        )
        for hero in who.heroes
        if hero not in who.actors and (pool := state.for_lessening(hero.id))
        if (due := still_open(state, hero.id))
    ]


def advice(who: Participants, invoked: Invoked, terms: Terms) -> "RollChoices":
    """Return the other ways to make the roll, to be shown with its odds."""
    used = [each.tag for each in invoked.tags]
    own = who.hero.tags if who.hero else []
    weaknesses = [tag.name for tag in own if tag.kind == "weakness" and tag not in used]
    return {
        "choices": choices(who, invoked, terms),
        "weaknesses_left_out": weaknesses,
        "notes": terms.house_notes(),
    }
