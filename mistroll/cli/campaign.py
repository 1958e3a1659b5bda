"""Starting a campaign, and setting its defaults."""

from typing import Annotated

from mistroll.campaign import defaults
from mistroll.campaign.starting import start_campaign
from mistroll.campaign.transaction import ROLES
from mistroll.cli.grammar import argument, flag
from mistroll.cli.running import AllyNames, ChallengeNames, HeroName, Saving, check_challenge_flags


def init(
    *,
    folder: Annotated[str, argument("[DIR]", "Left out, the current folder.", "path")] = ".",
    run: Saving,
) -> None:
    """Start a campaign, with playable copies of the examples.

    It overwrites nothing. The campaign is found from any folder below it, or by MISTROLL_CAMPAIGN.

    mistroll init our-table
    """
    run.show(start_campaign(folder, run.dry_run))


def use(
    *,
    hero: HeroName = None,
    challenge: ChallengeNames = [],
    allies: AllyNames = [],
    map: Annotated[str | None, flag("--map SHEET", "The overworld's map.", "map")] = None,
    no_challenge: Annotated[bool, flag("--no-challenge", "Drop the default challenges.")] = False,
    clear: Annotated[bool, flag("--clear", "Drop all the defaults.")] = False,
    run: Saving,
) -> None:
    """Set the sheets that commands use when no flag names one.

    With no flags, it shows them.

    mistroll use -H wren -c market-guard
    """
    check_challenge_flags(challenge, no_challenge)
    typed = {
        "hero": [hero] if hero else [],
        "challenge": challenge,
        "with": allies,
        "map": [map] if map else [],
    }
    dropped = ROLES if clear else ("challenge",) if no_challenge else ()
    if dropped or any(typed.values()):
        run.play(lambda table: defaults.change(table, typed, dropped))
        return
    with run.table() as table:
        facts = defaults.current(table)
    run.show(facts | {"changes": [], "saved": run.store.saves})
