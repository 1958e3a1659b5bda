"""Loads what the players can see, and what a hero's page offers."""

import json
from collections.abc import Mapping, Sequence
from itertools import islice, takewhile
from typing import Any, Literal, NamedTuple, TypedDict
from zlib import crc32

from mistroll.catalog import secrets_now
from mistroll.engine.transaction import Transaction
from mistroll.engine.waiting import Proposal, Waiting
from mistroll.features.journal import log
from mistroll.features.sheets.inspection import own_sheets
from mistroll.features.tables.finding import Tables
from mistroll.games.mist.common.due import numbered
from mistroll.games.mist.common.loading import Loader, running
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.state import MistState, UnspentPower
from mistroll.games.mist.hiding.rules import due_for_players
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.games.mist.sheets.sheet import MistSheet, public_handle
from mistroll.model.hiding import Audience, Secrets
from mistroll.names import fold
from mistroll.players.bearers import UNSEEN_WORD, Bearer, bearer, unseen_bearer
from mistroll.players.rules import Choice, Group, choices_on, choices_to_borrow, own_choices

# How far back the journal is read for the latest results.
LAST_LINES = 100


class Party(NamedTuple):
    heroes: list[Hero]
    friends: list[MistSheet]  # the heroes and their fellowships
    audience: Audience


class Offer(TypedDict):
    """A due Consequence. `foe` is the handle of its owner, if that is a foe on the board."""

    number: int
    text: str
    markup: str
    shift: int  # the tiers that Might adds to its statuses
    foe: str | None


class Companion(TypedDict):
    """A hero of the campaign. To borrow one of `lends`, a roll has `handle` among its `allies`."""

    name: str
    handle: str
    statuses: dict[str, dict[str, Any]]
    overcome: bool
    is_present: bool  # the hero is in the running scene, or no scene is running
    lends: list[Choice]


class LastProposal(TypedDict):
    """What became of the latest proposal. An "unplayable" one is still waiting."""

    proposal: Proposal | None
    fate: Literal["approved", "changed", "declined", "undone", "unplayable"]
    reason: str


class Options(TypedDict):
    """What a hero can do now. `in_reach` is by the handle of each other sheet, or "scene"."""

    groups: list[Group]
    in_reach: dict[str, list[Choice]]
    power: int
    due: list[Offer]
    can_push: bool
    lessening: int  # the Power that a reaction has left for lessening Consequences
    overcome: bool
    party: list[Companion]
    rolls_wait: bool  # whether a roll waits for the Narrator


def party(transaction: Transaction) -> Party:
    """Return the campaign's heroes, and the sheets and names that players can and cannot see."""
    loader = Loader(transaction)
    stage = loader.stage
    on_stage = [*stage.members, stage.scene] if stage else []
    secrets = secrets_now(transaction)
    sheets = {sheet.id: sheet for sheet in (*own_sheets(transaction), *on_stage)}.values()
    heroes = [each for each in sheets if isinstance(each, Hero) and not each.template]
    heroes = [hero for hero in heroes if not (stage and hero.id in (e.id for e in stage.foes))]
    friends = [*heroes, *filter(None, map(loader.fellowship, heroes))]
    in_view = [sheet for sheet in on_stage if not secrets.hides_sheet(sheet.name)]
    seen = [*friends, *in_view, *on_stage[-1:]]
    files = frozenset(transaction.paths.path_of(sheet.id) for sheet in seen)
    unseen = {sheet.id: _unseen_on(transaction, sheet, secrets) for sheet in seen}
    handles = {sheet.handle for sheet in friends}
    handles |= {public_handle(e.handle, e.name) for e in seen if e not in friends}
    return Party(heroes, friends, Audience(files, secrets, unseen, sorted(handles)))


def _unseen_on(transaction: Transaction, sheet: MistSheet, secrets: Secrets) -> frozenset[str]:
    """Return the folded names on a sheet that find nothing for a player."""
    names = secrets.held_by(sheet.name)
    for member in transaction.members_named(sheet, sheet.hideable_members(), {}):
        if member.sheet is None or secrets.hides_sheet(member.sheet.name):
            names.add(fold(member.written))
    return frozenset(names)


def options(transaction: Transaction, hero_id: str | None, heroes: Sequence[Hero]) -> Options:
    loader = Loader(transaction)
    who = loader.around(loader.recall_hero(hero_id) if hero_id else None, ())
    state = loader.state
    others = [each for each in who.reach if each is not who.hero]
    pool = state.for_effects(who.key) if hero_id else None
    reaction = state.for_lessening(who.key) if hero_id else None
    return {
        "groups": own_choices(who, state),
        "in_reach": {
            SCENE if e is who.scene else e.handle: choices_on(who, state, e) for e in others
        },
        "power": pool["power"] if pool else 0,
        "due": _offers(state, who, secrets_now(transaction)) if hero_id else [],
        "can_push": bool(hero_id and state.pushable(who.key)),
        "lessening": reaction["power"] if reaction else 0,
        "overcome": bool(who.hero and who.hero.overcome),
        "party": [_companion(loader, who, hero) for hero in heroes],
        "rolls_wait": loader.rules.approve_rolls,
    }


def _offers(state: MistState, who: Participants, secrets: Secrets) -> list[Offer]:
    handles = {foe.id: foe.handle for foe in who.foes}
    offers = []
    for threat, due, *_ in numbered(state.due(who.key)):
        if not threat.get("met"):
            shown = due_for_players(due, secrets)
            offer = Offer(
                number=due["number"],
                text=shown["text"],
                markup=shown["markup"],
                shift=threat["shift"],
                foe=handles.get(threat["sheet"]),
            )
            offers.append(offer)
    return offers


def _companion(loader: Loader, who: Participants, hero: Hero) -> Companion:
    stage = loader.stage
    can_lend = who.hero is not None and hero.id != who.key
    return Companion(
        name=hero.name,
        handle=hero.handle,
        statuses=hero.summary()["statuses"],
        overcome=hero.overcome,
        is_present=stage is None or any(each.id == hero.id for each in stage.heroes),
        lends=choices_to_borrow(who, loader.state, hero) if can_lend else [],
    )


def unseen_targets(transaction: Transaction, hero_id: str) -> dict[str, str]:
    """Return the ids of the foes off the board that the hero's Power was won against, by word."""
    pool = MistState(transaction.state).for_effects(hero_id)
    targets = pool["seats"].get("challenge", []) if pool else []
    unseen = {}
    for number, sheet_id in enumerate((e for e in targets if not transaction.has(e)), 1):
        word = UNSEEN_WORD if number == 1 else f"{UNSEEN_WORD}-{number}"
        unseen[word] = sheet_id
    return unseen


def bearers(transaction: Transaction, hero_id: str, board: Mapping[str, Any]) -> list[Bearer]:
    """Return whoever the hero's Power can be spent on, the foes that it was won against first."""
    loader = Loader(transaction)
    pool = loader.state.for_effects(hero_id)
    if pool is None:
        return []
    who = loader.around(loader.recall_hero(hero_id), ())
    targets = pool["seats"].get("challenge", [])
    found = list(map(unseen_bearer, unseen_targets(transaction, hero_id)))
    for sheet in (*who.foes, *who.friends, *who.party, *who.scenes):
        found.append(bearer(who, sheet, board, is_target=sheet.id in targets))
    return sorted(found, key=lambda each: not each["is_target"])


def is_in_a_group(transaction: Transaction, hero_id: str) -> bool:
    """Return whether the hero acted together with others who have not reacted yet."""
    return any(each != hero_id for each in MistState(transaction.state).group(hero_id))


def stamp(transaction: Transaction, hero: Hero) -> str:
    """Return a checksum of what a hero's requests answer. No hidden name or text goes into it."""
    state = MistState(transaction.state)
    scene = running(transaction)
    due = []
    for threat in state.due(hero.id):
        words = threat["consequences"] if transaction.has(threat["sheet"]) else None
        due.append([words, len(threat["consequences"]), threat.get("met")])
    # The stored Power is read, because another hero's action lets a reaction's Power lapse.
    pools = transaction.state.get(f"purses:{hero.id}", list[UnspentPower]) or []
    action = state.actions().get(hero.id)
    own = [
        Waiting(transaction).steps(hero.handle),
        scene and scene["sheet"],
        due,
        state.taken(hero.id),
        [pool["power"] for pool in pools],
        action and action["number"],
        state.pushable(hero.id) is not None,
    ]
    return f"{crc32(json.dumps(own).encode()):08x}"


def last_proposal(transaction: Transaction, hero: Hero) -> LastProposal | None:
    """Return the Narrator's answer to the hero's latest proposal, as `undo` and `amend` left it."""
    answer = Waiting(transaction).answered.get(hero.handle)
    if answer is None:
        return None
    proposal = answer["proposal"]
    last = LastProposal(proposal=proposal, fate=answer["fate"], reason=answer["reason"])
    if proposal is None or answer["fate"] == "declined":
        return last
    before = answer["journal_lines"]
    if transaction.records.summary.lines > before + LAST_LINES:
        return None
    for line in takewhile(lambda each: each.number > before, log.newest_first(transaction)):
        report = line.record["report"]
        if (report["by"], report["command"]) == (proposal["hero"], proposal["command"]):
            # `amend` puts its line after the approved one and the one that cancels it.
            is_amended = line.number > before + 2
            return last | {"fate": "changed"} if is_amended else last
    return last | {"fate": "undone"}


def latest_results(transaction: Transaction) -> list[dict[str, Any]]:
    """Return the latest rolls and Effects of play, newest first. `mark` is the Narrator's own."""
    reports = (line.record["report"] for line in islice(log.newest_first(transaction), LAST_LINES))
    played = (e for e in reports if e["system"] == "mist" and e.keys() & {"factors", "effects"})
    return [each for each in played if each["command"] != "mark"]


def table_names(transaction: Transaction) -> dict[str, str]:
    """Return the names of the tables that a seat's transaction can draw from, by handle."""
    return {table.handle: table.name for table in Tables(transaction).offered}
