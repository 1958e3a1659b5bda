"""Actors and items of Foundry VTT's litmv2 system, and of the older litm system."""

import re
from collections import defaultdict
from functools import partial

from mistroll.games.mist.importers.foreign import Foreign
from mistroll.games.mist.importers.imported import Imported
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
    sheet = _with_themes(new_sheet(Hero, actor), actor)
    system = actor.at("system")
    for bond in system.each("relationships") + actor.each("flags.litmv2.legacyRelationships"):
        companion = bond.name() or bond.actor_named("actorId")
        sheet.relationship(companion, bond.name("tag"), bond.says(*_SCRATCHED))
    sheet.promise(system.number("promise"))
    for moment in system.each("mof"):
        sheet.quintessence(moment.name(), moment.text("description"))
    sheet.fellowship_id = system.label("fellowshipId")
    # In Foundry, a hero's `limit` only repeats a setting of the world.
    system.drop("limit")
    return sheet


def fellowship(actor: Foreign) -> Imported:
    return _with_themes(new_sheet(Fellowship, actor), actor)


def story_theme(actor: Foreign) -> Imported:
    """Import an unowned story theme, given as an item or as an actor that holds the item."""
    sheet = new_sheet(Scene, actor)
    if actor.of_type("items", "story_theme"):
        return _with_themes(sheet, actor)
    _add_theme(sheet, actor, older_system=False)
    return sheet


def new_sheet(model: type[MistSheet], actor: Foreign) -> Imported:
    name = actor.name()
    return Imported(model, name, actor.text("system.description") or actor.text("system.note"))


def themes(sheet: Imported, actor: Foreign) -> None:
    for item in actor.of_type("items", "theme", "story_theme"):
        _add_theme(sheet, item, older_system=actor.kind == "character")


def effect(sheet: Imported, tag: Foreign, key: str) -> None:
    """Add a Foundry effect as a tag or a status. `key` names the sheet's list for a plain tag."""
    name = _take_name(tag)
    scratched = tag.says(*_SCRATCHED)
    kind = tag.kind
    if not is_active(tag):
        sheet.tag([], name, active=False)
    elif (marks := marks_of(tag)) or kind == "status_tag":
        sheet.status(name, marks)
    elif kind == "relationship_tag":
        sheet.relationship(tag.actor_named("system.targetId"), name, scratched)
    elif kind == "weakness_tag":
        sheet.tag(sheet.data["weaknesses"], name)
    elif tag.says("system.isSingleUse", "isSingleUse"):
        sheet.story(name, scratched, key="single_use")
    elif key == "story":
        sheet.story(name, scratched)
    else:
        sheet.tag(sheet.data[key], name, scratched)


def marks_of(tag: Foreign) -> list[int]:
    of = f"the status '{tag.label()}'"
    return tag.marks("system.tiers", of) or tag.marks("flags.litm.values", of)


def _with_themes(sheet: Imported, actor: Foreign) -> Imported:
    themes(sheet, actor)
    for item in actor.of_type("items", "backpack"):
        if fold(item.label()) == "backpack":
            item.drop("name")
        for tag in item.each("effects") or item.each("system.contents"):
            effect(sheet, tag, "backpack")
    for tag in actor.each("effects"):
        effect(sheet, tag, "story")
    return sheet


def _add_theme(sheet: Imported, item: Foreign, older_system: bool) -> None:
    system = item.at("system.theme" if item.each("system.theme.powerTags") else "system")
    is_story = item.kind == "story_theme"
    theme = sheet.story_theme(item.name()) if is_story else _full_theme(sheet, item.name(), system)
    powers = item.of_type("effects", "power_tag", "fellowship_tag")
    weaknesses = item.of_type("effects", "weakness_tag")
    if not powers and not weaknesses:
        powers = system.each("powerTags")
        weaknesses = system.each("weaknessTags")
    title = fold(item.label())
    title_scratched = item.says(*_SCRATCHED)
    for tag in powers:
        name = _take_name(tag)
        if tag.says("system.isTitleTag") or fold(name) == title:
            title_scratched |= tag.says(*_SCRATCHED)
            sheet.keep("Other titles of themes", name if fold(name) != title else "")
        else:
            sheet.tag(theme["tags"], name, tag.says(*_SCRATCHED), is_active(tag))
    sheet.data["scratched"] += [theme["name"]] if title_scratched else []
    for tag in weaknesses:
        sheet.tag(theme["weaknesses"], _take_name(tag), active=older_system or is_active(tag))
    if not is_story and system.number("nascentImprovements"):
        theme["nascent"] = 1 + len(theme["tags"]) < USUAL_TAGS
    for key in ("description", "note"):
        if not system.at(key).taken and (story := system.text(key)):
            sheet.keep("Descriptions of themes", theme["name"], story)


def _full_theme(sheet: Imported, name: str, system: Foreign) -> Data:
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
        sheet.special(theme, special, is_active(special))
    return theme


def _take_name(tag: Foreign) -> str:
    """Take a tag's name, and discard Foundry's bookkeeping fields for the effect."""
    tag.drop("type", "flags.litm.type", "duration", "start", "origin")
    return tag.name()


def is_active(tag: Foreign) -> bool:
    return not tag.says("disabled") and tag.switch("isActive") is not False


def challenge(actor: Foreign) -> Imported:
    sheet = _read(Challenge, actor, synced=True)
    if actor.says("system.concealName"):
        sheet.secret("Its real name", sheet.name)
        sheet.data["name"] = actor.name("system.alias") or "Unknown challenge"
    return sheet


def add_on(item: Foreign) -> Imported:
    sheet = challenge(item)
    sheet.add_on(item.at("system"), "ratingBonus")
    return sheet


def older_challenge(actor: Foreign) -> Imported:
    return _read(Challenge, actor, synced=False)


def journey(actor: Foreign) -> Imported:
    general = actor.raw("system.generalConsequences")
    for item in actor.each("items"):
        if general and item.raw("_id") == general:
            actor.drop("system.generalConsequences")
    return _read(Scene, actor, synced=True)


def _read(model: type[Challenge | Scene], actor: Foreign, synced: bool) -> Imported:
    """Return the sheet of a challenge or a journey.

    `synced` means that the tool copies the line of tags into effects, which then take precedence.
    """
    sheet = new_sheet(model, actor)
    addons = actor.of_type("items", "addon")
    parts = [each.at("system") for each in (actor, *addons)]
    for addon in addons:
        sheet.keep("Addons", addon.name(), addon.text("system.description"))
    _set_rating(sheet, parts)
    feeding: dict[str, list[Foreign]] = defaultdict(list)
    for each in actor.every("effects"):
        effect(sheet, each, "tags")
        if each.hidden and is_active(each):
            sheet.hide(each.label())
        if each.label("system.limitId") and not each.says("disabled"):
            feeding[each.label("system.limitId")].append(each)
    for part in parts:
        for limit in part.every("limits"):
            _add_limit(sheet, limit, feeding, merged=part is not parts[0])
    for limit in actor.every("flags.litmv2.limits"):
        _add_limit(sheet, limit, feeding, merged=False)
    _add_tag_lines(sheet, actor, parts, synced)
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
    themes(sheet, actor)
    return sheet


def _set_rating(sheet: Imported, parts: list[Foreign]) -> None:
    rating = parts[0].number("rating")
    if rating and (bonus := sum(part.number("ratingBonus") or 0 for part in parts[1:])):
        sheet.keep("Rating before add-ons", f"{rating}, and they add {bonus}")
        rating = max(rating, min(rating + bonus, TOP_RATING))
    roles = [role for part in parts for role in part.names("category") + part.names("categories")]
    sheet.rating(rating, roles)


def _add_limit(
    sheet: Imported, entry: Foreign, feeding: dict[str, list[Foreign]], merged: bool
) -> None:
    if not (name := entry.name("label") or entry.name()):
        return
    if not entry.has("label", "max"):
        sheet.limit(name, sheet.tier_of(entry, "value", name, None), entry.text("outcome"))
        return
    tier = sheet.tier_of(entry, "max", name, DEFAULT_LIMIT)
    if merged and (limit := sheet.record("limits", name)):
        limit["tier"] = max(limit["tier"] or 0, sheet.capped(name, tier) or 0) or None
        limit["on_max"] = limit["on_max"] or entry.text("outcome")
    else:
        limit = sheet.limit(name, tier, entry.text("outcome"), progress=sheet.model is Scene)
    statuses = {each.label(): marks_of(each) for each in feeding.pop(entry.label("id"), [])}
    fed = stack([], *(mark for marks in statuses.values() for mark in marks))
    limit["by"] = limit["by"] + [sheet.known_as(n) for n, marks in statuses.items() if n and marks]
    value = entry.tier("value", f"the limit '{name}'")
    if not fed:
        sheet.progress(limit, value)
    elif value and value != max(fed):
        sheet.keep("How full limits were", name, str(value))
    # Players never see a challenge's limits, but they do see clocks and statuses.
    if entry.hidden and (sheet.model is Scene or (value and not fed)):
        sheet.hide(limit["name"])


def _add_tag_lines(sheet: Imported, actor: Foreign, parts: list[Foreign], synced: bool) -> None:
    effects = actor.every("effects")
    known = {fold(effect.label()) for effect in effects}

    def current(found: re.Match[str], stale: bool) -> str:
        mark = read_mark(found)
        status = sheet.record("statuses", mark.name)
        outdated = mark.tier not in status["marks"] if status else fold(mark.name) not in known
        superseded = stale or fold(mark.name) in known
        if superseded and outdated and mark.kind in ("tag", "status"):
            sheet.keep("Tags it no longer has", found[0])
            return ""
        return found[0]

    for part in parts:
        stale = synced and bool(effects) and part is parts[0]
        line = MARKUP.sub(partial(current, stale=stale), part.text("tags"))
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
