"""The commands of a camp, which is a scene that always starts from a new sheet."""

from typing import Annotated, Unpack

from mistroll.engine.command import Permission, command
from mistroll.engine.declaration import WATCH
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.games.mist.camp import rules, views
from mistroll.games.mist.camp.rules import ActivityResult
from mistroll.games.mist.common.loading import MistCommands
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.requests import Sojourn
from mistroll.games.mist.scene.changes import (
    Setting,
    begin,
    current_board,
    finish,
    new_scene,
    outcome,
)
from mistroll.games.mist.scene.rules import Board, SceneResult
from mistroll.games.mist.scene.views import BoardView, EndView, StartView, tell_end, tell_start
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.model.annotations import Within
from mistroll.model.requests import Argument, Option, Players, Texts
from mistroll.model.results import Result

Free = Annotated[bool, Option("--free", "The Narrator allows it again, or as a fourth activity.")]


class CampCommands(MistCommands):
    """Camps and sojourns. With `free`, the Narrator allows one activity more."""

    _word = "camp"

    @command(name="", view=BoardView[Board](), extras=[WATCH], seat=Permission("read", "players"))
    def board(self, *, players: Players = False) -> Board:
        """Show the camp's board; see 'camp --help' to make one.

        Each hero has two activities, and a third has Consequences. 'detailed' is one, too.

        mistroll camp
        """
        return current_board(self._loader, players)

    @command(saves=True, view=StartView(), recap=tell_start)
    def start(
        self,
        name: Annotated[str, Argument("[NAME]", "Where it is.")] = "Camp",
        *,
        sojourn: Annotated[
            Sojourn | None, Option("--sojourn LENGTH", "days, weeks or months: +1, +2 or +3.")
        ] = None,
        expire: Annotated[bool, Option("--expire", "Remove the heroes' story tags.")] = False,
        keep: Annotated[
            Texts, Option("--keep TAG", "But not this one. Repeats.", complete="tags")
        ] = (),
        **setting: Unpack[Setting],
    ) -> Result[SceneResult]:
        """Make camp, or settle in for a sojourn.

        mistroll camp start "The hayloft" -H wren -H halvard --expire
        """
        if keep and not expire:
            raise UsageError("--keep spares a tag from --expire. Add that, or leave it out.")
        members = new_scene(self._transaction, name)
        members.copies[members.scene.id] = None
        state = begin(members, setting)
        state.start_camp(sojourn or "night")
        if expire:
            rules.expire(members.draft, members.stage().heroes, keep)
        result = outcome(members, state)
        return result._replace(facts=result.facts | {"prepared": False})

    @command(
        saves=True,
        view=views.ActivityView(),
        recap=views.tell_activity,
        seat=Permission("propose", "hero", "heal", "reduce"),
    )
    def rest(
        self,
        hero: Annotated[str | None, Argument("[HERO]", "Who rests.", complete="hero")] = None,
        *,
        heal: Annotated[int, Within(0, 6), Option("--heal N", "Reduce every bad status by N.")] = 0,
        reduce: Annotated[
            Texts, Option("--reduce NAME[-N]", "Reduce one status. Repeats.", complete="statuses")
        ] = (),
        free: Free = False,
    ) -> Result[ActivityResult]:
        """Recover a hero's power tags, once a camp.

        mistroll camp rest wren --heal 1
        """
        who, sheet = self._camper(hero)
        result = rules.rest(who, sheet, self._transaction.state, heal, reduce, free=free)
        if self._transaction.request.keys() & {"heal", "reduce"}:
            return result
        return result._replace(doubts=rules.unhealed(sheet))

    @command(
        saves=True,
        view=views.ActivityView(),
        recap=views.tell_activity,
        seat=Permission("propose", "hero", "theme"),
    )
    def reflect(
        self,
        hero: Annotated[str, Argument("HERO", "Who reflects.", complete="hero")],
        theme: Annotated[
            str, Argument("THEME", "The hero's or the fellowship's.", complete="themes")
        ],
        *,
        free: Free = False,
    ) -> Result[ActivityResult]:
        """Mark Improve on a theme, once a camp.

        On a sojourn it is a whole improvement.

        mistroll camp reflect wren thief
        """
        who, sheet = self._camper(hero)
        return rules.reflect(who, sheet, self._transaction.state, theme, free)

    @command(saves=True, view=EndView(), recap=tell_end)
    def end(
        self, *, tidy: Annotated[bool, Option("--tidy", "Remove the camp's sheet.")] = False
    ) -> Result[SceneResult]:
        """Break camp.

        mistroll camp end
        """
        self._check_in_camp()
        return finish(self._transaction, tidy)

    def _check_in_camp(self) -> None:
        if not self._loader.state.stay:
            way_out = "Make"
            if self._loader.stage:
                way_out = "End the scene with 'mistroll scene end', and make"
            raise Refusal(f"The heroes are not in camp. {way_out} one with 'mistroll camp start'.")

    def _camper(self, typed: str | None) -> tuple[Participants, Hero]:
        self._check_in_camp()
        loader = self._loader
        hero = loader.hero(typed) or self._transaction.needed(None, Hero)
        if loader.stage and all(hero.id != each.id for each in loader.stage.heroes):
            joining = FollowUp("scene add", hero.handle)
            raise Refusal(f"{hero.name} is not in this camp. Bring them in:", follow_ups=[joining])
        return loader.around(hero, ()), hero
