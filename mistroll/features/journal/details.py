"""Giving back the details of removed entries, when `undo` cannot restore the exact old text.

A change records only an entry's value. A tag's description, an item's own tags and the user's own
keys are in the text that the command cut out, so they are read from that text.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from textwrap import dedent

from mistroll.model.results import ChangeReport
from mistroll.model.shapes import Collection, Record, Records, Shape, Tracks
from mistroll.model.sheet import Entry
from mistroll.names import fold
from mistroll.yamledit.editor import edit, same
from mistroll.yamledit.layout import Slot, known_pairs, marks_in, pieces, slots
from mistroll.yamledit.reader import Reading, read_tree
from mistroll.yamledit.splices import Source, Splice, is_plain, render
from mistroll.yamledit.text import SheetError
from mistroll.yamledit.tree import Node, parse


def with_details(reading: Reading, changes: Sequence[ChangeReport], cuts: Sequence[str]) -> Reading:
    """Return a sheet whose old values are back, with the details that the `cuts` had too."""
    for holder, values in _removed_members(changes).items():
        shape = reading.model.shape.at(holder)
        if not isinstance(shape, Collection) or holder not in reading.nodes:
            continue
        for cut in cuts:
            for old in _members_in(cut, shape, values, reading.nodes[holder].line):
                name = _name_of(old, shape)
                reading = _with_member(reading, (*holder, name), shape, old, values[name])
    return reading


def _removed_members(changes: Sequence[ChangeReport]) -> dict[Entry, dict[str, object]]:
    """Return the old values of changed members, by their folded names, for each list."""
    old_names: dict[Entry, str] = {}
    removed: dict[Entry, dict[str, object]] = {}
    for change in changes:
        *holder, name = change["entry"]
        if name == "name" and holder:
            old_names[*holder[:-1], str(change["after"])] = change["before"]
        elif change["before"] and holder:
            if old_name := old_names.get(tuple(holder[:2])):
                holder[1] = old_name
            removed.setdefault(tuple(holder), {})[fold(name)] = change["before"]
    return removed


def _members_in(cut: str, shape: Collection, names: dict[str, object], line: int) -> list[Slot]:
    """Return the members with those names that have details, in a text that was cut out."""
    if ":" not in cut:
        return []
    in_brackets = "[" + cut.strip().strip(",") + "\n]"
    for text in (in_brackets, dedent(cut.replace("\r\n", "\n"))):
        with suppress(SheetError):
            root = parse(text)
            break
    else:
        if any(name in fold(cut) for name in names):
            raise _cannot_restore(line)
        return []
    with suppress(SheetError):  # The text was cut from a list of something else.
        members = [slot for slot in slots(root, shape) if slot.body and slot.body.kind != "scalar"]
        return [slot for slot in members if _name_of(slot, shape) in names]
    return []


def _with_member(
    reading: Reading, entry: Entry, shape: Collection, old: Slot, value: object
) -> Reading:
    """Write an old member in the place of the plainer one that its value has become."""
    holder = reading.nodes[entry[:-1]]
    namesakes = [slot for slot in slots(holder, shape) if _name_of(slot, shape) == entry[-1]]
    if any(_texts_of(old) <= _texts_of(slot) for slot in namesakes):
        return reading
    plain = [slot for slot in namesakes if _stands_for(slot, old, shape)]
    if not plain:
        raise _cannot_restore(holder.line)
    source = Source(reading.text.content, reading.root)
    if holder.kind == "scalar":
        as_list = _spliced(reading, source.replace(holder, render(pieces(holder, shape))))
        return _with_member(as_list, entry, shape, old, value)
    whole = _spliced(reading, _in_place_of(source, plain[0], old, shape))
    if isinstance(shape, Tracks) and not same(whole.data, reading.data):
        whole, _ = edit(whole, [(entry, value)])  # Each of a status's marks was an item.
    if any(problem.fatal for problem in whole.problems) or not same(whole.data, reading.data):
        raise _cannot_restore(holder.line)
    return whole


def _stands_for(slot: Slot, old: Slot, shape: Collection) -> bool:
    """Return whether a namesake is the old member. Only a record's name is unique in its list."""
    if isinstance(shape, Tracks):
        _, _, tiers = marks_in(slot, shape)
        _, _, old_tiers = marks_in(old, shape)
        has_details = slot.body is not None and slot.body.kind == "map"
        return not has_details and bool(set(tiers) & set(old_tiers))
    return isinstance(shape, Records) or slot.body is None


def _in_place_of(source: Source, plain: Slot, old: Slot, shape: Collection) -> Splice:
    assert old.body
    body = _on_one_line(old.body, shape.record if isinstance(shape, Records) else None)
    label = _on_one_line(old.label, None)
    if plain.holder.kind == "map" and plain.place >= 0:
        key, value = plain.holder.pairs[plain.place]
        pair = source.text[key.start : max(key.end, value.end)]
        return Splice(key.start, pair, f"{label}: {body}")
    item = plain.holder if plain.place < 0 else plain.holder.children[plain.place]
    has_its_name = old.label in old.body.children
    return source.replace(item, body if has_its_name else f"{{{label}: {body}}}")


def _on_one_line(node: Node, shape: Shape | None) -> str:
    """Return a value as YAML that fits in any list or mapping."""
    if node.kind == "list":
        return "[" + ", ".join(_on_one_line(item, None) for item in node.children) + "]"
    if node.kind == "map":
        return "{" + ", ".join(_pairs_on_one_line(node, shape)) + "}"
    if node.plain and (is_plain(node.value) or node.empty):
        return node.value
    if isinstance(shape, Collection):  # Inside brackets, `a, b` would be two values.
        return render(pieces(node, shape))
    return render(node.value, '"')


def _pairs_on_one_line(node: Node, shape: Shape | None) -> Iterator[str]:
    shapes = {}
    if isinstance(shape, Record):
        shapes = {pair: shape.fields[key] for key, pair in known_pairs(node, shape).items()}
    for key, value in node.pairs:
        yield f"{_on_one_line(key, None)}: {_on_one_line(value, shapes.get((key, value)))}"


def _name_of(slot: Slot, shape: Collection) -> str:
    if isinstance(shape, Tracks):
        return fold(marks_in(slot, shape)[1])
    return fold(slot.name)


def _texts_of(slot: Slot) -> set[str]:
    if slot.body is None:
        return set()
    return {scalar.value for scalar in slot.body.scalars()}


def _spliced(reading: Reading, splice: Splice) -> Reading:
    text = splice.apply(reading.text.content)
    return read_tree(reading.text._replace(content=text), parse(text), reading.model.kind)


def _cannot_restore(line: int) -> SheetError:
    return SheetError(line, "this list was rewritten, and an entry cannot go back into it whole.")
