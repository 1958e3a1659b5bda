"""Applying a command's Effects in order, paying for or lessening each Effect in turn."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypedDict

from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.common.requests import OnFlags, ScratchFlags, Who
from mistroll.games.mist.effects.ledger import TAG_COST, Addition, Ledger
from mistroll.games.mist.effects.targeting import Targeting
from mistroll.games.mist.sheets.sheet import Tag
from mistroll.model.requests import Option, Texts
from mistroll.model.sheet import Entry


class Payment:
    """Applies Effects for free. `spend` and `suffer` override `settle` to account for Power."""

    def __init__(self, targeting: Targeting, ledger: Ledger) -> None:
        self.targeting = targeting
        self.ledger = ledger
        # Statuses given as `NAME-max`, which are deferred until the other costs are known.
        self.waiting: list[list[Addition]] = []
        # If set to a sheet's id, new statuses and tag changes for other sheets are skipped.
        self.only: str | None = None

    def settle(self, units: int, price: int) -> tuple[int, dict[str, int]]:
        """Return how many tiers or tags take effect, and the Power fields for the Effect."""
        return units, {}

    def apply(self, effects: Effects) -> None:
        targeting = self.targeting
        ledger = self.ledger
        for typed in effects["statuses"]:
            additions, tier = targeting.statuses(typed)
            if tier is None:
                self.waiting.append(additions)
            else:
                self.give_status(additions, tier)
        ledger.doubts += targeting.doubts
        for typed in effects["reduce"]:
            for status, asked in targeting.to_reduce(typed):
                tiers, paid = self.settle(asked, 1)
                ledger.reduce(status, tiers)
                ledger.record("reduce", status.name, status.sheet, tier=tiers, **paid)
        for typed in effects["tags"]:
            self.give_tags(typed, "tag", ("story",), TAG_COST)
        changes = (
            ("scratch", effects["scratch"], targeting.to_scratch, ledger.scratch),
            ("recover", effects["recover"], targeting.to_recover, ledger.recover),
        )
        for effect, names, find, change in changes:
            for tag in (tag for typed in names for tag in find(typed) if self._is_included(tag)):
                happens, paid = self.settle(1, TAG_COST)
                if happens:
                    change(tag)
                ledger.record(effect, tag.name, tag.sheet, **paid)

    def give_status(self, additions: list[Addition], asked: int) -> None:
        for addition in filter(self._is_included, additions):
            tier, paid = self.settle(asked, 1)
            self.ledger.give_status(addition, tier)
            self.ledger.record("status", addition.name, addition.sheet, tier=tier, **paid)

    def give_tags(self, typed: str, effect: str, key: Entry, price: int) -> None:
        for addition in filter(self._is_included, self.targeting.tags(typed)):
            held = self.ledger.held_tag(addition, key)
            if held and self.targeting.for_heroes:
                way_out = "Use --recover" if held.scratched else "Pick another name"
                raise Refusal(
                    f"{addition.sheet.name} has the tag '{held.name}' already. {way_out}."
                )
            happens, paid = (1, {}) if held else self.settle(1, price)
            if happens:
                self.ledger.give_tag(addition, key)
            self.ledger.record(effect, addition.name, addition.sheet, **paid)

    def _is_included(self, held: Addition | Tag) -> bool:
        return self.only in (None, held.sheet.id)


class Effects(TypedDict, total=False):
    """The Effects that `spend`, `suffer` and `mark` have in common."""

    statuses: Annotated[
        Texts,
        Option(
            "--status -s NAME-TIER",
            "Give a status; +NAME is good, -NAME is bad.",
            complete="new-status",
        ),
    ]
    reduce: Annotated[
        Texts, Option("--reduce NAME[-N]", "Reduce a status by N, or by 1.", complete="statuses")
    ]
    tags: Annotated[Texts, Option("--tag -t NAME", "Add a story tag.")]
    scratch: ScratchFlags
    recover: Annotated[
        Texts, Option("--recover NAME", "Bring a scratched tag back.", complete="scratched")
    ]
    single_use: Annotated[Texts, Option("--single-use NAME", "Add a single-use tag.")]
    limit: Annotated[
        str | None,
        Option("--limit NAME", "Make the given status feed this limit.", complete="limits"),
    ]


class Spend(Effects, Who, total=False):
    on: OnFlags
    discoveries: Annotated[Texts, Option("--discover TEXT", "A valuable detail.")]
    feats: Annotated[Texts, Option("--feat TEXT", "An extra feat, after another Effect.")]


def effects_of(
    statuses: Sequence[str] = (), tags: Sequence[str] = (), scratch: Sequence[str] = ()
) -> Effects:
    """Return `Effects` with the given statuses, tags and scratches, and all other fields empty."""
    return Effects(
        statuses=statuses,
        reduce=(),
        tags=tags,
        scratch=scratch,
        recover=(),
        single_use=(),
        limit=None,
    )


def check_has_effect(command: str, request: Mapping[str, object]) -> None:
    """Refuse a request that has no Effect, even if it names sheets."""
    no_effects = {*Who.__annotations__, "on", "lessen"}
    if not any(value for name, value in request.items() if name not in no_effects):
        raise UsageError(
            f"{command} needs an Effect, such as --status wounded-2 or --tag 'high ground'. "
            f"See 'mistroll {command} --help'."
        )
