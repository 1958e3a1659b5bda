"""Giving each imported sheet its file: a new one, one that it replaces, or one that it updates."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import Any, Literal, NamedTuple

from mistroll.caching import cached_property
from mistroll.engine.transaction import Transaction, expect
from mistroll.errors import FollowUp, Meaning, Question, Refusal
from mistroll.features.sheets import creation
from mistroll.games.mist.importers import merging
from mistroll.games.mist.importers.common.imported import Imported
from mistroll.games.mist.importers.tracing import Trace, Tracer
from mistroll.games.mist.sheets.kinds import Challenge, Fellowship, Hero
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.hiding import HIDDEN
from mistroll.model.shapes import Collection, Data
from mistroll.model.sheet import SECRETS, Entry, Redirection, name_of
from mistroll.names import fold
from mistroll.phrases import in_words, listed
from mistroll.storage.paths import SUFFIXES, real_path
from mistroll.yamledit.reader import read_sheet
from mistroll.yamledit.text import SheetError

Outcome = Literal["new", "updated", "adopted", "replaced", "unchanged", "deleted"]
# The outcomes for which a file is written.
WRITTEN = ("new", "updated", "adopted", "replaced")
_LONGEST_QUOTE = 60


class Choices(NamedTuple):
    """The flags of `import` that say where sheets go, and what happens to those that exist."""

    output: str | None
    replace: bool
    adopt: bool
    take: Sequence[str]
    keep: Sequence[str]


class Placement:
    """An imported sheet and its file. `source` is None for standard input."""

    path: Path
    outcome: Outcome

    def __init__(self, sheet: Imported, source: str | None, *, is_notes: bool) -> None:
        self.sheet = sheet
        self.source = source
        self.is_traced = is_notes and source is not None  # whether it can be imported again
        self.trace: Trace | None = None
        self.exists = False
        self.changed: list[str] = []  # the keys that were edited

    @cached_property
    def data(self) -> Data:
        return self.sheet.finished()

    @cached_property
    def given(self) -> str:
        """The YAML of a new sheet for it."""
        return creation.written(self.sheet.model, self.data, {}).decode()

    @property
    def is_news(self) -> bool:
        """Whether the journal has anything to learn about it."""
        return self.outcome in WRITTEN or self.trace is None or self.trace.given != self.given


class Placer:
    """Adds the files of one import to what the command saves."""

    def __init__(
        self, transaction: Transaction, placements: list[Placement], choices: Choices
    ) -> None:
        self._transaction = transaction
        self._paths = transaction.paths
        self._choices = choices
        self._folder = creation.folder_for(transaction, choices.output)
        # When two sheets share a name, a hero or a challenge gets the file name without a number.
        self.placements = sorted(
            placements, key=lambda each: each.sheet.model not in (Hero, Challenge)
        )
        self.gone: dict[Trace, Path] = {}  # the sheets whose blocks are no longer in the notes
        self.follow_ups: Sequence[FollowUp] = ()

    def place(self) -> None:
        self._find_traced_sheets()
        self._choose_other_files()
        _link_fellowships(self.placements)
        self._check_answers()
        self._check_strangers()
        new_files = {}
        for each in self.placements:
            if not each.exists and self._stays_deleted(each):
                each.outcome = "deleted"
            elif not each.exists:
                each.outcome = "new"
                new_files[each.path] = self._fresh_content(each)
            elif self._choices.replace:
                each.outcome = "replaced"
                self._overwrite(each.path, self._fresh_content(each), each.sheet)
            else:
                self._update(each)
        if self._choices.replace:
            for each in self.placements:
                if each.outcome == "new":
                    self._overwrite(each.path, new_files[each.path], each.sheet)
        elif new_files:
            self.follow_ups = creation.create(self._transaction, new_files).follow_ups

    # Finding the files

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._transaction)

    def _find_traced_sheets(self) -> None:
        by_source: dict[str, list[Placement]] = {}
        for each in self.placements:
            if each.is_traced and each.source:
                by_source.setdefault(each.source, []).append(each)
        has_output = self._choices.output is not None
        for source, blocks in by_source.items():
            traces = self._tracer.traces_of(source, real_path(self._folder), only_there=has_output)
            left = _pair_with_traces(blocks, traces)
            for each in blocks:
                if each.trace and (path := self._tracer.file_of(each.trace)):
                    each.path = path
                    each.exists = True
            # What the notes gave in another folder is left to an import into that folder.
            folders = {each.trace.folder for each in blocks if each.trace}
            for trace in left:
                is_in_use = trace.folder in folders or not folders
                if is_in_use and (path := self._tracer.file_of(trace)):
                    self.gone[trace] = path

    def _choose_other_files(self) -> None:
        """Give a file to each sheet that has none. Later sheets of a name get numbered files."""
        taken = {each.path for each in self.placements if each.exists}
        gone = {path: trace for trace, path in self.gone.items()}
        numbered: dict[Path, Iterator[Path]] = {}
        for each in self.placements:
            if each.exists:
                continue
            kind = each.sheet.model.kind
            first = self._folder / creation.file_name(each.sheet.name)
            for path in numbered.setdefault(first, _numbered_paths(first)):
                each.path = self._twin_of(path) or path
                former = gone.get(real_path(each.path))
                if real_path(each.path) not in taken and (not former or former.kind == kind):
                    break
            each.exists = self._transaction.store.exists(each.path)
            is_sought = each.is_traced and not each.exists and self._choices.output is None
            if is_sought and (namesake := self._tracer.namesake(each.sheet.name, kind, but=taken)):
                each.path = namesake
                each.exists = True
            taken.add(real_path(each.path))
            if each.exists:
                # A gone block's sheet has this name, so both the block and the sheet were renamed.
                each.trace = gone.get(real_path(each.path)) if each.is_traced else None
            if each.trace:
                self.gone.pop(each.trace, None)

    def _twin_of(self, path: Path) -> Path | None:
        """Return any file at `path`, with any suffix of a sheet."""
        twins = (self._paths.allowed(path.with_suffix(suffix)) for suffix in SUFFIXES)
        return next(filter(self._transaction.store.exists, twins), None)

    def _check_strangers(self) -> None:
        """Refuse, or ask about, the files in the way that did not come from the same notes."""
        if self._choices.replace:
            return
        strangers = [each for each in self.placements if each.exists and not each.trace]
        for each in strangers:
            if not each.is_traced:
                raise Refusal(
                    f"{self._paths.label(each.path)} exists already, so nothing was written. "
                    "Overwrite it with --replace, or choose another place with --output.",
                    "file",
                )
            self._check_can_change(each.path, each.sheet)
        if not strangers or self._choices.adopt:
            return
        files = listed(self._paths.label(each.path) for each in strangers)
        verb = "exists" if len(strangers) == 1 else "exist"
        raise Question(
            f"{files} {verb} already, and the journal does not trace that to these notes.",
            fields=[],
            typed=None,
            default=None,
            others=[
                Meaning("Adopt: take the notes' preparation, and keep what play did", adopt=True),
                Meaning("Reset every sheet of these notes, and lose what play did", replace=True),
            ],
        )

    def _check_can_change(self, path: Path, sheet: Imported) -> None:
        """Refuse a file of another kind, or one that `undo` could not restore."""
        label = self._paths.label(path)
        if not self._paths.holds_sheet(path):
            raise Refusal(
                f"An import changes only sheets inside the campaign, and {label} is outside. "
                "Move it in, or choose another place with --output.",
                "file",
            )
        self._paths.check_outside_libraries(path)
        sheets = self._transaction.sheets
        kind = sheet.model.kind
        with suppress(SheetError):  # A file that cannot be parsed has no kind to compare.
            if sheets.exists(real_path(path)):
                old_kind = sheets.reading(real_path(path), kind).model.kind
                if old_kind != kind:
                    message = f"{label} is a {old_kind}, and is not replaced by a {kind}."
                    raise Refusal(f"{message} Rename one.", "file")

    # Writing whole files

    def _stays_deleted(self, placement: Placement) -> bool:
        trace = placement.trace
        if not trace or not trace.is_deleted or self._choices.replace:
            return False
        is_wanted = _is_named(self._choices.take, placement.sheet.name)
        return trace.given == placement.given and not is_wanted

    def _fresh_content(self, placement: Placement) -> bytes:
        """Return a sheet's whole text. One that notes replace keeps its name, and hides as much."""
        if not placement.is_traced:
            return placement.given.encode()
        model = placement.sheet.model
        data = self._with_present_links(model, placement.data)
        if not placement.exists and data == placement.data:
            return placement.given.encode()
        if placement.exists:
            with suppress(SheetError):  # A file that cannot be parsed has nothing to keep.
                old = self._transaction.sheets.reading(real_path(placement.path), model.kind)
                if old.model is model and HIDDEN in data:
                    data = data | {HIDDEN: merging.still_hidden(model.detached(old.data), data)}
                own_name = old.data["name"]
                if own_name and placement.trace and own_name != placement.trace.name:
                    data = data | {"name": own_name}
        return creation.written(model, data, {})

    def _overwrite(self, path: Path, content: bytes, sheet: Imported) -> None:
        self._check_can_change(path, sheet)
        with self._transaction.sheets.naming_file(path):
            self._transaction.sheets.put(real_path(path), content)

    # Updating sheets in place

    def _update(self, placement: Placement) -> None:
        trace = placement.trace
        placement.outcome = "unchanged" if trace else "adopted"
        if trace and trace.given == placement.given:
            return
        self._check_can_change(placement.path, placement.sheet)
        path = real_path(placement.path)
        model = placement.sheet.model
        sheet = expect(self._transaction.at(path, model.kind), model)
        now = self._as_played(sheet, placement.given)
        if trace:
            last = self._as_played(sheet, trace.given)
            edits = self._merge(placement.sheet.name, sheet, last, now)
        else:
            edits = merging.adopt(sheet, now)
        if not edits:
            return
        self._transaction.sheets.edit(path, model.kind, edits)
        placement.changed = list(dict.fromkeys(entry[0] for entry, _ in edits))
        if trace:
            placement.outcome = "updated"

    def _merge(self, name: str, sheet: MistSheet, last: Data, now: Data) -> list[merging.Edit]:
        """Return a sheet's edits, and ask about each conflict that no flag has settled."""

        def notes_win(entry: Entry) -> bool:
            label = _label_of(name, sheet, entry)
            is_kept = fold(label) in map(fold, self._choices.keep)
            return _is_named(self._choices.take, label) and not is_kept

        merged = merging.merge(sheet, last, now, notes_win)
        for conflict in merged.conflicts:
            label = _label_of(name, sheet, conflict.entry)
            if not _is_named(self._choices.keep, label):
                self._transaction.ask(_question_about(label, conflict))
        return merged.edits

    def _check_answers(self) -> None:
        names = [each.sheet.name for each in self.placements if each.is_traced]
        for typed in (*self._choices.take, *self._choices.keep):
            if not any(_is_named([name], typed) for name in names):
                raise Refusal(
                    f"'{typed}' names no block of these notes. Begin with a block's whole name.",
                    "unknown",
                    names,
                )

    def _as_played(self, sheet: MistSheet, given: str) -> Data:
        """Return what a block gave, naming other sheets as play has come to name them."""
        model = type(sheet)
        data = self._with_present_links(model, read_sheet(given.encode()).data)
        match self._transaction.state.values.get("scene"):
            case {"sheet": sheet.id, "copies": dict(copies)}:
                return _with_copies(sheet, data, copies)
        return data

    def _with_present_links(self, model: type[MistSheet], data: Data) -> Data:
        """Return a block's data with the present name of each renamed sheet that it refers to."""
        sheet = model.detached(data)
        links = [name for _, name in sheet.references()] + sheet.summoned()
        companions = [bond["name"] for bond in data["relationships"]]
        for old in dict.fromkeys(map(creation.file_stem, links + companions)):
            if path := self._renamed.get(old):
                other = self._transaction.at(path)
                old_links = {link for link in links if creation.file_stem(link) == old}
                old_names = {
                    fold(name) for name in links + companions if creation.file_stem(name) == old
                }
                to = Redirection(old_links, old_names, link=path.stem, name=other.name)
                # A name that is listed twice gives the same edit twice, which must be made once.
                edits = dict(sheet.redirected(to, self._transaction.warnings.append))
                sheet = merging.edited(sheet, list(edits.items()))
        return sheet.data

    @cached_property
    def _renamed(self) -> dict[str, Path]:
        """The files of the imported heroes and challenges whose old file names find nothing."""
        known = set(self._transaction.sheets.finder.own_names)
        known |= {fold(each.path.stem) for each in self.placements}
        renamed = {}
        for trace in self._tracer.traces:
            can_be_named = trace.kind in (Hero.kind, Challenge.kind)
            if not can_be_named or creation.folded_stem(trace.name) in known:
                continue
            if path := self._tracer.file_of(trace):
                renamed[creation.file_stem(trace.name)] = path
        return renamed


def _pair_with_traces(blocks: list[Placement], traces: list[Trace]) -> list[Trace]:
    """Give each block the trace of its kind and name, and return the traces that are left.

    Among blocks of one name, those that have not changed choose first.
    """
    by_name: dict[tuple[str, str], list[Trace]] = {}
    for trace in traces:
        by_name.setdefault((trace.kind, fold(trace.name)), []).append(trace)
    for must_be_unchanged in (True, False):
        for block in blocks:
            namesakes = by_name.get((block.sheet.model.kind, fold(block.sheet.name)), [])
            if block.trace or not namesakes:
                continue
            # A copy in another folder that is unchanged does not outrank the sheet in this one.
            fitting = [trace for trace in namesakes if trace.folder == namesakes[0].folder]
            if must_be_unchanged:
                fitting = [trace for trace in fitting if trace.given == block.given]
            if fitting:
                block.trace = fitting[0]
                namesakes.remove(fitting[0])
    return [trace for namesakes in by_name.values() for trace in namesakes]


def _numbered_paths(path: Path) -> Iterator[Path]:
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def _link_fellowships(placements: list[Placement]) -> None:
    stems = {each.sheet.id: each.path.stem for each in placements if each.sheet.model is Fellowship}
    for sheet in (each.sheet for each in placements):
        if not sheet.fellowship_id:
            continue
        sheet.data["fellowship"] = stems.get(sheet.fellowship_id)
        if not sheet.data["fellowship"]:
            sheet.remark("its fellowship is not in this file. Name it under 'fellowship'.")


def _with_copies(scene: MistSheet, data: Data, copies: dict[str, str | None]) -> Data:
    """Return a running scene's data from the notes, with copies in the place of their originals."""
    listed_names = set(map(fold, scene.data["challenges"]))
    waiting: dict[str, list[str]] = {}
    for file, original in copies.items():
        if original and fold(Path(file).stem) in listed_names:
            waiting.setdefault(fold(original), []).append(Path(file).stem)
    challenges = []
    for name in data["challenges"]:
        stems = waiting.get(fold(name))
        challenges.append(stems.pop(0) if stems else name)
    return data | {"challenges": challenges}


def _label_of(name: str, sheet: MistSheet, entry: Entry) -> str:
    """Return a path such as `Eel/limits/Harm/tier`. A sentence is named only by its list."""
    holder = sheet.shape.at(entry[:-1])
    if isinstance(holder, Collection) and holder.sentences:
        entry = entry[:-1]
    return "/".join([name, *entry])


def _is_named(typed: Sequence[str], label: str) -> bool:
    """Return whether one of the typed paths is a label, or holds it."""
    return any(f"{fold(label)}/".startswith(f"{fold(each)}/") for each in typed)


def _question_about(label: str, conflict: merging.Conflict) -> Question:
    text = f"{label} changed both in the notes and on the sheet."
    if conflict.entry[0] != SECRETS:
        in_notes = _in_short(conflict.in_notes)
        text += f" The notes have {in_notes}, and the sheet has {_in_short(conflict.on_sheet)}."
    return Question(
        text,
        fields=[],
        typed=None,
        default=Meaning("Keep what the sheet has", keep=[label]),
        others=[Meaning("Take what the notes have", take=[label])],
    )


def _in_short(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, list):
        return in_words(list(map(_in_short, value)))
    if isinstance(value, dict) and "marks" in value:
        return f"{value['sign']}{value['name']}-{value['marks'][-1]}"
    if isinstance(value, dict):
        return f"its own '{name_of(value)}'"
    if isinstance(value, str):
        return f"'{shorten(value, _LONGEST_QUOTE, placeholder='…')}'"
    return str(value).lower()
