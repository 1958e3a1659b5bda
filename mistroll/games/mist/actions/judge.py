"""Works out the outcome of a roll of 2d6."""

from typing import NamedTuple

from mistroll.dice.source import Dice, TableDice
from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.common.requests import Outcome
from mistroll.games.mist.common.results import Special

OUTCOMES = ("success", "mixed", "failure")
NO_DOUBLES = "House rule: double ones and sixes are just 2 and 12."
SUCCESS_FROM = 10
MIXED_FROM = 7
CAUTION_UP_TO = HEDGE_FROM = 2


class Roll(NamedTuple):
    outcome: Outcome
    dice: tuple[int, ...] = ()
    total: int | None = None
    special: Special | None = None
    to_spend: int = 0


def band(total: int) -> Outcome:
    return "success" if total >= SUCCESS_FROM else "mixed" if total >= MIXED_FROM else "failure"


class Terms(NamedTuple):
    """The conditions of a roll, all fixed before the dice are rolled."""

    kind: str  # quick, detailed or reaction
    power: int = 0
    untrained: bool = False
    caution: bool = False
    hedge: bool = False
    doubles: bool = True  # whether double ones and sixes are special; a house rule can turn it off
    no_roll: bool = False  # in camp, take half the Power instead of rolling

    @property
    def allowed(self) -> bool:
        too_strong = self.caution and self.power > CAUTION_UP_TO
        return not (too_strong or (self.hedge and self.power < HEDGE_FROM))

    def check(self) -> None:
        if self.caution and self.hedge:
            raise UsageError("--caution and --hedge are opposites. Pick one.")
        if self.no_roll and (self.caution or self.hedge or self.power < 1):
            raise Refusal(
                f"--no-roll needs Power 1 or more, and no gambit. This has {self.power}. "
                "Roll instead."
            )
        if not self.allowed:
            rule = f"--hedge needs Power {HEDGE_FROM} or more"
            rule = f"--caution needs Power {CAUTION_UP_TO} or less" if self.caution else rule
            raise Refusal(f"{rule}, and this roll has {self.power}. Leave it out.")

    def judge(self, dice: Dice) -> Roll:
        if self.no_roll:
            return Roll("success", to_spend=(self.power + 1) // 2)
        faces = dice.roll(6), dice.roll(6)
        total = sum(faces) + self.power + self.hedge - self.caution
        outcome = band(total)
        special: Special | None = None
        if faces == (1, 1) and self.doubles:
            outcome = "failure"
            special = "double-ones"
        elif faces == (6, 6) and (self.doubles or self.untrained):
            outcome = "success"
            special = "shine" if self.untrained else "double-sixes"
        elif self.untrained and outcome == "success":
            outcome = "mixed"
        return Roll(outcome, faces, total, special, self._to_spend(outcome))

    def house_notes(self, roll: Roll | None = None) -> list[str]:
        """Return a note if the doubles house rule changed `roll`, or any roll if none is given."""
        throws = [] if self.doubles else [roll.dice] if roll else [(1, 1), (6, 6)]
        usual = self._replace(doubles=True)
        if any(
            self.judge(TableDice(e)).outcome != usual.judge(TableDice(e)).outcome for e in throws
        ):
            return [NO_DOUBLES]
        return []

    def _to_spend(self, outcome: str) -> int:
        if outcome == "failure" or self.kind == "quick":
            return 0
        bonus = self.kind == "reaction" and outcome == "success"
        return max(1, self.power) + bonus + self.caution - self.hedge
