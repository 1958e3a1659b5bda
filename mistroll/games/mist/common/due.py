"""The effect of an action on pending Threats, and the numbered Consequences that come due."""

from collections.abc import Iterable, Sequence

from mistroll.games.mist.common.participants import Participants, tags_of
from mistroll.games.mist.common.results import Due, DueThreat, RollInputs, Threatened
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.cues import UNCLEAR, Alternative, read_consequence
from mistroll.games.mist.sheets.markup import BEARERS, Marked, Threat, marked_in, unmarked
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.names import fold, split_sign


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


def numbered(threats: Sequence[DueThreat]) -> list[tuple[DueThreat, Due, list[Marked]]]:
    """Return each alternative of the Threats' Consequences, with its Threat and its Effects."""
    found: list[tuple[DueThreat, Due, list[Marked]]] = []
    for threat in threats:
        for prose in threat["consequences"]:
            for piece in read_consequence(prose, threat["challenge"]):
                due = _describe_due(len(found) + 1, threat, piece)
                found.append((threat, due, piece.marks))
    return found


def opposing_bearer(who: Participants, owner: MistSheet, mark: Marked) -> MistSheet | None:
    """Return the sheet that gets a mark with no prefix or cue, or None if the hero gets it."""
    sign, name = split_sign(mark.name)
    if mark.kind == "weakness":
        sign = "-"
    good = who.rules.side_of(sign, name)
    if mark.kind != "status":
        is_held = any(tag.good and fold(tag.name) == fold(name) for tag in tags_of(who.friends))
        return owner if good and not is_held else None
    if good is None and (held := owner.status(name)):
        good = held.good
    for sheet in (owner, *who.scenes):
        if sheet.has_clock(name):
            return sheet
    return owner if good else None


def located(who: Participants, threat: DueThreat) -> DueThreat:
    """Return a Threat that comes due, with the bearers that only the sheets can determine."""
    owners = [sheet for sheet in who.reach if sheet.id == threat["sheet"]]
    marks = [mark for prose in threat["consequences"] for mark in marked_in(prose)]
    bearers = {mark.name: opposing_bearer(who, owner, mark) for owner in owners for mark in marks}
    return threat | {"opposing": {name: sheet.name for name, sheet in bearers.items() if sheet}}


def due_for(state: MistState, hero: str) -> list[Due]:
    """Return the due Consequences that the hero has not taken yet."""
    taken = state.taken(hero)
    return [due for _, due, _ in numbered(state.due(hero)) if due["number"] not in taken]


def still_open(state: MistState, hero: str) -> list[Due]:
    """Return the Consequences that came due since the hero last took one."""
    return [due for threat, due, _ in numbered(state.due(hero)) if not threat.get("met")]


def _set_group_due(who: Participants, state: MistState, threats: list[DueThreat]) -> None:
    for hero in {who.key, *state.group(who.key)}:
        state.set_due(hero, [located(who, threat) for threat in threats])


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


def _describe_due(number: int, threat: DueThreat, piece: Alternative) -> Due:
    bearers = (_bearer_in_words(threat, mark) for mark in piece.marks)
    return {
        "number": number,
        "text": unmarked(piece.markup),
        "markup": piece.markup,
        "challenge": threat["challenge"],
        "threat": threat["name"] or None,
        "lands_on": list(dict.fromkeys(name for name in bearers if name)),
    }


def _bearer_in_words(threat: DueThreat, mark: Marked) -> str:
    """Return who gets a mark's Effect, in words, or "" for the acting hero."""
    if mark.bearer:
        named = {"hero": "", "foe": threat["challenge"], UNCLEAR: UNCLEAR}
        return named.get(mark.bearer, BEARERS.get(mark.bearer, ""))
    if mark.verb:
        return ""
    return threat.get("opposing", {}).get(mark.name, "")
