"""The sheets that take part in a roll."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from mistroll.games.mist.held import Status, Tag
from mistroll.games.mist.sheet import Challenge, Hero, MistSheet


class Participants(NamedTuple):
    hero: Hero | None = None
    challenges: tuple[MistSheet, ...] = ()
    allies: tuple[MistSheet, ...] = ()  # fellowships too
    offstage: Container[str] = ()  # the names of other sheets within reach, folded

    @property
    def friends(self) -> tuple[MistSheet, ...]:
        return (self.hero, *self.allies) if self.hero else self.allies

    @property
    def sheets(self) -> tuple[MistSheet, ...]:
        return self.friends + self.challenges

    @property
    def key(self) -> str:
        """Whose roll it is. All rolls without a sheet count as one nameless hero's."""
        return self.hero.id if self.hero else ""

    @property
    def hero_name(self) -> str | None:
        return self.hero.name if self.hero else None

    def is_hero(self, sheet: MistSheet) -> bool:
        return sheet.id == self.key

    def opposes(self, sheet: MistSheet) -> bool:
        """The seat decides, so a hero can be a challenge. Without a seat, the kind does."""
        if any(sheet.id == each.id for each in self.challenges):
            return True
        return isinstance(sheet, Challenge) and all(sheet.id != each.id for each in self.allies)

    def seats(self) -> dict[str, list[str]]:
        return {
            "challenge": [sheet.id for sheet in self.challenges],
            "with": [sheet.id for sheet in self.allies],
        }


def tags_of(sheets: Sequence[MistSheet]) -> list[Tag]:
    return [tag for sheet in sheets for tag in sheet.tags]


def statuses_of(sheets: Sequence[MistSheet]) -> list[Status]:
    return [status for sheet in sheets for status in sheet.statuses]
