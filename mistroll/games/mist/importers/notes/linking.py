"""Links the challenges and heroes that a scene lists to their sheets."""

from collections.abc import Container, Sequence

from mistroll.features.sheets.creation import file_stem, folded_stem
from mistroll.games.mist.importers.common.imported import Imported
from mistroll.games.mist.reading.cast import singulars
from mistroll.games.mist.sheets.kinds import Challenge, Hero
from mistroll.names import fold, words
from mistroll.phrases import listed


def link_scenes(sheets: Sequence[Imported], known_stems: Container[str]) -> list[str]:
    """Put its file's name in place of each listed name. Return a message for each with no file.

    `known_stems` has the folded file names of the sheets that exist already.
    """
    foes = SheetNames([sheet.name for sheet in sheets if sheet.model is Challenge])
    heroes = SheetNames([sheet.name for sheet in sheets if sheet.model is Hero])
    unlinked = []
    for scene in sheets:
        if scene.data.get("heroes"):
            _link_heroes(scene, heroes, known_stems)
        names = scene.data.get("challenges", [])
        links = {name: _link(scene, name, foes, known_stems) for name in dict.fromkeys(names)}
        names[:] = [links[name] or name for name in names]
        for name, link in links.items():
            if not link:
                unlinked.append(f"{scene.name}: '{name}' fits no sheet. Write its stat block.")
    return unlinked


def _link_heroes(scene: Imported, heroes: "SheetNames", known_stems: Container[str]) -> None:
    """Link a scene's heroes. Words that name no one hero, such as `everyone`, go to its notes."""
    links = []
    for name in scene.data["heroes"]:
        fitting = heroes.named(name)
        if not fitting and folded_stem(name) in known_stems:
            fitting = [name]
        fitting = fitting or heroes.partly_named(name)
        if len(fitting) == 1:
            links.append(file_stem(fitting[0]))
        else:
            scene.keep("Heroes", name)
            scene.remark(f"'{name}' is not the name of one hero, and is in the notes.")
    scene.data["heroes"] = list(dict.fromkeys(links))


def _link(
    scene: Imported, name: str, foes: "SheetNames", known_stems: Container[str]
) -> str | None:
    fitting = foes.named(name)
    if not fitting:
        for form in singulars(fold(name)):
            if folded_stem(form) in known_stems:
                return file_stem(form)
        fitting = foes.partly_named(name)
        if len(fitting) > 1:
            scene.remark(f"'{name}' could be {listed(fitting, 'or')}. Write the whole name.")
            return name
    if len(fitting) > 1:
        scene.remark(f"'{name}' fits several challenges, and the first is used. Rename the others.")
    return file_stem(fitting[0]) if fitting else None


class SheetNames:
    """The names of some imported sheets, by their whole names and by runs of their words."""

    def __init__(self, names: list[str]) -> None:
        self._whole: dict[str, list[str]] = {}
        self._partial: dict[str, list[str]] = {}
        for name in names:
            said = name_key(name).split()
            self._whole.setdefault(" ".join(said), []).append(name)
            starts = {" ".join(said[:end]) for end in range(1, len(said))}
            ends = {" ".join(said[start:]) for start in range(1, len(said))}
            for part in starts | ends:
                self._partial.setdefault(part, []).append(name)

    def named(self, name: str) -> list[str]:
        return _look_up(self._whole, name)

    def partly_named(self, name: str) -> list[str]:
        """Return the names that start or end with a name, as `Old Anselm` does with `Anselm`."""
        return _look_up(self._partial, name)


def _look_up(names: dict[str, list[str]], name: str) -> list[str]:
    key = name_key(name)
    for form in (*singulars(key), f"{key}s"):
        if form in names:
            return names[form]
    return []


def name_key(name: str) -> str:
    """Return a name as it is compared: its folded words, without a leading `the`."""
    return " ".join(words(name)).removeprefix("the ")
