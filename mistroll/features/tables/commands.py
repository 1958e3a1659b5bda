"""`draw`, which rolls on a random table."""

from typing import Annotated, Unpack

from mistroll.engine.command import Commands, Permission, command
from mistroll.errors import Refusal, UsageError
from mistroll.features.tables import rules, views
from mistroll.features.tables.finding import TableCompleter, file_in, open_tables
from mistroll.model.requests import Argument, Request
from mistroll.model.results import Check
from mistroll.model.story import left_out

MOST_SEAT_DRAWS = 10


def _check_for_a_seat(request: Request) -> None:
    """Refuse draws that would flood a chat, or that would show or read the Narrator's files."""
    if not request.get("name") or file_in(request["name"]):
        raise Refusal("A player draws from a table by its name. Ask the Narrator for the name.")
    if (request.get("count") or 1) > MOST_SEAT_DRAWS:
        raise Refusal(f"A player draws at most {MOST_SEAT_DRAWS} results at once. Draw fewer.")


class TableCommands(Commands):
    @command(
        completer=TableCompleter,
        saves=True,
        view=views.DrawView(),
        recap=left_out,
        aside=True,
        saves_if="log",
        seat=Permission(
            "read", "name", "count", "unique", "column", "mix", "odds", check=_check_for_a_seat
        ),
    )
    def draw(
        self,
        name: Annotated[
            str | None,
            Argument("[TABLE]", "A heading, a column or a file.", complete="table", joined=True),
        ] = None,
        **request: Unpack[rules.DrawRequest],
    ) -> Check[rules.Drawn, rules.DrawResult]:
        """Roll on a random table, or list the tables.

        Tables are read from the Markdown files under tables/. Only --log saves the draw.

        mistroll draw
        mistroll draw oracle -m 1 --odds
        mistroll draw first names -n 3 --unique
        """
        tables = open_tables(self._transaction, name or "")
        if name:
            return rules.check(tables, name, request)
        if any(request.values()):
            raise UsageError("Those flags need a table's name. 'mistroll draw' lists the tables.")
        return rules.listing(tables)
