"""Making new sheet files, from flags, from another sheet, or from an import."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mistroll.campaign.transaction import Transaction
from mistroll.errors import Refusal, UsageError
from mistroll.model.results import Facts
from mistroll.model.shapes import TOP_TIER, Data, Records, stack
from mistroll.model.sheet import GAMES, Entry, Sheet
from mistroll.names import fold, slug, split_sign, split_tier, tidy
from mistroll.quoting import command_line
from mistroll.storage.commit import Write
from mistroll.storage.finder import SUFFIXES
from mistroll.storage.paths import MARKER, real_path
from mistroll.yamledit.editor import edit
from mistroll.yamledit.reader import read_sheet
from mistroll.yamledit.text import SHEET_LIMIT, SheetError, check_size
from mistroll.yamledit.writer import write_sheet


class Filling(NamedTuple):
    """What the flags of `new` put on a sheet, each under the sheet's key."""

    themes: Sequence[str] = ()  # at most one, which takes the tags and weaknesses
    tags: Sequence[str] = ()
    weaknesses: Sequence[str] = ()
    statuses: Sequence[str] = ()
    limits: Sequence[str] = ()
    threats: Sequence[str] = ()
    rating: int | None = None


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
        return Path(os.path.abspath(transaction.paths.here / os.path.expanduser(typed)))
    return transaction.paths.sheets if transaction.paths.is_campaign else transaction.paths.here


def file_name(name: str) -> str:
    stem = slug(name)
    return f"{stem}-sheet.yaml" if f"{stem}.yaml" == MARKER else f"{stem}.yaml"


def create(transaction: Transaction, files: dict[Path, bytes]) -> Facts:
    """All of them, or none."""
    for path in files:
        for twin in (path, *(path.with_suffix(suffix) for suffix in SUFFIXES)):
            if transaction.store.exists(twin):
                raise Refusal(
                    f"{transaction.paths.label(twin)} exists already, and is never overwritten. Nothing "
                    "was written. Move it, or choose another name or place (-o)."
                )
        if path.name == MARKER:
            raise Refusal(f"{MARKER} marks a campaign, and cannot be a sheet. Choose another name.")
    transaction.store.commit([Write(path, None, content) for path, content in files.items()])
    first = transaction.store.finder().handle(real_path(next(iter(files))))
    return {
        "written": [transaction.paths.label(path) for path in files],
        "next": [command_line("show", first)] if transaction.store.saves else [],
        "changes": [],
        "saved": transaction.store.saves,
    }


def _filled(sheet: Sheet, filling: Filling) -> tuple[Sheet, list[tuple[Entry, Any]]]:
    values, theme = [], next(map(tidy, filling.themes), None)
    for key, typed in filling._asdict().items():
        if typed and key not in sheet.shape.fields:
            raise UsageError(
                f"A {sheet.kind} of {GAMES[sheet.system]} has no {key}. Leave that flag out."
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
            f"--status needs a tier from 1 to {TOP_TIER}, as in alert-2, not '{typed}'."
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
            f"--limit takes a name and a tier from 1 to {TOP_TIER}, such as harm=4, "
            f"harm=4:wounded,burned or charm=immune, not '{typed}'."
        )
    tier = int(found[2]) if found[2].isdigit() else None
    feeders = [name for name in map(tidy, by.split(",")) if name]
    return {"name": found[1], "tier": tier, "immune": False, "by": feeders}


def _threat(typed: str) -> Data:
    name, _, consequence = map(tidy, typed.partition(":"))
    if not name:
        raise UsageError(
            f"--threat takes a name first, as in 'Smash: {{wounded-3}}', not '{typed}'."
        )
    return {"name": name, "consequences": [consequence] if consequence else []}
