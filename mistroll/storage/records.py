"""A campaign's records: the journal's lines, the state replayed from them, and the other files."""

import json
import os
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypedDict
from zlib import crc32

from mistroll.errors import Refusal
from mistroll.storage.commit import Write, read_if_there
from mistroll.storage.journal import RECORDS_FORMAT, Fields, Journal, new_line_id, parsed
from mistroll.storage.merges import (
    Ancestry,
    Clash,
    ClashFinder,
    Rename,
    changes_of_rename,
    clashes_after,
    merged,
    rename_of,
    renamed_record,
)
from mistroll.storage.paths import Paths

# Release 1.0 kept the state in state.json. This content makes release 1.0 ask for an upgrade.
STATE_TEXT = json.dumps({"format": RECORDS_FORMAT}).encode()
FOR_GIT = {
    ".gitattributes": b"journal.jsonl merge=union -text\n",
    ".gitignore": b"cache.json\nplan.json\nintent.json\nlock\n*.mistroll-new\n",
}

# It changes whenever `Summary` does, so that no release trusts the cache of another.
CACHE_VERSION = 3

# A result has this key if something in it is hidden from players.
_SIGN_OF_SECRETS = b"hidden_names"

# Called with the number and the bytes of each line that cannot be read.
Damaged = Callable[[int, bytes], None]


class MissedRename(TypedDict):
    """A rename, with the numbers of the later lines that still have the sheet's old name."""

    id: str
    old: dict[str, str]
    new: dict[str, str]
    lines: list[int]


class Summary(NamedTuple):
    """The result of replaying the whole journal."""

    state: dict[str, Any]
    lines: int = 0
    repeats: Sequence[int] = ()  # the numbers of the duplicate lines, which are ignored
    migrated: bool = False  # whether the journal has a line of format 2
    heads: Sequence[str] = ()  # the ids of the latest line of each clone, which a new line follows
    clashes: Sequence[Clash] = ()
    renames: Sequence[MissedRename] = ()
    has_secrets: bool = False  # whether anything was hidden from players in any line


class JournalLine(NamedTuple):
    number: int
    id: str
    record: Fields
    before: dict[str, Any]
    after: dict[str, Any] | None  # None in format 1
    skipped: bool = False
    unknown_command: str | None = None  # set by a reader that finds the line is of a newer release


class StoredRecords:
    def __init__(self, journal: Journal, summary: Summary) -> None:
        self.journal = journal
        self.summary = summary

    def extended(self, lines: Sequence[Fields]) -> tuple[bytes, Summary]:
        """Return the bytes that append the lines to the journal, and the resulting summary."""
        was = self.summary
        state = dict(was.state)
        for line in lines:
            for key, (_, after) in line["state"].items():
                state[key] = after
        if not was.migrated and (was.lines or was.state):
            lines = [{"base": was.state, "state": {}}, *lines]
        known = was.lines - len(was.repeats)
        heads = list(was.heads)
        clashes = was.clashes
        records = []
        for count, line in enumerate(lines, known):
            record = {"id": new_line_id(), "follows": count, "parents": heads, **line}
            records.append(record)
            heads = [record["id"]]
            clashes = clashes_after(clashes, record)
        addition = self.journal.addition(records)
        if any(_needs_replay(was, record) for record in records):
            return addition, replay(self.journal.followed_by(addition), _ignore_damage)
        now = was._replace(
            state=without_blanks(state),
            lines=was.lines + len(lines),
            migrated=True,
            heads=heads,
            clashes=clashes,
            has_secrets=was.has_secrets or _SIGN_OF_SECRETS in addition,
        )
        return addition, now


class _StateReplay:
    """Applies the state changes of the journal's lines in file order."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self._base: Fields = {}
        self._changed: Fields = {}
        # For each key, the ids of the uncancelled lines that set it.
        self._setters: dict[str, list[str]] = {}
        # By the id of its line. An undone rename is followed by its reverse.
        self._renames: dict[str, MissedRename] = {}
        self._undone_renames: set[str] = set()

    @property
    def state(self) -> Fields:
        return without_blanks(self._base | self._changed)

    @property
    def missed_renames(self) -> list[MissedRename]:
        renames = self._renames.values()
        return [
            each for each in renames if each["lines"] and each["id"] not in self._undone_renames
        ]

    def apply(self, line: JournalLine) -> None:
        self._base |= line.record.get("base", {})
        had_all = self._ancestry.had_all(line.id)
        if not had_all:
            line = self._with_new_names(line)
        cancels = line.record.get("cancels")
        rename = self._note_rename(line)
        after = line.after or {}
        if rename and not had_all:
            after = changes_of_rename(rename, self.state, line.before, after)
        else:
            after = _merged_changes(line.before, after, self._changed)
        for key, value in after.items():
            standing = self._setters.setdefault(key, [])
            if cancels is None:
                standing.append(line.id)
            elif standing and standing[-1] == cancels:
                standing.pop()
            elif standing and not (had_all or rename):
                continue  # A command of another clone has set the key since.
            self._changed[key] = value

    def _with_new_names(self, line: JournalLine) -> JournalLine:
        """Return a line as it would be if its writer had had every rename so far."""
        for missed in self._renames.values():
            if self._ancestry.had(line.id, missed["id"]):
                continue
            rename = Rename(missed["old"], missed["new"])
            renamed = _renamed(line, rename)
            if renamed != line:
                missed["lines"].append(line.number)
                line = renamed
        return line

    def _note_rename(self, line: JournalLine) -> Rename | None:
        """Remember and return the rename that a line makes, or makes by undoing another."""
        rename = rename_of(line.record)
        if undone := self._renames.get(line.record.get("cancels", "")):
            self._undone_renames.add(undone["id"])
            rename = Rename(old=undone["new"], new=undone["old"])
        if rename:
            self._renames[line.id] = MissedRename(
                id=line.id, old=rename.old, new=rename.new, lines=[]
            )
        return rename


def replay(journal: Journal, damaged: Damaged) -> Summary:
    """Apply the journal's lines in file order, ignoring lines that a merge has duplicated."""
    seen = set[object]()
    repeats = list[int]()
    number = 0
    migrated = False
    has_secrets = False
    ancestry = Ancestry()
    replayed = _StateReplay(ancestry)
    for number, content in enumerate(journal.forwards(), 1):
        has_secrets = has_secrets or _SIGN_OF_SECRETS in content
        line = _parse_line(number, content, damaged)
        if line is None:
            continue
        identity = _identity(line, content)
        # Release 1.0 can write identical lines, but never writes after a line of format 2.
        if identity in seen and migrated:
            repeats.append(number)
            ancestry.add_repeat(line.id, line.record)
        elif line.after is not None:
            migrated = True
            ancestry.add(number - 1 - len(repeats), line.record)
            replayed.apply(line)
        seen.add(identity)
    summary = Summary(
        replayed.state,
        lines=number,
        repeats=repeats,
        migrated=migrated,
        heads=ancestry.heads,
        renames=replayed.missed_renames,
        has_secrets=has_secrets,
    )
    if ancestry.fork is None:
        return summary
    records = StoredRecords(journal, summary)
    return summary._replace(clashes=_open_clashes(records, ancestry, ancestry.fork))


def newest_first(records: StoredRecords, damaged: Damaged) -> Iterator[JournalLine]:
    """Yield the commands that were not cancelled, newest first.

    A damaged line may have been a command, so it is yielded too, with an empty record.
    """
    numbered = zip(range(records.summary.lines, 0, -1), records.journal.backwards(), strict=False)
    cancelled = set[str | None]()
    skipped = set[str | None]()
    repeats = set(records.summary.repeats)
    follow_renames = _rename_follower(records.summary)
    for number, content in numbered:
        if number in repeats:
            continue
        line = _parse_line(number, content, damaged) or _placeholder_for_damaged(number, content)
        if line is None:
            continue
        line = follow_renames(line)
        cancelled.add(line.record.get("cancels"))
        skipped.add(line.record.get("skips"))
        if _is_command(line) and line.id not in cancelled:
            yield line._replace(skipped=line.skipped or line.id in skipped)


def oldest_first(
    records: StoredRecords,
    damaged: Damaged,
    is_wanted: Callable[[bytes], bool] = lambda content: True,
) -> Iterator[JournalLine]:
    """Yield the commands that were not cancelled, oldest first. Only wanted lines are parsed."""
    cancelled = _cancelled_ids(records)
    follow_renames = _rename_follower(records.summary)
    for number, content in _numbered_lines(records):
        if not is_wanted(content):
            continue
        line = _parse_line(number, content, damaged)
        if line and _is_command(line) and line.id not in cancelled:
            yield follow_renames(line)


def was_moved(records: StoredRecords, line: JournalLine) -> bool:
    """Return whether a merge has put lines before this line that its writer did not have."""
    position = line.number - 1 - bisect(records.summary.repeats, line.number)
    return bool(line.record.get("follows", position) != position)


def without_blanks(state: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in state.items() if value is not None}


def stamp_of(paths: Paths, journal: Journal) -> list[int]:
    """Return a fingerprint of the journal: size, modification time and last line's checksum."""
    if not journal.size:
        return []
    modified = os.stat(paths.journal).st_mtime_ns
    last_line = next(journal.backwards())
    return [journal.size, modified, crc32(last_line)]


def cached(paths: Paths, stamp: list[int]) -> Summary | None:
    """Return the cached summary, or None if the cache is for another journal or was altered."""
    with suppress(OSError):
        kept = parsed(read_if_there(paths.cache))
        if isinstance(kept, dict) and kept == _cache_content(stamp, kept.get("summary")):
            return Summary(*kept["summary"])
    return None


def cache(paths: Paths, stamp: list[int], summary: Summary) -> None:
    """Cache the summary. Overwrite in place, since truncating first makes some disks flush."""
    with (
        suppress(OSError),  # A missing or partial cache only makes the next command replay.
        open(os.open(paths.cache, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file,
    ):
        file.write(json.dumps(_cache_content(stamp, summary)).encode())
        file.truncate()


def old_state(paths: Paths, migrated: bool, warnings: list[str]) -> dict[str, Any]:
    """Return release 1.0's state from `state.json`. Refuse a file from a newer release."""
    content = read_if_there(paths.state)
    if content is None:
        return {}
    stored = parsed(content)
    version = None
    if isinstance(stored, dict):
        version = stored.pop("format", 1)
    if type(version) is int and version > RECORDS_FORMAT:
        raise Refusal(f"{paths.state} was made by a newer release. Upgrade mistroll.", "file")
    if version == 1 and not migrated:
        return dict(stored)
    if version != RECORDS_FORMAT or stored:
        loss = "defaults and Power start afresh"
        if migrated:
            loss = "the journal stands in for it"
        warnings.append(f"{paths.label(paths.state)} is damaged: {loss}.")
    return {}


def upkeep(paths: Paths) -> list[Write]:
    """Return the writes that create or repair the supporting files of a format 2 journal."""
    state = read_if_there(paths.state)
    writes = []
    if state != STATE_TEXT:
        writes.append(Write(paths.state, old=state, new=STATE_TEXT))
    for name, content in FOR_GIT.items():
        if paths.is_campaign and not os.path.lexists(paths.records / name):
            writes.append(Write(paths.records / name, old=None, new=content))
    return writes


def damage_warning(paths: Paths, number: int, content: bytes) -> str:
    is_marker = content.startswith((b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||"))
    what = "a conflict marker from a merge" if is_marker else "damaged"
    remedy = "To be rid of this warning, leave the line empty."
    return paths.located(
        paths.journal, number, f"this line is {what}, and is passed over. {remedy}"
    )


def _cache_content(stamp: list[int], summary: object) -> Fields:
    checksum = crc32(json.dumps(summary).encode())
    return {"version": CACHE_VERSION, "journal": stamp, "checksum": checksum, "summary": summary}


def _ignore_damage(number: int, content: bytes) -> None:
    """Pass over a damaged line in silence, because another reading reports it."""


def _needs_replay(summary: Summary, record: Fields) -> bool:
    """Return whether a new line alters a merge: it undoes a part, or renames during a clash."""
    if summary.clashes and rename_of(record):
        return True
    ids = [rename["id"] for rename in summary.renames]
    for clash in summary.clashes:
        ids += clash["earlier"]["ids"] + clash["later"]["ids"]
    return record.get("cancels") in ids


def _open_clashes(records: StoredRecords, ancestry: Ancestry, fork: int) -> list[Clash]:
    """Read a merged journal a second time, now that its undone lines and renames are known."""
    finder = ClashFinder(ancestry)
    cancelled = _cancelled_ids(records)
    follow_renames = _rename_follower(records.summary)
    for number, content in _numbered_lines(records):
        if number <= fork:
            continue
        line = _parse_line(number, content, _ignore_damage)
        if line and line.after is not None:
            finder.add(number, follow_renames(line).record, is_undone=line.id in cancelled)
    return finder.clashes()


def _rename_follower(summary: Summary) -> Callable[[JournalLine], JournalLine]:
    """Return a function that gives a line the new names which its writer did not have."""
    by_number: dict[int, list[Rename]] = {}
    for missed in summary.renames:
        for number in missed["lines"]:
            by_number.setdefault(number, []).append(Rename(missed["old"], missed["new"]))

    def follow_renames(line: JournalLine) -> JournalLine:
        for rename in by_number.get(line.number, ()):
            line = _renamed(line, rename)
        return line

    return follow_renames


def _renamed(line: JournalLine, rename: Rename) -> JournalLine:
    record = renamed_record(line.record, rename)
    return _line_of_record(line.number, record) or line


def _identity(line: JournalLine, content: bytes) -> object:
    """Return a value that is equal for a line and for any duplicate that a merge made of it."""
    if line.after is None:
        return hash(content.strip())
    cancels = line.record.get("cancels")
    return cancels, cancels or line.id


def _merged_changes(before: Fields, after: Fields, state: Fields) -> Fields:
    """Adapt a line's state changes to what the lines of another clone have set."""
    changes = dict(after)
    for key, old in before.items():
        if state.get(key, old) != old:
            changes[key] = merged(key, state[key], old, after[key])
            if changes[key] == state[key] != after[key]:
                del changes[key]
    return changes


def _cancelled_ids(records: StoredRecords) -> set[str | None]:
    cancelled = set()
    for number, content in _numbered_lines(records):
        if b'"cancels"' not in content:
            continue
        if line := _parse_line(number, content, _ignore_damage):
            cancelled.add(line.record.get("cancels"))
    return cancelled


def _placeholder_for_damaged(number: int, content: bytes) -> JournalLine | None:
    """Give a damaged line an id, so that `undo --skip` can refer to it.

    A conflict marker was never a command, and a line that is cut short was never saved.
    """
    if not content.rstrip().endswith(b"}"):
        return None
    line_id = f"damaged-{crc32(content.strip()):x}"
    return JournalLine(number, line_id, record={}, before={}, after={})


def _is_command(line: JournalLine) -> bool:
    return not line.record.keys() & {"cancels", "skips", "base"}


def _numbered_lines(records: StoredRecords) -> Iterator[tuple[int, bytes]]:
    """Yield each line's number and content, without the lines that a merge has duplicated."""
    repeats = set(records.summary.repeats)
    for number, content in enumerate(records.journal.forwards(), 1):
        if number not in repeats:
            yield number, content


def _parse_line(number: int, content: bytes, damaged: Damaged) -> JournalLine | None:
    record = parsed(content)
    if isinstance(record, dict) and (line := _line_of_record(number, record)):
        return line
    if content.strip():
        damaged(number, content)
    return None


def _line_of_record(number: int, record: Fields) -> JournalLine | None:
    """Return the line for a record of any known format, or None if the record is damaged."""
    version = record.get("format", 1)
    if type(version) is int and version > RECORDS_FORMAT:
        message = f"Line {number} of the journal was made by a newer release. Upgrade mistroll."
        raise Refusal(message, "file")
    state = record.get("state")
    if not isinstance(state, dict):
        return None
    if version == 1 and "id" not in record:
        skipped = bool(record.get("skipped"))
        line = JournalLine(number, str(number), record, before=state, after=None, skipped=skipped)
        if _is_command(line):
            return line
    if version == RECORDS_FORMAT and _is_well_formed(record):
        before = {key: old for key, (old, _) in state.items()}
        after = {key: new for key, (_, new) in state.items()}
        return JournalLine(number, record["id"], record, before, after)
    return None


def _is_well_formed(record: Fields) -> bool:
    ids = record.get("id"), record.get("cancels", ""), record.get("skips", "")
    return (
        all(isinstance(each, str) for each in ids)
        and isinstance(record.get("base", {}), dict)
        and all(isinstance(pair, list) and len(pair) == 2 for pair in record["state"].values())
    )
