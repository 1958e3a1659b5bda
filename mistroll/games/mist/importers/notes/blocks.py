"""Step 3, first half: gathers lines into blocks by their roles, and says what each block is."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mistroll.games.mist.importers.notes.labels import FREE_TEXT, OF_THE_PARTY
from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.linking import SheetNames
from mistroll.games.mist.importers.notes.markdown import CALLOUT
from mistroll.games.mist.importers.notes.naming import is_theme, kind_of, labels_of
from mistroll.games.mist.importers.notes.titles import read_title, says_journey
from mistroll.games.mist.importers.notes.values import (
    TIER,
    has_rules_text,
    is_list,
    read_counted,
    read_items,
    read_limits,
    without_links,
)
from mistroll.names import fold

SHEET_KINDS = ("challenge", "journey", "scene", "hero")

# The levels of names that are not headings. A deeper name is inside the one above it.
_PLAIN_SCENE = 8
_PLAIN_NAME = 9
_OF_A_SCENE = ("challenges", "scene tags")
_OF_A_HERO = {"backpack", "relationships", "themes"}


@dataclass(eq=False)
class Block:
    """A name, and the lines that belong to it."""

    name: Line | None
    level: int
    parent: "Block | None" = None
    said_kind: str = ""  # what its name says that it is
    kind: str = ""  # one of SHEET_KINDS, "theme", or "" if it makes no sheet
    lines: list[Line] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)  # the keys that its lines have text for
    limits: set[str] = field(default_factory=set)
    children: list["Block"] = field(default_factory=list)
    themes: list["Block"] = field(default_factory=list)

    @property
    def own_lines(self) -> list[Line]:
        return [self.name, *self.lines] if self.name else self.lines

    @property
    def all_lines(self) -> list[Line]:
        return [line for part in (self, *self.themes) for line in part.own_lines]

    def add(self, line: Line) -> None:
        self.lines.append(line)
        if line.text and line.key:
            self.keys.add(line.key)
        if line.key in ("limits", "clocks"):
            self.limits |= _limit_names(line)
        elif line.key == "type" and says_journey(line.text):
            self.said_kind = "journey"
        elif line.key == "type" and fold(line.text) in ("scene", "hero"):
            self.said_kind = self.said_kind or fold(line.text)

    def beneath(self) -> Iterator["Block"]:
        """Yield the sheets inside this block, but not those inside another scene or journey."""
        for child in self.children:
            if child.kind in SHEET_KINDS:
                yield child
            if child.kind not in ("scene", "journey"):
                yield from child.beneath()


def block_name(block: Block, otherwise: str = "") -> str:
    name = read_title(block.name.text).name if block.name else ""
    return name or otherwise


def find_blocks(lines: list[Line]) -> list[Block]:
    """Return blocks that hold each of the lines once. Those with no kind are outside any sheet."""
    outline = _Outline()
    for line in lines:
        outline.read(line)
    blocks = outline.blocks
    for block in reversed(blocks):  # A scene depends on what is beneath it.
        block.kind = _kind(block)
    _gather_heroes(blocks)
    _join_namesakes(blocks)
    for block in blocks:
        _give_to_parent(block)
    foes = SheetNames([block_name(block) for block in blocks if block.kind == "challenge"])
    for block in blocks:
        if block.said_kind == "scene" and block.kind in ("", "scene"):
            _find_foes(block, foes)
        if block.kind in ("scene", "journey"):
            _find_party(block)
    return [block for block in blocks if block.kind != "theme" and block.all_lines]


class _Outline:
    """The state machine. A name opens a block, and other lines go to the block that is open."""

    def __init__(self) -> None:
        self.open = Block(None, _PLAIN_NAME)
        self.blocks = [self.open]
        self.is_astray = False  # whether the current section is one that its block cannot have

    def read(self, line: Line) -> None:
        if line.role is Role.NAME:
            self.is_astray = False
            self._read_name(line)
            return
        if line.label and line.label not in ("consequences", "outcome"):
            self._read_label(line)
        if self.is_astray:
            line.role = Role.PROSE
            line.key = ""
        self.open.add(line)

    def _read_name(self, line: Line) -> None:
        block = self.open
        kind = kind_of(line)
        if block.name and not block.keys & {"tags", "weaknesses", "limits", "threats", "quest"}:
            is_repeated = fold(read_title(line.text).name) == fold(read_title(block.name.text).name)
            is_a_title = line.label == "name" or not (line.label or line.heading)
            if is_repeated or (block.said_kind == "theme" and is_a_title):
                line.key = "name"
                block.said_kind = block.said_kind or kind
                block.add(line)
                return
        if line.heading:
            level = line.heading
        elif kind in ("scene", "journey"):
            level = _PLAIN_SCENE
        else:
            level = _PLAIN_NAME + min(line.indent, 20)
        self._start(Block(line, level, said_kind=kind))

    def _start(self, block: Block) -> None:
        parent: Block | None = self.open
        while parent and (parent.level >= block.level or not parent.name):
            parent = parent.parent
        block.parent = parent
        if parent:
            parent.children.append(block)
        self.blocks.append(block)
        self.open = block

    def _read_label(self, line: Line) -> None:
        self.open = self._owner_of(line)
        block = self.open
        if line.spelling:
            self.is_astray = False
        if self._repeats(line):
            # Its name was not found, so it is reported, with the rest of what follows.
            self._start(Block(None, max(block.level, _PLAIN_NAME)))
        elif line.label == "tags" and block.keys >= {"tags", "threats"} and line.has_plural_label:
            self.is_astray = line.role is Role.LIST

    def _owner_of(self, label: Line) -> Block:
        """Return the block of a label, which is an outer one if its heading or meaning says so."""
        block = self.open
        while block.parent and _is_outside(label, block):
            block = block.parent
        is_a_foe = block.limits and block.said_kind != "scene"
        if label.label in _OF_A_SCENE and is_a_foe and block.parent:
            is_in_a_scene = block.parent.said_kind in ("scene", "journey")
            return block.parent if is_in_a_scene else block
        return block

    def _repeats(self, label: Line) -> bool:
        """Return whether a label gives again what a block can have only once."""
        block = self.open
        if label.label == "rating":
            return "rating" in block.keys and bool(block.limits)
        if label.label == "limits":
            is_again = label.has_plural_label and "limits" in block.keys
            return is_again or bool(block.limits & _limit_names(label))
        if label.label == "tags" and label.has_plural_label and not block.limits:
            return "tags" in block.keys and bool(block.keys & {"weaknesses", "quest"})
        return False


def _is_outside(label: Line, block: Block) -> bool:
    """Return whether a label's heading is too high to be a section of a block."""
    if not (block.name and block.parent and 0 < label.heading <= block.level):
        return False
    if block.level >= CALLOUT:  # The name is no heading, so the level of its sections says nothing.
        is_of_a_place = label.label in (*_OF_A_SCENE, "general", "vignettes")
        return is_of_a_place and bool(block.limits) and bool(block.parent.said_kind)
    if label.heading < block.level or label.label in _OF_A_SCENE:
        return True
    # The label is beside the name, which is either a subheading or a carelessly nested sheet.
    has_stats = bool(block.keys - {"description", "notes"})
    is_announced = bool(block.said_kind or read_title(block.name.text).rating)
    is_in_a_chapter = _has_generic_name(block.parent) and label.label != "notes"
    return not (has_stats or is_announced or is_in_a_chapter)


def _has_generic_name(block: Block | None) -> bool:
    return bool(block and block.name and read_title(block.name.text).is_generic)


def _limit_names(line: Line) -> set[str]:
    limits, _ = read_limits(line.text)
    return {fold(limit.name) for limit in limits}


def _kind(block: Block) -> str:
    """Return what a block is. The kinds are tried in the order of the manual's table."""
    labels = labels_of(block.lines)
    if block.said_kind == "fellowship" and not block.limits:
        return ""
    if _has_stats(block) and (block.said_kind == "journey" or "vignettes" in labels):
        return "journey"
    if _is_a_scene(block):
        return "scene"
    if _is_a_challenge(block):
        return "challenge"
    has_tags = bool(block.keys & {"tags", "weaknesses"})
    if has_tags and (block.said_kind == "theme" or is_theme(labels)):
        return "theme"
    return ""


def _has_stats(block: Block) -> bool:
    telling = {"threats", "general", "tags", "scene tags", "story tags", "challenges"}
    return bool(block.limits or block.keys & telling)


def _is_a_scene(block: Block) -> bool:
    keys = block.keys
    has_foes = any(each.kind == "challenge" for each in block.beneath())
    if block.said_kind == "scene":
        return has_foes or _has_stats(block)
    if "challenges" in keys:  # A foe or a hero may list its own enemies.
        is_a_foe = "limits" in keys and keys & {"rating", "threats"}
        return not (is_a_foe or block.said_kind == "hero" or keys & _OF_A_HERO)
    return "scene tags" in keys and has_foes and not block.limits


def _is_a_challenge(block: Block) -> bool:
    if block.limits and "limits" in block.keys:
        return True
    # Other texts have labels such as `Actions:`, so a synonym of Threats needs some rules text.
    if "threats" in block.keys and any(map(_is_surely_of_a_threat, block.lines)):
        return True
    has_other_limits = bool(block.limits) or "immune" in block.keys
    return has_other_limits and bool(block.keys & {"general", "rating", "tags"})


def _is_surely_of_a_threat(line: Line) -> bool:
    if line.spelling.lower().startswith("threat"):
        return True
    return line.role is Role.CONSEQUENCE and bool(TIER.search(line.text)) and has_rules_text(line)


def _gather_heroes(blocks: list[Block]) -> None:
    """Give each theme to its hero: the heading that it is under, or else the name above it."""
    above: Block | None = None
    for block in blocks:
        if block.kind != "theme":
            above = block if block.all_lines else above
            continue
        is_under_a_hero = block.parent and block.parent.said_kind == "hero"
        is_a_subheading = block.parent and block.level < _PLAIN_SCENE
        hero = block.parent if is_under_a_hero or is_a_subheading else above
        is_alone = not hero or hero.kind not in ("", "hero") or hero.said_kind == "fellowship"
        has_no_hero = is_alone or _has_generic_name(hero)
        is_like_a_hero = block.keys & _OF_A_HERO and block.said_kind != "theme"
        if block.said_kind == "hero" or (is_like_a_hero and has_no_hero):
            block.kind = "hero"  # It has tags and weaknesses, but no themes so far.
            above = block
        elif hero and not is_alone and _is_surely_a_theme(block, hero):
            hero.kind = "hero"
            hero.themes.append(block)
        else:
            block.kind = ""


def _is_surely_a_theme(block: Block, hero: Block) -> bool:
    """Return whether a block is a theme, and not a foe whose limits are still to be written."""
    if hero.kind == "hero" or hero.said_kind == "hero" or hero.keys & _OF_A_HERO:
        return True
    if block.said_kind == "theme" or block.keys & {"quest", "type", "backpack"}:
        return True
    if any("power" in line.spelling.lower() for line in block.lines):
        return True
    return hero.name is not None and not _has_generic_name(hero)


def _join_namesakes(blocks: list[Block]) -> None:
    """Join the parts of a foe that is written in two places, such as a roster and its Threats."""
    firsts: dict[str, Block] = {}
    for block in blocks:
        stats = block.keys - {*FREE_TEXT, "name", "type"}
        if not (block.name and stats and block.kind in ("", "challenge")):
            continue
        name = read_title(block.name.text).name
        first = firsts.setdefault(fold(name).removeprefix("the "), block)
        if first is block or "challenge" not in (first.kind, block.kind):
            continue
        if stats & first.keys:
            block.name.doubt = f"another block is also called '{name}'. Each makes its own sheet."
            continue
        block.name.key = "name"
        for line in block.own_lines:
            first.add(line)
        first.kind = "challenge"
        if block.parent and not first.children:  # A scene keeps the foe that was beneath it.
            block.parent.children.append(first)
        block.name = None
        block.lines = []
        block.kind = ""


def _give_to_parent(block: Block) -> None:
    """Make a subheading part of the foe or hero above it, unless it is a sheet of its own."""
    parent = block.parent
    while parent and not parent.name:
        parent = parent.parent
    if not parent or parent.kind not in ("challenge", "hero") or not block.name:
        return
    lacks_them = parent.kind == "challenge" and not parent.keys & block.keys - {"description"}
    is_a_foe = block.limits or "rating" in block.keys or read_title(block.name.text).rating
    is_a_section = block.kind in ("", "challenge") and lacks_them and not is_a_foe
    if block.kind and not is_a_section:
        return
    if block.level >= _PLAIN_SCENE and not is_a_section:
        return
    block.name.role = Role.PROSE
    block.name.key = "notes"
    for line in block.all_lines:
        if line.key == "description":
            line.key = "notes"
        elif not is_a_section and line.key not in ("notes", "secrets", *_OF_A_HERO):
            line.role = Role.PROSE
            line.key = ""
        parent.add(line)
    block.name = None
    block.lines = []
    block.kind = ""


def _find_foes(scene: Block, foes: SheetNames) -> None:
    """Take a line that only names challenges as the scene's list, whatever its label is."""
    if "challenges" in scene.keys:
        return
    for line in scene.lines:
        if line.key not in ("", "description") or line.marker:
            continue
        listed = line.text.rpartition(": ")[2]
        items = read_items(without_links(listed))
        if items and all(foes.named(read_counted(item)[0]) for item in items):
            line.text = listed
            line.role = Role.LIST
            line.key = "challenges"
            scene.keys.add("challenges")
            scene.kind = "scene"
            return


def _find_party(scene: Block) -> None:
    """Take the names after a label such as `Heroes:`, or in the bullets below it, as heroes."""
    is_below_the_label = False
    for line in scene.lines:
        is_the_label = line.label == "notes" and line.spelling.lower() in OF_THE_PARTY
        is_an_item = is_below_the_label and bool(line.marker) and not line.label
        is_below_the_label = is_an_item or (is_the_label and not line.text)
        if (is_the_label or is_an_item) and line.text and is_list(line.text.rstrip(".")):
            line.role = Role.LIST
            line.key = "heroes"
