"""The cards of a camp. Its board is a scene's."""

from typing import Any

from mistroll.games.mist.camping import ActivityResult
from mistroll.views.card import Card
from mistroll.views.mist import scene
from mistroll.views.mist.effects import EffectsView
from mistroll.views.mist.rolls import activity
from mistroll.views.view import View


class ActivityView(EffectsView[ActivityResult]):
    def name(self, facts: ActivityResult) -> str:
        return facts["activities"][-1].capitalize()

    def deed(self, facts: ActivityResult) -> str:
        return f"{facts['activities'][-1]}s"

    def details(self, card: Card, facts: ActivityResult) -> None:
        card.item(*activity(len(facts["activities"])))


VIEWS: dict[str, View[Any]] = {
    **{f"camp{word}": scene.VIEWS[f"scene{word}"] for word in ("", " start", " end")},
    **dict.fromkeys(("camp rest", "camp reflect"), ActivityView()),
}
