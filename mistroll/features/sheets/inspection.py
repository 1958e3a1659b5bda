"""`show` and `validate`. One broken sheet does not hide the other sheets."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mistroll.catalog import GAMES, MAIN_GAME, game_of, secrets_now
from mistroll.engine.declaration import Terminal, format_flag
from mistroll.engine.links import follow, link_concerns
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.sheets.results import Finding, Shown, Validation
from mistroll.features.tables.checking import own_table_files, table_problems
from mistroll.model.hiding import HIDDEN, Secrets
from mistroll.model.requests import Request
from mistroll.model.results import Result
from mistroll.model.shapes import Data
from mistroll.model.sheet import Entry, Sheet
from mistroll.model.state import State
from mistroll.names import fold
from mistroll.rendering.sheets import visible_sheets
from mistroll.storage.finder import (
    TABLE_SUFFIX,
    TABLES,
    conflict_advice,
    conflict_warning,
    original_name,
    sheet_files,
    table_files,
)
from mistroll.storage.paths import real_path
from mistroll.yamledit.reader import Problem, Reading
from mistroll.yamledit.text import SheetError

FORMAT = format_flag(
    "text, markdown or html for a handout, or cards to print.", "text", "markdown", "html", "cards"
)

NO_SHEETS = "There is no sheet here or in sheets/. 'mistroll new hero NAME' writes one."


def for_format(terminal: Terminal, request: Request) -> Request:
    """Add `foes` to a request for cards, which show a scene's foes instead of the scene."""
    if terminal.format == "cards":
        return request | {"foes": True}
    return request


def show(transaction: Transaction, typed: Sequence[str], *, players: bool, foes: bool) -> Shown:
    warn_after_a_merge(transaction)
    named = [transaction.sheet(each) for each in typed]
    sheets = named or own_sheets(transaction)
    if not sheets:
        raise Refusal(NO_SHEETS, "unknown")
    if foes:
        challenges = [sheet for sheet in sheets if sheet.kind == "challenge"]
        if challenges and not typed:
            sheets = challenges
        sheets = _with_foes(transaction, sheets)
    summaries = [_summary(transaction, sheet, players=players) for sheet in sheets]
    if len(typed) == 1 and not foes:
        facts = summaries[0] | {"form": "sheet"}
    else:
        facts = {"form": "sheets", "sheets": summaries}
    secrets = _secrets_about(transaction, sheets)
    if players:
        keep_warnings_private(transaction, secrets)
    report = transaction.report(Result(facts))
    if players:
        report = visible_sheets(report, secrets)
    elif secrets:
        report |= secrets.as_keys()  # A handout is made from the report.
    if not report["warnings"]:
        del report["warnings"]  # A sheet's normal form has no such key.
    return report


def _summary(transaction: Transaction, sheet: Sheet, *, players: bool) -> Data:
    summary = sheet.for_players() if players else sheet.summary()
    return summary | game_of(sheet.system).shown_with(transaction, sheet)


def _secrets_about(transaction: Transaction, sheets: list[Sheet]) -> Secrets:
    """Return what is hidden now, with what the sheets will hide once they are played."""
    if transaction.context.audience:
        return transaction.context.audience.secrets
    things = transaction.hidden_by({sheet.id: sheet for sheet in sheets})
    try:
        things += secrets_now(transaction).things
    except (Refusal, OSError):
        if transaction.request.get("players"):
            raise
    return Secrets(things)


def keep_warnings_private(transaction: Transaction, secrets: Secrets) -> None:
    """Replace the warnings of a command for players, since they may quote a hidden sheet."""
    if secrets and transaction.warnings:
        transaction.warnings[:] = ["There are warnings. The Narrator sees them without --players."]


def validate(transaction: Transaction, typed: Sequence[str]) -> Validation:
    """Return the problems in the typed sheets, tables and folders, or else in the user's own."""
    files = []
    for each in typed:
        files += _files_named(transaction, each)
    if not files:
        files = [*transaction.sheets.finder.own, *own_table_files(transaction)]
    if not files:
        raise Refusal(NO_SHEETS, "unknown")
    markdown_files = [path for path in files if _is_markdown(path)]
    in_tables = table_problems(transaction, markdown_files)
    paths = _distinct([path for path in files if not _is_markdown(path)])
    in_sheets = {path: list(_file_problems(transaction, path)) for path in paths}
    for path, problem in _shared_names(transaction, paths):
        in_sheets[path].append(problem)
    for path, problem in _clashes(transaction, paths, of_whole_campaign=not typed):
        in_sheets.setdefault(path, []).append(problem)
    if not typed:
        in_sheets = {transaction.paths.marker: _settings_problems(transaction), **in_sheets}
    findings = list(_findings(transaction, in_sheets | in_tables))
    errors = [finding for finding in findings if finding["level"] == "error"]
    return {
        "checked": len(paths),
        "table_files": len(in_tables),
        "errors": len(errors),
        "warnings": len(findings) - len(errors),
        "problems": findings,
    }


def problems_of(transaction: Transaction, path: Path, reading: Reading) -> Iterator[Problem]:
    yield from reading.problems
    sheet = reading.model.detached(reading.data, path.stem, transaction.store.settings)
    for entry, message in game_of(sheet.system).concerns(sheet):
        yield _warning_at(reading, entry, message)
    for entry, name in sheet.references():
        try:
            messages = link_concerns(transaction, name, transaction.paths.id_of(path))
        except Refusal as refusal:
            messages = [str(refusal)]
        for message in messages:
            yield _warning_at(reading, entry, f"its {entry[0]}: {message}")
    if sheet.data.get(HIDDEN):
        in_its_file = reading.model(transaction.sheets.finder.origin(path), reading.data)
        hidden = transaction.hidden_list(in_its_file, {})
        for name in hidden.entries:
            if not hidden.meant_by(name):
                message = f"'{name}' hides no member, tag or status. Check its spelling."
                yield _warning_at(reading, (HIDDEN, name), message)


def own_sheets(transaction: Transaction) -> list[Sheet]:
    sheets = []
    for path in own_files(transaction):
        try:
            sheets.append(transaction.at(path))
        except Refusal as refusal:
            transaction.warnings.append(f"Left out: {refusal}")
    return sorted(sheets, key=lambda sheet: rank(sheet.system, sheet.kind))


def own_files(transaction: Transaction) -> list[Path]:
    finder = transaction.sheets.finder
    for copies in finder.conflicted.values():
        transaction.warnings += [conflict_warning(finder.paths, each) for each in copies]
    return _distinct(finder.sheets_among(finder.own))


def rank(system: str | None, kind: str | None) -> tuple[int, int]:
    """Return a sort key: by game, then by kind with heroes first. Broken sheets come last."""
    if system is None or kind is None:
        return len(GAMES), 0
    return list(GAMES).index(system), GAMES[system].kinds.index(kind)


def warn_after_a_merge(transaction: Transaction) -> None:
    """Read the journal for its warnings. A journal that cannot be read hides no sheet."""
    if transaction.paths.is_campaign:
        with suppress(Refusal, OSError):
            _ = transaction.records


def _with_foes(transaction: Transaction, sheets: list[Sheet]) -> list[Sheet]:
    """Replace each scene that has foes with them, each as often as it will come into play."""
    found: list[Sheet] = []
    for sheet in sheets:
        names = [name for entry, name in sheet.references() if entry[0] == "challenges"]
        foes = [transaction.at(follow(transaction, sheet, name), "challenge") for name in names]
        earlier = {each.id for each in found}
        found += [each for each in foes or [sheet] if each.template or each.id not in earlier]
    return found


def _files_named(transaction: Transaction, typed: str) -> list[Path]:
    path = transaction.typed_path(typed)
    if _is_markdown(path) and os.path.isfile(path):
        return [path]
    if not os.path.isdir(path):
        return [transaction.find(typed)]
    tables = [each for each in table_files(path) if TABLES in each.relative_to(path.parent).parts]
    if files := sheet_files(path) + tables:
        return files
    raise Refusal(f"There is no .yaml or .yml file in {typed}. Name another folder.")


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() == TABLE_SUFFIX


def _distinct(paths: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(map(real_path, paths)))


def _findings(transaction: Transaction, by_file: dict[Path, list[Problem]]) -> Iterator[Finding]:
    for path, problems in by_file.items():
        for problem in sorted(problems):
            yield {
                "file": transaction.paths.label(path),
                "line": problem.line,
                "message": problem.message,
                "level": "error" if problem.fatal else "warning",
            }


def _file_problems(transaction: Transaction, path: Path) -> Iterator[Problem]:
    if original_name(path.name):
        yield Problem(1, conflict_advice(path), fatal=False)
    try:
        reading = transaction.sheets.reading(path)
    except SheetError as error:
        yield Problem(error.line, str(error))
    else:
        yield from problems_of(transaction, path, reading)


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


def _clashes(
    transaction: Transaction, paths: list[Path], *, of_whole_campaign: bool
) -> Iterator[tuple[Path, Problem]]:
    """Yield a warning for each open clash of two clones, at its entry or else at its line."""
    by_id = {transaction.paths.id_of(path): path for path in paths}
    with suppress(Refusal, OSError):
        summary = transaction.store.records([]).summary
        clashes = [each for each in summary.clashes if of_whole_campaign or each["sheet"] in by_id]
        reports = game_of(MAIN_GAME).clash_reports(
            transaction, clashes, State(summary.state), with_questions=True
        )
        for clash, message in reports:
            path = by_id.get(clash["sheet"])
            if path and clash["entry"]:
                reading = transaction.sheets.reading(path)
                yield path, _warning_at(reading, tuple(clash["entry"]), message)
            else:
                problem = Problem(clash["later"]["line"], message, fatal=False)
                yield transaction.paths.journal, problem


def _settings_problems(transaction: Transaction) -> list[Problem]:
    """Return the problems in the settings, and remove the warnings that would repeat them."""
    paths = transaction.paths
    found = transaction.store.settings_problems
    for each in found:
        transaction.warnings.remove(paths.located(paths.marker, each.line, each.message))
    return found


def _warning_at(reading: Reading, entry: Entry, message: str) -> Problem:
    node = reading.nodes.get(entry, reading.nodes[()])
    return Problem(node.line, message, fatal=False)
