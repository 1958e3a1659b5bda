"""The cards of the commands that add and grow themes."""

from mistroll.games.mist.theme.rules import GrowthResult
from mistroll.model.story import Story
from mistroll.phrases import in_words
from mistroll.rendering.card import Part, Span
from mistroll.rendering.view import PlayedView


class GrowthView(PlayedView[GrowthResult]):
    """A theme's card. `told` is a format string that follows the hero's name in the sentence."""

    def __init__(self, heading: str, told: str) -> None:
        self._heading = heading
        self._told = told

    def name(self, facts: GrowthResult) -> str:
        return f"{self._heading}: {facts['theme']}"

    def sentence(self, facts: GrowthResult) -> list[Part]:
        gains = in_words(facts["gains"]) or "is improved"
        told = self._told.format(was=facts["was"], theme=facts["theme"], gains=gains)
        if facts["promise"]:
            told += f", for {facts['promise']} Promise"
        return [Span(facts["hero"] or "", "strong"), f"{told}."]


ADDED = GrowthView("New theme", " has a new theme, “{theme}”")
IMPROVED = GrowthView("Improvement", "'s theme “{theme}” {gains}")
EVOLVED = GrowthView("Evolved", "'s theme “{was}” evolves into “{theme}”")
REPLACED = GrowthView("Nascent theme", " leaves “{was}” behind for “{theme}”")


def tell_growth(story: Story, result: GrowthResult) -> None:
    story.growth.append(dict(result))
