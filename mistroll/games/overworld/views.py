"""The cards of the OSR+ overworld."""

from typing import TypeVar

from mistroll.games.overworld import rules
from mistroll.model.results import Played
from mistroll.model.shapes import Data
from mistroll.phrases import counted
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.page import Row, Section, names
from mistroll.rendering.parts import d6, d6_sum, factors, for_and_against, signed
from mistroll.rendering.sheets import SheetView
from mistroll.rendering.view import PlayedView

P = TypeVar("P", bound=Played)
N = TypeVar("N", bound=rules.NamedResult)


class UpkeepView(PlayedView[P]):
    def details(self, card: Card, facts: P) -> None:
        if not facts["changes"]:
            card.item("Nothing changed.")


class NamedView(UpkeepView[N]):
    def name(self, facts: N) -> str:
        return f"{super().name(facts)}: {facts['name']}"


class MapTagView(NamedView[rules.MapTagResult]):
    def opening(self, facts: rules.MapTagResult) -> list[Part]:
        gains = f" gains {_whose(gm=facts['gm'])} tag "
        return [Span(facts["map"], "strong"), gains, Span(facts["name"], "tag"), _reason(facts)]


class FactionView(NamedView[rules.FactionResult]):
    def opening(self, facts: rules.FactionResult) -> list[Part]:
        standing = facts["standing"]
        verb = "is still" if facts["was"] == standing else "is now"
        article = "" if standing == "neutral" else "an "
        return [Span(facts["name"], "strong"), f" {verb} {article}{standing}", _reason(facts)]


class InvokeView(NamedView[rules.InvokeResult]):
    def verdict(self, facts: rules.InvokeResult) -> list[Part]:
        return [signed(facts["value"]), " to the roll at hand"]


class CheckView(PlayedView[rules.CheckResult]):
    outcomes = {
        "poor": Span("Poor: it fails", "bad"),
        "average": Span("Average: at a cost", "mixed"),
        "good": Span("Good", "good"),
        "exceptional": Span("Exceptional", "good"),
        "extraordinary": Span("Extraordinary", "good"),
        "legendary": Span("Legendary", "good"),
    }

    def heading(self, facts: rules.CheckInputs) -> str:
        return ", ".join(facts["heroes"])

    def opening(self, facts: rules.CheckResult) -> list[Part]:
        named = [
            (factor["name"], factor["value"])
            for factor in facts["factors"]
            if factor["kind"] != "modifier"
        ]
        return [*super().opening(facts), *for_and_against(named)]

    def total(self, facts: rules.CheckResult) -> int:
        return facts["total"]

    def verdict(self, facts: rules.CheckResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]]]

    def inputs(self, card: Card, facts: rules.CheckInputs) -> None:
        rows = []
        for factor in facts["factors"]:
            remarks = [factor["source"]]
            if factor["kind"] != "modifier":
                remarks.append(factor["kind"])
            rows.append((factor["value"], factor["name"], remarks))
        factors(card, rows)

    def stake(self, facts: rules.CheckInputs) -> list[Part]:
        edge = "".join(f", {key}" for key in ("advantage", "disadvantage") if facts[key])
        return [Span("Bonus ", "strong"), Span(signed(facts["bonus"]).text, "strong"), edge]

    def arithmetic(self, facts: rules.CheckResult) -> list[Part]:
        choice = ""
        if len(facts["offered"]) > 1:
            faces = " or ".join(map(str, facts["offered"]))
            choice = f" ({faces})"
        terms = d6_sum(facts["added"], facts["bonus"])
        return [*self.stake(facts), f"{choice}    {terms} = ", Span(str(facts["total"]), "strong")]

    def details(self, card: Card, facts: rules.CheckResult) -> None:
        if facts["confirmation"]:
            faces = " and ".join(map(d6, facts["confirmation"]))
            fate = "no worse"
            if facts["fumbled"]:
                fate = "double ones, so it is poor whatever the total"
            card.item(f"The 1 is confirmed with {faces}: {fate}.")
        if tags := facts["player_tags"]:
            uses = counted(facts["player_tag_uses"], "use")
            if tags > 1:
                uses += " each"
            card.item(f"The players put {counted(tags, 'tag')} on the map, with {uses}.")
        if facts["gm_tags"]:
            card.item("The GM puts a tag on the map.")


class OverworldSheets(SheetView):
    def sections(self, sheet: Data) -> list[Section]:
        if sheet["kind"] == "map":
            return _map_sections(sheet)
        return _hero_sections(sheet)


def _reason(facts: Played) -> str:
    if not facts["action"]:
        return ""
    return f": {facts['action'].rstrip('. ')}"


def _whose(*, gm: bool) -> str:
    return "the GM's" if gm else "the players'"


def _map_sections(sheet: Data) -> list[Section]:
    tags = [_map_tag_row(tag) for tag in sheet["tags"]]
    factions = [(Span(name, "strong"), standing) for name, standing in sheet["factions"].items()]
    return [Section("Tags", tags), Section("Factions", factions)]


def _map_tag_row(tag: Data) -> Row:
    name = Span(tag["name"], "weakness" if tag["gm"] else "tag")
    details = [counted(tag["uses"], "use"), _whose(gm=tag["gm"])]
    return name, joined(details)


def _hero_sections(sheet: Data) -> list[Section]:
    attributes = [(name.title(), f"{value:+}") for name, value in sheet["attributes"].items()]
    stances: list[Cell] = []
    for name in sheet["stances"]:
        if name in sheet["unused_stances"]:
            stances.append(Span(name, "tag"))
        else:
            stances.append([Span(name, "scratched"), " (used)"])
    abilities: list[Row] = [
        ("Skills", names(sheet["skills"])),
        ("Weapons", names(sheet["weapon_skills"])),
        ("Tags", names(sheet["tags"])),
        ("Weaknesses", names(sheet["weaknesses"], "weakness")),
        ("Stances", joined(stances)),
    ]
    return [Section("Attributes", attributes), Section("Abilities", abilities)]
