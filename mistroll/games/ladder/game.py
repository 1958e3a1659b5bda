"""What the class-die quest supplies to the code that all games share."""

from mistroll.catalog import Game
from mistroll.games.ladder.sheets import Challenge, Hero
from mistroll.games.ladder.views import LadderSheets


class LadderGame(Game):
    sheets = (Hero, Challenge)

    def sheet_view(self) -> LadderSheets:
        return LadderSheets()


GAME = LadderGame()
