"""A running scene: the scene's own sheet, and the sheets of its heroes and foes."""

from typing import NamedTuple

from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.kinds import Hero, Scene
from mistroll.games.mist.sheets.mentions import SCENE, sheets_called
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.names import fold, split_tier, too_many


class Stage(NamedTuple):
    scene: Scene
    heroes: tuple[Hero, ...]
    foes: tuple[MistSheet, ...]
    allies: tuple[MistSheet, ...] = ()  # the challenges that are on the heroes' side

    @property
    def members(self) -> tuple[MistSheet, ...]:
        return self.heroes + self.foes + self.allies

    @property
    def standing_foes(self) -> tuple[MistSheet, ...]:
        return tuple(foe for foe in self.foes if not foe.overcome)

    def spotlight(self, state: MistState) -> list[Hero]:
        """Return the heroes who are not overcome, starting with whoever has waited longest."""
        numbers = {hero: action["number"] for hero, action in state.actions().items()}
        standing = (hero for hero in self.heroes if not hero.overcome)
        return sorted(standing, key=lambda hero: numbers.get(hero.id, -1))

    def called(self, typed: str) -> list[MistSheet]:
        """Return the best matches for a name: copies of one sheet, preferring any not overcome."""
        if fold(typed) == SCENE:
            return [self.scene]
        found = sheets_called(typed, self.members)
        copies = [sheet for sheet in found if fold(split_tier(sheet.origin.stem)[0]) == fold(typed)]
        found = copies or found
        originals = {split_tier(sheet.origin.stem)[0] for sheet in found}
        if len(originals) > 1:
            raise too_many(typed, (sheet.handle for sheet in found))
        return [sheet for sheet in found if not sheet.overcome] or found
