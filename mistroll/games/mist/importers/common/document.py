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
# As signed bytes, an opening bracket becomes 1 and a closing bracket becomes -1.
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")

# This matches `{`, `[{`, `[]` or `[[[[`, but not the `[[limits]]` of TOML, a Markdown link
# or a wiki's `{{Infobox`.
_JSON_START = re.compile(r"\s*+(\{(?!\{\w|\|)|\[\s*+(\{|\]|[\[\s]{3}))")
# This matches `name =`, after any lines such as `# a comment` or `[meta]`.
_TOML_START = re.compile(r"(?:\s++|#.*+|\[[^\n=]*+)*+[\w.\"'$-]++[ \t]*+=")
# This matches a key such as `a.b.c.d`, if it has DEEPEST dots or more.
_TOO_DEEP_KEY = re.compile(rf"(?m)^[^=#\n.]*+(?:\.[^=#\n. ]*+ ?){{{DEEPEST}}}")


def read_text(path: Path) -> tuple[str, list[str]]:
    """Return the text of a file, and any warning about its encoding."""
    text = decode(read_bytes(path, IMPORT_LIMIT))
    if text.encoding == LEGACY:
        return text.content, [f"The file is {LEGACY_WARNING}"]
    return text.content, []


def is_json(content: str) -> bool:
    return bool(_JSON_START.match(content))


def is_toml(content: str) -> bool:
    """Return whether the text sets a key first, after any comments and section headings."""
    return bool(_TOML_START.match(content))


def parse(content: str) -> Any:
    try:
        if is_json(content):
            return _parse_json(content)
        return _parse_toml(content)
    except RecursionError:
        raise SheetError(1, _TOO_DEEP) from None


def _parse_json(content: str) -> Any:
    if sum(map(content.count, ',"[{')) > MOST_PUNCTUATION:
        raise SheetError(1, "it has millions of values, or is nested too deep. Split it.")
    if _json_depth(content) > DEEPEST:
        raise SheetError(1, _TOO_DEEP)
    try:
        return json.loads(content, object_pairs_hook=_build_object)
    except ValueError as error:
        line = getattr(error, "lineno", 1)
        reason = getattr(error, "msg", "a number is too long")
        raise SheetError(line, f"broken JSON ({reason}). Export it again.") from None


def _json_depth(content: str) -> int:
    """Return how deep the brackets are nested, without a slow loop over the characters."""
    without_escapes = content.replace("\\\\", "").replace('\\"', "")
    outside_strings = "".join(without_escapes.split('"')[::2])
    steps = outside_strings.encode().translate(_DEPTH_STEPS, delete=_NON_BRACKETS)
    depths = accumulate(memoryview(steps).cast("b"))
    return max(depths, default=0)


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
    if _TOO_DEEP_KEY.search(content):
        raise SheetError(1, _TOO_DEEP)
    try:
        document = tomllib.loads(content)
    except ValueError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else 1
        reason = str(error).partition(" (at ")[0]
        message = f"neither JSON nor valid TOML ({reason}). Check the file."
        raise SheetError(line, message) from None
    if _is_too_deep(document):
        raise SheetError(1, _TOO_DEEP)
    return document


def _is_too_deep(document: dict[str, Any]) -> bool:
    level: list[Any] = [document]
    for _ in range(DEEPEST):
        members: list[Any] = []
        for holder in level:
            members += holder.values() if isinstance(holder, dict) else holder
        level = [member for member in members if isinstance(member, dict | list)]
    return bool(level)
