"""The commands of the OSR+ overworld."""

from typing import Annotated, Unpack

from mistroll.engine.command import Commands, command
from mistroll.games.overworld import rules, views
from mistroll.games.overworld.rules import Approach, CheckRoll, MapFlag
from mistroll.games.overworld.sheets import Hero, Map, Standing
from mistroll.model.annotations import Within
from mistroll.model.requests import Argument, Description, HeroFlag, HeroFlags, Option
from mistroll.model.results import Check, Result
from mistroll.model.story import as_sentence, left_out


class OverworldCommands(Commands):
    """Play OSR+ overworld."""

    _system = _word = "overworld"

    @command(saves=True, view=views.CheckView(), recap=as_sentence)
    def check(
        self, description: Description = None, **request: Unpack[Approach]
    ) -> Check[CheckRoll, rules.CheckResult]:
        """Make the party's shared check.

        The first hero rolls a d6, the second adds the attribute, and the third a skill or a tag.
        With two heroes the first adds the attribute too, and one hero does it all.

        A 6 is rolled again and added, so it needs another die: --dice 6,3. A first die of 1 needs
        two more, because double ones on those make the check poor: --dice 1,4,2.

        mistroll overworld check -H ravi -H nessa --attribute deft --skill heraldry
        """
        heroes = self._transaction.several(request["heroes"], Hero)
        map = self._transaction.one(request["map"], Map)
        return rules.check(heroes, map, request, description)

    @command(saves=True, view=views.MapTagView(), recap=as_sentence)
    def tag(
        self,
        name: Annotated[str, Argument("NAME", "The story tag.")],
        description: Description = None,
        *,
        map: MapFlag = None,
        uses: Annotated[
            int, Within(1, 1000), Option("--uses N", "How often it can be invoked: 1.")
        ] = 1,
        gm: Annotated[bool, Option("--gm", "It is the GM's, and hinders.")] = False,
    ) -> Result[rules.MapTagResult]:
        """Put a story tag on the map.

        mistroll overworld tag "a friend at court" --map salt-marches --uses 2
        """
        sheet = self._transaction.needed(map, Map)
        return rules.add_tag(sheet, name, uses, description, gm=gm)

    @command(saves=True, view=views.InvokeView(), recap=as_sentence)
    def invoke(
        self,
        name: Annotated[str, Argument("NAME", "A tag on the map.", complete="map-tags")],
        description: Description = None,
        *,
        map: MapFlag = None,
    ) -> Result[rules.InvokeResult]:
        """Use a map tag in another game mode: +2, or -2 for the GM's.

        mistroll overworld invoke causeway --map salt-marches
        """
        return rules.invoke(self._transaction.needed(map, Map), name, description)

    @command(saves=True, view=views.FactionView(), recap=as_sentence)
    def faction(
        self,
        name: Annotated[str, Argument("NAME", "The faction.", complete="factions")],
        standing: Annotated[Standing, Argument("STANDING", "ally, neutral or enemy.")],
        description: Description = None,
        *,
        map: MapFlag = None,
        new: Annotated[
            bool, Option("--new", "It is a new one, however like another it sounds.")
        ] = False,
    ) -> Result[rules.FactionResult]:
        """Shift a faction's allegiance, or put a new one on the map.

        mistroll overworld faction Saltworks ally --map salt-marches
        """
        sheet = self._transaction.needed(map, Map)
        return rules.shift_faction(sheet, name, standing, description, new=new)

    @command(saves=True, view=views.NamedView[rules.StanceResult](), recap=left_out)
    def stance(
        self,
        name: Annotated[str, Argument("NAME", "The stance.", complete="stances")],
        description: Description = None,
        *,
        hero: HeroFlag = None,
    ) -> Result[rules.StanceResult]:
        """Use a stance, once until a reset.

        mistroll overworld stance "long game" -H nessa
        """
        return rules.take_stance(self._transaction.needed(hero, Hero), name, description)

    @command(saves=True, view=views.UpkeepView[rules.ResetResult](), recap=left_out)
    def reset(
        self, description: Description = None, *, heroes: HeroFlags = ()
    ) -> Result[rules.ResetResult]:
        """Make heroes' stances ready again.

        mistroll overworld reset -H nessa -H ravi
        """
        return rules.reset(self._transaction.at_least_one(heroes, Hero), description)
