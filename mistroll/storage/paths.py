"""Where a table keeps its things: a campaign's folder, or the user's state folder."""

import os
import re
from pathlib import Path

from mistroll.errors import Refusal

MARKER = "mistroll.yaml"
SUFFIXES = (".yaml", ".yml")
JOURNAL = "journal.jsonl"
EXAMPLE = "example:"


def shipped(folder: str) -> Path:
    """A folder of data: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


class Paths:
    """Where the sheets and the records are, for a campaign or for a folder that is in none.

    Typed paths start from `here`, and `home` is the user's state folder. If it is `confined`, no
    sheet outside the folder is read or written.
    """

    def __init__(
        self, here: Path, campaign: Path | None, home: Path, confined: bool = False
    ) -> None:
        self.here, self.home, self.confined = here, home, confined
        self.is_campaign = campaign is not None
        self.root = campaign or here
        drive = here.drive and re.sub(r"\W+", "-", here.drive).strip("-")
        owner = campaign or self.home / "folders" / drive / here.relative_to(here.anchor)
        self.marker = self.root / MARKER
        self.records = owner / ".mistroll"
        self.journal = self.records / JOURNAL
        self.cache = self.records / "cache.json"
        self.state = self.records / "state.json"
        self.sheets = self.root / "sheets"
        self.examples = shipped("sheets")

    def id_of(self, real_path: Path) -> str:
        """How the journal knows a file: relative where it can be, so that a campaign can move."""
        if real_path.is_relative_to(self.examples):
            return EXAMPLE + real_path.relative_to(self.examples).as_posix()
        inside = real_path.is_relative_to(self.root)
        return (real_path.relative_to(self.root) if inside else real_path).as_posix()

    def path_of(self, sheet_id: str) -> Path:
        if sheet_id.startswith(EXAMPLE):
            return self.examples / sheet_id.removeprefix(EXAMPLE)
        return self.root / sheet_id

    def allowed(self, path: Path, or_example: bool = False) -> Path:
        """Refuses a path that leads out of a confined campaign, whether or not a file is there."""
        if not self.confined:
            return path
        folders = [self.root, *[self.examples] * or_example]
        # As it is spelled first, since following links looks at what it names.
        for resolved in (os.path.normpath, os.path.realpath):
            if not any(map(Path(resolved(path)).is_relative_to, folders)):
                raise Refusal(
                    "That name leads out of the campaign's folder. Name a sheet that is in it, "
                    "or open the Campaign with confined=False.",
                    "file",
                )
        return path

    def holds_sheet(self, path: Path) -> bool:
        """Whether it is a sheet's file in this folder. A command removes no other."""
        return real_path(path).is_relative_to(self.root) and path.suffix.lower() in SUFFIXES

    def label(self, path: Path) -> str:
        """The path as it is best shown from here, with the slashes that every shell takes."""
        near = path.is_relative_to(self.root) or path.is_relative_to(self.here)
        near = near and path.drive == self.here.drive
        return (Path(os.path.relpath(path, self.here)) if near else path).as_posix()

    def located(self, path: Path, line: int, message: str) -> str:
        """A message about one line of a file."""
        return f"{self.label(path)}:{line}: {message}"


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def is_campaign(folder: Path) -> bool:
    return os.path.isfile(folder / MARKER)


def campaign_around(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that is a campaign."""
    return next(filter(is_campaign, (folder, *folder.parents)), None)
