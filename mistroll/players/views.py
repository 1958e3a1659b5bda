"""The cards of a proposal, of `decline` and of `withdraw`."""

from mistroll.engine.waiting import Declined, Proposal, Withdrawn
from mistroll.games.mist.scene.views import summary
from mistroll.rendering.card import Card, Part, Span, joined
from mistroll.rendering.parts import percent
from mistroll.rendering.view import View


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


class WithdrawView(View[Withdrawn]):
    def title(self, facts: Withdrawn) -> list[Span]:
        return joined([Span(facts["hero"], "title"), Span("Proposal withdrawn", "heading")])
