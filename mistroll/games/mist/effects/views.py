"""The cards of the commands that apply Effects."""

from typing import TypeVar

from mistroll.games.mist.common.views import MistView
from mistroll.games.mist.effects.kinds import Telling, kind_of
from mistroll.games.mist.effects.ledger import Applied, Effect, MarkResult, SpendResult
from mistroll.games.mist.sheets.markup import unmarked
from mistroll.games.mist.sheets.prose import prose
from mistroll.games.mist.sheets.statuses import feeds
from mistroll.games.mist.sheets.views import limit_track
from mistroll.model.results import Played
from mistroll.model.story import Story
from mistroll.phrases import in_words
from mistroll.rendering.card import Card, Part, Span, joined

P = TypeVar("P", bound=Played)
A = TypeVar("A", bound=Applied)


class EffectsView(MistView[A]):
    def aftermath(self, card: Card, facts: A) -> None:
        for limit in facts["limits"]:
            owner = joined([Span(limit["sheet"], "strong"), f"{limit['name']} limit"])
            card.item(*owner, "  ", *limit_track(limit))
            if limit["reached"] and limit["on_max"]:
                card.add(*prose(limit["on_max"]), indent=4)
            for feature in limit["features"]:
                card.add(*prose(feature), indent=4, hang=2)

    def epilogue(self, card: Card, facts: A) -> None:
        if facts["overcome"]:
            card.gap()
        for fallen in facts["overcome"]:
            text = f"{fallen['name']} is overcome"
            if fallen["beyond_limit"]:
                text += ", and past the limit: killed or transformed"
            card.add(Span(text, "bad"))

    def events(self, facts: A) -> list[str]:
        events = []
        for effect in facts["effects"]:
            kind = kind_of(effect)
            if kind and kind.event:
                events.append(kind.event.format(name=effect["name"]))
        events += [f"Lessened: {each['name']}" for each in facts["effects"] if each.get("lessened")]
        events += [f"{each['name']} is overcome" for each in facts["overcome"]]
        return events


class SpendView(EffectsView[SpendResult]):
    def deed(self, facts: SpendResult) -> str:
        return "presses on"

    def inputs(self, card: Card, facts: SpendResult) -> None:
        effect_rows(card, facts)

    def verdict(self, facts: SpendResult) -> list[Part]:
        return [
            Span(f"Spent {facts['spent']} Power", "strong"),
            power_left_text(facts["power_left"]),
        ]


class MarkView(EffectsView[MarkResult]):
    def details(self, card: Card, facts: MarkResult) -> None:
        if not facts["changes"]:
            card.item("Nothing changed.")

    def opening(self, facts: MarkResult) -> list[Part]:
        return [Span(in_words(facts["sheets"]), "strong"), ", between the rolls"]

    def sentence(self, facts: MarkResult) -> list[Part]:
        if not facts["changes"]:
            return []
        return super().sentence(facts)


def effect_rows(card: Card, facts: Applied) -> None:
    """Draw a row for each Effect, with its sheet and its cost or how far it was lessened."""
    card.grid(map(_effect_row, facts["effects"]), right=(0,))


def _effect_row(effect: Effect) -> list[Part]:
    tier = effect.get("tier", 0)
    lessened = effect.get("lessened", 0)
    if kind := kind_of(effect):
        what = kind.row.format(name=effect["name"], tiers=tier + lessened)
    else:
        what = f"{effect['effect']} {effect['name']}"
    if not lessened:
        fate = ""
    elif tier:
        fate = f"lessened to {tier}"
    else:
        fate = "prevented"
    return [str(effect.get("cost", "")), what, Span(effect["on"] or "", "dim"), Span(fate, "helps")]


def power_left_text(power: int) -> str:
    return f", {power or 'none'} left"


def tell_effects(story: Story, result: Applied) -> None:
    """Add the Effects, and their outcomes, to the hero's latest moment."""
    telling = Telling(story, result)
    for effect in result["effects"]:
        if kind := kind_of(effect):
            kind.recap(telling, effect)
    _tell_outcomes(telling)


def tell_mark(story: Story, result: Applied) -> None:
    """Add only the outcomes, since the edits themselves are the Narrator's upkeep."""
    _tell_outcomes(Telling(story, result))


def _tell_outcomes(telling: Telling) -> None:
    """Add who was overcome and the clocks that filled."""
    result = telling.result
    told = {text for moment in telling.story.chapter["moments"] for text in moment["clocks"]}
    clocks = []
    for limit in result["limits"]:
        if limit["progress"] and limit["reached"]:
            text = unmarked(limit["on_max"] or f"The {limit['name']} clock filled")
            if text not in told:
                clocks.append(text)
    if result["overcome"] or clocks:
        telling.moment["fell"] += [each["name"] for each in result["overcome"]]
        telling.moment["overcome_by"] |= _overcome_by(result)
        telling.moment["clocks"] += clocks


def _overcome_by(result: Applied) -> dict[str, str]:
    """Return the status that overcame each sheet, unless it was plain harm."""
    causes = {}
    for limit in result["limits"]:
        if not limit["reached"] or limit["progress"] or feeds("hurt", limit["name"], limit["by"]):
            continue
        for effect in result["effects"]:
            if effect["on"] == limit["sheet"] and feeds(effect["name"], limit["name"], limit["by"]):
                causes[limit["sheet"]] = effect["name"]
    return causes
