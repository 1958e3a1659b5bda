"""Loading of JSON and TOML files, refusing input that would be too costly to parse."""

import json
import re
import tomllib
from itertools import accumulate
from pathlib import Path
from typing import Any

from mistroll.yamledit.text import LEGACY, LEGACY_WARNING, MEGABYTE, SheetError, decode, read_bytes
from mistroll.yamledit.tree import DEEPEST

IMPORT_LIMIT = 20 * MEGABYTE
# TOML is parsed in Python, fifty times as slowly as JSON, and a TOML file holds only one challenge.
TOML_LIMIT = MEGABYTE
# Limiting the number of commas, quotes and brackets limits the memory that parsing needs.
MOST_PUNCTUATION = 4_000_000

_TOO_DEEP = f"nested more than {DEEPEST} levels deep, which no sheet is. Check the file."
_NON_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def read_text(path: Path) -> tuple[str, list[str]]:
    """Return the text of a file, and any warning about its encoding."""
    text = decode(read_bytes(path, IMPORT_LIMIT))
    return text.content, [f"The file is {LEGACY_WARNING}"] if text.encoding == LEGACY else []


def is_json(content: str) -> bool:
    return bool(re.match(r"\s*+(\{|\[\s*+(\{|\]|[\[\s]{3}))", content))


def is_toml(content: str) -> bool:
    """Return whether the text sets a key first, after any comments and headings of tables."""
    return bool(re.match(r"(?:\s++|#.*+|\[[^\n=]*+)*+[\w.\"'$-]++[ \t]*+=", content))


def parse(content: str) -> Any:
    try:
        return _parse_json(content) if is_json(content) else _parse_toml(content)
    except RecursionError:
        raise SheetError(1, _TOO_DEEP) from None


def _parse_json(content: str) -> Any:
    if sum(map(content.count, ',"[{')) > MOST_PUNCTUATION:
        raise SheetError(1, "it has millions of values, or is nested too deep. Split it.")
    outside_strings = "".join(content.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    steps = outside_strings.encode().translate(_DEPTH_STEPS, _NON_BRACKETS)
    if max(accumulate(memoryview(steps).cast("b")), default=0) > DEEPEST:
        raise SheetError(1, _TOO_DEEP)
    try:
        return json.loads(content, object_pairs_hook=_build_object)
    except ValueError as error:
        line = getattr(error, "lineno", 1)
        reason = getattr(error, "msg", "a number is too long")
        raise SheetError(line, f"broken JSON ({reason}). Export it again.") from None


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, refusing a key with two values, of which `json` would drop the first."""
    result = dict(pairs)
    if len(result) == len(pairs):
        return result
    for key, value in pairs:
        if result[key] != value:
            raise SheetError(1, f"'{key[:60]}' is given twice in one object. Keep one of the two.")
    return result


def _parse_toml(content: str) -> Any:
    if len(content) > TOML_LIMIT:
        message = "not JSON, and too large for a challenge in TOML (1 MB). Check the file."
        raise SheetError(1, message)
    if re.search(rf"(?m)^[^=#\n.]*+(?:\.[^=#\n. ]*+ ?){{{DEEPEST}}}", content):
        raise SheetError(1, _TOO_DEEP)
    try:
        document = tomllib.loads(content)
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        reason = str(error).partition(" (at ")[0]
        message = f"neither JSON nor valid TOML ({reason}). Check the file."
        raise SheetError(int(line[1]) if line else 1, message) from None
    level: list[Any] = [document]
    for _ in range(DEEPEST):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for held in members for each in held if isinstance(each, dict | list)]
    if level:
        raise SheetError(1, _TOO_DEEP)
    return document
