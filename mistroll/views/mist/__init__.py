"""How Legend in the Mist reads: its rolls, its Effects and its sheets."""

from typing import Any

from mistroll.games.mist.results import ActionResult
from mistroll.views.mist import effects, rolls, threats
from mistroll.views.mist.sheets import MistSheets
from mistroll.views.view import View

SHEETS = MistSheets()
VIEWS: dict[str, View[Any]] = {
    **dict.fromkeys(("simple", "quick", "detailed", "trade"), rolls.ActionView[ActionResult]()),
    "push": rolls.PushView(),
    "reaction": rolls.ReactionView(),
    "sacrifice": rolls.SacrificeView(),
    "threat": threats.ThreatView(),
    "odds": rolls.OddsTableView(),
    "forecast": rolls.ForecastView(),
    "spend": effects.SpendView(),
    "suffer": effects.SufferView(),
    "mark": effects.MarkView(),
}
