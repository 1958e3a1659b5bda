"""Spending Power on Effects, and marking sheets for free."""

from typing import Annotated

from mistroll.campaign.transaction import Transaction
from mistroll.cli.grammar import Flags, argument, flag
from mistroll.cli.running import Description, HeroName, Saving
from mistroll.cli.seating import Spending, bearers
from mistroll.errors import UsageError
from mistroll.games.mist import marking, spending
from mistroll.games.mist.effects import Effects
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.sheet import Hero
from mistroll.model.results import Result

On = Annotated[list[str], flag("--on SHEET", "Who gets the Effects. Repeats.", "sheet")]
Scratch = Annotated[list[str], flag("--scratch NAME", "Scratch a tag.", "scratchable")]


class Affecting(Flags):
    status: Annotated[
        list[str],
        flag("--status -s NAME-TIER", "Give a status; +NAME is good, -NAME is bad.", "new-status"),
    ] = []
    reduce: Annotated[
        list[str], flag("--reduce NAME[-N]", "Reduce a status by N, or by 1.", "statuses")
    ] = []
    tag: Annotated[list[str], flag("--tag -t NAME", "Add a story tag.")] = []
    scratch: Scratch = []
    recover: Annotated[
        list[str], flag("--recover NAME", "Bring a scratched tag back.", "scratched")
    ] = []
    single_use: Annotated[list[str], flag("--single-use NAME", "Add a single-use tag.")] = []
    limit: Annotated[
        str | None, flag("--limit NAME", "Make the given status feed this limit.", "limits")
    ] = None
    on: On = []

    @property
    def effects(self) -> Effects:
        return Effects(
            self.status,
            self.reduce,
            self.tag,
            self.scratch,
            self.recover,
            self.single_use,
            self.limit,
        )

    def insist(self, *others: object) -> None:
        """Refuses a call that asks for nothing."""
        if not any((*self.effects, *others)):
            path = self.call.path
            raise UsageError(
                f"{path} needs an Effect, such as --status wounded-2 or --tag 'high ground'. "
                f"See 'mistroll {path} --help'."
            )


def spend(
    *,
    description: Description = None,
    affecting: Affecting,
    discover: Annotated[list[str], flag("--discover TEXT", "A valuable detail.")] = [],
    feat: Annotated[list[str], flag("--feat TEXT", "An extra feat, after another Effect.")] = [],
    seating: Spending,
    run: Saving,
) -> None:
    """Spend a roll's Power on Effects.

    A tier of a status costs 1, given or reduced, and NAME-max spends all that is left. Adding,
    scratching or recovering a tag costs 2. A detail, a feat or a single-use tag costs 1. Good
    things go to the hero and bad ones to the challenge, unless --on says otherwise. The Effect
    flags repeat, and all of them apply or none.

    mistroll spend -s wounded-2 -t "high ground"
    """
    affecting.insist(discover, feat)

    def rule(table: Transaction) -> Result:
        cast = seating.cast(table)
        on, extras = bearers(table, cast, affecting.on), spending.Extras(discover, feat)
        return spending.spend(cast, table.state, on, affecting.effects, extras, description)

    run.play(rule)


def mark(
    *,
    sheets: Annotated[
        list[str], argument("[SHEET]...", "Left out, the default hero.", "sheet")
    ] = [],
    affecting: Affecting,
    hero: HeroName = None,
    improve: Annotated[list[str], flag("--improve THEME", "Mark Improve.", "themes")] = [],
    milestone: Annotated[list[str], flag("--milestone THEME", "Mark a Milestone.", "themes")] = [],
    abandon: Annotated[list[str], flag("--abandon THEME", "Mark Abandon.", "themes")] = [],
    backpack: Annotated[list[str], flag("--backpack NAME", "Put a tag in the backpack.")] = [],
    theme: Annotated[
        str | None, flag("--theme THEME", "Where a new --tag goes; -NAME is a weakness.", "themes")
    ] = None,
    remove: Annotated[
        list[str],
        flag("--remove NAME", "Take a tag or status off the sheet.", "removable statuses"),
    ] = [],
    link: Annotated[list[str], flag("--link STATUS=LIMIT", "Make a status feed a limit.")] = [],
    recover_all: Annotated[bool, flag("--recover-all", "Bring back every scratched tag.")] = False,
    clear_story: Annotated[bool, flag("--clear-story", "Remove every story tag.")] = False,
    clear_statuses: Annotated[bool, flag("--clear-statuses", "Remove every status.")] = False,
    run: Saving,
) -> None:
    """Edit sheets for free, without a roll.

    The flags that name a tag, a status or a track repeat, and all of them apply or none.

    mistroll mark wren -s tired-2 --backpack "brass key"
    mistroll mark wren --recover-all --clear-story
    """
    upkeep = marking.Upkeep(
        improve,
        milestone,
        abandon,
        backpack,
        remove,
        link,
        theme,
        recover_all,
        clear_story,
        clear_statuses,
    )
    affecting.insist(*upkeep)

    def rule(table: Transaction) -> Result:
        named = bearers(table, Participants(), [*sheets, *affecting.on, *([hero] if hero else [])])
        marked = [table.acting(sheet) for sheet in named] or [table.needed(None, Hero)]
        return marking.mark(marked, affecting.effects, upkeep)

    run.play(rule)
