"""The cards of ForTS."""

from mistroll.model.results import Facts
from mistroll.names import counted
from mistroll.views.card import Card, Part, Span, joined
from mistroll.views.page import Row, Section, names
from mistroll.views.view import View, factors


class FortsView(View):
    def aftermath(self, card: Card, facts: Facts) -> None:
        if "exerted" not in facts:
            return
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

    def sections(self, sheet: Facts) -> list[Section]:
        stats = joined(Span(f"{name.title()} {n}", "whole") for name, n in sheet["stats"].items())
        cap = "" if sheet["max_stamina"] is None else f" of {sheet['max_stamina']}"
        exerted = joined(f"{n} {name.title()}" for name, n in sheet["exerted"].items() if n)
        bonus, verses = sheet["inspired"]["bonus"], sheet["inspired"]["verses"]
        inspired = f"+{bonus} Wll, for {counted(verses, 'more verse')}" if bonus else ""
        state: list[Row] = [("Stats", stats), ("Stamina", f"{sheet['stamina']}{cap}")]
        return [
            Section("State", [*state, ("Exerted", exerted), ("Inspired", inspired)]),
            Section(
                "Abilities", [("Perks", names(sheet["perks"])), ("Spells", names(sheet["spells"]))]
            ),
        ]


class Initiative(FortsView):
    def inputs(self, card: Card, facts: Facts) -> None:
        card.grid(map(_place, facts["order"]), right=(0,))

    def verdict(self, facts: Facts) -> list[Part]:
        acting = [Span(each["hero"], "strong") for each in facts["order"] if each["actions"]]
        return [*joined(acting, ", then ")] or [Span("Nobody acts this verse", "strong")]


class Spell(FortsView):
    def name(self, facts: Facts) -> str:
        return f"Spell: {facts['spell']}" if facts["spell"] else "Spell"

    def inputs(self, card: Card, facts: Facts) -> None:
        factors(card, [(value, name, ()) for name, value in facts["terms"].items()])

    def arithmetic(self, facts: Facts) -> list[Part]:
        rolled: list[Part] = (
            ["    d20 shows ", Span(str(facts["dice"][0]), "strong")] if "dice" in facts else []
        )
        return [Span(f"DC {facts['dc']}", "strong"), " or under", *rolled]


class Exert(FortsView):
    def verdict(self, facts: Facts) -> list[Part]:
        purpose = "skill" if facts["stat"] == "con" else "spell"
        return [Span(f"{facts['exerted']} {facts['stat'].title()} powers up a {purpose}", "strong")]


class Rest(FortsView):
    def verdict(self, facts: Facts) -> list[Part]:
        words = {"stamina": "stamina", "con": "Con", "wll": "Wll"}
        gains = [f"{n} {word}" for key, word in words.items() if (n := facts["regained"][key])]
        return [Span(f"Regains {', '.join(gains) or 'nothing'}", "strong")]

    def aftermath(self, card: Card, facts: Facts) -> None:
        card.item(Span("It takes the whole verse, both actions of a Perfectionist too.", "dim"))
        card.item(Span("Whether injuries heal is the Teller's call.", "dim"))


class Inspire(FortsView):
    def arithmetic(self, facts: Facts) -> list[Part]:
        return [f"(Cha {facts['cha']} - 10) / 3 gives {facts['bonus']}"]

    def verdict(self, facts: Facts) -> list[Part]:
        gift = Span(f"+{facts['bonus']} Wll for {counted(facts['verses'], 'verse')}", "strong")
        return [gift, f": {', '.join(facts['allies'])}"]


def _place(place: Facts) -> list[Part]:
    rolled = f"Dex {place['dex']} - {place['die']}" if place["die"] else ""
    idle = "cannot act, so counts as resting" if place["die"] else "resting"
    doing = counted(place["actions"], "action") if place["actions"] else idle
    return [Span(str(place["initiative"]), "strong"), place["hero"], Span(rolled, "dim"), doing]


VIEWS: dict[str, View] = {
    "": FortsView(),
    "initiative": Initiative(),
    "spell": Spell(),
    "exert": Exert(),
    "rest": Rest(),
    "inspire": Inspire(),
}
