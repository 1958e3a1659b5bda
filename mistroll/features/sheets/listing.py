"""`list`: the campaign's sheets, the libraries' and the examples, filtered by what they hold."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, UsageError
from mistroll.features.sheets.inspection import own_files, rank, warn_after_a_merge
from mistroll.features.sheets.results import ListedSheet, Listing
from mistroll.model.shapes import LARGEST, Bundle
from mistroll.model.sheet import Sheet
from mistroll.names import fits, fold

# A rating or a range of ratings: "3", "2..4", "4.." or "..2".
_RATINGS = re.compile(r"\d{1,6}|\d{0,6}\.\.\d{0,6}")


def listing(
    transaction: Transaction,
    words: Sequence[str],
    kind: str | None,
    role: str | None,
    rating: int | str | None,
) -> Listing:
    ratings = None
    if rating is not None:
        ratings = _parse_ratings(str(rating))
    warn_after_a_merge(transaction)
    rows = []
    for path in _findable_files(transaction):
        row, sheet = _load_row(transaction, path)
        if words and not _has_words(path, sheet, words):
            continue
        if kind is not None and row["kind"] != kind:
            continue
        if role is not None and not fits(role, row["roles"]):
            continue
        if ratings is not None and (row["rating"] is None or row["rating"] not in ratings):
            continue
        rows.append(row)
    rows.sort(key=lambda row: (row["example"], row["library"], rank(row["system"], row["kind"])))
    return {"sheets": rows}


def _parse_ratings(typed: str) -> range:
    if _RATINGS.fullmatch(typed):
        ends = typed.split("..")
        lowest = int(ends[0] or 0)
        highest = int(ends[-1] or LARGEST)
        if lowest <= highest:
            return range(lowest, highest + 1)
    raise UsageError(f"--rating takes a number or a range, such as 3, 2..4 or 4.., not '{typed}'.")


def _findable_files(transaction: Transaction) -> list[Path]:
    """Return the user's sheets, then the libraries' and the examples whose names are not taken."""
    finder = transaction.sheets.finder
    shared: list[Path] = []
    for name, paths in finder.library.items():
        if name not in finder.own_names:
            shared += paths
    taken = finder.own_names.keys() | finder.library.keys()
    examples = [path for path in finder.examples if fold(path.stem) not in taken]
    return [*own_files(transaction), *finder.sheets_among(shared), *examples]


def _load_row(transaction: Transaction, path: Path) -> tuple[ListedSheet, Sheet | None]:
    origin = transaction.sheets.finder.origin(path)
    row: ListedSheet = {
        "name": path.stem,
        "kind": None,
        "system": None,
        "state": "broken",
        "handle": origin.handle,
        "path": transaction.paths.label(path),
        "example": origin.bundled and fold(path.stem) not in transaction.sheets.finder.own_names,
        "library": origin.shared,
        "rating": None,
        "roles": [],
        "limits": {},
    }
    try:
        sheet = transaction.at(path)
    except Refusal:
        command = "mistroll validate"
        if origin.shared:
            command += f" {origin.handle}"
        transaction.warnings.append(f"{row['path']} is broken. See '{command}'.")
        return row, None
    state = "template" if sheet.template else sheet.state()
    row |= {"name": sheet.name, "kind": sheet.kind, "system": sheet.system, "state": state}
    row["rating"], row["roles"], row["limits"] = sheet.profile()
    return row, sheet


def _has_words(path: Path, sheet: Sheet | None, words: Sequence[str]) -> bool:
    """Return whether each word is in the file's name or, unless it is broken, in the sheet."""
    texts = [path.stem]
    if sheet:
        texts += _texts(sheet.data)
    text = fold(" ".join(texts))
    return all(fold(word) in text for word in words)


def _texts(value: object) -> Iterator[str]:
    """Yield a sheet's text without its keys and comments, which most sheets have in common."""
    if isinstance(value, str):
        yield value
    if isinstance(value, Bundle):
        yield value.description
        yield from value.parts
    elif isinstance(value, dict):
        for each in value.values():
            yield from _texts(each)
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)
