"""Starting, changing and ending a scene. The scene and camp commands share this code."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Annotated, cast

from mistroll.catalog import for_players, secrets_now
from mistroll.engine.follow_ups import command_line
from mistroll.engine.transaction import Transaction, expect
from mistroll.errors import FollowUp, Refusal
from mistroll.features.sheets import creation
from mistroll.features.sheets.filling import (
    ClockFlags,
    Filling,
    SceneFoes,
    SceneHeroes,
    ThreatFlags,
    filled,
)
from mistroll.features.sheets.inspection import keep_warnings_private
from mistroll.games.mist.common import loading
from mistroll.games.mist.common.loading import Loader, no_scene
from mistroll.games.mist.common.stage import Stage
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.scene import history
from mistroll.games.mist.scene.members import Members, numbered_copy
from mistroll.games.mist.scene.proposals import waiting_now
from mistroll.games.mist.scene.rules import Board, SceneResult, board
from mistroll.games.mist.sheets.kinds import Hero, Scene
from mistroll.games.mist.sheets.mentions import SCENE, sheets_called
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.model.annotations import NEW_STATUSES, NEW_TAGS
from mistroll.model.requests import Answering, Option, Texts
from mistroll.model.results import Result
from mistroll.model.sheet import Sheet
from mistroll.names import fold, near_misses, tidy, too_many
from mistroll.phrases import in_words
from mistroll.storage.paths import SUFFIXES, real_path

LAST_HEROES = "last_heroes"


class Setting(Answering, total=False):
    """The members, tags, statuses, Threats and clocks to add to a scene as it starts."""

    heroes: SceneHeroes
    challenges: SceneFoes
    tags: Annotated[
        Texts, Option("--tag -t NAME", "A tag: +NAME helps the heroes, -NAME hinders."), NEW_TAGS
    ]
    statuses: Annotated[
        Texts, Option("--status -s NAME-TIER", "A status, signed in the same way."), NEW_STATUSES
    ]
    threats: ThreatFlags
    clocks: ClockFlags


def current_board(loader: Loader, players: bool) -> Board:
    """Return the board, with the proposals that are waiting."""
    transaction = loader.transaction
    proposals = waiting_now(transaction)
    result = Result(board(loader.stage, loader.state, players) | {"proposals": proposals})
    if not players:
        return cast(Board, transaction.report(result))
    secrets = secrets_now(transaction)
    keep_warnings_private(transaction, secrets)
    return cast(Board, for_players(transaction.report(result), secrets))


def running_members(transaction: Transaction) -> Members:
    now = loading.load(transaction)
    scene = loading.running(transaction)
    if now is None or scene is None:
        raise no_scene()
    return Members(transaction, now.scene, scene["copies"])


def prepared_scene(transaction: Transaction, typed: str) -> Members | None:
    """Return the members of the scene that `typed` names, or None if there is no such sheet."""
    _check_no_scene_running(transaction)
    found = _find_scenes(transaction, typed)
    if len(found) > 1:
        raise too_many(typed, (each.handle for each in found))
    if not found:
        return None
    scene = expect(transaction.recall(found[0].id), Scene)
    if not scene.template:
        return Members(transaction, scene, {})
    copy = expect(numbered_copy(transaction, scene), Scene)
    return Members(transaction, copy, {copy.id: None})


def warn_of_name(transaction: Transaction, typed: str) -> None:
    """Warn if a new scene's name may be a misspelling of a prepared scene's name."""
    files = transaction.sheets.finder.own_names
    for name in near_misses(typed, files):
        for scene in _scenes_called(transaction, name, files[name], needed=False):
            transaction.warnings.append(
                f"'{typed}' is a new scene. If you meant {scene.name}, undo this."
            )


def new_scene(transaction: Transaction, name: str) -> Members:
    _check_no_scene_running(transaction)
    first = creation.folder_for(transaction, None) / creation.file_name(name)
    path = _free_path(transaction, first)
    transaction.sheets.put(path, creation.fresh(Scene, tidy(name), Filling()))
    return Members(transaction, expect(transaction.at(path, "scene"), Scene), {})


def begin(members: Members, setting: Setting) -> MistState:
    """Add the members and the setting to the scene, and return the scene's initial state."""
    transaction = members.transaction
    members.copy_listed()
    joining = named_by_role(transaction, setting["heroes"], setting["challenges"])
    members.add_all(joining, count=None)
    if not members.draft.now(members.scene).data["heroes"]:
        for hero in usual_heroes(transaction):
            members.add(hero, "heroes")
    filling = Filling(
        tags=setting["tags"],
        statuses=setting["statuses"],
        threats=setting["threats"],
        clocks=setting["clocks"],
    )
    _, edits = filled(members.scene, filling)
    for entry, value in edits:
        members.draft.set(members.scene, entry, value, f"{entry[1]}: added")
    for foe in members.stage().foes:
        if foe.overcome:
            _warn_of_overcome_foe(transaction, foe)
    state = MistState(transaction.state)
    state.forget_rolls()
    return state


def named_by_role(
    transaction: Transaction, heroes: Texts, challenges: Texts, side: str = "challenges"
) -> list[tuple[MistSheet, str]]:
    """Return each named sheet, with the key of the scene's list that it joins."""
    joining: list[tuple[MistSheet, str]] = []
    for typed in heroes:
        hero = expect(transaction.sheet(typed, "hero"), Hero)
        joining.append((hero, "heroes"))
    for typed in challenges:
        foe = expect(transaction.newcomer(typed, "challenge"), MistSheet)
        joining.append((foe, side))
    return joining


def usual_heroes(transaction: Transaction) -> list[Hero]:
    """Return the heroes of the last scene, or else the default heroes."""
    ids = transaction.state.get(LAST_HEROES, list[str]) or []
    sheets = [transaction.recall(each, "hero") for each in ids if transaction.has(each)]
    if not sheets:
        for role in ("hero", "with"):
            sheets += transaction.defaults(role, "mist")
    return [sheet for sheet in sheets if isinstance(sheet, Hero)]


def outcome(members: Members, state: MistState) -> Result[SceneResult]:
    """Return the result of a command that starts a scene or changes its members."""
    now = members.stage()
    was = loading.running(members.transaction)
    running = {**(was or {}), "sheet": members.scene.id, "copies": members.copies}
    notes = []
    follow_ups = []
    if not now.heroes:
        notes.append("No hero is in it yet. 'mistroll scene add' brings some in.")
        follow_ups.append(FollowUp("list"))
    return Result(
        _with_files(members.transaction, board(now, state), members.moved),
        changes=members.draft.changes,
        state={**state.changes, SCENE: running},
        notes=notes,
        follow_ups=follow_ups,
    )


def finish(
    transaction: Transaction, removes_copies: bool, resets: bool = False
) -> Result[SceneResult]:
    """End the running scene or camp, and return its last board."""
    scene = loading.running(transaction)
    state = MistState(transaction.state)
    if scene is None:
        raise no_scene()
    state.lapse()
    try:
        members = running_members(transaction)
    except Refusal:
        transaction.warnings.append(f"{scene['sheet']} cannot be read, so nothing was tidied.")
        facts = _with_files(transaction, board(None, state), moved=[])
        return Result(facts, state={**state.changes, SCENE: None})
    last = members.stage()
    closing = board(last, state) | {"camp": MistState(transaction.state).stay}
    if removes_copies:
        members.remove_copies()
    if resets:
        played = (*last.foes, *last.allies, last.scene)
        remaining = [sheet for sheet in played if transaction.has(sheet.id)]
        history.reset(transaction, members.draft, remaining)
    hero_ids = [hero.id for hero in last.heroes]
    state_changes = {**state.changes, SCENE: None, LAST_HEROES: hero_ids or None}
    facts = _with_files(transaction, closing, moved=[])
    if facts["camp"]:
        notes, offers = _offers_after_camp(transaction, last)
    else:
        notes, offers = _offers_after_scene(transaction, last)
    return Result(
        facts,
        changes=members.draft.changes,
        state=state_changes,
        notes=notes,
        follow_ups=offers,
        offers_all=True,
    )


def _check_no_scene_running(transaction: Transaction) -> None:
    if now := loading.load(transaction):
        is_camp = MistState(transaction.state).stay
        ending = FollowUp("camp end" if is_camp else "scene end")
        raise Refusal(f"{now.scene.name} is still running. End it first:", follow_ups=[ending])


def _find_scenes(transaction: Transaction, typed: str) -> list[Sheet]:
    """Return the matching scenes of the campaign, or else of the libraries or the examples."""
    if typed.lower().endswith(SUFFIXES):
        return [transaction.sheet(typed)]
    finder = transaction.sheets.finder
    if own := _scenes_called(transaction, typed, finder.sheets_among(finder.own)):
        return own
    examples = [path for path in finder.examples if fold(path.stem) == fold(typed)]
    return _scenes_called(transaction, typed, finder.in_libraries(typed) or examples)


def _scenes_called(
    transaction: Transaction, typed: str, paths: Sequence[Path], *, needed: bool = True
) -> list[Sheet]:
    """Return the scenes among `paths` that match `typed`.

    A broken sheet is skipped, unless `needed` is true and the file has exactly that name.
    """
    scenes: list[MistSheet] = []
    for path in map(real_path, paths):
        try:
            with transaction.sheets.naming_file(path):
                model = transaction.sheets.reading(path).model
            if issubclass(model, Scene):
                # This is no use of the sheet yet, so the names that it hides stay visible.
                scenes.append(expect(transaction.sheets.sheet(path, ""), Scene))
        except Refusal:
            if needed and fold(path.stem) == fold(typed):
                raise
    exact = [scene for scene in scenes if fold(scene.origin.stem) == fold(typed)]
    return list(exact or sheets_called(typed, scenes))


def _free_path(transaction: Transaction, first: Path) -> Path:
    """Return the first path for a new scene whose name no other sheet has."""
    taken = transaction.sheets.finder.own_names

    def is_free(path: Path) -> bool:
        return fold(path.stem) not in taken and not transaction.sheets.exists(path)

    return real_path(next(filter(is_free, _candidate_paths(first))))


def _candidate_paths(first: Path) -> Iterator[Path]:
    """Yield `mill.yaml`, `mill-scene.yaml`, `mill-scene1.yaml` and so on."""
    yield first
    yield first.with_stem(f"{first.stem}-scene")
    for number in count(1):
        yield first.with_stem(f"{first.stem}-scene{number}")


def _warn_of_overcome_foe(transaction: Transaction, foe: MistSheet) -> None:
    if history.reset_revives(transaction, foe):
        remedy = FollowUp("mark", foe.handle, reset=True)
    else:
        remedy = FollowUp("mark", foe.handle, clear_statuses=True)
    warning = f"{foe.name} is overcome already. For a fresh one:\n  {command_line(remedy)}"
    transaction.warnings.append(warning)


def _offers_after_scene(transaction: Transaction, stage: Stage) -> tuple[list[str], list[FollowUp]]:
    """Return notes and follow-ups about removing the story tags that the heroes picked up."""
    notes = []
    offers = []
    for hero, tags in history.picked_up(transaction, stage.heroes):
        notes.append(f"{hero.name} picked up {in_words(tags)} in this scene.")
        offers.append(FollowUp("mark", hero.handle, remove=tags))
    return notes, offers


def _offers_after_camp(transaction: Transaction, stage: Stage) -> tuple[list[str], list[FollowUp]]:
    """Return notes, and for each hero a follow-up to recover a relationship or fellowship tag."""
    offered: list[Tag] = []
    for hero in stage.heroes:
        tags = list(hero.tags)
        if fellowship := _fellowship_if_readable(transaction, hero):
            tags += fellowship.tags
        for tag in tags:
            if tag.scratched and tag.kind in ("relationship", "fellowship") and tag not in offered:
                offered.append(tag)
                break
    if not offered:
        return [], []
    offers = [FollowUp("mark", tag.sheet.handle, recover=tag.name) for tag in offered]
    return ["Each hero may recover one fellowship or relationship tag."], offers


def _fellowship_if_readable(transaction: Transaction, hero: Hero) -> MistSheet | None:
    """Return the hero's fellowship. If its sheet is broken, only warn, so the camp can end."""
    try:
        return Loader(transaction).fellowship(hero)
    except Refusal as refusal:
        transaction.warnings.append(str(refusal))
        return None


def _with_files(transaction: Transaction, facts: Board, moved: list[str]) -> SceneResult:
    writes = transaction.sheets.writes()
    label = transaction.paths.label
    return {
        **facts,
        "written": [label(each.path) for each in writes if each.old is None],
        "removed": [label(each.path) for each in writes if each.new is None],
        "members": moved,
        "prepared": True,
    }
