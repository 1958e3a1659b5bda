"""Turns dice notation into a roll."""

from functools import partial

from mistroll.dice import evaluation
from mistroll.dice.distribution import NotationTrials
from mistroll.dice.notation import read, split_description
from mistroll.dice.size import Estimate, size_of
from mistroll.model.annotations import Later
from mistroll.model.results import Check, Report, Result
from mistroll.phrases import counted


class NotationInputs(Report):
    expression: str
    action: Later[str | None]


class NotationResult(NotationInputs, evaluation.RolledFacts): ...


def check(typed: str) -> Check[evaluation.RolledTerm, NotationResult]:
    expression, action = split_description(typed)
    term, notes = read(expression)
    # The notes are among the inputs, so that the odds and the counts have them too.
    inputs: NotationInputs = {"expression": expression, "action": action, "notes": list(notes)}
    size = size_of(term)

    def settle(rolled: evaluation.RolledTerm) -> Result[NotationResult]:
        return Result({**inputs, **rolled.facts()})

    judge = partial(evaluation.roll, term)
    trials = partial(NotationTrials, term, size)
    advice = partial(_advice_on_cuts, size, inputs["notes"])
    return Check(inputs, outcomes=(), judge=judge, settle=settle, advice=advice, trials=trials)


def _advice_on_cuts(size: Estimate, notes: list[str]) -> dict[str, object]:
    """Return the facts that say how often each exploding die explodes in the odds."""
    depths = {}
    cut_notes = []
    for cut in sorted(size.cuts):
        depths[cut.name] = cut.depth
        times = counted(cut.depth, "time")
        cut_notes.append(f"The tail is cut: a {cut.name} explodes at most {times} in these odds.")
    return {"cut": depths or None, "notes": [*notes, *cut_notes]}
