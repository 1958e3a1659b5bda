"""Sacrifice: paying a price to do what is otherwise out of reach."""

from typing import NamedTuple

from mistroll.dice.source import Dice
from mistroll.errors import Refusal
from mistroll.games.mist import pencil
from mistroll.games.mist.cast import Cast
from mistroll.games.mist.judge import band
from mistroll.games.mist.memory import Memory
from mistroll.games.mist.power import Invocation, count
from mistroll.games.mist.rolling import Framing, close_threats, inputs_of
from mistroll.model.results import Check, Draft, Facts, Result, State
from mistroll.quoting import command_line

OUTCOMES = {"success": "miracle", "mixed": "fate", "failure": "in-vain"}
LEVELS = (None, "painful", "scarring", "grave")


class Offering(NamedTuple):
    outcome: str
    dice: tuple[int, int]
    total: int


def sacrifice(
    cast: Cast, state: State, framing: Framing, level: str, typed_theme: str | None, modifier: int
) -> Check[Offering]:
    hero, theme = cast.hero, None
    if typed_theme is not None:
        if hero is None:
            raise Refusal("--theme needs a hero's sheet. Name it with --hero.")
        theme = hero.theme_named(typed_theme)
    power = count(Cast(), Invocation(modifier=modifier))
    inputs = inputs_of(cast, power, framing) | {"level": level, "theme": theme}

    def judge(dice: Dice) -> Offering:
        faces = dice.roll(6), dice.roll(6)
        total = sum(faces) + modifier
        return Offering(OUTCOMES[band(total)], faces, total)

    def settle(roll: Offering) -> Result:
        draft, memory = Draft(), Memory(state)
        price = LEVELS[LEVELS.index(level) - (roll.outcome == "miracle")]
        for tag in hero.tags if hero and theme and price == "painful" else ():
            if tag.theme == theme and tag.kind != "weakness":
                pencil.scratch(draft, tag)
        memory.acted(cast, ())
        consequences = framing.ignore_threat or roll.outcome == "in-vain"
        facts: Facts = inputs | roll._asdict() | close_threats(cast, memory, consequences)
        facts |= {"dice": list(roll.dice), "price": price, "special": None, "power_left": 0}
        facts["consequences"] = consequences
        if hero and price == "painful" and theme is None:
            themes = hero.offers("themes")
            facts["next"][:0] = [command_line("amend", "--theme", name) for name in themes]
        return Result(facts, draft.changes, memory.changes)

    return Check(inputs, tuple(OUTCOMES.values()), judge, settle)
