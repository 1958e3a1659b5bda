"""The commands that are likely to come next."""

from collections.abc import Sequence

from mistroll.errors import FollowUp, Value
from mistroll.games.mist.common.due import effects_in, readings_by_name
from mistroll.games.mist.common.participants import Participants, statuses_of
from mistroll.games.mist.common.results import Due, Threatened
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.games.mist.sheets.sheet import MistSheet, Status, pressed_by
from mistroll.games.mist.sheets.statuses import Limit
from mistroll.model.shapes import TOP_TIER, stack


def for_hero(who: Participants, command: str, **flags: Value) -> FollowUp:
    handle = who.hero.handle if who.hero else None
    return FollowUp(command, hero=handle, no_hero=who.no_hero, **flags)


def spending(who: Participants, power: int, cues: Sequence[str] = ()) -> list[FollowUp]:
    """Suggest a `spend` command. A foe's limit is chosen only if one of `cues` points to it."""
    if not power:
        return []
    tier = min(power, TOP_TIER)
    foes = pressable(who)
    if clocks := heroes_clocks(who):
        return [for_hero(who, "spend", status=f"{clocks[0].words[0]}-{tier}")]
    if foes:
        for sheet in foes:
            if name := pressed_by(cues, sheet):
                status = f"{name}-{min(tier, _tier_that_overcomes(sheet, name))}"
                if who.rules.side_of("", name) is not False:
                    status = f"-{status}"
                on = sheet.handle if len(who.opponents) > 1 else None
                return [for_hero(who, "spend", status=status, on=on)]
        return []
    if ailment := _worst_of_an_ally(who):
        reduction = f"{ailment.name}-{min(power, ailment.tier)}"
        return [for_hero(who, "spend", on=ailment.sheet.handle, reduce=reduction)]
    if who.hero and not who.hero.template:
        return [for_hero(who, "spend", status=f"prepared-{tier}")]
    return [for_hero(who, "spend", discover="a valuable detail")]


def _tier_that_overcomes(sheet: MistSheet, status: str) -> int:
    limits = [limit for limit in sheet.limits if limit.can_overcome and limit.is_fed_by(status)]
    for tier in range(1, TOP_TIER):
        if any(limit._replace(marks=stack(limit.marks, tier)).reached for limit in limits):
            return tier
    return TOP_TIER


def _worst_of_an_ally(who: Participants) -> Status | None:
    """Return the highest bad status of the other heroes who were named in the roll."""
    named = [ally for ally in who.allies if isinstance(ally, Hero) and not ally.template]
    bad = [status for status in statuses_of(named) if status.good is False]
    return max(bad, key=lambda status: status.tier, default=None)


def heroes_clocks(who: Participants) -> list[Limit]:
    """Return the clocks that a roll with no target may fill: those that no Consequence feeds."""
    scene = who.scene
    if who.challenges or scene is None:
        return []
    unfilled = [limit for limit in scene.limits if limit.progress and not limit.reached]
    against = against_the_heroes(who, unfilled)
    return [limit for limit in unfilled if limit not in against]


def against_the_heroes(who: Participants, clocks: Sequence[Limit]) -> list[Limit]:
    """Return those of the scene's `clocks` that a Consequence or a bad status feeds."""
    if not clocks:
        return []  # No Consequence needs to be read.
    against = []
    for sheet in (*who.scenes, *who.foes):
        against += [effect.name for effect in effects_in(who, sheet, sheet.consequences)]
    against += [status.name for status in statuses_of(who.scenes) if status.good is False]
    return [clock for clock in clocks if any(map(clock.is_fed_by, against))]


def pressable(who: Participants) -> list[MistSheet]:
    """Return the opponents that a status could overcome."""
    standing = (sheet for sheet in who.opponents if not (sheet.template or sheet.overcome))
    return [sheet for sheet in standing if any(limit.can_overcome for limit in sheet.limits)]


def facing(who: Participants, due: Sequence[Due]) -> list[FollowUp]:
    return [for_hero(who, "reaction", take=_first_complete(due)), *suffering(who, due)]


def after_consequences(who: Participants, facts: Threatened) -> list[FollowUp]:
    """Suggest facing the due Consequences, or else landing the target's Threat or a pending one."""
    due = facts["due"]
    if due:
        return facing(who, due)
    return [*_landing_threats(who, facts["pending"])[:2], *facing(who, due)]


def suffering(who: Participants, due: Sequence[Due]) -> list[FollowUp]:
    if number := _first_complete(due):
        return [for_hero(who, "suffer", take=number)]
    return []


def _landing_threats(who: Participants, pending: Sequence[str]) -> list[FollowUp]:
    """Suggest landing each Threat of the standing opponents, or else the pending Threats."""
    landing = []
    for sheet in who.opponents:
        if sheet.overcome:
            continue
        for number, threat in enumerate(sheet.threats, 1):
            if threat["consequences"]:
                landing.append(FollowUp("threat", sheet.handle, str(number), land=True))
    if landing:
        return landing
    return [FollowUp("threat", foe.handle, land=True) for foe in who.foes if foe.name in pending]


def _first_complete(due: Sequence[Due]) -> int | None:
    """Return the number of the first Consequence whose statuses all have tiers."""
    for each in due:
        effects = readings_by_name(each["markup"], each["challenge"])[0].effects
        if not any(effect.lacks_tier for effect in effects):
            return each["number"]
    return None
