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
        stats = [Span(f"{stat.title()} {value}", "whole") for stat, value in sheet["stats"].items()]
        stamina = str(sheet["stamina"])
        if sheet["max_stamina"] is not None:
            stamina += f" of {sheet['max_stamina']}"
        exerted = [f"{owed} {stat.title()}" for stat, owed in sheet["exerted"].items() if owed]
        state: list[Row] = [
            ("Stats", joined(stats)),
            ("Stamina", stamina),
            ("Exerted", joined(exerted)),
            ("Inspired", _inspiration_text(sheet["inspired"])),
        ]
        abilities: list[Row] = [
            ("Perks", names(sheet["perks"])),
            ("Spells", names(sheet["spells"])),
        ]
        return [Section("State", state), Section("Abilities", abilities)]


class InitiativeView(PlayedView[rules.InitiativeResult]):
    def inputs(self, card: Card, facts: rules.InitiativeResult) -> None:
        card.grid(map(_initiative_row, facts["order"]), right=(0,))

    def verdict(self, facts: rules.InitiativeResult) -> list[Part]:
        acting = [Span(each["hero"], "strong") for each in facts["order"] if each["actions"]]
        if order := joined(acting, ", then "):
            return list(order)
        return [Span("Nobody acts this verse", "strong")]


class SpellView(PlayedView[rules.SpellResult]):
    def aftermath(self, card: Card, facts: rules.SpellResult) -> None:
        _add_exertion_effects(card, facts)

    def name(self, facts: rules.SpellInputs) -> str:
        if facts["spell"]:
            return f"Spell: {facts['spell']}"
        return "Spell"

    def inputs(self, card: Card, facts: rules.SpellInputs) -> None:
        factors(card, [(value, name, ()) for name, value in facts["terms"].items()])

    def stake(self, facts: rules.SpellInputs) -> list[Part]:
        return [Span(f"DC {facts['dc']}", "strong"), " or under"]

    def arithmetic(self, facts: rules.SpellResult) -> list[Part]:
        faces = " ".join(map(str, facts["dice"]))
        return [*self.stake(facts), "    d20 shows ", Span(faces, "strong")]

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
        loss = f"{stat} is under {threshold}: the perk of that threshold is lost."
        card.item(Span(loss, "mixed"))
    for threshold in facts["disabilities"]:
        card.item(Span(f"{stat} has reached {threshold}, a disability threshold.", "bad"))
    if facts["dead"]:
        card.item(Span("Con 0 is death.", "bad"))
    elif facts["stat"] == "con":
        card.item(Span("Lower Con may weaken later attacks.", "dim"))


def _initiative_row(place: rules.Initiative) -> list[Part]:
    rolled = ""
    doing = "resting"
    if place["die"]:
        rolled = f"Dex {place['dex']} - {place['die']}"
        doing = "cannot act, so counts as resting"
    if place["actions"]:
        doing = counted(place["actions"], "action")
    return [Span(str(place["initiative"]), "strong"), place["hero"], Span(rolled, "dim"), doing]


def _inspiration_text(inspired: Data) -> str:
    if not inspired["bonus"]:
        return ""
    return f"+{inspired['bonus']} Wll, for {counted(inspired['verses'], 'more verse')}"
