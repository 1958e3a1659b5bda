"""Starting a campaign, with playable copies of the examples."""

import os
import re

from mistroll.errors import Refusal
from mistroll.model.results import Facts
from mistroll.model.sheet import FORMAT
from mistroll.names import fold
from mistroll.quoting import shell_word
from mistroll.storage.campaign import MARKER, Place, real_path
from mistroll.storage.commit import Write
from mistroll.storage.finder import sheet_files
from mistroll.storage.store import Rehearsal, Store

MARKER_TEXT = f"""\
# This file makes its folder a mistroll campaign: sheets are in sheets/, the journal in .mistroll/.
format: {FORMAT}
"""


def start_campaign(folder: str, dry_run: bool) -> Facts:
    root = real_path(os.path.expanduser(folder))
    if root.exists() and not root.is_dir():
        raise Refusal(f"{folder} is a file, and a campaign is a folder. Pick another name.")
    place = Place(root)
    store = Rehearsal(Store(place)) if dry_run else Store(place)
    taken = {fold(path.stem) for path in sheet_files(root, deep=False) + sheet_files(place.sheets)}
    files = {root / MARKER: MARKER_TEXT.encode()}
    for example in sheet_files(place.examples):
        playable = re.sub(rb"(?m)^template: true.*\n", b"", example.read_bytes())
        files[place.sheets / example.relative_to(place.examples)] = playable
    with store.locked(writing=True):
        kept = [path for path in files if store.exists(path) or fold(path.stem) in taken]
        store.commit([Write(path, None, text) for path, text in files.items() if path not in kept])
    go_there = [f"cd {shell_word(place.label(root))}"] if root != place.here else []
    return {
        "campaign": str(root),
        "folder": place.label(root),
        "written": [place.label(path) for path in files if path not in kept],
        "kept": [place.label(path) for path in kept],
        "next": [*go_there, "mistroll use -H wren -c market-guard", "mistroll show wren"],
        "changes": [],
        "saved": store.saves,
    }
