"""Draws from a table, and follows the links and rolls the dice in the result."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from mistroll.dice.evaluation import roll
from mistroll.dice.source import Dice, RandomDice
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.tables.codes import CODE, Draws, Meaning, Mention, Roll, meaning_of
from mistroll.features.tables.finding import Tables
from mistroll.features.tables.markdown import plain
from mistroll.features.tables.table import Row, Table, is_blank, read_dice
from mistroll.model.sheet import Entry, Sheet, name_of
from mistroll.names import fold, tidy

T = TypeVar("T")

DEEPEST = 20
MOST_DRAWS = 10_000
MOST_DICE = 100_000
LONGEST = 1_000_000
# "3", "-2", "1,200" or "2.5".
_BARE_NUMBER = re.compile(r"[-+−]?\d+(?:[.,]\d+)*")
_HOLE = "\ufffc"  # This stands for a link while the emphasis around the link is removed.


class Step(NamedTuple):
    """One roll that went into a result. A roll of dice in a cell has no `table`."""

    depth: int
    table: str | None
    dice: str
    total: int
    text: str


class Drawer:
    """Draws results from tables, and refuses a result that nests or rolls too much."""

    def __init__(self, tables: Tables, dice: Dice) -> None:
        self.tables = tables
        self.dice = dice
        self.steps: list[Step] = []
        self.used: dict[Table, None] = {}
        self.warnings: dict[str, None] = {}
        self._rolled = 0  # the dice in the current result
        self._length = 0  # the characters in the current result

    def start(self) -> None:
        """Begin a new result."""
        self.steps = []
        self._rolled = 0
        self._length = 0

    def draw(
        self,
        table: Table,
        columns: Sequence[int],
        modifier: int = 0,
        *,
        depth: int = 0,
        is_part: bool = False,
    ) -> str:
        """Roll on a table, and return the text of the row's columns, as `text_of` does."""
        table.check(modifier)
        term, size = table.die
        rolled = roll(term, self.dice).total
        place = len(self.steps)
        row = table.row_for(rolled, modifier)
        self.used[table] = None
        self.steps.append(Step(depth, table.handle, table.dice, rolled + modifier, ""))
        self._rolled += size.pieces
        self._length += sum(len(row.cells[at]) for at in columns)
        self._check_limits(table, row, depth)
        follow = partial(self.follow, near=table, row=row, depth=depth + 1)
        text = text_of(table, row, columns, follow, is_part=is_part)
        self._check_limits(table, row, depth)
        self.steps[place] = self.steps[place]._replace(text=text)
        return text

    def follow(
        self,
        found: re.Match[str],
        near: Table | None = None,
        row: Row | None = None,
        depth: int = 0,
    ) -> str:
        """Return the text that a link or a code stands for."""
        meaning = meaning_in_row(found, self.tables, near, row)
        if isinstance(meaning, Draws):
            texts = []
            for _ in range(self._roll(meaning.times, near, row, depth)):
                texts.append(self.draw(meaning.table, meaning.columns, depth=depth))
            return ", ".join(text for text in texts if text)
        if isinstance(meaning, Roll):
            total = self._roll(meaning.dice, near, row, depth)
            return f"{total:+}" if meaning.is_signed else str(total)
        if isinstance(meaning, Mention):
            # A template's copy is a file of the user's, in which a link to a note stays a link.
            return meaning.text if near else found[0]
        warning = meaning.warning
        if near and row:
            warning = str(near.refusal(row.line, warning))
        self.warnings[warning] = None
        return found[0]

    def _roll(self, text: str, near: Table | None, row: Row | None, depth: int) -> int:
        if text.isdecimal():
            return int(text)
        term, size = read_dice(text)
        self._rolled += size.pieces
        if self._rolled > MOST_DICE:
            message = f"one result rolls over {MOST_DICE:,} dice. Use fewer."
            if near and row:
                raise near.refusal(row.line, message)
            raise Refusal(message.capitalize())
        total = roll(term, self.dice).total
        self.steps.append(Step(depth, table=None, dice=text, total=total, text=str(total)))
        return total

    def unrepeated(
        self, make: Callable[[], T], key: Callable[[T], str], seen: Container[str]
    ) -> T | None:
        """Make results until one has a new key. Return None if a new one is unlikely to exist."""
        effort = 0
        while effort < 2 * MOST_DRAWS + 20 * sum(len(table.rows) for table in self.used):
            self.start()
            result = make()
            if key(result) not in seen:
                return result
            effort += 1 + self._rolled + self._length // 100
        return None

    def _check_limits(self, table: Table, row: Row, depth: int) -> None:
        if depth > DEEPEST:
            excess = f"nests tables over {DEEPEST} deep, as an endless loop does"
        elif len(self.steps) > MOST_DRAWS + 1:
            excess = f"takes over {MOST_DRAWS:,} nested draws"
        elif self._rolled > MOST_DICE:
            excess = f"rolls over {MOST_DICE:,} dice"
        elif self._length > LONGEST:
            excess = f"has over {LONGEST:,} characters"
        else:
            return
        raise table.refusal(row.line, f"a result with '{table.handle}' {excess}. Use fewer links.")


class TemplateDraws:
    """Fills in the links and the dice on a template, for each copy that is made of it."""

    def __init__(self, transaction: Transaction) -> None:
        # Faces given with --dice belong to the command's own roll.
        self._drawer = Drawer(Tables(transaction), RandomDice(transaction.random))
        self._warnings = transaction.warnings

    def name(self, sheet: Sheet, key: Callable[[str], str], taken: Container[str]) -> str | None:
        """Return a name whose key is not taken, or None if the sheet's name draws nothing."""
        if not sheet.template or self._drawn(sheet.name) == sheet.name:
            return None
        name = self._drawer.unrepeated(lambda: tidy(self._drawn(sheet.name)), key, taken)
        if name is None:
            raise Refusal(
                f"'{sheet.name}' gives no more names that are not in use. "
                "Make fewer copies, or add rows to its tables."
            )
        return name

    def applied(self, sheet: Sheet) -> tuple[Sheet, list[tuple[Entry, Any]]]:
        """Return the sheet with everything but its name drawn, and the edits that make it so."""
        if not sheet.template:
            return sheet, []
        edits = list(self._edits((), sheet.data | {"name": None}))
        for entry, value in edits:
            sheet = sheet.changed(entry, value)
        return sheet, edits

    def _drawn(self, text: str) -> str:
        self._drawer.start()
        drawn = CODE.sub(self._drawer.follow, text)
        for warning in self._drawer.warnings:
            if warning not in self._warnings:
                self._warnings.append(warning)
        self._drawer.warnings.clear()
        return drawn

    def _edits(self, entry: Entry, value: Any) -> Iterator[tuple[Entry, Any]]:
        if isinstance(value, dict):
            for key, each in value.items():
                yield from self._edits((*entry, key), each)
        elif isinstance(value, list):
            yield from self._list_edits(entry, value)
        elif isinstance(value, str):
            drawn = self._drawn(value)
            if drawn != value:
                yield entry, drawn

    def _list_edits(self, entry: Entry, members: list[Any]) -> Iterator[tuple[Entry, Any]]:
        """Yield the edits of a list. A name that the list has already is drawn again."""
        members = [each for each in members if isinstance(each, str | dict)]
        taken = {fold(name_of(each)) for each in members}
        copies: dict[str, list[str]] = {}
        for member in members:
            name = name_of(member)
            new = name
            if self._drawn(name) != name:
                again = partial(self._drawn, name)
                new = tidy(self._drawer.unrepeated(again, fold, taken) or again())
                taken.add(fold(new))
            if isinstance(member, dict) and "marks" in member and new != name:
                yield (*entry, name), None  # A status cannot be renamed in place.
                yield (*entry, new), member | {"name": new}
            elif isinstance(member, dict):
                yield from self._edits((*entry, name), member | {"name": None})
                if new != name:
                    yield (*entry, name, "name"), new
            elif new != name:
                copies.setdefault(name, []).append(new)
        for name, drawn in copies.items():
            # The editor replaces only a lone name in place. Several copies are added at the end.
            if len(drawn) == 1:
                yield (*entry, name), drawn
            else:
                yield (*entry, name), None
                for new in drawn:
                    yield (*entry, new), [new]


def text_of(
    table: Table,
    row: Row,
    columns: Sequence[int],
    follow: Callable[[re.Match[str]], str],
    *,
    is_part: bool = False,
) -> str:
    """Return a row's columns as one plain text, with each link replaced by `follow`.

    Among several columns, a dash is left out and a bare number gets its column's header.
    `is_part` says that the caller adds further columns.
    """
    is_among_several = is_part or len(columns) > 1
    texts = []
    for column in columns:
        text = _cell_text(row.cells[column], follow)
        if is_among_several and is_blank(text):
            continue
        if is_among_several and _BARE_NUMBER.fullmatch(text):
            text = tidy(f"{text} {table.columns[column]}")
        texts.append(text)
    return "; ".join(texts)


def meaning_in_row(
    code: re.Match[str], tables: Tables, near: Table | None, row: Row | None
) -> Meaning:
    """Return what a code stands for. A refusal names the file and the line of the row."""
    try:
        return meaning_of(code, tables, near)
    except Refusal as refusal:
        if near and row:
            raise near.refusal(row.line, str(refusal)) from None
        raise


def _cell_text(cell: str, follow: Callable[[re.Match[str]], str]) -> str:
    cell = cell.replace(_HOLE, "")
    with_holes = plain(CODE.sub(_HOLE, cell))
    text, *after_codes = with_holes.split(_HOLE)
    for code, after in zip(CODE.finditer(cell), after_codes, strict=False):
        text += follow(code) + after
    return tidy(text)
