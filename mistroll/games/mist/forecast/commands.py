"""The commands that give the Narrator numbers: `odds` and `forecast`."""

import re
from collections.abc import Sequence
from typing import Annotated, Protocol, Required, TypedDict, Unpack, cast, overload

from mistroll.engine.command import Declared, Permission, command
from mistroll.engine.declaration import TABULAR, YES
from mistroll.engine.transaction import expect
from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.actions.commands import implied_by_house_rules, load_invoked
from mistroll.games.mist.actions.rolling import Framing
from mistroll.games.mist.common.loading import (
    Loader,
    MistCommands,
    members,
    no_scene,
    running,
    with_members,
)
from mistroll.games.mist.common.requests import Invoking, Untrained
from mistroll.games.mist.common.stage import Stage
from mistroll.games.mist.forecast import rules, simulation, views
from mistroll.games.mist.forecast.rules import ForecastResult, OddsTable, SceneForecast
from mistroll.games.mist.scene.changes import usual_heroes
from mistroll.games.mist.sheets.kinds import Scene
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.requests import Description, Option, Seed
from mistroll.model.results import Result
from mistroll.names import fold

MOST_ON_A_SIDE = 20


class Pressing(TypedDict, total=False):
    limit: Annotated[
        str | None, Option("--limit NAME", "The limit that the hero presses.", complete="limits")
    ]


class Simulating(Pressing, total=False):
    suffer: Annotated[
        str | None,
        Option(
            "--suffer NAME-TIER",
            "What each Consequence gives. Needed, unless --scene is given.",
            complete="new-status",
        ),
    ]
    reaction: Annotated[
        int | str | None,
        Option("--reaction N", "With --scene: the Power of reactions, or none. Left out, 1."),
    ]
    seed: Seed


class Forecast(Invoking, Simulating, total=False):
    scene: Annotated[
        str | None,
        Option(
            "--scene NAME", "Estimate a whole scene; 'scene' is the running one.", complete="scene"
        ),
    ]


class ExactForecast(Invoking, Pressing, total=False):
    suffer: Required[str]


class _ForecastMethod(Protocol):
    @overload
    def __call__(
        self, description: str | None = None, **request: Unpack[ExactForecast]
    ) -> ForecastResult: ...
    @overload
    def __call__(
        self, *, scene: str, modifier: int = ..., **request: Unpack[Simulating]
    ) -> SceneForecast: ...


def _overloaded(method: object) -> Declared[_ForecastMethod]:
    """Tell type checkers that `scene` decides which of its two results `forecast` returns."""
    return cast(Declared[_ForecastMethod], method)


class ForecastCommands(MistCommands):
    @command(view=views.OddsTableView(), extras=TABULAR, seat=Permission("read", "untrained"))
    def odds(self, *, untrained: Untrained = False) -> Result[OddsTable]:
        """Show the chances of each outcome, for Power -6 to +10.

        For one roll with its own tags, add --odds to that roll.

        mistroll odds
        """
        return Result(rules.table_of_odds(self._loader.rules, untrained=untrained))

    @_overloaded
    @command(view=views.AnyForecastView(), extras=[*TABULAR, YES])
    def forecast(
        self, description: Description = None, **request: Unpack[Forecast]
    ) -> Result[ForecastResult | SceneForecast]:
        """Show the chance to win a fight, and how long it takes.

        The hero repeats one Detailed action, from the sheets as they are now, until one side is
        overcome, and the chances are exact. With --scene they are estimates for all its heroes
        and foes. Each hero brings Power 1 to 4 from their own tags, or the Power that --modifier
        gives, and the target's tag, status and Might count against it.

        mistroll forecast -H wren -c hound -t sling --limit harm --suffer hurt-2
        mistroll forecast --scene drowned-chapel -m 2
        """
        transaction = self._transaction
        limit = request["limit"]
        suffer = request["suffer"]
        given = [name for name, value in transaction.request.items() if value not in ([], ())]
        if request["scene"] is None:
            if {"reaction", "seed"}.intersection(given):
                raise UsageError("--reaction and --seed go with --scene. Add it, or drop them.")
            if suffer is None:
                raise UsageError("forecast needs --suffer or --scene. See 'mistroll forecast -h'.")
            if implied_by_house_rules(transaction):
                request["all_statuses"] = True
            who, invoked = load_invoked(self._loader, request)
            return rules.forecast(who, invoked, Framing(description), limit, suffer)
        for name in given:
            if name not in ("scene", "modifier", *Simulating.__annotations__):
                raise UsageError(
                    f"--scene takes no {ForecastCommands.forecast.fields[name].label}, since the "
                    "scene says who fights. Leave it out, and give the Power with --modifier."
                )
        powers: Sequence[int] = simulation.POWERS
        if "modifier" in given:
            powers = [request["modifier"]]
        plan = simulation.Plan(powers, limit, suffer, reaction_power(request["reaction"]))
        stage = stage_of(self._loader, request["scene"])
        transaction.release()  # The fights can take seconds.
        return simulation.forecast(stage, plan, transaction.random)


def stage_of(loader: Loader, typed: str) -> Stage:
    """Return the scene with its heroes in order of play, and a foe for each name listed."""
    transaction = loader.transaction
    if fold(typed) != SCENE:
        scene = expect(transaction.sheet(typed, "scene"), Scene)
    elif loader.stage:
        scene = loader.stage.scene
    else:
        raise no_scene()
    if max(len(scene.data["heroes"]), len(scene.data["challenges"])) > MOST_ON_A_SIDE:
        raise Refusal(
            f"A forecast takes at most {MOST_ON_A_SIDE} heroes and {MOST_ON_A_SIDE} foes, and "
            f"{scene.name} has more. Forecast a scene with a part of them."
        )
    stage = with_members(transaction, scene)
    listed = [foe for _, foe in members(transaction, scene, "challenges", MistSheet)]
    copies = [foe for place, foe in enumerate(listed) if foe in listed[:place]]
    heroes = stage.heroes
    if not scene.data["heroes"]:
        heroes = tuple(usual_heroes(transaction))
    elif (now := running(transaction)) and now["sheet"] == scene.id:
        heroes = tuple(stage.spotlight(loader.state))
    return Stage(scene, heroes, (*stage.foes, *copies))


def reaction_power(typed: int | str | None) -> int | None:
    """Return the Power of the heroes' reactions, or None if they do not react."""
    if typed is None:
        return 1
    text = str(typed).lower()
    if text == "none":
        return None
    if not re.fullmatch(r"[+-]?[0-9]{1,3}", text):  # such as "2" or "-1"
        raise UsageError(f"--reaction takes a Power such as 2, or none, not '{typed}'.")
    return int(text)
