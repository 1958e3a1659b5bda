"""The ways to write keys, lists and single values, shared by the reader and the editor."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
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
from mistroll.names import ANY_DASH, fold, hint, split_marker, split_sign, split_tier, tidy, words
from mistroll.yamledit.text import SheetError
from mistroll.yamledit.tree import Node, duplicate

Pair = tuple[Node, Node]

# The shape of a list item that has a description as well as a name.
DESCRIBED = Record(fields={"name": Name("title", "tag"), "description": Prose("notes", "note")})

# Two rows of an unquoted list need one of these separators between them.
_ROW_ENDINGS = tuple(",;，、")
_ROW_STARTS = tuple(",•")
_RUN_TOGETHER = (
    "these lines run together as one name. Start each item with '- ', all equally indented."
)

# A whole number of up to nine digits: `3` or `3.0`.
_WHOLE_NUMBER = r"[0-9]{1,9}(\.0+)?"

YES = ("true", "yes", "on", "y", "1")
NO = ("false", "no", "off", "n", "0")

# The words for a side, each with whether that side is the good one. These speak of a roll.
ROLL_SIDES = {
    **dict.fromkeys(("help", "helps", "helpful", "helping"), True),
    **dict.fromkeys(("hinder", "hinders", "hindering", "hindrance", "unhelpful"), False),
}
SIDES = {
    **ROLL_SIDES,
    **dict.fromkeys(("positive", "good", "beneficial", "buff", "advantage", "bonus"), True),
    **dict.fromkeys(("negative", "bad", "harmful", "debuff", "disadvantage", "penalty"), False),
    **dict.fromkeys(("weakness", "weak", "flaw"), False),
}
# The keys whose value is meant as the side of a tag or a status: `type: negative`.
_SIDE_KEYS = (
    "type",
    "kind",
    "polarity",
    "side",
    "sign",
    "valence",
    "category",
    "tag type",
    "value",
)
_SCRATCH_KEYS = ("scratched", "burned", "burnt")
# A letter, a dash and one last character: the end of `enraged-3`.
_DASHED_ENDING = rf"[^\W\d][{ANY_DASH}].$"


class Slot(NamedTuple):
    """The location of one member of a collection, in any of the supported layouts."""

    name: str
    label: Node  # the scalar that holds the name
    body: Node | None  # the member's details: a mapping of fields, or one short value
    holder: Node  # the list, mapping or comma-separated scalar that contains the member
    place: int  # the member's index in `holder`, or -1 if `holder` is the member itself
    neighbours: tuple[str, ...] = ()  # all members in the same list item, if the item has several


class Side(NamedTuple):
    """A key in the mapping of a tag or a status that gives it a side, or seems to."""

    pair: Pair
    word: str  # one of `SIDES`, or else a sign
    good: bool
    is_plain: bool  # true of `helpful: false` and `type: negative`, but not of `effect: help`

    @property
    def sign(self) -> str:
        return "+" if self.good else "-"

    @property
    def is_weakness(self) -> bool:
        return self.is_plain and self.word == "weakness" and not self.good


def known_pairs(node: Node, record: Record) -> dict[str, Pair]:
    """Return the map's pairs for the keys of `record`, in any spelling, by canonical key."""
    if node.read_as[0] is record:
        return dict(node.read_as[1])
    found: dict[str, Pair] = {}
    for pair in node.pairs:
        typed_key, value = pair
        key = record.keys.get(fold(typed_key.value))
        if key is None:
            head, colon, rest = typed_key.value.partition(":")
            if colon and value.blank and fold(head) in record.keys:
                raise SheetError(typed_key.line, f"put a space after the colon: '{head}: {rest}'.")
        elif key not in found:
            found[key] = pair
        elif pair not in node.inherited:
            first_key, _ = found[key]
            _check_repeated_key(typed_key, first_key, record.fields[key])
            # The canonical spelling wins: if `name` is present, `title` is the user's own key.
            if fold(typed_key.value) == fold(key):
                found[key] = pair
    node.read_as = record, found
    return found


def known_value(node: Node, record: Record, key: str) -> Node | None:
    """Return the value that the map has for one of the keys of `record`, or None."""
    pair = known_pairs(node, record).get(key)
    return pair[1] if pair else None


def pieces(node: Node, shape: Collection) -> list[str]:
    """Split a scalar into member names. For example, `nimble, quick` has two members."""
    if node.empty or (node.plain and shapes.is_nothing(node.value)):
        return []
    tiered = isinstance(shape, Records) and shape.tiered
    if shape.sentences or node.quoted:
        return [tidy(node.value)]
    if node.style:  # A block scalar is split line by line.
        names = []
        for row in node.rows:
            line = re.sub(r"^[-*] ", "", row)
            names += shapes.split(line, tiered=tiered)
        return names
    for above, below in pairwise(node.rows):
        if not above.endswith(_ROW_ENDINGS) and not below.startswith(_ROW_STARTS):
            raise SheetError(node.line, _RUN_TOGETHER)
    return shapes.split(node.value, tiered=tiered)


def braced(node: Node) -> Node:
    """Convert an unquoted `{wounded-3}`, which YAML parses as a mapping, to text for prose."""
    if node.style != "flow" or len(node.pairs) != 1 or not node.pairs[0][0].plain:
        return node
    key, value = node.pairs[0]
    if value.start != value.end or value.start > key.end + 1 or node.start == key.start:
        return node
    text = Node("scalar", node.line, node.start, node.end, f"{{{key.value}}}", style='"')
    text.shared = node.shared
    return text


def slots(node: Node, shape: Collection) -> list[Slot]:
    if isinstance(shape, Names) and shape.side:
        return _tag_slots(node, shape)
    if not isinstance(shape, Records):
        if shape.sentences:
            node = braced(node)
        return _find_slots(node, shape, record=None)
    if node.read_as[0] is not shape:
        node.read_as = shape, _record_slots(node, shape)
    return list(node.read_as[1])


def weaknesses_among(node: Node, shape: Shape) -> list[Slot]:
    """Return the members of a list of power tags that are marked as weaknesses."""
    if not isinstance(shape, Names) or shape.side != "powers" or node.kind != "list":
        return []
    return list(filter(_is_marked_weakness, _list_slots(node, shape, record=None)))


def side_in(slot: Slot, record: Record = DESCRIBED) -> Side | None:
    """Return the key that gives a side to the tag or status in `slot`. A plain one comes first."""
    if slot.body is None:
        return None
    unknown = [pair for pair in slot.body.pairs if fold(pair[0].value) not in record.keys]
    sides = [side for side in map(_side_of_pair, unknown) if side]
    return max(sides, key=lambda side: (side.is_weakness, side.is_plain), default=None)


def scratch_switches(slot: Slot) -> list[Pair]:
    """Return the pairs of a tag's mapping that say whether it is scratched: `burned: true`."""
    if slot.body is None:
        return []
    pairs = [pair for pair in slot.body.pairs if _switch_name(pair[0]) in _SCRATCH_KEYS]
    return [pair for pair in pairs if pair[1].value.lower() in YES + NO]


def is_on(switch: Pair) -> bool:
    return switch[1].value.lower() in YES


def scratchable_slots(node: Node, shape: Shape) -> list[Slot]:
    """Return the slot of each tag inside a value, other than the weaknesses."""
    found = []
    with suppress(SheetError):  # The reader reports what cannot be read.
        if isinstance(shape, Names) and shape.side not in (None, "weaknesses"):
            found = slots(node, shape)
        elif isinstance(shape, Record) and node.kind == "map":
            for key, (_, value) in known_pairs(node, shape).items():
                found += scratchable_slots(value, shape.fields[key])
        elif isinstance(shape, Record) and shape.short:
            found = scratchable_slots(node, shape.fields[shape.short])
        elif isinstance(shape, Records):
            for body in filter(None, (slot.body for slot in slots(node, shape))):
                found += scratchable_slots(body, shape.record)
    return found


def scratched_in_place(root: Node, sheet: Record) -> list[str]:
    """Return the tags of a sheet that have `scratched: true` in their own mappings."""
    tags = scratchable_slots(root, sheet)
    return [split_marker(tag.name)[1] for tag in tags if any(map(is_on, scratch_switches(tag)))]


def tier_of_tag(tag: str, shape: Names) -> int | None:
    """Return the tier of a tag that looks like a status, such as `enraged-3`, or else None."""
    if not shape.is_status or not tag.endswith(tuple("123456")):
        return None
    name, tier = split_tier(split_sign(tag)[1])
    # In a backpack, `torch-2` is more likely a count.
    if shape.bundles or not tier or tier > shapes.TOP_TIER:
        return None
    if shape.is_status(name) or re.search(_DASHED_ENDING, tag):
        return tier
    return None


def scalar(text: str, shape: Shape, called: str, line: int) -> Any:
    if isinstance(shape, shapes.Number):
        if fold(text) in shape.nothing:
            return None
        return _parse_number(text, shape, called, line)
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
    if sign and re.fullmatch("[0-9]{1,9}", digits) and int(digits) <= shape.high:
        return shapes.Signed(sign + digits)
    return None


def negative_limits(data: Data, nodes: Mapping[Entry, Node]) -> Iterator[tuple[int, str]]:
    """Yield a line and an error for each negative limit, unless the sheet is plainly an add-on."""
    if data["template"] or isinstance(data.get("rating"), shapes.Signed):
        return
    for limit in data.get("limits", ()):
        name = limit["name"]
        tier = limit["tier"]
        if tier and tier < 0 and fold(name) != shapes.EACH:
            usual = f"the tier of '{name}' is a whole number from 1 to 6 or 'immune', not '{tier}'."
            yield nodes["limits", name].line, f"{usual} For an add-on, add 'template: true'."


def marks_in(slot: Slot, shape: Tracks) -> tuple[str, str, list[int]]:
    """Return the sign, the name and the tiers of the status in `slot`."""
    line = slot.label.line
    sign, name = split_sign(slot.name)
    side = side_in(slot, shape.record)
    if not sign and side and side.is_plain:
        sign = side.sign
    typed = []
    if node := tiers_node(slot, shape):
        typed = [each.name for each in slots(node, Names())]
    else:
        name, tier = _split_bare_status(name, shape)
        if tier is not None:
            typed = [str(tier)]
        elif slot.holder.kind == "map":
            return sign, name, []
    if not name or not typed:
        raise SheetError(line, f"'{slot.name}' needs a name and a tier, as in 'wounded-2'.")
    tier_shape = shape.record.fields["tier"]
    assert isinstance(tier_shape, shapes.Number)
    called = f"the tier of '{name}'"
    return sign, name, [_parse_number(each, tier_shape, called, line) for each in typed]


def tiers_node(slot: Slot, shape: Tracks) -> Node | None:
    if slot.body is None or slot.body.kind != "map":
        return slot.body
    return known_value(slot.body, shape.record, "tier")


def _tag_slots(node: Node, shape: Names) -> list[Slot]:
    """Return the slots of a list of tags. A tag marked as a weakness moves, or gets its sign."""
    found = []
    for slot in _find_slots(node, shape, record=None):
        if shape.side in ("weaknesses", "helpful") or not _is_marked_weakness(slot):
            found.append(slot)
        elif shape.side == "signed":
            found.append(slot._replace(name=f"-{slot.name}"))
    return found


def _is_marked_weakness(slot: Slot) -> bool:
    """Return whether a tag has `type: weakness` or the like, and no sign that overrules it."""
    side = side_in(slot)
    return bool(side and side.is_weakness and not split_marker(slot.name)[0])


def _side_of_pair(pair: Pair) -> Side | None:
    key = _switch_name(pair[0])
    value = tidy(pair[1].value).lower()
    if key in SIDES and value in YES + NO:
        if key in ("weakness", "flaw") and value in NO:
            return None
        return Side(pair, key, good=SIDES[key] == is_on(pair), is_plain=True)
    is_plain = key in _SIDE_KEYS
    sign, rest = split_sign(value)
    if sign and (not rest or rest[0].isdigit()):
        return Side(pair, sign, good=sign == "+", is_plain=is_plain)
    said = [word for word in words(value) if word not in ("tag", "status")]
    if said and said[0] in SIDES and (len(said) == 1 or key == "effect"):
        return Side(pair, said[0], good=SIDES[said[0]], is_plain=is_plain)
    return None


def _switch_name(key: Node) -> str:
    """Return a folded key without its `is`: `is_burned` and `isBurned` both give `burned`."""
    return fold(key.value).removeprefix("is").strip()


def _check_repeated_key(key: Node, first: Node, shape: Shape) -> None:
    """Refuse a second key for one value, unless one of the two may be the user's own key."""
    if shape.is_new:
        return
    if fold(first.value) == fold(key.value) or not isinstance(shape, Name | Prose):
        raise duplicate(key, first)


def _record_slots(node: Node, shape: Records) -> list[Slot]:
    record = shape.record
    found = _find_slots(node, shape, record)
    if record.short and record.fields[record.short].sentences:
        for place, slot in enumerate(found):
            if slot.body:
                found[place] = slot._replace(body=braced(slot.body))
    if shape.own_names:
        for place, slot in enumerate(found):
            own = slot.body and _stated_name(slot.body, record)
            if own and own is not slot.label:
                found[place] = slot._replace(name=tidy(own.value), label=own)
    return found


def _find_slots(node: Node, shape: Collection, record: Record | None) -> list[Slot]:
    if node.kind == "scalar":
        names = pieces(node, shape)
        return [Slot(name, node, None, node, place) for place, name in enumerate(names)]
    if node.kind == "list":
        return _list_slots(node, shape, record)
    if record is None:
        raise SheetError(node.line, "expected a list of names, such as [one, two].")
    if _is_single_record(node, shape, record):
        return _slots_of_mapping(node, record, holder=node, place=-1)
    return _keyed_slots(node)


def _is_single_record(node: Node, shape: Collection, record: Record) -> bool:
    """Return whether a mapping holds the fields of one record, and not a member under each key."""
    keys = []
    for typed_key, _ in node.pairs:
        key = record.keys.get(fold(typed_key.value))
        if key and not record.fields[key].is_new:
            keys.append(key)
    # In a collection usually written as a mapping, `name` may be a member, such as a limit.
    if isinstance(shape, Records) and shape.keyed:
        return "name" in keys and len(keys) > 1 and len(keys) == len(node.pairs)
    return bool(keys)


def _list_slots(node: Node, shape: Collection, record: Record | None) -> list[Slot]:
    found = []
    for place, item in enumerate(node.children):
        if shape.sentences:
            item = braced(item)
        if item.rows and item.plain and any(row.startswith("-") for row in item.rows[1:]):
            raise SheetError(item.line, _RUN_TOGETHER)
        if item.kind == "scalar":
            names = _names_in_item(item.value, item.style, shape)
            neighbours = names if len(names) > 1 else ()
            for name in names:
                found.append(Slot(name, item, None, node, place, neighbours))
        elif not record and (described := _stated_name(item, DESCRIBED)):
            found.append(Slot(tidy(described.value), described, item, node, place))
        elif isinstance(shape, Names) and shape.bundles and _is_bundle(item):
            found.append(_keyed_slots(item)[0]._replace(holder=node, place=place))
        elif item.kind == "map" and record:
            found += _slots_of_mapping(item, record, node, place)
        else:
            raise SheetError(
                item.line, "expected text here. Put quotes around it if it has : [ { or -."
            )
    return found


@lru_cache(maxsize=1024)
def _names_in_item(text: str, style: str, shape: Collection) -> tuple[str, ...]:
    if not text.strip() or (not style and (text.strip() == "~" or shapes.is_nothing(text))):
        return ()
    if isinstance(shape, Records) and shape.tiered and (parts := shapes.split_item(text)):
        return tuple(parts)
    # Inside straight quotes, a bullet or a curly quote is part of the name.
    if shape.sentences or style in ("'", '"'):
        return (tidy(text),)
    return (shapes.unmarked(text),)


def _stated_name(item: Node, record: Record) -> Node | None:
    """Return the name node of an item such as `{name: old lantern, description: ...}`, or None."""
    name = known_value(item, record, "name")
    if name and name.kind == "scalar" and not name.blank:
        return name
    return None


def _is_bundle(item: Node) -> bool:
    return len(item.pairs) == 1 and item.pairs[0][1].kind == "list"


def _slots_of_mapping(item: Node, record: Record, holder: Node, place: int) -> list[Slot]:
    known = known_pairs(item, record)
    if "name" in known:
        _, name = known["name"]
        if name.kind == "scalar":
            return [Slot(tidy(name.value), name, item, holder, place)]
    if any(not record.fields[key].is_new for key in known):
        raise SheetError(item.line, "this item has no name. Start it with 'name: ...'.")
    inner = _keyed_slots(item)
    if len(inner) == 1:
        return [inner[0]._replace(holder=holder, place=place)]
    return inner


def _keyed_slots(node: Node) -> list[Slot]:
    found = []
    for place, (key, value) in enumerate(node.pairs):
        body = None if value.empty else value
        found.append(Slot(tidy(key.value), key, body, node, place))
    return found


def _parse_number(text: str, shape: shapes.Number, called: str, line: int) -> int:
    sign, digits = split_sign(text)
    if re.fullmatch(_WHOLE_NUMBER, digits):
        number = int(sign + digits.partition(".")[0])
        if shape.low <= number <= shape.high:
            return number
    allowed = f"from {shape.low:,} to {shape.high:,}"
    if shape.nothing:
        allowed += f" or '{shape.nothing[0]}'"
    raise SheetError(line, f"{called} is a whole number {allowed}, not '{text}'.")


def _split_bare_status(text: str, shape: Tracks) -> tuple[str, int | None]:
    """Return the name and the tier of a status that is written as one text, such as `hurt-2`."""
    bare = shape.bare(text)
    if "tier" in bare:
        return bare["name"], bare["tier"]
    return split_tier(text)
