"""Sacrifice: paying a price to do what is otherwise out of reach."""

from typing import NamedTuple

from mistroll.dice.source import Dice
from mistroll.errors import Refusal
from mistroll.games.mist import edits
from mistroll.games.mist.judge import band
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.power import Invocation, count
from mistroll.games.mist.rolling import Framing, close_threats, inputs_of
from mistroll.games.mist.state import MistState
from mistroll.model.results import Check, Draft, Facts, Result, State
from mistroll.quoting import command_line

OUTCOMES = {"success": "miracle", "mixed": "fate", "failure": "in-vain"}
LEVELS = (None, "painful", "scarring", "grave")


class SacrificeRoll(NamedTuple):
    outcome: str
    dice: tuple[int, int]
    total: int


def sacrifice(
    who: Participants,
    stored: State,
    framing: Framing,
    level: str,
    typed_theme: str | None,
    modifier: int,
) -> Check[SacrificeRoll]:
    hero, theme = who.hero, None
    if typed_theme is not None:
        if hero is None:
            raise Refusal("--theme needs a hero's sheet. Name it with --hero.")
        theme = hero.theme_named(typed_theme)
    power = count(Participants(), Invocation(modifier=modifier))
    inputs = inputs_of(who, power, framing) | {"level": level, "theme": theme}

    def judge(dice: Dice) -> SacrificeRoll:
        faces = dice.roll(6), dice.roll(6)
        total = sum(faces) + modifier
        return SacrificeRoll(OUTCOMES[band(total)], faces, total)

    def settle(roll: SacrificeRoll) -> Result:
        draft, state = Draft(), MistState(stored)
        price = LEVELS[LEVELS.index(level) - (roll.outcome == "miracle")]
        for tag in hero.tags if hero and theme and price == "painful" else ():
            if tag.theme == theme and tag.kind != "weakness":
                edits.scratch(draft, tag)
        state.acted(who, ())
        consequences = framing.ignore_threat or roll.outcome == "in-vain"
        facts: Facts = inputs | roll._asdict() | close_threats(who, state, consequences)
        facts |= {"dice": list(roll.dice), "price": price, "special": None, "power_left": 0}
        facts["consequences"] = consequences
        if hero and price == "painful" and theme is None:
            themes = hero.offers("themes")
            facts["next"][:0] = [command_line("amend", "--theme", name) for name in themes]
        return Result(facts, draft.changes, state.changes)

    return Check(inputs, tuple(OUTCOMES.values()), judge, settle)
