"""The cards of the OSR+ overworld."""

from typing import TypeVar

from mistroll.games.overworld import rules
from mistroll.model.results import Played
from mistroll.model.shapes import Data
from mistroll.phrases import counted
from mistroll.rendering.card import Card, Part, Span, joined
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
        gains = " gains the GM's tag " if facts["gm"] else " gains the players' tag "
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


class OverworldSheets(SheetView):
    def sections(self, sheet: Data) -> list[Section]:
        if sheet["kind"] == "map":
            factions = [
                (Span(name, "strong"), standing) for name, standing in sheet["factions"].items()
            ]
            return [
                Section("Tags", list(map(_map_tag_row, sheet["tags"]))),
                Section("Factions", factions),
            ]
        attributes = [(name.title(), f"{value:+}") for name, value in sheet["attributes"].items()]
        stances = joined(
            Span(name, "tag")
            if name in sheet["unused_stances"]
            else [Span(name, "scratched"), " (used)"]
            for name in sheet["stances"]
        )
        abilities: list[Row] = [
            ("Skills", names(sheet["skills"])),
            ("Weapons", names(sheet["weapon_skills"])),
        ]
        abilities += [
            ("Tags", names(sheet["tags"])),
            ("Weaknesses", names(sheet["weaknesses"], "weakness")),
        ]
        return [
            Section("Attributes", attributes),
            Section("Abilities", [*abilities, ("Stances", stances)]),
        ]


class CheckView(PlayedView[rules.CheckResult]):
    outcomes = {
        "poor": Span("Poor: it fails", "bad"),
        "average": Span("Average: at a cost", "mixed"),
        **{
            n: Span(n.title(), "good")
            for n in ("good", "exceptional", "extraordinary", "legendary")
        },
    }

    def heading(self, facts: rules.CheckInputs) -> str:
        return ", ".join(facts["heroes"])

    def opening(self, facts: rules.CheckResult) -> list[Part]:
        named = [(f["name"], f["value"]) for f in facts["factors"] if f["kind"] != "modifier"]
        return [*super().opening(facts), *for_and_against(named)]

    def total(self, facts: rules.CheckResult) -> int:
        return facts["total"]

    def verdict(self, facts: rules.CheckResult) -> list[Part]:
        return [self.outcomes[facts["outcome"]]]

    def inputs(self, card: Card, facts: rules.CheckInputs) -> None:
        rows = [
            (f["value"], f["name"], [f["source"], "" if f["kind"] == "modifier" else f["kind"]])
            for f in facts["factors"]
        ]
        factors(card, rows)

    def stake(self, facts: rules.CheckInputs) -> list[Part]:
        edge = "".join(f", {key}" for key in ("advantage", "disadvantage") if facts[key])
        return [Span("Bonus ", "strong"), Span(signed(facts["bonus"]).text, "strong"), edge]

    def arithmetic(self, facts: rules.CheckResult) -> list[Part]:
        choice = f" ({' or '.join(map(str, facts['offered']))})" if facts["offered"][1:] else ""
        terms = d6_sum(facts["added"], facts["bonus"])
        return [*self.stake(facts), f"{choice}    {terms} = ", Span(str(facts["total"]), "strong")]

    def details(self, card: Card, facts: rules.CheckResult) -> None:
        if facts["confirmation"]:
            fate = (
                "double ones, so it is poor whatever the total" if facts["fumbled"] else "no worse"
            )
            card.item(
                f"The 1 is confirmed with {' and '.join(map(d6, facts['confirmation']))}: {fate}."
            )
        if tags := facts["player_tags"]:
            uses = counted(facts["player_tag_uses"], "use") + (" each" if tags > 1 else "")
            card.item(f"The players put {counted(tags, 'tag')} on the map, with {uses}.")
        if facts["gm_tags"]:
            card.item("The GM puts a tag on the map.")


def _reason(facts: Played) -> str:
    return f": {facts['action'].rstrip('. ')}" if facts["action"] else ""


def _map_tag_row(tag: Data) -> Row:
    whose = "the GM's" if tag["gm"] else "the players'"
    return Span(tag["name"], "weakness" if tag["gm"] else "tag"), joined(
        [counted(tag["uses"], "use"), whose]
    )
