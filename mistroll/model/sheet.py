"""The base class for the sheets of all games, and the addressing of a sheet's entries."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from mistroll.errors import FollowUp
from mistroll.model.shapes import Data, Name, Number, Prose, Record, Shape, YesNo
from mistroll.model.story import HeroNow
from mistroll.names import fits, fold, pick

T = TypeVar("T")

FORMAT = 1
# The key whose values no refusal or warning may quote.
SECRETS = "secrets"
# Other words for a kind of sheet.
KIND_SYNONYMS = {
    "pc": "hero",
    "character": "hero",
    "npc": "challenge",
    "monster": "challenge",
    "enemy": "challenge",
    "foe": "challenge",
}

# The path of keys and names to a value, such as ("themes", "street thief", "improve").
Entry = tuple[str, ...]
Concern = tuple[Entry, str]


class Dialogue(Protocol):
    """An interface for asking the user questions."""

    def ask(self, question: str) -> str:
        """Ask a question and return the answer."""

    def say(self, text: str) -> None:
        """Show a remark that is not part of the result."""


class Origin(NamedTuple):
    """The file that a sheet came from."""

    id: str  # the file's identifier in the journal
    handle: str  # the name or path that a user types to load the sheet
    stem: str
    bundled: bool = False
    settings: Data = {}  # the settings of the sheet's campaign
    shared: bool = False  # whether the file is in a library
    unseen: frozenset[str] | None = None  # the folded hidden names, if a player loaded the sheet


class Redirection(NamedTuple):
    """How one sheet refers to a sheet that is being renamed, or deleted (`link` is None)."""

    links: set[str]  # the names on this sheet that find the other sheet
    names: set[str]  # the other sheet's old name and file stem, folded
    link: str | None  # the name that now finds the other sheet from this sheet
    name: str | None  # the other sheet's new name


def kinds_by_word(kinds: Iterable[str]) -> dict[str, str]:
    """Return the kind that each word means: the kinds themselves, and then their synonyms."""
    own = {kind: kind for kind in kinds}
    return own | {word: kind for word, kind in KIND_SYNONYMS.items() if kind in own}


def sheet_shape(fields: dict[str, Shape]) -> Record:
    """Return the shape of a kind of sheet: the keys that every sheet has, then `fields`."""
    shared: dict[str, Shape] = {
        "format": Number(low=1, default=FORMAT),
        "system": Name(),
        "kind": Name(),
        "name": Name("title"),
        "template": YesNo(),
        "description": Prose(),
        "notes": Prose("note"),
    }
    return Record(fields=shared | fields)


class Sheet:
    """An immutable snapshot of a sheet. `changed` returns a modified copy."""

    system: ClassVar[str]
    kind: ClassVar[str]
    shape: ClassVar[Record]
    # The flag that selects a sheet of this kind, if the flag is not `--KIND`.
    flag: ClassVar[str] = ""
    # Other kinds that `new` accepts as aliases of this kind, in a game that lacks those kinds.
    also: ClassVar[tuple[str, ...]] = ()
    # Keys that identify this kind when a sheet has no `kind` key.
    telltale_keys: ClassVar[tuple[str, ...]] = ()
    # The keys that `new` writes even when blank, each with its comment and then an example.
    comments: ClassVar[dict[str, str]] = {}
    # The advice that `new` prints on how to use the new sheet.
    advice: ClassVar[str] = ""

    def __init__(self, origin: Origin, data: Data) -> None:
        self.origin = origin
        self.data = data
        self.id = origin.id
        self.handle = origin.handle
        self.name: str = data["name"] or origin.stem
        self.template: bool = data["template"] or origin.shared
        self._members: dict[int, dict[str, list[Any]]] = {}  # by list id, then by folded name

    @classmethod
    def detached(cls, data: Data, stem: str = "", settings: Data | None = None) -> Self:
        """Return a sheet that is not tied to a file, and so has no id and no handle."""
        origin = Origin(id="", handle="", stem=stem, settings=settings or {})
        return cls(origin, data)

    def at(self, entry: Entry) -> Any:
        """Return the entry's value, or None. A name in a list gives its copies: `["rope"]`."""
        value: Any = self.data
        for step in entry:
            if isinstance(value, dict):
                value = value[step]
            elif value is not None:
                value = self._find_member(value, step)
        return value

    def changed(self, entry: Entry, value: Any) -> Self:
        return self.changed_in(entry[:-1], {entry[-1]: value})

    def changed_in(self, holder: Entry, values: Mapping[str, Any]) -> Self:
        """Return a copy with new values for several members of the record or list at `holder`."""
        held = self.at(holder)
        if not isinstance(held, dict):
            return self.changed(holder, _with_members(held, values))
        new = {**held, **values}
        if holder:
            return self.changed(holder, new)
        return type(self)(self.origin, new)

    def _find_member(self, members: list[Any], name: str) -> Any:
        """Return the record with a name, the copies of a plain name, or None."""
        if id(members) not in self._members:
            index: dict[str, list[Any]] = {}
            for member in members:
                index.setdefault(fold(name_of(member)), []).append(member)
            self._members[id(members)] = index
        found = self._members[id(members)].get(fold(name))
        if found and isinstance(found[0], dict):
            return found[0]
        return found

    def unqualified(self, typed: str) -> str:
        """Remove the `SHEET/` prefix from a typed name, if the prefix names this sheet."""
        prefix, _, name = typed.rpartition("/")
        if prefix and fits(prefix, [self.origin.stem, self.name, self.handle]):
            return name
        return typed

    def pick(self, typed: str, among: Sequence[T], what: str, name: Callable[[T], str] = str) -> T:
        """Return the item of this sheet, such as a theme, that a typed name matches, or refuse."""
        return pick(self.unqualified(typed), among, f"{what} of {self.name}", name)

    def summary(self) -> Data:
        """Return the sheet's data in the normal form that `show` reports."""
        known = {"system": self.system, "kind": self.kind, "name": self.name}
        return self.data | known | {"template": self.template}

    def for_players(self) -> Data:
        """Return the summary without the information that only the Narrator may see."""
        return self.summary() | {"notes": None}

    def hideable_names(self) -> list[str]:
        """Return the names on the sheet, such as its tags, that a `hidden` key can hide."""
        return []

    def hideable_members(self) -> list[str]:
        """Return the sheets, as this one names them, that its `hidden` key can hide."""
        return []

    def for_recap(self) -> HeroNow | None:
        """Return a hero's state for the end of a recap, or None if the game lists no state."""
        return None

    def state(self) -> str:
        """Return a short status for a list of sheets, such as "overcome"."""
        return ""

    def copy_warnings(self) -> list[str]:
        """Return a warning if a copy of the sheet would carry the effects of earlier play."""
        return []

    def concerns(self) -> Iterator[Concern]:
        """Yield each entry that is valid but probably a mistake, with a warning."""
        return iter(())

    def references(self) -> Iterator[tuple[Entry, str]]:
        """Yield each entry that names another sheet, with the other sheet's name."""
        return iter(())

    def summoned(self) -> list[str]:
        """Return the names of the sheets that this sheet's text brings into a scene."""
        return []

    def redirected(
        self, to: Redirection, warn: Callable[[str], None]
    ) -> Iterator[tuple[Entry, Any]]:
        """Yield each entry that refers to a renamed or deleted sheet, with its new value."""
        return iter(())

    def profile(self) -> tuple[int | None, list[str], Data]:
        """Return the rating, the roles and the limits that a list of sheets shows."""
        return None, [], {}

    def earned(self, entry: Entry, before: Any, after: Any) -> tuple[str, FollowUp] | None:
        """Return a note and the command that spends the track, if a change has filled a track."""
        return None

    def offers(self, what: str) -> list[str]:
        """Return the Tab completions from this sheet's list `what`, such as "enemies"."""
        held = self.data.get(what)
        if not isinstance(held, list):
            return []
        return [name_of(each) for each in held]


def name_of(member: str | Mapping[str, object]) -> str:
    """Return the name of a list member, which is either a string or a record with a `name`."""
    if isinstance(member, str):
        return member
    return str(member["name"])


def _with_members(members: list[Any], values: Mapping[str, Any]) -> list[Any]:
    """Return the list with each value replacing the members of the same name, or appended."""
    replacements: dict[str, list[Any]] = {}
    for name, value in values.items():
        if isinstance(value, dict):
            replacements[fold(name)] = [value]
        else:
            replacements[fold(name)] = value or []
    changed = set(replacements)
    result = []
    for member in members:
        name = fold(name_of(member))
        if name not in changed:
            result.append(member)
        elif name in replacements:
            result += replacements.pop(name)
    for added in replacements.values():
        result += added
    return result
