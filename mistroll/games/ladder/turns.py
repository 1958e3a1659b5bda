"""Turns in a challenge: the effects of any roll or Prayer, and the commands with no roll."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from mistroll.errors import Refusal
from mistroll.games.ladder import results
from mistroll.games.ladder.judge import OUTCOMES, DieRoll, Rule
from mistroll.games.ladder.sheets import CLASS_DICE, LADDER, Challenge, Hero
from mistroll.model.draft import Draft, playable
from mistroll.model.results import Check, Result
from mistroll.model.state import State, StateChanges
from mistroll.phrases import counted

F = TypeVar("F", bound=results.TurnEnd)


class Turn(NamedTuple):
    """The acting hero and the challenge. A given class or die overrides the hero's sheet."""

    hero: Hero | None = None
    challenge: Challenge | None = None
    description: str | None = None
    given_class: str | None = None
    given_die: str | None = None
    pip: bool = False
    stored: State = State({})

    @property
    def hero_class(self) -> str:
        if self.given_class:
            return self.given_class
        if self.hero:
            return str(self.hero.data["class"])
        return "fighter"

    @property
    def die(self) -> str:
        if self.given_die:
            return self.given_die
        if self.hero and self.hero.data["die"]:
            return str(self.hero.data["die"])
        return CLASS_DICE[self.hero_class]

    @property
    def sides(self) -> int:
        return int(self.die[1:])

    @property
    def needed_challenge(self) -> Challenge:
        if self.challenge is None:
            raise Refusal(
                "This needs a challenge's sheet, which counts the turns. Name it with --challenge."
            )
        return self.challenge

    @property
    def protected(self) -> bool:
        return bool(self.challenge and self.challenge.data["prayer"])

    @property
    def inputs(self) -> results.TurnInputs:
        return {
            "action": self.description,
            "hero": self.hero.name if self.hero else None,
            "challenge": self.challenge.name if self.challenge else None,
            "class": self.hero_class,
            "die": self.die,
        }

    @property
    def roll_inputs(self) -> results.RollInputs:
        return {**self.inputs, "pip": self.pip, "protected": self.protected}

    def check(
        self, rule: Rule, inputs: results.RollInputs, settle: Callable[[Draft, DieRoll], F]
    ) -> Check[DieRoll, F]:
        """Build the check for a rule. `settle` drafts the roll's changes and returns its facts."""

        def settled(roll: DieRoll) -> Result[F]:
            draft = Draft()
            facts = settle(draft, roll)
            return self.result(draft, facts)

        judge = partial(rule.judge, self.sides, self.pip)
        return Check(inputs, OUTCOMES, judge, settled)

    def rolled(
        self, draft: Draft, roll: DieRoll, modifier: int = 0, distracting: str | None = None
    ) -> results.RollFacts:
        """Apply a roll's curse and end of Prayer, end the turn, and return the roll's facts.

        `distracting` names the enemy that a successful roll distracts.
        """
        success, injured, cursed = roll.meaning
        if self.hero and cursed:
            draft.set(self.hero, ("cursed",), True, "cursed")
        if self.challenge and self.protected and not success:
            draft.set(self.challenge, ("prayer",), False, "the Prayer ends")
        distracted = distracting if success else None
        return {
            "dice": list(roll.dice),
            "counted": list(roll.counted),
            "pip_used": roll.counted != roll.dice,
            "total": sum(roll.counted) + modifier,
            "outcome": roll.outcome,
            "cursed": cursed,
            **self.end(draft, injured=injured, distracted=distracted),
        }

    def end(
        self, draft: Draft, *, injured: bool = False, distracted: str | None = None
    ) -> results.TurnEnd:
        """Advance the turn count, and record injuries from the roll and from charging enemies."""
        turn = None
        charging = []
        if self.challenge:
            standing = draft.now(self.challenge).standing
            turn = self.challenge.data["turn"] + 1
            draft.set(self.challenge, ("turn",), turn, f"turn {turn} of the round")
            for enemy in standing:
                if enemy.charge == turn and enemy.name != distracted:
                    charging.append(enemy.name)
        injuries = len(charging)
        if injured:
            injuries += 1
        if self.hero and injuries:
            total = self.hero.data["injuries"] + injuries
            text = f"{counted(total, 'injury', 'injuries')} in all"
            draft.set(self.hero, ("injuries",), total, text)
        again, _ = self._count_action()
        return {"turn": turn, "charged_by": charging, "injuries": injuries, "out_of_turn": again}

    def result(self, draft: Draft, facts: F) -> Result[F]:
        """Return the result of a finished turn, with a note for each enemy that charges next."""
        notes = []
        if self.challenge:
            now = draft.now(self.challenge)
            notes = [
                f"{enemy.name} charges on the next turn, unless that hero distracts it."
                for enemy in now.standing
                if enemy.charge == now.data["turn"] + 1
            ]
            if facts["injuries"] and not self.hero:
                notes.append("No --hero was named, so the injury is on no sheet.")
        again, state = self._count_action()
        if again and self.hero:
            notes.append(
                f"Out of turn: {self.hero.name} has already acted in this round. "
                "'mistroll ladder round' starts the next."
            )
        return Result(facts, draft.changes, state=state, notes=notes)

    def _count_action(self) -> tuple[bool, StateChanges]:
        """Return whether the hero has acted in this round, and the state that records this turn."""
        if self.challenge is None or self.challenge.template:
            return False, {}
        prefix = f"round:{self.challenge.id}:"
        acted = {}
        if self.hero:
            acted[prefix + self.hero.id] = True
        if self.challenge.data["turn"]:
            return any(self.stored.get(key, bool) for key in acted), acted
        # The first turn forgets the last round, so a `turn` that is reset by hand works too.
        forgotten = {prefix + hero: None for hero in self.stored.under(prefix)}
        return False, forgotten | acted


def pray(turn: Turn) -> Result[results.PrayerResult]:
    draft = Draft()
    text = "a Prayer protects the next to act"
    draft.set(playable(turn.needed_challenge), ("prayer",), True, text)
    facts: results.PrayerResult = {**turn.inputs, **turn.end(draft)}
    return turn.result(draft, facts)


def new_round(challenge: Challenge, description: str | None) -> Result[results.RoundResult]:
    draft = Draft()
    draft.set(playable(challenge), ("turn",), 0, "nobody has acted yet")
    draft.set(challenge, ("prayer",), False, "the Prayer ends")
    facts = results.RoundResult(action=description, hero=None, challenge=challenge.name, turn=0)
    return Result(facts, draft.changes)


def step(turn: Turn, direction: str) -> Result[results.StepResult]:
    shift = {"up": 1, "down": -1}[direction]
    place = LADDER.index(turn.die) + shift
    die = turn.die
    if 0 <= place < len(LADDER):
        die = LADDER[place]
    draft = Draft()
    if turn.hero and die != turn.die:
        draft.set(playable(turn.hero), ("die",), die, f"the die is now a {die}")
    facts: results.StepResult = {**turn.inputs, "direction": direction, "was": turn.die, "die": die}
    return Result(facts, draft.changes)
