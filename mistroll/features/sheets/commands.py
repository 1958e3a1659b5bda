"""The commands that start a campaign, and that create, show and check sheets."""

from typing import Annotated, Any, Unpack

from mistroll.catalog import GAMES, KINDS, MAIN_GAME, kinds_of
from mistroll.engine.command import Commands, Permission, command
from mistroll.engine.declaration import TABULAR, TO_FILE
from mistroll.features.sheets import creation, defaults, inspection, renaming, views
from mistroll.features.sheets.asking import ASK, with_answers
from mistroll.features.sheets.filling import Contents, Filling
from mistroll.features.sheets.listing import listing
from mistroll.features.sheets.results import (
    Defaults,
    Deleted,
    Listing,
    Renamed,
    Shown,
    Started,
    Validation,
    Written,
)
from mistroll.model.annotations import Within
from mistroll.model.requests import (
    AllyFlags,
    Argument,
    ChallengeFlags,
    HeroFlag,
    Option,
    Players,
    Seed,
    Texts,
)
from mistroll.model.results import Result
from mistroll.model.schema import json_schema
from mistroll.model.sheet import KIND_SYNONYMS
from mistroll.model.story import left_out
from mistroll.rendering.sheets import SheetsView
from mistroll.rendering.view import DocumentView


class SheetCommands(Commands):
    @command(writes=True, view=views.InitView())
    def init(
        self,
        folder: Annotated[
            str, Argument("[DIR]", "Left out, the current folder.", complete="path")
        ] = ".",
        *,
        empty: Annotated[bool, Option("--empty", "With no examples.")] = False,
    ) -> Result[Started]:
        """Start a campaign, with playable copies of the examples.

        It overwrites nothing. The campaign is found from any folder below it, or by
        MISTROLL_CAMPAIGN.

        mistroll init our-table
        """
        return creation.start_campaign(self._context, folder, empty=empty)

    @command(saves=True, view=views.UseView(), recap=left_out)
    def use(
        self,
        *,
        hero: HeroFlag = None,
        challenges: ChallengeFlags = (),
        allies: AllyFlags = (),
        map: Annotated[
            str | None, Option("--map SHEET", "The overworld's map.", complete="map")
        ] = None,
        no_challenge: Annotated[
            bool, Option("--no-challenge", "Drop the default challenges.")
        ] = False,
        clear: Annotated[bool, Option("--clear", "Drop all the defaults.")] = False,
    ) -> Result[Defaults]:
        """Set the sheets that commands use when no flag names one.

        With no flags, it shows them.

        mistroll use -H wren -c market-guard
        """
        typed = {
            "hero": _as_list(hero),
            "challenge": challenges,
            "with": allies,
            "map": _as_list(map),
        }
        return defaults.use(self._transaction, typed, no_challenge=no_challenge, clear=clear)

    @command(
        view=SheetsView(),
        extras=[inspection.FORMAT, TO_FILE],
        prepare=inspection.for_format,
        seat=Permission("read", "sheets", "hero", "players"),
    )
    def show(
        self,
        sheets: Annotated[
            Texts, Argument("[SHEET]...", "Left out, all of yours.", complete="sheet")
        ] = (),
        *,
        hero: HeroFlag = None,
        players: Players = False,
        foes: bool = False,  # Show a scene's foes instead of it, as `--format cards` does.
    ) -> Shown:
        """Show a sheet with its tracks and limits, or several at a glance.

        mistroll show wren
        mistroll show market-guard --format html
        mistroll show drowned-chapel mire-hound --format cards
        """
        typed = [*sheets, *_as_list(hero)]
        return inspection.show(self._transaction, typed, players=players, foes=foes)

    @command(view=views.ListingView(), extras=TABULAR)
    def list(
        self,
        words: Annotated[Texts, Argument("[WORD]...", "Only sheets with all these words.")] = (),
        *,
        kind: Annotated[str | None, Option("--kind KIND", "Only this kind.", choices=KINDS)] = None,
        role: Annotated[str | None, Option("--role ROLE", "Only challenges of this role.")] = None,
        rating: Annotated[
            int | str | None, Option("--rating N", "Only this rating, or a range such as 2..4.")
        ] = None,
    ) -> Result[Listing]:
        """List or search the sheets that a name can find.

        mistroll list
        mistroll list reeds --rating 2..4
        """
        return Result(listing(self._transaction, words, kind, role, rating))

    @command(saves=True, view=views.RenamedView(), recap=left_out)
    def rename(
        self,
        old: Annotated[str, Argument("OLD", "The sheet.", complete="any-sheet")],
        new: Annotated[str, Argument("NEW", "Its new name, which gives the file's too.")],
    ) -> Result[Renamed]:
        """Rename a sheet, its file and every reference to it.

        mistroll rename tithe-collector "Toll Clerk"
        """
        return renaming.rename(self._transaction, old, new)

    @command(saves=True, view=views.DeletedView(), recap=left_out)
    def delete(
        self,
        name: Annotated[str, Argument("NAME", "The sheet's whole name.", complete="any-sheet")],
        *,
        force: Annotated[bool, Option("--force", "Remove the references to it too.")] = False,
    ) -> Result[Deleted]:
        """Delete a sheet that nothing refers to.

        mistroll delete weir-keeper --force
        """
        return renaming.delete(self._transaction, name, force=force)

    @command(view=views.ValidationView())
    def validate(
        self,
        paths: Annotated[
            Texts,
            Argument(
                "[PATH]...",
                "Sheets, tables or folders. Left out, all of yours.",
                complete="sheet path",
            ),
        ] = (),
    ) -> Result[Validation]:
        """Report every problem of every sheet and table, with file and line.

        It exits with 1 if there is an error, and with 0 if there are only warnings.

        mistroll validate
        """
        return Result(inspection.validate(self._transaction, paths))

    @command(view=DocumentView(), extras=[TO_FILE])
    def schema(self) -> dict[str, Any]:
        """Print a JSON Schema of sheets, for completion in editors.

        mistroll schema
        """
        return json_schema({system: kinds_of(system) for system in GAMES}, MAIN_GAME)

    @command(
        saves=True,
        view=views.WrittenView[Written](),
        recap=left_out,
        aside=True,
        extras=[ASK],
        prepare=with_answers,
    )
    def new(
        self,
        kind: Annotated[
            str,
            Argument(
                "KIND",
                "hero, challenge (or npc), fellowship, scene, journey or map.",
                choices=(*KINDS, *KIND_SYNONYMS),
            ),
        ],
        name: Annotated[
            str | None, Argument("[NAME]", "Its name and its file's, unless a template draws one.")
        ] = None,
        *,
        sources: Annotated[
            Texts,
            Option(
                "--from SHEET", "Start from a copy of this. Repeats, to merge.", complete="sheet"
            ),
        ] = (),
        count: Annotated[
            int | None, Within(1, 1000), Option("--count N", "Make N, numbered from 1.")
        ] = None,
        system: Annotated[
            str | None,
            Option(
                "--system GAME", "mist (the default), ladder, forts or overworld.", choices=[*GAMES]
            ),
        ] = None,
        output: Annotated[
            str | None, Option("--output -o FILE", "Where to write it.", complete="path")
        ] = None,
        seed: Seed = None,
        **contents: Unpack[Contents],
    ) -> Result[Written]:
        """Write a new sheet, with comments that explain it.

        It goes in the campaign's sheets/, or else the current folder, and never overwrites a file.

        mistroll new challenge "Cave Bear" --tag huge --limit harm=4:mauled
        mistroll new challenge Guard --from market-guard --count 3
        mistroll new challenge --from villager --count 6
        """
        fields: dict[str, Any] = {**contents}
        del fields["yes"]
        theme = fields.pop("theme")
        filling = Filling(themes=_as_list(theme), **fields)
        return creation.new(
            self._transaction,
            kind,
            name,
            filling,
            system=system,
            sources=sources,
            count=count,
            output=output,
        )


def _as_list(name: str | None) -> list[str]:
    """Return the value of a flag that does not repeat as a list of one name, or of none."""
    return [name] if name else []
