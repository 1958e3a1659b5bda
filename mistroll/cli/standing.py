"""The summary of a campaign, which `mistroll` alone and the start of `play` show."""

from itertools import islice

from mistroll.cli import output
from mistroll.engine.context import Context
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.features.sheets.inspection import own_sheets
from mistroll.games.mist.common.loading import Loader
from mistroll.games.mist.scene.commands import SceneCommands
from mistroll.games.mist.sheets.views import unspent_rewards
from mistroll.model.sheet import Sheet
from mistroll.model.state import SESSION
from mistroll.rendering.card import Card, Cell, Span, joined, plain

LAST_NOTES = 3
# How far back the journal is read, so that a long campaign starts no slower.
LAST_LINES = 500


def standing(context: Context) -> str:
    """Return the session, the board or the party, unspent improvements and the last notes.

    Outside a campaign, or before its first command, return "".
    """
    try:
        with Transaction(context.quiet(), "scene", "mist", "read") as transaction:
            card = Card()
            if transaction.paths.is_campaign:
                card = _campaign_card(transaction)
        board = None
        if card.grids:
            board = SceneCommands(context).board()
    except Refusal as refusal:
        output.warn([str(refusal)])
        return ""
    if board and board["scene"]:
        card.grids[1:1] = SceneCommands.board.view.card(board).grids
    return output.drawn(card)


def _campaign_card(transaction: Transaction) -> Card:
    card = Card()
    stage = Loader(transaction).stage
    reports = [line.record["report"] for line in islice(log.newest_first(transaction), LAST_LINES)]
    if not reports:
        return card
    number = transaction.state.get(SESSION, int)
    session = f"Session {number}" if number else "No session yet"
    titles = (each["title"] for each in reports if each["command"] == "session")
    card.add(*joined([Span(session, "heading"), next(titles, None)]))
    sheets = [each for each in own_sheets(transaction) if not each.template]
    if not stage:
        heroes = (each for each in sheets if each.kind == "hero" and each.system == "mist")
        card.grid([Span(hero.name, "strong"), hero.state() or "unharmed"] for hero in heroes)
    notes = [each["text"] for each in reports if each["command"] == "note" and not each["secret"]]
    parts: dict[str, list[list[Cell]]] = {
        "To spend": [row for sheet in sheets for row in _reward_rows(sheet)],
        "Last notes": [[f"• {note}"] for note in reversed(notes[:LAST_NOTES])],
    }
    for heading, rows in parts.items():
        if rows:
            card.add(Span(heading, "heading"))
            card.grid(rows)
    return card


def _reward_rows(sheet: Sheet) -> list[list[Cell]]:
    if sheet.system != "mist":
        return []
    rows = unspent_rewards(sheet.data)
    return [[Span(sheet.name, "strong"), name, what] for name, what in rows if plain(what)]
