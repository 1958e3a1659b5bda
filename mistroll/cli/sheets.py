"""Looking at sheets: `show`, `list`, `validate` and `schema`."""

import json
from typing import Annotated, Literal

from mistroll.campaign import sheets
from mistroll.cli import output
from mistroll.cli.grammar import argument, flag
from mistroll.cli.running import HeroName, Reporting


def show(
    *,
    named: Annotated[list[str], argument("[SHEET]...", "Left out, all of yours.", "sheet")] = [],
    hero: HeroName = None,
    format: Annotated[
        Literal["text", "markdown", "html"],
        flag("--format FORMAT", "text, or markdown or html for a handout."),
    ] = "text",
    run: Reporting,
) -> None:
    """Show a sheet with its tracks and limits, or several at a glance.

    mistroll show wren
    mistroll show market-guard --format html
    """
    run.check_format(format)
    typed = [*named, *([hero] if hero else [])]
    with run.table() as table:
        found = [table.sheet(each) for each in typed] or sheets.own_sheets(table)
    summaries = [sheet.summary() for sheet in found]
    if run.as_json:
        output.write(output.json_line(summaries[0] if len(typed) == 1 else {"sheets": summaries}))
        return
    from mistroll.views import html, markdown, terminal
    from mistroll.views.sheets import card_of, overview, page_of

    if format == "text":
        card = card_of(summaries[0]) if len(typed) == 1 else overview(summaries)
        output.write(terminal.render(card))
    else:
        handout = html.handout if format == "html" else markdown.handout
        output.write_document(handout([page_of(each) for each in summaries]))


def list_(*, run: Reporting) -> None:
    """List the sheets that a name can find.

    mistroll list
    """
    with run.table() as table:
        facts = sheets.listing(table)
    run.show(facts)


def validate(
    *,
    paths: Annotated[
        list[str], argument("[PATH]...", "Sheets or folders. Left out, all of yours.", "sheet path")
    ] = [],
    run: Reporting,
) -> int:
    """Report every problem of every sheet, with file and line.

    It exits with 1 if there is an error, and with 0 if there are only warnings.

    mistroll validate
    """
    with run.table() as table:
        facts = sheets.problems(table, paths)
    run.show(facts)
    return 1 if facts["errors"] else 0


def schema(*, run: Reporting) -> None:
    """Print a JSON Schema of sheets, for completion in editors.

    mistroll schema
    """
    from mistroll.games.schema import json_schema

    output.write(json.dumps(json_schema(), indent=None if run.as_json else 2) + "\n")
