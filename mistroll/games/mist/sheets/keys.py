"""The keys that the sheets of Legend in the Mist may have."""

from typing import Literal, get_args

from mistroll.games.mist.sheets.statuses import built_in, families
from mistroll.model.shapes import (
    TOP_TIER,
    Adjustable,
    Choice,
    Name,
    Names,
    Number,
    Prose,
    Record,
    Records,
    Shape,
    Track,
    Tracks,
    YesNo,
)
from mistroll.names import fold

Level = Literal["origin", "adventure", "greatness"]

MIGHT_LEVELS: tuple[Level, ...] = get_args(Level)
# The number of power tags, counting the title, in a theme that is no longer nascent.
USUAL_TAGS = 3
TRACKS = ("improve", "milestone", "abandon")  # the keys of a theme's tracks
THEME_TRACK = 3
PROMISE_TRACK = 5
JOURNEY_TYPES = ("landscape", "occasion", "undertaking")
# The keys of a scene that name its members.
MEMBERS = ("heroes", "challenges", "allies")

TYPES: dict[Level | None, tuple[str, ...]] = {
    "origin": (
        "circumstance",
        "devotion",
        "past",
        "people",
        "personality",
        "skill or trade",
        "trait",
    ),
    "adventure": ("duty", "influence", "knowledge", "prodigious ability", "relic", "uncanny being"),
    "greatness": ("destiny", "dominion", "mastery", "monstrosity"),
    None: ("companion", "magic", "possessions"),
}


def might_of(type: str) -> Level | None:
    """Return the usual Might for a theme type, or None if the type has no usual Might."""
    for level, types in TYPES.items():
        if fold(type) in types:
            return level
    return None


def _is_a_limit(word: str) -> bool:
    return any(family.has(word) for family in families())


def _is_a_status(word: str) -> bool:
    return fold(word) in built_in()


_POWER_TAGS = Names(
    "tag", "power tags", "power tag", "powers", is_status=_is_a_status, side="powers"
)

_WEAKNESSES = Names(
    "weakness", "weakness tags", "weakness tag", is_status=_is_a_status, side="weaknesses"
)

_CONSEQUENCES = Names("consequence", "general consequences", sentences=True)

_THREAT: dict[str, Shape] = {"description": Prose(), "consequences": _CONSEQUENCES}

_LIMIT: dict[str, Shape] = {
    "tier": Adjustable(
        "max", "level", "value", low=1, high=TOP_TIER, default=None, nothing=("immune", "")
    ),
    "immune": YesNo(),
    "by": Names(),
    "progress": YesNo(),
    "on_max": Prose(),
}

_THEME: dict[str, Shape] = {
    "might": Choice("level", of=MIGHT_LEVELS),
    "tags": _POWER_TAGS,
    "weaknesses": _WEAKNESSES,
    "quest": Prose(),
    "type": Name().new(),
    "nascent": YesNo().new(),
    "specials": Names(sentences=True).new(),
    "improve": Track(high=THEME_TRACK),
    "milestone": Number("milestones", high=THEME_TRACK),
    "abandon": Number(high=THEME_TRACK),
    "improvements": Number(),
}

SHARED: dict[str, Shape] = {
    "themes": Records("theme", fields=_THEME, short="tags", own_names=True),
    "tags": _POWER_TAGS,
    "weaknesses": _WEAKNESSES,
    "backpack": Names(
        "inventory",
        "items",
        "gear",
        "equipment",
        bundles=True,
        is_status=_is_a_status,
        side="helpful",
    ),
    "story_themes": Records(
        fields={"tags": _POWER_TAGS, "weaknesses": _WEAKNESSES}, short="tags"
    ).new(),
    "story": Names("story tags", "story tag", is_status=_is_a_status, side="signed"),
    "single_use": Names("single use tags", "single use tag", is_status=_is_a_status, side="signed"),
    "relationships": Records(
        "relationship", fields={"tags": Names("tag", sentences=True)}, short="tags", keyed=True
    ),
    "statuses": Tracks("status", is_familiar=_is_a_status),
    "scratched": Names("scratched tags", "burned", "burnt"),
    "secrets": Names(sentences=True).new(),
}

OF_A_HERO: dict[str, Shape] = {
    "fellowship": Name(),
    "promise": Track(high=PROMISE_TRACK).new(),
    "fulfillments": Number().new(),
    "quintessences": Names(sentences=True).new(),
    "limit": Number(low=1, high=TOP_TIER, default=None),
}

OF_A_CHALLENGE: dict[str, Shape] = {
    "rating": Adjustable("challenge rating", default=None),
    "roles": Names("role"),
    "mights": Records(
        "might",
        fields={"level": Choice(of=MIGHT_LEVELS), "vulnerability": Prose()},
        short="level",
        repeats=True,
    ),
    "limits": Records(
        fields=_LIMIT, short="tier", tiered=True, keyed=True, is_familiar=_is_a_limit
    ),
    "threats": Records("threat", fields=_THREAT, short="consequences", repeats=True),
    "consequences": _CONSEQUENCES,
    "features": Records(
        "feature",
        "special features",
        fields={"description": Prose()},
        short="description",
        repeats=True,
    ),
    "hidden": Names().new(),
    "credit": Record(
        fields={"source": Prose(), "authors": Names("author"), "page": Name(), "type": Name()},
        short="source",
    ),
}

OF_A_SCENE: dict[str, Shape] = {
    "heroes": Names("hero", "party"),
    "challenges": Names("challenge", "foes"),
    "allies": Names().new(),
    **SHARED,
    **OF_A_CHALLENGE,
    "limits": Records("clocks", fields=_LIMIT, short="tier", tiered=True, keyed=True),
    "threats": Records("threat", "vignettes", fields=_THREAT, short="consequences", repeats=True),
}
