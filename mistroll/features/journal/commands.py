"""The commands that read the journal and take back saved commands."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, TypedDict, Unpack, cast

from mistroll.dice.source import is_throw
from mistroll.engine.command import Command, Commands, command
from mistroll.engine.declaration import DRY_RUN, TABULAR, Field, Terminal
from mistroll.engine.transaction import Transaction
from mistroll.features.journal import amending, undoing, views
from mistroll.features.journal import log as journal_log
from mistroll.features.journal.statistics import Statistics, statistics
from mistroll.features.journal.undoing import Undone
from mistroll.model.requests import Argument, Option, Request, Texts
from mistroll.model.results import Result
from mistroll.model.story import LogEntry

Drops = Annotated[
    Texts, Option("--drop NAME", "Take a tag, a status or a flag out. Repeats.", complete="invoked")
]
FLAGS = Field(
    "flags",
    Annotated[Texts, Argument("[FLAGS]...", "Any flags of the roll's own command.", dashed="-")],
)


class Filters(TypedDict, total=False):
    last: Annotated[int | None, Option("--last -n N", "Only the latest N.")]
    hero: Annotated[
        str | None, Option("--hero -H SHEET", "Only what is about them.", complete="hero")
    ]
    session: Annotated[int | None, Option("--session N", "Only that session.")]
    find: Annotated[str | None, Option("--find TEXT", "Only what has those words in it.")]


def added_fields(terminal: Terminal, command: Command, words: Sequence[str]) -> Request:
    """Parse words as flags of a command. A bare `3,4` is the dice, as it is in a short form."""
    added = terminal.parse(command, words)
    described = (added.get("description") or "").split()
    if len(described) == 1 and is_throw(described[0]) and "dice" not in added:
        del added["description"]
        added |= terminal.parse(command, ["--dice", *described])
    return added


def _with_the_rolls_flags(terminal: Terminal, request: Request) -> Request:
    """Parse the words of `amend` as flags of the command that made the latest roll."""
    if words := request.pop("flags", ()):
        with Transaction(terminal.context, "amend", None, "read") as transaction:
            rolled = amending.latest_roll(transaction).command
        request |= added_fields(terminal, rolled, words)
    return request


class JournalCommands(Commands):
    @command(writes=True, view=views.UndoView())
    def undo(
        self,
        *,
        hero: Annotated[
            str | None,
            Option("--hero -H SHEET", "Only if the latest command is about them.", complete="hero"),
        ] = None,
        skip: Annotated[
            bool, Option("--skip", "Leave the latest command as it is, and pass it.")
        ] = False,
    ) -> Result[Undone]:
        """Take back the latest saved command.

        Sheets and Power go back together, and edits made by hand since then stay. Again goes
        further back. 'init' is not undone.

        mistroll undo
        """
        return Result(undoing.undo(self._transaction, skip=skip, hero=hero))

    @command(
        view=views.AmendView(), extras=[FLAGS, *TABULAR, DRY_RUN], prepare=_with_the_rolls_flags
    )
    def amend(
        self,
        /,
        description: str | None = None,
        *,
        drop: Drops = (),
        **fields: Any,
    ) -> dict[str, Any]:
        """Redo the latest roll with the same dice and other flags.

        The old roll and its changes are gone. A flag that repeats is added, and any other replaces
        its old value, as a name with a new sign does. Dice, such as 3,4, correct a misread die.

        mistroll amend -s hastened-2 --drop nimble
        """
        if description is not None:
            fields = {"description": description, **fields}
        return amending.amend(self._transaction, fields, drop)

    @command(name="log", view=views.LogView(), extras=TABULAR)
    def _log(
        self,
        *,
        stats: Annotated[bool, Option("--stats", "Sum up each hero's rolls instead.")] = False,
        **filters: Unpack[Filters],
    ) -> Statistics | Iterator[LogEntry]:
        """Show the journal of saved commands, oldest first.

        With --json it is one object a line.

        mistroll log --last 10
        mistroll log --format markdown
        mistroll log --stats
        """
        entries = journal_log.entries(self._transaction, **filters)
        if not stats:
            return entries
        result = Result(statistics(self._transaction, entries))
        return cast(Statistics, self._transaction.report(result))

    def journal(self, **filters: Unpack[Filters]) -> Iterator[LogEntry]:
        """Yield the saved commands that were not undone, oldest first, as they are read."""
        return cast(Iterator[LogEntry], self._log(**filters))

    def log(self, **filters: Unpack[Filters]) -> list[LogEntry]:
        """Return the saved commands that were not undone, oldest first."""
        return list(self.journal(**filters))

    def statistics(self, **filters: Unpack[Filters]) -> Statistics:
        """Return the sums of each hero's rolls, as `log --stats` does."""
        return cast(Statistics, self._log(stats=True, **filters))
