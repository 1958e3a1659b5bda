"""Finding the sheets that a file of notes gave before, wherever they are now."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from mistroll.caching import cached_property
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.games.mist.importers.merging import has_preparation
from mistroll.names import fold
from mistroll.phrases import listed
from mistroll.storage.finder import sheet_files
from mistroll.storage.paths import real_path
from mistroll.yamledit.reader import Reading, read_sheet

# The commands that change a sheet which exists, even though they store its whole file.
_KEEP_A_SHEET = ("rename", "import")


class Trace(NamedTuple):
    """What the journal knows of a sheet that came from a block of notes."""

    source: str  # the notes' path from the campaign
    name: str  # the block's name, which the sheet may no longer have
    kind: str
    given: str  # the YAML that the block gave last time
    file: str  # the sheet's id when the journal last saw it
    folder: Path  # the folder that the sheet was first imported to
    is_deleted: bool = False  # whether `delete` removed the sheet


class Tracer:
    """Reads the journal for the sheets that came from notes, and looks for them on the disk."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._paths = transaction.paths
        self._traces: dict[str, Trace] = {}  # by the sheet's id
        self._made: set[str] = set()  # the ids of the sheets that any command created
        self._former_names: dict[str, set[str]] = {}  # folded, by the sheet's id
        self._found: dict[Trace, Path | None] = {}
        for record in reversed(self._records_with_files()):
            self._replay(record)

    @property
    def traces(self) -> list[Trace]:
        return list(self._traces.values())

    def traces_of(self, source: str, folder: Path, *, only_there: bool) -> list[Trace]:
        """Return the traces of a file of notes, beginning with those that belong to `folder`."""
        there = []
        elsewhere = []
        for trace in self._traces.values():
            if trace.source != source:
                continue
            if folder in (trace.folder, self._paths.path_of(trace.file).parent):
                there.append(trace)
            elif not only_there:
                elsewhere.append(trace)
        return there + elsewhere

    def file_of(self, trace: Trace) -> Path | None:
        """Return the file that a traced sheet is in now, or None if the sheet is gone."""
        if trace not in self._found:
            path = real_path(self._paths.path_of(trace.file))
            if self._transaction.sheets.exists(self._paths.allowed(path)):
                self._found[trace] = path
            elif trace.is_deleted:
                self._found[trace] = None
            else:
                self._found[trace] = self._moved_by_hand(trace)
        return self._found[trace]

    def namesake(self, name: str, kind: str, but: set[Path]) -> Path | None:
        """Return the campaign's sheet of a kind that has a name, leaving out the files in `but`."""
        found = self._by_name.get(fold(name), [])
        fitting = [path for path in found if self._sheets[path].model.kind == kind]
        return self._only(name, [path for path in fitting if path not in but])

    def _records_with_files(self) -> list[dict[str, Any]]:
        """Return the journal's commands that wrote whole files or imported, newest first."""
        records = (line.record for line in log.all_lines(self._transaction) if line.record)
        return [each for each in records if each["files"] or each["call"]["command"] == "import"]

    def _replay(self, record: dict[str, Any]) -> None:
        command = record["call"]["command"]
        report = record["report"]
        if command == "rename":
            self._follow_rename(report["old"], report["new"]["file"])
        elif command == "import":
            for sheet in report["sheets"]:
                self._note_import(sheet)
        elif command == "delete" and report["old"]["file"] in self._traces:
            file = report["old"]["file"]
            self._traces[file] = self._traces[file]._replace(is_deleted=True)
        for stored in record["files"]:
            if stored["before"] is None and command not in _KEEP_A_SHEET:
                self._made.add(stored["file"])
                self._traces.pop(stored["file"], None)

    def _follow_rename(self, old: dict[str, str], new_file: str) -> None:
        old_file = old["file"]
        names = {fold(old["name"]), fold(Path(old_file).stem)}
        self._former_names[new_file] = self._former_names.pop(old_file, set()) | names
        trace = self._traces.pop(old_file, None)
        self._traces.pop(new_file, None)
        if trace:
            self._traces[new_file] = trace._replace(file=new_file)
        if old_file in self._made:
            self._made.remove(old_file)
            self._made.add(new_file)

    def _note_import(self, sheet: dict[str, Any]) -> None:
        file = sheet["file"]
        if not file:  # Release 1.2 did not record it.
            return
        earlier = self._traces.pop(sheet["traced_from"] or file, None)
        self._traces.pop(file, None)
        self._made.add(file)
        if not sheet["given"]:
            return
        folder = self._paths.path_of(file).parent
        if earlier and sheet["traced_from"]:
            folder = earlier.folder
        self._traces[file] = Trace(
            source=sheet["source"],
            name=sheet["name"],
            kind=sheet["kind"],
            given=sheet["given"],
            file=file,
            folder=folder,
            is_deleted=sheet["outcome"] == "deleted",
        )

    def _moved_by_hand(self, trace: Trace) -> Path | None:
        """Return the sheet of unknown origin that has a trace's name, or else its preparation."""
        stem = fold(Path(trace.file).stem)
        for name in (stem, fold(trace.name)):
            if named := self._strays(trace, self._by_name.get(name, ())):
                same_file = [path for path in named if fold(path.stem) == stem]
                return self._only(trace.name, same_file or named)
        given = read_sheet(trace.given.encode()).data
        strays = self._strays(trace, self._sheets)
        alike = [path for path in strays if has_preparation(self._sheets[path].data, given)]
        return self._only(trace.name, alike)

    def _strays(self, trace: Trace, files: Iterable[Path]) -> list[Path]:
        """Return the files of a trace's kind that neither a command nor another trace explains."""
        taken = set(self._found.values())
        return [
            path
            for path in files
            if self._sheets[path].model.kind == trace.kind
            and self._paths.id_of(path) not in self._made
            and path not in taken
        ]

    def _only(self, name: str, files: Sequence[Path]) -> Path | None:
        if len(files) > 1:
            labels = listed(map(self._paths.label, files))
            raise Refusal(
                f"Several sheets could be {name}: {labels}. Nothing was written. "
                "Move all but one out of the campaign, and import again.",
                "ambiguous",
            )
        return files[0] if files else None

    @cached_property
    def _sheets(self) -> dict[Path, Reading]:
        """Every readable sheet in the campaign's folder, or else in the present folder."""
        paths = self._paths
        sheets = self._transaction.sheets
        files = sheets.finder.own + sheet_files(paths.root, deep=paths.is_campaign)
        readings = {}
        for path in sheets.finder.sheets_among(dict.fromkeys(map(real_path, files))):
            if paths.holds_sheet(path) and not paths.in_library(path):
                with suppress(Refusal):
                    readings[path] = sheets.reading(path)
        return readings

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """The sheets by each folded name that they or their files have, or had before `rename`."""
        files: dict[str, list[Path]] = {}
        for path, reading in self._sheets.items():
            names = {fold(path.stem), fold(reading.data["name"] or path.stem)}
            file = self._paths.id_of(path)
            if file not in self._made:
                names |= self._former_names.get(file, set())
            for name in names:
                files.setdefault(name, []).append(path)
        return files
