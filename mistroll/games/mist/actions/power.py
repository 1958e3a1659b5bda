"""Counts Power: the value of each invoked tag and status, and of Might."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mistroll.errors import Doubt, Refusal, UsageError
from mistroll.games.mist.common.participants import Participants, tags_of
from mistroll.games.mist.common.requests import MIGHT_WORDS
from mistroll.games.mist.common.results import Factor
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS
from mistroll.games.mist.sheets.kinds import Fellowship
from mistroll.games.mist.sheets.mentions import SCENE, mention
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import sign_for
from mistroll.names import fits, fold, hint, too_many
from mistroll.phrases import listed

BURNED = 3

POWER_A_LEVEL = 3


class InvokedTag(NamedTuple):
    name: str
    helps: bool
    tag: Tag | None = None  # None for a tag that is on no sheet
    burned: bool = False

    @property
    def value(self) -> int:
        return BURNED if self.burned else 1 if self.helps else -1

    @property
    def typed(self) -> str:
        """The text that invokes exactly this tag."""
        owner = self.tag.sheet.handle if self.tag else SCENE
        return f"{sign_for(self.helps)}{owner}/{self.name}"

    @property
    def identity(self) -> str:
        """A key that identifies the tag and stays the same from one command to the next."""
        owner = f"{self.tag.sheet.id}/{self.tag.good}" if self.tag else ""
        return f"{owner}/{fold(self.name)}"


class InvokedStatus:
    def __init__(self, name: str, helps: bool, tier: int, sheet: MistSheet | None) -> None:
        self.name = name
        self.helps = helps
        self.tier = tier
        self.sheet = sheet

    @property
    def typed(self) -> str:
        """The text that invokes exactly this status, at its sheet's tier if that is its tier."""
        held = self.sheet and self.sheet.status(self.name)
        tier = "" if held and held.tier == self.tier else f"-{self.tier}"
        return (
            sign_for(self.helps)
            + (f"{self.sheet.handle}/" if self.sheet else "")
            + self.name
            + tier
        )


class Might:
    """A roll's Might. `level` is a word such as favored; `named`, the Mights and themes used."""

    def __init__(
        self, level: str, value: int, reason: str | None = None, named: Sequence[str] = ()
    ) -> None:
        self.level = level
        self.value = value
        self.reason = reason
        self.named = named


class Invoked(NamedTuple):
    """Everything that counts toward a roll's Power, with every name resolved."""

    tags: Sequence[InvokedTag] = ()
    statuses: Sequence[InvokedStatus] = ()
    left_out: Sequence[Status] = ()
    might: Might = Might("", 0)
    modifier: int = 0
    warnings: Sequence[str] = ()
    doubts: Sequence[Doubt] = ()
    sojourn: int = 0

    def highest(self, helps: bool) -> int:
        """Return the highest tier among the helping statuses, or among the hindering statuses."""
        return max((each.tier for each in self.statuses if each.helps == helps), default=0)

    @property
    def without_statuses(self) -> int:
        return (
            sum(each.value for each in self.tags) + self.might.value + self.modifier + self.sojourn
        )

    @property
    def power(self) -> int:
        return self.without_statuses + self.highest(True) - self.highest(False)


def in_card_order(who: Participants, invoked: Invoked) -> Invoked:
    """Sort the tags and statuses for display, and refuse any tag that the rules do not allow."""
    uses = Counter(each.identity for each in invoked.tags)
    for each in invoked.tags:
        if uses[each.identity] > 1:
            raise Refusal(f"'{each.name}' is invoked twice, and a tag counts once. Drop one.")
        if each.burned and (objection := burn_objection(who, each)):
            told = f"Cannot burn '{each.name}': {objection}."
            raise Refusal(f"{told} Invoke it with --tag instead.", short=f"{told} Leave out the !.")
    if not who.no_hero:
        _refuse_extra_ally_tags(who, invoked.tags)
    written = tags_of(who.reach)
    return invoked._replace(
        tags=sorted(
            invoked.tags,
            key=lambda f: (written.index(f.tag) if f.tag else len(written), not f.helps, f.name),
        ),
        statuses=sorted(
            invoked.statuses,
            key=lambda f: (not f.helps, -f.tier, f.name, f.sheet.id if f.sheet else ""),
        ),
    )


def factors(invoked: Invoked) -> list[Factor]:
    """Return the factors of Power. Only the first helping and first hindering status count."""
    found: list[Factor] = [
        {
            "name": each.name,
            "kind": "tag",
            "source": each.tag.sheet.name if each.tag else None,
            "value": each.value,
            "tag_kind": each.tag.kind if each.tag else None,
            "burned": each.burned,
        }
        for each in invoked.tags
    ]
    sides = set[bool]()
    for status in invoked.statuses:
        name = status.name
        helps = status.helps
        tier = status.tier
        value = 0 if helps in sides else tier if helps else -tier
        sides.add(helps)
        source = status.sheet.name if status.sheet else None
        found.append(
            {"name": name, "kind": "status", "tier": tier, "source": source, "value": value}
        )
    if (might := invoked.might).level:
        found.append(
            {"name": might.level, "kind": "might", "source": might.reason, "value": might.value}
        )
    for name, value in (("sojourn", invoked.sojourn), ("modifier", invoked.modifier)):
        if value:
            found.append({"name": name, "kind": "modifier", "source": None, "value": value})
    return found


def burn_objection(who: Participants, invoked: InvokedTag) -> str | None:
    """Return the reason why the tag cannot be burned, or None if the tag can be burned."""
    tag = invoked.tag
    hinders = None if invoked.helps else "it hinders this roll"
    if tag is None:
        return f"it is not on {who.hero.name}'s sheet" if who.hero else hinders
    if tag.sheet not in who.actors:
        return f"it is {tag.sheet.name}'s, and a hero burns only their own tags"
    if tag.kind == "weakness":
        return "it is a weakness"
    return f"it is a {tag.kind} tag" if tag.used_once else hinders


def _refuse_extra_ally_tags(who: Participants, tags: Sequence[InvokedTag]) -> None:
    rule = (
        "Acting together, each gives one tag" if who.together else "An ally lends one helpful tag"
    )
    for ally in who.friends if who.together else who.allies:
        theirs = [each.tag for each in tags if each.helps and each.tag and each.tag.sheet is ally]
        lent = [tag.name for tag in theirs if not (who.scene and tag.kind == "story")]
        if len(lent) > 1 and not isinstance(ally, Fellowship):
            raise Refusal(f"{rule}, and {ally.name} has {listed(lent)}. Pick one.", choices=lent)


class Aspect(NamedTuple):
    """A challenge's Might, or a theme."""

    sheet: MistSheet
    name: str
    level: str | None


def aspects_of(sheets: Sequence[MistSheet]) -> list[Aspect]:
    """Return the sheets' Mights and themes. A theme that states no Might counts as Origin."""
    return [
        Aspect(sheet, each["name"], each["level"] if "level" in each else each["might"] or "origin")
        for sheet in sheets
        for each in (*sheet.data.get("mights", ()), *sheet.data["themes"])
    ]


def named(who: Participants, typed: str) -> list[Aspect]:
    """Return the Mights and themes in reach of the roll that match the typed name."""
    said = mention(typed, who.reach)
    return fits(said.name, aspects_of(said.scope(who.sheets + who.bystanders)), lambda a: a.name)


def level_word(typed: str) -> str | None:
    return next((word for word in MIGHT_WORDS if fold(word) == fold(typed)), None)


def weigh(who: Participants, typed: Sequence[str]) -> Might:
    if word := next(filter(None, map(level_word, typed)), None):
        if typed[1:]:
            raise UsageError(f"'{word}' says it all, so it takes no other --might. Drop one.")
        return Might(word, MIGHT_WORDS[word] * POWER_A_LEVEL)
    aspects = [_aspect(who, each) for each in typed]
    ours, theirs = (
        max((a for a in aspects if who.opposes(a.sheet) == side), key=_rank, default=None)
        for side in (False, True)
    )
    lead = _rank(ours) - _rank(theirs)
    word = next((word for word, levels in MIGHT_WORDS.items() if levels == lead), "evenly matched")
    sides = [ours.name if ours else "", f"against {theirs.name}" if theirs else ""]
    return Might(
        word, lead * POWER_A_LEVEL, " ".join(filter(None, sides)), [a.name for a in aspects]
    )


def _rank(aspect: Aspect | None) -> int:
    return MIGHT_LEVELS.index(aspect.level or "origin") if aspect else 0


def _aspect(who: Participants, typed: str) -> Aspect:
    found = who.nearest(named(who, typed), lambda each: each.sheet)
    if found[1:]:
        raise too_many(typed, (f"{each.sheet.handle}/{each.name}" for each in found))
    if not found:
        choices = [*MIGHT_WORDS, *(each.name for each in aspects_of(who.sheets + who.bystanders))]
        raise UsageError(f"No Might or theme fits '{typed}'. {hint(typed, choices)}", choices)
    if found[0].level is None:
        raise Refusal(
            f"{found[0].sheet.name}'s '{found[0].name}' has no level. Give it one on the sheet, "
            "or use a word such as --might imperiled."
        )
    return found[0]
