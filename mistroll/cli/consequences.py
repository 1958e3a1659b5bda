"""Suffering Consequences, and reacting to lessen them."""

from typing import Annotated, Any

from mistroll.campaign.transaction import Transaction
from mistroll.cli.effects import Affecting, On, Scratch
from mistroll.cli.grammar import flag
from mistroll.cli.running import Description, Rolling, Saving
from mistroll.cli.seating import FollowUp, Invoking, Stance, bearers
from mistroll.errors import UsageError
from mistroll.games.mist import reactions, suffering
from mistroll.games.mist.rolling import Framing
from mistroll.games.mist.state import MistState
from mistroll.games.mist.suffering import Consequences
from mistroll.model.results import Check, Draft, Result
from mistroll.model.shapes import LARGEST

Lessen = Annotated[
    int | None, flag("--lessen N", "Use at most N of the reaction's Power.", within=(0, LARGEST))
]


def reaction(
    *,
    description: Description = None,
    seating: FollowUp,
    invoking: Invoking,
    suffer: Annotated[
        list[str], flag("--suffer NAME[-TIER]", "An incoming status or tag. Repeats.", "new-status")
    ] = [],
    suffer_tag: Annotated[
        list[str], flag("--suffer-tag NAME", "An incoming tag that sounds like a status.")
    ] = [],
    scratch: Scratch = [],
    on: On = [],
    lessen: Lessen = None,
    fresh: Annotated[bool, flag("--fresh", "Let the action's tags help again.")] = False,
    stance: Stance = None,
    run: Rolling,
) -> None:
    """Roll to lessen Consequences.

    On 7 to 9 the Power, at least 1, can only lessen. On 10 or more there is 1 more, for any
    Effect. With --suffer or --scratch, what is not lessened lands at once.

    mistroll reaction "Duck" -H wren -t lookout --suffer wounded-3
    """
    effects = reactions.incoming(suffer, suffer_tag, scratch)
    if not any(effects) and (lessen is not None or on):
        raise UsageError("--lessen and --on are about what is coming. Name it with --suffer.")

    def plan(table: Transaction) -> Check[Any]:
        cast = seating.cast(table)
        coming = Consequences(effects, bearers(table, cast, on), lessen) if any(effects) else None
        framing = Framing(description, stance)
        return reactions.reaction(cast, table.state, invoking.invocation, framing, fresh, coming)

    run.roll(plan)


def suffer(
    *,
    description: Description = None,
    affecting: Affecting,
    invoke_weakness: Annotated[
        list[str],
        flag("--invoke-weakness NAME", "The Narrator invokes it: marks Improve.", "weaknesses"),
    ] = [],
    lessen: Lessen = None,
    seating: FollowUp,
    run: Saving,
) -> None:
    """Apply Consequences, lessened by a reaction's Power.

    Lessening costs 1 for a tier and 2 for a tag. Bad things go to the hero and good ones to the
    challenge, unless --on says otherwise. A description alone is a Consequence in the story.

    mistroll suffer "The cart tips over" -H wren -s bruised-2
    """
    affecting.insist(description, invoke_weakness)

    def rule(table: Transaction) -> Result:
        cast = seating.cast(table)
        on = bearers(table, cast, affecting.on)
        coming = Consequences(affecting.effects, on, lessen, invoke_weakness)
        return suffering.suffer(
            cast, MistState(table.state), Draft(), coming, {"action": description}
        )

    run.play(rule)
