"""Numbers for the Narrator of Legend in the Mist."""

from typing import Annotated

from mistroll.cli.actions import Untrained
from mistroll.cli.grammar import flag
from mistroll.cli.running import Description, Reporting
from mistroll.cli.seating import Invoking, Seating
from mistroll.games.mist.choices import table_of_odds
from mistroll.games.mist.forecast import forecast as foresee
from mistroll.games.mist.rolling import Framing


def odds(*, untrained: Untrained = False, run: Reporting) -> None:
    """The chances of each outcome, for Power -6 to +10.

    For one roll with its own tags, add --odds to that roll.

    mistroll odds
    """
    run.show(table_of_odds(untrained))


def forecast(
    *,
    description: Description = None,
    seating: Seating,
    invoking: Invoking,
    limit: Annotated[
        str | None, flag("--limit NAME", "The limit that the hero presses.", "limits")
    ] = None,
    suffer: Annotated[
        str, flag("--suffer NAME-TIER", "What each Consequence gives. Needed.", "new-status")
    ],
    run: Reporting,
) -> None:
    """The exact chance to win a fight, and how long it takes.

    The hero repeats one Detailed action, from the sheets as they are now, until one side is
    overcome.

    mistroll forecast -H wren -c hound -t sling --limit harm --suffer hurt-2
    """
    with run.table() as table:
        cast = seating.cast(table)
        result = foresee(cast, invoking.invocation, Framing(description), limit, suffer)
        table.warnings += result.warnings
    run.show(result.facts)
