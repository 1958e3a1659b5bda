"""`roll`, which rolls any dice outside the rules of a game."""

from pathlib import Path
from random import SystemRandom
from typing import Annotated, Unpack

from mistroll.dice.evaluation import RolledTerm
from mistroll.dice.notation import read, split_description
from mistroll.dice.size import size_of
from mistroll.engine.command import Commands, Permission, command
from mistroll.engine.context import Context
from mistroll.errors import Refusal, UsageError
from mistroll.features.roll import rules, views
from mistroll.model.requests import Argument, DiceRequest, Option, Request
from mistroll.model.results import Check
from mistroll.model.story import left_out
from mistroll.names import tidy

MOST_SEAT_DICE = 100
MOST_SEAT_WORK = 1_000_000
# Odds within these bounds take a few milliseconds. The odds of 20d6 are within them.
MOST_SEAT_ODDS_WORK = 15_000
MOST_SEAT_TOTALS = 200
# The start of notation that looks like a flag: "-2+d6", "-(d4)", "-d6" or "-max(d4,d6)".
_NEGATED = r"-+([\d({]|[dD][\d%fF]|(?i:ceil|floor|max|min)\()"


def _check_for_a_seat(request: Request) -> None:
    """Refuse dice that would flood a chat, or whose odds would keep the group waiting."""
    expression, _ = split_description(request.get("expression", "0"))
    size = size_of(read(expression).term)
    if size.pieces > MOST_SEAT_DICE or size.work > MOST_SEAT_WORK:
        raise Refusal(f"A player rolls at most {MOST_SEAT_DICE} dice, and no huge ones. Use fewer.")
    has_large_odds = size.work > MOST_SEAT_ODDS_WORK or size.totals > MOST_SEAT_TOTALS
    if request.get("odds") and has_large_odds:
        raise Refusal("Those odds would keep the other players waiting. Use fewer or smaller dice.")


class RollCommands(Commands):
    @command(
        saves=True,
        view=views.NotationView(),
        recap=left_out,
        aside=True,
        saves_if=lambda request: bool(request.get("log")),
        seat=Permission("read", "expression", "odds", check=_check_for_a_seat),
    )
    def roll(
        self,
        expression: Annotated[
            str, Argument("EXPRESSION", "Dice notation.", dashed=_NEGATED, joined=True)
        ],
        *,
        log: Annotated[bool, Option("--log", "Write the roll in the journal.")] = False,
        **_: Unpack[DiceRequest],
    ) -> Check[RolledTerm, rules.NotationResult]:
        """Roll any dice, such as 4d6kh3+2.

        NdM, d% and dF; kh, kl, dh and dl to keep or drop the highest or lowest; ! to explode; r and
        ro to roll again; min and max for each die; + - * / with brackets, rounding down unless in
        ceil(); and a [label]. A comparison counts the dice of a lone pool, and after anything else
        tests the total: quote it, for the shell. Only --log saves it.

        {d8,d6}kh1, max() and min() choose among totals; f1 after a count takes off the failures;
        adv or dis at the end rolls the first die twice; and a description follows a colon.

        mistroll roll 4d6kh3
        mistroll roll "2d20kl + 5" --odds
        mistroll roll "5d10>=8"
        mistroll roll "1d20+5>=15" --odds
        mistroll roll "d20+7 adv : sneak" --log
        """
        return rules.check(tidy(expression))


def _no_campaign() -> Path:
    raise UsageError("mistroll.roll has no journal. To log a roll, use Campaign.roll.")


# The public `roll` needs no campaign. SystemRandom gives forked processes their own dice.
roll = RollCommands(Context(Path.cwd, _no_campaign, SystemRandom())).roll
