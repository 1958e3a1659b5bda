"""Threats: what a challenge is about to do unless the heroes prevent it."""

from mistroll.dice.source import Dice
from mistroll.errors import FollowUp, Refusal
from mistroll.games.mist.common.due import due_for, due_from, located, numbered
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.results import ThreatResult
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.common.suggestions import facing
from mistroll.games.mist.sheets.kinds import Hero, Scene
from mistroll.games.mist.sheets.markup import Threat, unmarked
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.results import Result
from mistroll.model.sheet import name_of
from mistroll.model.state import State
from mistroll.names import fits, pick
from mistroll.phrases import counted


def establish(
    challenge: MistSheet,
    stored: State,
    typed: str | None,
    dice: Dice,
    aim: Hero | None,
    up: Hero | None,
) -> Result[ThreatResult]:
    """Make a Threat pending. `up` is the hero likely to face it, named in the follow-up."""
    state = MistState(stored)
    threat = _choose_threat(challenge, typed, dice)
    replaced = state.threat(challenge.id)
    notes = []
    if replaced and replaced != threat and (was := unmarked(replaced["name"])):
        notes.append(f"It replaces '{was}'.")
    state.set_threat(challenge.id, threat, aim.id if aim else None)
    target = None if isinstance(challenge, Scene) else challenge.handle
    return Result(
        _pending_result(challenge, threat) | {"aimed_at": aim.name if aim else None},
        state=state.changes,
        notes=notes,
        follow_ups=[FollowUp("detailed", hero=up.handle if up else None, challenge=target)],
    )


def land(
    challenge: MistSheet, stored: State, typed: str | None, dice: Dice, who: Participants
) -> Result[ThreatResult]:
    """Bring the named or pending Threat due now. Consequences already due keep their numbers."""
    state = MistState(stored)
    threat = _choose_threat(challenge, typed, dice) if typed else _pending_threat(challenge, state)
    if threat == state.threat(challenge.id):
        state.set_threat(challenge.id, None)
    has_due = bool(due_for(state, who.key))
    earlier = state.due(who.key) if has_due else []
    taken = state.taken(who.key) if has_due else []
    landed = located(who, due_from(challenge, threat))
    state.set_due(who.key, [*earlier, landed], taken)
    state.follow(who)
    due = due_for(state, who.key)
    earlier_count = len(numbered(earlier))
    newly_due = [each for each in due if each["number"] > earlier_count]
    return Result(
        _pending_result(challenge, threat)
        | {"fate": "landed", "aimed_at": who.hero_name, "due": due},
        state=state.changes,
        follow_ups=facing(who, newly_due),
    )


def drop(challenge: MistSheet, stored: State) -> Result[ThreatResult]:
    state = MistState(stored)
    facts = _pending_result(challenge, _pending_threat(challenge, state))
    state.set_threat(challenge.id, None)
    return Result(facts | {"fate": "dropped"}, state=state.changes)


def names_threat(challenge: MistSheet, typed: str) -> bool:
    return typed.isdecimal() or bool(fits(challenge.unqualified(typed), challenge.threats, name_of))


def _pending_threat(challenge: MistSheet, state: MistState) -> Threat:
    if threat := state.threat(challenge.id):
        return threat
    raise Refusal(f"{challenge.name} has no pending Threat. Establish one first, or name it.")


def _pending_result(challenge: MistSheet, threat: Threat) -> ThreatResult:
    return {
        "action": None,
        "hero": None,
        "challenge": challenge.name,
        "threat": threat,
        "fate": "pending",
        "aimed_at": None,
        "due": [],
    }


def _choose_threat(challenge: MistSheet, typed: str | None, dice: Dice) -> Threat:
    threats = challenge.threats
    if typed:
        typed = challenge.unqualified(typed)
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
