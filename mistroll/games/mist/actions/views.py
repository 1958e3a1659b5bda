"""The cards and recap entries for the rolls of Legend in the Mist."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from mistroll.games.mist.actions.rolling import Prospects, RollChoice, RollChoices
from mistroll.games.mist.common import results
from mistroll.games.mist.common.views import MistView, threats_met
from mistroll.games.mist.sheets.markup import unmarked
from mistroll.games.mist.sheets.prose import prose
from mistroll.model.hiding import PLACEHOLDER
from mistroll.model.story import Story
from mistroll.phrases import counted, in_words
from mistroll.rendering.card import Card, Cell, Part, Span, joined, plain
from mistroll.rendering.parts import d6_sum, factors, for_and_against, percent, signed

R = TypeVar("R", bound=results.RollFacts)
A = TypeVar("A", bound=results.ActionResult)

SPECIALS = {"double-ones": "double ones", "double-sixes": "double sixes", "shine": "a Shine"}
THE_PARTY = "The party"  # who makes a roll that has no hero's sheet, in a recap
NARRATORS = {
    "before": "the Narrator narrates",
    "beside": "both narrate",
    "behind": "the player narrates",
}
PRICES = {
    None: "No price to pay.",
    "painful": "A painful price: every power tag of one theme is scratched.",
    "scarring": "A scarring price: replace the theme.",
    "grave": "A grave price: take a tier-6 status.",
}

HEADINGS = ("Power", "Success", "Mixed", "Failure", "To spend")


class RollView(MistView[R]):
    def inputs(self, card: Card, facts: results.RollInputs) -> None:
        draw_factors(card, facts)

    def stake(self, facts: results.RollInputs) -> list[Part]:
        return [*power_parts(facts), _gambit(facts)]

    def arithmetic(self, facts: R) -> list[Part]:
        return [*power_parts(facts), "    ", *_sum(facts)] if facts["dice"] else self.stake(facts)

    def total(self, facts: R) -> int | None:
        return facts["total"]

    def opening(self, facts: R) -> list[Part]:
        named = [(_factor_name(f), f["value"]) for f in facts["factors"] if f["kind"] != "modifier"]
        return [*super().opening(facts), *for_and_against(named)]

    def advice(self, card: Card, facts: RollChoices) -> None:
        choices(card, facts["choices"])
        if weaknesses := facts["weaknesses_left_out"]:
            card.gap()
            card.add(Span(f"Weaknesses not invoked: {', '.join(weaknesses)}", "dim"), hang=2)


class ActionView(RollView[A]):
    outcomes = {
        "success": Span("Success", "good"),
        "mixed": Span("Success, with Consequences", "mixed"),
        "failure": Span("Consequences only", "bad"),
    }

    def name(self, facts: A) -> str:
        untrained = facts["untrained"] and facts["command"] != "trade"
        targets = in_words(facts["challenges"]) if facts["scene"] else ""
        against = f" against {targets}" if targets else ""
        return super().name(facts) + (", untrained" if untrained else "") + against

    def heading(self, facts: results.RollInputs) -> str | None:
        return facts["hero"] and in_words([facts["hero"], *facts["together"]])

    def deed(self, facts: results.ActionResult) -> str:
        verb = "act together" if facts["together"] else "acts"
        return f"{verb}, untrained" if facts["command"] == "trade" else verb

    def verdict(self, facts: results.ActionResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]], special_text(facts)]

    def details(self, card: Card, facts: results.ActionResult) -> None:
        if facts["power_left"]:
            card.extend(" · ", Span(f"{facts['power_left']} Power to spend", "strong"))
        if facts["activity"]:
            card.item(*activity(facts["activity"]))
        draw_circumstances(card, facts, facts["outcome"] == "success")

    def epilogue(self, card: Card, facts: results.ActionResult) -> None:
        threats_met(card, facts)


class PushView(ActionView[results.PushResult]):
    def name(self, facts: results.PushResult) -> str:
        return f"{facts['pushed'].capitalize()}, pushing luck"

    def deed(self, facts: results.ActionResult) -> str:
        return "pushes their luck"


class SacrificeView(RollView[results.SacrificeResult]):
    outcomes = {
        "miracle": Span("Miracle", "good"),
        "fate": Span("Fate: it succeeds, at its price", "mixed"),
        "in-vain": Span("In vain: it fails, at its price", "bad"),
    }

    def name(self, facts: results.SacrificeInputs) -> str:
        return f"{facts['level'].capitalize()} sacrifice"

    def deed(self, facts: results.SacrificeResult) -> str:
        return "makes a sacrifice"

    def stake(self, facts: results.RollInputs) -> list[Part]:
        return []

    def arithmetic(self, facts: results.SacrificeResult) -> list[Part]:
        return _sum(facts)

    def verdict(self, facts: results.SacrificeResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]]]

    def details(self, card: Card, facts: results.SacrificeResult) -> None:
        card.item(PRICES[facts["price"]])
        draw_circumstances(card, facts, facts["outcome"] != "in-vain")

    def epilogue(self, card: Card, facts: results.SacrificeResult) -> None:
        threats_met(card, facts)

    def advice(self, card: Card, facts: object) -> None:
        """Draw nothing, because a sacrifice has no alternatives to compare."""

    def events(self, facts: results.SacrificeResult) -> list[str]:
        return [PRICES[facts["price"]]]


def activity(number: int) -> list[Part]:
    costly = [Span(": it has Consequences", "mixed")] if number > 2 else []
    return [Span(f"Camp activity {number}", "dim"), *costly]


def draw_factors(card: Card, facts: results.RollInputs) -> None:
    factors(
        card,
        [(each["value"], _factor_name(each), _factor_details(each)) for each in facts["factors"]],
    )
    left_out: dict[str, list[str]] = {}
    for status in facts["left_out"]:
        left_out.setdefault(status["source"], []).append(f"{status['name']}-{status['tier']}")
    for might in facts["mights_left_out"]:
        vulnerability = plain(prose(might["vulnerability"]))
        but = f" but for {vulnerability}" if vulnerability else ""
        left_out.setdefault(might["source"], []).append(f"Might {might['name']}{but}")
    reminders = {
        "Not invoked": "; ".join(f"{', '.join(e)} ({source})" for source, e in left_out.items()),
        "Features": unmarked(", ".join(facts["features"])),
        # A special improvement is written as "Name: what it does".
        "Special": unmarked(", ".join(each.partition(": ")[0] for each in facts["specials"])),
    }
    told = (Span(f"{label}: {text}", "dim") for label, text in reminders.items() if text)
    card.add(*joined(told), indent=2 if card.tight else 6, hang=2)


def _factor_name(factor: results.Factor) -> str:
    return f"{factor['name']}-{factor['tier']}" if factor["kind"] == "status" else factor["name"]


def _factor_details(factor: results.Factor) -> list[str | None]:
    if factor["kind"] == "tag":
        usual = factor["tag_kind"] in ("power", "backpack", "fellowship", "scene")
        kind = None if usual else factor["tag_kind"]
        return [factor["source"], kind, "burned" if factor["burned"] else ""]
    if factor["kind"] == "status":
        return [factor["source"], None if factor["value"] else "only the highest counts"]
    return ["Might" if factor["kind"] == "might" else None, factor["source"]]


def power_parts(facts: results.RollInputs) -> list[Part]:
    return [Span("Power ", "strong"), Span(signed(facts["power"]).text, "strong")]


def _gambit(facts: results.RollInputs) -> str:
    return (" - 1 caution" if facts["caution"] else "") + (" + 1 hedge" if facts["hedge"] else "")


def _sum(facts: results.RollFacts) -> list[Part]:
    terms = d6_sum(facts["dice"], facts["power"]) + _gambit(facts)
    return [f"{terms} = ", Span(str(facts["total"]), "strong")]


def special_text(facts: results.RollFacts) -> str:
    return f" ({SPECIALS[facts['special']]})" if facts["special"] else ""


def draw_circumstances(card: Card, facts: results.RollInputs, succeeds: bool) -> None:
    if facts["ignore_threat"] and succeeds:
        card.item("The Threat was ignored, so its Consequences follow.")
    if shift := facts["consequence_shift"]:
        tiers = f"{counted(abs(shift), 'tier')} {'higher' if shift > 0 else 'lower'}"
        card.item(f"Might: any Consequences are {tiers}.")
    if facts["stance"]:
        card.item(f"Stance {facts['stance']}: {NARRATORS[facts['stance']]}.")


def tell_action(story: Story, result: results.ActionResult) -> None:
    costs = result["outcome"] == "success" and result["consequences"]
    _tell_roll(story, result, "mixed" if costs else result["outcome"])


def tell_sacrifice(story: Story, result: results.SacrificeResult) -> None:
    _tell_roll(story, result, result["outcome"])


def tell_push(story: Story, result: results.PushResult) -> None:
    # The journal does not keep a push's request, so it may or may not have had --no-hero.
    names = [result["hero"]] if result["hero"] else [THE_PARTY, *_stand_ins(result)]
    if moment := story.latest_moment(*names):
        moment["outcome"] = "mixed"


def _tell_roll(story: Story, result: results.RollFacts, outcome: str) -> None:
    if len(story.chapters) == 1:  # The session began in the middle of this scene.
        story.chapter["scene"] = story.chapter["scene"] or result["scene"]
    heroes = [result["hero"] or THE_PARTY, *result["together"]]
    moment = story.add_moment(_stand_ins(result) if "no_hero" in result else heroes, outcome)
    moment["action"] = result["action"]
    moment["targets"] = result["challenges"]
    moment["tags"] = [
        each["name"]
        for each in result["factors"]
        if each["kind"] == "tag" and each["value"] > 0 and each["tag_kind"] != "weakness"
        if each["name"] != PLACEHOLDER
    ]


def _stand_ins(result: results.RollFacts) -> list[str]:
    """Return who makes a roll with --no-hero: the allies that the roll draws on, if any."""
    sources = {each["source"] for each in result["factors"]}
    return [name for name in result["allies"] if name in sources] or ["Someone"]


def choices(card: Card, options: Sequence[RollChoice]) -> None:
    shown = len(HEADINGS) - all(each["mean_power"] == "0" for each in options)
    if len(options) > 1:
        card.gap()
        card.add(Span("Choices", "heading"))
        rows: list[list[Cell]] = [[_choice_label(each), *figures(each)[:shown]] for each in options]
        card.table(["", *HEADINGS[:shown]], rows, right=(1, 2, 3, 4, 5))
    elif options and shown == len(HEADINGS):
        card.item(f"Mean Power to spend: {figures(options[0])[-1]}")


def _choice_label(option: RollChoice) -> Span:
    words = ["burn a tag"] if option["burn"] else []
    if option["caution"]:
        words.append("caution")
    if option["hedge"]:
        words.append("hedge")
    text = ", ".join(words) or "plain"
    return Span(f"{text} (as typed)", "strong") if option["chosen"] else Span(text)


def figures(row: Prospects) -> list[str]:
    mean = f"{float(Fraction(row['mean_power'])):.2f}"
    return [f"{row['power']:+}" if row["power"] else "0", *map(percent, row["odds"].values()), mean]
