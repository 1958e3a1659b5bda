"""The card of any command, put together from its game's view."""

from mistroll.model.results import Facts
from mistroll.names import listed
from mistroll.views.card import Card, Part, Span, joined
from mistroll.views.view import View, view_of


def card_of(facts: Facts) -> Card:
    card, view = Card(), view_of(facts)
    card.add(*view.title(facts), hang=4)
    view.inputs(card, facts)
    card.item(*view.arithmetic(facts))
    if "odds" in facts or "counts" in facts:
        from mistroll.views import charts

        card.gap()
        charts.outcomes(card, facts, view.outcomes)
        view.advice(card, facts)
    else:
        if verdict := view.verdict(facts):
            card.gap()
            card.add(*verdict, hang=2)
        view.details(card, facts)
    for change in facts.get("changes", ()):
        card.item(*change_line(view, change, facts.get("hero")))
    view.aftermath(card, facts)
    _small_print(card, facts)
    view.epilogue(card, facts)
    if facts.get("next"):
        card.gap()
        card.add(Span("Next", "dim"))
        for line in facts["next"]:
            card.command(line)
    return card


def gist(facts: Facts) -> list[Span]:
    view = view_of(facts)
    return joined([view.arithmetic(facts), view.verdict(facts)], "   ")


def line_of(facts: Facts) -> Card:
    card = Card()
    card.line(*gist(facts))
    return card


def change_line(view: View, change: Facts, hero: str | None) -> list[Part]:
    owner = [] if change["sheet"] == hero else [Span(change["sheet"], "strong"), Span(" · ", "dim")]
    return [*owner, *view.change(change)]


def _small_print(card: Card, facts: Facts) -> None:
    for note in facts.get("notes", ()):
        card.item(Span(note, "dim"))
    templates = list(dict.fromkeys(c["sheet"] for c in facts.get("changes", ()) if c["template"]))
    if facts.get("saved") is False:
        card.item(Span("Dry run: nothing was saved.", "dim"))
    elif templates:
        are = "are templates" if templates[1:] else "is a template"
        card.item(
            Span(f"Not saved: {listed(templates)} {are}. 'mistroll init' makes copies.", "dim")
        )
