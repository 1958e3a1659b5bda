"""`run` and `render`, which let another program run a command line and show the result."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any, Literal, cast

from mistroll.campaign import Campaign
from mistroll.cli.app import call_of
from mistroll.cli.call import Call
from mistroll.cli.console import Console
from mistroll.cli.lines import comment_warnings, words_of
from mistroll.cli.parsing import HELP_FLAGS, asks_for_help
from mistroll.engine.command import Command, ShortForm
from mistroll.engine.declaration import YES, Declaration
from mistroll.engine.registry import all_commands, command_of
from mistroll.errors import Refusal, UsageError
from mistroll.features.journal.views import LogView
from mistroll.names import check_text
from mistroll.players.seat import Seat
from mistroll.players.views import ProposalView
from mistroll.rendering import markdown, terminal
from mistroll.rendering.card import Card
from mistroll.rendering.sheets import PageView
from mistroll.rendering.view import View

NOT_PLAY = (
    "init",
    "rename",
    "delete",
    "import",
    "export",
    "schema",
    "batch",
    "play",
    "serve",
    "completions",
)
# The flags that are useful only in a terminal.
NOT_HERE = ("ask", "each", "format", "get", "to_file", "watch")
LONGEST_LINE = 10_000
LONGEST_SEAT_LINE = 500
MOST_SEAT_WORDS = 70  # before a colon, since each of those may be looked up
FORMATS = ("text", "markdown")


def run(table: Campaign | Seat, line: str, *, yes: bool = False) -> dict[str, Any]:
    """Run a line as if it were typed at the prompt, and return the result. Nothing is printed.

    `log` returns one result, with its lines under `entries`. A refused line raises `Refusal`. A
    seat can do only what a player may, and its rolls become proposals. With `yes`, a
    question takes its default.
    """
    if isinstance(table, Seat):
        return _run_at_seat(table, line, yes=yes)
    if len(line) > LONGEST_LINE:
        raise UsageError(f"A line has at most {LONGEST_LINE:,} characters. Shorten it.")
    words = _command_words(line, is_seat=False)
    call = call_of(words, Console(table._context, barred=NOT_PLAY, colons=True, interactive=False))
    typed = _typed_fields(call)
    for name in NOT_HERE:
        if typed.get(name):
            label = call.declared.fields[name].label
            raise UsageError(f"{label} cannot be used from here. Leave it out.")
    if warnings := comment_warnings(line, words):
        table._context.warn(warnings)
    if yes:
        call.request[YES.name] = True
    result = call.result()
    if isinstance(result, Iterator):
        return {"command": "log", "form": "log", "entries": list(result)}
    return dict(result)


def card_at_seat(seat: Seat, line: str) -> str:
    """Run a line that a player typed on their page, and return the text of its card."""
    return render(_run_at_seat(seat, line))


def render(
    result: Mapping[str, Any] | Sequence[Mapping[str, Any]] | Refusal,
    format: Literal["text", "markdown"] = "text",
) -> str:
    """Return what a command shows for a result, for entries of the log, or for a refusal.

    Text is 80 columns wide and has no colour. In Markdown a sheet is its handout, with no secrets.
    """
    if format not in FORMATS:
        raise UsageError(f"render makes text or markdown, not {format!r}.", FORMATS)
    if isinstance(result, Refusal):
        return _drawn(terminal.complaint("Error", str(result).split("\n")), format)
    if isinstance(result, Mapping) and result.get("form") == "log":
        result = result["entries"]
    if isinstance(result, Mapping) and "form" not in result:
        raise UsageError("render takes the result of a command of play, and this is none.")
    view: View[Any]
    if not isinstance(result, Mapping):
        view = LogView()
    elif result["form"] == "proposal":
        view = ProposalView()
    else:
        view = command_of(result).view
    if format == "markdown" and isinstance(view, PageView | LogView):
        return "".join(view.document(cast(Any, result), format))
    return "".join(_drawn(card, format) for card in view.cards(result))


def _run_at_seat(seat: Seat, line: str, *, yes: bool = False) -> dict[str, Any]:
    if len(line) > LONGEST_SEAT_LINE:
        raise UsageError(f"A player's line has at most {LONGEST_SEAT_LINE} characters. Shorten it.")
    words = _command_words(line, is_seat=True)
    if len(list(takewhile(lambda word: word != ":", words))) > MOST_SEAT_WORDS:
        raise UsageError(f"A player's line has at most {MOST_SEAT_WORDS} words. Shorten it.")
    with seat._use() as use:
        call = call_of(words, Console(use.context, colons=True, interactive=False))
        typed = _typed_fields(call)
        typed |= {"words": None, "dry_run": None}
        if call.context is not use.context:
            typed["dry_run"] = True
        # A command may act while its words are read, so check it before that as well as after.
        use.check(call.command, call.declared.path, typed)
        if yes:
            call.request[YES.name] = True
        return use.play(call.command, call.long_request())


def _command_words(line: str, *, is_seat: bool) -> list[str]:
    """Split a line into words. If the line asks for help, refuse with that help."""
    check_text(line)
    words = words_of(line, prose=True)
    if words[:1] == ["help"] or asks_for_help(words):
        topic = [word for word in words if word not in ("help", *HELP_FLAGS)]
        raise _help_refusal(topic, is_seat=is_seat)
    return words


def _typed_fields(call: Call) -> dict[str, Any]:
    return call.request | {"format": call.format, "to_file": call.to_file, "get": call.get}


def _drawn(card: Card, format: str) -> str:
    if format == "markdown":
        return markdown.card(card)
    return terminal.render(card, terminal.Medium())


def _help_refusal(words: list[str], *, is_seat: bool) -> UsageError:
    """Return help as a refusal, since help is not a result. Keep it short enough for a chat."""
    paths = {
        path: each
        for path, each in all_commands().items()
        if path not in NOT_PLAY and (not is_seat or _is_for_seats(each))
    }
    if command := paths.get(" ".join(words[:2])) or paths.get(" ".join(words[:1])):
        return UsageError("\n  ".join([f"{command.summary} For example:", *command.examples]))
    names = list(dict.fromkeys(path.split()[0] for path in paths))
    return UsageError(f"Type help and a command: {', '.join(names)}.", names)


def _is_for_seats(declared: Declaration) -> bool:
    if isinstance(declared, ShortForm):
        declared = declared.long
    return isinstance(declared, Command) and declared.seat is not None
