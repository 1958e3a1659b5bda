"""`--output FILE`, which writes a command's output to a file instead of stdout.

The output is written beside the file and renamed over it, so the file is always whole. A file with
content that mistroll did not write is first copied to a backup.
"""

import codecs
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout, suppress
from functools import partial
from io import TextIOWrapper
from itertools import chain, count
from pathlib import Path
from typing import IO, cast
from zlib import crc32

from mistroll.engine.context import Context
from mistroll.errors import Refusal, reason
from mistroll.storage import system
from mistroll.storage.finder import is_table_file
from mistroll.storage.paths import SUFFIXES, real_path

_BYTES_AT_ONCE = 1 << 16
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


def path_of(typed: str, context: Context) -> Path:
    return context.here() / os.path.expanduser(typed)


@contextmanager
def written_to(typed: str, context: Context, format: str | None) -> Iterator[None]:
    """Send stdout to a file as UTF-8. If nothing is printed, the file is left as it is."""
    from tempfile import TemporaryFile

    path = path_of(typed, context)
    _check_may_overwrite(path, typed, context)
    with ExitStack() as files:
        stream = None
        try:
            # Try the file now, since the command may save before it prints.
            if system.is_stream(path):
                stream = files.enter_context(open(path, "ab"))
            else:
                _try_replacing(real_path(path))
        except OSError as error:
            message = f"Cannot write {typed}: {reason(error)}. Choose another name or folder."
            raise Refusal(message, "file") from error
        printed = files.enter_context(
            TemporaryFile("w+", encoding="utf-8", errors="replace", newline="")
        )
        try:
            with redirect_stdout(printed):
                yield
        finally:
            # A file is finished even after Ctrl-C. A pipe may never take the output.
            with nullcontext() if stream else system.interrupts.put_off():
                _deliver(printed, stream, typed, context, format)


def _deliver(
    printed: TextIOWrapper,
    stream: IO[bytes] | None,
    typed: str,
    context: Context,
    format: str | None,
) -> None:
    """Write what was printed to the open stream, or else replace the file with it."""
    path = path_of(typed, context)
    mark = codecs.BOM_UTF8 if format == "csv" else b""  # Excel needs the mark to read UTF-8.
    try:
        if not printed.tell():
            return
        _check_may_overwrite(path, typed, context)  # The command may have read the file as a sheet.
        printed.seek(0)
        content = chain([mark], _pieces(cast(IO[bytes], printed.buffer)))
        if stream:
            with stream:
                stream.writelines(content)
        else:
            _replace(real_path(path), content, context)
    except OSError as error:
        told = f"The command ran, but {typed} could not be written: {reason(error)}."
        raise Refusal(f"{told} 'mistroll log' shows what was saved.", "file") from error


def _try_replacing(path: Path) -> None:
    """Raise an OSError unless the file can be read and written, and its folder takes a new file."""
    with suppress(FileNotFoundError):
        open(path, "r+b").close()
    trial = _temporary_beside(path)
    open(trial, "xb").close()
    system.replace(trial, None)


def _replace(path: Path, content: Iterable[bytes], context: Context) -> None:
    original = path if path.exists() else None
    temporary = _temporary_beside(path)
    _create(temporary, content, access_from=original)
    try:
        checksum = _checksum(temporary)
        if original and not _is_disposable(original, context.home):
            backup = _back_up(original)
            label = context.store.paths.label
            context.warn([f"{label(path)} had other content, which is kept as {label(backup)}."])
        system.replace(temporary, path)
    except BaseException:
        _discard(temporary)
        raise
    system.flush_folder(path.parent)
    with suppress(OSError):  # Without the record, the next write only makes a needless backup.
        record = _record_of(path, context.home)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(checksum)


def _is_disposable(path: Path, home: Path) -> bool:
    """Return whether a file is empty, or is unchanged since `--output` wrote it."""
    if path.stat().st_size == 0:
        return True
    try:
        recorded = _record_of(path, home).read_bytes()
    except OSError:
        return False
    return recorded == _checksum(path)


def _back_up(path: Path) -> Path:
    """Copy a file to the first free name of NAME.bak, NAME.bak.2 and so on, and return that."""
    for number in count(1):
        suffix = ".bak" if number == 1 else f".bak.{number}"
        backup = path.with_name(path.name + suffix)
        if not os.path.lexists(backup):
            break
    with open(path, "rb") as file:
        _create(backup, _pieces(file), access_from=path)
    system.flush_folder(path.parent)
    return backup


def _create(path: Path, content: Iterable[bytes], *, access_from: Path | None) -> None:
    """Write a new file and flush it to the disk. If that fails, leave no part of it behind."""
    file = open(path, "xb")  # noqa: SIM115
    try:
        with file:
            if access_from:
                system.copy_access(access_from, file.fileno())
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        _discard(path)
        raise


def _discard(path: Path) -> None:
    with suppress(OSError):
        os.unlink(path)


def _temporary_beside(path: Path) -> Path:
    return path.parent / f".{os.urandom(6).hex()}.mistroll-new"


def _record_of(path: Path, home: Path) -> Path:
    """Return the file in the state folder that has the checksum of the last output to a path."""
    return home / "outputs" / f"{crc32(os.fsencode(path)):08x}"


def _checksum(path: Path) -> bytes:
    """Return a file's size and CRC, as text."""
    crc = 0
    with open(path, "rb") as file:
        for piece in _pieces(file):
            crc = crc32(piece, crc)
        return f"{file.tell()} {crc:08x}\n".encode()


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _BYTES_AT_ONCE), b"")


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
