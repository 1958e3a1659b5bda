"""The stored state of Mist rolls: who rolled, with whom, and the Power not yet spent."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, cast

from mistroll.errors import Refusal
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.requests import Sojourn
from mistroll.games.mist.common.results import DueThreat, PushResult
from mistroll.games.mist.sheets.kinds import Hero
from mistroll.games.mist.sheets.markup import Threat
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.model.annotations import Later
from mistroll.model.results import Report
from mistroll.model.state import State

# Reactions with no action between them could otherwise pile up without end.
MOST_UNSPENT = 32

Roles = dict[str, list[str]]

SOJOURN_POWER: dict[str, int] = {"days": 1, "weeks": 2, "months": 3}
FREE_ACTIVITIES = 2
ONCE = ("rest", "reflect")


class UnspentPower(TypedDict):
    """The Power that one roll has left."""

    seats: Roles  # the roles of the roll's other sheets, under the name that journals have for them
    power: int
    reaction: bool
    only_lessens: bool
    touched: bool  # some of the Power has been spent on an Effect
    after: Later[int]  # the latest action's number then; a reaction's Power lapses at the next


class Action(TypedDict):
    """A hero's latest action: its number among all heroes' actions, and the tags that helped."""

    number: Later[int]
    helped: list[str]


class Group(TypedDict):
    """The heroes who made an action together."""

    heroes: list[str]
    reacted: bool


class MistState:
    """Reads the stored state, and collects updates in `changes`."""

    def __init__(self, stored: State) -> None:
        self._state = stored
        self.changes: dict[str, Any] = {}

    @property
    def last_hero(self) -> str | None:
        return self._state.get("last_hero", str)

    def roles(self, hero: str) -> Roles | None:
        """Return the ids, by role, of the other sheets in the hero's latest roll."""
        return self._state.get(f"seats:{hero}", Roles)

    def pushable(self, hero: str) -> PushResult | None:
        """Return the hero's latest success, if the hero can still push their luck."""
        facts: Mapping[str, object] = self._state.get(f"pushable:{hero}", PushResult) or {}
        own = {key: value for key, value in facts.items() if key not in Report.__annotations__}
        return cast(PushResult, own) or None

    def set_pushable(self, hero: str, facts: PushResult | None) -> None:
        self._set(f"pushable:{hero}", facts)

    def was_spared(self, hero: str) -> bool:
        """Return whether the hero's latest action had no Consequences, and none came due since."""
        return bool(self._state.get(f"spared:{hero}", bool))

    def set_spared(self, hero: str, *, is_spared: bool) -> None:
        self._set(f"spared:{hero}", is_spared or None)

    def actions(self) -> dict[str, Action]:
        """Return each hero's latest action, by hero id."""
        found = {}
        for hero in self._state.under("acted:"):
            if action := self._state.get(f"acted:{hero}", Action):
                found[hero] = action
        # Release 1.0 kept only the latest action of all, under a key that all heroes shared.
        if not found and (latest := self._state.get("latest_action", Action)):
            return {str(latest.get("hero")): latest}
        return found

    def helped(self, who: Participants) -> list[str]:
        """Return the tags that helped the hero's action. Outside a scene it must be the latest."""
        action = self.actions().get(who.key)
        if action and (who.scene or action["number"] == self._latest_number()):
            return action["helped"]
        return []

    def last_to_act(self) -> str | None:
        actions = self.actions()
        return max(actions, key=lambda hero: actions[hero]["number"], default=None)

    def threat(self, challenge: str) -> Threat | None:
        return self._state.get(f"threat:{challenge}", Threat)

    def aim(self, challenge: str) -> str | None:
        """Return the id of the hero at whom the challenge's pending Threat is aimed."""
        return self._state.get(f"aim:{challenge}", str)

    def set_threat(self, challenge: str, threat: Threat | None, aim: str | None = None) -> None:
        self._set(f"threat:{challenge}", threat)
        self._set(f"aim:{challenge}", aim)

    def due(self, hero: str) -> list[DueThreat]:
        """Return the Threats whose Consequences the hero has yet to suffer."""
        return self._state.get(f"due:{hero}", list[DueThreat]) or []

    def taken(self, hero: str) -> list[int]:
        """Return the numbers of the due Consequences that the hero has already dealt with."""
        return self._state.get(f"taken:{hero}", list[int]) or []

    def set_due(self, hero: str, threats: list[DueThreat], taken: Sequence[int] = ()) -> None:
        self._set(f"due:{hero}", threats or None)
        self._set(f"taken:{hero}", list(taken) or None)

    @property
    def stay(self) -> str | None:
        """The length of the camp (a night, days, weeks or months), or None outside a camp."""
        return self._state.get("camp", cast(type[str], Literal["night", Sojourn]))

    def start_camp(self, stay: str) -> None:
        self._set("camp", stay)

    def add_copy(self, sheet: str) -> None:
        """Record that the running scene made a sheet, so that `--tidy` removes the sheet."""
        running = self._state.values[SCENE]
        self._set(SCENE, running | {"copies": running["copies"] | {sheet: None}})

    def activities(self, hero: str) -> list[str]:
        return self._state.get(f"activities:{hero}", list[str]) or []

    def set_activities(self, hero: str, activities: list[str]) -> None:
        self._set(f"activities:{hero}", activities)

    def group(self, hero: str) -> list[str]:
        """Return the heroes who made the hero's latest action together and have not reacted."""
        ours = self._state.get(f"group:{hero}", Group)
        if ours is None:
            return []
        waiting = ours | {"reacted": False}
        return [
            each for each in ours["heroes"] if self._state.get(f"group:{each}", Group) == waiting
        ]

    def leave_group(self, hero: str) -> None:
        if group := self._state.get(f"group:{hero}", Group):
            self._set(f"group:{hero}", group | {"reacted": True})

    def forget_rolls(self) -> None:
        """Forget earlier rolls, so that no command in a new scene follows a roll from before."""
        self._forget("seats:", "group:", "spared:")
        self._set("last_hero", None)
        for hero, action in self.actions().items():
            self._set(f"acted:{hero}", Action(number=action["number"], helped=[]))

    def lapse(self) -> None:
        """Discard the Threats, unspent Power and camp state that end with a scene."""
        self.forget_rolls()
        self._forget("purses:", "pushable:", "threat:", "aim:", "due:", "taken:", "activities:")
        self._set("camp", None)

    def follow(self, who: Participants) -> None:
        """Make the next `spend`, `suffer` or `reaction` default to the given participants."""
        self._set("last_hero", who.key)
        self._set(f"seats:{who.key}", who.roles())
        self.set_spared(who.key, is_spared=False)

    def acted(self, who: Participants, helped: Sequence[str], power: int = 0) -> None:
        action = Action(number=self._latest_number() + 1, helped=[*helped])
        heroes = [hero.id for hero in who.actors] or [who.key]
        group = Group(heroes=heroes, reacted=False) if len(heroes) > 1 else None
        for hero in heroes:
            self._set(f"acted:{hero}", action)
            self._set(f"group:{hero}", group)
        for hero in heroes[1:]:
            self._set(f"seats:{hero}", who.roles() | {"with": []})
            self.set_pushable(hero, None)
            self._set_unspent(hero, [])
        self._record_roll(who)
        pools = [self._new_pool(who, power)] if power else []
        self._set_unspent(who.key, pools)

    def record_reaction(self, who: Participants, power: int, only_lessens: bool) -> None:
        self._record_roll(who)
        kept = [
            pool
            for pool in self._unspent(who.key)
            if not pool["reaction"] or (pool["power"] and not pool["only_lessens"])
        ]
        gained = self._new_pool(who, power) | {"reaction": True, "only_lessens": only_lessens}
        self._set_unspent(who.key, [*kept, gained])

    def for_effects(self, hero: str) -> UnspentPower | None:
        return self._latest_pool(hero, lambda pool: pool["power"] > 0 and not pool["only_lessens"])

    def for_lessening(self, hero: str) -> UnspentPower | None:
        return self._latest_pool(hero, lambda pool: pool["power"] > 0 and pool["reaction"])

    def of_action(self, hero: str) -> UnspentPower | None:
        return self._latest_pool(hero, lambda pool: not pool["reaction"])

    def update(self, hero: str, old: UnspentPower, new: UnspentPower) -> None:
        pools = self._unspent(hero)
        latest = max(place for place, each in enumerate(pools) if each == old)
        pools[latest] = new
        self._set_unspent(hero, pools)

    def _latest_number(self) -> int:
        return max((action["number"] for action in self.actions().values()), default=0)

    def _new_pool(self, who: Participants, power: int) -> UnspentPower:
        return UnspentPower(
            seats=who.roles(),
            power=power,
            reaction=False,
            only_lessens=False,
            touched=False,
            after=self._latest_number(),
        )

    def _unspent(self, hero: str) -> list[UnspentPower]:
        pools = self._state.get(f"purses:{hero}", list[UnspentPower]) or []
        return [
            pool for pool in pools if not pool["reaction"] or pool["after"] >= self._latest_number()
        ]

    def _latest_pool(self, hero: str, suits: Callable[[UnspentPower], bool]) -> UnspentPower | None:
        for pool in reversed(self._unspent(hero)):
            if suits(pool):
                return pool
        return None

    def _record_roll(self, who: Participants) -> None:
        self.follow(who)
        self.set_pushable(who.key, None)

    def _forget(self, *prefixes: str) -> None:
        for prefix in prefixes:
            for rest in list(self._state.under(prefix)):
                self._set(prefix + rest, None)

    def _set_unspent(self, hero: str, pools: list[UnspentPower]) -> None:
        self._set(f"purses:{hero}", pools[-MOST_UNSPENT:] or None)

    def _set(self, key: str, value: object) -> None:
        self.changes[key] = value
        if value != self._state.values.get(key):
            self._state = self._state.changed({key: value})


def take_up(state: MistState, hero: Hero, activity: str, free: bool) -> bool:
    """Record a hero's camp activity, and return whether the activity has Consequences."""
    done = state.activities(hero.id)
    if activity in done and activity in ONCE and not free:
        raise Refusal(f"A hero can {activity} once a camp. The Narrator can allow more: --free.")
    if len(done) > FREE_ACTIVITIES and not free:
        raise Refusal(f"{hero.name} has had three activities. The Narrator can allow more: --free.")
    state.set_activities(hero.id, [*done, activity])
    return len(done) >= FREE_ACTIVITIES
