"""The sheets that take part in a roll, and the other sheets of the scene that the roll can use."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple, TypeVar

from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.kinds import Challenge, Hero, Scene
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag

T = TypeVar("T")


class Participants(NamedTuple):
    rules: HouseRules
    hero: Hero | None = None
    challenges: tuple[MistSheet, ...] = ()  # the targets
    allies: tuple[MistSheet, ...] = ()  # including fellowships
    offstage: Container[str] = ()  # the folded names of the other sheets that could be loaded
    scene: Scene | None = None
    foes: tuple[MistSheet, ...] = ()  # the scene's foes that are not overcome
    party: tuple[Hero, ...] = ()  # the scene's other heroes, who lend only their story tags
    no_target: bool = False  # the user gave --no-challenge
    no_hero: bool = False  # the user gave --no-hero, so an ally rolls with all its tags
    together: bool = False  # the heroes among the allies make the roll too

    @property
    def actors(self) -> list[Hero]:
        if self.together:
            return [sheet for sheet in self.friends if isinstance(sheet, Hero)]
        return [self.hero] if isinstance(self.hero, Hero) else []

    @property
    def heroes(self) -> list[Hero]:
        """The heroes of the roll and of the scene, apart from any who oppose the acting hero."""
        return [sheet for sheet in (*self.friends, *self.party) if isinstance(sheet, Hero)]

    @property
    def friends(self) -> tuple[MistSheet, ...]:
        if self.hero is None:
            return self.allies
        return (self.hero, *self.allies)

    @property
    def scenes(self) -> tuple[MistSheet, ...]:
        """The running scene alone, or nothing outside a scene."""
        return (self.scene,) if self.scene else ()

    @property
    def sheets(self) -> tuple[MistSheet, ...]:
        return self.friends + self.challenges + self.scenes

    @property
    def bystanders(self) -> tuple[MistSheet, ...]:
        """The foes that are neither overcome nor targeted."""
        return tuple(foe for foe in self.foes if not _among(foe, self.challenges))

    @property
    def reach(self) -> tuple[MistSheet, ...]:
        return self.sheets + self.bystanders + self.party

    @property
    def opponents(self) -> tuple[MistSheet, ...]:
        """The sheets that take Effects and give Consequences: the targets, or the only foe left."""
        if self.challenges:
            return self.challenges
        if self.no_target or len(self.foes) > 1:
            return ()
        return self.foes

    @property
    def key(self) -> str:
        """The id under which the roll is stored. All rolls without a hero share the empty id."""
        return self.hero.id if self.hero else ""

    @property
    def hero_name(self) -> str | None:
        return self.hero.name if self.hero else None

    def opposes(self, sheet: MistSheet) -> bool:
        """Return whether the sheet opposes the hero: by its role in the roll, else by its kind."""
        if _among(sheet, self.challenges + self.foes):  # even another hero
            return True
        return isinstance(sheet, Challenge) and not _among(sheet, self.allies)

    def tags_in(self, sheets: Sequence[MistSheet]) -> list[Tag]:
        """Return the sheets' tags that the roll can use. The party lends only story tags."""
        tags = tags_of(sheets)
        return [tag for tag in tags if tag.kind == "story" or tag.sheet not in self.party]

    def statuses_in(self, sheets: Sequence[MistSheet]) -> list[Status]:
        return statuses_of([sheet for sheet in sheets if sheet not in self.party])

    def nearest(self, found: Sequence[T], owner: Callable[[T], MistSheet]) -> Sequence[T]:
        """Narrow a scene's matches to one group: hero, else allies, party, opponents or scene."""
        if self.scene and len(found) > 1:
            hero = self.friends[:1] if self.hero else ()
            for sheets in (hero, self.allies, self.party, self.opponents, self.scenes):
                if theirs := [each for each in found if _among(owner(each), sheets)]:
                    return theirs
        return found

    def are_rivals(self, one: MistSheet, other: MistSheet, name: str) -> bool:
        """Return whether a word for a name on the heroes' side may as well mean the other's name.

        It may if that name is against the heroes, or is of a hero who was named to help.
        """
        if not _among(one, (*self.friends, *self.party)):
            return False
        if isinstance(other, Hero) and _among(other, self.allies):
            return one is self.hero
        if _among(other, self.scenes):
            return any(tag.name == name and not tag.good for tag in other.tags)
        return _among(other, self.opponents or self.foes)

    def roles(self) -> dict[str, list[str]]:
        return {
            "challenge": [sheet.id for sheet in self.challenges],
            "with": [sheet.id for sheet in self.allies],
        }


def tags_of(sheets: Sequence[MistSheet]) -> list[Tag]:
    return [tag for sheet in sheets for tag in sheet.tags]


def statuses_of(sheets: Sequence[MistSheet]) -> list[Status]:
    return [status for sheet in sheets for status in sheet.statuses]


def _among(sheet: MistSheet, sheets: Sequence[MistSheet]) -> bool:
    return any(sheet.id == each.id for each in sheets)
