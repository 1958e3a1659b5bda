"""The parts that the cards of all games are made of."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from mistroll.model.results import Facts
from mistroll.names import tidy
from mistroll.views.card import Card, Part, Span, joined
from mistroll.views.page import Row, Section

SUCCESS_OR_FAILURE = {"success": Span("Success", "good"), "failure": Span("Failure", "bad")}


class View:
    """How one game's results and sheets read. A card has these parts, in this order."""

    outcomes: dict[str, Span] = SUCCESS_OR_FAILURE

    def title(self, facts: Facts) -> list[Span]:
        hero, action = facts.get("hero"), tidy(facts.get("action") or "")
        return joined([hero and Span(hero, "title"), action, Span(self.name(facts), "heading")])

    def name(self, facts: Facts) -> str:
        return str(facts["command"]).capitalize()

    def inputs(self, card: Card, facts: Facts) -> None:
        """What goes into the roll."""

    def arithmetic(self, facts: Facts) -> list[Part]:
        """The sum, on one line. With --odds there are no dice in it."""
        return []

    def verdict(self, facts: Facts) -> list[Part]:
        return [self.outcomes[facts["outcome"]]] if "outcome" in facts else []

    def details(self, card: Card, facts: Facts) -> None:
        """What follows from the verdict, before the changes to the sheets."""

    def change(self, change: Facts) -> list[Part]:
        return [change["text"]]

    def aftermath(self, card: Card, facts: Facts) -> None:
        """What follows from the changes."""

    def epilogue(self, card: Card, facts: Facts) -> None:
        """What stands apart at the end, after the small print."""

    def advice(self, card: Card, facts: Facts) -> None:
        """What --odds shows below its chart."""

    # For the journal.

    def opening(self, facts: Facts) -> list[Part]:
        """How its sentence in the story starts."""
        hero, action = Span(facts.get("hero") or "The table", "strong"), facts.get("action")
        told = (
            f": {action.rstrip('. ')} ({self.name(facts)})" if action else f": {self.name(facts)}"
        )
        return [hero, told]

    def events(self, facts: Facts) -> list[str]:
        """What is worth remembering, and is written on no sheet."""
        return []

    # For `show`, from a sheet's normal form.

    def subtitle(self, sheet: Facts) -> list[str]:
        return []

    def banner(self, sheet: Facts) -> str:
        return ""

    def sections(self, sheet: Facts) -> list[Section]:
        return []

    def glance(self, sheet: Facts) -> list[Row]:
        """Its lines in a party overview."""
        return [row for section in self.sections(sheet) for row in section.filled]


@cache
def _views(module: str) -> dict[str, View]:
    views: dict[str, View] = import_module(f"{__package__}.{module}").VIEWS
    return views


def view_of(facts: Facts) -> View:
    """Each game has a module whose `VIEWS` go by command. The one under "" draws the rest."""
    views = _views(facts.get("system", "general"))
    return views.get(facts.get("command", "")) or views[""]


def signed(value: int) -> Span:
    return Span(
        f"{value:+}" if value else "0", "helps" if value > 0 else "hinders" if value else "dim"
    )


def plus(value: int) -> str:
    """A term at the end of a sum: " - 2", or nothing."""
    return f" {'+' if value > 0 else '-'} {abs(value)}" if value else ""


def d6(face: int) -> str:
    return f"{chr(ord('⚀') + face - 1)} {face}"


def d6_sum(faces: Sequence[int], bonus: int) -> str:
    return " + ".join(map(d6, faces)) + plus(bonus)


def factors(card: Card, listed: Sequence[tuple[int, str, Sequence[str | None]]]) -> None:
    """Each is a value, a name, and words on where it comes from."""
    card.grid(
        (
            [
                signed(value),
                Span(name, "" if value else "dim"),
                Span(", ".join(filter(None, more)), "dim"),
            ]
            for value, name, more in listed
        ),
        right=(0,),
    )
