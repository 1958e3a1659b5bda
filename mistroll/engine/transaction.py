"""The transaction of one command: take the lock, load sheets, and commit the rule's result.

After the class come the functions that check loaded sheets, and build reports and journal lines.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple, Self, TypeVar
from zlib import crc32

from mistroll.caching import cached_property
from mistroll.catalog import GAMES, MAIN_GAME, game_of
from mistroll.dice.source import Dice, KeptDice, PhysicalDice, RandomDice
from mistroll.engine.context import Context
from mistroll.engine.follow_ups import command_line
from mistroll.errors import FollowUp, Question, Refusal, file_refusal
from mistroll.model.draft import Change
from mistroll.model.hiding import HIDDEN, Hidden, HiddenList, Member, Secrets, with_unnumbered_names
from mistroll.model.requests import Request
from mistroll.model.results import ChangeReport, Result
from mistroll.model.sheet import Sheet
from mistroll.model.state import State, StateChanges
from mistroll.names import fold, split_tier
from mistroll.storage.finder import PlayersFinder
from mistroll.storage.journal import Fields
from mistroll.storage.open_sheets import OpenSheets
from mistroll.storage.paths import SUFFIXES, Paths, real_path
from mistroll.storage.records import JournalLine, StoredRecords
from mistroll.storage.store import Store

S = TypeVar("S", bound=Sheet)

# Any other field is stored under its own name.
_STORED_AS = {
    "challenges": "challenge",
    "factions": "faction",
    "mights": "might",
    "statuses": "status",
    "suffer_tags": "suffer_tag",
    "tags": "tag",
}
# Release 1.0 also kept the flags that say how to print and whether to save.
_IGNORED = ("json", "dry_run")
# "peek" reads without the lock, for Tab completion, which must never wait.
Access = Literal["peek", "read", "write"]

MOST_FOLLOW_UPS = 3
DEFAULTS = "defaults"
# The roles that can have a default sheet.
ROLES = ("hero", "challenge", "with", "map")


class Revision(NamedTuple):
    """The command that plays a stored request with changes, such as `amend`, and that request."""

    words: list[str]
    request: Request


class Transaction:
    """One command's access to the store, locked from first use to the end of the `with` block."""

    def __init__(
        self, context: Context, path: str, system: str | None, access: Access, scope: object = None
    ) -> None:
        self.context = context
        self.path = path
        self.system = system
        self.access = access
        self.scope = scope
        self.warnings: list[str] = []
        # The sheet id for each typed name, so that `amend` finds the same sheets from any folder.
        self.found: dict[str, str] = {}
        self.own_hero = context.hero
        self.request: Request = {}
        self.amending: JournalLine | None = None
        self.revises: Revision | None = None
        self.questions: list[Question] = []
        self.takes_defaults = context.yes  # whether the questions are answered with `--yes`
        # Shortens the names of sheets in a follow-up. It is set by the code that finds the sheets.
        self.shorten_names: Callable[[FollowUp], FollowUp] | None = None
        self._files: dict[str, Path] = {}
        self._loaded: dict[str, Sheet] = {}
        self._actors: list[str] = []
        self._lines: list[Fields] = []
        self._damaged: dict[str, None] = {}
        self._lock = ExitStack()
        self._has_read_settings = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """Release the lock before giving warnings, since writing to a full pipe would block."""
        try:
            if isinstance(error, Refusal) and error.follow_ups:
                lines = [f"  {self.line_for(each)}" for each in error.follow_ups]
                error.args = ("\n".join([str(error), *lines]),)
                error.follow_ups = []
        finally:
            self.release()
        if self.warnings:
            self.context.warn(_distinct(self.warnings))
        if isinstance(error, OSError):
            raise file_refusal(error, "the campaign") from error

    def release(self) -> None:
        self._lock.close()

    @contextmanager
    def browsing(self) -> Iterator[None]:
        """Let sheets be looked at without counting as used by the command, or giving warnings."""
        _ = self.state  # The warnings about the records are given only once, so they are kept.
        warnings = len(self.warnings)
        found = dict(self.found)
        loaded = dict(self._loaded)
        actors = list(self._actors)
        try:
            yield
        finally:
            del self.warnings[warnings:]
            self.found = found
            self._loaded = loaded
            self._actors = actors

    @contextmanager
    def trying(self, scope: object) -> Iterator[None]:
        """Let a later command's words be read, with that command's scope, and ask nothing."""
        own_scope = self.scope
        questions = list(self.questions)
        self.scope = scope
        try:
            with self.browsing():
                yield
        finally:
            self.scope = own_scope
            self.questions = questions

    def ask(self, *questions: Question) -> None:
        """Add questions that must be answered before the command can save."""
        self.questions += questions

    def line_for(self, follow_up: FollowUp) -> str:
        """Return a suggested command as a line, in the form in which the user is typing."""
        write = self.context.write_follow_up
        if write:
            return write(follow_up, self)
        return command_line(follow_up)

    @cached_property
    def store(self) -> Store:
        store = self.context.store
        about_settings = store.read_settings()
        self._has_read_settings = True
        if self.access == "write":
            store.paths.check_settings()
        self.warnings += about_settings
        if self.access != "peek" and not self.context.peeks:
            self.warnings += self._lock.enter_context(store.locked(self.access == "write"))
        return store

    @property
    def paths(self) -> Paths:
        return self.store.paths

    @cached_property
    def sheets(self) -> OpenSheets:
        sheets = OpenSheets(self.store, self.warnings)
        if self.context.audience:
            sheets.finder = PlayersFinder(sheets.finder, self.context.audience)
        return sheets

    @cached_property
    def random(self) -> Random:
        self._check_can_roll()
        seed = self.request.get("seed")
        if seed is None:
            return self.context.random
        return Random(seed)

    @cached_property
    def dice(self) -> Dice:
        self._check_can_roll()
        faces = self.request.get("dice")
        if faces is not None:
            return PhysicalDice(faces)
        if self.amending:
            return KeptDice(self.amending.record["report"]["dice"])
        return RandomDice(self.random)

    def _check_can_roll(self) -> None:
        """Refuse a roll that depends on unreadable settings. Plain dice open no campaign."""
        if not self._has_read_settings:
            return
        paths = self.paths
        if paths.settings_error in self.warnings:  # The refusal says the same.
            self.warnings.remove(paths.settings_error)
        paths.check_settings()

    # Loading

    def typed_path(self, typed: str, or_example: bool = False) -> Path:
        """Return the absolute form of a path from a request, and refuse a forbidden path."""
        path = os.path.normpath(self.paths.here / os.path.expanduser(typed))
        return self.paths.allowed(Path(path), or_example)

    def find(self, typed: str) -> Path:
        """Return the file of the sheet with a typed path or name."""
        return self.sheets.finder.find(os.path.expanduser(typed))

    def find_near(self, typed: str, sheet_id: str) -> Path:
        """Return the file of a sheet whose name is written on the sheet `sheet_id`."""
        return self.sheets.finder.find_near(os.path.expanduser(typed), sheet_id)

    def link_of(self, name: str, sheet_id: str) -> Path | None:
        """Return the file that `find_near` finds, or None if the name finds no single sheet."""
        try:
            return self.find_near(name, sheet_id)
        except Refusal:
            return None

    def sheet(self, typed: str, role: str = "") -> Sheet:
        """Load a sheet of any game by path or name. `role` supplies a missing `kind`."""
        if typed in self.found:
            return self.recall(self.found[typed], role)
        sheet = self.at(self.find(typed), role)
        self.found[typed] = sheet.id
        return sheet

    def newcomer(self, typed: str, role: str = "") -> Sheet:
        """Load a sheet to bring into a scene. A template's whole name beats a partial match."""
        finder = self.sheets.finder
        if template := finder.foe_template(typed):
            return self.at(template, "challenge")
        # A part of a name fits a sheet and its numbered copies alike, and means the sheet.
        fitting = {path.stem: path for path in finder.fitting(typed)}
        originals = {split_tier(stem)[0] for stem in fitting}
        if len(fitting) > 1 and len(originals) == 1:
            original = originals.pop()
            if original in fitting:
                return self.at(real_path(fitting[original]), role)
        return self.sheet(typed, role)

    def has(self, sheet_id: str) -> bool:
        """Return whether a sheet that an earlier command named still exists."""
        path = self.paths.path_of(sheet_id)
        audience = self.context.audience
        if audience:
            return path in audience.files
        return self.sheets.exists(path)

    def recall(self, sheet_id: str, role: str = "") -> Sheet:
        """Load a sheet that an earlier command named, and refuse if the file is gone."""
        path = self.paths.path_of(sheet_id)
        if not self.sheets.exists(path):
            raise Refusal(
                f"{self.paths.label(path)} is gone, and an earlier command named it. Put it back, "
                "name other sheets with flags, or change the defaults with 'mistroll use'.",
                "file",
            )
        if path.is_symlink():
            path = path.resolve()
        return self.at(path, role)

    def at(self, path: Path, role: str = "") -> Sheet:
        sheet = self.sheets.sheet(path, role)
        self._files[sheet.id] = path
        self._loaded[sheet.id] = sheet
        return sheet

    def with_handle(self, handle: str) -> Sheet | None:
        """Return the sheet with a handle, if the command has loaded it."""
        return next((each for each in self._loaded.values() if each.handle == handle), None)

    def members_named(
        self, sheet: Sheet, names: Iterable[str], known: Mapping[str, Sheet]
    ) -> list[Member]:
        """Return the sheets that a sheet names, from those `known` by id or else from files."""
        by_stem = {fold(each.origin.stem): each for each in known.values()}
        members = []
        for name in map(str, names):
            path = self.link_of(name, sheet.id)
            file = self.paths.id_of(path) if path else ""
            member = known.get(file)
            # The command may be removing the file.
            if fold(name) in by_stem and (path is None or fold(path.stem) != fold(name)):
                member = by_stem[fold(name)]
            if member is None and path:
                with suppress(Refusal), self.browsing():
                    member = self.at(path, "challenge")
            members.append(Member(name, member.id if member else file, member))
        return members

    def hidden_list(self, sheet: Sheet, known: Mapping[str, Sheet]) -> HiddenList:
        """Return the means to resolve the names under a sheet's `hidden` key."""

        def offstage(name: str) -> Member | None:
            is_whole = fold(name) in self.sheets.finder.own_names or Path(name).suffix in SUFFIXES
            if not (is_whole and sheet.kind != "challenge"):
                return None
            [member] = self.members_named(sheet, [name], known)
            return member if member.sheet is None or HIDDEN in member.sheet.data else None

        members = self.members_named(sheet, sheet.hideable_members(), known)
        return HiddenList(sheet, members, offstage)

    def hidden_by(self, sheets: Mapping[str, Sheet]) -> list[Hidden]:
        """Return the things that some sheets, which are given by id, hide from players."""
        holders = [sheet for sheet in sheets.values() if sheet.data.get(HIDDEN)]
        return [each for sheet in holders for each in self.hidden_list(sheet, sheets).things()]

    def _secrets_in_play(self, result: Result[Any]) -> Secrets:
        """Return what the loaded sheets hide before or after a command, unless it reveals that."""
        if self.context.audience:
            return self.context.audience.secrets
        before = dict(self._loaded)
        things = self.hidden_by(before)
        if result.changes and (things or any(each.entry[0] == HIDDEN for each in result.changes)):
            after = {}
            for sheet in before.values():
                with suppress(Refusal), self.browsing():
                    after[sheet.id] = self.at(self._files[sheet.id], sheet.kind)
            if result.reveals:
                things = [each for each in things if after[each.holder].at((HIDDEN, each.entry))]
            things += self.hidden_by(after)
        secrets = Secrets(things)
        in_view = (sheet.name for sheet in before.values() if not secrets.hides_sheet(sheet.name))
        return Secrets(with_unnumbered_names(things, in_view))

    def defaults(self, role: str, system: str) -> list[Sheet]:
        """Return the default sheets for a role, leaving out the sheets of other games."""
        if role in ("hero", "with") and self.request.get("no_hero"):
            return []
        if role == "hero" and self.own_hero:
            sheets = [self.sheet(self.own_hero, role)]
        else:
            ids = self.default_ids.get(role, [])
            if self.context.audience:
                ids = [sheet_id for sheet_id in ids if self.has(sheet_id)]
            sheets = [self.recall(sheet_id, role) for sheet_id in ids]
        for sheet in sheets:
            if role == "hero" and sheet.system != system:
                self.warnings.append(f"The default hero is left out. {other_game(sheet, system)}")
        return [sheet for sheet in sheets if sheet.system == system]

    def one(self, typed: str | None, model: type[S]) -> S | None:
        """Return the sheet that a field names, or else the default for the model's kind."""
        if typed is not None:
            return self.acting(expect(self.sheet(typed, model.kind), model))
        sheets = self.defaults(model.kind, model.system)
        if len(sheets) > 1:
            message = f"There are several defaults. Name one with {flag_for(model)}."
            raise Refusal(message, "ambiguous", (sheet.handle for sheet in sheets))
        if not sheets:
            return None
        return self.acting(expect(sheets[0], model))

    def needed(self, typed: str | None, model: type[S]) -> S:
        return self.at_least_one([typed], model)[0]

    def several(self, typed: Sequence[str | None], model: type[S]) -> list[S]:
        """Return the sheets that a repeated field names, or else the default sheet, if any."""
        sheets = []
        for name in typed or [None]:
            if sheet := self.one(name, model):
                sheets.append(sheet)
        check_distinct(sheets)
        return sheets

    def at_least_one(self, typed: Sequence[str | None], model: type[S]) -> list[S]:
        if sheets := self.several(typed, model):
            return sheets
        flag = flag_for(model)
        advice = f"Name it with {flag}"
        if model.kind in ROLES:
            advice += f", or make it the default with 'mistroll use {flag} NAME'"
        raise Refusal(f"This needs a {model.kind}'s sheet. {advice}.", "unknown")

    def acting(self, sheet: S) -> S:
        """Record that the command is about a sheet, for `log --hero`, and return the sheet."""
        self._actors.append(sheet.id)
        return sheet

    @cached_property
    def records(self) -> StoredRecords:
        records = self.store.records(self.warnings, caches=self.access == "read")
        untold = [clash for clash in records.summary.clashes if not clash["told"]]
        if untold and not self.context.audience:
            reports = game_of(MAIN_GAME).clash_reports(
                self, untold, State(records.summary.state), with_questions=self.access != "write"
            )
            self.warnings += [message for _, message in reports]
        return records

    @cached_property
    def state(self) -> State:
        def damaged(key: str) -> None:
            self._damaged[key] = None
            self.warnings.append(
                f"What the journal remembers as '{key}' is damaged, and is dropped."
            )

        return State(self.records.summary.state, damaged)

    @property
    def default_ids(self) -> dict[str, list[str]]:
        return self.state.get(DEFAULTS, dict[str, list[str]]) or {}

    # Saving

    def report(self, result: Result[Any]) -> dict[str, Any]:
        """Return the facts of a rule's result, with the keys that every report has."""
        self.warnings += result.warnings
        writes = self.access == "write" and not result.read_only
        saved = writes and self.context.saves
        name = self.path.removeprefix(f"{self.system} ")
        earned_notes = [note for note, _ in _filled_tracks(result) if note]
        common = {
            "form": "change" if writes else "reading",
            "notes": _distinct([*result.notes, *earned_notes]),
            "next": _distinct(map(command_line, _shown_follow_ups(result))),
            "warnings": _distinct(self.warnings),
            "changes": [_change_report(change, saved=saved) for change in result.changes],
            "saved": saved,
            "misread": [],
        }
        report: dict[str, Any] = {"system": self.system, "command": name, **result.facts}
        report |= {key: value for key, value in common.items() if key not in report}
        if self.system and (secrets := self._secrets_in_play(result)):
            report |= secrets.as_keys()
        return report

    def commit(self, result: Result[Any], request: Request) -> dict[str, Any]:
        """Save a rule's result with a line in the journal, and return the report."""
        answers = []
        if self.records.summary.clashes:
            answers = game_of(MAIN_GAME).settle_clashes(self, self._loaded, result.changes)
        edits = _edit_sheets(self.sheets, self._files, result.changes)
        report = self.report(result)
        report |= {"by": self.context.seat, "typed_dice": "dice" in self.request}
        if self.amending:
            report |= _kept_by_amend(self.amending.record["report"], report)
        self.context.before_saving(report)
        spliced = {each["sheet"] for each in edits}
        files = list(
            _whole_files(self.sheets, self.paths, spliced, is_amending=bool(self.amending))
        )
        stored_whole = {each["file"] for each in files}
        changed_ids = [change.sheet.id for change in result.changes]
        record: Fields = {
            "report": report,
            "about": _distinct(self._actors + changed_ids),
            "call": {
                "command": self.path,
                "given": stored(request),
                "found": self.found,
                "hero": self.own_hero,
            },
            "edits": [each for each in edits if each["sheet"] not in stored_whole],
            "files": files,
        }
        if answers:
            record["answers"] = answers
        if self.amending:
            record["is_amended"] = True
        self.add_line(record, {**self._damaged, **result.state})
        self.save()
        return report

    def with_own_follow_ups(self, report: dict[str, Any], result: Result[Any]) -> dict[str, Any]:
        """Return a report for printing, with its follow-ups in the form that the user types."""
        if not report["next"]:
            return report
        follow_ups = _shown_follow_ups(result)
        if self.shorten_names:
            follow_ups = list(map(self.shorten_names, follow_ups))
        lines = _distinct(map(self.line_for, follow_ups))
        return report | {"next": lines or report["next"]}

    def add_line(self, record: Fields, changes: StateChanges) -> None:
        """Apply state changes, and queue a journal line with the changes until `save`."""
        was = self.state.values
        pairs = {key: [was.get(key), now] for key, now in changes.items() if was.get(key) != now}
        self._lines.append(record | {"state": pairs})
        self.state = self.state.changed(changes)

    def save(self) -> None:
        self.store.commit_lines(self.sheets.writes(), self.records, self._lines)


# Checking loaded sheets


def expect(sheet: Sheet, model: type[S]) -> S:
    """Return a sheet as an instance of `model`, and refuse a sheet of another game or kind."""
    if isinstance(sheet, model):
        return sheet
    if sheet.system != model.system:
        raise Refusal(other_game(sheet, model.system))
    raise Refusal(
        f"{sheet.name} is a {sheet.kind}, and a {model.kind} is needed here. "
        f"A {sheet.kind} goes with {flag_for(type(sheet))}; name another sheet."
    )


def check_distinct(sheets: Iterable[Sheet]) -> None:
    seen = set()
    for sheet in sheets:
        if sheet.id in seen:
            raise Refusal(f"{sheet.name} is named twice, and one sheet cannot play two roles.")
        seen.add(sheet.id)


def flag_for(model: type[Sheet]) -> str:
    return model.flag or f"--{model.kind}"


def other_game(sheet: Sheet, system: str) -> str:
    command = GAMES[sheet.system].first_word
    return (
        f"{sheet.name} is a sheet for {GAMES[sheet.system].title} (system: {sheet.system}), "
        f"not for {GAMES[system].title}. Use 'mistroll {command}'."
    )


# Requests as the journal stores them


def stored(request: Request) -> Request:
    return {_STORED_AS.get(name, name): value for name, value in request.items()}


def restored(given: Request, fields: Iterable[str]) -> Request:
    """Return a stored request under the names in `fields`, and refuse any unknown field."""
    names = {_STORED_AS.get(name, name): name for name in fields}
    kept = {name: value for name, value in given.items() if name not in _IGNORED}
    if unknown := kept.keys() - names.keys():
        raise Refusal(
            f"That roll was saved with '{unknown.pop()}', which this release does not know. "
            "Upgrade mistroll, or undo it and roll again.",
            "file",
        )
    return {names[name]: value for name, value in kept.items()}


# Edits, and the records that reverse them


def _edit_sheets(
    sheets: OpenSheets, files: Mapping[str, Path], changes: Iterable[Change]
) -> list[Fields]:
    """Edit the open sheets, and return the records that `undo` needs to reverse the edits."""
    by_sheet: dict[str, list[Change]] = {}
    for change in changes:
        if not change.sheet.template:
            by_sheet.setdefault(change.sheet.id, []).append(change)
    edits = []
    for sheet_id, own in by_sheet.items():
        path = files[sheet_id]
        kind = own[0].sheet.kind
        splices = sheets.edit(path, kind, [(each.entry, each.after) for each in own])
        checksum = crc32(sheets.content(path))
        edits.append({"sheet": sheet_id, "kind": kind, "crc": checksum, "splices": splices})
    return edits


def _whole_files(
    sheets: OpenSheets, paths: Paths, spliced: set[str], *, is_amending: bool
) -> Iterator[Fields]:
    """Yield the old and new text of each file that `undo` cannot restore from splices."""
    for path, old, new, mode in sheets.writes():
        file = paths.id_of(path)
        if old is None or new is None or not (is_amending or file in spliced):
            yield {"file": file, "before": _as_text(old), "after": _as_text(new), "mode": mode}


def _as_text(content: bytes | None) -> str | None:
    if content is None:
        return None
    return content.decode(errors="surrogateescape")


# The parts of a report


def _change_report(change: Change, *, saved: bool) -> ChangeReport:
    return {
        "sheet": change.sheet.name,
        "file": change.sheet.id,
        "entry": list(change.entry),
        "before": change.before,
        "after": change.after,
        "text": change.text,
        "template": change.sheet.template,
        "saved": saved and not change.sheet.template,
    }


def _filled_tracks(result: Result[Any]) -> Iterator[tuple[str, FollowUp]]:
    """Yield a note and a follow-up for each track that the result's changes have filled."""
    for change in result.changes:
        if earned := change.sheet.earned(change.entry, change.before, change.after):
            yield earned


def _shown_follow_ups(result: Result[Any]) -> list[FollowUp]:
    """Return the few follow-ups that are shown, always with those that spend a filled track."""
    if result.offers_all:
        return list(result.follow_ups)
    offers = [offer for _, offer in _filled_tracks(result)][: MOST_FOLLOW_UPS - 1]
    return [*result.follow_ups[: MOST_FOLLOW_UPS - len(offers)], *offers]


def _kept_by_amend(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys that an amended report takes from the report that it replaces."""
    misread = old["misread"] or []
    if not misread and old["dice"] != new["dice"]:
        misread = list(old["dice"])
    return {
        "by": old["by"],
        "typed_dice": old["typed_dice"] or new["typed_dice"],
        "misread": misread,
    }


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
