"""A command's access to files: directly on disk, or overlaid with a dry run's commits."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Timer
from typing import IO

from mistroll.caching import cached_property
from mistroll.errors import Refusal, reason
from mistroll.model.shapes import Data
from mistroll.model.sheet import Sheet
from mistroll.storage import commit, system
from mistroll.storage.commit import Write, journal_size, read_span, recover
from mistroll.storage.finder import Finder, journal_conflicts
from mistroll.storage.journal import Fields, Journal
from mistroll.storage.paths import Paths, real_path
from mistroll.storage.records import (
    StoredRecords,
    Summary,
    cache,
    cached,
    damage_warning,
    old_state,
    replay,
    stamp_of,
    upkeep,
)
from mistroll.yamledit.reader import Problem, Reading, read_settings
from mistroll.yamledit.text import MEGABYTE, SHEET_LIMIT, SheetError, read_bytes

SECONDS_BEFORE_A_NOTICE = 1
WAITING = "Waiting for another mistroll command to finish. Ctrl-C gives up, and saves nothing."


class Parsed:
    """A file's bytes and their parsed form, cached because a batch rereads the same sheets."""

    def __init__(self, content: bytes, reading: Reading) -> None:
        self.content = content
        self.reading = reading
        self.sheet: Sheet | None = None


class Store:
    """The files on disk. `tell` is called with a notice during a long wait for a lock."""

    saves = True

    def __init__(self, paths: Paths, tell: Callable[[Sequence[str]], None]) -> None:
        self.paths = paths
        self.tell = tell
        self.parsed: dict[tuple[Path, str], Parsed] = {}  # by path and role
        self._read_settings = lru_cache(maxsize=1)(read_settings)
        # Why each file of another campaign's unfinished save cannot be used.
        self.blocked: dict[Path, str] = {}
        self.settings: Data = {}
        self.settings_problems: list[Problem] = []
        # The journal's fingerprint when it was last read or written, and its summary then.
        self._latest: tuple[list[int], Summary] = ([], Summary({}))

    @contextmanager
    def locked(self, writing: bool) -> Iterator[list[str]]:
        """Hold the locks, recover any interrupted commit, and yield the warnings.

        The user's lock is taken first, since campaigns can share a sheet. The campaign's lock keeps
        out other users, whose save in progress would otherwise look like an interrupted commit.
        """
        home = self.paths.home
        saving = writing and self.saves
        with system.stops_put_off(), ExitStack() as held:
            try:
                if saving:
                    home.mkdir(parents=True, exist_ok=True)
                self._lock(system.open_lock(home, records=home, make=saving), held)
            except OSError as error:
                if saving:  # When only reading, the error means that nothing was ever saved.
                    raise Refusal(
                        f"Cannot use {home}: {reason(error)}. Set XDG_STATE_HOME to a folder "
                        "that you can write to, or add --dry-run.",
                        "file",
                    ) from error
            if self.paths.is_campaign:
                with suppress(OSError):
                    descriptor = system.open_lock(self.paths.root, self.paths.records, make=saving)
                    self._lock(descriptor, held)
            warnings, blocked = recover(self.paths)
            self.blocked.clear()
            self.blocked.update(blocked)
            yield [*warnings, *journal_conflicts(self.paths)]

    def read_settings(self) -> list[str]:
        """Reload `settings` and return warnings. Refuse a campaign from a newer release."""
        marker = self.paths.marker
        self.settings_problems = []
        if not self.paths.is_campaign or not os.path.isfile(marker):
            self.paths.settings_error = ""
            return []
        try:
            self.settings, problems = self._read_settings(read_bytes(marker, SHEET_LIMIT))
        except SheetError as error:
            self.settings = {}
            problems = [Problem(error.line, str(error), fatal=False)]
        unusable = self.paths.set_libraries(self.settings.get("library", ()))
        problems = problems + [
            Problem(1, f"the library '{name}' is left out: {problem}.", fatal=False)
            for name, problem in unusable.items()
        ]
        self.settings_problems = problems
        messages = [self.paths.located(marker, each.line, each.message) for each in problems]
        if any(each.fatal for each in problems):
            raise Refusal(messages[0], "file")
        # A file that can be read gives every setting a value, even if the file is empty.
        self.paths.settings_error = "" if self.settings else messages[0]
        return messages

    def _lock(self, descriptor: int, held: ExitStack) -> None:
        held.callback(system.close_lock, descriptor)
        if not system.lock(descriptor, wait=False):
            notice = Timer(SECONDS_BEFORE_A_NOTICE, self.tell, [[WAITING]])
            notice.start()
            try:
                system.lock(descriptor, wait=True)
            finally:
                notice.cancel()

    def finder(self) -> Finder:
        return Finder(self.paths)

    def exists(self, path: Path) -> bool:
        return os.path.lexists(path)

    def read_sheet(self, path: Path) -> bytes:
        if path in self.blocked:
            raise SheetError(1, f"another campaign is saving this file. {self.blocked[path]}")
        return read_bytes(self.paths.allowed(path, or_example=True), SHEET_LIMIT)

    def records(self, warnings: list[str], caches: bool = False) -> StoredRecords:
        """Return the journal and its summary. With `caches`, save a replay's result to disk."""
        journal = self._journal_of_size(journal_size(self.paths))
        stamp = stamp_of(self.paths, journal)

        def warn_of_damage(number: int, content: bytes) -> None:
            warnings.append(damage_warning(self.paths, number, content))

        summary = self._known_summary(stamp)
        if summary is None:
            summary = replay(journal, warn_of_damage)
            if caches and summary.migrated:
                cache(self.paths, stamp, summary)
        self._latest = stamp, summary
        old = old_state(self.paths, summary.migrated, warnings)
        if not summary.migrated:
            summary = summary._replace(state=old)
        return StoredRecords(journal, summary)

    def _known_summary(self, stamp: list[int]) -> Summary | None:
        """Return the summary for a journal's fingerprint, from memory or else from the cache."""
        latest_stamp, latest_summary = self._latest
        if stamp == latest_stamp:
            return latest_summary
        return cached(self.paths, stamp)

    def commit(self, writes: Sequence[Write]) -> None:
        self._commit(writes, b"")

    def commit_lines(
        self, writes: Sequence[Write], records: StoredRecords, lines: Sequence[Fields]
    ) -> None:
        """Commit the writes together with new journal lines, migrating records of format 1."""
        addition, summary = records.extended(lines)
        self._commit([*writes, *upkeep(self.paths)], addition)
        with suppress(OSError):
            # Use the expected size, so that lines added by a sync invalidate the cache.
            journal = self._journal_of_size(records.journal.size + len(addition))
            stamp = stamp_of(self.paths, journal)
            self._latest = stamp, summary
            cache(self.paths, stamp, summary)

    def _commit(self, writes: Sequence[Write], addition: bytes) -> None:
        for write in writes:
            self.paths.check_outside_libraries(write.path)
            if self.blocked and (message := self.blocked.get(real_path(write.path))):
                raise Refusal(message, "file")
        commit.commit(self.paths, writes, addition)

    def _journal_of_size(self, size: int) -> Journal:
        return Journal(size, partial(read_span, self.paths.journal))


class DryRunStore(Store):
    """A store for a dry run. It reads through to another store, and never saves its commits."""

    saves = False

    def __init__(self, under: Store) -> None:
        super().__init__(under.paths, under.tell)
        self._under = under
        self.parsed = under.parsed
        self.blocked = under.blocked
        self._read_settings = under._read_settings
        self._files: dict[Path, bytes | None] = {}
        self._finder: Finder | None = None
        # After lines are added, the journal is the original journal followed by `_spool`.
        self._base_journal: Journal | None = None
        self._records: StoredRecords | None = None

    @cached_property
    def _spool(self) -> IO[bytes]:
        from tempfile import SpooledTemporaryFile

        return SpooledTemporaryFile(MEGABYTE)

    def finder(self) -> Finder:
        if self._finder is None:
            exists = {path: content is not None for path, content in self._files.items()}
            self._finder = Finder(self.paths, self._under.finder().unsaved | exists)
        return self._finder

    def exists(self, path: Path) -> bool:
        if path in self._files:
            return self._files[path] is not None
        return self._under.exists(path)

    def read_sheet(self, path: Path) -> bytes:
        content = self._files.get(path)
        if content is None:
            return self._under.read_sheet(path)
        return content

    def records(self, warnings: list[str], caches: bool = False) -> StoredRecords:
        return self._records or self._under.records(warnings)

    def commit(self, writes: Sequence[Write]) -> None:
        for write in writes:
            self.paths.check_outside_libraries(write.path)
        self._files.update((write.path, write.new) for write in writes)
        if any(None in (write.old, write.new) for write in writes):
            self._finder = None

    def commit_lines(
        self, writes: Sequence[Write], records: StoredRecords, lines: Sequence[Fields]
    ) -> None:
        self.commit(writes)
        addition, summary = records.extended(lines)
        if self._base_journal is None:
            self._base_journal = records.journal
        self._spool.seek(0, os.SEEK_END)
        size = records.journal.size + self._spool.write(addition)
        journal = Journal(size, partial(self._read_journal, self._base_journal))
        self._records = StoredRecords(journal, summary)

    def _read_journal(self, base: Journal, start: int, end: int) -> bytes:
        self._spool.seek(max(0, start - base.size))
        own = self._spool.read(max(0, end - max(start, base.size)))
        return base.read(start, min(end, base.size)) + own
