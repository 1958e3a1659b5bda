"""Taking a saved command back, for `undo` and `amend`."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path
from zlib import crc32

from mistroll.engine.registry import command_of
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, Unconfirmed
from mistroll.features.journal import log
from mistroll.features.journal.details import with_details
from mistroll.model.draft import Draft
from mistroll.model.results import ChangeReport, Report
from mistroll.model.sheet import SECRETS, Entry
from mistroll.model.story import LogEntry
from mistroll.storage.commit import mode_of
from mistroll.storage.journal import Fields
from mistroll.storage.merges import Rename, changes_of_rename, merged, rename_of
from mistroll.storage.paths import SUFFIXES, real_path
from mistroll.storage.records import JournalLine, was_moved
from mistroll.yamledit.editor import same
from mistroll.yamledit.reader import Reading, read_sheet
from mistroll.yamledit.splices import Splice
from mistroll.yamledit.text import decode

WAY_OUT = (
    "Nothing was undone. Put it back as it was, or pass over this with 'mistroll undo --skip'."
)
DAMAGED = "What the journal holds of that command is damaged."
UNREADABLE: LogEntry = {"system": None, "command": None, "changes": []}


class Undone(Report):
    undone: LogEntry
    skipped: bool


def latest(transaction: Transaction) -> JournalLine:
    """Return the newest line that is not an aside, and refuse if it is missing or unreadable."""
    for line in log.all_lines(transaction):
        _check_known(line, "amended")
        if not line.record:
            raise Refusal(f"{_unreadable(line)} Nothing was amended. Roll again instead.", "file")
        if not command_of(line.record["report"]).aside:
            return line
    raise Refusal("There is nothing to amend: the journal has no action. Roll for one first.")


def take_back(transaction: Transaction, line: JournalLine, way_out: str) -> None:
    """Restore the sheets and the state from before a command. Nothing is saved yet."""
    # A merge may have put another clone's play with the sheet before a rename.
    rename = rename_of(line.record) if was_moved(transaction.records, line) else None
    try:
        if rename:
            line = _with_merged_play(transaction, line, rename)
        for made_or_removed in line.record["files"]:
            mode = _mode_to_restore(transaction, line, made_or_removed)
            _restore_file(transaction, made_or_removed, mode)
        for edit in line.record["edits"]:
            changes = line.record["report"]["changes"]
            its_changes = [change for change in changes if change["file"] == edit["sheet"]]
            _revert_edit(transaction, edit, its_changes)
    except Refusal as refusal:
        raise Refusal(f"{refusal}\n{way_out}", refusal.code) from None
    # State that a later, skipped command set keeps the value that the later command gave.
    settled = {key for each in _lines_after(transaction, line) for key in each.before}
    before = {key: was for key, was in line.before.items() if key not in settled}
    now = transaction.state.values
    if rename:
        before = changes_of_rename(rename.reverse(), dict(now), line.after or {}, line.before)
    elif line.after is not None:
        for key, was in before.items():
            before[key] = merged(key, now.get(key), line.after[key], was)
    transaction.add_line({"cancels": line.id}, before)


def reopen(transaction: Transaction, line: JournalLine) -> None:
    """Take back a command, and prepare the transaction to run a replacement for the command."""
    if latest(transaction).id != line.id:
        raise Refusal(
            "Another command was saved meanwhile, so nothing was amended. See the log.", "conflict"
        )
    _check_not_replaced(transaction, line)
    transaction.amending = line
    take_back(transaction, line, "Nothing was amended. Put it back as it was, or roll again.")
    transaction.found |= line.record["call"]["found"]
    transaction.own_hero = line.record["call"]["hero"]


def undo(transaction: Transaction, *, skip: bool, hero: str | None) -> Undone:
    line = _next_to_undo(transaction)
    _check_known(line, "undone")
    if not line.record and not skip:
        way_out = "Upgrade mistroll, or pass over that line with 'mistroll undo --skip'."
        raise Refusal(f"{_unreadable(line)} Nothing was undone. {way_out}", "file")
    report = line.record.get("report", UNREADABLE)
    saved = transaction.store.saves
    if hero is not None and line.record and not log.is_about(transaction, hero)(line):
        raise Refusal(
            f"The latest command is {_owner(report)}'s '{line.record['call']['command']}', and is "
            f"not about {hero}. Nothing was undone. To take it back all the same, leave out "
            "--hero.",
            "conflict",
        )
    confirms = transaction.context.asks and not transaction.takes_defaults
    if line.record.get("is_amended") and confirms and not skip:
        raise Unconfirmed(
            "The latest roll was amended. Take back the whole roll? To change it, amend it again.",
            "ambiguous",
        )
    if skip:
        transaction.add_line({"skips": line.id}, {})
        changes = []
    else:
        take_back(transaction, line, WAY_OUT)
        changes = _reversed_changes(report["changes"], saved=saved)
    undone = Undone(undone=report, skipped=skip, changes=changes, saved=saved)
    transaction.context.before_saving(undone)
    transaction.save()
    return undone


def _next_to_undo(transaction: Transaction) -> JournalLine:
    for line in log.all_lines(transaction):
        if not line.skipped:
            return line
    raise Refusal("There is nothing to undo: the journal has no command left to take back.")


def _lines_after(transaction: Transaction, line: JournalLine) -> Iterator[JournalLine]:
    return takewhile(lambda each: each.id != line.id, log.all_lines(transaction))


def _check_not_replaced(transaction: Transaction, line: JournalLine) -> None:
    """Refuse to amend a roll whose changes were on a sheet that has been written anew since."""
    changed = {edit["sheet"] for edit in line.record["edits"]}
    changed |= {stored["file"] for stored in line.record["files"]}
    for later in _lines_after(transaction, line):
        for stored in later.record["files"]:
            if stored["file"] in changed:
                label = transaction.paths.label(_sheet_file(transaction, stored["file"]))
                raise Refusal(
                    f"That roll changed {label}, which '{later.record['call']['command']}' has "
                    "replaced since. Nothing was amended. Undo that first, or roll again.",
                    "conflict",
                )


def _owner(report: LogEntry) -> str:
    """Return the name of a command's hero, or else of the first sheet that it changed."""
    names = [report.get("hero"), *(change["sheet"] for change in report["changes"])]
    for name in names:
        if name:
            return str(name)
    return "the table"


def _reversed_changes(changes: list[ChangeReport], *, saved: bool) -> list[ChangeReport]:
    """Return the opposite of each change, latest first. A template's changes were never saved."""
    return [
        change | {"before": change["after"], "after": change["before"], "saved": saved}
        for change in reversed(changes)
        if not change["template"]
    ]


def _check_known(line: JournalLine, done: str) -> None:
    """Refuse to touch or pass a newer release's command, whose effects cannot be known."""
    if line.unknown_command:
        raise Refusal(
            f"The latest command is '{line.unknown_command}', on line {line.number} of the "
            f"journal, and it needs a newer release. Nothing was {done}. Upgrade mistroll.",
            "file",
        )


def _unreadable(line: JournalLine) -> str:
    return f"The latest command, on line {line.number} of the journal, cannot be read."


def _with_merged_play(transaction: Transaction, line: JournalLine, rename: Rename) -> JournalLine:
    """Return a rename's line as if it had moved the sheet as that is now, under its old name."""
    sheets = transaction.sheets
    new_id = rename.new["file"]
    path = _sheet_file(transaction, new_id)
    changes = [each for each in line.record["report"]["changes"] if each["file"] == new_id]
    kind = transaction.at(path).kind
    _revert_edit(transaction, {"sheet": new_id, "kind": kind, "crc": None, "splices": []}, changes)
    text = sheets.content(path).decode(errors="surrogateescape")
    files = [
        {"file": new_id, "before": None, "after": text, "mode": None},
        {"file": rename.old["file"], "before": text, "after": None, "mode": None},
    ]
    return line._replace(record=line.record | {"files": files})


def _mode_to_restore(transaction: Transaction, line: JournalLine, stored: Fields) -> int | None:
    """Return the mode of a removed file. A renamed file keeps the mode that it has now."""
    mode: int | None = stored["mode"]
    if line.record["call"]["command"] != "rename":
        return mode
    renamed = _sheet_file(transaction, line.record["report"]["new"]["file"])
    return mode_of(renamed) or mode


def _restore_file(transaction: Transaction, stored: Fields, mode: int | None) -> None:
    """Remove a file that the command created, or restore one that it removed or replaced."""
    path = _sheet_file(transaction, stored["file"])
    sheets = transaction.sheets
    before = _as_bytes(stored["before"])
    after = _as_bytes(stored["after"])
    with sheets.naming_file(path):
        now = sheets.content(path) if sheets.exists(path) else None
    if now is not None:
        label = transaction.paths.label(path)
        if after is None:
            raise Refusal(f"{label} has been made again after that command.", "conflict")
        if now.splitlines() != after.splitlines():  # git may have changed the line endings.
            raise Refusal(f"{label} was edited after that command.", "conflict")
    if not transaction.paths.holds_sheet(path) and not _was_made_outside(path, stored):
        raise Refusal(f"{path} is no sheet of this campaign.", "file")
    sheets.put(transaction.paths.allowed(path), before, mode)


def _was_made_outside(path: Path, stored: Fields) -> bool:
    """Return whether the command created this very sheet, as `--output` can in any folder."""
    is_that_file = stored["file"] == path.as_posix()  # It is not if a link has taken its place.
    return stored["before"] is None and is_that_file and path.suffix.lower() in SUFFIXES


def _as_bytes(text: str | None) -> bytes | None:
    if text is None:
        return None
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeError:
        raise Refusal(DAMAGED, "file") from None


def _sheet_file(transaction: Transaction, sheet_id: str) -> Path:
    try:
        return real_path(transaction.paths.path_of(sheet_id))
    except ValueError:
        raise Refusal(DAMAGED, "file") from None


def _revert_edit(transaction: Transaction, edit: Fields, changes: list[ChangeReport]) -> None:
    """Reverse an edit, restoring the exact old text if possible and otherwise the old values."""
    path = _sheet_file(transaction, edit["sheet"])
    with transaction.sheets.naming_file(path):
        content = transaction.sheets.content(path)
    backwards = [Splice(*splice).reverse() for splice in reversed(edit["splices"])]
    if crc32(content) == edit["crc"]:
        restored = _unspliced(content, backwards, Splice.if_it_fits)
        if restored is not None and _valid_reading(restored, edit["kind"]):
            transaction.sheets.put(path, restored)
            return
    try:
        _revert_by_value(transaction, path, edit["kind"], changes, backwards)
    except (LookupError, TypeError, AttributeError, ValueError):
        # The journal's values have the shape of their entries, which no annotation states.
        raise Refusal(DAMAGED, "file") from None


def _revert_by_value(
    transaction: Transaction,
    path: Path,
    kind: str,
    changes: list[ChangeReport],
    backwards: list[Splice],
) -> None:
    sheet = transaction.at(path, kind)
    draft = Draft()
    values = [(_entry_after(change), change["before"]) for change in reversed(changes)]
    for change, (entry, before) in zip(reversed(changes), values, strict=True):
        orphaned = sheet.kind != kind or (len(entry) > 2 and draft.at(sheet, entry[:2]) is None)
        if orphaned or not same(draft.at(sheet, entry), change["after"]):
            raise _edited_by_hand(transaction.paths.label(path), entry, change)
        draft.set(sheet, entry, before, "")
    restored = _unspliced(transaction.sheets.content(path), backwards, Splice.found_in)
    reading = None if restored is None else _valid_reading(restored, kind)
    if reading and same(reading.data, draft.now(sheet).data):
        transaction.sheets.put(path, restored)
        return
    sheets = transaction.sheets
    sheets.edit(path, kind, values)
    cuts = [splice.new for splice in backwards]
    with sheets.naming_file(path):
        whole = with_details(sheets.reading(path, kind), changes, cuts)
    sheets.put(path, whole.text.encode())


def _edited_by_hand(label: str, entry: Entry, change: ChangeReport) -> Refusal:
    """Return the refusal for an entry that has changed since. It never quotes a secret."""
    edited = "was edited by hand after that command"
    if entry[0] == SECRETS:
        return Refusal(f"{label}: {SECRETS} {edited}.", "conflict")
    return Refusal(f"{label}: {' / '.join(entry)} {edited} ({change['text']}).", "conflict")


def _entry_after(change: ChangeReport) -> Entry:
    """Return the entry where a changed value is now, which differs after a rename."""
    match change["entry"], change["after"]:
        case [*holder, _, "name"], str(name):
            return (*holder, name, "name")
        case [*holder, _], [str(name)]:
            return (*holder, name)
    return tuple(change["entry"])


def _unspliced(
    content: bytes, splices: list[Splice], place: Callable[[Splice, str], Splice | None]
) -> bytes | None:
    text = decode(content)
    for splice in splices:
        placed = place(splice, text.content)
        if placed is None:
            return None
        text = text._replace(content=placed.apply(text.content))
    try:
        return text.encode()
    except UnicodeError:
        return None


def _valid_reading(content: bytes, kind: str) -> Reading | None:
    """Parse the content of a sheet, or return None if the sheet is invalid."""
    try:
        reading = read_sheet(content, kind)
    except Refusal:
        return None
    if any(problem.fatal for problem in reading.problems):
        return None
    return reading
