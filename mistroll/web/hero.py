"""Renders what a seat sees as HTML. Jinja2 escapes everything that a user wrote."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from mistroll.engine.registry import command_of
from mistroll.games.mist.effects.kinds import EFFECTS
from mistroll.games.mist.scene.views import summary
from mistroll.games.mist.sheets.prose import prose
from mistroll.players.seat import Outlook
from mistroll.rendering.card import spans
from mistroll.rendering.parts import percent

FOLDER = Path(__file__).parent
# The macros of parts.html that make up each page, in order.
PHONE = ("now", "power", "due", "hero", "scene", "earlier")
SCREEN = ("now", "scene", "earlier")

_templates = Environment(
    loader=FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.globals.update(
    effects={field: kind.offer.format(cost=kind.cost) for field, kind in EFFECTS.items()},
    percent=percent,
    prose=prose,
    spans=spans,
    summary=summary,
    view_of=lambda result: command_of(result).view,
)


def part(name: str, value: Any) -> str:
    """Render one macro of parts.html."""
    html: str = getattr(_templates.get_template("parts.html").module, name)(value)
    return html


def regions(outlook: Outlook) -> dict[str, str]:
    return {name: part(name, outlook) for name in (PHONE if outlook["hero"] else SCREEN)}


def page(outlook: Outlook, token: str) -> str:
    template = _templates.get_template("page.html")
    return template.render(view=outlook, token=token, regions=regions(outlook))
