"""`rename` and `delete`, which also change everything that refers to the sheet."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mistroll.engine.links import name_on
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.features.sheets.creation import file_name
from mistroll.features.sheets.results import Deleted, Named, Renamed
from mistroll.model.draft import Draft
from mistroll.model.hiding import HIDDEN
from mistroll.model.results import Result
from mistroll.model.sheet import Redirection, Sheet
from mistroll.model.state import FORMERLY, State, StateChanges
from mistroll.names import fold, tidy
from mistroll.phrases import in_words
from mistroll.storage.commit import mode_of
from mistroll.storage.finder import sheet_files
from mistroll.storage.paths import SUFFIXES, real_path

# The keys under which a pending Threat or a roll that can be pushed holds the names of sheets.
_NAMING = ("hero", "challenge", "challenges", "source", "opposing")

# The file that each name on a sheet led to before the command.
Links = dict[str, Path | None]


def rename(transaction: Transaction, typed: str, name: str) -> Result[Renamed]:
    path = _own_file(transaction, typed)
    name = tidy(name)
    sheets = transaction.sheets
    if not fold(name):
        raise UsageError("The new name is empty. Give a name with a letter or a digit.")
    old = _named(transaction.at(path))
    draft = Draft()
    target = real_path(path.with_name(file_name(name)).with_suffix(path.suffix))
    _check_target(transaction, path, target)
    referrers = list(_referrers(transaction, path))
    hiders = {other.id: _entries_hiding(transaction, other, old["file"]) for other, _ in referrers}
    if target != path:
        sheets.put(target, sheets.content(path), mode_of(path))
        sheets.put(path, None)
    sheet = _editable(transaction.at(target))
    draft.set(sheet, ("name",), name, f"now named {name}")
    new = _named(draft.now(sheet))
    rewritten = dict[str, str | None]()
    for other, links in referrers:
        if other.id == old["file"]:
            other = sheet
        _check_other_links(transaction, other, links, path)
        rewritten |= _redirect(transaction, draft, other, links, old, new=sheet)
        _keep_hidden(transaction, draft, other, hiders.get(other.id, {}), sheet)
    state = state_after_renaming(transaction.state, old, new, rewritten)
    facts: Renamed = {"old": old, "new": new}
    is_unchanged = not draft.changes and target == path
    return Result(facts, changes=draft.changes, state=state, read_only=is_unchanged)


def delete(transaction: Transaction, typed: str, *, force: bool) -> Result[Deleted]:
    path = _own_file(transaction, typed)
    draft = Draft()
    origin = transaction.sheets.finder.origin(path)
    old = Named(name=path.stem, handle=origin.handle, file=origin.id)
    with suppress(Refusal):  # A broken sheet can be deleted too.
        old = _named(transaction.at(path))
    is_path = real_path(transaction.paths.here / os.path.expanduser(typed)) == path
    if not is_path and fold(typed) not in map(fold, (path.stem, path.name, old["name"])):
        raise Refusal(
            f"'{typed}' is not a whole name, which delete needs. For {old['name']}, type "
            f"'{old['handle']}'.",
            "unknown",
            [old["handle"]],
        )
    _check_not_running(transaction, old)
    users = ["the defaults" for ids in transaction.default_ids.values() if old["file"] in ids]
    rewritten: dict[str, str | None] = {}
    for other, links in _referrers(transaction, path):
        if other.id != old["file"]:
            rewritten |= _redirect(transaction, draft, other, links, old, new=None)
            was_edited = draft.now(other) is not other
            if path in links.values() or was_edited:
                users.append(other.name)
    if users and not force:
        raise Refusal(
            f"{old['name']} is named by {in_words(users)}, so nothing was deleted. "
            "Add --force to remove those references too.",
            "conflict",
        )
    state = state_after_renaming(transaction.state, old, new=None, rewritten=rewritten)
    transaction.sheets.put(path, None)
    facts: Deleted = {"old": old}
    notes = ["'mistroll undo' brings it back."]
    return Result(facts, changes=draft.changes, state=state, notes=notes)


def _entries_hiding(transaction: Transaction, holder: Sheet, file: str) -> dict[str, list[str]]:
    """Return the entries under `hidden` that hide a sheet, each with what else it hides."""
    if not holder.data.get(HIDDEN):
        return {}
    hidden = transaction.hidden_list(holder, {})
    return hidden.split(lambda each: each.thing.file == file and not each.thing.name)


def _keep_hidden(
    transaction: Transaction, draft: Draft, holder: Sheet, entries: dict[str, list[str]], new: Sheet
) -> None:
    """Hide a renamed sheet by its new name, however the old entries found it."""
    if not entries:
        return
    name = draft.now(new).name
    link = name_on(transaction, holder.id, new)
    redirected = draft.now(holder)
    for entry, others in entries.items():
        is_stale = redirected.at((HIDDEN, entry)) and not others
        if is_stale and fold(entry) not in (fold(name), fold(link)):
            draft.set(holder, (HIDDEN, entry), None, f"{HIDDEN}: {entry} → {name}")
    if not redirected.at((HIDDEN, name)):
        draft.set(holder, (HIDDEN, link), [link], f"{HIDDEN}: {name}")


def _own_file(transaction: Transaction, typed: str) -> Path:
    """Return a sheet's file, and refuse one that `undo` could not put back."""
    path = transaction.find(typed)
    paths = transaction.paths
    paths.check_outside_libraries(path)
    own_files = transaction.sheets.finder.own
    is_linked = any(file.is_symlink() and real_path(file) == path for file in own_files)
    if path.is_relative_to(paths.examples):
        raise Refusal(f"{path.stem} is a bundled example. Name a sheet of your own.", "file")
    if is_linked or path == paths.marker or not paths.holds_sheet(path):
        raise Refusal(
            f"{paths.label(path)} is linked to, or is no sheet of this campaign. "
            "Move or delete that file yourself.",
            "file",
        )
    return path


def _check_target(transaction: Transaction, path: Path, target: Path) -> None:
    """Refuse to move `path` to a name that another sheet's file has, in any folder."""
    sheets = transaction.sheets
    twins = [target.with_suffix(suffix) for suffix in SUFFIXES]
    namesakes = sheets.finder.own_names.get(fold(target.stem), ())
    for other in (*namesakes, *twins):
        if sheets.exists(other) and real_path(other) != path:
            label = transaction.paths.label(other)
            raise Refusal(f"{label} exists already. Choose another name.", "file")


def _check_other_links(transaction: Transaction, sheet: Sheet, links: Links, renamed: Path) -> None:
    """Refuse a new name that changes where a sheet's links to other sheets lead."""
    for written, was in links.items():
        if was not in (renamed, None) and transaction.link_of(written, sheet.id) != was:
            raise Refusal(
                f"{sheet.name} names '{written}', which would no longer find its sheet. "
                "Choose another name."
            )


def _check_not_running(transaction: Transaction, sheet: Named) -> None:
    if _running_scene(transaction)["sheet"] != sheet["file"]:
        return
    in_camp = transaction.state.values.get("camp")
    ending = FollowUp("camp end" if in_camp else "scene end")
    raise Refusal(f"{sheet['name']} is still running. End it first:", follow_ups=[ending])


def _referrers(transaction: Transaction, path: Path) -> Iterator[tuple[Sheet, Links]]:
    """Yield each sheet that may refer to `path`, whichever folder the command is run in."""
    paths = transaction.paths
    finder = transaction.sheets.finder
    scene = _running_scene(transaction)
    files = list(finder.own)
    files += sheet_files(paths.root, deep=False)
    files += sheet_files(path.parent, deep=False)
    scene_file = paths.path_of(scene["sheet"])
    if os.path.isfile(scene_file):
        files.append(scene_file)
    for file in finder.sheets_among(dict.fromkeys(map(real_path, files))):
        if paths.in_library(file) or (file != path and file.is_relative_to(paths.examples)):
            continue
        try:
            sheet = _editable(transaction.at(file))
        except Refusal:
            transaction.warnings.append(f"{paths.label(file)} is broken, so it was not checked.")
            continue
        names = [name for _, name in sheet.references()] + sheet.summoned()
        if sheet.id == scene["sheet"]:
            names += [template for template in scene["copies"].values() if template]
        yield sheet, {name: transaction.link_of(name, sheet.id) for name in names}


def _redirect(
    transaction: Transaction,
    draft: Draft,
    sheet: Sheet,
    links: Links,
    old: Named,
    new: Sheet | None,
) -> dict[str, str | None]:
    """Edit one sheet's references. Return the new text for what the state quotes of the sheet."""
    path = transaction.paths.path_of(old["file"])
    old_links = {name for name, found in links.items() if found == path}
    old_names = {fold(old["name"]), fold(path.stem)}
    if new:
        link = name_on(transaction, sheet.id, new)
        redirection = Redirection(old_links, old_names, link=link, name=draft.now(new).name)
        told = f"{old['name']} → {redirection.name}"
    else:
        redirection = Redirection(old_links, old_names, link=None, name=None)
        told = f"{old['name']} is removed"
    rewritten: dict[str, str | None] = {}
    if sheet.id == _running_scene(transaction)["sheet"]:
        rewritten = dict.fromkeys(old_links, redirection.link)
    for entry, value in sheet.redirected(redirection, transaction.warnings.append):
        draft.set(sheet, entry, value, f"{entry[0]}: {told}")
        if "consequences" in entry[:-1]:
            rewritten[entry[-1]] = value[0]
    return rewritten


def state_after_renaming(
    state: State, old: Named, new: Named | None, rewritten: Mapping[str, str | None]
) -> StateChanges:
    """Return the changes to the state after `old` is renamed to `new`, or deleted (None).

    `rewritten` maps each changed Consequence, or name of a scene's template, to its new text.
    """

    def is_gone(value: Any) -> bool:
        if new:
            return False
        if isinstance(value, dict):
            value = value.get("sheet")
        return bool(value == old["file"])

    def updated(value: Any, key: str = "") -> Any:
        """Return a value that is stored under `key`, with the sheet replaced or removed in it."""
        if isinstance(value, list):
            return [updated(each, key) for each in value if not is_gone(each)]
        if isinstance(value, dict):
            kept = {}
            for name, each in value.items():
                if not is_gone(name):
                    inner_key = key if key in ("opposing", "copies") else name
                    kept[updated(name)] = updated(each, inner_key)
            return kept
        if key in ("consequences", "copies"):
            return rewritten.get(value, value)
        if new and key in _NAMING and value == old["name"]:
            return new["name"]
        if new and key == "handle" and value == old["handle"]:
            return new["handle"]
        if value == old["file"]:
            return new["file"] if new else None
        return value

    # The file as a whole part of a key: "wren.yaml" in "verse:wren.yaml".
    in_key = re.compile(rf"(?<=:){re.escape(old['file'])}(?=:|$)")
    changes: dict[str, Any] = {}
    for key, value in state.values.items():
        now = value if key.startswith(FORMERLY) else updated(value)
        if in_key.search(key):
            changes[key] = None
            if new:
                new_key = new["file"].join(in_key.split(key))
                changes[new_key] = now
        elif now != value:
            changes.setdefault(key, now)
    if new and new["file"] != old["file"]:
        changes[FORMERLY + new["file"]] = state.ids_of(old["file"])
    return changes


def _running_scene(transaction: Transaction) -> dict[str, Any]:
    """Return the stored state of the running scene, or that of an empty scene."""
    match transaction.state.values.get("scene"):
        case {"sheet": sheet, "copies": dict(copies)}:
            return {"sheet": sheet, "copies": copies}
    return {"sheet": "", "copies": {}}


def _named(sheet: Sheet) -> Named:
    return {"name": sheet.name, "handle": sheet.handle, "file": sheet.id}


def _editable(sheet: Sheet) -> Sheet:
    """Return a sheet whose changes are saved even if the sheet is a template."""
    return sheet.changed(("template",), False)
