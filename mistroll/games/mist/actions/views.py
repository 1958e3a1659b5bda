"""The cards and recap entries for the rolls of Legend in the Mist."""

from collections.abc import Sequence
from typing import TypeVar

from mistroll.dice.odds import exact
from mistroll.games.mist.actions.rolling import Prospects, RollChoice, RollChoices
from mistroll.games.mist.common import results
from mistroll.games.mist.common.views import MistView, tell_changes, threats_met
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
    None: "A lesser price: scratch one power tag of the theme.",
    "painful": "A painful price: every power tag of one theme is scratched.",
    "scarring": "A scarring price: replace the theme.",
    "grave": "A grave price: take a tier-6 status.",
}

HEADINGS = ("Power", "Success", "Mixed", "Failure", "To spend")


class RollView(MistView[R]):
    def inputs(self, card: Card, facts: results.RollInputs) -> None:
        draw_factors(card, facts)

    def stake(self, facts: results.RollInputs) -> list[Part]:
        return [*power_parts(facts), _gambit_text(facts)]

    def arithmetic(self, facts: R) -> list[Part]:
        if not facts["dice"]:
            return self.stake(facts)
        return [*power_parts(facts), "    ", *_sum_parts(facts)]

    def total(self, facts: R) -> int | None:
        return facts["total"]

    def opening(self, facts: R) -> list[Part]:
        named = [
            (_factor_name(each), each["value"])
            for each in facts["factors"]
            if each["kind"] != "modifier"
        ]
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
        name = super().name(facts)
        if facts["untrained"] and facts["command"] != "trade":
            name += ", untrained"
        if facts["scene"] and (targets := in_words(facts["challenges"])):
            name += f" against {targets}"
        return name

    def heading(self, facts: results.RollInputs) -> str | None:
        return facts["hero"] and in_words([facts["hero"], *facts["together"]])

    def deed(self, facts: results.ActionResult) -> str:
        verb = "act together" if facts["together"] else "acts"
        if facts["command"] == "trade":
            return f"{verb}, untrained"
        return verb

    def verdict(self, facts: results.ActionResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]], special_text(facts)]

    def details(self, card: Card, facts: results.ActionResult) -> None:
        if facts["power_left"]:
            card.extend(" · ", Span(f"{facts['power_left']} Power to spend", "strong"))
        if facts["activity"]:
            card.item(*activity(facts["activity"]))
        draw_circumstances(card, facts, succeeds=facts["outcome"] == "success")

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
        return _sum_parts(facts)

    def verdict(self, facts: results.SacrificeResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]]]

    def details(self, card: Card, facts: results.SacrificeResult) -> None:
        card.item(PRICES[facts["price"]])
        draw_circumstances(card, facts, succeeds=facts["outcome"] != "in-vain")

    def epilogue(self, card: Card, facts: results.SacrificeResult) -> None:
        threats_met(card, facts)

    def advice(self, card: Card, facts: object) -> None:
        """Draw nothing, because a sacrifice has no alternatives to compare."""

    def events(self, facts: results.SacrificeResult) -> list[str]:
        return [PRICES[facts["price"]]]


def activity(number: int) -> list[Part]:
    parts: list[Part] = [Span(f"Camp activity {number}", "dim")]
    if number > 2:
        parts.append(Span(": it has Consequences", "mixed"))
    return parts


def draw_factors(card: Card, facts: results.RollInputs) -> None:
    allies = _allies(facts)
    rows = [
        (each["value"], _factor_name(each), _factor_details(each, allies))
        for each in facts["factors"]
    ]
    factors(card, rows)
    indent = 2 if card.tight else 6
    if left_out := _left_out_text(facts, allies):
        card.reminder(f"Not invoked: {left_out}", indent)
    abilities = {
        "Features": unmarked(", ".join(facts["features"])),
        # A special improvement is written as "Name: what it does".
        "Special": unmarked(", ".join(each.partition(": ")[0] for each in facts["specials"])),
    }
    told = (Span(f"{label}: {text}", "dim") for label, text in abilities.items() if text)
    card.add(*joined(told), indent=indent, hang=2)


def power_parts(facts: results.RollInputs) -> list[Part]:
    return [Span("Power ", "strong"), Span(signed(facts["power"]).text, "strong")]


def special_text(facts: results.RollFacts) -> str:
    if not facts["special"]:
        return ""
    return f" ({SPECIALS[facts['special']]})"


def draw_circumstances(card: Card, facts: results.RollInputs, succeeds: bool) -> None:
    if facts["ignore_threat"] and succeeds:
        card.item("The Threat was ignored, so its Consequences follow.")
    if shift := facts["consequence_shift"]:
        direction = "higher" if shift > 0 else "lower"
        card.item(f"Might: any Consequences are {counted(abs(shift), 'tier')} {direction}.")
    if facts["stance"]:
        card.item(f"Stance {facts['stance']}: {NARRATORS[facts['stance']]}.")


def tell_action(story: Story, result: results.ActionResult) -> None:
    outcome = result["outcome"]
    if outcome == "success" and result["consequences"]:
        outcome = "mixed"
    _tell_roll(story, result, outcome)


def tell_sacrifice(story: Story, result: results.SacrificeResult) -> None:
    _tell_roll(story, result, result["outcome"])


def tell_push(story: Story, result: results.PushResult) -> None:
    # The journal does not keep a push's request, so it may or may not have had --no-hero.
    if result["hero"]:
        names = [result["hero"]]
    else:
        names = [THE_PARTY, *_stand_ins(result)]
    if moment := story.latest_roll(*names):
        moment["outcome"] = "mixed"


def choices(card: Card, options: Sequence[RollChoice]) -> None:
    has_power_to_spend = any(each["mean_power"] != "0" for each in options)
    shown = len(HEADINGS)
    if not has_power_to_spend:
        shown -= 1
    if len(options) > 1:
        card.gap()
        card.add(Span("Choices", "heading"))
        rows: list[list[Cell]] = [[_choice_label(each), *figures(each)[:shown]] for each in options]
        card.table(["", *HEADINGS[:shown]], rows, right=(1, 2, 3, 4, 5))
    elif has_power_to_spend:
        card.item(f"Mean Power to spend: {figures(options[0])[-1]}")


def figures(row: Prospects) -> list[str]:
    mean = f"{float(exact(row['mean_power'])):.2f}"
    power = f"{row['power']:+}" if row["power"] else "0"
    return [power, *map(percent, row["odds"].values()), mean]


def _allies(facts: results.RollInputs) -> set[str]:
    """Return the names of the allies who only help. With no hero, the allies make the roll."""
    if not facts["hero"]:
        return set()
    return set(facts["allies"]) - {facts["hero"], *facts["together"], *facts["challenges"]}


def _left_out_text(facts: results.RollInputs, allies: set[str]) -> str:
    """Return the statuses and Mights that were not invoked, by sheet, apart from the allies'."""
    by_source: dict[str, list[str]] = {}
    for status in facts["left_out"]:
        if status["source"] not in allies:
            text = f"{status['name']}-{status['tier']}"
            by_source.setdefault(status["source"], []).append(text)
    for might in facts["mights_left_out"]:
        text = f"Might {might['name']}"
        if vulnerability := plain(prose(might["vulnerability"])):
            text += f" but for {vulnerability}"
        by_source.setdefault(might["source"], []).append(text)
    return "; ".join(f"{', '.join(names)} ({source})" for source, names in by_source.items())


def _factor_name(factor: results.Factor) -> str:
    if factor["kind"] == "status":
        return f"{factor['name']}-{factor['tier']}"
    return factor["name"]


def _factor_details(factor: results.Factor, allies: set[str]) -> list[str | None]:
    if factor["kind"] == "tag":
        details = [factor["source"]]
        is_lent = factor["source"] in allies and factor["value"] > 0
        if is_lent and factor["tag_kind"] != "fellowship":
            details.append("ally")
        if factor["tag_kind"] not in ("power", "backpack", "fellowship", "scene"):
            details.append(factor["tag_kind"])
        if factor["burned"]:
            details.append("burned")
        return details
    if factor["kind"] == "status" and not factor["value"]:
        return [factor["source"], "only the highest counts"]
    if factor["kind"] == "might":
        return ["Might", _both_sides(factor["source"])]
    return [factor["source"]]


def _both_sides(mights: str | None) -> str | None:
    """Return Mights such as "knight against huge", with Origin for a side that has none."""
    if not mights or " against " in mights:
        return mights
    if mights.startswith("against "):
        return f"Origin {mights}"
    return f"{mights} against Origin"


def _gambit_text(facts: results.RollInputs) -> str:
    text = ""
    if facts["caution"]:
        text += " - 1 caution"
    if facts["hedge"]:
        text += " + 1 hedge"
    return text


def _sum_parts(facts: results.RollFacts) -> list[Part]:
    terms = d6_sum(facts["dice"], facts["power"]) + _gambit_text(facts)
    return [f"{terms} = ", Span(str(facts["total"]), "strong")]


def _choice_label(option: RollChoice) -> Span:
    words = []
    if option["burn"]:
        words.append("burn a tag")
    if option["caution"]:
        words.append("caution")
    if option["hedge"]:
        words.append("hedge")
    text = ", ".join(words) or "plain"
    if option["chosen"]:
        return Span(f"{text} (as typed)", "strong")
    return Span(text)


def _tell_roll(story: Story, result: results.RollFacts, outcome: str) -> None:
    if len(story.chapters) == 1:  # The session began in the middle of this scene.
        story.chapter["scene"] = story.chapter["scene"] or result["scene"]
    if "no_hero" in result:
        actors = _stand_ins(result)
    else:
        actors = [result["hero"] or THE_PARTY, *result["together"]]
    moment = story.add_moment(actors, outcome)
    lenders = {each["source"] for each in result["factors"] if _is_lent_tag(each)}
    moment["helpers"] = [name for name in result["allies"] if name in lenders - set(actors)]
    moment["action"] = result["action"]
    moment["targets"] = result["challenges"]
    moment["tags"] = [each["name"] for each in result["factors"] if _is_told_tag(each)]
    tell_changes(moment, result["changes"])


def _is_told_tag(factor: results.Factor) -> bool:
    """Return whether a recap lists the factor: a helpful tag that is not hidden or a weakness."""
    if factor["kind"] != "tag" or factor["name"] == PLACEHOLDER:
        return False
    return factor["value"] > 0 and factor["tag_kind"] != "weakness"


def _is_lent_tag(factor: results.Factor) -> bool:
    return factor["kind"] == "tag" and _is_told_tag(factor) and factor["tag_kind"] != "fellowship"


def _stand_ins(result: results.RollFacts) -> list[str]:
    """Return who makes a roll with --no-hero: the allies that the roll draws on, if any."""
    sources = {each["source"] for each in result["factors"]}
    return [name for name in result["allies"] if name in sources] or ["Someone"]
