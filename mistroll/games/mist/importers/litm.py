"""Actors and items of Foundry VTT's litmv2 system, and of the older litm system."""

import re
from collections import defaultdict
from functools import partial

from mistroll.games.mist.importers.common.foreign import Foreign
from mistroll.games.mist.importers.common.imported import Imported
from mistroll.games.mist.sheets.keys import USUAL_TAGS
from mistroll.games.mist.sheets.kinds import Challenge, Fellowship, Hero, Scene
from mistroll.games.mist.sheets.markup import MARKUP, marked_in, read_mark
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.shapes import TOP_RATING, Data, stack
from mistroll.names import fold

_SCRATCHED = (
    "isScratched",
    "isBurnt",
    "system.isScratched",
    "system.isBurnt",
    "flags.litm.isBurnt",
)

DEFAULT_LIMIT = 3


def hero(actor: Foreign) -> Imported:
    sheet = _with_tags(_new_sheet(Hero, actor), actor)
    system = actor.at("system")
    for bond in system.each("relationships") + actor.each("flags.litmv2.legacyRelationships"):
        companion = bond.name() or bond.actor_named("actorId")
        sheet.relationship(companion, bond.name("tag"), scratched=bond.says(*_SCRATCHED))
    sheet.promise(system.number("promise"))
    for moment in system.each("mof"):
        sheet.quintessence(moment.name(), moment.text("description"))
    sheet.fellowship_id = system.label("fellowshipId")
    # In Foundry, a hero's `limit` only repeats a setting of the world.
    system.drop("limit")
    return sheet


def fellowship(actor: Foreign) -> Imported:
    return _with_tags(_new_sheet(Fellowship, actor), actor)


def story_theme(actor: Foreign) -> Imported:
    """Import an unowned story theme, given as an item or as an actor that holds the item."""
    sheet = _new_sheet(Scene, actor)
    if actor.of_type("items", "story_theme"):
        return _with_tags(sheet, actor)
    _add_theme(sheet, actor, older_system=False)
    return sheet


def challenge(actor: Foreign) -> Imported:
    sheet = _challenge_or_journey(Challenge, actor, synced=True)
    if actor.says("system.concealName"):
        sheet.secret("Its real name", sheet.name)
        sheet.data["name"] = actor.name("system.alias") or "Unknown challenge"
    return sheet


def add_on(item: Foreign) -> Imported:
    sheet = challenge(item)
    sheet.add_on(item.at("system"), "ratingBonus")
    return sheet


def older_challenge(actor: Foreign) -> Imported:
    return _challenge_or_journey(Challenge, actor, synced=False)


def journey(actor: Foreign) -> Imported:
    general = actor.raw("system.generalConsequences")
    for item in actor.each("items"):
        if general and item.raw("_id") == general:
            actor.drop("system.generalConsequences")
    return _challenge_or_journey(Scene, actor, synced=True)


def _new_sheet(model: type[MistSheet], actor: Foreign) -> Imported:
    name = actor.name()
    description = actor.text("system.description") or actor.text("system.note")
    return Imported(model, name, description)


def _add_themes(sheet: Imported, actor: Foreign) -> None:
    for item in actor.of_type("items", "theme", "story_theme"):
        _add_theme(sheet, item, older_system=actor.kind == "character")


def _with_tags(sheet: Imported, actor: Foreign) -> Imported:
    """Add the actor's themes, backpack, story tags and statuses, and return the sheet."""
    _add_themes(sheet, actor)
    for item in actor.of_type("items", "backpack"):
        if fold(item.label()) == "backpack":
            item.drop("name")
        for tag in item.each("effects") or item.each("system.contents"):
            _add_effect(sheet, tag, "backpack")
    for tag in actor.each("effects"):
        _add_effect(sheet, tag, "story")
    return sheet


def _add_theme(sheet: Imported, item: Foreign, *, older_system: bool) -> None:
    system = item.at("system")
    if system.each("theme.powerTags"):
        system = system.at("theme")
    is_story = item.kind == "story_theme"
    name = item.name()
    theme = sheet.story_theme(name) if is_story else _add_full_theme(sheet, name, system)
    powers = item.of_type("effects", "power_tag", "fellowship_tag")
    weaknesses = item.of_type("effects", "weakness_tag")
    if not powers and not weaknesses:
        powers = system.each("powerTags")
        weaknesses = system.each("weaknessTags")
    _add_power_tags(sheet, theme, item, powers)
    for tag in weaknesses:
        sheet.tag(theme["weaknesses"], _take_name(tag), active=older_system or _is_active(tag))
    if not is_story and system.number("nascentImprovements"):
        theme["nascent"] = 1 + len(theme["tags"]) < USUAL_TAGS
    for key in ("description", "note"):
        if not system.at(key).taken and (story := system.text(key)):
            sheet.keep("Descriptions of themes", theme["name"], story)


def _add_power_tags(sheet: Imported, theme: Data, item: Foreign, powers: list[Foreign]) -> None:
    """Add a theme's power tags. One that stands for the title can only scratch the title."""
    title = fold(item.label())
    title_scratched = item.says(*_SCRATCHED)
    for tag in powers:
        name = _take_name(tag)
        is_title = tag.says("system.isTitleTag") or fold(name) == title
        scratched = tag.says(*_SCRATCHED)
        if not is_title:
            sheet.tag(theme["tags"], name, scratched=scratched, active=_is_active(tag))
            continue
        if scratched:
            title_scratched = True
        if fold(name) != title:
            sheet.keep("Other titles of themes", name)
    if title_scratched:
        sheet.data["scratched"].append(theme["name"])


def _add_full_theme(sheet: Imported, name: str, system: Foreign) -> Data:
    theme = sheet.theme(
        name,
        system.name("level"),
        system.text("quest.description") or system.text("motivation"),
        system.name("themebook"),
        improve=system.number("improve.value") or system.number("experience"),
        milestone=system.number("quest.tracks.milestone.value"),
        abandon=system.number("quest.tracks.abandon.value") or system.number("decay"),
    )
    for special in system.each("specialImprovements"):
        sheet.special(theme, special, active=_is_active(special))
    return theme


def _challenge_or_journey(
    model: type[Challenge | Scene], actor: Foreign, *, synced: bool
) -> Imported:
    """Return the sheet of a challenge or a journey.

    `synced` means that the tool copies the line of tags into effects, which then take precedence.
    """
    sheet = _new_sheet(model, actor)
    addons = actor.of_type("items", "addon")
    parts = [each.at("system") for each in (actor, *addons)]
    for addon in addons:
        sheet.keep("Addons", addon.name(), addon.text("system.description"))
    _set_rating(sheet, parts)
    feeding = _add_challenge_effects(sheet, actor)
    for part in parts:
        for limit in part.every("limits"):
            _add_limit(sheet, limit, feeding, merged=part is not parts[0])
    for limit in actor.every("flags.litmv2.limits"):
        _add_limit(sheet, limit, feeding, merged=False)
    _add_tag_lines(sheet, actor, parts, synced=synced)
    for item in actor.of_type("items", "vignette", "threat"):
        _add_threat(sheet, item, item.at("system"))
    for part in parts:
        for threat in part.each("threats"):
            _add_threat(sheet, threat, threat)
        for might in part.each("might"):
            sheet.might(might.name("description"), might.name("level"))
        sheet.feature("", part.text("specialFeatures") or part.text("special"))
        for feature in part.each("specialFeatures"):
            sheet.feature(feature.name(), feature.text("description"))
    _add_themes(sheet, actor)
    return sheet


def _set_rating(sheet: Imported, parts: list[Foreign]) -> None:
    own, *addons = parts
    rating = own.number("rating")
    if rating:
        bonus = sum(addon.number("ratingBonus") or 0 for addon in addons)
        if bonus:
            sheet.keep("Rating before add-ons", f"{rating}, and they add {bonus}")
            rating = max(rating, min(rating + bonus, TOP_RATING))
    roles = []
    for part in parts:
        roles += part.names("category") + part.names("categories")
    sheet.rating(rating, roles)


def _add_challenge_effects(sheet: Imported, actor: Foreign) -> dict[str, list[Foreign]]:
    """Add a challenge's effects, and return those that feed a limit, by the limit's id."""
    feeding: dict[str, list[Foreign]] = defaultdict(list)
    for effect in actor.every("effects"):
        _add_effect(sheet, effect, "tags")
        if effect.hidden and _is_active(effect):
            sheet.hide(effect.label())
        limit_id = effect.label("system.limitId")
        if limit_id and not effect.says("disabled"):
            feeding[limit_id].append(effect)
    return feeding


def _add_limit(
    sheet: Imported, entry: Foreign, feeding: dict[str, list[Foreign]], *, merged: bool
) -> None:
    """Add a limit. A `merged` limit is an add-on's, and joins any limit of the same name."""
    name = entry.name("label") or entry.name()
    if not name:
        return
    if not entry.has("label", "max"):
        tier = sheet.tier_of(entry, "value", name, default=None)
        sheet.limit(name, tier, entry.text("outcome"))
        return
    tier = sheet.tier_of(entry, "max", name, DEFAULT_LIMIT)
    if merged and (limit := sheet.record("limits", name)):
        highest = max(limit["tier"] or 0, sheet.capped(name, tier) or 0)
        limit["tier"] = highest or None
        limit["on_max"] = limit["on_max"] or entry.text("outcome")
    else:
        limit = sheet.limit(name, tier, entry.text("outcome"), progress=sheet.model is Scene)
    effects = feeding.pop(entry.label("id"), [])
    statuses = {effect.label(): _marks_of(effect) for effect in effects}
    fed = stack([], *(mark for marks in statuses.values() for mark in marks))
    feeders = [sheet.known_as(status) for status, marks in statuses.items() if status and marks]
    limit["by"] = limit["by"] + feeders
    value = entry.tier("value", f"the limit '{name}'")
    if not fed:
        sheet.progress(limit, value)
    elif value and value != max(fed):
        sheet.keep("How full limits were", name, str(value))
    # Players never see a challenge's limits, but they do see clocks and statuses.
    if entry.hidden and (sheet.model is Scene or (value and not fed)):
        sheet.hide(limit["name"])


def _add_tag_lines(sheet: Imported, actor: Foreign, parts: list[Foreign], *, synced: bool) -> None:
    """Add what each part's line of tags has, except for what the effects have or supersede."""
    effects = actor.every("effects")
    known = {fold(effect.label()) for effect in effects}

    def unless_outdated(found: re.Match[str], *, stale: bool) -> str:
        mark = read_mark(found)
        has_effect = fold(mark.name) in known
        if status := sheet.record("statuses", mark.name):
            outdated = mark.tier not in status["marks"]
        else:
            outdated = not has_effect
        superseded = stale or has_effect
        if superseded and outdated and mark.kind in ("tag", "status"):
            sheet.keep("Tags it no longer has", found[0])
            return ""
        return found[0]

    for part in parts:
        stale = synced and bool(effects) and part is parts[0]
        line = MARKUP.sub(partial(unless_outdated, stale=stale), part.text("tags"))
        sheet.marked(line, known)


def _add_threat(sheet: Imported, item: Foreign, system: Foreign) -> None:
    name = item.name()
    consequences = system.texts("consequences")
    if system.says("isConsequenceOnly"):
        sheet.threat("", "", consequences)
        sheet.keep("Headings of Consequences", name)
    else:
        sheet.threat(name, system.text("threat"), consequences)
    # The tool creates an effect for each tag marked up in a Consequence. Skip those duplicates.
    marked = {fold(mark.name) for each in consequences for mark in marked_in(each)}
    for effect in item.every("effects"):
        if fold(effect.label()) in marked:
            effect.drop("")


def _add_effect(sheet: Imported, tag: Foreign, key: str) -> None:
    """Add a Foundry effect as a tag or a status. `key` names the sheet's list for a plain tag."""
    name = _take_name(tag)
    scratched = tag.says(*_SCRATCHED)
    kind = tag.kind
    if not _is_active(tag):
        sheet.tag([], name, active=False)
        return
    marks = _marks_of(tag)
    if marks or kind == "status_tag":
        sheet.status(name, marks)
    elif kind == "relationship_tag":
        sheet.relationship(tag.actor_named("system.targetId"), name, scratched=scratched)
    elif kind == "weakness_tag":
        sheet.tag(sheet.data["weaknesses"], name)
    elif tag.says("system.isSingleUse", "isSingleUse"):
        sheet.story(name, scratched=scratched, key="single_use")
    elif key == "story":
        sheet.story(name, scratched=scratched)
    else:
        sheet.tag(sheet.data[key], name, scratched=scratched)


def _marks_of(tag: Foreign) -> list[int]:
    of = f"the status '{tag.label()}'"
    return tag.marks("system.tiers", of) or tag.marks("flags.litm.values", of)


def _take_name(tag: Foreign) -> str:
    """Take a tag's name, and discard Foundry's bookkeeping fields for the effect."""
    tag.drop("type", "flags.litm.type", "duration", "start", "origin")
    return tag.name()


def _is_active(tag: Foreign) -> bool:
    return not tag.says("disabled") and tag.switch("isActive") is not False
