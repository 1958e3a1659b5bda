"""The actions of Legend in the Mist."""

from typing import Annotated, Literal

from mistroll.campaign.transaction import Transaction
from mistroll.cli.grammar import Flags, argument, flag
from mistroll.cli.running import Description, Modifier, Rolling, Saving, Throwing
from mistroll.cli.seating import FollowUp, Invoking, Seating, Stance
from mistroll.errors import Refusal, UsageError
from mistroll.games.mist import actions
from mistroll.games.mist.judge import Terms
from mistroll.games.mist.rolling import Framing
from mistroll.games.mist.sheet import MistSheet
from mistroll.model.results import Result
from mistroll.names import fold

Untrained = Annotated[bool, flag("--untrained", "Without the skill: 10 or more is only mixed.")]


class Telling(Flags):
    description: Description = None
    stance: Stance = None
    ignore_threat: Annotated[
        bool, flag("--ignore-threat", "Consequences follow whatever the outcome.")
    ] = False

    @property
    def framing(self) -> Framing:
        return Framing(self.description, self.stance, self.ignore_threat)


def simple(
    *,
    seating: Seating,
    invoking: Invoking,
    outcome: Annotated[
        Literal["success", "mixed", "failure"] | None,
        flag("--outcome OUTCOME", "The call: success (the default), mixed or failure."),
    ] = None,
    impossible: Annotated[bool, flag("--impossible", "It cannot be done: a failure.")] = False,
    telling: Telling,
    run: Saving,
) -> None:
    """The Narrator's call, with no dice.

    Tags are shown and checked, but none is used up and no Improve is marked.

    mistroll simple "Talk my way in" -H wren -t nimble --outcome mixed
    """
    if impossible and outcome not in (None, "failure"):
        raise UsageError(f"--impossible is a failure, and --outcome says {outcome}. Pick one.")
    called = "failure" if impossible else outcome or "success"
    run.play(
        lambda table: actions.simple(
            seating.cast(table), table.state, invoking.invocation, telling.framing, called
        )
    )


def quick(
    *,
    seating: Seating,
    invoking: Invoking,
    untrained: Untrained = False,
    telling: Telling,
    run: Rolling,
) -> None:
    """Settle an action with one roll of 2d6 + Power.

    10 or more is a success, 7 to 9 a success with Consequences, and 6 or less only Consequences.

    mistroll quick "Leap" -H wren -c market-guard -t nimble -s hastened-3
    """
    _act(Terms("quick", 0, untrained), seating, invoking, telling, run)


def detailed(
    *,
    seating: Seating,
    invoking: Invoking,
    caution: Annotated[
        bool, flag("--caution", "At Power 2 or less: -1 to the roll, 1 more to spend.")
    ] = False,
    hedge: Annotated[
        bool, flag("--hedge", "At Power 2 or more: +1 to the roll, 1 less to spend.")
    ] = False,
    untrained: Untrained = False,
    telling: Telling,
    run: Rolling,
) -> None:
    """Roll for Power to spend on Effects.

    On 7 or more the hero has that Power, and at least 1, for 'mistroll spend'.

    mistroll detailed "Trip him" -H wren -c market-guard -t nimble -t sling
    """
    _act(Terms("detailed", 0, untrained, caution, hedge), seating, invoking, telling, run)


def trade(*, seating: Seating, invoking: Invoking, telling: Telling, run: Rolling) -> None:
    """A Quick roll without the needed skill. Also 'untrained'.

    10 or more drops to a success with Consequences. Double sixes are a Shine, a full success.

    mistroll trade "Steer the barge" -H wren -t nimble
    """
    _act(Terms("quick", 0, untrained=True), seating, invoking, telling, run)


def _act(
    terms: Terms, seating: Seating, invoking: Invoking, telling: Telling, run: Rolling
) -> None:
    run.roll(
        lambda table: actions.action(
            seating.cast(table), table.state, invoking.invocation, telling.framing, terms
        )
    )


def push(*, seating: FollowUp, run: Saving) -> None:
    """Accept Consequences to make a success greater.

    Once, after a Quick or Detailed success. In a Detailed action it is 1 more Power.

    mistroll push
    """
    run.play(lambda table: actions.push(seating.cast(table), table.state))


def sacrifice(
    *,
    seating: Seating,
    level: Annotated[
        Literal["painful", "scarring", "grave"],
        flag("--level LEVEL", "The price: painful, scarring or grave. Needed."),
    ],
    theme: Annotated[
        str | None, flag("--theme NAME", "The theme that a painful price scratches.", "themes")
    ] = None,
    modifier: Modifier = 0,
    telling: Telling,
    run: Rolling,
) -> None:
    """Pay a price to try the impossible.

    2d6 with no Power. 10 or more is a miracle, which costs one level less; 7 to 9 is fate, which
    pays and succeeds; 6 or less is in vain.

    mistroll sacrifice "Hold the gate" -H wren --level painful --theme thief
    """
    from mistroll.games.mist.sacrifice import sacrifice

    run.roll(
        lambda table: sacrifice(
            seating.cast(table), table.state, telling.framing, level, theme, modifier
        )
    )


def threat(
    *,
    first: Annotated[
        str | None, argument("[CHALLENGE]", "Left out, the default challenge.", "challenge threats")
    ] = None,
    second: Annotated[
        str | None, argument("[NAME]", "A name or a number. Left out, one at random.", "threats")
    ] = None,
    challenge: Annotated[
        str | None, flag("--challenge -c SHEET", "The challenge, as a flag.", "challenge")
    ] = None,
    run: Throwing,
) -> None:
    """Establish one of a challenge's Threats.

    It is pending until the next action against that challenge. If that has Consequences, its card
    lists those of the Threat.

    mistroll threat market-guard whistle
    """
    from mistroll.games.mist.threats import establish, names_threat

    if challenge and second:
        raise UsageError("Name the challenge once: before the Threat, or with --challenge.")

    def rule(table: Transaction) -> Result:
        typed, name = (challenge, first) if challenge else (first, second)
        defaults = [] if challenge or second else table.defaults("challenge", "mist")
        usual = [table.expect(sheet, MistSheet) for sheet in defaults]
        # A lone word may be the Threat of a default challenge.
        owners = [sheet for sheet in usual if typed and names_threat(sheet, typed)]
        if owners and fold(typed or "") not in table.sheets.finder.own_names:
            typed, name, usual = None, typed, owners
        if typed is None and len(usual) != 1:
            raise Refusal(
                "Whose Threat is it? Name one challenge: mistroll threat CHALLENGE [NAME]"
            )
        sheet = table.expect(table.sheet(typed, "challenge"), MistSheet) if typed else usual[0]
        return run.throw(lambda dice: establish(sheet, table.state, name, dice))

    run.play(rule)
