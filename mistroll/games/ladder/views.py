"""The cards of the class-die quest."""

from typing import Any, TypeVar

from mistroll.games.ladder import results
from mistroll.model.shapes import Data
from mistroll.phrases import counted
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.page import Row, Section
from mistroll.rendering.parts import filled, plus
from mistroll.rendering.sheets import SheetView
from mistroll.rendering.view import PlayedView

R = TypeVar("R", bound=results.RollResult)


class RollView(PlayedView[R]):
    """The base view of the Combat, Hazard, Skill, Magic and Distract rolls."""

    def terms(self, facts: Any) -> list[tuple[str, str]]:
        """Return the (label, text) rows that describe what the die is rolled against."""
        return []

    def comparison(self, facts: R) -> str:
        """Return the text after "Rolled": the faces and what they are compared with."""
        return ""

    def gain(self, facts: R) -> str:
        """Return a description of what a successful roll achieves."""
        return ""

    def inputs(self, card: Card, facts: results.RollInputs) -> None:
        rows = [("Die", f"{facts['die']}, {facts['class']}"), *self.terms(facts)]
        if facts["protected"]:
            rows.append(("Prayer", "cannot be cursed, and passes on with a success"))
        card.grid([Span(label, "dim"), text] for label, text in rows)

    def arithmetic(self, facts: R) -> list[Part]:
        return [Span("Rolled ", "strong"), self.comparison(facts)]

    def total(self, facts: R) -> int:
        return facts["total"]

    def verdict(self, facts: R) -> list[Part]:
        gain = ""
        if facts["outcome"] == "success" and self.gain(facts):
            gain = f": {self.gain(facts)}"
        cells: list[Cell] = [[self.outcomes[facts["outcome"]], gain]]
        if facts["injuries"]:
            cells.append(Span(counted(facts["injuries"], "injury", "injuries"), "bad"))
        if facts["cursed"]:
            cells.append(Span("cursed", "bad"))
        return list(joined(cells))

    def details(self, card: Card, facts: R) -> None:
        _add_charges(card, facts)
        if facts["pip"] and not facts["pip_used"]:
            card.item(Span("The pip would not help, and is not used.", "dim"))


class CombatView(RollView[results.CombatResult]):
    def terms(self, facts: results.CombatInputs) -> list[tuple[str, str]]:
        enemy = facts["enemy"]
        strongest = f"half of {facts['strongest']}'s strength of {facts['strength']}"
        return [
            ("Target", f"{facts['target']}: {enemy['name']}, {_defences(enemy)}"),
            ("Injury", f"on a die under {facts['injured_under']}, {strongest}"),
        ]

    def comparison(self, facts: results.CombatResult) -> str:
        return _against(facts, facts["modifier"], facts["target"])

    def gain(self, facts: results.CombatResult) -> str:
        return f"{facts['enemy']['name']} is defeated"

    def details(self, card: Card, facts: results.CombatResult) -> None:
        if facts["injured"]:
            card.item(f"Injured: the die is under {facts['injured_under']}.")
        super().details(card, facts)


class HazardView(RollView[results.HazardResult]):
    def terms(self, facts: results.HazardInputs) -> list[tuple[str, str]]:
        return [_hazard_row(facts["fails_from"])]

    def comparison(self, facts: results.HazardResult) -> str:
        return _against(facts, facts["modifier"], facts["fails_from"])


class SkillView(RollView[results.SkillResult]):
    def comparison(self, facts: results.RollResult) -> str:
        faces = ", ".join(_faces(facts))
        if facts["outcome"] == "success":
            return f"{faces}: a pair"
        return f"{faces}: no pair"


class MagicView(RollView[results.MagicResult]):
    def terms(self, facts: results.MagicInputs) -> list[tuple[str, str]]:
        text = str(facts["chorus"])
        if facts["spell"]:
            text += f", {facts['spell']}"
        return [("Chorus", text)]

    def comparison(self, facts: results.MagicResult) -> str:
        return _against(facts, modifier=0, mark=facts["chorus"])

    def gain(self, facts: results.MagicResult) -> str:
        return "the spell is complete" if facts["complete"] else ""


class DistractView(RollView[results.DistractResult]):
    def terms(self, facts: results.DistractInputs) -> list[tuple[str, str]]:
        charging = ("Charging", facts["enemy"]["name"])
        if facts["fails_from"]:
            return [charging, _hazard_row(facts["fails_from"])]
        return [charging, ("Chorus", str(facts["chorus"]))]

    def comparison(self, facts: results.DistractResult) -> str:
        mark = facts["fails_from"] or facts["chorus"] or 0
        return _against(facts, facts["modifier"], mark)

    def gain(self, facts: results.DistractResult) -> str:
        return f"{facts['enemy']['name']} is distracted"


class PrayerView(PlayedView[results.PrayerResult]):
    def verdict(self, facts: results.PrayerResult) -> list[Part]:
        return [Span("The next to act cannot be cursed", "strong")]

    def details(self, card: Card, facts: results.PrayerResult) -> None:
        _add_charges(card, facts)


class RoundView(PlayedView[results.RoundResult]):
    def verdict(self, facts: results.RoundResult) -> list[Part]:
        return [Span("A new round", "strong")]


class StepView(PlayedView[results.StepResult]):
    def verdict(self, facts: results.StepResult) -> list[Part]:
        was = facts["was"]
        die = facts["die"]
        if was == die:
            return [Span(f"The die stays a {die}: the ladder ends there", "strong")]
        return [Span(f"{was} → {die}", "strong")]


class LadderSheets(SheetView):
    def subtitle(self, sheet: Data) -> list[str]:
        if sheet["kind"] == "hero":
            return [sheet["class"]]
        return []

    def sections(self, sheet: Data) -> list[Section]:
        if sheet["kind"] == "hero":
            rows: list[Row] = [
                ("Die", sheet["die"]),
                ("Injuries", str(sheet["injuries"])),
                ("Cursed", "yes" if sheet["cursed"] else "no"),
            ]
            return [Section("State", rows)]
        prayer = "protects the next to act" if sheet["prayer"] else ""
        return [
            Section("Round", [("Acted", str(sheet["turn"])), ("Prayer", prayer)]),
            Section("Enemies", [_enemy_row(each) for each in sheet["enemies"]]),
            Section("Spells", [_spell_row(each) for each in sheet["spells"]]),
        ]


def _faces(facts: results.RollFacts) -> list[str]:
    faces = []
    for rolled, used in zip(facts["dice"], facts["counted"], strict=False):
        if used == rolled:
            faces.append(str(rolled))
        else:
            faces.append(f"{rolled} (pip: {used})")
    return faces


def _against(facts: results.RollFacts, modifier: int, mark: int) -> str:
    """Return the roll's sum and the number that it is compared with: "4 + 1 = 5 against 6"."""
    text = " + ".join(_faces(facts)) + plus(modifier)
    if len(facts["dice"]) > 1 or modifier:
        text += f" = {facts['total']}"
    return f"{text} against {mark}"


def _hazard_row(fails_from: int) -> tuple[str, str]:
    return "Hazard", f"fails at {fails_from} or more"


def _add_charges(card: Card, facts: results.TurnEnd) -> None:
    for name in facts["charged_by"]:
        card.item(f"Injured: {name} charges.")


def _defences(enemy: results.EnemyFacts) -> str:
    text = f"power {enemy['power']}"
    if enemy["armor"]:
        text += f" + Armor {enemy['armor']}"
    if enemy["sorcery"] and enemy["sealed"]:
        text += f" (Sorcery {enemy['sorcery']} is sealed)"
    elif enemy["sorcery"]:
        text += f" + Sorcery {enemy['sorcery']}"
    return text


def _enemy_row(enemy: results.EnemyFacts) -> Row:
    name = Span(enemy["name"], "strong")
    details: list[Cell] = []
    if enemy["defeated"]:
        name = Span(enemy["name"], "scratched")
        details.append(Span("defeated", "strong"))
    details.append(_defences(enemy))
    if enemy["charge"]:
        details.append(f"Charge {enemy['charge']}")
    if enemy["dumb"]:
        details.append("dumb")
    return name, joined(details)


def _spell_row(spell: Data) -> Row:
    seals: list[Part] = [
        filled(spell["woven"], spell["seals"]),
        f" Seals {spell['woven']}/{spell['seals']}",
    ]
    details: list[Cell] = [f"Chorus {spell['chorus']}", seals]
    if spell["against"]:
        details.append(f"against {spell['against']}")
    return Span(spell["name"], "strong"), joined(details)
