"""`Seat`, through which one hero's player, or an onlooker, uses a campaign."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from mistroll.engine.command import Command, Permission, RollMethod
from mistroll.engine.context import Context
from mistroll.engine.declaration import YES
from mistroll.engine.doubts import Unanswered
from mistroll.engine.registry import command_at
from mistroll.engine.transaction import Transaction
from mistroll.engine.waiting import Proposal, Waiting
from mistroll.errors import Refusal
from mistroll.games.mist.common.due import due_for
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.consequences.commands import ConsequenceCommands
from mistroll.games.mist.scene.commands import SceneCommands
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.model.hiding import without_hidden
from mistroll.model.requests import Request
from mistroll.names import closeness, none_fits, pick
from mistroll.players import loading
from mistroll.players.loading import Options, Party
from mistroll.players.rules import for_players

LATEST_RESULTS = 4
LONGEST_TEXT = 500


class Outlook(Options):
    """Everything that a seat's page shows."""

    hero: str | None
    board: dict[str, Any]
    latest: list[dict[str, Any]]
    proposal: Proposal | None
    declined: str | None


class Seat:
    """A player's place at a campaign, for `run`. `hero` is the hero's name, or None."""

    def __init__(self, context: Context, hero: str | None = None) -> None:
        self._context = context.quiet()
        self._context.hero = ""
        self._context.asks = False
        self._context.yes = False
        self._hero_id = None
        self.hero = None
        self._files = frozenset[Path]()  # every sheet that the seat has seen, for a page to watch
        if hero is not None:
            heroes = self._party().heroes
            named = [each for each in heroes if each.handle == hero]
            sheet = named[0] if named else pick(hero, heroes, "hero", lambda each: each.name)
            self._hero_id = sheet.id
            self.hero = sheet.name

    def _play(self, path: str, fields: Request) -> dict[str, Any]:
        """Play a command that is given by its fields, as a page gives it."""
        texts = [
            str(each)
            for value in fields.values()
            for each in (value if isinstance(value, list) else [value])
        ]
        if any(len(text) > LONGEST_TEXT for text in texts):
            raise Refusal(f"A player's text has at most {LONGEST_TEXT} characters. Shorten it.")
        with self._use(" ".join(texts)) as use:
            command = command_at(path)
            use.check(command, path, {})
            return use.play(cast(Command, command), fields)

    def _outlook(self) -> Outlook:
        with self._use() as use:
            return use.outlook()

    def _party(self) -> Party:
        with Transaction(self._context, "seat", "mist", "read") as transaction:
            party = loading.party(transaction)
        self._files |= party.audience.files
        return party

    @contextmanager
    def _use(self, typed: str = "") -> Iterator["SeatUse"]:
        """Yield the seat's view of the campaign now, and keep hidden names out of refusals."""
        try:
            party = self._party()
        except Refusal:
            raise _unreadable() from None
        hero = next((each for each in party.heroes if each.id == self._hero_id), None)
        if self._hero_id and hero is None:
            raise _unreadable()
        try:
            yield SeatUse(self._context, party, hero)
        except Refusal as refusal:
            if refusal.code == "file":
                raise _unreadable() from None
            # Hiding a name that the player typed would confirm that the guess was right.
            hidden = [name for name in party.audience.hidden if not closeness(name, typed)]
            message = str(refusal)
            if not isinstance(refusal, Unanswered):  # Other suggested commands are the Narrator's.
                message = message.split("\n  mistroll ")[0]
            refusal.args = (without_hidden(message, hidden),)
            refusal.choices = without_hidden(refusal.choices, hidden)
            raise refusal from None


def _unreadable() -> Refusal:
    """Return the refusal for a broken file, whose real message could quote the file."""
    return Refusal("A file of the campaign cannot be used. Ask the Narrator to look at it.", "file")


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
        permission.check(request)
        if "players" in permission.fields:
            request["players"] = True
        if permission.mode == "read":
            return self._shown(self._read(command, request, bool(asks_odds)))
        request["hero"] = self._own_hero(request.get("hero"))
        if permission.mode == "propose":
            return self._propose(command, request, bool(asks_odds))
        if command is ConsequenceCommands.suffer:
            return self._take(command, request)
        if not request.get("on"):
            with Transaction(self.context, "seat", "mist", "read") as transaction:
                loading.check_target_is_seen(transaction, self._hero_id)
        return self._shown(command.run(self.context, (), request))

    def _take(self, command: Command, request: Request) -> dict[str, Any]:
        """Take a Consequence, or propose that if it raises a doubt or other heroes share it."""
        with Transaction(self.context, "seat", "mist", "read") as transaction:
            is_shared = loading.is_in_a_group(transaction, self._hero_id)
        if is_shared and request.get("take"):
            return self._propose(command, request, False)
        # A Consequence has no typed names, and may belong to a foe that players cannot see.
        self._unrestricted.asks = True
        try:
            return self._shown(command.run(self._unrestricted, (), request))
        except Refusal as refusal:
            if refusal.code != "ambiguous":
                raise
        return self._propose(command, request, False)

    def outlook(self) -> Outlook:
        hero = self._hero
        with Transaction(self._unrestricted, "seat", "mist", "read") as transaction:
            waiting = Waiting(transaction)
            latest = loading.latest_results(transaction, LATEST_RESULTS)
        with Transaction(self.context, "seat", "mist", "read") as transaction:
            options = loading.options(transaction, hero.id if hero else None)
        return {
            **options,
            "due": without_hidden(options["due"], self._party.audience.hidden),
            "hero": hero.name if hero else None,
            "board": self.play(SceneCommands.board, {}),
            "latest": list(map(self._shown, latest)),
            "proposal": waiting.by_hero.get(hero.handle) if hero else None,
            "declined": waiting.declined.get(hero.handle) if hero else None,
        }

    def _read(self, command: Command, request: Request, asks_odds: bool) -> Any:
        if asks_odds:
            return RollMethod[..., Any](command, self._unrestricted).odds(**request)
        if "sheets" in command.fields:
            typed = [*request.get("sheets", ()), *filter(None, [request.pop("hero", None)])]
            request["sheets"] = list(map(self._friend, typed)) or [
                e.handle for e in self._party.heroes
            ]
            return command.run(self.context, (), request)
        return command.run(self._unrestricted, (), request)

    def _friend(self, typed: str) -> str:
        """Return the handle of the hero or fellowship that a name fits."""
        with Transaction(self.context, "seat", "mist", "read") as transaction:
            sheet = transaction.sheet(typed)
        if all(sheet.id != each.id for each in self._party.friends):
            raise Refusal(f"{sheet.name} is no hero. The board has what players know of the rest.")
        return sheet.handle

    def _own_hero(self, typed: str | None) -> str:
        own = self.context.hero
        if typed is not None and self._friend(typed) != own:
            raise Refusal(
                f"This seat plays only {self.context.seat}. A helper comes after the hero."
            )
        return own

    def _propose(self, command: Command, request: Request, asks_odds: bool) -> dict[str, Any]:
        numbers = request.pop("take", [])
        with command.transaction(self.context, "read") as transaction:
            due = [each["number"] for each in due_for(MistState(transaction.state), self._hero_id)]
            if unknown := [str(number) for number in numbers if number not in due]:
                raise none_fits("due Consequence", unknown[0], map(str, due))
            command.take_request(transaction, (), request)
            if command is not ConsequenceCommands.suffer:
                command.rehearse(transaction)  # This refuses what could not be played now.
            whole = command.signature.with_defaults(transaction.request)
            request = transaction.request | cast(Permission, command.seat).resolve(
                transaction, whole
            )
            files = list(transaction.found.values())
        odds = {}
        if command.is_roll:
            odds = dict(RollMethod[..., Any](command, self.context).odds(**request))
        if asks_odds:
            return self._shown(odds)
        if numbers:
            request["take"] = numbers
        if "theme" in request:
            request["theme"] = odds["theme"]
        return self._wait(command, request, odds, files)

    def _wait(
        self, command: Command, request: Request, odds: dict[str, Any], files: list[str]
    ) -> dict[str, Any]:
        proposal: Proposal = {
            "system": command.system,
            "command": command.path,
            "form": "proposal",
            "id": 0,
            "hero": self.context.seat or "",
            "handle": self.context.hero,
            "action": request.get("description"),
            "challenges": odds.get("challenges", []),
            "factors": odds.get("factors", []),
            "power": odds.get("power"),
            "odds": odds.get("odds", {}),
            "chances": odds.get("chances", {}),
            "request": {name: value for name, value in request.items() if value != []},
            "files": sorted({*files, self._hero_id}),
            "situation": 0,
        }
        with Transaction(self._unrestricted, "seat", "mist", "write") as transaction:
            proposal["situation"] = loading.situation(transaction, command.path, request)
            return dict(Waiting(transaction).add(proposal))

    def _shown(self, result: dict[str, Any]) -> dict[str, Any]:
        friends = [sheet.name for sheet in self._party.friends]
        return for_players(result, self._party.audience.hidden, friends)
