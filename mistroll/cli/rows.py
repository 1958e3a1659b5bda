"""The rows that a batch repeats its script for, and the `$name` placeholders that they fill."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, product, takewhile
from math import prod
from typing import NamedTuple, get_args

from mistroll.cli import output
from mistroll.cli.parsing import (
    Parser,
    RowValue,
    WholeRowValue,
    command_after,
    split_flag,
    split_word,
)
from mistroll.engine.declaration import TO_FILE, Declaration, Field
from mistroll.errors import Refusal, UsageError
from mistroll.names import ANY_DASH, HYPHENS, fold, tidy
from mistroll.phrases import counted, listed
from mistroll.rendering.spreadsheet import without_formula_guard

Row = dict[str, str]
MOST_LINES = 1_000_000
SEPARATORS = ",;\t"
# The header must be among this many first lines.
HEADER_WITHIN = 100

# It matches `$hero`, `${first name}`, or `$$` for a dollar sign.
_PLACEHOLDER = re.compile(r"\$(?:\$|([^\W\d]\w*)|\{([^{}]+)\})")

# `--tag=$name` and `-m$power` become two words, so that the flag stays a flag. `-d$sides` is a die.
_FLAG_WITH_VALUE = re.compile(r"(--[a-z-]+)=(.*\$.*)|(-[^\W\d_dD])(\$[^$].*)")

# It matches "2", "2.0", "-1" or "+3,00", but not "2.000", which is a thousand in some countries.
_WHOLE_NUMBER = re.compile(rf"([+{ANY_DASH}]?\d{{1,30}})(?:[.,](?!000$)0+)?")

# It matches "```" or "```csv", which surround a table that was copied from a chat.
_CODE_FENCE = re.compile(r"```\w*")
_LABELS_OF_TOTALS = ("total", "totals", "grand total", "sum")


class Sweep:
    """Every combination of the values of `--for`. The last flag varies fastest."""

    def __init__(self, typed: Sequence[str], lines: int) -> None:
        pairs = [_name_and_values(each) for each in typed]
        self.names = [name for name, _ in pairs]
        total = lines * prod(sum(map(len, runs)) for _, runs in pairs)
        if total > MOST_LINES:
            raise UsageError(f"That is {total:,} lines, and --for makes at most {MOST_LINES:,}.")
        self._values = [list(map(str, chain(*runs))) for _, runs in pairs]

    def __iter__(self) -> Iterator[Row]:
        return (dict(zip(self.names, each, strict=True)) for each in product(*self._values))


def _name_and_values(typed: str) -> tuple[str, list[Sequence[object]]]:
    name, equals, values = typed.partition("=")
    if not (name.strip() and equals):
        raise UsageError(f"--for takes NAME=VALUES, such as p=-3..6 or hero=a,b, not '{typed}'.")
    runs: list[Sequence[object]] = []
    for value in map(str.strip, values.split(",")):
        # This matches a range such as "-3..6".
        if ends := re.fullmatch(r"([+-]?\d{1,15}) *\.\. *([+-]?\d{1,15})", value):
            first, last = map(int, ends.groups())
            step = 1 if first <= last else -1
            runs.append(range(first, last + step, step))
        else:
            runs.append([value])
    return name.strip(), runs


class _Header(NamedTuple):
    """A record of a CSV file, read as the header with one of the separators."""

    cells: list[str]
    number: int
    last_line: int  # It is after `number` if a quoted cell has a line break.
    separator: str
    wanted: int  # how many of the script's columns the line has

    @property
    def width(self) -> int:
        return len([cell for cell in self.cells if cell])


def read_rows(
    lines: Iterable[str], name: str, used: Collection[str]
) -> tuple[list[str], Iterator[tuple[int, Row | Refusal]]]:
    """Return the header of a CSV file, and each row with its line number, read lazily.

    The header is the first row that has every column in `used`.
    """
    rest = (f"{line}\n" for line in lines)
    start = list(islice(rest, HEADER_WITHIN))
    wanted = set(map(fold, used))
    guesses = [guess for each in SEPARATORS for guess in _header_guesses(start, each, wanted)]
    if not guesses:
        raise Refusal(f"{name} has no header row. Put the names of the columns first.", "file")
    header = max(guesses, key=lambda each: (each.wanted, -each.number, each.width))
    if header.wanted < len(wanted):
        likeliest = max(guesses, key=lambda each: (each.wanted, each.width))
        _check_quotes(likeliest, start, name)
        match_columns(used, likeliest.cells, name)
    _check_quotes(header, start, name)
    rows = _numbered_rows(chain(start[header.last_line :], rest), header)
    return header.cells, _without_totals(rows, name)


def match_columns(used: Collection[str], names: Sequence[str], source: str) -> dict[str, str]:
    """Return the column for each name that the script uses. An exact spelling beats any other."""
    columns = [name for name in names if name]
    alike: dict[str, list[str]] = {}
    for column in columns:
        alike.setdefault(fold(column), []).append(column)
    if missing := [name for name in used if fold(name) not in alike]:
        shown = list(map(tidy, columns))
        raise Refusal(
            f"The script uses {listed(missing)}, and {source} has only {listed(shown)}. "
            "Correct the name, or write $$ for a dollar sign.",
            "unknown",
            shown,
        )
    for spelling, times in Counter(map(tidy, columns)).items():
        if times > 1:
            raise Refusal(f"Two columns are named '{spelling}'. Rename one.", "ambiguous")
    return {name: _best_column(name, alike[fold(name)]) for name in used}


def _best_column(name: str, alike: list[str]) -> str:
    exact = [column for column in alike if tidy(column) == tidy(name)]
    if exact or len(alike) == 1:
        return (exact or alike)[0]
    message = f"'{name}' could be the column {listed(alike, 'or')}. Spell it as one of them."
    raise Refusal(message, "ambiguous", alike)


def _header_guesses(lines: list[str], separator: str, wanted: set[str]) -> Iterator[_Header]:
    """Yield each record that is not blank as a header."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    while reader.line_num < len(lines):
        number = reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error:
            continue
        if not _is_blank(cells):
            found = wanted & set(map(fold, cells))
            yield _Header(cells, number, reader.line_num, separator, wanted=len(found))


def _check_quotes(header: _Header, lines: list[str], name: str) -> None:
    """Refuse a header with a quote that is left open, and so takes in the rows below it."""
    record = lines[header.number - 1 : header.last_line]
    if len(record) == 1:
        return
    try:
        next(csv.reader(record, delimiter=header.separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise Refusal(f"{name} line {header.number}: {_not_csv(error)}", "file") from error


def _is_blank(cells: list[str]) -> bool:
    return not any(cells) or (len(cells) == 1 and bool(_CODE_FENCE.fullmatch(cells[0])))


def _not_csv(error: csv.Error) -> str:
    return f"This is not valid CSV ({error}). Check its quotes."


def _if_a_title(number: int) -> str:
    return f"If line {number} is a title and not the header, use a column in the script."


def _numbered_rows(lines: Iterable[str], header: _Header) -> Iterator[tuple[int, Row | Refusal]]:
    names = header.cells
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    unnamed = {place for place, name in enumerate(names) if not name}
    while True:
        number = header.last_line + reader.line_num + 1
        try:
            cells = [without_formula_guard(cell.strip()) for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            yield number, Refusal(_not_csv(error), "file")
            continue
        if any(cells[len(names) :]):
            message = (
                f"The row has more cells than the header's {counted(len(names), 'column')}. "
                f"Put a cell that has a '{header.separator}' in quotes. "
            )
            yield number, Refusal(message + _if_a_title(header.number), "file")
        elif not _is_blank(cells) and cells != names:  # Joined files repeat their header.
            cells += [""] * len(names)
            if any(cells[place] for place in unnamed):
                output.warn([f"Columns without a name are left out. {_if_a_title(header.number)}"])
                unnamed.clear()
            yield number, {name: cell for name, cell in zip(names, cells, strict=False) if name}


def _without_totals(
    rows: Iterable[tuple[int, Row | Refusal]], name: str
) -> Iterator[tuple[int, Row | Refusal]]:
    """Leave out each row that is labelled as a total and has the sum of a column above it."""
    sums: dict[str, int] = {}
    is_empty = True
    for number, row in rows:
        is_empty = False
        if isinstance(row, dict):
            numbers = _whole_numbers_in(row)
            label = next(filter(None, row.values()), "")
            if fold(label).rstrip(":") in _LABELS_OF_TOTALS and numbers.items() & sums.items():
                output.warn([f"{name} line {number} is a row of totals, and is left out."])
                continue
            for column, value in numbers.items():
                sums[column] = sums.get(column, 0) + value
        yield number, row
    if is_empty:
        output.warn([f"{name} has no rows below its header, so nothing was run."])


def _whole_numbers_in(row: Row) -> dict[str, int]:
    numbers = {}
    for column, cell in row.items():
        if number := _plain_number(cell):
            numbers[column] = int(number)
    return numbers


def _plain_number(cell: str) -> str | None:
    """Return a cell that is a whole number as it would be typed, such as "2" for "2.0"."""
    number = _WHOLE_NUMBER.fullmatch(cell)
    return number[1].translate(HYPHENS) if number else None


class ScriptLine:
    """The words of a line. They are split before cells are put in, so a cell is never syntax."""

    def __init__(self, words: list[str]) -> None:
        self._words: list[str] = []
        for word in words:
            if pair := _FLAG_WITH_VALUE.fullmatch(word):
                self._words += [part for part in pair.groups() if part]
            else:
                self._words.append(word)
        self.columns = [name for word in self._words for name in _columns_in(word)]
        group, rest = split_word(words)
        command = [group, *rest[:1]]
        if any(map(_columns_in, command)) or (self.columns and "amend" in command):
            raise UsageError("A cell cannot name a command, or give 'amend' its flags. Type those.")
        declared = command_after(group, rest[0]) if rest else None
        self._fields: dict[int, Field] = {}
        if declared:
            self._fields = _fields_by_place(declared, self._words)
        self.has_output = TO_FILE in self._fields.values()

    @property
    def fixed_seed(self) -> str | None:
        """The line's `--seed`, if that is the same seed for every row."""
        flags = takewhile(lambda word: word not in ("--", ":"), self._words)
        for word, following in pairwise([*flags, ""]):
            flag, has_value, seed = split_flag(word)
            if not has_value:
                seed = following
            if flag == "--seed" and seed and not _columns_in(seed):
                return seed
        return None

    def filled(self, cells: Mapping[str, str]) -> list[str]:
        """Return the words for a row, given the cell for each of `columns`."""
        return [
            _filled_word(word, self._fields.get(place), cells)
            for place, word in enumerate(self._words)
        ]


def _fields_by_place(declared: Declaration, words: list[str]) -> dict[int, Field]:
    """Return the field that each word with a cell is a value of, and the place of `--output`."""
    first = len(declared.path.split())
    fields = {}
    places: dict[str, int] = {}
    args = []
    for place, word in enumerate(words[first:], first):
        if word == ":":
            break
        if _columns_in(word):
            word = RowValue(f"${{{place}}}")
            places[word] = place
        elif declared.flags.get(split_flag(word)[0]) is TO_FILE:
            fields[place] = TO_FILE
        args.append(word)
    for name, values in Parser(declared).parse_unfinished(args).items():
        for value in values:
            if value in places:
                fields[places[value]] = declared.fields[name]
    return fields


def _filled_word(word: str, field: Field | None, cells: Mapping[str, str]) -> str:
    """Return a word with its cells put in. If it has any, it is a `RowValue`."""
    is_numeric = field is not None and _takes_numbers(field)

    def value(found: re.Match[str]) -> str:
        if found[0] == "$$":
            return "$"
        cell = cells[found[1] or found[2]]
        is_faces = field is not None and field.name == "dice" and "," in cell
        if is_numeric and not is_faces:
            return _plain_number(cell) or cell
        return cell

    text = _PLACEHOLDER.sub(value, word)
    # `+$bonus` gives a text such as "+-1", which a short form would take for a tag.
    if is_numeric and (signed := re.fullmatch(r"([+-])([+-])(\d+)", text)):
        sign = "+" if signed[1] == signed[2] else "-"
        text = sign + signed[3]
    return _word_class(word)(text)


def _takes_numbers(field: Field) -> bool:
    """Return whether a field is a number, or can hold one, as `harm=3` and `d20+3` do."""
    if int in (field.type, *get_args(field.type)) or field.name in ("dice", "expression", "words"):
        return True
    metavar = field.option.metavar or ""
    return "TIER" in metavar or metavar in ("NAME[-N]", "NAME=DEX")


def _columns_in(word: str) -> list[str]:
    return [short or long for short, long in _PLACEHOLDER.findall(word) if short or long]


def _word_class(word: str) -> type[str]:
    if not _columns_in(word):
        return str
    if _PLACEHOLDER.fullmatch(word):
        return WholeRowValue
    return RowValue
