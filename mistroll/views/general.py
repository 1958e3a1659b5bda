"""The cards of the commands that belong to no game."""

from mistroll.model.results import Facts
from mistroll.names import counted
from mistroll.views.card import Card, Cell, Part, Span, joined, plain
from mistroll.views.cards import gist
from mistroll.views.view import View, view_of


class Use(View):
    def title(self, facts: Facts) -> list[Span]:
        return [Span("Defaults", "heading")]

    def arithmetic(self, facts: Facts) -> list[Part]:
        roles = {"hero": [facts["hero"]], "against": facts["challenges"]}
        roles |= {"with": facts["allies"], "map": [facts["map"]]}
        set_up: list[Cell] = [
            [f"{role} ", *joined((Span(name, "strong") for name in names), ", ")]
            for role, names in roles.items()
            if any(names)
        ]
        return [*joined(set_up)] or ["None. Set them with 'mistroll use -H HERO -c CHALLENGE'."]


class Undo(View):
    def title(self, facts: Facts) -> list[Span]:
        lead = Span("Passed over: " if facts["skipped"] else "Undone: ", "heading")
        return [lead, *view_of(facts["undone"]).title(facts["undone"])]

    def arithmetic(self, facts: Facts) -> list[Part]:
        was = plain(gist(facts["undone"]))
        return [Span(f"It was: {was}", "dim")] if was else []

    def change(self, change: Facts) -> list[Part]:
        return [Span("taken back: ", "dim"), change["text"]]

    def details(self, card: Card, facts: Facts) -> None:
        if facts["skipped"]:
            card.item("Its changes stay. The next undo takes back the command before it.")


class Written(View):
    """`new` and `import`."""

    def title(self, facts: Facts) -> list[Span]:
        verb = "Wrote" if facts["saved"] else "Would write"
        return [Span(f"{verb} {counted(len(facts['written']), 'sheet')}", "heading")]

    def details(self, card: Card, facts: Facts) -> None:
        for path in facts["written"]:
            card.line(path, indent=2)


class Init(View):
    def title(self, facts: Facts) -> list[Span]:
        folder = "this folder" if facts["folder"] == "." else facts["folder"]
        return [Span(f"A campaign in {folder}", "heading")]

    def details(self, card: Card, facts: Facts) -> None:
        files = counted(len(facts["written"]), "file")
        written = "written" if facts["saved"] else "to write"
        card.item(f"{files} {written}: the examples in sheets/ are yours to play and edit.")
        if facts["kept"]:
            card.item(f"{counted(len(facts['kept']), 'file')} left alone, being there already.")


class Listing(View):
    def title(self, facts: Facts) -> list[Span]:
        return [Span(counted(len(facts["sheets"]), "sheet"), "heading")]

    def details(self, card: Card, facts: Facts) -> None:
        headings = [Span(word, "dim") for word in ("Sheet", "Kind", "Game", "State")]
        card.grid([headings, *map(_listed, facts["sheets"])])


def _listed(sheet: Facts) -> list[Cell]:
    """A sheet of one's own goes by its path, in which the name to type stands out."""
    folder, stem, suffix = sheet["path"].rpartition(sheet["handle"])
    place = [Span(folder, "dim"), Span(stem, "strong"), Span(suffix, "dim")]
    state = "bundled example" if sheet["example"] else sheet["state"]
    return [
        Span(sheet["handle"], "strong") if sheet["example"] else place,
        sheet["kind"] or "",
        sheet["system"] or "",
        Span(state, "bad" if state in ("overcome", "broken") else ""),
    ]


class Validation(View):
    def title(self, facts: Facts) -> list[Span]:
        return []

    def inputs(self, card: Card, facts: Facts) -> None:
        for each in facts["problems"]:
            level = Span("warning: ", "mixed") if each["level"] == "warning" else Span("")
            card.line(Span(f"{each['file']}:{each['line']}: ", "strong"), level, each["message"])

    def verdict(self, facts: Facts) -> list[Part]:
        found = f"{counted(facts['errors'], 'error')}, {counted(facts['warnings'], 'warning')}"
        tone = "bad" if facts["errors"] else "mixed" if facts["warnings"] else "good"
        return [f"{counted(facts['checked'], 'sheet')}: ", Span(found, tone)]


class Roll(View):
    outcomes: dict[str, Span] = {}

    def title(self, facts: Facts) -> list[Span]:
        return [Span(facts["expression"], "heading")]

    def arithmetic(self, facts: Facts) -> list[Part]:
        parts: list[Part] = []
        for step in facts.get("steps", ()):
            if isinstance(step, str):
                parts.append(step)
            else:
                parts += ["[", *joined(map(_die, step), ", "), "]"]
        return parts

    def verdict(self, facts: Facts) -> list[Part]:
        return ["= ", Span(str(facts["total"]), "good")]


def _die(die: Facts) -> Span:
    faces = "!".join(map(str, die["faces"]))
    return Span(faces) if die["kept"] else Span(f"{faces} dropped", "dim")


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
