"""One pass over a command's Effects, in which each is paid for or lessened as it is applied."""

from mistroll.errors import Refusal
from mistroll.games.mist.aim import Aim
from mistroll.games.mist.effects import TAG_COST, Effects, Gift, Ledger
from mistroll.model.sheet import Entry


class Payment:
    """Applies Effects for free. `spend` and `suffer` each put Power into it in their own way."""

    def __init__(self, aim: Aim, ledger: Ledger) -> None:
        self.aim, self.ledger = aim, ledger
        # `NAME-max` waits until the other costs are known.
        self.waiting: list[list[Gift]] = []

    def settle(self, units: int, price: int) -> tuple[int, dict[str, int]]:
        """How many of the tiers or tags take effect, and what to note of the Power."""
        return units, {}

    def apply(self, effects: Effects) -> None:
        aim, ledger = self.aim, self.ledger
        for typed in effects.statuses:
            gifts, tier = aim.statuses(typed)
            if tier is None:
                self.waiting.append(gifts)
            else:
                self.give_status(gifts, tier)
        for typed in effects.reduce:
            for status, asked in aim.to_reduce(typed):
                tiers, paid = self.settle(asked, 1)
                ledger.reduce(status, tiers)
                ledger.record("reduce", status.name, status.sheet, tier=tiers, **paid)
        for typed in effects.tags:
            self.give_tags(typed, "tag", ("story",), TAG_COST)
        changes = (
            ("scratch", effects.scratch, aim.to_scratch, ledger.scratch),
            ("recover", effects.recover, aim.to_recover, ledger.recover),
        )
        for effect, names, find, change in changes:
            for tag in (tag for typed in names for tag in find(typed)):
                happens, paid = self.settle(1, TAG_COST)
                if happens:
                    change(tag)
                ledger.record(effect, tag.name, tag.sheet, **paid)

    def give_status(self, gifts: list[Gift], asked: int) -> None:
        for gift in gifts:
            tier, paid = self.settle(asked, 1)
            self.ledger.give_status(gift, tier)
            self.ledger.record("status", gift.name, gift.sheet, tier=tier, **paid)

    def give_tags(self, typed: str, effect: str, key: Entry, price: int) -> None:
        for gift in self.aim.tags(typed):
            held = self.ledger.held_tag(gift, key)
            if held and self.aim.for_heroes:
                way_out = "Use --recover" if held.scratched else "Pick another name"
                raise Refusal(f"{gift.sheet.name} has the tag '{held.name}' already. {way_out}.")
            happens, paid = (1, {}) if held else self.settle(1, price)
            if happens:
                self.ledger.give_tag(gift, key)
            self.ledger.record(effect, gift.name, gift.sheet, **paid)
