"""The sheets that one command reads and edits in memory, before anything is saved."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mistroll.errors import Refusal
from mistroll.model.sheet import Entry, Sheet
from mistroll.storage.commit import Write, mode_of
from mistroll.storage.finder import Finder, conflict_warning
from mistroll.storage.store import Parsed, Store
from mistroll.yamledit.editor import edit
from mistroll.yamledit.reader import Reading, read_sheet
from mistroll.yamledit.text import SheetError

MOST_PROBLEMS = 5
MOST_PARSED = 64


class OpenSheets:
    def __init__(self, store: Store, warnings: list[str]) -> None:
        self.store = store
        self.paths = store.paths
        self.finder = store.finder()
        self.finder.settings = store.settings
        self._warnings = warnings
        # Each file's content before and after editing. None means that the file does not exist.
        self._original: dict[Path, bytes | None] = {}
        self._edited: dict[Path, bytes | None] = {}
        self._modes: dict[Path, int | None] = {}  # of the files that are created or removed

    def exists(self, path: Path) -> bool:
        if path in self._edited:
            return self._edited[path] is not None
        return self.store.exists(path)

    def content(self, path: Path) -> bytes:
        if path not in self._original:
            self._original[path] = self.store.read_sheet(path)
        content = self._edited.get(path, self._original[path])
        if content is None:
            raise SheetError(1, "this file is being removed. Leave it out.")
        return content

    def reading(self, path: Path, role: str = "") -> Reading:
        """Return the parsed sheet and its problems. Raise SheetError if the file is unreadable."""
        if path == self.paths.marker:
            raise SheetError(
                1, "this holds the campaign's settings, and is no sheet. Name a sheet."
            )
        content = self.content(path)
        known = self.store.parsed.get((path, role))
        if known and known.content == content:
            return known.reading
        return self._remember(path, role, content, read_sheet(content, role))

    def sheet(self, path: Path, role: str = "") -> Sheet:
        with self.naming_file(path):
            reading = self.reading(path, role)
        messages = {
            each: self.paths.located(path, each.line, each.message) for each in reading.problems
        }
        if errors := [message for each, message in messages.items() if each.fatal]:
            raise Refusal("\n".join(errors[:MOST_PROBLEMS]), "file")
        self._warnings.extend(messages.values())
        for copy in self.finder.conflicted.get(path, ()):
            self._warnings.append(conflict_warning(self.paths, copy))
        origin = self.finder.origin(path)
        known = self.store.parsed[path, role]
        if known.sheet is None or known.sheet.origin != origin:
            known.sheet = reading.model(origin, reading.data)
        return known.sheet

    def edit(self, path: Path, role: str, values: Sequence[tuple[Entry, Any]]) -> list[Any]:
        """Set entries of a sheet to new values, and return the splices made in its text."""
        with self.naming_file(path):
            edited, splices = edit(self.reading(path, role), values)
        self.put(path, edited.text.encode())
        self._remember(path, role, self.content(path), edited)
        return splices

    def put(self, path: Path, content: bytes | None, mode: int | None = None) -> None:
        """Set a file's content, or remove the file for None. A file that is created gets `mode`."""
        if content is not None:
            self.paths.check_place(path)
        exists = self.exists(path)
        will_exist = content is not None
        if path not in self._original:
            self._original[path] = self.store.read_sheet(path) if exists else None
        if exists != will_exist:
            self.finder = Finder(self.paths, self.finder.unsaved | {path: will_exist})
            self.finder.settings = self.store.settings
            self._modes.setdefault(path, mode if will_exist else mode_of(path))
        self._edited[path] = content

    def writes(self) -> list[Write]:
        return [
            Write(path, self._original[path], new, self._modes.get(path))
            for path, new in self._edited.items()
            if new != self._original[path]
        ]

    @contextmanager
    def naming_file(self, path: Path) -> Iterator[None]:
        """Convert a SheetError into a refusal that gives the file's name and the line number."""
        try:
            yield
        except SheetError as error:
            raise Refusal(self.paths.located(path, error.line, str(error)), "file") from None

    def _remember(self, path: Path, role: str, content: bytes, reading: Reading) -> Reading:
        if len(self.store.parsed) >= MOST_PARSED:
            self.store.parsed.clear()
        self.store.parsed[path, role] = Parsed(content, reading)
        return reading
