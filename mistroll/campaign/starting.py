"""Starting a campaign, with playable copies of the examples."""

import os
import re

from mistroll.errors import Refusal
from mistroll.model.results import Facts
from mistroll.model.sheet import FORMAT
from mistroll.names import fold
from mistroll.quoting import shell_word
from mistroll.storage.commit import Write
from mistroll.storage.finder import sheet_files
from mistroll.storage.paths import MARKER, Paths, real_path
from mistroll.storage.store import DryRunStore, Store

MARKER_TEXT = f"""\
# This file makes its folder a mistroll campaign: sheets are in sheets/, the journal in .mistroll/.
format: {FORMAT}
"""


def start_campaign(folder: str, dry_run: bool) -> Facts:
    root = real_path(os.path.expanduser(folder))
    if root.exists() and not root.is_dir():
        raise Refusal(f"{folder} is a file, and a campaign is a folder. Pick another name.")
    paths = Paths(root)
    store = DryRunStore(Store(paths)) if dry_run else Store(paths)
    taken = {fold(path.stem) for path in sheet_files(root, deep=False) + sheet_files(paths.sheets)}
    files = {root / MARKER: MARKER_TEXT.encode()}
    for example in sheet_files(paths.examples):
        playable = re.sub(rb"(?m)^template: true.*\n", b"", example.read_bytes())
        files[paths.sheets / example.relative_to(paths.examples)] = playable
    with store.locked(writing=True):
        kept = [path for path in files if store.exists(path) or fold(path.stem) in taken]
        store.commit([Write(path, None, text) for path, text in files.items() if path not in kept])
    go_there = [f"cd {shell_word(paths.label(root))}"] if root != paths.here else []
    return {
        "campaign": str(root),
        "folder": paths.label(root),
        "written": [paths.label(path) for path in files if path not in kept],
        "kept": [paths.label(path) for path in kept],
        "next": [*go_there, "mistroll use -H wren -c market-guard", "mistroll show wren"],
        "changes": [],
        "saved": store.saves,
    }
