"""The rules of OSR+ overworld play: checks, map tags, factions and stances."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal, NamedTuple, TypedDict

from mistroll.dice.source import Dice
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.games.overworld.sheets import ATTRIBUTES, Attribute, Hero, Map
from mistroll.model.annotations import PicksDice
from mistroll.model.draft import Draft, playable
from mistroll.model.requests import DiceRequest, HeroFlags, Modifier, NoHero, Option, Texts
from mistroll.model.results import Check, Played, Result
from mistroll.model.sheet import Sheet, name_of
from mistroll.names import fits, fold, near_misses, none_fits, pick, tidy, too_many
from mistroll.phrases import counted, listed

MapFlag = Annotated[
    str | None, Option("--map SHEET", "The map with its tags and factions.", complete="map")
]

Outcome = Literal["poor", "average", "good", "exceptional", "extraordinary", "legendary"]

TAG_VALUE = 2

BARRED_SKILLS = ("athletics", "survival", "reflexes", "performance", "perception", "nature")
STANDING_VALUES = {"ally": 2, "neutral": 0, "enemy": -2}


class Approach(DiceRequest, total=False):
    """The request fields of an overworld check."""

    heroes: HeroFlags
    no_hero: NoHero
    map: MapFlag
    attribute: Annotated[
        Attribute | None, Option("--attribute NAME", "mighty, deft or smart. Needed with heroes.")
    ]
    skill: Annotated[str | None, Option("--skill NAME", "One skill: +2.", complete="skills")]
    tag: Annotated[
        str | None,
        Option("--tag -t NAME", "Or one tag, a hero's or the map's: +2.", complete="tags"),
    ]
    weakness: Annotated[
        str | None,
        Option("--weakness NAME", "A hero's, or the GM's on the map: -2.", complete="weaknesses"),
    ]
    factions: Annotated[
        Texts,
        Option("--faction NAME", "+2 for an ally, -2 for an enemy. Repeats.", complete="factions"),
    ]
    modifier: Modifier
    allow: Annotated[bool, Option("--allow", "The GM allows a barred skill.")]
    advantage: Annotated[
        PicksDice[bool], Option("--advantage", "Keep the better of two first dice.")
    ]
    disadvantage: Annotated[PicksDice[bool], Option("--disadvantage", "Keep the worse of two.")]


class CheckFactor(TypedDict):
    name: str
    kind: str
    source: str | None
    value: int


class CheckInputs(Played):
    heroes: list[str]
    map: str | None
    factors: list[CheckFactor]
    bonus: int
    advantage: bool
    disadvantage: bool


class CheckResult(CheckInputs):
    dice: list[int]
    total: int
    outcome: Outcome
    offered: list[int]
    added: list[int]
    confirmation: list[int]
    player_tags: int
    player_tag_uses: int
    gm_tags: int
    fumbled: bool


class NamedResult(Played):
    """The result of a command that acts on one tag, faction or stance."""

    name: str


class StanceResult(NamedResult): ...


class MapTagResult(NamedResult):
    map: str
    uses: int
    gm: bool


class InvokeResult(MapTagResult):
    value: int


class FactionResult(NamedResult):
    map: str
    was: str | None
    standing: str


class ResetResult(Played):
    heroes: list[str]


class Degree(NamedTuple):
    lowest_total: int | None
    player_tags: int
    player_tag_uses: int
    gm_tags: int


DEGREES: dict[Outcome, Degree] = {
    "poor": Degree(None, 0, 0, 1),
    "average": Degree(7, 1, 1, 1),
    "good": Degree(11, 1, 1, 0),
    "exceptional": Degree(13, 1, 2, 0),
    "extraordinary": Degree(17, 2, 1, 0),
    "legendary": Degree(21, 2, 2, 0),
}

_HIGHEST_FIRST = [
    (each.lowest_total, name) for name, each in reversed(DEGREES.items()) if each.lowest_total
]


class CheckRoll(NamedTuple):
    outcome: Outcome
    total: int
    offered: tuple[int, ...]  # the first die, or both candidates with advantage or disadvantage
    added: tuple[int, ...]  # the kept die, followed by the extra dice from exploding sixes
    confirmation: tuple[int, ...]

    @property
    def dice(self) -> list[int]:
        return [*self.offered, *self.added[1:], *self.confirmation]

    @property
    def fumbled(self) -> bool:
        return self.confirmation == (1, 1)


def judge(bonus: int, edge: int, dice: Dice) -> CheckRoll:
    """Roll a check. `edge` is 1 with advantage, -1 with disadvantage, and otherwise 0."""
    offered = tuple(dice.roll(6) for _ in range(2 if edge else 1))
    first = max(offered) if edge > 0 else min(offered)
    added: tuple[int, ...] = (first,)
    if first == 6:
        added += dice.explode(6, enough=_HIGHEST_FIRST[0][0] - bonus - first)
    confirmation = (dice.roll(6), dice.roll(6)) if first == 1 else ()
    total = sum(added) + bonus
    outcome: Outcome = next((name for lowest, name in _HIGHEST_FIRST if total >= lowest), "poor")
    roll = CheckRoll(outcome, total, offered, added, confirmation)
    return roll._replace(outcome="poor") if roll.fumbled else roll


def use_tag(draft: Draft, map: Map, name: str) -> None:
    left = map.at(("tags", name, "uses")) - 1
    if left:
        draft.set(map, ("tags", name, "uses"), left, f"{name}: {counted(left, 'use')} left")
    else:
        draft.set(map, ("tags", name), None, f"{name}: used up, and off the map")


def add_tag(
    map: Map, typed: str, uses: int, gm: bool, description: str | None
) -> Result[MapTagResult]:
    """Put a story tag on the map, or add `uses` to the tag if the map already has it."""
    draft = Draft()
    name = tidy(map.unqualified(typed))
    existing = playable(map).at(("tags", name))
    if existing is None:
        text = f"{name}: new, with {counted(uses, 'use')}"
        draft.set(map, ("tags", name), {"name": name, "uses": uses, "gm": gm}, text)
    elif existing["gm"] != gm:
        whose, advice = ("GM's", "Add --gm") if existing["gm"] else ("players'", "Drop --gm")
        raise Refusal(
            f"'{existing['name']}' is on the map as the {whose}. {advice}, or pick another name."
        )
    else:
        name = existing["name"]
        uses = existing["uses"] + uses
        draft.set(map, ("tags", name, "uses"), uses, f"{name}: now {counted(uses, 'use')}")
    return Result(
        {**_named(name, description), "map": map.name, "uses": uses, "gm": gm}, draft.changes
    )


def invoke(map: Map, typed: str, description: str | None) -> Result[InvokeResult]:
    draft = Draft()
    tag = pick(
        map.unqualified(typed),
        map.tags(gm=False) + map.tags(gm=True),
        f"tag on {map.name}",
        name_of,
    )
    use_tag(draft, playable(map), tag["name"])
    facts: InvokeResult = {
        **_named(tag["name"], description),
        "map": map.name,
        "uses": tag["uses"] - 1,
        "gm": tag["gm"],
        "value": -TAG_VALUE if tag["gm"] else TAG_VALUE,
    }
    return Result(facts, draft.changes)


def shift_faction(
    map: Map, typed: str, standing: str, new: bool, description: str | None
) -> Result[FactionResult]:
    """Set a faction's standing, or add a faction. A name similar to a known one needs `new`."""
    draft = Draft()
    known = playable(map).offers("factions")
    name = tidy(map.unqualified(typed))
    was = None
    if map.at(("factions", name)) or (fits(name, known) and not new):
        name = pick(name, known, f"faction of {map.name}")
        was = map.at(("factions", name, "standing"))
        draft.set(map, ("factions", name, "standing"), standing, f"{name}: {was} → {standing}")
    elif not new and (close := near_misses(name, known)):
        raise Refusal(
            f"{map.name} has no '{name}'. Did you mean {listed(close, 'or')}? If not, add --new.",
            "unknown",
            close,
        )
    else:
        faction = {"name": name, "standing": standing}
        draft.set(map, ("factions", name), faction, f"{name}: new, {standing}")
    return Result(
        {**_named(name, description), "map": map.name, "was": was, "standing": standing},
        draft.changes,
    )


def take_stance(hero: Hero, typed: str, description: str | None) -> Result[StanceResult]:
    draft = Draft()
    name = hero.pick(typed, hero.data["stances"], "stance")
    if hero.has_used(name):
        raise Refusal(
            f"{hero.name} has used '{name}'. It comes back when the GM switches mode or allows a "
            "reset:",
            follow_ups=[FollowUp("overworld reset", hero=hero.handle)],
        )
    draft.add_name(playable(hero), ("used_stances",), name, f"{name}: used until a reset")
    return Result({**_named(name, description), "hero": hero.name}, draft.changes)


def reset(heroes: Sequence[Hero], description: str | None) -> Result[ResetResult]:
    draft = Draft()
    for hero in heroes:
        for name in hero.data["used_stances"]:
            draft.set(playable(hero), ("used_stances", name), None, f"{name}: ready again")
    names = [hero.name for hero in heroes]
    only = None if names[1:] else names[0]
    return Result({"action": description, "hero": only, "heroes": names}, draft.changes)


def _named(name: str, description: str | None) -> NamedResult:
    return {"action": description, "hero": None, "name": name}


class Offer(NamedTuple):
    name: str
    sheet: Sheet | None
    key: str  # the key of the sheet's list that holds the name


def check(
    heroes: Sequence[Hero], map: Map | None, approach: Approach, description: str | None
) -> Check[CheckRoll, CheckResult]:
    if approach["skill"] is not None and approach["tag"] is not None:
        raise Refusal("A check takes one --skill or one --tag, never both. Pick one.")
    draft = Draft()
    factors = _attribute_factors(heroes, approach["attribute"])
    helpers = heroes[min(len(heroes), 3) - 1 :]
    wanted = (
        ("skill", approach["skill"], helpers, ("skills", "weapon_skills"), TAG_VALUE),
        ("tag", approach["tag"], helpers, ("tags",), TAG_VALUE),
        ("weakness", approach["weakness"], heroes, ("weaknesses",), -TAG_VALUE),
    )
    for kind, typed, owners, keys, value in wanted:
        if typed is None:
            continue
        sheets: list[Sheet] = [*owners, *([map] if map and kind != "skill" else [])]
        offer = _find_offer(typed, kind, keys, sheets, heroes)
        if kind == "skill" and not approach["allow"]:
            _check_not_barred(offer)
        if map and offer.sheet is map:
            use_tag(draft, map, offer.name)
        factors.append(_factor(offer.name, kind, offer.sheet, value))
    factors += _faction_factors(map, approach["factions"])
    if approach["modifier"]:
        factors.append(_factor("modifier", "modifier", None, approach["modifier"]))
    bonus = sum(each["value"] for each in factors)
    edge = approach["advantage"] - approach["disadvantage"]
    inputs: CheckInputs = {
        "action": description,
        "hero": heroes[0].name if heroes else None,
        "heroes": [hero.name for hero in heroes],
        "map": map.name if map else None,
        "factors": factors,
        "bonus": bonus,
        "advantage": edge > 0,
        "disadvantage": edge < 0,
    }

    def settle(roll: CheckRoll) -> Result[CheckResult]:
        degree = DEGREES[roll.outcome]
        facts: CheckResult = {
            **inputs,
            "dice": roll.dice,
            "total": roll.total,
            "outcome": roll.outcome,
            "offered": list(roll.offered),
            "added": list(roll.added),
            "confirmation": list(roll.confirmation),
            "player_tags": degree.player_tags,
            "player_tag_uses": degree.player_tag_uses,
            "gm_tags": degree.gm_tags,
            "fumbled": roll.fumbled,
        }
        return Result(facts, draft.changes, follow_ups=_new_tags(map, degree))

    unused = approach["attribute"] and not heroes and not approach["modifier"]
    warnings = ("--attribute adds nothing without a --hero. Use --modifier.",) if unused else ()
    return Check(inputs, tuple(DEGREES), partial(judge, bonus, edge), settle, warnings)


def _attribute_factors(heroes: Sequence[Hero], attribute: str | None) -> list[CheckFactor]:
    if not heroes:
        return []
    if attribute is None:
        raise UsageError(f"A check needs --attribute: {listed(ATTRIBUTES, 'or')}.")
    candidates = [heroes[1], *heroes[3:]] if len(heroes) > 2 else heroes[:1]
    best = max(candidates, key=lambda hero: hero.data["attributes"][attribute])
    return [_factor(attribute, "attribute", best, best.data["attributes"][attribute])]


def _find_offer(
    typed: str, kind: str, keys: Sequence[str], sheets: Sequence[Sheet], party: Sequence[Hero]
) -> Offer:
    """Return the skill, tag or weakness that `typed` names on `sheets`, or refuse the name."""
    if not sheets:
        return Offer(typed, None, "")
    offers = _offers(sheets, keys)
    found = fits(typed, offers, lambda offer: offer.name)
    if not found:
        for sheet in sheets:
            found += fits(sheet.unqualified(typed), _offers([sheet], keys), lambda each: each.name)
    # Equal names on two heroes are interchangeable, but a map tag differs because it costs a use.
    if len({(fold(each.name), isinstance(each.sheet, Map)) for each in found}) > 1:
        qualified = (f"{each.sheet and each.sheet.origin.stem}/{each.name}" for each in found)
        raise too_many(typed, qualified)
    if found:
        return found[0]
    owners = " or ".join(sheet.name for sheet in sheets)
    if elsewhere := fits(typed, _offers(party, keys), lambda offer: offer.name):
        other = elsewhere[0]
        raise Refusal(
            f"'{other.name}' is {other.sheet and other.sheet.name}'s, and in this order of heroes "
            f"the {kind} comes from {owners}. Change the order of --hero."
        )
    raise none_fits(f"{kind} of {owners}", typed, (offer.name for offer in offers))


def _offers(sheets: Sequence[Sheet], keys: Sequence[str]) -> list[Offer]:
    return [
        Offer(name, sheet, key) for sheet in sheets for key in keys for name in sheet.offers(key)
    ]


def _check_not_barred(skill: Offer) -> None:
    if skill.key == "weapon_skills" or fold(skill.name.partition("(")[0]) in BARRED_SKILLS:
        what = "is a weapon skill, which is" if skill.key == "weapon_skills" else "is"
        raise Refusal(
            f"'{skill.name}' {what} barred in the overworld. If the GM agrees, add --allow."
        )


def _faction_factors(map: Map | None, typed: Sequence[str]) -> list[CheckFactor]:
    if not typed:
        return []
    if map is None:
        raise Refusal("A --faction stands on a map. Name it with --map, or use --modifier.")
    chosen = [map.pick(each, map.data["factions"], "faction", name_of) for each in typed]
    for faction in chosen:
        if chosen.count(faction) > 1:
            raise Refusal(
                f"'{faction['name']}' is named twice, and a faction counts once. Drop one."
            )
    return [
        _factor(each["name"], each["standing"], map, STANDING_VALUES[each["standing"]])
        for each in map.data["factions"]
        if each in chosen
    ]


def _factor(name: str, kind: str, sheet: Sheet | None, value: int) -> CheckFactor:
    return {"name": name, "kind": kind, "source": sheet.name if sheet else None, "value": value}


def _new_tags(map: Map | None, degree: Degree) -> list[FollowUp]:
    tag = partial(FollowUp, "overworld tag", map=map.handle if map else None)
    uses = degree.player_tag_uses if degree.player_tag_uses > 1 else None
    players = [tag(name, uses=uses) for name in ("new tag", "second tag")[: degree.player_tags]]
    return players + [tag("new trouble", gm=True)] * degree.gm_tags
