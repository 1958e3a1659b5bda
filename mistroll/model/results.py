"""What a rule gives back: facts to report, and changes to save."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast

from mistroll.dice.source import Dice
from mistroll.errors import Refusal
from mistroll.model.sheet import Entry, Sheet
from mistroll.names import fold
from mistroll.quoting import command_line

# A command's JSON object. Cards and the journal are drawn from the same facts.
Facts = dict[str, Any]
# What the table remembers between commands: unspent Power, pending Threats, the defaults.
State = Mapping[str, Any]

S = TypeVar("S", bound=Sheet)


class Change(NamedTuple):
    sheet: Sheet
    entry: Entry
    before: Any
    after: Any
    text: str


class Result(NamedTuple):
    facts: Facts
    changes: tuple[Change, ...] = ()
    state: State = {}  # only the keys that change; None forgets one
    warnings: tuple[str, ...] = ()


class Verdict(Protocol):
    """What some faces come to. It is hashable, and the same faces give an equal one."""

    @property
    def outcome(self) -> str: ...


V = TypeVar("V", bound=Verdict)


class Check(NamedTuple, Generic[V]):
    """A roll that is ready for its dice.

    Rolling calls `judge` once and `settle`s its verdict, `--odds` calls it with every run of faces,
    and `--times` samples those odds, so the three cannot disagree.
    """

    inputs: Facts
    outcomes: tuple[str, ...]
    judge: Callable[[Dice], V]
    settle: Callable[[V], Result]
    warnings: tuple[str, ...] = ()
    # More facts for `--odds` alone.
    advice: Callable[[], Facts] = dict


class Draft:
    """Gathers a rule's changes, so that each step sees the sheets as the last one left them."""

    def __init__(self) -> None:
        self._originals: dict[str, Sheet] = {}
        self._sheets: dict[str, Sheet] = {}
        self._spelled: dict[Entry, Entry] = {}
        self._changes: dict[tuple[str, Entry], Change] = {}

    def now(self, sheet: S) -> S:
        return cast(S, self._sheets.get(sheet.id, sheet))

    def original(self, sheet: S) -> S:
        return cast(S, self._originals.get(sheet.id, sheet))

    def set(self, sheet: Sheet, entry: Entry, value: Any, text: str) -> None:
        current = self.now(sheet)
        self._originals.setdefault(sheet.id, sheet)
        entry = self._spelled.setdefault((sheet.id, *map(fold, entry)), entry)
        earlier = self._changes.get((sheet.id, entry))
        before = earlier.before if earlier else current.at(entry)
        self._changes[sheet.id, entry] = Change(sheet, entry, before, value, text)
        self._sheets[sheet.id] = current.changed(entry, value)

    def add_name(self, sheet: Sheet, key: Entry, name: str, text: str) -> None:
        copies = self.now(sheet).at((*key, name)) or []
        self.set(sheet, (*key, name), [*copies, name], text)

    def remove_name(self, sheet: Sheet, key: Entry, name: str, text: str) -> None:
        """Takes one copy: a hero with two `potion` tags keeps the other."""
        copies = list(self.now(sheet).at((*key, name)))
        copies.remove(name)
        self.set(sheet, (*key, name), copies or None, text)

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(each for each in self._changes.values() if each.before != each.after)


def playable(sheet: S) -> S:
    """For commands whose whole point is a change, which a template would silently drop."""
    if sheet.template:
        name = sheet.name if sheet.origin.bundled else f"{sheet.name} 1"
        copy = command_line("new", sheet.kind, name, "--from", sheet.handle)
        raise Refusal(
            f"{sheet.name} is a template, which play never changes. Make a copy, or a campaign "
            "with copies of all the examples, and play with that from the roll on:"
            f"\n  {copy}\n  mistroll init"
        )
    return sheet
