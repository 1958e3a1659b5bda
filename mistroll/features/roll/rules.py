"""Turns dice notation into a roll."""

from functools import partial

from mistroll.dice import evaluation
from mistroll.dice.distribution import NotationTrials
from mistroll.dice.notation import read, split_description
from mistroll.dice.size import Size, size_of
from mistroll.model.annotations import Later
from mistroll.model.results import Check, Report, Result
from mistroll.phrases import counted


class NotationInputs(Report):
    expression: str
    action: Later[str | None]


class NotationResult(NotationInputs, evaluation.RolledFacts): ...


def check(typed: str) -> Check[evaluation.Rolled, NotationResult]:
    expression, action = split_description(typed)
    term, notes = read(expression)
    # The notes are among the inputs, so that the odds and the counts have them too.
    inputs: NotationInputs = {"expression": expression, "action": action, "notes": list(notes)}
    size = size_of(term)

    def settle(rolled: evaluation.Rolled) -> Result[NotationResult]:
        return Result({**inputs, **rolled.facts()})

    judge = partial(evaluation.roll, term)
    trials = partial(NotationTrials, term, size)
    return Check(inputs, (), judge, settle, (), partial(_cuts, size, inputs["notes"]), trials)


def _cuts(size: Size, notes: list[str]) -> dict[str, object]:
    cuts = sorted(size.cuts)
    cut_notes = [
        f"The tail is cut: a {name} explodes at most {counted(depth, 'time')} in these odds."
        for _, name, depth in cuts
    ]
    return {"cut": {cut.name: cut.depth for cut in cuts} or None, "notes": [*notes, *cut_notes]}
