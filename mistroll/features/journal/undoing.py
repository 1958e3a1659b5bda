"""Taking a saved command back, for `undo` and `amend`."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from zlib import crc32

from mistroll.engine.registry import command_of
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.model.draft import Draft
from mistroll.model.results import ChangeReport, Report
from mistroll.model.sheet import SECRETS, Entry
from mistroll.model.story import LogEntry
from mistroll.names import tidy
from mistroll.storage.journal import Fields
from mistroll.storage.merges import merged
from mistroll.storage.paths import real_path
from mistroll.storage.records import JournalLine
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
    lines = log.all_lines(transaction)
    line = next((e for e in lines if not (e.record and command_of(e.record["report"]).aside)), None)
    if line is None:
        raise Refusal("There is nothing to amend: the journal has no action. Roll for one first.")
    if not line.record:
        raise Refusal(f"{_unreadable(line)} Nothing was amended. Roll again instead.", "file")
    return line


def take_back(transaction: Transaction, line: JournalLine, way_out: str) -> None:
    """Restore the sheets and the state from before a command. Nothing is saved yet."""
    try:
        for made_or_removed in line.record["files"]:
            _restore_file(transaction, made_or_removed)
        for edit in line.record["edits"]:
            changes = [c for c in line.record["report"]["changes"] if c["file"] == edit["sheet"]]
            _revert_edit(transaction, edit, changes)
    except Refusal as refusal:
        raise Refusal(f"{refusal}\n{way_out}", refusal.code) from None
    # State that a later, skipped command set keeps the value that the later command gave.
    later = takewhile(lambda each: each.id != line.id, log.all_lines(transaction))
    settled = {key for each in later for key in each.before}
    before = {key: was for key, was in line.before.items() if key not in settled}
    now = transaction.state.values
    if line.after is not None:
        before = {k: merged(k, now.get(k), line.after[k], was) for k, was in before.items()}
    transaction.add_line({"cancels": line.id}, before)


def reopen(transaction: Transaction, line: JournalLine) -> None:
    """Take back a command, and prepare the transaction to run a replacement for the command."""
    if latest(transaction).id != line.id:
        raise Refusal(
            "Another command was saved meanwhile, so nothing was amended. See the log.", "conflict"
        )
    transaction.amending = line
    take_back(transaction, line, "Nothing was amended. Put it back as it was, or roll again.")
    transaction.found |= line.record["call"]["found"]
    transaction.own_hero = line.record["call"]["hero"]


def undo(transaction: Transaction, skip: bool, hero: str | None) -> Undone:
    line = next((each for each in log.all_lines(transaction) if not each.skipped), None)
    if line is None:
        raise Refusal("There is nothing to undo: the journal has no command left to take back.")
    if not (line.record or skip):
        way_out = "Upgrade mistroll, or pass over that line with 'mistroll undo --skip'."
        raise Refusal(f"{_unreadable(line)} Nothing was undone. {way_out}", "file")
    report = line.record.get("report", UNREADABLE)
    saved = transaction.store.saves
    if hero is not None and line.record and not log.is_about(transaction, hero)(line):
        names = [report.get("hero"), *(change["sheet"] for change in report["changes"])]
        whose = next((f"{name}'s" for name in names if name), "the table's")
        raise Refusal(
            f"The latest command is {whose} '{line.record['call']['command']}', and is not about "
            f"{hero}. Nothing was undone. To take it back all the same, leave out --hero.",
            "conflict",
        )
    if skip:
        transaction.add_line({"skips": line.id}, {})
    else:
        take_back(transaction, line, WAY_OUT)
    transaction.save()
    reversed_changes: list[ChangeReport] = [
        change | {"before": change["after"], "after": change["before"], "saved": saved}
        for change in reversed(report["changes"])
        if not skip and not change["template"]
    ]
    return {"undone": report, "skipped": skip, "changes": reversed_changes, "saved": saved}


def _unreadable(line: JournalLine) -> str:
    return f"The latest command, on line {line.number} of the journal, cannot be read."


def _restore_file(transaction: Transaction, stored: Fields) -> None:
    """Remove a file that the command created, or restore a file that the command removed."""
    path = _sheet_file(transaction, stored["file"])
    sheets = transaction.sheets
    before, after = (_as_bytes(stored[side]) for side in ("before", "after"))
    with sheets.naming_file(path):
        now = sheets.content(path) if sheets.exists(path) else None
    # git may have changed the line endings.
    if now is not None and (after is None or now.splitlines() != after.splitlines()):
        happened = "has been made again" if after is None else "was edited"
        raise Refusal(f"{transaction.paths.label(path)} {happened} after that command.", "conflict")
    if not transaction.paths.holds_sheet(path):
        raise Refusal(f"{path} is no sheet of this campaign.", "file")
    sheets.put(path, before)


def _as_bytes(text: str | None) -> bytes | None:
    try:
        return None if text is None else text.encode(errors="surrogateescape")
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
        orphaned = sheet.kind != kind or (entry[2:] and draft.at(sheet, entry[:2]) is None)
        if orphaned or not same(draft.at(sheet, entry), change["after"]):
            shown = " / ".join(entry)
            told = f" ({change['text']})"
            if entry[0] == SECRETS:
                shown = SECRETS
                told = ""
            place = f"{transaction.paths.label(path)}: {shown}"
            raise Refusal(f"{place} was edited by hand after that command{told}.", "conflict")
        draft.set(sheet, entry, before, "")
    restored = _unspliced(transaction.sheets.content(path), backwards, Splice.found_in)
    reading = None if restored is None else _valid_reading(restored, kind)
    if reading and same(reading.data, draft.now(sheet).data):
        transaction.sheets.put(path, restored)
    else:
        transaction.sheets.edit(path, kind, values)
        transaction.warnings += _lost_details(transaction.paths.label(path), changes, backwards)


def _lost_details(label: str, changes: list[ChangeReport], backwards: list[Splice]) -> list[str]:
    """Return warnings for names restored without their description or an item's own tags."""
    public = (each for each in changes if each["entry"][0] != SECRETS)
    removed = (each["before"] for each in public if isinstance(each["before"], list))
    names = [name for copies in removed for name in copies if isinstance(name, str)]
    return [
        f"{label} was edited there since, so '{name}' is back by its name alone. "
        f"It was: {tidy(splice.new)}"
        for name in names
        for splice in backwards
        if ":" in splice.new.partition(name)[2].partition(" #")[0]
    ]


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
    return None if any(each.fatal for each in reading.problems) else reading
