"""The cards of camp activities. A camp's board is drawn by the scene's views."""

from mistroll.games.mist.actions.views import activity
from mistroll.games.mist.camp.rules import ActivityResult
from mistroll.games.mist.common.views import tell_changes
from mistroll.games.mist.effects.views import EffectsView
from mistroll.model.story import Story, add_event
from mistroll.rendering.card import Card


class ActivityView(EffectsView[ActivityResult]):
    def name(self, facts: ActivityResult) -> str:
        return facts["activities"][-1].capitalize()

    def deed(self, facts: ActivityResult) -> str:
        return f"{facts['activities'][-1]}s"

    def details(self, card: Card, facts: ActivityResult) -> None:
        card.item(*activity(len(facts["activities"])))


def tell_activity(story: Story, result: ActivityResult) -> None:
    hero = result["hero"] or ""
    kind = result["activities"][-1]
    moment = story.add_moment([hero], kind)
    entries = [change["entry"] for change in result["changes"]]
    themes = [entry[1] for entry in entries if entry[0] == "themes"]
    if kind == "reflect" and themes:
        add_event(moment, hero, "reflected on", f"“{themes[0]}”")
    else:
        add_event(moment, hero, f"{kind}ed")
    tell_changes(moment, result["changes"])
