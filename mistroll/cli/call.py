"""Runs one parsed command line and prints its result."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, cast

from mistroll.cli import output
from mistroll.cli.console import Console
from mistroll.cli.output_file import format_of, written_to
from mistroll.cli.parsing import Parser
from mistroll.engine.command import Command, RollMethod, ShortForm
from mistroll.engine.declaration import (
    DRY_RUN,
    GET,
    JSON,
    MANY_ROLLS,
    TABULAR,
    YES,
    Declaration,
    Field,
)
from mistroll.engine.doubts import Unanswered
from mistroll.engine.follow_ups import command_words
from mistroll.errors import FollowUp, Refusal, UsageError, reason
from mistroll.model.requests import Request
from mistroll.model.results import Odds
from mistroll.names import check_text, tidy
from mistroll.quoting import harmless
from mistroll.rendering import markdown
from mistroll.rendering.card import Card
from mistroll.rendering.spreadsheet import Spreadsheet, cells_of
from mistroll.storage.system import interrupts, is_closed_pipe

LINES_AT_ONCE = 256
MOST_DRAWN = 1024
CLEAR_SCREEN = "\x1b[H\x1b[2J"
SECONDS_BETWEEN_LOOKS = 0.3


class NotShown(Exception):
    """Raised when a command was saved but its result could not be written. Not a refusal."""


class Call:
    """A command with the fields that were typed for it.

    `request` does not keep the flags that say how to run the command and how to print.
    """

    def __init__(self, declared: Declaration, request: Request, console: Console) -> None:
        self.declared = declared
        self.request = request
        self.console = console
        self._running_flags = _running_flags(declared, request)
        self.as_json: bool = request.pop("json", False) or console.json
        self.context = console.context
        if request.pop("dry_run", False):
            self.context = self.context.dry_run()
        self.format: str | None = request.pop("format", None)
        self.get: list[str] | None = request.pop("get", None)
        self.to_file: str | None = request.pop("to_file", None)
        self._picks = self._choose_picks()
        self.is_interactive = console.interactive
        self._short_form = declared if isinstance(declared, ShortForm) else None

    @property
    def command(self) -> Command:
        """The command that does the work. For a short form, this is the long form."""
        if self._short_form:
            return self._short_form.long
        return cast(Command, self.declared)

    def _choose_picks(self) -> output.Picks | None:
        """Return the line's own `--get`, or else that of its batch."""
        if self.get:
            return output.Picks(self.get)
        picks = self.console.picks
        if picks is None or self.to_file:
            return None
        if GET not in self.declared.extras and not picks.allows_gaps:
            raise UsageError(f"{self.declared.path} does not take the batch's --get. Leave it out.")
        return picks

    @property
    def _prints_data(self) -> bool:
        return bool(self.as_json or self._picks)

    def run(self) -> int:
        """Run the command, print its result, and return the exit status."""
        self._choose_format()
        with ExitStack() as stack:
            if self.to_file:
                self.console.check_output(self.to_file)
                stack.enter_context(written_to(self.to_file, self.context, self.format))
                self.console = self.console._replace(
                    markdown=False, spreadsheet=None, has_output_file=True
                )
            if self.console.markdown and not self._prints_data:
                self.format = self.format or "markdown"
            if self.format == "csv":
                sheet = Spreadsheet()
                self.console = self.console._replace(spreadsheet=sheet)
                stack.callback(self._print_spreadsheet, sheet)
            if not self.as_json:
                stack.enter_context(self._in_the_typed_form())
            return self._run()

    def _print_spreadsheet(self, sheet: Spreadsheet) -> None:
        with ExitStack() as held:
            if sys.stdout.seekable():  # A file takes the rows at once, but a pipe may never.
                held.enter_context(interrupts.put_off())
            output.write_documents(sheet.lines())
            sys.stdout.flush()

    def _choose_format(self) -> None:
        """Settle the format of the output, and refuse flags that conflict."""
        if "" in (*(self.get or ()), self.to_file):
            raise UsageError("--get and --output need a value. Give one, or leave the flag out.")
        if not (self.format or self.as_json):
            self._take_format_from_suffix()
        if self.as_json and self.format not in (None, "text"):
            raise UsageError("--json and --format do not go together. Pick one.")
        if self._picks and self.format not in (None, "text", "csv"):
            raise UsageError(f"--get and --format {self.format} do not go together. Pick one.")
        if self.console.spreadsheet and (self.format or self.as_json) and not self.to_file:
            raise UsageError("The batch prints CSV, so a line takes no --format or --json.")

    def _take_format_from_suffix(self) -> None:
        implied = format_of(self.to_file or "")
        flag = self.declared.fields.get("format")
        has_format = flag is not None and implied in flag.choices
        if self._picks and not (has_format and implied == "csv"):
            return
        if has_format:
            self.format = implied
        elif implied == "json":
            self.as_json = True
        elif implied:
            self.context.warn([f"This command has no {implied}, so {self.to_file} gets text."])

    @contextmanager
    def _in_the_typed_form(self) -> Iterator[None]:
        """Answer a short form, or any line at the prompt, with suggestions in short form."""
        write = self.console.write_follow_up
        if self._short_form and write is None:
            write = self._short_form.write_follow_up
        if write and not self._picks:
            self.context = self.context.copy()
            self.context.write_follow_up = write
        try:
            yield
        except Refusal as refusal:
            if self._short_form and refusal.short:
                refusal.args = (refusal.short,)
            raise

    def _run(self) -> int:
        if not isinstance(self.declared, Command | ShortForm):
            signature = self.declared.signature
            request = signature.with_defaults(signature.request((), self.request))
            return self.declared.function(self, **request) or 0
        if self.request.pop("watch", False):
            self._watch()
            return 0
        with ExitStack() as held:
            if self._picks or self._collects_output:
                self.context = self.context.copy()
                self.context.before_saving = partial(self._before_saving, held)
            result = self.result()
            if self.request.get("each"):
                self._stream(result)
                return 0
            self._show(result)
        return self.command.view.exit_status(result)

    @property
    def _collects_output(self) -> bool:
        """Whether the result goes to a temporary file, so that showing it cannot block."""
        return bool(self.console.spreadsheet or self.console.has_output_file)

    def _before_saving(self, held: ExitStack, report: Mapping[str, Any]) -> None:
        """Refuse a wrong key of `--get`, and keep an interrupt from parting a save from its row."""
        if self._picks and self.console.spreadsheet:
            self._picks.cells(self._rows_of([report]))
        elif self._picks:
            self._picks.line(report)
        if self._collects_output:
            held.enter_context(interrupts.put_off())

    @property
    def can_ask(self) -> bool:
        """Whether a person is there to see a question and to answer it."""
        if self._prints_data or not self.is_interactive:
            return False
        return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()

    def result(self) -> Any:
        """Run the command and return its result, or the odds or rolls that a flag asks for."""
        try:
            return self._result()
        except Unanswered as question:
            raise question.with_flags(self._running_flags) from None

    def _result(self) -> Any:
        request = self.prepared()
        if not self.command.is_roll:
            return self.command.run(self.context, (), request, form=self._short_form)
        roll: RollMethod[..., Any] = RollMethod(self.command, self.context, self._short_form)
        odds = request.pop("odds", None)
        times = request.pop("times", None)
        each = request.pop("each", None)
        if odds and times is not None:
            raise UsageError("--odds and --times do not go together. Pick one.")
        if each and times is None:
            raise UsageError("--each goes with --times. Add --times N.")
        if odds:
            return roll.odds(**request)
        if times is None:
            return roll(**request)
        if each:
            return roll.each(times, **request)
        return roll.counts(times, **request)

    def odds(self) -> Odds:
        """Return the odds of a roll, whatever dice and flags were typed."""
        request = self.long_request()
        for name in ("odds", "times", "each", "dice"):
            request.pop(name, None)
        return RollMethod[..., Any](self.command, self.context).odds(**request)

    def prepared(self) -> Request:
        """Return the request for the command. That of a short form still has its bare words."""
        return self.command.prepare(self, dict(self.request))

    def long_request(self) -> Request:
        """Return the long form's request, for a caller that inspects it before anything runs."""
        request = self.prepared()
        if self._short_form is None:
            return request
        with self.command.transaction(self.context.quiet(), "read") as transaction:
            request = self._short_form.expand(transaction, request)
            transaction.request = request
            transaction.takes_defaults |= request.get(YES.name, False)
            self.command.doubts(transaction).raise_questions()
            return request

    def parse(self, command: Declaration, words: Sequence[str]) -> Request:
        return Parser(command).parse(words)

    def ask(self, question: str) -> str:
        """Ask a question on stderr, so that stdout has only the result, and return the answer."""
        print(f"{question}: ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line:
            raise Refusal("The answers ended before the questions did, so nothing was written.")
        check_text(line.strip())
        return tidy(line)

    def choose(self, question: Unanswered) -> list[str]:
        """List a question's meanings, and return the words of the line that the user picks."""
        numbered = {str(number): each for number, each in enumerate(question.answers, 1)}
        lines = [f"  {number}  {answer.label}" for number, answer in numbered.items()]
        output.complain("Question", "\n".join([question.question, *lines]))
        while True:
            print(
                "Type a number, or just Enter to save nothing: ",
                end="",
                file=sys.stderr,
                flush=True,
            )
            typed = sys.stdin.readline().strip()
            if not typed:
                raise Refusal("The question was not answered, so nothing was saved.", "ambiguous")
            if typed in numbered:
                return numbered[typed].words

    def say(self, text: str) -> None:
        card = Card()
        card.add(text.strip(), indent=len(text) - len(text.lstrip()), hang=2)
        print(output.drawn(card, sys.stderr), end="", file=sys.stderr)

    def _text_of(self, result: Any) -> Iterator[str]:
        view = self.command.view
        if self._prints_data:
            return map(self._as_data, view.json_lines(result))
        return map(output.drawn, view.cards(result))

    def _as_data(self, result: Any) -> str:
        if self._picks:
            return self._picks.line(result)
        row = self.console.row
        if row is not None:
            result = result | {"row": row}
        return output.json_line(result)

    def _show(self, result: Any) -> None:
        view = self.command.view
        format = self.format or view.default_format
        is_report = isinstance(result, dict) and "next" in result
        if is_report:
            self.console.on_report(result)
        try:
            if self.console.spreadsheet:
                self._add_rows(self.console.spreadsheet, view.json_lines(result))
            elif format != "text" and not self._prints_data:
                output.write_documents(view.document(result, format))
            else:
                for text in self._text_of(result):
                    output.write(text)
            sys.stdout.flush()
        except OSError as error:
            was_saved = is_report and result["form"] == "change" and result["saved"]
            if is_closed_pipe(error) or not was_saved:
                raise
            raise NotShown(
                f"The command was saved, but could not be shown: {reason(error)}. "
                "Do not run it again; 'mistroll log --last 1' shows it."
            ) from error

    def _rows_of(self, results: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
        """Yield each object that is a row of the CSV, with the result that it is part of."""
        for result in results:
            for row in self.command.view.rows(result):
                yield row, result

    def _add_rows(self, spreadsheet: Spreadsheet, results: Iterable[Any]) -> None:
        inputs = self.console.row or {}
        rows = self._rows_of(results)
        if self._picks:
            for cells in self._picks.cells(rows):
                spreadsheet.add(cells, inputs, self._picks.keys)
        else:
            for row, _ in rows:
                spreadsheet.add(cells_of(row), inputs)

    def _stream(self, results: Iterable[Any]) -> None:
        """Print a line for each roll. Equal rolls share an object, which is rendered once."""
        if self.console.spreadsheet:
            for result in results:
                self._add_rows(self.console.spreadsheet, [result])
            return
        drawn: dict[int, tuple[object, str]] = {}
        lines = []
        for result in results:
            if id(result) not in drawn:
                if len(drawn) == MOST_DRAWN:
                    drawn.clear()
                drawn[id(result)] = result, self._roll_line(result)
            lines.append(drawn[id(result)][1])
            if len(lines) == LINES_AT_ONCE:
                output.write("".join(lines))
                lines.clear()
        output.write("".join(lines))

    def _roll_line(self, result: Mapping[str, Any]) -> str:
        if self._prints_data:
            return self._as_data(result)
        card = Card()
        gist = self.command.view.gist(result)
        if self.format == "markdown":
            return f"- {markdown.inline(gist)}\n"
        card.line(*gist)
        return output.drawn(card)

    def _watch(self) -> None:
        """Redraw the result when it changes. Errors are drawn too, and do not end the watch."""
        if not self.is_interactive:
            raise UsageError(
                "--watch never ends, so it cannot be a line of a script. Leave it out."
            )
        shown = ""
        self.context = self.context.quiet()
        with suppress(KeyboardInterrupt):
            while True:
                screen = self._watched_screen()
                if screen != shown:
                    clears = output.is_screen(sys.stdout) and not self.as_json
                    output.write(CLEAR_SCREEN + screen if clears else screen)
                    sys.stdout.flush()
                shown = screen
                time.sleep(SECONDS_BETWEEN_LOOKS)

    def _watched_screen(self) -> str:
        """Run the command, and return the text of its result and warnings, or of its refusal."""
        try:
            result = self.result()
            screen = "".join(self._text_of(result))
            warnings = result["warnings"]
        except Refusal as refusal:
            if self.as_json:
                return output.json_line({"error": str(refusal)})
            return f"{harmless(str(refusal))}\n"
        if not self.as_json:
            screen += "".join(f"{harmless(warning)}\n" for warning in warnings)
        return screen


def _running_flags(declared: Declaration, request: Request) -> list[str]:
    """Return the typed flags that say how to run a command and how to print, as words."""
    flags = {
        field.label.lstrip("-"): request[field.name]
        for field in declared.extras
        if field.name in request and field in (DRY_RUN, GET, JSON, *MANY_ROLLS, *TABULAR)
    }
    return command_words(FollowUp("", **flags))


def terminal_command(*extras: Field) -> Callable[[Callable[..., int | None]], Declaration]:
    """Declare a command that only the command line has. The function receives the `Call`."""

    def declare(function: Callable[..., int | None]) -> Declaration:
        declared = Declaration(function, extras)
        declared.register(function.__name__)
        return declared

    return declare
