"""Works out what is hidden now, from the sheets and from what the journal has recorded.

The sheets alone are not enough: a hidden foe stays hidden when it is renamed, tidied away or
broken, and release 1.2 took a dropped foe off the scene's hidden names.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.games.mist.common.loading import load
from mistroll.games.mist.common.stage import Stage
from mistroll.model.hiding import HIDDEN, Hidden, Secrets, with_unnumbered_names
from mistroll.model.sheet import Sheet
from mistroll.names import fits, fold, split_tier
from mistroll.storage import records
from mistroll.storage.paths import real_path
from mistroll.yamledit.text import SheetError

# A line of the journal has one of these if it lists or edits secrets, has a board, or is a rename.
_SIGNS_OF_HISTORY = (b'"hidden', b'"spotlight"', b'"rename"')


def secrets_now(transaction: Transaction) -> Secrets:
    """Return everything that is hidden and has not been revealed since."""
    if transaction.context.audience:
        return transaction.context.audience.secrets
    with transaction.browsing():
        holders = {sheet.id: sheet for sheet in _sheets_that_hide(transaction)}
        stage = None
        with suppress(Refusal):
            stage = load(transaction)
        on_stage = (stage.scene, *stage.members) if stage else ()
        holders |= {sheet.id: sheet for sheet in on_stage}
        listed = transaction.hidden_by(holders)
        if not listed and not transaction.records.summary.has_secrets:
            return Secrets()
        history = _history(transaction)
        still_listed = {(each.holder, _identity(each)) for each in listed}
        others = [e for e in history.things if (e.holder, _identity(e)) not in still_listed]
        history.reveal(each for each in others if _is_unlisted(transaction, history, each))
        if stage:
            history.look_at(stage, Secrets(listed))
    scene_id = stage.scene.id if stage else ""
    # A scene that is not running does not hide a sheet that players have met.
    things = history.things | {
        each
        for each in listed
        if each.name or each.holder == scene_id or fold(each.sheet) not in history.met
    }
    known = Secrets(things)
    in_view = [sheet.name for sheet in on_stage if not known.hides_sheet(sheet.name)]
    return Secrets(with_unnumbered_names(things, in_view), history.seen_until)


class _History:
    """The things that the journal's lines have hidden, without those that they have revealed."""

    def __init__(self) -> None:
        self.things: set[Hidden] = set()
        self.met: set[str] = set()  # the folded names of the sheets that were last seen in view
        self.dropped: set[str] = set()  # those of the sheets that `scene drop` took out
        self.seen_until: dict[str, int] = {}
        self._previous_names: set[str] = set()

    def depends_on(self, content: bytes) -> bool:
        """Return whether the next line can matter. Any line does if the last one had secrets."""
        return bool(self._previous_names) or any(sign in content for sign in _SIGNS_OF_HISTORY)

    def read(self, number: int, report: dict[str, Any]) -> None:
        listed = _listed_in(report)
        names = set(map(fold, report.get("hidden_names", ())))
        command = report["command"]
        edits = [change for change in report["changes"] if change["entry"][0] == HIDDEN]
        # Only `mark` reveals, and not by resetting a sheet.
        reveals = command == "mark" and not any(e["text"].endswith(": reset") for e in edits)
        for change in edits:
            if reveals and (removed := _removed_by(change)):
                self.reveal(self._unlisted_by(change))
                self._reveal_bare(removed | (self._previous_names - names))
        if command == "rename":
            self._follow_rename(report["old"]["file"], report["new"])
        if "spotlight" in report:
            self._read_board(number, report, listed)
        # An unnumbered name is worked out afresh, since it depends on who is in view.
        recorded = [each for each in listed.things if each.holder or not each.file]
        self.things.update(recorded)
        if not reveals:
            for change in edits:
                self._keep_hidden(self._unlisted_by(change))
        self.met -= {fold(each.sheet) for each in recorded if not each.name}
        if report["system"]:
            self._previous_names = names

    def reveal(self, revealed: Iterable[Hidden]) -> None:
        """Forget some things, also under the other names that their sheets have had."""
        keys = set(map(_identity, revealed))
        self.things = {each for each in self.things if _identity(each) not in keys}

    def look_at(self, stage: Stage, listed: Secrets) -> None:
        """Reveal what is in the running scene, and is not hidden there."""
        in_play = (stage.scene, *stage.foes, *stage.allies)
        here = Secrets(
            each for each in (*listed.things, *self.things) if each.holder == stage.scene.id
        )
        for sheet in in_play:
            if sheet.id not in here.files and not here.hides_sheet(sheet.name):
                self._meet(sheet.name, sheet.origin.stem)
                held = sheet.hideable_names()
                self._reveal_bare(name for name in held if not listed.hides(sheet.name, name))

    def _unlisted_by(self, change: dict[str, Any]) -> set[Hidden]:
        removed = _removed_by(change)
        held = (each for each in self.things if each.holder == change["file"])
        return {each for each in held if fold(each.entry) in removed}

    def _keep_hidden(self, things: set[Hidden]) -> None:
        """Keep things hidden whose entry a command removed, which must not pass for a reveal."""
        self.things -= things
        self.things |= {each._replace(holder="", entry="") for each in things}

    def _read_board(self, number: int, report: dict[str, Any], listed: Secrets) -> None:
        members = [*report["challenges"], *report.get("allies", ())]
        for member in members:
            if not listed.hides_sheet(member["name"]):
                self._meet(member["name"], member["handle"])
        leaving = []
        if report["command"].endswith(" end"):
            leaving = [member["name"] for member in members]
        elif report["command"] == "scene drop":
            leaving = report["members"]
            self.dropped.update(map(fold, leaving))
        for name in map(fold, leaving):
            if name in self.met and not listed.hides_sheet(name):
                self.seen_until[name] = number

    def _meet(self, name: str, stem: str) -> None:
        self.met.add(fold(name))
        self.reveal(each for each in self.things if not each.name and each.sheet == name)
        self._reveal_bare([name, stem, split_tier(name)[0], split_tier(stem)[0]])

    def _reveal_bare(self, names: Iterable[str]) -> None:
        """Forget names that release 1.2 listed, which do not say what they belong to."""
        folded = set(map(fold, names))
        self.things = {
            each for each in self.things if each.file or fold(each.name or each.sheet) not in folded
        }

    def _follow_rename(self, old_file: str, new: dict[str, str]) -> None:
        renamed = set()
        for thing in self.things:
            if thing.holder == old_file:
                thing = thing._replace(holder=new["file"])
            if thing.file == old_file:
                thing = thing._replace(file=new["file"])
                renamed.add(thing._replace(sheet=new["name"]))
            renamed.add(thing)
        self.things = renamed


# The history of the latest journal, since every seat needs it for every request.
_latest_history: dict[tuple[object, ...], _History] = {}


def _history(transaction: Transaction) -> _History:
    """Return a history that the caller may change."""
    stored = transaction.records
    version = (transaction.paths.journal, stored.journal.size, *stored.summary.heads)
    history = _latest_history.get(version)
    if history is None:
        history = _read_history(transaction)
        _latest_history.clear()
        _latest_history[version] = history
    return deepcopy(history)


def _read_history(transaction: Transaction) -> _History:
    history = _History()
    for line in records.oldest_first(transaction.records, lambda *damage: None, history.depends_on):
        # A damaged line is reported by the commands that show the journal.
        with suppress(KeyError, TypeError, ValueError, AttributeError, IndexError):
            history.read(line.number, line.record["report"])
    return history


def _listed_in(report: dict[str, Any]) -> Secrets:
    """Return a line's secrets. Release 1.2 did not resolve a part of a member's name."""
    listed = Secrets.of(report)
    if "hidden_things" in report or report["command"] not in ("scene start", "scene add"):
        return listed
    members = [each["name"] for each in (*report["challenges"], *report.get("allies", ()))]
    things = list(listed.things)
    for entry in report.get("hidden_names", ()):
        fitting = fits(entry, members)
        if not any(map(listed.hides_sheet, fitting)):
            things += [Hidden("", name) for name in fitting]
    return Secrets(things)


def _removed_by(change: dict[str, Any]) -> set[str]:
    """Return the folded names that a change took off a `hidden` key."""
    return set(map(fold, change["before"] or ())) - set(map(fold, change["after"] or ()))


def _identity(thing: Hidden) -> tuple[str, str]:
    return thing.file or fold(thing.sheet), fold(thing.name)


def _is_unlisted(transaction: Transaction, history: _History, thing: Hidden) -> bool:
    """Return whether a thing's name was taken off its `hidden` key by hand, to reveal it."""
    if not thing.holder:
        return False
    try:
        holder = transaction.recall(thing.holder)
    except Refusal:
        return False
    if HIDDEN not in holder.data or holder.at((HIDDEN, thing.entry)):
        return False
    if thing.name:
        owner = transaction.hidden_list(holder, {})
        return thing.file != holder.id or any(each.thing.name == thing.name for each in owner.own)
    if fold(thing.sheet) in history.dropped:
        return transaction.has(thing.file)
    return any(each.file == thing.file for each in transaction.hidden_list(holder, {}).members)


def _sheets_that_hide(transaction: Transaction) -> Iterator[Sheet]:
    """Yield the campaign's sheets that may have a `hidden` key, without parsing the others."""
    for path in map(real_path, transaction.sheets.finder.own):
        with suppress(Refusal, SheetError, OSError):
            # In UTF-16, every other byte of a plain letter is zero.
            content = transaction.sheets.content(path).replace(b"\0", b"")
            if HIDDEN.encode() in content.lower():
                yield transaction.at(path)
