"""The requests, results and rules of the OSR+ overworld: checks, map tags, factions and stances."""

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
    """The total that an outcome needs, and the tags that it puts on the map."""

    lowest_total: int | None
    player_tags: int
    player_tag_uses: int
    gm_tags: int


DEGREES: dict[Outcome, Degree] = {
    "poor": Degree(lowest_total=None, player_tags=0, player_tag_uses=0, gm_tags=1),
    "average": Degree(lowest_total=7, player_tags=1, player_tag_uses=1, gm_tags=1),
    "good": Degree(lowest_total=11, player_tags=1, player_tag_uses=1, gm_tags=0),
    "exceptional": Degree(lowest_total=13, player_tags=1, player_tag_uses=2, gm_tags=0),
    "extraordinary": Degree(lowest_total=17, player_tags=2, player_tag_uses=1, gm_tags=0),
    "legendary": Degree(lowest_total=21, player_tags=2, player_tag_uses=2, gm_tags=0),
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


class Offer(NamedTuple):
    """A skill, tag or weakness that a check can use, and the sheet that has it."""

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
    factors += _skill_factors(heroes, approach["skill"], allow_barred=approach["allow"])
    factors += _tag_factors(draft, heroes, map, approach)
    factors += _faction_factors(map, approach["factions"])
    if approach["modifier"]:
        factors.append(_factor("modifier", "modifier", None, approach["modifier"]))
    bonus = sum(each["value"] for each in factors)
    edge = 0
    if approach["advantage"]:
        edge += 1
    if approach["disadvantage"]:
        edge -= 1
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

    warnings = []
    if approach["attribute"] and not heroes and not approach["modifier"]:
        warnings.append("--attribute adds nothing without a --hero. Use --modifier.")
    return Check(inputs, tuple(DEGREES), partial(judge, bonus, edge), settle, warnings=warnings)


def judge(bonus: int, edge: int, dice: Dice) -> CheckRoll:
    """Roll a check. `edge` is 1 with advantage, -1 with disadvantage, and otherwise 0."""
    offered: tuple[int, ...] = (dice.roll(6),)
    if edge:
        offered += (dice.roll(6),)
    first = max(offered) if edge > 0 else min(offered)
    added: tuple[int, ...] = (first,)
    confirmation: tuple[int, ...] = ()
    if first == 6:
        best_total, _ = _HIGHEST_FIRST[0]
        added += dice.explode(6, enough=best_total - bonus - first)
    elif first == 1:
        confirmation = (dice.roll(6), dice.roll(6))
    total = sum(added) + bonus
    roll = CheckRoll(_outcome_of(total), total, offered, added, confirmation)
    if roll.fumbled:
        return roll._replace(outcome="poor")
    return roll


def add_tag(
    map: Map, typed: str, uses: int, description: str | None, *, gm: bool
) -> Result[MapTagResult]:
    """Put a story tag on the map, or add `uses` to the tag if the map already has it."""
    draft = Draft()
    name = tidy(map.unqualified(typed))
    existing = playable(map).at(("tags", name))
    if existing is None:
        text = f"{name}: new, with {counted(uses, 'use')}"
        draft.set(map, ("tags", name), {"name": name, "uses": uses, "gm": gm}, text)
    elif existing["gm"] != gm:
        if existing["gm"]:
            whose = "GM's"
            advice = "Add --gm"
        else:
            whose = "players'"
            advice = "Drop --gm"
        raise Refusal(
            f"'{existing['name']}' is on the map as the {whose}. {advice}, or pick another name."
        )
    else:
        name = existing["name"]
        uses = existing["uses"] + uses
        draft.set(map, ("tags", name, "uses"), uses, f"{name}: now {counted(uses, 'use')}")
    facts: MapTagResult = {
        **_named_facts(name, description),
        "map": map.name,
        "uses": uses,
        "gm": gm,
    }
    return Result(facts, draft.changes)


def invoke(map: Map, typed: str, description: str | None) -> Result[InvokeResult]:
    draft = Draft()
    tags = map.tags(gm=False) + map.tags(gm=True)
    tag = pick(map.unqualified(typed), tags, f"tag on {map.name}", name_of)
    _use_tag(draft, playable(map), tag["name"])
    facts: InvokeResult = {
        **_named_facts(tag["name"], description),
        "map": map.name,
        "uses": tag["uses"] - 1,
        "gm": tag["gm"],
        "value": -TAG_VALUE if tag["gm"] else TAG_VALUE,
    }
    return Result(facts, draft.changes)


def shift_faction(
    map: Map, typed: str, standing: str, description: str | None, *, new: bool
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
    facts: FactionResult = {
        **_named_facts(name, description),
        "map": map.name,
        "was": was,
        "standing": standing,
    }
    return Result(facts, draft.changes)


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
    return Result({**_named_facts(name, description), "hero": hero.name}, draft.changes)


def reset(heroes: Sequence[Hero], description: str | None) -> Result[ResetResult]:
    draft = Draft()
    for hero in heroes:
        for name in hero.data["used_stances"]:
            draft.set(playable(hero), ("used_stances", name), None, f"{name}: ready again")
    names = [hero.name for hero in heroes]
    only = None if len(names) > 1 else names[0]
    return Result({"action": description, "hero": only, "heroes": names}, draft.changes)


def _outcome_of(total: int) -> Outcome:
    for lowest, outcome in _HIGHEST_FIRST:
        if total >= lowest:
            return outcome
    return "poor"


def _attribute_factors(heroes: Sequence[Hero], attribute: str | None) -> list[CheckFactor]:
    if not heroes:
        return []
    if attribute is None:
        raise UsageError(f"A check needs --attribute: {listed(ATTRIBUTES, 'or')}.")
    candidates = [heroes[0]]
    if len(heroes) > 2:
        candidates = [heroes[1], *heroes[3:]]
    best = max(candidates, key=lambda hero: hero.data["attributes"][attribute])
    return [_factor(attribute, "attribute", best, best.data["attributes"][attribute])]


def _skill_factors(
    heroes: Sequence[Hero], typed: str | None, *, allow_barred: bool
) -> list[CheckFactor]:
    if typed is None:
        return []
    skill = _find_offer(typed, "skill", ("skills", "weapon_skills"), _helpers(heroes), heroes)
    if not allow_barred:
        _check_not_barred(skill)
    return [_factor(skill.name, "skill", skill.sheet, TAG_VALUE)]


def _tag_factors(
    draft: Draft, heroes: Sequence[Hero], map: Map | None, approach: Approach
) -> list[CheckFactor]:
    """Return the factors of the tag and the weakness. One that is on the map loses a use."""

    def use(typed: str, kind: str, key: str, owners: Sequence[Hero], value: int) -> CheckFactor:
        sheets: list[Sheet] = list(owners)
        if map:
            sheets.append(map)
        offer = _find_offer(typed, kind, [key], sheets, heroes)
        if map and offer.sheet is map:
            _use_tag(draft, map, offer.name)
        return _factor(offer.name, kind, offer.sheet, value)

    factors = []
    if approach["tag"] is not None:
        factors.append(use(approach["tag"], "tag", "tags", _helpers(heroes), TAG_VALUE))
    if approach["weakness"] is not None:
        factors.append(use(approach["weakness"], "weakness", "weaknesses", heroes, -TAG_VALUE))
    return factors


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


def _helpers(heroes: Sequence[Hero]) -> Sequence[Hero]:
    """Return who may add a skill or a tag: the third hero onwards, or else the last one."""
    if len(heroes) > 2:
        return heroes[2:]
    return heroes[-1:]


def _find_offer(
    typed: str, kind: str, keys: Sequence[str], sheets: Sequence[Sheet], party: Sequence[Hero]
) -> Offer:
    """Return the skill, tag or weakness that `typed` names on `sheets`, or refuse the name."""
    if not sheets:
        return Offer(typed, sheet=None, key="")
    offers = _offers(sheets, keys)
    found = fits(typed, offers, lambda offer: offer.name)
    if not found:
        for sheet in sheets:
            found += fits(sheet.unqualified(typed), _offers([sheet], keys), lambda each: each.name)
    # Equal names on two heroes are interchangeable, but a map tag differs because it costs a use.
    distinct = {(fold(each.name), isinstance(each.sheet, Map)) for each in found}
    if len(distinct) > 1:
        qualified = (f"{each.sheet.origin.stem}/{each.name}" for each in found if each.sheet)
        raise too_many(typed, qualified)
    if found:
        return found[0]
    owners = " or ".join(sheet.name for sheet in sheets)
    elsewhere = fits(typed, _offers(party, keys), lambda offer: offer.name)
    if elsewhere and (holder := elsewhere[0].sheet):
        raise Refusal(
            f"'{elsewhere[0].name}' is {holder.name}'s, and in this order of heroes "
            f"the {kind} comes from {owners}. Change the order of --hero."
        )
    raise none_fits(f"{kind} of {owners}", typed, (offer.name for offer in offers))


def _offers(sheets: Sequence[Sheet], keys: Sequence[str]) -> list[Offer]:
    offers: list[Offer] = []
    for sheet in sheets:
        for key in keys:
            offers.extend(Offer(name, sheet, key) for name in sheet.offers(key))
    return offers


def _check_not_barred(skill: Offer) -> None:
    barred = "barred in the overworld. If the GM agrees, add --allow."
    if skill.key == "weapon_skills":
        raise Refusal(f"'{skill.name}' is a weapon skill, which is {barred}")
    general_name = skill.name.partition("(")[0]
    if fold(general_name) in BARRED_SKILLS:
        raise Refusal(f"'{skill.name}' is {barred}")


def _factor(name: str, kind: str, sheet: Sheet | None, value: int) -> CheckFactor:
    return {"name": name, "kind": kind, "source": sheet.name if sheet else None, "value": value}


def _new_tags(map: Map | None, degree: Degree) -> list[FollowUp]:
    """Return the commands that would put an outcome's tags on the map."""
    handle = map.handle if map else None
    uses = degree.player_tag_uses if degree.player_tag_uses > 1 else None
    follow_ups = []
    for name in ("new tag", "second tag")[: degree.player_tags]:
        follow_ups.append(FollowUp("overworld tag", name, map=handle, uses=uses))
    for _ in range(degree.gm_tags):
        follow_ups.append(FollowUp("overworld tag", "new trouble", map=handle, gm=True))
    return follow_ups


def _use_tag(draft: Draft, map: Map, name: str) -> None:
    left = map.at(("tags", name, "uses")) - 1
    if left:
        draft.set(map, ("tags", name, "uses"), left, f"{name}: {counted(left, 'use')} left")
    else:
        draft.set(map, ("tags", name), None, f"{name}: used up, and off the map")


def _named_facts(name: str, description: str | None) -> NamedResult:
    return {"action": description, "hero": None, "name": name}
