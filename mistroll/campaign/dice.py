"""`roll`: any dice, outside the rules of a game and outside the journal."""

from functools import partial
from pathlib import Path
from random import SystemRandom
from typing import TYPE_CHECKING, Unpack

from mistroll.campaign.context import Context
from mistroll.campaign.methods import Commands, unsaved_rolls
from mistroll.dice import evaluation
from mistroll.dice.notation import parse
from mistroll.dice.size import Size, size_of
from mistroll.model.requests import DiceRequest
from mistroll.model.results import Check, Report, Result
from mistroll.names import counted, tidy

if TYPE_CHECKING:
    from mistroll.dice.trials import Trials


class NotationInputs(Report):
    expression: str


class NotationResult(NotationInputs, evaluation.RolledFacts): ...


class Notation(Commands):
    @unsaved_rolls
    def roll(
        self, expression: str, **_: Unpack[DiceRequest]
    ) -> Check[evaluation.Rolled, NotationResult]:
        """Rolls dice notation, such as "4d6kh3+2"."""
        inputs: NotationInputs = {"expression": tidy(expression)}
        term = parse(inputs["expression"])
        size = size_of(term)

        def settle(rolled: evaluation.Rolled) -> Result[NotationResult]:
            return Result({**inputs, **rolled.facts()})

        def trials() -> "Trials":
            from mistroll.dice.distribution import NotationTrials

            return NotationTrials(term, size)

        judge = partial(evaluation.roll, term)
        return Check(inputs, (), judge, settle, (), partial(_cuts, size), trials)


def _cuts(size: Size) -> dict[str, object]:
    cuts = sorted(size.cuts)
    return {
        "cut": {f"d{sides}": depth for sides, depth in cuts} or None,
        "notes": [
            f"The tail is cut: a d{sides} explodes at most {counted(depth, 'time')} in these odds."
            for sides, depth in cuts
        ],
    }


# For programs. These dice need no campaign, and are not the same in two forks of a process.
roll = Notation(Context(Path.cwd, lambda: None, SystemRandom())).roll
