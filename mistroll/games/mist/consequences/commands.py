"""The commands for Threats and their Consequences."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any, TypedDict, Unpack

from mistroll.engine.command import Permission, command
from mistroll.engine.links import name_on
from mistroll.engine.transaction import Transaction, expect
from mistroll.errors import Meaning, Refusal, UsageError
from mistroll.games.mist.actions.commands import (
    SHEETS_AND_MODIFIERS,
    ActionDescription,
    implied_by_house_rules,
    load_invoked,
    roll_permission,
)
from mistroll.games.mist.actions.judge import Roll
from mistroll.games.mist.actions.rolling import Framing, predicted
from mistroll.games.mist.common.loading import Loader, MistCommands, Scope
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.requests import (
    SHEET_FILES,
    Invoking,
    OnFlags,
    ScratchFlags,
    StanceFlag,
    Who,
)
from mistroll.games.mist.common.results import ThreatResult
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.consequences import suffering, threats, views
from mistroll.games.mist.consequences.suffering import Consequences, ReactionResult, SufferResult
from mistroll.games.mist.consequences.taking import Taken, Taker, about, take
from mistroll.games.mist.effects.kinds import Effects, check_has_effect
from mistroll.games.mist.effects.views import tell_effects
from mistroll.games.mist.reading.cast import Cast, singulars
from mistroll.games.mist.reading.preparing import readings_of
from mistroll.games.mist.scene.members import numbered_copy
from mistroll.games.mist.sheets.kinds import Challenge, Hero, Scene
from mistroll.games.mist.sheets.mentions import SCENE, closeness_to
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.annotations import NEW_STATUSES, NEW_TAGS
from mistroll.model.draft import Draft
from mistroll.model.requests import Amount, Argument, Description, DiceRequest, Option, Texts
from mistroll.model.results import Check, Result
from mistroll.model.story import left_out
from mistroll.names import fold
from mistroll.phrases import listed


class Facing(TypedDict, total=False):
    """The due Consequences to take, who suffers them, and the most Power to lessen them with."""

    take: Annotated[
        Sequence[int], Option("--take N", "Take that due Consequence. Repeats.", complete="due")
    ]
    on: OnFlags
    lessen: Annotated[Amount, Option("--lessen N", "Use at most N of the reaction's Power.")]


class Reaction(Invoking, Facing, DiceRequest, total=False):
    suffer: Annotated[
        Texts,
        NEW_STATUSES,
        NEW_TAGS,
        Option(
            "--suffer NAME[-TIER]", "An incoming status or tag. Repeats.", complete="new-status"
        ),
    ]
    suffer_tags: Annotated[
        Texts, Option("--suffer-tag NAME", "An incoming tag that sounds like a status."), NEW_TAGS
    ]
    scratch: ScratchFlags
    reduce: Annotated[
        Texts, Option("--reduce NAME[-N]", "A status that is about to drop.", complete="statuses")
    ]
    fresh: Annotated[bool, Option("--fresh", "Let the action's tags help again.")]
    stance: StanceFlag


class ThreatRequest(DiceRequest, total=False):
    challenge: Annotated[
        str | None,
        Option("--challenge -c SHEET", "The challenge, as a flag.", complete="challenge"),
    ]
    hero: Annotated[str | None, Option("--hero -H SHEET", "Whom it is aimed at.", complete="hero")]
    land: Annotated[bool, Option("--land", "Bring its Consequences due at once.")]
    drop: Annotated[bool, Option("--drop", "Withdraw the pending one.")]


class Suffer(Facing, Effects, Who, total=False):
    invoke_weakness: Annotated[
        Texts,
        Option(
            "--invoke-weakness NAME",
            "The Narrator invokes it: marks Improve.",
            complete="weaknesses",
        ),
    ]


class ConsequenceCommands(MistCommands):
    @command(saves=True, view=views.ThreatView(), recap=left_out, scope=Scope.THREATENING)
    def threat(
        self,
        foe: Annotated[
            str | None,
            Argument(
                "[CHALLENGE]",
                "A foe, or 'scene'. Left out, the only one.",
                complete="challenge threats",
            ),
        ] = None,
        name: Annotated[
            str | None,
            Argument("[NAME]", "A name or a number. Left out, one at random.", complete="threats"),
        ] = None,
        **request: Unpack[ThreatRequest],
    ) -> Result[ThreatResult]:
        """Establish one of a challenge's Threats.

        It is pending until an action targets that challenge. If that has Consequences, its card
        lists those of the Threat, and otherwise the Threat is averted.

        mistroll threat market-guard whistle
        """
        return threat(self._loader, foe, name, request)

    @command(
        saves=True,
        view=views.ReactionView(),
        recap=tell_effects,
        scope=Scope.LATEST_ROLL,
        predict=predicted,
        implied=implied_by_house_rules,
        bare_words=SHEETS_AND_MODIFIERS,
        seat=roll_permission("take"),
    )
    def reaction(
        self, description: ActionDescription = None, **request: Unpack[Reaction]
    ) -> Check[Roll, ReactionResult]:
        """Roll to lessen Consequences.

        On 7 to 9 the Power, at least 1, can only lessen. On 10 or more there is 1 more, for any
        Effect. With --take, --suffer or --scratch, what is not lessened lands at once.

        mistroll reaction "Duck" -H wren -t lookout --suffer wounded-3
        """
        who, invoked = load_invoked(self._loader, request)
        effects = suffering.incoming(
            who, request["suffer"], request["suffer_tags"], request["scratch"]
        )
        effects["reduce"] = request["reduce"]
        is_named = any(effects.values()) or request["take"]
        if not is_named and (request["lessen"] is not None or request["on"]):
            raise UsageError(
                "--lessen and --on are about what is coming. Name it with --suffer or --take."
            )
        coming = None
        if is_named:
            coming = load_consequences(self._loader, who, effects, request, reacts=True)
        elif who.hero and not self._transaction.context.seat:
            typed = [*request["statuses"], *request["against"]]
            self._transaction.ask(*suffering.about_incoming_statuses(invoked, typed))
        framing = Framing(description, request["stance"])
        state = self._transaction.state
        return suffering.reaction(
            who, state, invoked, framing, fresh=request["fresh"], coming=coming
        )

    @command(
        saves=True,
        view=views.SufferView(),
        recap=tell_effects,
        scope=Scope.LATEST_ROLL,
        previewed=True,
        bare_words=SHEET_FILES,
        seat=Permission("play", "hero", "take"),
    )
    def suffer(
        self, description: Description = None, **request: Unpack[Suffer]
    ) -> Result[SufferResult]:
        """Apply Consequences, lessened by a reaction's Power.

        Lessening costs 1 for a tier and 2 for a tag. Bad things go to the hero and good ones to the
        challenge, unless --on says otherwise. A description alone is a Consequence in the story.

        mistroll suffer "The cart tips over" -H wren -s bruised-2
        """
        check_has_effect(self._transaction.path, {"description": description, **request})
        self._loader.ask_about_the_description(request)
        who = self._loader.participants(request, asks=not request["on"])
        facing = all_facing(self._loader, who, request)
        result = suffering.suffer(facing, MistState(self._transaction.state), Draft(), description)
        if request["hero"] or request["on"] or self._transaction.own_hero:
            return result
        slips = suffering.about_a_spared_hero(who, self._loader.state, result)
        return result._replace(doubts=[*result.doubts, *slips])


def load_consequences(
    loader: Loader,
    who: Participants,
    effects: Effects,
    request: Facing,
    *,
    follows: bool = False,
    reacts: bool = False,
) -> Consequences:
    """Return what a hero faces. With `follows`, a hero of the group took the shared Effects."""
    state = loader.state
    on = loader.bearers(who, request["on"])
    group = []
    if not on:
        group = [loader.transaction.recall(hero, "hero") for hero in state.group(who.key)]
    others = [hero for hero in group if isinstance(hero, Hero) and hero.id != who.key]
    taker = Taker(who, on, others, effects, follows=follows, reacts=reacts)
    taken = take(taker, state, request["take"], loader.owner_of)
    others_took = {number for hero in state.group(who.key) for number in state.taken(hero)}
    only_own = follows or (bool(others_took & set(request["take"])) and not on)
    arrivals = []
    if not only_own:
        arrivals = list(_copy_arrivals(loader, who, taken))
    return Consequences(
        effects, on, lessen=request["lessen"], taken=taken, only_own=only_own, arrivals=arrivals
    )


def _copy_arrivals(
    loader: Loader, who: Participants, taken: Taken
) -> Iterator[tuple[str, MistSheet]]:
    """Copy each challenge that the Consequences bring in, and yield its name for the scene."""
    transaction = loader.transaction
    for number, effect in taken.arrivals:
        try:
            original = _newcomer(transaction, effect.name)
        except Refusal as refusal:
            if effect.is_exact:
                raise Refusal(
                    f"'{effect.name}' cannot be brought in. {refusal}", "unknown"
                ) from None
            text = f"No single challenge fits '{effect.name}'. 'mistroll scene add' brings one in."
            taken.doubts.append(about(number, text, Meaning("Nobody joins")))
            taken.notes.append(f"No single challenge fits '{effect.name}', so nobody joins.")
            continue
        if not who.scene:
            taken.notes.append(f"No scene is running, so {original.name} does not join one.")
            continue
        for _ in range(effect.amount or 1):
            copy = numbered_copy(transaction, original)
            yield name_on(transaction, who.scene.id, copy), copy


def _newcomer(transaction: Transaction, name: str) -> Challenge:
    """Load the challenge that a name fits, or of which it is the plural."""
    for singular in singulars(name)[1:]:
        if transaction.sheets.finder.fitting(name):
            break
        if transaction.sheets.finder.fitting(singular):
            name = singular
    return expect(transaction.newcomer(name, "challenge"), Challenge)


def readings_in_play(transaction: Transaction, sheet: MistSheet) -> dict[str, Any]:
    """Return a sheet's readings for `show`. A running scene that it is in gives the cast."""
    if not sheet.consequences:
        return {}
    members: Sequence[MistSheet] = ()
    with suppress(Refusal), transaction.browsing():
        stage = Loader(transaction).stage
        if stage and any(each.id == sheet.id for each in (stage.scene, *stage.foes)):
            members = [each for each in (stage.scene, *stage.members) if each.id != sheet.id]
    cast = Cast.of(sheet, *members)._replace(offstage=transaction.sheets.finder.own_names)
    return {"readings": readings_of(sheet, cast)}


def all_facing(
    loader: Loader, who: Participants, request: Suffer
) -> list[tuple[Participants, Consequences]]:
    """Pair each hero with their Consequences, skipping heroes who have reacted or taken them."""
    state = loader.state
    group = []
    if not request["on"]:
        numbers = set(request["take"])
        group = [hero for hero in state.group(who.key) if numbers.isdisjoint(state.taken(hero))]
    group.sort(key=lambda hero: hero != who.key)
    facing = []
    for hero in map(loader.recall_hero, group):
        if hero.id == who.key:
            facing.append(who)
        else:
            facing.append(loader.around(hero, who.challenges))
    first, *others = facing or [who]
    # These flags name something on a single sheet, so they apply only with the first hero.
    repeated = request | {"reduce": (), "scratch": (), "recover": ()}
    whole = load_consequences(loader, first, request, request)._replace(
        weaknesses=request["invoke_weakness"]
    )
    parts = (load_consequences(loader, each, repeated, request, follows=True) for each in others)
    return [(first, whole), *zip(others, parts, strict=True)]


def threat(
    loader: Loader, foe: str | None, name: str | None, request: ThreatRequest
) -> Result[ThreatResult]:
    if request["drop"] and (request["land"] or request["hero"]):
        raise UsageError("--drop withdraws a Threat, so it takes no --land and no --hero.")
    sheet, name = _threat_owner(loader, foe, name, request["challenge"])
    transaction = loader.transaction
    typed_hero = request["hero"]
    if request["drop"]:
        return threats.drop(sheet, transaction.state)
    if loader.stage and sheet.overcome:
        raise Refusal(f"{sheet.name} is overcome, and threatens nobody. Reduce its statuses first.")
    if not request["land"]:
        aim = loader.hero(typed_hero) if typed_hero else None
        next_hero = aim or _next_in_spotlight(loader)
        return threats.establish(sheet, transaction.state, name, transaction.dice, aim, next_hero)
    hero = _struck_hero(loader, sheet, typed_hero)
    challenges = [] if isinstance(sheet, Scene) else [sheet]
    who = loader.around(hero, challenges)
    return threats.land(sheet, transaction.state, name, transaction.dice, who)


def _next_in_spotlight(loader: Loader) -> Hero | None:
    if not loader.stage:
        return None
    return next(iter(loader.stage.spotlight(loader.state)), None)


def _struck_hero(loader: Loader, challenge: MistSheet, typed: str | None) -> Hero | None:
    """Return the named hero, or else the Threat's target, the last to act or the default hero."""
    if not typed:
        known = loader.state.aim(challenge.id) or loader.state.last_to_act()
        if known:
            return loader.recall_hero(known)
    return loader.hero(typed)


def _threat_owner(
    loader: Loader, foe: str | None, name: str | None, challenge: str | None
) -> tuple[MistSheet, str | None]:
    """Return the sheet that owns the Threat, and the Threat's name as the user typed it.

    `foe` and `name` are the two arguments, and `challenge` is the flag. If only `foe` is given, it
    may instead be the name of a Threat of the scene's foes or of the default challenges.
    """
    if challenge and name and foe:
        raise UsageError("Name the challenge once: before the Threat, or with --challenge.")
    typed = challenge or foe
    usual = []
    if challenge:
        name = foe or name
    elif not (foe and name):
        usual = _default_foes(loader)
    owners = [sheet for sheet in usual if typed and threats.names_threat(sheet, typed)]
    if typed and owners and not _is_a_sheet(loader, typed):
        name = typed
        typed = None
        usual = owners
    if typed is None and len(usual) != 1:
        handles = [sheet.handle for sheet in usual]
        among = f" Choose from {listed(handles)}." if handles else ""
        message = f"Whose Threat is it?{among} Name one challenge: mistroll threat CHALLENGE [NAME]"
        raise Refusal(message, "ambiguous", handles)
    if typed:
        return loader.called(typed, "challenge"), name
    return usual[0], name


def _default_foes(loader: Loader) -> list[MistSheet]:
    if loader.stage:
        return [each for each in (*loader.stage.standing_foes, loader.stage.scene) if each.threats]
    return [expect(sheet, MistSheet) for sheet in loader.transaction.defaults("challenge", "mist")]


def _is_a_sheet(loader: Loader, typed: str) -> bool:
    if loader.stage and not typed.isdecimal():
        foes = loader.stage.foes
        return fold(typed) == SCENE or any(closeness_to(typed, foe) > 1 for foe in foes)
    return fold(typed) in loader.transaction.sheets.finder.own_names
