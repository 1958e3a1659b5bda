"""The rolls: Combat, Hazard, Skill, Magic and Distract."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from mistroll.errors import Refusal, UsageError
from mistroll.games.ladder import judge
from mistroll.games.ladder.judge import DieRoll, Rule
from mistroll.games.ladder.sheet import Challenge, Enemy, Spell
from mistroll.games.ladder.turns import Turn
from mistroll.model.results import Check, Draft, Facts
from mistroll.names import listed

Named = TypeVar("Named", Enemy, Spell)


def combat(
    turn: Turn, typed: str | None, stats: Mapping[str, Any], modifier: int
) -> Check[DieRoll]:
    """`stats` are an enemy's, from flags. With a power and no name, it is on no sheet."""
    challenge = None if typed is None and "power" in stats else turn.challenge
    if challenge:
        enemy = _standing_enemy(challenge, typed, challenge.standing)._replace(**stats)
    elif "power" in stats:
        enemy = Enemy(typed or "the enemy", **stats)
    else:
        raise UsageError(
            "Combat needs an enemy: a --challenge with its sheet, or just its --power."
        )
    others = turn.challenge.standing if turn.challenge else []
    foes = [enemy, *(each for each in others if each.name != enemy.name)]
    strongest = max(foes, key=lambda each: each.strength)
    inputs = {"enemy": enemy._asdict(), "target": enemy.target, "modifier": modifier}
    inputs |= {"strongest": strongest.name, "strength": strongest.strength}
    inputs["injured_under"] = injured_under = strongest.strength // 2

    def settle(draft: Draft, roll: DieRoll) -> Facts:
        if challenge and roll.effect.success:
            draft.set(
                challenge, ("enemies", enemy.name, "defeated"), True, f"{enemy.name}: defeated"
            )
        return {"injured": roll.effect.injured}

    return turn.check(judge.combat(enemy.target, injured_under, modifier), inputs, settle)


def hazard(turn: Turn, modifier: int) -> Check[DieRoll]:
    return turn.check(*_hazard(turn, modifier))


def skill(turn: Turn) -> Check[DieRoll]:
    return turn.check(judge.skill(turn.hero_class == "rogue"), {})


def magic(turn: Turn, typed: str | None, chorus: int | None) -> Check[DieRoll]:
    if typed is not None and chorus is not None:
        raise UsageError("A --spell has its own Chorus, so it takes no --chorus. Pick one.")
    if chorus is not None:
        inputs: Facts = {"spell": None, "chorus": chorus}
        return turn.check(
            judge.magic(chorus, turn.protected), inputs, lambda *_: {"complete": False}
        )
    challenge = turn.challenge
    if challenge is None:
        raise UsageError("Magic needs a --challenge with its --spell, or just a --chorus.")
    unfinished = [each for each in challenge.spells if not each.complete]
    spell = _choose(challenge, typed, challenge.spells, unfinished, "spell")
    if spell.complete:
        raise Refusal(f"'{spell.name}' is complete already. Pick another --spell.")
    target = (
        _choose(challenge, spell.against, challenge.enemies, [], "enemy") if spell.against else None
    )

    def settle(draft: Draft, roll: DieRoll) -> Facts:
        entry, woven = ("spells", spell.name), spell.woven + roll.effect.success
        draft.set(challenge, (*entry, "woven"), woven, f"{spell.name}: Seal {woven}/{spell.seals}")
        if turn.hero_class == "sage" and roll.counted == (1,):
            raised = spell.chorus + 1
            draft.set(
                challenge, (*entry, "chorus"), raised, f"{spell.name}: Chorus rises to {raised}"
            )
        if target and woven == spell.seals:
            text = f"{target.name}: its Sorcery is sealed"
            draft.set(challenge, ("enemies", target.name, "sealed"), True, text)
        return {"woven": woven, "seals": spell.seals, "complete": woven == spell.seals}

    inputs = {"spell": spell.name, "chorus": spell.chorus}
    return turn.check(judge.magic(spell.chorus, turn.protected), inputs, settle)


def distract(turn: Turn, typed: str | None, chorus: int | None, modifier: int) -> Check[DieRoll]:
    challenge = turn.needed_challenge
    now = challenge.data["turn"] + 1
    charging = [each for each in challenge.standing if each.charge == now]
    if typed is None and not charging:
        raise Refusal(f"Nobody charges on this turn ({now}), so there is nobody to distract.")
    enemy = _standing_enemy(challenge, typed, charging)
    if enemy.charge != now:
        when = f"charges on turn {enemy.charge}" if enemy.charge else "has no Charge, on any turn"
        raise Refusal(
            f"'{enemy.name}' {when}, and this is turn {now}. An enemy is distracted only on the "
            "turn that it charges."
        )
    if chorus is None:
        rule, inputs = _hazard(turn, modifier)
    elif not enemy.dumb:
        raise Refusal(
            f"Magic distracts only a dumb enemy, and '{enemy.name}' is not. Drop --chorus."
        )
    elif modifier:
        raise UsageError("A Magic roll takes no --modifier. Drop it, or drop --chorus.")
    else:
        rule, inputs = judge.magic(chorus, turn.protected), {"chorus": chorus}
    return turn.check(rule, inputs | {"enemy": enemy._asdict()}, distracting=enemy.name)


def _hazard(turn: Turn, modifier: int) -> tuple[Rule, Facts]:
    rule = judge.hazard(turn.sides, turn.hero_class == "rogue", modifier)
    return rule, {"modifier": modifier, "fails_from": rule.number * turn.sides}


def _standing_enemy(challenge: Challenge, typed: str | None, likely: list[Enemy]) -> Enemy:
    enemy = _choose(challenge, typed, challenge.enemies, likely, "enemy")
    if enemy.defeated:
        raise Refusal(f"'{enemy.name}' is defeated already. Pick another --enemy.")
    return enemy


def _choose(
    challenge: Challenge,
    typed: str | None,
    among: Sequence[Named],
    likely: Sequence[Named],
    what: str,
) -> Named:
    """The one that is named, or else the only likely one."""
    if typed is not None:
        return challenge.pick(typed, among, what, lambda each: each.name)
    if len(likely) == 1:
        return likely[0]
    if likely:
        raise Refusal(f"Say which with --{what}: {listed((each.name for each in likely), 'or')}.")
    stand_in = "--power" if what == "enemy" else "--chorus"
    raise Refusal(f"{challenge.name} has no {what} left. Add one to its sheet, or give {stand_in}.")
