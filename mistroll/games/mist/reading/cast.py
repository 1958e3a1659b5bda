"""The cast: the sheets, clocks, tags and statuses that the text of a Consequence can name."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import Limit, same_word
from mistroll.names import closest, fold, sheet_closeness, split_tier, words

_USUAL_RULES = HouseRules.of({})
_SMALL_WORDS = ("the", "of", "a", "an")


class Member(NamedTuple):
    """One sheet of the cast."""

    name: str
    handle: str = ""
    is_hero: bool = False
    tags: Sequence[str] = ()  # the helpful ones
    statuses: Mapping[str, bool | None] = {}  # whether each is good for its bearer
    limits: Sequence[Limit] = ()

    def has_clock(self, name: str) -> bool:
        return any(limit.progress and limit.is_fed_by(name) for limit in self.limits)

    def has_track(self, name: str) -> bool:
        return fold(name) in map(fold, self.statuses) or self.has_clock(name)

    def status(self, name: str) -> str | None:
        """Return the name of the member's status that is this one, or another form of it."""
        alike = [each for each in self.statuses if same_word(each, name)]
        alike.sort(key=lambda each: fold(each) != fold(name))
        return alike[0] if alike else None

    def tag(self, name: str) -> str | None:
        """Return the name of the one tag that is this name, or that ends in it."""
        said = words(name)
        if not said:
            return None
        for tag in self.tags:
            if words(tag) == said:
                return tag
        ending = [tag for tag in self.tags if words(tag)[-len(said) :] == said]
        return ending[0] if len(ending) == 1 else None

    def is_called(self, said: Sequence[str], *, is_proper: bool) -> bool:
        """Return whether words name the member. In lower case, they must end as its name does."""
        for name in (self.name, self.handle):
            whole = words(name)
            original = words(split_tier(name)[0])
            if tuple(said) == whole:
                return True
            if said[0] in _SMALL_WORDS or said[-1] in _SMALL_WORDS:
                continue
            for start in range(len(original)):
                end = start + len(said)
                is_at_the_end = end == len(original) or original[end:][:1] in (("of",), ("the",))
                if original[start:end] == tuple(said) and (is_proper or is_at_the_end):
                    return True
        return False


def member_of(sheet: MistSheet, *lenders: MistSheet) -> Member:
    """Return a sheet as a member. It can also lose the tags of `lenders`: its fellowship."""
    tags = [tag.name for each in (sheet, *lenders) for tag in each.tags if tag.good is not False]
    statuses = {status.name: status.good for status in sheet.statuses}
    return Member(sheet.name, sheet.handle, sheet.kind == "hero", tags, statuses, sheet.limits)


class Cast(NamedTuple):
    """Who is in play. Without a hero it is the foe alone, and other names are left for later."""

    rules: HouseRules
    foe: Member  # the owner of the Consequence, which may be the scene
    hero: Member | None = None  # the hero who takes it, with the fellowship's tags
    scene: Member | None = None
    others: Sequence[Member] = ()
    offstage: Container[str] = ()  # the folded names of the sheets that could be brought in

    @classmethod
    def named(cls, foe: str) -> "Cast":
        """Return the cast of a foe of which only the name is known."""
        return cls(_USUAL_RULES, Member(foe))

    @classmethod
    def of(cls, foe: MistSheet, *others: MistSheet) -> "Cast":
        """Return a cast with no hero yet. A scene is among its own members."""
        sheets = (foe, *others)
        scene = next((member_of(each) for each in sheets if each.kind == "scene"), None)
        return cls(foe.rules, member_of(foe), None, scene, list(map(member_of, others)))

    @property
    def members(self) -> list[Member]:
        everyone = (self.foe, self.scene, self.hero, *self.others)
        return list({(each.name, each.handle): each for each in everyone if each}.values())

    def called(self, said: Sequence[str], *, is_proper: bool) -> list[Member]:
        """Return the members that folded words can name. The foe comes before its own copies."""
        found = [each for each in self.members if each.is_called(said, is_proper=is_proper)]
        whole = [each for each in found if words(each.name) == tuple(said)]
        original = split_tier(self.foe.name)[0]
        if self.foe in found and all(split_tier(each.name)[0] == original for each in found):
            return whole or [self.foe]
        return whole or found

    def clock_owners(self, name: str) -> list[Member]:
        """Return who has a clock of that name: the foe, or else the scene, or else any others."""
        for member in (self.foe, self.scene):
            if member and member.has_clock(name):
                return [member]
        return [each for each in self.others if each.has_clock(name)]

    def has_track(self, name: str) -> bool:
        """Return whether the name is a clock, or a status that a member has under that name."""
        everyone = (self.foe, self.scene, self.hero, *self.others)
        return any(each.has_track(name) for each in everyone if each)

    def is_track(self, name: str) -> bool:
        """Return whether the name is a track of the cast, or a status that the lists know."""
        return self.rules.is_status(name) or self.has_track(name)

    def is_offstage(self, name: str) -> bool:
        """Return whether a name, or its singular, is that of a sheet which is not in play."""
        names = [each for each in singulars(fold(name)) if each in self.offstage]
        return any(not self.called(words(each), is_proper=True) for each in names if words(each))

    def fitting(self, typed: str) -> list[Member]:
        """Return the members that a name fits best, as a name that is typed in a command does."""

        def how_close(member: Member) -> int:
            return max(sheet_closeness(typed, name) for name in (member.name, member.handle))

        return closest(self.members, how_close)

    @property
    def heroes_tags(self) -> list[str]:
        return [tag for member in self.members if member.is_hero for tag in member.tags]

    def has_tag(self, name: str) -> bool:
        return any(member.tag(name) for member in self.members)


def singulars(name: str) -> list[str]:
    """Return a name, and then what it could be the plural of."""
    endings = {"s": "", "es": "", "ies": "y", "ves": "f", "men": "man"}
    found = [name.removesuffix(old) + new for old, new in endings.items() if name.endswith(old)]
    return [name, *found]
