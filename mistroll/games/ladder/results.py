"""The results of the class-die quest's commands."""

from typing import Literal, TypedDict

from mistroll.model.annotations import Later
from mistroll.model.results import Played

Classed = TypedDict("Classed", {"class": str})


class TurnInputs(Played, Classed):
    challenge: str | None
    die: str


class RollInputs(TurnInputs):
    pip: bool
    protected: bool


class TurnEnd(TypedDict):
    turn: int | None
    charged_by: list[str]
    injuries: int
    out_of_turn: Later[bool]  # whether the hero had already acted in this round


class RollFacts(TurnEnd):
    """The faces and the outcome of any roll, and the end of the turn that it took."""

    dice: list[int]
    counted: list[int]
    pip_used: bool
    total: int
    outcome: Literal["success", "failure"]
    cursed: bool


class EnemyFacts(TypedDict):
    name: str
    power: int
    armor: int
    sorcery: int
    charge: int
    dumb: bool
    sealed: bool
    defeated: bool


class CombatInputs(RollInputs):
    enemy: EnemyFacts
    target: int
    modifier: int
    strongest: str
    strength: int
    injured_under: int


class HazardInputs(RollInputs):
    modifier: int
    fails_from: int


class MagicInputs(RollInputs):
    spell: str | None
    chorus: int


class DistractInputs(RollInputs):
    """The inputs of Distract: `chorus` is set for a Magic roll, `fails_from` for a Hazard roll."""

    enemy: EnemyFacts
    modifier: Later[int]
    chorus: Later[int | None]
    fails_from: Later[int | None]


class RollResult(RollInputs, RollFacts): ...


class SkillResult(RollResult): ...


class CombatResult(CombatInputs, RollFacts):
    injured: bool


class HazardResult(HazardInputs, RollFacts): ...


class MagicResult(MagicInputs, RollFacts):
    woven: Later[int | None]
    seals: Later[int | None]
    complete: bool


class DistractResult(DistractInputs, RollFacts): ...


class PrayerResult(TurnInputs, TurnEnd): ...


class RoundResult(Played):
    challenge: str
    turn: int


class StepResult(TurnInputs):
    direction: str
    was: str
