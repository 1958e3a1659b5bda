"""Adding and dropping a scene's members: the names on its sheet, and copies of templates."""

from mistroll.engine.transaction import Transaction, expect, name_on
from mistroll.errors import Refusal, UsageError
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
from mistroll.model.hiding import HIDDEN
from mistroll.names import fold, pick, slug, split_tier
from mistroll.storage.paths import real_path


class Members:
    """Edits a scene's members. `copies` maps each copy's id to any template that it replaced."""

    def __init__(self, transaction: Transaction, scene: Scene, copies: dict[str, str | None]):
        self.transaction = transaction
        self.scene = scene
        self.copies = dict(copies)
        self.draft = Draft()
        self.moved: list[str] = []
        self.hides = False  # whether the members who join are hidden from players

    def add(self, sheet: MistSheet, key: str, count: int | None = None) -> None:
        if isinstance(sheet, Scene | Fellowship):
            way_out = "It comes with its heroes" if isinstance(sheet, Fellowship) else "Start it"
            raise Refusal(f"{sheet.name} is a {sheet.kind}, and cannot join. {way_out} instead.")
        if key == "heroes":
            check_hero(sheet, count)
        if isinstance(sheet, Hero) and (self.hides or key == "allies"):
            raise UsageError(f"{sheet.name} is a hero, and --ally and --hidden are for challenges.")
        if sheet.template or count:
            for _ in range(count or 1):
                self._join(self.copy(sheet), key)
        elif all(sheet.id != each.id for each in self.stage().members):
            self._join(sheet, key)
        else:
            advice = "" if key == "heroes" else " For more, add --count."
            self.transaction.warnings.append(f"{sheet.name} is in the scene already.{advice}")

    def drop(self, typed: str) -> list[str]:
        """Remove the matching members. Return their ids, or the name where a sheet is missing."""
        now = self.draft.now(self.scene)
        gone = []
        listed = {name: key for key in MEMBERS for name in now.data[key]}
        named = {name: self._id_of(name) for name in listed}
        on_stage = self.stage()
        ids = {each.id for each in on_stage.called(typed)}
        known = {each.id: each.name for each in on_stage.members}
        is_listed = fold(typed) in map(fold, listed)
        names = [] if is_listed else [name for name in listed if named[name] in ids]
        for name in names or [pick(typed, list(listed), f"member of {now.name}")]:
            self._leave(listed[name], name)
            self.moved.append(known.get(named[name] or "", name))
            gone.append(named[name] or name)
        return gone

    def copy_templates(self) -> None:
        """Replace each template that the scene's sheet lists with a numbered copy."""
        for _, hero in loading.members(self.transaction, self.scene, "heroes", Hero):
            check_hero(hero, None)
        for key in ("challenges", "allies"):
            for name, sheet in loading.members(self.transaction, self.scene, key, MistSheet):
                if sheet.template:
                    self.draft.remove_name(self.scene, (key,), name, f"{name} comes as copies")
                    self._join(self.copy(sheet, replaces=name), key)

    def remove_copies(self) -> None:
        """Delete the copies and list their templates again, so that the scene can be replayed."""
        transaction = self.transaction
        paths = self.transaction.paths
        now = self.scene
        files = [
            e for e in self.copies if transaction.has(e) and paths.holds_sheet(paths.path_of(e))
        ]
        kept = reasons_to_keep(transaction, now.id, files)
        for sheet_id, reason in kept.items():
            transaction.warnings.append(
                f"{paths.label(paths.path_of(sheet_id))} is kept: {reason}."
            )
        copies = {each: template for each, template in self.copies.items() if each not in kept}
        names = {self._id_of(name): (key, name) for key in MEMBERS for name in now.data[key]}
        if now.id not in copies:
            for sheet_id, template in copies.items():
                key, name = names.get(sheet_id, ("challenges", ""))
                if name:
                    self._leave(key, name)
                if template:
                    self.draft.add_name(now, (key,), template, f"{template} is back")
        for sheet_id in files:
            if sheet_id not in kept:
                transaction.sheets.put(paths.path_of(sheet_id), None)

    def copy(self, original: MistSheet, replaces: str | None = None) -> MistSheet:
        sheet = numbered_copy(self.transaction, original)
        self.copies[sheet.id] = replaces
        return sheet

    def stage(self) -> Stage:
        now = loading.with_members(self.transaction, self.draft.now(self.scene))
        return now._replace(heroes=tuple(map(self.draft.now, now.heroes)))

    def _join(self, sheet: MistSheet, key: str) -> None:
        name = name_on(self.transaction, self.scene.id, sheet)
        self.draft.add_name(self.scene, (key,), name, f"{sheet.name} joins")
        self.moved.append(sheet.name)
        if self.hides and not self.draft.at(self.scene, (HIDDEN, name)):
            self.draft.add_name(self.scene, (HIDDEN,), name, f"{name}: hidden from players")

    def _leave(self, key: str, name: str) -> None:
        for holder in (key, HIDDEN):
            self.draft.set(self.scene, (holder, name), None, f"{name} leaves")

    def _id_of(self, name: str) -> str | None:
        path = self.transaction.link_of(name, self.scene.id)
        return self.transaction.paths.id_of(path) if path else None


def check_hero(sheet: MistSheet, count: int | None) -> None:
    if count:
        raise UsageError(f"{sheet.name} is a hero, and --count is for challenges. Leave it out.")
    playable(expect(sheet, Hero))


def numbered_copy(transaction: Transaction, original: MistSheet) -> MistSheet:
    """Create and return a copy of a sheet, with a drawn name or else the next number."""
    draws = TemplateDraws(transaction)
    taken = transaction.sheets.finder.own_names
    if name := draws.name(original, creation.folded_stem, taken):
        file = creation.file_name(name)
    else:
        stem = slug(original.origin.stem)
        others = map(split_tier, taken)
        number = 1 + max((n or 0 for other, n in others if other == fold(stem)), default=0)
        name = f"{original.name} {number}"
        file = f"{stem}-{number}.yaml"
    path = real_path(creation.folder_for(transaction, None) / file)
    content = creation.copied(transaction, original, name, Filling(), draws)
    transaction.sheets.put(path, content)
    return expect(transaction.at(path, original.kind), MistSheet)
