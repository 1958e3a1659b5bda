"""The cards of `threat`, `suffer` and `reaction`."""

from mistroll.games.mist.actions.views import RollView, draw_circumstances, special_text
from mistroll.games.mist.common import results
from mistroll.games.mist.common.views import draw_due
from mistroll.games.mist.consequences.suffering import ReactionResult, Suffered, SufferResult
from mistroll.games.mist.effects.views import (
    EffectsView,
    effect_rows,
    power_left_text,
    typed_description,
)
from mistroll.games.mist.sheets.prose import prose, threat_name
from mistroll.phrases import in_words
from mistroll.rendering.card import Card, Part, Span, joined
from mistroll.rendering.view import PlayedView


class ThreatView(PlayedView[results.ThreatResult]):
    def title(self, facts: results.ThreatResult) -> list[Span]:
        name = Span(threat_name(facts["threat"]["name"]), "bad")
        return joined([Span(facts["challenge"], "title"), name, Span(self.name(facts), "heading")])

    def name(self, facts: results.ThreatResult) -> str:
        fate = {"pending": "Threat", "landed": "Threat lands", "dropped": "Threat withdrawn"}
        name = fate[facts["fate"]]
        if not facts["aimed_at"]:
            return name
        preposition = "on" if facts["fate"] == "landed" else "to"
        return f"{name} {preposition} {facts['aimed_at']}"

    def inputs(self, card: Card, facts: results.ThreatResult) -> None:
        if facts["fate"] != "dropped":
            card.item(*prose(facts["threat"]["description"]))
        if facts["fate"] == "landed":
            draw_due(card, facts["due"], headed=len({each["threat"] for each in facts["due"]}) > 1)
        elif facts["fate"] == "pending" and facts["threat"]["consequences"]:
            card.add("If the action that meets it has Consequences")
            for consequence in facts["threat"]["consequences"]:
                card.item("• ", *prose(consequence))

    def opening(self, facts: results.ThreatResult) -> list[Part]:
        deed = {"pending": "threatens", "landed": "strikes", "dropped": "gives up"}[facts["fate"]]
        if facts["aimed_at"]:
            deed += f" {facts['aimed_at']}"
        name = threat_name(facts["threat"]["name"])
        return [Span(facts["challenge"], "strong"), f" {deed}: {name}"]


class SufferView(EffectsView[SufferResult]):
    def deed(self, facts: SufferResult) -> str:
        if len(facts["on"]) > 1:
            return "suffer Consequences"
        return "suffers Consequences"

    def sentence(self, facts: SufferResult) -> list[Part]:
        told = facts.copy()
        told["action"] = typed_description(facts, facts["taken"])
        return [*super().sentence(told), *_with_their_foes(facts)]

    def name(self, facts: SufferResult) -> str:
        return "Consequences"

    def heading(self, facts: SufferResult) -> str | None:
        return in_words(facts["on"]) or facts["hero"]

    def inputs(self, card: Card, facts: SufferResult) -> None:
        # If nothing was lessened, the rows would only repeat the list of changes.
        if facts["lessened"]:
            effect_rows(card, facts)

    def aftermath(self, card: Card, facts: SufferResult) -> None:
        super().aftermath(card, facts)
        _draw_untaken(card, facts)

    def verdict(self, facts: SufferResult) -> list[Part]:
        if not facts["lessened"]:
            return []
        return [
            Span(f"Lessened with {facts['lessened']} Power", "strong"),
            power_left_text(facts["power_left"]),
        ]


def _with_their_foes(facts: Suffered) -> list[Part]:
    """Return a sentence for each Consequence taken, which names the foe that dealt it."""
    parts: list[Part] = []
    for due in facts["taken"]:
        text = due["text"].removeprefix(f"{due['challenge']}: ")
        parts += [" From ", Span(due["challenge"], "strong"), f": {text}", "."]
    return parts


def _draw_untaken(card: Card, facts: Suffered) -> None:
    """Add the numbers of the other Consequences. Once one is taken, the rest are only options."""
    numbers = ", ".join(str(each["number"]) for each in facts["due"])
    if numbers:
        label = "The Narrator may add" if facts["taken"] else "Still due"
        card.item(Span(f"{label}: {numbers}", "dim"))


class ReactionView(RollView[ReactionResult], EffectsView[ReactionResult]):
    outcomes = {
        "success": Span("Success: Power for any Effect", "good"),
        "mixed": Span("Mixed: Power only to lessen", "mixed"),
        "failure": Span("Failure: the Consequences land", "bad"),
    }

    def deed(self, facts: ReactionResult) -> str:
        return "reacts"

    def sentence(self, facts: ReactionResult) -> list[Part]:
        told = facts.copy()
        told["action"] = typed_description(facts, facts["taken"])
        return [*super().sentence(told), *_with_their_foes(facts)]

    def verdict(self, facts: ReactionResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]], special_text(facts)]

    def details(self, card: Card, facts: ReactionResult) -> None:
        if gained := facts["power_gained"]:
            used = ""
            left = ""
            if facts["lessened"]:
                used = f", {facts['lessened']} used to lessen"
                if facts["power_left"]:
                    left = f", {facts['power_left']} left"
            card.item(Span(f"{gained} Power", "strong"), used, left)
        if facts["lessened"]:
            effect_rows(card, facts)
        draw_circumstances(card, facts, facts["outcome"] == "success")

    def aftermath(self, card: Card, facts: ReactionResult) -> None:
        super().aftermath(card, facts)
        _draw_untaken(card, facts)
