"""Where a table keeps its things: a campaign's folder, or the user's state folder."""

import os
import re
from pathlib import Path

from mistroll.errors import Refusal, reason
from mistroll.model.sheet import FORMAT

MARKER = "mistroll.yaml"
EXAMPLE = "example:"


def shipped(folder: str) -> Path:
    """A folder of data: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def state_home() -> Path:
    base = os.environ.get("XDG_STATE_HOME", "")
    return Path(base if os.path.isabs(base) else os.path.expanduser("~/.local/state"), "mistroll")


class Paths:
    """The campaign that the current folder belongs to, or else that folder by itself."""

    def __init__(self, campaign: Path | None = None) -> None:
        try:
            self.here = Path.cwd()
        except OSError as error:
            raise Refusal(
                f"The current folder is gone ({reason(error)}). cd to another."
            ) from error
        campaign = campaign or _campaign(self.here)
        if campaign:
            _check_format(campaign / MARKER)
        self.is_campaign = campaign is not None
        self.root = campaign or self.here
        self.home = state_home()
        owner = campaign or self.home / "folders" / self.here.relative_to("/")
        self.records = owner / ".mistroll"
        self.journal = self.records / "journal.jsonl"
        self.state = self.records / "state.json"
        self.sheets = self.root / "sheets"
        self.examples = shipped("sheets")

    def id_of(self, real_path: Path) -> str:
        """Relative where it can be, so that a campaign or an installation can move."""
        if real_path.is_relative_to(self.examples):
            return EXAMPLE + str(real_path.relative_to(self.examples))
        inside = real_path.is_relative_to(self.root)
        return str(real_path.relative_to(self.root) if inside else real_path)

    def path_of(self, sheet_id: str) -> Path:
        if sheet_id.startswith(EXAMPLE):
            return self.examples / sheet_id.removeprefix(EXAMPLE)
        return self.root / sheet_id

    def label(self, path: Path) -> str:
        """The path as it is best shown from here."""
        near = path.is_relative_to(self.root) or path.is_relative_to(self.here)
        return os.path.relpath(path, self.here) if near else str(path)


def _check_format(marker: Path) -> None:
    stated = (
        re.search(rb"(?m)^format: *(\d{1,9})", marker.read_bytes()) if marker.is_file() else None
    )
    if stated and int(stated[1]) > FORMAT:
        raise Refusal(f"{marker} was made by a newer release. Upgrade mistroll to play it.")


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def _campaign(here: Path) -> Path | None:
    if named := os.environ.get("MISTROLL_CAMPAIGN"):
        path = real_path(os.path.expanduser(named))
        folder = path.parent if path.name == MARKER else path
        if not os.path.isfile(folder / MARKER):
            raise Refusal(
                f"MISTROLL_CAMPAIGN is {named}, which has no {MARKER}. "
                "Run 'mistroll init' there, or unset it."
            )
        return folder
    return next((up for up in (here, *here.parents) if os.path.isfile(up / MARKER)), None)
