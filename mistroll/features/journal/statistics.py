"""`log --stats`, which sums up each hero's rolls."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import TypedDict

from mistroll.engine.registry import command_of
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.model.results import Report
from mistroll.model.shapes import Data
from mistroll.model.story import LogEntry

MOST_USED = 3


class HeroStatistics(TypedDict):
    name: str
    rolls: int
    counts: dict[str, int]
    expected: dict[str, float]  # how often the odds predicted each outcome
    mean_power: float | None
    most_used: list[str]
    never_used: list[str]


class Statistics(Report):
    heroes: list[HeroStatistics]


class _Tally:
    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.expected: dict[str, Fraction] = {}
        self.powers: list[int] = []

    def add(self, roll: LogEntry, settings: Data) -> None:
        self.counts[roll["outcome"]] += 1
        if predict := command_of(roll).predict:
            for outcome, chance in predict(roll, settings).items():
                self.expected[outcome] = self.expected.get(outcome, 0) + chance
            self.powers.append(roll["power"])


def statistics(transaction: Transaction, entries: Iterable[LogEntry]) -> Statistics:
    """Sum up the rolls. A roll counts for the hero who led it, and a tag counts for its owner."""
    tallies = defaultdict[str, _Tally](_Tally)
    uses = defaultdict[str, Counter[str]](Counter)
    for entry in entries:
        if not (entry.get("hero") and entry.get("dice") and command_of(entry).is_roll):
            continue
        tallies[entry["hero"]].add(entry, transaction.store.settings)
        for name in entry.get("together") or ():
            tallies.setdefault(name, _Tally())
        for factor in entry.get("factors", ()):
            if factor["kind"] == "tag" and factor.get("source"):
                uses[factor["source"]][factor["name"]] += 1
    heroes = [_summary(transaction, name, tally, uses[name]) for name, tally in tallies.items()]
    return {"heroes": heroes}


def _summary(
    transaction: Transaction, name: str, tally: _Tally, uses: Counter[str]
) -> HeroStatistics:
    tags: list[str] = []
    with suppress(Refusal):  # The hero's sheet may be gone.
        sheet = transaction.sheet(name, "hero")
        if sheet.name == name:
            tags = sheet.summary().get("tags", [])
    mean_power = None
    if tally.powers:
        mean_power = sum(tally.powers) / len(tally.powers)
    return {
        "name": name,
        "rolls": tally.counts.total(),
        "counts": dict.fromkeys(tally.expected, 0) | tally.counts,
        "expected": {outcome: float(count) for outcome, count in tally.expected.items()},
        "mean_power": mean_power,
        "most_used": [tag for tag, _ in uses.most_common(MOST_USED)],
        "never_used": [tag for tag in tags if tag not in uses],
    }
