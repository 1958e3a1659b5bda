"""Rolling any dice, outside the rules of a game."""

from functools import partial
from typing import Annotated

from mistroll.cli.grammar import argument
from mistroll.cli.running import Rolling
from mistroll.dice import evaluation
from mistroll.dice.notation import parse
from mistroll.dice.size import Size, size_of
from mistroll.model.results import Check, Facts, Result
from mistroll.names import counted, tidy


def roll(
    *,
    expression: Annotated[
        list[str], argument("EXPRESSION", "Dice notation.", dashed=r"-+(\d|\(|[dD][\d%fF])")
    ],
    run: Rolling,
) -> None:
    """Roll any dice, such as 4d6kh3+2.

    NdM, d% and dF; kh, kl, dh and dl to keep or drop the highest or lowest; ! to explode; and
    + - * / with brackets, rounding down. It is not written in the journal.

    mistroll roll 4d6kh3
    mistroll roll "2d20kl + 5" --odds
    """
    text = tidy(" ".join(expression))
    term = parse(text)
    size, inputs = size_of(term), {"expression": text}
    check = Check(
        inputs,
        (),
        partial(evaluation.roll, term),
        lambda rolled: Result(inputs | rolled.facts()),
        advice=partial(_cuts, size),
    )
    if run.wants_study():
        from mistroll.dice.distribution import NotationTrials

        run.study(check, NotationTrials(term, size))
    else:
        run.show(run.once(check).facts)


def _cuts(size: Size) -> Facts:
    cuts = sorted(size.cuts)
    return {
        "cut": {f"d{sides}": depth for sides, depth in cuts} or None,
        "notes": [
            f"The tail is cut: a d{sides} explodes at most {counted(depth, 'time')} in these odds."
            for sides, depth in cuts
        ],
    }
