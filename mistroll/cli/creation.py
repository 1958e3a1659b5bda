"""Making sheets and trading them with other tools: `new`, `import` and `export`."""

import json
import os
from collections.abc import Iterator
from itertools import count as counting
from pathlib import Path
from typing import Annotated, Literal

from mistroll.campaign import creation
from mistroll.campaign.transaction import Transaction
from mistroll.cli import output
from mistroll.cli.grammar import argument, flag
from mistroll.cli.running import Reporting, Saving
from mistroll.errors import Refusal, UsageError
from mistroll.games import kinds_of
from mistroll.model.sheet import GAMES, Sheet
from mistroll.names import listed, tidy
from mistroll.storage.finder import SUFFIXES


def new(
    *,
    kind: Annotated[
        Literal["hero", "challenge", "fellowship", "map"],
        argument("KIND", "hero, challenge, fellowship, or the overworld's map."),
    ],
    name: Annotated[str, argument("NAME", "Its name, which gives the file's too.")],
    tag: Annotated[list[str], flag("--tag -t NAME", "A tag. Repeats.")] = [],
    weakness: Annotated[list[str], flag("--weakness -w NAME", "A weakness. Repeats.")] = [],
    theme: Annotated[str | None, flag("--theme NAME", "A theme to hold those.")] = None,
    status: Annotated[list[str], flag("--status -s NAME-TIER", "A status. Repeats.")] = [],
    limit: Annotated[
        list[str],
        flag("--limit NAME=TIER", "harm=4, harm=4:mauled,burned or charm=immune. Repeats."),
    ] = [],
    threat: Annotated[list[str], flag("--threat TEXT", "'Smash: {wounded-3}'. Repeats.")] = [],
    rating: Annotated[
        int | None, flag("--rating N", "A challenge's rating.", within=(1, 99))
    ] = None,
    source: Annotated[
        str | None, flag("--from SHEET", "Start from a copy of this.", "sheet")
    ] = None,
    count: Annotated[
        int | None, flag("--count N", "Make N, numbered from 1.", within=(1, 1000))
    ] = None,
    system: Annotated[
        Literal["mist", "ladder", "forts", "overworld"] | None,
        flag("--system GAME", "mist (the default), ladder, forts or overworld."),
    ] = None,
    out: Annotated[str | None, flag("--output -o FILE", "Where to write it.", "path")] = None,
    run: Saving,
) -> None:
    """Write a new sheet, with comments that explain it.

    It goes in the campaign's sheets/, or else the current folder, and never overwrites a file.

    mistroll new challenge "Cave Bear" --tag huge --limit harm=4:mauled
    mistroll new challenge Guard --from market-guard --count 3
    """
    name = tidy(name)
    filling = creation.Filling(
        [theme] if theme else [], tag, weakness, status, limit, threat, rating
    )
    with run.table(writing=True) as table:
        original = table.sheet(source, kind) if source else None
        model = _model(kind, system or (original.system if original else None))
        if original and not isinstance(original, model):
            raise Refusal(
                f"{original.name} is a {original.kind} of {GAMES[original.system]}, and so is its "
                f"copy. Ask for 'new {original.kind}', with no other --system."
            )
        path, files = _path(table, out, name), {}
        for ending in [f" {number}" for number in range(1, count + 1)] if count else [""]:
            files[path.with_stem(path.stem + ending.replace(" ", "-"))] = (
                creation.copied(table, original, name + ending, filling)
                if original
                else creation.fresh(model, name + ending, filling)
            )
        facts = creation.create(table, files)
    run.show(facts)


def _model(kind: str, system: str | None) -> type[Sheet]:
    system = system or ("overworld" if kind == "map" else "mist")
    kinds = kinds_of(system)
    # What heroes are up against in the overworld is its map.
    model = kinds.get(kind) or (kinds.get("map") if kind == "challenge" else None)
    if model is None:
        raise UsageError(f"{GAMES[system]} has no {kind}. Its kinds of sheet: {listed(kinds)}.")
    return model


def _path(table: Transaction, typed: str | None, name: str) -> Path:
    path = creation.folder_for(table, typed)
    if typed is None or typed.endswith("/") or path.is_dir():
        return path / creation.file_name(name)
    return path if path.suffix.lower() in SUFFIXES else path.with_name(f"{path.name}.yaml")


def import_(
    *,
    file: Annotated[str, argument("FILE", "A TOML or JSON file.", "path")],
    out: Annotated[str | None, flag("--output -o DIR", "The folder to write to.", "path")] = None,
    run: Saving,
) -> None:
    """Turn another tool's file into sheets.

    It reads schema-in-the-mist challenges, and Foundry VTT actors and adventures of the litmv2,
    litm and mist-engine-fvtt systems. What has no place on a sheet is kept in its notes.

    mistroll import reed-witch.json
    """
    from mistroll.formats import read_import

    sheets, skipped = read_import(Path(os.path.expanduser(file)), file)
    contents = [creation.written(each.model, each.finished(), {}) for each in sheets]
    with run.table(writing=True) as table:
        folder, files = creation.folder_for(table, out), dict[Path, bytes]()
        numbered: dict[Path, Iterator[Path]] = {}
        for sheet, content in zip(sheets, contents, strict=True):
            first = folder / creation.file_name(sheet.name)
            paths = numbered.setdefault(first, _numbered(first))
            files[next(path for path in paths if path not in files)] = content
        facts = creation.create(table, files)
    notes = [f"{sheet.name}: {remark}" for sheet in sheets for remark in sheet.remarks]
    run.show(facts | {"notes": skipped + notes})


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in counting(2))


def export(
    *, sheet: Annotated[str, argument("SHEET", "A challenge.", "challenge")], run: Reporting
) -> None:
    """Print a challenge as schema-in-the-mist JSON.

    What had to be filled in or cut is said on stderr.

    mistroll export market-guard
    """
    from mistroll.formats.export import exported
    from mistroll.games.mist.sheet import Challenge

    with run.table() as table:
        challenge = table.sheet(sheet, "challenge")
        if not isinstance(challenge, Challenge):
            raise Refusal(
                f"The format holds only challenges of {GAMES['mist']}, and {challenge.name} is not "
                "one. For a handout, use 'mistroll show --format markdown'."
            )
        document, remarks = exported(challenge)
        table.warnings += remarks
    output.write(json.dumps(document, indent=None if run.as_json else 2) + "\n")
