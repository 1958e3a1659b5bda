"""The commands that show, start and end a scene, and that add and drop its members."""

from typing import Annotated, Unpack

from mistroll.dice import evaluation, notation
from mistroll.dice.size import size_of
from mistroll.dice.source import Dice
from mistroll.engine.command import Permission, command
from mistroll.engine.declaration import WATCH
from mistroll.engine.transaction import expect
from mistroll.errors import UsageError
from mistroll.features.sheets.filling import SceneFoes, SceneHeroes
from mistroll.games.mist.common.loading import MistCommands
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.scene import views
from mistroll.games.mist.scene.changes import (
    Setting,
    begin,
    current_board,
    finish,
    named_by_role,
    new_scene,
    outcome,
    prepared_scene,
    running_members,
    warn_of_name,
)
from mistroll.games.mist.scene.rules import Board, SceneResult
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.requests import Argument, Option, Players, Seed, Texts
from mistroll.model.results import Result
from mistroll.model.story import left_out

MOST_COPIES = 100


class SceneCommands(MistCommands):
    """Scenes of Legend in the Mist."""

    _word = "scene"

    @command(
        name="", view=views.BoardView[Board](), extras=[WATCH], seat=Permission("read", "players")
    )
    def board(self, *, players: Players = False) -> Board:
        """Show the board. Also 'b'; see 'scene --help' to start a scene.

        It shows who has waited longest, everyone's statuses and limits, and the pending Threats.

        mistroll scene
        """
        return current_board(self._loader, players)

    @command(saves=True, view=views.StartView(), recap=views.tell_start)
    def start(
        self,
        name: Annotated[
            str, Argument("NAME", "A scene's sheet, or the name of a new one.", complete="scene")
        ],
        *,
        seed: Seed = None,
        **setting: Unpack[Setting],
    ) -> Result[SceneResult]:
        """Start a prepared scene, or a new one.

        With no heroes named, they are the last scene's, or else the defaults. The flags repeat.

        mistroll scene start Ambush -H wren -H halvard -c mire-hound -t -fog
        """
        members = prepared_scene(self._transaction, name)
        prepared = True
        if members is None:
            warn_of_name(self._transaction, name)
            members = new_scene(self._transaction, name)
            prepared = False
        state = begin(members, setting)
        result = outcome(members, state)
        return result._replace(facts=result.facts | {"prepared": prepared})

    @command(saves=True, view=views.MovingView("join"), recap=views.tell_arrivals)
    def add(
        self,
        sheets: Annotated[
            Texts, Argument("SHEET...", "Heroes or challenges.", complete="any-hero any-challenge")
        ] = (),
        *,
        heroes: SceneHeroes = (),
        challenges: SceneFoes = (),
        count: Annotated[
            int | str | None, Option("--count N", "Bring in N numbered copies. N may be dice.")
        ] = None,
        ally: Annotated[bool, Option("--ally", "The challenge is on the heroes' side.")] = False,
        hidden: Annotated[bool, Option("--hidden", "Players do not see the challenge.")] = False,
        seed: Seed = None,
    ) -> Result[SceneResult]:
        """Bring someone into the scene.

        A template comes as a numbered copy, and a foe that is named twice as two.

        mistroll scene add mire-hound --count 2
        mistroll scene add mire-hound --count 1d4+1 --hidden
        """
        if not (sheets or heroes or challenges):
            raise UsageError("scene add needs a SHEET. 'mistroll list' names them.")
        transaction = self._transaction
        members = running_members(transaction)
        members.hides = hidden
        side = "allies" if ally else "challenges"
        number = None
        if count is not None:
            number = _number_of_copies(str(count), transaction.dice)
        joining: list[tuple[MistSheet, str]] = []
        for typed in sheets:
            sheet = expect(transaction.newcomer(typed), MistSheet)
            if isinstance(sheet, Hero) and not ally:
                joining.append((sheet, "heroes"))
            else:
                joining.append((sheet, side))
        joining += named_by_role(transaction, heroes, challenges, side)
        members.add_all(joining, number)
        result = outcome(members, MistState(transaction.state))
        return result._replace(read_only=not members.moved, doubts=members.slips)

    @command(saves=True, view=views.MovingView("leave"), recap=left_out)
    def drop(
        self,
        sheets: Annotated[Texts, Argument("SHEET...", "Heroes or challenges.", complete="member")],
    ) -> Result[SceneResult]:
        """Take someone out of the scene.

        mistroll scene drop market-guard
        """
        members = running_members(self._transaction)
        state = MistState(self._transaction.state)
        for typed in sheets:
            for sheet_id in members.drop(typed):
                state.set_threat(sheet_id, None)
        return outcome(members, state)

    @command(saves=True, view=views.EndView(), recap=views.tell_end)
    def end(
        self,
        *,
        tidy: Annotated[bool, Option("--tidy", "Remove the copies that this scene made.")] = False,
        reset: Annotated[
            bool, Option("--reset", "Reset the foes and the scene, as 'mark' does.")
        ] = False,
    ) -> Result[SceneResult]:
        """End the scene: Threats and Power lapse.

        mistroll scene end --tidy
        """
        return finish(self._transaction, removes_copies=tidy, resets=reset)


def _number_of_copies(typed: str, dice: Dice) -> int:
    term = notation.read(typed)[0]
    size_of(term)  # This refuses notation that is too large to roll.
    number = evaluation.roll(term, dice).facts()["total"]
    if not 1 <= number <= MOST_COPIES:
        raise UsageError(f"--count goes from 1 to {MOST_COPIES}, not {number}.")
    return number
