"""Suffering Consequences, and reacting to lessen them."""

from mistroll.cli.call import Call
from mistroll.cli.flags import DESCRIPTION, ROLLING, SAVING
from mistroll.cli.grammar import Flag, command
from mistroll.cli.mist_flags import EFFECTS, INVOKING, LESSEN, ON, SCRATCH, STANCE, TAKE, WHO


@command(
    DESCRIPTION,
    *WHO,
    *INVOKING,
    TAKE,
    Flag("--suffer NAME[-TIER]", "An incoming status or tag. Repeats.", list, offers="new-status"),
    Flag(
        "--suffer-tag NAME", "An incoming tag that sounds like a status.", list, field="suffer_tags"
    ),
    SCRATCH,
    ON,
    LESSEN,
    Flag("--fresh", "Let the action's tags help again."),
    STANCE,
    *ROLLING,
)
def reaction(call: Call) -> None:
    """Roll to lessen Consequences.

    On 7 to 9 the Power, at least 1, can only lessen. On 10 or more there is 1 more, for any
    Effect. With --take, --suffer or --scratch, what is not lessened lands at once.

    mistroll reaction "Duck" -H wren -t lookout --suffer wounded-3
    """
    call.roll(call.campaign.mist.reaction)


@command(
    DESCRIPTION,
    TAKE,
    *EFFECTS,
    Flag(
        "--invoke-weakness NAME",
        "The Narrator invokes it: marks Improve.",
        list,
        offers="weaknesses",
    ),
    LESSEN,
    *WHO,
    *SAVING,
)
def suffer(call: Call) -> None:
    """Apply Consequences, lessened by a reaction's Power.

    Lessening costs 1 for a tier and 2 for a tag. Bad things go to the hero and good ones to the
    challenge, unless --on says otherwise. A description alone is a Consequence in the story.

    mistroll suffer "The cart tips over" -H wren -s bruised-2
    """
    call.show(call.campaign.mist.suffer(**call.request))
