"""What the table remembers of Mist rolls: who rolled, with whom, and the Power not yet spent."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mistroll.games.mist.cast import Cast
from mistroll.model.results import Facts, State

# Reactions with no action between them could otherwise pile up without end.
MOST_PURSES = 32
PURSES = "purses:"

Seats = dict[str, list[str]]


class Purse(NamedTuple):
    """The Power that one roll has left."""

    seats: Seats
    power: int
    reaction: bool = False
    only_lessens: bool = False
    touched: bool = False  # some has gone to an Effect


class Memory:
    """Reads the state, and gathers the `changes` to it."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.changes: dict[str, Any] = {}

    @property
    def last_hero(self) -> str | None:
        hero: str | None = self._get("last_hero")
        return hero

    def seats(self, hero: str) -> Seats | None:
        """The other sheets of that hero's latest roll."""
        seats: Seats | None = self._get(f"seats:{hero}")
        return seats

    def pushable(self, hero: str) -> Facts | None:
        facts: Facts | None = self._get(f"pushable:{hero}")
        return facts

    def set_pushable(self, hero: str, facts: Facts | None) -> None:
        self.changes[f"pushable:{hero}"] = facts

    def helped(self, hero: str) -> list[str]:
        """The tags that helped the table's latest action, if it was that hero's."""
        action = self._get("latest_action")
        return list(action["helped"]) if action and action["hero"] == hero else []

    def threat(self, challenge: str) -> Facts | None:
        threat: Facts | None = self._get(f"threat:{challenge}")
        return threat

    def set_threat(self, challenge: str, threat: Facts | None) -> None:
        self.changes[f"threat:{challenge}"] = threat

    def due(self, hero: str) -> list[Facts]:
        """The Threats whose Consequences that hero has yet to suffer."""
        return list(self._get(f"due:{hero}") or ())

    def set_due(self, hero: str, threats: list[Facts]) -> None:
        self.changes[f"due:{hero}"] = threats or None

    def acted(self, cast: Cast, helped: Sequence[str], power: int = 0) -> None:
        self._rolled(cast)
        self.changes["latest_action"] = {"hero": cast.key, "helped": list(helped)}
        for hero in [key.removeprefix(PURSES) for key in self._state if key.startswith(PURSES)]:
            self._keep(hero, [each for each in self._purses(hero) if not each.reaction])
        self._keep(cast.key, [Purse(cast.seats(), power)] if power else [])

    def reacted(self, cast: Cast, power: int, only_lessens: bool) -> None:
        self._rolled(cast)
        kept = [
            p for p in self._purses(cast.key) if not p.reaction or (p.power and not p.only_lessens)
        ]
        self._keep(cast.key, [*kept, Purse(cast.seats(), power, True, only_lessens)])

    def for_effects(self, hero: str) -> Purse | None:
        return self._latest(hero, lambda purse: purse.power > 0 and not purse.only_lessens)

    def for_lessening(self, hero: str) -> Purse | None:
        return self._latest(hero, lambda purse: purse.power > 0 and purse.reaction)

    def of_action(self, hero: str) -> Purse | None:
        return self._latest(hero, lambda purse: not purse.reaction)

    def update(self, hero: str, old: Purse, new: Purse) -> None:
        purses = self._purses(hero)
        purses[max(place for place, each in enumerate(purses) if each == old)] = new
        self._keep(hero, purses)

    def _purses(self, hero: str) -> list[Purse]:
        return [Purse(**each) for each in self._get(PURSES + hero) or ()]

    def _latest(self, hero: str, suits: Callable[[Purse], bool]) -> Purse | None:
        return next(filter(suits, reversed(self._purses(hero))), None)

    def _rolled(self, cast: Cast) -> None:
        self.changes |= {"last_hero": cast.key, f"seats:{cast.key}": cast.seats()}
        self.set_pushable(cast.key, None)

    def _keep(self, hero: str, purses: list[Purse]) -> None:
        self.changes[PURSES + hero] = [each._asdict() for each in purses[-MOST_PURSES:]] or None

    def _get(self, key: str) -> Any:
        return self.changes[key] if key in self.changes else self._state.get(key)
