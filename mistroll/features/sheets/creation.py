"""Making new files: a campaign, and sheets from a request or from another sheet."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mistroll.catalog import GAMES, KINDS, MAIN_GAME, game_of, kinds_of
from mistroll.engine.context import Context
from mistroll.engine.follow_ups import command_line
from mistroll.engine.transaction import Transaction, expect, name_on, other_game
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.features.sheets.filling import Filling, filled, merge_warnings
from mistroll.features.sheets.inspection import problems_of
from mistroll.features.sheets.results import Started, Written
from mistroll.features.tables.drawing import TemplateDraws
from mistroll.model.results import Result
from mistroll.model.shapes import Data, signed_numbers
from mistroll.model.sheet import FORMAT, Entry, Sheet
from mistroll.names import fold, slug, tidy
from mistroll.phrases import listed
from mistroll.storage.commit import Write
from mistroll.storage.finder import sheet_files
from mistroll.storage.paths import MARKER, SUFFIXES, Paths, real_path
from mistroll.storage.store import DryRunStore, Store
from mistroll.storage.system import is_reserved, shell_word
from mistroll.yamledit.editor import edit
from mistroll.yamledit.reader import read_sheet
from mistroll.yamledit.text import SHEET_LIMIT, SheetError, check_size
from mistroll.yamledit.writer import write_sheet

MARKER_TEXT = f"""\
# This file makes its folder a mistroll campaign: sheets are in sheets/, the journal in .mistroll/.
format: {FORMAT}
"""
NO_EXAMPLES = "examples: false   # the bundled examples are not listed or offered\n"


def start_campaign(context: Context, folder: str, empty: bool) -> Result[Started]:
    """Create a campaign, with playable examples unless `empty`. Existing files are kept."""
    around = Paths(context.here(), None, context.home, context.confined)
    root = real_path(around.allowed(around.here / os.path.expanduser(folder)))
    if os.path.exists(root) and not root.is_dir():
        raise Refusal(f"{folder} is a file, and a campaign is a folder. Pick another name.", "file")
    around.check_place(root / MARKER)
    context.check_outside_libraries(root)
    paths = Paths(context.here(), root, context.home)
    store = Store(paths, context.warn)
    store = store if context.saves else DryRunStore(store)
    taken = {fold(path.stem) for path in sheet_files(root, deep=False) + sheet_files(paths.sheets)}
    marker = MARKER_TEXT + (NO_EXAMPLES if empty else "") + game_of(MAIN_GAME).settings_as_comments
    files = {paths.marker: marker.encode()}
    if not empty:
        for example in sheet_files(paths.examples):
            content = example.read_bytes()
            if not (signed_numbers(read_sheet(content).data) or b"[[" in content):
                content = re.sub(rb"(?m)^template: true.*\n", b"", content)
            files[paths.sheets / example.relative_to(paths.examples)] = content
    warnings = store.read_settings()
    with store.locked(writing=True) as recovered:
        kept = [path for path in files if store.exists(path) or fold(path.stem) in taken]
        store.commit([Write(path, None, text) for path, text in files.items() if path not in kept])
    go_there = [f"cd {shell_word(paths.label(root))}"] if root != paths.here else []
    tour = [FollowUp("show", "wren"), FollowUp("scene start", "drowned-chapel"), FollowUp("play")]
    first = [FollowUp("new", "hero", ask=True)] if empty else tour[len(go_there) :]
    return Result(
        {
            "campaign": str(root),
            "folder": paths.label(root),
            "written": [paths.label(path) for path in files if path not in kept],
            "empty": empty,
            "kept": [paths.label(path) for path in kept],
            "next": [*go_there, *map(command_line, first)],
        },
        warnings=[*warnings, *recovered],
    )


def new(
    transaction: Transaction,
    kind: str,
    name: str | None,
    filling: Filling,
    system: str | None,
    sources: Sequence[str],
    count: int | None,
    output: str | None,
) -> Result[Written]:
    originals = [transaction.sheet(each, kind) for each in sources]
    original = next(iter(originals), None)
    draws = TemplateDraws(transaction)
    model = model_for(kind, system or (original.system if original else None))
    for other in originals:
        if not isinstance(other, model):
            raise Refusal(
                f"{other.name} is a {other.kind} of {GAMES[other.system].title}, and so is "
                f"its copy. Ask for 'new {other.kind}', with no other --system."
            )
    filling = filling._replace(merged=originals[1:])
    if name:
        path = _path(transaction, output, tidy(name))
        names = {}
        for ending in [f" {number}" for number in range(1, count + 1)] if count else [""]:
            names[path.with_stem(path.stem + ending.replace(" ", "-"))] = tidy(name) + ending
    else:
        names = _drawn_names(transaction, draws, original, count or 1, output)
    if filling.heroes or filling.challenges:
        filling = names_for(transaction, filling, transaction.paths.id_of(next(iter(names))))
    files = {
        path: copied(transaction, original, each, filling, draws)
        if original
        else fresh(model, each, filling)
        for path, each in names.items()
    }
    warnings = filling.remarks() + _validation_warnings(transaction, *next(iter(files.items())))
    warnings += merge_warnings(originals)
    notes = [model.advice] if model.advice else []
    result = create(transaction, files)._replace(warnings=warnings, notes=notes)
    if "heroes" not in model.shape.fields:
        return result
    starts = [FollowUp("scene start", *each.arguments) for each in result.follow_ups]
    return result._replace(follow_ups=[*result.follow_ups, *starts])


def _drawn_names(
    transaction: Transaction,
    draws: TemplateDraws,
    source: Sheet | None,
    count: int,
    output: str | None,
) -> dict[Path, str]:
    """Return a file and a name for each copy. No name is one that a sheet's file has already."""
    names = dict[Path, str]()
    taken = set(transaction.sheets.finder.own_names)
    for _ in range(count):
        name = draws.name(source, folded_stem, taken) if source else None
        if name is None:
            raise UsageError("new needs NAME. See 'mistroll new --help'.")
        if (path := _path(transaction, output, name)) in names:
            raise UsageError("Each drawn name needs its own file. Give --output a folder/.")
        names[path] = name
        taken.add(folded_stem(name))
    return names


def folded_stem(name: str) -> str:
    return fold(Path(file_name(name)).stem)


def _validation_warnings(transaction: Transaction, path: Path, content: bytes) -> list[str]:
    """Return the problems that `validate` would report, so that they are seen before play."""
    found = problems_of(transaction, path, read_sheet(content))
    return [transaction.paths.located(path, each.line, each.message) for each in found]


def model_for(kind: str, system: str | None) -> type[Sheet]:
    """Return the class for a kind of sheet. With no system, use the first game with the kind."""
    for value, options in ((kind, KINDS), (system, tuple(GAMES))):
        if value is not None and value not in options:
            raise UsageError(f"'{value}' is not one of {listed(options, 'or')}.", options)
    system = system or next(name for name, game in GAMES.items() if kind in game.kinds)
    kinds = kinds_of(system)
    model = kinds.get(kind) or next((each for each in kinds.values() if kind in each.also), None)
    if model is None:
        raise UsageError(
            f"{GAMES[system].title} has no {kind}. Its kinds of sheet: {listed(kinds)}.", kinds
        )
    return model


def _path(transaction: Transaction, typed: str | None, name: str) -> Path:
    path = folder_for(transaction, typed)
    if typed is None or typed.endswith(("/", os.sep)) or os.path.isdir(path):
        return path / file_name(name)
    return path if path.suffix.lower() in SUFFIXES else path.with_name(f"{path.name}.yaml")


def fresh(model: type[Sheet], name: str, filling: Filling) -> bytes:
    sheet = model.detached(model.shape.blank() | {"name": name})
    return written(model, filled(sheet, filling)[0].data, model.comments)


def copied(
    transaction: Transaction, source: Sheet, name: str, filling: Filling, draws: TemplateDraws
) -> bytes:
    """Return a renamed, filled copy of a sheet's text, with comments and without `template`."""
    path = transaction.paths.path_of(source.id)
    transaction.warnings += source.copy_warnings()
    values: list[tuple[Entry, Any]] = [(("name",), name), (("kind",), source.kind)]
    values += [(("template",), False)] if source.template else []
    source, drawn = draws.applied(source)
    filling = filling._replace(merged=[draws.applied(each)[0] for each in filling.merged])
    with transaction.sheets.naming_file(path):
        reading = transaction.sheets.reading(path, source.kind)
        text = edit(reading, values + drawn + filled(source, filling)[1])[0].text
    return text._replace(content=re.sub(r"(?m)^template: false\r?\n", "", text.content)).encode()


def written(model: type[Sheet], data: Data, comments: dict[str, str]) -> bytes:
    content = write_sheet(model, data, comments).encode()
    try:
        check_size(len(content), SHEET_LIMIT)
        errors = [each.message for each in read_sheet(content).problems if each.fatal]
    except SheetError as error:
        errors = [str(error)]
    if errors:
        raise Refusal(f"'{data['name'][:60]}' would not make a valid sheet: {errors[0]}")
    return content


def folder_for(transaction: Transaction, typed: str | None) -> Path:
    if typed is not None:
        return transaction.typed_path(typed)
    return transaction.paths.sheets if transaction.paths.is_campaign else transaction.paths.here


def file_name(name: str) -> str:
    plain = Path(f"{slug(name)}.yaml")
    return f"{plain.stem}-sheet.yaml" if plain.name == MARKER or is_reserved(plain) else plain.name


def create(transaction: Transaction, files: dict[Path, bytes]) -> Result[Written]:
    """Write all of the new files, or refuse and write none."""
    for path in map(transaction.paths.allowed, files):
        transaction.paths.check_place(path)
        if is_reserved(path):
            raise Refusal(f"Windows cannot hold a file named {path.name}. Choose another name.")
        for twin in (path, *(path.with_suffix(suffix) for suffix in SUFFIXES)):
            if transaction.store.exists(twin):
                raise Refusal(
                    f"{transaction.paths.label(twin)} exists already, and is never overwritten. "
                    "Nothing was written. Move it, or choose another name or place (--output).",
                    "file",
                )
        if path.name == MARKER:
            raise Refusal(f"{MARKER} marks a campaign, and cannot be a sheet. Choose another name.")
    transaction.store.commit([Write(path, None, content) for path, content in files.items()])
    first = transaction.store.finder().handle(real_path(next(iter(files))))
    return Result(
        {"written": [transaction.paths.label(path) for path in files]},
        follow_ups=[FollowUp("show", first)] if transaction.store.saves else [],
    )


def names_for(transaction: Transaction, filling: Filling, sheet_id: str) -> Filling:
    """Replace the typed names of a new scene's members with the names that its sheet needs."""
    heroes = [transaction.sheet(each, "hero") for each in filling.heroes]
    foes = [transaction.newcomer(each, "challenge") for each in filling.challenges]
    for hero in heroes:
        expect(hero, kinds_of(MAIN_GAME)["hero"])
    for foe in foes:
        if foe.system != MAIN_GAME:
            raise Refusal(other_game(foe, MAIN_GAME))
    return filling._replace(
        heroes=[name_on(transaction, sheet_id, each) for each in heroes],
        challenges=[name_on(transaction, sheet_id, each) for each in foes],
    )
