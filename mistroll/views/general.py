"""The cards of the commands that belong to no game."""

from mistroll.model.results import Facts
from mistroll.names import counted
from mistroll.views.card import Bit, Card, Cell, Part, joined, plain
from mistroll.views.cards import gist
from mistroll.views.parts import View, view_of


class Use(View):
    def title(self, facts: Facts) -> list[Bit]:
        return [Bit("Defaults", "heading")]

    def arithmetic(self, facts: Facts) -> list[Part]:
        roles = {"hero": [facts["hero"]], "against": facts["challenges"]}
        roles |= {"with": facts["allies"], "map": [facts["map"]]}
        set_up: list[Cell] = [
            [f"{role} ", *joined((Bit(name, "strong") for name in names), ", ")]
            for role, names in roles.items()
            if any(names)
        ]
        return [*joined(set_up)] or ["None. Set them with 'mistroll use -H HERO -c CHALLENGE'."]


class Undo(View):
    def title(self, facts: Facts) -> list[Bit]:
        lead = Bit("Passed over: " if facts["skipped"] else "Undone: ", "heading")
        return [lead, *view_of(facts["undone"]).title(facts["undone"])]

    def arithmetic(self, facts: Facts) -> list[Part]:
        was = plain(gist(facts["undone"]))
        return [Bit(f"It was: {was}", "dim")] if was else []

    def change(self, change: Facts) -> list[Part]:
        return [Bit("taken back: ", "dim"), change["text"]]

    def details(self, card: Card, facts: Facts) -> None:
        if facts["skipped"]:
            card.item("Its changes stay. The next undo takes back the command before it.")


class Written(View):
    """`new` and `import`."""

    def title(self, facts: Facts) -> list[Bit]:
        verb = "Wrote" if facts["saved"] else "Would write"
        return [Bit(f"{verb} {counted(len(facts['written']), 'sheet')}", "heading")]

    def details(self, card: Card, facts: Facts) -> None:
        for path in facts["written"]:
            card.line(path, indent=2)


class Init(View):
    def title(self, facts: Facts) -> list[Bit]:
        folder = "this folder" if facts["folder"] == "." else facts["folder"]
        return [Bit(f"A campaign in {folder}", "heading")]

    def details(self, card: Card, facts: Facts) -> None:
        files = counted(len(facts["written"]), "file")
        written = "written" if facts["saved"] else "to write"
        card.item(f"{files} {written}: the examples in sheets/ are yours to play and edit.")
        if facts["kept"]:
            card.item(f"{counted(len(facts['kept']), 'file')} left alone, being there already.")


class Listing(View):
    def title(self, facts: Facts) -> list[Bit]:
        return [Bit(counted(len(facts["sheets"]), "sheet"), "heading")]

    def details(self, card: Card, facts: Facts) -> None:
        headings = [Bit(word, "dim") for word in ("Sheet", "Kind", "Game", "State")]
        card.grid([headings, *map(_listed, facts["sheets"])])


def _listed(sheet: Facts) -> list[Cell]:
    """A sheet of one's own goes by its path, in which the name to type stands out."""
    folder, stem, suffix = sheet["path"].rpartition(sheet["handle"])
    place = [Bit(folder, "dim"), Bit(stem, "strong"), Bit(suffix, "dim")]
    state = "bundled example" if sheet["example"] else sheet["state"]
    return [
        Bit(sheet["handle"], "strong") if sheet["example"] else place,
        sheet["kind"] or "",
        sheet["system"] or "",
        Bit(state, "bad" if state in ("overcome", "broken") else ""),
    ]


class Validation(View):
    def title(self, facts: Facts) -> list[Bit]:
        return []

    def inputs(self, card: Card, facts: Facts) -> None:
        for each in facts["problems"]:
            level = Bit("warning: ", "mixed") if each["level"] == "warning" else Bit("")
            card.line(Bit(f"{each['file']}:{each['line']}: ", "strong"), level, each["message"])

    def verdict(self, facts: Facts) -> list[Part]:
        found = f"{counted(facts['errors'], 'error')}, {counted(facts['warnings'], 'warning')}"
        tone = "bad" if facts["errors"] else "mixed" if facts["warnings"] else "good"
        return [f"{counted(facts['checked'], 'sheet')}: ", Bit(found, tone)]


class Roll(View):
    outcomes: dict[str, Bit] = {}

    def title(self, facts: Facts) -> list[Bit]:
        return [Bit(facts["expression"], "heading")]

    def arithmetic(self, facts: Facts) -> list[Part]:
        parts: list[Part] = []
        for step in facts.get("steps", ()):
            if isinstance(step, str):
                parts.append(step)
            else:
                parts += ["[", *joined(map(_die, step), ", "), "]"]
        return parts

    def verdict(self, facts: Facts) -> list[Part]:
        return ["= ", Bit(str(facts["total"]), "good")]


def _die(die: Facts) -> Bit:
    faces = "!".join(map(str, die["faces"]))
    return Bit(faces) if die["kept"] else Bit(f"{faces} dropped", "dim")


VIEWS: dict[str, View] = {
    "use": Use(),
    "undo": Undo(),
    "new": Written(),
    "import": Written(),
    "init": Init(),
    "list": Listing(),
    "validate": Validation(),
    "roll": Roll(),
}
