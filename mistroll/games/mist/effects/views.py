"""The cards of the commands that apply Effects."""

from collections.abc import Sequence
from typing import TypeVar

from mistroll.games.mist.common.views import MistView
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

TOLD = {"discover": "Discovered", "feat": "A feat"}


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
            beyond = ", and past the limit: killed or transformed" if fallen["beyond_limit"] else ""
            card.add(Span(f"{fallen['name']} is overcome{beyond}", "bad"))

    def events(self, facts: A) -> list[str]:
        effects = facts["effects"]
        return [
            *(
                f"{TOLD[each['effect']]}: {each['name']}"
                for each in effects
                if each["effect"] in TOLD
            ),
            *(f"Lessened: {each['name']}" for each in effects if each.get("lessened")),
            *(f"{each['name']} is overcome" for each in facts["overcome"]),
        ]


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
        return super().sentence(facts) if facts["changes"] else []


def effect_rows(card: Card, facts: Applied) -> None:
    """Draw a row for each Effect, with its sheet and its cost or how far it was lessened."""
    rows: list[list[Part]] = []
    for effect in facts["effects"]:
        name = effect["name"]
        tier = effect.get("tier", 0)
        lessened = effect.get("lessened", 0)
        if effect["effect"] == "status":
            what = f"{name}-{tier + lessened}"
        elif effect["effect"] == "reduce":
            what = f"reduce {name} by {tier + lessened}"
        else:
            what = f"{effect['effect']}{':' if effect['effect'] in TOLD else ''} {name}"
        fate = "" if not lessened else f"lessened to {tier}" if tier else "prevented"
        rows.append(
            [
                str(effect.get("cost", "")),
                what,
                Span(effect["on"] or "", "dim"),
                Span(fate, "helps"),
            ]
        )
    card.grid(rows, right=(0,))


def power_left_text(power: int) -> str:
    return f", {power or 'none'} left"


def tell_effects(story: Story, result: Applied) -> None:
    """Add the statuses that were given, and their outcomes, to the hero's latest moment."""
    statuses = (e for e in result["effects"] if e["effect"] == "status" and e.get("tier"))
    borne = (each for each in statuses if each["on"] != story.chapter["scene"])
    tell_outcomes(story, result, [each for each in borne if not _fills_a_clock(each, result)])


def tell_outcomes(story: Story, result: Applied, statuses: Sequence[Effect] = ()) -> None:
    """Add discoveries, who was overcome and the clocks that filled to the hero's latest moment."""
    story.discoveries += [e["name"] for e in result["effects"] if e["effect"] == "discover"]
    told = {text for each in story.chapter["moments"] for text in each["clocks"]}
    full = (each for each in result["limits"] if each["progress"] and each["reached"])
    texts = (unmarked(each["on_max"] or f"The {each['name']} clock filled") for each in full)
    clocks = [text for text in texts if text not in told]
    if statuses or result["overcome"] or clocks:
        moment = story.latest_moment(result["hero"]) or story.add_moment([], "")
        for effect in statuses:
            names = moment["left"].setdefault(effect["on"] or "", [])
            if effect["name"] not in names:
                names.append(effect["name"])
        moment["fell"] += [each["name"] for each in result["overcome"]]
        moment["overcome_by"] |= _overcome_by(result)
        moment["clocks"] += clocks


def _overcome_by(result: Applied) -> dict[str, str]:
    reached = (each for each in result["limits"] if each["reached"] and not each["progress"])
    return {
        limit["sheet"]: effect["name"]
        for limit in reached
        for effect in result["effects"]
        if effect["on"] == limit["sheet"] and feeds(effect["name"], limit["name"], limit["by"])
        if not feeds("hurt", limit["name"], limit["by"])
    }


def _fills_a_clock(effect: Effect, result: Applied) -> bool:
    clocks = (e for e in result["limits"] if e["progress"] and e["sheet"] == effect["on"])
    return any(feeds(effect["name"], each["name"], each["by"]) for each in clocks)
