"""The cards of the OSR+ overworld."""

from mistroll.model.results import Facts
from mistroll.names import counted
from mistroll.views.card import Card, Part, Span, joined
from mistroll.views.page import Row, Section, names
from mistroll.views.view import View, d6, d6_sum, factors, signed


class OverworldView(View):
    def name(self, facts: Facts) -> str:
        return super().name(facts) + (f": {facts['name']}" if "name" in facts else "")

    def verdict(self, facts: Facts) -> list[Part]:
        return [signed(facts["value"]), " to the roll at hand"] if "value" in facts else []

    def details(self, card: Card, facts: Facts) -> None:
        if not facts["changes"]:
            card.item("Nothing changed.")

    def sections(self, sheet: Facts) -> list[Section]:
        if sheet["kind"] == "map":
            factions = [
                (Span(name, "strong"), standing) for name, standing in sheet["factions"].items()
            ]
            return [
                Section("Tags", list(map(_map_tag, sheet["tags"]))),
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


class Check(View):
    outcomes = {
        "poor": Span("Poor: it fails", "bad"),
        "average": Span("Average: at a cost", "mixed"),
        **{
            n: Span(n.title(), "good")
            for n in ("good", "exceptional", "extraordinary", "legendary")
        },
    }

    def title(self, facts: Facts) -> list[Span]:
        return super().title(facts | {"hero": ", ".join(facts["heroes"])})

    def inputs(self, card: Card, facts: Facts) -> None:
        rows = [
            (f["value"], f["name"], [f["source"], f["kind"] * (f["kind"] != "modifier")])
            for f in facts["factors"]
        ]
        factors(card, rows)

    def arithmetic(self, facts: Facts) -> list[Part]:
        edge = next((f", {word}" for word in ("advantage", "disadvantage") if facts[word]), "")
        line: list[Part] = [
            Span("Bonus ", "strong"),
            Span(signed(facts["bonus"]).text, "strong"),
            edge,
        ]
        if "dice" not in facts:
            return line
        choice = f" ({' or '.join(map(str, facts['offered']))})" if edge else ""
        terms = d6_sum(facts["added"], facts["bonus"])
        return [*line, f"{choice}    {terms} = ", Span(str(facts["total"]), "strong")]

    def details(self, card: Card, facts: Facts) -> None:
        if facts["confirmation"]:
            fate = (
                "double ones, so it is poor whatever the total" if facts["fumbled"] else "no worse"
            )
            card.item(
                f"The 1 is confirmed with {' and '.join(map(d6, facts['confirmation']))}: {fate}."
            )
        if tags := facts["player_tags"]:
            uses = counted(facts["player_tag_uses"], "use") + " each" * (tags > 1)
            card.item(f"The players put {counted(tags, 'tag')} on the map, with {uses}.")
        if facts["gm_tags"]:
            card.item("The GM puts a tag on the map.")


def _map_tag(tag: Facts) -> Row:
    whose = "the GM's" if tag["gm"] else "the players'"
    return Span(tag["name"], "weakness" if tag["gm"] else "tag"), joined(
        [counted(tag["uses"], "use"), whose]
    )


VIEWS: dict[str, View] = {"": OverworldView(), "check": Check()}
