"""Reads from the journal what play has done to the sheets of a scene, to reset or remove them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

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

# The checksum of the edited text, the splices, and whether a merge has moved the journal line.
Edit = tuple[int, list[Any], bool]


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
            draft.set(sheet, entry, value, f"{split_sign(entry[-1])[1]}: reset")


def reset_revives(transaction: Transaction, foe: MistSheet) -> bool:
    """Return whether `reset` would leave a foe not overcome. It may have joined as it is now."""
    trial = Draft()
    with suppress(Refusal):
        reset(transaction, trial, [foe])
    return not trial.now(foe).overcome


def _when_first_joined(transaction: Transaction, sheet: MistSheet) -> dict[Entry, Any] | None:
    """Return the value that each entry which play has changed had when the sheet first joined."""
    keys = [*_CHANGED_BY_PLAY, *(["tags"] if isinstance(sheet, Scene) else [])]
    earliest: dict[Entry, tuple[Entry, Any]] = {}
    found = None
    then = Named(name=sheet.name, handle=sheet.handle, file=sheet.id)
    for line in log.newest_first(transaction):
        report = line.record["report"]
        if report["command"] == "rename" and report["new"]["file"] == then["file"]:
            then = report["old"]
            continue
        is_made = then["file"] in (e["file"] for e in line.record["files"] if e["before"] is None)
        if is_made or _lists(line, then, isinstance(sheet, Scene)):
            found = dict(earliest.values())
        if is_made:
            break  # Older lines are about another file of the same name.
        for change in reversed(report["changes"]):
            entry = tuple(change["entry"])
            if change["file"] == then["file"] and entry[0] in keys and entry[1:]:
                earliest[tuple(map(fold, entry))] = entry, change["before"]
    return found


def _lists(line: JournalLine, sheet: Named, is_scene: bool) -> bool:
    """Return whether a line started or joined a scene whose board has the sheet."""
    report = line.record["report"]
    if line.record["call"]["command"] not in (*STARTS, "scene add"):
        return False
    handles = [member["handle"] for key in MEMBERS for member in report[key]]
    return sheet["handle"] in handles or (is_scene and report["scene"] == sheet["name"])


def picked_up(
    transaction: Transaction, heroes: Sequence[MistSheet]
) -> Iterator[tuple[MistSheet, list[str]]]:
    """Yield each hero with the story tags that the hero got in the running scene and still has."""
    lines = takewhile(
        lambda line: line.record["call"]["command"] not in STARTS, log.newest_first(transaction)
    )
    changes = (change for line in lines for change in line.record["report"]["changes"])
    new = {(each["file"], *each["entry"]) for each in changes if each["before"] is None}
    for hero in heroes:
        ids = transaction.state.ids_of(hero.id)
        if names := [t.name for t in hero.tags if any((e, "story", t.written) in new for e in ids)]:
            yield hero, names


def reasons_to_keep(transaction: Transaction, scene: str, copies: list[str]) -> dict[str, str]:
    """Return, by id, the reason to keep each copy that is still in use or holds the user's work."""
    if not copies:
        return {}
    reasons = {each: "it is a default" for ids in transaction.default_ids.values() for each in ids}
    reasons |= {named: f"{by} names it" for by, named in _references(transaction, scene)}
    unedited = set(_unedited(transaction, copies))
    reasons |= {each: "it was edited by hand" for each in copies if each not in unedited}
    reasons |= dict.fromkeys(transaction.state.under(FORMERLY), "it was renamed")
    return {each: reasons[each] for each in copies if each in reasons}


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


def _unedited(transaction: Transaction, copies: Collection[str]) -> Iterator[str]:
    """Yield the copies whose text is what the journal's commands made."""
    edits: dict[str, list[Edit]] = {each: [] for each in copies}  # newest first
    for line in log.newest_first(transaction):
        for edit in line.record["edits"]:
            if edit["sheet"] in edits:
                moved = was_moved(transaction.records, line)
                edits[edit["sheet"]].append((edit["crc"], edit["splices"], moved))
        for made in line.record["files"]:
            copy = made["file"]
            first = made["after"]
            if copy in edits and first and _is_result_of(transaction, copy, first, edits.pop(copy)):
                yield copy
        if not edits:
            return


def _is_result_of(transaction: Transaction, copy: str, first: str, edits: list[Edit]) -> bool:
    try:
        text = decode(first.encode(errors="surrogateescape")).content
        now = decode(transaction.sheets.content(transaction.paths.path_of(copy))).content
    except (Refusal, UnicodeError):
        return False
    unmoved = {checksum for checksum, _, moved in edits if not moved}
    for checksum, splices, moved in reversed(edits):
        if moved and checksum in unmoved:
            continue  # Two clones made this edit, and the merge kept one.
        for splice in (Splice(*each) for each in splices):
            if placed := splice.if_it_fits(text) or splice.found_in(text):
                text = placed.apply(text)
    return text.splitlines() == now.splitlines()  # git may have changed the line endings.
