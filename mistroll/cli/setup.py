"""Starting a campaign, and setting its defaults."""

from mistroll.cli.call import Call
from mistroll.cli.flags import ALLIES, CHALLENGES, HERO, SAVING
from mistroll.cli.grammar import Flag, command


@command(
    Flag("[DIR]", "Left out, the current folder.", offers="path", field="folder"),
    Flag("--empty", "With no examples."),
    *SAVING,
)
def init(call: Call) -> None:
    """Start a campaign, with playable copies of the examples.

    It overwrites nothing. The campaign is found from any folder below it, or by MISTROLL_CAMPAIGN.

    mistroll init our-table
    """
    call.show(call.campaign.init(**call.request))


@command(
    HERO,
    CHALLENGES,
    ALLIES,
    Flag("--map SHEET", "The overworld's map.", offers="map"),
    Flag("--no-challenge", "Drop the default challenges."),
    Flag("--clear", "Drop all the defaults."),
    *SAVING,
)
def use(call: Call) -> None:
    """Set the sheets that commands use when no flag names one.

    With no flags, it shows them.

    mistroll use -H wren -c market-guard
    """
    call.show(call.campaign.use(**call.request))
