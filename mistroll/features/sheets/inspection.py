"""`show` and `validate`. One broken sheet does not hide the other sheets."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mistroll.catalog import GAMES, MAIN_GAME, game_of
from mistroll.engine.declaration import Terminal, format_flag
from mistroll.engine.transaction import Transaction, follow, link_concerns
from mistroll.errors import Refusal
from mistroll.features.sheets.results import Finding, Shown, Validation
from mistroll.features.tables.checking import own_table_files, table_problems
from mistroll.model.requests import Request
from mistroll.model.results import Result
from mistroll.model.sheet import Entry, Sheet
from mistroll.names import fold
from mistroll.storage.finder import (
    FOLDER,
    SUFFIX,
    conflict_advice,
    conflict_warning,
    files_in,
    original_name,
    sheet_files,
)
from mistroll.storage.paths import real_path
from mistroll.storage.records import replay
from mistroll.yamledit.reader import Problem, Reading
from mistroll.yamledit.text import SheetError

FORMAT = format_flag(
    "text, markdown or html for a handout, or cards to print.", "text", "markdown", "html", "cards"
)

NO_SHEETS = "There is no sheet here or in sheets/. 'mistroll new hero NAME' writes one."


def for_format(terminal: Terminal, request: Request) -> Request:
    return request | {"foes": True} if terminal.format == "cards" else request


def with_foes(transaction: Transaction, sheets: list[Sheet]) -> list[Sheet]:
    """Replace each scene that has foes with them. Only a template can come more than once."""
    found: list[Sheet] = []
    for sheet in sheets:
        names = [name for entry, name in sheet.references() if entry[0] == "challenges"]
        foes = [transaction.at(follow(transaction, sheet, name), "challenge") for name in names]
        found += foes or [sheet]
    return list({n if each.template else each.id: each for n, each in enumerate(found)}.values())


def show(transaction: Transaction, typed: Sequence[str], players: bool, foes: bool) -> Shown:
    warn_after_a_merge(transaction)
    found = [transaction.sheet(each) for each in typed] or own_sheets(transaction)
    if not found:
        raise Refusal(NO_SHEETS, "unknown")
    if foes:
        challenges = [] if typed else [sheet for sheet in found if sheet.kind == "challenge"]
        found = with_foes(transaction, challenges or found)
    summaries = [sheet.for_players() if players else sheet.summary() for sheet in found]
    facts = (
        summaries[0] | {"form": "sheet"}
        if len(typed) == 1 and not foes
        else {"form": "sheets", "sheets": summaries}
    )
    report = transaction.report(Result(facts))
    if not report["warnings"]:
        del report["warnings"]  # A sheet's normal form has no such key.
    return report


def warn_after_a_merge(transaction: Transaction) -> None:
    """Read the journal for its warnings. A journal that cannot be read hides no sheet."""
    if transaction.paths.is_campaign:
        with suppress(Refusal, OSError):
            _ = transaction.records


def own_sheets(transaction: Transaction) -> list[Sheet]:
    sheets = []
    for path in own_files(transaction):
        try:
            sheets.append(transaction.at(path))
        except Refusal as refusal:
            transaction.warnings.append(f"Left out: {refusal}")
    return sorted(sheets, key=lambda sheet: rank(sheet.system, sheet.kind))


def problems(transaction: Transaction, typed: Sequence[str]) -> Validation:
    files = [path for each in typed for path in _files(transaction, each)]
    files = files or [*transaction.sheets.finder.own, *own_table_files(transaction)]
    if not files:
        raise Refusal(NO_SHEETS, "unknown")
    tables = table_problems(transaction, [each for each in files if each.suffix.lower() == SUFFIX])
    paths = _distinct([each for each in files if each.suffix.lower() != SUFFIX])
    checked = {path: list(_problems(transaction, path)) for path in paths}
    for path, problem in [*_shared_names(transaction, paths), *_lost_changes(transaction, paths)]:
        checked[path].append(problem)
    if not typed:
        checked = {transaction.paths.marker: _settings_problems(transaction), **checked}
    found: list[Finding] = [
        {
            "file": transaction.paths.label(path),
            "line": line,
            "message": message,
            "level": "error" if fatal else "warning",
        }
        for path, its_problems in (checked | tables).items()
        for line, message, fatal in sorted(its_problems)
    ]
    errors = sum(each["level"] == "error" for each in found)
    return {
        "checked": len(paths),
        "table_files": len(tables),
        "errors": errors,
        "warnings": len(found) - errors,
        "problems": found,
    }


def rank(system: str | None, kind: str | None) -> tuple[int, int]:
    """Return a sort key: by game, then by kind with heroes first. Broken sheets come last."""
    if system is None or kind is None:
        return len(GAMES), 0
    return list(GAMES).index(system), GAMES[system].kinds.index(kind)


def _files(transaction: Transaction, typed: str) -> list[Path]:
    path = transaction.typed_path(typed)
    if path.suffix.lower() == SUFFIX and os.path.isfile(path):
        return [path]
    if not os.path.isdir(path):
        return [transaction.find(typed)]
    tables = [each for each in files_in(path) if FOLDER in each.relative_to(path.parent).parts]
    if files := sheet_files(path) + tables:
        return files
    raise Refusal(f"There is no .yaml or .yml file in {typed}. Name another folder.")


def _problems(transaction: Transaction, path: Path) -> Iterator[Problem]:
    if original_name(path.name):
        yield Problem(1, conflict_advice(path), fatal=False)
    try:
        reading = transaction.sheets.reading(path)
    except SheetError as error:
        yield Problem(error.line, str(error))
    else:
        yield from problems_of(transaction, path, reading)


def problems_of(transaction: Transaction, path: Path, reading: Reading) -> Iterator[Problem]:
    yield from reading.problems
    sheet = reading.model.detached(reading.data, path.stem, transaction.store.settings)
    for entry, message in sheet.concerns():
        yield _warning_at(reading, entry, message)
    for entry, name in sheet.references():
        try:
            messages = link_concerns(transaction, name, transaction.paths.id_of(path))
        except Refusal as refusal:
            messages = [str(refusal)]
        yield from (_warning_at(reading, entry, f"its {entry[0]}: {each}") for each in messages)


def _shared_names(transaction: Transaction, paths: list[Path]) -> Iterator[tuple[Path, Problem]]:
    """Yield a warning for each playable sheet that has the name of another sheet of its game."""
    first: dict[tuple[str, str], Path] = {}
    for path in paths:
        with suppress(SheetError):
            reading = transaction.sheets.reading(path)
            sheet = reading.model.detached(reading.data, path.stem)
            if sheet.template or sheet.kind == "scene":  # Every camp is a scene named Camp.
                continue
            other = first.setdefault((sheet.system, fold(sheet.name)), path)
            if other != path:
                message = (
                    f"{transaction.paths.label(other)} is named {sheet.name} too. If one is a "
                    "sync's copy, merge them by hand and delete it. Otherwise rename one."
                )
                yield path, _warning_at(reading, ("name",), message)


def _lost_changes(transaction: Transaction, paths: list[Path]) -> Iterator[tuple[Path, Problem]]:
    """Yield a warning for each change that a merge lost. Only a replay finds these changes."""
    by_id = {transaction.paths.id_of(path): path for path in paths}
    with suppress(Refusal, OSError):
        journal = transaction.store.records([]).journal
        for lost in replay(journal, lambda *_: None).lost:
            path = by_id.get(lost.sheet)
            if path and (advice := game_of(MAIN_GAME).lost_change_advice(transaction.sheets, lost)):
                yield path, _warning_at(transaction.sheets.reading(path), lost.entry, advice)


def _warning_at(reading: Reading, entry: Entry, message: str) -> Problem:
    return Problem(reading.nodes.get(entry, reading.nodes[()]).line, message, fatal=False)


def _settings_problems(transaction: Transaction) -> list[Problem]:
    """Return the problems in the settings, and remove the warnings that would repeat them."""
    paths = transaction.paths
    found = transaction.store.settings_problems
    for each in found:
        transaction.warnings.remove(paths.located(paths.marker, each.line, each.message))
    return found


def own_files(transaction: Transaction) -> list[Path]:
    finder = transaction.sheets.finder
    for copies in finder.conflicted.values():
        transaction.warnings += [conflict_warning(finder.paths, each) for each in copies]
    return _distinct(finder.sheets_among(finder.own))


def _distinct(paths: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(map(real_path, paths)))
