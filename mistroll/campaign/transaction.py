"""One command's course: lock, load, run the rule, commit."""

import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from mistroll.errors import Refusal
from mistroll.model.results import Change, Facts, Result, State
from mistroll.model.sheet import FORMAT, GAMES, Sheet
from mistroll.storage.commit import Write
from mistroll.storage.journal import Fields, JournalLine, Tail
from mistroll.storage.open_sheets import OpenSheets
from mistroll.storage.store import Store

S = TypeVar("S", bound=Sheet)

DEFAULTS = "defaults"
ROLES = ("hero", "challenge", "with", "map")
FLAGS = {"hero": "--hero", "challenge": "--challenge", "fellowship": "--with", "map": "--map"}


@contextmanager
def open_transaction(store: Store, writing: bool) -> Iterator["Transaction"]:
    with store.locked(writing) as warnings:
        yield Transaction(store, warnings)


class Transaction:
    def __init__(self, store: Store, warnings: list[str]) -> None:
        self.store, self.paths, self.warnings = store, store.paths, warnings
        self.sheets = OpenSheets(store, warnings)
        # The sheet that each typed name came to, so that `amend` finds the same from anywhere.
        self.found: dict[str, str] = {}
        self.hero_variable = os.environ.get("MISTROLL_HERO", "")
        self.replacing: JournalLine | None = None
        self._paths: dict[str, Path] = {}
        self._heroes: list[str] = []

    # Loading

    def sheet(self, typed: str, role: str = "") -> Sheet:
        """A sheet of any game, by path or name."""
        if typed in self.found:
            return self.recall(self.found[typed], role)
        sheet = self.at(self.sheets.finder.find(typed), role)
        self.found[typed] = sheet.id
        return sheet

    def recall(self, sheet_id: str, role: str = "") -> Sheet:
        """A sheet that an earlier command named."""
        path = self.paths.path_of(sheet_id)
        if not self.store.exists(path):
            raise Refusal(
                f"{self.paths.label(path)} is gone, and an earlier command named it. Put it back, "
                "name other sheets with flags, or change the defaults with 'mistroll use'."
            )
        return self.at(path.resolve() if path.is_symlink() else path, role)

    def at(self, path: Path, role: str = "") -> Sheet:
        sheet = self.sheets.sheet(path, role)
        self._paths[sheet.id] = path
        return sheet

    def expect(self, sheet: Sheet, model: type[S]) -> S:
        """Refuses a sheet of another game or kind than the command needs."""
        if isinstance(sheet, model):
            return sheet
        if sheet.system != model.system:
            raise Refusal(_other_game(sheet, model.system))
        raise Refusal(
            f"{sheet.name} is a {sheet.kind}, and a {model.kind} is needed here. "
            f"A {sheet.kind} goes with {FLAGS[sheet.kind]}; name another sheet."
        )

    def defaults(self, role: str, system: str) -> list[Sheet]:
        """What stands in for a missing flag. Another game's defaults are not this command's."""
        if role == "hero" and self.hero_variable:
            sheets = [self.sheet(self.hero_variable, role)]
        else:
            sheets = [
                self.recall(each, role) for each in self.state.get(DEFAULTS, {}).get(role, [])
            ]
        for sheet in sheets if role == "hero" else ():
            if sheet.system != system:
                self.warnings.append(f"The default hero is left out. {_other_game(sheet, system)}")
        return [sheet for sheet in sheets if sheet.system == system]

    def one(self, typed: str | None, model: type[S]) -> S | None:
        """The sheet that a flag names, or else the default for its kind."""
        if typed is not None:
            return self.acting(self.expect(self.sheet(typed, model.kind), model))
        sheets = self.defaults(model.kind, model.system)
        if len(sheets) > 1:
            raise Refusal(f"There are several defaults. Name one with {FLAGS[model.kind]}.")
        return self.acting(self.expect(sheets[0], model)) if sheets else None

    def needed(self, typed: str | None, model: type[S]) -> S:
        sheet = self.one(typed, model)
        if sheet is None:
            raise _none_named(model.kind)
        return sheet

    def several(self, typed: Sequence[str | None], model: type[S]) -> list[S]:
        """Those that a repeated flag names, or else the default if there is one."""
        sheets = [sheet for each in typed or [None] if (sheet := self.one(each, model))]
        check_distinct(sheets)
        return sheets

    def at_least_one(self, typed: Sequence[str | None], model: type[S]) -> list[S]:
        if sheets := self.several(typed, model):
            return sheets
        raise _none_named(model.kind)

    def acting(self, sheet: S) -> S:
        """Notes whom the command is about, for `log --hero`."""
        self._heroes.append(sheet.id)
        return sheet

    @cached_property
    def _saved_state(self) -> bytes | None:
        return self.store.read_state()

    @cached_property
    def state(self) -> dict[str, Any]:
        try:
            state: dict[str, Any] = json.loads(self._saved_state or "{}")
            version = state.setdefault("format", FORMAT)
        except (ValueError, AttributeError):
            self.warnings.append(f"{self.paths.state} is damaged: defaults and Power start afresh.")
            return {"format": FORMAT}
        if version != FORMAT:
            raise Refusal(f"{self.paths.state} was made by a newer release. Upgrade mistroll.")
        return state

    # Saving

    def commit(self, result: Result, header: Facts, call: Fields) -> Facts:
        """Saves a rule's result with a line in the journal, and returns what to report."""
        self.warnings += result.warnings
        report = report_of(result, header, self.store.saves)
        record = {
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "report": report,
            "about": list(dict.fromkeys(self._heroes + [each.sheet.id for each in result.changes])),
            "call": call | {"found": self.found, "hero": self.hero_variable},
            "edits": self._edit(result.changes),
            "state": self.set_state(result.state),
        }
        journal = self.store.journal()
        self.save(
            journal.replacing(self.replacing, record) if self.replacing else journal.adding(record)
        )
        return report

    def set_state(self, values: State) -> State:
        """Returns what the changed keys held before."""
        before = {key: self.state.get(key) for key in values if self.state.get(key) != values[key]}
        for key in before:
            self.state[key] = values[key]
            if values[key] is None:
                del self.state[key]
        return before

    def save(self, tail: Tail) -> None:
        writes, state = self.sheets.writes(), json.dumps(self.state).encode()
        if state != self._saved_state:
            writes.append(Write(self.paths.state, self._saved_state, state))
        self.store.commit(writes, tail)

    def _edit(self, changes: Iterable[Change]) -> list[Fields]:
        """Edits the sheets, and returns what `undo` needs to take that back."""
        by_sheet: dict[str, list[Change]] = {}
        for change in changes:
            if not change.sheet.template:
                by_sheet.setdefault(change.sheet.id, []).append(change)
        edits = []
        for sheet_id, own in by_sheet.items():
            path, kind = self._paths[sheet_id], own[0].sheet.kind
            splices = self.sheets.edit(path, kind, [(each.entry, each.after) for each in own])
            checksum = crc32(self.sheets.content(path))
            edits.append({"sheet": sheet_id, "kind": kind, "crc": checksum, "splices": splices})
        return edits


def _none_named(kind: str) -> Refusal:
    return Refusal(
        f"This needs a {kind}'s sheet. Name it with {FLAGS[kind]}, "
        f"or make it the default with 'mistroll use {FLAGS[kind]} NAME'."
    )


def _other_game(sheet: Sheet, system: str) -> str:
    command = "quick" if sheet.system == "mist" else sheet.system
    return (
        f"{sheet.name} is a sheet for {GAMES[sheet.system]} (system: {sheet.system}), "
        f"not for {GAMES[system]}. Use 'mistroll {command}'."
    )


def report_of(result: Result, header: Facts, saved: bool) -> Facts:
    changes = [
        {
            "sheet": change.sheet.name,
            "file": change.sheet.id,
            "entry": list(change.entry),
            "before": change.before,
            "after": change.after,
            "text": change.text,
            "template": change.sheet.template,
            "saved": saved and not change.sheet.template,
        }
        for change in result.changes
    ]
    return header | result.facts | {"changes": changes, "saved": saved}


def check_distinct(sheets: Iterable[Sheet]) -> None:
    seen = set()
    for sheet in sheets:
        if sheet.id in seen:
            raise Refusal(f"{sheet.name} is named twice, and one sheet cannot play two roles.")
        seen.add(sheet.id)
