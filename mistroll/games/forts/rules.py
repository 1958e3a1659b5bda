"""Initiative, Spell Complexity, exertion, rest and Inspire."""

from collections.abc import Sequence
from typing import NamedTuple

from mistroll.dice.source import Dice
from mistroll.errors import Refusal, UsageError
from mistroll.games.forts.sheet import EXERTED, Hero
from mistroll.model.results import Check, Draft, Facts, Result, playable
from mistroll.names import counted, fits, fold, hint, pick
from mistroll.quoting import command_line

MOST_EFFECTS = 4
LISTED_BONUS = 2
PERK_THRESHOLDS = (20, 15)
DISABILITY_THRESHOLDS = (5, 3, 0)
REST_STAMINA = 5
VERSES_A_POINT = 4


class Casting(NamedTuple):
    effects: int
    spell: str | None = None
    listed: bool = False
    intellect: int | None = None
    exert: int = 0


class Attempt(NamedTuple):
    outcome: str
    face: int


def initiative(
    heroes: Sequence[Hero], resting: Sequence[str], dice: Dice, said: str | None
) -> Result:
    sitting_out = {_hero_called(typed, heroes).id for typed in resting}
    draft, order = Draft(), []
    for hero in heroes:
        face = None if hero.id in sitting_out else dice.roll(5)
        score = -1 if face is None else hero.stat("dex") - face
        perfectionist = "perfectionist" in map(fold, hero.data["perks"])
        order.append(
            {"hero": hero.name, "dex": hero.stat("dex"), "die": face, "initiative": max(0, score)}
            | {"resting": score < 0, "actions": 0 if score < 0 else 1 + perfectionist}
        )
        _pass_a_verse(draft, hero)
    rests = [
        h for h, place in zip(heroes, order, strict=True) if place["resting"] and not h.template
    ]
    facts: Facts = {"action": said, "dice": [each["die"] for each in order if each["die"]]}
    facts["order"] = sorted(order, key=lambda each: (each["initiative"], each["dex"]), reverse=True)
    facts["next"] = [command_line("forts", "rest", "-H", hero.handle) for hero in rests]
    return Result(facts, draft.changes)


def spell(hero: Hero | None, casting: Casting, said: str | None) -> Check[Attempt]:
    if not 1 <= casting.effects <= MOST_EFFECTS:
        raise Refusal(f"A spell has 1 to {MOST_EFFECTS} effects, not {casting.effects}.")
    intellect = hero.stat("int") if hero and casting.intellect is None else casting.intellect
    if intellect is None:
        raise UsageError("A spell needs its caster: a --hero with a sheet, or just an --int.")
    name, listed, warnings = _spell_named(hero, casting)
    terms = {"Int": intellect, "base": 10, counted(casting.effects, "effect"): -5 * casting.effects}
    terms |= {"listed": LISTED_BONUS} if listed else {}
    dc = sum(terms.values())
    inputs: Facts = {"action": said, "hero": hero.name if hero else None, "spell": name}
    inputs |= {
        "int": intellect,
        "effects": casting.effects,
        "listed": listed,
        "terms": terms,
        "dc": dc,
    }
    draft, exertion = Draft(), {}
    if casting.exert:
        if hero is None:
            raise Refusal("--exert gives up Wll from a sheet. Name it with --hero.")
        exertion = _give_up(draft, hero, "wll", casting.exert)

    def judge(dice: Dice) -> Attempt:
        face = dice.roll(20)
        return Attempt("success" if face <= dc else "failure", face)

    def settle(attempt: Attempt) -> Result:
        return Result(
            inputs | {"dice": [attempt.face], "outcome": attempt.outcome} | exertion, draft.changes
        )

    return Check(inputs, ("success", "failure"), judge, settle, warnings)


def exert(hero: Hero, stat: str, points: int, said: str | None) -> Result:
    draft = Draft()
    facts = _give_up(draft, playable(hero), stat, points)
    return Result({"action": said, "hero": hero.name} | facts, draft.changes)


def check_rest(in_combat: bool, unsafe: bool) -> None:
    if in_combat:
        raise Refusal("Nobody can rest in combat. Get out of the fight first.")
    if unsafe:
        raise Refusal("Nobody can rest in an unsafe place. Find somewhere safe first.")


def rest(hero: Hero, said: str | None) -> Result:
    if not hero.stat("con"):
        raise Refusal(
            f"{hero.name} has Con 0, which is death. If the Teller rules otherwise, edit the sheet."
        )
    draft, data = Draft(), playable(hero).data
    cap = data["stamina"] + REST_STAMINA if data["max_stamina"] is None else data["max_stamina"]
    stamina = max(data["stamina"], min(data["stamina"] + REST_STAMINA, cap))
    draft.set(hero, ("stamina",), stamina, f"stamina {data['stamina']} → {stamina}")
    regained = {stat: min(1, data["exerted"][stat]) for stat in EXERTED}
    for stat, points in regained.items():
        _shift(draft, hero, stat, points)
    regained["stamina"] = stamina - data["stamina"]
    facts = {"action": said, "hero": hero.name, "stamina": stamina, "regained": regained}
    return Result(facts, draft.changes)


def inspire(hero: Hero, allies: Sequence[Hero], said: str | None) -> Result:
    bonus = max(0, (hero.stat("cha") - 10) // 3)
    verses, draft = bonus * VERSES_A_POINT, Draft()
    for ally in map(playable, allies):
        draft.set(ally, ("inspired", "bonus"), bonus, f"inspired: +{bonus} Wll")
        draft.set(ally, ("inspired", "verses"), verses, _verses_left(verses))
    facts = {"action": said, "hero": hero.name, "allies": [ally.name for ally in allies]}
    return Result(
        facts | {"cha": hero.stat("cha"), "bonus": bonus, "verses": verses}, draft.changes
    )


def _hero_called(typed: str, heroes: Sequence[Hero]) -> Hero:
    by_file = fits(typed, heroes, lambda hero: hero.origin.stem)
    by_file = [hero for hero in heroes if hero.handle == typed] or by_file
    return (
        by_file[0] if len(by_file) == 1 else pick(typed, heroes, "--hero", lambda hero: hero.name)
    )


def _spell_named(hero: Hero | None, casting: Casting) -> tuple[str | None, bool, tuple[str, ...]]:
    known = hero.data["spells"] if hero else []
    if hero and casting.spell and fits(hero.unqualified(casting.spell), known):
        return pick(hero.unqualified(casting.spell), known, "spell"), True, ()
    if casting.spell is None or casting.listed:
        return casting.spell, casting.listed, ()
    advice = f"{hint(casting.spell, known)} " if known else ""
    doubt = f"'{casting.spell}' is not on the sheet, so it counts as unlisted. {advice}"
    return casting.spell, False, (f"{doubt}If it is a published spell, add --listed.",)


def _pass_a_verse(draft: Draft, hero: Hero) -> None:
    if verses := hero.data["inspired"]["verses"]:
        draft.set(hero, ("inspired", "verses"), verses - 1, _verses_left(verses - 1))
    else:
        draft.set(hero, ("inspired", "bonus"), 0, "the inspiration fades")


def _verses_left(verses: int) -> str:
    return (
        f"inspired for {counted(verses, 'more verse')}" if verses else "last verse of inspiration"
    )


def _give_up(draft: Draft, hero: Hero, stat: str, points: int) -> Facts:
    before = hero.stat(stat)
    after = before - points
    if after < 0:
        raise Refusal(
            f"{hero.name} has {before} {stat.title()}, and cannot give up {points}. Exert less."
        )
    _shift(draft, hero, stat, -points)
    return {
        "stat": stat,
        "exerted": points,
        "value": after,
        "perks_lost": [each for each in PERK_THRESHOLDS if after < each <= before],
        "disabilities": [each for each in DISABILITY_THRESHOLDS if after <= each < before],
        "dead": stat == "con" and after == 0,
    }


def _shift(draft: Draft, hero: Hero, stat: str, points: int) -> None:
    value, owed = hero.stat(stat) + points, hero.data["exerted"][stat] - points
    draft.set(hero, ("stats", stat), value, f"{stat.title()} {hero.stat(stat)} → {value}")
    draft.set(hero, ("exerted", stat), owed, f"{owed or 'no'} exerted {stat.title()} to regain")
