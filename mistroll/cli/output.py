"""Writing to stdout and stderr, and picking the values that `--get` prints."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, TextIO

from mistroll.errors import Refusal
from mistroll.names import hint
from mistroll.quoting import harmless
from mistroll.rendering.card import Card
from mistroll.rendering.spreadsheet import Row, cells_of
from mistroll.rendering.terminal import Medium, complaint, render
from mistroll.storage.system import takes_escapes

ERASE_LINE = "\r\x1b[K"

_status_is_shown = False


class Picks:
    """The keys of `--get`.

    A result that lacks a key is refused. With `allows_gaps`, which is for the results of different
    commands, its value is left empty instead.
    """

    def __init__(self, keys: Sequence[str], *, allows_gaps: bool = False) -> None:
        self.keys = keys
        self.allows_gaps = allows_gaps
        self.found: set[str] = set()  # the keys that some result has had

    def line(self, result: Any) -> str:
        """Return a result's values with tabs between them: text as it is, and the rest as JSON."""
        texts = []
        for key in self.keys:
            try:
                value = _value_at(result, key)
                self.found.add(key)
            except Refusal:
                if not self.allows_gaps:
                    raise
                value = ""
            texts.append(harmless(value) if isinstance(value, str) else json.dumps(value))
        return "\t".join(texts) + "\n"

    def cells(self, rows: Iterable[tuple[Any, Any]]) -> list[Row]:
        """Return the CSV cells for one command's rows, each of which comes with its whole result.

        A key is the name of a column, or a path in the row or the result. One row must have it.
        """
        picked = []
        refusals: dict[str, Refusal] = {}
        found = set[str]()
        for row, result in rows:
            values = result | row | cells_of(row)
            cells: Row = dict.fromkeys(self.keys)
            for key in self.keys:
                try:
                    cells[key] = values[key] if key in values else _value_at(result | row, key)
                    found.add(key)
                except Refusal as refusal:
                    refusals[key] = refusal
            picked.append(cells)
        for key in refusals:
            if key not in found and not self.allows_gaps:
                raise refusals[key]
        self.found |= found
        return picked


def _value_at(result: Any, path: str) -> Any:
    """Return the value at a path such as `dice.0`."""
    value = result
    for key in path.split("."):
        if isinstance(value, list):
            value = {str(place): each for place, each in enumerate(value)}
        keys = []
        if isinstance(value, dict):
            keys = list(value)
        if key not in keys:
            raise Refusal(
                f"The result has no '{key}' for --get. {hint(key, keys)}", "unknown", keys
            )
        value = value[key]
    return value


def json_line(facts: Any) -> str:
    return json.dumps(facts) + "\n"


def drawn(card: "Card", stream: TextIO | None = None) -> str:
    """Render a card for the width, encoding and colours of a stream, by default stdout."""
    stream = stream or sys.stdout
    try:
        columns = int(os.environ.get("COLUMNS") or os.get_terminal_size(stream.fileno()).columns)
    except (OSError, ValueError):
        columns = 0
    colour = is_screen(stream) and not os.environ.get("NO_COLOR")
    return render(card, Medium(columns, stream.encoding or "utf-8", colour))


def is_screen(stream: TextIO) -> bool:
    """Return whether a stream is a terminal that supports colours and cursor movement."""
    return stream.isatty() and os.environ.get("TERM") != "dumb" and takes_escapes(stream)


def write(text: str) -> None:
    if _status_is_shown and sys.stdout.isatty():
        show_status("")
    sys.stdout.write(text)


def show_status(text: str) -> None:
    """Show a temporary status line, which the next status or any other output replaces."""
    global _status_is_shown
    if text or _status_is_shown:
        _to_stderr(ERASE_LINE + text)
    _status_is_shown = bool(text)


def write_documents(pieces: Iterable[str]) -> None:
    """Write the pieces of a document to stdout as UTF-8, whatever the terminal's encoding is."""
    write("")
    sys.stdout.flush()
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode(errors="replace"))


def warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        complain("Warning", warning)


def complain(label: str, message: str) -> None:
    show_status("")
    with suppress(OSError):  # A failure of stdout may be the error that is being reported.
        sys.stdout.flush()
    lines = [harmless(line) for line in message.split("\n")]
    if sys.stderr.isatty():
        _to_stderr(drawn(complaint(label, lines), sys.stderr))
    else:
        _to_stderr(f"{label}: " + "\n".join(lines) + "\n")


def _to_stderr(text: str) -> None:
    with suppress(OSError):  # A broken stderr cannot be reported, and must not fail the command.
        sys.stderr.write(text)
        sys.stderr.flush()
