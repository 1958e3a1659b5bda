"""The commands that are likely to come next, ready to paste."""

from collections.abc import Iterable, Iterator

from mistroll.games.mist.markup import marked_in
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.sheet import Limit, MistSheet
from mistroll.games.mist.statuses import built_in, has_tier, side_of
from mistroll.model.results import Facts
from mistroll.model.shapes import TOP_TIER
from mistroll.names import fold, split_sign
from mistroll.quoting import command_line


def follow_up(who: Participants, command: str, *flags: str) -> str:
    return command_line(command, *(("-H", who.hero.handle) if who.hero else ()), *flags)


def spending(who: Participants, power: int) -> list[str]:
    """A status that presses on a limit where there is one, and else something for the hero."""
    if not power:
        return []
    tier = min(power, TOP_TIER)
    for sheet in who.challenges:
        limits = [each for each in sheet.limits if each.can_overcome]
        if limits and not (sheet.template or sheet.overcome):
            name = _status_for(sheet, max(limits, key=lambda limit: limit.tier))
            sign = "" if side_of("", name) is False else "-"
            bearer = ("--on", sheet.handle) if who.challenges[1:] else ()
            return [follow_up(who, "spend", "-s", f"{sign}{name}-{tier}", *bearer)]
    if who.hero and not who.hero.template:
        return [follow_up(who, "spend", "-s", f"prepared-{tier}")]
    return [follow_up(who, "spend", "--discover", "a valuable detail")]


def facing(who: Participants, threats: Iterable[Facts]) -> list[str]:
    """A `suffer` and a `reaction` line for each tag or status in the Threats' Consequences."""
    return [line for pair in _pairs(who, threats) for line in pair] or [follow_up(who, "reaction")]


def suffering(who: Participants, threats: Iterable[Facts]) -> list[str]:
    return [suffer for suffer, _ in _pairs(who, threats)]


def _pairs(who: Participants, threats: Iterable[Facts]) -> list[tuple[str, str]]:
    told = [(threat["handle"], prose) for threat in threats for prose in threat["consequences"]]
    return list(dict.fromkeys(pair for each in told for pair in _lines_for(who, *each)))


def _lines_for(who: Participants, challenge: str, prose: str) -> Iterator[tuple[str, str]]:
    for marked in marked_in(prose):
        if marked.kind == "limit" or marked.name.startswith("--") or (marked.tier or 0) > TOP_TIER:
            continue
        if marked.kind == "status":
            typed, flags = f"{marked.name}-{marked.tier or 1}", ("-s", "--suffer")
        else:
            typed = f"-{marked.name}" if marked.kind == "weakness" else marked.name
            like_a_status = has_tier(typed) or side_of("", typed.lstrip("+-")) is not None
            flags = "-t", "--suffer-tag" if like_a_status else "--suffer"
        theirs = side_of(*split_sign(marked.name)) and who.challenges[1:]
        bearer = ("--on", challenge) if theirs and marked.kind != "weakness" else ()
        yield (
            follow_up(who, "suffer", flags[0], typed, *bearer),
            follow_up(who, "reaction", flags[1], typed, *bearer),
        )


def _status_for(sheet: MistSheet, limit: Limit) -> str:
    held = [status.name for status in sheet.statuses if status.good is False]
    start = fold(limit.name)[:3]
    common = [name for name, good in built_in().items() if name.startswith(start) and not good]
    options = (*held, "wounded", *limit.by, *common, limit.name)
    return next(name for name in options if limit.is_fed_by(name))
