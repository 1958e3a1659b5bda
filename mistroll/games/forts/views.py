"""The cards of ForTS."""

from mistroll.games.forts import rules
from mistroll.model.shapes import Data
from mistroll.phrases import counted
from mistroll.rendering.card import Card, Part, Span, joined
from mistroll.rendering.page import Row, Section, names
from mistroll.rendering.parts import factors
from mistroll.rendering.sheets import SheetView
from mistroll.rendering.view import PlayedView


class FortsSheets(SheetView):
    def sections(self, sheet: Data) -> list[Section]:
        stats = joined(Span(f"{name.title()} {n}", "whole") for name, n in sheet["stats"].items())
        cap = "" if sheet["max_stamina"] is None else f" of {sheet['max_stamina']}"
        exerted = joined(f"{n} {name.title()}" for name, n in sheet["exerted"].items() if n)
        bonus = sheet["inspired"]["bonus"]
        verses = sheet["inspired"]["verses"]
        inspired = f"+{bonus} Wll, for {counted(verses, 'more verse')}" if bonus else ""
        state: list[Row] = [("Stats", stats), ("Stamina", f"{sheet['stamina']}{cap}")]
        return [
            Section("State", [*state, ("Exerted", exerted), ("Inspired", inspired)]),
            Section(
                "Abilities", [("Perks", names(sheet["perks"])), ("Spells", names(sheet["spells"]))]
            ),
        ]


class InitiativeView(PlayedView[rules.InitiativeResult]):
    def inputs(self, card: Card, facts: rules.InitiativeResult) -> None:
        card.grid(map(_initiative_row, facts["order"]), right=(0,))

    def verdict(self, facts: rules.InitiativeResult) -> list[Part]:
        acting = [Span(each["hero"], "strong") for each in facts["order"] if each["actions"]]
        return [*joined(acting, ", then ")] or [Span("Nobody acts this verse", "strong")]


class SpellView(PlayedView[rules.SpellResult]):
    def aftermath(self, card: Card, facts: rules.SpellResult) -> None:
        _add_exertion_effects(card, facts)

    def name(self, facts: rules.SpellInputs) -> str:
        return f"Spell: {facts['spell']}" if facts["spell"] else "Spell"

    def inputs(self, card: Card, facts: rules.SpellInputs) -> None:
        factors(card, [(value, name, ()) for name, value in facts["terms"].items()])

    def stake(self, facts: rules.SpellInputs) -> list[Part]:
        return [Span(f"DC {facts['dc']}", "strong"), " or under"]

    def arithmetic(self, facts: rules.SpellResult) -> list[Part]:
        return [
            *self.stake(facts),
            "    d20 shows ",
            Span(" ".join(map(str, facts["dice"])), "strong"),
        ]

    def verdict(self, facts: rules.SpellResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]]]


class ExertView(PlayedView[rules.ExertResult]):
    def aftermath(self, card: Card, facts: rules.ExertResult) -> None:
        _add_exertion_effects(card, facts)

    def verdict(self, facts: rules.ExertResult) -> list[Part]:
        purpose = "skill" if facts["stat"] == "con" else "spell"
        return [Span(f"{facts['exerted']} {facts['stat'].title()} powers up a {purpose}", "strong")]


class RestView(PlayedView[rules.RestResult]):
    def verdict(self, facts: rules.RestResult) -> list[Part]:
        gained = facts["regained"]
        amounts = {"stamina": gained["stamina"], "Con": gained["con"], "Wll": gained["wll"]}
        gains = [f"{amount} {word}" for word, amount in amounts.items() if amount]
        return [Span(f"Regains {', '.join(gains) or 'nothing'}", "strong")]

    def aftermath(self, card: Card, facts: rules.RestResult) -> None:
        card.item(Span("It takes the whole verse, both actions of a Perfectionist too.", "dim"))
        card.item(Span("Whether injuries heal is the Teller's call.", "dim"))


class InspireView(PlayedView[rules.InspireResult]):
    def arithmetic(self, facts: rules.InspireResult) -> list[Part]:
        return [f"(Cha {facts['cha']} - 10) / 3 gives {facts['bonus']}"]

    def verdict(self, facts: rules.InspireResult) -> list[Part]:
        gift = Span(f"+{facts['bonus']} Wll for {counted(facts['verses'], 'verse')}", "strong")
        return [gift, f": {', '.join(facts['allies'])}"]


def _add_exertion_effects(card: Card, facts: rules.Exertion) -> None:
    stat = facts["stat"].title()
    for threshold in facts["perks_lost"]:
        card.item(
            Span(f"{stat} is under {threshold}: the perk of that threshold is lost.", "mixed")
        )
    for threshold in facts["disabilities"]:
        card.item(Span(f"{stat} has reached {threshold}, a disability threshold.", "bad"))
    if facts["dead"]:
        card.item(Span("Con 0 is death.", "bad"))
    elif facts["stat"] == "con":
        card.item(Span("Lower Con may weaken later attacks.", "dim"))


def _initiative_row(place: rules.Initiative) -> list[Part]:
    rolled = f"Dex {place['dex']} - {place['die']}" if place["die"] else ""
    idle = "cannot act, so counts as resting" if place["die"] else "resting"
    doing = counted(place["actions"], "action") if place["actions"] else idle
    return [Span(str(place["initiative"]), "strong"), place["hero"], Span(rolled, "dim"), doing]
