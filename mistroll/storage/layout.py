"""The ways in which people lay out keys and lists, for both the reader and the editor."""

import re
from typing import NamedTuple

from mistroll.names import fold, tidy
from mistroll.storage.text import Flaw
from mistroll.storage.tree import Node, duplicate
from mistroll.systems.shapes import Collection, Name, Names, Prose, Record, Records

Pair = tuple[Node, Node]


class Slot(NamedTuple):
    """One member of a collection, however it was typed."""

    name: str
    label: Node  # the scalar that holds the name
    body: Node | None  # what is said of it: a mapping of fields, or one short value
    holder: Node  # the list, mapping or comma-separated scalar to take it out of
    place: int  # its position there


def known_pairs(node: Node, record: Record) -> dict[str, Pair]:
    """The record's keys that this map has, under whatever spelling."""
    found: dict[str, Pair] = {}
    for pair in node.pairs:
        key = record.keys.get(fold(pair[0].value))
        if key is None:
            continue
        first = found.setdefault(key, pair)[0]
        if first is pair[0] or pair in node.inherited:
            continue
        texts = isinstance(record.fields[key], Name | Prose)
        if not texts or fold(first.value) == fold(pair[0].value):
            raise duplicate(pair[0], first)
        # Beside a `name`, a `title` is the user's own key.
        if fold(pair[0].value) == fold(key):
            found[key] = pair
    return found


def pieces(node: Node, shape: Collection) -> list[str]:
    """The members in one scalar: `nimble, quick` has two."""
    if node.empty:
        return []
    splits = node.plain and not (isinstance(shape, Names) and shape.sentences)
    parts = re.split(r",(?![^(]{0,200}\))", node.value) if splits else [node.value]
    return [name for name in map(tidy, parts) if name]


def slots(node: Node, shape: Collection) -> list[Slot]:
    if node.kind == "scalar":
        return [Slot(name, node, None, node, at) for at, name in enumerate(pieces(node, shape))]
    record = shape.record if isinstance(shape, Records) else None
    if node.kind == "map":
        if record is None:
            raise Flaw(node.line, "expected a list of names, such as [one, two].")
        named = known_pairs(node, record).get("name")
        if named and named[1].kind == "scalar":
            return [Slot(tidy(named[1].value), named[1], node, node, -1)]
        return _keyed(node)
    found = []
    for place, item in enumerate(node.children):
        if item.kind == "scalar":
            found += [] if item.blank else [Slot(tidy(item.value), item, None, node, place)]
        elif item.kind == "map" and record:
            found += _mapped_item(item, record, node, place)
        else:
            raise Flaw(item.line, "expected text here. Put quotes around it if it has : [ { or -.")
    return found


def _mapped_item(item: Node, record: Record, holder: Node, place: int) -> list[Slot]:
    known = known_pairs(item, record)
    if "name" in known and known["name"][1].kind == "scalar":
        return [Slot(tidy(known["name"][1].value), known["name"][1], item, holder, place)]
    if known:
        raise Flaw(item.line, "this item has no name. Start it with 'name: ...'.")
    inner = _keyed(item)
    return [inner[0]._replace(holder=holder, place=place)] if len(inner) == 1 else inner


def _keyed(node: Node) -> list[Slot]:
    return [
        Slot(tidy(key.value), key, None if value.empty else value, node, place)
        for place, (key, value) in enumerate(node.pairs)
    ]
