"""The view that the commands of Legend in the Mist share, and the drawing of due Consequences."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from mistroll.games.mist.common import results
from mistroll.games.mist.sheets.prose import free_text, prose, threat_name
from mistroll.model.results import ChangeReport, Played
from mistroll.model.shapes import TOP_TIER
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.parts import boxes
from mistroll.rendering.view import PlayedView

P = TypeVar("P", bound=Played)

# The sheet keys whose values are prose or contain prose.
_PROSE = {
    "description",
    "quest",
    "specials",
    "quintessences",
    "threats",
    "consequences",
    "on_max",
    "vulnerability",
}


class MistView(PlayedView[P]):
    def deed(self, facts: P) -> str:
        """Return the verb phrase that follows the hero's name in the opening sentence."""
        return "acts"

    def change(self, change: ChangeReport) -> list[Part]:
        match change["entry"], change["after"]:
            case ["statuses", _], {"marks": list(marks)}:
                marked = [box for box in range(1, TOP_TIER + 1) if box in marks]
                return [change["text"], "  ", boxes(marked, TOP_TIER)]
        if _PROSE.intersection(change["entry"]):
            return free_text(change["text"])
        return [change["text"]]

    def opening(self, facts: P) -> list[Part]:
        hero = Span(self.heading(facts) or "The hero", "strong")
        action = facts["action"]
        return [hero, f" {self.deed(facts)}", f": {action.rstrip('. ')}" if action else ""]


def threats_met(card: Card, facts: results.Threatened) -> None:
    if facts["averted"]:
        card.item(Span(f"Threat averted: {', '.join(facts['averted'])}", "helps"))
    for threat in facts["threats"]:
        if not threat["consequences"]:
            card.add(*_threat_heading(threat["challenge"], threat["name"]))
    draw_due(card, facts["due"])
    if facts["pending"]:
        card.add(Span("Still threatening: ", "dim"), ", ".join(facts["pending"]), hang=2)


def draw_due(card: Card, due: Sequence[results.Due], headed: bool = True) -> None:
    if card.tight:
        rows = (
            [*_due_row(each), [Span(each["challenge"], "dim"), _bearers_note(each)]] for each in due
        )
        card.grid(rows, right=(0,))
        return
    for whose, group in groupby(due, lambda each: (each["challenge"], each["threat"])):
        card.add(*(_threat_heading(*whose) if headed else ()))
        card.grid((_due_row(each, _bearers_note(each)) for each in group), right=(0,))


def _due_row(due: results.Due, *after: Span) -> list[Cell]:
    return [Span(str(due["number"]), "strong"), [*prose(due["markup"]), *after]]


def _bearers_note(due: results.Due) -> Span:
    # A prefix is put into words, so the text may name the bearer already.
    bearers = [name for name in due["lands_on"] if f"to {name}" not in due["text"]]
    bearers = ["itself" if name == due["challenge"] else name for name in bearers]
    if not bearers:
        return Span("", "dim")
    return Span(f" → {', '.join(bearers)}", "dim")


def _threat_heading(challenge: str, threat: str | None) -> list[Span]:
    return joined([Span(challenge, "strong"), Span(threat_name(threat or "Consequences"), "bad")])
