"""Loads what the players can see, and what a hero's page offers."""

import json
from itertools import islice
from typing import Any, NamedTuple, TypedDict
from zlib import crc32

from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.features.sheets.inspection import own_sheets
from mistroll.games.mist.common.due import numbered
from mistroll.games.mist.common.loading import Loader, running
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.hiding import Audience
from mistroll.model.requests import Request
from mistroll.players.rules import Choice, Group, choices_on, own_choices

# How far back the journal is read for the latest results.
LAST_LINES = 100


class Party(NamedTuple):
    heroes: list[Hero]
    friends: list[MistSheet]  # the heroes and their fellowships
    audience: Audience


class Offer(TypedDict):
    """A due Consequence, without its owner, who may be hidden."""

    number: int
    text: str
    markup: str
    shift: int  # the tiers that Might adds to its statuses


class Options(TypedDict):
    """What a hero can do now. `in_reach` is by the handle of each other sheet, or "scene"."""

    groups: list[Group]
    in_reach: dict[str, list[Choice]]
    power: int
    due: list[Offer]
    can_push: bool


def party(transaction: Transaction) -> Party:
    """Return the campaign's heroes, and the sheets and names that players can and cannot see."""
    loader = Loader(transaction)
    stage = loader.stage
    on_stage = [*stage.members, stage.scene] if stage else []
    hidden = transaction.hidden_names()  # Before other scenes are loaded, which hide other names.
    sheets = {sheet.id: sheet for sheet in (*own_sheets(transaction), *on_stage)}.values()
    heroes = [each for each in sheets if isinstance(each, Hero) and not each.template]
    heroes = [hero for hero in heroes if not (stage and hero.id in (e.id for e in stage.foes))]
    friends = [*heroes, *filter(None, map(loader.fellowship, heroes))]
    seen = [*friends, *(e for e in on_stage if e.name not in hidden or e is on_stage[-1])]
    files = frozenset(transaction.paths.path_of(sheet.id) for sheet in seen)
    return Party(heroes, friends, Audience(files, hidden))


def options(transaction: Transaction, hero_id: str | None) -> Options:
    loader = Loader(transaction)
    who = loader.around(loader.recall_hero(hero_id) if hero_id else None, ())
    state = loader.state
    others = [each for each in who.reach if each is not who.hero]
    pool = state.for_effects(who.key) if hero_id else None
    return {
        "groups": own_choices(who, state),
        "in_reach": {
            SCENE if e is who.scene else e.handle: choices_on(who, state, e) for e in others
        },
        "power": pool["power"] if pool else 0,
        "due": _offers(state, hero_id) if hero_id else [],
        "can_push": bool(hero_id and state.pushable(who.key)),
    }


def _offers(state: MistState, hero_id: str) -> list[Offer]:
    return [
        Offer(number=due["number"], text=due["text"], markup=due["markup"], shift=threat["shift"])
        for threat, due, *_ in numbered(state.due(hero_id))
        if not threat.get("met")
    ]


def check_target_is_seen(transaction: Transaction, hero_id: str) -> None:
    """Refuse to guess who gets an Effect when the roll's target is one that players cannot see."""
    pool = MistState(transaction.state).for_effects(hero_id)
    if pool and not all(map(transaction.has, pool["seats"].get("challenge", ()))):
        raise Refusal(
            "This Power was won against a foe who is not on the players' board. "
            "Choose who gets the Effect, or ask the Narrator to spend it."
        )


def is_in_a_group(transaction: Transaction, hero_id: str) -> bool:
    """Return whether the hero acted together with others who have not reacted yet."""
    return any(each != hero_id for each in MistState(transaction.state).group(hero_id))


def situation(transaction: Transaction, path: str, request: Request) -> int:
    """Return a checksum of what a proposal answers: the scene, a Consequence or a roll to push."""
    state = MistState(transaction.state)
    hero_id = transaction.sheet(request["hero"], "hero").id
    scene = running(transaction)
    numbers = request.get("take", ())
    due = [
        each["markup"] for _, each, *_ in numbered(state.due(hero_id)) if each["number"] in numbers
    ]
    pushed = state.pushable(hero_id) if path == "push" else None
    return crc32(json.dumps([scene and scene["sheet"], due, pushed], sort_keys=True).encode())


def latest_results(transaction: Transaction, count: int) -> list[dict[str, Any]]:
    """Return the latest rolls and Effects of play, newest first. `mark` is the Narrator's own."""
    reports = (line.record["report"] for line in islice(log.newest_first(transaction), LAST_LINES))
    played = (e for e in reports if e["system"] == "mist" and e.keys() & {"factors", "effects"})
    return list(islice((each for each in played if each["command"] != "mark"), count))
