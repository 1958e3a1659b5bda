"""The cards of the class-die quest."""

from mistroll.model.results import Facts
from mistroll.names import counted
from mistroll.views.card import Card, Part, Span, joined
from mistroll.views.page import Row, Section, filled
from mistroll.views.view import View, plus


class LadderView(View):
    def inputs(self, card: Card, facts: Facts) -> None:
        rows = [("Die", f"{facts['die']}, {facts['class']}")]
        if "target" in facts:
            strongest = f"half of {facts['strongest']}'s strength of {facts['strength']}"
            rows += [
                (
                    "Target",
                    f"{facts['target']}: {facts['enemy']['name']}, {_defences(facts['enemy'])}",
                )
            ]
            rows += [("Injury", f"on a die under {facts['injured_under']}, {strongest}")]
        elif "enemy" in facts:
            rows += [("Charging", facts["enemy"]["name"])]
        if "fails_from" in facts:
            rows += [("Hazard", f"fails at {facts['fails_from']} or more")]
        if "chorus" in facts:
            rows += [
                ("Chorus", ", ".join(filter(None, (str(facts["chorus"]), facts.get("spell")))))
            ]
        if facts["protected"]:
            rows += [("Prayer", "cannot be cursed, and passes on with a success")]
        card.grid([Span(label, "dim"), text] for label, text in rows)

    def arithmetic(self, facts: Facts) -> list[Part]:
        if "dice" not in facts:
            return []
        faces = [
            f"{rolled} (pip: {used})" if used != rolled else str(rolled)
            for rolled, used in zip(facts["dice"], facts["counted"], strict=True)
        ]
        lead = Span("Rolled ", "strong")
        if facts["command"] == "skill":
            return [
                lead,
                ", ".join(faces),
                ": a pair" if facts["outcome"] == "success" else ": no pair",
            ]
        terms = " + ".join(faces) + plus(facts.get("modifier", 0))
        summed = f" = {facts['total']}" if faces[1:] or facts.get("modifier") else ""
        mark = next(facts[key] for key in ("target", "chorus", "fails_from") if key in facts)
        return [lead, terms, summed, f" against {mark}"]

    def verdict(self, facts: Facts) -> list[Part]:
        if "outcome" not in facts:
            return []
        gains = {"combat": "is defeated", "distract": "is distracted"}
        gain = gains.get(facts["command"]) if facts["outcome"] == "success" else None
        told = [f": {facts['enemy']['name']} {gain}"] if gain else []
        told += [": the spell is complete"] if facts.get("complete") else []
        harm = (
            [Span(counted(facts["injuries"], "injury", "injuries"), "bad")]
            if facts["injuries"]
            else []
        )
        harm += [Span("cursed", "bad")] if facts["cursed"] else []
        return [*joined([[*super().verdict(facts), *told], *harm])]

    def details(self, card: Card, facts: Facts) -> None:
        if facts.get("injured"):
            card.item(f"Injured: the die is under {facts['injured_under']}.")
        for name in facts.get("charged_by", ()):
            card.item(f"Injured: {name} charges.")
        if facts.get("pip") and not facts["pip_used"]:
            card.item(Span("The pip would not help, and is not used.", "dim"))

    def subtitle(self, sheet: Facts) -> list[str]:
        return [sheet["class"]] if "class" in sheet else []

    def sections(self, sheet: Facts) -> list[Section]:
        if sheet["kind"] == "hero":
            rows = [("Die", sheet["die"]), ("Injuries", str(sheet["injuries"]))]
            return [Section("State", [*rows, ("Cursed", "yes" if sheet["cursed"] else "no")])]
        prayer = "protects the next to act" if sheet["prayer"] else ""
        return [
            Section("Round", [("Acted", str(sheet["turn"])), ("Prayer", prayer)]),
            Section("Enemies", [_enemy(each) for each in sheet["enemies"]]),
            Section("Spells", [_spell(each) for each in sheet["spells"]]),
        ]


class WithoutDice(LadderView):
    def inputs(self, card: Card, facts: Facts) -> None:
        pass

    def verdict(self, facts: Facts) -> list[Part]:
        if facts["command"] == "step":
            stays = f"The die stays a {facts['die']}: the ladder ends there"
            return [
                Span(
                    f"{facts['was']} → {facts['die']}" if facts["was"] != facts["die"] else stays,
                    "strong",
                )
            ]
        said = "A new round" if facts["command"] == "round" else "The next to act cannot be cursed"
        return [Span(said, "strong")]


def _defences(enemy: Facts) -> str:
    terms = [f"power {enemy['power']}"] + [f"Armor {enemy['armor']}"] * bool(enemy["armor"])
    sorcery = f"Sorcery {enemy['sorcery']}"
    if enemy["sorcery"] and enemy["sealed"]:
        return f"{' + '.join(terms)} ({sorcery} is sealed)"
    return " + ".join(terms + [sorcery] * bool(enemy["sorcery"]))


def _enemy(enemy: Facts) -> Row:
    charge = f"Charge {enemy['charge']}" if enemy["charge"] else ""
    fallen = Span("defeated", "strong") if enemy["defeated"] else None
    name = Span(enemy["name"], "scratched" if enemy["defeated"] else "strong")
    return name, joined([fallen, _defences(enemy), charge, "dumb" * enemy["dumb"]])


def _spell(spell: Facts) -> Row:
    seals: list[Part] = [
        filled(spell["woven"], spell["seals"]),
        f" Seals {spell['woven']}/{spell['seals']}",
    ]
    against = f"against {spell['against']}" if spell["against"] else ""
    return Span(spell["name"], "strong"), joined([f"Chorus {spell['chorus']}", seals, against])


VIEWS: dict[str, View] = {
    "": LadderView(),
    **dict.fromkeys(("pray", "round", "step"), WithoutDice()),
}
