"""The file of waiting proposals. Git ignores it, and `undo` does not change it."""

import json
from pathlib import Path
from typing import Any, Literal, TypedDict

from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.model.annotations import Mismatch, conformer
from mistroll.model.results import Report
from mistroll.names import pick
from mistroll.phrases import listed
from mistroll.storage.commit import beside, put_in_place, read_if_there
from mistroll.storage.journal import parsed
from mistroll.storage.paths import Paths


class Proposal(TypedDict):
    """A checked request that has not been played. `command` is the command that would play it."""

    system: str | None
    command: str
    form: Literal["proposal"]
    id: int
    hero: str
    handle: str
    action: str | None
    challenges: list[str]
    factors: list[dict[str, Any]]
    power: int | None
    odds: dict[str, str]
    chances: dict[str, float]
    request: dict[str, Any]
    files: list[str]  # the sheets that the request names
    situation: int  # a checksum of the scene, and of the Consequence or the roll that it answers


class Declined(Report):
    id: int
    hero: str
    reason: str


class _Stored(TypedDict):
    last_id: int
    waiting: dict[str, Proposal]  # by the hero's handle
    declined: dict[str, str]  # the reason, until the hero proposes again


def path_of(paths: Paths) -> Path:
    return paths.records / "proposals" / "waiting.json"


class Waiting:
    """The proposals, of which each hero has at most one. Change them only under the write lock."""

    def __init__(self, transaction: Transaction) -> None:
        self._path = path_of(transaction.paths)
        self._saves = transaction.context.saves
        self._stored: _Stored = {"last_id": 0, "waiting": {}, "declined": {}}
        if content := read_if_there(self._path):
            try:
                self._stored = conformer(_Stored)(parsed(content))
            except Mismatch:
                label = transaction.paths.label(self._path)
                transaction.warnings.append(f"{label} is damaged, so players must propose again.")
        self.by_hero = self._stored["waiting"]
        self.declined = self._stored["declined"]

    def add(self, proposal: Proposal) -> Proposal:
        """Give a proposal the next id, and put it in the place of its hero's earlier one."""
        self._stored["last_id"] += 1
        proposal = proposal | {"id": self._stored["last_id"]}
        self.by_hero.pop(proposal["handle"], None)
        self.declined.pop(proposal["handle"], None)
        self.by_hero[proposal["handle"]] = proposal
        self._save()
        return proposal

    def remove(self, proposal: Proposal, reason: str | None = None) -> None:
        del self.by_hero[proposal["handle"]]
        if reason is not None:
            self.declined[proposal["handle"]] = reason
        self._save()

    def pick(self, hero: str | None, number: int | None) -> Proposal:
        """Return the named hero's proposal, or else the one with the id, or else the only one."""
        waiting = list(self.by_hero.values())
        if not waiting:
            raise Refusal("No proposal is waiting.", "unknown")
        if hero is not None:
            named = self.by_hero.get(hero)
            waiting = [named or pick(hero, waiting, "hero with a proposal", lambda e: e["hero"])]
        if number is not None:
            waiting = [each for each in waiting if each["id"] == number]
        if not waiting:
            message = f"Proposal {number} has been replaced or dealt with."
            raise Refusal(f"{message} The board has the latest.", "conflict")
        if waiting[1:]:
            heroes = list(self.by_hero)
            raise Refusal(f"Whose proposal? Name {listed(heroes, 'or')}.", "ambiguous", heroes)
        return waiting[0]

    def _save(self) -> None:
        if self._saves:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.with_name(".gitignore").write_text("*\n")
            beside(self._path).write_text(json.dumps(self._stored))
            put_in_place(self._path, remove=False)
