"""In-place editing of a sheet's entries, which leaves every other byte of the text unchanged.

An edit is a series of steps. Each step inspects the tree, makes one splice (a text replacement),
and parses the text again. The final text is read back and must mean exactly what was requested.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from mistroll.model.shapes import Collection, Record
from mistroll.model.sheet import Entry, Sheet
from mistroll.names import fold, split_sign
from mistroll.yamledit.layout import scratched_in_place
from mistroll.yamledit.reader import Reading, read_tree
from mistroll.yamledit.splices import Source, Splice
from mistroll.yamledit.steps import Step, Without, unsafe_edit_error, with_quotes
from mistroll.yamledit.text import SHEET_LIMIT, SheetError, Text, check_size, line_at
from mistroll.yamledit.tree import parse

MOST_STEPS = 200

Values = Sequence[tuple[Entry, Any]]


def edit(reading: Reading, values: Values) -> tuple[Reading, list[Splice]]:
    """Set each entry to its new value. Return the edited sheet and the splices that were made."""
    _check_left_alone(reading, values)
    source = Source(reading.text.content, reading.root)
    made = list[Splice]()
    wanted = reading.model.detached(reading.data)
    shape = reading.model.shape
    for entry, value in _group_removals(wanted, values):
        if isinstance(value, Without):
            wanted = wanted.changed_in(entry, dict.fromkeys(value))
        else:
            wanted = wanted.changed(entry, value)
        source = _set_entry(source, shape, entry, with_quotes(value, shape.at(entry)), made)
    if reading.scratched_in_place:
        # Removing a tag that has `scratched: true` does not by itself change what is scratched.
        still = set(map(fold, scratched_in_place(source.root, shape)))
        for name in reading.scratched_in_place:
            if fold(name) not in still and (copies := wanted.at(("scratched", name))):
                source = _set_entry(source, shape, ("scratched", name), copies, made)
    edited = read_tree(reading.text._replace(content=source.text), source.root, reading.model.kind)
    if any(each.fatal for each in edited.problems) or not same(edited.data, wanted.data):
        last_start = made[-1].start if made else 0
        raise unsafe_edit_error(line_at(source.text, last_start))
    _check_can_be_saved(edited.text)
    return edited, made


def same(one: Any, other: Any) -> bool:
    """Return whether two values are equivalent, ignoring list order and the case of names."""
    return bool(one == other or _normalized(one) == _normalized(other))


def _set_entry(
    source: Source, shape: Record, entry: Entry, value: Any, made: list[Splice]
) -> Source:
    """Return the text with an entry at its new value, and add the splices to `made`."""
    for _ in range(MOST_STEPS):
        splice = Step(source).in_record(source.root, shape, entry, value)
        if splice is None:
            break
        made.append(splice.anchored(source.text))
        source = _apply_splice(source.text, splice)
    return source


def _check_left_alone(reading: Reading, values: Values) -> None:
    """Refuse to change a key that holds the user's own data."""
    for kept in reading.left_alone:
        if any(entry[: len(kept)] == kept for entry, _ in values):
            message = f"'{kept[-1]}' holds something of your own, which is never overwritten."
            raise SheetError(reading.nodes[kept].line, f"{message} Rename that key first.")


def _check_can_be_saved(text: Text) -> None:
    """Refuse a text that is too large, or that has a character which its encoding lacks."""
    try:
        check_size(len(text.encode()), SHEET_LIMIT)
    except UnicodeEncodeError as error:
        character = text.content[error.start]
        message = f"this file's encoding has no '{character}'. Save it as UTF-8 first."
        raise SheetError(line_at(text.content, error.start), message) from None


def _apply_splice(text: str, splice: Splice) -> Source:
    text = splice.apply(text)
    try:
        return Source(text, parse(text))
    except SheetError:
        raise unsafe_edit_error(line_at(text, splice.start)) from None


def _group_removals(sheet: Sheet, values: Values) -> Iterator[tuple[Entry, Any]]:
    """Merge consecutive removals from one list, so that clearing the list takes only one parse."""

    def removed_from(pair: tuple[Entry, Any]) -> Entry | None:
        entry, value = pair
        holder = entry[:-1]
        if value is None and isinstance(sheet.shape.at(holder), Collection):
            return holder
        return None

    for holder, group in groupby(values, removed_from):
        if holder:
            yield holder, Without(fold(entry[-1]) for entry, _ in group)
        else:
            yield from group


def _normalized(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted((key, repr(_normalized(each))) for key, each in value.items())
    if isinstance(value, list):
        return sorted(repr(_normalized(each)) for each in value)
    if isinstance(value, str):
        sign, _ = split_sign(value)
        return sign, fold(value)
    return value
