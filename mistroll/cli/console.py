"""The context and settings that the commands of one shell call, batch or prompt share."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from mistroll.cli import output
from mistroll.engine.context import Context, FollowUpWriter
from mistroll.errors import Refusal, reason
from mistroll.rendering.spreadsheet import Spreadsheet
from mistroll.storage.paths import MARKER, campaign_around, is_campaign, real_path


class Console(NamedTuple):
    context: Context
    json: bool = False
    barred: tuple[str, ...] = ()  # the commands that this console refuses to run
    colons: bool = False  # whether every command takes a description after a lone colon
    interactive: bool = True  # whether a person can answer questions and press Ctrl-C
    markdown: bool = False  # whether a whole batch is printed as Markdown
    spreadsheet: Spreadsheet | None = None  # collects the results, if they are printed as CSV
    picks: output.Picks | None = None  # a batch's `--get`, for the lines that have none
    has_output_file: bool = False  # whether stdout goes to the file of `--output`
    # Sees the name of each `--output` file, and may refuse it.
    check_output: Callable[[str], None] = lambda typed: None
    row: Mapping[str, str] | None = None  # the cells that the batch has put into the present line
    # Writes the commands that a card or a message suggests. With None, a short form decides.
    write_follow_up: FollowUpWriter | None = None
    on_report: Callable[[Mapping[str, Any]], None] = lambda report: None  # sees each printed report

    def say(self, key: str, text: str) -> None:
        """Print text that is not a command's result. In JSON mode, put the text under `key`."""
        if self.spreadsheet:
            self.spreadsheet.add({key: text}, self.row or {})
        elif self.json:
            output.write(output.json_line({key: text}))
        else:
            output.write(text)


def new_console(random: Random | None = None) -> Console:
    """Return a console for the campaign that the environment or the current folder selects."""
    hero = os.environ.get("MISTROLL_HERO", "")
    context = Context(
        here=_current_folder,
        campaign=_campaign_folder,
        random=random or Random(),
        hero=hero,
        warn=output.warn,
    )
    return Console(context)


def _current_folder() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        message = f"The current folder is gone ({reason(error)}). cd to another."
        raise Refusal(message, "file") from error


def _campaign_folder() -> Path | None:
    named = os.environ.get("MISTROLL_CAMPAIGN")
    if not named:
        return campaign_around(_current_folder())
    folder = real_path(os.path.expanduser(named))
    if folder.name == MARKER:
        folder = folder.parent
    if not is_campaign(folder):
        raise Refusal(
            f"MISTROLL_CAMPAIGN is {named}, which has no {MARKER}. "
            "Run 'mistroll init' there, or unset it.",
            "file",
        )
    return folder
