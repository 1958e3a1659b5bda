"""The base classes for views, which display results, and the parts that all cards share."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar, cast

from mistroll.catalog import for_players
from mistroll.model.hiding import Secrets
from mistroll.model.results import ChangeReport, Played
from mistroll.names import tidy
from mistroll.phrases import listed
from mistroll.rendering import markdown, parts
from mistroll.rendering.card import Card, Part, Span, joined

F = TypeVar("F", contravariant=True)
P = TypeVar("P", bound=Played, contravariant=True)

SUCCESS_OR_FAILURE = {"success": Span("Success", "good"), "failure": Span("Failure", "bad")}


class View(Generic[F]):
    """The display of one type of result. A card shows the parts in the order of the methods.

    The card of a roll's odds has `title`, `inputs` and `stake`, which need only the roll's inputs.
    """

    outcomes: Mapping[str, Span] = SUCCESS_OR_FAILURE
    default_format = "text"
    rows_key = ""  # the key of a list in the result whose items are the rows of the CSV

    def json_lines(self, facts: F) -> Iterable[object]:
        """Return the objects that `--json` prints, each on a line."""
        return [facts]

    def document(self, facts: F, format: str) -> Iterable[str]:
        """Return the pieces of the result as a document. The default is a turn in Markdown."""
        result = cast(dict[str, Any], facts)
        turn: dict[str, Any] | None = result | {"next": []}
        if secrets := Secrets.of(result):
            turn = for_players(result, secrets)
        if turn is None:
            return []
        return map(markdown.card, self.cards(turn))

    def rows(self, result: Any) -> Iterable[Any]:
        """Return the objects that are each a row of the CSV, for one object of the JSON."""
        return list(result.get(self.rows_key, [result]))

    def exit_status(self, facts: F) -> int:
        return 0

    def title(self, facts: F) -> list[Span]:
        return []

    def subject(self, facts: F) -> str | None:
        """Return the name of the sheet in the title. Its changes are shown without its name."""
        return None

    def inputs(self, card: Card, facts: F) -> None:
        """Add the roll's inputs to the card."""

    def stake(self, facts: F) -> list[Part]:
        """Return a one-line summary of the roll before its dice are rolled."""
        return []

    def arithmetic(self, facts: F) -> list[Part]:
        """Return the roll's sum, including the dice, on one line."""
        return self.stake(facts)

    def verdict(self, facts: F) -> list[Part]:
        return []

    def details(self, card: Card, facts: F) -> None:
        """Add the consequences of the verdict to the card, before the changes to the sheets."""

    def changes(self, facts: Any) -> list[ChangeReport]:
        """Return the changes that are shown on a line of their own."""
        return list(facts["changes"])

    def change(self, change: ChangeReport) -> list[Part]:
        return [change["text"]]

    def aftermath(self, card: Card, facts: F) -> None:
        """Add the consequences of the changes to the card."""

    def epilogue(self, card: Card, facts: F) -> None:
        """Add a separate closing section to the card, after the notes."""

    def advice(self, card: Card, facts: Any) -> None:
        """Add advice to the card, below the chart of the odds."""

    def sentence(self, facts: F) -> list[Part]:
        """Return the result as a sentence for a story, or an empty list to leave the result out."""
        return []

    def events(self, facts: F) -> list[str]:
        """Return the events that the log should mention but that change no sheet."""
        return []

    def cards(self, facts: Any) -> Iterable[Card]:
        return [self.card(facts)]

    def card(self, facts: Any, tight: bool = False) -> Card:
        """Assemble the result's card from its parts. A `tight` card uses fewer lines."""
        card = Card(tight)
        if facts["form"] == "change" and not tight:
            card.shorter = lambda: self.card(facts, tight=True)
        card.add(*self.title(facts), hang=4)
        self.inputs(card, facts)
        if facts["form"] in ("odds", "counts"):
            self._draw_chances(card, facts)
        else:
            self._draw_outcome(card, facts)
        if facts["next"]:
            card.add(Span("Next", "dim"))
            for line in facts["next"]:
                card.command(line)
        return card

    def gist(self, facts: Any) -> list[Span]:
        """Return the sum and the verdict on one line."""
        return joined([self.arithmetic(facts), self.verdict(facts), correction(facts)], "   ")

    def change_lines(self, facts: F) -> list[list[Part]]:
        """Return a line for each change, with the sheet's name unless the title has the name."""
        lines = []
        for change in self.changes(facts):
            line: list[Part] = []
            if change["sheet"] != self.subject(facts):
                line += [Span(change["sheet"], "strong"), Span(" · ", "dim")]
            line += self.change(change)
            lines.append(line)
        return lines

    def _draw_chances(self, card: Card, facts: Any) -> None:
        card.item(*self.stake(facts))
        card.gap()
        if facts["form"] == "odds":
            parts.odds(card, facts["odds"], self.outcomes)
            self.advice(card, facts)
        else:
            parts.counts(card, facts["counts"], facts["times"], self.outcomes)
        _draw_notes(card, facts)

    def _draw_outcome(self, card: Card, facts: Any) -> None:
        card.item(*joined([self.arithmetic(facts), correction(facts)], "  "))
        if verdict := self.verdict(facts):
            card.gap()
            card.add(*verdict, hang=2)
        self.details(card, facts)
        for line in self.change_lines(facts):
            card.item(*line)
        self.aftermath(card, facts)
        _draw_notes(card, facts)
        self.epilogue(card, facts)


class PlayedView(View[P]):
    """The view of a game's command. The title has the hero, description and command name."""

    def name(self, facts: Any) -> str:
        return str(facts["command"]).capitalize()

    def subject(self, facts: Played) -> str | None:
        return facts["hero"]

    def heading(self, facts: Any) -> str | None:
        """Return the name that starts the title."""
        return self.subject(facts)

    def title(self, facts: P) -> list[Span]:
        who = Span(self.heading(facts) or "", "title")
        action = tidy(facts["action"] or "")
        return joined([who, action, Span(self.name(facts), "heading")])

    def opening(self, facts: P) -> list[Part]:
        """Return the start of the result's sentence: the hero, the action and the command."""
        action = facts["action"]
        name = self.name(facts)
        who = Span(facts["hero"] or "The table", "strong")
        if action:
            return [who, f": {action.rstrip('. ')} ({name})"]
        return [who, f": {name}"]

    def total(self, facts: P) -> int | None:
        """Return the number that the result's sentence shows after the verdict, if any."""
        return None

    def sentence(self, facts: P) -> list[Part]:
        verdict = self.verdict(facts)
        total = self.total(facts)
        sentence = list(self.opening(facts))
        if verdict:
            sentence += [". ", *verdict]
            if total is not None:
                sentence.append(f" ({total})")
        return [*sentence, "."]


class DocumentView(View[dict[str, Any]]):
    """The view of a document for another program, which has no card."""

    default_format = "json"

    def document(self, facts: dict[str, Any], format: str) -> Iterable[str]:
        return [json.dumps(facts, indent=2) + "\n"]


def correction(result: Mapping[str, Any]) -> list[Span]:
    """Return a remark that gives the original faces, if `amend` has corrected the dice."""
    if not result["misread"]:
        return []
    faces = ", ".join(map(str, result["misread"]))
    return [Span(f"(dice corrected from {faces})", "dim")]


def _draw_notes(card: Card, result: Mapping[str, Any]) -> None:
    for note in result["notes"]:
        card.item(Span(note, "dim"))
    templates = dict.fromkeys(change["sheet"] for change in result["changes"] if change["template"])
    if result["form"] == "change" and not result["saved"]:
        card.item(Span("Dry run: nothing was saved.", "dim"))
    elif templates:
        are = "are templates" if len(templates) > 1 else "is a template"
        note = f"Not saved: {listed(templates)} {are}. 'mistroll init' makes copies."
        card.item(Span(note, "dim"))
