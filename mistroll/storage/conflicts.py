"""The copies that a sync makes when a file was changed on two machines."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mistroll.storage.paths import JOURNAL, Paths

# As Dropbox and Nextcloud, Syncthing, ownCloud and Seafile name them.
_MARK = r"(?i) ?\([^()]*(conflicted copy|SFConflict).*\)$|\.sync-conflict-\d.*|_conflict-\d.*"


def original_of(path: Path) -> Path | None:
    """The file that this is a conflicted copy of, if it is one."""
    if "conflict" not in path.name.lower() or not (mark := re.search(_MARK, path.stem)):
        return None
    return path.with_name(path.stem[: mark.start()] + path.suffix) if mark.start() else None


def warning(paths: Paths, copy: Path, original: Path) -> str:
    return f"{paths.label(copy)}:1: {advice(original)}"


def advice(original: Path) -> str:
    way_out = (
        "Paste all of it at the end of the journal"
        if original.name == JOURNAL
        else "Bring over what you want of it"
    )
    return f"this is a sync's conflicted copy of {original.name}. {way_out}, and delete it."


def of_the_journal(paths: Paths) -> Iterator[str]:
    """A warning for each. Copies of the other records hold nothing that would be lost."""
    for name in os.listdir(paths.records) if os.path.isdir(paths.records) else ():
        if "conflict" in name.lower() and original_of(paths.records / name) == paths.journal:
            yield warning(paths, paths.records / name, paths.journal)
