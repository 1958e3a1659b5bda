"""The names by which one sheet refers to another."""

import os
from pathlib import Path

from mistroll.engine.transaction import Transaction
from mistroll.model.sheet import Sheet


def name_on(transaction: Transaction, sheet_id: str, other: Sheet) -> str:
    """Return the name or path to write on a sheet so that `other` is found from any folder."""
    path = transaction.paths.path_of(other.id)
    folder = transaction.paths.path_of(sheet_id).parent
    is_found_by_name = transaction.link_of(path.stem, sheet_id) == path
    if is_found_by_name and (
        other.origin.bundled
        or other.origin.shared
        or path.is_relative_to(transaction.paths.sheets)
        or path.parent == folder
    ):
        return path.stem
    return Path(os.path.relpath(path, folder)).as_posix()


def link_concerns(transaction: Transaction, name: str, sheet_id: str) -> list[str]:
    """Return the warnings about a name on a sheet. Refuse a name that finds no single sheet."""
    return transaction.sheets.finder.concerns(os.path.expanduser(name), sheet_id)


def follow(transaction: Transaction, sheet: Sheet, name: str) -> Path:
    """Return the file that a name on a sheet refers to, and warn if the match is doubtful."""
    for concern in link_concerns(transaction, name, sheet.id):
        transaction.warnings.append(f"In {sheet.name}, {concern}")
    return transaction.find_near(name, sheet.id)
