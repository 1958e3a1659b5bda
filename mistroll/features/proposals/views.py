"""The cards of a proposal and of `decline`."""

from mistroll.features.proposals.waiting import Declined, Proposal
from mistroll.phrases import in_words
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.parts import percent, signed
from mistroll.rendering.view import View


def summary(proposal: Proposal) -> list[Span]:
    """Return the kind of roll, its targets, its description, what it invokes and its Power."""
    request = proposal["request"]
    ways = [word for word in ("caution", "hedge") if request.get(word)]
    ways += filter(None, (request.get("level"), request.get("theme")))
    ways += [f"Consequence {number}" for number in request.get("take", ())]
    against = f" against {in_words(proposal['challenges'])}" if proposal["challenges"] else ""
    kind = ", ".join([proposal["command"].capitalize() + against, *ways])
    factors: list[Cell] = [[signed(e["value"]), f" {e['name']}"] for e in proposal["factors"]]
    power = "" if proposal["power"] is None else f"Power {signed(proposal['power']).text}"
    return joined([kind, proposal["action"], joined(factors, ", "), Span(power, "strong")])


class ProposalView(View[Proposal]):
    def card(self, facts: Proposal, tight: bool = False) -> Card:
        card = Card()
        card.add(*joined([Span(facts["hero"], "title"), summary(facts)]), hang=4)
        card.item(*joined(f"{outcome} {percent(odds)}" for outcome, odds in facts["odds"].items()))
        card.add(Span(f"Proposal {facts['id']} is waiting for the Narrator.", "mixed"))
        return card


class DeclineView(View[Declined]):
    def title(self, facts: Declined) -> list[Span]:
        return joined([Span(facts["hero"], "title"), Span("Proposal declined", "heading")])

    def arithmetic(self, facts: Declined) -> list[Part]:
        return [facts["reason"]]
