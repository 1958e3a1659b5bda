"""`draw`, which rolls on a random table."""

from typing import Annotated, Unpack

from mistroll.engine.command import Commands, Permission, command
from mistroll.errors import Refusal, UsageError
from mistroll.features.tables import rules, views
from mistroll.features.tables.finding import TableCompleter, file_in, open_tables
from mistroll.model.requests import Argument, Request
from mistroll.model.results import Check

MOST_SEAT_DRAWS = 10


def _check_for_a_seat(request: Request) -> None:
    """Refuse draws that would flood a chat, or that would show or read the Narrator's files."""
    name, _ = rules.split_description(request.get("name") or "")
    if not name or file_in(name):
        raise Refusal("A player draws from a table by its name. Ask the Narrator for the name.")
    if (request.get("count") or 1) > MOST_SEAT_DRAWS:
        raise Refusal(f"A player draws at most {MOST_SEAT_DRAWS} results at once. Draw fewer.")


def _is_logged_or_described(request: Request) -> bool:
    _, description = rules.split_description(str(request.get("name") or ""))
    return bool(request.get("log") or description)


class TableCommands(Commands):
    @command(
        completer=TableCompleter,
        saves=True,
        view=views.DrawView(),
        recap=views.tell_draw,
        aside=True,
        saves_if=_is_logged_or_described,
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

        Tables are read from the Markdown files under tables/. A description follows a colon. A draw
        is saved only if it has one, or with --log.

        mistroll draw
        mistroll draw oracle -m 1 --odds
        mistroll draw oracle : Is the door locked
        mistroll draw first names -n 3 --unique
        """
        table, description = rules.split_description(name or "")
        tables = open_tables(self._transaction, table)
        if table:
            return rules.check(tables, table, description, request)
        if description:
            raise UsageError("A table's name comes before the ':'. 'mistroll draw' lists them.")
        if any(request.values()):
            raise UsageError("Those flags need a table's name. 'mistroll draw' lists the tables.")
        return rules.listing(tables)
