"""`--output FILE`, which writes a command's output to a file instead of stdout."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryFile

from mistroll.engine.context import Context
from mistroll.errors import Refusal, reason
from mistroll.storage.finder import is_table_file
from mistroll.storage.paths import SUFFIXES, real_path

_FORMATS = {
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".toml": "toml",
    ".csv": "csv",
    ".json": "json",
}


def format_of(typed: str) -> str | None:
    """Return the format that a file's suffix suggests."""
    return _FORMATS.get(os.path.splitext(typed)[1].lower())


@contextmanager
def written_to(typed: str, context: Context, format: str | None) -> Iterator[None]:
    """Send stdout to a file as UTF-8. If nothing is printed, the file is left as it is."""
    path = context.here() / os.path.expanduser(typed)
    _check_may_overwrite(path, typed, context)
    try:
        # Try the file now, since the command may save before it prints.
        is_new = not os.path.lexists(path)
        path.open("a").close()
        if is_new:
            path.unlink()
    except OSError as error:
        message = f"Cannot write {typed}: {reason(error)}. Choose another name or folder."
        raise Refusal(message, "file") from error
    encoding = "utf-8-sig" if format == "csv" else "utf-8"  # Excel needs the mark to read UTF-8.
    with TemporaryFile("w+", encoding="utf-8", errors="replace", newline="") as printed:
        try:
            with redirect_stdout(printed):
                yield
        finally:
            if printed.tell():
                _check_may_overwrite(
                    path, typed, context
                )  # The command may have read the file as a sheet.
                printed.seek(0)
                try:
                    with path.open("w", encoding=encoding, newline="") as file:
                        file.writelines(printed)
                except OSError as error:
                    told = f"The command ran, but {typed} could not be written: {reason(error)}."
                    raise Refusal(f"{told} 'mistroll log' shows what was saved.", "file") from error


def _check_may_overwrite(path: Path, typed: str, context: Context) -> None:
    """Refuse a path that is a sheet, a record or a workbook."""
    context.check_outside_libraries(path)
    real = real_path(path)
    suffixes = {path.suffix.lower(), real.suffix.lower()}
    parts = {part.lower() for part in real.parts}
    if (
        suffixes & set(SUFFIXES)
        or parts & {".mistroll", ".git"}
        or real.is_relative_to(real_path(context.home))
        or any(real == sheet for sheet, _ in context.store.parsed)
    ):
        message = f"{typed} is a sheet or a record, which --output never overwrites."
        raise Refusal(f"{message} Choose another name.", "file")
    if real in context.tables_read or is_table_file(context.store.paths, path):
        raise Refusal(f"{typed} is for tables, which are never written. Name another file.", "file")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise Refusal(f"--output writes no workbooks. Name it {path.stem}.csv instead.", "file")
