"""The card of a roll of dice notation."""

from mistroll.dice.evaluation import DieFacts
from mistroll.features.roll.rules import NotationInputs, NotationResult
from mistroll.rendering.card import Part, Span, joined
from mistroll.rendering.view import View


class NotationView(View["NotationResult"]):
    outcomes: dict[str, Span] = {}

    def title(self, facts: "NotationInputs") -> list[Span]:
        text = facts["expression"]
        if facts["action"]:
            text += f" : {facts['action']}"
        return [Span(text, "heading")]

    def arithmetic(self, facts: "NotationResult") -> list[Part]:
        parts: list[Part] = []
        for step in facts["steps"]:
            if isinstance(step, str):
                parts.append(step)
            else:
                parts += ["[", *joined(map(_die_span, step), ", "), "]"]
        return parts

    def verdict(self, facts: "NotationResult") -> list[Part]:
        return ["= ", Span(str(facts["total"]), "good")]

    def sentence(self, facts: "NotationResult") -> list[Part]:
        rolled = facts["expression"]
        if facts["action"]:
            rolled += f" ({facts['action']})"
        return [Span("A roll", "strong"), f" of {rolled} came to {facts['total']}."]


def _die_span(die: "DieFacts") -> Span:
    """Format a die's faces, with `!` after an explosion and `r` after a reroll, as in 6!1r4."""
    *earlier, last = die["faces"]
    rerolled = set(die.get("rerolled", ()))
    text = ""
    for place, face in enumerate(earlier):
        mark = "r" if place in rerolled else "!"
        text += f"{face}{mark}"
    text += str(last)
    if "counts_as" in die:
        text += f" as {die['counts_as']}"
    if die.get("hit"):
        return Span(f"{text} hit", "strong")
    if die.get("failed"):
        return Span(f"{text} failed", "bad")
    if not die["kept"]:
        return Span(f"{text} dropped", "dim")
    return Span(text)
