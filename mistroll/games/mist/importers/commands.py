"""The commands that import and export sheets in other tools' formats."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Annotated, Any, TypedDict

from mistroll.catalog import GAMES
from mistroll.engine.command import Commands, command
from mistroll.engine.declaration import TO_FILE, Terminal, format_flag
from mistroll.engine.standard_input import read_standard_input
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.sheets.inspection import problems_of
from mistroll.features.sheets.results import Written
from mistroll.features.sheets.views import WrittenView
from mistroll.games.mist.importers.common.document import IMPORT_LIMIT
from mistroll.games.mist.importers.export import as_toml, exported
from mistroll.games.mist.importers.notes.explaining import ExplainedRow
from mistroll.games.mist.importers.notes.linking import link_scenes
from mistroll.games.mist.importers.placing import WRITTEN, Choices, Outcome, Placement, Placer
from mistroll.games.mist.importers.reading import Source, read_import
from mistroll.games.mist.sheets.kinds import Challenge
from mistroll.model.annotations import Later
from mistroll.model.requests import Argument, Option, Request, Texts
from mistroll.model.results import Result
from mistroll.model.story import left_out
from mistroll.phrases import counted, listed
from mistroll.rendering.card import Card, Span
from mistroll.rendering.view import DocumentView
from mistroll.storage.paths import real_path

STANDARD_INPUT = "-"
_MARGIN = 21  # the width of the roles in `--explain`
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
    outcome: Later[Outcome | None]
    changed: Later[list[str]]  # the keys of the sheet that were edited
    given: Later[str | None]  # the YAML that a block of notes gave, for the next import to compare
    traced_from: Later[str | None]  # the file in which the journal last saw the block's sheet


class GoneSheet(TypedDict):
    """A sheet whose block is no longer in its notes."""

    name: str
    file: str


class ImportResult(Written):
    """The result of `import`. `sheets` has the order of `written`, and then those left alone."""

    sheets: list[ImportedSheet]
    gone: Later[list[GoneSheet]]
    skipped_lines: int
    explained: Later[list[ExplainedRow]]  # empty without --explain


class ExportView(DocumentView):
    def document(self, facts: dict[str, Any], format: str) -> Iterable[str]:
        if format == "toml":
            return [as_toml(facts)]
        return super().document(facts, format)


class ImportView(WrittenView[ImportResult]):
    def title(self, facts: ImportResult) -> list[Span]:
        if facts.get("explained"):
            return [Span("How the notes are read. Nothing was written.", "heading")]
        if not facts["written"]:
            return [Span("No sheet changed", "heading")]
        return super().title(facts)

    def details(self, card: Card, facts: ImportResult) -> None:
        _draw_explanation(card, facts.get("explained", []))
        sheets = facts["sheets"]
        is_repeated = bool(facts["gone"]) or any(sheet["outcome"] != "new" for sheet in sheets)
        for path, sheet in zip(facts["written"], sheets, strict=False):
            summary = _summary_line(sheet)
            if is_repeated and sheet["outcome"] == "new":
                summary += " · new"
            card.line(Span(path, "strong"), "  ", summary, indent=2)
        if unchanged := [sheet["name"] for sheet in sheets if sheet["outcome"] == "unchanged"]:
            card.item(f"Unchanged: {', '.join(unchanged)}.")
        if deleted := [sheet["name"] for sheet in sheets if sheet["outcome"] == "deleted"]:
            card.item(f"Still deleted: {', '.join(deleted)}. To bring one back, add --take NAME.")
        for gone in facts["gone"]:
            card.item(f"Gone from the notes: {gone['name']}. {gone['file']} is kept.")
        if skipped := facts["skipped_lines"]:
            card.item(f"Skipped {counted(skipped, 'line')} outside any stat block.")

    def aftermath(self, card: Card, facts: Any) -> None:
        if facts["notes"]:
            card.add(Span("Needs a look", "heading"))

    def gist(self, facts: Any) -> list[Span]:
        return [Span(listed(sheet["name"] for sheet in facts["sheets"]))]


def _draw_explanation(card: Card, rows: Sequence[ExplainedRow]) -> None:
    """Add the notes to a card, with each row's number and roles in the margin."""
    for file, group in groupby(rows, lambda row: row["file"]):
        card.line(Span(file, "strong"), indent=2)
        for row in group:
            roles = ", ".join(row["roles"])
            margin = f"{row['line']:>4}  {roles:<{_MARGIN}} "
            card.line(Span(margin, "dim"), row["text"].expandtabs(4).rstrip())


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
        adopt: Annotated[
            bool, Option("--adopt", "Update sheets of the same name that these notes did not make.")
        ] = False,
        take: Annotated[
            Texts,
            Option("--take ENTRY", "In a conflict, take the notes' side of an entry or sheet."),
        ] = (),
        keep: Annotated[
            Texts,
            Option("--keep ENTRY", "In a conflict, keep the sheet's side."),
        ] = (),
        explain: Annotated[
            bool, Option("--explain", "Write nothing, and show how each line of notes is read.")
        ] = False,
        stdin: str | None = None,
    ) -> Result[ImportResult]:
        """Turn stat blocks, or another tool's files, into sheets.

        It reads challenges, scenes, journeys and heroes in plain text, Markdown or Obsidian notes,
        schema-in-the-mist files, and Foundry VTT actors and adventures of the litmv2, litm,
        mist-engine-fvtt and legend-in-the-mist-foundry systems. What has no place on a sheet is
        kept in its notes, and what is hidden from players in its secrets. Importing the same notes
        again updates their sheets, and keeps what happened in play.

        mistroll import reed-witch.json
        mistroll import marsh.md foes.txt --replace
        """
        if explain:
            return _explain_files(self._transaction, file, stdin)
        choices = Choices(output=output, replace=replace, adopt=adopt, take=take, keep=keep)
        return _import_files(self._transaction, file, stdin, choices)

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


def _explain_files(
    transaction: Transaction, files: Sequence[str], text: str | None
) -> Result[ImportResult]:
    sources = {file: _read_source(transaction, file, text, explains=True) for file in files}
    for file, source in sources.items():
        if not source.explained:
            raise Refusal(f"--explain is for notes, and {file} has none. Try --dry-run.")
    notes = _link_scenes(transaction, sources.values())
    for source in sources.values():
        notes += source.remarks
        notes += [f"{sheet.name}: {remark}" for sheet in source.sheets for remark in sheet.remarks]
    facts: ImportResult = {
        "written": [],
        "sheets": [],
        "gone": [],
        "skipped_lines": sum(source.skipped_lines for source in sources.values()),
        "explained": [row for source in sources.values() for row in source.explained],
    }
    return Result(facts, notes=notes, read_only=True)


def _import_files(
    transaction: Transaction, files: Sequence[str], text: str | None, choices: Choices
) -> Result[ImportResult]:
    sources = {file: _read_source(transaction, file, text) for file in files}
    sheets = [sheet for source in sources.values() for sheet in source.sheets]
    notes = [remark for source in sources.values() for remark in source.remarks]
    empty_files = [file for file, source in sources.items() if not source.sheets]
    if not sheets:
        reasons = notes[:5] + [f"{file} {_NO_STAT_BLOCK}" for file in empty_files[:5]]
        raise Refusal("\n".join(reasons) or "Name a file to import.")
    notes += [f"{file} has no stat block." for file in empty_files]

    _link_scenes(transaction, sources.values())  # `_other_problems` reports what is not linked.
    placements = []
    for file, source in sources.items():
        path = _source_path(transaction, file, text)
        placements += [Placement(sheet, path, is_notes=source.is_notes) for sheet in source.sheets]
    placer = Placer(transaction, placements, choices)
    placer.place()

    paths = transaction.paths
    written = [each for each in placer.placements if each.outcome in WRITTEN]
    left_alone = [each for each in placer.placements if each.outcome not in WRITTEN]
    facts: ImportResult = {
        "written": [paths.label(each.path) for each in written],
        "sheets": [_summary(transaction, each) for each in written + left_alone],
        "gone": [
            {"name": trace.name, "file": paths.id_of(path)} for trace, path in placer.gone.items()
        ],
        "skipped_lines": sum(source.skipped_lines for source in sources.values()),
        "explained": [],
    }
    for each in written:
        remarks = [*each.sheet.remarks, *_other_problems(transaction, each)]
        notes += [f"{each.sheet.name}: {remark}" for remark in remarks]
    has_news = any(each.is_news for each in placements)
    return Result(facts, notes=notes, follow_ups=placer.follow_ups, read_only=not has_news)


def _read_source(
    transaction: Transaction, file: str, text: str | None, *, explains: bool = False
) -> Source:
    if file == STANDARD_INPUT and text is not None:
        return read_import(text, "stdin", explains=explains)
    return read_import(transaction.typed_path(file), file, explains=explains)


def _link_scenes(transaction: Transaction, sources: Iterable[Source]) -> list[str]:
    sheets = [sheet for source in sources for sheet in source.sheets]
    if not any(sheet.data.get("challenges") for sheet in sheets):
        return []
    finder = transaction.sheets.finder
    return link_scenes(sheets, {*finder.own_names, *finder.library})


def _other_problems(transaction: Transaction, placement: Placement) -> list[str]:
    """Return what `validate` would say of a written sheet, unless the import has said it."""
    sheet = placement.sheet
    path = real_path(placement.path)
    reading = transaction.sheets.reading(path, sheet.model.kind)
    messages = dict.fromkeys(each.message for each in problems_of(transaction, path, reading))
    return [message for message in messages if not sheet.has_told(message)]


def _source_path(transaction: Transaction, file: str, text: str | None) -> str | None:
    """Return an imported file's path from the campaign, which is the same from any folder."""
    if file == STANDARD_INPUT and text is not None:
        return None
    return transaction.paths.from_root(real_path(transaction.typed_path(file)))


def _summary(transaction: Transaction, placement: Placement) -> ImportedSheet:
    sheet = placement.sheet
    data = sheet.data
    tag_holders = [data, *data["themes"]]
    return {
        "name": sheet.name,
        "kind": sheet.model.kind,
        "rating": data.get("rating"),
        "limits": {limit["name"]: limit["tier"] for limit in data.get("limits", ())},
        "tags": sum(len(holder["tags"]) + len(holder["weaknesses"]) for holder in tag_holders),
        "threats": len(data.get("threats", ())),
        "replaced": placement.outcome == "replaced",
        "file": transaction.paths.id_of(real_path(placement.path)),
        "source": placement.source,
        "outcome": placement.outcome,
        "changed": placement.changed,
        "given": placement.given if placement.is_traced else None,
        "traced_from": placement.trace.file if placement.trace else None,
    }


def _summary_line(sheet: ImportedSheet) -> str:
    if sheet["outcome"] in ("updated", "adopted"):
        return f"{sheet['outcome']}: {', '.join(sheet['changed']) or 'no change'}"
    parts = []
    if stars := "★" * min(sheet["rating"] or 0, 9):
        parts.append(stars)
    if sheet["limits"]:
        parts.append(", ".join(f"{name} {tier or '–'}" for name, tier in sheet["limits"].items()))
    if sheet["kind"] != "challenge":
        parts.insert(0, sheet["kind"])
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
