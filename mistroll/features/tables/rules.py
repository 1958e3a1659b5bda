"""Turns a request to draw into a roll, or into the list of tables."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, NamedTuple, TypedDict, cast

from mistroll.catalog import MAIN_GAME, game_of
from mistroll.dice.odds import Trials
from mistroll.dice.source import Dice
from mistroll.errors import Refusal, UsageError
from mistroll.features.tables.codes import Mention, columns_of
from mistroll.features.tables.drawing import Drawer, Step, meaning_in_row, text_of
from mistroll.features.tables.finding import Tables
from mistroll.features.tables.table import Row, Table
from mistroll.model.annotations import Later, Within
from mistroll.model.requests import DiceRequest, Modifier, Option
from mistroll.model.results import Check, Report, Result
from mistroll.names import fold, tidy
from mistroll.phrases import counted
from mistroll.storage.finder import BUNDLED


class DrawRequest(DiceRequest, total=False):
    count: Annotated[int | None, Within(1, 10_000), Option("--count -n N", "Draw N results.")]
    unique: Annotated[bool, Option("--unique", "Roll again for a result that has come up.")]
    column: Annotated[str | None, Option("--column NAME", "Only this column.", complete="column")]
    mix: Annotated[bool, Option("--mix", "Roll separately for each column.")]
    modifier: Modifier
    log: Annotated[bool, Option("--log", "Write the draw in the journal.")]


class DrawStep(TypedDict):
    depth: int
    table: str | None
    dice: str
    total: int
    text: str


class Draw(TypedDict):
    total: int
    text: str
    steps: list[DrawStep]


class ListedTable(TypedDict):
    handle: str
    name: str
    path: str
    line: int
    dice: str
    example: bool


class DrawResult(Report, total=False):
    """The draws from a table. If no table was named, the result has only `tables`."""

    table: str
    action: Later[str | None]
    handle: str
    die: str
    modifier: int
    columns: list[str]
    draws: list[Draw]
    text: str  # the text of each draw, on a line of its own
    tables: list[ListedTable]


class Drawn(NamedTuple):
    """The text and the steps of each draw, and warnings about codes that were not rolled."""

    draws: tuple[tuple[str, tuple[Step, ...]], ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        return "\n".join(text for text, _ in self.draws)


class _RowTrials(Trials):
    """The odds of a table's rows. Links are not followed, since a table may link to itself."""

    def __init__(
        self, tables: Tables, table: Table, columns: Sequence[int], request: DrawRequest
    ) -> None:
        self.tables = tables
        self.table = table
        self.columns = columns
        self.request = request

    def odds(self) -> dict[str, Fraction]:
        if self.request["mix"] or self.request["count"]:
            raise UsageError("Odds and counts are for one roll. Leave out --mix and --count.")
        self.table.check(self.request["modifier"])
        odds: dict[str, Fraction] = {}
        for total, chance in self.table.totals().items():
            row = self.table.row_for(total, self.request["modifier"])
            text = text_of(self.table, row, self.columns, partial(self._unrolled, row))
            odds[text] = odds.get(text, 0) + chance
        return odds

    def _unrolled(self, row: Row, code: re.Match[str]) -> str:
        meaning = meaning_in_row(code, self.tables, self.table, row)
        return meaning.text if isinstance(meaning, Mention) else code[0]


def split_description(typed: str) -> tuple[str, str | None]:
    """Split "oracle : Is he alive?" at a lone colon. A table's name may have any other colon."""
    name, _, description = f" {typed} ".partition(" : ")
    return name.strip(), tidy(description) or None


def check(
    tables: Tables, typed: str, description: str | None, request: DrawRequest
) -> Check[Drawn, DrawResult]:
    if request["mix"] and request["column"]:
        raise UsageError("--mix and --column do not go together. Pick one.")
    table, column = tables.called(typed)
    # Each group of columns gets a roll of its own.
    groups: list[Sequence[int]]
    if request["mix"]:
        columns = columns_of(table, None)
        groups = [[at] for at in columns]
    else:
        columns = columns_of(table, request["column"] or column)
        groups = [columns]
    inputs: DrawResult = {
        "table": table.name,
        "action": description,
        "handle": table.handle,
        "die": table.dice,
        "modifier": request["modifier"],
        "columns": [table.columns[at] for at in columns],
    }
    judge = partial(_draw_all, tables, table, groups, request)
    settle = partial(_settle, inputs)
    trials = partial(_RowTrials, tables, table, columns, request)
    return Check(inputs, outcomes=(), judge=judge, settle=settle, trials=trials)


def listing(tables: Tables) -> Check[Drawn, DrawResult]:
    """Return the list of tables, as a roll that needs no dice."""
    listed: list[ListedTable] = [
        {
            "handle": each.handle,
            "name": each.name,
            "path": each.file,
            "line": each.line,
            "dice": each.dice,
            "example": each.rank == BUNDLED,
        }
        for each in tables.offered
    ]
    result = Result[DrawResult]({"tables": listed}, read_only=True)
    return Check(
        inputs={},
        outcomes=(),
        judge=lambda _: Drawn(),
        settle=lambda _: result,
        trials=_refuse_trials,
    )


def _draw_all(
    tables: Tables, table: Table, groups: list[Sequence[int]], request: DrawRequest, dice: Dice
) -> Drawn:
    """Draw as many results as the request asks for."""
    drawer = Drawer(tables, dice)

    def draw_one() -> str:
        is_part = len(groups) > 1
        texts = [
            drawer.draw(table, group, request["modifier"], is_part=is_part) for group in groups
        ]
        return "; ".join(text for text in texts if text)

    draws = []
    seen = set[str]()
    for done in range(request["count"] or 1):
        text = drawer.unrepeated(draw_one, fold, seen)
        if text is None:
            found = counted(done, "different result")
            raise Refusal(f"'{table.name}' gave only {found}. Draw fewer, or drop --unique.")
        draws.append((text, tuple(drawer.steps)))
        if request["unique"]:
            seen.add(fold(text))
    return Drawn(tuple(draws), tuple(drawer.warnings))


def _settle(inputs: DrawResult, drawn: Drawn) -> Result[DrawResult]:
    draws: list[Draw] = []
    for text, steps in drawn.draws:
        reported = [cast(DrawStep, step._asdict()) for step in steps]
        draws.append({"total": steps[0].total, "text": text, "steps": reported})
    facts: DrawResult = {**inputs, "draws": draws, "text": drawn.outcome}
    if "{" not in drawn.outcome:
        return Result(facts, warnings=drawn.warnings)
    offers = game_of(MAIN_GAME).effect_offers(drawn.outcome)
    return Result(facts, warnings=drawn.warnings, follow_ups=offers)


def _refuse_trials() -> Trials:
    raise UsageError("--odds and --times need a table's name. 'mistroll draw' lists the tables.")
