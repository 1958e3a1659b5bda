"""Formatting of a new sheet as YAML, laid out as a person would write it."""

from collections.abc import Iterable, Mapping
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
    lines = []
    if model.system != MAIN_GAME:
        lines.append(f"system: {model.system}")
    lines.append(f"kind: {model.kind}")
    for key in sorted(model.shape.fields, key=lambda key: key in _LAST):
        shape = model.shape.fields[key]
        value = data[key]
        blank = value in (shape.blank(), "")
        if key in ("system", "kind") or (blank and key not in comments):
            continue
        comment, *example = comments.get(key, "").split("\n")
        if comment:
            lines += ["", f"# {comment}"]
        if blank and example:
            lines.append(f"{key}:")
            lines += _indented(f"# {line}" for line in example)
        else:
            lines += _pair_lines(key, value, shape)
    return "\n".join(lines) + "\n"


def _pair_lines(key: str, value: Any, shape: Shape) -> list[str]:
    head = f"{render(key)}:"
    if value is None:
        return [head]
    if isinstance(shape, Tracks):
        statuses = []
        for track in value:
            statuses += [f"{track['sign']}{track['name']}-{mark}" for mark in track["marks"]]
        return _pair_lines(key, statuses, Names())
    if isinstance(shape, Records) and value:
        lines = [head]
        for record in value:
            lines += _indented(_record_lines(record, shape))
        return lines
    if isinstance(shape, Prose) and "\n" in value and all(map(str.isprintable, value.split("\n"))):
        return [f"{head} |-", *_indented(value.split("\n"))]
    if isinstance(shape, Record):
        value = {name: each for name, each in value.items() if each not in (None, [])}
    line = f"{head} {render(value)}"
    if isinstance(value, list) and value and (shape.sentences or len(line) > WIDTH):
        return [head, *_indented(f"- {render(each)}" for each in value)]
    return [line]


def _record_lines(record: Data, shape: Records) -> list[str]:
    fields = shape.record.fields
    typed = shape.typed(record)
    if shape.keyed:
        return [f"{render(record['name'])}: {render(shape.body(typed))}"]
    lines = []
    for key, value in typed.items():
        lines += _pair_lines(key, value, fields[key])
    first, *rest = lines
    return [f"- {first}", *_indented(rest)]


def _indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else "" for line in lines]
