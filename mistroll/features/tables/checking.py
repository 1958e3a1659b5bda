"""The problems that `validate` finds in tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.tables.codes import CODE, Draws, Unknown, meaning_of
from mistroll.features.tables.drawing import DEEPEST
from mistroll.features.tables.finding import Tables
from mistroll.features.tables.table import Row, Table
from mistroll.storage.finder import OWN, table_files, table_folders
from mistroll.storage.paths import real_path
from mistroll.yamledit.reader import Problem


class _Links(NamedTuple):
    """The tables that a row draws from, and the row's links that cannot be followed."""

    tables: set[Table]
    problems: list[Problem]


def own_table_files(transaction: Transaction) -> list[Path]:
    files: list[Path] = []
    for folder, rank in table_folders(transaction.paths).items():
        if rank == OWN:
            files += table_files(folder)
    return files


def table_problems(transaction: Transaction, files: Sequence[Path]) -> dict[Path, list[Problem]]:
    """Return the problems of the tables in each file."""
    if not files:
        return {}
    tables = Tables(transaction, files)
    wanted = set(map(real_path, files))
    links = {table: [_links_in(tables, table, row) for row in table.rows] for table in tables.all}
    ending = _tables_that_end(links)
    found = {path: list[Problem]() for path in tables.by_file if path in wanted}
    for path, problems in found.items():
        if error := tables.unreadable.get(path):
            problems.append(Problem(error.line, str(error)))
        for table in tables.by_file[path]:
            problems += _numbering_problems(table)
            for row_links in links[table]:
                problems += row_links.problems
            if table.rows and table not in ending:
                message = (
                    f"every row of '{table.name}' leads into an endless loop, or nests over "
                    f"{DEEPEST} deep. Remove a link."
                )
                problems.append(Problem(table.line, message))
    return found


def _tables_that_end(links: dict[Table, list[_Links]]) -> set[Table]:
    """Return the tables that can give a result without nesting too deep."""
    ending: set[Table] = set()
    # Each round adds the tables that have a row whose links are all known to end.
    for _ in range(DEEPEST + 1):
        known = ending.copy()
        for table, rows in links.items():
            if any(row.tables <= known for row in rows):
                ending.add(table)
    return ending


def _links_in(tables: Tables, table: Table, row: Row) -> _Links:
    links = _Links(tables=set(), problems=[])
    for code in CODE.finditer("\n".join(row.cells)):
        try:
            meaning = meaning_of(code, tables, near=table)
        except Refusal as refusal:
            links.problems.append(Problem(row.line, str(refusal)))
            continue
        if isinstance(meaning, Draws):
            links.tables.add(meaning.table)
        elif isinstance(meaning, Unknown):
            links.problems.append(Problem(row.line, meaning.warning, fatal=False))
    return links


def _numbering_problems(table: Table) -> Iterator[Problem]:
    """Yield what keeps the table from being drawn from."""
    try:
        for fault in table.faults:
            yield Problem(fault.line, table.describe(fault))
    except Refusal as refusal:
        message = str(refusal).removeprefix(f"{table.file}:{table.line}: ")
        # Without a die, the numbers may be years or prices, so that is only a warning.
        yield Problem(table.line, message, fatal=bool(table.dice))
