"""The tables that a command can reach, and the table that a name or a link means."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from mistroll.caching import cached_property
from mistroll.engine.completion import Candidate, Completer, matching, paths_starting
from mistroll.engine.declaration import Field
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.tables.numbering import die_in
from mistroll.features.tables.reading import blocks_in
from mistroll.features.tables.table import Block, Table
from mistroll.names import closeness, fold, none_fits, slug, too_many
from mistroll.storage.finder import BUNDLED, OWN, TABLE_SUFFIX, table_files, table_folders
from mistroll.storage.paths import real_path
from mistroll.yamledit.text import LEGACY, LEGACY_WARNING, SheetError, decode

# The folder under tables/ that a seat can draw from, besides the bundled tables.
PLAYERS_FOLDER = "players"
# The kinds of name that a table has. Of two names that fit equally well, the later kind wins.
_HANDLE, _ID, _COLUMN, _FILE, _HEADING = range(5)
# A link's file and its place in the file: "lore/names#First names", "names#^id" or "^id".
_FILE_AND_PLACE = re.compile(r"(?P<file>[^#^]*)#?(?P<place>.*)", re.DOTALL)


class _Fit(NamedTuple):
    """How well one of a table's names fits a typed name. A greater value is a better fit."""

    closeness: int
    kind: int
    name: str


class _Source(NamedTuple):
    """A file of tables."""

    label: str
    stem: str
    rank: int
    blocks: list[Block]


class Tables:
    """The tables in the folders and in the files `named`. Nothing is read until it is needed."""

    def __init__(self, transaction: Transaction, named: Iterable[Path] = ()) -> None:
        self._transaction = transaction
        self._named = list(named)
        self.unreadable: dict[Path, SheetError] = {}
        self._handles = Counter[str]()  # how many tables have asked for each handle

    @cached_property
    def by_file(self) -> dict[Path, list[Table]]:
        """The tables of each file, by the file's real path."""
        paths = self._transaction.paths
        sources = dict[Path, _Source]()
        files = []
        for folder, rank in table_folders(paths).items():
            if self._transaction.context.audience and rank != BUNDLED:
                folder /= PLAYERS_FOLDER
            files += [(path, rank) for path in table_files(folder)]
        files += [(path, OWN) for path in self._named]
        for path, rank in files:
            try:
                real = real_path(paths.allowed(path, or_example=True))
            except Refusal:
                self._transaction.warnings.append("Tables outside the campaign are left out.")
                continue
            if real not in sources:
                sources[real] = _Source(paths.label(path), path.stem, rank, self._blocks_of(real))
        headings = _headings_with_tables(sources.values())
        found = dict[Path, list[Table]]()
        for real, (label, stem, rank, blocks) in sources.items():
            found[real] = [
                Table(block, label, stem, self._new_handle(stem, block), rank)
                for block in blocks
                if not _is_contents(block, stem, headings)
            ]
        self._transaction.context.tables_read.update(found)
        return found

    def _new_handle(self, stem: str, block: Block) -> str:
        """Return a table's `file/name`, with a number after it if another table has that."""
        name = block.heading or block.columns[0] or stem
        start = f"{slug(stem)}/{slug(name)}"
        handle = start
        while self._handles[handle]:
            self._handles[start] += 1
            handle = f"{start}-{self._handles[start]}"
        self._handles[handle] = 1
        return handle

    def _blocks_of(self, path: Path) -> list[Block]:
        warn = self._transaction.warnings.append
        located = self._transaction.paths.located
        try:
            text = decode(self._transaction.store.read_sheet(path))
            blocks = blocks_in(text.content)
        except SheetError as error:
            self.unreadable[path] = error
            warn(f"Left out: {located(path, error.line, str(error))}")
            return []
        if text.encoding == LEGACY:
            warn(located(path, 1, LEGACY_WARNING))
        return blocks

    @cached_property
    def all(self) -> list[Table]:
        return [table for tables in self.by_file.values() for table in tables]

    @property
    def offered(self) -> list[Table]:
        """The tables to list. Of the bundled ones, a campaign without examples lists the oracle."""
        shows_examples = self._transaction.store.settings.get("examples", True)
        if shows_examples:
            return list(self.all)
        return [each for each in self.all if each.rank != BUNDLED or fold(each.name) == "oracle"]

    @cached_property
    def _by_name(self) -> dict[str, list[Table]]:
        named: dict[str, list[Table]] = {}
        for table in self.all:
            for name in _link_names(table):
                named.setdefault(name, []).append(table)
        return named

    def linked(self, link: str, near: Table | None = None) -> Table | None:
        """Return the table with a link's whole name. `near` is the table that has the link."""
        found = self._by_name.get(fold(link)) or self._at_path(link, near)

        def merit(table: Table) -> tuple[int, ...]:
            is_heading = fold(table.heading) == fold(link)
            return table.rank != BUNDLED, _beside(table, near), -table.rank, is_heading

        return _best(link, found, merit)

    def _at_path(self, link: str, near: Table | None) -> list[Table]:
        """Return the tables that a link means if it is read as a file and a place in that file."""
        parts = _FILE_AND_PLACE.fullmatch(link)
        if parts is None:
            return []
        stem = fold(stem_of(parts["file"]))
        name = stem
        if parts["place"]:
            name += f"#{fold(parts['place'])}"
        return [
            table
            for table in self._by_name.get(name, [])
            if fold(table.stem) == stem or (not stem and _beside(table, near))
        ]

    def called(self, typed: str) -> tuple[Table, str | None]:
        """Return the table that a typed name means, and the column if the name is a column's."""
        among = self.all
        if self._named:
            among = self.by_file[real_path(self._named[0])]
            part = typed.partition("#")[2]
            if not among:
                raise Refusal(f"{typed} has no table. Name a file with a table or a list.", "file")
            if not part and len(among) == 1:
                return among[0], None
            if not part:
                raise too_many(typed, (f"{typed}#{table.handle}" for table in among))
            typed = part
        for table in among:
            if typed in (table.handle, f"^{table.id}"):
                return table, None
        is_link = "#" in typed or "^" in typed
        if is_link and (linked := self.linked(typed)):
            return linked, None
        return _closest(typed, among)


class TableCompleter(Completer):
    """Completes the name or the file of a table, and the table's columns."""

    def of(self, field: Field, word: str) -> list[Candidate]:
        what = field.option.complete
        if what not in ("table", "column"):
            return super().of(field, word)
        if what == "table" and "/" in word:
            paths = paths_starting(word, (TABLE_SUFFIX,))
            if paths:
                return paths
        typed = " ".join(self.given.get("name", []))
        tables = open_tables(self.transaction, typed)
        if what == "table":
            return matching(word, _table_candidates(tables.offered))
        table, _ = tables.called(typed)
        return matching(word, [Candidate(column) for column in table.columns if column])


def open_tables(transaction: Transaction, typed: str) -> Tables:
    """Return the tables, with those of the file that a typed name leads to, if it is a path."""
    file = file_in(typed)
    if file is None:
        return Tables(transaction)
    path = transaction.typed_path(file, or_example=True)
    if not os.path.lexists(path):
        raise Refusal(f"There is no file {file}. Check the path, or give a table's name.", "file")
    return Tables(transaction, [path])


def file_in(typed: str) -> str | None:
    """Return the path that a typed name starts with, or None if the name is not a path."""
    file = typed.partition("#")[0]
    if file.lower().endswith(TABLE_SUFFIX):
        return file
    return None


def stem_of(linked_file: str) -> str:
    """Return the name of a linked file without its folders and its suffix."""
    return linked_file.rpartition("/")[2].removesuffix(TABLE_SUFFIX)


def _headings_with_tables(sources: Iterable[_Source]) -> set[tuple[str, str]]:
    """Return the file and the heading of each table, as slugs, which fit both kinds of link."""
    headings = set[tuple[str, str]]()
    for source in sources:
        headings.update((slug(source.stem), slug(block.heading)) for block in source.blocks)
    return headings


def _is_contents(block: Block, stem: str, headings: set[tuple[str, str]]) -> bool:
    """Return whether a list is of links to headings, of which some have no table.

    A list that names a die is a table, and so is one that only names the sections of other notes.
    """
    if not block.linked_headings or die_in(block.heading):
        return False
    targets = set()
    for link in block.linked_headings:
        file, _, heading = link.partition("#")
        targets.add((slug(stem_of(file) or stem), slug(heading)))
    is_about_own_file = any(file == slug(stem) for file, _ in targets)
    is_about_tables = not targets.isdisjoint(headings)
    return (is_about_own_file or is_about_tables) and not targets <= headings


def _link_names(table: Table) -> set[str]:
    """Return the folded names by which a link can lead to a table."""
    stem = fold(table.stem)
    heading = fold(table.heading)
    names = {heading, stem, fold(table.handle)}
    for place in (heading, f"^{fold(table.id)}"):
        names.add(f"{stem}#{place}")
        names.add(f"#{place}")
    names.discard("")
    return names


def _closest(typed: str, among: list[Table]) -> tuple[Table, str | None]:
    """Return the table whose heading, file or column best fits a name, and any such column."""
    fits = {table: _best_fit(typed, table) for table in among}
    fitting = [table for table, fit in fits.items() if fit.closeness]

    def merit(table: Table) -> tuple[int, ...]:
        return -table.rank, fits[table].closeness, fits[table].kind

    best = _best(typed, fitting, merit)
    if best is None:
        raise none_fits("table", typed, (table.name for table in among))
    if fits[best].kind == _COLUMN:
        return best, fits[best].name
    return best, None


def _best_fit(typed: str, table: Table) -> _Fit:
    names = [(_HEADING, table.heading), (_FILE, table.stem), (_ID, table.id)]
    names += [(_COLUMN, column) for column in table.columns]
    if "/" in typed:
        names.append((_HANDLE, table.handle))
    return max(_Fit(closeness(typed, name), kind, name) for kind, name in names)


def _best(name: str, found: list[Table], merit: Callable[[Table], tuple[int, ...]]) -> Table | None:
    """Return the table with the most merit, or None if there is none. Refuse a tie."""
    if not found:
        return None
    most = max(map(merit, found))
    best = [table for table in found if merit(table) == most]
    if len(best) > 1:
        raise too_many(name, (table.handle for table in best))
    return best[0]


def _beside(table: Table, other: Table | None) -> bool:
    return other is not None and table.file == other.file


def _table_candidates(tables: list[Table]) -> list[Candidate]:
    """Return each table's name for Tab, or its handle if a table of its rank has that name too."""
    namesakes = Counter((slug(table.name), table.rank) for table in tables)
    by_word: dict[str, Table] = {}
    for table in tables:
        word = slug(table.name)
        if namesakes[word, table.rank] > 1:
            word = table.handle
        by_word.setdefault(word, table)
    return sorted(Candidate(word, f"{table.dice}, {table.stem}") for word, table in by_word.items())
