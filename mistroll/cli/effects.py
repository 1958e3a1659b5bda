"""Spending Power on Effects, and marking sheets for free."""

from mistroll.cli.call import Call
from mistroll.cli.flags import DESCRIPTION, HERO, SAVING, SET
from mistroll.cli.grammar import Flag, command
from mistroll.cli.mist_flags import EFFECTS, WHO


@command(
    DESCRIPTION,
    *EFFECTS,
    Flag("--discover TEXT", "A valuable detail.", list, field="discoveries"),
    Flag("--feat TEXT", "An extra feat, after another Effect.", list, field="feats"),
    *WHO,
    *SAVING,
)
def spend(call: Call) -> None:
    """Spend a roll's Power on Effects.

    A tier of a status costs 1, given or reduced, and NAME-max spends all that is left. Adding,
    scratching or recovering a tag costs 2. A detail, a feat or a single-use tag costs 1. Good
    things go to the hero and bad ones to the challenge, unless --on says otherwise. The Effect
    flags repeat, and all of them apply or none.

    mistroll spend -s wounded-2 -t "high ground"
    """
    call.show(call.campaign.mist.spend(**call.request))


@command(
    Flag("[SHEET]...", "Left out, the default hero.", list, offers="sheet", field="sheets"),
    *EFFECTS,
    HERO,
    Flag("--improve THEME", "Mark Improve.", list, offers="themes"),
    Flag("--milestone THEME", "Mark a Milestone.", list, offers="themes"),
    Flag("--abandon THEME", "Mark Abandon.", list, offers="themes"),
    Flag("--backpack NAME", "Put a tag in the backpack.", list),
    Flag("--theme THEME", "Where a new --tag goes; -NAME is a weakness.", offers="themes"),
    Flag("--remove NAME", "Take a tag or status off the sheet.", list, offers="removable statuses"),
    Flag("--link STATUS=LIMIT", "Make a status feed a limit.", list),
    Flag("--merge STATUS=STATUS", "Stack the first on the second's track.", list),
    SET,
    Flag("--recover-all", "Bring back every scratched tag."),
    Flag("--clear-story", "Remove every story tag."),
    Flag("--clear-statuses", "Remove every status."),
    *SAVING,
)
def mark(call: Call) -> None:
    """Edit sheets for free, without a roll.

    The flags that name a tag, a status or a track repeat, and all of them apply or none.
    --set takes a sheet of any game, and a path of keys and names with dots between them.

    mistroll mark wren -s tired-2 --backpack "brass key"
    mistroll mark wren --recover-all --clear-story
    mistroll mark wren --set "themes.thief.quest=Pay it back"
    """
    call.show(call.campaign.mist.mark(**call.request))
