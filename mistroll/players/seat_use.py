"""What one request of a seat does, with the campaign as players can see it at that moment."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypedDict, cast

from mistroll.engine.command import Command, Permission, RollMethod
from mistroll.engine.context import Context
from mistroll.engine.declaration import YES
from mistroll.engine.doubts import Unanswered
from mistroll.engine.registry import command_at, command_of
from mistroll.engine.transaction import Transaction
from mistroll.engine.waiting import Proposal, StoredProposal, Waiting, without_binding
from mistroll.errors import ForTheNarrator, Refusal, UsageError
from mistroll.features.sheets.commands import SheetCommands
from mistroll.features.story.commands import StoryCommands
from mistroll.games.mist.actions.commands import ActionCommands
from mistroll.games.mist.common.due import due_for
from mistroll.games.mist.common.loading import Loader
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.consequences.commands import ConsequenceCommands
from mistroll.games.mist.effects.commands import EffectCommands
from mistroll.games.mist.effects.ledger import Effect
from mistroll.games.mist.hiding.rules import UNSEEN
from mistroll.games.mist.scene.commands import SceneCommands
from mistroll.games.mist.scene.proposals import choices_in, edits_in, situation
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import before_max, sign_for
from mistroll.games.mist.theme.commands import ThemeCommands
from mistroll.model.annotations import NEW_STATUSES
from mistroll.model.requests import Request
from mistroll.model.results import Result
from mistroll.model.state import SESSION
from mistroll.names import none_fits, split_sign, split_tier
from mistroll.players import loading
from mistroll.players.bearers import (
    HELD_ON_A_SHEET,
    NEW_ON_A_SHEET,
    UNSEEN_WORD,
    Bearer,
    EffectOffer,
    effect_offers,
    effects_in_words,
)
from mistroll.players.loading import LastProposal, Options, Party
from mistroll.players.rules import for_players

LATEST_RESULTS = 4  # for an onlooker
RESULTS_FOR_A_HERO = 10
MOST_VALUES = 30
LONGEST_VALUES = 1000  # all the names of one request together


class AimedThreat(TypedDict):
    foe: str  # the name of the foe, or of the scene
    threat: str


class Outlook(Options):
    """Everything that a seat's page shows. An onlooker's has no hero, and nothing to pick."""

    hero: str | None
    stamp: str
    sheet: dict[str, Any] | None  # the result of `show` for the hero
    fellowship: dict[str, Any] | None
    board: dict[str, Any]
    latest: list[dict[str, Any]]  # the latest results of play, newest first
    own_result: dict[str, Any] | None  # the hero's latest result, unless it is of another scene
    recap: dict[str, Any] | None  # the result of `recap`
    tables: dict[str, str]  # the name of each table that the hero can draw from, by its handle
    threats: list[AimedThreat]  # those that are aimed at the hero
    effects: list[EffectOffer]
    bearers: list[Bearer]  # empty unless the hero has Power to spend
    proposal: Proposal | None
    last_proposal: LastProposal | None


class Preview(TypedDict):
    """What a command would do. It never says whether a foe would be overcome."""

    waits: bool  # whether the command would become a proposal
    odds: dict[str, Any] | None  # for a roll, its factors, its Power and its chances
    effects: list[Effect]  # each with the name of its bearer, and in `spend` with its cost
    cost: int
    edits: list[str]  # what a proposal would do, in words


def _threats_aimed_at(hero: str, board: Mapping[str, Any]) -> list[AimedThreat]:
    owners = [*board["challenges"], {**board, "name": board["scene"]}]
    aimed = (each for each in owners if each["threat"] and each["aimed_at"] == hero)
    return [AimedThreat(foe=each["name"], threat=each["threat"]) for each in aimed]


def _check_size(request: Request) -> None:
    """Refuse a request with so many names that looking them up would keep the others waiting."""
    names = [each for value in request.values() if isinstance(value, list) for each in value]
    if sum(1 + str(name).count(",") for name in names) > MOST_VALUES:
        raise Refusal(f"A player gives at most {MOST_VALUES} names at once. Give fewer.")
    if sum(len(str(name)) for name in names) > LONGEST_VALUES:
        raise Refusal(f"A player's names have at most {LONGEST_VALUES:,} characters. Shorten them.")


def _check_signs(command: Command, request: Request, rules: HouseRules) -> None:
    """Refuse a new status whose sign contradicts the lists, as `+wounded-1` does."""
    for name, value in request.items():
        if NEW_STATUSES not in command.signature.fields[name].marks:
            continue
        for typed in value:
            outer_sign, rest = split_sign(typed)
            inner_sign, with_tier = split_sign(rest.rpartition("/")[2])
            sign = outer_sign or inner_sign
            status = before_max(with_tier) or split_tier(with_tier)[0]
            good = rules.side_of("", status)
            if sign and good is not None and sign != sign_for(good):
                raise Refusal(
                    f"'{status}' is {'good' if good else 'bad'} for whoever has it, and only the "
                    "Narrator can change that. Leave the sign out, or pick another name."
                )


class SeatUse:
    """One use of a seat. Commands in `context` find only the names that players can see."""

    def __init__(self, context: Context, party: Party, hero: Hero | None) -> None:
        self._party = party
        self._hero = hero
        self._hero_id = hero.id if hero else ""
        self._unrestricted = context.quiet()
        if hero:
            self._unrestricted.hero = hero.handle
            self._unrestricted.seat = hero.name
        self.context = self._unrestricted.quiet()
        self.context.audience = party.audience

    def dry_run(self) -> "SeatUse":
        return SeatUse(self._unrestricted.dry_run(), self._party, self._hero)

    def command(self, path: str) -> Command:
        """Return a command that this seat may use, and refuse any other."""
        command = command_at(path)
        self.check(command, path, {})
        return cast(Command, command)

    def check(self, command: object, path: str, request: Request) -> Permission:
        """Refuse a command or a field that is not declared for a seat."""
        if not (isinstance(command, Command) and command.seat):
            raise Refusal(f"Only the Narrator can use '{path}'. Type help for what a player can.")
        for name, value in request.items():
            if name not in (*command.seat.fields, YES.name) and value not in (None, [], ()):
                field = command.fields.get(name)
                raise Refusal(f"Only the Narrator can give {field.label if field else name}.")
        if command.seat.mode != "read" and self._hero is None:
            raise Refusal("An onlooker can only read. Ask the Narrator for a hero's seat.")
        return command.seat

    def play(self, command: Command, fields: Request) -> dict[str, Any]:
        """Run, save or propose a command, as its permission says, and return what players see."""
        permission = self.check(command, command.path, fields)
        request = dict(fields)
        asks_odds = request.pop("odds", None)
        # A Consequence is taken in the other context, so its questions stay the Narrator's.
        self.context.yes = request.pop(YES.name, None) is True
        request = command.signature.request((), request)
        _check_size(request)
        permission.check(request | {"odds": asks_odds})
        if "players" in permission.fields:
            request["players"] = True
        if permission.mode == "read":
            return self._shown(self._read(command, request, bool(asks_odds)))
        request = self._for_own_hero(command, request)
        _check_signs(command, request, self._house_rules())
        if command is ConsequenceCommands.suffer:
            return self._take(command, request)
        if command is EffectCommands.spend:
            return self._spend(command, request)
        if permission.mode == "play":
            return self._shown(command.run(self.context, (), request))
        proposal, odds = self._proposal_for(command, request)
        if asks_odds:
            return self._shown(odds)
        if self._waits(command, request):
            return self._wait(proposal)
        return self._play_or_wait(command, proposal["request"], lambda: proposal)

    def preview(self, command: Command, fields: Request) -> Preview:
        """Return what a command would do. Call it on a dry run."""
        if self.check(command, command.path, fields).mode == "read":
            raise UsageError(f"'{command.path}' changes nothing, so it has no preview. Play it.")
        if command.is_roll:
            odds = self.play(command, fields | {"odds": True})
            return Preview(
                waits=self._waits(command, fields), odds=odds, effects=[], cost=0, edits=[]
            )
        result = self.play(command, fields)
        return Preview(
            waits=result["form"] == "proposal",
            odds=None,
            effects=result.get("effects", []),
            cost=result.get("spent", 0),
            edits=result.get("edits", []),
        )

    def stamp(self) -> str:
        if self._hero is None:
            return ""
        with self._reading() as transaction:
            return loading.stamp(transaction, self._hero)

    def _reading(self) -> Transaction:
        return Transaction(self.context, "seat", "mist", "read")

    def _house_rules(self) -> HouseRules:
        return cast(Hero, self._hero).rules

    def _waits(self, command: Command, request: Request) -> bool:
        """Return whether a command that can be proposed must wait for the Narrator."""
        is_part_of_a_roll = command.is_roll or command is ActionCommands.push
        if self._house_rules().approve_rolls or not is_part_of_a_roll:
            return True
        return self._takes_for_others(request)

    def _takes_for_others(self, request: Request) -> bool:
        """Return whether a request takes a Consequence that other heroes share."""
        if not request.get("take"):
            return False
        with self._reading() as transaction:
            return loading.is_in_a_group(transaction, self._hero_id)

    def _save(self, command: Command, context: Context, request: Request) -> dict[str, Any]:
        """Play a command at once, and count it as a step of the seat."""
        context = context.copy()

        def count_step(transaction: Transaction) -> None:
            context.before_saving = lambda report: Waiting(transaction).step(context.hero)

        return dict(command.run(context, (), request, count_step))

    def _play_or_wait(
        self, command: Command, request: Request, proposal: Callable[[], StoredProposal]
    ) -> dict[str, Any]:
        """Play a request with all the sheets in view. A doubt then makes it a proposal."""
        try:
            return self._shown(self._save(command, self._unrestricted, request))
        except Refusal as refusal:
            # The refusal could quote a hidden foe, so the Narrator is asked instead.
            is_private = bool(self._party.audience.secrets and request.get("take"))
            if refusal.code != "ambiguous" and not is_private:
                raise
        return self._wait(proposal())

    def _take(self, command: Command, request: Request) -> dict[str, Any]:
        """Take a Consequence, or propose that if it raises a doubt or other heroes share it."""

        def proposal() -> StoredProposal:
            return self._proposal_for(command, request)[0]

        if self._takes_for_others(request):
            return self._wait(proposal())
        # A Consequence has no typed names, and may belong to a foe that players cannot see.
        self._unrestricted.asks = True
        return self._play_or_wait(command, request, proposal)

    def _spend(self, command: Command, request: Request) -> dict[str, Any]:
        """Spend Power, or propose that if it meets a question for the Narrator."""
        with self._reading() as transaction:
            unseen = loading.unseen_targets(transaction, self._hero_id)
        on = request.get("on", [])
        if unseen and not on:
            raise Refusal(
                "This Power was won against a foe who is not on the players' board. "
                f"Choose who gets the Effect. That foe is called '{UNSEEN_WORD}'.",
                choices=unseen,
            )
        if any(word in unseen for word in on):
            return self._spend_on_unseen(command, request, unseen)
        try:
            return self._shown(self._save(command, self.context, request))
        except ForTheNarrator:
            return self._wait(self._proposal_for(command, request)[0])

    def _spend_on_unseen(
        self, command: Command, request: Request, unseen: dict[str, str]
    ) -> dict[str, Any]:
        """Give new statuses and tags to unseen foes. No word may find anything on their sheets."""
        new_names = [typed for field in NEW_ON_A_SHEET for typed in request.get(field, ())]
        is_blind = not any(request.get(field) for field in HELD_ON_A_SHEET)
        if not is_blind or "/" in "".join(new_names) or not unseen.keys() >= set(request["on"]):
            raise Refusal("Something unseen can only be given new statuses and tags, by itself.")
        try:
            with Transaction(self._unrestricted, "seat", "mist", "read") as transaction:
                foes = [transaction.recall(unseen[word]) for word in request["on"]]
            handles = [foe.handle for foe in foes]
            result = self._save(command, self._unrestricted, request | {"on": handles})
        except Unanswered:
            proposal = self._new_proposal(command, request, files=[foe.id for foe in foes])
            return self._wait(proposal | {"unseen": handles})
        except Refusal:  # Its message could quote the foe's sheet.
            raise Refusal(
                "That cannot be spent on something unseen. Check its tier and its cost, "
                "or pick another Effect."
            ) from None
        result["effects"] = [e | {"on": e["on"] and UNSEEN} for e in result["effects"]]
        return self._shown(result)

    def outlook(self) -> Outlook:
        hero = self._hero
        stamp = self.stamp()  # It comes first, so that it is never newer than the rest.
        board = self.play(SceneCommands.board, {})
        with Transaction(self._unrestricted, "seat", "mist", "read") as transaction:
            last = loading.last_proposal(transaction, hero) if hero else None
            results = loading.latest_results(transaction)
        with self._reading() as transaction:
            options = loading.options(transaction, hero.id if hero else None, self._party.heroes)
            bearers = loading.bearers(transaction, hero.id, board) if hero else []
            tables = loading.table_names(transaction) if hero else {}
        latest = results[: RESULTS_FOR_A_HERO if hero else LATEST_RESULTS]
        own = (each for each in board["proposals"] if hero and each["handle"] == hero.handle)
        proposal = next(own, None)
        if proposal and proposal["obstacle"]:
            last = LastProposal(proposal=proposal, fate="unplayable", reason=proposal["obstacle"])
        return {
            **options,
            "hero": hero.name if hero else None,
            "stamp": stamp,
            "sheet": self._whole_sheet(hero),
            "fellowship": self._whole_sheet(self._fellowship()),
            "board": board,
            "latest": list(filter(None, map(self._shown, latest))),
            "own_result": self._own_result(results, board["scene"]),
            "recap": self.play(StoryCommands.recap, {}) if hero else None,
            "tables": tables,
            "threats": _threats_aimed_at(hero.name, board) if hero else [],
            "effects": effect_offers(),
            "bearers": bearers,
            "proposal": proposal,
            "last_proposal": last,
        }

    def _own_result(
        self, results: list[dict[str, Any]], scene: str | None
    ) -> dict[str, Any] | None:
        for result in results:
            if self._hero and self._hero.name in (result["hero"], *result.get("together", ())):
                shown = self._shown(result)
                return shown if shown and shown.get("scene", scene) == scene else None
        return None

    def _whole_sheet(self, sheet: MistSheet | None) -> dict[str, Any] | None:
        if sheet is None:
            return None
        return self.play(SheetCommands.show, {"sheets": [sheet.handle]})

    def _fellowship(self) -> MistSheet | None:
        if self._hero is None:
            return None
        with self._reading() as transaction:
            return Loader(transaction).fellowship(self._hero)

    def _read(self, command: Command, request: Request, asks_odds: bool) -> Any:
        if command.is_roll:  # In this context, `draw` finds only the players' tables.
            roll = RollMethod[..., Any](command, self.context)
            return roll.odds(**request) if asks_odds else roll(**request)
        if "sheets" in command.fields:
            typed = [*request.get("sheets", ()), *filter(None, [request.pop("hero", None)])]
            if typed:
                request["sheets"] = list(map(self._friend, typed))
            else:
                request["sheets"] = [hero.handle for hero in self._party.heroes]
            return command.run(self.context, (), request)
        result = command.run(self._unrestricted, (), request)
        if command is StoryCommands.recap:  # A long session's first line may not have been read.
            with self._reading() as transaction:
                result["session"] = transaction.state.get(SESSION, int) or 0
        return result

    def _friend(self, typed: str) -> str:
        """Return the handle of the hero or fellowship that a name fits."""
        with self._reading() as transaction:
            sheet = transaction.sheet(typed)
        if all(sheet.id != each.id for each in self._party.friends):
            raise Refusal(f"{sheet.name} is no hero. The board has what players know of the rest.")
        return sheet.handle

    def _for_own_hero(self, command: Command, request: Request) -> Request:
        """Return a request with the seat's hero in it, and refuse one that names another."""
        request = dict(request)
        named = [request["hero"]] if "hero" in request else []
        if command is EffectCommands.mark:
            named += [*request.pop("sheets", ()), *request.pop("on", ())]
        handles = set(map(self._friend, named))
        if command.owner is ThemeCommands:
            fellowship = self._fellowship()
            if fellowship and handles == {fellowship.handle}:
                return request | {"hero": fellowship.handle}
        if handles - {self.context.hero}:
            raise Refusal(
                f"This seat plays only {self.context.seat}. A helper comes after the hero."
            )
        return request | {"hero": self.context.hero}

    def _proposal_for(
        self, command: Command, request: Request
    ) -> tuple[StoredProposal, dict[str, Any]]:
        """Return a proposal and a roll's odds. Refuse a request that could not be played now."""
        request = dict(request)
        numbers = request.pop("take", [])
        rehearsed = None
        with command.transaction(self.context, "read") as transaction:
            due = [each["number"] for each in due_for(MistState(transaction.state), self._hero_id)]
            if unknown := [str(number) for number in numbers if number not in due]:
                raise none_fits("due Consequence", unknown[0], map(str, due))
            command.take_request(transaction, (), request)
            if command is not ConsequenceCommands.suffer:
                rehearsed = command.rehearse(transaction)
            whole = command.signature.with_defaults(transaction.request)
            resolve = cast(Permission, command.seat).resolve
            request = transaction.request | resolve(transaction, whole)
            chosen = choices_in(transaction, command, request)
            files = list(transaction.found.values())
        if command is EffectCommands.mark:
            self._check_marks_own_sheet(cast(Result[Any], rehearsed))
        odds: dict[str, Any] = {}
        if command.is_roll:
            odds = dict(RollMethod[..., Any](command, self.context).odds(**request))
        if numbers:
            request["take"] = numbers
        if odds.get("theme"):
            request["theme"] = odds["theme"]
        proposal = self._new_proposal(command, request, files)
        proposal["chosen"] = chosen
        proposal["edits"] += edits_in(command, rehearsed)
        for key in ("challenges", "together", "factors", "power", "odds", "chances"):
            if key in odds:
                proposal[key] = odds[key]
        return proposal, odds

    def _check_marks_own_sheet(self, result: Result[Any]) -> None:
        """Refuse a `mark` that reaches another sheet through a name such as `scene/fire-2`."""
        for change in result.changes:
            if change.sheet.id != self._hero_id:
                raise Refusal(f"Only the Narrator can mark {change.sheet.name}.")

    def _new_proposal(self, command: Command, request: Request, files: list[str]) -> StoredProposal:
        given = {name: value for name, value in request.items() if value != []}
        return {
            "system": command.system,
            "command": command.path,
            "form": "proposal",
            "id": 0,
            "hero": self.context.seat or "",
            "handle": self.context.hero,
            "action": request.get("description"),
            "challenges": [],
            "together": [],
            "factors": [],
            "power": None,
            "odds": {},
            "chances": {},
            "edits": effects_in_words(request) if command is EffectCommands.spend else [],
            "obstacle": None,
            "request": json.loads(json.dumps(given)),  # Its text is plain, as when it is read back.
            "files": sorted({*files, self._hero_id}),
            "situation": 0,
            "chosen": [],
            "journal_lines": 0,
            "unseen": [],
        }

    def _wait(self, proposal: StoredProposal) -> dict[str, Any]:
        with Transaction(self._unrestricted, "seat", "mist", "write") as transaction:
            command = command_of(proposal)
            handle = proposal["handle"]
            proposal["situation"] = situation(transaction, command, handle, proposal["request"])
            proposal["journal_lines"] = transaction.records.summary.lines
            return dict(without_binding(Waiting(transaction).add(proposal)))

    def _shown(self, result: dict[str, Any]) -> dict[str, Any]:
        friends = [sheet.name for sheet in self._party.friends]
        return for_players(result, self._party.audience.secrets, friends) or {}
