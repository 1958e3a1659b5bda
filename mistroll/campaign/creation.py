"""Making new files: a campaign, and sheets from a request or from another sheet."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mistroll.campaign.context import Context
from mistroll.campaign.results import Started, Written
from mistroll.campaign.transaction import Transaction
from mistroll.errors import Refusal, UsageError, follow_up
from mistroll.games import GAMES, KINDS, kinds_of
from mistroll.model.results import Result
from mistroll.model.shapes import TOP_TIER, Data, Records, stack
from mistroll.model.sheet import FORMAT, Entry, Sheet
from mistroll.names import fold, listed, slug, split_sign, split_tier, tidy
from mistroll.spelling import command_line
from mistroll.storage.commit import Write
from mistroll.storage.finder import SUFFIXES, sheet_files
from mistroll.storage.paths import MARKER, Paths, real_path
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


class Filling(NamedTuple):
    """What the fields of `new` put on a sheet, each under the sheet's key."""

    themes: Sequence[str] = ()  # at most one, which takes the tags and weaknesses
    tags: Sequence[str] = ()
    weaknesses: Sequence[str] = ()
    statuses: Sequence[str] = ()
    limits: Sequence[str] = ()
    threats: Sequence[str] = ()
    rating: int | None = None


def start_campaign(context: Context, folder: str) -> Result[Started]:
    """With playable copies of the examples. What is there already is kept."""
    root = real_path(context.here() / os.path.expanduser(folder))
    if root.exists() and not root.is_dir():
        raise Refusal(f"{folder} is a file, and a campaign is a folder. Pick another name.", "file")
    paths = Paths(context.here(), root, context.home)
    store = Store(paths, context.warn)
    store = store if context.saves else DryRunStore(store)
    taken = {fold(path.stem) for path in sheet_files(root, deep=False) + sheet_files(paths.sheets)}
    files = {root / MARKER: MARKER_TEXT.encode()}
    for example in sheet_files(paths.examples):
        playable = re.sub(rb"(?m)^template: true.*\n", b"", example.read_bytes())
        files[paths.sheets / example.relative_to(paths.examples)] = playable
    warnings = store.check_settings()
    with store.locked(writing=True) as recovered:
        kept = [path for path in files if store.exists(path) or fold(path.stem) in taken]
        store.commit([Write(path, None, text) for path, text in files.items() if path not in kept])
    go_there = [f"cd {shell_word(paths.label(root))}"] if root != paths.here else []
    first = [follow_up("use", hero="wren", challenges="market-guard"), follow_up("show", "wren")]
    return Result(
        {
            "campaign": str(root),
            "folder": paths.label(root),
            "written": [paths.label(path) for path in files if path not in kept],
            "kept": [paths.label(path) for path in kept],
            "next": [*go_there, *map(command_line, first)],
        },
        warnings=[*warnings, *recovered],
    )


def new(
    transaction: Transaction,
    kind: str,
    name: str,
    filling: Filling,
    system: str | None,
    source: str | None,
    count: int | None,
    output: str | None,
) -> Result[Written]:
    name, original = tidy(name), transaction.sheet(source, kind) if source else None
    model = _model(kind, system or (original.system if original else None))
    if original and not isinstance(original, model):
        raise Refusal(
            f"{original.name} is a {original.kind} of {GAMES[original.system].title}, and so is "
            f"its copy. Ask for 'new {original.kind}', with no other `system=`."
        )
    path, files = _path(transaction, output, name), {}
    for ending in [f" {number}" for number in range(1, count + 1)] if count else [""]:
        files[path.with_stem(path.stem + ending.replace(" ", "-"))] = (
            copied(transaction, original, name + ending, filling)
            if original
            else fresh(model, name + ending, filling)
        )
    return create(transaction, files)


def _model(kind: str, system: str | None) -> type[Sheet]:
    """With no system, that of the first game which has such a kind."""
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
    if typed is None or typed.endswith(("/", os.sep)) or path.is_dir():
        return path / file_name(name)
    return path if path.suffix.lower() in SUFFIXES else path.with_name(f"{path.name}.yaml")


def fresh(model: type[Sheet], name: str, filling: Filling) -> bytes:
    sheet = model.detached(model.shape.blank() | {"name": name})
    return written(model, _filled(sheet, filling)[0].data, model.comments)


def copied(transaction: Transaction, source: Sheet, name: str, filling: Filling) -> bytes:
    """The source's own text, comments and all. The copy is no template."""
    path = transaction.paths.path_of(source.id)
    values: list[tuple[Entry, Any]] = [(("name",), name), (("kind",), source.kind)]
    values += [(("template",), False)] if source.template else []
    with transaction.sheets.naming_file(path):
        reading = transaction.sheets.reading(path, source.kind)
        text = edit(reading, values + _filled(source, filling)[1])[0].text
    return text._replace(content=re.sub(r"(?m)^template: false\r?\n", "", text.content)).encode()


def written(model: type[Sheet], data: Data, comments: dict[str, str]) -> bytes:
    content = write_sheet(model, data, comments).encode()
    try:
        check_size(len(content), SHEET_LIMIT)
        trouble = [each.message for each in read_sheet(content).problems if each.fatal]
    except SheetError as error:
        trouble = [str(error)]
    if trouble:
        raise Refusal(f"'{data['name'][:60]}' would not make a valid sheet: {trouble[0]}")
    return content


def folder_for(transaction: Transaction, typed: str | None) -> Path:
    if typed is not None:
        return transaction.typed_path(typed)
    return transaction.paths.sheets if transaction.paths.is_campaign else transaction.paths.here


def file_name(name: str) -> str:
    plain = Path(f"{slug(name)}.yaml")
    return f"{plain.stem}-sheet.yaml" if plain.name == MARKER or is_reserved(plain) else plain.name


def create(transaction: Transaction, files: dict[Path, bytes]) -> Result[Written]:
    """All of them, or none."""
    for path in files:
        if is_reserved(path):
            raise Refusal(f"Windows cannot hold a file named {path.name}. Choose another name.")
        for twin in (path, *(path.with_suffix(suffix) for suffix in SUFFIXES)):
            if transaction.store.exists(twin):
                raise Refusal(
                    f"{transaction.paths.label(twin)} exists already, and is never overwritten. "
                    "Nothing "
                    "was written. Move it, or choose another name or place (`output=`).",
                    "file",
                )
        if path.name == MARKER:
            raise Refusal(f"{MARKER} marks a campaign, and cannot be a sheet. Choose another name.")
    transaction.store.commit([Write(path, None, content) for path, content in files.items()])
    first = transaction.store.finder().handle(real_path(next(iter(files))))
    return Result(
        {"written": [transaction.paths.label(path) for path in files]},
        follow_ups=[follow_up("show", first)] if transaction.store.saves else [],
    )


def _filled(sheet: Sheet, filling: Filling) -> tuple[Sheet, list[tuple[Entry, Any]]]:
    values, theme = [], next(map(tidy, filling.themes), None)
    for key, typed in filling._asdict().items():
        if typed and key not in sheet.shape.fields:
            raise UsageError(
                f"A {sheet.kind} of {GAMES[sheet.system].title} has no {key}. Leave that flag out."
            )
        for each in [typed] if isinstance(typed, int) else typed or ():
            for entry, value in _entries(sheet, key, each, theme):
                values.append((entry, value))
                sheet = sheet.changed(entry, value)
    return sheet, values


def _entries(sheet: Sheet, key: str, typed: Any, theme: str | None) -> Iterator[tuple[Entry, Any]]:
    shape = sheet.shape.fields[key]
    if key == "rating":
        yield (key,), typed
    elif key == "statuses":
        yield _status(sheet, typed)
    elif isinstance(shape, Records):
        read = {"limits": _limit, "threats": _threat}.get(key)
        fields = read(typed) if read else {"name": tidy(typed)}
        held = sheet.at((key, fields["name"]))
        if held is None:
            yield (key, fields["name"]), shape.record.blank() | fields
            return
        for field, value in fields.items():
            entry = (key, held["name"], field)
            if isinstance(value, list):
                yield from (((*entry, name), [name]) for name in value)
            elif field != "name" and value != held[field]:
                yield entry, value
    else:
        yield (*(("themes", theme) if theme else ()), key, tidy(typed)), [tidy(typed)]


def _status(sheet: Sheet, typed: str) -> tuple[Entry, Data]:
    sign, rest = split_sign(typed)
    name, tier = split_tier(rest)
    if tier is None or not 1 <= tier <= TOP_TIER:
        raise UsageError(
            f"`statuses=` needs a tier from 1 to {TOP_TIER}, as in alert-2, not '{typed}'."
        )
    held = sheet.at(("statuses", name)) or {"name": name, "sign": "", "marks": []}
    return ("statuses", name), held | {
        "sign": sign or held["sign"],
        "marks": stack(held["marks"], tier),
    }


def _limit(typed: str) -> Data:
    head, _, by = typed.partition(":")
    found = re.fullmatch(r"(.+?)\s*[=-]\s*([1-6]|immune|-|~)", tidy(head), re.IGNORECASE)
    if not found or not fold(found[1]):
        raise UsageError(
            f"`limits=` takes a name and a tier from 1 to {TOP_TIER}, such as harm=4, "
            f"harm=4:wounded,burned or charm=immune, not '{typed}'."
        )
    tier = int(found[2]) if found[2].isdigit() else None
    feeders = [name for name in map(tidy, by.split(",")) if name]
    return {"name": found[1], "tier": tier, "immune": False, "by": feeders}


def _threat(typed: str) -> Data:
    name, _, consequence = map(tidy, typed.partition(":"))
    if not name:
        raise UsageError(
            f"`threats=` takes a name first, as in 'Smash: {{wounded-3}}', not '{typed}'."
        )
    return {"name": name, "consequences": [consequence] if consequence else []}
