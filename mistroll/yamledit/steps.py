"""The search for the next splice that brings one entry of a sheet closer to its new value."""

import re
from collections import Counter
from typing import Any, NamedTuple

from mistroll.model.shapes import (
    Bundle,
    Collection,
    Data,
    Names,
    Number,
    Quoted,
    Record,
    Records,
    Shape,
    Tracks,
    has_parts,
    is_nothing,
    split,
    stack,
)
from mistroll.model.sheet import Entry, name_of
from mistroll.names import fold, split_marker, split_sign, tidy
from mistroll.yamledit.layout import (
    NO,
    YES,
    Pair,
    Slot,
    braced,
    is_on,
    known_pairs,
    known_value,
    marks_in,
    pieces,
    scratch_switches,
    scratchable_slots,
    side_in,
    slots,
    tier_of_tag,
    tiers_node,
    weaknesses_among,
)
from mistroll.yamledit.splices import Source, Splice, is_plain, render
from mistroll.yamledit.text import SheetError
from mistroll.yamledit.tree import Node

_OPPOSITE = dict(zip(YES + NO, NO + YES, strict=True))

# The line break before each indented line.
_BREAK_BEFORE_INDENT = r"(\r\n?|\n)(?= )"
# The space or long dash before a status's tier, as in `hurt 2`.
_TIER_SEPARATOR = r"([ –—])\d+$"


class Without(set[str]):
    """The folded names to remove from a list, passed in place of the list's new value."""


class _Mark(NamedTuple):
    tier: int
    slot: Slot
    place: int  # the mark's index among the tiers in `slot`


class Step:
    """A search for the next splice. The result is None once the entry has its new value."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def in_record(self, node: Node, record: Record, entry: Entry, value: Any) -> Splice | None:
        _check_own(node)
        key = entry[0]
        rest = entry[1:]
        shape = record.fields[key]
        if key in ("scratched", "weaknesses") and isinstance(shape, Names):
            splice, value = self._among_tags(node, record, entry, value)
            if splice:
                return splice
            if isinstance(value, Without):
                rest = ()
        pair = known_pairs(node, record).get(key)
        if pair is None:
            return self._set_first_value(node, key, None, _first_value(shape, rest, value))
        if pair in node.inherited:
            _check_own(*node.children[1::2])
            for child in node.children:
                _check_own(*child.children)
        _, held = pair
        if held.empty:
            _check_own(held)
            return self._set_first_value(node, key, held, _first_value(shape, rest, value))
        has_word_for_none = isinstance(shape, Number) and shape.nothing
        if value is None and not rest and not has_word_for_none:
            return self.source.remove(node, node.pairs.index(pair))
        return self._in_value(held, shape, rest, value)

    def _among_tags(
        self, node: Node, record: Record, entry: Entry, value: Any
    ) -> tuple[Splice | None, Any]:
        """Edit the members of `scratched` or `weaknesses` that are written as a tag's own key.

        Return the next splice, and the part of the value that is left for the list itself.
        """
        names = value if isinstance(value, Without) else set(map(fold, entry[1:]))
        copies = [] if isinstance(value, Without) else list(value or ())
        if entry[0] == "scratched":
            return self._in_switches(node, record, names, copies, value)
        tags = known_value(node, record, "tags")
        marked = weaknesses_among(tags, record.fields["tags"]) if tags else []
        for slot in marked:
            if fold(slot.name) not in names:
                continue
            if copies and fold(copies[0]) not in names:
                return _rename_member(self.source, slot, Names(), copies[0]), value
            if slot.name not in copies:
                return _remove_member(self.source, slot, Names()), value
            copies.remove(slot.name)
        if isinstance(value, Without) or not value:
            return None, value
        is_renamed = fold(value[0]) not in names and any(each.name == value[0] for each in marked)
        if is_renamed or not copies:
            return None, Without(names)
        return None, copies

    def _in_switches(
        self, root: Node, record: Record, names: set[str], copies: list[str], value: Any
    ) -> tuple[Splice | None, Any]:
        """Turn the `scratched` key in the mapping of each named tag on or off."""
        wanted = set(map(fold, copies))
        listed = known_value(root, record, "scratched")
        in_list = {fold(slot.name) for slot in slots(listed, Names())} if listed else set()
        is_switched = False
        for slot in scratchable_slots(root, record):
            name = fold(split_marker(slot.name)[1])
            switches = scratch_switches(slot)
            if name in wanted and switches and not names & in_list:
                is_switched = True
                if not any(map(is_on, switches)):
                    return _flip(self.source, slot, switches[0]), value
            elif name in names - wanted:
                for switch in filter(is_on, switches):
                    return _flip(self.source, slot, switch), value
        return None, Without(names) if is_switched else value

    def _set_first_value(
        self, holder: Node, key: str, empty: Node | None, value: Any
    ) -> Splice | None:
        if value is None:
            return None
        return self.source.set_value(holder, key, empty, value)

    def _in_value(self, node: Node, shape: Shape, rest: Entry, value: Any) -> Splice | None:
        _check_own(node)
        if isinstance(shape, Collection) and shape.sentences:
            node = braced(node)
        if isinstance(value, Without) and isinstance(shape, Collection) and not rest:
            return self._remove_names(node, shape, value)
        if isinstance(shape, Record):
            return self.in_record(node, shape, rest, value)
        if isinstance(shape, Tracks):
            return _in_tracks(self.source, node, shape, rest[0], value)
        if isinstance(shape, Records):
            return self._in_records(node, shape, rest, value)
        if isinstance(shape, Names):
            return self._in_names(node, shape, rest[0], value)
        if isinstance(shape, Number) and value is None:
            value = shape.nothing[0]
        return _set_scalar(self.source, node, value)

    def _remove_names(self, node: Node, shape: Collection, names: set[str]) -> Splice | None:
        to_remove = [slot for slot in slots(node, shape) if _folded_name(slot, shape) in names]
        if not to_remove:
            return None
        if node.kind == "scalar":
            _check_own(node)
            gone = {slot.place for slot in to_remove}
            kept = [name for place, name in enumerate(pieces(node, shape)) if place not in gone]
            return _rejoin(self.source, node, shape, kept)
        return self.source.together(_remove_member(self.source, slot, shape) for slot in to_remove)

    def _in_names(self, node: Node, shape: Names, name: str, copies: list[str]) -> Splice | None:
        """Return a splice towards `copies` of `name`. A differently named copy is a rename."""
        if copies and fold(copies[0]) != fold(name):
            old = _find_member(node, shape, name)
            if old is None:
                return None
            return _rename_member(self.source, old, shape, copies[0])
        missing = Counter(copies)
        for slot in slots(node, shape):
            if fold(slot.name) == fold(name):
                if not missing[slot.name]:
                    return _remove_member(self.source, slot, shape)
                missing[slot.name] -= 1
        absent = next(missing.elements(), None)
        if not absent:
            return None
        return _add_member(self.source, node, shape, absent)

    def _in_records(self, node: Node, shape: Records, entry: Entry, value: Any) -> Splice | None:
        name = entry[0]
        rest = entry[1:]
        slot = _find_member(node, shape, name)
        if rest == ("name",) and not (slot and _has_fields_in_name(slot, shape)):
            if slot is None or slot.name == value:
                return None
            return _rename_member(self.source, slot, shape, value)
        if slot is None:
            if not value:
                return None
            return self._add_record(node, shape, shape.typed(value))
        _check_own(slot.holder, slot.body)
        if not rest:
            return None
        if slot.body and slot.body.kind == "map":
            return self.in_record(slot.body, shape.record, rest, value)
        short = shape.record.short
        if slot.body and short:
            if rest[0] == short:
                return self._in_value(slot.body, shape.record.fields[short], rest[1:], value)
            return self._nest_under_key(slot.body, short, shape.record.fields[short])
        return self._expand_bare_name(slot, shape)

    def _nest_under_key(self, body: Node, key: str, shape: Shape) -> Splice:
        """Put a shorthand value under its implied key, so that other keys can be added."""
        if body.kind == "list" and not body.style:
            return self.source.nest_block(body, key)
        typed = self.source.text[body.start : body.end]
        if body.kind == "scalar" and isinstance(shape, Collection):
            return self.source.replace(body, f"{{{key}: {render(pieces(body, shape))}}}")
        return Splice(body.start, typed, f"{{{key}: {typed}}}")

    def _expand_bare_name(self, slot: Slot, shape: Records) -> Splice:
        """Return a splice towards turning a bare name into a mapping, which can take keys."""
        if slot.neighbours:
            return self.source.split_item(slot.holder, slot.label, slot.neighbours)
        if slot.holder.kind == "scalar":
            return self.source.replace(slot.holder, render(pieces(slot.holder, shape)))
        record = shape.typed(shape.record.blank() | shape.bare(slot.name))
        if slot.holder.kind != "map":
            return self.source.replace(slot.holder.children[slot.place], render(record))
        name = record.pop("name")
        body = slot.holder.pairs[slot.place][1]
        if name == slot.name:
            return self.source.replace(body, render(record))
        whole = self.source.text[slot.label.start : max(slot.label.end, body.end)]
        return Splice(slot.label.start, whole, f"{render(name)}: {render(record)}")

    def _add_record(self, node: Node, shape: Records, record: Data) -> Splice:
        if node.kind == "scalar":
            return self.source.replace(node, render(pieces(node, shape)))
        if node.kind == "list":
            return self.source.add_item(node, record)
        return _add_keyed(self.source, node, shape, name_of(record), shape.body(record))


def _check_own(*nodes: Node | None) -> None:
    """Refuse to edit a node that is shared through a YAML alias."""
    for node in nodes:
        if node and node.shared:
            message = "this value is shared through an alias, so an edit would change others too."
            raise SheetError(node.line, f"{message} Write it out in full.")


def _set_scalar(source: Source, node: Node, value: Any) -> Splice | None:
    if isinstance(value, bool):
        now = tidy(node.value).lower()
        spellings = YES if value else NO
        if now in spellings:
            return None
        return source.replace(node, _OPPOSITE[now])
    if tidy(node.value) == str(value):
        return None
    if node.style:
        return source.replace(node, render(str(value), node.style))
    return source.replace(node, render(value))


def _flip(source: Source, slot: Slot, switch: Pair) -> Splice | None:
    _check_own_pair(slot, switch)
    return _set_scalar(source, switch[1], not is_on(switch))


def _check_own_pair(slot: Slot, pair: Pair) -> None:
    """Refuse to edit a pair of a member's mapping that comes through an alias or a merge key."""
    _check_own(slot.holder, slot.body, pair[1])
    if slot.body and pair in slot.body.inherited:
        _check_own(*slot.body.children)
        raise unsafe_edit_error(slot.body.line)


def with_quotes(value: Any, shape: Shape) -> Any:
    """Return a value with quotes for each new tag that would count as a status without them."""
    if isinstance(shape, Names) and isinstance(value, list):
        return [_tag_with_quotes(name, shape) for name in value]
    if isinstance(shape, Record) and isinstance(value, dict):
        known = shape.fields
        return {key: with_quotes(each, known.get(key, shape)) for key, each in value.items()}
    return value


def _tag_with_quotes(name: str, shape: Names) -> str:
    if tier_of_tag(name, shape) and not (isinstance(name, Bundle) and name.tier):
        return Quoted(name)
    return name


def _add_member(source: Source, node: Node, shape: Collection, name: str) -> Splice:
    if node.kind == "scalar":
        return _rejoin(source, node, shape, [*pieces(node, shape), name])
    return source.add_item(node, name)


def _rename_member(source: Source, slot: Slot, shape: Collection, name: str) -> Splice:
    _check_own(slot.holder, slot.label)
    if slot.neighbours:
        return source.split_item(slot.holder, slot.label, slot.neighbours)
    if slot.holder.kind != "scalar":
        return source.replace(slot.label, render(name, slot.label.style))
    names = pieces(slot.holder, shape)
    names[slot.place] = name
    return _rejoin(source, slot.holder, shape, names)


def _remove_member(source: Source, slot: Slot, shape: Collection) -> Splice:
    _check_own(slot.holder, slot.label, slot.body)
    if slot.neighbours:
        return source.split_item(slot.holder, slot.label, slot.neighbours)
    if slot.place < 0:
        return _as_list(source, slot.holder)
    if slot.holder.kind != "scalar":
        if slot.holder.kind == "map" and slot.place >= len(slot.holder.children) // 2:
            _check_own(*slot.holder.children)
        return source.remove(slot.holder, slot.place)
    names = pieces(slot.holder, shape)
    del names[slot.place]
    return _rejoin(source, slot.holder, shape, names)


def _rejoin(source: Source, node: Node, shape: Collection, names: list[str]) -> Splice:
    """Replace a scalar with `names`: as `a, b` if that reads back correctly, or else as a list."""
    if len(names) == 1 and node.quoted:
        return source.replace(node, render(names[0], node.style))
    if node.quoted:
        names = with_quotes(names, shape)
    tiered = isinstance(shape, Records) and shape.tiered
    joined = ", ".join(names)
    reads_back = split(joined, tiered=tiered) == names and not is_nothing(joined)
    suits_commas = node.plain and (len(names) == 1 or len(pieces(node, shape)) > 1)
    all_plain = all(is_plain(name) and "(" not in name and not has_parts(name) for name in names)
    if names and suits_commas and all_plain and reads_back:
        return source.replace(node, joined)
    return source.replace(node, render(names))


def _add_keyed(source: Source, node: Node, shape: Records, name: str, body: Any) -> Splice:
    if any(slot.place < 0 for slot in slots(node, shape)):
        return _as_list(source, node)
    return source.set_value(node, name, None, body)


def _status_text(sign: str, name: str, tier: int, like: str = "") -> str:
    """Format a status, separating the name and the tier as the neighbouring status `like` does."""
    found = re.search(_TIER_SEPARATOR, like)
    separator = found[1] if found else "-"
    return f"{sign}{name}{separator}{tier}"


def _in_tracks(source: Source, node: Node, shape: Tracks, name: str, track: Data) -> Splice | None:
    """Return the next splice for a status. Marks keep their order, to stay by their comments."""
    typed = []
    signs = []
    for slot in slots(node, shape):
        sign, label, tiers = marks_in(slot, shape)
        if tiers and fold(label) == fold(name):
            typed += [_Mark(tier, slot, place) for place, tier in enumerate(tiers)]
            signs.append((slot, sign))
    typed.sort(key=lambda mark: mark.tier)
    wanted = track["marks"]
    current = stack([], *(mark.tier for mark in typed))
    if len(typed) > len(wanted):
        return _move_mark(source, typed[0], None, shape)
    if not set(current) <= set(wanted):
        mark, tier = _next_move(typed, wanted)
        return _move_mark(source, mark, tier, shape)
    if missing := [tier for tier in wanted if tier not in current]:
        return _add_marks(source, node, shape, track, missing, [mark.slot for mark in typed])
    return _correct_sign(source, signs, track["sign"], shape)


def _as_list(source: Source, node: Node) -> Splice:
    """Convert a single record that was typed in place of a list into a list of one item."""
    typed = source.text[node.start : node.end]
    if node.style:
        return Splice(node.start, typed, f"[{typed}]")
    indented = re.sub(_BREAK_BEFORE_INDENT, r"\1  ", typed)
    return Splice(node.start, typed, f"- {indented}")


def _next_move(typed: list[_Mark], wanted: list[int]) -> tuple[_Mark, int]:
    """Return the lowest mark that must fall, or else the highest that must rise, and its tier."""
    highest = wanted[len(wanted) - len(typed) :]
    moves = list(zip(typed, highest, strict=True))
    falling = [(mark, tier) for mark, tier in moves if mark.tier > tier]
    if falling:
        return falling[0]
    rising = [(mark, tier) for mark, tier in moves if mark.tier < tier]
    return rising[-1]


def _correct_sign(
    source: Source, signs: list[tuple[Slot, str]], wanted: str, shape: Tracks
) -> Splice | None:
    """Return a splice towards the wanted sign. `signs` has each slot of a status, with its sign."""
    wrong = [slot for slot, sign in signs if sign not in ("", wanted)]
    if wrong:
        slot = wrong[0]
    elif all(sign != wanted for _, sign in signs):
        slot, _ = signs[0]
    else:
        return None
    side = side_in(slot, shape.record)
    if slot.body and side and side.is_plain and side.sign != wanted:
        _check_own_pair(slot, side.pair)
        return source.remove(slot.body, slot.body.pairs.index(side.pair))
    _, name = split_sign(slot.name)
    return _rename_member(source, slot, shape, wanted + name)


def _move_mark(source: Source, mark: _Mark, tier: int | None, shape: Tracks) -> Splice | None:
    """Move a mark to `tier`, or remove the mark if `tier` is None."""
    node = tiers_node(mark.slot, shape)
    numbers = slots(node, Names()) if node else []
    if tier is None:
        if len(numbers) > 1:
            return _remove_member(source, numbers[mark.place], Names())
        return _remove_member(source, mark.slot, shape)
    if node is None:
        sign, name, _ = marks_in(mark.slot, shape)
        moved = _status_text(sign, name, tier, like=mark.slot.name)
        return _rename_member(source, mark.slot, shape, moved)
    _check_own(mark.slot.holder, mark.slot.body, node, numbers[mark.place].label)
    if node.kind == "scalar" and len(numbers) > 1:
        return _rename_member(source, numbers[mark.place], Names(), str(tier))
    return _set_scalar(source, numbers[mark.place].label, tier)


def _add_marks(
    source: Source, node: Node, shape: Tracks, track: Data, missing: list[int], matches: list[Slot]
) -> Splice:
    for slot in matches:
        if held := tiers_node(slot, shape):
            _check_own(slot.holder, slot.body, held)
            if held.kind == "list":
                return source.add_item(held, missing[0])
            _, _, tiers = marks_in(slot, shape)
            return source.replace(held, render(sorted(tiers + missing)))
    label = track["sign"] + track["name"]
    marks = missing if len(missing) > 1 else missing[0]
    typed = slots(node, shape)
    for slot in typed:
        if slot.holder.kind == "map" and not slot.body and fold(slot.name) == fold(label):
            return _remove_member(source, slot, shape)  # An empty `hurt:` would be a duplicate key.
    if node.kind == "map":
        return _add_keyed(source, node, shape, label, marks)
    like = ""
    if typed:
        neighbour = (matches or typed)[-1]
        if neighbour.body and neighbour.body.kind != "map":
            return source.add_item(node, {label: marks})
        like = neighbour.name
    return _add_member(source, node, shape, _status_text("", label, missing[0], like))


def _first_value(shape: Shape, rest: Entry, value: Any) -> Any:
    """Return what to write under a key that has no value yet, or None to write nothing."""
    if value is None or isinstance(value, Without):
        return None
    if isinstance(shape, Tracks):
        return [_status_text(value["sign"], value["name"], mark) for mark in value["marks"]]
    if isinstance(shape, Records):
        if shape.keyed:
            return {}
        return [shape.typed(value)]
    if isinstance(shape, Record):
        return {rest[0]: value}
    return value


def _find_member(node: Node, shape: Collection, name: str) -> Slot | None:
    for slot in slots(node, shape):
        if _folded_name(slot, shape) == fold(name):
            return slot
    return None


def _folded_name(slot: Slot, shape: Collection) -> str | None:
    """Return the folded name of the member in `slot`, or None for a status with no marks."""
    if isinstance(shape, Tracks):
        _, name, tiers = marks_in(slot, shape)
        return fold(name) if tiers else None
    if isinstance(shape, Records) and slot.body is None:
        return fold(shape.bare(slot.name)["name"])
    return fold(slot.name)


def _has_fields_in_name(slot: Slot, shape: Records) -> bool:
    """Return whether a record is one text that has more than a name, such as `harm-4`."""
    return slot.body is None and len(shape.bare(slot.name)) > 1


def unsafe_edit_error(line: int) -> SheetError:
    message = (
        "the way this is written cannot be edited safely. Rewrite it as a plain list or value."
    )
    return SheetError(line, message)
