"""Heroes, and the map with its story tags and factions."""

from collections.abc import Iterator
from typing import Literal, get_args

from mistroll.model.shapes import Choice, Data, Names, Number, Record, Records, YesNo
from mistroll.model.sheet import Concern, Sheet, sheet_shape
from mistroll.names import fold

Attribute = Literal["mighty", "deft", "smart"]
ATTRIBUTES: tuple[str, ...] = get_args(Attribute)
Standing = Literal["ally", "neutral", "enemy"]


class Hero(Sheet):
    system = "overworld"
    kind = "hero"
    shape = sheet_shape(
        {
            "attributes": Record(
                "stats", fields={name: Number(low=-100, high=100) for name in ATTRIBUTES}
            ),
            "skills": Names("skill"),
            "weapon_skills": Names("weapon skill"),
            "tags": Names("tag"),
            "weaknesses": Names("weakness"),
            "stances": Names("stance"),
            "used_stances": Names(),
        }
    )
    comments = {
        "attributes": "One of these is added to a check.",
        "skills": "One skill or one tag adds 2. Weapon skills are barred in the overworld.",
        "weapon_skills": "",
        "tags": "",
        "weaknesses": "One weakness takes 2 off.",
        "stances": "Each is used once, until a reset.",
        "used_stances": "",
    }

    def has_used(self, stance: str) -> bool:
        return fold(stance) in map(fold, self.data["used_stances"])

    def summary(self) -> Data:
        unused = [name for name in self.data["stances"] if not self.has_used(name)]
        return super().summary() | {"unused_stances": unused}

    def concerns(self) -> Iterator[Concern]:
        for name in self.data["used_stances"]:
            if fold(name) not in map(fold, self.data["stances"]):
                text = f"'{name}' is used, but is no stance. Check its spelling."
                yield ("used_stances", name), text

    def offers(self, what: str) -> list[str]:
        if what == "stances":
            return list(self.summary()["unused_stances"])
        return super().offers(what)


class Map(Sheet):
    system = "overworld"
    kind = "map"
    shape = sheet_shape(
        {
            "tags": Records("tag", fields={"uses": Number(default=1), "gm": YesNo()}, short="uses"),
            "factions": Records(
                "faction",
                fields={"standing": Choice(of=get_args(Standing), required=True)},
                short="standing",
                keyed=True,
            ),
        }
    )
    also = ("challenge",)  # In the overworld, the map serves as the heroes' challenge.
    telltale_keys = ("factions",)
    comments = {
        "tags": "Story tags. Unless it says otherwise, each has 1 use and is the players'.\n"
        "- {name: bread riots, uses: 2, gm: true}",
        "factions": "Each is ally, neutral or enemy.\nFerrymen: ally",
    }

    def tags(self, *, gm: bool) -> list[Data]:
        return [tag for tag in self.data["tags"] if tag["uses"] and tag["gm"] == gm]

    def summary(self) -> Data:
        factions = {each["name"]: each["standing"] for each in self.data["factions"]}
        return super().summary() | {"factions": factions}

    def offers(self, what: str) -> list[str]:
        if what in ("tags", "weaknesses"):
            return [tag["name"] for tag in self.tags(gm=what == "weaknesses")]
        if what == "map-tags":
            return super().offers("tags")
        return super().offers(what)
