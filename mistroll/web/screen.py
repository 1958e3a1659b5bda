"""The shared screen's HTML."""

from collections.abc import Mapping

from mistroll.players.seat import Outlook
from mistroll.web.templates import environment

# The macros of screen_parts.html that make up the screen.
REGIONS = ("now", "scene", "earlier")

_templates = environment()


def regions(outlook: Outlook) -> dict[str, str]:
    macros = _templates.get_template("screen_parts.html").module
    return {name: getattr(macros, name)(outlook) for name in REGIONS}


def page(outlook: Outlook, regions: Mapping[str, str], common: Mapping[str, str]) -> str:
    """Render the whole screen. `common` has what base.html needs."""
    return _templates.get_template("screen.html").render(common, view=outlook, regions=regions)
