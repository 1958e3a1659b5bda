"""The shared screen's HTML. screen.js picks the size of type at which it all fits."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mistroll.players.seat_use import Outlook
from mistroll.rendering.parts import FULL, boxes
from mistroll.web.templates import environment

# The macros of screen_parts.html that make up the screen.
REGIONS = ("scene", "foes", "heroes", "now", "earlier")


class Copies(NamedTuple):
    """Foes that differ only in the number after their name, and so share a card."""

    name: str
    numbers: list[str]
    state: dict[str, Any]


def folded(foes: Sequence[Mapping[str, Any]]) -> list[Copies]:
    cards: list[Copies] = []
    for foe in foes:
        state = {key: value for key, value in foe.items() if key not in ("name", "handle")}
        name, _, number = foe["name"].rpartition(" ")
        if not (name and number.isdecimal()):
            cards.append(Copies(foe["name"], [], state))
            continue
        same = [each for each in cards if each.numbers and (each.name, each.state) == (name, state)]
        if same:
            same[0].numbers.append(number)
        else:
            cards.append(Copies(name, [number], state))
    return cards


def marked_boxes(limit: Mapping[str, Any]) -> list[bool]:
    """Return whether each box is marked. A track with a hidden maximum ends at its last mark."""
    drawn = boxes(limit.get("marks", ()), limit.get("max") or 0)
    return [box == FULL for box in drawn.text]


_templates = environment(folded=folded, marked_boxes=marked_boxes)


def regions(outlook: Outlook) -> dict[str, str]:
    macros = _templates.get_template("screen_parts.html").module
    return {name: getattr(macros, name)(outlook) for name in REGIONS}


def page(outlook: Outlook, regions: Mapping[str, str], common: Mapping[str, str]) -> str:
    """Render the whole screen. `common` has what base.html needs."""
    return _templates.get_template("screen.html").render(common, regions=regions)
