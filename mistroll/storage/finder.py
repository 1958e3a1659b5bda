"""Finds a sheet's file from a typed name or path, and tells sheets from the files beside them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path

from mistroll.caching import cached_property
from mistroll.errors import Refusal
from mistroll.model.hiding import Audience
from mistroll.model.shapes import Data
from mistroll.model.sheet import Origin
from mistroll.names import (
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

# The suffixes that Dropbox, Nextcloud, Syncthing, ownCloud and Seafile give conflicted copies.
_CONFLICT_MARK = (
    r"(?i) ?\([^()]*(conflicted copy|SFConflict).*\)$|\.sync-conflict-\d.*|_conflict-\d.*"
)

WHOLE_NAME = 3  # the closeness of names that differ only in punctuation

FOLDER = "tables"
SUFFIX = ".md"
OWN, LIBRARY, BUNDLED = range(3)


def original_name(name: str) -> str | None:
    """Return the original file's name if `name` is a conflicted copy, or else None."""
    if "conflict" not in name.lower():
        return None
    stem, suffix = os.path.splitext(name)
    mark = re.search(_CONFLICT_MARK, stem)
    return stem[: mark.start()] + suffix if mark and mark.start() else None


def conflict_warning(paths: Paths, copy: Path) -> str:
    return paths.located(copy, 1, conflict_advice(copy))


def conflict_advice(copy: Path) -> str:
    return (
        f"this is a sync's conflicted copy of {original_name(copy.name)}. "
        "Bring over what you want of it, and delete it."
    )


def journal_conflicts(paths: Paths) -> Iterator[str]:
    """Yield a warning for each other `journal*` file, since sync services name copies freely."""
    names = os.listdir(paths.records) if os.path.isdir(paths.records) else []
    for name in sorted(names):
        if name.lower().startswith("journal") and name != JOURNAL:
            yield paths.located(
                paths.records / name,
                1,
                f"this looks like a sync's conflicted copy of {JOURNAL}, and is not read. "
                "Paste all of it at the end of the journal, and delete it.",
            )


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
        for entry in (each for each in entries if links or not each.is_symlink()):
            if not os.path.isdir(entry):
                if entry.name.lower().endswith(suffixes) and entry.name != MARKER:
                    found.append(entry.path)
            elif deep and (real := os.path.realpath(entry)) not in seen:
                seen.add(real)
                folders.append(entry.path)
    return [Path(path) for path in sorted(found)]


def _is_challenge(path: Path) -> bool:
    return read_sheet(read_bytes(path, SHEET_LIMIT), "challenge").model.kind == "challenge"


def _by_stem(paths: Iterable[Path]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for path in paths:
        files.setdefault(fold(path.stem), []).append(path)
    return files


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
        self._headers: dict[Path, tuple[bool, str]] = {}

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
        return [path for path in files if not (original_name(path.name) or self._header(path)[0])]

    def _header(self, path: Path) -> tuple[bool, str]:
        """Return whether the file belongs to another program, and the `name:` in the file."""
        if path not in self._headers:
            self._headers[path] = False, ""
            with suppress(SheetError, Refusal):  # An unreadable file may still be a sheet.
                self.paths.allowed(path, or_example=True)
                root = parse(decode(read_bytes(path, SHEET_LIMIT)).content)
                self._headers[path] = is_foreign(root), name_in(root)
        return self._headers[path]

    @cached_property
    def bundled(self) -> list[Path]:
        return sheet_files(self.paths.examples)

    @property
    def examples(self) -> list[Path]:
        """The examples on offer. If a campaign turns them off, only a whole name finds one."""
        return self.bundled if self.settings.get("examples", True) else []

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
        for folder in self.paths.libraries[:1]:  # The usual case needs no listing.
            path = folder / f"{slug(name)}.yaml"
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
        if found[1:]:
            raise too_many(typed, map(self.paths.label, found))
        with suppress(SheetError):  # Loading a broken template reports its problem.
            if found and not _is_challenge(found[0]):
                return None
        return real_path(found[0]) if found else None

    def find(self, typed: str) -> Path:
        """Return the real path of the sheet that a typed path or name refers to."""
        if typed not in self._found:
            self._found[typed] = self._search(typed)
        return self._found[typed]

    def find_near(self, typed: str, sheet_id: str) -> Path:
        """Find a sheet that the sheet `sheet_id` names, searching that sheet's folder first."""
        return self._near(typed, sheet_id) or self.foe_template(typed) or self.find(typed)

    def concerns(self, typed: str, sheet_id: str) -> list[str]:
        """Return a warning if a name on a sheet finds a sheet that may not be the one meant."""
        if self._near(typed, sheet_id) or sheet_id.startswith(EXAMPLE):
            return []
        path = self.find_near(typed, sheet_id)
        last = Path(typed)
        name = last.stem if last.suffix.lower() in SUFFIXES else last.name
        if fold(name) in self.own_names and not path.is_relative_to(self.paths.examples):
            return []
        title = self._header(path)[1] or path.stem
        if self.paths.is_campaign and path.is_relative_to(self.paths.examples):
            return [
                f"'{typed}' is no sheet of this campaign, so the bundled example {title} is used. "
                f"Restore the sheet, or write one with 'mistroll new' and --from {path.stem}."
            ]
        if max(closeness(name, path.stem), closeness(name, title)) >= WHOLE_NAME:
            return []
        return [
            f"'{typed}' is not a sheet's whole name, so {title} is used. "
            f"Restore the sheet that was meant, or write '{self.handle(path)}'."
        ]

    def _near(self, typed: str, sheet_id: str) -> Path | None:
        if (typed, sheet_id) not in self._nearby:
            folder = self.paths.path_of(sheet_id).parent
            names = [typed, *(stem + end for stem in (typed, slug(typed)) for end in SUFFIXES)]
            paths = (Path(os.path.normpath(folder / name)) for name in names)
            near = next(filter(self._is_file, paths), None)
            self._nearby[typed, sheet_id] = real_path(near) if near else None
        return self._nearby[typed, sheet_id]

    def origin(self, path: Path) -> Origin:
        if path not in self._origins:
            self._origins[path] = Origin(
                self.paths.id_of(path),
                self.handle(path),
                path.stem,
                bundled=path.is_relative_to(self.paths.examples),
                shared=self.paths.in_library(path),
            )
        return self._origins[path]._replace(settings=self.settings)

    def handle(self, path: Path) -> str:
        """Return the shortest name or path that a user can type to load the sheet."""
        try:
            alike = self.own_names.get(fold(path.stem), ())
            # A search for each of a library's sheets would make `list` quadratic.
            if self.paths.in_library(path) and not self._own_prefixes.issuperset(words(path.stem)):
                alike = self.in_libraries(path.stem)
            if path.stem[0].isalnum() and (
                all(real_path(each) == path for each in alike)
                if alike
                else self.find(path.stem) == path
            ):
                return path.stem
        except Refusal:
            pass
        label = self.paths.label(path)
        return label if label[0].isalnum() or label[0] in "./" else f"./{label}"

    @cached_property
    def _own_prefixes(self) -> set[str]:
        own_words = {word for name in self.own_names for word in words(name)}
        return {word[: end + 1] for word in own_words for end in range(len(word))}

    def fitting(self, name: str, folder: str = "") -> list[Path]:
        """Return the files that best match a name: the user's own files, or else examples.

        If no file name matches, the `name:` keys inside the user's own files are tried.
        """
        found = self._match(name, folder, self.own) or self._match(name, folder, self.examples)
        return found or self._titled(name, folder)

    def _titled(self, name: str, folder: str) -> list[Path]:
        sheets = [] if folder else self.sheets_among(self.own)
        return fits(name, sheets, lambda path: self._header(path)[1])

    def _with_libraries(self, name: str, folder: str) -> list[Path]:
        """Return the best matches like `fitting`, but try the libraries before the examples."""
        return (
            self._match(name, folder, self.own)
            or ([] if folder else self.in_libraries(name))
            or self._titled(name, folder)
            or self._match(name, folder, [*chain(*self.library.values()), *self.examples])
        )

    def _is_file(self, path: Path) -> bool:
        self.paths.allowed(path, or_example=True)
        return self.unsaved[path] if path in self.unsaved else os.path.isfile(path)

    def _search(self, typed: str) -> Path:
        path = self.paths.here / typed
        typed = typed.replace(os.sep, "/")
        has_suffix = typed.lower().endswith(SUFFIXES)
        if (has_suffix or "/" in typed) and self._is_file(path):
            return real_path(path)
        folder, _, name = (typed.rpartition(".")[0] if has_suffix else typed).rpartition("/")
        search = self._with_libraries if self.paths.libraries else self.fitting
        found = search(name, folder) or ([] if folder else self._in_examples(name))
        real = list(dict.fromkeys(map(real_path, found)))
        if len(real) > 1:
            raise too_many(typed, map(self.paths.label, found))
        if real or self._is_file(path):
            return real[0] if real else real_path(path)
        names = [each.stem for each in self.sheets_among(self.own) + self.examples]
        names += [paths[0].stem for paths in self.library.values()]
        raise none_fits("sheet", typed, names, like=name)

    def _match(self, name: str, folder: str, files: list[Path]) -> list[Path]:
        if folder:
            files = [
                path for path in files if fold(path.parent.as_posix()).endswith(fold(f"/{folder}"))
            ]
        while found := fits(name, files, lambda path: path.stem) or closest(
            files, lambda path: sheet_closeness(name, path.stem)
        ):
            sheets = self.sheets_among(found) if fold(found[0].stem) != fold(name) else found
            if sheets:
                return sheets
            files = sorted(set(files) - set(found))
        return []


class PlayersFinder(Finder):
    def __init__(self, finder: Finder, audience: Audience) -> None:
        super().__init__(finder.paths)
        self.settings = finder.settings
        self._unseen = frozenset(map(fold, audience.hidden))
        self.own = sorted(audience.files)
        self.bundled = []
        self.library = {}

    def in_libraries(self, name: str) -> list[Path]:
        return []

    def origin(self, path: Path) -> Origin:
        return super().origin(path)._replace(unseen=self._unseen)

    def _is_file(self, path: Path) -> bool:
        return path in self.own


def folders(paths: Paths) -> dict[Path, int]:
    """Return the rank of each folder of tables, in the order of searching."""
    ranks = dict.fromkeys((paths.here, paths.root), OWN) | dict.fromkeys(paths.libraries, LIBRARY)
    return {each / FOLDER: rank for each, rank in (ranks | {paths.examples: BUNDLED}).items()}


def files_in(folder: Path) -> list[Path]:
    return sheet_files(folder, suffixes=(SUFFIX,))


def is_table_file(paths: Paths, path: Path) -> bool:
    """Return whether tables are read from a path, or would be once the file exists."""
    real = real_path(path)
    return any(
        (real.suffix.lower() == SUFFIX and real.is_relative_to(real_path(folder)))
        or real in map(real_path, files_in(folder))
        for folder in folders(paths)
    )
