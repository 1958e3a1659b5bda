"""Sheets of any game as pages, and as cards for the terminal."""

from mistroll.model.results import Facts
from mistroll.views import page
from mistroll.views.card import Card, plain
from mistroll.views.page import Page, Section
from mistroll.views.view import view_of


def page_of(sheet: Facts) -> Page:
    view = view_of(sheet)
    game = [] if sheet["system"] == "mist" else [sheet["system"]]
    about = [" ".join([*game, sheet["kind"]]), *view.subtitle(sheet)]
    sections = [
        *view.sections(sheet),
        Section("Notes", [("", line) for line in (sheet["notes"] or "").splitlines()]),
    ]
    return Page(
        sheet["name"],
        " · ".join(about + ["template"] * sheet["template"]),
        sheet["description"] or "",
        [each for each in sections if each.filled or plain(each.aside)],
        view.banner(sheet),
    )


def card_of(sheet: Facts) -> Card:
    card = Card()
    page.draw(card, page_of(sheet))
    return card


def overview(sheets: list[Facts]) -> Card:
    card = Card()
    for sheet in sheets:
        page.draw_title(card, page_of(sheet))
        page.draw_rows(card, Section("", view_of(sheet).glance(sheet)).filled)
    return card
