"""The kinds of Effect, each declared once: its flag, its words, its price and its rule.

The commands, the short forms, a seat's permission, the players' page, the cards and the recaps all
read `EFFECTS`. To add a kind, write its rule here and declare a field of `Effects` or `Spend`.
"""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple, TypedDict

from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.common.requests import OnFlags, ScratchFlags, Who
from mistroll.games.mist.effects.ledger import Addition, Applied, Effect, Ledger
from mistroll.games.mist.effects.targeting import Targeting
from mistroll.games.mist.sheets.sheet import Tag
from mistroll.games.mist.sheets.statuses import feeds
from mistroll.model.annotations import NEW_STATUSES, NEW_TAGS, unwrapped
from mistroll.model.requests import Option, Texts
from mistroll.model.sheet import Entry
from mistroll.model.story import Moment, Story, add_sentence


class EffectKind(NamedTuple):
    """One kind of Effect. A price is for each tier of a status, or else for each name."""

    name: str  # the value of `effect` in a result
    verb: str  # the word for doing it
    cost: int  # the Power that `spend` pays
    lessening: int  # the Power that a reaction pays to prevent it
    rule: "Callable[[Payment, EffectKind, str], None]"  # applies the Effect for one typed name
    offer: str  # its entry on a player's page; may have {cost}
    row: str  # its row on a card; may have {name} and {tiers}
    recap: "Callable[[Telling, Effect], None]"  # adds it to the recap of a session
    event: str = ""  # its line in the log, if it changes no sheet; may have {name}
    # Kinds with a turn above 0 are paid last, in that order, and NAME-max leaves Power for them.
    turn: int = 0


class Payment:
    """Applies Effects for free. `spend` and `suffer` override `settle` to account for Power."""

    def __init__(self, targeting: Targeting, ledger: Ledger) -> None:
        self.targeting = targeting
        self.ledger = ledger
        # Statuses given as `NAME-max`, which are deferred until the other costs are known.
        self.waiting: list[list[Addition]] = []
        # If set to a sheet's id, new statuses and tag changes for other sheets are skipped.
        self.only: str | None = None

    def settle(self, kind: EffectKind, units: int) -> tuple[int, dict[str, int]]:
        """Return how many tiers or tags take effect, and the Power fields for the Effect."""
        return units, {}

    def apply(self, request: Mapping[str, Any], *, last: bool = False) -> None:
        """Apply a request's Effects, in the order of `EFFECTS`: the first ones, or the `last`."""
        for field, kind in EFFECTS.items():
            if (kind.turn > 0) == last:
                for typed in request.get(field, ()):
                    kind.rule(self, kind, typed)
        self.ledger.doubts += self.targeting.doubts

    def give_status(self, additions: list[Addition], asked: int) -> None:
        kind = EFFECTS["statuses"]
        for addition in filter(self.includes, additions):
            tier, paid = self.settle(kind, asked)
            self.ledger.give_status(addition, self.box_for(addition, tier))
            self.ledger.record(kind.name, addition.name, addition.sheet, tier=tier, **paid)

    def box_for(self, addition: Addition, tier: int) -> int:
        """Return the box that some tiers of a status mark."""
        return tier

    def includes(self, held: Addition | Tag) -> bool:
        return self.only in (None, held.sheet.id)


def _give_status(payment: Payment, kind: EffectKind, typed: str) -> None:
    additions, tier = payment.targeting.statuses(typed)
    if tier is None:
        payment.waiting.append(additions)
    else:
        payment.give_status(additions, tier)


def _reduce_status(payment: Payment, kind: EffectKind, typed: str) -> None:
    for status, asked in payment.targeting.to_reduce(typed):
        tiers, paid = payment.settle(kind, asked)
        payment.ledger.reduce(status, tiers)
        payment.ledger.record(kind.name, status.name, status.sheet, tier=tiers, **paid)


def _give_story_tag(payment: Payment, kind: EffectKind, typed: str) -> None:
    _give_tag(payment, kind, typed, ("story",))


def _give_single_use_tag(payment: Payment, kind: EffectKind, typed: str) -> None:
    _give_tag(payment, kind, typed, ("single_use",))


def _give_tag(payment: Payment, kind: EffectKind, typed: str, key: Entry) -> None:
    ledger = payment.ledger
    for addition in filter(payment.includes, payment.targeting.tags(typed)):
        held = ledger.held_tag(addition, key)
        if held and payment.targeting.for_heroes:
            way_out = "Use --recover" if held.scratched else "Pick another name"
            raise Refusal(f"{addition.sheet.name} has the tag '{held.name}' already. {way_out}.")
        happens = 1
        paid: dict[str, int] = {}
        if not held:
            happens, paid = payment.settle(kind, 1)
        if happens:
            ledger.give_tag(addition, key)
        ledger.record(kind.name, addition.name, addition.sheet, **paid)


def _scratch_tag(payment: Payment, kind: EffectKind, typed: str) -> None:
    for tag in payment.targeting.to_scratch(typed):
        _change_tag(payment, kind, tag, payment.ledger.scratch)


def _recover_tag(payment: Payment, kind: EffectKind, typed: str) -> None:
    for tag in payment.targeting.to_recover(typed):
        _change_tag(payment, kind, tag, payment.ledger.recover)


def _change_tag(
    payment: Payment, kind: EffectKind, tag: Tag, change: Callable[[Tag], None]
) -> None:
    if not payment.includes(tag):
        return
    happens, paid = payment.settle(kind, 1)
    if happens:
        change(tag)
    payment.ledger.record(kind.name, tag.name, tag.sheet, **paid)


def _happen_in_the_story(payment: Payment, kind: EffectKind, typed: str) -> None:
    _, paid = payment.settle(kind, 1)
    payment.ledger.record(kind.name, typed, None, **paid)


class Telling(NamedTuple):
    """One result, and the moment of a recap to which it is added."""

    story: Story
    result: Applied
    moment: Moment


def _tell_status(telling: Telling, effect: Effect) -> None:
    """List a status that someone now bears. A status of the scene or of a clock is left out."""
    if not effect.get("tier") or effect["on"] == telling.story.chapter["scene"]:
        return
    for limit in telling.result["limits"]:
        is_own_clock = limit["progress"] and limit["sheet"] == effect["on"]
        if is_own_clock and feeds(effect["name"], limit["name"], limit["by"]):
            return
    names = telling.moment["left"].setdefault(effect["on"] or "", [])
    if effect["name"] not in names:
        names.append(effect["name"])


def _tell_discovery(telling: Telling, effect: Effect) -> None:
    telling.story.discoveries.append(effect["name"])
    finder = telling.result["hero"] or "The party"
    own_moment = telling.story.add_moment([], "")  # A clue stands out on a line of its own.
    add_sentence(own_moment, f"{finder} discovered: {effect['name']}")


def _tell_feat(telling: Telling, effect: Effect) -> None:
    add_sentence(telling.moment, f"An extra feat: {effect['name']}")


def _told_by_its_change(telling: Telling, effect: Effect) -> None:
    """Add nothing, since a recap tells what the Effect changed on a sheet."""


class Effects(TypedDict, total=False):
    """The Effects that `spend`, `suffer` and `mark` have in common."""

    statuses: Annotated[
        Texts,
        NEW_STATUSES,
        Option(
            "--status -s NAME-TIER",
            "Give a status; +NAME is good, -NAME is bad.",
            complete="new-status",
        ),
        EffectKind(
            "status",
            verb="give",
            cost=1,
            lessening=1,
            rule=_give_status,
            offer="Give a status: {cost} a tier",
            row="{name}-{tiers}",
            recap=_tell_status,
        ),
    ]
    reduce: Annotated[
        Texts,
        Option("--reduce NAME[-N]", "Reduce a status by N, or by 1.", complete="statuses"),
        EffectKind(
            "reduce",
            verb="reduce",
            cost=1,
            lessening=1,
            rule=_reduce_status,
            offer="Reduce a status: {cost} a tier",
            row="reduce {name} by {tiers}",
            recap=_told_by_its_change,
        ),
    ]
    tags: Annotated[
        Texts,
        Option("--tag -t NAME", "Add a story tag."),
        NEW_TAGS,
        EffectKind(
            "tag",
            verb="tag",
            cost=2,
            lessening=2,
            rule=_give_story_tag,
            offer="Add a story tag: {cost}",
            row="tag {name}",
            recap=_told_by_its_change,
        ),
    ]
    scratch: Annotated[
        ScratchFlags,
        EffectKind(
            "scratch",
            verb="scratch",
            cost=2,
            lessening=2,
            rule=_scratch_tag,
            offer="Scratch a tag: {cost}",
            row="scratch {name}",
            recap=_told_by_its_change,
        ),
    ]
    recover: Annotated[
        Texts,
        Option("--recover NAME", "Bring a scratched tag back.", complete="scratched"),
        EffectKind(
            "recover",
            verb="recover",
            cost=2,
            lessening=2,
            rule=_recover_tag,
            offer="Recover a tag: {cost}",
            row="recover {name}",
            recap=_told_by_its_change,
        ),
    ]
    single_use: Annotated[
        Texts,
        Option("--single-use NAME", "Add a single-use tag."),
        NEW_TAGS,
        EffectKind(
            "single-use",
            verb="single-use",
            cost=1,
            lessening=2,
            rule=_give_single_use_tag,
            offer="A single-use tag: your last {cost}",
            row="single-use {name}",
            recap=_told_by_its_change,
            turn=2,
        ),
    ]
    limit: Annotated[
        str | None,
        Option("--limit NAME", "Make the given status feed this limit.", complete="limits"),
    ]


class Spend(Effects, Who, total=False):
    """The fields of `spend`, with the Effects that only Power can buy."""

    on: OnFlags
    discoveries: Annotated[
        Texts,
        Option("--discover TEXT", "A valuable detail."),
        EffectKind(
            "discover",
            verb="discover",
            cost=1,
            lessening=1,
            rule=_happen_in_the_story,
            offer="Discover a detail: {cost}",
            row="discover: {name}",
            recap=_tell_discovery,
            event="Discovered: {name}",
        ),
    ]
    feats: Annotated[
        Texts,
        Option("--feat TEXT", "An extra feat, after another Effect."),
        EffectKind(
            "feat",
            verb="feat",
            cost=1,
            lessening=1,
            rule=_happen_in_the_story,
            offer="An extra feat: {cost}",
            row="feat: {name}",
            recap=_tell_feat,
            event="A feat: {name}",
            turn=1,
        ),
    ]


def _declared_kinds() -> dict[str, EffectKind]:
    kinds = {}
    for field, annotation in Spend.__annotations__.items():
        _, marks = unwrapped(annotation)
        for mark in marks:
            if isinstance(mark, EffectKind):
                kinds[field] = mark
    return dict(sorted(kinds.items(), key=lambda pair: pair[1].turn))


# Every kind of Effect, by its field of a request, in the order in which they are applied.
EFFECTS = _declared_kinds()


def kind_of(effect: Effect) -> EffectKind | None:
    """Return a result's kind of Effect. A foe's arrival and an invoked weakness have none."""
    for kind in EFFECTS.values():
        if kind.name == effect["effect"]:
            return kind
    return None


def check_has_effect(command: str, request: Mapping[str, object]) -> None:
    """Refuse a request that has no Effect, even if it names sheets."""
    no_effects = {*Who.__annotations__, "on", "lessen"}
    if not any(value for name, value in request.items() if name not in no_effects):
        raise UsageError(
            f"{command} needs an Effect, such as --status wounded-2 or --tag 'high ground'. "
            f"See 'mistroll {command} --help'."
        )
