"""Changes the entries of a sheet in its own text, and leaves every other byte alone.

An edit is a series of small steps. Each one looks at the tree, makes one splice towards the value
that is wanted, and parses again. The result is read back, and must mean exactly what was asked.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from mistroll.model.shapes import (
    Collection,
    Data,
    Names,
    Number,
    Record,
    Records,
    Shape,
    Tracks,
    stack,
)
from mistroll.model.sheet import Entry, Sheet, name_of
from mistroll.names import fold, split_sign, tidy
from mistroll.yamledit.layout import Slot, braced, is_prose, known_pairs, pieces, slots
from mistroll.yamledit.reader import Reading, read_tree
from mistroll.yamledit.scalars import NO, YES, marks_in, tiers_node
from mistroll.yamledit.separators import is_nothing, split
from mistroll.yamledit.splices import Source, Splice, is_plain, render
from mistroll.yamledit.text import SHEET_LIMIT, SheetError, check_size, line_at
from mistroll.yamledit.tree import Node, parse

MOST_STEPS = 200

_OPPOSITE = dict(zip(YES + NO, NO + YES, strict=True))

Values = Sequence[tuple[Entry, Any]]


def edit(reading: Reading, values: Values) -> tuple[Reading, list[Splice]]:
    """The sheet with each entry at its new value, and the splices that led there."""
    text, made = reading.text.content, list[Splice]()
    root = reading.root
    for kept in reading.left_alone:
        if any(entry[: len(kept)] == kept for entry, _ in values):
            message = f"'{kept[-1]}' holds something of your own, which is never overwritten."
            raise SheetError(reading.nodes[kept].line, f"{message} Rename that key first.")
    wanted = reading.model.detached(reading.data)
    for entry, value in _removals_together(wanted, values):
        if isinstance(value, _Without):
            wanted = wanted.changed_in(entry, dict.fromkeys(value.names))
        else:
            wanted = wanted.changed(entry, value)
        for _ in range(MOST_STEPS):
            splice = _Step(Source(text, root)).in_record(root, reading.model.shape, entry, value)
            if splice is None:
                break
            made.append(splice.anchored(text))
            text = splice.apply(text)
            try:
                root = parse(text)
            except SheetError:
                raise _unsafe(line_at(text, splice.start)) from None
    edited = read_tree(reading.text._replace(content=text), root, reading.model.kind)
    if any(each.fatal for each in edited.problems) or not same(edited.data, wanted.data):
        raise _unsafe(line_at(text, made[-1].start) if made else 1)
    try:
        check_size(len(edited.text.encode()), SHEET_LIMIT)
    except UnicodeEncodeError as error:
        message = f"this file's encoding has no '{text[error.start]}'. Save it as UTF-8 first."
        raise SheetError(line_at(text, error.start), message) from None
    return edited, made


class _Without(NamedTuple):
    """As the value of a list: that list without these names, which are folded."""

    names: set[str]


def _removals_together(sheet: Sheet, values: Values) -> Iterator[tuple[Entry, Any]]:
    """Names that leave one list go in one splice, so that clearing it is not a parse for each."""

    def list_left(pair: tuple[Entry, Any]) -> Entry | None:
        holder = pair[0][:-1]
        leaves = pair[1] is None and isinstance(sheet.shape.at(holder), Collection)
        return holder if leaves else None

    for holder, group in groupby(values, list_left):
        pairs = list(group)
        yield from [(holder, _Without({fold(e[-1]) for e, _ in pairs}))] if holder else pairs


def same(one: Any, other: Any) -> bool:
    """Whether two values mean the same, whatever the order of lists and the case of names."""
    return bool(one == other or _meaning(one) == _meaning(other))


def _meaning(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted((key, repr(_meaning(each))) for key, each in value.items())
    if isinstance(value, list):
        return sorted(repr(_meaning(each)) for each in value)
    return (split_sign(value)[0], fold(value)) if isinstance(value, str) else value


def _unsafe(line: int) -> SheetError:
    message = (
        "the way this is written cannot be edited safely. Rewrite it as a plain list or value."
    )
    return SheetError(line, message)


def _own(*nodes: Node | None) -> None:
    for node in nodes:
        if node and node.shared:
            message = "this value is shared through an alias, so an edit would change others too."
            raise SheetError(node.line, f"{message} Write it out in full.")


def _status_text(sign: str, name: str, tier: int, like: str = "") -> str:
    """`like` is a neighbour, whose way of setting off the tier is followed."""
    joint = re.search(r"([ –—])\d+$", like)
    return f"{sign}{name}{joint[1] if joint else '-'}{tier}"


class _Mark(NamedTuple):
    tier: int
    slot: Slot
    place: int  # among the tiers that the slot has


class _Step:
    """Finds the next splice towards a value, or None when the entry has it."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def in_record(self, node: Node, record: Record, entry: Entry, value: Any) -> Splice | None:
        _own(node)
        key, rest = entry[0], entry[1:]
        shape, pair = record.fields[key], known_pairs(node, record).get(key)
        if pair in node.inherited:
            _own(*node.children[1::2], *(each for held in node.children for each in held.children))
        if pair is None or pair[1].empty:
            _own(pair and pair[1])
            first = self._first_value(shape, rest, value)
            if first is None:
                return None
            return self.source.set_value(node, key, pair[1] if pair else None, first)
        if value is None and not rest and not (isinstance(shape, Number) and shape.nothing):
            return self.source.remove(node, node.pairs.index(pair))
        return self._in_value(pair[1], shape, rest, value)

    def _in_value(self, node: Node, shape: Shape, rest: Entry, value: Any) -> Splice | None:
        _own(node)
        if isinstance(value, _Without) and isinstance(shape, Collection) and not rest:
            return self._without(braced(node) if is_prose(shape) else node, shape, value.names)
        if isinstance(shape, Record):
            return self.in_record(node, shape, rest, value)
        if isinstance(shape, Tracks):
            return self._in_tracks(node, shape, rest[0], value)
        if isinstance(shape, Records):
            return self._in_records(node, shape, rest, value)
        if isinstance(shape, Names):
            return self._in_names(braced(node) if shape.sentences else node, shape, rest[0], value)
        if isinstance(shape, Number) and value is None:
            value = shape.nothing[0]
        return self._scalar(node, value)

    def _first_value(self, shape: Shape, rest: Entry, value: Any) -> Any:
        if isinstance(value, _Without):
            return None
        if value is None or isinstance(shape, Names):
            return value
        if isinstance(shape, Tracks):
            return [_status_text(value["sign"], value["name"], mark) for mark in value["marks"]]
        if isinstance(shape, Records):
            return {} if shape.keyed else [shape.typed(value)]
        return {rest[0]: value} if isinstance(shape, Record) else value

    def _scalar(self, node: Node, value: Any) -> Splice | None:
        now = tidy(node.value).lower()
        if isinstance(value, bool):
            if now in (YES if value else NO):
                return None
            return self.source.replace(node, _OPPOSITE[now])
        if tidy(node.value) == str(value):
            return None
        written = render(str(value), node.style) if node.style else render(value)
        return self.source.replace(node, written)

    def _without(self, node: Node, shape: Collection, names: set[str]) -> Splice | None:
        going = [slot for slot in slots(node, shape) if self._name(slot, shape) in names]
        if going and node.kind == "scalar":
            _own(node)
            gone = {slot.place for slot in going}
            kept = [name for place, name in enumerate(pieces(node, shape)) if place not in gone]
            return self._rejoin(node, shape, kept)
        return self.source.together(self._remove(slot, shape) for slot in going) if going else None

    def _in_names(self, node: Node, shape: Names, name: str, copies: list[str]) -> Splice | None:
        """A copy under another name takes the place of the old one."""
        missing = Counter(copies)
        if copies and fold(copies[0]) != fold(name):
            old = next((slot for slot in slots(node, shape) if fold(slot.name) == fold(name)), None)
            return self._rename(old, shape, copies[0]) if old else None
        for slot in slots(node, shape):
            if fold(slot.name) == fold(name):
                if not missing[slot.name]:
                    return self._remove(slot, shape)
                missing[slot.name] -= 1
        absent = next(missing.elements(), None)
        return self._add(node, shape, absent) if absent else None

    def _in_records(self, node: Node, shape: Records, entry: Entry, value: Any) -> Splice | None:
        name, rest = entry[0], entry[1:]
        named = (each for each in slots(node, shape) if self._name(each, shape) == fold(name))
        slot = next(named, None)
        if rest == ("name",) and not (
            slot and slot.body is None and shape.bare(slot.name).keys() - {"name"}
        ):
            return self._rename(slot, shape, value) if slot and slot.name != value else None
        if slot is None:
            return self._add_record(node, shape, shape.typed(value)) if value else None
        _own(slot.holder, slot.body)
        if not rest:
            return None
        if slot.body and slot.body.kind == "map":
            return self.in_record(slot.body, shape.record, rest, value)
        short = shape.record.short
        if slot.body and short:
            if rest[0] == short:
                return self._in_value(slot.body, shape.record.fields[short], rest[1:], value)
            return self._nest(slot.body, short, shape.record.fields[short])
        return self._open_up(slot, shape)

    def _name(self, slot: Slot, shape: Collection) -> str | None:
        """The folded name that an entry has for it. A status with no mark is no member."""
        if isinstance(shape, Tracks):
            _, name, tiers = marks_in(slot, shape)
            return fold(name) if tiers else None
        if isinstance(shape, Records) and slot.body is None:
            return fold(shape.bare(slot.name)["name"])
        return fold(slot.name)

    def _nest(self, body: Node, key: str, shape: Shape) -> Splice:
        """Puts a lone value under the key that it stands for, so that others can join it."""
        if body.kind == "list" and not body.style:
            return self.source.nest_block(body, key)
        typed = self.source.text[body.start : body.end]
        if body.kind == "scalar" and isinstance(shape, Collection):
            return self.source.replace(body, f"{{{key}: {render(pieces(body, shape))}}}")
        return Splice(body.start, typed, f"{{{key}: {typed}}}")

    def _open_up(self, slot: Slot, shape: Records) -> Splice:
        """Turns a bare name into a mapping, which can take a key."""
        if slot.neighbours:
            return self.source.split_item(slot.holder, slot.label, slot.neighbours)
        if slot.holder.kind == "scalar":
            return self.source.replace(slot.holder, render(pieces(slot.holder, shape)))
        record = shape.typed(shape.record.blank() | shape.bare(slot.name))
        if slot.holder.kind != "map":
            return self.source.replace(slot.holder.children[slot.place], render(record))
        name, body = record.pop("name"), slot.holder.pairs[slot.place][1]
        if name == slot.name:
            return self.source.replace(body, render(record))
        whole = self.source.text[slot.label.start : max(slot.label.end, body.end)]
        return Splice(slot.label.start, whole, f"{render(name)}: {render(record)}")

    def _add_record(self, node: Node, shape: Records, record: Data) -> Splice:
        if node.kind == "scalar":
            return self.source.replace(node, render(pieces(node, shape)))
        if node.kind == "list":
            return self.source.add_item(node, record)
        return self._add_keyed(node, shape, name_of(record), shape.body(record))

    def _add_keyed(self, node: Node, shape: Records, name: str, body: Any) -> Splice:
        if any(slot.place < 0 for slot in slots(node, shape)):
            return self._as_list(node)
        return self.source.set_value(node, name, None, body)

    def _as_list(self, node: Node) -> Splice:
        """Makes a list of the one record that was typed in place of a list."""
        typed = self.source.text[node.start : node.end]
        listed = f"[{typed}]" if node.style else "- " + re.sub(r"(\r\n?|\n)(?= )", r"\1  ", typed)
        return Splice(node.start, typed, listed)

    def _in_tracks(self, node: Node, shape: Tracks, name: str, track: Data) -> Splice | None:
        """Marks keep their rank as they move, so each stays beside its own comment."""
        read = [(slot, *marks_in(slot, shape)) for slot in slots(node, shape)]
        ours = [(slot, sign, tiers) for slot, sign, its, tiers in read if fold(its) == fold(name)]
        typed = [_Mark(tier, slot, at) for slot, _, tiers in ours for at, tier in enumerate(tiers)]
        typed.sort(key=lambda mark: mark.tier)
        wanted, standing = track["marks"], stack([], *(m.tier for m in typed))
        if len(typed) > len(wanted):
            return self._move_mark(typed[0], None, shape)
        if not set(standing) <= set(wanted):
            pairs = list(zip(typed, wanted[len(wanted) - len(typed) :], strict=True))
            falling = [pair for pair in pairs if pair[0].tier > pair[1]]
            rising = [pair for pair in reversed(pairs) if pair[0].tier < pair[1]]
            mark, tier = (falling + rising)[0]
            return self._move_mark(mark, tier, shape)
        if missing := [mark for mark in wanted if mark not in standing]:
            return self._add_marks(node, shape, track, missing, [mark.slot for mark in typed])
        signs = [(slot, sign) for slot, sign, tiers in ours if tiers]
        wrong = [slot for slot, sign in signs if sign not in ("", track["sign"])]
        if not wrong and all(sign != track["sign"] for _, sign in signs):
            wrong = [signs[0][0]]
        return (
            self._rename(wrong[0], shape, track["sign"] + split_sign(wrong[0].name)[1])
            if wrong
            else None
        )

    def _move_mark(self, mark: _Mark, tier: int | None, shape: Tracks) -> Splice | None:
        """To another tier, or with None off the track."""
        node = tiers_node(mark.slot, shape)
        numbers = slots(node, Names()) if node else []
        if tier is None:
            return (
                self._remove(numbers[mark.place], Names())
                if numbers[1:]
                else self._remove(mark.slot, shape)
            )
        if node is None:
            sign, name, _ = marks_in(mark.slot, shape)
            return self._rename(mark.slot, shape, _status_text(sign, name, tier, mark.slot.name))
        _own(mark.slot.holder, mark.slot.body, node, numbers[mark.place].label)
        if node.kind == "scalar" and numbers[1:]:
            return self._rename(numbers[mark.place], Names(), str(tier))
        return self._scalar(numbers[mark.place].label, tier)

    def _add_marks(
        self, node: Node, shape: Tracks, track: Data, missing: list[int], ours: list[Slot]
    ) -> Splice:
        for slot in ours:
            if held := tiers_node(slot, shape):
                _own(slot.holder, slot.body, held)
                if held.kind == "list":
                    return self.source.add_item(held, missing[0])
                return self.source.replace(held, render(sorted(marks_in(slot, shape)[2] + missing)))
        label, marks = track["sign"] + track["name"], missing if missing[1:] else missing[0]
        typed = slots(node, shape)
        for slot in typed:
            if slot.holder.kind == "map" and not slot.body and fold(slot.name) == fold(label):
                return self._remove(slot, shape)  # An empty `hurt:` would be a duplicate key.
        if node.kind == "map":
            return self._add_keyed(node, shape, label, marks)
        neighbour = next(reversed(ours or typed), None)
        if neighbour and neighbour.body and neighbour.body.kind != "map":
            return self.source.add_item(node, {label: marks})
        like = neighbour.name if neighbour else ""
        return self._add(node, shape, _status_text("", label, missing[0], like))

    def _add(self, node: Node, shape: Collection, name: str) -> Splice:
        if node.kind == "scalar":
            return self._rejoin(node, shape, [*pieces(node, shape), name])
        return self.source.add_item(node, name)

    def _rename(self, slot: Slot, shape: Collection, name: str) -> Splice:
        _own(slot.holder, slot.label)
        if slot.neighbours:
            return self.source.split_item(slot.holder, slot.label, slot.neighbours)
        if slot.holder.kind != "scalar":
            return self.source.replace(slot.label, render(name, slot.label.style))
        names = pieces(slot.holder, shape)
        names[slot.place] = name
        return self._rejoin(slot.holder, shape, names)

    def _remove(self, slot: Slot, shape: Collection) -> Splice:
        _own(slot.holder, slot.label, slot.body)
        if slot.neighbours:
            return self.source.split_item(slot.holder, slot.label, slot.neighbours)
        if slot.place < 0:
            return self._as_list(slot.holder)
        if slot.holder.kind != "scalar":
            if slot.holder.kind == "map" and slot.place >= len(slot.holder.children) // 2:
                _own(*slot.holder.children)
            return self.source.remove(slot.holder, slot.place)
        names = pieces(slot.holder, shape)
        del names[slot.place]
        return self._rejoin(slot.holder, shape, names)

    def _rejoin(self, node: Node, shape: Collection, names: list[str]) -> Splice:
        """Rewrites `a, b` with commas while that can be read back, and else as a list."""
        if len(names) == 1 and node.style in ("'", '"'):
            return self.source.replace(node, render(names[0], node.style))
        tiered = isinstance(shape, Records) and shape.tiered
        reads_back = split(", ".join(names), tiered) == names and not is_nothing(", ".join(names))
        commas = node.plain and (len(names) == 1 or len(pieces(node, shape)) > 1)
        if (
            names
            and commas
            and all(is_plain(name) and "(" not in name for name in names)
            and reads_back
        ):
            return self.source.replace(node, ", ".join(names))
        return self.source.replace(node, render(names))
