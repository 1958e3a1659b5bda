"""Renders a hero's page: the whole document, and the regions that an update replaces."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from mistroll.engine.registry import command_of
from mistroll.games.mist.effects.kinds import kind_of
from mistroll.games.mist.effects.ledger import Effect
from mistroll.games.mist.sheets.keys import PROMISE_TRACK, THEME_TRACK, TRACKS
from mistroll.games.mist.sheets.prose import free_text, threat_name
from mistroll.games.mist.sheets.views import LABELS
from mistroll.model.shapes import TOP_TIER
from mistroll.phrases import counted
from mistroll.players.rules import Choice
from mistroll.players.seat_use import Outlook
from mistroll.rendering.card import plain, spans
from mistroll.web.hero_menus import menus
from mistroll.web.templates import environment

# The template that has each region's macro.
REGIONS = {
    "now": "hero_play.html",
    "tags": "hero_play.html",
    "scene": "hero_play.html",
    "sheet": "hero_sheet.html",
    "story": "hero_sheet.html",
}
FATES = {
    "approved": "The Narrator approved",
    "changed": "The Narrator changed it",
    "declined": "The Narrator declined",
    "undone": "The Narrator undid it",
    "unplayable": "Your proposal cannot be played",
}
# The class that gives a tag or a status its colour, by whether it is good for whoever has it.
SIDES = {True: "helpful", False: "harmful", None: "either"}


class Headline(NamedTuple):
    """An item of the strip that stays in view."""

    text: str
    tone: str
    needs_player: bool = False


def headlines(outlook: Outlook) -> list[Headline]:
    """Return what the Play view has for the player, with the most pressing first."""
    found = []
    proposal = outlook["proposal"]
    last = outlook["last_proposal"]
    result = outlook["own_result"]
    if outlook["overcome"]:
        found.append(Headline("You are overcome", "bad", needs_player=True))
    if outlook["due"]:
        found.append(Headline("A Consequence is due", "bad", needs_player=True))
    if outlook["power"]:
        found.append(Headline(f"{outlook['power']} Power to spend", "good", needs_player=True))
    for each in outlook["threats"]:
        found.append(Headline(f"Threat: {threat_name(each['threat'])}", "bad", needs_player=True))
    if last and last["fate"] != "approved":
        found.append(Headline(FATES[last["fate"]], "mixed", needs_player=True))
    elif proposal:
        found.append(Headline("Waiting for the Narrator", "mixed"))
    elif result and "outcome" in result:
        verdict = spans(command_of(result).view.verdict(result))
        found.append(Headline(plain(verdict), verdict[0].tone))
    elif last:
        found.append(Headline(FATES[last["fate"]], "good"))
    return found or [Headline(outlook["board"]["scene"] or "No scene is running", "dim")]


def _one_way(choices: Iterable[Choice]) -> list[Choice]:
    """Return each tag or status once. One that is offered for both sides can be flipped."""
    kept: dict[tuple[str, str], Choice] = {}
    for choice in choices:
        if (choice["field"], choice["flipped"]) not in kept:
            kept[choice["field"], choice["word"]] = choice
    return list(kept.values())


def _effect_in_words(effect: Effect) -> str:
    kind = kind_of(effect)
    if kind is None:
        return effect["name"]
    return kind.row.format(name=effect["name"], tiers=effect.get("tier"))


_templates = environment(
    FATES=FATES,
    PROMISE_TRACK=PROMISE_TRACK,
    TAG_KINDS=LABELS,
    THEME_TRACK=THEME_TRACK,
    TOP_TIER=TOP_TIER,
    TRACKS=TRACKS,
    counted=counted,
    effect_in_words=_effect_in_words,
    free_text=free_text,
    one_way=_one_way,
    side=SIDES.get,
)


def part(template: str, macro: str, value: Any) -> str:
    """Render one macro of a template."""
    html: str = getattr(_templates.get_template(template).module, macro)(value)
    return html


def regions(outlook: Outlook) -> dict[str, str]:
    rendered = {name: part(template, name, outlook) for name, template in REGIONS.items()}
    rendered["strip"] = part("hero_play.html", "strip", headlines(outlook))
    rendered["menus"] = part("hero_menus.html", "menus", menus(outlook))
    return rendered


def page(outlook: Outlook, regions: Mapping[str, str], common: Mapping[str, str]) -> str:
    """Render the whole page. `common` has what base.html needs, such as `token`."""
    return _templates.get_template("hero.html").render(common, view=outlook, regions=regions)
