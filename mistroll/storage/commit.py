"""Lands a command's files and its journal line together, or not at all.

1. The plan is written: which files will be replaced, and how the journal ends now.
2. Each new file is written beside the old one, and the journal gets its new tail.
3. The plan is renamed to the intent. This is the moment of commit.
4. The new files are renamed over the old ones, and the intent is dropped.

All that needs room on the disk comes before step 3. After a crash, the next command rolls a
leftover plan back, or carries a leftover intent out.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from mistroll.errors import Refusal, reason
from mistroll.storage.journal import Tail
from mistroll.storage.paths import Paths

PLAN, INTENT = "plan.json", "intent.json"
# A link in the user's state folder to the records that a commit is under way in, so that a
# command in another campaign, which may share a sheet, finishes it too.
UNFINISHED = "unfinished"


class Write(NamedTuple):
    path: Path
    old: bytes | None  # None where there must be no file yet
    new: bytes


def commit(paths: Paths, writes: Sequence[Write], tail: Tail | None) -> None:
    for write in writes:
        _check_writable(paths, write)
    records, at_fault = paths.records, paths.records
    plan: dict[str, Any] = {
        "files": [[_stored(paths, each.path), _checksum(each.old)] for each in writes]
    }
    replaced: list[Write] = []
    try:
        records.mkdir(parents=True, exist_ok=True)
        if tail:
            old_tail = read_span(paths.journal, tail.offset, journal_size(paths))
            plan["journal"] = [tail.offset, old_tail.decode("latin-1")]
        os.symlink(records, paths.home / UNFINISHED)
        (records / PLAN).write_text(json.dumps(plan))
        for write in writes:
            at_fault = write.path
            _write_beside(write, durable=write.path != paths.state)
        if tail:
            at_fault = paths.journal
            _write_tail(paths.journal, tail)
        for write in writes:
            _check_unchanged(paths, write)
        os.rename(records / PLAN, records / INTENT)
        for write in writes:
            at_fault = write.path
            os.replace(_beside(write.path), write.path)
            replaced.append(write)
    except (OSError, Refusal) as error:
        with suppress(OSError):
            _abandon(paths, replaced)
        if isinstance(error, Refusal):
            raise
        raise Refusal(
            f"Could not write {paths.label(at_fault)}: {reason(error)}. "
            "Nothing was saved; put that right and run the command again.",
            "file",
        ) from error
    os.unlink(records / INTENT)
    os.unlink(paths.home / UNFINISHED)


def recover(paths: Paths) -> list[str]:
    """Settles what a killed command left. Returns warnings."""
    link = paths.home / UNFINISHED
    try:
        warnings = _settle(paths.records)
        if os.path.islink(link):
            warnings += _settle(Path(os.readlink(link)))
            os.unlink(link)
    except OSError as error:
        raise Refusal(
            f"An interrupted save cannot be finished: {error.filename}: {reason(error)}. "
            "Put that right and run the command again.",
            "file",
        ) from error
    return warnings


def journal_size(paths: Paths) -> int:
    try:
        return os.stat(paths.journal).st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def read_span(path: Path, start: int, end: int) -> bytes:
    if start >= end:
        return b""
    with open(path, "rb", buffering=0) as file:
        return os.pread(file.fileno(), end - start, start)


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _abandon(paths: Paths, replaced: list[Write]) -> None:
    if os.path.exists(paths.records / INTENT):
        for write in replaced:
            if write.old is None:
                os.unlink(write.path)
            else:
                _write_beside(write._replace(new=write.old), durable=True)
                os.replace(_beside(write.path), write.path)
        os.rename(paths.records / INTENT, paths.records / PLAN)
    _settle(paths.records)
    os.unlink(paths.home / UNFINISHED)


def _settle(records: Path) -> list[str]:
    warnings = []
    if plan := _leftover(records, PLAN):
        for stored, _ in plan["files"]:
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(_beside(records.parent / stored))
        if "journal" in plan:
            offset, old_tail = plan["journal"]
            with suppress(PermissionError):  # Then it was never written to either.
                _write_tail(records / "journal.jsonl", Tail(offset, old_tail.encode("latin-1")))
        os.unlink(records / PLAN)
    if intent := _leftover(records, INTENT):
        for stored, checksum in intent["files"]:
            path = records.parent / stored
            if not os.path.exists(_beside(path)):
                continue
            if _checksum(read_if_there(path)) == checksum:
                os.replace(_beside(path), path)
            else:
                os.replace(_beside(path), f"{path}.unsaved")
                warnings.append(
                    f"{path} was edited while a save was interrupted. Your edit is kept, and "
                    f"what the command would have saved is in {path.name}.unsaved."
                )
        os.unlink(records / INTENT)
    return warnings


def _leftover(records: Path, name: str) -> Any:
    path = f"{records}/{name}"
    if not os.path.exists(path):
        return None
    try:
        return json.loads(Path(path).read_bytes())
    except ValueError:  # Torn while it was written, before anything else was.
        return {"files": []}


def _stored(paths: Paths, path: Path) -> str:
    base = paths.records.parent
    return str(path.relative_to(base) if path.is_relative_to(base) else path)


def _checksum(content: bytes | None) -> int | None:
    return None if content is None else crc32(content)


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name[-100:]}.mistroll-new")


def _write_beside(write: Write, durable: bool) -> None:
    if write.old is None:
        write.path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        os.unlink(_beside(write.path))
    with open(_beside(write.path), "xb") as file:
        if write.old is not None:
            original = os.stat(write.path)
            with suppress(OSError):  # Only root may give a file away.
                os.fchown(file.fileno(), original.st_uid, original.st_gid)
            os.fchmod(file.fileno(), original.st_mode & 0o7777)
        file.write(write.new)
        file.flush()
        if durable:
            os.fsync(file.fileno())


def _write_tail(path: Path, tail: Tail) -> None:
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b") as file:
        file.seek(tail.offset)
        file.write(tail.content)
        file.truncate()


def _check_writable(paths: Paths, write: Write) -> None:
    path = write.path
    if write.old is None or not os.path.exists(path):
        return
    if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
        raise Refusal(
            f"{paths.label(path)} is read-only, so nothing was saved. Make it writable.", "file"
        )


def _check_unchanged(paths: Paths, write: Write) -> None:
    in_the_way = write.old is None and os.path.lexists(write.path)
    if in_the_way or read_if_there(write.path) != write.old:
        raise Refusal(
            f"{paths.label(write.path)} changed while this command ran, so nothing was saved. "
            "Run the command again.",
            "conflict",
        )
