"""The estimated odds of a whole scene, from fights that are simulated with the sheets' values."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

from mistroll.dice.source import PhysicalDice
from mistroll.errors import Refusal
from mistroll.games.mist.actions.judge import Roll, RollKind, Terms, notes_on_odds
from mistroll.games.mist.common.due import cast_of
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.stage import Stage
from mistroll.games.mist.forecast.rules import (
    Estimate,
    SceneForecast,
    Track,
    marked,
    suffered_status,
)
from mistroll.games.mist.reading.reader import read_consequence
from mistroll.games.mist.reading.who import Role
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import Limit
from mistroll.model.results import Result
from mistroll.model.shapes import TOP_TIER
from mistroll.names import fold

FIGHTS = 2000
MOST_ACTIONS = 200
POWERS = (1, 2, 3, 4)


class Plan(NamedTuple):
    """The Narrator's choices for a forecast. `reaction` is a Power, or None for no reaction."""

    powers: Sequence[int]
    limit: str | None
    suffer: str | None
    reaction: int | None


class _Harm(NamedTuple):
    status: str
    tier: int
    hits_all: bool = False


class _Foe(NamedTuple):
    name: str
    limit: Limit | None
    consequences: list[list[_Harm]]

    @property
    def tiers_left(self) -> int:
        if self.limit and self.limit.most:
            return self.limit.most - self.limit.tier
        return TOP_TIER + 1


class _Ending(NamedTuple):
    won: bool
    actions: int
    hero_fell: bool
    unfinished: bool  # the fight was stopped for its length


class _Fighter:
    """A hero's bad statuses during one fight."""

    def __init__(self, limit: int, tracks: dict[str, Track]) -> None:
        self.limit = limit
        self.tracks = dict(tracks)
        self.worst = max(map(max, tracks.values()), default=0)

    def suffer(self, status: str, tier: int) -> None:
        track = marked(self.tracks.get(status, ()), tier)
        self.tracks[status] = track
        self.worst = max((self.worst, *track))


def forecast(stage: Stage, plan: Plan, random: Random) -> Result[SceneForecast]:
    """Simulate the fight of a scene. The heroes act in the order of `stage.heroes`."""
    scene = stage.scene
    rules = scene.rules
    who = Participants(rules, scene=scene)
    heroes = [hero for hero in stage.heroes if not hero.overcome]
    if not heroes:
        raise Refusal(f"{scene.name} has no standing hero. Add one under 'heroes:' on its sheet.")
    foes = [_read_foe(who, sheet, plan) for sheet in stage.standing_foes]
    # The target only gets closer to being overcome, so the order of the targets never changes.
    foes.sort(key=lambda foe: foe.tiers_left)
    if not (foes and foes[0].limit):
        raise Refusal(
            f"{scene.name} has no standing foe that can be overcome. "
            "Add a challenge with a limit that is neither immune nor a clock."
        )
    if plan.limit and not _limits_fed_by(plan.limit, [foe.limit for foe in foes if foe.limit]):
        raise Refusal(
            f"No foe in {scene.name} can be overcome by '{plan.limit}'. Pick another --limit.",
            "unknown",
        )
    starts = [(hero.limit, _bad_tracks(hero)) for hero in heroes]

    def estimate(power: int) -> Estimate:
        endings = []
        for _ in range(FIGHTS):
            party = [_Fighter(limit, tracks) for limit, tracks in starts]
            endings.append(_play_fight(party, foes, power, plan.reaction, rules, random))
        return Estimate(
            power=power,
            win=sum(ending.won for ending in endings) / FIGHTS,
            mean_actions=sum(ending.actions for ending in endings) / FIGHTS,
            hero_falls=sum(ending.hero_fell for ending in endings) / FIGHTS,
            unfinished=sum(ending.unfinished for ending in endings) / FIGHTS,
        )

    facts: SceneForecast = {
        "scene": scene.name,
        "heroes": [hero.name for hero in heroes],
        "foes": [
            {
                "name": foe.name,
                "limit": foe.limit.name if foe.limit else None,
                "harms": bool(foe.consequences),
            }
            for foe in foes
        ],
        "suffer": plan.suffer,
        "reaction": plan.reaction,
        "fights": FIGHTS,
        "rows": list(map(estimate, plan.powers)),
    }
    return Result(facts, notes=notes_on_odds(rules))


def _play_fight(
    heroes: list[_Fighter],
    foes: list[_Foe],
    power: int,
    reaction: int | None,
    rules: HouseRules,
    random: Random,
) -> _Ending:
    """Play one fight, in which the heroes take turns and overcome the foes in order."""
    waiting = list(heroes)
    actions = 0
    for place, foe in enumerate(foes):
        limit = foe.limit
        if not (limit and limit.most):
            break
        track = tuple(limit.marks)
        standing = foes[place:]
        while (tier := max(track, default=0)) < limit.most:
            if not waiting or actions == MOST_ACTIONS:
                hero_fell = len(waiting) < len(heroes)
                return _Ending(
                    won=False, actions=actions, hero_fell=hero_fell, unfinished=bool(waiting)
                )
            hero = waiting.pop(0)
            actions += 1
            waiting.append(hero)
            roll = random.choice(_rolls("detailed", power + tier - hero.worst, rules))
            track = marked(track, min(roll.to_spend, TOP_TIER))
            if roll.outcome == "success":
                continue
            choices = random.choice(standing).consequences
            if not choices:
                continue
            budget = 0
            if reaction is not None:
                budget = random.choice(_rolls("reaction", reaction, rules)).to_spend
            for status, dealt, hits_all in random.choice(choices):
                lessened = min(budget, dealt)
                budget -= lessened
                hero.suffer(status, dealt - lessened)
                if hits_all:
                    for other in waiting:
                        if other is not hero:
                            other.suffer(status, dealt)
            waiting = [each for each in waiting if each.worst < each.limit]
    hero_fell = len(waiting) < len(heroes)
    return _Ending(won=True, actions=actions, hero_fell=hero_fell, unfinished=False)


def _bad_tracks(hero: MistSheet) -> dict[str, Track]:
    bad = [status for status in hero.statuses if status.good is False]
    return {fold(status.name): tuple(status.marks) for status in bad}


@cache
def _rolls(kind: RollKind, power: int, rules: HouseRules) -> list[Roll]:
    """Return the 36 equally likely rolls, so that a simulated roll is one random choice."""
    judge = Terms(kind, rules, power=power).judge
    return [judge(PhysicalDice(faces)) for faces in product(range(1, 7), repeat=2)]


def _read_foe(who: Participants, sheet: MistSheet, plan: Plan) -> _Foe:
    limits = [each for each in sheet.limits if each.can_overcome]
    if plan.limit:
        limits = _limits_fed_by(plan.limit, limits) or limits
    limit = min(limits, key=lambda each: (each.most, -each.tier), default=None)
    if plan.suffer:
        name, tier, _ = suffered_status(who, plan.suffer)
        return _Foe(sheet.name, limit, [[_Harm(fold(name), tier)]])
    harmful = [harms for harms in _harms(who, sheet) if harms]
    return _Foe(sheet.name, limit, harmful)


def _limits_fed_by(typed: str, limits: list[Limit]) -> list[Limit]:
    """Return the limits that a name feeds. Only whole words match, so `harm` is not `charm`."""
    return [each for each in limits if each.is_fed_by(typed)]


def _harms(who: Participants, foe: MistSheet) -> Iterator[list[_Harm]]:
    """Yield, for each choice of each Consequence, the bad statuses that it gives heroes.

    Where taking it would ask, it counts as the question's default.
    """
    cast = cast_of(who, foe)
    for text in foe.consequences:
        for reading in read_consequence(text, cast):
            harms = []
            for effect in [*reading.effects, *next(iter(reading.options), ())]:
                role = effect.bearer.role
                is_given = effect.kind == "status" and effect.verb in ("give", "raise")
                is_bad = not who.rules.side_of(effect.sign, effect.name)
                is_for_heroes = role in (Role.HERO, Role.ALL, Role.UNCLEAR)
                if effect.amount and is_given and is_bad and is_for_heroes:
                    tier = min(effect.amount, TOP_TIER)
                    harms.append(_Harm(fold(effect.name), tier, hits_all=role is Role.ALL))
            yield harms
