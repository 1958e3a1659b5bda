"""The Jinja2 environment of the pages. It escapes everything that a user wrote."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from mistroll.engine.registry import command_of
from mistroll.games.mist.scene.views import summary
from mistroll.games.mist.sheets.prose import prose
from mistroll.rendering.card import spans
from mistroll.rendering.parts import percent

FOLDER = Path(__file__).parent


def environment(**helpers: Any) -> Environment:
    """Return an environment whose templates can use some helpers beside the common ones."""
    templates = Environment(
        loader=FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals.update(
        percent=percent,
        prose=prose,
        spans=spans,
        summary=summary,
        view_of=lambda result: command_of(result).view,
        **helpers,
    )
    return templates
