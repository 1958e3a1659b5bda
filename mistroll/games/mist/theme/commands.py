"""The commands that add and grow themes, of a hero or of a fellowship."""

from typing import Annotated, Unpack

from mistroll.engine.command import Permission, command
from mistroll.games.mist.common.loading import MistCommands, Scope
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.theme import rules, views
from mistroll.games.mist.theme.rules import (
    Evolution,
    GrowthResult,
    Improvement,
    NewTheme,
    Replacement,
)
from mistroll.model.requests import Argument
from mistroll.model.results import Result

Owner = Annotated[str, Argument("HERO", "A hero or a fellowship.", complete="any-with")]
ThemeName = Annotated[str, Argument("THEME", "One of its themes.", complete="themes")]
Title = Annotated[str, Argument("TITLE", "The new title, which is a power tag too.")]

_ABOUT = ("hero", "title", "quest", "might", "type")
_PURCHASES = ("tags", "weaknesses", "drop_weakness", "special", "clear_tracks", "promise")


class ThemeCommands(MistCommands):
    """Add a theme, or improve, evolve or replace one."""

    _word = "theme"

    @command(
        saves=True,
        view=views.ADDED,
        recap=views.tell_growth,
        scope=Scope.NAMED_SHEETS,
        seat=Permission("propose", *_ABOUT, "tags", "weaknesses", "story"),
    )
    def add(self, hero: Owner, title: Title, **request: Unpack[NewTheme]) -> Result[GrowthResult]:
        """Give a hero or a fellowship another theme.

        mistroll theme add wren "stray kitten" --story -t "soft paws" -w mews
        """
        return rules.add(self._sheet(hero), title, request)

    @command(
        saves=True,
        view=views.IMPROVED,
        recap=views.tell_growth,
        scope=Scope.NAMED_SHEETS,
        seat=Permission("propose", "hero", "theme", *_PURCHASES, "reword"),
    )
    def improve(
        self, hero: Owner, theme: ThemeName, **request: Unpack[Improvement]
    ) -> Result[GrowthResult]:
        """Spend one of a theme's improvements.

        It buys one thing, and --reword may go with it. A nascent theme's buys only a power tag.

        mistroll theme improve wren thief --tag "picks locks" --free
        """
        return rules.improve(self._sheet(hero), theme, request)

    @command(
        saves=True,
        view=views.EVOLVED,
        recap=views.tell_growth,
        scope=Scope.NAMED_SHEETS,
        seat=Permission("propose", *_ABOUT, "theme", "reword"),
    )
    def evolve(
        self, hero: Owner, theme: ThemeName, title: Title, **request: Unpack[Evolution]
    ) -> Result[GrowthResult]:
        """Retitle a theme that has 3 Milestones, and mark Promise.

        mistroll theme evolve wren thief "guild burglar" --might adventure --free
        """
        return rules.evolve(self._sheet(hero), theme, title, request)

    @command(
        saves=True,
        view=views.REPLACED,
        recap=views.tell_growth,
        scope=Scope.NAMED_SHEETS,
        seat=Permission("propose", *_ABOUT, "theme", "weaknesses"),
    )
    def replace(
        self, hero: Owner, theme: ThemeName, title: Title, **request: Unpack[Replacement]
    ) -> Result[GrowthResult]:
        """Replace a theme that has 3 Abandon with a nascent one.

        It gives 1 Promise, and 1 more for each power tag past the third, each weakness past the
        first and each special improvement.

        mistroll theme replace wren face informer -w "loose tongue" --free
        """
        return rules.replace(self._sheet(hero), theme, title, request)

    def _sheet(self, typed: str) -> MistSheet:
        return self._transaction.acting(self._loader.called(typed, "hero"))
