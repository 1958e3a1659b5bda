"""The requests and rules of the rolls: Combat, Hazard, Skill, Magic and Distract."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypedDict, TypeVar, cast

from mistroll.errors import Refusal, UsageError
from mistroll.games.ladder import judge, results
from mistroll.games.ladder.judge import DieRoll, Rule
from mistroll.games.ladder.sheets import Challenge, Die, Enemy, Spell
from mistroll.games.ladder.turns import Turn
from mistroll.model.annotations import PicksDice
from mistroll.model.draft import Draft
from mistroll.model.requests import Amount, DiceRequest, HeroFlag, Modifier, NoHero, Option
from mistroll.model.results import Check
from mistroll.phrases import listed

HeroClass = Literal["fighter", "rogue", "sage"]
Direction = Literal["up", "down"]
ChallengeFlag = Annotated[
    str | None,
    Option("--challenge -c SHEET", "The enemies and spells at hand.", complete="challenge"),
]
EnemyFlag = Annotated[
    str | None, Option("--enemy -e NAME", "Needed when it could be several.", complete="enemies")
]
Chorus = Annotated[Amount, Option("--chorus N", "Roll Magic under N.")]

Named = TypeVar("Named", Enemy, Spell)


class Who(TypedDict, total=False):
    """The acting hero: a sheet, and a class or a die that overrides the sheet's."""

    hero: HeroFlag
    no_hero: NoHero
    hero_class: Annotated[
        PicksDice[HeroClass | None],
        Option("--class CLASS", "fighter (d10; the default), rogue (d8) or sage (d6)."),
    ]
    die: Annotated[PicksDice[Die | None], Option("--die DIE", "d4, d6, d8, d10 or d12.")]


class Acting(Who, DiceRequest, total=False):
    challenge: ChallengeFlag
    no_challenge: Annotated[bool, Option("--no-challenge", "Leave the default one out.")]
    pip: Annotated[bool, Option("--pip", "A sage's help: +1 to one die, if that is better.")]


class Hazard(Acting, total=False):
    modifier: Modifier


class Combat(Hazard, total=False):
    """A Combat request. Giving `power` without `enemy` describes an enemy that is on no sheet."""

    enemy: EnemyFlag
    power: Annotated[Amount, Option("--power N", "An enemy on no sheet.")]
    armor: Annotated[Amount, Option("--armor N", "Its Armor.")]
    sorcery: Annotated[Amount, Option("--sorcery N", "Its Sorcery.")]
    sealed: Annotated[bool, Option("--sealed", "Its Sorcery is sealed.")]


class Magic(Acting, total=False):
    spell: Annotated[
        str | None, Option("--spell NAME", "One of the challenge's.", complete="spells")
    ]
    chorus: Chorus


class Distract(Hazard, total=False):
    enemy: EnemyFlag
    chorus: Chorus


def combat(turn: Turn, request: Combat) -> Check[DieRoll, results.CombatResult]:
    modifier = request["modifier"]
    enemy, challenge = _enemy_to_fight(turn, request)
    foes = [enemy]
    if turn.challenge:
        foes.extend(each for each in turn.challenge.standing if each.name != enemy.name)
    strongest = max(foes, key=lambda each: each.strength)
    inputs: results.CombatInputs = {
        **turn.roll_inputs,
        "enemy": _enemy_facts(enemy),
        "target": enemy.target,
        "modifier": modifier,
        "strongest": strongest.name,
        "strength": strongest.strength,
        "injured_under": strongest.strength // 2,
    }

    def settle(draft: Draft, roll: DieRoll) -> results.CombatResult:
        if challenge and roll.meaning.success:
            text = f"{enemy.name}: defeated"
            draft.set(challenge, ("enemies", enemy.name, "defeated"), True, text)
        return {**inputs, **turn.rolled(draft, roll, modifier), "injured": roll.meaning.injured}

    rule = judge.combat(enemy.target, inputs["injured_under"], modifier)
    return turn.check(rule, inputs, settle)


def hazard(turn: Turn, modifier: int) -> Check[DieRoll, results.HazardResult]:
    rule, fails_from = _hazard_rule(turn, modifier)
    inputs: results.HazardInputs = {
        **turn.roll_inputs,
        "modifier": modifier,
        "fails_from": fails_from,
    }

    def settle(draft: Draft, roll: DieRoll) -> results.HazardResult:
        return {**inputs, **turn.rolled(draft, roll, modifier)}

    return turn.check(rule, inputs, settle)


def skill(turn: Turn) -> Check[DieRoll, results.SkillResult]:
    def settle(draft: Draft, roll: DieRoll) -> results.SkillResult:
        return {**turn.roll_inputs, **turn.rolled(draft, roll)}

    rule = judge.skill(rogue=turn.hero_class == "rogue")
    return turn.check(rule, turn.roll_inputs, settle)


def magic(turn: Turn, typed: str | None, chorus: int | None) -> Check[DieRoll, results.MagicResult]:
    if typed is not None and chorus is not None:
        raise UsageError("A --spell has its own Chorus, so it takes no --chorus. Pick one.")
    spell = None
    if chorus is None:
        spell = _unfinished_spell(turn.challenge, typed)
        chorus = spell.chorus
    inputs: results.MagicInputs = {
        **turn.roll_inputs,
        "spell": spell.name if spell else None,
        "chorus": chorus,
    }

    def settle(draft: Draft, roll: DieRoll) -> results.MagicResult:
        woven = None
        seals = None
        if spell:
            woven = _weave(draft, turn, spell, roll)
            seals = spell.seals
        return {
            **inputs,
            **turn.rolled(draft, roll),
            "woven": woven,
            "seals": seals,
            "complete": spell is not None and woven == seals,
        }

    return turn.check(judge.magic(chorus, protected=turn.protected), inputs, settle)


def distract(turn: Turn, request: Distract) -> Check[DieRoll, results.DistractResult]:
    chorus = request["chorus"]
    modifier = request["modifier"]
    enemy = _enemy_to_distract(turn.needed_challenge, request["enemy"])
    fails_from = None
    if chorus is None:
        rule, fails_from = _hazard_rule(turn, modifier)
    elif not enemy.dumb:
        raise Refusal(
            f"Magic distracts only a dumb enemy, and '{enemy.name}' is not. Drop --chorus."
        )
    elif modifier:
        raise UsageError("A Magic roll takes no --modifier. Drop it, or drop --chorus.")
    else:
        rule = judge.magic(chorus, protected=turn.protected)
    inputs: results.DistractInputs = {
        **turn.roll_inputs,
        "enemy": _enemy_facts(enemy),
        "modifier": modifier,
        "chorus": chorus,
        "fails_from": fails_from,
    }

    def settle(draft: Draft, roll: DieRoll) -> results.DistractResult:
        return {**inputs, **turn.rolled(draft, roll, modifier, distracting=enemy.name)}

    return turn.check(rule, inputs, settle)


def _enemy_to_fight(turn: Turn, request: Combat) -> tuple[Enemy, Challenge | None]:
    """Return the enemy with any stats that the request gives, and the sheet that it is on."""
    typed = request["enemy"]
    stats: dict[str, Any] = {
        key: request[key] for key in ("power", "armor", "sorcery") if request[key] is not None
    }
    if request["sealed"]:
        stats["sealed"] = True
    on_no_sheet = typed is None and "power" in stats
    if turn.challenge and not on_no_sheet:
        enemy = _standing_enemy(turn.challenge, typed, turn.challenge.standing)
        return enemy._replace(**stats), turn.challenge
    if "power" in stats:
        return Enemy(typed or "the enemy", **stats), None
    raise UsageError("Combat needs an enemy: a --challenge with its sheet, or just its --power.")


def _enemy_to_distract(challenge: Challenge, typed: str | None) -> Enemy:
    """Return the enemy to distract, which must be one that charges on this turn."""
    now = challenge.data["turn"] + 1
    charging = [each for each in challenge.standing if each.charge == now]
    if typed is None and not charging:
        raise Refusal(f"Nobody charges on this turn ({now}), so there is nobody to distract.")
    enemy = _standing_enemy(challenge, typed, charging)
    if enemy.charge != now:
        when = "has no Charge, on any turn"
        if enemy.charge:
            when = f"charges on turn {enemy.charge}"
        raise Refusal(
            f"'{enemy.name}' {when}, and this is turn {now}. An enemy is distracted only on the "
            "turn that it charges."
        )
    return enemy


def _standing_enemy(challenge: Challenge, typed: str | None, likely: list[Enemy]) -> Enemy:
    enemy = _choose(challenge, typed, challenge.enemies, likely, "enemy")
    if enemy.defeated:
        raise Refusal(f"'{enemy.name}' is defeated already. Pick another --enemy.")
    return enemy


def _enemy_facts(enemy: Enemy) -> results.EnemyFacts:
    return cast(results.EnemyFacts, enemy._asdict())


def _hazard_rule(turn: Turn, modifier: int) -> tuple[Rule, int]:
    """Return the rule for a Hazard roll, and the lowest total that fails."""
    rule = judge.hazard(turn.sides, modifier, rogue=turn.hero_class == "rogue")
    return rule, rule.number * turn.sides


def _unfinished_spell(challenge: Challenge | None, typed: str | None) -> Spell:
    """Return the incomplete spell to cast, with `against` expanded to the enemy's full name."""
    if challenge is None:
        raise UsageError("Magic needs a --challenge with its --spell, or just a --chorus.")
    unfinished = [each for each in challenge.spells if not each.complete]
    spell = _choose(challenge, typed, challenge.spells, unfinished, "spell")
    if spell.complete:
        raise Refusal(f"'{spell.name}' is complete already. Pick another --spell.")
    if spell.against:
        enemy = _choose(challenge, spell.against, challenge.enemies, likely=[], what="enemy")
        return spell._replace(against=enemy.name)
    return spell


def _weave(draft: Draft, turn: Turn, spell: Spell, roll: DieRoll) -> int:
    """Apply a Magic roll to the spell, and return how many Seals are now woven."""
    challenge = turn.needed_challenge
    entry = ("spells", spell.name)
    woven = spell.woven
    if roll.meaning.success:
        woven += 1
    draft.set(challenge, (*entry, "woven"), woven, f"{spell.name}: Seal {woven}/{spell.seals}")
    if turn.hero_class == "sage" and roll.counted == (1,):
        raised = spell.chorus + 1
        draft.set(challenge, (*entry, "chorus"), raised, f"{spell.name}: Chorus rises to {raised}")
    if spell.against and woven == spell.seals:
        text = f"{spell.against}: its Sorcery is sealed"
        draft.set(challenge, ("enemies", spell.against, "sealed"), True, text)
    return woven


def _choose(
    challenge: Challenge,
    typed: str | None,
    among: Sequence[Named],
    likely: Sequence[Named],
    what: str,
) -> Named:
    """Return the enemy or spell that `typed` names, or by default the only one in `likely`."""
    if typed is not None:
        return challenge.pick(typed, among, what, lambda each: each.name)
    if len(likely) == 1:
        return likely[0]
    if likely:
        names = [each.name for each in likely]
        raise Refusal(f"Say which with --{what}: {listed(names, 'or')}.", "ambiguous", names)
    flag = "--power" if what == "enemy" else "--chorus"
    raise Refusal(f"{challenge.name} has no {what} left. Add one to its sheet, or give {flag}.")
