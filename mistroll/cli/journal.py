"""Reading the journal, and going back on it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Literal

from mistroll.campaign import history
from mistroll.campaign.transaction import Transaction
from mistroll.cli import output, routes
from mistroll.cli.amending import amended
from mistroll.cli.grammar import argument, flag
from mistroll.cli.running import Reporting, Saving
from mistroll.cli.session import Call
from mistroll.errors import Refusal, UsageError
from mistroll.model.results import Facts
from mistroll.names import fits
from mistroll.storage.journal import Fields


def undo(
    *,
    skip: Annotated[
        bool, flag("--skip", "Leave the latest command as it is, and pass it.")
    ] = False,
    run: Saving,
) -> None:
    """Take back the latest saved command.

    Sheets and Power go back together, and edits made by hand since then stay. Again goes further
    back. 'init', 'new' and 'import' are not undone.

    mistroll undo
    """
    with run.table(writing=True) as table:
        report = history.undo(table, skip)
    run.show(report)


def amend(
    *,
    flags: Annotated[
        list[str], argument("[FLAGS]...", "Any flags of the roll's own command.", dashed="-")
    ] = [],
    drop: Annotated[
        list[str], flag("--drop NAME", "Take a tag, a status or a flag out. Repeats.", "invoked")
    ] = [],
    run: Saving,
) -> int:
    """Redo the latest roll with the same dice and other flags.

    The old roll and its changes are gone. A flag that repeats is added, and any other replaces
    its old value.

    mistroll amend -s hastened-2 --drop nimble
    """
    if not flags and not drop:
        raise UsageError("amend needs a flag to add, such as --status tired-2, or --drop NAME.")
    with run.table() as table:
        line = history.latest(table)
        report, typed = line.record["report"], line.record["call"]
        if "dice" not in report or report["command"] == "push":
            raise Refusal(
                f"The latest saved command is '{typed['command']}', and only a roll can be "
                "amended. Take it back first with 'mistroll undo'."
            )
        command = routes.command_at(typed["command"])
        added = command.parse(flags)
        if (
            "hero" in added
            and report["hero"]
            and table.sheet(added["hero"]).id != line.record["about"][0]
        ):
            raise Refusal(
                f"The latest roll is {report['hero']}'s, and only that one can be amended. If it "
                "was made for the wrong hero, undo it and roll again with --dice."
            )
    given = amended(command, typed["given"], added, drop, report)
    given |= {"json": run.json, "dry_run": run.dry_run}
    return command.run(Call(command.path, command.system, given, run.call.session, line))


def log(
    *,
    last: Annotated[
        int | None, flag("--last -n N", "Only the latest N.", within=(0, 10**9))
    ] = None,
    hero: Annotated[str | None, flag("--hero -H SHEET", "Only what is about them.", "hero")] = None,
    format: Annotated[
        Literal["text", "markdown"], flag("--format FORMAT", "text, or markdown for a story.")
    ] = "text",
    run: Reporting,
) -> None:
    """The journal of saved commands, oldest first.

    With --json it is one object a line.

    mistroll log --last 10
    mistroll log --format markdown
    """
    run.check_format(format)
    with run.table() as table:
        entries = _entries(table, last, hero)
    if run.as_json:
        for entry in entries:
            output.write(output.json_line(entry))
        return
    from mistroll.views import story, terminal

    if format == "markdown":
        for paragraph in story.markdown(entries):
            output.write_document(paragraph)
    else:
        for card in story.cards(entries):
            output.write(terminal.render(card))


def _entries(table: Transaction, last: int | None, hero: str | None) -> Iterator[Facts]:
    """The whole journal is read as it is printed, after the lock is gone."""
    journal = table.store.journal()
    records: Iterable[Fields] = journal.oldest_first()
    if last is not None:
        records = (line.record for line in journal.newest_first())
    if hero is not None:
        records = _about(table, hero, records)
    if last is not None:
        records = reversed(list(islice(records, last)))
    return (record["report"] | {"time": record["time"]} for record in records)


def _about(table: Transaction, hero: str, records: Iterable[Fields]) -> Iterator[Fields]:
    """By the sheet, or else by name: a hero whose sheet is gone is still in the journal."""

    def is_named(record: Fields) -> bool:
        return bool(fits(hero, [record["report"].get("hero") or ""]))

    finder = table.sheets.finder
    try:
        origin = finder.origin(finder.find(hero))
    except Refusal:
        if not any(is_named(line.record) for line in table.store.journal().newest_first()):
            raise
        return filter(is_named, records)
    return (r for r in records if origin.id in r["about"] or (origin.bundled and is_named(r)))
