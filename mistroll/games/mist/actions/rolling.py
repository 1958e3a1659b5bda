"""The steps that actions, reactions and sacrifices share, and the odds of a roll's choices."""

from functools import lru_cache
from typing import TypedDict

from mistroll.dice.odds import Exact, as_text, chances, exact
from mistroll.errors import FollowUp, Slip
from mistroll.games.mist.actions.judge import OUTCOMES, Roll, Terms
from mistroll.games.mist.actions.power import BURNED, Invoked, burn_objection, factors
from mistroll.games.mist.common.due import still_open
from mistroll.games.mist.common.participants import Participants, tags_of
from mistroll.games.mist.common.requests import Stance
from mistroll.games.mist.common.results import Judged, MightLeftOut, RollInputs
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.model.draft import Draft
from mistroll.model.results import Report
from mistroll.model.shapes import Data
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


class Framing:
    """The details of an action that do not affect its Power."""

    def __init__(
        self, description: str | None, stance: Stance | None = None, ignore_threat: bool = False
    ) -> None:
        self.description = description
        self.stance = stance
        self.ignore_threat = ignore_threat


def predicted(roll: RollInputs, settings: Data) -> dict[str, Exact]:
    """Return the chances that a saved roll had, under the house rules in `settings`."""
    terms = Terms(
        "quick",
        HouseRules.of(settings),
        power=roll["power"],
        untrained=roll["untrained"],
        caution=roll["caution"],
        hedge=roll["hedge"],
    )
    odds, _ = _odds_and_mean_power(terms)
    return odds


def prospects(terms: Terms) -> Prospects:
    odds, mean = _odds_and_mean_power(terms)
    return {
        "power": terms.power,
        "odds": as_text(odds),
        "chances": {outcome: float(chance) for outcome, chance in odds.items()},
        "mean_power": str(mean),
    }


def choices(who: Participants, invoked: Invoked, terms: Terms) -> list[RollChoice]:
    """Return the odds of each allowed combination of a burn, caution and a hedge."""
    burns = _power_by_burn(who, invoked, terms.power)
    gambits = [(False, False)]
    if terms.kind == "detailed":
        gambits += [(True, False), (False, True)]
    found: list[RollChoice] = []
    for burn, power in burns.items():
        for caution, hedge in gambits:
            option = terms._replace(power=power, caution=caution, hedge=hedge)
            if option.allowed:
                found.append(
                    {
                        "burn": burn,
                        "caution": caution,
                        "hedge": hedge,
                        "chosen": option == terms,
                        **prospects(option),
                    }
                )
    return found


def inputs_of(who: Participants, invoked: Invoked, framing: Framing, terms: Terms) -> RollInputs:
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
        "mights_left_out": _mights_left_out(who, invoked),
        "features": _opposing_features(who),
        "specials": _invoked_specials(who, invoked),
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
    warnings = list(invoked.warnings)
    is_asked_about = any("description" in question.fields for question in invoked.questions)
    if said.islower() and not is_asked_about:
        padded_names = [f" {fold(tag.name)} " for tag in tags_of(who.sheets)]
        if any(f" {fold(said)} " in name for name in padded_names):
            warnings.append(f"'{said}' is taken as the description. A tag needs its own --tag.")
    return warnings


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
        if each.burned:
            edits.scratch(draft, tag, "burned")
        elif tag.used_once:
            edits.scratch(draft, tag, "used up")
        elif tag.kind == "weakness" and not each.helps and not who.opposes(tag.sheet):
            again = (tag.sheet.id, tag.theme) in marked
            marked.add((tag.sheet.id, tag.theme))
            notes += edits.mark_weakness(draft, tag, again)
    return notes


def lapsing(who: Participants, state: MistState) -> list[Slip]:
    """Return a doubt for each other hero whose reaction Power an action would leave unused."""
    doubts: list[Slip] = []
    for hero in who.heroes:
        if hero in who.actors:
            continue
        pool = state.for_lessening(hero.id)
        if not pool:
            continue
        if due := still_open(state, hero.id):
            question = (
                f"{hero.name} has {pool['power']} reaction Power for a Consequence that is "
                "still due. Let that Power lapse?"
            )
            instead = [
                FollowUp("suffer", hero=hero.handle, take=each["number"]) for each in due[:3]
            ]
            doubts.append(Slip(question, *instead))
    return doubts


def advice(who: Participants, invoked: Invoked, terms: Terms) -> RollChoices:
    """Return the other ways to make the roll, to be shown with its odds."""
    used = [each.tag for each in invoked.tags]
    own = who.hero.tags if who.hero else []
    weaknesses = [tag.name for tag in own if tag.kind == "weakness" and tag not in used]
    return {
        "choices": choices(who, invoked, terms),
        "weaknesses_left_out": weaknesses,
        "notes": terms.house_notes(),
    }


@lru_cache(maxsize=256)
def _odds_and_mean_power(terms: Terms) -> tuple[dict[str, Exact], Exact]:
    odds = dict.fromkeys(OUTCOMES, exact(0))
    mean = exact(0)
    for roll, chance in chances(terms.judge).items():
        odds[roll.outcome] += chance
        mean += chance * roll.to_spend
    return odds, mean


def _power_by_burn(who: Participants, invoked: Invoked, power: int) -> dict[str | None, int]:
    """Return the Power with no burn, and with the burned tag or else the first that can burn."""
    gain = BURNED - 1
    for tag in invoked.tags:
        if tag.burned:
            return {None: power - gain, tag.name: power}
    for tag in invoked.tags:
        if not burn_objection(who, tag):
            return {None: power, tag.name: power + gain}
    return {None: power}


def _mights_left_out(who: Participants, invoked: Invoked) -> list[MightLeftOut]:
    left_out: list[MightLeftOut] = []
    for sheet in who.opponents:
        for might in sheet.data.get("mights", ()):
            if might["name"] not in invoked.might.named:
                left_out.append(
                    {
                        "name": might["name"],
                        "level": might["level"],
                        "vulnerability": might["vulnerability"],
                        "source": sheet.name,
                    }
                )
    return left_out


def _opposing_features(who: Participants) -> list[str]:
    names = []
    for sheet in who.opponents:
        names += [feature["name"] for feature in sheet.data.get("features", ())]
    return names


def _invoked_specials(who: Participants, invoked: Invoked) -> list[str]:
    """Return the special improvements of the invoked themes on the hero's side."""
    themes = {}
    for each in invoked.tags:
        tag = each.tag
        if tag and tag.theme and not who.opposes(tag.sheet):
            themes[tag.sheet.id, tag.theme] = tag.sheet.at(("themes", tag.theme))
    return [special for theme in themes.values() for special in theme["specials"]]
