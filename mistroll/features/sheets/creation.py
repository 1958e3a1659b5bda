"""Making new files: a campaign, and sheets from a request or from another sheet."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mistroll.catalog import GAMES, KINDS, MAIN_GAME, game_of, kinds_of
from mistroll.engine.context import Context
from mistroll.engine.follow_ups import command_line
from mistroll.engine.links import name_on
from mistroll.engine.transaction import Transaction, expect, other_game
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.features.sheets.filling import Filling, filled, merge_warnings
from mistroll.features.sheets.inspection import problems_of
from mistroll.features.sheets.results import Started, Written
from mistroll.features.tables.drawing import TemplateDraws
from mistroll.model.results import Result
from mistroll.model.shapes import Data, signed_numbers
from mistroll.model.sheet import FORMAT, KIND_SYNONYMS, Entry, Sheet
from mistroll.names import fold, slug, tidy
from mistroll.phrases import listed
from mistroll.storage.commit import Write
from mistroll.storage.finder import Finder, sheet_files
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

# A whole line such as "template: true  # a comment", in an example's bytes.
_TEMPLATE_ON = re.compile(rb"(?m)^template: true.*\n")
# The whole line "template: false".
_TEMPLATE_OFF = re.compile(r"(?m)^template: false\r?\n")


def start_campaign(context: Context, folder: str, *, empty: bool) -> Result[Started]:
    """Create a campaign, with playable examples unless `empty`. Existing files are kept."""
    root = _campaign_root(context, folder)
    paths = Paths(context.here(), root, context.home)
    store = Store(paths, context.warn)
    if not context.saves:
        store = DryRunStore(store)
    existing = sheet_files(root, deep=False) + sheet_files(paths.sheets)
    taken = {fold(path.stem) for path in existing}
    files = _campaign_files(paths, empty=empty)
    warnings = store.read_settings()
    paths.check_settings()
    with store.locked(writing=True) as recovered:
        kept = [path for path in files if store.exists(path) or fold(path.stem) in taken]
        missing = [path for path in files if path not in kept]
        store.commit([Write(path, None, files[path]) for path in missing])
    facts: Started = {
        "campaign": str(root),
        "folder": paths.label(root),
        "written": [paths.label(path) for path in missing],
        "empty": empty,
        "kept": [paths.label(path) for path in kept],
        "next": _first_commands(paths, root, empty=empty),
    }
    return Result(facts, warnings=[*warnings, *recovered])


def new(
    transaction: Transaction,
    kind: str,
    name: str | None,
    filling: Filling,
    *,
    system: str | None = None,
    sources: Sequence[str] = (),
    count: int | None = None,
    output: str | None = None,
) -> Result[Written]:
    """Write new sheets. Each is a copy of the first source with the others merged in, or blank."""
    kind = KIND_SYNONYMS.get(kind, kind)
    originals = [transaction.sheet(each, kind) for each in sources]
    original = originals[0] if originals else None
    draws = TemplateDraws(transaction)
    if original and not system:
        system = original.system
    model = model_for(kind, system)
    _check_originals(originals, model)
    filling = filling._replace(merged=originals[1:])
    if name:
        names = _numbered_names(transaction, tidy(name), count, output)
    else:
        names = _drawn_names(transaction, draws, original, count or 1, output)
    first_path = next(iter(names))
    if filling.heroes or filling.challenges:
        filling = names_for(transaction, filling, transaction.paths.id_of(first_path))
    files = {}
    for path, sheet_name in names.items():
        if original:
            files[path] = copied(transaction, original, sheet_name, filling, draws)
        else:
            files[path] = fresh(model, sheet_name, filling)
    warnings = filling.remarks()
    warnings += _validation_warnings(transaction, first_path, files[first_path])
    warnings += merge_warnings(originals)
    result = create(transaction, files)._replace(warnings=warnings)
    if model.advice:
        result = result._replace(notes=[model.advice])
    if "heroes" not in model.shape.fields:
        return result
    starts = [FollowUp("scene start", *each.arguments) for each in result.follow_ups]
    return result._replace(follow_ups=[*result.follow_ups, *starts])


def model_for(kind: str, system: str | None) -> type[Sheet]:
    """Return the class for a kind of sheet. With no system, use the first game with the kind."""
    kind = KIND_SYNONYMS.get(kind, kind)
    for value, options in ((kind, KINDS), (system, tuple(GAMES))):
        if value is not None and value not in options:
            raise UsageError(f"'{value}' is not one of {listed(options, 'or')}.", options)
    if not system:
        system = next(name for name, game in GAMES.items() if kind in game.kinds)
    kinds = kinds_of(system)
    if kind in kinds:
        return kinds[kind]
    for model in kinds.values():
        if kind in model.also:
            return model
    raise UsageError(
        f"{GAMES[system].title} has no {kind}. Its kinds of sheet: {listed(kinds)}.", kinds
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


def fresh(model: type[Sheet], name: str, filling: Filling) -> bytes:
    blank = model.detached(model.shape.blank() | {"name": name})
    sheet, _ = filled(blank, filling)
    return written(model, sheet.data, model.comments)


def copied(
    transaction: Transaction, source: Sheet, name: str, filling: Filling, draws: TemplateDraws
) -> bytes:
    """Return a renamed, filled copy of a sheet's text, with comments and without `template`."""
    path = transaction.paths.path_of(source.id)
    transaction.warnings += source.copy_warnings()
    values: list[tuple[Entry, Any]] = [(("name",), name), (("kind",), source.kind)]
    if source.template:
        values.append((("template",), False))
    source, drawn = draws.applied(source)
    filling = filling._replace(merged=[draws.applied(each)[0] for each in filling.merged])
    with transaction.sheets.naming_file(path):
        reading = transaction.sheets.reading(path, source.kind)
        _, filled_in = filled(source, filling)
        edited, _ = edit(reading, values + drawn + filled_in)
    content = _TEMPLATE_OFF.sub("", edited.text.content)
    return edited.text._replace(content=content).encode()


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


def create(transaction: Transaction, files: dict[Path, bytes]) -> Result[Written]:
    """Add new files to what the command saves, and refuse if any of them cannot be made."""
    for path in files:
        _check_new_file(transaction, transaction.paths.allowed(path))
    for path, content in files.items():
        transaction.sheets.put(real_path(path), content)
    facts: Written = {"written": [transaction.paths.label(path) for path in files]}
    if not transaction.store.saves:
        return Result(facts)
    handle = _first_handle(transaction.paths, list(files))
    return Result(facts, follow_ups=[FollowUp("show", handle)])


def folder_for(transaction: Transaction, typed: str | None) -> Path:
    if typed is not None:
        return transaction.typed_path(typed)
    if transaction.paths.is_campaign:
        return transaction.paths.sheets
    return transaction.paths.here


def file_name(name: str) -> str:
    plain = Path(f"{slug(name)}.yaml")
    if plain.name == MARKER or is_reserved(plain):
        return f"{plain.stem}-sheet.yaml"
    return plain.name


def file_stem(name: str) -> str:
    return Path(file_name(name)).stem


def folded_stem(name: str) -> str:
    return fold(file_stem(name))


def _campaign_root(context: Context, folder: str) -> Path:
    """Return the real path of a typed folder, and refuse one that cannot hold a campaign."""
    around = Paths(context.here(), None, context.home, context.confined)
    root = real_path(around.allowed(around.here / os.path.expanduser(folder)))
    if os.path.exists(root) and not root.is_dir():
        raise Refusal(f"{folder} is a file, and a campaign is a folder. Pick another name.", "file")
    around.check_place(root / MARKER)
    context.check_outside_libraries(root)
    return root


def _campaign_files(paths: Paths, *, empty: bool) -> dict[Path, bytes]:
    """Return the content of each file of a new campaign."""
    settings = game_of(MAIN_GAME).settings_as_comments
    if empty:
        return {paths.marker: (MARKER_TEXT + NO_EXAMPLES + settings).encode()}
    files = {paths.marker: (MARKER_TEXT + settings).encode()}
    for example in sheet_files(paths.examples):
        content = example.read_bytes()
        stays_template = signed_numbers(read_sheet(content).data) or b"[[" in content
        if not stays_template:
            content = _TEMPLATE_ON.sub(b"", content)
        files[paths.sheets / example.relative_to(paths.examples)] = content
    return files


def _first_commands(paths: Paths, root: Path, *, empty: bool) -> list[str]:
    """Return the command lines to suggest in a new campaign."""
    lines = []
    if root != paths.here:
        lines.append(f"cd {shell_word(paths.label(root))}")
    elif not empty:
        lines.append(command_line(FollowUp("show", "wren")))
    if empty:
        lines.append(command_line(FollowUp("new", "hero", ask=True)))
    else:
        lines.append(command_line(FollowUp("scene start", "drowned-chapel")))
        lines.append(command_line(FollowUp("play")))
    return lines


def _check_originals(originals: list[Sheet], model: type[Sheet]) -> None:
    for original in originals:
        if not isinstance(original, model):
            raise Refusal(
                f"{original.name} is a {original.kind} of {GAMES[original.system].title}, and so "
                f"is its copy. Ask for 'new {original.kind}', with no other --system."
            )


def _numbered_names(
    transaction: Transaction, name: str, count: int | None, output: str | None
) -> dict[Path, str]:
    """Return a file and a name for each sheet. With a `count`, both end in a number."""
    path = _output_path(transaction, output, name)
    if not count:
        return {path: name}
    numbers = range(1, count + 1)
    return {path.with_stem(f"{path.stem}-{number}"): f"{name} {number}" for number in numbers}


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
        path = _output_path(transaction, output, name)
        if path in names:
            raise UsageError("Each drawn name needs its own file. Give --output a folder/.")
        names[path] = name
        taken.add(folded_stem(name))
    return names


def _output_path(transaction: Transaction, typed: str | None, name: str) -> Path:
    path = folder_for(transaction, typed)
    if typed is None or typed.endswith(("/", os.sep)) or os.path.isdir(path):
        return path / file_name(name)
    if path.suffix.lower() in SUFFIXES:
        return path
    return path.with_name(f"{path.name}.yaml")


def _validation_warnings(transaction: Transaction, path: Path, content: bytes) -> list[str]:
    """Return the problems that `validate` would report, so that they are seen before play."""
    found = problems_of(transaction, path, read_sheet(content))
    return [transaction.paths.located(path, each.line, each.message) for each in found]


def _first_handle(paths: Paths, files: list[Path]) -> str:
    """Return the word that will find the first of some new files, once they are saved."""
    found_by_name = [path for path in files if _is_searched(paths, path)]
    finder = Finder(paths, unsaved=dict.fromkeys(found_by_name, True))
    return finder.handle(real_path(files[0]))


def _is_searched(paths: Paths, path: Path) -> bool:
    """Return whether a file is in a place where sheets are looked for by name."""
    for folder in (path.parent, real_path(path.parent)):
        if folder == paths.here:
            return True
        if folder.is_relative_to(paths.sheets):
            return not any(name.startswith(".") for name in folder.relative_to(paths.sheets).parts)
    return False


def _check_new_file(transaction: Transaction, path: Path) -> None:
    """Refuse a path that is taken, or that cannot be a sheet's."""
    transaction.paths.check_place(path)
    if is_reserved(path):
        raise Refusal(f"Windows cannot hold a file named {path.name}. Choose another name.")
    twins = [path.with_suffix(suffix) for suffix in SUFFIXES]
    for other in (path, *twins):
        if transaction.store.exists(other):
            raise Refusal(
                f"{transaction.paths.label(other)} exists already, and is never overwritten. "
                "Nothing was written. Move it, or choose another name or place (--output).",
                "file",
            )
    if path.name == MARKER:
        raise Refusal(f"{MARKER} marks a campaign, and cannot be a sheet. Choose another name.")
    transaction.paths.check_outside_libraries(path)
