"""Adding and dropping a scene's members: the names on its sheet, and copies of templates."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from mistroll.engine.links import name_on
from mistroll.engine.transaction import Transaction, expect
from mistroll.errors import Refusal, Slip, UsageError
from mistroll.features.sheets import creation
from mistroll.features.sheets.filling import Filling
from mistroll.features.tables.drawing import TemplateDraws
from mistroll.games.mist.common import loading
from mistroll.games.mist.common.stage import Stage
from mistroll.games.mist.scene.history import reasons_to_keep
from mistroll.games.mist.sheets.keys import MEMBERS
from mistroll.games.mist.sheets.kinds import Fellowship, Hero, Scene
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.draft import Draft, playable
from mistroll.model.hiding import HIDDEN, Secrets
from mistroll.names import fold, pick, slug, split_tier
from mistroll.storage.paths import real_path


class Members:
    """Edits a scene's members. `copies` maps each copy's id to any name that it replaced."""

    def __init__(self, transaction: Transaction, scene: Scene, copies: dict[str, str | None]):
        self.transaction = transaction
        self.scene = scene
        self.copies = dict(copies)
        self.draft = Draft()
        self.moved: list[str] = []
        self.slips: list[Slip] = []
        self.hides = False  # whether the members who join are hidden from players

    def add(self, sheet: MistSheet, key: str, count: int | None = None) -> None:
        """Add a sheet, or copies of it, to the scene's list `key`."""
        if isinstance(sheet, Scene | Fellowship):
            way_out = "It comes with its heroes" if isinstance(sheet, Fellowship) else "Start it"
            raise Refusal(f"{sheet.name} is a {sheet.kind}, and cannot join. {way_out} instead.")
        if key == "heroes":
            _check_hero(sheet, count)
        if isinstance(sheet, Hero) and (self.hides or key == "allies"):
            raise UsageError(f"{sheet.name} is a hero, and --ally and --hidden are for challenges.")
        if sheet.template or count:
            for _ in range(count or 1):
                self._join(self.copy(sheet), key, hides=self.hides)
            return
        members = self.stage().members
        if all(sheet.id != each.id for each in members):
            if any(self._is_a_copy(each, of=sheet) for each in members):
                question = f"The scene has copies of {sheet.name}. Should the original join them?"
                self.slips.append(Slip(question, {"count": 1}))
            self._join(sheet, key, hides=self.hides)
        else:
            warning = f"{sheet.name} is in the scene already."
            if key != "heroes":
                warning += " For more, add --count."
            self.transaction.warnings.append(warning)

    def add_all(self, joining: Sequence[tuple[MistSheet, str]], count: int | None) -> None:
        """Add each sheet to the list named beside it. A challenge named twice comes as copies."""
        times_named = Counter(sheet.id for sheet, key in joining if key != "heroes")
        for sheet, key in joining:
            if count is None and key != "heroes" and times_named[sheet.id] > 1:
                self.add(sheet, key, count=1)
            else:
                self.add(sheet, key, count)

    def drop(self, typed: str) -> list[str]:
        """Remove the matching members. Return their ids, or the name where a sheet is missing."""
        now = self.draft.now(self.scene)
        key_of = {name: key for key in MEMBERS for name in now.data[key]}
        id_of = {name: self._id_of(name) for name in key_of}
        stage = self.stage()
        matching_ids = {sheet.id for sheet in stage.called(typed)}
        names = [name for name in key_of if id_of[name] in matching_ids]
        is_listed = fold(typed) in map(fold, key_of)
        if is_listed or not names:
            names = [pick(typed, list(key_of), f"member of {now.name}")]
        sheet_names = {sheet.id: sheet.name for sheet in stage.members}
        gone = []
        for name in names:
            self._name_whole_if_hidden(name)
            self.draft.set(self.scene, (key_of[name], name), None, f"{name} leaves")
            sheet_id = id_of[name] or ""
            self.moved.append(sheet_names.get(sheet_id, name))
            gone.append(sheet_id or name)
        return gone

    def copy_listed(self) -> None:
        """Put numbered copies in the place of templates, and of challenges listed several times."""
        for _, hero in loading.members(self.transaction, self.scene, "heroes", Hero):
            _check_hero(hero, count=None)
        listed = [
            (key, name, sheet)
            for key in ("challenges", "allies")
            for name, sheet in loading.members(self.transaction, self.scene, key, MistSheet)
        ]
        times_listed = Counter(sheet.id for _, _, sheet in listed)
        hidden = Secrets(self.transaction.hidden_by({self.scene.id: self.scene})).files
        for key, name, sheet in listed:
            if sheet.template or times_listed[sheet.id] > 1:
                self.draft.remove_name(self.scene, (key,), name, f"{name} comes as copies")
                copy = self.copy(sheet, replaces=name)
                # A template's name hides the copies that are called by it and a number.
                is_numbered = fold(split_tier(copy.origin.stem)[0]) == fold(name)
                is_covered = is_numbered and bool(self.scene.at((HIDDEN, name)))
                self._join(copy, key, hides=sheet.id in hidden and not is_covered)

    def remove_copies(self) -> None:
        """Delete the copies and list their originals again, so that the scene can be replayed."""
        transaction = self.transaction
        paths = transaction.paths
        existing = [
            sheet_id
            for sheet_id in self.copies
            if transaction.has(sheet_id) and paths.holds_sheet(paths.path_of(sheet_id))
        ]
        kept = reasons_to_keep(transaction, self.scene.id, existing)
        for sheet_id, reason in kept.items():
            label = paths.label(paths.path_of(sheet_id))
            transaction.warnings.append(f"{label} is kept: {reason}.")
        self._unlist_copies([sheet_id for sheet_id in self.copies if sheet_id not in kept])
        for sheet_id in existing:
            if sheet_id not in kept:
                transaction.sheets.put(paths.path_of(sheet_id), None)

    def copy(self, original: MistSheet, replaces: str | None = None) -> MistSheet:
        sheet = numbered_copy(self.transaction, original)
        self.copies[sheet.id] = replaces
        return sheet

    def stage(self) -> Stage:
        now = loading.with_members(self.transaction, self.draft.now(self.scene))
        return now._replace(heroes=tuple(map(self.draft.now, now.heroes)))

    def _is_a_copy(self, sheet: MistSheet, *, of: MistSheet) -> bool:
        unnumbered, _ = split_tier(sheet.origin.stem)
        return sheet.id in self.copies and unnumbered == slug(of.origin.stem)

    def _unlist_copies(self, copies: list[str]) -> None:
        """Take the copies off the scene's sheet, and put back the names that they replaced."""
        places = {}
        for key in MEMBERS:
            for name in self.scene.data[key]:
                places[self._id_of(name)] = (key, name)
        if self.scene.id in copies:
            return  # The scene's own sheet is a copy, and is deleted.
        for sheet_id in copies:
            key, name = places.get(sheet_id, ("challenges", ""))
            if name:
                self.draft.set(self.scene, (key, name), None, f"{name} leaves")
            # A copy that was dropped is still under `hidden`.
            name = name or Path(sheet_id).stem
            self.draft.set(self.scene, (HIDDEN, name), None, f"{name} leaves")
            if original := self.copies[sheet_id]:
                self.draft.add_name(self.scene, (key,), original, f"{original} is back")

    def _join(self, sheet: MistSheet, key: str, *, hides: bool) -> None:
        name = name_on(self.transaction, self.scene.id, sheet)
        self.draft.add_name(self.scene, (key,), name, f"{sheet.name} joins")
        self.moved.append(sheet.name)
        if hides and not self.draft.at(self.scene, (HIDDEN, name)):
            self.draft.add_name(self.scene, (HIDDEN,), name, f"{name}: hidden from players")

    def _name_whole_if_hidden(self, name: str) -> None:
        """Keep a member hidden after it leaves, when a part of its name would no longer find it."""
        hidden = self.transaction.hidden_list(self.draft.now(self.scene), {})
        unnumbered, _ = split_tier(name)
        for entry, others in hidden.split(lambda each: each.written == name).items():
            whole_names = [name]
            is_a_template = fold(entry) == fold(unnumbered) and fold(entry) != fold(name)
            if not is_a_template:
                self.draft.set(self.scene, (HIDDEN, entry), None, f"{entry}: named in full")
                whole_names += others
            for whole in whole_names:
                self.draft.set(
                    self.scene, (HIDDEN, whole), [whole], f"{whole}: hidden from players"
                )

    def _id_of(self, name: str) -> str | None:
        path = self.transaction.link_of(name, self.scene.id)
        return self.transaction.paths.id_of(path) if path else None


def numbered_copy(transaction: Transaction, original: MistSheet) -> MistSheet:
    """Create and return a copy of a sheet, with a drawn name or else the next number."""
    draws = TemplateDraws(transaction)
    taken = transaction.sheets.finder.own_names
    if name := draws.name(original, creation.folded_stem, taken):
        file = creation.file_name(name)
    else:
        stem = slug(original.origin.stem)
        number = _next_number(fold(stem), taken)
        name = f"{original.name} {number}"
        file = f"{stem}-{number}.yaml"
    path = real_path(creation.folder_for(transaction, None) / file)
    content = creation.copied(transaction, original, name, Filling(), draws)
    transaction.sheets.put(path, content)
    return expect(transaction.at(path, original.kind), MistSheet)


def _next_number(stem: str, taken: Iterable[str]) -> int:
    """Return one more than the highest number that follows `stem` in a taken name."""
    highest = 0
    for name, number in map(split_tier, taken):
        if name == stem and number:
            highest = max(highest, number)
    return highest + 1


def _check_hero(sheet: MistSheet, count: int | None) -> None:
    if count:
        raise UsageError(f"{sheet.name} is a hero, and --count is for challenges. Leave it out.")
    playable(expect(sheet, Hero))
