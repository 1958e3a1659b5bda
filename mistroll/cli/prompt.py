"""The `play` command, which runs commands at an interactive prompt."""

import sys
from collections.abc import Callable, Mapping
from random import Random
from threading import Thread
from typing import Annotated, Any, Unpack

from mistroll.cli import output
from mistroll.cli.app import dispatch
from mistroll.cli.call import Call, NotShown, terminal_command
from mistroll.cli.console import Console, new_console
from mistroll.cli.line_editor import PlainHistory, read_line
from mistroll.cli.lines import comment_warnings, words_of
from mistroll.cli.preview import Preview
from mistroll.cli.serving import Announcer, Serving, start_server
from mistroll.cli.standing import standing
from mistroll.engine.context import state_home
from mistroll.engine.declaration import DRY_RUN, JSON
from mistroll.errors import Refusal, Unconfirmed, UsageError
from mistroll.games.mist.short_forms.commands import at_the_prompt
from mistroll.model.requests import Option, Seed
from mistroll.storage.system import Terminated

PROMPT = "mistroll> "
WELCOME = (
    "Commands go without 'mistroll', and 'help' lists them.\n"
    "Tab completes, Ctrl-C clears the line, Ctrl-D leaves.\n"
)


@terminal_command(DRY_RUN, JSON)
def play(
    call: Call,
    *,
    seed: Seed = None,
    serve: Annotated[
        bool, Option("--serve", "Also give each player a page, as 'serve' does.")
    ] = False,
    **serving: Unpack[Serving],
) -> None:
    """Open a prompt that shows the odds as you type.

    A menu offers what is in the scene, and Tab on an empty line picks a follow-up. Ctrl-C clears
    the line, and Ctrl-D or 'exit' leaves. --json, --seed and --dry-run cover the whole sitting.

    mistroll play
    mistroll play --serve --lan
    """
    random = Random(seed)
    dry_run = not call.context.saves
    has_server_flags = any(each is not None and each is not False for each in serving.values())
    if (serve and dry_run) or (has_server_flags and not serve):
        raise UsageError("The flags for the players' pages go with --serve, and not --dry-run.")
    announcer = None
    if serve:
        announcer = start_server(call, serving)
        Thread(target=announcer.server.run, args=[announcer.note_new_links], daemon=True).start()

    def console() -> Console:
        """Return a new console for each line, so that a campaign made at the prompt is found."""
        barred: tuple[str, ...] = ("play", "serve")
        if dry_run:
            context = call.context.with_dice(random)
            barred += ("init",)
        else:
            context = new_console(random).context
        return Console(context, json=call.as_json, barred=barred, colons=True)

    if not sys.stdin.isatty():
        _run_prompt(lambda _, refused: input(), console, announcer, asks=False)
        return
    output.write(standing(call.context) + WELCOME)
    if output.is_screen(sys.stdout):
        editor = _Editor(announcer)
        _run_prompt(editor.read, lambda: editor.with_short_forms(console()), announcer)
    else:
        _run_prompt(lambda _, refused: input(PROMPT), console, announcer)


class _Editor:
    """A line reader for terminals that can draw a menu. Keeps the latest result's follow-ups."""

    def __init__(self, announcer: Announcer | None) -> None:
        self._announcer = announcer
        self._history = PlainHistory(state_home() / "history")
        self._follow_ups: list[str] = []

    def read(self, console: Console, refused: str) -> str:
        sys.stdout.flush()
        about_pages = self._announcer.bar_lines if self._announcer else list
        preview = Preview(console, self._follow_ups, about_pages)
        return read_line(PROMPT, preview, self._history, refused)

    def with_short_forms(self, console: Console) -> Console:
        return console._replace(write_follow_up=at_the_prompt, on_report=self._keep_follow_ups)

    def _keep_follow_ups(self, report: Mapping[str, Any]) -> None:
        if report["next"] or report.get("form") == "change":
            self._follow_ups = report["next"]


def _run_prompt(
    read: Callable[[Console, str], str],
    fresh: Callable[[], Console],
    announcer: Announcer | None,
    *,
    asks: bool = True,
) -> None:
    """Read and run lines. With `asks`, a doubtful line runs only when it is entered again."""
    ending = "\n" if asks else ""
    line = doubted = ""
    while True:
        # A refused or doubted line comes back for editing.
        refused = line
        confirmed = doubted
        line = doubted = ""
        try:
            if announcer:
                announcer.print_new_links(announcer.server.look())
            line = read(fresh(), refused)
            if not (line or output.is_screen(sys.stdout)):
                line = confirmed  # A dumb terminal cannot bring the line back for editing.
            args = words_of(line, prose=True)
            console = fresh()
            if args in (["exit"], ["quit"]):
                return
            if announcer and args == ["serve"]:
                announcer.print_links()
            elif args:
                output.warn(comment_warnings(line, args))
                console.context.asks = asks and line != confirmed
                dispatch(args, console)
                output.write(ending)
        except Unconfirmed as doubt:
            doubted = line
            output.complain("Question", _question_for(doubt))
            continue
        except (Refusal, UnicodeError) as error:
            output.complain("Error", str(error))
            continue
        except NotShown as error:
            output.complain("Warning", str(error))
        except Terminated:
            raise
        except KeyboardInterrupt:
            output.write("\n")
        except EOFError:
            output.write(ending)
            return
        line = ""


def _question_for(doubt: Unconfirmed) -> str:
    question = f"{doubt}\nNothing is saved yet. Enter confirms it."
    if doubt.choices:
        question += " Or use:"
    return "\n  ".join([question, *doubt.choices])
