"""The cards of Legend in the Mist."""

from mistroll.model.results import Facts
from mistroll.model.shapes import TOP_TIER
from mistroll.names import counted
from mistroll.views.card import Card, Part, Span, joined
from mistroll.views.mist import sheets
from mistroll.views.page import Row, Section, boxes
from mistroll.views.view import View, d6_sum, factors, signed

SPECIALS = {"double-ones": "double ones", "double-sixes": "double sixes", "shine": "a Shine"}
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
TOLD = {"discover": "Discovered", "feat": "A feat"}
DEEDS = dict.fromkeys(("simple", "quick", "detailed"), "acts")
DEEDS |= {"trade": "acts, untrained", "reaction": "reacts", "push": "pushes their luck"}
DEEDS |= {"sacrifice": "makes a sacrifice", "spend": "presses on", "suffer": "suffers Consequences"}


class MistView(View):
    """Sheets, and the commands that apply Effects."""

    def title(self, facts: Facts) -> list[Span]:
        return super().title(facts | {"hero": _subject(facts)})

    def name(self, facts: Facts) -> str:
        return "Consequences" if facts["command"] == "suffer" else super().name(facts)

    def inputs(self, card: Card, facts: Facts) -> None:
        # Without Power in it, the list would only repeat the changes.
        if "spent" in facts or facts.get("lessened"):
            _effects(card, facts)

    def verdict(self, facts: Facts) -> list[Part]:
        left = f"{facts.get('power_left') or 'none'} left"
        if "spent" in facts:
            return [Span(f"Spent {facts['spent']} Power", "strong"), f", {left}"]
        if facts.get("lessened"):
            return [Span(f"Lessened with {facts['lessened']} Power", "strong"), f", {left}"]
        return []

    def details(self, card: Card, facts: Facts) -> None:
        if facts["command"] == "mark" and not facts["changes"]:
            card.item("Nothing changed.")

    def change(self, change: Facts) -> list[Part]:
        if change["entry"][0] == "statuses" and change["after"]:
            return [change["text"], "  ", boxes(change["after"]["marks"], TOP_TIER)]
        return [change["text"]]

    def aftermath(self, card: Card, facts: Facts) -> None:
        for limit in facts.get("limits", ()):
            owner = joined([Span(limit["sheet"], "strong"), f"{limit['name']} limit"])
            card.item(*owner, "  ", *sheets.limit_track(limit))
            if limit["reached"] and limit["on_max"]:
                card.add(*sheets.prose(limit["on_max"]), indent=4)

    def epilogue(self, card: Card, facts: Facts) -> None:
        for fallen in facts.get("overcome", ()):
            beyond = ", and past the limit: killed or transformed" if fallen["beyond_limit"] else ""
            card.gap()
            card.add(Span(f"{fallen['name']} is overcome{beyond}", "bad"))
        for threat in facts.get("threats", ()):
            card.gap()
            card.add(*joined([Span(threat["challenge"], "strong"), Span(threat["name"], "bad")]))
            _consequences(card, threat)

    def opening(self, facts: Facts) -> list[Part]:
        deed, action = DEEDS.get(facts["command"]), facts.get("action")
        if deed is None:
            return [Span(" and ".join(facts["sheets"]), "strong"), ", between the rolls"]
        hero = Span(_subject(facts) or "The hero", "strong")
        return [hero, f" {deed}", f": {action.rstrip('. ')}" if action else ""]

    def events(self, facts: Facts) -> list[str]:
        told = [each for each in facts.get("effects", ()) if each["effect"] in TOLD]
        return [
            *(f"{TOLD[each['effect']]}: {each['name']}" for each in told),
            *(f"Lessened: {e['name']}" for e in facts.get("effects", ()) if e.get("lessened")),
            *(f"{each['name']} is overcome" for each in facts.get("overcome", ())),
            *([PRICES[facts["price"]]] if "price" in facts else ()),
        ]

    def subtitle(self, sheet: Facts) -> list[str]:
        return sheets.subtitle(sheet)

    def banner(self, sheet: Facts) -> str:
        return "Overcome" if sheet["overcome"] else ""

    def sections(self, sheet: Facts) -> list[Section]:
        return sheets.sections(sheet)

    def glance(self, sheet: Facts) -> list[Row]:
        return sheets.glance(sheet)


class Action(MistView):
    outcomes = {
        "success": Span("Success", "good"),
        "mixed": Span("Success, with Consequences", "mixed"),
        "failure": Span("Consequences only", "bad"),
    }

    def name(self, facts: Facts) -> str:
        if facts["command"] == "push":
            return f"{facts['pushed'].capitalize()}, pushing luck"
        untrained = facts.get("untrained") and facts["command"] != "trade"
        return super().name(facts) + (", untrained" if untrained else "")

    def inputs(self, card: Card, facts: Facts) -> None:
        factors(card, [_factor(each) for each in facts["factors"]])
        left_out: dict[str, list[str]] = {}
        for status in facts["left_out"]:
            left_out.setdefault(status["source"], []).append(f"{status['name']}-{status['tier']}")
        if left_out:
            told = "; ".join(f"{', '.join(names)} ({source})" for source, names in left_out.items())
            card.add(Span(f"Not invoked: {told}", "dim"), indent=6, hang=2)

    def arithmetic(self, facts: Facts) -> list[Part]:
        line: list[Part] = [Span("Power ", "strong"), Span(signed(facts["power"]).text, "strong")]
        gambit = (
            " - 1 caution" if facts.get("caution") else " + 1 hedge" if facts.get("hedge") else ""
        )
        if facts.get("dice"):
            terms = d6_sum(facts["dice"], facts["power"]) + gambit
            return [*line, f"    {terms} = ", Span(str(facts["total"]), "strong")]
        return [*line, gambit]

    def verdict(self, facts: Facts) -> list[Part]:
        if "outcome" not in facts:
            return []
        special = [f" ({SPECIALS[facts['special']]})"] if facts["special"] else []
        return [self.outcomes[facts["outcome"]], *special]

    def details(self, card: Card, facts: Facts) -> None:
        if facts["power_left"]:
            card.item(Span(f"{facts['power_left']} Power to spend", "strong"))
        self._circumstances(card, facts)

    def advice(self, card: Card, facts: Facts) -> None:
        from mistroll.views.mist.numbers import choices

        choices(card, facts)

    def _circumstances(self, card: Card, facts: Facts) -> None:
        if facts["ignore_threat"] and facts["outcome"] in ("success", "miracle", "fate"):
            card.item("The Threat was ignored, so its Consequences follow.")
        if shift := facts["consequence_shift"]:
            tiers = f"{counted(abs(shift), 'tier')} {'higher' if shift > 0 else 'lower'}"
            card.item(f"Might: any Consequences are {tiers}.")
        if facts["stance"]:
            card.item(f"Stance {facts['stance']}: {NARRATORS[facts['stance']]}.")


class Reaction(Action):
    outcomes = {
        "success": Span("Success: Power for any Effect", "good"),
        "mixed": Span("Mixed: Power only to lessen", "mixed"),
        "failure": Span("Failure: the Consequences land", "bad"),
    }

    def details(self, card: Card, facts: Facts) -> None:
        if gained := facts["power_gained"]:
            used = f", {facts['lessened']} used to lessen" if facts.get("lessened") else ""
            left = f", {facts['power_left']} left" if used and facts["power_left"] else ""
            card.item(Span(f"{gained} Power", "strong"), used, left)
        if facts.get("lessened"):
            _effects(card, facts)
        self._circumstances(card, facts)


class Sacrifice(Action):
    outcomes = {
        "miracle": Span("Miracle", "good"),
        "fate": Span("Fate: it succeeds, at its price", "mixed"),
        "in-vain": Span("In vain: it fails, at its price", "bad"),
    }

    def name(self, facts: Facts) -> str:
        return f"{facts['level'].capitalize()} sacrifice"

    def arithmetic(self, facts: Facts) -> list[Part]:
        if "dice" not in facts:
            return []
        terms = d6_sum(facts["dice"], facts["power"])
        return [f"{terms} = ", Span(str(facts["total"]), "strong")]

    def details(self, card: Card, facts: Facts) -> None:
        card.item(PRICES[facts["price"]])
        self._circumstances(card, facts)


class Threat(View):
    def title(self, facts: Facts) -> list[Span]:
        name = Span(facts["threat"]["name"], "bad")
        return joined([Span(facts["challenge"], "title"), name, Span("Threat", "heading")])

    def inputs(self, card: Card, facts: Facts) -> None:
        card.item(*sheets.prose(facts["threat"]["description"]))
        if facts["threat"]["consequences"]:
            card.gap()
            card.add("If the next action against it has Consequences")
            _consequences(card, facts["threat"])

    def opening(self, facts: Facts) -> list[Part]:
        return [Span(facts["challenge"], "strong"), f" threatens: {facts['threat']['name']}"]


class Numbers(Action):
    """`odds` and `forecast`, whose charts no roll should have to import."""

    def inputs(self, card: Card, facts: Facts) -> None:
        if "factors" in facts:
            super().inputs(card, facts)

    def arithmetic(self, facts: Facts) -> list[Part]:
        return super().arithmetic(facts) if "factors" in facts else []

    def details(self, card: Card, facts: Facts) -> None:
        from mistroll.views.mist.numbers import forecast, table

        (forecast if facts["command"] == "forecast" else table)(card, facts)


def _subject(facts: Facts) -> str | None:
    bearers = facts["on"] if facts["command"] == "suffer" else ()
    return " and ".join(bearers) or facts.get("hero")


def _factor(factor: Facts) -> tuple[int, str, list[str | None]]:
    name = f"{factor['name']}-{factor['tier']}" if "tier" in factor else factor["name"]
    kind = factor.get("tag_kind")
    words = [
        factor["source"],
        None if kind in ("power", "backpack", "fellowship") else kind,
        "burned" if factor.get("burned") else None,
        "Might" if factor["kind"] == "might" else None,
        None if factor["value"] else "only the highest counts",
    ]
    return factor["value"], name, words


def _effects(card: Card, facts: Facts) -> None:
    rows: list[list[Part]] = []
    for effect in facts.get("effects", ()):
        name, lessened = effect["name"], effect.get("lessened", 0)
        if effect["effect"] == "status":
            what = f"{name}-{effect['tier'] + lessened}"
        else:
            by = f" by {effect['tier'] + lessened}" if "tier" in effect else ""
            colon = ":" if effect["effect"] in TOLD else ""
            what = f"{effect['effect']}{colon} {name}{by}"
        fate = f"lessened to {effect['tier']}" if effect.get("tier") else "prevented"
        cost = str(effect.get("cost", ""))
        rows.append(
            [cost, what, Span(effect["on"] or "", "dim"), Span(fate if lessened else "", "helps")]
        )
    card.grid(rows, right=(0,))


def _consequences(card: Card, threat: Facts) -> None:
    for consequence in threat["consequences"]:
        card.item("• ", *sheets.prose(consequence))


VIEWS: dict[str, View] = {
    "": MistView(),
    **dict.fromkeys(("simple", "quick", "detailed", "trade", "push"), Action()),
    **dict.fromkeys(("odds", "forecast"), Numbers()),
    "reaction": Reaction(),
    "sacrifice": Sacrifice(),
    "threat": Threat(),
}
