"""`play`: the same commands at a prompt."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random

from mistroll.campaign.context import state_home
from mistroll.cli import output
from mistroll.cli.app import attempt
from mistroll.cli.call import Call, Session, new_session
from mistroll.cli.completion import offers, replacements
from mistroll.cli.flags import (
    SAVING,
    SEED,
)
from mistroll.cli.grammar import command
from mistroll.cli.lines import words_of
from mistroll.errors import Refusal

PROMPT = "mistroll> "
WELCOME = "Commands go without 'mistroll'. Tab completes, 'help' lists them, Ctrl-D leaves.\n"
HISTORY_LINES = 1000


@command(SEED, *SAVING)
def play(call: Call) -> None:
    """Open a prompt for the same commands, with history and Tab.

    Ctrl-C clears the line, and Ctrl-D or 'exit' leaves. --json, --seed and --dry-run cover the
    whole sitting.

    mistroll play
    """
    random, dry_run = Random(call.request.get("seed")), not call.context.saves

    def session() -> Session:
        """One for each line, so that a campaign made here is found by the next."""
        if dry_run:
            return Session(call.context.with_dice(random), call.as_json, ("play", "init"))
        return new_session(random)._replace(json=call.as_json, barred=("play",))

    if not sys.stdin.isatty():
        _converse("", session)
        return
    with _line_editing(session):
        output.write(WELCOME)
        _converse(PROMPT, session)


def _converse(prompt: str, session: Callable[[], Session]) -> None:
    ending = "\n" if prompt else ""
    while True:
        try:
            args = words_of(input(prompt))
            if args in (["exit"], ["quit"]):
                return
            if args:
                attempt(args, session())
                output.write(ending)
        except (Refusal, UnicodeError) as error:
            output.complain("Error", str(error))
        except KeyboardInterrupt:
            output.write("\n")
        except EOFError:
            output.write(ending)
            return


@contextmanager
def _line_editing(session: Callable[[], Session]) -> Iterator[None]:
    try:
        import readline
    except ImportError:
        output.warn(["This Python has no readline, so the prompt has no history and no Tab."])
        yield
        return
    replies: list[str] = []

    def complete(fragment: str, number: int) -> str | None:
        if number == 0:
            line, cursor = readline.get_line_buffer(), readline.get_endidx()
            before = line[:cursor].lstrip().removeprefix("mistroll ")
            found = offers(before, line[cursor:], session())
            replies[:] = replacements(found, before, fragment, closes=True)
        return replies[number] if number < len(replies) else None

    history = state_home() / "history"
    readline.set_completer(complete)
    readline.set_completer_delims(" ")
    is_libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
    readline.set_history_length(HISTORY_LINES)
    with suppress(OSError):
        readline.read_history_file(history)
    try:
        yield
    finally:
        with suppress(OSError):
            history.parent.mkdir(parents=True, exist_ok=True)
            readline.write_history_file(history)
