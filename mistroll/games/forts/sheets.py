"""The ForTS hero sheet: stats, stamina, exerted points and inspiration."""

from collections.abc import Iterator

from mistroll.model.shapes import Names, Number, Record
from mistroll.model.sheet import Concern, Sheet, sheet_shape

STATS = {
    "con": "constitution",
    "dex": "dexterity",
    "wll": "will",
    "int": "intelligence",
    "per": "perception",
    "cha": "charisma",
}
EXERTED = ("con", "wll")
USUAL_STAT = 10


class Hero(Sheet):
    system = "forts"
    kind = "hero"
    shape = sheet_shape(
        {
            "stats": Record(
                "attributes",
                fields={stat: Number(word, default=USUAL_STAT) for stat, word in STATS.items()},
            ),
            "stamina": Number(),
            "max_stamina": Number(default=None),
            "exerted": Record(fields={stat: Number(STATS[stat]) for stat in EXERTED}),
            "inspired": Record(fields={"bonus": Number(), "verses": Number()}),
            "perks": Names("perk"),
            "spells": Names("spell"),
        }
    )
    comments = {
        "stats": "Present values: exertion lowers them here.",
        "stamina": "Without max_stamina there is no cap.",
        "max_stamina": "",
        "exerted": "Points given up and not yet regained.",
        "inspired": "Wll lent by an ally, and for how many more verses.",
        "perks": "A Perfectionist has two actions a verse.",
        "spells": "Those on the published list, which are easier to cast.",
    }

    def stat(self, name: str) -> int:
        return int(self.data["stats"][name])

    def state(self) -> str:
        if not self.stat("con"):
            return "dead"
        return f"stamina {self.data['stamina']}"

    def concerns(self) -> Iterator[Concern]:
        cap = self.data["max_stamina"]
        if cap is not None and self.data["stamina"] > cap:
            yield ("stamina",), f"stamina is above max_stamina ({cap}). Check both."
