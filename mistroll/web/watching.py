"""Watches a campaign's sheets, for heroes who need a link and for files that are broken."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mistroll.engine.context import Context
from mistroll.engine.links import follow
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.games.mist.common.loading import running
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.players.loading import party
from mistroll.storage.finder import sheet_files

Versions = dict[Path, tuple[int, int]]


def versions_of(files: Iterable[Path]) -> Versions:
    """Return the time and the size of each file that exists."""
    versions = {}
    for path in files:
        with suppress(OSError):
            status = os.stat(path)
            versions[path] = status.st_mtime_ns, status.st_size
    return versions


class Watch:
    """What the latest `look` found.

    `heroes` is by handle, and keeps a hero whose sheet is broken. `broken` names the files that the
    pages need and cannot use, and is for the Narrator only. `sheets` has every sheet's version.
    """

    def __init__(self, context: Context) -> None:
        self._context = context.quiet()
        self.paths = context.store.paths
        self.heroes: dict[str, Hero] = {}
        self.broken: list[str] = []
        self.sheets: Versions = {}
        self._records: Versions = {}

    def look(self) -> None:
        paths = self.paths
        sheets = versions_of([*sheet_files(paths.here, deep=False), *sheet_files(paths.sheets)])
        records = versions_of([paths.journal, paths.marker])
        if (sheets, records) == (self.sheets, self._records) and not self.broken:
            return
        # If the campaign cannot be opened, each page says so, and the next look tries again.
        with suppress(Refusal), Transaction(self._context, "serve", "mist", "read") as transaction:
            self._find_heroes(transaction)
            needed = [paths.path_of(hero.id) for hero in self.heroes.values()]
            broken = [paths.label(path) for path in needed if not _loads(transaction, path)]
            self.broken = sorted({*broken, *_broken_in_the_scene(transaction)})
            self.sheets = sheets
            self._records = records

    def _find_heroes(self, transaction: Transaction) -> None:
        try:
            found = {hero.handle: hero for hero in party(transaction).heroes}
        except Refusal:  # The scene's sheet is broken.
            return
        ids = {hero.id for hero in found.values()}
        kept = {
            handle: hero
            for handle, hero in self.heroes.items()
            if hero.id not in ids and transaction.has(hero.id)
        }
        self.heroes = kept | found


def _loads(transaction: Transaction, path: Path, role: str = "") -> bool:
    try:
        transaction.at(path, role)
    except Refusal:
        return False
    return True


def _broken_in_the_scene(transaction: Transaction) -> Iterator[str]:
    """Yield the running scene's file if it cannot be used, or else those of such members."""
    stored = running(transaction)
    if stored is None:
        return
    paths = transaction.paths
    try:
        scene = transaction.recall(stored["sheet"])
    except Refusal:
        yield paths.label(paths.path_of(stored["sheet"]))
        return
    for key, role in (("heroes", "hero"), ("challenges", "challenge"), ("allies", "challenge")):
        for name in scene.data.get(key, ()):
            try:
                path = follow(transaction, scene, name)
            except Refusal:
                yield name
                continue
            if not _loads(transaction, path, role):
                yield paths.label(path)
