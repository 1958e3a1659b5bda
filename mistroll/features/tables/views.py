"""The card of a draw, and the list of tables."""

from collections.abc import Iterable
from typing import Any

from mistroll.features.tables.rules import Draw, DrawResult, ListedTable
from mistroll.model.story import Story, as_sentence, full_sentence
from mistroll.phrases import counted
from mistroll.rendering.card import Card, Part, Span, joined
from mistroll.rendering.parts import plus
from mistroll.rendering.view import View

MOST_STEPS = 12


class DrawView(View[DrawResult]):
    outcomes = {"": Span("(blank)")}
    rows_key = "tables"

    def rows(self, result: Any) -> Iterable[Any]:
        if "draws" not in result:
            return super().rows(result)
        return [{"command": "draw", "table": result["table"], **each} for each in result["draws"]]

    def title(self, facts: DrawResult) -> list[Span]:
        if "tables" in facts:
            return [Span(counted(len(facts["tables"]), "table"), "heading")]
        table = facts.get("table", "")  # Each key is optional, so a stored line may lack any.
        columns = [each for each in facts.get("columns", ()) if each not in ("", "Result", table)]
        die = Span(facts.get("die", "") + plus(facts.get("modifier", 0)), "dim")
        return joined([Span(table, "heading"), facts.get("action"), "; ".join(columns), die])

    def details(self, card: Card, facts: DrawResult) -> None:
        card.grid(map(_listed_row, facts.get("tables", ())))
        rows = []
        for draw in facts.get("draws", ()):
            rows += _draw_rows(draw)
        card.grid(rows, right=(0,))

    def gist(self, facts: DrawResult) -> list[Span]:
        return joined(each["text"] for each in facts.get("draws", ()))

    def sentence(self, facts: DrawResult) -> list[Part]:
        answer: list[Part] = [Span(facts.get("table", ""), "strong"), ": ", *self.gist(facts)]
        if question := facts.get("action"):
            return [f"{full_sentence(question)} ", *answer, "."]
        return answer


def tell_draw(story: Story, result: DrawResult) -> None:
    """Add a draw that has a description. Any other may be the Narrator's preparation."""
    if result.get("action"):
        as_sentence(story, result)


def _listed_row(table: ListedTable) -> list[Part]:
    place = f"{table['path']}:{table['line']}"
    if table["example"]:
        place = "bundled"
    return [Span(table["handle"], "strong"), table["dice"], Span(place, "dim")]


def _draw_rows(draw: Draw) -> list[list[Part]]:
    """Return a row for a draw's totals and text, and a row for each of its first nested steps."""
    totals = ", ".join(str(step["total"]) for step in draw["steps"] if not step["depth"])
    rows: list[list[Part]] = [[totals, Span(draw["text"], "strong")]]
    nested = [step for step in draw["steps"] if step["depth"]]
    for step in nested[:MOST_STEPS]:
        indent = "› " * step["depth"]
        rolled = step["dice"]
        if step["table"]:
            rolled = f"{step['table']} {step['total']}"
        rows.append(["", Span(f"{indent}{rolled}: {step['text']}", "dim")])
    if len(nested) > MOST_STEPS:
        more = len(nested) - MOST_STEPS
        rows.append(["", Span(f"and {more:,} more, which --json lists", "dim")])
    return rows
