"""`run`: a line of the prompt, played from inside another program."""

from collections.abc import Mapping
from typing import Any

from mistroll.campaign import Campaign
from mistroll.cli.app import call_of
from mistroll.cli.call import Session
from mistroll.cli.lines import words_of
from mistroll.errors import UsageError
from mistroll.names import check_text

NOT_PLAY = ("init", "import", "export", "schema", "batch", "play", "completions")
# The flags that only a terminal has a use for.
NOT_HERE = ("ask", "each", "format", "watch")
LONGEST_LINE = 10_000


def run(table: Campaign, line: str) -> dict[str, Any]:
    """Plays a line as it is typed at the prompt, and returns its result. Nothing is printed.

    The lines of `log` come as one result, under `entries`. Raises a Refusal.
    """
    if len(line) > LONGEST_LINE:
        raise UsageError(f"A line has at most {LONGEST_LINE:,} characters. Shorten it.")
    check_text(line)
    heard: list[Mapping[str, Any]] = []
    session = Session(table._context, barred=NOT_PLAY, colons=True, listener=heard.append)
    command, call = call_of(words_of(line, prose=True), session)
    for name in filter(call.request.get, NOT_HERE):
        raise UsageError(f"--{name} cannot be used from here. Leave it out.")
    if command.path == "log":
        return {"command": "log", "form": "log", "entries": call.campaign.log(**call.request)}
    command.function(call)
    return dict(heard[0])
