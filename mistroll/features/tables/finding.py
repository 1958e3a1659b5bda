"""The tables that a command can reach, and the table that a name or a link means."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from mistroll.caching import cached_property
from mistroll.engine.completion import Candidate, Completer, matching, paths_starting
from mistroll.engine.declaration import Field
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.tables.reading import blocks_in
from mistroll.features.tables.table import Block, Table
from mistroll.names import closeness, fold, none_fits, slug, too_many
from mistroll.storage.finder import BUNDLED, OWN, SUFFIX, files_in, folders
from mistroll.storage.paths import real_path
from mistroll.yamledit.text import LEGACY, LEGACY_WARNING, SheetError, decode

# The kinds of name that a table has. Of two names that fit equally well, the later kind wins.
_HANDLE, _COLUMN, _FILE, _HEADING = range(4)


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
        found = dict[Path, list[Table]]()
        files = [(path, rank) for top, rank in folders(paths).items() for path in files_in(top)]
        for path, rank in [*files, *((path, OWN) for path in self._named)]:
            try:
                real = real_path(paths.allowed(path, or_example=True))
            except Refusal:
                self._transaction.warnings.append("Tables outside the campaign are left out.")
                continue
            if real not in found:
                label = paths.label(path)
                found[real] = [
                    Table(block, label, path.stem, self._new_handle(path.stem, block), rank)
                    for block in self._blocks_of(real)
                ]
        self._transaction.context.tables_read.update(found)
        return found

    def _new_handle(self, stem: str, block: Block) -> str:
        """Return a table's `file/name`, with a number after it if another table has that."""
        handle = start = f"{slug(stem)}/{slug(block.heading or block.columns[0] or stem)}"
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
        """The tables to list. A campaign without examples lists no bundled table."""
        shows_examples = self._transaction.store.settings.get("examples", True)
        return [table for table in self.all if shows_examples or table.rank != BUNDLED]

    @cached_property
    def _by_name(self) -> dict[str, list[Table]]:
        named: dict[str, list[Table]] = {}
        for table in self.all:
            places = [
                f"{file}#{place}"
                for file in (fold(table.stem), "")
                for place in (fold(table.heading), f"^{fold(table.id)}")
            ]
            for name in {fold(table.heading), fold(table.stem), fold(table.handle), *places} - {""}:
                named.setdefault(name, []).append(table)
        return named

    def linked(self, link: str, near: Table | None = None) -> Table | None:
        """Return the table with a link's whole name. `near` is the table that has the link."""
        found = self._by_name.get(fold(link), [])
        if not found and (parts := re.fullmatch(r"([^#^]*)#?(.*)", link, re.DOTALL)):
            file = fold(parts[1].rpartition("/")[2].removesuffix(SUFFIX))
            found = self._by_name.get(f"{file}#{fold(parts[2])}" if parts[2] else file, [])
            found = [e for e in found if fold(e.stem) == file or (not file and _beside(e, near))]

        def merit(table: Table) -> tuple[int, ...]:
            is_heading = fold(table.heading) == fold(link)
            return table.rank != BUNDLED, _beside(table, near), -table.rank, is_heading

        return _best(link, found, merit)

    def called(self, typed: str) -> tuple[Table, str | None]:
        """Return the table that a typed name means, and the column if the name is a column's."""
        among = self.all
        if self._named:
            among, part = self.by_file[real_path(self._named[0])], typed.partition("#")[2]
            if not among:
                raise Refusal(f"{typed} has no table. Name a file with a numbered table.", "file")
            if not part and len(among) == 1:
                return among[0], None
            if not part:
                raise too_many(typed, (f"{typed}#{table.handle}" for table in among))
            typed = part
        if table := next((e for e in among if typed in (e.handle, f"^{e.id}")), None):
            return table, None
        if re.search("[#^]", typed) and (table := self.linked(typed)):
            return table, None
        return _closest(typed, among)


def _closest(typed: str, among: list[Table]) -> tuple[Table, str | None]:
    """Return the table whose heading, file or column best fits a name, and any such column."""

    def fit(table: Table) -> tuple[int, int, str]:
        names = [(_HEADING, table.heading), (_FILE, table.stem)]
        names += [(_COLUMN, each) for each in table.columns]
        names += [(_HANDLE, table.handle)] if "/" in typed else []
        return max((closeness(typed, name), kind, name) for kind, name in names)

    fits = {table: each for table in among if (each := fit(table))[0]}
    table = _best(typed, list(fits), lambda each: (-each.rank, *fits[each][:2]))
    if table is None:
        raise none_fits("table", typed, (each.name for each in among))
    _, kind, name = fits[table]
    return table, name if kind == _COLUMN else None


def _beside(table: Table, other: Table | None) -> bool:
    return other is not None and table.file == other.file


def _best(name: str, found: list[Table], merit: Callable[[Table], tuple[int, ...]]) -> Table | None:
    most = max(map(merit, found), default=None)
    best = [table for table in found if merit(table) == most]
    if best[1:]:
        raise too_many(name, (table.handle for table in best))
    return next(iter(best), None)


def file_in(typed: str) -> str | None:
    """Return the path that a typed name starts with, or None if the name is not a path."""
    file = typed.partition("#")[0]
    return file if file.lower().endswith(SUFFIX) else None


def open_tables(transaction: Transaction, typed: str) -> Tables:
    """Return the tables, with those of the file that a typed name leads to, if it is a path."""
    file = file_in(typed)
    if file is None:
        return Tables(transaction)
    path = transaction.typed_path(file, or_example=True)
    if not os.path.lexists(path):
        raise Refusal(f"There is no file {file}. Check the path, or give a table's name.", "file")
    return Tables(transaction, [path])


class TableCompleter(Completer):
    """Completes the name or the file of a table, and the table's columns."""

    def of(self, field: Field, word: str) -> list[Candidate]:
        what = field.option.complete
        if what not in ("table", "column"):
            return super().of(field, word)
        if what == "table" and "/" in word and (paths := paths_starting(word, (SUFFIX,))):
            return paths
        return matching(word, _candidates(self.transaction, what, self.given.get("name", [])))


def _candidates(transaction: Transaction, what: str, typed: list[str]) -> list[Candidate]:
    """Return what Tab offers: the columns of the typed table, or each table's name or handle."""
    tables = open_tables(transaction, " ".join(typed))
    if what == "column":
        return [Candidate(name) for name in tables.called(" ".join(typed))[0].columns if name]
    alike = Counter((slug(table.name), table.rank) for table in tables.offered)
    words = {
        slug(e.name) if alike[slug(e.name), e.rank] == 1 else e.handle: e
        for e in reversed(tables.offered)
    }
    return sorted(Candidate(word, f"{each.dice}, {each.stem}") for word, each in words.items())
