"""The commands that import and export sheets in other tools' formats."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Any, TypedDict

from mistroll.catalog import GAMES
from mistroll.engine.command import Commands, command
from mistroll.engine.declaration import TO_FILE, Terminal, format_flag
from mistroll.engine.standard_input import read_standard_input
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp, Refusal
from mistroll.features.sheets import creation
from mistroll.features.sheets.results import Written
from mistroll.features.sheets.views import WrittenView
from mistroll.games.mist.importers.document import IMPORT_LIMIT
from mistroll.games.mist.importers.export import as_toml, exported
from mistroll.games.mist.importers.imported import Imported
from mistroll.games.mist.importers.reading import Source, read_import
from mistroll.games.mist.sheets.kinds import Challenge, Fellowship, Hero
from mistroll.model.annotations import Later
from mistroll.model.requests import Argument, Option, Request, Texts
from mistroll.model.results import Result
from mistroll.model.story import left_out
from mistroll.phrases import counted, listed
from mistroll.rendering.card import Card, Span
from mistroll.rendering.view import DocumentView
from mistroll.storage.paths import SUFFIXES, real_path
from mistroll.yamledit.text import SheetError

STANDARD_INPUT = "-"
_NO_STAT_BLOCK = (
    "has nothing to import: it is neither JSON nor valid TOML, and has no stat block. A stat block "
    "is a name, and then a line such as 'Limits: Harm 3' or a section of Threats."
)

FORMAT = format_flag("json, or toml for the format's own editor.", "json", "toml")


class ImportedSheet(TypedDict):
    name: str
    kind: str
    rating: int | None
    limits: dict[str, int | None]
    tags: int
    threats: int
    replaced: bool
    file: Later[str]  # the sheet's file, as the journal names it
    source: Later[str | None]  # the imported file's path from the campaign, or None for stdin


class ImportResult(Written):
    """The result of `import`. `sheets` has the order of `written`."""

    sheets: list[ImportedSheet]
    skipped_lines: int


class ExportView(DocumentView):
    def document(self, facts: dict[str, Any], format: str) -> Iterable[str]:
        if format == "toml":
            return [as_toml(facts)]
        return super().document(facts, format)


class ImportView(WrittenView[ImportResult]):
    def details(self, card: Card, facts: ImportResult) -> None:
        for path, sheet in zip(facts["written"], facts["sheets"], strict=False):
            card.line(Span(path, "strong"), "  ", _summary_line(sheet), indent=2)
        if skipped := facts["skipped_lines"]:
            card.item(f"Skipped {counted(skipped, 'line')} outside any stat block.")

    def gist(self, facts: Any) -> list[Span]:
        return [Span(listed(sheet["name"] for sheet in facts["sheets"]))]


def _with_standard_input(terminal: Terminal, request: Request) -> Request:
    if STANDARD_INPUT not in request.get("file", ()):
        return request
    return request | {"stdin": read_standard_input(terminal, IMPORT_LIMIT)}


class ImportCommands(Commands):
    @command(
        name="import",
        saves=True,
        view=ImportView(),
        recap=left_out,
        aside=True,
        prepare=_with_standard_input,
    )
    def import_(
        self,
        file: Annotated[
            Texts, Argument("FILE...", "Notes, TOML or JSON. - is standard input.", complete="path")
        ],
        *,
        output: Annotated[
            str | None, Option("--output -o DIR", "The folder to write to.", complete="path")
        ] = None,
        replace: Annotated[bool, Option("--replace", "Overwrite sheets of the same name.")] = False,
        stdin: str | None = None,
    ) -> Result[ImportResult]:
        """Turn stat blocks, or another tool's files, into sheets.

        It reads stat blocks in plain text, Markdown or Obsidian notes, schema-in-the-mist files,
        and Foundry VTT actors and adventures of the litmv2, litm, mist-engine-fvtt and
        legend-in-the-mist-foundry systems. What has no place on a sheet is kept in its notes, and
        what is hidden from players in its secrets.

        mistroll import reed-witch.json
        mistroll import marsh.md foes.txt --replace
        """
        return _import_files(self._transaction, file, stdin, output, replace=replace)

    @command(view=ExportView(), extras=[FORMAT, TO_FILE])
    def export(
        self, sheet: Annotated[str, Argument("SHEET", "A challenge.", complete="challenge")]
    ) -> dict[str, Any]:
        """Print a challenge in the schema-in-the-mist format.

        What had to be filled in or cut is said on stderr.

        mistroll export market-guard
        mistroll export market-guard --format toml
        """
        return _export_challenge(self._transaction, sheet)


def _import_files(
    transaction: Transaction,
    files: Sequence[str],
    text: str | None,
    output: str | None,
    *,
    replace: bool,
) -> Result[ImportResult]:
    sources = {file: _read_source(transaction, file, text) for file in files}
    sheets = [sheet for source in sources.values() for sheet in source.sheets]
    notes = [remark for source in sources.values() for remark in source.remarks]
    empty_files = [file for file, source in sources.items() if not source.sheets]
    if not sheets:
        reasons = notes[:5] + [f"{file} {_NO_STAT_BLOCK}" for file in empty_files[:5]]
        raise Refusal("\n".join(reasons) or "Name a file to import.")
    notes += [f"{file} has no stat block." for file in empty_files]

    # When two sheets share a name, a hero or a challenge gets the file name without a number.
    sheets.sort(key=lambda sheet: sheet.model not in (Hero, Challenge))
    placed = _choose_paths(sheets, creation.folder_for(transaction, output))
    _link_fellowships(placed)
    existing = {path: _file_to_replace(transaction, path, replace=replace) for path in placed}
    contents = {}
    for path, sheet in placed.items():
        target = existing[path] or path
        contents[target] = creation.written(sheet.model, sheet.finished(), {})

    follow_ups: Sequence[FollowUp] = ()
    if replace:
        for (path, content), sheet in zip(contents.items(), sheets, strict=True):
            _replace_file(transaction, path, content, sheet)
    else:
        follow_ups = creation.create(transaction, contents).follow_ups

    source_paths: dict[Imported, str | None] = {}
    for file, source in sources.items():
        source_paths |= dict.fromkeys(source.sheets, _source_path(transaction, file, text))
    summaries = []
    for path, sheet in placed.items():
        sheet_id = transaction.paths.id_of(real_path(existing[path] or path))
        replaced = existing[path] is not None
        summaries.append(_summary(sheet, sheet_id, source_paths[sheet], replaced=replaced))
    facts: ImportResult = {
        "written": [transaction.paths.label(path) for path in contents],
        "sheets": summaries,
        "skipped_lines": sum(source.skipped_lines for source in sources.values()),
    }
    for sheet in sheets:
        notes += [f"{sheet.name}: {remark}" for remark in sheet.remarks]
    return Result(facts, notes=notes, follow_ups=follow_ups)


def _read_source(transaction: Transaction, file: str, text: str | None) -> Source:
    if file == STANDARD_INPUT and text is not None:
        return read_import(text, "stdin")
    return read_import(transaction.typed_path(file), file)


def _source_path(transaction: Transaction, file: str, text: str | None) -> str | None:
    """Return an imported file's path from the campaign, which is the same from any folder."""
    if file == STANDARD_INPUT and text is not None:
        return None
    return transaction.paths.from_root(real_path(transaction.typed_path(file)))


def _choose_paths(sheets: list[Imported], folder: Path) -> dict[Path, Imported]:
    """Return a file for each sheet. Later sheets of the same name get numbered files."""
    placed: dict[Path, Imported] = {}
    numbered: dict[Path, Iterator[Path]] = {}
    for sheet in sheets:
        first = folder / creation.file_name(sheet.name)
        paths = numbered.setdefault(first, _numbered_paths(first))
        free = next(path for path in paths if path not in placed)
        placed[free] = sheet
    return placed


def _numbered_paths(path: Path) -> Iterator[Path]:
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def _link_fellowships(placed: dict[Path, Imported]) -> None:
    stems = {sheet.id: path.stem for path, sheet in placed.items() if sheet.model is Fellowship}
    for sheet in placed.values():
        if not sheet.fellowship_id:
            continue
        sheet.data["fellowship"] = stems.get(sheet.fellowship_id)
        if not sheet.data["fellowship"]:
            sheet.remark("its fellowship is not in this file. Name it under 'fellowship'.")


def _file_to_replace(transaction: Transaction, path: Path, *, replace: bool) -> Path | None:
    """Return any file at `path`, with any suffix of a sheet. Without `replace`, refuse one."""
    twins = (transaction.paths.allowed(path.with_suffix(suffix)) for suffix in SUFFIXES)
    twin = next(filter(transaction.store.exists, twins), None)
    if twin and not replace:
        raise Refusal(
            f"{transaction.paths.label(twin)} exists already, so nothing was written. Overwrite it "
            "with --replace, or choose another place with --output.",
            "file",
        )
    return twin


def _replace_file(transaction: Transaction, path: Path, content: bytes, sheet: Imported) -> None:
    """Add a file to what the command saves. Refuse a file that `undo` could not restore."""
    label = transaction.paths.label(path)
    sheets = transaction.sheets
    if not transaction.paths.holds_sheet(path):
        raise Refusal(f"--replace writes only inside the campaign, and {label} is outside.", "file")
    path = real_path(path)
    kind = sheet.model.kind
    with suppress(SheetError):  # A file that cannot be parsed has no kind to compare.
        if sheets.exists(path):
            old_kind = sheets.reading(path, kind).model.kind
            if old_kind != kind:
                message = f"{label} is a {old_kind}, and is not replaced by a {kind}. Rename one."
                raise Refusal(message, "file")
    with sheets.naming_file(path):
        sheets.put(path, content)


def _summary(sheet: Imported, file: str, source: str | None, *, replaced: bool) -> ImportedSheet:
    data = sheet.data
    tag_holders = [data, *data["themes"]]
    return {
        "name": sheet.name,
        "kind": sheet.model.kind,
        "rating": data.get("rating"),
        "limits": {limit["name"]: limit["tier"] for limit in data.get("limits", ())},
        "tags": sum(len(holder["tags"]) + len(holder["weaknesses"]) for holder in tag_holders),
        "threats": len(data.get("threats", ())),
        "replaced": replaced,
        "file": file,
        "source": source,
    }


def _summary_line(sheet: ImportedSheet) -> str:
    parts = []
    if stars := "★" * min(sheet["rating"] or 0, 9):
        parts.append(stars)
    if sheet["limits"]:
        parts.append(", ".join(f"{name} {tier or '–'}" for name, tier in sheet["limits"].items()))
    parts.append(counted(sheet["tags"], "tag"))
    if sheet["kind"] not in ("hero", "fellowship"):
        parts.append(counted(sheet["threats"], "Threat"))
    if sheet["replaced"]:
        parts.append("replaced")
    return " · ".join(parts)


def _export_challenge(transaction: Transaction, typed: str) -> dict[str, Any]:
    challenge = transaction.sheet(typed, "challenge")
    if not isinstance(challenge, Challenge):
        raise Refusal(
            f"The format holds only challenges of {GAMES[Challenge.system].title}, and "
            f"{challenge.name} is not one. For a handout, use 'mistroll show --format markdown'."
        )
    document, remarks = exported(challenge)
    transaction.warnings += remarks
    return document
