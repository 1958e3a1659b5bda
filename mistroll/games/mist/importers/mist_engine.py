"""Actors of Foundry VTT's mist-engine-fvtt system, and the plain JSON that it imports."""

from mistroll.games.mist.importers.common.foreign import Foreign
from mistroll.games.mist.importers.common.imported import Imported
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS, TRACKS
from mistroll.games.mist.sheets.kinds import Challenge, Fellowship, Hero, Scene
from mistroll.games.mist.sheets.markup import MARKUP
from mistroll.names import fold, tidy
from mistroll.phrases import listed

MOST_NUMBERED_TAGS = 20

_MIGHT_BY_POWER = {"3": "adventure", "6": "greatness"}
_SIGN_BY_GOOD = {True: "+", False: "-", None: ""}


def hero(actor: Foreign) -> Imported:
    system = actor.at("system")
    sheet = Imported(Hero, actor.name(), system.text("shortDescription"))
    for item in actor.of_type("items", "themebook"):
        _add_theme(sheet, item)
    for item in actor.of_type("items", "backpack"):
        if fold(item.label()) == "backpack":
            item.drop("name")
        for tag in item.each("system.items"):
            _add_power_tag(sheet, sheet.data["backpack"], tag)
    for item in actor.of_type("items", "quintessence"):
        sheet.quintessence(item.name(), item.text("system.description"))
    for item in actor.of_type("items", "rote"):
        sheet.tag(sheet.data["tags"], item.name())
    for bond in system.each("fellowships"):
        companion = bond.name("companion")
        name = bond.name("relationshipTag")
        sheet.relationship(companion, name, scratched=bond.says("scratched"))
    _add_story_tags(sheet, system)
    sheet.promise(system.number("promises"))
    sheet.fellowship_id = system.label("actorSharedSingleThemecardId")
    return sheet


def fellowship(actor: Foreign) -> Imported:
    sheet = Imported(Fellowship, actor.name(), actor.text("system.shortDescription"))
    _add_theme(sheet, actor)
    _add_story_tags(sheet, actor.at("system"))
    return sheet


def challenge(actor: Foreign) -> Imported:
    system = actor.at("system")
    description = system.text("shortDescription") or system.text("description")
    sheet = Imported(Challenge, actor.name(), description)
    sheet.rating(system.number("difficulty"), system.names("roles"))
    if actor.kind == "challenge-addon":
        sheet.add_on(system, "ratingIncrease")
    _add_opposing_tags(sheet, system)
    for limit in system.each("limits"):
        if name := limit.name():
            tier = sheet.tier_of(limit, "value", name, default=None)
            sheet.limit(name, tier, limit.text("consequence"))
    for might in system.each("mightyAspects"):
        sheet.might(tidy(might.text("aspect")), might.name("level"))
    for threat in system.each("threatsAndConsequences"):
        sheet.threat(tidy(threat.text("name")), threat.text("description"), threat.texts("list"))
    _add_short_challenges(sheet, actor)
    for feature in system.each("specialFeatures"):
        sheet.feature(feature.name(), feature.text("description"))
    for secret in system.each("secrets"):
        sheet.secret(secret.name(), secret.text("description"))
    return sheet


def journey(actor: Foreign) -> Imported:
    system = actor.at("system")
    sheet = Imported(Scene, actor.name(), system.text("shortDescription"))
    sheet.rating(None, system.names("role"))
    _add_opposing_tags(sheet, system)
    sheet.marked(system.text("tags"))
    _add_short_challenges(sheet, actor)
    sheet.data["consequences"] += system.texts("generalConsequences")
    return sheet


def plain_challenge(document: Foreign) -> Imported:
    sheet = Imported(Challenge, document.name(), document.text("text"))
    sheet.rating(document.number("rating"), document.names("role"))
    if isinstance(document.raw("limits"), dict):
        for key, tier in document.at("limits").members():
            if name := Foreign(key, document.reading).label(""):
                sheet.limit(name, tier.tier("", f"the limit '{name}'"))
    for tag in document.each("tags"):
        typed = tag.name("")
        if not MARKUP.search(typed):
            typed = f"[{typed}]"
        sheet.marked(document.reading.markup(typed))
    for threat in document.each("threats"):
        sheet.threat(threat.name(), threat.text("text"), threat.texts("consequences"))
    for feature in document.each("special_features"):
        sheet.feature(feature.name(), feature.text("text"))
    return sheet


def plain_vignette(document: Foreign) -> Imported:
    sheet = Imported(Challenge, document.name("title"))
    sheet.threat(sheet.name, document.text("description"), document.texts("entries"))
    return sheet


def _add_short_challenges(sheet: Imported, actor: Foreign) -> None:
    for item in actor.of_type("items", "shortchallenge"):
        sheet.threat(item.name(), item.text("system.shortDescription"), item.texts("system.list"))


def _add_story_tags(sheet: Imported, system: Foreign) -> None:
    for entry in system.each("floatingTagsAndStatuses"):
        sign = _SIGN_BY_GOOD[entry.switch("positive")]
        if entry.says("isStatus"):
            sheet.status(entry.name(), _marks_of(entry), sign)
        else:
            sheet.story(entry.name(), scratched=entry.says("burned"), sign=sign.strip("+"))


def _add_opposing_tags(sheet: Imported, system: Foreign) -> None:
    """Add the tags and statuses of a challenge or a journey.

    An entry marked `positive` helps the heroes. That is also the tool's default, so the flag counts
    only if the entries include both values.
    """
    entries = system.each("floatingTagsAndStatuses")
    known = {fold(entry.label()) for entry in entries}
    flags = {entry.switch("positive") for entry in entries}
    flag_counts = True in flags and False in flags
    for entry in system.each("tags_and_statuses"):
        if fold(entry.label()) in known:
            entry.drop("name")
        else:
            entries.append(entry)
    helpful = []
    for entry in entries:
        name = entry.name()
        helps = entry.switch("positive") if flag_counts else None
        if helps:
            helpful.append(name)
        _add_opposing_tag(sheet, entry, name, helps=helps)
        _add_might_of_tag(sheet, entry, name)
    if helpful:
        sheet.remark(f"marked positive, so turned to help the heroes: {listed(helpful)}.")


def _add_opposing_tag(sheet: Imported, entry: Foreign, name: str, *, helps: bool | None) -> None:
    """Add one tag or status. `helps` is whether it helps the heroes, or None if that is unknown."""
    is_scene = sheet.model is Scene
    good = helps
    if helps is not None and not is_scene:
        good = not helps  # What helps the heroes is bad for a challenge.
    sign = _SIGN_BY_GOOD[good]
    if _is_status(entry):
        sheet.status(name, _marks_of(entry), sign)
    elif is_scene and name:
        sheet.story(name, scratched=entry.says("burned"), sign=sign, key="tags")
    elif helps:
        sheet.tag(sheet.data["weaknesses"], name)
    else:
        sheet.tag(sheet.data["tags"], name, scratched=entry.says("burned"))


def _add_might_of_tag(sheet: Imported, entry: Foreign, name: str) -> None:
    level = _MIGHT_BY_POWER.get(entry.label("might"))
    if not level:
        return
    icon = entry.label("mightIcon")
    if icon in MIGHT_LEVELS:
        level = icon
    sheet.might(name, level)
    entry.drop("might")


def _add_theme(sheet: Imported, item: Foreign) -> None:
    system = item.at("system")
    powers = _theme_tags(system, "powertag")
    weaknesses = _theme_tags(system, "weaknesstag")
    title = next((tag for tag in powers if tag.label() and _is_active(tag)), None)
    name = (title or item).name()
    if system.says("options.isStoryTheme"):
        theme = sheet.story_theme(name)
    else:
        tracks = {track: system.number(track) for track in TRACKS}
        themebook = ""
        if title and sheet.model is Hero:
            themebook = item.name()
        quest = tidy(system.text("quest"))
        theme = sheet.theme(name, system.name("type"), quest, themebook, **tracks)
        for special in system.each("specialImprovements"):
            sheet.special(theme, special, active=special.switch("active") is not False)
    if title and title.says("burned"):
        sheet.data["scratched"].append(theme["name"])
    for tag in powers:
        if tag is not title:
            _add_power_tag(sheet, theme["tags"], tag)
    for tag in weaknesses:
        sheet.tag(theme["weaknesses"], tag.name(), active=_is_active(tag))


def _add_power_tag(sheet: Imported, names: list[str], tag: Foreign) -> None:
    sheet.tag(names, tag.name(), scratched=tag.says("burned"), active=_is_active(tag))


def _theme_tags(system: Foreign, key: str) -> list[Foreign]:
    """Return a theme's tags, from the list or from the numbered keys that older releases used."""
    numbered = [system.at(f"{key}{number}") for number in range(1, MOST_NUMBERED_TAGS + 1)]
    if not any(tag.label() for tag in system.each("powertags") + system.each("weaknesstags")):
        return [tag for tag in numbered if not tag.hidden]
    # Newer releases leave the numbered keys beside the list.
    names = {fold(tag.label()) for tag in system.each(f"{key}s")}
    for tag in numbered:
        if fold(tag.label()) in names:
            tag.drop("name")
    return system.each(f"{key}s")


def _is_active(tag: Foreign) -> bool:
    return not tag.says("planned", "expired")


def _is_status(entry: Foreign) -> bool:
    if entry.has("isStatus"):
        return entry.says("isStatus")
    return bool(_marks_of(entry))


def _marks_of(entry: Foreign) -> list[int]:
    """Return a status's marks, preferring `markings`, from which the tool derives `value`."""
    of = f"the status '{entry.label()}'"
    tier = entry.tier("value", of)
    marks = entry.marks("markings", of)
    if tier and not marks:
        return [tier]
    return marks
