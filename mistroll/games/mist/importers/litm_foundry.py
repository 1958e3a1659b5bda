"""Actors of Foundry VTT's legend-in-the-mist-foundry system, and its challenge template."""

from collections import defaultdict

from mistroll.games.mist.importers.common.foreign import Foreign
from mistroll.games.mist.importers.common.imported import Imported
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS, TRACKS
from mistroll.games.mist.sheets.kinds import Challenge, Fellowship, Hero, Scene
from mistroll.model.shapes import Data
from mistroll.names import tidy

DEFAULT_LIMIT = 3
DEFAULT_TIER = 1


def hero(actor: Foreign) -> Imported:
    sheet = Imported(Hero, actor.name())
    system = actor.at("system")
    for source in system.each("themes"):
        theme = _add_theme(sheet, source.name(), source)
        _add_tags(sheet, theme, source, title_scratched=source.says("titleScratched"))
    for source in system.each("storyThemes"):
        theme = sheet.story_theme(source.name())
        _add_tags(sheet, theme, source, title_scratched=source.says("titleScratched"))
    for tag in system.each("backpack"):
        _add_tag(sheet, sheet.data["backpack"], tag)
    for bond in system.each("relationshipTags"):
        companion = bond.name("companionName") or bond.actor_named("companionId")
        sheet.relationship(companion, bond.name("tag"), scratched=bond.says("scratched"))
    for each in system.each("quintessences"):
        sheet.quintessence(each.name(), each.text("effect"))
    _add_statuses(sheet, system)
    sheet.promise(system.number("promiseCount"))
    sheet.fellowship_id = system.label("fellowshipId")
    return sheet


def fellowship(actor: Foreign) -> Imported:
    sheet = Imported(Fellowship, actor.name())
    system = actor.at("system")
    theme = _add_theme(sheet, system.name("titleTag.name") or sheet.name, system)
    _add_tags(sheet, theme, system, title_scratched=system.says("titleTag.scratched"))
    return sheet


def challenge(actor: Foreign) -> Imported:
    """Import a challenge or an add-on. A template has the keys of `system` at the top level."""
    system = actor.at("system") if actor.has("system") else actor
    sheet = Imported(Challenge, actor.name(), system.text("description"))
    sheet.rating(system.number("rating"), system.names("roles") + system.names("role"))
    if actor.kind == "challenge-addon":
        sheet.add_on(system, "ratingIncrease")
    for aspect in system.each("mightyAspects"):
        sheet.might(aspect.name("aspect"), aspect.name("level"))
    for secret in system.each("secrets"):
        sheet.secret(secret.name(), secret.text("description"), secret.text())
    might = system.name("might")
    level = might if might.lower() in MIGHT_LEVELS else ""
    sheet.might(might, level)
    for tag in system.each("tags"):
        _add_tag(sheet, sheet.data["tags"], tag)
    _add_statuses(sheet, system)
    for entry in system.each("limits"):
        _add_limit(sheet, entry)
    _add_threats(sheet, system)
    for feature in system.each("specialFeatures"):
        sheet.feature(feature.name(), feature.text("description"))
    return sheet


def journey(actor: Foreign) -> Imported:
    system = actor.at("system")
    sheet = Imported(Scene, actor.name(), system.text("description"))
    sheet.rating(None, system.names("journeyType"))
    for tag in system.each("tags"):
        _add_tag(sheet, sheet.data["tags"], tag)
    for each in system.each("vignettes"):
        sheet.threat(
            each.name(), each.text("description"), _consequence_texts(each.each("consequences"))
        )
    sheet.data["consequences"] += _consequence_texts(system.each("generalDangers"))
    return sheet


def _add_limit(sheet: Imported, entry: Foreign) -> None:
    name = entry.name()
    if not name:
        return
    tier = None
    if not entry.says("isImmunity"):
        tier = sheet.tier_of(entry, "max", name, DEFAULT_LIMIT)
    limit = sheet.limit(name, tier, entry.text("specialFeature"), progress=entry.says("isProgress"))
    sheet.progress(limit, entry.tier("current", f"the limit '{name}'"))


def _add_threats(sheet: Imported, system: Foreign) -> None:
    linked: dict[str, list[Foreign]] = defaultdict(list)
    for each in system.each("consequences"):
        linked[each.label("linkedThreatId")].append(each)
    general = linked.pop("", [])
    for threat in system.each("threats"):
        consequences = threat.texts("consequences")
        consequences += _consequence_texts(linked.pop(threat.label("id"), []))
        sheet.threat(threat.name(), threat.text("description"), consequences)
    for without_threat in linked.values():
        general += without_threat
    sheet.data["consequences"] += _consequence_texts(general)


def _consequence_texts(consequences: list[Foreign]) -> list[str]:
    texts = (tidy(each.text("description") or each.text()) for each in consequences)
    return [text for text in texts if text]


def _add_theme(sheet: Imported, name: str, source: Foreign) -> Data:
    tracks = {each: source.number(f"{each}Count") for each in TRACKS}
    level = source.name("might")
    themebook = source.name("themebook")
    theme = sheet.theme(name, level, source.text("quest"), themebook, **tracks)
    for special in source.each("specialImprovements"):
        sheet.special(theme, special, active=True)
    return theme


def _add_tags(sheet: Imported, theme: Data, source: Foreign, *, title_scratched: bool) -> None:
    if title_scratched:
        sheet.data["scratched"].append(theme["name"])
    for tag in source.each("powerTags"):
        # Every tag of a fellowship is single-use, so `singleUse` adds no information.
        if sheet.model is Fellowship:
            sheet.tag(theme["tags"], tag.name(), scratched=tag.says("scratched"))
        else:
            _add_tag(sheet, theme["tags"], tag)
    for tag in source.each("weaknessTags"):
        sheet.tag(theme["weaknesses"], tag.name())


def _add_tag(sheet: Imported, names: list[str], tag: Foreign) -> None:
    name = tag.name() or tag.name("")
    if tag.says("singleUse"):
        sheet.story(name, scratched=tag.says("scratched"), key="single_use")
    else:
        sheet.tag(names, name, scratched=tag.says("scratched"))


def _add_statuses(sheet: Imported, system: Foreign) -> None:
    for status in system.each("statuses"):
        name = status.name()
        if not name:
            continue
        of = f"the status '{name}'"
        boxes = [box.tier("", of) for box in status.each("markedBoxes")]
        marks = [box for box in boxes if box]
        tier: int | None = DEFAULT_TIER
        if marks or status.has("tier"):
            tier = status.tier("tier", of)
        if tier and not marks:
            marks = [tier]
        elif tier and tier != max(marks):
            sheet.keep("Tiers that differ from the marked boxes", name, str(tier))
        sheet.status(name, marks)
