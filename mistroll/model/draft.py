"""Changes to sheets, gathered while a rule runs and saved afterwards."""

from typing import Any, TypeVar, cast

from mistroll.errors import FollowUp, Refusal
from mistroll.model.shapes import Bundle
from mistroll.model.sheet import Entry, Sheet
from mistroll.names import fold

S = TypeVar("S", bound=Sheet)


class Change:
    """A change to one entry of a sheet: the old value, the new value and a description."""

    def __init__(self, sheet: Sheet, entry: Entry, before: Any, after: Any, text: str) -> None:
        self.sheet = sheet
        self.entry = entry
        self.text = text
        self.before = before
        self.after = after


class Draft:
    """Collects a rule's changes, so that each step sees the changes of the earlier steps."""

    def __init__(self) -> None:
        self._originals: dict[str, Sheet] = {}
        self._sheets: dict[str, Sheet] = {}
        # Changes to one list are applied together when the sheet is next read, so that clearing
        # a long list copies the list only once.
        self._pending: dict[str, tuple[Entry, dict[str, Any]]] = {}
        self._spellings: dict[Entry, Entry] = {}
        self._changes: dict[tuple[str, Entry], Change] = {}

    def now(self, sheet: S) -> S:
        if sheet.id in self._pending:
            holder, values = self._pending.pop(sheet.id)
            self._sheets[sheet.id] = self._sheets[sheet.id].changed_in(holder, values)
        return cast(S, self._sheets.get(sheet.id, sheet))

    def at(self, sheet: Sheet, entry: Entry) -> Any:
        """Return the entry's value, including the changes made so far."""
        holder, values = self._pending.get(sheet.id, (None, {}))
        if holder != entry[:-1]:
            return self.now(sheet).at(entry)
        name = self._first_spelling(sheet, entry)[-1]
        if name in values:
            return values[name]
        return self._sheets[sheet.id].at(entry)

    def original(self, sheet: S) -> S:
        return cast(S, self._originals.get(sheet.id, sheet))

    def set(self, sheet: Sheet, entry: Entry, value: Any, text: str) -> None:
        entry = self._first_spelling(sheet, entry)
        current = self.at(sheet, entry)
        earlier = self._changes.get((sheet.id, entry))
        before = earlier.before if earlier else current
        self._changes[sheet.id, entry] = Change(sheet, entry, before, value, text)
        self._originals.setdefault(sheet.id, sheet)
        self._sheets.setdefault(sheet.id, sheet)
        _, pending_values = self._pending.setdefault(sheet.id, (entry[:-1], {}))
        pending_values[entry[-1]] = value

    def add_name(self, sheet: Sheet, key: Entry, name: str, text: str) -> None:
        copies = self.at(sheet, (*key, name)) or []
        self.set(sheet, (*key, name), [*copies, name], text)

    def remove_name(self, sheet: Sheet, key: Entry, name: str, text: str) -> None:
        """Remove one copy of a name from a list: a hero with two `potion` tags keeps one."""
        copies = list(self.at(sheet, (*key, name)))
        copies.remove(name)
        self.set(sheet, (*key, name), copies or None, text)

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(each for each in self._changes.values() if each.before != each.after)

    def _first_spelling(self, sheet: Sheet, entry: Entry) -> Entry:
        """Return the entry as it was first spelled in this draft."""
        return self._spellings.setdefault((sheet.id, *map(fold, entry)), entry)


def rename(draft: Draft, sheet: Sheet, record: Entry, name: str) -> None:
    """Rename a record without moving it. Later changes must use the new name."""
    *holder, old = record
    if fold(name) != fold(old) and draft.at(sheet, (*holder, name)):
        raise Refusal(f"{sheet.name} has '{name}' in {holder[-1]} already. Pick another name.")
    draft.set(sheet, (*record, "name"), name, f"{old} → {name}")


def add_bundle(draft: Draft, sheet: Sheet, key: Entry, item: Bundle) -> None:
    """Add an item that has tags of its own. Refuse a second item of that name."""
    if draft.original(sheet).at((*key, item)) or draft.at(sheet, (*key, item)):
        raise Refusal(f"{sheet.name} has '{item}' already. Remove it first, or pick another name.")
    draft.add_name(sheet, key, item, f"{item}: new {key[-1]} item, with {', '.join(item.parts)}")


def playable(sheet: S) -> S:
    """Return the sheet, but refuse a template, because changes to a template are not saved."""
    if sheet.template:
        name = sheet.name if sheet.origin.bundled else f"{sheet.name} 1"
        raise Refusal(
            f"{sheet.name} is a template, which play never changes. Make a copy, or a campaign "
            "with copies of all the examples, and play with that from the roll on:",
            follow_ups=[
                FollowUp("new", sheet.kind, name, from_=sheet.handle),
                FollowUp("init"),
            ],
        )
    return sheet
