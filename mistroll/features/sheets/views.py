"""The cards of the commands that create, show and check sheets."""

from typing import Any, TypeVar

from mistroll.features.sheets.results import (
    Defaults,
    Deleted,
    ListedSheet,
    Listing,
    Renamed,
    Started,
    Validation,
    Written,
)
from mistroll.phrases import counted, listed
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.view import View

W = TypeVar("W", bound=Written)


class UseView(View[Defaults]):
    def title(self, facts: Defaults) -> list[Span]:
        return [Span("Defaults", "heading")]

    def arithmetic(self, facts: Defaults) -> list[Part]:
        roles = {
            "hero": [facts["hero"] or ""],
            "against": facts["challenges"],
            "with": facts["allies"],
            "map": [facts["map"] or ""],
        }
        phrases: list[Cell] = []
        for role, names in roles.items():
            if any(names):
                in_bold = [Span(name, "strong") for name in names]
                phrases.append([f"{role} ", *joined(in_bold, ", ")])
        if not phrases:
            return ["None. Set them with 'mistroll use -H HERO -c CHALLENGE'."]
        return [*joined(phrases)]


class WrittenView(View[W]):
    """The view of the files that `new` or `import` wrote."""

    def title(self, facts: W) -> list[Span]:
        verb = "Wrote" if facts["saved"] else "Would write"
        return [Span(f"{verb} {counted(len(facts['written']), 'sheet')}", "heading")]

    def details(self, card: Card, facts: W) -> None:
        for path in facts["written"]:
            card.line(path, indent=2)

    def gist(self, facts: Any) -> list[Span]:
        return [Span(listed(facts["written"]))]


class InitView(View[Started]):
    def title(self, facts: Started) -> list[Span]:
        folder = facts["folder"]
        if folder == ".":
            folder = "this folder"
        return [Span(f"A campaign in {folder}", "heading")]

    def details(self, card: Card, facts: Started) -> None:
        files = counted(len(facts["written"]), "file")
        written = "written" if facts["saved"] else "to write"
        if facts["empty"]:
            card.item(f"{files} {written}.")
        else:
            card.item(f"{files} {written}: the examples in sheets/ are yours to play and edit.")
        if facts["kept"]:
            card.item(f"{counted(len(facts['kept']), 'file')} left alone, being there already.")


class ListingView(View[Listing]):
    rows_key = "sheets"

    def title(self, facts: Listing) -> list[Span]:
        return [Span(counted(len(facts["sheets"]), "sheet"), "heading")]

    def details(self, card: Card, facts: Listing) -> None:
        sheets = facts["sheets"]
        without_examples = [sheet for sheet in sheets if not sheet["example"]]
        shown = without_examples or sheets
        others = [_sheet_row(sheet) for sheet in shown if not _is_foe(sheet)]
        if others:
            card.table(("Sheet", "Kind", "Game", "State"), others)
        foes = [_foe_row(sheet) for sheet in shown if _is_foe(sheet)]
        if foes:
            card.table(("Challenge", "Rating", "Roles", "Limits", "State"), foes)
        if len(shown) < len(sheets):
            examples = counted(len(sheets) - len(shown), "bundled example")
            card.item(Span(f"and {examples}, which --json lists", "dim"))


class RenamedView(View[Renamed]):
    def title(self, facts: Renamed) -> list[Span]:
        return [Span(f"Rename {facts['old']['name']}", "heading")]

    def arithmetic(self, facts: Renamed) -> list[Part]:
        return [f"{facts['old']['file']} → {facts['new']['file']}"]


class DeletedView(View[Deleted]):
    def title(self, facts: Deleted) -> list[Span]:
        return [Span(f"Delete {facts['old']['name']}", "heading")]

    def arithmetic(self, facts: Deleted) -> list[Part]:
        return [facts["old"]["file"]]


class ValidationView(View[Validation]):
    def exit_status(self, facts: Validation) -> int:
        return 1 if facts["errors"] else 0

    def inputs(self, card: Card, facts: Validation) -> None:
        for problem in facts["problems"]:
            place = Span(f"{problem['file']}:{problem['line']}: ", "strong")
            if problem["level"] == "warning":
                card.line(place, Span("warning: ", "mixed"), problem["message"])
            else:
                card.line(place, problem["message"])

    def verdict(self, facts: Validation) -> list[Part]:
        checked = counted(facts["checked"], "sheet")
        if table_files := facts.get("table_files"):
            checked += f" and {counted(table_files, 'file')} of tables"
        found = f"{counted(facts['errors'], 'error')}, {counted(facts['warnings'], 'warning')}"
        if facts["errors"]:
            tone = "bad"
        elif facts["warnings"]:
            tone = "mixed"
        else:
            tone = "good"
        return [f"{checked}: ", Span(found, tone)]


def _is_foe(sheet: ListedSheet) -> bool:
    return bool(sheet["rating"] or sheet["roles"] or sheet["limits"])


def _sheet_row(sheet: ListedSheet) -> list[Cell]:
    """Return a row of the listing. A user's sheet shows its path, with the name to type bold."""
    if sheet["example"]:
        place = [Span(sheet["handle"], "strong")]
        state = "bundled example"
    else:
        folder, stem, suffix = sheet["path"].rpartition(sheet["handle"])
        place = [Span(folder, "dim"), Span(stem, "strong"), Span(suffix, "dim")]
        state = sheet["state"]
    return [place, sheet["kind"] or "", sheet["system"] or "", _state_span(state)]


def _foe_row(sheet: ListedSheet) -> list[Cell]:
    if sheet["example"]:
        state = "example"
    elif sheet["library"]:
        state = "library"
    else:
        state = sheet["state"]
    limits = [f"{name} {limit['max'] or 'immune'}" for name, limit in sheet["limits"].items()]
    return [
        Span(sheet["handle"], "strong"),
        str(sheet["rating"] or ""),
        ", ".join(sheet["roles"]),
        ", ".join(limits),
        _state_span(state),
    ]


def _state_span(state: str) -> Span:
    if state in ("overcome", "broken"):
        return Span(state, "bad")
    return Span(state)
