"""The three-way merge of what a block of notes gave last time, what it gives now, and its sheet."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import Any, NamedTuple

from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.hiding import HIDDEN
from mistroll.model.shapes import Bundle, Collection, Data, Record, Records, Shape, Signed, Tracks
from mistroll.model.sheet import Entry, name_of
from mistroll.names import fold, split_sign

# The keys that say which sheet this is. The notes never change them.
_IDENTITY = ("format", "system", "kind", "name")
# The lists that play adds to. Adopting a sheet takes nothing out of them.
_GROWN_BY_PLAY = (
    "statuses",
    "scratched",
    "hidden",
    "story",
    "single_use",
    "story_themes",
    "backpack",
    "relationships",
    "quintessences",
    "heroes",
    "allies",
    "secrets",
)
# The keys of a sheet or a theme that play counts in.
_COUNTED_BY_PLAY = (
    "promise",
    "fulfillments",
    "improve",
    "milestone",
    "abandon",
    "improvements",
    "nascent",
    "specials",
)
# The keys that notes seldom give. Adopting a sheet keeps them unless the notes do give them.
_KEPT_IF_NOT_GIVEN = ("template", "description", "notes", "credit", "fellowship", "limit")
# How alike two names must be, from 0 to 1, for one to count as a respelling of the other.
_RESPELLED = 0.8
# A list that is longer has no member compared with each of the others.
_MOST_COMPARED = 50

Edit = tuple[Entry, Any]


class Conflict(NamedTuple):
    """An entry that changed both in the notes and on the sheet. A value of None is absent."""

    entry: Entry
    in_notes: Any
    on_sheet: Any


class Merge(NamedTuple):
    """The edits to make in order, and the conflicts in which the sheet's side was kept."""

    edits: list[Edit]
    conflicts: list[Conflict]


def merge(
    sheet: MistSheet,
    last: Data,
    now: Data,
    notes_win: Callable[[Entry], bool] = lambda entry: False,
) -> Merge:
    """Bring to a sheet what changed between `last` and `now`. `notes_win` settles a conflict."""
    merger = _Merger(notes_win)
    for key, shape in sheet.shape.fields.items():
        if key not in _IDENTITY:
            merger.merge_value(shape, (key,), last[key], now[key], sheet.data[key])
    edits = merger.edits + _marks_after(sheet, merger.edits, merger.successors)
    return Merge(edits, merger.conflicts)


def adopt(sheet: MistSheet, now: Data) -> list[Edit]:
    """Return the edits that give a sheet the notes' preparation, and keep what play did to it."""
    wanted = _with_counts(now, sheet.data)
    for key, own in sheet.data.items():
        if key in _GROWN_BY_PLAY:
            known = _by_name(own)
            wanted[key] = own + [each for each in now[key] if fold(name_of(each)) not in known]
        elif key in _KEPT_IF_NOT_GIVEN and not now[key]:
            wanted[key] = own
    own_themes = sheet.data["themes"]
    old_titles = {new: old for old, new in _renamed_records(own_themes, now["themes"]).items()}
    wanted["themes"] = []
    for theme in now["themes"]:
        title = old_titles.get(theme["name"], theme["name"])
        wanted["themes"].append(_with_counts(theme, sheet.at(("themes", title)) or {}))
    return merge(sheet, sheet.data, wanted).edits


def still_hidden(sheet: MistSheet, now: Data) -> list[str]:
    """Return the names to hide on a sheet that is reset to its notes, so that none is revealed."""
    return list(edited(sheet, adopt(sheet, now)).data[HIDDEN])


def edited(sheet: MistSheet, edits: Sequence[Edit]) -> MistSheet:
    for entry, value in edits:
        sheet = sheet.changed(entry, value)
    return sheet


def has_preparation(data: Data, given: Data) -> bool:
    """Return whether a sheet's data is what a block gave, but for its name and the usual play."""
    keys = [key for key in given if key not in (*_IDENTITY, *_GROWN_BY_PLAY)]
    return all(_is_same(data[key], given[key]) for key in keys)


class _Merger:
    """Walks the three versions of a sheet along its shape, and collects edits and conflicts."""

    def __init__(self, notes_win: Callable[[Entry], bool]) -> None:
        self._notes_win = notes_win
        self.edits: list[Edit] = []
        self.conflicts: list[Conflict] = []
        self.successors: dict[str, str] = {}  # the name that took the place of each name

    def merge_value(self, shape: Shape, entry: Entry, last: Any, now: Any, own: Any) -> None:
        if _is_same(last, now) or _is_same(now, own):
            return
        if isinstance(shape, Record):
            blank = shape.blank()
            self._merge_fields(shape, entry, last or blank, now or blank, own or blank)
        elif isinstance(shape, Tracks):
            self._merge_members(shape, entry, last, now, own)
        elif isinstance(shape, Records):
            last, now, own = self._merge_renamed_records(shape, entry, last, now, own)
            self._merge_members(shape, entry, last, now, own)
        elif isinstance(shape, Collection):
            last, now, own = self._merge_reworded_names(shape, entry, last, now, own)
            self._merge_members(shape, entry, last, now, own)
        elif _is_same(last, own) or self._notes_win_over(entry, now, own):
            self.edits.append((entry, now))

    def _notes_win_over(self, entry: Entry, now: Any, own: Any) -> bool:
        """Return whether a conflict is settled for the notes. If it is not, record it."""
        if self._notes_win(entry):
            return True
        self.conflicts.append(Conflict(entry, now, own))
        return False

    def _merge_fields(self, record: Record, entry: Entry, last: Data, now: Data, own: Data) -> None:
        # The name comes last, because the other edits find the record by its old name.
        for key in sorted(record.fields, key=lambda key: key == "name"):
            self.merge_value(record.fields[key], (*entry, key), last[key], now[key], own[key])

    def _merge_renamed_records(
        self, shape: Records, entry: Entry, last: list[Data], now: list[Data], own: list[Data]
    ) -> tuple[list[Data], list[Data], list[Data]]:
        """Merge each record that the notes renamed. Return the three lists without those."""
        last_by_name = _by_name(last)
        now_by_name = _by_name(now)
        own_by_name = _by_name(own)
        done = set[str]()
        for old, new in _renamed_records(last, now).items():
            self.successors[old] = new
            versions = last_by_name[fold(old)] + now_by_name[fold(new)]
            on_sheet = own_by_name.get(fold(old), [])
            if len(versions) == 2 and len(on_sheet) == 1 and fold(new) not in own_by_name:
                renamed = on_sheet[0] | {"name": old}
                self._merge_fields(shape.record, (*entry, old), versions[0], versions[1], renamed)
                done |= {fold(old), fold(new)}
        return _without(last, done), _without(now, done), _without(own, done)

    def _merge_reworded_names(
        self, shape: Collection, entry: Entry, last: list[str], now: list[str], own: list[str]
    ) -> tuple[list[str], list[str], list[str]]:
        """Replace in its place each name that the notes reworded. Return the rest of the lists."""
        last_by_name = _by_name(last)
        now_by_name = _by_name(now)
        own_by_name = _by_name(own)
        # Play swaps one tag for another, so only a sentence can be told to be reworded by hand.
        by_hand = _successors(last, own) if shape.sentences else {}
        done = set[str]()
        for old, new in _successors(last, now).items():
            self.successors[old] = new
            on_sheet = by_hand.get(old, old)
            copies = own_by_name.get(fold(on_sheet), [])
            versions = last_by_name[fold(old)] + now_by_name[fold(new)]
            is_plain = not any(_parts_of(each) for each in copies + versions)
            if len(copies) != 1 or len(versions) != 2 or fold(new) in own_by_name or not is_plain:
                continue
            if copies[0] == old or self._notes_win_over(entry, new, copies[0]):
                self.edits.append(((*entry, on_sheet), [new]))
            done |= {fold(old), fold(new), fold(on_sheet)}
        return _without(last, done), _without(now, done), _without(own, done)

    def _merge_members(
        self, shape: Collection, entry: Entry, last: list[Any], now: list[Any], own: list[Any]
    ) -> None:
        """Merge a list name by name. Additions come first, so that the list keeps its layout."""
        last_by_name = _by_name(last)
        now_by_name = _by_name(now)
        own_by_name = _by_name(own)
        for name, members in (now_by_name | last_by_name).items():
            was = last_by_name.get(name, [])
            given = now_by_name.get(name, [])
            held = own_by_name.get(name, [])
            if _is_same(was, given) or _is_same(given, held):
                continue
            at = (*entry, name_of(members[0]))
            is_single = len(given) == len(held) == 1 and len(was) <= 1
            if is_single and isinstance(shape, Records) and not isinstance(shape, Tracks):
                before = was[0] if was else shape.record.blank() | {"name": given[0]["name"]}
                self._merge_fields(shape.record, at, before, given[0], held[0])
            elif _is_same(was, held) or self._notes_win_over(at, given or None, held or None):
                self.edits += _edits_to_members(shape, at, given, held)


def _edits_to_members(
    shape: Collection, entry: Entry, given: list[Any], held: list[Any]
) -> Iterator[Edit]:
    """Yield the edits that replace the members of a list that have one name."""
    if not given:
        yield entry, None
        return
    if isinstance(shape, Tracks):
        yield entry, given[0]
        return
    if held and (isinstance(shape, Records) or any(map(_parts_of, given + held))):
        yield entry, None
    if not isinstance(shape, Records):
        yield entry, given
        return
    yield entry, given[0]
    # An entry finds only the first record of a name, so each further one comes under another.
    for record in given[1:]:
        stand_in = f"{record['name']} (being added)"
        yield (*entry[:-1], stand_in), record | {"name": stand_in}
        yield (*entry[:-1], stand_in, "name"), record["name"]


def _marks_after(sheet: MistSheet, edits: list[Edit], successors: dict[str, str]) -> list[Edit]:
    """Return the edits that make the hidden and the scratched names follow the edited tags.

    Whatever replaces a hidden name is hidden too. A scratch follows only a respelling.
    """
    after = edited(sheet, edits)
    old_tags = {fold(tag.name) for tag in sheet.every_tag}
    new_tags = {fold(tag.name) for tag in after.every_tag}
    new_names = {fold(split_sign(old)[1]): split_sign(new)[1] for old, new in successors.items()}
    marks: list[Edit] = []
    for name in after.data.get(HIDDEN, ()):
        new = new_names.get(fold(name))
        if new and not after.at((HIDDEN, new)):
            marks.append(((HIDDEN, new), [new]))
    for name in after.data["scratched"]:
        if fold(name) not in old_tags or fold(name) in new_tags:
            continue
        new = new_names.get(fold(name))
        if new and _is_respelled(name, new) and fold(new) in new_tags - after.scratched:
            marks.append((("scratched", name), [new]))
        else:
            marks.append((("scratched", name), None))
    return marks


def _successors(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """Return, for each name that left a list, the new name that took its place, if any did."""
    old_names = _by_name(old)
    new_names = _by_name(new)
    matcher = SequenceMatcher(None, list(map(fold, old)), list(map(fold, new)))
    successors = {}
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change != "replace":
            continue
        gone = [name for name in old[old_start:old_end] if fold(name) not in new_names]
        added = [name for name in new[new_start:new_end] if fold(name) not in old_names]
        if max(len(gone), len(added)) <= _MOST_COMPARED:
            for name in list(gone):
                for close in get_close_matches(name, added, n=1):
                    successors[name] = close
                    gone.remove(name)
                    added.remove(close)
        if len(gone) == len(added):
            successors |= dict(zip(gone, added, strict=True))
    return successors


def _renamed_records(old: list[Data], new: list[Data]) -> dict[str, str]:
    """Return the new name of each record that was respelled, or that kept a list under another."""
    old_by_name = {record["name"]: record for record in old}
    new_by_name = {record["name"]: record for record in new}
    renamed = {}
    for was, name in _successors(list(old_by_name), list(new_by_name)).items():
        lists = [key for key, value in old_by_name[was].items() if isinstance(value, list)]
        kept = [key for key in lists if set(old_by_name[was][key]) & set(new_by_name[name][key])]
        if kept or _is_respelled(was, name):
            renamed[was] = name
    return renamed


def _with_counts(given: Data, own: Data) -> Data:
    """Return a sheet's or a theme's data from the notes, with what play has counted on its own."""
    return given | {key: own[key] for key in _COUNTED_BY_PLAY if own.get(key)}


def _is_respelled(old: str, new: str) -> bool:
    return SequenceMatcher(None, fold(old), fold(new)).ratio() >= _RESPELLED


def _by_name(members: Sequence[Any]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for member in members:
        groups.setdefault(fold(name_of(member)), []).append(member)
    return groups


def _without(members: list[Any], names: set[str]) -> list[Any]:
    return [member for member in members if fold(name_of(member)) not in names]


def _parts_of(member: object) -> tuple[str, ...]:
    return member.parts if isinstance(member, Bundle) else ()


def _is_same(one: Any, other: Any) -> bool:
    """Return whether two values are equal but for the order of lists. Letter case counts."""
    return _comparable(one) == _comparable(other)


def _comparable(value: Any) -> str:
    if isinstance(value, dict):
        return str(sorted((key, _comparable(each)) for key, each in value.items()))
    if isinstance(value, list):
        return str(sorted(map(_comparable, value)))
    if isinstance(value, Signed):
        return str(value)
    if isinstance(value, str):
        return str((value.split(), _parts_of(value)))
    return str(value)
