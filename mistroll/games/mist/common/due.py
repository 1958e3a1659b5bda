"""The effect of an action on pending Threats, and the numbered Consequences that come due.

Most rolls meet no Consequence, so the reader is imported only when there is one to read.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.results import Due, DueThreat, RollInputs, Threatened
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.kinds import Fellowship
from mistroll.games.mist.sheets.markup import BEARERS, Threat, unmarked
from mistroll.games.mist.sheets.sheet import MistSheet

if TYPE_CHECKING:
    from mistroll.games.mist.reading.cast import Cast
    from mistroll.games.mist.reading.meaning import Effect
    from mistroll.games.mist.reading.reader import Reading


class Numbered(NamedTuple):
    """One choice of a due Consequence."""

    threat: DueThreat
    due: Due
    text: str  # of the whole Consequence
    choice: int  # its place among the Consequence's readings


def pending(state: MistState, sheets: Iterable[MistSheet], shift: int = 0) -> list[DueThreat]:
    threats = []
    for sheet in sheets:
        if threat := state.threat(sheet.id):
            threats.append(due_from(sheet, threat, shift))
    return threats


def due_from(sheet: MistSheet, threat: Threat, shift: int = 0) -> DueThreat:
    return {
        "name": threat["name"],
        "description": threat["description"],
        "consequences": threat["consequences"],
        "challenge": sheet.name,
        "handle": sheet.handle,
        "sheet": sheet.id,
        "shift": shift,
    }


def threatening(who: Participants, state: MistState, inputs: RollInputs) -> list[DueThreat]:
    """Return the Threats that come due if the action has Consequences."""
    shift = inputs["consequence_shift"]
    theirs = pending(state, _standing(who, who.opponents), shift)
    if inputs["ignore_threat"] and not theirs:
        theirs = pending(state, who.foes, shift)
    return theirs + pending(state, who.scenes, shift)


def conclude(
    who: Participants, state: MistState, inputs: RollInputs, consequences: bool
) -> Threatened:
    """Bring the Threats due if there are Consequences, or else avert the Threats that were met."""
    if consequences:
        return bring_due(who, state, threatening(who, state, inputs), inputs["consequence_shift"])
    met = pending(state, [*_standing(who, who.challenges), *who.scenes])
    for threat in met:
        state.set_threat(threat["sheet"], None)
    _set_group_due(who, state, [])
    averted = [threat["challenge"] for threat in met]
    return {"threats": [], "due": [], "averted": averted, "pending": _pending_foes(who, state)}


def bring_due(
    who: Participants, state: MistState, threats: list[DueThreat], shift: int
) -> Threatened:
    """Make the Threats' Consequences due, or the sheets' general ones if the Threats have none."""
    for threat in threats:
        if (still := state.threat(threat["sheet"])) and still["name"] == threat["name"]:
            state.set_threat(threat["sheet"], None)
    has_own = any(threat["consequences"] for threat in threats)
    general = _general_consequences(who.opponents, shift)
    if not general:
        general = _general_consequences(who.scenes, shift)
    _set_group_due(who, state, threats if has_own else general)
    due = due_for(state, who.key)
    return {"threats": threats, "due": due, "averted": [], "pending": _pending_foes(who, state)}


def numbered(threats: Sequence[DueThreat]) -> list[Numbered]:
    """Return each choice of the Threats' Consequences, in the order of their numbers."""
    found: list[Numbered] = []
    for threat in threats:
        for text in threat["consequences"]:
            for choice, reading in enumerate(readings_by_name(text, threat["challenge"])):
                due = _describe_due(len(found) + 1, threat, reading)
                found.append(Numbered(threat, due, text, choice))
    return found


def readings_by_name(text: str, foe: str) -> "list[Reading]":
    from mistroll.games.mist.reading.reader import read_by_name

    return read_by_name(text, foe)


def narration_of(text: str, foe: str) -> str:
    from mistroll.games.mist.reading.narration import narration_in

    return narration_in(text, foe)


def cast_of(who: Participants, owner: MistSheet) -> "Cast":
    """Return the cast of a Consequence of `owner` that the roll's hero takes."""
    from mistroll.games.mist.reading.cast import Cast, member_of

    fellowships = [ally for ally in who.allies if isinstance(ally, Fellowship)]
    hero = member_of(who.hero, *fellowships) if who.hero else None
    scene = member_of(who.scene) if who.scene else None
    placed = {sheet.id for sheet in (owner, who.hero, who.scene, *fellowships) if sheet}
    others = [member_of(sheet) for sheet in who.reach if sheet.id not in placed]
    return Cast(who.rules, member_of(owner), hero, scene, others, who.offstage)


def effects_in(who: Participants, owner: MistSheet, texts: Sequence[str]) -> "list[Effect]":
    """Return every Effect that some Consequences of `owner` could have."""
    if not texts:
        return []
    from mistroll.games.mist.reading.reader import read_consequence

    cast = cast_of(who, owner)
    readings = [reading for text in texts for reading in read_consequence(text, cast)]
    groups = [group for each in readings for group in (each.effects, *each.options)]
    return [effect for group in groups for effect in group]


def located(who: Participants, threat: DueThreat) -> DueThreat:
    """Return a Threat that comes due, with the bearers that only the sheets can determine."""
    bearers = {}
    for owner in (sheet for sheet in who.reach if sheet.id == threat["sheet"]):
        names = {"foe": owner.name, "scene": who.scene.name if who.scene else ""}
        for effect in effects_in(who, owner, threat["consequences"]):
            bearer = effect.bearer
            if bearer.role == "sheet" and len(bearer.members) == 1:
                bearers[effect.sign + effect.name] = bearer.members[0].name
            elif names.get(bearer.role) and not effect.is_stated and effect.verb != "add":
                bearers[effect.sign + effect.name] = names[bearer.role]
    return threat | {"opposing": bearers}


def due_for(state: MistState, hero: str) -> list[Due]:
    """Return the due Consequences that the hero has not taken yet."""
    taken = state.taken(hero)
    return [each.due for each in numbered(state.due(hero)) if each.due["number"] not in taken]


def still_open(state: MistState, hero: str) -> list[Due]:
    """Return the Consequences that came due since the hero last took one."""
    return [each.due for each in numbered(state.due(hero)) if not each.threat.get("met")]


def _set_group_due(who: Participants, state: MistState, threats: list[DueThreat]) -> None:
    due = [located(who, threat) for threat in threats]
    for hero in {who.key, *state.group(who.key)}:
        state.set_due(hero, due)


def _general_consequences(sheets: Sequence[MistSheet], shift: int) -> list[DueThreat]:
    threats = []
    for sheet in sheets:
        if general := sheet.data.get("consequences"):
            unnamed: Threat = {"name": "", "description": None, "consequences": general}
            threats.append(due_from(sheet, unnamed, shift))
    return threats


def _standing(who: Participants, sheets: Sequence[MistSheet]) -> list[MistSheet]:
    """Return the sheets that can still threaten. In a scene, an overcome foe cannot."""
    return [sheet for sheet in sheets if not (who.scene and sheet.overcome)]


def _pending_foes(who: Participants, state: MistState) -> list[str]:
    return [threat["challenge"] for threat in pending(state, who.foes)]


def _describe_due(number: int, threat: DueThreat, reading: "Reading") -> Due:
    bearers = (_bearer_in_words(threat, effect) for effect in reading.effects)
    return {
        "number": number,
        "text": unmarked(reading.markup),
        "markup": reading.markup,
        "challenge": threat["challenge"],
        "threat": threat["name"] or None,
        "lands_on": list(dict.fromkeys(name for name in bearers if name)),
    }


def _bearer_in_words(threat: DueThreat, effect: "Effect") -> str:
    """Return who gets an Effect, in words, or "" for the acting hero."""
    role = effect.bearer.role
    known = threat.get("opposing", {}).get(effect.sign + effect.name)
    if known and (role in ("sheet", "unclear") or not effect.is_stated):
        return known
    if effect.verb == "add":
        return ""
    named = {"hero": "", "foe": threat["challenge"], "sheet": "unclear", "unclear": "unclear"}
    return (BEARERS | named)[role]
