"""Heroes with a class die, and challenges with their enemies and spells."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from mistroll.model.shapes import Choice, Data, Name, Number, Records, Shape, YesNo
from mistroll.model.sheet import Concern, Sheet, sheet_shape
from mistroll.names import fits
from mistroll.phrases import counted

Die = Literal["d4", "d6", "d8", "d10", "d12"]

LADDER: tuple[str, ...] = get_args(Die)
CLASS_DICE = {"fighter": "d10", "rogue": "d8", "sage": "d6"}

_ENEMY: dict[str, Shape] = {
    "power": Number(default=None, required=True),
    "armor": Number("armour"),
    "sorcery": Number(),
    "charge": Number(),
    "dumb": YesNo(),
    "sealed": YesNo(),
    "defeated": YesNo(),
}
_SPELL: dict[str, Shape] = {
    "chorus": Number(default=None, required=True),
    "seals": Number("seal", low=1, default=1),
    "woven": Number(),
    "against": Name(),
}


class Enemy(NamedTuple):
    name: str
    power: int
    armor: int = 0
    sorcery: int = 0
    charge: int = 0  # the turn of the round after which the enemy strikes; 0 means never
    dumb: bool = False
    sealed: bool = False
    defeated: bool = False

    @property
    def strength(self) -> int:
        if self.sealed:
            return self.power
        return self.power + self.sorcery

    @property
    def target(self) -> int:
        return self.strength + self.armor


class Spell(NamedTuple):
    name: str
    chorus: int
    seals: int
    woven: int
    against: str | None

    @property
    def complete(self) -> bool:
        return self.woven >= self.seals


class Hero(Sheet):
    system = "ladder"
    kind = "hero"
    shape = sheet_shape(
        {
            "class": Choice(of=tuple(CLASS_DICE), default="fighter"),
            "die": Choice("dice", of=LADDER),
            "injuries": Number("injury"),
            "cursed": YesNo(),
        }
    )
    comments = {
        "class": "fighter (d10), rogue (d8) or sage (d6).",
        "die": "Only if it is not the class's own: d4, d6, d8, d10 or d12.",
        "injuries": "Play keeps these up to date. Healing is yours to write in.",
        "cursed": "",
    }

    def summary(self) -> Data:
        return super().summary() | {"die": self.data["die"] or CLASS_DICE[self.data["class"]]}

    def state(self) -> str:
        words = []
        if self.data["injuries"]:
            words.append(counted(self.data["injuries"], "injury", "injuries"))
        if self.data["cursed"]:
            words.append("cursed")
        return ", ".join(words)


class Challenge(Sheet):
    system = "ladder"
    kind = "challenge"
    shape = sheet_shape(
        {
            "turn": Number(),
            "prayer": YesNo(),
            "enemies": Records("enemy", fields=_ENEMY, short="power"),
            "spells": Records("spell", fields=_SPELL, short="chorus"),
        }
    )
    telltale_keys = ("enemies", "spells", "turn")
    comments = {
        "turn": "How many have acted this round, and whether the next is protected.",
        "prayer": "",
        "enemies": "Only name and power are needed.\n"
        "- {name: ogre, power: 8, armor: 1, sorcery: 0, charge: 3, dumb: true}",
        "spells": "The last Seal seals the Sorcery of the enemy that it is against.\n"
        "- {name: binding, chorus: 4, seals: 2, against: ogre}",
    }

    @property
    def enemies(self) -> list[Enemy]:
        return [Enemy(**each) for each in self.data["enemies"]]

    @property
    def standing(self) -> list[Enemy]:
        return [enemy for enemy in self.enemies if not enemy.defeated]

    @property
    def spells(self) -> list[Spell]:
        return [Spell(**each) for each in self.data["spells"]]

    def state(self) -> str:
        if self.enemies and not self.standing:
            return "overcome"
        return f"{len(self.standing)} standing"

    def concerns(self) -> Iterator[Concern]:
        for spell in self.spells:
            if spell.against and len(fits(spell.against, super().offers("enemies"))) != 1:
                text = (
                    f"'{spell.name}' is against '{spell.against}', which is not one enemy's name."
                )
                yield ("spells", spell.name, "against"), text

    def offers(self, what: str) -> list[str]:
        if what == "enemies":
            return [enemy.name for enemy in self.standing]
        return super().offers(what)
