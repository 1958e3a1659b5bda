"""The locations of sheets and records: in a campaign's folder or the user's state folder."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from mistroll.errors import Refusal

MARKER = "mistroll.yaml"
SUFFIXES = (".yaml", ".yml")
JOURNAL = "journal.jsonl"
EXAMPLE = "example:"
LONGEST_NAME = 255  # in bytes, on the usual file systems


class Paths:
    """The paths of the sheets and records of a campaign, or of a folder outside any campaign.

    Typed paths are relative to `here`, and `home` is the user's state folder. With `confined`, no
    sheet outside the folder is written, and none is read unless its library is among `granted`.
    `expand` replaces a leading `~` in a library's path.
    """

    def __init__(
        self,
        here: Path,
        campaign: Path | None,
        home: Path,
        confined: bool = False,
        granted: Sequence[Path] = (),
        expand: Callable[[str], str] = str,
    ) -> None:
        self.here = as_listed(here)
        self.home = home
        self.confined = confined
        self.is_campaign = campaign is not None
        self.root = as_listed(campaign or here)
        self.marker = self.root / MARKER
        if campaign:
            self.records = self.root / ".mistroll"
        else:
            self.records = _stand_in_folder(here, home) / ".mistroll"
        self.journal = self.records / JOURNAL
        self.cache = self.records / "cache.json"
        self.state = self.records / "state.json"
        self.sheets = as_listed(self.root / "sheets")
        self.examples = shipped("sheets")
        self._expand = expand
        self._granted = [*granted, *map(real_path, granted)]
        # The real paths of the library folders that may be read, in the order of searching.
        self.libraries: list[Path] = []
        # Why the settings cannot be read. The libraries and the house rules are then unknown.
        self.settings_error = ""

    def set_libraries(self, named: Sequence[str]) -> dict[str, str]:
        """Use the named and the granted libraries. Return the problem of each that is left out."""
        folders = []
        problems = {}
        for name in [*named, *map(str, self._granted)]:
            try:
                path = self.root / self._expand(name)
                folder = real_path(self.allowed(path, or_example=True))
            except Refusal:
                problems[name] = "it is outside the campaign. Pass it to Campaign in libraries="
                continue
            if any(real_path(own).is_relative_to(folder) for own in (self.root, self.sheets)):
                problems[name] = "it holds the campaign's own sheets. Name another folder"
                continue
            folders.append(folder)
            if not os.path.isdir(folder):
                problems[name] = "there is no such folder. Create it, or correct the path"
        self.libraries = list(dict.fromkeys(folders))
        return problems

    def in_library(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.libraries))

    def check_settings(self) -> None:
        """Refuse to roll or write while the campaign's settings cannot be read."""
        if self.settings_error:
            raise Refusal(
                f"{self.settings_error}\nNothing is rolled or written until that is corrected, "
                "because this file has the house rules and names the libraries.",
                "file",
            )

    def check_outside_libraries(self, path: Path) -> None:
        """Refuse to write a path that is in a library, as it is written or through a link."""
        self.check_settings()
        if self.libraries and any(map(self.in_library, (path, real_path(path)))):
            raise Refusal(
                f"{self.label(path)} is in a library, which this campaign never changes. "
                "Nothing was saved. Use a place in the campaign, or work in the library's folder.",
                "file",
            )

    def id_of(self, real_path: Path) -> str:
        """Return a file's id in the journal: relative if possible, so that a campaign can move."""
        if real_path.is_relative_to(self.examples):
            return EXAMPLE + real_path.relative_to(self.examples).as_posix()
        if real_path.is_relative_to(self.root):
            return real_path.relative_to(self.root).as_posix()
        return real_path.as_posix()

    def from_root(self, path: Path) -> str:
        """Return the way to a file from the campaign's folder, even to a file outside it."""
        if path.drive != self.root.drive:
            return path.as_posix()
        return Path(os.path.relpath(path, self.root)).as_posix()

    def path_of(self, sheet_id: str) -> Path:
        if sheet_id.startswith(EXAMPLE):
            return as_listed(self.examples / sheet_id.removeprefix(EXAMPLE))
        return as_listed(self.root / sheet_id)

    def allowed(self, path: Path, or_example: bool = False) -> Path:
        """Return the path, but refuse any path outside a confined campaign, existing or not."""
        if not self.confined:
            return path
        folders = [self.root]
        if or_example:
            folders += [self.examples, *self._granted]
        # Check the path as written before resolving symlinks, so that nothing outside is touched.
        for resolved in (os.path.normpath, os.path.realpath):
            if not any(map(Path(resolved(path)).is_relative_to, folders)):
                raise Refusal(
                    "That name leads out of the campaign's folder. Name a sheet that is in it, "
                    "or open the Campaign with confined=False.",
                    "file",
                )
        return path

    def check_place(self, path: Path) -> None:
        """Refuse to write a sheet at an impossible path, or in a folder that is not for sheets."""
        if any(len(os.fsencode(part)) > LONGEST_NAME for part in path.parts):
            message = (
                f"A file's or folder's name can have {LONGEST_NAME} bytes. Choose a shorter one."
            )
            raise Refusal(message, "file")
        folders = {*path.parents, *real_path(path).parents} - {self.root, *self.root.parents}
        for folder in sorted(folders):
            name = folder.name.lower().rstrip(". ")  # Windows ignores such an ending.
            if name in (".mistroll", ".git") or (self.confined and name.startswith(".")):
                problem = "is a hidden folder that is not for sheets"
            elif os.path.lexists(folder) and not os.path.isdir(folder):
                problem = "is not a folder"
            else:
                continue
            raise Refusal(f"{self.label(folder)} {problem}. Choose another place.", "file")

    def holds_sheet(self, path: Path) -> bool:
        """Return whether the path is a YAML file under `root`, as a campaign's own sheets are."""
        return real_path(path).is_relative_to(self.root) and path.suffix.lower() in SUFFIXES

    def label(self, path: Path) -> str:
        """Return the path for display: relative if nearby, with slashes that suit every shell."""
        near = any(map(path.is_relative_to, (self.root, self.here, *self.libraries)))
        if near and path.drive == self.here.drive:
            return Path(os.path.relpath(path, self.here)).as_posix()
        return path.as_posix()

    def located(self, path: Path, line: int, message: str) -> str:
        """Return the message prefixed with a file's path and a line number."""
        return f"{self.label(path)}:{line}: {message}"


def is_campaign(folder: Path) -> bool:
    return os.path.isfile(folder / MARKER)


def campaign_around(folder: Path) -> Path | None:
    """Return the nearest campaign folder at or above `folder`, or None."""
    for candidate in (folder, *folder.parents):
        if is_campaign(candidate):
            return candidate
    return None


def shipped(folder: str) -> Path:
    """Return a bundled data folder: inside the installed package, or beside it in a checkout."""
    package = real_path(__file__).parent.parent
    if (package / folder).is_dir():
        return package / folder
    return package.parent / folder


def real_path(path: str | Path) -> Path:
    return as_listed(Path(os.path.realpath(path)))


def as_listed(path: Path) -> Path:
    """Return the path as its folders list it, so that a file has one id on any disk.

    A case-insensitive disk opens `tom.yaml` as `Tom.yaml` too. On other disks no folder is listed.
    """
    folder, name = os.path.split(path)
    if not name or not folder:
        return path
    if os.path.lexists(path):
        other_case = os.fsdecode(os.fsencode(name).swapcase())  # This changes only ASCII.
        if not os.path.lexists(os.path.join(folder, other_case)):
            return path
        with suppress(OSError):
            listing = _names_in_folder(folder, os.stat(folder).st_mtime_ns)
            alike = listing.get(_caseless(name))
            if alike and name not in alike:
                name = alike[0]
    return as_listed(path.parent) / name


@lru_cache(maxsize=32)
def _names_in_folder(folder: str, modified: int) -> dict[str, list[str]]:
    """Return a folder's names by their caseless form. `modified` only keeps the cache fresh."""
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(_caseless(name), []).append(name)
    return names


def _stand_in_folder(here: Path, home: Path) -> Path:
    """Return the place in the user's state folder for a folder that is outside any campaign."""
    drive = ""
    if here.drive:
        drive = re.sub(r"\W+", "-", here.drive).strip("-")
    return home / "folders" / drive / here.relative_to(here.anchor)


def _caseless(name: str) -> str:
    return normalize("NFD", name).casefold()
