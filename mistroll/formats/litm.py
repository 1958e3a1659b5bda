"""Actors of Foundry VTT's litmv2 system, and of the older litm."""

from mistroll.formats.foreign import Foreign
from mistroll.formats.imported import Imported
from mistroll.games.mist.sheet import Challenge, Hero
from mistroll.names import fold

_SCRATCHED = (
    "isScratched",
    "isBurnt",
    "system.isScratched",
    "system.isBurnt",
    "flags.litm.isBurnt",
)


def hero(actor: Foreign) -> Imported:
    sheet = Imported(
        Hero, actor.name(), actor.text("system.description") or actor.text("system.note")
    )
    for item in actor.each("items"):
        if item.raw("type") in ("theme", "story_theme"):
            _theme(sheet, item, older_system=actor.raw("type") == "character")
        elif item.raw("type") == "backpack":
            for tag in item.of_type("effects", "story_tag") or item.each("system.contents"):
                _tag(sheet, "single_use" if _single_use(tag) else "backpack", tag)
        else:
            sheet.keep("Items", item.name(), item.text("system.description"))
    for effect in actor.each("effects"):
        if effect.raw("type") == "relationship_tag" and _active(effect):
            sheet.relationship("", effect.name(), effect.says(*_SCRATCHED))
        elif not _took_status(sheet, effect):
            key = "single_use" if _single_use(effect) else "story"
            sheet.story(effect.name(), effect.says(*_SCRATCHED), key=key)
    for bond in actor.each("system.relationships"):
        sheet.relationship(bond.name(), bond.name("tag"), bond.says(*_SCRATCHED))
    if promise := actor.number("system.promise"):
        sheet.keep("Promise", str(promise))
    return sheet


def challenge(actor: Foreign) -> Imported:
    system = actor.at("system")
    sheet = Imported(Challenge, actor.name(), system.text("description") or system.text("note"))
    sheet.rating(system.number("rating"), system.names("category"))
    sheet.feature("", system.text("specialFeatures") or system.text("special"))
    for feature in system.each("specialFeatures"):
        sheet.feature(feature.name(), feature.text("description"))
    for might in system.each("might"):
        sheet.might(might.name("description"), might.name("level"))
    for limit in system.each("limits"):
        tier = limit.number("value" if limit.raw("label") is None else "max")
        sheet.limit(limit.name("label") or limit.name(), tier, limit.text("outcome"))
    _challenge_tags(sheet, actor)
    for item in actor.each("items"):
        consequences = item.texts("system.consequences")
        if item.raw("type") not in ("vignette", "threat"):
            sheet.keep("Addons" if item.raw("type") == "addon" else "Items", item.name())
        elif item.says("system.isConsequenceOnly"):
            sheet.threat("", "", consequences)
        else:
            sheet.threat(item.name(), item.text("system.threat"), consequences)
    return sheet


def _challenge_tags(sheet: Imported, actor: Foreign) -> None:
    if not actor.each("effects"):
        sheet.marked(actor.name("system.tags"))
    for effect in actor.each("effects"):
        if not _took_status(sheet, effect):
            _tag(sheet, "weaknesses" if effect.raw("type") == "weakness_tag" else "tags", effect)


def _theme(sheet: Imported, item: Foreign, older_system: bool) -> None:
    system = item.at("system.theme" if item.each("system.theme.powerTags") else "system")
    theme = sheet.theme(
        item.name(),
        system.name("level"),
        system.text("quest.description") or system.text("motivation"),
        improve=system.number("improve.value") or system.number("experience"),
        milestone=system.number("quest.tracks.milestone.value"),
        abandon=system.number("quest.tracks.abandon.value") or system.number("decay"),
    )
    powers = item.of_type("effects", "power_tag", "fellowship_tag")
    weaknesses = item.of_type("effects", "weakness_tag")
    if not powers and not weaknesses:
        powers, weaknesses = system.each("powerTags"), system.each("weaknessTags")
    title_scratched = item.says(*_SCRATCHED)
    for tag in powers:
        if tag.says("system.isTitleTag") or fold(tag.name()) == fold(item.name()):
            title_scratched |= tag.says(*_SCRATCHED)
        else:
            sheet.tag(theme["tags"], tag.name(), tag.says(*_SCRATCHED), _active(tag))
    sheet.data["scratched"] += [theme["name"]] if title_scratched else []
    for tag in weaknesses:
        sheet.tag(theme["weaknesses"], tag.name(), active=older_system or _active(tag))
    for special in filter(_active, system.each("specialImprovements")):
        sheet.keep("Special improvements", special.name(), special.text("description"))
    if story := " ".join(filter(None, (system.text("description"), system.text("note")))):
        sheet.keep("Descriptions of themes", item.name(), story)


def _tag(sheet: Imported, key: str, tag: Foreign) -> None:
    scratched = tag.says(*_SCRATCHED) and key != "weaknesses"
    if key == "single_use" and _active(tag):
        sheet.story(tag.name(), scratched, key=key)
    else:
        sheet.tag(sheet.data[key], tag.name(), scratched, _active(tag))


def _took_status(sheet: Imported, effect: Foreign) -> bool:
    """Also takes, into the notes, any effect that is switched off."""
    marks = effect.marks("system.tiers") or effect.marks("flags.litm.values")
    if not _active(effect):
        sheet.tag([], effect.name(), active=False)
    elif marks or effect.raw("type") == "status_tag":
        sheet.status(effect.name(), marks)
    else:
        return False
    return True


def _active(tag: Foreign) -> bool:
    return not tag.says("disabled") and tag.raw("isActive") is not False


def _single_use(tag: Foreign) -> bool:
    return tag.says("system.isSingleUse", "isSingleUse")
