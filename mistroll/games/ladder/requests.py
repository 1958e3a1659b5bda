"""What the class-die quest's rolls take."""

from typing import Literal, TypedDict

from mistroll.model.annotations import PicksDice
from mistroll.model.requests import Amount, DiceRequest, Modifier

HeroClass = Literal["fighter", "rogue", "sage"]
Die = Literal["d4", "d6", "d8", "d10", "d12"]
Direction = Literal["up", "down"]


class Who(TypedDict, total=False):
    """A hero's sheet, or a class or a die that wins over it."""

    hero: str | None
    hero_class: PicksDice[HeroClass | None]
    die: PicksDice[Die | None]


class Acting(Who, DiceRequest, total=False):
    challenge: str | None
    no_challenge: bool
    pip: bool


class Hazard(Acting, total=False):
    modifier: Modifier


class Combat(Hazard, total=False):
    """With a power and no name, the enemy is on no sheet."""

    enemy: str | None
    power: Amount
    armor: Amount
    sorcery: Amount
    sealed: bool


class Magic(Acting, total=False):
    spell: str | None
    chorus: Amount


class Distract(Hazard, total=False):
    enemy: str | None
    chorus: Amount
