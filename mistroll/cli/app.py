"""The entry point, which finds and runs a command and turns errors into messages."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper
from typing import TextIO

from mistroll import __version__
from mistroll.catalog import ALIASES
from mistroll.cli import output
from mistroll.cli.call import Call, NotShown
from mistroll.cli.console import Console, new_console
from mistroll.cli.overview import at_the_prompt, first_steps, help_of, overview
from mistroll.cli.parsing import (
    HELP_FLAGS,
    Parser,
    asks_for_help,
    command_after,
    names_after,
    split_word,
)
from mistroll.dice.source import is_notation
from mistroll.engine.declaration import Declaration
from mistroll.engine.doubts import Unanswered
from mistroll.engine.registry import all_commands
from mistroll.errors import Refusal, UsageError, file_refusal
from mistroll.names import check_text, near_misses
from mistroll.phrases import listed
from mistroll.storage.system import Terminated, interrupts, is_closed_pipe

INTERRUPTED = 130
COMPLETE = "__complete"
# Words that a newcomer may try as a command, and the commands that do what those words suggest.
_GUESSES = {
    "resolve action act check test move": ("quick", "detailed", "simple", "reaction", "trade"),
    "attack fight": ("detailed", "trade"),
    "react defend dodge resist": ("r", "reaction"),
    "create make": ("new",),
    "edit set update tag status heal": ("mark",),
    "damage harm": ("suffer", "mark"),
    "sheet view load": ("show", "use"),
    "ls sheets heroes": ("list",),
    "history journal": ("log",),
    "dice": ("roll",),
}


def run_process() -> None:
    sys.stdout = _tolerant_stream(sys.stdout)
    sys.stderr = _tolerant_stream(sys.stderr)
    streams = [sys.stdout, sys.stderr]
    try:
        interrupts.catch()
        status = attempt(sys.argv[1:], new_console())
    except BrokenPipeError:
        status = 0
    except Terminated as signal:
        status = signal.exit_status
        # A pipe that nobody reads would keep the process alive.
        streams = [stream for stream in streams if stream.seekable()]
    except KeyboardInterrupt:
        status = INTERRUPTED
    for stream in streams:
        with suppress(OSError):
            stream.flush()
    # Everything is saved by now. A normal exit would spend a tenth of a roll's time unloading
    # modules, and would report an error for output that a closed pipe did not accept.
    os._exit(status)


def attempt(args: Sequence[str], console: Console) -> int:
    try:
        return dispatch(args, console)
    except Refusal as refusal:
        output.complain("Error", str(refusal))
        return refusal.exit_code
    except NotShown as error:
        output.complain("Warning", str(error))
        return 0


def dispatch(args: Sequence[str], console: Console) -> int:
    """Run one command line and return its exit status. A `Refusal` is raised, not printed."""
    try:
        status = _route(list(args), console)
        sys.stdout.flush()
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError from error
        raise file_refusal(error, "the output") from error
    return status


def call_of(args: Sequence[str], console: Console) -> Call:
    """Parse a command line without running it."""
    prefix, words = split_word(args)
    if not words:
        names = names_after(prefix)
        raise UsageError(f"{prefix or 'That'} needs a command: {listed(names, 'or')}.", names)
    return _parse_call(_find_command(prefix, words[0], console), words[1:], console)


def _tolerant_stream(stream: TextIO | None) -> TextIO:
    """Return a stream that accepts any text, even if the shell closed the original stream."""
    if isinstance(stream, TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return stream or open(os.devnull, "w", errors="ignore")


def _route(args: list[str], console: Console) -> int:
    if args[:1] == [COMPLETE] and not console.barred:
        from mistroll.cli.completion import answer_shell

        return answer_shell(args[1:], console)
    for arg in args:
        check_text(arg)
    if args == ["help"] and console.colons and console.interactive:
        console.say("help", at_the_prompt())
        return 0
    if args[:1] == ["help"]:
        args = [*args[1:], "--help"]
    if args[:1] in (["--version"], ["-V"]):
        console.say("version", f"mistroll {__version__}\n")
        return 0
    game, args = split_word(args)
    if not (args or game):
        console.say("help", _welcome(console))
        return 0
    if not args or args[0] in HELP_FLAGS or args == ["--all", "--help"]:
        console.say("help", overview(game, shows_all="--all" in args))
        return 0
    command = _find_command(game, args[0], console)
    rest = args[1:]
    if asks_for_help(rest):
        console.say("help", help_of(command))
        return 0
    call = _parse_call(command, rest, console)
    try:
        return call.run()
    except Unanswered as question:
        if not (call.can_ask and question.answers):
            raise
        # The command's transaction has ended, so no lock is held while the user thinks.
        return _route(call.choose(question), console)


def _welcome(console: Console) -> str:
    """Return the summary of the campaign, or the first steps if there is nothing to sum up."""
    from mistroll.cli.standing import standing

    news = standing(console.context)
    if not news:
        return first_steps()
    return f"{news}\n'mistroll play' opens the prompt, and 'mistroll --help' lists commands.\n"


def _parse_call(command: Declaration, args: Sequence[str], console: Console) -> Call:
    parser = Parser(command)
    call = Call(command, parser.parse(args, console.colons), console)
    if strays := list(parser.strays(args)):
        console.context.warn(strays)
    return call


def _find_command(prefix: str, word: str, console: Console) -> Declaration:
    if " " in word or (command := command_after(prefix, word)) is None:
        raise _unknown_command(prefix, word)
    if command.path in console.barred:
        raise UsageError(f"'{command.path}' cannot be run from here. Run it from the shell.")
    return command


def _unknown_command(game: str, word: str) -> UsageError:
    program = f"mistroll {game}".strip()
    if word.startswith("-"):
        return UsageError(f"The command comes first, then {word}. See '{program} --help'.")
    if is_notation(word):
        return UsageError(f"'{word}' is not a command. Dice go after 'mistroll roll'.", ["roll"])
    paths = [path for path in all_commands() if path.startswith(game)]
    close = [path for path in paths if path.endswith(f" {word}")]
    for guessed, meant in _GUESSES.items():
        if not game and word.lower() in guessed.split():
            close = [*meant, *close]
    if not close:
        close = near_misses(word, [*paths, *ALIASES], cutoff=0.7)
    if close:
        advice = f"Did you mean {listed(close, 'or')}?"
    elif game:
        advice = f"See '{program} --help'."
    else:
        advice = "See 'mistroll help --all'."
    return UsageError(f"'{word}' is not a command of {program}. {advice}", close)
