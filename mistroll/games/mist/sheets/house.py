"""House rules: the settings that a campaign's file may hold, and their parsed values."""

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
# statuses:             # added to the built-in lists
#   good: []
#   bad: []
#   families: {}        # such as {scare: [jumpy]}
"""


class HouseRules(NamedTuple):
    hero_limit: int = HERO_LIMIT
    mark_improve: str = "tag"
    doubles: bool = True
    invoke_statuses: str = "named"
    sides: dict[str, bool] = {}  # whether each status of the campaign is good, by folded name
    families: dict[str, list[str]] = {}

    @classmethod
    def of(cls, settings: Data) -> "HouseRules":
        if not settings:
            return cls()
        statuses = settings["statuses"]
        families = {each["name"]: each["statuses"] for each in statuses["families"]}
        bad = [*statuses["bad"], *(name for names in families.values() for name in names)]
        sides = {fold(name): False for name in bad}
        sides |= {fold(name): True for name in statuses["good"]}
        return cls(**settings["rules"], sides=sides, families=families)

    def is_status(self, name: str) -> bool:
        """Return whether the name is in the built-in or the campaign's lists of statuses."""
        return self.side_of("", name) is not None

    def side_of(self, sign: str, name: str) -> bool | None:
        """Return whether a status is good for its bearer, or None if no sign or list says."""
        return sign == "+" if sign else self.sides.get(fold(name), built_in().get(fold(name)))


def _all_families(rules: HouseRules) -> list[Family]:
    """Return the campaign's families, merged with built-in limit names, then the built-in ones."""
    own = [
        Family([name, *(w for f in families() if f.has(name) for w in f.limits)], statuses)
        for name, statuses in rules.families.items()
    ]
    return own + families()


def are_kin(one: str, other: str, rules: HouseRules) -> bool:
    return same_word(one, other) or any(f.has(one) and f.has(other) for f in _all_families(rules))
