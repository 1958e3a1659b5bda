"""Counts Power: the value of each invoked tag and status, and of Might."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mistroll.errors import Question, Refusal, UsageError
from mistroll.games.mist.common.participants import Participants, tags_of
from mistroll.games.mist.common.requests import MIGHT_WORDS
from mistroll.games.mist.common.results import Factor
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS
from mistroll.games.mist.sheets.kinds import Fellowship
from mistroll.games.mist.sheets.mentions import SCENE, mention
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import sign_for
from mistroll.names import fits, fold, hint, split_sign, split_tier, too_many
from mistroll.phrases import listed

BURNED = 3

POWER_A_LEVEL = 3
_WORDS_WITH_WORTH = ", ".join(
    f"{word} ({levels * POWER_A_LEVEL:+})" for word, levels in MIGHT_WORDS.items()
)


class InvokedTag(NamedTuple):
    name: str
    helps: bool
    tag: Tag | None = None  # None for a tag that is on no sheet
    burned: bool = False

    @property
    def tier(self) -> int | None:
        """The tier of a tag that is written like a status, and so counts as one."""
        return self.tag.tier if self.tag else None

    @property
    def value(self) -> int:
        if self.burned:
            return BURNED
        worth = self.tier or 1
        return worth if self.helps else -worth

    @property
    def typed(self) -> str:
        """The text that invokes exactly this tag."""
        owner = self.tag.sheet.handle if self.tag else SCENE
        return f"{sign_for(self.helps)}{owner}/{self.name}"

    @property
    def identity(self) -> str:
        """A key that identifies the tag and stays the same from one command to the next."""
        if self.tag is None:
            return f"/{fold(self.name)}"
        return f"{self.tag.sheet.id}/{self.tag.good}/{fold(self.name)}"


class InvokedStatus:
    def __init__(self, name: str, helps: bool, tier: int, sheet: MistSheet | None) -> None:
        self.name = name
        self.helps = helps
        self.tier = tier
        self.sheet = sheet

    @property
    def typed(self) -> str:
        """The text that invokes exactly this status, at its sheet's tier if that is its tier."""
        sign = sign_for(self.helps)
        if self.sheet is None:
            return f"{sign}{self.name}-{self.tier}"
        text = f"{sign}{self.sheet.handle}/{self.name}"
        held = self.sheet.status(self.name)
        if held and held.tier == self.tier:
            return text
        return f"{text}-{self.tier}"


class Might:
    """A roll's Might. `level` is a word such as favored; `named`, the Mights and themes used."""

    def __init__(
        self, level: str, value: int, reason: str | None = None, named: Sequence[str] = ()
    ) -> None:
        self.level = level
        self.value = value
        self.reason = reason
        self.named = named


class Aspect(NamedTuple):
    """A challenge's Might, or a theme."""

    sheet: MistSheet
    name: str
    level: str | None


class Invoked(NamedTuple):
    """Everything that counts toward a roll's Power, with every name resolved."""

    tags: Sequence[InvokedTag] = ()
    statuses: Sequence[InvokedStatus] = ()
    left_out: Sequence[Status] = ()
    might: Might = Might("", 0)
    modifier: int = 0
    warnings: Sequence[str] = ()
    questions: Sequence[Question] = ()
    sojourn: int = 0

    @property
    def tiered(self) -> list[InvokedStatus]:
        """The statuses, and then the tags that count as statuses."""
        found = list(self.statuses)
        for each in self.tags:
            if each.tag and each.tier:
                name, _ = split_tier(each.name)
                found.append(InvokedStatus(name, each.helps, each.tier, each.tag.sheet))
        return found

    def highest(self, helps: bool) -> int:
        """Return the highest tier among the helping statuses, or among the hindering statuses."""
        return max((each.tier for each in self.tiered if each.helps == helps), default=0)

    @property
    def without_statuses(self) -> int:
        of_tags = sum(each.value for each in self.tags if not each.tier)
        return of_tags + self.might.value + self.modifier + self.sojourn

    @property
    def power(self) -> int:
        return self.without_statuses + self.highest(helps=True) - self.highest(helps=False)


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

    def tag_order(each: InvokedTag) -> tuple[int, bool, str]:
        place = written.index(each.tag) if each.tag else len(written)
        return place, not each.helps, each.name

    def status_order(each: InvokedStatus) -> tuple[bool, int, str, str]:
        owner = each.sheet.id if each.sheet else ""
        return not each.helps, -each.tier, each.name, owner

    return invoked._replace(
        tags=sorted(invoked.tags, key=tag_order),
        statuses=sorted(invoked.statuses, key=status_order),
    )


def factors(invoked: Invoked) -> list[Factor]:
    """Return the factors of Power. Only the first helping and first hindering status count."""
    found = [_tag_factor(each) for each in invoked.tags if not each.tier]
    counted_sides = set[bool]()
    for status in sorted(invoked.tiered, key=lambda each: (not each.helps, -each.tier)):
        found.append(_status_factor(status, counts=status.helps not in counted_sides))
        counted_sides.add(status.helps)
    might = invoked.might
    if might.level:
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
    if tag is None:
        if who.hero:
            return f"it is not on {who.hero.name}'s sheet"
    elif tag.sheet not in who.actors:
        return f"it is {tag.sheet.name}'s, and a hero burns only their own tags"
    elif tag.kind == "weakness":
        return "it is a weakness"
    elif tag.tier:
        return "it counts as a status"
    elif tag.used_once:
        return f"it is a {tag.kind} tag"
    if not invoked.helps:
        return "it hinders this roll"
    return None


def aspects_of(sheets: Sequence[MistSheet]) -> list[Aspect]:
    """Return the sheets' Mights and themes. A theme that states no Might counts as Origin."""
    aspects = []
    for sheet in sheets:
        for might in sheet.data.get("mights", ()):
            aspects.append(Aspect(sheet, might["name"], might["level"]))
        for theme in sheet.data["themes"]:
            aspects.append(Aspect(sheet, theme["name"], theme["might"] or "origin"))
    return aspects


def named(who: Participants, typed: str) -> list[Aspect]:
    """Return the Mights and themes in reach of the roll that match the typed name."""
    said = mention(typed, who.reach)
    aspects = aspects_of(said.scope(who.sheets + who.bystanders))
    return fits(said.name, aspects, lambda aspect: aspect.name)


def level_word(typed: str) -> str | None:
    for word in MIGHT_WORDS:
        if fold(word) == fold(typed):
            return word
    return None


def weigh(who: Participants, typed: Sequence[str], tags: Sequence[InvokedTag]) -> Might:
    """Compare the named Mights, and those of the themes that give a helpful tag."""
    for name in typed:
        if word := level_word(name):
            if len(typed) > 1:
                raise UsageError(f"'{word}' says it all, so it takes no other --might. Drop one.")
            return Might(word, MIGHT_WORDS[word] * POWER_A_LEVEL)
    aspects = [_find_aspect(who, each) for each in typed]
    aspects += _helping_themes(who, tags)
    ours = _mightiest([each for each in aspects if not who.opposes(each.sheet)])
    theirs = _mightiest([each for each in aspects if who.opposes(each.sheet)])
    lead = _rank(ours) - _rank(theirs)
    sides = []
    if ours:
        sides.append(ours.name)
    if theirs:
        sides.append(f"against {theirs.name}")
    return Might(
        _word_for_lead(lead),
        lead * POWER_A_LEVEL,
        reason=" ".join(sides),
        named=[each.name for each in aspects],
    )


def _helping_themes(who: Participants, tags: Sequence[InvokedTag]) -> list[Aspect]:
    themes = []
    for invoked in tags:
        tag = invoked.tag
        if invoked.helps and tag and tag.theme and not who.opposes(tag.sheet):
            might = tag.sheet.at(("themes", tag.theme, "might"))
            themes.append(Aspect(tag.sheet, tag.theme, might or "origin"))
    return themes


def _word_for_lead(lead: int) -> str:
    for word, levels in MIGHT_WORDS.items():
        if levels == lead:
            return word
    return "evenly matched"


def _mightiest(aspects: Sequence[Aspect]) -> Aspect | None:
    return max(aspects, key=_rank, default=None)


def _rank(aspect: Aspect | None) -> int:
    if aspect is None:
        return 0
    return MIGHT_LEVELS.index(aspect.level or "origin")


def _find_aspect(who: Participants, typed: str) -> Aspect:
    found = who.nearest(named(who, typed), lambda each: each.sheet)
    if len(found) > 1:
        raise too_many(typed, (f"{each.sheet.handle}/{each.name}" for each in found))
    if not found:
        choices = [*MIGHT_WORDS, *(each.name for each in aspects_of(who.sheets + who.bystanders))]
        advice = hint(typed, choices)
        if fold(typed) in MIGHT_LEVELS or split_sign(typed)[1].isdecimal():
            advice = f"Say how the hero stands: {_WORDS_WITH_WORTH}."
        raise UsageError(f"No Might or theme fits '{typed}'. {advice}", choices)
    if found[0].level is None:
        raise Refusal(
            f"{found[0].sheet.name}'s '{found[0].name}' has no level. Give it one on the sheet, "
            "or use a word such as --might imperiled."
        )
    return found[0]


def _refuse_extra_ally_tags(who: Participants, tags: Sequence[InvokedTag]) -> None:
    if who.together:
        rule = "Acting together, each gives one tag"
        lenders = who.friends
    else:
        rule = "An ally lends one helpful tag"
        lenders = who.allies
    for ally in lenders:
        theirs = [each.tag for each in tags if each.helps and each.tag and each.tag.sheet is ally]
        lent = [tag.name for tag in theirs if not (who.scene and tag.kind == "story")]
        if len(lent) > 1 and not isinstance(ally, Fellowship):
            raise Refusal(f"{rule}, and {ally.name} has {listed(lent)}. Pick one.", choices=lent)


def _tag_factor(invoked: InvokedTag) -> Factor:
    tag = invoked.tag
    return {
        "name": invoked.name,
        "kind": "tag",
        "source": tag.sheet.name if tag else None,
        "value": invoked.value,
        "tag_kind": tag.kind if tag else None,
        "burned": invoked.burned,
    }


def _status_factor(status: InvokedStatus, *, counts: bool) -> Factor:
    if not counts:
        value = 0
    elif status.helps:
        value = status.tier
    else:
        value = -status.tier
    return {
        "name": status.name,
        "kind": "status",
        "tier": status.tier,
        "source": status.sheet.name if status.sheet else None,
        "value": value,
    }
