"""The journal's file: a line of JSON for each saved command, undo and skip. It only grows.

A command appends to it and reads it from its end, so its length costs nothing.
"""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Fields = dict[str, Any]

# Of the journal and the state. Sheets have a format of their own.
RECORDS_FORMAT = 2
CHUNK = 1 << 14
_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class Journal:
    """`size` bytes, which `read` gives from a start to an end."""

    def __init__(self, size: int, read: Callable[[int, int], bytes]) -> None:
        self.size, self.read = size, read

    def forwards(self) -> Iterator[bytes]:
        at, rest = 0, b""
        while at < self.size:
            end = min(self.size, at + max(CHUNK, len(rest)))
            *lines, rest = (rest + self.read(at, end)).split(b"\n")
            yield from lines
            at = end
        yield from [rest] if rest else ()

    def backwards(self) -> Iterator[bytes]:
        at, rest = self.size - (not self._is_torn()), b""
        while at > 0:
            start = max(0, at - max(CHUNK, len(rest)))
            rest, *lines = (self.read(start, at) + rest).split(b"\n")
            yield from reversed(lines)
            at = start
        yield from [rest] if self.size else ()

    def addition(self, records: Iterable[Fields]) -> bytes:
        """The bytes to append for these records, each with an id of its own and the time."""
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        stamped = (
            {"format": RECORDS_FORMAT, "id": os.urandom(8).hex(), "time": now, **record}
            for record in records
        )
        text = "".join(_COMPACT.encode(each) + "\n" for each in stamped)
        return b"\n" * self._is_torn() + text.encode()

    def _is_torn(self) -> bool:
        return self.size > 0 and self.read(self.size - 1, self.size) != b"\n"
