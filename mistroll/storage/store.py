"""The files as a command sees them: on the disk, or with a dry run's commits laid over them."""

import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from mistroll.errors import Refusal, reason
from mistroll.model.sheet import Sheet
from mistroll.storage import commit
from mistroll.storage.commit import Write
from mistroll.storage.finder import Finder
from mistroll.storage.journal import Journal, Tail
from mistroll.storage.paths import Paths
from mistroll.yamledit.reader import Reading
from mistroll.yamledit.text import MEGABYTE, SHEET_LIMIT, read_bytes


def _lock(folder: Path, held: ExitStack) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    held.callback(os.close, descriptor)
    fcntl.flock(descriptor, fcntl.LOCK_EX)


class Parsed:
    """What some bytes were read as. A batch meets the same ones line after line."""

    def __init__(self, content: bytes, reading: Reading) -> None:
        self.content, self.reading = content, reading
        self.sheet: Sheet | None = None


class Store:
    """The files on the disk."""

    saves = True

    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.parsed: dict[tuple[Path, str], Parsed] = {}  # by path and role

    @contextmanager
    def locked(self, writing: bool) -> Iterator[list[str]]:
        """Gives the warnings of finishing what a killed command left.

        The user's lock comes first, since campaigns can share a sheet. The campaign's own keeps
        out another user, whose save under way would otherwise look like a leftover.
        """
        home = self.paths.home
        with ExitStack() as held:
            try:
                if writing and self.saves:
                    home.mkdir(parents=True, exist_ok=True)
                _lock(home, held)
            except OSError as error:
                if writing and self.saves:  # For a reader it means that nothing was ever saved.
                    raise Refusal(
                        f"Cannot use {home}: {reason(error)}. Set XDG_STATE_HOME to a folder "
                        "that you can write to, or add `dry_run=`.",
                        "file",
                    ) from error
            if self.paths.is_campaign:
                with suppress(OSError):
                    _lock(self.paths.root, held)
            yield commit.recover(self.paths)

    def finder(self) -> Finder:
        return Finder(self.paths)

    def exists(self, path: Path) -> bool:
        return os.path.lexists(path)

    def read_sheet(self, path: Path) -> bytes:
        return read_bytes(path, SHEET_LIMIT)

    def read_state(self) -> bytes | None:
        return commit.read_if_there(self.paths.state)

    def journal(self) -> Journal:
        read = partial(commit.read_span, self.paths.journal)
        return Journal(commit.journal_size(self.paths), read)

    def commit(self, writes: Sequence[Write], tail: Tail | None = None) -> None:
        commit.commit(self.paths, writes, tail)


class DryRunStore(Store):
    """A dry run. It starts from what another store holds, and keeps its commits to itself."""

    saves = False

    def __init__(self, under: Store) -> None:
        super().__init__(under.paths)
        self._under, self.parsed = under, under.parsed
        self._files: dict[Path, bytes] = {}
        self._finder: Finder | None = None
        # The journal is the first `_kept` bytes of the one underneath, then `_added` of the spool.
        self._kept: int | None = None
        self._added = 0

    @cached_property
    def _spool(self) -> IO[bytes]:
        from tempfile import SpooledTemporaryFile

        return SpooledTemporaryFile(MEGABYTE)

    def finder(self) -> Finder:
        if self._finder is None:
            self._finder = Finder(self.paths, [*self._under.finder().unsaved, *self._files])
        return self._finder

    def exists(self, path: Path) -> bool:
        return path in self._files or self._under.exists(path)

    def read_sheet(self, path: Path) -> bytes:
        return self._files.get(path) or self._under.read_sheet(path)

    def read_state(self) -> bytes | None:
        return self._files.get(self.paths.state) or self._under.read_state()

    def journal(self) -> Journal:
        if self._kept is None:
            return self._under.journal()
        return Journal(self._kept + self._added, partial(self._read_journal, self._kept))

    def _read_journal(self, kept: int, start: int, end: int) -> bytes:
        below = self._under.journal().read(start, min(end, kept)) if start < kept else b""
        self._spool.seek(max(0, start - kept))
        return below + self._spool.read(max(0, end - max(start, kept)))

    def commit(self, writes: Sequence[Write], tail: Tail | None = None) -> None:
        self._files.update((write.path, write.new) for write in writes)
        if any(write.old is None for write in writes):
            self._finder = None
        if tail:
            self._kept = tail.offset if self._kept is None else min(self._kept, tail.offset)
            self._spool.seek(tail.offset - self._kept)
            self._added = tail.offset - self._kept + self._spool.write(tail.content)
