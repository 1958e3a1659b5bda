"""What OSR+ overworld play supplies to the code that all games share."""

from mistroll.catalog import Game
from mistroll.games.overworld.sheets import Hero, Map
from mistroll.games.overworld.views import OverworldSheets


class OverworldGame(Game):
    sheets = (
        Hero,
        Map,
    )

    def sheet_view(self) -> OverworldSheets:
        return OverworldSheets()


GAME = OverworldGame()
