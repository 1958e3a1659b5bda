"""The commands of ForTS."""

from typing import Annotated, Unpack

from mistroll.engine.command import Commands, command
from mistroll.engine.transaction import check_distinct
from mistroll.errors import UsageError
from mistroll.games.forts import rules, views
from mistroll.games.forts.rules import Casting, Points
from mistroll.games.forts.sheets import Hero
from mistroll.model.requests import Description, DiceRequest, HeroFlag, HeroFlags, Option, Texts
from mistroll.model.results import Check, Result
from mistroll.model.story import as_sentence


class FortsCommands(Commands):
    """Play ForTS."""

    _system = _word = "forts"

    @command(saves=True, view=views.InitiativeView(), recap=as_sentence, amendable=True)
    def initiative(
        self,
        description: Description = None,
        *,
        heroes: HeroFlags = (),
        resting: Annotated[
            Texts, Option("--resting NAME", "A hero who sits it out. Repeats.", complete="hero")
        ] = (),
        foes: Annotated[Texts, Option("--foe NAME=DEX", "Someone with no sheet. Repeats.")] = (),
        **_: Unpack[DiceRequest],
    ) -> Result[rules.InitiativeResult]:
        """Start a verse: each hero rolls Dex - d5, and higher acts first.

        Inspiration loses a verse.

        mistroll forts initiative -H ysolde -H corvin
        """
        transaction = self._transaction
        party = transaction.at_least_one(heroes, Hero)
        return rules.initiative(
            party, resting, foes, transaction.state, transaction.dice, description
        )

    @command(saves=True, view=views.SpellView(), recap=as_sentence)
    def spell(
        self, description: Description = None, **request: Unpack[Casting]
    ) -> Check[rules.Attempt, rules.SpellResult]:
        """Cast a spell: a d20 at or under Int + 10 - 5 for each effect.

        mistroll forts spell -H ysolde --effects 2 --spell "lull the hounds"
        """
        hero = self._transaction.one(request["hero"], Hero)
        return rules.spell(hero, request, self._transaction.state, description)

    @command(saves=True, view=views.ExertView(), recap=as_sentence)
    def exert(
        self,
        description: Description = None,
        *,
        hero: HeroFlag = None,
        con: Annotated[Points, Option("--con N", "Give up N Con, for a skill.")] = None,
        wll: Annotated[Points, Option("--wll N", "Give up N Wll, for a spell.")] = None,
    ) -> Result[rules.ExertResult]:
        """Give up Con or Wll to power up a skill or a spell.

        mistroll forts exert "Heave the gate" -H corvin --con 2
        """
        if bool(con) == bool(wll):
            raise UsageError("exert takes either --con N, for a skill, or --wll N, for a spell.")
        sheet = self._transaction.needed(hero, Hero)
        if con:
            return rules.exert(sheet, "con", con, description)
        return rules.exert(sheet, "wll", wll or 0, description)

    @command(saves=True, view=views.RestView(), recap=as_sentence)
    def rest(
        self,
        description: Description = None,
        *,
        hero: HeroFlag = None,
        in_combat: Annotated[
            bool, Option("--in-combat", "A fight is on, which rules it out.")
        ] = False,
        unsafe: Annotated[
            bool, Option("--unsafe", "The place is not safe, which rules it out.")
        ] = False,
    ) -> Result[rules.RestResult]:
        """Spend a verse to regain 5 stamina, and 1 each of exerted Con and Wll.

        mistroll forts rest -H corvin
        """
        rules.check_rest(in_combat=in_combat, unsafe=unsafe)
        sheet = self._transaction.needed(hero, Hero)
        return rules.rest(sheet, self._transaction.state, description)

    @command(saves=True, view=views.InspireView(), recap=as_sentence)
    def inspire(
        self,
        description: Description = None,
        *,
        hero: HeroFlag = None,
        allies: Annotated[
            Texts, Option("--ally SHEET", "Who is inspired. Needed; repeats.", complete="hero")
        ],
    ) -> Result[rules.InspireResult]:
        """Lend allies (Cha - 10) / 3 Wll, for 4 times as many verses.

        mistroll forts inspire -H ysolde --ally corvin
        """
        singer = self._transaction.needed(hero, Hero)
        others = self._transaction.several(allies, Hero)
        check_distinct([singer, *others])
        return rules.inspire(singer, others, self._transaction.state, description)
