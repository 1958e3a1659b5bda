"""Works out the outcome of a roll of 2d6."""

from typing import Literal, NamedTuple

from mistroll.dice.source import Dice, PhysicalDice
from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.common.requests import Outcome
from mistroll.games.mist.common.results import Special
from mistroll.games.mist.sheets.house import HouseRules

RollKind = Literal["quick", "detailed", "reaction"]

OUTCOMES = ("success", "mixed", "failure")
SUCCESS_FROM = 10
MIXED_FROM = 7
CAUTION_UP_TO = 2
HEDGE_FROM = 2
DOUBLE_ONES = (1, 1)
DOUBLE_SIXES = (6, 6)


class Roll(NamedTuple):
    outcome: Outcome
    dice: tuple[int, ...] = ()
    total: int | None = None
    special: Special | None = None
    to_spend: int = 0


def outcome_of(total: int, rules: HouseRules) -> Outcome:
    """Return the outcome that a total gives. Every roll and sacrifice comes through here."""
    if total >= SUCCESS_FROM:
        return "success"
    if total >= MIXED_FROM:
        return "mixed"
    return "failure"


def notes_on_odds(rules: HouseRules) -> list[str]:
    """Return a note for each house rule that changes the odds of a roll."""
    if rules.doubles:
        return []
    return ["House rule: double ones and sixes are just 2 and 12."]


class Terms(NamedTuple):
    """The conditions of a roll, all fixed before the dice are rolled."""

    kind: RollKind
    rules: HouseRules
    power: int = 0
    untrained: bool = False
    caution: bool = False
    hedge: bool = False
    no_roll: bool = False  # in camp, take half the Power instead of rolling

    @property
    def allowed(self) -> bool:
        too_strong = self.caution and self.power > CAUTION_UP_TO
        too_weak = self.hedge and self.power < HEDGE_FROM
        return not (too_strong or too_weak)

    def check(self) -> None:
        if self.caution and self.hedge:
            raise UsageError("--caution and --hedge are opposites. Pick one.")
        if self.no_roll and (self.caution or self.hedge or self.power < 1):
            raise Refusal(
                f"--no-roll needs Power 1 or more, and no gambit. This has {self.power}. "
                "Roll instead."
            )
        if self.allowed:
            return
        if self.caution:
            rule = f"--caution needs Power {CAUTION_UP_TO} or less"
        else:
            rule = f"--hedge needs Power {HEDGE_FROM} or more"
        raise Refusal(f"{rule}, and this roll has {self.power}. Leave it out.")

    def judge(self, dice: Dice) -> Roll:
        if self.no_roll:
            return Roll("success", to_spend=(self.power + 1) // 2)
        faces = (dice.roll(6), dice.roll(6))
        total = sum(faces) + self.power + self._gambit
        outcome = outcome_of(total, self.rules)
        special = self._special(faces)
        if special == "double-ones":
            outcome = "failure"
        elif special:
            outcome = "success"
        elif self.untrained and outcome == "success":
            outcome = "mixed"
        return Roll(outcome, faces, total, special, self._to_spend(outcome))

    def house_notes(self, roll: Roll | None = None) -> list[str]:
        """Return a note if the doubles house rule changed `roll`, or any roll if none is given."""
        if self.rules.doubles:
            return []
        usual = self._replace(rules=self.rules._replace(doubles=True))
        throws: list[tuple[int, ...]] = [DOUBLE_ONES, DOUBLE_SIXES]
        if roll:
            throws = [roll.dice]
        for faces in throws:
            if self.judge(PhysicalDice(faces)).outcome != usual.judge(PhysicalDice(faces)).outcome:
                return notes_on_odds(self.rules)
        return []

    @property
    def _gambit(self) -> int:
        """What caution or a hedge adds to the total, and takes from the Power to spend."""
        if self.hedge:
            return 1
        if self.caution:
            return -1
        return 0

    def _special(self, faces: tuple[int, int]) -> Special | None:
        if faces == DOUBLE_SIXES and self.untrained:
            return "shine"
        if faces == DOUBLE_SIXES and self.rules.doubles:
            return "double-sixes"
        if faces == DOUBLE_ONES and self.rules.doubles:
            return "double-ones"
        return None

    def _to_spend(self, outcome: Outcome) -> int:
        if outcome == "failure" or self.kind == "quick":
            return 0
        power = max(1, self.power) - self._gambit
        if self.kind == "reaction" and outcome == "success":
            return power + 1
        return power
