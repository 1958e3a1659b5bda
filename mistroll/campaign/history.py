"""Taking a saved command back, for `undo` and `amend`."""

from itertools import takewhile
from zlib import crc32

from mistroll.campaign.log import report_in
from mistroll.campaign.results import Undone
from mistroll.campaign.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.model.results import ChangeReport
from mistroll.model.sheet import Sheet
from mistroll.storage.journal import Fields, JournalLine
from mistroll.yamledit.editor import same
from mistroll.yamledit.reader import read_sheet
from mistroll.yamledit.splices import Splice
from mistroll.yamledit.text import decode

WAY_OUT = (
    "Nothing was undone. Put it back as it was, or pass over this with 'mistroll undo `skip=`'."
)


def latest(transaction: Transaction) -> JournalLine:
    """The newest command, to be amended."""
    line = next(transaction.store.journal().newest_first(), None)
    if line is None:
        raise Refusal("There is nothing to amend: the journal is empty. Roll first.")
    return line


def take_back(transaction: Transaction, line: JournalLine, way_out: str) -> None:
    """Puts the sheets and the state as they were before that command. Nothing is saved yet."""
    for edit in line.record["edits"]:
        changes = [c for c in line.record["report"]["changes"] if c["file"] == edit["sheet"]]
        try:
            _unedit(transaction, edit, changes)
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n{way_out}", refusal.code) from None
    # What a later command that was skipped has set stays as that one left it.
    later = takewhile(lambda each: each != line, transaction.store.journal().newest_first())
    settled = {key for each in later for key in each.record["state"]}
    transaction.set_state(
        {key: was for key, was in line.record["state"].items() if key not in settled}
    )


def reopen(transaction: Transaction, line: JournalLine) -> None:
    """Readies the table to run that command again, in the place of the first time."""
    if latest(transaction) != line:
        raise Refusal(
            "Another command was saved meanwhile, so nothing was amended. See the log.", "conflict"
        )
    take_back(transaction, line, "Nothing was amended. Put it back as it was, or roll again.")
    transaction.found |= line.record["call"]["found"]
    transaction.own_hero = line.record["call"]["hero"]


def undo(transaction: Transaction, skip: bool) -> Undone:
    standing = transaction.store.journal().newest_first()
    line = next((each for each in standing if not each.record.get("skipped")), None)
    if line is None:
        raise Refusal("There is nothing to undo: the journal has no command left to take back.")
    report, saved = report_in(line.record), transaction.store.saves
    if not skip:
        take_back(transaction, line, WAY_OUT)
    kept = line.record | {"skipped": True} if skip else None
    transaction.save(transaction.store.journal().replacing(line, kept))
    reversed_changes: list[ChangeReport] = [
        change | {"before": change["after"], "after": change["before"], "saved": saved}
        for change in reversed(report["changes"])
        if not skip and not change["template"]
    ]
    return {"undone": report, "skipped": skip, "changes": reversed_changes, "saved": saved}


def _unedit(transaction: Transaction, edit: Fields, changes: list[ChangeReport]) -> None:
    """Gives back the old text, layout and all, where it can, and else at least the old values."""
    path = transaction.paths.path_of(edit["sheet"]).resolve()
    with transaction.sheets.naming_file(path):
        content = transaction.sheets.content(path)
    backwards = [Splice(*splice).reverse() for splice in reversed(edit["splices"])]
    if crc32(content) == edit["crc"]:
        text = decode(content)
        for splice in backwards:
            text = text._replace(content=splice.apply(text.content))
        transaction.sheets.put(path, text.encode())
        return
    sheet, values = transaction.at(path, edit["kind"]), []
    for change in reversed(changes):
        entry = tuple(change["entry"])
        orphaned = sheet.kind != edit["kind"] or sheet.at(entry[:-1]) is None
        if orphaned or not same(sheet.at(entry), change["after"]):
            place = f"{transaction.paths.label(path)}: {' / '.join(entry)}"
            raise Refusal(
                f"{place} was edited by hand after that command ({change['text']}).", "conflict"
            )
        sheet = sheet.changed(entry, change["before"])
        values.append((entry, change["before"]))
    restored = _around_a_hand_edit(content, backwards)
    if restored is not None and _means(restored, sheet):
        transaction.sheets.put(path, restored)
    else:
        transaction.sheets.edit(path, edit["kind"], values)


def _around_a_hand_edit(content: bytes, splices: list[Splice]) -> bytes | None:
    text = decode(content)
    for splice in splices:
        moved = splice.found_in(text.content)
        if moved is None:
            return None
        text = text._replace(content=moved.apply(text.content))
    try:
        return text.encode()
    except UnicodeError:
        return None


def _means(content: bytes, sheet: Sheet) -> bool:
    try:
        reading = read_sheet(content, sheet.kind)
    except Refusal:
        return False
    return not any(each.fatal for each in reading.problems) and same(reading.data, sheet.data)
