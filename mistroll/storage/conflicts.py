"""The copies that a sync makes when a file was changed on two machines."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mistroll.storage.paths import JOURNAL, Paths

# As Dropbox and Nextcloud, Syncthing, ownCloud and Seafile name them.
_MARK = r"(?i) ?\([^()]*(conflicted copy|SFConflict).*\)$|\.sync-conflict-\d.*|_conflict-\d.*"


def original_name(name: str) -> str | None:
    """The name of the file that this is a conflicted copy of, if it is one."""
    if "conflict" not in name.lower():
        return None
    stem, suffix = os.path.splitext(name)
    mark = re.search(_MARK, stem)
    return stem[: mark.start()] + suffix if mark and mark.start() else None


def warning(paths: Paths, copy: Path) -> str:
    return paths.located(copy, 1, advice(copy))


def advice(copy: Path) -> str:
    original = original_name(copy.name)
    way_out = (
        "Paste all of it at the end of the journal"
        if original == JOURNAL
        else "Bring over what you want of it"
    )
    return f"this is a sync's conflicted copy of {original}. {way_out}, and delete it."


def of_the_journal(paths: Paths) -> Iterator[str]:
    """A warning for each. Copies of the other records hold nothing that would be lost."""
    for name in os.listdir(paths.records) if os.path.isdir(paths.records) else ():
        if original_name(name) == JOURNAL:
            yield warning(paths, paths.records / name)
