"""A campaign's records: the journal's lines, the state replayed from them, and the other files."""

import json
import os
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from zlib import crc32

from mistroll.errors import Refusal
from mistroll.storage.commit import Write, read_if_there
from mistroll.storage.journal import RECORDS_FORMAT, Fields, Journal, parsed
from mistroll.storage.merges import History, Lost, merged
from mistroll.storage.paths import Paths

# Release 1.0 kept the state in state.json. This content makes release 1.0 ask for an upgrade.
STATE_TEXT = json.dumps({"format": RECORDS_FORMAT}).encode()
FOR_GIT = {
    ".gitattributes": b"journal.jsonl merge=union -text\n",
    ".gitignore": b"cache.json\nplan.json\nintent.json\nlock\n*.mistroll-new\n",
}

# Called with the number and the bytes of each line that cannot be read.
Damaged = Callable[[int, bytes], None]


class Summary(NamedTuple):
    """The result of replaying the whole journal."""

    state: dict[str, Any]
    lines: int = 0
    repeats: Sequence[int] = ()  # the numbers of the duplicate lines, which are ignored
    migrated: bool = False  # whether the journal has a line of format 2
    lost: Sequence[Lost] = ()  # never cached, so that only the first command after a merge warns


class JournalLine(NamedTuple):
    number: int
    id: str
    record: Fields
    before: dict[str, Any]
    after: dict[str, Any] | None  # None in format 1
    skipped: bool = False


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
        lines = [{"follows": count, **line} for count, line in enumerate(lines, known)]
        now = Summary(
            state=without_blanks(state),
            lines=was.lines + len(lines),
            repeats=was.repeats,
            migrated=True,
        )
        return self.journal.addition(lines), now


def replay(journal: Journal, damaged: Damaged) -> Summary:
    """Apply the journal's lines in file order, ignoring lines that a merge has duplicated."""
    base: dict[str, Any] = {}
    changed: dict[str, Any] = {}
    setters: dict[str, list[str]] = {}  # for each key, the ids of the uncancelled lines that set it
    seen = set[object]()
    repeats = list[int]()
    number = 0
    migrated = False
    history = History()
    for number, content in enumerate(journal.forwards(), 1):
        line = _parse_line(number, content, damaged)
        if line is None:
            continue
        cancels = line.record.get("cancels")
        identity = _identity(line, content)
        # Release 1.0 can write identical lines, but never writes after a line of format 2.
        if identity in seen and migrated:
            repeats.append(number)
        elif line.after is not None:
            migrated = True
            base |= line.record.get("base", {})
            after = _merged_changes(line.before, line.after, changed)
            changed |= _apply_line(line.id, after, cancels, setters)
            history.add(number - 1 - len(repeats), line.record)
        seen.add(identity)
    state = without_blanks(base | changed)
    return Summary(state, lines=number, repeats=repeats, migrated=migrated, lost=history.lost())


def newest_first(records: StoredRecords, damaged: Damaged) -> Iterator[JournalLine]:
    """Yield the commands that were not cancelled, newest first.

    A damaged line may have been a command, so it is yielded too, with an empty record.
    """
    numbered = zip(range(records.summary.lines, 0, -1), records.journal.backwards(), strict=False)
    cancelled = set[str | None]()
    skipped = set[str | None]()
    repeats = set(records.summary.repeats)
    for number, content in numbered:
        if number in repeats:
            continue
        line = _parse_line(number, content, damaged) or _placeholder_for_damaged(number, content)
        if line is None:
            continue
        cancelled.add(line.record.get("cancels"))
        skipped.add(line.record.get("skips"))
        if _is_command(line) and line.id not in cancelled:
            yield line._replace(skipped=line.skipped or line.id in skipped)


def oldest_first(records: StoredRecords, damaged: Damaged) -> Iterator[JournalLine]:
    """Yield the commands that were not cancelled, oldest first."""
    cancelled = _cancelled_ids(records)
    for number, content in _numbered_lines(records):
        line = _parse_line(number, content, damaged)
        if line and _is_command(line) and line.id not in cancelled:
            yield line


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
        file.write(json.dumps(_cache_content(stamp, summary[:-1])).encode())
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
    return {"journal": stamp, "checksum": crc32(json.dumps(summary).encode()), "summary": summary}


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


def _apply_line(
    line_id: str, after: Fields, cancels: str | None, setters: dict[str, list[str]]
) -> Fields:
    """Return the line's state changes that take effect, and update `setters`.

    A cancel leaves a key alone if a later command, merged from another clone, has set the key.
    """
    in_effect = {}
    for key, value in after.items():
        standing = setters.setdefault(key, [])
        if cancels is None:
            standing.append(line_id)
        elif standing and standing[-1] != cancels:
            continue
        elif standing:
            standing.pop()
        in_effect[key] = value
    return in_effect


def _cancelled_ids(records: StoredRecords) -> set[str | None]:
    cancelled = set()
    for number, content in _numbered_lines(records):
        if b'"cancels"' not in content:
            continue
        if line := _parse_line(number, content, damaged=lambda number, content: None):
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
