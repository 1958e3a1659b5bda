"""The ways in which people lay out keys and lists, for both the reader and the editor."""

import re
from itertools import pairwise
from typing import NamedTuple

from mistroll.model.shapes import Collection, Name, Names, Prose, Record, Records
from mistroll.names import fold, tidy
from mistroll.yamledit.text import SheetError
from mistroll.yamledit.tree import Node, duplicate

Pair = tuple[Node, Node]

_RUN_TOGETHER = (
    "these lines run together as one name. Start each item with '- ', all equally indented."
)


class Slot(NamedTuple):
    """One member of a collection, however it was typed."""

    name: str
    label: Node  # the scalar that holds the name
    body: Node | None  # what is said of it: a mapping of fields, or one short value
    holder: Node  # the list, mapping or comma-separated scalar to take it out of
    place: int  # its position there


def known_pairs(node: Node, record: Record) -> dict[str, Pair]:
    """The record's keys that this map has, under whatever spelling."""
    if node.known and node.known[0] is record:
        return node.known[1]
    found: dict[str, Pair] = {}
    for pair in node.pairs:
        key = record.keys.get(fold(pair[0].value))
        if key is None:
            head, colon, rest = pair[0].value.partition(":")
            if colon and pair[1].blank and fold(head) in record.keys:
                raise SheetError(pair[0].line, f"put a space after the colon: '{head}: {rest}'.")
            continue
        first = found.setdefault(key, pair)[0]
        if first is pair[0] or pair in node.inherited:
            continue
        texts = isinstance(record.fields[key], Name | Prose) or record.fields[key].is_new
        twins = fold(first.value) == fold(pair[0].value) and not record.fields[key].is_new
        if twins or not texts:
            raise duplicate(pair[0], first)
        # Beside a `name`, a `title` is the user's own key.
        if fold(pair[0].value) == fold(key):
            found[key] = pair
    node.known = record, found
    return found


def pieces(node: Node, shape: Collection) -> list[str]:
    """The members in one scalar: `nimble, quick` has two."""
    if node.empty:
        return []
    splits = node.plain and not (isinstance(shape, Names) and shape.sentences)
    if splits and any(not (a.endswith(",") or b.startswith(",")) for a, b in pairwise(node.rows)):
        raise SheetError(node.line, _RUN_TOGETHER)
    parts = re.split(r",(?![^(]{0,200}\))", node.value) if splits else [node.value]
    return [name for name in map(tidy, parts) if name]


def slots(node: Node, shape: Collection) -> list[Slot]:
    if node.kind == "scalar":
        return [Slot(name, node, None, node, at) for at, name in enumerate(pieces(node, shape))]
    record = shape.record if isinstance(shape, Records) else None
    if node.kind == "map":
        if record is None:
            raise SheetError(node.line, "expected a list of names, such as [one, two].")
        keys = [record.keys.get(fold(key.value)) for key, _ in node.pairs]
        keys = [key if key and not record.fields[key].is_new else None for key in keys]
        # Where a mapping is the usual form, `name` may well be the name of a limit.
        is_usual = isinstance(shape, Records) and shape.keyed
        if is_usual and not ("name" in keys and all(keys) and keys[1:]):
            return _keyed(node)
        return _mapped_item(node, record, node, -1) if any(keys) else _keyed(node)
    found = []
    for place, item in enumerate(node.children):
        if any(row.startswith("-") for row in item.rows[1:]):
            raise SheetError(item.line, _RUN_TOGETHER)
        if item.kind == "scalar":
            found += [] if item.blank else [Slot(tidy(item.value), item, None, node, place)]
        elif isinstance(shape, Names) and shape.bundles and _is_bundle(item):
            found.append(_keyed(item)[0]._replace(holder=node, place=place))
        elif item.kind == "map" and record:
            found += _mapped_item(item, record, node, place)
        else:
            raise SheetError(
                item.line, "expected text here. Put quotes around it if it has : [ { or -."
            )
    return found


def _is_bundle(item: Node) -> bool:
    return len(item.pairs) == 1 and item.pairs[0][1].kind == "list"


def _mapped_item(item: Node, record: Record, holder: Node, place: int) -> list[Slot]:
    known = known_pairs(item, record)
    if "name" in known and known["name"][1].kind == "scalar":
        return [Slot(tidy(known["name"][1].value), known["name"][1], item, holder, place)]
    if any(not record.fields[key].is_new for key in known):
        raise SheetError(item.line, "this item has no name. Start it with 'name: ...'.")
    inner = _keyed(item)
    return [inner[0]._replace(holder=holder, place=place)] if len(inner) == 1 else inner


def _keyed(node: Node) -> list[Slot]:
    return [
        Slot(tidy(key.value), key, None if value.empty else value, node, place)
        for place, (key, value) in enumerate(node.pairs)
    ]
