"""Taking a saved command back, for `undo` and `amend`."""

from zlib import crc32

from mistroll.errors import Refusal
from mistroll.storage.editor import same
from mistroll.storage.journal import Line, Record
from mistroll.storage.splices import Splice
from mistroll.storage.text import decode
from mistroll.systems.results import Facts
from mistroll.table import Table

WAY_OUT = (
    "Nothing was undone. Put it back as it was, or pass over this with 'mistroll undo --skip'."
)


def latest(table: Table, wanted_for: str) -> Line:
    """The newest command that `undo --skip` has not passed over."""
    for line in table.store.journal().newest_first():
        if not line.record.get("skipped"):
            return line
    raise Refusal(
        f"There is nothing to {wanted_for}: the journal has no command left to go back to."
    )


def take_back(table: Table, line: Line, way_out: str) -> None:
    """Puts the sheets and the state as they were before that command. Nothing is saved yet."""
    for edit in line.record["edits"]:
        changes = [c for c in line.record["report"]["changes"] if c["file"] == edit["sheet"]]
        try:
            _unedit(table, edit, changes)
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n{way_out}") from None
    table.set_state(line.record["state"])


def reopen(table: Table, line: Line) -> None:
    """Readies the table to run that command again, in the place of the first time."""
    if latest(table, "amend") != line:
        raise Refusal("Another command was saved meanwhile, so nothing was amended. See the log.")
    take_back(table, line, "Nothing was amended. Put it back as it was, or roll again.")
    table.found |= line.record["call"]["found"]
    table.hero_variable = line.record["call"]["hero"]
    table.replacing = line


def undo(table: Table, skip: bool) -> Facts:
    line = latest(table, "undo")
    report, saved = line.record["report"], table.store.saves
    if not skip:
        take_back(table, line, WAY_OUT)
    kept = line.record | {"skipped": True} if skip else None
    table.save(table.store.journal().replacing(line, kept))
    reversed_changes = [
        change | {"before": change["after"], "after": change["before"], "saved": saved}
        for change in reversed(report["changes"])
        if not skip and not change["template"]
    ]
    return {"undone": report, "skipped": skip, "changes": reversed_changes, "saved": saved}


def _unedit(table: Table, edit: Record, changes: list[Facts]) -> None:
    path = table.place.path_of(edit["sheet"]).resolve()
    with table.shelf.blaming(path):
        content = table.shelf.content(path)
    if crc32(content) == edit["crc"]:
        # Untouched since, so it can get its old bytes back, layout and all.
        text = decode(content)
        for splice in reversed(edit["splices"]):
            text = text._replace(content=Splice(*splice).reverse().apply(text.content))
        table.shelf.put(path, text.encode())
        return
    sheet, values = table.at(path, edit["kind"]), []
    for change in reversed(changes):
        entry = tuple(change["entry"])
        orphaned = sheet.kind != edit["kind"] or sheet.at(entry[:-1]) is None
        if orphaned or not same(sheet.at(entry), change["after"]):
            place = f"{table.place.label(path)}: {' / '.join(entry)}"
            raise Refusal(f"{place} was edited by hand after that command ({change['text']}).")
        sheet = sheet.changed(entry, change["before"])
        values.append((entry, change["before"]))
    table.shelf.edit(path, edit["kind"], values)
