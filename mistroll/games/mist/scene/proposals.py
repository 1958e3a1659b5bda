"""Binds a player's proposal to what the player chose, and works out what it would play now."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any
from zlib import crc32

from mistroll.engine.command import Command, RollMethod
from mistroll.engine.context import Context
from mistroll.engine.registry import command_of
from mistroll.engine.transaction import Transaction
from mistroll.engine.waiting import Chosen, Proposal, StoredProposal, Waiting, without_binding
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.games.mist.common.due import numbered
from mistroll.games.mist.common.loading import Loader, Scope, running
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.kinds import Challenge, Hero
from mistroll.games.mist.sheets.mentions import SCENE, held_name, mention
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.requests import Request
from mistroll.model.results import Result
from mistroll.names import fits, split_tier

_SHEET_FIELDS = ("on", "challenges", "allies")
# A field names something that a sheet already has if Tab completes it from one of these lists.
_HELD = {
    "tags",
    "burnable",
    "scratchable",
    "scratched",
    "removable",
    "weaknesses",
    "statuses",
    "themes",
}
# The values of these fields are OLD=NEW.
_PAIR_FIELDS = ("merge", "reword")


# What the player chose


def choices_in(transaction: Transaction, command: Command, request: Request) -> list[Chosen]:
    """Return the foe, the tag, the status or the theme that each word of a request means now."""
    loader = Loader(transaction)
    chosen = []
    for field in _SHEET_FIELDS:
        for word in request.get(field, ()):
            for sheet in loader.all_called(word):
                if isinstance(sheet, Challenge):
                    chosen.append(Chosen(field=field, word=word, sheet=sheet.id, name=sheet.name))
    sheets = _sheets_in_reach(loader, request)
    for field, word in _words_for_held_things(command, request):
        for sheet, name in _meanings(field, word, sheets)[:1]:
            chosen.append(Chosen(field=field, word=word, sheet=sheet.id, name=name))
    return chosen


def _words_for_held_things(command: Command, request: Request) -> Iterator[tuple[str, str]]:
    for field, value in request.items():
        lists = command.signature.fields[field].option.complete.split()
        if field in _PAIR_FIELDS or not _HELD.isdisjoint(lists):
            for word in _as_list(value):
                yield field, word


def _sheets_in_reach(loader: Loader, request: Request) -> list[MistSheet]:
    """Return the sheets that a request's words can be about, the likeliest first."""
    named: dict[str, list[MistSheet]] = {}
    for field in _SHEET_FIELDS:
        named[field] = []
        for word in request.get(field, ()):
            named[field] += loader.all_called(word)
    owner = loader.called(request["hero"], "hero")
    hero = owner if isinstance(owner, Hero) else None
    who = loader.around(hero, named["challenges"], named["allies"])
    return list({sheet.id: sheet for sheet in (*named["on"], owner, *who.reach)}.values())


def _meanings(field: str, word: str, sheets: Sequence[MistSheet]) -> list[tuple[MistSheet, str]]:
    """Return each sheet's best matches for a word, among its tags, statuses and themes."""
    if field in _PAIR_FIELDS:
        word = word.rpartition("=")[0]
    said = mention(word, sheets)
    without_tier, _ = split_tier(said.name)
    found = []
    for sheet in said.scope(sheets):
        names = [*map(held_name, sheet.tags), *map(held_name, sheet.statuses)]
        fitting = fits(said.name, names) or fits(without_tier, names)
        found += [(sheet, name) for name in fitting]
    return found


def situation(transaction: Transaction, command: Command, handle: str, request: Request) -> int:
    """Return a checksum of what a proposal answers: the scene, a Consequence or an earlier roll."""
    if not _belongs_to_the_scene(command):
        return 0
    state = MistState(transaction.state)
    hero_id = transaction.sheet(handle, "hero").id
    scene = running(transaction)
    numbers = request.get("take", ())
    choices = [each.due for each in numbered(state.due(hero_id))]
    due = [each["markup"] for each in choices if each["number"] in numbers]
    roll: object = None
    if command.path == "push":
        roll = state.pushable(hero_id)
    elif command.path == "spend" and (pool := state.for_effects(hero_id)):
        roll = [pool["seats"], pool["after"]]
    return crc32(json.dumps([scene and scene["sheet"], due, roll], sort_keys=True).encode())


def _belongs_to_the_scene(command: Command) -> bool:
    """Return whether a proposal ends with its scene. A change to a sheet does not."""
    return command.scope is not Scope.NAMED_SHEETS


# Whether it can still be played


def request_of(proposal: StoredProposal) -> Request:
    """Return the request that `approve` plays, which may name foes that the player cannot see."""
    if proposal["unseen"]:
        return proposal["request"] | {"on": proposal["unseen"]}
    return proposal["request"]


def missing_files(transaction: Transaction, proposal: StoredProposal) -> list[str]:
    return [each for each in proposal["files"] if not transaction.has(each)]


def obstacle(transaction: Transaction, proposal: StoredProposal, played: Request) -> str | None:
    """Return the change that keeps a proposal from being played, in words that players may read.

    `played` is the request with the Narrator's changes. What it has dropped is no obstacle.
    """
    command = command_of(proposal)
    if missing_files(transaction, proposal):
        return "A sheet has been renamed or deleted"
    now = situation(transaction, command, proposal["handle"], proposal["request"])
    if now != proposal["situation"]:
        return "The scene, or the roll that it answers, has changed"
    if _belongs_to_the_scene(command) and _has_restarted(transaction, proposal):
        return "The scene has ended"
    kept = [e for e in proposal["chosen"] if e["word"] in _as_list(played.get(e["field"]))]
    loader = Loader(transaction)
    for each in kept:
        if each["field"] in _SHEET_FIELDS and _has_left(loader, each, proposal):
            return f"{each['name']} has left the scene"
    sheets = _sheets_in_reach(loader, _without_dropped_sheets(proposal["request"], played))
    for each in kept:
        if each["field"] not in _SHEET_FIELDS and not _means_the_same(each, sheets):
            return f"'{each['name']}' has gone out of play"
    return None


def _records_since(transaction: Transaction, proposal: StoredProposal) -> Iterator[Any]:
    """Yield the journal's commands since a proposal. Release 1.2 did not store where that was."""
    known = proposal["journal_lines"]
    if known:
        lines = takewhile(lambda line: line.number > known, log.all_lines(transaction))
        yield from (line.record for line in lines if line.record)


def _has_restarted(transaction: Transaction, proposal: StoredProposal) -> bool:
    """Return whether a scene has started or ended since the proposal, and was not undone."""
    for record in _records_since(transaction, proposal):
        if None in record["state"].get(SCENE, ()):
            return True
    return False


def _has_left(loader: Loader, foe: Chosen, proposal: StoredProposal) -> bool:
    """Return whether a foe is out of the scene, or a new copy has taken the foe's file."""
    members = loader.stage.members if loader.stage else ()
    if all(member.id != foe["sheet"] for member in members):
        return True
    for record in _records_since(loader.transaction, proposal):
        if any(each["file"] == foe["sheet"] and not each["before"] for each in record["files"]):
            return True
    return False


def _without_dropped_sheets(proposed: Request, played: Request) -> Request:
    kept = {"hero": proposed["hero"]}
    for field in _SHEET_FIELDS:
        kept[field] = [word for word in proposed.get(field, ()) if word in played.get(field, ())]
    return kept


def _means_the_same(chosen: Chosen, sheets: Sequence[MistSheet]) -> bool:
    meanings = _meanings(chosen["field"], chosen["word"], sheets)
    return any((sheet.id, name) == (chosen["sheet"], chosen["name"]) for sheet, name in meanings)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


# What it would play now


def waiting_now(transaction: Transaction) -> list[Proposal]:
    """Return the waiting proposals, oldest first, each as `approve` would play it now."""
    proposals = Waiting(transaction).by_hero.values()
    return [_as_of_now(transaction.context, each) for each in proposals]


def edits_in(command: Command, result: object) -> list[str]:
    """Return in words what a rehearsed `mark`, `theme` or `camp` command does to the sheets."""
    changes_own_sheet = command.path.split()[0] in ("mark", "theme", "camp")
    if changes_own_sheet and isinstance(result, Result):
        return [change.text for change in result.changes if change.text]
    return []


def _as_of_now(context: Context, stored: StoredProposal) -> Proposal:
    narrator = context.quiet()
    narrator.peeks = True  # The caller holds the lock.
    narrator.audience = None
    narrator.hero = stored["handle"]
    narrator.seat = stored["hero"]
    narrator.yes = True
    proposal = without_binding(stored)
    request = request_of(stored)
    try:
        command = command_of(stored)
        with command.transaction(narrator, "read") as transaction:
            if change := obstacle(transaction, stored, request):
                return _unplayable(proposal, change)
            if not command.is_roll:
                command.take_request(transaction, (), request)
                edits = edits_in(command, command.rehearse(transaction))
                return proposal | {"edits": edits or proposal["edits"]}
        odds: Mapping[str, Any] = RollMethod[..., Any](command, narrator).odds(**request)
    except Refusal as refusal:
        if refusal.code == "ambiguous":  # The Narrator can answer that.
            return proposal
        return _unplayable(proposal, "The sheets no longer allow it")
    proposal["factors"] = _factors_now(proposal["factors"], odds["factors"])
    proposal["power"] = odds["power"]
    proposal["odds"] = odds["odds"]
    proposal["chances"] = odds["chances"]
    return proposal


def _unplayable(proposal: Proposal, change: str) -> Proposal:
    return proposal | {"obstacle": change, "power": None, "odds": {}, "chances": {}}


def _factors_now(proposed: list[dict[str, Any]], now: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the present factors, unless they show that a name on no sheet fits a hidden one."""

    def on_no_sheet(factors: list[dict[str, Any]]) -> set[str]:
        return {each["name"] for each in factors if each["source"] is None}

    return now if on_no_sheet(proposed) <= on_no_sheet(now) else proposed
