"""Starting, changing and ending a scene. The scene and camp commands share this code."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Annotated, TypedDict

from mistroll.engine.follow_ups import command_line
from mistroll.engine.transaction import Transaction, expect
from mistroll.errors import FollowUp, Refusal
from mistroll.features.proposals.waiting import Waiting
from mistroll.features.sheets import creation
from mistroll.features.sheets.filling import (
    ClockFlags,
    Filling,
    SceneFoes,
    SceneHeroes,
    ThreatFlags,
    filled,
)
from mistroll.games.mist.common import loading
from mistroll.games.mist.common.loading import Loader, no_scene
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.scene import history
from mistroll.games.mist.scene.members import Members, numbered_copy
from mistroll.games.mist.scene.rules import Board, SceneResult, board
from mistroll.games.mist.sheets.kinds import Hero, Scene
from mistroll.games.mist.sheets.mentions import SCENE, sheets_called
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.model.requests import Option, Texts
from mistroll.model.results import Result
from mistroll.model.sheet import Sheet
from mistroll.names import fold, near_misses, tidy, too_many
from mistroll.phrases import in_words
from mistroll.storage.paths import SUFFIXES, real_path

LAST_HEROES = "last_heroes"


class Setting(TypedDict, total=False):
    """The members, tags, statuses, Threats and clocks to add to a scene as it starts."""

    heroes: SceneHeroes
    challenges: SceneFoes
    tags: Annotated[Texts, Option("--tag -t NAME", "A tag: +NAME helps the heroes, -NAME hinders.")]
    statuses: Annotated[Texts, Option("--status -s NAME-TIER", "A status, signed in the same way.")]
    threats: ThreatFlags
    clocks: ClockFlags


def current_board(loader: Loader, players: bool) -> Result[Board]:
    """Return the board, with the proposals that are waiting."""
    proposals = list(Waiting(loader.transaction).by_hero.values())
    return Result(board(loader.stage, loader.state, players) | {"proposals": proposals})


def running_members(transaction: Transaction) -> Members:
    now = loading.load(transaction)
    scene = loading.running(transaction)
    if now is None or scene is None:
        raise no_scene()
    return Members(transaction, now.scene, scene["copies"])


def prepared_scene(transaction: Transaction, typed: str) -> Members | None:
    _check_no_scene_running(transaction)
    finder = transaction.sheets.finder
    if typed.lower().endswith(SUFFIXES):
        found = [transaction.sheet(typed)]
    else:
        found = _scenes_called(transaction, typed, finder.sheets_among(finder.own))
        whole = [path for path in finder.examples if fold(path.stem) == fold(typed)]
        found = found or _scenes_called(transaction, typed, finder.in_libraries(typed) or whole)
    if found[1:]:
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
    others = (first.with_stem(f"{first.stem}-scene{n or ''}") for n in count())
    taken = transaction.sheets.finder.own_names
    path = next(
        real_path(each)
        for each in chain([first], others)
        if fold(each.stem) not in taken and not transaction.sheets.exists(each)
    )
    transaction.sheets.put(path, creation.fresh(Scene, tidy(name), Filling()))
    return Members(transaction, expect(transaction.at(path, "scene"), Scene), {})


def begin(members: Members, setting: Setting) -> MistState:
    """Add the members and the setting to the scene, and return the scene's initial state."""
    transaction = members.transaction
    members.copy_templates()
    add_by_role(members, setting["heroes"], setting["challenges"], None)
    if not members.draft.now(members.scene).data["heroes"]:
        for hero in usual_heroes(transaction):
            members.add(hero, "heroes")
    filling = Filling(
        tags=setting["tags"],
        statuses=setting["statuses"],
        threats=setting["threats"],
        clocks=setting["clocks"],
    )
    for entry, value in filled(members.scene, filling)[1]:
        members.draft.set(members.scene, entry, value, f"{entry[1]}: added")
    for foe in (each for each in members.stage().foes if each.overcome):
        fresh = command_line(
            FollowUp("mark", foe.handle, reset=True)
            if history.reset_revives(transaction, foe)
            else FollowUp("mark", foe.handle, clear_statuses=True)
        )
        transaction.warnings.append(f"{foe.name} is overcome already. For a fresh one:\n  {fresh}")
    state = MistState(transaction.state)
    state.forget_rolls()
    return state


def finish(
    transaction: Transaction, removes_copies: bool, resets: bool = False
) -> Result[SceneResult]:
    scene = loading.running(transaction)
    state = MistState(transaction.state)
    if scene is None:
        raise no_scene()
    state.lapse()
    try:
        members = running_members(transaction)
    except Refusal:
        transaction.warnings.append(f"{scene['sheet']} cannot be read, so nothing was tidied.")
        facts = _with_files(transaction, board(None, state), [])
        return Result(facts, state={**state.changes, SCENE: None})
    last = members.stage()
    closing = board(last, state) | {"camp": MistState(transaction.state).stay}
    if removes_copies:
        members.remove_copies()
    if resets:
        played = (*last.foes, *last.allies, last.scene)
        history.reset(transaction, members.draft, [e for e in played if transaction.has(e.id)])
    changes = {**state.changes, SCENE: None, LAST_HEROES: [hero.id for hero in last.heroes] or None}
    facts = _with_files(transaction, closing, [])
    notes = []
    offers = []
    if facts["camp"]:
        offers = recoveries([(hero, _fellowship(transaction, hero)) for hero in last.heroes])
        notes = ["Each hero may recover one fellowship or relationship tag."] if offers else []
    else:
        for hero, tags in history.picked_up(transaction, last.heroes):
            notes.append(f"{hero.name} picked up {in_words(tags)} in this scene.")
            offers.append(FollowUp("mark", hero.handle, remove=tags))
    return Result(
        facts, members.draft.changes, changes, notes=notes, follow_ups=offers, offers_all=True
    )


def outcome(members: Members, state: MistState) -> Result[SceneResult]:
    now = members.stage()
    was = loading.running(members.transaction)
    running = {**(was or {}), "sheet": members.scene.id, "copies": members.copies}
    return Result(
        _with_files(members.transaction, board(now, state), members.moved),
        members.draft.changes,
        {**state.changes, SCENE: running},
        notes=[] if now.heroes else ["No hero is in it yet. 'mistroll scene add' brings some in."],
        follow_ups=[] if now.heroes else [FollowUp("list")],
    )


def _fellowship(transaction: Transaction, hero: Hero) -> MistSheet | None:
    """Return the hero's fellowship. If its sheet is broken, only warn, so the camp can end."""
    try:
        return Loader(transaction).fellowship(hero)
    except Refusal as refusal:
        transaction.warnings.append(str(refusal))
        return None


def _with_files(transaction: Transaction, facts: Board, members: list[str]) -> SceneResult:
    writes = transaction.sheets.writes()
    label = transaction.paths.label
    return {
        **facts,
        "written": [label(each.path) for each in writes if each.old is None],
        "removed": [label(each.path) for each in writes if each.new is None],
        "members": members,
        "prepared": True,
    }


def add_by_role(
    members: Members, heroes: Texts, challenges: Texts, count: int | None, side: str = "challenges"
) -> None:
    for typed in heroes:
        members.add(expect(members.transaction.sheet(typed, "hero"), Hero), "heroes")
    for typed in challenges:
        foe = expect(members.transaction.newcomer(typed, "challenge"), MistSheet)
        members.add(foe, side, count)


def usual_heroes(transaction: Transaction) -> list[Hero]:
    """Return the heroes of the last scene, or else the default heroes."""
    ids = transaction.state.get(LAST_HEROES, list[str]) or []
    sheets = [transaction.recall(each, "hero") for each in ids if transaction.has(each)] or [
        sheet for role in ("hero", "with") for sheet in transaction.defaults(role, "mist")
    ]
    return [sheet for sheet in sheets if isinstance(sheet, Hero)]


def _check_no_scene_running(transaction: Transaction) -> None:
    if now := loading.load(transaction):
        ending = FollowUp("camp end" if MistState(transaction.state).stay else "scene end")
        raise Refusal(f"{now.scene.name} is still running. End it first:", follow_ups=[ending])


def _scenes_called(
    transaction: Transaction, typed: str, paths: Sequence[Path], needed: bool = True
) -> list[Sheet]:
    """Return the scenes among `paths` that match `typed`.

    A broken sheet is skipped, unless `needed` is true and the file has exactly that name.
    """
    scenes: list[MistSheet] = []
    for path in map(real_path, paths):
        ignored = () if needed and fold(path.stem) == fold(typed) else (Refusal,)
        with suppress(*ignored):
            with transaction.sheets.naming_file(path):
                model = transaction.sheets.reading(path).model
            if issubclass(model, Scene):
                # This is no use of the sheet yet, so the names that it hides stay visible.
                scenes.append(expect(transaction.sheets.sheet(path, ""), Scene))
    whole = [scene for scene in scenes if fold(scene.origin.stem) == fold(typed)]
    return [*(whole or sheets_called(typed, scenes))]


def recoveries(parties: Sequence[tuple[Hero, MistSheet | None]]) -> list[FollowUp]:
    """Return a follow-up for each hero that recovers one relationship or fellowship tag."""
    offered: list[Tag] = []
    for hero, fellowship in parties:
        tags = [*hero.tags, *(fellowship.tags if fellowship else ())]
        shared = [t for t in tags if t.scratched and t.kind in ("relationship", "fellowship")]
        offered += [tag for tag in shared if tag not in offered][:1]
    return [FollowUp("mark", tag.sheet.handle, recover=tag.name) for tag in offered]
