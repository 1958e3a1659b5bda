"""What a player can pick when spending Power: the kinds of Effect, and who can bear them."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.effects.kinds import EFFECTS
from mistroll.games.mist.hiding.rules import UNSEEN
from mistroll.games.mist.sheets.kinds import Fellowship, Hero
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import Limit, statuses_for
from mistroll.model.requests import Request

# What `on` calls a foe that the hero rolled against, and that is not on the board.
UNSEEN_WORD = "unseen"
# The fields of the Effects that put a name on a sheet, and of those that pick one from it.
NEW_ON_A_SHEET = ("statuses", "tags", "single_use")
HELD_ON_A_SHEET = ("reduce", "scratch", "recover")

BearerKind = Literal["foe", "unseen", "hero", "fellowship", "ally", "scene"]


class EffectOffer(TypedDict):
    """A kind of Effect. Its value in `field` is a name, with `-TIERS` after it if it has tiers."""

    field: str
    offer: str
    cost: int  # for each tier, or else for each name
    has_tiers: bool
    has_bearer: bool
    takes_new_name: bool


class Pick(TypedDict):
    name: str
    tier: int | None  # None for a tag


class Track(TypedDict):
    """A limit or a clock that players can see. Giving `status` to its bearer feeds it."""

    name: str
    status: str
    tier: int
    max: int | None  # None if players do not see it
    is_clock: bool


class Bearer(TypedDict):
    """Someone or something that can get an Effect, by giving `word` in the field `on`."""

    word: str
    name: str
    kind: BearerKind
    is_target: bool  # whether the Power was won against it
    limits: list[Track]
    picks: dict[str, list[Pick]]  # by an Effect's field, what it would help the heroes to pick


def effect_offers() -> list[EffectOffer]:
    return [
        EffectOffer(
            field=field,
            offer=kind.offer.format(cost=kind.cost),
            cost=kind.cost,
            has_tiers="{tiers}" in kind.row,
            has_bearer=not kind.event,
            takes_new_name=field not in HELD_ON_A_SHEET,
        )
        for field, kind in EFFECTS.items()
    ]


def effects_in_words(request: Request) -> list[str]:
    """Return the Effects that a request of `spend` asks for, as the player named them."""
    on = f" on {', '.join(request['on'])}" if request.get("on") else ""
    return [
        f"{kind.verb} {typed}{on}"
        for field, kind in EFFECTS.items()
        for typed in request.get(field, ())
    ]


def unseen_bearer(word: str) -> Bearer:
    picks: dict[str, list[Pick]] = {field: [] for field in ("statuses", *HELD_ON_A_SHEET)}
    return Bearer(word=word, name=UNSEEN, kind="unseen", is_target=True, limits=[], picks=picks)


def bearer(
    who: Participants, sheet: MistSheet, board: Mapping[str, Any], *, is_target: bool
) -> Bearer:
    """Return a sheet as a bearer. The players' `board` decides which of its limits are visible."""
    is_opposed = who.opposes(sheet)

    def helps(held: Tag | Status) -> bool:
        return held.good is None or held.good != is_opposed

    def hinders(held: Tag | Status) -> bool:
        return held.good is None or held.good == is_opposed

    tags = [tag for tag in sheet.tags if tag.kind != "weakness"]
    picks = {
        "statuses": [Pick(name=e.name, tier=e.tier) for e in sheet.statuses if helps(e)],
        "reduce": [Pick(name=e.name, tier=e.tier) for e in sheet.statuses if hinders(e)],
        "scratch": [Pick(name=e.name, tier=None) for e in tags if hinders(e) and not e.scratched],
        "recover": [Pick(name=e.name, tier=None) for e in tags if helps(e) and e.scratched],
    }
    return Bearer(
        word=SCENE if sheet is who.scene else sheet.handle,
        name=sheet.name,
        kind=_kind_of(who, sheet),
        is_target=is_target,
        limits=_visible_limits(who, sheet, board),
        picks=picks,
    )


def _kind_of(who: Participants, sheet: MistSheet) -> BearerKind:
    if sheet is who.scene:
        return "scene"
    if who.opposes(sheet):
        return "foe"
    if isinstance(sheet, Hero):
        return "hero"
    return "fellowship" if isinstance(sheet, Fellowship) else "ally"


def _visible_limits(who: Participants, sheet: MistSheet, board: Mapping[str, Any]) -> list[Track]:
    """Return the limits that the board draws: those with a visible maximum, or with a tier."""
    shown = board["limits"] if sheet is who.scene else {}
    for member in (*board["challenges"], *board["allies"]):
        if member["name"] == sheet.name:
            shown = member["limits"]
    tracks = []
    for limit in sheet.limits:
        seen = shown.get(limit.name)
        if seen and (seen.get("max") or seen["tier"]):
            track = Track(
                name=limit.name,
                status=_status_for(limit, sheet),
                tier=seen["tier"],
                max=seen.get("max"),
                is_clock=limit.progress,
            )
            tracks.append(track)
    return tracks


def _status_for(limit: Limit, sheet: MistSheet) -> str:
    """Return a visible status that feeds a limit, or else one that the limit's name suggests."""
    for status in sheet.statuses:
        if limit.is_fed_by(status.name):
            return status.name
    if limit.progress:
        return limit.words[0]
    return statuses_for(limit._replace(by=[]))[0]
