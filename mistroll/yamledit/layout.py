"""The ways to write keys, lists and single values, shared by the reader and the editor."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from mistroll.model import shapes
from mistroll.model.shapes import (
    Collection,
    Data,
    Name,
    Names,
    Prose,
    Record,
    Records,
    Shape,
    Tracks,
)
from mistroll.model.sheet import Entry
from mistroll.names import fold, hint, split_sign, split_tier, tidy
from mistroll.yamledit.text import SheetError
from mistroll.yamledit.tree import Node, duplicate

Pair = tuple[Node, Node]

# The shape of a list item that has a description as well as a name.
DESCRIBED = Record(fields={"name": Name("title", "tag"), "description": Prose("notes", "note")})

_RUN_TOGETHER = (
    "these lines run together as one name. Start each item with '- ', all equally indented."
)

YES = ("true", "yes", "on", "y", "1")
NO = ("false", "no", "off", "n", "0")


class Slot(NamedTuple):
    """The location of one member of a collection, in any of the supported layouts."""

    name: str
    label: Node  # the scalar that holds the name
    body: Node | None  # the member's details: a mapping of fields, or one short value
    holder: Node  # the list, mapping or comma-separated scalar that contains the member
    place: int  # the member's index in `holder`, or -1 if `holder` is the member itself
    neighbours: tuple[str, ...] = ()  # all members in the same list item, if the item has several


def known_pairs(node: Node, record: Record) -> dict[str, Pair]:
    """Return the map's pairs for the keys of `record`, in any spelling, by canonical key."""
    if node.read_as[0] is record:
        return dict(node.read_as[1])
    found: dict[str, Pair] = {}
    for pair in node.pairs:
        key = record.keys.get(fold(pair[0].value))
        if key is None:
            head, colon, rest = pair[0].value.partition(":")
            if colon and pair[1].blank and fold(head) in record.keys:
                raise SheetError(pair[0].line, f"put a space after the colon: '{head}: {rest}'.")
            continue
        if found.setdefault(key, pair) is pair or pair in node.inherited:
            continue
        first = found[key][0]
        allows_synonyms = isinstance(record.fields[key], Name | Prose) or record.fields[key].is_new
        same_spelling = fold(first.value) == fold(pair[0].value) and not record.fields[key].is_new
        if same_spelling or not allows_synonyms:
            raise duplicate(pair[0], first)
        # The canonical spelling wins: if `name` is present, `title` is the user's own key.
        if fold(pair[0].value) == fold(key):
            found[key] = pair
    node.read_as = record, found
    return found


def pieces(node: Node, shape: Collection) -> list[str]:
    """Split a scalar into member names. For example, `nimble, quick` has two members."""
    if node.empty or (node.plain and shapes.is_nothing(node.value)):
        return []
    tiered = isinstance(shape, Records) and shape.tiered
    if shape.sentences or node.style in ("'", '"'):
        return [tidy(node.value)]
    if node.style:  # A block scalar is split line by line.
        lines = (re.sub(r"^[-*] ", "", row) for row in node.rows)
        return [name for line in lines for name in shapes.split(line, tiered)]
    ends = tuple(",;，、")
    starts = tuple(",•")
    if any(not (a.endswith(ends) or b.startswith(starts)) for a, b in pairwise(node.rows)):
        raise SheetError(node.line, _RUN_TOGETHER)
    return shapes.split(node.value, tiered)


def braced(node: Node) -> Node:
    """Convert an unquoted `{wounded-3}`, which YAML parses as a mapping, to text for prose."""
    if node.style != "flow" or len(node.pairs) != 1 or not node.pairs[0][0].plain:
        return node
    key, value = node.pairs[0]
    if value.start != value.end or value.start > key.end + 1 or node.start == key.start:
        return node
    text = Node("scalar", node.line, node.start, node.end, f"{{{key.value}}}", '"')
    text.shared = node.shared
    return text


def slots(node: Node, shape: Collection) -> list[Slot]:
    if not isinstance(shape, Records):
        return _slots(braced(node) if shape.sentences else node, shape, None)
    if node.read_as[0] is not shape:
        node.read_as = shape, _named_records(node, shape)
    return list(node.read_as[1])


def _named_records(node: Node, shape: Records) -> list[Slot]:
    found = _slots(node, shape, shape.record)
    if shape.record.short and shape.record.fields[shape.record.short].sentences:
        found = [each._replace(body=braced(each.body)) if each.body else each for each in found]
    if not shape.own_names:
        return found
    for place, slot in enumerate(found):
        own = known_pairs(slot.body, shape.record).get("name") if slot.body else None
        if own and own[1] is not slot.label and own[1].kind == "scalar" and not own[1].blank:
            found[place] = slot._replace(name=tidy(own[1].value), label=own[1])
    return found


def _slots(node: Node, shape: Collection, record: Record | None) -> list[Slot]:
    if node.kind == "scalar":
        return [Slot(name, node, None, node, at) for at, name in enumerate(pieces(node, shape))]
    if node.kind == "map":
        if record is None:
            raise SheetError(node.line, "expected a list of names, such as [one, two].")
        keys = [record.keys.get(fold(key.value)) for key, _ in node.pairs]
        keys = [key if key and not record.fields[key].is_new else None for key in keys]
        # In a collection usually written as a mapping, `name` may be a member, such as a limit.
        is_usual = isinstance(shape, Records) and shape.keyed
        if is_usual and not ("name" in keys and all(keys) and keys[1:]):
            return _keyed(node)
        return _mapped_item(node, record, node, -1) if any(keys) else _keyed(node)
    found = []
    for place, child in enumerate(node.children):
        item = braced(child) if shape.sentences else child
        if item.rows and item.plain and any(row.startswith("-") for row in item.rows[1:]):
            raise SheetError(item.line, _RUN_TOGETHER)
        if item.kind == "scalar":
            for name in (names := _names_in_item(item.value, item.style, shape)):
                found.append(Slot(name, item, None, node, place, names if names[1:] else ()))
        elif not record and (described := _described_name(item)):
            found.append(Slot(tidy(described.value), described, item, node, place))
        elif isinstance(shape, Names) and shape.bundles and _is_bundle(item):
            found.append(_keyed(item)[0]._replace(holder=node, place=place))
        elif item.kind == "map" and record:
            found += _mapped_item(item, record, node, place)
        else:
            raise SheetError(
                item.line, "expected text here. Put quotes around it if it has : [ { or -."
            )
    return found


@lru_cache(maxsize=1024)
def _names_in_item(text: str, style: str, shape: Collection) -> tuple[str, ...]:
    if not text.strip() or (not style and (text.strip() == "~" or shapes.is_nothing(text))):
        return ()
    # Inside straight quotes, a bullet or a curly quote is part of the name.
    whole = tidy if shape.sentences or style in ("'", '"') else shapes.unmarked
    is_tiered = isinstance(shape, Records) and shape.tiered
    return tuple((is_tiered and shapes.split_item(text)) or [whole(text)])


def _described_name(item: Node) -> Node | None:
    """Return the name node of an item such as `{name: old lantern, description: ...}`, or None."""
    name = known_pairs(item, DESCRIBED).get("name") if item.kind == "map" else None
    return name[1] if name and name[1].kind == "scalar" and not name[1].blank else None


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


def scalar(text: str, shape: Shape, called: str, line: int) -> Any:
    if isinstance(shape, shapes.Number):
        return None if fold(text) in shape.nothing else _number(text, shape, called, line)
    if isinstance(shape, shapes.YesNo):
        if text.lower() not in YES + NO:
            raise SheetError(line, f"{called} is true or false, not '{text}'.")
        return text.lower() in YES
    if isinstance(shape, shapes.Choice):
        if fold(text) not in shape.options:
            raise SheetError(line, f"{called} cannot be '{text}'. {hint(text, shape.options)}")
        return fold(text)
    return text


def signed(text: str, shape: Shape) -> shapes.Signed | None:
    """Return the amount that an add-on adds or subtracts, or None if the text is no such amount."""
    if not isinstance(shape, shapes.Adjustable):
        return None
    sign, digits = split_sign(text)
    is_amount = sign and re.fullmatch("[0-9]{1,9}", digits) and int(digits) <= shape.high
    return shapes.Signed(sign + digits) if is_amount else None


def negative_limits(data: Data, nodes: Mapping[Entry, Node]) -> Iterator[tuple[int, str]]:
    """Yield a line and an error for each negative limit, unless the sheet is plainly an add-on."""
    if data["template"] or isinstance(data.get("rating"), shapes.Signed):
        return
    for name, tier in ((each["name"], each["tier"]) for each in data.get("limits", ())):
        if tier and tier < 0 and fold(name) != shapes.EACH:
            usual = f"the tier of '{name}' is a whole number from 1 to 6 or 'immune', not '{tier}'."
            yield nodes["limits", name].line, f"{usual} For an add-on, add 'template: true'."


def _number(text: str, shape: shapes.Number, called: str, line: int) -> int:
    sign, digits = split_sign(text)
    if re.fullmatch(r"[0-9]{1,9}(\.0+)?", digits):
        number = int(sign + digits.partition(".")[0])
        if shape.low <= number <= shape.high:
            return number
    span = f"from {shape.low:,} to {shape.high:,}"
    otherwise = f" or '{shape.nothing[0]}'" if shape.nothing else ""
    raise SheetError(line, f"{called} is a whole number {span}{otherwise}, not '{text}'.")


def marks_in(slot: Slot, shape: Tracks) -> tuple[str, str, list[int]]:
    """Return the sign, the name and the tiers of the status in `slot`."""
    sign, name = split_sign(slot.name)
    node = tiers_node(slot, shape)
    if node is None:
        bare = shape.bare(name)
        name, tier = (bare["name"], bare["tier"]) if "tier" in bare else split_tier(name)
        if tier is None and slot.holder.kind == "map":
            return sign, name, []
        typed = [str(tier)] if tier is not None else []
    else:
        typed = [each.name for each in slots(node, shapes.Names())]
    if not name or not typed:
        raise SheetError(
            slot.label.line, f"'{slot.name}' needs a name and a tier, as in 'wounded-2'."
        )
    tier_shape = shape.record.fields["tier"]
    assert isinstance(tier_shape, shapes.Number)
    line = slot.label.line
    return sign, name, [_number(each, tier_shape, f"the tier of '{name}'", line) for each in typed]


def tiers_node(slot: Slot, shape: Tracks) -> Node | None:
    if slot.body is None or slot.body.kind != "map":
        return slot.body
    pair = known_pairs(slot.body, shape.record).get("tier")
    return pair[1] if pair else None
