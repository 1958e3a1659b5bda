"""Finding the files of sheets and random tables, and telling sheets from the files beside them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mistroll.caching import cached_property
from mistroll.errors import Refusal
from mistroll.model.hiding import Audience
from mistroll.model.shapes import Data
from mistroll.model.sheet import Origin
from mistroll.names import (
    SAME_WORDS,
    closeness,
    closest,
    fits,
    fold,
    none_fits,
    sheet_closeness,
    slug,
    too_many,
    words,
)
from mistroll.storage.paths import EXAMPLE, JOURNAL, MARKER, SUFFIXES, Paths, real_path
from mistroll.yamledit.reader import is_foreign, name_in, read_sheet
from mistroll.yamledit.text import SHEET_LIMIT, SheetError, decode, read_bytes
from mistroll.yamledit.tree import parse

# The suffixes that Dropbox, Nextcloud, Syncthing, ownCloud and Seafile give conflicted copies:
# `ash (conflicted copy 2024-05-01)`, `ash.sync-conflict-20240501` or `ash_conflict-20240501`.
_CONFLICT_MARK = (
    r"(?i) ?\([^()]*(conflicted copy|SFConflict).*\)$|\.sync-conflict-\d.*|_conflict-\d.*"
)


# The folder and the suffix of the files of random tables.
TABLES = "tables"
TABLE_SUFFIX = ".md"
# The ranks of those folders, in the order of searching.
OWN, LIBRARY, BUNDLED = range(3)


class _Header(NamedTuple):
    """What a search needs to know of a file's content."""

    is_foreign: bool = False  # whether the file belongs to another program
    name: str = ""  # the `name:` in the file


class Finder:
    """A cached view of the sheet files that a command can find.

    `unsaved` maps each file that an unsaved change has touched to whether the file now exists.
    """

    def __init__(self, paths: Paths, unsaved: Mapping[Path, bool] | None = None) -> None:
        self.paths = paths
        self.settings: Data = {}
        self.unsaved = dict(unsaved or {})
        self._found: dict[str, Path] = {}
        self._nearby: dict[tuple[str, str], Path | None] = {}
        self._origins: dict[Path, Origin] = {}
        self._headers: dict[Path, _Header] = {}

    @cached_property
    def own(self) -> list[Path]:
        files = sheet_files(self.paths.here, deep=False) + sheet_files(self.paths.sheets)
        exists = dict.fromkeys(files, True) | self.unsaved
        return [path for path in exists if exists[path] and path.name != MARKER]

    @cached_property
    def conflicted(self) -> dict[Path, list[Path]]:
        """A mapping from each file to the conflicted copies that a sync service made of it."""
        copies: dict[Path, list[Path]] = {}
        for path in self.own:
            if original := original_name(path.name):
                copies.setdefault(real_path(path.with_name(original)), []).append(path)
        return copies

    def sheets_among(self, files: Iterable[Path]) -> list[Path]:
        """Drop conflicted copies and other programs' files, which only a whole name may match."""
        originals = [path for path in files if not original_name(path.name)]
        return [path for path in originals if not self._read_header(path).is_foreign]

    def _read_header(self, path: Path) -> _Header:
        if path not in self._headers:
            self._headers[path] = _Header()
            with suppress(SheetError, Refusal):  # An unreadable file may still be a sheet.
                self.paths.allowed(path, or_example=True)
                self._headers[path] = _header_in(read_bytes(path, SHEET_LIMIT))
        return self._headers[path]

    @cached_property
    def bundled(self) -> list[Path]:
        return sheet_files(self.paths.examples)

    @property
    def examples(self) -> list[Path]:
        """The examples on offer. If a campaign turns them off, only a whole name finds one."""
        if self.settings.get("examples", True):
            return self.bundled
        return []

    @cached_property
    def own_names(self) -> dict[str, list[Path]]:
        """The user's sheet files, grouped by folded file stem."""
        return _by_stem(self.own)

    @cached_property
    def library(self) -> dict[str, list[Path]]:
        """The libraries' files by folded stem. The first library to have a name hides the rest.

        Links are not followed, because a file that is really elsewhere would not be a template.
        """
        files: dict[str, list[Path]] = {}
        for folder in self.paths.libraries:
            for name, paths in _by_stem(sheet_files(folder, links=False)).items():
                files.setdefault(name, paths)
        return files

    def in_libraries(self, name: str) -> list[Path]:
        """Return the library files that have a whole name."""
        if self.paths.libraries:  # The usual case needs no listing.
            path = self.paths.libraries[0] / f"{slug(name)}.yaml"
            if fold(path.stem) == fold(name) and os.path.isfile(path) and not path.is_symlink():
                return [path]
        return self.library.get(fold(name), [])

    def _in_examples(self, name: str) -> list[Path]:
        """Return the bundled examples that have a whole name, even if they are turned off."""
        return [path for path in self.bundled if fold(path.stem) == fold(name)]

    def foe_template(self, typed: str) -> Path | None:
        """Return the library's or bundled challenge with a whole name that no own sheet has."""
        if fold(typed) in self.own_names:
            return None
        found = self.in_libraries(typed) or self._in_examples(typed)
        if not found:
            return None
        if len(found) > 1:
            raise too_many(typed, map(self.paths.label, found))
        with suppress(SheetError):  # Loading a broken template reports its problem.
            if not _is_challenge(found[0]):
                return None
        return real_path(found[0])

    def find(self, typed: str) -> Path:
        """Return the real path of the sheet that a typed path or name refers to."""
        if typed not in self._found:
            self._found[typed] = self._search(typed)
        return self._found[typed]

    def find_near(self, typed: str, sheet_id: str) -> Path:
        """Find a sheet that the sheet `sheet_id` names, searching that sheet's folder first."""
        return self._find_beside(typed, sheet_id) or self.foe_template(typed) or self.find(typed)

    def concerns(self, typed: str, sheet_id: str) -> list[str]:
        """Return a warning if a name on a sheet finds a sheet that may not be the one meant."""
        if self._find_beside(typed, sheet_id) or sheet_id.startswith(EXAMPLE):
            return []
        path = self.find_near(typed, sheet_id)
        last = Path(typed)
        name = last.stem if last.suffix.lower() in SUFFIXES else last.name
        if fold(name) in self.own_names and not path.is_relative_to(self.paths.examples):
            return []
        title = self._read_header(path).name or path.stem
        if self.paths.is_campaign and path.is_relative_to(self.paths.examples):
            return [
                f"'{typed}' is no sheet of this campaign, so the bundled example {title} is used. "
                f"Restore the sheet, or write one with 'mistroll new' and --from {path.stem}."
            ]
        if max(closeness(name, path.stem), closeness(name, title)) >= SAME_WORDS:
            return []
        return [
            f"'{typed}' is not a sheet's whole name, so {title} is used. "
            f"Restore the sheet that was meant, or write '{self.handle(path)}'."
        ]

    def _find_beside(self, typed: str, sheet_id: str) -> Path | None:
        if (typed, sheet_id) not in self._nearby:
            folder = self.paths.path_of(sheet_id).parent
            self._nearby[typed, sheet_id] = self._find_in_folder(typed, folder)
        return self._nearby[typed, sheet_id]

    def _find_in_folder(self, typed: str, folder: Path) -> Path | None:
        names = [typed]
        for stem in (typed, slug(typed)):
            names += [stem + suffix for suffix in SUFFIXES]
        for name in names:
            path = Path(os.path.normpath(folder / name))
            if self._is_file(path):
                return real_path(path)
        return None

    def origin(self, path: Path) -> Origin:
        if path not in self._origins:
            self._origins[path] = Origin(
                id=self.paths.id_of(path),
                handle=self.handle(path),
                stem=path.stem,
                bundled=path.is_relative_to(self.paths.examples),
                shared=self.paths.in_library(path),
            )
        return self._origins[path]._replace(settings=self.settings)

    def handle(self, path: Path) -> str:
        """Return the shortest name or path that a user can type to load the sheet."""
        with suppress(Refusal):
            if path.stem[0].isalnum() and self._is_found_by_stem(path):
                return path.stem
        label = self.paths.label(path)
        if label[0].isalnum() or label[0] in "./":
            return label
        return f"./{label}"

    def _is_found_by_stem(self, path: Path) -> bool:
        alike = self.own_names.get(fold(path.stem), ())
        # A search for each of a library's sheets would make `list` quadratic.
        if self.paths.in_library(path) and not self._own_prefixes.issuperset(words(path.stem)):
            alike = self.in_libraries(path.stem)
        if alike:
            return all(real_path(each) == path for each in alike)
        return self.find(path.stem) == path

    @cached_property
    def _own_prefixes(self) -> set[str]:
        """Every start of every word in the names of the user's own sheet files."""
        own_words = set(chain.from_iterable(map(words, self.own_names)))
        prefixes = set[str]()
        for word in own_words:
            prefixes.update(word[: end + 1] for end in range(len(word)))
        return prefixes

    def fitting(self, name: str, folder: str = "") -> list[Path]:
        """Return the files that best match a name: the user's own files, or else examples.

        If no file name matches, the `name:` keys inside the user's own files are tried.
        """
        return (
            self._match_stems(name, folder, self.own)
            or self._match_stems(name, folder, self.examples)
            or self._match_titles(name, folder)
        )

    def _match_titles(self, name: str, folder: str) -> list[Path]:
        if folder:
            return []
        return fits(name, self.sheets_among(self.own), lambda path: self._read_header(path).name)

    def _fitting_with_libraries(self, name: str, folder: str) -> list[Path]:
        """Return the best matches like `fitting`, but try the libraries before the examples."""
        found = self._match_stems(name, folder, self.own)
        if not found and not folder:
            found = self.in_libraries(name) or self._match_titles(name, folder)
        if found:
            return found
        library_files = chain.from_iterable(self.library.values())
        return self._match_stems(name, folder, [*library_files, *self.examples])

    def _is_file(self, path: Path) -> bool:
        self.paths.allowed(path, or_example=True)
        if path in self.unsaved:
            return self.unsaved[path]
        return os.path.isfile(path)

    def _search(self, typed: str) -> Path:
        path = self.paths.here / typed
        typed = typed.replace(os.sep, "/")
        has_suffix = typed.lower().endswith(SUFFIXES)
        if (has_suffix or "/" in typed) and self._is_file(path):
            return real_path(path)
        without_suffix = typed.rpartition(".")[0] if has_suffix else typed
        folder, _, name = without_suffix.rpartition("/")
        if self.paths.libraries:
            found = self._fitting_with_libraries(name, folder)
        else:
            found = self.fitting(name, folder)
        if not found and not folder:
            found = self._in_examples(name)
        real = list(dict.fromkeys(map(real_path, found)))
        if len(real) > 1:
            raise too_many(typed, map(self.paths.label, found))
        if real:
            return real[0]
        if self._is_file(path):
            return real_path(path)
        names = [each.stem for each in self.sheets_among(self.own) + self.examples]
        names += [paths[0].stem for paths in self.library.values()]
        raise none_fits("sheet", typed, names, like=name)

    def _match_stems(self, name: str, folder: str, files: list[Path]) -> list[Path]:
        """Return the best matches that are sheets. A whole name also matches any other file."""
        if folder:
            ending = fold(f"/{folder}")
            files = [path for path in files if fold(path.parent.as_posix()).endswith(ending)]
        while found := _closest_stems(name, files):
            if fold(found[0].stem) == fold(name):
                return found
            if sheets := self.sheets_among(found):
                return sheets
            files = sorted(set(files) - set(found))
        return []


class PlayersFinder(Finder):
    """A finder that sees only the files which a player may see."""

    def __init__(self, finder: Finder, audience: Audience) -> None:
        super().__init__(finder.paths)
        self.settings = finder.settings
        self._unseen = audience.unseen
        self._handles = audience.handles
        self.own = sorted(audience.files)
        self.bundled = []
        self.library = {}

    def find(self, typed: str) -> Path:
        """Find a sheet. A refusal offers no file's name, which can tell more than the sheet's."""
        try:
            return super().find(typed)
        except Refusal as refusal:
            if refusal.code == "ambiguous":
                raise too_many(typed, fits(typed, self._handles) or self._handles) from None
            if refusal.code == "unknown":
                raise none_fits("sheet", typed, self._handles) from None
            raise

    def in_libraries(self, name: str) -> list[Path]:
        return []

    def origin(self, path: Path) -> Origin:
        origin = super().origin(path)
        return origin._replace(unseen=self._unseen.get(origin.id, frozenset()))

    def _is_file(self, path: Path) -> bool:
        return path in self.own


def sheet_files(
    folder: Path, deep: bool = True, links: bool = True, suffixes: tuple[str, ...] = SUFFIXES
) -> list[Path]:
    found = []
    folders = [str(folder)]
    seen = set[str]()
    while folders:
        try:
            with os.scandir(folders.pop()) as listing:
                entries = [entry for entry in listing if not entry.name.startswith(".")]
        except OSError:
            continue
        for entry in entries:
            if not links and entry.is_symlink():
                continue
            if not os.path.isdir(entry):
                if entry.name.lower().endswith(suffixes) and entry.name != MARKER:
                    found.append(entry.path)
            elif deep and (real := os.path.realpath(entry)) not in seen:
                seen.add(real)
                folders.append(entry.path)
    return [Path(path) for path in sorted(found)]


def original_name(name: str) -> str | None:
    """Return the original file's name if `name` is a conflicted copy, or else None."""
    if "conflict" not in name.lower():
        return None
    stem, suffix = os.path.splitext(name)
    mark = re.search(_CONFLICT_MARK, stem)
    if mark and mark.start() > 0:
        return stem[: mark.start()] + suffix
    return None


def conflict_warning(paths: Paths, copy: Path) -> str:
    return paths.located(copy, 1, conflict_advice(copy))


def conflict_advice(copy: Path) -> str:
    return (
        f"this is a sync's conflicted copy of {original_name(copy.name)}. "
        "Bring over what you want of it, and delete it."
    )


def journal_conflicts(paths: Paths) -> Iterator[str]:
    """Yield a warning for each other `journal*` file, since sync services name copies freely."""
    if not os.path.isdir(paths.records):
        return
    for name in sorted(os.listdir(paths.records)):
        if name.lower().startswith("journal") and name != JOURNAL:
            yield paths.located(
                paths.records / name,
                1,
                f"this looks like a sync's conflicted copy of {JOURNAL}, and is not read. "
                "Paste all of it at the end of the journal, and delete it.",
            )


def table_folders(paths: Paths) -> dict[Path, int]:
    """Return the rank of each folder of tables, in the order of searching."""
    ranks = dict.fromkeys((paths.here, paths.root), OWN)
    ranks |= dict.fromkeys(paths.libraries, LIBRARY)
    ranks[paths.examples] = BUNDLED
    return {parent / TABLES: rank for parent, rank in ranks.items()}


def table_files(folder: Path) -> list[Path]:
    return sheet_files(folder, suffixes=(TABLE_SUFFIX,))


def is_table_file(paths: Paths, path: Path) -> bool:
    """Return whether tables are read from a path, or would be once the file exists."""
    real = real_path(path)
    for folder in table_folders(paths):
        if real.suffix.lower() == TABLE_SUFFIX and real.is_relative_to(real_path(folder)):
            return True
        if real in map(real_path, table_files(folder)):
            return True
    return False


@lru_cache(maxsize=64)  # A seat looks at every sheet of the campaign, for each request.
def _header_in(content: bytes) -> _Header:
    root = parse(decode(content).content)
    return _Header(is_foreign(root), name_in(root))


def _is_challenge(path: Path) -> bool:
    reading = read_sheet(read_bytes(path, SHEET_LIMIT), role="challenge")
    return reading.model.kind == "challenge"


def _closest_stems(name: str, files: list[Path]) -> list[Path]:
    found = fits(name, files, lambda path: path.stem)
    return found or closest(files, lambda path: sheet_closeness(name, path.stem))


def _by_stem(paths: Iterable[Path]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for path in paths:
        files.setdefault(fold(path.stem), []).append(path)
    return files
