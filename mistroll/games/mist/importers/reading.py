"""Reading of another tool's file. The format is detected from the content, not the file name."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mistroll.errors import Refusal
from mistroll.games.mist.importers import community, litm, litm_foundry, mist_engine
from mistroll.games.mist.importers.common import markup
from mistroll.games.mist.importers.common.document import is_json, is_toml, parse, read_text
from mistroll.games.mist.importers.common.foreign import ActorReading, Foreign
from mistroll.games.mist.importers.common.imported import Imported, TooLong
from mistroll.games.mist.importers.notes.explaining import ExplainedRow, explain
from mistroll.games.mist.importers.notes.reader import read_notes
from mistroll.games.mist.sheets.keys import JOURNEY_TYPES
from mistroll.games.mist.sheets.kinds import Fellowship, Hero, Scene
from mistroll.phrases import in_words
from mistroll.yamledit.text import SheetError

MOST_ACTORS = 2000

_TAG_TYPES = ("power_tag", "weakness_tag", "story_tag", "status_tag", "relationship_tag")
# The types of an adventure's items that become sheets of their own.
_SHEET_ITEMS = ("story_theme", "addon", "challenge-addon")
# The keys of an adventure that hold Foundry's maps, music and scripts, which are not imported.
_MEDIA_KEYS = ("scenes", "playlists", "macros", "combats")


class Source(NamedTuple):
    """The sheets of one file, with a message for each entry that was skipped or is doubtful."""

    sheets: list[Imported]
    remarks: list[str]
    skipped_lines: int = 0
    is_notes: bool = False  # The file is a page of notes, and not another tool's JSON or TOML.
    explained: Sequence[ExplainedRow] = ()


class Format(NamedTuple):
    markup: Callable[[str], str]
    readers: Mapping[str, Callable[[Foreign], Imported]]  # keyed by actor type


LITMV2 = Format(
    markup.of_litmv2,
    {
        "hero": litm.hero,
        "character": litm.hero,
        "fellowship": litm.fellowship,
        "story_theme": litm.story_theme,
        "challenge": litm.challenge,
        "addon": litm.add_on,
        "journey": litm.journey,
    },
)

LITM = Format(
    markup.of_litm,
    {"character": litm.hero, "hero": litm.hero, "challenge": litm.older_challenge},
)

MIST_ENGINE = Format(
    markup.of_mist_engine,
    {
        "character": mist_engine.hero,
        "litm-character": mist_engine.hero,
        "litm-fellowship-themecard": mist_engine.fellowship,
        "litm-npc": mist_engine.challenge,
        "challenge-addon": mist_engine.challenge,
        "litm-journey": mist_engine.journey,
    },
)

LITM_FOUNDRY = Format(
    markup.of_litm_foundry,
    {
        "hero": litm_foundry.hero,
        "fellowship": litm_foundry.fellowship,
        "challenge": litm_foundry.challenge,
        "challenge-addon": litm_foundry.challenge,
        "journey": litm_foundry.journey,
    },
)

COMMUNITY = Format(str, {"": community.challenge} | dict.fromkeys(JOURNEY_TYPES, community.journey))

STORY_THEME = Format(str, {"": community.story_theme})

PLAIN_CHALLENGE = Format(markup.of_mist_engine, {"": mist_engine.plain_challenge})

PLAIN_VIGNETTE = Format(markup.of_mist_engine, {"": mist_engine.plain_vignette})

TEMPLATE = Format(markup.of_litm_foundry_template, {"": litm_foundry.challenge})


SYSTEMS = {
    "litmv2": LITMV2,
    "litm": LITM,
    "mist-engine-fvtt": MIST_ENGINE,
    "legend-in-the-mist-foundry": LITM_FOUNDRY,
}


_FORMATS_HINT = (
    "Give a schema-in-the-mist challenge, or a Foundry VTT actor or adventure of the "
    f"{in_words(list(SYSTEMS), 'or')} system."
)


def read_import(source: Path | str, label: str, *, explains: bool = False) -> Source:
    """Read a file, or the text that stands for one."""
    try:
        if isinstance(source, Path):
            text, remarks = read_text(source)
            title = source.stem
        else:
            text = source
            remarks = []
            title = ""
        text = re.sub(r"\r\n?", "\n", text)
        if is_json(text) or is_toml(text):
            return _read_document(parse(text), label, remarks)
        notes = read_notes(text, title, lambda toml: _read_fenced(toml, label, remarks))
    except SheetError as error:
        raise Refusal(f"{label}:{error.line}: {error}") from None
    remarks += [f"{label}:{line}: {doubt}" for line, doubt in notes.doubts]
    explained = explain(notes, text, label) if explains else []
    return Source(notes.sheets, remarks, notes.skipped_lines, is_notes=True, explained=explained)


def _read_fenced(toml: str, label: str, remarks: list[str]) -> list[Imported]:
    source = _read_document(parse(toml), label, [])
    remarks += source.remarks
    return source.sheets


def _read_document(document: Any, label: str, remarks: list[str]) -> Source:
    root = Foreign(document, ActorReading())
    is_adventure = bool(root.raw("actors"))
    if is_adventure:
        actors = root.every("actors")
        actors += [item for item in root.every("items") if item.kind in _SHEET_ITEMS]
    else:
        actors = root.every()
    if len(actors) > MOST_ACTORS:
        raise Refusal(f"{label} has more than {MOST_ACTORS:,} actors. Split it.")
    cast = {actor.label("_id"): actor.label() for actor in actors if actor.label("_id")}
    sheets = list[Imported]()
    litmv2_sheets = list[Imported]()
    systems = [_system_of(actor) or _system_of(root) for actor in actors]
    for actor, system, format in zip(actors, systems, _formats_of(actors, systems), strict=True):
        kind = actor.label("type").lower()
        actor.drop("")
        if format and kind in format.readers:
            try:
                sheet = _read_actor(actor, format, cast)
            except Refusal as refusal:
                raise Refusal(f"{label}: in '{actor.label()[:60] or kind}', {refusal}") from None
            sheets.append(sheet)
            if format is LITMV2:
                litmv2_sheets.append(sheet)
        elif remark := _remark_on_skipping(actor, system, format):
            remarks.append(remark)
    if not sheets:
        raise Refusal(" ".join([f"{label} has nothing to import.", *remarks[:5], _FORMATS_HINT]))
    _share_fellowship(litmv2_sheets)
    if is_adventure:
        _add_rest_of_adventure(root, sheets, remarks)
    return Source(sheets, remarks)


def _remark_on_skipping(actor: Foreign, system: str, format: Format | None) -> str:
    """Return why an entry is not imported, or "" if it has no name and is no mapping."""
    name = actor.label()
    kind = actor.label("type").lower()
    if system and not format:
        return f"Skipped '{name}', which is of the system '{system}'."
    if kind or name:
        if format:
            return f"Skipped '{name}', whose type is '{kind}'."
        return f"Skipped '{name}', which is in no format that we know."
    if isinstance(actor.raw(), dict):
        return "Skipped an entry that has no name."
    return ""


def _read_actor(source: Foreign, format: Format, cast: Mapping[str, str]) -> Imported:
    actor = Foreign(source.raw(), ActorReading(format.markup, cast))
    reader = format.readers[actor.name("type").lower()]
    sheet = reader(actor)
    sheet.id = actor.label("_id")
    sheet.sweep(actor)
    return sheet


def _share_fellowship(sheets: list[Imported]) -> None:
    """Put heroes that name no fellowship in the world's only fellowship, as litmv2 does."""
    fellowships = [sheet for sheet in sheets if sheet.model is Fellowship]
    if len(fellowships) != 1:
        return
    for sheet in sheets:
        if sheet.model is Hero and not sheet.fellowship_id:
            sheet.fellowship_id = fellowships[0].id


def _add_rest_of_adventure(root: Foreign, sheets: list[Imported], remarks: list[str]) -> None:
    """Add a scene for content outside the actors, unless only the adventure's name is left."""
    root.drop(*_MEDIA_KEYS)
    rest = Imported(Scene, root.name() or "Adventure")
    try:
        rest.sweep(root)
    except TooLong:
        remarks.append("Skipped what belongs to no actor, which is too long for a sheet.")
        return
    if rest.remarks:
        sheets.append(rest)
    else:
        sheets[0].keep("The adventure's name", root.name())


def _system_of(actor: Foreign) -> str:
    return actor.label("_stats.systemId")


def _formats_of(actors: list[Foreign], systems: list[str]) -> list[Format | None]:
    """Return each actor's format. An empty actor is assumed to share another actor's format."""
    formats = []
    by_type: dict[str, Format] = {}
    for actor, system in zip(actors, systems, strict=True):
        format = SYSTEMS.get(system) if system else _format_by_keys(actor)
        formats.append(format)
        if format:
            for kind in format.readers:
                by_type.setdefault(kind, format)
    for index, actor in enumerate(actors):
        if not formats[index] and not systems[index] and actor.label():
            formats[index] = by_type.get(actor.label("type").lower())
    return formats


def _format_by_keys(actor: Foreign) -> Format | None:
    """Infer an actor's format from its keys, as other games also use `hero` and `challenge`."""
    kind = actor.kind
    if kind.startswith("litm-"):
        return MIST_ENGINE
    if kind in JOURNEY_TYPES:
        return COMMUNITY
    if kind:
        return _format_of_actor(actor, kind)
    return _format_of_plain_file(actor)


def _format_of_actor(actor: Foreign, kind: str) -> Format | None:
    system = actor.at("system")
    if _has_litm_foundry_keys(system):
        return LITM_FOUNDRY
    if system.has("threatsAndConsequences", "floatingTagsAndStatuses"):
        return MIST_ENGINE
    if system.has("mightyAspects", "ratingIncrease"):
        return LITM_FOUNDRY if kind.startswith("challenge") else MIST_ENGINE
    has_themes = _any_item_has(actor, "items", "system.powerTags", "system.theme.powerTags")
    if kind == "character":
        has_backpack = _any_item_has(actor, "items", "system.contents")
        return LITM if has_themes or has_backpack else None
    has_tags = isinstance(system.raw("tags"), str) and system.has("rating", "category")
    is_challenge = has_tags or _any_item_has(system, "limits", "label", "value")
    if kind == "challenge" and is_challenge and _is_older_litm_challenge(actor):
        return LITM
    if is_challenge or has_themes or _has_litmv2_keys(actor):
        return LITMV2
    return None


def _has_litm_foundry_keys(system: Foreign) -> bool:
    return (
        system.has("promiseCount", "relationshipTags", "titleTag", "journeyType", "generalDangers")
        or _any_item_has(system, "themes", "powerTags")
        or _any_item_has(system, "limits", "isImmunity", "current")
        or _any_item_has(system, "consequences", "linkedThreatId")
        or (system.has("role") and system.has("limits", "threats"))
    )


def _is_older_litm_challenge(actor: Foreign) -> bool:
    """Return whether a challenge has keys of the litm system, and none that litmv2 added."""
    system = actor.at("system")
    if system.has("specialFeatures", "might") or _any_item_has(system, "limits", "label"):
        return False
    return (
        system.has("special", "note")
        or _any_item_has(system, "limits", "name")
        or any(item.kind == "threat" for item in actor.every("items"))
    )


def _has_litmv2_keys(actor: Foreign) -> bool:
    system = actor.at("system")
    if system.has("promise", "mof", "fellowshipId", "generalConsequences", "ratingBonus"):
        return True
    item_keys = ("system.themebook", "system.quest.tracks", "system.consequences")
    if _any_item_has(actor, "items", *item_keys):
        return True
    for holder in (actor, *actor.every("items")):
        if any(effect.kind in _TAG_TYPES for effect in holder.every("effects")):
            return True
    return False


def _format_of_plain_file(file: Foreign) -> Format | None:
    if file.label("title_tag"):
        return STORY_THEME
    if not file.label():
        is_vignette = file.label("title") and file.every("entries")
        return PLAIN_VIGNETTE if is_vignette else None
    if file.has("mightyAspects"):
        return TEMPLATE
    if file.has("roles", "tags_and_statuses", "mights", "general_consequences"):
        return COMMUNITY
    if _any_item_has(file, "limits", "level", "is_immune", "is_progress"):
        return COMMUNITY
    if file.has("rating", "role", "limits", "threats", "special_features", "specialFeatures"):
        return _format_of_plain_challenge(file)
    if _any_item_has(file, "statuses", "tier") or _any_item_has(file, "tags", "singleUse"):
        return TEMPLATE
    is_bare = set(file.raw()) <= {"name", "description", "meta", "secrets", "$schema"}
    if is_bare and file.has("description", "meta", "secrets"):
        return COMMUNITY
    return None


def _format_of_plain_challenge(file: Foreign) -> Format:
    """Choose among the three formats that have a challenge's keys at the top level."""
    limits_are_mapping = isinstance(file.raw("limits"), dict)
    has_bare_tags = any(tag.label("") for tag in file.every("tags"))
    if (
        file.has("text")
        or (limits_are_mapping and not _any_item_has(file, "limits", "name"))
        or _any_item_has(file, "threats", "text")
        or _any_item_has(file, "special_features", "text")
        or (has_bare_tags and not file.has("description"))
    ):
        return PLAIN_CHALLENGE
    if file.has("role", "tags", "statuses", "specialFeatures"):
        return TEMPLATE
    if _any_item_has(file, "limits", "max", "isImmunity"):
        return TEMPLATE
    return COMMUNITY


def _any_item_has(holder: Foreign, path: str, *keys: str) -> bool:
    """Return whether any item of the list at `path` has one of the keys."""
    return any(each.has(*keys) for each in holder.every(path))
