"""Numbers for the Narrator of Legend in the Mist."""

from mistroll.cli.call import Call
from mistroll.cli.flags import DESCRIPTION, JSON
from mistroll.cli.grammar import Flag, command
from mistroll.cli.mist_flags import INVOKING, UNTRAINED, WHO


@command(UNTRAINED, JSON)
def odds(call: Call) -> None:
    """The chances of each outcome, for Power -6 to +10.

    For one roll with its own tags, add --odds to that roll.

    mistroll odds
    """
    call.show(call.campaign.mist.odds(**call.request))


@command(
    DESCRIPTION,
    *WHO,
    *INVOKING,
    Flag("--limit NAME", "The limit that the hero presses.", offers="limits"),
    Flag("--suffer NAME-TIER", "What each Consequence gives. Needed.", offers="new-status"),
    JSON,
)
def forecast(call: Call) -> None:
    """The exact chance to win a fight, and how long it takes.

    The hero repeats one Detailed action, from the sheets as they are now, until one side is
    overcome.

    mistroll forecast -H wren -c hound -t sling --limit harm --suffer hurt-2
    """
    call.show(call.campaign.mist.forecast(**call.request))
