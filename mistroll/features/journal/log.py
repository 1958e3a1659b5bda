"""Reads the commands that were not undone from the journal, and validates each record."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, TypedDict

from mistroll.engine.registry import command_at
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, UsageError
from mistroll.model.annotations import Later, Mismatch, conformer
from mistroll.model.story import LogEntry
from mistroll.names import fits, fold
from mistroll.storage import records
from mistroll.storage.journal import Fields
from mistroll.storage.records import JournalLine

MOST_LAST = 10**9
# The keys that `--find` ignores: advice, and data that was not part of the command.
_NOT_SEARCHED = (
    "next",
    "notes",
    "warnings",
    "system",
    "form",
    "file",
    "left_out",
    "mights_left_out",
)


class StoredCall(TypedDict):
    command: str
    given: dict[str, Any]
    found: dict[str, str]
    hero: str


class StoredEdit(TypedDict):
    sheet: str
    kind: str
    crc: int
    splices: list[list[int | str]]


class StoredFile(TypedDict):
    """A file that a command created (`before` is None) or removed (`after` is None)."""

    file: str
    before: str | None
    after: str | None


class StoredCommand(TypedDict):
    time: str
    report: dict[str, Any]
    about: list[str]
    call: StoredCall
    edits: list[StoredEdit]
    files: Later[list[StoredFile]]


def newest_first(transaction: Transaction) -> Iterator[JournalLine]:
    return (line for line in all_lines(transaction) if line.record)


def all_lines(transaction: Transaction) -> Iterator[JournalLine]:
    """Yield the commands newest first, with an empty record for each unreadable line."""
    return _read(transaction, records.newest_first, transaction.warnings.append)


def of_session(transaction: Transaction, number: int | None) -> list[JournalLine]:
    """Return a session's lines, oldest first. None means the latest; 0 precedes the first."""
    lines = list[tuple[JournalLine, int | None, bool]]()
    seen = set[int]()
    for line in newest_first(transaction):
        is_start = line.record["call"]["command"] == "session"
        starts = line.record["report"]["number"] if is_start else None
        moved = records.was_moved(transaction.records, line)
        lines.append((line, starts, moved))
        if starts is not None:
            seen.add(starts)
            # Two clones can start the same session, so read on to the start of an earlier one.
            wanted = max(seen) if number is None else number
            if wanted in seen and starts < wanted and not moved:
                break
    if number and number not in seen:
        hint = f"The latest is {max(seen)}." if seen else "'mistroll session' starts one."
        raise Refusal(f"There is no session {number}. {hint}", "unknown", map(str, sorted(seen)))
    sessions = dict[int, list[JournalLine]]()
    current = 0
    highest = 0
    for line, starts, moved in reversed(lines):
        current = starts or (current if moved else highest)
        highest = max(highest, current)
        sessions.setdefault(current, []).append(line)
    return sessions.get(highest if number is None else number, [])


def _mentions(value: object, text: str) -> bool:
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key not in _NOT_SEARCHED]
    if isinstance(value, list):
        return any(_mentions(each, text) for each in value)
    return isinstance(value, str) and text in fold(value)


def entries(
    transaction: Transaction,
    last: int | None,
    hero: str | None,
    session: int | None,
    find: str | None,
) -> Iterator[LogEntry]:
    """Return filtered log entries. A full log is read lazily, after the lock is released."""
    if last is not None and not 0 <= last <= MOST_LAST:
        raise UsageError(f"--last goes from 0 to {MOST_LAST:,}, not {last}.")

    def warn(warning: str) -> None:
        if warning not in transaction.warnings:
            transaction.context.warn([warning])

    # With `last`, the lines are filtered from the newest, and put back in order at the end.
    lines: Iterable[JournalLine]
    if session is not None:
        lines = of_session(transaction, session)[:: 1 if last is None else -1]
    elif last is None:
        lines = (line for line in _read(transaction, records.oldest_first, warn) if line.record)
    else:
        lines = newest_first(transaction)
    if find is not None:
        lines = (line for line in lines if _mentions(line.record["report"], fold(find)))
    if hero is not None:
        lines = filter(is_about(transaction, hero), lines)
    if last is not None:
        lines = reversed(list(islice(lines, last)))
    return (line.record["report"] | {"time": line.record["time"]} for line in lines)


def is_about(transaction: Transaction, hero: str) -> Callable[[JournalLine], bool]:
    """Return a test for a hero's lines, by sheet or else by name, as the sheet may be gone."""

    def is_named(line: JournalLine) -> bool:
        return bool(fits(hero, [str(line.record["report"].get("hero") or "")]))

    try:
        origin = transaction.sheets.finder.origin(transaction.find(hero))
    except Refusal:
        if not any(map(is_named, newest_first(transaction))):
            raise
        return is_named
    ids = set(transaction.state.ids_of(origin.id))
    return lambda line: bool(ids & {*line.record["about"]}) or (origin.bundled and is_named(line))


def _read(
    transaction: Transaction,
    read: Callable[[Any, records.Damaged], Iterator[JournalLine]],
    warn: Callable[[str], None],
) -> Iterator[JournalLine]:
    paths = transaction.paths

    def damaged(number: int, content: bytes = b"") -> None:
        warn(records.damage_warning(paths, number, content))

    def checked(line: JournalLine) -> JournalLine:
        try:
            return line._replace(record=_validated(line.record))
        except (ValueError, OverflowError):
            damaged(line.number)
            return line._replace(record={})

    return map(checked, read(transaction.records, damaged))


def _validated(stored: Fields) -> Fields:
    """Validate a record and add the keys that older releases lacked, or raise ValueError."""
    record: Fields = conformer(StoredCommand)(stored)
    command = command_at(record["call"]["command"])
    if command is None or command.recap is None:
        raise Mismatch
    report = record["report"] = conformer(command.result_type)(record["report"])
    kinds = (tuple(map(type, splice)) for edit in record["edits"] for splice in edit["splices"])
    if (
        (report["system"], report.get("command"))
        != (command.system, command.path.removeprefix(f"{command.system} "))
        or not {"changes", "saved"} <= report.keys()
        or any(each != (int, str, str, str, str) for each in kinds)
        or not 1971 < datetime.fromisoformat(record["time"]).year < 3000
    ):
        raise Mismatch
    return record
