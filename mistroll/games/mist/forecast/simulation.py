"""The estimated odds of a whole scene, from fights that are simulated with the sheets' values."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from random import Random
from typing import NamedTuple

from mistroll.dice.source import PhysicalDice
from mistroll.errors import Refusal
from mistroll.games.mist.actions.judge import Roll, RollKind, Terms, notes_on_odds
from mistroll.games.mist.actions.power import POWER_A_LEVEL, Aspect, aspects_of
from mistroll.games.mist.common.due import cast_of
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.stage import Stage
from mistroll.games.mist.forecast.rules import (
    Difficulty,
    Estimate,
    ForecastFoe,
    Frequency,
    SceneForecast,
    Track,
    Verdict,
    marked,
    suffered_status,
)
from mistroll.games.mist.reading.reader import read_consequence
from mistroll.games.mist.reading.who import Role
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import Limit
from mistroll.model.results import Result
from mistroll.model.shapes import TOP_TIER
from mistroll.names import fold, split_tier

FIGHTS = 2000
MOST_ACTIONS = 200
POWERS = (1, 2, 3, 4)
USUAL_POWER = 3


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
    is_typed: bool = False  # Might never shifts a tier that the Narrator typed


class _Defence(NamedTuple):
    """What a foe's sheet sets against the hero who acts on it."""

    tag: str | None = None
    status: str | None = None
    tier: int = 0  # the tier of that status
    might: str | None = None
    level: int = 0  # the levels by which that Might is above Origin

    def might_over(self, hero_level: int) -> int:
        """Return the Power that Might takes from a hero. A mightier hero gains nothing."""
        return POWER_A_LEVEL * max(0, self.level - hero_level)

    def takes_away(self, hero_level: int, worst_status: int = 0) -> int:
        """Return all that hinders a hero. As in any roll, only the highest status counts."""
        of_tag = 1 if self.tag else 0
        return of_tag + max(self.tier, worst_status) + self.might_over(hero_level)


class _Foe(NamedTuple):
    name: str
    limit: Limit | None
    defence: _Defence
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
    """A hero during one fight, with the level of their mightiest theme and their bad statuses."""

    def __init__(self, limit: int, level: int, tracks: dict[str, Track]) -> None:
        self.limit = limit
        self.level = level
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
    starts = [(hero.limit, _level(_mightiest(hero)), _bad_tracks(hero)) for hero in heroes]
    rolls = cache(partial(_every_roll, rules))

    def estimate(power: int) -> Estimate:
        endings = []
        for _ in range(FIGHTS):
            party = [_Fighter(limit, level, tracks) for limit, level, tracks in starts]
            endings.append(_play_fight(party, foes, power, plan.reaction, rolls, random))
        return Estimate(
            power=power,
            win=sum(ending.won for ending in endings) / FIGHTS,
            mean_actions=sum(ending.actions for ending in endings) / FIGHTS,
            hero_falls=sum(ending.hero_fell for ending in endings) / FIGHTS,
            unfinished=sum(ending.unfinished for ending in endings) / FIGHTS,
        )

    rows = [estimate(power) for power in plan.powers]
    facts: SceneForecast = {
        "scene": scene.name,
        "heroes": [hero.name for hero in heroes],
        "foes": [_describe_foe(foe, heroes) for foe in foes],
        "suffer": plan.suffer,
        "reaction": plan.reaction,
        "fights": FIGHTS,
        "rows": rows,
        "verdict": verdict(rows),
    }
    warnings = [
        f"{aspect.sheet.name}'s Might '{aspect.name}' has no level, so it is left out. "
        "Give it one on the sheet."
        for aspect in aspects_of(stage.standing_foes)
        if aspect.level is None
    ]
    return Result(facts, warnings=list(dict.fromkeys(warnings)), notes=notes_on_odds(rules))


def verdict(rows: Sequence[Estimate]) -> Verdict:
    """Put into words the row of the usual Power, or else the only row."""
    row = next((each for each in rows if each["power"] == USUAL_POWER), rows[0])
    return {
        "power": row["power"],
        "win": row["win"],
        "difficulty": _difficulty(row),
        "hero_falls": _frequency(row["hero_falls"]),
    }


def _difficulty(row: Estimate) -> Difficulty:
    if row["unfinished"] >= 0.5:
        return "endless"
    if row["win"] < 0.3:
        return "deadly"
    if row["win"] < 0.65 or row["hero_falls"] >= 0.5:
        return "hard"
    if row["win"] < 0.9 or row["hero_falls"] >= 0.15:
        return "fair"
    return "easy"


def _frequency(share: float) -> Frequency:
    if share < 0.02:
        return "almost never"
    if share < 0.15:
        return "rarely"
    if share < 0.5:
        return "sometimes"
    return "usually"


def _describe_foe(foe: _Foe, heroes: Sequence[MistSheet]) -> ForecastFoe:
    levels = [_level(_mightiest(hero)) for hero in heroes]
    defence = foe.defence
    might_counts = any(map(defence.might_over, levels))
    return {
        "name": foe.name,
        "limit": foe.limit.name if foe.limit else None,
        "harms": bool(foe.consequences),
        "tag": defence.tag,
        "status": f"{defence.status}-{defence.tier}" if defence.status else None,
        "might": defence.might if might_counts else None,
        "takes_away": [
            {"name": hero.name, "power": defence.takes_away(level)}
            for hero, level in zip(heroes, levels, strict=True)
        ],
    }


def _play_fight(
    heroes: list[_Fighter],
    foes: list[_Foe],
    power: int,
    reaction: int | None,
    rolls: Callable[[RollKind, int], list[Roll]],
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
            hindrance = foe.defence.takes_away(hero.level, hero.worst)
            roll = random.choice(rolls("detailed", power + tier - hindrance))
            track = marked(track, min(roll.to_spend, TOP_TIER))
            if roll.outcome == "success":
                continue
            choices = random.choice(standing).consequences
            if not choices:
                continue
            budget = 0
            if reaction is not None:
                budget = random.choice(rolls("reaction", reaction)).to_spend
            # The action's Might shifts its Consequences, whichever foe deals them.
            shift = foe.defence.might_over(hero.level)
            for status, written, hits_all, is_typed in random.choice(choices):
                dealt = written if is_typed else min(written + shift, TOP_TIER)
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


def _every_roll(rules: HouseRules, kind: RollKind, power: int) -> list[Roll]:
    """Return the 36 equally likely rolls, so that a simulated roll is one random choice."""
    judge = Terms(kind, rules, power=power).judge
    return [judge(PhysicalDice(faces)) for faces in product(range(1, 7), repeat=2)]


def _read_foe(who: Participants, sheet: MistSheet, plan: Plan) -> _Foe:
    limits = [each for each in sheet.limits if each.can_overcome]
    if plan.limit:
        limits = _limits_fed_by(plan.limit, limits) or limits
    limit = min(limits, key=lambda each: (each.most, -each.tier), default=None)
    # The heroes never act on a foe that cannot be overcome.
    defence = _read_defence(sheet) if limit else _Defence()
    if plan.suffer:
        name, tier, _ = suffered_status(who, plan.suffer)
        return _Foe(sheet.name, limit, defence, [[_Harm(fold(name), tier, is_typed=True)]])
    harmful = [harms for harms in _harms(who, sheet) if harms]
    return _Foe(sheet.name, limit, defence, harmful)


def _read_defence(foe: MistSheet) -> _Defence:
    """Return one of a foe's lasting tags, its highest good status and its greatest Might."""
    tags = [tag for tag in foe.tags if tag.good and not (tag.scratched or tag.used_once)]
    first_tag = next((tag.name for tag in tags if not tag.tier), None)
    statuses = [(status.name, status.tier) for status in foe.statuses if status.good]
    # A tag such as `enraged-3` counts as that status.
    statuses += [(split_tier(tag.name)[0], tag.tier) for tag in tags if tag.tier]
    status, tier = max(statuses, key=lambda each: each[1], default=(None, 0))
    might = _mightiest(foe)
    might_name = might.name if might else None
    return _Defence(first_tag, status, tier, might_name, _level(might))


def _mightiest(sheet: MistSheet) -> Aspect | None:
    return max(aspects_of([sheet]), key=_level, default=None)


def _level(aspect: Aspect | None) -> int:
    """Return how many levels a Might or a theme is above Origin."""
    if aspect is None or aspect.level is None:
        return 0
    return MIGHT_LEVELS.index(aspect.level)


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
