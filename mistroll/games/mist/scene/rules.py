"""The board, which sums up the scene and each member, and the scene after a merge of two clones."""

from typing import Any, TypedDict

from mistroll.games.mist.common.due import due_for, still_open
from mistroll.games.mist.common.stage import Stage
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.kinds import Hero, Scene
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.games.mist.sheets.statuses import sign_for
from mistroll.model.annotations import Later
from mistroll.model.results import Report


class Held(TypedDict):
    """A sheet's statuses and limits as `show` reports them, and its tags with their signs."""

    statuses: dict[str, dict[str, Any]]
    limits: dict[str, dict[str, Any]]
    signed_tags: list[str]


class Threatening(TypedDict):
    threat: str | None
    aimed_at: str | None


class Member(Held):
    name: str
    handle: str
    overcome: bool


class BoardHero(Member):
    power_left: int
    due: list[int]
    unmet: Later[list[int]]  # the part of `due` that came due since the hero last took one
    activities: list[str]  # empty outside a camp


class BoardFoe(Member, Threatening):
    weaknesses: list[str]
    features: Later[list[str]]


class Board(Report, Held, Threatening):
    scene: str | None
    camp: str | None  # "night" or the length of a sojourn; None outside a camp
    spotlight: list[str]
    tags: list[str]
    heroes: list[BoardHero]
    challenges: list[BoardFoe]
    allies: Later[list[BoardFoe]]
    proposals: Later[list[Any]]  # filled in only by the commands that show the board


class SceneResult(Board):
    """The board after a command, the files written or removed, and who joined or left."""

    written: list[str]
    removed: list[str]
    members: list[str]
    prepared: bool  # whether the scene's sheet existed before the command


def board(stage: Stage | None, state: MistState, players: bool = False) -> Board:
    """Return the board. With `players`, omit the foes' weaknesses and their limits' details."""
    if stage is None:
        return {
            **Held(statuses={}, limits={}, signed_tags=[]),
            **Threatening(threat=None, aimed_at=None),
            **Report(),
            "scene": None,
            "camp": None,
            "spotlight": [],
            "tags": [],
            "heroes": [],
            "challenges": [],
            "allies": [],
            "proposals": [],
        }
    return {
        **Report(),
        "scene": stage.scene.name,
        "camp": state.stay,
        "spotlight": [hero.name for hero in stage.spotlight(state)],
        "tags": [tag.name for tag in stage.scene.tags if not tag.scratched],
        **_held_by(stage.scene),
        **_pending_threat(stage, state, stage.scene),
        "heroes": [_board_hero(state, hero) for hero in stage.heroes],
        "challenges": [_board_foe(stage, state, foe, players=players) for foe in stage.foes],
        "allies": [_board_foe(stage, state, ally, players=players) for ally in stage.allies],
        "proposals": [],
    }


def merged_scene(current: Any, old: Any, new: Any) -> Any:
    """Apply one clone's change from `old` to `new`, and keep the other clone's new copies."""
    if not _is_scene(old):
        return new
    if not _is_scene(current) or current["sheet"] != old["sheet"]:
        return current  # The scene that was changed has ended.
    if not _is_scene(new):
        return new
    theirs = {copy: name for copy, name in current["copies"].items() if copy not in old["copies"]}
    return new | {"copies": theirs | new["copies"]}


def _board_hero(state: MistState, hero: Hero) -> BoardHero:
    pool = state.for_effects(hero.id) or state.for_lessening(hero.id)
    return {
        **_board_member(hero, only_story=True),
        "power_left": pool["power"] if pool else 0,
        "activities": state.activities(hero.id),
        "due": [each["number"] for each in due_for(state, hero.id)],
        "unmet": [each["number"] for each in still_open(state, hero.id)],
    }


def _board_foe(stage: Stage, state: MistState, foe: MistSheet, *, players: bool) -> BoardFoe:
    member = _board_member(foe)
    if players:
        for limit in member["limits"].values():
            del limit["max"], limit["by"], limit["on_max"]
        weaknesses = []
        features = []
    else:
        weaknesses = [tag.name for tag in foe.tags if tag.kind == "weakness"]
        features = foe.offers("features")
    threatening = _pending_threat(stage, state, foe)
    return {**member, **threatening, "weaknesses": weaknesses, "features": features}


def _board_member(sheet: MistSheet, *, only_story: bool = False) -> Member:
    held = _held_by(sheet, only_story=only_story)
    return {"name": sheet.name, "handle": sheet.handle, "overcome": sheet.overcome, **held}


def _held_by(sheet: MistSheet, *, only_story: bool = False) -> Held:
    summary = sheet.summary()
    tags = [tag for tag in sheet.tags if not tag.scratched]
    if only_story:
        tags = [tag for tag in tags if tag.kind == "story"]
    elif not isinstance(sheet, Scene):
        # The board lists a foe's weaknesses separately.
        tags = [tag for tag in tags if tag.kind != "weakness"]
    return {
        "statuses": summary["statuses"],
        "limits": summary["limits"],
        "signed_tags": [_signed_name(tag) for tag in tags],
    }


def _signed_name(tag: Tag) -> str:
    if tag.good is None:
        return tag.name
    return sign_for(tag.good) + tag.name


def _pending_threat(stage: Stage, state: MistState, sheet: MistSheet) -> Threatening:
    threat = None if sheet.overcome else state.threat(sheet.id)
    if not threat:
        return {"threat": None, "aimed_at": None}
    targets = (hero.name for hero in stage.heroes if hero.id == state.aim(sheet.id))
    return {"threat": threat["name"], "aimed_at": next(targets, None)}


def _is_scene(value: Any) -> bool:
    return isinstance(value, dict) and "sheet" in value and isinstance(value.get("copies"), dict)
