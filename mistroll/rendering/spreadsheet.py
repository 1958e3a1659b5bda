"""Writes results as CSV, with one header row and cells that a spreadsheet reads as they are."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from io import StringIO
from typing import Any

from mistroll.dice.odds import exact
from mistroll.quoting import harmless_lines

Row = dict[str, Any]
# These columns come first, and the others follow in the order of the JSON.
_FIRST = ("time", "command", "hero", "action", "power", "dice", "total", "outcome")
_LEFT_OUT = ("system", "form", "win_exactly")
# The lists and mappings that fit in a cell. The others are only in the JSON.
_JOINED = (
    "heroes",
    "order",
    "challenges",
    "factors",
    "changes",
    "written",
    "roles",
    "limits",
    "most_used",
    "never_used",
)
# A mapping with one of these keys has a column for each outcome, with this prefix.
_SPREAD = {"chances": "", "counts": "", "expected": "expected_"}
# "3", "-2", "+1.5" or "0,25".
_NUMBER = r"[+-]?\d+([.,]\d+)?"


class Spreadsheet:
    """Collects rows. They wait in a temporary file, since the header depends on all of them."""

    def __init__(self) -> None:
        from tempfile import TemporaryFile

        self._rows = TemporaryFile("w+")  # noqa: SIM115
        self._inputs: dict[str, None] = {}
        self._picked: dict[str, None] = {}
        self._results: dict[str, None] = {}

    def add(self, row: Row, inputs: Mapping[str, str], picked: Sequence[str] = ()) -> None:
        """Add a result's cells, after those of the input row that the result came from.

        The `picked` columns follow the input's, in the order given.
        """
        self._inputs |= dict.fromkeys(inputs)
        self._picked |= dict.fromkeys(picked)
        self._results |= dict.fromkeys(row)
        self._rows.write(json.dumps([inputs, row]) + "\n")

    def lines(self) -> Iterator[str]:
        """Yield the CSV a row at a time, and discard the rows. With no rows, yield nothing."""
        first = [name for name in _FIRST if name in self._results]
        results = list(dict.fromkeys([*self._picked, *first, *self._results]))
        header = dict(self._inputs)
        for name in results:
            column = name
            while column in header:  # The input may itself be a file of results.
                column = f"result_{column}"
            header[column] = None
        with self._rows:
            self._rows.seek(0)
            if results:
                yield _csv_line(list(header))
            for inputs, row in map(json.loads, self._rows):
                yield _csv_line([*map(inputs.get, self._inputs), *map(row.get, results)])


def cells_of(result: Mapping[str, Any]) -> Row:
    """Return the values of a result that fit in a cell, by the names of their columns."""
    return dict(_columns(result))


def without_formula_guard(cell: str) -> str:
    """Return a cell without the apostrophe that keeps a spreadsheet from running it."""
    if cell.startswith("'") and _is_formula(cell[1:]):
        return cell[1:]
    return cell


def _columns(result: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in result.items():
        if key in _SPREAD:
            for outcome, each in value.items():
                column = _SPREAD[key] + outcome
                # A table's row can have any text, including the name of another column.
                if column in result:
                    column = f"{key}_{outcome}"
                yield column, each
        elif key == "threat" and isinstance(value, dict):
            yield key, value["name"]
        elif key == "mean_power" and value:
            yield key, float(exact(value))
        elif key == "dice" and isinstance(value, list):
            faces = str(value) if value else None  # Without brackets, 3,4 can turn into a date.
            yield key, faces
        elif key in _JOINED and isinstance(value, dict):
            yield key, "; ".join(f"{name} {_limit_tier(each)}" for name, each in value.items())
        elif key in _JOINED and isinstance(value, list):
            yield key, "; ".join(map(_item_text, value))
        elif key not in _LEFT_OUT and not isinstance(value, list | dict):
            yield key, value


def _limit_tier(limit: Any) -> object:
    if isinstance(limit, dict):
        limit = limit["max"]
    return limit or "immune"


def _item_text(item: Any) -> str:
    if not isinstance(item, dict):
        return str(item)
    if "initiative" in item:
        return f"{item['hero']} {item['initiative']}"
    if "text" in item:
        return f"{item['sheet']}: {item['text']}"
    if "value" in item:
        return f"{item['name']} {item['value']:+}"
    return str(item["name"])


def _csv_line(values: list[Any]) -> str:
    import csv

    line = StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell_text, values))
    return line.getvalue()


def _cell_text(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value)
    text = harmless_lines(value)
    if _is_formula(text):
        return f"'{text}"
    return text


def _is_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(_NUMBER, text)
