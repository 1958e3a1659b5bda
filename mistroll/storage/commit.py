"""Save a command's files and its journal line atomically.

1. The plan is written: which files will be replaced or removed, and what the journal will gain.
2. Each new file is written beside the old file, and the journal gets its lines.
3. The plan is renamed to the intent. This is the moment of commit.
4. The new files are renamed over the old files, and the intent is deleted.

Each step is flushed to disk, with its folders, before the next starts, so a power cut is like a
crash. Every write that needs disk space happens before step 3. After a crash, the next command
rolls back a leftover plan, or completes a leftover intent. A failure in step 4 is taken back in
such an order that the intent can still be completed, until it is renamed to the plan again.
"""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import IO, Any, NamedTuple
from zlib import crc32

from mistroll.errors import Refusal, reason
from mistroll.storage import system
from mistroll.storage.journal import parsed
from mistroll.storage.paths import JOURNAL, Paths

PLAN = "plan.json"
INTENT = "intent.json"
# The start of a note's name. Release 1.1 had one note, and release 1.0 used a symlink.
UNFINISHED = "unfinished"
PERMISSIONS = 0o777

NOT_SAVED = "Nothing was saved; put that right and run the command again."
TO_BE_DROPPED = (
    "The save is unfinished, and will be dropped. Put that right and run the command again."
)
TO_BE_FINISHED = (
    "The save is unfinished. Put that right, and the next command will finish it. "
    "Do not run this command again."
)


class Write(NamedTuple):
    path: Path
    old: bytes | None  # None if the file must not exist yet
    new: bytes | None  # None to remove the file
    mode: int | None = None  # the permissions of a file that is created or removed


class Plan(NamedTuple):
    files: dict[Path, int | None]  # maps each path to the checksum of its old content
    removed: set[Path]
    added: bytes
    # Release 1.0 rewrote the journal's end. Its plan holds the offset and the bytes to restore.
    old_tail: tuple[int, bytes] | None = None


def commit(paths: Paths, writes: Sequence[Write], addition: bytes = b"") -> None:
    """Apply the writes and append `addition` to the journal, or refuse and say what was saved."""
    for write in writes:
        _check_writable(paths, write)
    records = paths.records
    current_path = paths.records
    plan = {
        "files": [[_path_in_plan(paths, each.path), checksum(each.old)] for each in writes],
        "removed": [_path_in_plan(paths, each.path) for each in writes if each.new is None],
        "added": addition.decode(),
    }
    replaced: list[Write] = []
    outcome = NOT_SAVED  # what is true if the rollback fails too
    try:
        _make_folder(records)
        note_of(paths).write_bytes(os.fsencode(records))
        with open(records / PLAN, "w") as plan_file:
            plan_file.write(json.dumps(plan))
            if writes:  # A journal's line with no files needs no plan after a power cut.
                _flush(plan_file)
                system.flush_folder(records)
        for write in writes:
            current_path = write.path
            if write.new is not None:
                original = None if write.old is None else write.path
                _write_and_flush(beside(write.path), write.new, original, write.mode)
        _flush_folders_of(each.path for each in writes)
        if addition:
            current_path = paths.journal
            with open(paths.journal, "ab") as file:
                outcome = TO_BE_DROPPED
                file.write(addition)
                _flush(file)
        for write in writes:
            _check_unchanged(paths, write)
        os.rename(records / PLAN, records / INTENT)
        outcome = TO_BE_FINISHED
        system.flush_folder(records)
        for write in writes:
            current_path = write.path
            put_in_place(write.path, remove=write.new is None)
            replaced.append(write)
        _flush_folders_of(each.path for each in writes)
    except (OSError, Refusal) as error:
        outcome = _abandon(paths, replaced, outcome)
        if isinstance(error, Refusal):
            raise Refusal(f"{error} {outcome}", error.code) from None
        cause = f"Could not write {paths.label(current_path)}: {reason(error)}."
        raise Refusal(f"{cause} {outcome}", "file") from error
    with suppress(OSError):  # The save is complete; the next command can delete these files.
        os.unlink(records / INTENT)
        os.unlink(note_of(paths))


def recover(paths: Paths) -> tuple[list[str], dict[Path, str]]:
    """Recover the commits left unfinished in this campaign and in the user's other campaigns.

    Refuse if this campaign's commit cannot be recovered. Return warnings, and a message for each
    file of another campaign's commit that cannot be recovered.
    """
    notes = _unfinished_notes(paths.home)
    folders = list(notes.values())
    if _leftover_plans(paths.records):
        folders.insert(0, paths.records)
    warnings = []
    blocked = dict[Path, str]()
    for folder in dict.fromkeys(folders):
        try:
            warnings += settle(folder)
            _discard(*(note for note, named in notes.items() if named == folder))
        except OSError as error:
            leftovers = _leftover_plans(folder) or [folder / INTENT]
            message = _cannot_finish_message(error, leftovers[0])
            if folder == paths.records:
                raise Refusal(message, "file") from error
            with suppress(OSError):
                if plan := _parse_plan(folder, leftovers[0].read_bytes()):
                    blocked |= dict.fromkeys(plan.files, message)
    return warnings, blocked


def settle(records: Path) -> list[str]:
    """Roll back the plan or complete the intent in a records folder, and return warnings."""
    warnings = []
    for name in (PLAN, INTENT):
        content = read_if_there(records / name)
        if content is None:
            continue
        plan = _parse_plan(records, content)
        if plan and name == PLAN:
            _roll_back(records, plan)
        elif plan:
            warnings += _carry_out(plan)
        elif name == INTENT or parsed(content) is not None:
            # A plan that is not JSON was cut off before any other write, so needs no warning.
            warnings.append(
                f"{records / name} is damaged, and was dropped. If a save was cut short, "
                "compare your sheets with the end of the log."
            )
        os.unlink(records / name)
    return warnings


def note_of(paths: Paths) -> Path:
    """Return the file in the user's state folder that names the records during a commit.

    The note lets a command in another campaign, which may share a sheet, recover the commit.
    """
    return paths.home / f"{UNFINISHED}-{crc32(os.fsencode(paths.records)):x}.txt"


def journal_size(paths: Paths) -> int:
    try:
        return os.stat(paths.journal).st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def read_span(path: Path, start: int, end: int) -> bytes:
    if start >= end:
        return b""
    with open(path, "rb") as file:
        file.seek(start)
        return file.read(end - start)


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def mode_of(path: Path) -> int | None:
    """Return a file's permissions, or None if it is missing or the platform has none."""
    if not (system.HAS_MODES and os.path.exists(path)):
        return None
    return os.stat(path).st_mode & PERMISSIONS


def checksum(content: bytes | None) -> int | None:
    if content is None:
        return None
    return crc32(content)


def beside(path: Path) -> Path:
    """Return the temporary path that holds a file's new content during a commit."""
    return path.with_name(f".{path.name[-100:]}.mistroll-new")


def spare(path: Path) -> Path:
    """Return the temporary path that a rollback writes to."""
    return beside(beside(path))


def put_in_place(path: Path, remove: bool) -> None:
    if remove:
        system.replace(path, None)
    else:
        system.replace(beside(path), path)


def _cannot_finish_message(error: OSError, leftover: Path) -> str:
    culprit = error.filename2 or error.filename or leftover.parent
    return (
        f"An interrupted save cannot be finished: {culprit}: {reason(error)}. Put that right "
        f"and run the command again. To give up that save instead, move {leftover} away, "
        "and compare the sheets with the end of the log."
    )


def _leftover_plans(records: Path) -> list[Path]:
    return [records / name for name in (PLAN, INTENT) if os.path.lexists(records / name)]


def _unfinished_notes(home: Path) -> dict[Path, Path]:
    """Return the user's notes of unfinished commits, each with the records folder that it names."""
    notes = {}
    with suppress(OSError):
        for note in [home / name for name in os.listdir(home) if name.startswith(UNFINISHED)]:
            with suppress(OSError):
                notes[note] = home / _read_note(note)
    return notes


def _read_note(note: Path) -> str:
    if note.is_symlink():
        return os.readlink(note)
    named, _, _ = os.fsdecode(note.read_bytes()).partition("\0")  # A power cut can leave zeros.
    return named


def _discard(*leftovers: Path) -> None:
    """Delete files that do no harm if they stay."""
    for path in leftovers:
        with suppress(OSError):
            os.unlink(path)


def _parse_plan(records: Path, content: bytes) -> Plan | None:
    match stored := parsed(content):
        case {"files": list(files), "removed": list(removed), "added": str(added)}:
            old_tail = None
        case {"files": list(files), "journal": [int(offset), str(tail)]} if offset >= 0:
            removed = []
            added = ""
            old_tail = (offset, tail.encode("latin-1", "replace"))
        case {"files": list(files)} if len(stored) == 1:
            removed = []
            added = ""
            old_tail = None
        case _:
            return None
    pairs = [each for each in files if isinstance(each, list) and len(each) == 2]
    names = [*(name for name, _ in pairs), *removed]
    if len(pairs) < len(files) or not all(map(_is_file_name, names)) or not added.isascii():
        return None
    base = records.parent
    checksums = {base / name: old for name, old in pairs}
    removed_paths = {base / name for name in removed}
    return Plan(files=checksums, removed=removed_paths, added=added.encode(), old_tail=old_tail)


def _is_file_name(name: object) -> bool:
    try:
        return isinstance(name, str) and 0 not in os.fsencode(name) and bool(Path(name).name)
    except UnicodeError:
        return False


def _roll_back(records: Path, plan: Plan) -> None:
    for path in plan.files:
        _discard(beside(path), spare(path))
    journal = read_if_there(records / JOURNAL) or b""
    mended = _journal_before(journal, plan)
    if mended != journal:
        start = _first_difference(journal, mended)
        with open(records / JOURNAL, "r+b") as file:
            file.seek(start)
            file.write(mended[start:])
            file.truncate()
            _flush(file)


def _first_difference(one: bytes, other: bytes) -> int:
    for index, (one_byte, other_byte) in enumerate(zip(one, other, strict=False)):
        if one_byte != other_byte:
            return index
    return min(len(one), len(other))


def _journal_before(journal: bytes, plan: Plan) -> bytes:
    """Return the journal as it would be without the plan's commit."""
    if plan.old_tail:
        return _restore_tail(journal, *plan.old_tail)
    return _drop_lines(journal, plan)


def _drop_lines(journal: bytes, plan: Plan) -> bytes:
    """Return the journal without the commit's lines, wherever a sync or a pull has moved them."""
    own = plan.added.lstrip(b"\n").splitlines(keepends=True)
    last = journal[journal.rfind(b"\n") + 1 :]
    if any(line.startswith(last) for line in own):  # The disk filled up in the middle of a line.
        journal = journal[: len(journal) - len(last)]
    for line in own:
        journal = journal.replace(line, b"")
    return journal


def _restore_tail(journal: bytes, offset: int, tail: bytes) -> bytes:
    later = journal[offset:].splitlines(keepends=True)
    kept = [line for line in later if line.startswith(b'{"format":')]
    return journal[:offset] + tail + b"".join(kept)


def _carry_out(plan: Plan) -> list[str]:
    warnings = []
    for path, old in plan.files.items():
        removes = path in plan.removed
        _discard(spare(path))
        pending = read_if_there(path if removes else beside(path))
        if pending is None:
            continue
        now = read_if_there(path)
        # A rollback that was cut short can leave the new content in both places.
        if checksum(now) == old or (now == pending and not removes):
            put_in_place(path, remove=removes)
            continue
        warning = f"{path} was edited while a save was interrupted. Your edit is kept"
        if not removes:
            os.replace(beside(path), f"{path}.unsaved")
            warning += f", and what the command would have saved is in {path.name}.unsaved"
        warnings.append(f"{warning}.")
    _flush_folders_of(plan.files)
    return warnings


def _abandon(paths: Paths, replaced: list[Write], outcome: str) -> str:
    """Undo as much of a failed commit as possible, and return the outcome that is then true."""
    records = paths.records
    with suppress(OSError):
        # On a network disk, a rename can take effect and still report an error.
        if outcome == TO_BE_FINISHED or os.path.isfile(records / INTENT):
            outcome = TO_BE_FINISHED
            for write in replaced:
                _take_back(write)
            _flush_folders_of(each.path for each in replaced)
            os.rename(records / INTENT, records / PLAN)
            outcome = TO_BE_DROPPED
            system.flush_folder(records)
        settle(records)
        outcome = NOT_SAVED
        os.unlink(note_of(paths))
    return outcome


def _take_back(write: Write) -> None:
    """Restore a file, having first put its new content beside it, where the intent expects it."""
    path = write.path
    if write.old is None:
        system.replace(path, beside(path))
        return
    original = None if write.new is None else path
    for target, content in ((beside(path), write.new), (path, write.old)):
        if content is not None:
            _write_and_flush(spare(path), content, original, write.mode)
            system.replace(spare(path), target)


def _path_in_plan(paths: Paths, path: Path) -> str:
    base = paths.records.parent
    if path.is_relative_to(base):
        return str(path.relative_to(base))
    return str(path)


def _write_and_flush(
    path: Path, content: bytes, access_from: Path | None, mode: int | None
) -> None:
    if access_from is None:
        _make_folder(path.parent)
    path.unlink(missing_ok=True)
    with open(path, "xb") as file:
        if access_from:
            system.copy_access(access_from, file.fileno())
        elif mode is not None:
            with suppress(OSError):  # Some file systems have no modes.
                os.chmod(path, mode)
        file.write(content)
        _flush(file)


def _flush(file: IO[Any]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _flush_folders_of(paths: Iterable[Path]) -> None:
    """Make the creation, renaming or removal of some files survive a power cut."""
    for folder in dict.fromkeys(path.parent for path in paths):
        system.flush_folder(folder)


def _make_folder(folder: Path) -> None:
    missing = list(takewhile(lambda each: not os.path.isdir(each), [folder, *folder.parents]))
    if missing:
        folder.mkdir(parents=True, exist_ok=True)
        _flush_folders_of(missing)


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
        raise Refusal(f"{paths.label(write.path)} changed while this command ran.", "conflict")
