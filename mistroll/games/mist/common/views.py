"""What the game's views share: a base class, due Consequences, and the changes in recaps."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeVar

from mistroll.games.mist.common import results
from mistroll.games.mist.sheets.keys import MEMBERS
from mistroll.games.mist.sheets.prose import free_text, prose, threat_name
from mistroll.games.mist.sheets.statuses import built_in
from mistroll.model.results import ChangeReport, Played
from mistroll.model.shapes import TOP_TIER
from mistroll.model.story import Moment, add_event
from mistroll.names import fold, split_sign, split_tier
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.parts import boxes
from mistroll.rendering.view import PlayedView

P = TypeVar("P", bound=Played)

_ADJECTIVE_ENDINGS = ("ed", "ful", "less", "ous")
_DROPS = ("was less", "was down to")
# The sheet keys whose values are prose or contain prose.
_PROSE = {
    "description",
    "quest",
    "specials",
    "quintessences",
    "threats",
    "consequences",
    "on_max",
    "vulnerability",
}


class MistView(PlayedView[P]):
    def deed(self, facts: P) -> str:
        """Return the verb phrase that follows the hero's name in the opening sentence."""
        return "acts"

    def change(self, change: ChangeReport) -> list[Part]:
        match change["entry"], change["after"]:
            case ["statuses", _], {"marks": list(marks)}:
                marked = [box for box in range(1, TOP_TIER + 1) if box in marks]
                return [change["text"], "  ", boxes(marked, TOP_TIER)]
        if _PROSE.intersection(change["entry"]):
            return free_text(change["text"])
        return [change["text"]]

    def opening(self, facts: P) -> list[Part]:
        hero = Span(self.heading(facts) or "The hero", "strong")
        action = facts["action"]
        return [hero, f" {self.deed(facts)}", f": {action.rstrip('. ')}" if action else ""]


def tell_changes(moment: Moment, changes: Iterable[ChangeReport]) -> None:
    """Add changes to a recap, without bookkeeping such as Improve marks."""
    for change in changes:
        if change["entry"][0] in MEMBERS and change["text"].endswith(" joins"):
            add_event(moment, change["text"].removesuffix(" joins"), "joined the scene")
        elif clause := _clause_for(change):
            _forget_a_smaller_drop(moment, change)
            add_event(moment, change["sheet"], *clause)


def _forget_a_smaller_drop(moment: Moment, change: ChangeReport) -> None:
    """Take out the last event if it tells of a drop in a status that now drops again."""
    is_a_drop = tier_in(change["after"]) < tier_in(change["before"])
    if not (is_a_drop and moment["events"]):
        return
    last = moment["events"][-1]
    is_about_it = split_tier(last["what"])[0] == change["entry"][-1]
    if is_about_it and last["subject"] == change["sheet"] and last["verb"] in _DROPS:
        moment["events"].pop()


def _clause_for(change: ChangeReport) -> tuple[str, str] | None:
    """Return the verb and the object that tell a change, or None if it is not told."""
    before = change["before"]
    after = change["after"]
    how = change["text"].rpartition(": ")[2]
    if how in ("reset", "off the scratched list"):
        return None
    match change["entry"]:
        case ["statuses", name]:
            return _status_clause(name, tier_in(before), tier_in(after))
        case ["scratched", name] if not after:
            return "recovered", f"“{name}”"
        case ["scratched", name] if how == "used up":
            return "called on", f"“{name}”"
        case ["scratched", name]:
            return "burned" if how == "burned" else "lost the use of", f"“{name}”"
        case ["backpack" | "story" | "single_use" | "story_themes" | "tags" as key, written]:
            name = f"“{split_sign(written)[1]}”"
            if not before:
                return "gained", name
            if not after:
                is_used = how.startswith("burned") or (key == "single_use" and how != "removed")
                return "used up" if is_used else "lost", name
        case ["themes", theme, "milestone"] if (after or 0) > (before or 0):
            return "reached a Milestone in", f"“{theme}”"
        case ["themes", theme, "abandon"] if (after or 0) > (before or 0):
            return "marked Abandon on", f"“{theme}”"
    return None


def is_adjective(status: str) -> bool:
    """Return whether a status can follow "was", which one such as `convince` cannot."""
    return fold(status) in built_in() or fold(status).endswith(_ADJECTIVE_ENDINGS)


def _status_clause(name: str, before: int, after: int) -> tuple[str, str]:
    if not is_adjective(name):
        if not after:
            return "no longer had", f"“{name}”"
        return "was down to" if after < before else "now had", f"{name}-{after}"
    if not after:
        return "was no longer", name
    if after < before:
        return "was less", name
    return "was more" if 0 < before < after else "was", name


def tier_in(track: object) -> int:
    """Return the tier of a status as a change records it, or 0 for none."""
    if not isinstance(track, dict):
        return 0
    return int(max(track.get("marks", ()), default=0))


def threats_met(card: Card, facts: results.Threatened) -> None:
    if facts["averted"]:
        card.item(Span(f"Threat averted: {', '.join(facts['averted'])}", "helps"))
    for threat in facts["threats"]:
        if not threat["consequences"]:
            card.add(*_threat_heading(threat["challenge"], threat["name"]))
    draw_due(card, facts["due"])
    if facts["pending"]:
        card.add(Span("Still threatening: ", "dim"), ", ".join(facts["pending"]), hang=2)


def draw_due(card: Card, due: Sequence[results.Due], headed: bool = True) -> None:
    if card.tight:
        rows = (
            [*_due_row(each), [Span(each["challenge"], "dim"), _bearers_note(each)]] for each in due
        )
        card.grid(rows, right=(0,))
        return
    for whose, group in groupby(due, lambda each: (each["challenge"], each["threat"])):
        card.add(*(_threat_heading(*whose) if headed else ()))
        card.grid((_due_row(each, _bearers_note(each)) for each in group), right=(0,))


def _due_row(due: results.Due, *after: Span) -> list[Cell]:
    return [Span(str(due["number"]), "strong"), [*prose(due["markup"]), *after]]


def _bearers_note(due: results.Due) -> Span:
    # A prefix is put into words, so the text may name the bearer already.
    bearers = [name for name in due["lands_on"] if f"to {name}" not in due["text"]]
    bearers = ["itself" if name == due["challenge"] else name for name in bearers]
    if not bearers:
        return Span("", "dim")
    return Span(f" → {', '.join(bearers)}", "dim")


def _threat_heading(challenge: str, threat: str | None) -> list[Span]:
    return joined([Span(challenge, "strong"), Span(threat_name(threat or "Consequences"), "bad")])
