"""Running a script of commands in one process."""

import codecs
import gc
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from random import Random
from time import monotonic
from typing import Annotated, NamedTuple

from mistroll.cli import output
from mistroll.cli.app import call_of, dispatch
from mistroll.cli.call import Call, NotShown, terminal_command
from mistroll.cli.console import Console
from mistroll.cli.lines import comment_warnings, words_of
from mistroll.cli.output_file import path_of
from mistroll.cli.rows import Row, ScriptLine, Sweep, match_columns, read_rows
from mistroll.engine.context import Context
from mistroll.engine.declaration import DRY_RUN, GET, JSON, TABULAR, YES
from mistroll.errors import Refusal, Unconfirmed, UsageError, reason
from mistroll.model.requests import Argument, Option, Seed, Texts
from mistroll.names import fold
from mistroll.phrases import listed
from mistroll.rendering.parts import progress
from mistroll.storage.paths import real_path
from mistroll.storage.system import is_stream, shell_word
from mistroll.yamledit.text import LEGACY, LEGACY_WARNING, MEGABYTE, byte_order_mark, decode

BARRED = ("batch", "play", "serve", "init")
CUT_SHORT = 141
SECONDS_BEFORE_A_BAR = 0.5
SECONDS_A_FRAME = 0.1


class _Step(NamedTuple):
    """One line to run. `words` is a refusal if the line or its row could not be read."""

    place: str  # where the line came from, for messages
    number: int
    words: list[str] | Refusal
    row: Row | None = None


@terminal_command(*TABULAR, GET, DRY_RUN, JSON)
def batch(
    call: Call,
    file: Annotated[
        str | None, Argument("[FILE]", "The script. Left out, standard input.", complete="path")
    ] = None,
    *,
    lines: Annotated[Texts, Option("--line -e LINE", "A line of the script. Repeats.")] = (),
    rows: Annotated[
        str | None, Option("--rows FILE", "Run it for each row of a CSV file.", complete="path")
    ] = None,
    sweeps: Annotated[
        Texts, Option("--for NAME=VALUES", "Run it for each of a,b,c or -3..6. Repeats.")
    ] = (),
    keep_going: Annotated[bool, Option("--keep-going", "Go on after a refusal.")] = False,
    seed: Seed = None,
    yes: Annotated[bool, YES.option] = False,
) -> int:
    """Run a script, once or for each row of a spreadsheet.

    A script has a command on each line, with shell quoting and # comments, and no 'mistroll'. Each
    is saved and undone by itself. With --rows or --for, $name stands for a column. --json,
    --format, --get, --seed, --yes and --dry-run cover the whole run.

    mistroll batch ambush.txt --dry-run --seed 7
    mistroll batch --for p=-1..3 -e 'quick --no-hero -m $p --odds' --format csv
    """
    if file and file.lower().endswith((".csv", ".tsv")):
        way_out = f"mistroll batch --rows {shell_word(file)} -e 'quick $name'"
        raise UsageError(f"{file} is a table, and not a script. Run a line for each row: {way_out}")
    if (lines and file) or (rows == "-" and not lines and file in (None, "-")):
        raise UsageError("The script comes from one of -e, a FILE and standard input. Pick one.")
    script_file = None if lines else file or "-"
    inputs = [name for name in (script_file, rows) if name]
    if call.to_file:
        _check_not_an_input(call.to_file, inputs)
    picks = output.Picks(call.get, allows_gaps=True) if call.get else None
    console = Console(
        call.context.with_dice(Random(seed)),
        json=call.as_json,
        barred=BARRED,
        colons=True,
        interactive=False,
        markdown=call.format == "markdown",
        spreadsheet=call.console.spreadsheet,
        picks=picks,
        has_output_file=call.console.has_output_file,
        check_output=partial(_check_output_of_line, call, inputs),
    )
    console.context.yes = yes
    asks = call.context.asks and not yes
    gc.set_threshold(20_000)  # Start-up deferred garbage collection, but each line makes garbage.
    with ExitStack() as files:
        source = None
        steps: Iterable[_Step]
        if script_file:
            source = files.enter_context(_opened(script_file))
            steps = _read_steps(_decoded_lines(source))
        else:
            steps = list(_read_steps("\n".join(lines).split("\n")))
            if picks:
                picks.allows_gaps = len(steps) > 1
        if rows or sweeps:
            script = [(step, _script_line(step)) for step in steps]
            if picks:
                picks.allows_gaps = len(script) > 1
            source = files.enter_context(_opened(rows)) if rows else None
            steps = _repeated(script, source, rows or "", sweeps, asks=asks)
            if any(line.has_output for _, line in script):
                source = None  # The rows are read before the run, so they show no progress.
                steps = _with_outputs_checked(steps, console)
        try:
            status = _run_steps(steps, console, _Progress(source), keep_going=keep_going)
        except BrokenPipeError:
            return CUT_SHORT if console.context.saves else 0
    if picks and (unknown := [key for key in picks.keys if key not in picks.found]):
        output.warn([f"No result of the batch had {listed(unknown, 'or')} for --get."])
    return status


def _check_not_an_input(to_file: str, inputs: Sequence[str]) -> None:
    """Refuse an output that is the file of the script or the rows, by any name or through `<`."""
    path = Path(os.path.expanduser(to_file))
    for name in inputs:
        with suppress(OSError):  # A file that does not exist is neither read nor replaced.
            read = os.stat(0 if name == "-" else os.path.expanduser(name))
            if os.path.samestat(read, path.stat()) and path.is_file():
                message = f"--output would overwrite {to_file}, which the batch reads."
                raise Refusal(f"{message} Choose another name.", "file")


def _check_output_of_line(batch: Call, inputs: Sequence[str], to_file: str) -> None:
    _check_not_an_input(to_file, inputs)
    written = _file_key(to_file, batch.context)
    if written and batch.to_file and written == _file_key(batch.to_file, batch.context):
        raise Refusal(f"{to_file} is the batch's own output. Choose another name.", "file")


def _file_key(to_file: str, context: Context) -> str | None:
    """Return what two names of one file share, on any disk. A device or a pipe has no key."""
    path = path_of(to_file, context)
    if is_stream(path):
        return None
    return str(real_path(path)).casefold()


def _with_outputs_checked(steps: Iterable[_Step], console: Console) -> list[_Step]:
    """Return every step, or refuse if one would write over an input or another row's output."""
    quiet = console._replace(context=console.context.quiet())
    checked = []
    writers: dict[str, _Step] = {}
    for step in steps:
        checked.append(step)
        to_file = _output_of(step, quiet)
        if not to_file:
            continue
        console.check_output(to_file)
        key = _file_key(to_file, console.context)
        first = writers.setdefault(key, step) if key else step
        if first.row is not step.row:
            raise Refusal(
                f"{first.place} and {step.place} would both write {to_file}, so nothing was run. "
                "Put a column that differs for each row in the name, or give -o to batch, "
                "outside the line.",
                "file",
            )
    return checked


def _output_of(step: _Step, console: Console) -> str | None:
    """Return a step's `--output`. A line that cannot be parsed is refused when its turn comes."""
    if isinstance(step.words, Refusal):
        return None
    try:
        return call_of(step.words, console).to_file
    except Refusal:
        return None


def _run_steps(
    steps: Iterable[_Step], console: Console, progress: "_Progress", *, keep_going: bool
) -> int:
    failed = False
    for count, step in enumerate(steps, 1):
        try:
            if isinstance(step.words, Refusal):
                raise step.words
            status = dispatch(step.words, console._replace(row=step.row))
            if status != 0:
                failed = True
            is_value = any(word.partition("=")[0] == "--get" for word in step.words)
            prints_data = console.json or console.spreadsheet or console.picks or is_value
            output.write("" if prints_data else "\n")
            if failed and not keep_going:
                raise Refusal("it ended with errors. --keep-going runs the rest all the same.")
        except NotShown as error:
            raise Refusal(f"{step.place}: {error} The later lines were not run.") from None
        except Refusal as refusal:
            if not keep_going:
                raise Refusal(f"{step.place}: {refusal}") from None
            failed = True
            _report_refusal(refusal, step, console)
        progress.show(count)
    return int(failed)


def _report_refusal(refusal: Refusal, step: _Step, console: Console) -> None:
    """Print a refused line's error in the batch's format, for `--keep-going`."""
    error = {"error": str(refusal), "code": refusal.code}
    if console.json:
        line = {"line": step.number, **error, "choices": refusal.choices}
        if step.row is not None:
            line |= {"row": step.row, "place": step.place}
        output.write(output.json_line(line))
    else:
        output.complain("Error", f"{step.place}: {refusal}")
    if console.spreadsheet:
        console.spreadsheet.add(error, step.row or {})


def _read_steps(lines: Iterable[str | Refusal]) -> Iterator[_Step]:
    for number, line in enumerate(lines, 1):
        try:
            if isinstance(line, Refusal):
                raise line
            if words := words_of(line):
                output.warn(f"line {number}: {each}" for each in comment_warnings(line, words))
                yield _Step(f"line {number}", number, words)
        except Refusal as refusal:
            yield _Step(f"line {number}", number, refusal)


def _repeated(
    script: list[tuple[_Step, ScriptLine]],
    rows_file: BufferedReader | None,
    name: str,
    sweeps: Texts,
    *,
    asks: bool,
) -> Iterator[_Step]:
    """Yield the script for each row and each value, after checking the script and the columns."""
    for step, line in script:
        _check_seed(line, step.place, asks=asks)
    sweep = Sweep(sweeps, len(script))
    header = list[str]()
    used = list(dict.fromkeys(column for _, each in script for column in each.columns))
    rows: Iterable[tuple[int, Row | Refusal]] = [(0, {})]
    if rows_file:
        from_file = [column for column in used if fold(column) not in map(fold, sweep.names)]
        header, rows = read_rows(_text_lines(rows_file, name), name, from_file)
    columns = match_columns(used, [*header, *sweep.names], name or "--for")
    for number, row in rows:
        row_places = [f"{name} line {number}"] if rows_file else []
        if isinstance(row, Refusal):
            yield _Step(row_places[0], number, words=row, row={})
            continue
        for values in sweep:
            cells = row | values
            places = [*row_places, *map("=".join, values.items())]
            values_used = {typed: cells[column] for typed, column in columns.items()}
            for step, line in script:
                place = ", ".join(places)
                if len(script) > 1:
                    place += f", script {step.place}"
                yield _Step(place, number or step.number, words=line.filled(values_used), row=cells)


def _script_line(step: _Step) -> ScriptLine:
    """Return a step as a line to fill in."""
    if isinstance(step.words, Refusal):
        raise Refusal(f"{step.place}: {step.words}")
    return ScriptLine(step.words)


def _check_seed(line: ScriptLine, place: str, *, asks: bool) -> None:
    """Warn if a line would roll the same dice for every row. With `asks`, have that confirmed."""
    seed = line.fixed_seed
    if seed is None:
        return
    message = (
        f"{place}: --seed {seed} gives every row the same dice. "
        f"For new dice in each row, take it off the line and use 'mistroll batch --seed {seed}'."
    )
    if asks:
        raise Unconfirmed(message, "ambiguous")
    output.warn([message])


def _text_lines(file: BufferedReader, name: str) -> Iterator[str]:
    for number, line in enumerate(_decoded_lines(file), 1):
        if isinstance(line, Refusal):
            raise Refusal(f"{name} line {number}: {line}", "file")
        yield line


@contextmanager
def _opened(file: str) -> Iterator[BufferedReader]:
    is_stdin = file == "-"
    path = 0 if is_stdin else os.path.expanduser(file)
    try:
        script = open(path, "rb", closefd=not is_stdin)  # noqa: SIM115
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {reason(error)}. Check the path.", "file") from error
    with script:
        try:
            yield script
        finally:
            output.show_status("")


def _decoded_lines(script: BufferedReader) -> Iterator[str | Refusal]:
    """Yield lines as they are read, so that a script may be of any length or still growing.

    UTF-16 and UTF-32 cannot be split at a newline byte, so such a script is read whole.
    """
    reads_whole = byte_order_mark(script.peek(4)) not in (b"", codecs.BOM_UTF8)
    read_piece = script.read if reads_whole else partial(script.readline, MEGABYTE)
    has_warned = False
    for piece in iter(read_piece, b""):
        if len(piece) == MEGABYTE and not reads_whole:
            raise Refusal("The file has a line of over 1 MB. Put one command or row on each line.")
        try:
            text = decode(piece)
        except Refusal as refusal:
            yield refusal
            continue
        if text.encoding == LEGACY and not has_warned:
            output.warn([f"A line of the file is {LEGACY_WARNING}"])
            has_warned = True
        without_last_newline = re.sub(r"\r?\n?\Z", "", text.content, count=1)
        yield from re.split(r"\r\n?|\n", without_last_newline)


class _Progress:
    def __init__(self, source: BufferedReader | None) -> None:
        self._source = None
        self._size = 0
        if source and source.seekable():
            self._source = source
            self._size = os.fstat(source.fileno()).st_size
        self._enabled = output.is_screen(sys.stderr) and not (source and source.isatty())
        self._next_draw = monotonic() + SECONDS_BEFORE_A_BAR

    def show(self, lines: int) -> None:
        if self._enabled and monotonic() >= self._next_draw:
            self._next_draw = monotonic() + SECONDS_A_FRAME
            share = None
            if self._source and self._size:
                share = self._source.tell() / self._size
            output.show_status(progress(lines, share))
