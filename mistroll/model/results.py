"""The values that rules return, and the keys that every command's result has."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypedDict, TypeVar

from mistroll.dice.odds import Trials
from mistroll.dice.source import Dice
from mistroll.errors import Doubt, FollowUp
from mistroll.model.annotations import Later
from mistroll.model.draft import Change
from mistroll.model.state import StateChanges


class ChangeReport(TypedDict):
    """A change to a sheet, as reported in a result."""

    sheet: str
    file: str
    entry: list[str]
    before: Any
    after: Any
    text: str
    template: bool
    saved: bool


class HiddenThing(TypedDict):
    """A `Hidden` of `model/hiding.py`, as a result lists it."""

    file: str
    sheet: str
    name: str
    holder: str
    entry: str


class Report(TypedDict, total=False):
    """The keys of every result. A rule omits these keys, and the transaction adds them."""

    system: Later[str | None]
    command: str
    form: Later[Literal["change", "reading", "odds", "counts", "sheet", "sheets"]]
    changes: list[ChangeReport]
    saved: bool
    notes: Later[list[str]]
    next: Later[list[str]]
    warnings: Later[list[str]]
    by: Later[str | None]  # the hero whose seat gave the command, or None for the Narrator
    typed_dice: Later[bool]
    hidden_names: list[str]  # only if a sheet in play hides something from players
    hidden_things: list[HiddenThing]  # the same, with the sheet that each name belongs to
    misread: Later[list[int]]  # the original faces, if `amend` has corrected the dice


class Played(Report):
    """The result of a game's command, with the acting hero and the action's description."""

    action: Later[str | None]
    hero: Later[str | None]


class Odds(Report):
    """A roll's inputs, and the exact chance of each outcome as a fraction such as "5/18"."""

    odds: dict[str, str]
    chances: dict[str, float]


class Counts(Report):
    """A roll's inputs, and how often each outcome occurred in many rolls."""

    times: int
    counts: dict[str, int]


class Verdict(Protocol):
    """The evaluation of a roll's faces. Verdicts are hashable and equal for the same faces."""

    @property
    def outcome(self) -> str: ...


F = TypeVar("F", covariant=True)
V = TypeVar("V", bound=Verdict)


class Result(NamedTuple, Generic[F]):
    """A rule's facts, which become the command's JSON, with changes to save and text to show."""

    facts: F
    changes: tuple[Change, ...] = ()
    state: StateChanges = {}
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    follow_ups: Sequence[FollowUp] = ()
    doubts: Sequence[Doubt] = ()
    offers_all: bool = False  # every follow-up is shown, and not only the first few
    read_only: bool = False  # the command had nothing to change, so it gets no journal line
    reveals: bool = False  # a name that `changes` take off a hidden list is shown to players


class Check(NamedTuple, Generic[V, F]):
    """A roll that is ready for its dice.

    A roll calls `judge` once and passes the verdict to `settle`. Exact odds call `judge` with every
    sequence of faces, and repeated rolls sample those odds, so the three cannot disagree.
    """

    inputs: Mapping[str, object]
    outcomes: tuple[str, ...]
    judge: Callable[[Dice], V]
    settle: Callable[[V], Result[F]]
    warnings: Sequence[str] = ()
    advice: Callable[[], Mapping[str, object]] = dict  # extra facts, reported only with the odds
    trials: "Callable[[], Trials] | None" = None  # for rolls with too many sequences to judge
