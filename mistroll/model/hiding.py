"""What a sheet's `hidden` key hides, and the means to build a result for players without it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mistroll.model.annotations import Mismatch, conformer
from mistroll.model.results import HiddenThing
from mistroll.model.sheet import Sheet
from mistroll.names import (
    WHOLE_NAME,
    WHOLE_WORDS,
    closeness,
    closest,
    fold,
    sheet_closeness,
    split_sign,
    split_tier,
)

HIDDEN = "hidden"
PLACEHOLDER = "(hidden)"  # what players read for a hidden tag or status that counts in a roll

# The keys that every result for players may have.
COMMON_KEYS = ("system", "command", "form", "saved", "by", "typed_dice", "misread", "time")
# The keys that players may see of each command that belongs to no game. The other such commands,
# which include `new`, `import` and `rename`, are the Narrator's.
_KEYS_BY_COMMAND = {
    "withdraw": "id hero",
    "note": "text secret",
    "session": "number title",
    "recap": "session title scenes discoveries remarks growth heroes",
    "roll": "expression total dice dropped steps odds chances cut times counts",
    "draw": "table handle die modifier columns draws text odds chances",
}


class Hidden(NamedTuple):
    """A hidden sheet, or a hidden tag or status of a sheet."""

    file: str  # the sheet's id, or "" if a line of release 1.2 gave only a name
    sheet: str  # the sheet's name, or "" for a tag or status of any foe or scene
    name: str = ""  # the tag or status, or "" for the whole sheet
    holder: str = ""  # the id of the sheet whose `hidden` key hides it, if one still does
    entry: str = ""  # the name under that key


class Secrets:
    """The things that players must not see. A sheet may be there under several names."""

    def __init__(
        self, things: Iterable[Hidden] = (), seen_until: Mapping[str, int] | None = None
    ) -> None:
        self.things = sorted(set(things))
        # For a sheet's folded name, the last line of the journal in which players knew the sheet.
        self._seen_until = seen_until or {}
        self._sheet_names = {fold(each.sheet) for each in self.things if not each.name}
        self.files = {each.file for each in self.things if each.file and not each.name}

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> "Secrets":
        """Return the secrets that a result lists. Release 1.2 listed bare names."""
        try:
            listed = conformer(list[HiddenThing])(result.get("hidden_things"))
        except Mismatch:
            names = conformer(list[str])(result.get("hidden_names", []))
            sheets = [Hidden("", name) for name in names]
            return cls(sheets + [Hidden("", "", split_tier(name)[0]) for name in names])
        return cls(Hidden(*(each[key] for key in Hidden._fields)) for each in listed)

    def __bool__(self) -> bool:
        return bool(self.things)

    def as_keys(self) -> dict[str, Any]:
        """Return the keys by which a result of the Narrator's lists these secrets."""
        names = set()
        for thing in self.things:
            names.add(thing.name or thing.sheet)
            if thing.file and not thing.name:
                names.add(Path(thing.file).stem)
        things = [each._asdict() for each in self.things]
        return {"hidden_names": sorted(names), "hidden_things": things}

    def at_line(self, number: int) -> "Secrets":
        """Return the secrets of a journal line. Hiding a sheet leaves earlier scenes as told."""
        known = {name for name, until in self._seen_until.items() if number <= until}
        if not known:
            return self
        return Secrets(each for each in self.things if each.name or fold(each.sheet) not in known)

    def hides_sheet(self, name: str | None) -> bool:
        return fold(name or "") in self._sheet_names

    def held_by(self, sheet: str) -> set[str]:
        """Return the folded names of the hidden tags and statuses of the sheet with a name."""
        held = (each for each in self.things if each.name)
        return {fold(each.name) for each in held if fold(each.sheet) in ("", fold(sheet))}

    def hides(self, sheet: str | None, name: str) -> bool:
        """Return whether a tag or status is hidden, by itself or with its sheet."""
        if not (sheet and self):
            return False
        unsigned = split_sign(name)[1]
        spellings = {fold(name), fold(unsigned), fold(split_tier(unsigned)[0])}
        return self.hides_sheet(sheet) or not spellings.isdisjoint(self.held_by(sheet))

    def are_named_in(self, text: str | None, owner: str = "") -> bool:
        """Return whether a text has the whole name of a hidden sheet, or of its owner's secret."""
        return has_name(text, self._sheet_names) or has_name(text, owner and self.held_by(owner))

    def unless_named(self, text: str | None, owner: str = "") -> str | None:
        """Return a text whole, or None if it names a secret."""
        return None if self.are_named_in(text, owner) else text


class Audience(NamedTuple):
    """What the players can see, for resolving the names that a player types."""

    files: frozenset[Path]
    secrets: Secrets
    # By a sheet's id, the folded names of its hidden tags, statuses and members.
    unseen: Mapping[str, frozenset[str]]
    handles: list[str]  # a word for each of the files, which a refusal may offer


class Member(NamedTuple):
    """A sheet that a scene names. `sheet` is None if the file is missing or broken."""

    written: str
    file: str
    sheet: Sheet | None


class Hideable(NamedTuple):
    """Something that a name under `hidden` can mean, and the whole name that commands write."""

    written: str
    thing: Hidden

    def closeness(self, typed: str) -> int:
        """Score a name like any other. A template's name is a whole name of each of its copies."""
        typed = split_sign(typed)[1]
        if self.thing.name:
            if fold(split_tier(typed)[0]) == fold(self.thing.name):
                return WHOLE_NAME
            return closeness(typed, self.thing.name)
        if fold(typed) == fold(self.written):
            return WHOLE_NAME
        names = (Path(self.thing.file or self.written).stem, self.thing.sheet)
        if any(fold(typed) == fold(split_tier(name)[0]) for name in names):
            return WHOLE_NAME
        return max(sheet_closeness(typed, name) for name in names)


class HiddenList:
    """Resolves the names under a sheet's `hidden` key.

    `offstage` finds a sheet that is no member by its whole name, such as one that was dropped.
    """

    def __init__(
        self, sheet: Sheet, members: Sequence[Member], offstage: Callable[[str], Member | None]
    ) -> None:
        self.sheet = sheet
        self.members = members
        self.entries: list[str] = list(sheet.data.get(HIDDEN, ()))
        self.own = [*map(_as_hideable, members), *_held_by(sheet)]
        self._offstage = offstage
        self._of_members = [
            held for member in members if member.sheet for held in _held_by(member.sheet)
        ]

    def meant_by(self, entry: str) -> list[Hideable]:
        """Return all that a name fits best. The whole name of a member's tag also hides that."""

        def score(each: Hideable) -> int:
            return each.closeness(entry)

        found = closest(self.own, score)
        is_whole = bool(found) and score(found[0]) == WHOLE_NAME
        if not is_whole and (absent := self._offstage(entry)):
            found = [_as_hideable(absent)]
        of_members = closest(self._of_members, score)
        if not found:
            return of_members
        return found + [each for each in of_members if score(each) == WHOLE_NAME]

    def things(self) -> list[Hidden]:
        return [
            each.thing._replace(holder=self.sheet.id, entry=str(entry))
            for entry in self.entries
            for each in self.meant_by(entry)
        ]

    def split(self, is_picked: Callable[[Hideable], bool]) -> dict[str, list[str]]:
        """Return each entry that hides a picked thing, with the whole names of its other things."""
        others = {}
        for entry in self.entries:
            meant = self.meant_by(entry)
            if any(map(is_picked, meant)):
                others[entry] = [each.written for each in meant if not is_picked(each)]
        return others


def with_unnumbered_names(things: Iterable[Hidden], in_view: Iterable[str]) -> list[Hidden]:
    """Add `Bandit` for a hidden `Bandit 1`, unless that is part of the name of a sheet in view."""
    found = list(things)
    visible = list(in_view)
    for thing in list(found):
        bare, number = split_tier(thing.sheet)
        if number and not thing.name and not any(has_name(name, [bare]) for name in visible):
            found.append(Hidden(thing.file, bare))
    return found


def has_name(text: str | None, names: Iterable[str]) -> bool:
    """Return whether a text has one of the names as whole words."""
    return bool(text) and any(closeness(name, text or "") >= WHOLE_WORDS for name in names)


def picked(record: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """Return the listed keys of a record, in the record's order."""
    allowed = set(keys)
    return {key: value for key, value in record.items() if key in allowed}


def common_part(result: Mapping[str, Any], secrets: Secrets) -> dict[str, Any]:
    """Return what players see of the keys that every result has, apart from its changes."""
    shown = picked(result, COMMON_KEYS)
    shown |= {key: [] for key in ("next", "warnings", "changes", "notes") if key in result}
    if "notes" in result and not secrets:
        shown["notes"] = result["notes"]
    if "action" in result:
        shown["action"] = typed_text(result, result["action"], secrets)
    return shown


def typed_text(result: Mapping[str, Any], text: str | None, secrets: Secrets) -> str | None:
    """Return a text of a command. To withhold a player's own text would confirm their guess."""
    if result.get("by"):
        return text
    return secrets.unless_named(text)


def without_a_game(result: Mapping[str, Any], secrets: Secrets) -> dict[str, Any] | None:
    """Return what players see of a result that belongs to no game, or None for nothing."""
    command = result["command"]
    if command not in _KEYS_BY_COMMAND:
        return None
    shown = common_part(result, secrets) | picked(result, _KEYS_BY_COMMAND[command].split())
    if command == "note" and secrets.are_named_in(result["text"]):
        return None
    if command == "draw" and result["saved"]:
        texts = [result["table"], *(each["text"] for each in result["draws"])]
        if any(map(secrets.are_named_in, texts)):
            return None
    if command == "session":
        shown["title"] = secrets.unless_named(result["title"])
    return shown


def _as_hideable(member: Member) -> Hideable:
    name = member.sheet.name if member.sheet else Path(member.file or member.written).stem
    return Hideable(member.written, Hidden(member.file, name))


def _held_by(sheet: Sheet) -> list[Hideable]:
    names = dict.fromkeys(map(str, sheet.hideable_names()))
    return [Hideable(name, Hidden(sheet.id, sheet.name, name)) for name in names]
