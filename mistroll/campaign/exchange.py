"""Trading sheets with other tools: `import` and `export`."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from mistroll.campaign import creation
from mistroll.campaign.results import Written
from mistroll.campaign.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.formats import read_import
from mistroll.formats.export import exported
from mistroll.games import GAMES
from mistroll.games.mist.sheet import Challenge
from mistroll.model.results import Result


def import_file(transaction: Transaction, file: str, output: str | None) -> Result[Written]:
    sheets, skipped = read_import(transaction.typed_path(file), file)
    folder, files = creation.folder_for(transaction, output), dict[Path, bytes]()
    numbered: dict[Path, Iterator[Path]] = {}
    for sheet in sheets:
        first = folder / creation.file_name(sheet.name)
        paths = numbered.setdefault(first, _numbered(first))
        path = next(path for path in paths if path not in files)
        files[path] = creation.written(sheet.model, sheet.finished(), {})
    notes = [f"{sheet.name}: {remark}" for sheet in sheets for remark in sheet.remarks]
    return creation.create(transaction, files)._replace(notes=skipped + notes)


def export(transaction: Transaction, typed: str) -> dict[str, Any]:
    challenge = transaction.sheet(typed, "challenge")
    if not isinstance(challenge, Challenge):
        raise Refusal(
            f"The format holds only challenges of {GAMES[Challenge.system].title}, and "
            f"{challenge.name} is not one. For a handout, use 'mistroll show `format=` markdown'."
        )
    document, remarks = exported(challenge)
    transaction.warnings += remarks
    return document


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))
