"""Rolling any dice, outside the rules of a game."""

from mistroll.campaign.dice import Notation
from mistroll.cli.call import Call
from mistroll.cli.flags import ROLLING
from mistroll.cli.grammar import command, flag


@command(flag("EXPRESSION", "Dice notation.", list, dashed=r"-+(\d|\(|[dD][\d%fF])"), *ROLLING)
def roll(call: Call) -> None:
    """Roll any dice, such as 4d6kh3+2.

    NdM, d% and dF; kh, kl, dh and dl to keep or drop the highest or lowest; ! to explode; and
    + - * / with brackets, rounding down. It is not written in the journal.

    mistroll roll 4d6kh3
    mistroll roll "2d20kl + 5" --odds
    """
    call.request["expression"] = call.prose("expression")
    call.roll(Notation(call.context).roll)
