"""The commands that apply the Effects in a text that is on no sheet, such as a table's result."""

from mistroll.errors import FollowUp
from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.meaning import Effect
from mistroll.games.mist.reading.reader import is_open, read_consequence
from mistroll.games.mist.reading.who import Role
from mistroll.model.shapes import TOP_TIER


def for_effects(text: str) -> list[FollowUp]:
    """Return a command for each Effect. Tables put much in emphasis, so a tag needs its braces."""
    offers = {}
    for reading in read_consequence(text, Cast.named("")):
        for effect in reading.effects:
            is_a_new_tag = effect.kind == "tag" and effect.verb == "give"
            is_in_braces = f"{effect.name}}}" in text
            if (is_in_braces or not is_a_new_tag) and (offer := _offer(effect)):
                offers[effect.verb, effect.written, effect.bearer.role] = offer
    return list(offers.values())


def _offer(effect: Effect) -> FollowUp | None:
    """Return no command for an Effect that needs a choice of sheets, a tag or a tier."""
    role = effect.bearer.role
    if effect.verb == "add":
        return FollowUp(
            "scene add", effect.name, count=effect.amount if effect.amount != 1 else None
        )
    if is_open(effect) or effect.verb == "raise":
        return None
    if effect.is_stated and role not in (Role.HERO, Role.SCENE):
        return None
    flag: str = effect.kind
    name = effect.written
    if effect.verb != "give" and effect.kind == "tag":
        flag = "scratch"
    elif effect.verb != "give":
        flag = "reduce"
        name = f"{effect.name}-{effect.amount or TOP_TIER}"
    offer = FollowUp("suffer", on="scene" if role is Role.SCENE else None)
    offer.flags = {flag: name, **offer.flags}
    return offer
