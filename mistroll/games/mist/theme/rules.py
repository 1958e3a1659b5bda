"""The rules for adding, improving, evolving and replacing a theme."""

from collections.abc import Sequence
from typing import Annotated

from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.keys import THEME_TRACK, USUAL_TAGS, Level, might_of
from mistroll.games.mist.sheets.kinds import Scene
from mistroll.games.mist.sheets.mentions import held_name
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.model.annotations import NEW_TAGS
from mistroll.model.draft import Draft, playable, rename
from mistroll.model.requests import Answering, Option, Texts
from mistroll.model.results import Played, Result
from mistroll.model.shapes import Data
from mistroll.names import fold, pick, split_marker, split_pair, split_sign, tidy
from mistroll.phrases import counted

NewTags = Annotated[Texts, Option("--tag -t NAME", "A new power tag."), NEW_TAGS]
NewWeaknesses = Annotated[Texts, Option("--weakness -w NAME", "A new weakness."), NEW_TAGS]
Rewordings = Annotated[Texts, Option("--reword OLD=NEW", "Reword a tag or a weakness. Repeats.")]
Free = Annotated[bool, Option("--free", "The Narrator allows it, earned or not.")]


class About(Answering, total=False):
    quest: Annotated[str | None, Option("--quest TEXT", "Its Quest.")]
    might: Annotated[Level | None, Option("--might LEVEL", "origin, adventure or greatness.")]
    type: Annotated[
        str | None,
        Option(
            "--type TYPE", "Such as relic. A usual one suggests the Might.", complete="theme-types"
        ),
    ]


class NewTheme(About, total=False):
    tags: NewTags
    weaknesses: NewWeaknesses
    story: Annotated[bool, Option("--story", "A story theme: no Quest, no tracks.")]


class Improvement(Answering, total=False):
    tags: NewTags
    weaknesses: NewWeaknesses
    drop_weakness: Annotated[
        str | None, Option("--drop-weakness NAME", "Be rid of one.", complete="weaknesses")
    ]
    special: Annotated[str | None, Option("--special TEXT", "A special improvement.")]
    clear_tracks: Annotated[bool, Option("--clear-tracks", "Empty Milestone and Abandon.")]
    promise: Annotated[bool, Option("--promise", "Mark Promise.")]
    reword: Rewordings
    free: Free


class Evolution(About, total=False):
    reword: Rewordings
    free: Free


class Replacement(About, total=False):
    weaknesses: NewWeaknesses
    free: Free


class GrowthResult(Played):
    """A change to a theme. `theme` is its current title, and `gains` describes each change."""

    theme: str
    was: str | None
    gains: list[str]
    promise: int


def add(sheet: MistSheet, title: str, request: NewTheme) -> Result[GrowthResult]:
    if request["story"]:
        key = "story_themes"
        noun = "story theme"
    else:
        key = "themes"
        noun = "theme"
    growth = _Growth(sheet, tidy(title))
    if request["story"] and (request["quest"] or request["might"] or request["type"]):
        raise UsageError("A story theme has only tags and weaknesses. Leave the rest out.")
    if isinstance(sheet, Scene) and not request["story"]:
        raise Refusal(f"A {sheet.kind} has only story themes. Add --story.")
    growth.check_new(growth.theme)
    record = sheet.shape.at((key, title)).blank() | {"name": growth.theme}
    record["tags"] = _distinct_names(request["tags"])
    record["weaknesses"] = _distinct_names(request["weaknesses"])
    for name in record["tags"]:
        growth.check_new(name)
    if not request["story"]:
        record |= _descriptive_fields(request)
    growth.draft.set(sheet, (key, growth.theme), record, f"{growth.theme}: new {noun}")
    return growth.result()


def improve(sheet: MistSheet, typed: str, request: Improvement) -> Result[GrowthResult]:
    growth = _Growth(sheet, sheet.theme_named(typed))
    theme = growth.now
    title = growth.theme
    if _count_purchases(request) != 1:
        raise UsageError(
            "An improvement buys one of --tag, --weakness, --drop-weakness, --special, "
            "--clear-tracks and --promise. Give just one."
        )
    if not (theme["improvements"] or request["free"]):
        raise Refusal(f"'{title}' has no improvement to spend. The Narrator can allow one: --free.")
    if theme["nascent"] and not (request["tags"] or request["free"]):
        raise Refusal(f"'{title}' is nascent, so its improvement buys only a power tag: --tag.")
    if not request["free"]:
        left = theme["improvements"] - 1
        growth.set("improvements", left, f"{counted(left, 'improvement')} left")
    for name in request["tags"]:
        growth.gain("tags", name, "the power tag")
    for name in request["weaknesses"]:
        growth.gain("weaknesses", name, "the weakness")
    if request["special"]:
        growth.gain("specials", request["special"], "the special improvement")
    if request["drop_weakness"]:
        weaknesses = [tag for tag in growth.listed_tags if not tag.good]
        weakness = pick(request["drop_weakness"], weaknesses, f"weakness of '{title}'", held_name)
        growth.lose(weakness.key[-1], weakness.written)
    if request["clear_tracks"]:
        growth.clear("milestone", "abandon")
    if request["promise"]:
        if "promise" not in sheet.data:
            raise Refusal(
                f"A {sheet.kind} earns no Promise. Spend the improvement on something else."
            )
        growth.promise(1)
    if theme["nascent"] and 1 + len(growth.now["tags"]) >= USUAL_TAGS:
        growth.set("nascent", False, "nascent no more")
    growth.reword(request["reword"])
    return growth.result()


def evolve(sheet: MistSheet, typed: str, title: str, request: Evolution) -> Result[GrowthResult]:
    growth = _Growth(sheet, sheet.theme_named(typed))
    growth.check_full("milestone", "evolves at 3 Milestones", free=request["free"])
    growth.clear("milestone")
    for key, value in _descriptive_fields(request).items():
        if key == "might" and not (request["might"] or request["type"]):
            continue
        if value:
            growth.set(key, value, f"{key.capitalize()}: {value}")
    growth.reword(request["reword"])
    growth.promise(1)
    return growth.retitled(tidy(title))


def replace(sheet: MistSheet, typed: str, title: str, request: Replacement) -> Result[GrowthResult]:
    if len(request["weaknesses"]) != 1:
        raise UsageError("A nascent theme starts with one weakness. Name it with --weakness.")
    growth = _Growth(sheet, sheet.theme_named(typed))
    growth.check_full("abandon", "is replaced at 3 Abandon", free=request["free"])
    old = growth.now
    extras = _count_extra_tags(sheet, growth.theme)
    for key in ("tags", "weaknesses", "specials"):
        for name in dict.fromkeys(old[key]):
            growth.lose(key, name)
    growth.gains.clear()
    growth.unscratch(growth.theme)
    growth.clear("improve", "milestone", "abandon", "improvements")
    growth.gain("weaknesses", request["weaknesses"][0], "the weakness")
    for key, value in _descriptive_fields(request).items():
        growth.set(key, value, f"{key.capitalize()}: {value or 'none yet'}")
    growth.set("nascent", True, "nascent")
    growth.promise(1 + extras + len(old["specials"]))
    return growth.retitled(tidy(title))


def _distinct_names(typed: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(tidy(name) for name in typed))


def _count_purchases(request: Improvement) -> int:
    """Return how many things the request asks one improvement to buy."""
    count = len(request["tags"]) + len(request["weaknesses"])
    for key in ("drop_weakness", "special", "clear_tracks", "promise"):
        if request[key]:
            count += 1
    return count


def _count_extra_tags(sheet: MistSheet, theme: str) -> int:
    """Return how many power tags and weaknesses a theme has beyond the usual ones."""
    tags = [tag for tag in sheet.every_tag if tag.theme == theme]
    power_tags = [tag for tag in tags if tag.good]
    weaknesses = [tag for tag in tags if not tag.good]
    return max(0, len(power_tags) - USUAL_TAGS) + max(0, len(weaknesses) - 1)


def _descriptive_fields(about: About) -> Data:
    theme_type = about["type"]
    quest = about["quest"]
    might = about["might"] or might_of(theme_type or "")
    if theme_type:
        theme_type = tidy(theme_type)
    if quest:
        quest = quest.strip()
    return {"might": might, "type": theme_type, "quest": quest}


class _Growth:
    """The changes to one theme."""

    def __init__(self, sheet: MistSheet, theme: str) -> None:
        self.sheet = playable(sheet)
        self.theme = theme
        self.draft = Draft()
        self.gains: list[str] = []
        self._promise = 0

    @property
    def now(self) -> Data:
        record: Data = self.draft.at(self.sheet, ("themes", self.theme))
        return record

    def check_full(self, track: str, rule: str, *, free: bool) -> None:
        if self.now[track] < THEME_TRACK and not free:
            raise Refusal(
                f"A theme {rule}, and '{self.theme}' has {self.now[track]}. "
                "The Narrator can allow it early: --free."
            )

    def check_new(self, name: str, *, good: bool = True) -> None:
        if not fold(name) or split_sign(name)[0] == "-":
            raise UsageError(f"'{name}' is no name for a tag. Give one with no - before it.")
        for tag in self.draft.now(self.sheet).tags:
            if fold(tag.name) == fold(name) and tag.good == good:
                raise Refusal(f"{self.sheet.name} has '{name}' already. Pick another name.")

    def set(self, key: str, value: object, text: str) -> None:
        self.draft.set(self.sheet, ("themes", self.theme, key), value, text)

    def clear(self, *tracks: str) -> None:
        for track in tracks:
            self.set(track, 0, f"{track.capitalize()} cleared")

    def gain(self, key: str, typed: str, what: str) -> None:
        if key != "specials":
            self.check_new(typed, good=key == "tags")
        name = tidy(typed)
        text = f"gains {what} “{name}”"
        self.gains.append(text)
        self.draft.add_name(self.sheet, ("themes", self.theme, key), name, text)

    def lose(self, key: str, name: str) -> None:
        text = f"loses “{name}”"
        self.gains.append(text)
        self.draft.set(self.sheet, ("themes", self.theme, key, name), None, text)
        if key == "tags":
            self.unscratch(name)

    def promise(self, marks: int) -> None:
        if "promise" in self.sheet.data:
            self._promise = marks
        edits.promise(self.draft, self.sheet, marks)

    def unscratch(self, name: str) -> None:
        if fold(name) in self.sheet.scratched:
            edits.recover(self.draft, self.sheet, name, "off the scratched list")

    def reword(self, pairs: Sequence[str]) -> None:
        for pair in pairs:
            typed, new = split_pair(pair, "--reword takes OLD=NEW")
            tag = pick(typed, self.listed_tags, f"tag of '{self.theme}'", held_name)
            self.check_new(new, good=bool(tag.good))
            self.gains.append(f"rewords “{tag.name}” as “{new}”")
            sign, _ = split_marker(tag.written)
            self.draft.set(self.sheet, (*tag.key, tag.written), [sign + new], f"{tag.name} → {new}")
            self._keep_scratched(tag.name, new)

    def retitled(self, title: str) -> Result[GrowthResult]:
        was = self.theme
        if fold(title) != fold(was):
            self.check_new(title)
            self._keep_scratched(was, title)
        rename(self.draft, self.sheet, ("themes", was), title)
        self.theme = title
        return self.result(was)

    def result(self, was: str | None = None) -> Result[GrowthResult]:
        facts: GrowthResult = {
            "action": None,
            "hero": self.sheet.name,
            "theme": self.theme,
            "was": was,
            "gains": self.gains,
            "promise": self._promise,
        }
        return Result(facts, self.draft.changes)

    @property
    def listed_tags(self) -> list[Tag]:
        """The tags and weaknesses that the theme had, apart from its title."""
        return [tag for tag in self.sheet.every_tag if tag.key[:2] == ("themes", self.theme)]

    def _keep_scratched(self, old: str, new: str) -> None:
        if self.draft.at(self.sheet, ("scratched", old)):
            self.draft.set(self.sheet, ("scratched", old), [new], f"{new}: still scratched")
