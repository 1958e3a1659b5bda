"""The append-only journal file: one line of JSON for each saved command, undo and skip.

A command appends to the journal and reads from its end, so a long journal is no slower.
"""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Fields = dict[str, Any]

# The format version of the journal and the state. Sheets have their own version.
RECORDS_FORMAT = 2
CHUNK = 1 << 14
_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class Journal:
    """A journal of `size` bytes. `read(start, end)` returns the bytes between two offsets."""

    def __init__(self, size: int, read: Callable[[int, int], bytes]) -> None:
        self.size = size
        self.read = read

    def forwards(self) -> Iterator[bytes]:
        at = 0
        rest = b""
        while at < self.size:
            end = min(self.size, at + max(CHUNK, len(rest)))
            *lines, rest = (rest + self.read(at, end)).split(b"\n")
            yield from lines
            at = end
        if rest:
            yield rest

    def backwards(self) -> Iterator[bytes]:
        at = self.size if self._ends_mid_line() else self.size - 1
        rest = b""
        while at > 0:
            start = max(0, at - max(CHUNK, len(rest)))
            rest, *lines = (self.read(start, at) + rest).split(b"\n")
            yield from reversed(lines)
            at = start
        if self.size:
            yield rest

    def addition(self, records: Iterable[Fields]) -> bytes:
        """Return the bytes to append for the records, giving each the format and the time."""
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        text = ""
        if self._ends_mid_line():
            text = "\n"
        for record in records:
            stamped = {"format": RECORDS_FORMAT, "id": record["id"], "time": now, **record}
            text += _COMPACT.encode(stamped) + "\n"
        return text.encode()

    def followed_by(self, addition: bytes) -> "Journal":
        """Return the journal as it will be once some bytes are appended."""

        def read(start: int, end: int) -> bytes:
            added = addition[max(0, start - self.size) : max(0, end - self.size)]
            if start >= self.size:
                return added
            return self.read(start, min(end, self.size)) + added

        return Journal(self.size + len(addition), read)

    def _ends_mid_line(self) -> bool:
        return self.size > 0 and self.read(self.size - 1, self.size) != b"\n"


def new_line_id() -> str:
    return os.urandom(8).hex()


def parsed(content: bytes | None) -> Any:
    """Parse JSON, returning None if the content is missing or invalid."""
    try:
        return json.loads(content or b"")
    except (ValueError, RecursionError):
        return None
