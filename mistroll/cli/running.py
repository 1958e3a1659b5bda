"""The flags that every command shares, and the course that each set of them stands for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from random import Random
from typing import TYPE_CHECKING, Annotated, Any

from mistroll.campaign.transaction import Transaction, open_transaction, report_of
from mistroll.cli import output
from mistroll.cli.grammar import Flags, argument, flag
from mistroll.dice.source import Dice, KeptDice, RandomDice, TableDice
from mistroll.errors import UsageError
from mistroll.model.results import Check, Facts, Result
from mistroll.storage.store import DryRunStore, Store

if TYPE_CHECKING:
    from mistroll.dice.trials import Trials

MOST_TIMES = 100_000_000
LINES_AT_ONCE = 256

Description = Annotated[str | None, argument("[DESCRIPTION]", "What happens, in quotes.")]
Modifier = Annotated[
    int, flag("--modifier -m N", "Add N, which may be negative.", within=(-1000, 1000))
]
HeroName = Annotated[str | None, flag("--hero -H SHEET", "The hero: a name or a path.", "hero")]
HeroNames = Annotated[list[str], flag("--hero -H SHEET", "A hero. Repeats, in order.", "hero")]
ChallengeNames = Annotated[
    list[str], flag("--challenge -c SHEET", "What opposes the hero. Repeats.", "challenge")
]
AllyNames = Annotated[list[str], flag("--with SHEET", "An ally or a fellowship. Repeats.", "with")]
Seed = Annotated[int | None, flag("--seed N", "The same seed gives the same dice.")]


def check_challenge_flags(named: object, no_challenge: bool) -> None:
    if named and no_challenge:
        raise UsageError("--challenge and --no-challenge are opposites. Pick one.")


class Reporting(Flags):
    json: Annotated[bool, flag("--json", "Print one JSON object instead of a card.")] = False

    @property
    def as_json(self) -> bool:
        return self.json or self.call.session.json

    @cached_property
    def store(self) -> Store:
        return self.call.session.store

    @cached_property
    def header(self) -> Facts:
        system = {"system": self.call.system} if self.call.system else {}
        return system | {"command": self.call.path.rpartition(" ")[2]}

    @contextmanager
    def table(self, writing: bool = False) -> Iterator[Transaction]:
        """Holds the lock. Warnings come once it is released, since a full pipe would block."""
        warnings: list[str] = []
        try:
            with open_transaction(self.store, writing) as table:
                warnings = table.warnings
                yield table
        finally:
            output.warn(warnings)

    def check_format(self, format: str) -> None:
        if self.as_json and format != "text":
            raise UsageError("--json and --format do not go together. Pick one.")

    def show(self, facts: Facts) -> None:
        if self.as_json:
            output.write(output.json_line(self.header | facts))
        else:
            from mistroll.views import cards, terminal

            output.write(terminal.render(cards.card_of(self.header | facts)))


class Saving(Reporting):
    dry_run: Annotated[bool, flag("--dry-run", "Show it all, and save nothing.")] = False

    @cached_property
    def store(self) -> Store:
        store = self.call.session.store
        return DryRunStore(store) if self.dry_run else store

    def play(self, rule: Callable[[Transaction], Result]) -> None:
        call = self.call
        with self.table(writing=True) as table:
            if call.amending:
                from mistroll.campaign.history import reopen

                reopen(table, call.amending)
            typed = {"command": call.path, "given": call.given}
            report = table.commit(rule(table), self.header, typed)
        self.show(report)


class Throwing(Saving):
    dice: Annotated[str | None, flag("--dice FACES", "Faces rolled at the table: 3,4.")] = None
    seed: Seed = None

    @cached_property
    def random(self) -> Random:
        return self.call.session.random if self.seed is None else Random(self.seed)

    def throw(self, roll: Callable[[Dice], Result]) -> Result:
        dice: Dice
        if self.call.amending:
            dice = KeptDice(self.call.amending.record["report"]["dice"])
        else:
            dice = RandomDice(self.random) if self.dice is None else TableDice(self.dice)
        result = roll(dice)
        dice.finish()
        return result


class Rolling(Throwing):
    odds: Annotated[bool, flag("--odds", "Show the exact chances, and roll nothing.")] = False
    times: Annotated[int | None, flag("--times N", "Roll N times and count; saves nothing.")] = None
    each: Annotated[bool, flag("--each", "With --times: a line for each roll.")] = False

    def roll(self, plan: Callable[[Transaction], Check[Any]]) -> None:
        def planned(table: Transaction) -> Check[Any]:
            check = plan(table)
            table.warnings += check.warnings
            return check

        if not self.wants_study():
            self.play(lambda table: self.once(planned(table)))
            return
        from mistroll.dice.trials import Trials

        with self.table() as table:
            check = planned(table)
        self.study(check, Trials(check.judge, check.outcomes))

    def once(self, check: Check[Any]) -> Result:
        return self.throw(lambda dice: check.settle(check.judge(dice)))

    def wants_study(self) -> bool:
        """Whether odds or many rolls are wanted, in place of one roll. Refuses a mix."""
        modes = {"--odds": self.odds or None, "--times": self.times, "--dice": self.dice}
        asked = [name for name, value in modes.items() if value is not None]
        if len(asked) > 1:
            raise UsageError(f"{asked[0]} and {asked[1]} do not go together. Pick one.")
        if self.each and self.times is None:
            raise UsageError("--each goes with --times. Add --times N.")
        if self.times is not None and not 1 <= self.times <= MOST_TIMES:
            raise UsageError(
                f"--times goes from 1 to 100 million ({MOST_TIMES}), not {self.times}."
            )
        return self.odds or self.times is not None

    def study(self, check: Check[Any], trials: "Trials") -> None:
        if self.times is None:
            self.show(check.inputs | {"odds": trials.odds_as_text()} | check.advice())
        elif self.each:
            trials.allow_each(self.times)
            self._stream(check, self.times)
        else:
            counts = trials.counts(self.times, self.random)
            self.show(check.inputs | {"times": self.times, "counts": counts})

    def _stream(self, check: Check[Any], times: int) -> None:
        @lru_cache(maxsize=1024)
        def line_for(verdict: Any) -> str:
            report = report_of(check.settle(verdict), self.header, saved=False)
            if self.as_json:
                return output.json_line(report)
            from mistroll.views import cards, terminal

            return terminal.render(cards.line_of(report))

        dice, judge = RandomDice(self.random), check.judge
        for done in range(0, times, LINES_AT_ONCE):
            lines = [line_for(judge(dice)) for _ in range(min(LINES_AT_ONCE, times - done))]
            output.write("".join(lines))
