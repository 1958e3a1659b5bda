"""Lay out the sheets of any game as pages, and as cards for the terminal."""

from collections.abc import Iterable
from typing import Any

from mistroll.catalog import MAIN_GAME, game_of
from mistroll.model.shapes import Data
from mistroll.rendering import html, markdown, page
from mistroll.rendering.card import Card, Part, plain
from mistroll.rendering.page import Page, Row, Section
from mistroll.rendering.view import F, View


class PageView(View[F]):
    """The view of a result that is laid out in sections, and can be printed as a handout."""

    def pages(self, facts: F) -> list[Page]:
        """Return the pages of the handout, which never has secrets."""
        raise NotImplementedError

    def card(self, facts: Any, tight: bool = False) -> Card:
        card = Card()
        for each in self.pages(facts):
            page.draw(card, each)
        return card

    def document(self, facts: F, format: str) -> Iterable[str]:
        return [(html if format == "html" else markdown).handout(self.pages(facts))]


class SheetView:
    """The base class that lays out a game's sheets, given their data in normal form."""

    def free_text(self, text: str) -> list[Part]:
        """Format the text of a description, a note or a secret."""
        return [text] if text else []

    def subtitle(self, sheet: Data) -> list[str]:
        return []

    def banner(self, sheet: Data) -> str:
        return ""

    def sections(self, sheet: Data) -> list[Section]:
        return []

    def card_sections(self, sheet: Data) -> list[Section]:
        """Return the sections of the sheet's card to print."""
        return self.sections(sheet)

    def glance(self, sheet: Data) -> list[Row]:
        """Return the sheet's rows for an overview of several sheets."""
        return [row for section in self.sections(sheet) for row in section.filled]


def sheet_view(system: str) -> SheetView:
    return game_of(system).sheet_view()


def page_of(sheet: Data, secrets: bool = False, as_card: bool = False) -> Page:
    view = sheet_view(sheet["system"])
    game = [] if sheet["system"] == MAIN_GAME else [sheet["system"]]
    about = [" ".join([*game, sheet["kind"]]), *view.subtitle(sheet)]
    shown_secrets = sheet.get("secrets", ()) if secrets else ()
    sections = [
        *(view.card_sections(sheet) if as_card else view.sections(sheet)),
        Section("Secrets", [("", view.free_text(each)) for each in shown_secrets]),
        Section("Notes", [("", view.free_text(e)) for e in (sheet["notes"] or "").splitlines()]),
    ]
    return Page(
        sheet["name"],
        " · ".join([*about, "template"] if sheet["template"] and not as_card else about),
        plain(view.free_text(sheet["description"] or "")),
        [each for each in sections if each.filled or plain(each.aside)],
        view.banner(sheet),
    )


class SheetsView(PageView[Data]):
    """The view that shows one sheet in full, or an overview of several sheets."""

    def json_lines(self, facts: Data) -> Iterable[object]:
        # Omit warnings, so that a sheet's JSON is the same however its file was saved.
        return [{key: value for key, value in facts.items() if key != "warnings"}]

    def pages(self, facts: Data) -> list[Page]:
        return list(map(page_of, _sheets(facts)))

    def document(self, facts: Data, format: str) -> Iterable[str]:
        if format == "cards":
            return [html.cards([page_of(sheet, as_card=True) for sheet in _sheets(facts)])]
        return super().document(facts, format)

    def card(self, facts: Data, tight: bool = False) -> Card:
        card = Card()
        if facts["form"] == "sheet":
            page.draw(card, page_of(facts, secrets=True))
            return card
        for sheet in facts["sheets"]:
            page.draw_title(card, page_of(sheet))
            page.draw_rows(card, Section("", sheet_view(sheet["system"]).glance(sheet)).filled)
        return card


def _sheets(facts: Data) -> list[Data]:
    return [facts] if facts["form"] == "sheet" else facts["sheets"]
