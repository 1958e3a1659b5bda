"""The commands of the OSR+ overworld."""

from collections.abc import Callable
from typing import Annotated, Literal

from mistroll.campaign.transaction import Transaction
from mistroll.cli.grammar import argument, flag
from mistroll.cli.running import Description, HeroName, HeroNames, Modifier, Rolling, Saving
from mistroll.games.overworld import upkeep
from mistroll.games.overworld.check import Approach
from mistroll.games.overworld.check import check as shared_check
from mistroll.games.overworld.sheet import Hero, Map
from mistroll.model.results import Result

MapName = Annotated[str | None, flag("--map SHEET", "The map with its tags and factions.", "map")]


class Keeping(Saving):
    description: Description = None

    def keep(self, rule: Callable[[Transaction], Result]) -> None:
        def described(table: Transaction) -> Result:
            result = rule(table)
            return result._replace(facts={"action": self.description} | result.facts)

        self.play(described)


def check(
    *,
    description: Description = None,
    heroes: HeroNames = [],
    attribute: Annotated[
        Literal["mighty", "deft", "smart"] | None,
        flag("--attribute NAME", "mighty, deft or smart. Needed with heroes."),
    ] = None,
    map: MapName = None,
    skill: Annotated[str | None, flag("--skill NAME", "One skill: +2.", "skills")] = None,
    tag: Annotated[
        str | None, flag("--tag -t NAME", "Or one tag, a hero's or the map's: +2.", "tags")
    ] = None,
    weakness: Annotated[
        str | None, flag("--weakness NAME", "A hero's, or the GM's on the map: -2.", "weaknesses")
    ] = None,
    faction: Annotated[
        list[str], flag("--faction NAME", "+2 for an ally, -2 for an enemy. Repeats.", "factions")
    ] = [],
    modifier: Modifier = 0,
    allow: Annotated[bool, flag("--allow", "The GM allows a barred skill.")] = False,
    advantage: Annotated[
        bool, flag("--advantage", "Keep the better of two first dice.", picks_dice=True)
    ] = False,
    disadvantage: Annotated[
        bool, flag("--disadvantage", "Keep the worse of two.", picks_dice=True)
    ] = False,
    run: Rolling,
) -> None:
    """Make the party's shared check.

    The first hero rolls a d6, the second adds the attribute, and the third a skill or a tag. With
    two heroes the first adds the attribute too, and one hero does it all.

    mistroll overworld check -H ravi -H nessa --attribute deft --skill heraldry
    """
    approach = Approach(
        attribute, skill, tag, weakness, faction, modifier, allow, advantage, disadvantage
    )
    run.roll(
        lambda table: shared_check(
            table.several(heroes, Hero), table.one(map, Map), approach, description
        )
    )


def tag(
    *,
    name: Annotated[str, argument("NAME", "The story tag.")],
    map: MapName = None,
    uses: Annotated[int, flag("--uses N", "How often it can be invoked: 1.", within=(1, 1000))] = 1,
    gm: Annotated[bool, flag("--gm", "It is the GM's, and hinders.")] = False,
    run: Keeping,
) -> None:
    """Put a story tag on the map.

    mistroll overworld tag "a friend at court" --map salt-marches --uses 2
    """
    run.keep(lambda table: upkeep.add_tag(table.needed(map, Map), name, uses, gm))


def invoke(
    *,
    name: Annotated[str, argument("NAME", "A tag on the map.", "map-tags")],
    map: MapName = None,
    run: Keeping,
) -> None:
    """Use a map tag in another game mode: +2, or -2 for the GM's.

    mistroll overworld invoke causeway --map salt-marches
    """
    run.keep(lambda table: upkeep.invoke(table.needed(map, Map), name))


def faction(
    *,
    name: Annotated[str, argument("NAME", "The faction.", "factions")],
    standing: Annotated[
        Literal["ally", "neutral", "enemy"], argument("STANDING", "ally, neutral or enemy.")
    ],
    map: MapName = None,
    new: Annotated[bool, flag("--new", "It is a new one, however like another it sounds.")] = False,
    run: Keeping,
) -> None:
    """Shift a faction's allegiance, or put a new one on the map.

    mistroll overworld faction Saltworks ally --map salt-marches
    """
    run.keep(lambda table: upkeep.shift_faction(table.needed(map, Map), name, standing, new))


def stance(
    *,
    name: Annotated[str, argument("NAME", "The stance.", "stances")],
    hero: HeroName = None,
    run: Keeping,
) -> None:
    """Use a stance, once until a reset.

    mistroll overworld stance "long game" -H nessa
    """
    run.keep(lambda table: upkeep.take_stance(table.needed(hero, Hero), name))


def reset(*, heroes: HeroNames = [], run: Keeping) -> None:
    """Make heroes' stances ready again.

    mistroll overworld reset -H nessa -H ravi
    """
    run.keep(lambda table: upkeep.reset(table.at_least_one(heroes, Hero)))


COMMANDS = (check, tag, invoke, faction, stance, reset)
