"""The party's shared check: who adds what."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from mistroll.errors import Refusal, UsageError
from mistroll.games.overworld import upkeep
from mistroll.games.overworld.judge import DEGREES, CheckRoll, Degree, judge
from mistroll.games.overworld.sheet import ATTRIBUTES, Hero, Map
from mistroll.model.results import Check, Draft, Facts, Result
from mistroll.model.sheet import Sheet, name_of
from mistroll.names import fits, fold, hint, listed, too_many
from mistroll.quoting import command_line

BARRED_SKILLS = ("athletics", "survival", "reflexes", "performance", "perception", "nature")
STANDING_VALUES = {"ally": 2, "neutral": 0, "enemy": -2}


class Approach(NamedTuple):
    attribute: str | None = None
    skill: str | None = None
    tag: str | None = None
    weakness: str | None = None
    factions: Sequence[str] = ()
    modifier: int = 0
    allow: bool = False
    advantage: bool = False
    disadvantage: bool = False


class Offer(NamedTuple):
    name: str
    sheet: Sheet | None
    key: str  # the list that it is on


def check(
    heroes: Sequence[Hero], map: Map | None, approach: Approach, said: str | None
) -> Check[CheckRoll]:
    if approach.skill is not None and approach.tag is not None:
        raise Refusal("A check takes one --skill or one --tag, never both. Pick one.")
    draft, factors = Draft(), _attribute(heroes, approach.attribute)
    helpers = heroes[min(len(heroes), 3) - 1 :]
    wanted = (
        ("skill", approach.skill, helpers, ("skills", "weapon_skills"), upkeep.TAG_VALUE),
        ("tag", approach.tag, helpers, ("tags",), upkeep.TAG_VALUE),
        ("weakness", approach.weakness, heroes, ("weaknesses",), -upkeep.TAG_VALUE),
    )
    for kind, typed, owners, keys, value in wanted:
        if typed is None:
            continue
        sheets: list[Sheet] = [*owners, *([map] if map and kind != "skill" else [])]
        offer = _find(typed, kind, keys, sheets, heroes)
        if kind == "skill" and not approach.allow:
            _check_not_barred(offer)
        if map and offer.sheet is map:
            upkeep.use_tag(draft, map, offer.name)
        factors.append(_factor(offer.name, kind, offer.sheet, value))
    factors += _factions(map, approach.factions)
    factors += (
        [_factor("modifier", "modifier", None, approach.modifier)] if approach.modifier else []
    )
    bonus, edge = sum(each["value"] for each in factors), approach.advantage - approach.disadvantage
    inputs: Facts = {"action": said, "hero": heroes[0].name if heroes else None}
    inputs |= {"heroes": [hero.name for hero in heroes], "map": map.name if map else None}
    inputs |= {"factors": factors, "bonus": bonus, "advantage": edge > 0, "disadvantage": edge < 0}

    def settle(roll: CheckRoll) -> Result:
        facts = inputs | {"dice": roll.dice, "total": roll.total, "outcome": roll.outcome}
        facts |= {key: list(getattr(roll, key)) for key in ("offered", "added", "confirmation")}
        degree = DEGREES[roll.outcome]
        facts |= {"player_tags": degree.player_tags, "player_tag_uses": degree.player_tag_uses}
        facts["gm_tags"] = degree.gm_tags
        facts |= {"fumbled": roll.fumbled, "next": _tag_lines(map, degree)}
        return Result(facts, draft.changes)

    idle = approach.attribute and not heroes and not approach.modifier
    warnings = ("--attribute adds nothing without a --hero. Use --modifier.",) if idle else ()
    return Check(inputs, tuple(DEGREES), partial(judge, bonus, edge), settle, warnings)


def _attribute(heroes: Sequence[Hero], attribute: str | None) -> list[Facts]:
    if not heroes:
        return []
    if attribute is None:
        raise UsageError(f"A check needs --attribute: {listed(ATTRIBUTES, 'or')}.")
    candidates = [heroes[1], *heroes[3:]] if len(heroes) > 2 else heroes[:1]
    best = max(candidates, key=lambda hero: hero.data["attributes"][attribute])
    return [_factor(attribute, "attribute", best, best.data["attributes"][attribute])]


def _find(
    typed: str, kind: str, keys: Sequence[str], sheets: Sequence[Sheet], party: Sequence[Hero]
) -> Offer:
    if not sheets:
        return Offer(typed, None, "")
    offers = _offers(sheets, keys)
    found = fits(typed, offers, lambda offer: offer.name)
    for sheet in [] if found else sheets:
        found += fits(sheet.unqualified(typed), _offers([sheet], keys), lambda offer: offer.name)
    # The same name on two heroes comes to the same; on the map it costs a use.
    if len({(fold(each.name), isinstance(each.sheet, Map)) for each in found}) > 1:
        raise too_many(
            typed, (f"{each.sheet and each.sheet.origin.stem}/{each.name}" for each in found)
        )
    if found:
        return found[0]
    owners = " or ".join(sheet.name for sheet in sheets)
    for other in fits(typed, _offers(party, keys), lambda offer: offer.name):
        raise Refusal(
            f"'{other.name}' is {other.sheet and other.sheet.name}'s, and in this order of heroes "
            f"the {kind} comes from {owners}. Change the order of --hero."
        )
    raise Refusal(f"No {kind} of {owners} fits '{typed}'. {hint(typed, (o.name for o in offers))}")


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


def _factions(map: Map | None, typed: Sequence[str]) -> list[Facts]:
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


def _factor(name: str, kind: str, sheet: Sheet | None, value: int) -> Facts:
    return {"name": name, "kind": kind, "source": sheet.name if sheet else None, "value": value}


def _tag_lines(map: Map | None, degree: Degree) -> list[str]:
    where = ("--map", map.handle) if map else ()
    lasting = ("--uses", str(degree.player_tag_uses)) if degree.player_tag_uses > 1 else ()
    ours = [(name, *where, *lasting) for name in ("new tag", "second tag")[: degree.player_tags]]
    theirs = [("new trouble", *where, "--gm")] * degree.gm_tags
    return [command_line("overworld", "tag", *words) for words in ours + theirs]
