"""A challenge in the community's schema-in-the-mist format."""

from mistroll.formats.foreign import Foreign
from mistroll.formats.imported import Imported
from mistroll.games.mist.markup import MARKUP
from mistroll.games.mist.sheet import Challenge
from mistroll.names import words

_TELLING = (
    "rating",
    "roles",
    "tags_and_statuses",
    "limits",
    "threats",
    "mights",
    "general_consequences",
)


def recognises(document: Foreign) -> bool:
    return bool(document.name()) and any(document.raw(key) is not None for key in _TELLING)


def challenge(document: Foreign) -> Imported:
    sheet = Imported(Challenge, document.name(), document.text("description"))
    sheet.rating(document.number("rating"), document.names("roles"))
    for entry in document.each("tags_and_statuses"):
        prose = entry.name("")
        sheet.marked(prose)
        if words(MARKUP.sub("", prose)):
            sheet.keep("Words around its tags", prose)
    for might in document.each("mights"):
        sheet.might(might.name(), might.name("level"), might.text("vulnerability"))
    for limit in document.each("limits"):
        tier = None if limit.says("is_immune") else limit.number("level") or 1
        sheet.limit(limit.name(), tier, limit.text("on_max"), limit.says("is_progress"))
    for threat in document.each("threats"):
        sheet.threat(threat.name(), threat.text("description"), threat.texts("consequences"))
    sheet.data["consequences"] += document.texts("general_consequences")
    for feature in document.each("special_features"):
        sheet.feature(feature.name(), feature.text("description"))
    meta = document.at("meta")
    sheet.data["credit"] = {
        "source": meta.name("source") or None,
        "authors": meta.names("authors"),
        "page": meta.name("page") or None,
        "type": meta.name("publication_type") or None,
    }
    return sheet
