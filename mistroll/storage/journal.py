"""The journal: a line of JSON for each saved command that still stands.

It is only ever changed at its end, and read from there, so its length costs a command nothing.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Fields = dict[str, Any]

CHUNK = 1 << 14


class Tail(NamedTuple):
    """What the journal is to hold from `offset` on. Writing it twice does no harm."""

    offset: int
    content: bytes


class JournalLine(NamedTuple):
    start: int
    end: int
    record: Fields


class Journal:
    def __init__(self, size: int, read: Callable[[int, int], bytes]) -> None:
        self._size = size
        self.read = read

    def newest_first(self) -> Iterator[JournalLine]:
        at, held = self._size, b""
        while at or held:
            cut = held.rfind(b"\n", 0, -1) + 1
            if not cut and at:
                start = max(0, at - max(CHUNK, len(held)))
                at, held = start, self.read(start, at) + held
                continue
            if record := _record(held[cut:]):
                yield JournalLine(at + cut, at + len(held), record)
            held = held[:cut]

    def oldest_first(self) -> Iterator[Fields]:
        rest = b""
        for start in range(0, self._size, CHUNK):
            *lines, rest = (rest + self.read(start, min(start + CHUNK, self._size))).split(b"\n")
            yield from filter(None, map(_record, lines))
        yield from filter(None, [_record(rest)])

    def adding(self, record: Fields) -> Tail:
        torn = self._size and self.read(self._size - 1, self._size) != b"\n"
        return Tail(self._size, (b"\n" if torn else b"") + _line(record))

    def replacing(self, line: JournalLine, record: Fields | None) -> Tail:
        later = self.read(line.end, self._size)
        return Tail(line.start, (_line(record) if record else b"") + later)


def _line(record: Fields) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _record(line: bytes) -> Fields | None:
    """None for a line that was torn by a crash."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and "report" in record else None
