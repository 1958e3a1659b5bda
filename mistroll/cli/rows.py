"""The rows that a batch repeats its script for, and the `$name` placeholders that they fill."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, product, takewhile
from math import prod
from os.path import splitext
from typing import NamedTuple

from mistroll.cli import output
from mistroll.cli.parsing import RowValue, WholeRowValue, split_flag, split_word
from mistroll.errors import Refusal, UsageError
from mistroll.names import fold
from mistroll.phrases import counted, listed

Row = dict[str, str]
MOST_LINES = 1_000_000
SEPARATORS = ",;\t"
# The header must be among this many first lines.
HEADER_WITHIN = 100

# It matches `$hero`, `${first name}`, or `$$` for a dollar sign.
_PLACEHOLDER = re.compile(r"\$(?:\$|([^\W\d]\w*)|\{([^{}]+)\})")

# `--tag=$name` and `-m$power` become two words, so that the flag stays a flag. `-d$sides` is a die.
_FLAG_WITH_VALUE = re.compile(r"(--[a-z-]+)=(.*\$.*)|(-[^\W\d_dD])(\$[^$].*)")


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
    """A line of a CSV file, read as the header with one of the separators."""

    cells: list[str]
    number: int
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
    rest = iter(lines)
    start = list(islice(rest, HEADER_WITHIN))
    wanted = set(map(fold, used))
    guesses = list(_header_guesses(start, wanted))
    if not guesses:
        raise Refusal(f"{name} has no header row. Put the names of the columns first.", "file")
    header = max(guesses, key=lambda each: (each.wanted, -each.number, each.width))
    if header.wanted < len(wanted):
        likeliest = max(guesses, key=lambda each: (each.wanted, each.width))
        check_columns(used, likeliest.cells, name)
    rows = chain(start[header.number :], rest)
    return header.cells, _numbered_rows(rows, header.separator, header.cells, header.number)


def check_columns(used: Collection[str], names: Sequence[str], source: str) -> None:
    """Refuse if a column that the script uses is missing, or if a name is repeated."""
    columns = [name for name in names if name]
    folded = list(map(fold, columns))
    if missing := [name for name in used if fold(name) not in folded]:
        raise Refusal(
            f"The script uses {listed(missing)}, and {source} has only {listed(columns)}. "
            "Correct the name, or write $$ for a dollar sign.",
            "unknown",
            columns,
        )
    if repeated := [name for name in columns if folded.count(fold(name)) > 1]:
        raise Refusal(f"Two columns are named '{repeated[0]}'. Rename one.", "ambiguous")


def _header_guesses(lines: Iterable[str], wanted: set[str]) -> Iterator[_Header]:
    """Yield each line that is not blank as a header, once for each separator."""
    for number, line in enumerate(lines, 1):
        for separator in SEPARATORS:
            cells = _split_cells(line, separator)
            if any(cells):
                found = wanted & set(map(fold, cells))
                yield _Header(cells, number, separator, wanted=len(found))


def _if_a_title(number: int) -> str:
    return f"If line {number} is a title and not the header, use a column in the script."


def _split_cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _numbered_rows(
    lines: Iterable[str], separator: str, header: list[str], before: int
) -> Iterator[tuple[int, Row | Refusal]]:
    whole_lines = (f"{line}\n" for line in lines)
    reader = csv.reader(whole_lines, delimiter=separator, skipinitialspace=True, strict=True)
    unnamed = {place for place, name in enumerate(header) if not name}
    while True:
        number = before + reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            yield number, Refusal(f"This is not valid CSV ({error}). Check its quotes.", "file")
            continue
        if any(cells[len(header) :]):
            message = (
                f"The row has more cells than the header's {counted(len(header), 'column')}. "
                f"Put a cell that has a '{separator}' in quotes. {_if_a_title(before)}"
            )
            yield number, Refusal(message, "file")
        elif any(cells):
            cells += [""] * len(header)
            if any(cells[place] for place in unnamed):
                output.warn([f"Columns without a name are left out. {_if_a_title(before)}"])
                unnamed.clear()
            yield number, {name: cell for name, cell in zip(header, cells, strict=False) if name}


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

    @property
    def fixed_output(self) -> str | None:
        """The file that the line's `--output` names, if that is the same file for every row."""
        for flag, name in pairwise(self._words):
            has_suffix = bool(splitext(name)[1])
            if flag in ("-o", "--output") and has_suffix and not _columns_in(name):
                return name
        return None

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

    def filled(self, row: Mapping[str, str]) -> list[str]:
        """Return the words for a row. Each word that has a cell in it is a `RowValue`."""
        cells = {fold(name): cell for name, cell in row.items()}

        def value(found: re.Match[str]) -> str:
            if found[0] == "$$":
                return "$"
            return cells[fold(found[1] or found[2])]

        return [_word_class(word)(_PLACEHOLDER.sub(value, word)) for word in self._words]


def _columns_in(word: str) -> list[str]:
    return [short or long for short, long in _PLACEHOLDER.findall(word) if short or long]


def _word_class(word: str) -> type[str]:
    if not _columns_in(word):
        return str
    if _PLACEHOLDER.fullmatch(word):
        return WholeRowValue
    return RowValue
