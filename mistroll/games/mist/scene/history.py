"""Reads from the journal what play has done to the sheets of a scene, to reset or remove them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.features.sheets.results import Named
from mistroll.games.mist.sheets.keys import MEMBERS
from mistroll.games.mist.sheets.kinds import Scene
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.draft import Draft, playable
from mistroll.model.sheet import Entry
from mistroll.model.state import FORMERLY
from mistroll.names import fold, split_sign
from mistroll.storage.paths import real_path
from mistroll.storage.records import JournalLine, was_moved
from mistroll.yamledit.splices import Splice
from mistroll.yamledit.text import decode

STARTS = ("scene start", "camp start")
_CHANGED_BY_PLAY = ("statuses", "story", "single_use", "scratched")


class _Edit(NamedTuple):
    """What one line of the journal did to the text of a sheet."""

    checksum: int  # of the edited text
    splices: list[Any]
    moved: bool  # whether a merge has moved the line


def reset(transaction: Transaction, draft: Draft, sheets: Sequence[MistSheet]) -> None:
    """Put the sheets' statuses, story tags and scratches back as they first joined a scene."""
    for sheet in map(playable, sheets):
        values = _when_first_joined(transaction, sheet)
        if values is None:
            raise Refusal(
                f"The journal has no scene that {sheet.name} joined, so there is nothing to go "
                "back to. Use --clear-statuses, --clear-story or --recover-all."
            )
        for entry, value in values.items():
            _, name = split_sign(entry[-1])
            draft.set(sheet, entry, value, f"{name}: reset")


def reset_revives(transaction: Transaction, foe: MistSheet) -> bool:
    """Return whether `reset` would leave a foe not overcome. It may have joined as it is now."""
    trial = Draft()
    with suppress(Refusal):
        reset(transaction, trial, [foe])
    return not trial.now(foe).overcome


def picked_up(
    transaction: Transaction, heroes: Sequence[MistSheet]
) -> Iterator[tuple[MistSheet, list[str]]]:
    """Yield each hero with the story tags that the hero got in the running scene and still has."""
    added = _entries_added_in_scene(transaction)
    for hero in heroes:
        ids = transaction.state.ids_of(hero.id)
        names = []
        for tag in hero.tags:
            if any((sheet_id, "story", tag.written) in added for sheet_id in ids):
                names.append(tag.name)
        if names:
            yield hero, names


def reasons_to_keep(transaction: Transaction, scene: str, copies: list[str]) -> dict[str, str]:
    """Return, by id, the reason to keep each copy that is still in use or holds the user's work."""
    if not copies:
        return {}
    # Where a copy has several reasons, the last one is given.
    reasons: dict[str, str] = {}
    for ids in transaction.default_ids.values():
        reasons |= dict.fromkeys(ids, "it is a default")
    for file, named in _references(transaction, scene):
        reasons[named] = f"{file} names it"
    unedited = set(_unedited_copies(transaction, copies))
    reasons |= {each: "it was edited by hand" for each in copies if each not in unedited}
    reasons |= dict.fromkeys(transaction.state.under(FORMERLY), "it was renamed")
    return {each: reasons[each] for each in copies if each in reasons}


def _when_first_joined(transaction: Transaction, sheet: MistSheet) -> dict[Entry, Any] | None:
    """Return the value that each entry which play has changed had when the sheet first joined."""
    is_scene = isinstance(sheet, Scene)
    keys = list(_CHANGED_BY_PLAY)
    if is_scene:
        keys.append("tags")
    earliest: dict[Entry, tuple[Entry, Any]] = {}
    found = None
    then = Named(name=sheet.name, handle=sheet.handle, file=sheet.id)
    for line in log.newest_first(transaction):
        report = line.record["report"]
        if report["command"] == "rename" and report["new"]["file"] == then["file"]:
            then = report["old"]
            continue
        made = [each["file"] for each in line.record["files"] if each["before"] is None]
        is_made = then["file"] in made
        if is_made or _is_on_board(line, then, is_scene=is_scene):
            found = dict(earliest.values())
        if is_made:
            break  # Older lines are about another file of the same name.
        for change in reversed(report["changes"]):
            entry = tuple(change["entry"])
            if change["file"] == then["file"] and entry[0] in keys and len(entry) > 1:
                earliest[tuple(map(fold, entry))] = entry, change["before"]
    return found


def _is_on_board(line: JournalLine, sheet: Named, *, is_scene: bool) -> bool:
    """Return whether a line started or joined a scene whose board has the sheet."""
    report = line.record["report"]
    if line.record["call"]["command"] not in (*STARTS, "scene add"):
        return False
    handles = [member["handle"] for key in MEMBERS for member in report[key]]
    return sheet["handle"] in handles or (is_scene and report["scene"] == sheet["name"])


def _entries_added_in_scene(transaction: Transaction) -> set[tuple[str, ...]]:
    """Return each entry that was added since the scene started, with its sheet's id before it."""
    added = set()
    for line in log.newest_first(transaction):
        if line.record["call"]["command"] in STARTS:
            break
        for change in line.record["report"]["changes"]:
            if change["before"] is None:
                added.add((change["file"], *change["entry"]))
    return added


def _references(transaction: Transaction, scene: str) -> Iterator[tuple[str, str]]:
    """Yield the file of each sheet but `scene`, with the id of each sheet that the file names."""
    paths = transaction.paths
    finder = transaction.sheets.finder
    for path in map(real_path, finder.sheets_among(finder.own)):
        if paths.id_of(path) == scene:
            continue
        with suppress(Refusal):
            reading = transaction.sheets.reading(path)
            for _, name in reading.model.detached(reading.data).references():
                if named := transaction.link_of(name, paths.id_of(path)):
                    yield paths.label(path), paths.id_of(named)


def _unedited_copies(transaction: Transaction, copies: Collection[str]) -> Iterator[str]:
    """Yield the copies whose text is what the journal's commands made."""
    edits: dict[str, list[_Edit]] = {each: [] for each in copies}  # newest first
    for line in log.newest_first(transaction):
        for edit in line.record["edits"]:
            if edit["sheet"] in edits:
                moved = was_moved(transaction.records, line)
                edits[edit["sheet"]].append(_Edit(edit["crc"], edit["splices"], moved))
        for made in line.record["files"]:
            copy = made["file"]
            first = made["after"]
            if copy in edits and first:
                later_edits = edits.pop(copy)
                if _is_result_of(transaction, copy, first, later_edits):
                    yield copy
        if not edits:
            return


def _is_result_of(transaction: Transaction, copy: str, first: str, edits: list[_Edit]) -> bool:
    """Return whether applying the edits to the text `first` gives the copy's present text."""
    try:
        text = decode(first.encode(errors="surrogateescape")).content
        now = decode(transaction.sheets.content(transaction.paths.path_of(copy))).content
    except (Refusal, UnicodeError):
        return False
    unmoved = {edit.checksum for edit in edits if not edit.moved}
    for edit in reversed(edits):
        if edit.moved and edit.checksum in unmoved:
            continue  # Two clones made this edit, and the merge kept one.
        for fields in edit.splices:
            splice = Splice(*fields)
            placed = splice.if_it_fits(text) or splice.found_in(text)
            if placed:
                text = placed.apply(text)
    return text.splitlines() == now.splitlines()  # git may have changed the line endings.
