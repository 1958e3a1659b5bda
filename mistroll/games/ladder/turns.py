"""A hero's turn in a challenge: what any roll or Prayer sets off, and the commands with no roll."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mistroll.errors import Refusal
from mistroll.games.ladder.judge import OUTCOMES, DieRoll, Rule
from mistroll.games.ladder.sheet import CLASS_DICE, LADDER, Challenge, Hero
from mistroll.model.results import Check, Draft, Facts, Result, playable
from mistroll.names import counted


class Turn(NamedTuple):
    """Who acts, and where. The flags `class_flag` and `die_flag` win over the sheet."""

    hero: Hero | None = None
    challenge: Challenge | None = None
    description: str | None = None
    class_flag: str | None = None
    die_flag: str | None = None
    pip: bool = False

    @property
    def hero_class(self) -> str:
        return self.class_flag or (self.hero.data["class"] if self.hero else "fighter")

    @property
    def die(self) -> str:
        own = self.hero.data["die"] if self.hero else None
        return self.die_flag or own or CLASS_DICE[self.hero_class]

    @property
    def sides(self) -> int:
        return int(self.die[1:])

    @property
    def needed_challenge(self) -> Challenge:
        """For what cannot be done without a challenge."""
        if self.challenge is None:
            raise Refusal(
                "This needs a challenge's sheet, which counts the turns. Name it with --challenge."
            )
        return self.challenge

    @property
    def protected(self) -> bool:
        return bool(self.challenge and self.challenge.data["prayer"])

    @property
    def inputs(self) -> Facts:
        return {
            "action": self.description,
            "hero": self.hero.name if self.hero else None,
            "challenge": self.challenge.name if self.challenge else None,
            "class": self.hero_class,
            "die": self.die,
        }

    def check(
        self,
        rule: Rule,
        inputs: Facts,
        settle: Callable[[Draft, DieRoll], Facts] = lambda draft, roll: {},
        distracting: str | None = None,
    ) -> Check[DieRoll]:
        """`settle` does what is particular to one kind of roll."""
        inputs = self.inputs | inputs | {"pip": self.pip, "protected": self.protected}

        def settled(roll: DieRoll) -> Result:
            draft, (success, injured, cursed) = Draft(), roll.effect
            facts = inputs | {
                "dice": list(roll.dice),
                "counted": list(roll.counted),
                "pip_used": roll.counted != roll.dice,
                "total": sum(roll.counted) + inputs.get("modifier", 0),
                "outcome": roll.outcome,
                "cursed": cursed,
            }
            facts |= settle(draft, roll)
            if self.hero and cursed:
                draft.set(self.hero, ("cursed",), True, "cursed")
            if self.challenge and self.protected and not success:
                draft.set(self.challenge, ("prayer",), False, "the Prayer ends")
            facts |= self.end(draft, injured, distracting if success else None)
            return Result(facts, draft.changes)

        return Check(inputs, OUTCOMES, partial(rule.judge, self.sides, self.pip), settled)

    def end(self, draft: Draft, injured: bool = False, distracted: str | None = None) -> Facts:
        """Counts the turn, and lets whoever charges on it strike."""
        turn, charging, notes = None, list[str](), list[str]()
        if self.challenge:
            standing = draft.now(self.challenge).standing
            turn = self.challenge.data["turn"] + 1
            draft.set(self.challenge, ("turn",), turn, f"turn {turn} of the round")
            charging = [e.name for e in standing if e.charge == turn and e.name != distracted]
            notes = [
                f"{enemy.name} charges on the next turn, unless that hero distracts it."
                for enemy in standing
                if enemy.charge == turn + 1
            ]
        injuries = injured + len(charging)
        if self.hero and injuries:
            total = self.hero.data["injuries"] + injuries
            draft.set(
                self.hero, ("injuries",), total, f"{counted(total, 'injury', 'injuries')} in all"
            )
        elif injuries and self.challenge:
            notes.append("No --hero was named, so the injury is on no sheet.")
        return {"turn": turn, "charged_by": charging, "injuries": injuries, "notes": notes}


def pray(turn: Turn) -> Result:
    draft = Draft()
    draft.set(
        playable(turn.needed_challenge), ("prayer",), True, "a Prayer protects the next to act"
    )
    facts = turn.inputs | turn.end(draft)
    return Result(facts, draft.changes)


def new_round(challenge: Challenge, description: str | None) -> Result:
    draft = Draft()
    draft.set(playable(challenge), ("turn",), 0, "nobody has acted yet")
    draft.set(challenge, ("prayer",), False, "the Prayer ends")
    return Result({"action": description, "challenge": challenge.name, "turn": 0}, draft.changes)


def step(turn: Turn, direction: str) -> Result:
    place = LADDER.index(turn.die) + (1 if direction == "up" else -1)
    die = LADDER[min(max(place, 0), len(LADDER) - 1)]
    draft = Draft()
    if turn.hero and die != turn.die:
        draft.set(playable(turn.hero), ("die",), die, f"the die is now a {die}")
    return Result(
        turn.inputs | {"direction": direction, "was": turn.die, "die": die}, draft.changes
    )
