"""Lay out the sheets of any game as pages, and as cards for the terminal."""

from collections.abc import Iterable
from typing import Any

from mistroll.catalog import MAIN_GAME, for_players, game_of
from mistroll.errors import Refusal
from mistroll.model.hiding import Secrets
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
        if format == "html":
            return [html.handout(self.pages(facts))]
        return [markdown.handout(self.pages(facts))]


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


class SheetsView(PageView[Data]):
    """The view that shows one sheet in full, or an overview of several sheets."""

    def json_lines(self, facts: Data) -> Iterable[object]:
        # Omit warnings, so that a sheet's JSON is the same however its file was saved.
        return [{key: value for key, value in facts.items() if key != "warnings"}]

    def pages(self, facts: Data) -> list[Page]:
        return list(map(page_of, _sheets_in(facts)))

    def document(self, facts: Data, format: str) -> Iterable[str]:
        if format == "cards":
            # What each Consequence will do is for checking a foe on the screen, and not for paper.
            sheets: list[Data] = [sheet | {"readings": []} for sheet in _sheets_in(facts)]
            return [html.cards([page_of(sheet, as_card=True) for sheet in sheets])]
        return super().document(visible_sheets(facts, Secrets.of(facts)), format)

    def card(self, facts: Data, tight: bool = False) -> Card:
        card = Card()
        if facts["form"] == "sheet":
            page.draw(card, page_of(facts, secrets=True))
            return card
        for sheet in facts["sheets"]:
            page.draw_title(card, page_of(sheet))
            rows = sheet_view(sheet["system"]).glance(sheet)
            page.draw_rows(card, Section("", rows).filled)
        return card


def visible_sheets(facts: Data, secrets: Secrets) -> Data:
    """Return the result of `show` without hidden things, and refuse if no sheet is left."""
    shown = for_players(facts, secrets)
    if shown is None or not _sheets_in(shown):
        raise Refusal(
            "That sheet is hidden from players. Reveal it first, or print it for yourself "
            "with --format cards."
        )
    return shown


def sheet_view(system: str) -> SheetView:
    return game_of(system).sheet_view()


def page_of(sheet: Data, *, secrets: bool = False, as_card: bool = False) -> Page:
    view = sheet_view(sheet["system"])
    kind = sheet["kind"]
    if sheet["system"] != MAIN_GAME:
        kind = f"{sheet['system']} {kind}"
    about = [kind, *view.subtitle(sheet)]
    if sheet["template"] and not as_card:
        about.append("template")
    lay_out = view.card_sections if as_card else view.sections
    sections = list(lay_out(sheet))
    if secrets:
        sections.append(_text_section(view, "Secrets", sheet.get("secrets", ())))
    notes = sheet["notes"] or ""
    sections.append(_text_section(view, "Notes", notes.splitlines()))
    return Page(
        title=sheet["name"],
        subtitle=" · ".join(about),
        description=plain(view.free_text(sheet["description"] or "")),
        sections=[section for section in sections if section.filled or plain(section.aside)],
        banner=view.banner(sheet),
    )


def _text_section(view: SheetView, heading: str, texts: Iterable[str]) -> Section:
    return Section(heading, [("", view.free_text(text)) for text in texts])


def _sheets_in(facts: Data) -> list[Data]:
    if facts["form"] == "sheet":
        return [facts]
    return list(facts["sheets"])
