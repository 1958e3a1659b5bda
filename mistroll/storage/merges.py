"""Makes one history of the lines that two clones of a campaign wrote, and finds their clashes.

Two lines clash when neither writer had the other's line, and both changed the same subject. The
game says which subjects a line changed. A line follows any rename that its writer did not have.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypedDict

from mistroll.catalog import MAIN_GAME, game_of
from mistroll.model.state import FORMERLY, SESSION
from mistroll.storage.journal import Fields

# A sheet's id, or "" for the whole table, and the name of a part of it, such as one entry.
Subject = tuple[str, str]
# Some of the journal's lines, as ranges of their indexes in ascending order.
Spans = tuple[range, ...]


class Touch(NamedTuple):
    """What one line did to one subject."""

    subject: Subject
    command: str  # the command, in words for a report
    kind: str = ""  # the kind of the sheet, if the subject is an entry
    entry: Sequence[str] = ()
    after: Any = None
    again: Sequence[list[str]] = ()  # the flags that repeat the change, each with its value


class Side(TypedDict):
    """What one clone did to a subject. `line`, `command` and `after` are of its latest change."""

    ids: list[str]
    line: int
    command: str
    after: Any
    again: list[list[str]]


class Clash(TypedDict):
    sheet: str
    part: str
    kind: str
    entry: list[str]
    earlier: Side
    later: Side
    told: bool  # whether the Narrator has saved a command since the merge


class Rename(NamedTuple):
    """A sheet's `name`, `handle` and `file`, before and after its file was renamed."""

    old: dict[str, str]
    new: dict[str, str]

    def reverse(self) -> "Rename":
        return Rename(old=self.new, new=self.old)


class Ancestry:
    """Works out which earlier lines the writer of each line did not have.

    A line stores the latest lines that its writer had as `parents`, and the number of all such
    lines as `follows`. Older releases stored only the number, from which the rest is inferred.
    """

    def __init__(self) -> None:
        self.fork: int | None = None  # the position of the first line that any writer lacked
        self._indexes: dict[str, int] = {}
        self._missed: list[Spans] = []
        self._positions: list[int] = []
        self._latest_following: dict[int, int] = {}  # the latest index for each `follows`
        self._previous_follows = -1
        self._heads: dict[int, str] = {}
        self._parents_of_repeats: dict[str, list[int]] = {}

    @property
    def heads(self) -> list[str]:
        """The ids of the lines that no later line's writer had."""
        return list(self._heads.values())

    def add(self, position: int, record: Fields) -> None:
        """Add the next line. `position` is the number of distinct lines before the line."""
        index = len(self._missed)
        follows = record.get("follows")
        if type(follows) is not int:
            follows = position
        if parents := self._parents(record):
            missed = self._missed_after(parents)
        else:
            parents, missed = self._inferred(follows, position)
        if missed:
            first = self._positions[missed[0].start]
            self.fork = first if self.fork is None else min(self.fork, first)
        else:
            self._heads.clear()
        for parent in parents:
            self._heads.pop(parent, None)
        self._heads[index] = record["id"]
        self._indexes[record["id"]] = index
        self._missed.append(missed)
        self._positions.append(position)
        self._latest_following[follows] = index
        self._previous_follows = follows

    def add_repeat(self, line_id: str, record: Fields) -> None:
        """Add a line that is ignored, but may be a parent: both clones undid the same command."""
        self._parents_of_repeats[line_id] = self._parents(record)

    def had_all(self, line_id: str) -> bool:
        """Return whether a line's writer had every line that is now before the line."""
        return not self._missed[self._indexes[line_id]]

    def had(self, line_id: str, other_id: str) -> bool:
        """Return whether a line's writer had another line."""
        index = self._indexes[line_id]
        other = self._indexes[other_id]
        return other < index and not any(other in span for span in self._missed[index])

    def _parents(self, record: Fields) -> list[int]:
        """Return the indexes of a line's parents, or nothing if any of them is unknown."""
        ids = record.get("parents")
        if not isinstance(ids, list):
            return []
        parents = []
        for line_id in map(str, ids):
            if line_id in self._indexes:
                parents.append(self._indexes[line_id])
            elif self._parents_of_repeats.get(line_id):
                parents += self._parents_of_repeats[line_id]
            else:
                return []
        return parents

    def _missed_after(self, parents: Sequence[int]) -> Spans:
        """Return the lines that are neither the parents nor lines that the parents' writers had."""
        end = len(self._missed)
        missed = None
        for parent in parents:
            own = self._missed[parent]
            if parent + 1 < end:
                own += (range(parent + 1, end),)
            missed = own if missed is None else _overlap(missed, own)
        return missed or ()

    def _inferred(self, follows: int, position: int) -> tuple[list[int], Spans]:
        """Return a line's parents and the lines that its writer lacked, from its count alone."""
        end = len(self._missed)
        if follows >= position or not end:
            return [], ()
        gained = follows - self._previous_follows - 1
        if gained >= 0:  # The previous line's clone wrote it, after pulling `gained` more lines.
            return [end - 1], _without_first(self._missed[-1], gained)
        if follows - 1 in self._latest_following:
            parents = [self._latest_following[follows - 1]]
            return parents, self._missed_after(parents)
        start = bisect_left(self._positions, follows)
        if start == end:
            return [], ()
        return [], (range(start, end),)


class Play(NamedTuple):
    """The facts about a line that decide which clashes it makes and which it ends."""

    touches: list[Touch]
    answers: list[Subject]  # the subjects of the questions that were answered with the line
    starts_session: bool
    is_narrators: bool

    @classmethod
    def of(cls, record: Fields) -> "Play":
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            return cls(
                touches=list(game_of(MAIN_GAME).touches(record)),
                answers=[(str(sheet), str(part)) for sheet, part in record.get("answers", ())],
                starts_session=record["call"]["command"] == "session",
                is_narrators=not record["report"].get("by"),
            )
        # The line is no command, such as that of an `undo`, or else the log reports it as damaged.
        return cls(touches=[], answers=[], starts_session=False, is_narrators=True)


class Step(NamedTuple):
    line_id: str
    number: int
    touch: Touch


class SubjectHistory:
    """The lines about one subject, in file order."""

    def __init__(self) -> None:
        self.steps: list[Step] = []  # the changes that were not undone
        self.changers: list[str] = []  # the ids of all the lines that changed the subject
        self.answers: list[str] = []  # the ids of the lines that answered a question about it


class ClashFinder:
    """Collects the lines of a merged journal in file order, and finds the open clashes."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self._sheets: dict[str, dict[str, SubjectHistory]] = {}
        self._sessions: list[str] = []
        self._narrators: list[str] = []

    def add(self, number: int, record: Fields, *, is_undone: bool) -> None:
        line_id = record["id"]
        play = Play.of(record)
        if play.starts_session:
            self._sessions.append(line_id)
        if play.is_narrators:
            self._narrators.append(line_id)
        for subject in play.answers:
            self._history(subject).answers.append(line_id)
        rename = rename_of(record)
        if rename and not is_undone and rename.old["file"] in self._sheets:
            self._sheets[rename.new["file"]] = self._sheets.pop(rename.old["file"])
        for touch in {touch.subject: touch for touch in play.touches}.values():
            history = self._history(touch.subject)
            history.changers.append(line_id)
            if not is_undone:
                history.steps.append(Step(line_id, number, touch))

    def clashes(self) -> list[Clash]:
        found = []
        for sheet, parts in self._sheets.items():
            for part, history in parts.items():
                if clash := self._clash((sheet, part), history):
                    found.append(clash)
        return sorted(found, key=lambda clash: clash["later"]["line"])

    def _history(self, subject: Subject) -> SubjectHistory:
        sheet, part = subject
        return self._sheets.setdefault(sheet, defaultdict(SubjectHistory))[part]

    def _clash(self, subject: Subject, history: SubjectHistory) -> Clash | None:
        had = self._ancestry.had
        steps = [
            step
            for step in history.steps
            if not any(had(answer, step.line_id) for answer in history.answers)
        ]
        if not steps:
            return None
        last = steps[-1]
        earlier = [step for step in steps[:-1] if not had(last.line_id, step.line_id)]
        if not earlier:
            return None
        rival = earlier[-1]
        both_answer = last.line_id in history.answers and rival.line_id in history.answers
        if both_answer and last.touch.after == rival.touch.after:
            return None  # Each clone applied the same lost change, and git kept it once.
        earlier_ids = {step.line_id for step in earlier}
        later = [
            step
            for step in steps
            if step.line_id not in earlier_ids and not had(rival.line_id, step.line_id)
        ]

        def any_had_both(ids: list[str]) -> bool:
            return any(had(each, last.line_id) and had(each, rival.line_id) for each in ids[::-1])

        if any_had_both(history.changers):
            return None
        clash = Clash(
            sheet=subject[0],
            part=subject[1],
            kind=last.touch.kind,
            entry=list(last.touch.entry),
            earlier=_side(earlier),
            later=_side(later),
            told=any_had_both(self._narrators),
        )
        if not can_repeat(clash) and any_had_both(self._sessions):
            return None
        return clash


def can_repeat(clash: Clash) -> bool:
    """Return whether a side's change could be applied again, so that a question may be needed."""
    return bool(clash["earlier"]["again"] or clash["later"]["again"])


def clashes_after(clashes: Sequence[Clash], record: Fields) -> Sequence[Clash]:
    """Return the clashes that are still open after a new line, as a replay would find them."""
    if not clashes:
        return clashes
    play = Play.of(record)
    ended = {*play.answers, *(touch.subject for touch in play.touches)}
    still_open = []
    for clash in clashes:
        has_lapsed = play.starts_session and not can_repeat(clash)
        if not has_lapsed and (clash["sheet"], clash["part"]) not in ended:
            still_open.append(clash | {"told": clash["told"] or play.is_narrators})
    return still_open


def merged(key: str, current: Any, old: Any, new: Any) -> Any:
    """Return a state key's value after a change from `old` to `new`, if it now holds `current`.

    `current` differs from `old` after a merge of two clones. For most keys, `new` wins.
    """
    if current == old:
        return new
    if key == SESSION:
        return _later_session(current, new)
    return game_of(MAIN_GAME).merged_state(key, current, old, new)


def rename_of(record: Fields) -> Rename | None:
    """Return the rename that a line made, or None if it gave no file another name."""
    match record:
        case {"call": {"command": "rename"}, "report": {"old": dict(old), "new": dict(new)}}:
            names = [each.get(key) for each in (old, new) for key in ("name", "handle", "file")]
            if all(isinstance(name, str) for name in names) and old["file"] != new["file"]:
                return Rename(old, new)
    return None


def renamed_state(values: Fields, rename: Rename) -> Fields:
    """Return values of the state under a sheet's new name. The lists of former ids stay."""
    former = {key: value for key, value in values.items() if key.startswith(FORMERLY)}
    rest = {key: value for key, value in values.items() if key not in former}
    return game_of(MAIN_GAME).renamed_state(rest, rename.old, rename.new) | former


def renamed_record(record: Fields, rename: Rename) -> Fields:
    """Return a line's record with a sheet's new id wherever the line refers to its old id."""
    old_id = rename.old["file"]
    new_id = rename.new["file"]

    def with_new_id(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(with_new_id, value))
        if isinstance(value, dict):
            return {key: with_new_id(each) for key, each in value.items()}
        return new_id if value == old_id else value

    renamed: Fields = with_new_id(record)
    with suppress(LookupError, TypeError):  # The typed words stay, since `found` resolves them.
        renamed["call"]["given"] = record["call"]["given"]
    if rename_of(record) and not rename_of(renamed):  # Both clones made this rename.
        return renamed | {"state": {}}
    before = renamed_state({key: pair[0] for key, pair in record["state"].items()}, rename)
    after = renamed_state({key: pair[1] for key, pair in record["state"].items()}, rename)
    renamed["state"] = {key: [before.get(key), value] for key, value in after.items()}
    return renamed


def changes_of_rename(rename: Rename, state: Fields, before: Fields, after: Fields) -> Fields:
    """Return what a rename changes in a state that another clone has changed meanwhile.

    `before` and `after` are what it changed for its writer. They also cover the names in
    Consequences, so they are used for each key that the other clone left alone.
    """
    now = renamed_state({key: value for key, value in state.items() if value is not None}, rename)
    then = renamed_state({key: value for key, value in before.items() if value is not None}, rename)
    changes = {}
    for key in state | now | after:
        if key in after and now.get(key) == then.get(key):
            changes[key] = after[key]
        elif now.get(key) != state.get(key):
            changes[key] = now.get(key)
    return changes


def _side(steps: Sequence[Step]) -> Side:
    latest = steps[-1]
    return Side(
        ids=[step.line_id for step in steps],
        line=latest.number,
        command=latest.touch.command,
        after=latest.touch.after,
        again=[flag for step in steps for flag in step.touch.again],
    )


def _overlap(one: Spans, other: Spans) -> Spans:
    shared = (range(max(a.start, b.start), min(a.stop, b.stop)) for a in one for b in other)
    return tuple(span for span in shared if span)


def _without_first(spans: Spans, count: int) -> Spans:
    """Return the spans without their first `count` lines."""
    if not count:
        return spans
    kept = []
    for span in spans:
        if rest := span[count:]:
            kept.append(rest)
        count = max(0, count - len(span))
    return tuple(kept)


def _later_session(current: Any, new: Any) -> Any:
    """Return the higher of the two clones' numbers. The journal's values may have any type."""
    if type(current) is int and type(new or 0) is int:
        return max(current, new or 0)
    return new
