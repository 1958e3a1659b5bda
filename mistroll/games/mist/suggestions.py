"""The commands that are likely to come next."""

from collections.abc import Iterable, Iterator

from mistroll.errors import FollowUp, Value, follow_up
from mistroll.games.mist.held import Limit
from mistroll.games.mist.markup import marked_in
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.results import DueThreat
from mistroll.games.mist.sheet import MistSheet
from mistroll.games.mist.statuses import built_in, has_tier, side_of
from mistroll.model.shapes import TOP_TIER
from mistroll.names import fold, split_sign


def for_hero(who: Participants, command: str, **fields: Value) -> FollowUp:
    return follow_up(command, hero=who.hero.handle if who.hero else None, **fields)


def spending(who: Participants, power: int) -> list[FollowUp]:
    """A status that presses on a limit where there is one, and else something for the hero."""
    if not power:
        return []
    tier = min(power, TOP_TIER)
    for sheet in who.challenges:
        limits = [each for each in sheet.limits if each.can_overcome]
        if limits and not (sheet.template or sheet.overcome):
            name = _status_for(sheet, max(limits, key=lambda limit: limit.tier))
            sign = "" if side_of("", name) is False else "-"
            on = sheet.handle if who.challenges[1:] else None
            return [for_hero(who, "spend", statuses=f"{sign}{name}-{tier}", on=on)]
    if who.hero and not who.hero.template:
        return [for_hero(who, "spend", statuses=f"prepared-{tier}")]
    return [for_hero(who, "spend", discoveries="a valuable detail")]


def facing(who: Participants, threats: Iterable[DueThreat]) -> list[FollowUp]:
    """A `suffer` and a `reaction` for each tag or status in the Threats' Consequences."""
    return [each for pair in _pairs(who, threats) for each in pair] or [for_hero(who, "reaction")]


def suffering(who: Participants, threats: Iterable[DueThreat]) -> list[FollowUp]:
    return [suffer for suffer, _ in _pairs(who, threats)]


def _pairs(who: Participants, threats: Iterable[DueThreat]) -> list[tuple[FollowUp, FollowUp]]:
    told = [(threat["handle"], prose) for threat in threats for prose in threat["consequences"]]
    return [pair for each in told for pair in _pairs_in(who, *each)]


def _pairs_in(who: Participants, challenge: str, prose: str) -> Iterator[tuple[FollowUp, FollowUp]]:
    for marked in marked_in(prose):
        if marked.kind == "limit" or marked.name.startswith("--") or (marked.tier or 0) > TOP_TIER:
            continue
        if marked.kind == "status":
            typed, fields = f"{marked.name}-{marked.tier or 1}", ("statuses", "suffer")
        else:
            typed = f"-{marked.name}" if marked.kind == "weakness" else marked.name
            like_a_status = has_tier(typed) or side_of("", typed.lstrip("+-")) is not None
            fields = "tags", "suffer_tags" if like_a_status else "suffer"
        theirs = side_of(*split_sign(marked.name)) and who.challenges[1:]
        on = challenge if theirs and marked.kind != "weakness" else None
        yield (
            for_hero(who, "suffer", **{fields[0]: typed}, on=on),
            for_hero(who, "reaction", **{fields[1]: typed}, on=on),
        )


def _status_for(sheet: MistSheet, limit: Limit) -> str:
    held = [status.name for status in sheet.statuses if status.good is False]
    start = fold(limit.name)[:3]
    common = [name for name, good in built_in().items() if name.startswith(start) and not good]
    options = (*held, "wounded", *limit.by, *common, limit.name)
    return next(name for name in options if limit.is_fed_by(name))
