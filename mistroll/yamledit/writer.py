"""Formatting of a new sheet as YAML, laid out as a person would write it."""

from collections.abc import Iterator, Mapping
from typing import Any

from mistroll.catalog import MAIN_GAME
from mistroll.model.shapes import Data, Names, Prose, Record, Records, Shape, Tracks
from mistroll.model.sheet import Sheet
from mistroll.yamledit.splices import render

WIDTH = 88
INDENT = "  "
_LAST = ("notes",)


def write_sheet(model: type[Sheet], data: Data, comments: Mapping[str, str]) -> str:
    """Return a sheet's YAML text. Omit keys at their defaults, unless they are in `comments`."""
    lines = [f"system: {model.system}"] if model.system != MAIN_GAME else []
    lines.append(f"kind: {model.kind}")
    for key in sorted(model.shape.fields, key=_LAST.__contains__):
        shape = model.shape.fields[key]
        value = data[key]
        blank = value in (shape.blank(), "")
        if key in ("system", "kind") or (blank and key not in comments):
            continue
        comment, *example = comments.get(key, "").split("\n")
        lines += ["", f"# {comment}"] if comment else []
        if blank and example:
            lines += [f"{key}:", *(f"{INDENT}# {line}" for line in example)]
        else:
            lines += _pair(key, value, shape)
    return "\n".join(lines) + "\n"


def _pair(key: str, value: Any, shape: Shape) -> list[str]:
    head = f"{render(key)}:"
    if value is None:
        return [head]
    if isinstance(shape, Tracks):
        return _pair(
            key, [f"{t['sign']}{t['name']}-{m}" for t in value for m in t["marks"]], Names()
        )
    if isinstance(shape, Records) and value:
        return [head, *_indented(line for record in value for line in _record(record, shape))]
    if isinstance(shape, Prose) and "\n" in value and all(map(str.isprintable, value.split("\n"))):
        return [f"{head} |-", *_indented(value.split("\n"))]
    if isinstance(shape, Record):
        value = {name: each for name, each in value.items() if each not in (None, [])}
    line = f"{head} {render(value)}"
    if isinstance(value, list) and value and (shape.sentences or len(line) > WIDTH):
        return [head, *_indented(f"- {render(each)}" for each in value)]
    return [line]


def _record(record: Data, shape: Records) -> list[str]:
    fields = shape.record.fields
    typed = shape.typed(record)
    if shape.keyed:
        return [f"{render(record['name'])}: {render(shape.body(typed))}"]
    first, *rest = [line for key, value in typed.items() for line in _pair(key, value, fields[key])]
    return [f"- {first}", *_indented(rest)]


def _indented(lines: Iterator[str] | list[str]) -> list[str]:
    return [INDENT + line if line else "" for line in lines]
