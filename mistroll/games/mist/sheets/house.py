"""House rules: the settings that a campaign's file may hold, and their parsed values."""

from itertools import chain
from typing import NamedTuple

from mistroll.games.mist.sheets.statuses import Family, built_in, families, same_word
from mistroll.model.shapes import (
    TOP_TIER,
    Choice,
    Data,
    Names,
    Number,
    Record,
    Records,
    Shape,
    YesNo,
)
from mistroll.names import fold

HERO_LIMIT = 5

SETTINGS: dict[str, Shape] = {
    "rules": Record(
        "house rules",
        fields={
            "hero_limit": Number(low=1, high=TOP_TIER, default=HERO_LIMIT),
            "mark_improve": Choice(of=("tag", "theme", "never"), default="tag"),
            "doubles": YesNo(default=True),
            "invoke_statuses": Choice(of=("named", "all"), default="named"),
            "approve_rolls": YesNo(default=True),
        },
        closed=True,
    ),
    "statuses": Record(
        fields={
            "good": Names(),
            "bad": Names(),
            "families": Records(fields={"statuses": Names()}, short="statuses", keyed=True),
        },
        closed=True,
    ),
}
AS_COMMENTS = """
# House rules. These are the usual ones; take away the # to change one.
# rules:
#   hero_limit: 5       # 1 to 6; a sheet's own limit wins
#   mark_improve: tag   # tag: for each weakness; theme: once a theme and roll; never
#   doubles: true       # false: double ones and sixes are just 2 and 12
#   invoke_statuses: named   # all: every roll is made as if with --all-statuses
#   approve_rolls: true # false: a player's roll is played at once
# statuses:             # added to the built-in lists
#   good: []
#   bad: []
#   families: {}        # such as {scare: [jumpy]}
"""


class HouseRules(NamedTuple):
    """A campaign's house rules. A rule of the game takes them whole, and never with a default."""

    hero_limit: int
    mark_improve: str
    doubles: bool
    invoke_statuses: str
    approve_rolls: bool
    # Whether each status of the campaign is good, by folded name.
    sides: dict[str, bool]
    families: dict[str, list[str]]

    def __hash__(self) -> int:
        """Hash the rules without their lists of statuses, so that a roll's odds can be cached."""
        return hash(tuple(each for each in self if not isinstance(each, dict)))

    @classmethod
    def of(cls, settings: Data) -> "HouseRules":
        """Return the rules in a campaign's settings. With no settings, they are the usual ones."""
        rules = settings.get("rules") or SETTINGS["rules"].blank()
        statuses = settings.get("statuses") or SETTINGS["statuses"].blank()
        own_families = {each["name"]: each["statuses"] for each in statuses["families"]}
        bad = [*statuses["bad"], *chain(*own_families.values())]
        sides = {fold(name): False for name in bad}
        sides |= {fold(name): True for name in statuses["good"]}
        return cls(**rules, sides=sides, families=own_families)

    def is_status(self, name: str) -> bool:
        """Return whether the name is in the built-in or the campaign's lists of statuses."""
        return self.side_of("", name) is not None

    def side_of(self, sign: str, name: str) -> bool | None:
        """Return whether a status is good for its bearer, or None if no sign or list says."""
        if sign:
            return sign == "+"
        folded = fold(name)
        return self.sides.get(folded, built_in().get(folded))


def all_families(rules: HouseRules) -> list[Family]:
    """Return the campaign's families, merged with built-in limit names, then the built-in ones."""
    own = []
    for name, statuses in rules.families.items():
        limits = [name]
        for family in families():
            if family.has(name):
                limits += family.limits
        own.append(Family(limits, statuses))
    return own + families()


def are_kin(one: str, other: str, rules: HouseRules) -> bool:
    """Return whether two statuses are forms of one word, or are in the same family."""
    if same_word(one, other):
        return True
    return any(family.has(one) and family.has(other) for family in all_families(rules))
