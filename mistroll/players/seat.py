"""`Seat`, through which one hero's player, or an onlooker, uses a campaign."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from mistroll.engine.context import Context
from mistroll.engine.doubts import Unanswered
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.model.requests import Request
from mistroll.names import pick
from mistroll.players import loading
from mistroll.players.loading import Party
from mistroll.players.seat_use import Outlook, Preview, SeatUse

LONGEST_TEXT = 500
MOST_RECAPPED = 300


class _Answer(NamedTuple):
    """A request that was sent with a stamp, and its result."""

    request: tuple[str, str, Request]
    result: dict[str, Any]


class Seat:
    """A player's place at a campaign. Pages and bots use it, and `run` plays a typed line at it.

    `hero` is the hero's name, or None for an onlooker. Whatever a seat returns or refuses is safe
    to show to the players.
    """

    def __init__(self, context: Context, hero: str | None = None) -> None:
        self._context = context.quiet()
        self._context.hero = ""
        self._context.asks = False
        self._context.yes = False
        self._context.most_session_lines = MOST_RECAPPED
        self._hero_id = None
        self.hero = None
        self._files = frozenset[Path]()
        self._one_at_a_time = Lock()
        self._last_answer: _Answer | None = None
        if hero is not None:
            heroes = self._party().heroes
            named = [each for each in heroes if each.handle == hero]
            sheet = named[0] if named else pick(hero, heroes, "hero", lambda each: each.name)
            self._hero_id = sheet.id
            self.hero = sheet.name

    @property
    def files(self) -> frozenset[Path]:
        """The sheets that the seat has seen. Its outlook may change when one of them does."""
        return self._files

    def play(
        self, command: str, fields: Mapping[str, Any] | None = None, *, stamp: str | None = None
    ) -> dict[str, Any]:
        """Play a command such as "quick" or "camp rest", and return its result or a `Proposal`.

        The fields are the arguments of the command's method, and `odds`. With a `stamp`, a request
        is played only if that is the seat's present stamp, and a repeat gets the first result.
        """
        given = dict(fields or {})
        _check_lengths(given)
        with self._one_at_a_time, self._use() as use:
            if stamp is not None and stamp != use.stamp():
                return self._earlier_result((stamp, command, given))
            result = use.play(use.command(command), given)
            if stamp is not None:
                self._last_answer = _Answer((stamp, command, given), result)
            return result

    def preview(self, command: str, fields: Mapping[str, Any] | None = None) -> Preview:
        """Return what `play` would do, or refuse as it would. Nothing is rolled or saved."""
        given = dict(fields or {})
        _check_lengths(given)
        with self._use() as use:
            return use.dry_run().preview(use.command(command), given)

    def outlook(self) -> Outlook:
        """Return what the player can see and do now."""
        with self._use() as use:
            return use.outlook()

    def stamp(self) -> str:
        """Return a short text that changes with the hero's Power, Consequences and proposals.

        It changes whenever the seat plays or proposes, and not when another player rolls.
        """
        with self._use() as use:
            return use.stamp()

    def _earlier_result(self, request: tuple[str, str, Request]) -> dict[str, Any]:
        if self._last_answer and self._last_answer.request == request:
            return self._last_answer.result
        raise Refusal("Things have changed since that was chosen. Look again first.", "conflict")

    def _party(self) -> Party:
        with Transaction(self._context, "seat", "mist", "read") as transaction:
            party = loading.party(transaction)
        self._files |= party.audience.files
        return party

    @contextmanager
    def _use(self) -> Iterator[SeatUse]:
        """Yield the seat's view of the campaign now, and keep file names out of refusals."""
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
            message = str(refusal)
            if not isinstance(refusal, Unanswered):  # Other suggested commands are the Narrator's.
                message = message.split("\n  mistroll ")[0]
            refusal.args = (message,)
            raise refusal from None


def _unreadable() -> Refusal:
    """Return the refusal for a broken file, whose real message could quote the file."""
    return Refusal("A file of the campaign cannot be used. Ask the Narrator to look at it.", "file")


def _check_lengths(fields: Request) -> None:
    """Refuse a longer text than a player needs."""
    texts: list[str] = []
    for value in fields.values():
        texts += map(str, value if isinstance(value, list | tuple) else [value])
    if any(len(text) > LONGEST_TEXT for text in texts):
        raise Refusal(f"A player's text has at most {LONGEST_TEXT} characters. Shorten it.")
