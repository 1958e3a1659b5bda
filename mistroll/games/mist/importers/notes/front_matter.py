"""Part of step 1: turns YAML into the lines that say the same."""

from collections.abc import Iterator
from typing import NamedTuple

from mistroll.games.mist.importers.notes.labels import key_of
from mistroll.games.mist.importers.notes.line import Line
from mistroll.names import fold, tidy
from mistroll.yamledit.text import SheetError
from mistroll.yamledit.tree import Node, parse

_TITLE_KEYS = ("name", "title", "threat", "vignette", "theme", "text")
_TIER_KEYS = ("tier", "max", "level", "value")
MOST_VALUES = 10_000  # Aliases could make many more out of a short text.


class Entry(NamedTuple):
    """One key at the top of the YAML."""

    label: str  # its key in `labels.txt`, or ""
    lines: list[Line]


def read_entries(text: str, first_number: int) -> list[Entry]:
    """Return the entries of a YAML mapping, with the name first. Other text has no entries."""
    try:
        root = parse(text)
    except SheetError:
        return []
    if sum(1 for _ in root.scalars()) > MOST_VALUES:
        raise SheetError(first_number, f"this YAML has over {MOST_VALUES:,} values. Trim it.")
    entries = []
    for key, value in root.pairs:
        lines = list(_entry_lines(key, value, indent=0))
        for line in lines:
            line.number += first_number - 1
        entries.append(Entry(key_of(key.value), lines))
    return sorted(entries, key=lambda entry: entry.label != "name")


def _entry_lines(key: Node, value: Node, indent: int) -> Iterator[Line]:
    marker = "-" if indent else ""
    yield Line(key.line, tidy(f"{key.value}: {value.value}"), indent, marker)
    label = key_of(key.value)
    for inner_key, inner_value in value.pairs:
        yield from _entry_lines(inner_key, inner_value, indent + 2)
    if value.kind == "list":
        for item in value.children:
            yield from _item_lines(item, label, indent + 2)


def _item_lines(item: Node, label: str, indent: int) -> Iterator[Line]:
    """Yield a bullet for a list's item. A mapping gives its name and tier to the bullet."""
    if item.kind != "map":
        text = ", ".join(each.value for each in item.scalars())
        yield Line(item.line, tidy(text), indent, "-")
        return
    title: list[str] = []
    others = []
    for key, value in item.pairs:
        is_tier = fold(key.value) in _TIER_KEYS and label != "themes"
        if value.kind == "scalar" and fold(key.value) in _TITLE_KEYS:
            title.insert(0, value.value)
        elif value.kind == "scalar" and is_tier:
            title.append(value.value or "~")
        elif label == "consequences":
            title.append(f"({', '.join(each.value for each in value.scalars())})")
        else:
            others.append((key, value))
    if title:
        prefix = "Theme: " if label == "themes" else ""
        yield Line(item.line, prefix + tidy(" ".join(title)), indent, "-")
        indent += 2
    for key, value in others:
        yield from _entry_lines(key, value, indent)
