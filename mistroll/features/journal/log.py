"""Reads the commands that were not undone from the journal, and validates each record."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Annotated, Any, NamedTuple, TypedDict

from mistroll.catalog import secrets_now
from mistroll.engine.registry import command_at
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, UsageError
from mistroll.model.annotations import Later, Mismatch, Within, conformer
from mistroll.model.hiding import Secrets
from mistroll.model.story import LogEntry
from mistroll.names import fits, fold
from mistroll.storage import records
from mistroll.storage.commit import PERMISSIONS
from mistroll.storage.journal import Fields
from mistroll.storage.records import JournalLine

MOST_LAST = 10**9
# The commands that write sheets for later play, and are no part of play themselves.
_PREPARATION = ("new", "import")
# The keys that `--find` ignores: advice, and data that was not part of the command.
_NOT_SEARCHED = (
    "next",
    "notes",
    "warnings",
    "system",
    "form",
    "file",
    "hidden_things",
    "left_out",
    "mights_left_out",
)
_SPLICE_TYPES = (int, str, str, str, str)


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
    """A file that a command created (`before` is None), removed (`after` is None) or replaced."""

    file: str
    before: str | None
    after: str | None
    mode: Later[Annotated[int, Within(0, PERMISSIONS)] | None]


class StoredCommand(TypedDict):
    time: str
    report: dict[str, Any]
    about: list[str]
    call: StoredCall
    edits: list[StoredEdit]
    files: Later[list[StoredFile]]
    is_amended: Later[bool]


class _SessionLine(NamedTuple):
    """A line of the journal, with the facts that decide which session it belongs to."""

    line: JournalLine
    starts: int | None  # the number of the session that the line starts
    was_moved: bool


def newest_first(transaction: Transaction) -> Iterator[JournalLine]:
    """Yield the commands of play newest first, which leaves out `new` and `import`."""
    for line in _readable_lines(transaction):
        if line.record["call"]["command"] not in _PREPARATION:
            yield line


def all_lines(transaction: Transaction) -> Iterator[JournalLine]:
    """Yield the commands newest first, with an empty record for each unreadable line."""
    return _read(transaction, records.newest_first, transaction.warnings.append)


def of_session(transaction: Transaction, number: int | None) -> list[JournalLine]:
    """Return a session's lines, oldest first. None means the latest; 0 precedes the first."""
    sessions: dict[int, list[JournalLine]] = {}
    current = 0
    highest = 0
    for line, starts, was_moved in reversed(_back_to_session(transaction, number)):
        if starts:
            current = starts
        elif not was_moved:
            current = highest
        highest = max(highest, current)
        sessions.setdefault(current, []).append(line)
    wanted = highest if number is None else number
    return sessions.get(wanted, [])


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
        lines = of_session(transaction, session)
        if last is not None:
            lines = reversed(lines)
    elif last is None:
        lines = (line for line in _read(transaction, records.oldest_first, warn) if line.record)
    else:
        lines = _readable_lines(transaction)
    if find is not None:
        lines = (line for line in lines if _mentions(line.record["report"], fold(find)))
    if hero is not None:
        lines = filter(is_about(transaction, hero), lines)
    if last is not None:
        lines = reversed(list(islice(lines, last)))
    secrets = secrets_now(transaction)
    return (_entry_of(line, secrets) for line in lines)


def _entry_of(line: JournalLine, secrets: Secrets) -> LogEntry:
    """Return a line's result. Its `hidden_things` are what is still hidden, for the story."""
    entry: LogEntry = line.record["report"] | {"time": line.record["time"]}
    if secrets or "hidden_names" in entry:
        entry["hidden_things"] = secrets.at_line(line.number).as_keys()["hidden_things"]
    return entry


def is_about(transaction: Transaction, hero: str) -> Callable[[JournalLine], bool]:
    """Return a test for a hero's lines, by sheet or else by name, as the sheet may be gone."""

    def is_named(line: JournalLine) -> bool:
        name = line.record["report"].get("hero") or ""
        return bool(fits(hero, [str(name)]))

    try:
        origin = transaction.sheets.finder.origin(transaction.find(hero))
    except Refusal:
        if not any(map(is_named, newest_first(transaction))):
            raise
        return is_named
    ids = set(transaction.state.ids_of(origin.id))

    def has_sheet(line: JournalLine) -> bool:
        files = [each["file"] for each in line.record["files"]]
        if ids.intersection(line.record["about"] + files):
            return True
        return origin.bundled and is_named(line)

    return has_sheet


def _readable_lines(transaction: Transaction) -> Iterator[JournalLine]:
    return (line for line in all_lines(transaction) if line.record)


def _back_to_session(transaction: Transaction, number: int | None) -> list[_SessionLine]:
    """Return the lines from the newest until all of a session is read. Refuse an unknown one."""
    lines = []
    seen = set[int]()
    for line in islice(_readable_lines(transaction), transaction.context.most_session_lines):
        starts = None
        if line.record["call"]["command"] == "session":
            starts = line.record["report"]["number"]
        was_moved = records.was_moved(transaction.records, line)
        lines.append(_SessionLine(line, starts, was_moved))
        if starts is not None:
            seen.add(starts)
            # Two clones can start the same session, so read on to the start of an earlier one.
            wanted = max(seen) if number is None else number
            if wanted in seen and starts < wanted and not was_moved:
                break
    if number and number not in seen:
        hint = "'mistroll session' starts one."
        if seen:
            hint = f"The latest is {max(seen)}."
        raise Refusal(f"There is no session {number}. {hint}", "unknown", map(str, sorted(seen)))
    return lines


def _mentions(value: object, text: str) -> bool:
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key not in _NOT_SEARCHED]
    if isinstance(value, list):
        return any(_mentions(each, text) for each in value)
    return isinstance(value, str) and text in fold(value)


def _read(
    transaction: Transaction,
    read: Callable[[Any, records.Damaged], Iterator[JournalLine]],
    warn: Callable[[str], None],
) -> Iterator[JournalLine]:
    paths = transaction.paths

    def damaged(number: int, content: bytes = b"") -> None:
        warn(records.damage_warning(paths, number, content))

    def checked(line: JournalLine) -> JournalLine:
        if name := _unknown_command(line):
            problem = f"'{name}' needs a newer release, so this line is left out. Upgrade mistroll."
            warn(paths.located(paths.journal, line.number, problem))
            return line._replace(record={}, unknown_command=name)
        try:
            return line._replace(record=_validated(line.record))
        except (ValueError, OverflowError):
            damaged(line.number)
            return line._replace(record={})

    return map(checked, read(transaction.records, damaged))


def _unknown_command(line: JournalLine) -> str | None:
    """Return the command of a well-formed line, if this release never saves that command."""
    match line.record:
        case {"id": _, "call": {"command": str(name)}} if name:
            command = command_at(name)
            if command is None or command.recap is None:
                return name
    return None


def _validated(stored: Fields) -> Fields:
    """Validate a record and add the keys that older releases lacked, or raise ValueError."""
    record: Fields = conformer(StoredCommand)(stored)
    command = command_at(record["call"]["command"])
    if command is None or command.recap is None:
        raise Mismatch
    report = conformer(command.result_type)(record["report"])
    record["report"] = report
    name = command.path.removeprefix(f"{command.system} ")
    if report["system"] != command.system or report.get("command") != name:
        raise Mismatch
    if "changes" not in report or "saved" not in report:
        raise Mismatch
    for edit in record["edits"]:
        for splice in edit["splices"]:
            if tuple(map(type, splice)) != _SPLICE_TYPES:
                raise Mismatch
    if not 1971 < datetime.fromisoformat(record["time"]).year < 3000:
        raise Mismatch
    return record
