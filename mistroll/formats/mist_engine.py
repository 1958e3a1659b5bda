"""Actors of Foundry VTT's mist-engine-fvtt system."""

import re

from mistroll.formats.foreign import Foreign
from mistroll.formats.imported import Imported
from mistroll.games.mist.sheet import Challenge, Hero
from mistroll.names import fold, split_tier, tidy, words

MOST_NUMBERED_TAGS = 20

_MARKUP = re.compile(r"\[(?:/(\w{1,2}) +)?([^\[\]{}]{1,200})\]")
_MIGHTS = {"mo": "Origin", "ma": "Adventure", "mg": "Greatness"}


def hero(actor: Foreign) -> Imported:
    sheet = Imported(Hero, actor.name(), _prose(actor.text("system.shortDescription")))
    for item in actor.each("items"):
        if item.raw("type") == "themebook":
            _theme(sheet, item)
        elif item.raw("type") == "backpack":
            for tag in item.each("system.items"):
                sheet.tag(sheet.data["backpack"], tag.name(), tag.says("burned"), _active(tag))
        else:
            sheet.keep("Items", item.name(), item.text("system.description"))
    for bond in actor.each("system.fellowships"):
        sheet.relationship(
            bond.name("companion"), bond.name("relationshipTag"), bond.says("scratched")
        )
    for entry in actor.each("system.floatingTagsAndStatuses"):
        sign = "" if entry.raw("positive") is None else "+" if entry.says("positive") else "-"
        if entry.says("isStatus"):
            sheet.status(entry.name(), _marks(entry), sign)
        else:
            sheet.story(entry.name(), entry.says("burned"), sign.strip("+"))
    sheet.keep("Biography", actor.text("system.biography"))
    return sheet


def challenge(actor: Foreign) -> Imported:
    system = actor.at("system")
    sheet = Imported(Challenge, actor.name(), _prose(system.text("shortDescription")))
    sheet.rating(system.number("difficulty"), system.names("roles"))
    floating = system.each("floatingTagsAndStatuses")
    known = {fold(entry.name()) for entry in floating}
    older = [entry for entry in system.each("tags_and_statuses") if fold(entry.name()) not in known]
    for entry in floating + older:
        if entry.says("isStatus") or (entry.raw("isStatus") is None and _marks(entry)):
            sheet.status(entry.name(), _marks(entry))
        else:
            sheet.tag(sheet.data["tags"], entry.name(), entry.says("burned"))
    for limit in system.each("limits"):
        if limit.number("value") is None and words(limit.name("value")):
            sheet.keep("Limits with no number, taken as immune", limit.name(), limit.name("value"))
        sheet.limit(limit.name(), limit.number("value"), _prose(limit.text("consequence")))
    for might in system.each("mightyAspects"):
        sheet.might(_prose(might.name("aspect")), might.name("level"))
    for threat in system.each("threatsAndConsequences"):
        consequences = [_prose(text) for text in threat.texts("list")]
        sheet.threat(_prose(threat.name()), _prose(threat.text("description")), consequences)
    for feature in system.each("specialFeatures"):
        sheet.feature(feature.name(), _prose(feature.text("description")))
    for secret in system.each("secrets"):
        sheet.keep("Secrets", secret.name(), _prose(secret.text("description")))
    sheet.keep("Biography", system.text("biography"))
    return sheet


def _theme(sheet: Imported, item: Foreign) -> None:
    system = item.at("system")
    powers, weaknesses = system.each("powertags"), system.each("weaknesstags")
    if not any(tag.name() for tag in powers + weaknesses):
        numbers = range(1, MOST_NUMBERED_TAGS + 1)
        powers = [system.at(f"powertag{number}") for number in numbers]
        weaknesses = [system.at(f"weaknesstag{number}") for number in numbers]
    title = next((tag for tag in powers if tag.name() and _active(tag)), None)
    tracks = {track: system.number(track) for track in ("improve", "milestone", "abandon")}
    theme = sheet.theme(
        (title or item).name(), system.name("type"), tidy(system.text("quest")), **tracks
    )
    sheet.data["scratched"] += [theme["name"]] if title and title.says("burned") else []
    for tag in powers:
        if tag is not title:
            sheet.tag(theme["tags"], tag.name(), tag.says("burned"), _active(tag))
    for tag in weaknesses:
        sheet.tag(theme["weaknesses"], tag.name(), active=_active(tag))
    for special in system.each("specialImprovements"):
        if special.raw("active") is not False:
            sheet.keep("Special improvements", special.name(), _prose(special.text("description")))


def _active(tag: Foreign) -> bool:
    return not tag.says("planned", "expired")


def _marks(entry: Foreign) -> list[int]:
    tier = entry.number("value") or 0
    return entry.marks("markings") or ([tier] if tier > 0 else [])


def _prose(text: str) -> str:
    """This system's markup, in the sheets' own."""

    def converted(found: re.Match[str]) -> str:
        kind, inside = found[1] or "", tidy(found[2])
        name, tier = split_tier(inside)
        if kind in _MIGHTS:
            return f"{inside} ({_MIGHTS[kind]} Might)"
        if kind in ("s", "sn"):
            return f"{{{name}-{tier or ''}}}"
        if kind == "l":
            return f"{{{name}:{tier or ''}}}"
        return {"": f"{{{inside}}}", "w": f"{{!{inside}}}"}.get(kind, inside)

    return _MARKUP.sub(converted, text)
