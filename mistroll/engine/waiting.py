"""The file of waiting proposals. Git ignores it, and `undo` does not change it."""

import json
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.model.annotations import Later, Mismatch, conformer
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
    together: Later[list[str]]  # the other heroes who make the roll
    edits: Later[list[str]]  # what a command with no roll would do, in words
    obstacle: Later[str | None]  # the change that keeps it from being played now


_PUBLIC_KEYS = Proposal.__required_keys__


class Chosen(TypedDict):
    """What one word of a request meant when the player proposed it."""

    field: str
    word: str
    sheet: str  # the id of the foe, or of the sheet that has the tag, status or theme
    name: str


class StoredProposal(Proposal):
    """A proposal with what binds it to the player's choice. Players never get these keys."""

    files: list[str]  # the sheets that the request names
    situation: int  # a checksum of the scene, and of the Consequence or the roll that it answers
    chosen: Later[list[Chosen]]
    journal_lines: Later[int]  # the length of the journal then
    unseen: Later[list[str]]  # the handles of the foes that the request calls "unseen"


class Answered(TypedDict):
    """The Narrator's answer to a hero's latest proposal. Release 1.2 kept only a reason."""

    proposal: Proposal | None
    fate: Literal["approved", "changed", "declined"]
    reason: str
    journal_lines: int  # the length of the journal before the answer


class Declined(Report):
    id: int
    hero: str
    reason: str


class Withdrawn(Report):
    id: int
    hero: str


class _Stored(TypedDict):
    """The content of the file. Each mapping is by the hero's handle."""

    last_id: int
    waiting: dict[str, StoredProposal]
    declined: dict[str, str]  # the reasons, as release 1.2 kept them
    answered: Later[dict[str, Answered]]  # until the hero's seat proposes or plays again
    steps: Later[dict[str, int]]


def without_binding(stored: StoredProposal) -> Proposal:
    return cast(Proposal, {key: each for key, each in stored.items() if key in _PUBLIC_KEYS})


def path_of(paths: Paths) -> Path:
    return paths.records / "proposals" / "waiting.json"


class Waiting:
    """The proposals, of which each hero has at most one. Change them only under the write lock."""

    def __init__(self, transaction: Transaction) -> None:
        self._path = path_of(transaction.paths)
        self._saves = transaction.context.saves
        self._stored = _Stored(last_id=0, waiting={}, declined={}, answered={}, steps={})
        if content := read_if_there(self._path):
            try:
                self._stored = conformer(_Stored)(parsed(content))
            except Mismatch:
                label = transaction.paths.label(self._path)
                transaction.warnings.append(f"{label} is damaged, so players must propose again.")
        self.by_hero = self._stored["waiting"]
        self.answered = self._stored["answered"]
        for handle, reason in self._stored["declined"].items():
            self.answered[handle] = Answered(
                proposal=None, fate="declined", reason=reason, journal_lines=0
            )
        self._stored["declined"] = {}

    def steps(self, handle: str) -> int:
        """Return how often a hero's seat has played or proposed, or has had an answer."""
        return self._stored["steps"].get(handle, 0)

    def add(self, proposal: StoredProposal) -> StoredProposal:
        """Give a proposal the next id, and put it in the place of its hero's earlier one."""
        self._stored["last_id"] += 1
        proposal = proposal | {"id": self._stored["last_id"]}
        self.by_hero.pop(proposal["handle"], None)
        self.by_hero[proposal["handle"]] = proposal
        self.step(proposal["handle"])
        return proposal

    def remove(self, proposal: Proposal, answer: Answered | None = None) -> None:
        del self.by_hero[proposal["handle"]]
        self.step(proposal["handle"], answer)

    def step(self, handle: str, answer: Answered | None = None) -> None:
        """Count a step of a hero's seat, and save. An earlier answer is no news after that."""
        self._stored["steps"][handle] = self.steps(handle) + 1
        self.answered.pop(handle, None)
        if answer:
            self.answered[handle] = answer
        self._save()

    def pick(self, hero: str | None, number: int | None) -> StoredProposal:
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
