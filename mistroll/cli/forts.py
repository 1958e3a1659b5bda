"""The commands of ForTS."""

from typing import Annotated

from mistroll.campaign.transaction import Transaction, check_distinct
from mistroll.cli.grammar import flag
from mistroll.cli.running import Description, HeroName, HeroNames, Rolling, Saving, Throwing
from mistroll.errors import UsageError
from mistroll.games.forts import rules
from mistroll.games.forts.sheet import Hero
from mistroll.model.results import Result
from mistroll.model.shapes import LARGEST

POINTS = (1, LARGEST)


def initiative(
    *,
    description: Description = None,
    heroes: HeroNames = [],
    resting: Annotated[
        list[str], flag("--resting NAME", "A hero who sits it out. Repeats.", "hero")
    ] = [],
    run: Throwing,
) -> None:
    """Start a verse: each hero rolls Dex - d5, and higher acts first.

    Inspiration loses a verse.

    mistroll forts initiative -H ysolde -H corvin
    """

    def rule(table: Transaction) -> Result:
        party = table.at_least_one(heroes, Hero)
        return run.throw(lambda dice: rules.initiative(party, resting, dice, description))

    run.play(rule)


def spell(
    *,
    description: Description = None,
    hero: HeroName = None,
    effects: Annotated[int, flag("--effects N", "How many effects it has: 1 to 4. Needed.")],
    spell: Annotated[
        str | None, flag("--spell NAME", "One on the sheet is listed.", "spells")
    ] = None,
    listed: Annotated[bool, flag("--listed", "It is on the published list: DC +2.")] = False,
    exert: Annotated[
        int, flag("--exert N", "Give up N Wll to power it up.", within=(0, LARGEST))
    ] = 0,
    intellect: Annotated[
        int | None, flag("--int N", "The caster's Int, in place of a sheet.", within=(0, LARGEST))
    ] = None,
    run: Rolling,
) -> None:
    """Participants a spell: a d20 at or under Int + 10 - 5 for each effect.

    mistroll forts spell -H ysolde --effects 2 --spell "lull the hounds"
    """
    casting = rules.Casting(effects, spell, listed, intellect, exert)
    run.roll(lambda table: rules.spell(table.one(hero, Hero), casting, description))


def exert(
    *,
    description: Description = None,
    hero: HeroName = None,
    con: Annotated[
        int | None, flag("--con N", "Give up N Con, for a skill.", within=POINTS)
    ] = None,
    wll: Annotated[
        int | None, flag("--wll N", "Give up N Wll, for a spell.", within=POINTS)
    ] = None,
    run: Saving,
) -> None:
    """Give up Con or Wll to power up a skill or a spell.

    mistroll forts exert "Heave the gate" -H corvin --con 2
    """
    asked = [(stat, points) for stat, points in (("con", con), ("wll", wll)) if points]
    if len(asked) != 1:
        raise UsageError("exert takes either --con N, for a skill, or --wll N, for a spell.")
    run.play(lambda table: rules.exert(table.needed(hero, Hero), *asked[0], description))


def rest(
    *,
    description: Description = None,
    hero: HeroName = None,
    in_combat: Annotated[bool, flag("--in-combat", "A fight is on, which rules it out.")] = False,
    unsafe: Annotated[bool, flag("--unsafe", "The place is not safe, which rules it out.")] = False,
    run: Saving,
) -> None:
    """Spend a verse to regain 5 stamina, and 1 each of exerted Con and Wll.

    mistroll forts rest -H corvin
    """
    rules.check_rest(in_combat, unsafe)
    run.play(lambda table: rules.rest(table.needed(hero, Hero), description))


def inspire(
    *,
    description: Description = None,
    hero: HeroName = None,
    ally: Annotated[list[str], flag("--ally SHEET", "Who is inspired. Needed; repeats.", "hero")],
    run: Saving,
) -> None:
    """Lend allies (Cha - 10) / 3 Wll, for 4 times as many verses.

    mistroll forts inspire -H ysolde --ally corvin
    """

    def rule(table: Transaction) -> Result:
        singer, allies = table.needed(hero, Hero), table.several(ally, Hero)
        check_distinct([singer, *allies])
        return rules.inspire(singer, allies, description)

    run.play(rule)


COMMANDS = (initiative, spell, exert, rest, inspire)
