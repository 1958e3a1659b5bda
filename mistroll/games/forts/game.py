"""What ForTS supplies to the code that all games share."""

from mistroll.catalog import Game
from mistroll.games.forts.sheets import Hero
from mistroll.games.forts.views import FortsSheets


class FortsGame(Game):
    sheets = (Hero,)

    def sheet_view(self) -> FortsSheets:
        return FortsSheets()


GAME = FortsGame()
