"""The results of the commands of Legend in the Mist."""

from typing import Annotated, Literal, NotRequired, TypedDict

from mistroll.games.mist.common.requests import Outcome, Price, Stance
from mistroll.games.mist.sheets.markup import Threat
from mistroll.model.annotations import Later, Within
from mistroll.model.results import Played

Face = Annotated[int, Within(1, 6)]
Special = Literal["double-ones", "double-sixes", "shine"]
Fate = Literal["miracle", "fate", "in-vain"]


class TagFactor(TypedDict):
    name: str
    kind: Literal["tag"]
    source: str | None
    value: int
    tag_kind: str | None
    burned: bool


class StatusFactor(TypedDict):
    name: str
    kind: Literal["status"]
    tier: int
    source: str | None
    value: int


class FlatFactor(TypedDict):
    name: str
    kind: Literal["might", "modifier"]
    source: str | None
    value: int


Factor = TagFactor | StatusFactor | FlatFactor


class LeftOut(TypedDict):
    """A status that was on a sheet, and was not invoked."""

    name: str
    tier: int
    source: str


class MightLeftOut(TypedDict):
    name: str
    level: str | None
    vulnerability: str | None
    source: str


class RollInputs(Played):
    """The facts of a roll that are known before the dice are rolled."""

    scene: Later[str | None]
    challenges: list[str]
    allies: list[str]
    together: Later[list[str]]  # the other heroes who make the roll
    factors: list[Factor]
    power: int
    left_out: list[LeftOut]
    mights_left_out: Later[list[MightLeftOut]]
    features: Later[list[str]]  # the names of the targets' features
    specials: Later[list[str]]  # the special improvements of the invoked themes
    consequence_shift: int
    stance: Stance | None
    ignore_threat: bool
    untrained: Later[bool]
    caution: Later[bool]
    hedge: Later[bool]


class RollFacts(RollInputs):
    dice: list[Face]
    total: int | None
    special: Special | None
    consequences: bool
    power_left: int


class Judged(RollFacts):
    outcome: Outcome


class DueThreat(Threat):
    """A Threat and its owner. If the name is empty, these are the owner's general Consequences."""

    challenge: str
    handle: str
    sheet: Later[str]  # the id of the owner's sheet
    shift: Later[int]  # the tiers that Might adds to the Consequences
    # Once the Threat is due: the sheet that gets each Effect, where only the sheets can tell.
    opposing: NotRequired[dict[str, str]]
    met: NotRequired[bool]  # whether the hero has taken a Consequence since the Threat came due


class Due(TypedDict):
    """A Consequence that can be taken by its number. `markup` is its text as it was written."""

    number: int
    text: str
    markup: str
    challenge: str
    threat: str | None
    lands_on: Later[list[str]]  # who gets its Effects, apart from the acting hero


class Threatened(TypedDict):
    """The effect of an action on the Threats. `averted` and `pending` name the foes."""

    threats: list[DueThreat]
    due: Later[list[Due]]
    averted: Later[list[str]]
    pending: Later[list[str]]


class ActionResult(Judged, Threatened):
    activity: Later[int]  # which of the hero's camp activities this is, or 0 outside a camp


class PushResult(ActionResult):
    pushed: str


class SacrificeInputs(RollInputs):
    level: Price
    theme: str | None


class SacrificeResult(SacrificeInputs, RollFacts, Threatened):
    outcome: Fate
    price: Price | None


class ThreatResult(Played):
    challenge: str
    threat: Threat
    fate: Later[Literal["pending", "landed", "dropped"]]
    aimed_at: Later[str | None]
    due: Later[list[Due]]
