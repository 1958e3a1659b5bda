"""Starting a campaign, and setting its defaults."""

import os
import re
from pathlib import Path
from typing import Annotated

from mistroll.cli.grammar import argument, flag
from mistroll.cli.running import HeroName, Saving
from mistroll.errors import Refusal, WrongCall
from mistroll.names import fold, shell_word
from mistroll.storage.campaign import MARKER, Place
from mistroll.storage.commit import Write
from mistroll.storage.finder import sheet_files
from mistroll.storage.store import Rehearsal, Store
from mistroll.systems import kinds_of
from mistroll.systems.results import Facts, Result
from mistroll.systems.sheet import FORMAT, Sheet
from mistroll.table import DEFAULTS, Table, check_distinct

MARKER_TEXT = f"""\
# This file makes its folder a mistroll campaign: sheets are in sheets/, the journal in .mistroll/.
format: {FORMAT}
"""
ROLES = ("hero", "challenge", "with", "map")


def init(
    *,
    folder: Annotated[str, argument("[DIR]", "Left out, the current folder.", "path")] = ".",
    run: Saving,
) -> None:
    """Start a campaign, with playable copies of the examples.

    It overwrites nothing. The campaign is found from any folder below it, or by MISTROLL_CAMPAIGN.

    mistroll init our-table
    """
    root = Path(os.path.realpath(os.path.expanduser(folder)))
    if root.exists() and not root.is_dir():
        raise Refusal(f"{folder} is a file, and a campaign is a folder. Pick another name.")
    place = Place(root)
    store = Rehearsal(Store(place)) if run.dry_run else Store(place)
    taken = {fold(path.stem) for path in sheet_files(root, deep=False) + sheet_files(place.sheets)}
    files = {root / MARKER: MARKER_TEXT.encode()}
    for example in sheet_files(place.examples):
        playable = re.sub(rb"(?m)^template: true.*\n", b"", example.read_bytes())
        files[place.sheets / example.relative_to(place.examples)] = playable
    with store.locked(writing=True):
        kept = [path for path in files if store.exists(path) or fold(path.stem) in taken]
        store.commit([Write(path, None, text) for path, text in files.items() if path not in kept])
    go_there = [f"cd {shell_word(place.label(root))}"] if root != place.here else []
    run.show(
        {
            "campaign": str(root),
            "folder": place.label(root),
            "written": [place.label(path) for path in files if path not in kept],
            "kept": [place.label(path) for path in kept],
            "next": [*go_there, "mistroll use -H wren -c market-guard", "mistroll show wren"],
            "changes": [],
            "saved": store.saves,
        }
    )


def use(
    *,
    hero: HeroName = None,
    challenge: Annotated[
        list[str], flag("--challenge -c SHEET", "What opposes the hero. Repeats.", "challenge")
    ] = [],
    allies: Annotated[
        list[str], flag("--with SHEET", "An ally or a fellowship. Repeats.", "with")
    ] = [],
    map: Annotated[str | None, flag("--map SHEET", "The overworld's map.", "map")] = None,
    no_challenge: Annotated[bool, flag("--no-challenge", "Drop the default challenges.")] = False,
    clear: Annotated[bool, flag("--clear", "Drop all the defaults.")] = False,
    run: Saving,
) -> None:
    """Set the sheets that commands use when no flag names one.

    With no flags, it shows them.

    mistroll use -H wren -c market-guard
    """
    if no_challenge and challenge:
        raise WrongCall("--challenge and --no-challenge are opposites. Pick one.")
    typed = dict(
        zip(ROLES, ([hero] if hero else [], challenge, allies, [map] if map else []), strict=True)
    )
    if not (clear or no_challenge or any(typed.values())):
        with run.table() as table:
            facts = _described(table, table.state.get(DEFAULTS, {}))
        run.show(facts | {"changes": [], "saved": run.store.saves})
        return

    def rule(table: Table) -> Result:
        chosen = {role: [_seat(table, name, role) for name in typed[role]] for role in ROLES}
        check_distinct(sheet for sheets in chosen.values() for sheet in sheets)
        moved = {sheet.id for sheets in chosen.values() for sheet in sheets}
        old = {} if clear else table.state.get(DEFAULTS, {})
        if not chosen["hero"] and moved & set(old.get("hero", ())):
            raise Refusal(
                "That sheet is the default hero, and cannot play two roles. Add another --hero."
            )
        old = old | {"challenge": []} if no_challenge else old
        defaults = {
            role: ids
            for role in ROLES
            if (
                ids := [s.id for s in chosen[role]]
                or [i for i in old.get(role, ()) if i not in moved]
            )
        }
        return Result(_described(table, defaults), state={DEFAULTS: defaults or None})

    run.play(rule)


def _seat(table: Table, typed: str, role: str) -> Sheet:
    sheet = table.sheet(typed, role)
    if role not in ("hero", "map") and sheet.system == "mist":
        return sheet
    model = kinds_of(sheet.system).get(role)
    if model is None:
        raise Refusal(f"{sheet.name} is a {sheet.kind} of {sheet.system}, which has no --{role}.")
    return table.cast(sheet, model)


def _described(table: Table, defaults: dict[str, list[str]]) -> Facts:
    def name(sheet_id: str, role: str) -> str:
        try:
            return table.recall(sheet_id, role).name
        except Refusal as refusal:
            table.warnings.append(str(refusal))
            return sheet_id

    names = {role: [name(each, role) for each in defaults.get(role, ())] for role in ROLES}
    notes = [f"MISTROLL_HERO is '{table.hero_variable}', which comes before the default hero."]
    return {
        "hero": next(iter(names["hero"]), None),
        "challenges": names["challenge"],
        "allies": names["with"],
        "map": next(iter(names["map"]), None),
        "notes": notes if table.hero_variable else [],
    }
