"""The exact odds of a roll at each Power, and of a fight that repeats one Detailed action.

Every action marks one of two tracks of six boxes, so there are few states and no state repeats.
The probability of each state can therefore be carried forward action by action.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from typing import Literal, TypedDict

from mistroll.dice.odds import chances
from mistroll.dice.source import Dice
from mistroll.errors import Refusal
from mistroll.games.mist.actions.judge import Terms, notes_on_odds
from mistroll.games.mist.actions.power import Invoked, in_card_order
from mistroll.games.mist.actions.rolling import Framing, Prospects, inputs_of, prospects
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.results import RollInputs
from mistroll.games.mist.effects.ledger import NamedLimit
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.statuses import Limit, with_tier
from mistroll.model.results import Report, Result
from mistroll.model.shapes import TOP_TIER, stack
from mistroll.names import split_sign
from mistroll.phrases import listed

LISTED_POWERS = range(-6, 11)
Track = tuple[int, ...]


class OddsTable(Report):
    untrained: bool
    table: list[Prospects]


class Harm(TypedDict):
    name: str
    tier: int
    marks: list[int]
    limit: int


class ForecastResult(RollInputs):
    limit: NamedLimit
    suffer: Harm
    win: float
    win_exactly: str
    mean_actions: float
    actions: dict[str, float]


class Estimate(TypedDict):
    power: int
    win: float
    mean_actions: float
    hero_falls: float  # the share of fights in which at least one hero is overcome
    unfinished: float  # the share of fights that were stopped for their length, and are not won


class PowerLost(TypedDict):
    name: str  # the hero's
    power: int


class ForecastFoe(TypedDict):
    name: str
    limit: str | None  # the limit that the heroes press, or None if the foe cannot be overcome
    harms: bool
    tag: str | None  # the tag, status and Might that count against the heroes
    status: str | None
    might: str | None
    takes_away: list[PowerLost]


Difficulty = Literal["easy", "fair", "hard", "deadly", "endless"]
Frequency = Literal["almost never", "rarely", "sometimes", "usually"]


class Verdict(TypedDict):
    """One row of a scene's forecast, in words."""

    power: int
    win: float
    difficulty: Difficulty
    hero_falls: Frequency


class SceneForecast(Report):
    scene: str
    heroes: list[str]
    foes: list[ForecastFoe]
    suffer: str | None
    reaction: int | None
    fights: int
    rows: list[Estimate]
    verdict: Verdict


def forecast(
    who: Participants, invoked: Invoked, framing: Framing, limit_name: str | None, suffered: str
) -> Result[ForecastResult]:
    if any(each.burned for each in invoked.tags):
        raise Refusal("A forecast repeats one action, and a tag can burn only once. Use --tag.")
    invoked = in_card_order(who, invoked)
    for factor in invoked.tags:
        if factor.tag and factor.tag.used_once:
            raise Refusal(
                f"A forecast repeats one action, and '{factor.name}' is single-use. Leave it out."
            )
    owner, limit, most = _pressed_limit(who, limit_name)
    name, tier, marks = suffered_status(who, suffered)
    hero_limit = who.hero.limit if who.hero else who.rules.hero_limit
    if max(marks, default=0) >= hero_limit or (who.hero and who.hero.overcome):
        raise Refusal(f"{who.hero_name} is overcome already. Reduce that status first.")
    win, lengths = _fight_odds(
        invoked, (tuple(limit.marks), marks), (most, hero_limit), tier, who.rules
    )
    facts: ForecastResult = {
        **inputs_of(who, invoked, framing, Terms("detailed", who.rules)),
        "limit": {"sheet": owner, "name": limit.name, **limit.summary(), "features": []},
        "suffer": {"name": name, "tier": tier, "marks": list(marks), "limit": hero_limit},
        "win": float(win),
        "win_exactly": str(win),
        "mean_actions": float(sum(length * chance for length, chance in lengths.items())),
        "actions": {str(length): float(chance) for length, chance in lengths.items()},
    }
    notes = notes_on_odds(who.rules)
    return Result(facts, warnings=invoked.warnings, notes=notes)


@cache
def marked(track: Track, tier: int) -> Track:
    if not tier:
        return track
    return tuple(stack(list(track), tier))


def suffered_status(who: Participants, typed: str) -> tuple[str, int, Track]:
    sign, rest = split_sign(typed)
    name, tier = with_tier(rest)
    if tier is None:
        raise Refusal(f"--suffer needs a status with a tier, such as wounded-2, not '{typed}'.")
    held = who.hero.status(name) if who.hero else None
    if held and not sign:
        good = held.good
    else:
        good = who.rules.side_of(sign, name)
    if good:
        raise Refusal(
            f"'{name}' is good for the hero, so that fight cannot end. Name a bad status."
        )
    if held and not held.good:
        return name, tier, tuple(held.marks)
    return name, tier, ()


def table_of_odds(rules: HouseRules, *, untrained: bool) -> OddsTable:
    rows = [
        prospects(Terms("detailed", rules, power=power, untrained=untrained))
        for power in LISTED_POWERS
    ]
    return {"untrained": untrained, "table": rows, "notes": notes_on_odds(rules)}


def _pressed_limit(who: Participants, typed: str | None) -> tuple[str, Limit, int]:
    if len(who.opponents) != 1:
        raise Refusal("A forecast is of a fight with one challenge. Name it with --challenge.")
    sheet = who.opponents[0]
    limits = sheet.limits
    if typed is None:
        limits = [each for each in limits if each.can_overcome]
        if len(limits) != 1:
            names = "it has none"
            if limits:
                names = listed((each.name for each in limits), "or")
            raise Refusal(
                f"Say which limit of {sheet.name} to press with --limit: {names}.",
                "ambiguous",
                (each.name for each in limits),
            )
    limit = sheet.pick(typed or limits[0].name, limits, "limit", lambda each: each.name)
    if limit.most is None or limit.progress:
        if limit.most:
            why = f"'{limit.name}' is a progress limit"
        else:
            why = f"it is immune to '{limit.name}'"
        raise Refusal(f"That fight with {sheet.name} cannot end: {why}. Pick another --limit.")
    if sheet.overcome:
        raise Refusal(
            f"{sheet.name} is overcome already. Reduce its statuses, or use a fresh copy."
        )
    return sheet.name, limit, limit.most


def _fight_odds(
    invoked: Invoked,
    start: tuple[Track, Track],
    limits: tuple[int, int],
    suffered: int,
    rules: HouseRules,
) -> tuple[Fraction, dict[int, Fraction]]:
    """Return the chance that the hero wins, and the chance of each number of actions."""
    win = Fraction(0)
    lengths = defaultdict[int, Fraction](Fraction)
    length = 0
    their_limit, our_limit = limits
    states = {start: Fraction(1)}
    while states:
        length += 1
        next_states = defaultdict[tuple[Track, Track], Fraction](Fraction)
        for (theirs, ours), prior in states.items():
            helping = max((invoked.highest(helps=True), *theirs))
            hindering = max((invoked.highest(helps=False), *ours))
            power = invoked.without_statuses + helping - hindering
            for (dealt, hurt), chance in _action_odds(Terms("detailed", rules, power=power)):
                theirs_after = marked(theirs, dealt)
                ours_after = marked(ours, suffered) if hurt else ours
                won = max(theirs_after, default=0) >= their_limit
                lost = max(ours_after, default=0) >= our_limit
                if won:
                    win += prior * chance
                if won or lost:
                    lengths[length] += prior * chance
                else:
                    next_states[theirs_after, ours_after] += prior * chance
        states = next_states
    return win, lengths


@cache
def _action_odds(terms: Terms) -> list[tuple[tuple[int, bool], Fraction]]:
    """Return the chance of each pair of the tier dealt and whether there are Consequences."""

    def outcome(dice: Dice) -> tuple[int, bool]:
        roll = terms.judge(dice)
        return min(roll.to_spend, TOP_TIER), roll.outcome != "success"

    return list(chances(outcome).items())
