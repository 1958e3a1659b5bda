"""The commands that apply the Effects in a text that is on no sheet, such as a table's result."""

from mistroll.errors import FollowUp
from mistroll.games.mist.sheets.markup import ANY_TAG, MARKUP, Marked, read_mark


def for_effects(text: str) -> list[FollowUp]:
    marks = (read_mark(found) for found in MARKUP.finditer(text) if found[1])
    offers = map(_offer, dict.fromkeys(marks))
    return [offer for offer in offers if offer]


def _offer(mark: Marked) -> FollowUp | None:
    """Return no command for an Effect that needs a choice of sheets, a tag or a tier."""
    if mark.verb == "add":
        return FollowUp("scene add", mark.name)
    if mark.bearer in ("foe", "all") or mark.kind == "limit" or mark.name == ANY_TAG:
        return None
    if mark.kind == "status" and not mark.tier:
        return None
    flag = "tag"
    name = mark.name
    if mark.tier:
        flag = "status"
        name = f"{name}-{mark.tier}"
    elif mark.kind == "weakness":
        name = f"-{name}"
    offer = FollowUp("suffer", on="scene" if mark.bearer == "scene" else None)
    offer.flags = {mark.verb or flag: name, **offer.flags}
    return offer
