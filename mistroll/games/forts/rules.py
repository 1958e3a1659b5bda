"""The requests, results and rules of ForTS: verses, spells, exertion, rest and Inspire."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, Required, TypedDict

from mistroll.dice.source import Dice
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.games.forts.sheets import EXERTED, Hero
from mistroll.model.annotations import Later, Within
from mistroll.model.draft import Draft, playable
from mistroll.model.requests import Amount, DiceRequest, HeroFlag, Modifier, NoHero, Option
from mistroll.model.results import Check, Played, Report, Result
from mistroll.model.shapes import LARGEST
from mistroll.model.sheet import Sheet
from mistroll.model.state import State, StateChanges
from mistroll.names import fits, fold, hint, pick, split_pair
from mistroll.phrases import counted

Cost = Annotated[int, Within(0, LARGEST)]
Points = Annotated[int | None, Within(1, LARGEST)]
Stat = Literal["wll", "con"]

MOST_EFFECTS = 4
LISTED_BONUS = 2
PERK_THRESHOLDS = (20, 15)
DISABILITY_THRESHOLDS = (5, 3, 0)
REST_STAMINA = 5
VERSES_A_POINT = 4
_FOE_USAGE = "--foe takes a name and a Dex, such as 'Grey Wolf=12'"


class Casting(DiceRequest, total=False):
    hero: HeroFlag
    no_hero: NoHero
    effects: Required[
        Annotated[int, Option("--effects N", "How many effects it has: 1 to 4. Needed.")]
    ]
    spell: Annotated[
        str | None, Option("--spell NAME", "One on the sheet is listed.", complete="spells")
    ]
    listed: Annotated[bool, Option("--listed", "It is on the published list: DC +2.")]
    exert: Annotated[Cost, Option("--exert N", "Give up N Wll to power it up.")]
    stamina: Annotated[Cost, Option("--stamina N", "Pay N stamina for it.")]
    modifier: Modifier
    intellect: Annotated[Amount, Option("--int N", "The caster's Int, in place of a sheet.")]


class Initiative(TypedDict):
    """One participant's entry in the initiative order of a verse."""

    hero: str
    dex: int
    die: int | None
    initiative: int
    resting: bool
    actions: int


class InitiativeResult(Played):
    dice: list[int]
    order: list[Initiative]


class Exertion(Report):
    """Points of a stat that were given up. If none were, `exerted` is 0 and `value` is None."""

    stat: Later[Stat]
    exerted: Later[int]
    value: Later[int | None]
    perks_lost: Later[list[int]]
    disabilities: Later[list[int]]
    dead: Later[bool]


Intellect = TypedDict("Intellect", {"int": int})  # noqa: UP013


class SpellInputs(Played, Intellect):
    spell: str | None
    effects: int
    listed: bool
    terms: dict[str, int]
    dc: int


class InVerse(TypedDict):
    """Whether the hero had no action left in this verse."""

    out_of_turn: Later[bool]


class SpellResult(SpellInputs, Exertion, InVerse):
    dice: list[int]
    outcome: Literal["success", "failure"]


class ExertResult(Played, Exertion): ...


class Regained(TypedDict):
    con: int
    wll: int
    stamina: int


class RestResult(Played, InVerse):
    stamina: int
    regained: Regained


class InspireResult(Played, InVerse):
    allies: list[str]
    cha: int
    bonus: int
    verses: int


class Allowance(TypedDict):
    """The number of actions that a hero has in this verse, and what the hero has done so far."""

    actions: int
    done: list[Literal["action", "rest"]]


class Turn(NamedTuple):
    """The effect of one action or rest on the verse."""

    out_of_turn: bool = False
    state: StateChanges = {}
    notes: tuple[str, ...] = ()


class Attempt(NamedTuple):
    outcome: Literal["success", "failure"]
    face: int


def initiative(
    heroes: Sequence[Hero],
    resting: Sequence[str],
    foes: Sequence[str],
    stored: State,
    dice: Dice,
    description: str | None,
) -> Result[InitiativeResult]:
    sitting_out = {_find_hero(typed, heroes).id for typed in resting}
    draft = Draft()
    order = []
    allowed = {}
    rests = []
    for hero in heroes:
        face = None if hero.id in sitting_out else dice.roll(5)
        entry = _order_entry(hero.name, hero.stat("dex"), face, _actions_per_verse(hero))
        order.append(entry)
        allowed[hero.id] = entry["actions"]
        _count_down_inspiration(draft, hero)
        if entry["resting"] and not hero.template:
            rests.append(FollowUp("forts rest", hero=hero.handle))
    for foe in foes:
        name, dex = _read_foe(foe)
        order.append(_order_entry(name, dex, dice.roll(5), actions=1))
    facts: InitiativeResult = {
        "action": description,
        "hero": None,
        "dice": [each["die"] for each in order if each["die"]],
        "order": sorted(order, key=lambda each: (each["initiative"], each["dex"]), reverse=True),
    }
    return Result(facts, draft.changes, state=_begin_verse(stored, allowed), follow_ups=rests)


def spell(
    hero: Hero | None, casting: Casting, stored: State, description: str | None
) -> Check[Attempt, SpellResult]:
    effects = casting["effects"]
    intellect = casting["intellect"]
    if not 1 <= effects <= MOST_EFFECTS:
        raise Refusal(f"A spell has 1 to {MOST_EFFECTS} effects, not {effects}.")
    if hero and intellect is None:
        intellect = hero.stat("int")
    if intellect is None:
        raise UsageError("A spell needs its caster: a --hero with a sheet, or just an --int.")
    name, listed, warnings = _find_spell(hero, casting["spell"], listed=casting["listed"])
    terms = {"Int": intellect, "base": 10, counted(effects, "effect"): -5 * effects}
    if listed:
        terms["listed"] = LISTED_BONUS
    if casting["modifier"]:
        terms["modifier"] = casting["modifier"]
    inputs: SpellInputs = {
        "action": description,
        "hero": hero.name if hero else None,
        "spell": name,
        "int": intellect,
        "effects": effects,
        "listed": listed,
        "terms": terms,
        "dc": sum(terms.values()),
    }
    draft = Draft()
    exertion = _power_up_spell(draft, hero, casting["exert"])
    if casting["stamina"]:
        _pay_stamina(draft, hero, casting["stamina"])
    turn = _take_turn(stored, hero)

    def judge(dice: Dice) -> Attempt:
        face = dice.roll(20)
        if face <= inputs["dc"]:
            return Attempt("success", face)
        return Attempt("failure", face)

    def settle(attempt: Attempt) -> Result[SpellResult]:
        facts: SpellResult = {
            **inputs,
            "dice": [attempt.face],
            "outcome": attempt.outcome,
            **exertion,
            "out_of_turn": turn.out_of_turn,
        }
        return Result(facts, draft.changes, state=turn.state, notes=turn.notes)

    return Check(inputs, ("success", "failure"), judge, settle, warnings=warnings)


def exert(hero: Hero, stat: Stat, points: int, description: str | None) -> Result[ExertResult]:
    draft = Draft()
    exertion = _give_up(draft, playable(hero), stat, points)
    return Result({"action": description, "hero": hero.name, **exertion}, draft.changes)


def check_rest(*, in_combat: bool, unsafe: bool) -> None:
    if in_combat:
        raise Refusal("Nobody can rest in combat. Get out of the fight first.")
    if unsafe:
        raise Refusal("Nobody can rest in an unsafe place. Find somewhere safe first.")


def rest(hero: Hero, stored: State, description: str | None) -> Result[RestResult]:
    if not hero.stat("con"):
        raise Refusal(
            f"{hero.name} has Con 0, which is death. If the Teller rules otherwise, edit the sheet."
        )
    draft = Draft()
    data = playable(hero).data
    before = data["stamina"]
    stamina = before + REST_STAMINA
    if data["max_stamina"] is not None:
        # A rest never lowers stamina that is already above the cap.
        cap = max(before, data["max_stamina"])
        stamina = min(stamina, cap)
    draft.set(hero, ("stamina",), stamina, f"stamina {before} → {stamina}")
    points = {stat: min(1, data["exerted"][stat]) for stat in EXERTED}
    for stat in EXERTED:
        _adjust_stat(draft, hero, stat, points[stat])
    turn = _take_turn(stored, hero, "rest")
    facts: RestResult = {
        "action": description,
        "hero": hero.name,
        "stamina": stamina,
        "regained": Regained(con=points["con"], wll=points["wll"], stamina=stamina - before),
        "out_of_turn": turn.out_of_turn,
    }
    return Result(facts, draft.changes, state=turn.state, notes=turn.notes)


def inspire(
    hero: Hero, allies: Sequence[Hero], stored: State, description: str | None
) -> Result[InspireResult]:
    bonus = max(0, (hero.stat("cha") - 10) // 3)
    verses = bonus * VERSES_A_POINT
    draft = Draft()
    notes = []
    for ally in map(playable, allies):
        if bonus:
            draft.set(ally, ("inspired", "bonus"), bonus, f"inspired: +{bonus} Wll")
            draft.set(ally, ("inspired", "verses"), verses, _verses_left(verses))
        elif earlier := ally.data["inspired"]["bonus"]:
            notes.append(f"{ally.name} keeps the earlier +{earlier} Wll.")
    turn = _take_turn(stored, hero)
    facts: InspireResult = {
        "out_of_turn": turn.out_of_turn,
        "action": description,
        "hero": hero.name,
        "allies": [ally.name for ally in allies],
        "cha": hero.stat("cha"),
        "bonus": bonus,
        "verses": verses,
    }
    return Result(facts, draft.changes, state=turn.state, notes=[*notes, *turn.notes])


def _begin_verse(stored: State, actions: dict[str, int]) -> StateChanges:
    """Start a verse with `actions` allowed per sheet id, and stop tracking all other heroes."""
    ended = {f"verse:{hero}": None for hero in stored.under("verse:")}
    begun = {f"verse:{hero}": Allowance(actions=count, done=[]) for hero, count in actions.items()}
    return ended | begun


def _take_turn(
    stored: State, hero: Sheet | None, deed: Literal["action", "rest"] = "action"
) -> Turn:
    """Record an action or a rest. A rest takes the whole verse, and needs no available action."""
    if hero is None:
        return Turn()
    key = f"verse:{hero.id}"
    allowance = stored.get(key, Allowance)
    if allowance is None:
        return Turn()
    done = allowance["done"]
    state: StateChanges = {key: allowance | {"done": [*done[-2:], deed]}}
    if deed == "rest":
        allowed = not done
    else:
        allowed = "rest" not in done and len(done) < allowance["actions"]
    if allowed:
        return Turn(state=state)
    note = (
        f"Out of turn: {hero.name} has no action left in this verse. "
        "'mistroll forts initiative' starts the next."
    )
    return Turn(out_of_turn=True, state=state, notes=(note,))


def _actions_per_verse(hero: Hero) -> int:
    perks = [fold(perk) for perk in hero.data["perks"]]
    return 2 if "perfectionist" in perks else 1


def _read_foe(typed: str) -> tuple[str, int]:
    """Return the name and the Dex in text such as `Grey Wolf=12`."""
    name, dex = split_pair(typed, _FOE_USAGE)
    if not re.fullmatch("[0-9]{1,6}", dex):
        raise UsageError(f"{_FOE_USAGE}, not '{name}={dex}'.")
    return name, int(dex)


def _order_entry(name: str, dex: int, face: int | None, actions: int) -> Initiative:
    """Return a place in the order. Someone who rolls no die, or rolls over their Dex, rests."""
    if face is None or face > dex:
        return Initiative(hero=name, dex=dex, die=face, initiative=0, resting=True, actions=0)
    return Initiative(
        hero=name, dex=dex, die=face, initiative=dex - face, resting=False, actions=actions
    )


def _find_hero(typed: str, heroes: Sequence[Hero]) -> Hero:
    by_file = [hero for hero in heroes if hero.handle == typed]
    if not by_file:
        by_file = fits(typed, heroes, lambda hero: hero.origin.stem)
    if len(by_file) == 1:
        return by_file[0]
    return pick(typed, heroes, "--hero", lambda hero: hero.name)


def _count_down_inspiration(draft: Draft, hero: Hero) -> None:
    if verses := hero.data["inspired"]["verses"]:
        draft.set(hero, ("inspired", "verses"), verses - 1, _verses_left(verses - 1))
    else:
        draft.set(hero, ("inspired", "bonus"), 0, "the inspiration fades")


def _verses_left(verses: int) -> str:
    if not verses:
        return "last verse of inspiration"
    return f"inspired for {counted(verses, 'more verse')}"


def _find_spell(
    hero: Hero | None, typed: str | None, *, listed: bool
) -> tuple[str | None, bool, list[str]]:
    """Return the spell's full name, whether the spell is on the published list, and warnings."""
    known = hero.data["spells"] if hero else []
    if hero and typed and fits(hero.unqualified(typed), known):
        return pick(hero.unqualified(typed), known, "spell"), True, []
    if typed is None or listed:
        return typed, listed, []
    sentences = [f"'{typed}' is not on the sheet, so it counts as unlisted."]
    if known:
        sentences.append(hint(typed, known))
    sentences.append("If it is a published spell, add --listed.")
    return typed, False, [" ".join(sentences)]


def _pay_stamina(draft: Draft, hero: Hero | None, cost: int) -> None:
    if hero is None:
        raise Refusal("--stamina is paid from a sheet. Name it with --hero.")
    had = hero.data["stamina"]
    if cost > had:
        raise Refusal(f"{hero.name} has {had} stamina, and cannot pay {cost}. Rest first.")
    draft.set(hero, ("stamina",), had - cost, f"stamina {had} → {had - cost}")


def _power_up_spell(draft: Draft, hero: Hero | None, points: int) -> Exertion:
    """Give up `points` of Wll for a spell. With no points, return a blank exertion."""
    if not points:
        blank = _exertion("wll", before=0, after=0)
        blank["value"] = None
        return blank
    if hero is None:
        raise Refusal("--exert gives up Wll from a sheet. Name it with --hero.")
    return _give_up(draft, hero, "wll", points)


def _give_up(draft: Draft, hero: Hero, stat: Stat, points: int) -> Exertion:
    before = hero.stat(stat)
    if points > before:
        raise Refusal(
            f"{hero.name} has {before} {stat.title()}, and cannot give up {points}. Exert less."
        )
    _adjust_stat(draft, hero, stat, -points)
    return _exertion(stat, before, before - points)


def _exertion(stat: Stat, before: int, after: int) -> Exertion:
    return {
        "stat": stat,
        "exerted": before - after,
        "value": after,
        "perks_lost": [each for each in PERK_THRESHOLDS if after < each <= before],
        "disabilities": [each for each in DISABILITY_THRESHOLDS if after <= each < before],
        "dead": stat == "con" and after == 0,
    }


def _adjust_stat(draft: Draft, hero: Hero, stat: str, points: int) -> None:
    """Add `points` to a stat, and subtract them from the exerted points still to be regained."""
    value = hero.stat(stat) + points
    owed = hero.data["exerted"][stat] - points
    draft.set(hero, ("stats", stat), value, f"{stat.title()} {hero.stat(stat)} → {value}")
    draft.set(hero, ("exerted", stat), owed, f"{owed or 'no'} exerted {stat.title()} to regain")
