"""The summary of a campaign, which `mistroll` alone and the start of `play` show."""

from collections.abc import Callable, Sequence
from itertools import islice

from mistroll.cli import output
from mistroll.engine.context import Context
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.features.sheets.inspection import own_sheets
from mistroll.games.mist.common.loading import Loader
from mistroll.games.mist.scene.commands import SceneCommands
from mistroll.games.mist.sheets.kinds import Fellowship, Hero
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.games.mist.sheets.views import unspent_rewards
from mistroll.model.sheet import Sheet
from mistroll.model.state import SESSION
from mistroll.rendering.card import Card, Cell, Span, joined, plain

LAST_NOTES = 3
SCENE_ENDS = ("scene end", "camp end")
# How far back the journal is read, so that a long campaign starts no slower.
LAST_LINES = 500


def standing(context: Context) -> str:
    """Return the session, the board or the last scene, the party's state and the last notes.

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
    party = [each for each in sheets if isinstance(each, Hero | Fellowship)]
    # A running scene's board has the heroes' statuses and story tags.
    on_the_board = {hero.id for hero in stage.heroes} if stage else set()
    if not stage:
        ended = [each["scene"] for each in reports if each["command"] in SCENE_ENDS]
        if ended:
            card.add(Span("Last scene: ", "dim"), ended[0])
        heroes = (each for each in party if isinstance(each, Hero))
        card.grid([Span(hero.name, "strong"), hero.state() or "unharmed"] for hero in heroes)
    off_the_board = [sheet for sheet in party if sheet.id not in on_the_board]
    notes = [each for each in reports if each["command"] == "note"]
    parts: dict[str, list[list[Cell]]] = {
        "Story tags": _tag_rows(off_the_board, lambda tag: tag.kind == "story"),
        "Scratched": _tag_rows(party, lambda tag: tag.scratched),
        "To spend": [row for sheet in sheets for row in _reward_rows(sheet)],
        "Last notes": _note_rows([each["text"] for each in notes if not each["secret"]]),
        "Secret notes": _note_rows([each["text"] for each in notes if each["secret"]]),
    }
    for heading, rows in parts.items():
        if rows:
            card.add(Span(heading, "heading"))
            card.grid(rows)
    return card


def _tag_rows(sheets: Sequence[MistSheet], is_listed: Callable[[Tag], bool]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for sheet in sheets:
        # A hero's tags include the fellowship's, which has a row of its own.
        own = [tag for tag in sheet.tags if tag.sheet.id == sheet.id and is_listed(tag)]
        if own:
            names = joined((Span(tag.name, "tag") for tag in own), ", ")
            rows.append([Span(sheet.name, "strong"), names])
    return rows


def _note_rows(newest_first: list[str]) -> list[list[Cell]]:
    return [[f"• {note}"] for note in reversed(newest_first[:LAST_NOTES])]


def _reward_rows(sheet: Sheet) -> list[list[Cell]]:
    if sheet.system != "mist":
        return []
    rows = unspent_rewards(sheet.data)
    return [[Span(sheet.name, "strong"), name, what] for name, what in rows if plain(what)]
