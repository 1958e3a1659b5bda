"""Importers for schema-in-the-mist challenges, and for a fork's journeys and story themes."""

from mistroll.games.mist.importers.common.foreign import Foreign
from mistroll.games.mist.importers.common.imported import Imported
from mistroll.games.mist.sheets.keys import THEME_TRACK
from mistroll.games.mist.sheets.kinds import Challenge, Scene
from mistroll.games.mist.sheets.markup import MARKUP

DEFAULT_LIMIT = 1


def challenge(document: Foreign) -> Imported:
    sheet = _new_sheet(Challenge, document)
    sheet.rating(document.number("rating"), document.names("roles"))
    for might in document.each("mights"):
        sheet.might(might.name(), might.name("level"), might.text("vulnerability"))
    for limit in document.each("limits"):
        if name := limit.name():
            tier = _limit_tier(sheet, limit, name)
            sheet.limit(name, tier, limit.text("on_max"), progress=limit.says("is_progress"))
    for entry in document.texts("tags_and_statuses"):
        sheet.marked(_braced(entry))
    for threat in document.each("threats"):
        sheet.threat(threat.name(), threat.text("description"), threat.texts("consequences"))
    sheet.data["consequences"] += document.texts("general_consequences")
    for feature in document.each("special_features"):
        sheet.feature(feature.name(), feature.text("description"))
    return sheet


def journey(document: Foreign) -> Imported:
    sheet = _new_sheet(Scene, document)
    sheet.rating(None, document.names("type"))
    for tag in document.texts("tags"):
        braced = _braced(tag)
        if MARKUP.search(braced):
            sheet.marked(braced)
        else:
            sheet.tag(sheet.data["tags"], tag)
    for each in document.each("vignettes"):
        sheet.threat(each.name(), each.text("trigger"), each.texts("consequences"))
    sheet.data["consequences"] += document.texts("consequences")
    if benefits := document.text("benefits"):
        sheet.feature("Benefits", benefits)
    return sheet


def story_theme(document: Foreign) -> Imported:
    """Import a story theme. One with a Quest or a marked track needs the keys of a full theme."""
    name = document.name("title_tag")
    quest = document.text("quest")
    sheet = _new_sheet(Scene, document, name)
    tracks = {track: document.number(track) for track in ("improve", "abandon")}
    tracks["milestone"] = THEME_TRACK if document.says("milestone") else None
    if quest or any(tracks.values()):
        level = document.name("level")
        category = document.name("category")
        theme = sheet.theme(name, level, quest, category, **tracks)
    else:
        theme = sheet.story_theme(name)
    for theirs, ours in (("power_tags", "tags"), ("weakness_tags", "weaknesses")):
        for tag in document.each(theirs):
            sheet.tag(theme[ours], tag.name(""))
    return sheet


def _braced(entry: str) -> str:
    """Put braces around a bare tag or status. Leave markup and whole sentences as they are."""
    braced = f"{{{entry}}}"
    if MARKUP.fullmatch(braced) and not entry.endswith("."):
        return braced
    return entry


def _limit_tier(sheet: Imported, limit: Foreign, name: str) -> int | None:
    if not limit.says("is_immune"):
        return sheet.tier_of(limit, "level", name, DEFAULT_LIMIT)
    if limit.label("level") == str(DEFAULT_LIMIT):
        limit.drop("level")
    return None


def _new_sheet(model: type[Challenge | Scene], document: Foreign, name: str = "") -> Imported:
    sheet = Imported(model, name or document.name(), document.text("description"))
    for secret in document.each("secrets"):
        sheet.secret(secret.name("label"), secret.text("text"), secret.text())
    meta = document.at("meta")
    sheet.data["credit"] = {
        "source": meta.name("source") or None,
        "authors": meta.names("authors"),
        "page": meta.name("page") or None,
        "type": meta.name("publication_type") or None,
    }
    return sheet
