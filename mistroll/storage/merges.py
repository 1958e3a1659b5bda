"""Combine the state of two merged copies of a campaign, and find the changes that were lost.

Each journal line stores, as `follows`, how many lines its writer had. Those counts separate
commands made in two copies from commands that were repeated after an edit by hand.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from mistroll.catalog import MAIN_GAME, game_of
from mistroll.model.sheet import Entry
from mistroll.model.state import SESSION
from mistroll.storage.journal import Fields


class Branch(NamedTuple):
    """A series of lines that one copy wrote without a merge in between."""

    follows: int  # how many lines the copy had before the series
    first: int  # the position of the series' first line in the merged journal


class Step(NamedTuple):
    line_id: str
    position: int
    branch: Branch
    before: Any
    after: Any


class Lost(NamedTuple):
    """The steps that an entry lacks if the entry now holds `value`."""

    sheet: str
    kind: str
    entry: Entry
    value: Any
    steps: list[Step]


class History:
    """Collects the changes to each entry, from the journal's lines in file order."""

    def __init__(self) -> None:
        self._branches: dict[int, Branch] = {}  # by the `follows` of the branch's next line
        self._steps: dict[tuple[str, str, Entry], list[Step]] = {}
        self._cancelled: set[str | None] = set()

    def add(self, position: int, record: Fields) -> None:
        """Add a line. `position` is the number of distinct lines before the line."""
        follows = record.get("follows")
        if type(follows) is not int:
            follows = position
        branch = self._branches.pop(follows, Branch(follows, position))
        self._branches[follows + 1] = branch
        self._cancelled.add(record.get("cancels"))
        if not record.get("edits"):
            return
        with suppress(LookupError, TypeError):  # The log reports a damaged record.
            kinds = {edit["sheet"]: str(edit["kind"]) for edit in record["edits"]}
            for change in record["report"]["changes"]:
                sheet = change["file"]
                if sheet in kinds:
                    entry = tuple(map(str, change["entry"]))
                    step = Step(record["id"], position, branch, change["before"], change["after"])
                    self._steps.setdefault((str(sheet), kinds[sheet], entry), []).append(step)

    def lost(self) -> list[Lost]:
        """Return the entries that two copies changed from one value, and no command since."""
        found = []
        for (sheet, kind, entry), every in self._steps.items():
            steps = [step for step in every if step.line_id not in self._cancelled]
            for value, missing in _missing_steps(steps):
                found.append(Lost(sheet, kind, entry, value, missing))
        return found


def merged(key: str, current: Any, old: Any, new: Any) -> Any:
    """Return a state key's value after a change from `old` to `new`, if it now holds `current`.

    `current` differs from `old` after a merge of two clones. For most keys, `new` wins.
    """
    if current == old:
        return new
    if key == SESSION:
        return _later_session(current, new)
    return game_of(MAIN_GAME).merged_state(key, current, old, new)


def _missing_steps(steps: list[Step]) -> Iterator[tuple[Any, list[Step]]]:
    """Yield each value that a merge may have left in an entry, with the steps that it lacks."""
    if not steps:
        return
    branch = steps[-1].branch
    ours = [step for step in steps if step.branch == branch]
    theirs = [step for step in steps if step.branch != branch and step.position >= branch.follows]
    if not theirs:
        return
    starts = [place for place, step in enumerate(ours) if step.before == theirs[0].before]
    if not starts:
        return
    yield ours[-1].after, theirs
    if theirs[-1].after != ours[-1].after:  # The user chose a side in a conflict.
        yield theirs[-1].after, ours[starts[0] :]


def _later_session(current: Any, new: Any) -> Any:
    """Return the higher of the two clones' numbers. The journal's values may have any type."""
    if type(current) is int and type(new or 0) is int:
        return max(current, new or 0)
    return new
