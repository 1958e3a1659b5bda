"""A hero's page: its HTML, and the replies to its requests."""

from collections.abc import Callable, Mapping
from typing import Any, TypedDict

from mistroll.games.mist.effects.kinds import EFFECTS
from mistroll.model.annotations import conformer
from mistroll.players.seat import Outlook, Seat
from mistroll.web.templates import environment

# The macros of hero_parts.html that make up the page, in order.
REGIONS = ("now", "power", "due", "hero", "scene", "earlier")

# Plays a line that a player typed, and returns the text of its card.
PlayLine = Callable[[Seat, str], str]

_templates = environment(
    effects={field: kind.offer.format(cost=kind.cost) for field, kind in EFFECTS.items()}
)


class _Line(TypedDict):
    line: str


class _Fields(TypedDict):
    command: str
    fields: dict[str, Any]


def part(name: str, value: Any) -> str:
    """Render one macro of hero_parts.html."""
    html: str = getattr(_templates.get_template("hero_parts.html").module, name)(value)
    return html


def regions(outlook: Outlook) -> dict[str, str]:
    return {name: part(name, outlook) for name in REGIONS}


def page(outlook: Outlook, regions: Mapping[str, str], common: Mapping[str, str]) -> str:
    """Render the whole page. `common` has what base.html needs, such as `token`."""
    return _templates.get_template("hero.html").render(common, view=outlook, regions=regions)


def checked(body: dict[str, Any]) -> Any:
    """Return a request's body, without its stamp. A wrong shape raises ValueError or TypeError."""
    return conformer(_Fields if "command" in body else _Line)(body)


def only_asks(body: Any) -> bool:
    """Return whether a request cannot play anything, so that its stamp does not matter."""
    return "command" in body and body["fields"].get("odds") is True


def reply(seat: Seat, body: Any, play_line: PlayLine) -> dict[str, Any]:
    """Play a typed line, or a command with its fields, and return what the page shows of it."""
    if "command" not in body:
        return {"text": play_line(seat, body["line"])}
    result = seat.play(body["command"], body["fields"])
    return {"html": part("odds", result)} if "power" in result and "odds" in result else {}
