"""Threats: what a challenge is about to do, should the heroes let it."""

from mistroll.dice.source import Dice
from mistroll.errors import Refusal, follow_up
from mistroll.games.mist.results import Threat, ThreatResult
from mistroll.games.mist.sheet import MistSheet
from mistroll.games.mist.state import MistState
from mistroll.model.results import Result
from mistroll.model.sheet import name_of
from mistroll.model.state import State
from mistroll.names import counted, fits, pick


def establish(
    challenge: MistSheet, stored: State, typed: str | None, dice: Dice
) -> Result[ThreatResult]:
    threat = _choose(challenge, typed and challenge.unqualified(typed), dice)
    state = MistState(stored)
    replaced = state.threat(challenge.id)
    state.set_threat(challenge.id, threat)
    return Result(
        {"action": None, "hero": None, "challenge": challenge.name, "threat": threat},
        state=state.changes,
        notes=[f"It replaces '{replaced['name']}'."] if replaced and replaced != threat else [],
        follow_ups=[follow_up("detailed", challenges=challenge.handle)],
    )


def names_threat(challenge: MistSheet, typed: str) -> bool:
    return typed.isdecimal() or bool(fits(challenge.unqualified(typed), challenge.threats, name_of))


def _choose(challenge: MistSheet, typed: str | None, dice: Dice) -> Threat:
    threats = challenge.threats
    if not threats:
        raise Refusal(f"{challenge.name} has no Threats. Add some under 'threats:' on its sheet.")
    if typed is None:
        return threats[dice.roll(len(threats)) - 1]
    if not (typed.isdecimal() and len(typed) < 10) or typed in map(name_of, threats):
        return pick(typed, threats, f"Threat of {challenge.name}", name_of)
    if not 1 <= int(typed) <= len(threats):
        count = counted(len(threats), "Threat")
        raise Refusal(f"{challenge.name} has {count}, so there is no number {typed}. Count from 1.")
    return threats[int(typed) - 1]
