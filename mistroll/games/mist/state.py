"""What the table remembers of Mist rolls: who rolled, with whom, and the Power not yet spent."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from mistroll.games.mist.participants import Participants
from mistroll.games.mist.results import DueThreat, PushResult, Threat
from mistroll.model.results import State

# Reactions with no action between them could otherwise pile up without end.
MOST_UNSPENT = 32
UNSPENT = "purses:"
# Release 1.0 kept these with a success, and they do not hold for its push.
_ADVICE = ("next", "notes")

Roles = dict[str, list[str]]


class UnspentPower(NamedTuple):
    """The Power that one roll has left."""

    seats: Roles
    power: int
    reaction: bool = False
    only_lessens: bool = False
    touched: bool = False  # some has gone to an Effect


class MistState:
    """Reads the stored state, and gathers the `changes` to it."""

    def __init__(self, stored: State) -> None:
        self._stored = stored
        self.changes: dict[str, Any] = {}

    @property
    def last_hero(self) -> str | None:
        hero: str | None = self._get("last_hero")
        return hero

    def seats(self, hero: str) -> Roles | None:
        """The other sheets of that hero's latest roll."""
        seats: Roles | None = self._get(f"seats:{hero}")
        return seats

    def pushable(self, hero: str) -> PushResult | None:
        """That hero's success, if luck can still be pushed after it."""
        facts = self._get(f"pushable:{hero}")
        return facts and cast(PushResult, {k: v for k, v in facts.items() if k not in _ADVICE})

    def set_pushable(self, hero: str, facts: PushResult | None) -> None:
        self.changes[f"pushable:{hero}"] = facts

    def helped(self, hero: str) -> list[str]:
        """The tags that helped the table's latest action, if it was that hero's."""
        action = self._get("latest_action")
        return list(action["helped"]) if action and action["hero"] == hero else []

    def threat(self, challenge: str) -> Threat | None:
        threat: Threat | None = self._get(f"threat:{challenge}")
        return threat

    def set_threat(self, challenge: str, threat: Threat | None) -> None:
        self.changes[f"threat:{challenge}"] = threat

    def due(self, hero: str) -> list[DueThreat]:
        """The Threats whose Consequences that hero has yet to suffer."""
        return list(self._get(f"due:{hero}") or ())

    def set_due(self, hero: str, threats: list[DueThreat]) -> None:
        self.changes[f"due:{hero}"] = threats or None

    def acted(self, who: Participants, helped: Sequence[str], power: int = 0) -> None:
        self._rolled(who)
        self.changes["latest_action"] = {"hero": who.key, "helped": list(helped)}
        for hero in [key.removeprefix(UNSPENT) for key in self._stored if key.startswith(UNSPENT)]:
            self._keep(hero, [each for each in self._unspent(hero) if not each.reaction])
        self._keep(who.key, [UnspentPower(who.seats(), power)] if power else [])

    def reacted(self, who: Participants, power: int, only_lessens: bool) -> None:
        self._rolled(who)
        kept = [
            p for p in self._unspent(who.key) if not p.reaction or (p.power and not p.only_lessens)
        ]
        self._keep(who.key, [*kept, UnspentPower(who.seats(), power, True, only_lessens)])

    def for_effects(self, hero: str) -> UnspentPower | None:
        return self._latest(hero, lambda pool: pool.power > 0 and not pool.only_lessens)

    def for_lessening(self, hero: str) -> UnspentPower | None:
        return self._latest(hero, lambda pool: pool.power > 0 and pool.reaction)

    def of_action(self, hero: str) -> UnspentPower | None:
        return self._latest(hero, lambda pool: not pool.reaction)

    def update(self, hero: str, old: UnspentPower, new: UnspentPower) -> None:
        pools = self._unspent(hero)
        pools[max(place for place, each in enumerate(pools) if each == old)] = new
        self._keep(hero, pools)

    def _unspent(self, hero: str) -> list[UnspentPower]:
        return [UnspentPower(**each) for each in self._get(UNSPENT + hero) or ()]

    def _latest(self, hero: str, suits: Callable[[UnspentPower], bool]) -> UnspentPower | None:
        return next(filter(suits, reversed(self._unspent(hero))), None)

    def _rolled(self, who: Participants) -> None:
        self.changes |= {"last_hero": who.key, f"seats:{who.key}": who.seats()}
        self.set_pushable(who.key, None)

    def _keep(self, hero: str, pools: list[UnspentPower]) -> None:
        self.changes[UNSPENT + hero] = [each._asdict() for each in pools[-MOST_UNSPENT:]] or None

    def _get(self, key: str) -> Any:
        return self.changes[key] if key in self.changes else self._stored.get(key)
