"""Runs the three steps on a file of notes, and reports what they could not place."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mistroll.games.mist.importers.common.document import is_toml
from mistroll.games.mist.importers.common.imported import Imported, TooLong
from mistroll.games.mist.importers.notes.blocks import Block, block_name, find_blocks
from mistroll.games.mist.importers.notes.checks import cross_check
from mistroll.games.mist.importers.notes.front_matter import Entry
from mistroll.games.mist.importers.notes.labels import FREE_TEXT, TAG_LISTS, key_of, spellings_of
from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.markdown import Fence, Page, fenced_lines, read_pages
from mistroll.games.mist.importers.notes.roles import with_roles
from mistroll.games.mist.importers.notes.sheets import Doubt, write_sheet
from mistroll.games.mist.importers.notes.titles import says_journey
from mistroll.games.mist.importers.notes.values import has_rules_text, usual_limits
from mistroll.yamledit.text import MEGABYTE, SheetError, check_size

TEXT_LIMIT = MEGABYTE
LONG_TEXT = 30_000  # A shorter text is quick to read, and then its refusal can name lines.
MOST_BLOCKS = 2000
MOST_LOOSE_RULES = 20  # how many lines of rules text outside the blocks are reported

# What front matter can add to a block that lacks it. Obsidian's `tags` and `status` are its own.
_FROM_FRONT_MATTER = ("rating", "roles", "limits", "might", "type", "challenges", "backpack")
# Every sheet has one of these labels, or a limit that needs none.
_TELLING = ("limits", "threats", "vignettes", "challenges", "scene tags", "weaknesses", "quest")
# This matches the last word before a label's mark or a row's end, as in `**Limits**: ` or `(flaw)`.
_LAST_WORD = re.compile(r"(?m)\b([a-z]++)[*_' ]{0,6}+(?:[:=|?)\]<\t—–]|- |$)")
# This matches the word before a tier, as in `harm 3`.
_BEFORE_A_TIER = re.compile(r"\b([a-z]++)[*_ :(-]{1,5}+[1-6]\b")
_SECTION_WORD = re.compile(r"(?i)\b(?:limits|threats|weakness)\b")


class Use(NamedTuple):
    """What became of one line."""

    line: Line
    sheet: Imported | None  # None if it is outside any block
    kind: str = ""  # the kind of its block, which may be a theme


@dataclass
class Notes:
    sheets: list[Imported] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)

    @property
    def skipped_lines(self) -> int:
        return len({use.line.number for use in self.uses if use.sheet is None})


def read_notes(text: str, title: str, from_toml: Callable[[str], list[Imported]]) -> Notes:
    """Return the sheets in a text. `title` is the name of a block that has no name."""
    check_size(len(text), TEXT_LIMIT)
    if len(text) > LONG_TEXT:
        _check_before_reading(text)
    found: list[Block | Fence] = []
    for page in read_pages(text):
        found += _blocks_of(page)
    _check_count(sum(1 for each in found if each.kind))
    notes = Notes()
    outside = []
    for each in found:
        try:
            if isinstance(each, Fence):
                _add_toml(notes, each, from_toml(each.content))
            elif each.kind:
                _add_block(notes, each, title)
            else:
                outside.append(each)
        except (SheetError, TooLong) as error:
            raise SheetError(_first_number(each) + getattr(error, "line", 0), str(error)) from None
    _report_outside(notes, outside)
    notes.doubts += cross_check([each for each in found if isinstance(each, Block)])
    notes.doubts = sorted(set(notes.doubts))
    return notes


def _check_before_reading(text: str) -> None:
    """Refuse a text that plainly has too many blocks, or no sign of one."""
    text = text.lower().replace("_", " ")
    _check_count(len(re.findall(r"(?m)^[-*#> ]{0,9}limits[*: ]{1,5}[a-z]+ \d", text)))
    if re.search(r"(?m)^\W{0,9}(?:limits|threats|scene|journey|litm-|os-challenge)", text):
        return
    labels = {spelling.split()[-1] for spelling in spellings_of(_TELLING) if len(spelling) > 2}
    limits = {name.split()[-1] for name in usual_limits()}
    has_no_label = labels.isdisjoint(_LAST_WORD.findall(text))
    if has_no_label and limits.isdisjoint(_BEFORE_A_TIER.findall(text)):
        raise SheetError(1, "it has no stat block. A block needs a line such as 'Limits: Harm 3'.")


def _check_count(blocks: int) -> None:
    if blocks > MOST_BLOCKS:
        raise SheetError(1, f"it has more than {MOST_BLOCKS:,} stat blocks. Split it.")


def _first_number(found: Block | Fence) -> int:
    return found.number if isinstance(found, Fence) else found.all_lines[0].number


def _blocks_of(page: Page) -> list[Block | Fence]:
    """Return a page's blocks, and its fences of TOML, in their order."""
    blocks = find_blocks(with_roles(page.lines))
    if page.front_matter:
        blocks = _with_front_matter(page, blocks)
    found: list[Block | Fence] = list(blocks)
    for fence in page.fences:
        found += [fence] if is_toml(fence.content) else _fenced_blocks(fence)
    return sorted(found, key=_first_number)


def _with_front_matter(page: Page, blocks: list[Block]) -> list[Block]:
    """Return the page's blocks, with the front matter as the sheet or else in a sheet's notes."""
    sheets = [block for block in blocks if block.kind]
    entries = page.front_matter
    subject = _subject_of(page, blocks)
    if page.fences and not sheets:
        used = []
    elif not sheets:
        used = [entry for entry in entries if _is_the_games(entry)]
    elif subject:
        wanted = set(_FROM_FRONT_MATTER) - subject.keys
        if not subject.name:
            wanted.add("name")
        used = [entry for entry in entries if entry.label in wanted]
    else:
        used = []
    if used:
        merged = _read_with(used, page.lines, subject.name if sheets and subject else None)
        if any(block.kind for block in merged):
            blocks = merged
        else:
            used = []
    owner = next((block for block in blocks if block.kind), None)
    if owner is None:
        owner = Block(None, 0)
        blocks.append(owner)
    for entry in entries:
        if entry not in used:
            for line in entry.lines:
                owner.lines.append(Line(line.number, line.text, role=Role.LABEL, key="notes"))
    return [block for block in blocks if block.all_lines]


def _subject_of(page: Page, blocks: list[Block]) -> Block | None:
    """Return the block that the front matter is about: the page's title, or its only sheet."""
    sheets = [block for block in blocks if block.kind]
    types = [entry.lines[0].text for entry in page.front_matter if entry.label == "type"]
    is_a_place = any(says_journey(text) or "scene" in text.lower() for text in types)
    if blocks and blocks[0].name and (blocks[0].kind or is_a_place):
        return blocks[0]
    return sheets[0] if len(sheets) == 1 else None


def _is_the_games(entry: Entry) -> bool:
    """Return whether an entry is part of a sheet, and not how Obsidian files the note."""
    if not entry.label:
        return False
    if not entry.lines[0].text.startswith(("tags:", "status:")):
        return True
    values = re.split(r"[:,] ?", ",".join(line.text for line in entry.lines))[1:]
    if entry.label == "statuses":
        return bool(re.search(r"\d", "".join(values)))
    return not any(
        key_of(value) or re.search(r"(?i)/|litm|^mist$|^scene$", value) for value in values
    )


def _read_with(entries: list[Entry], body: list[Line], name: Line | None) -> list[Block]:
    """Read the body again, with the entries of the front matter below its name."""
    lines = [line for entry in entries for line in entry.lines]
    has_name = entries[0].label == "name"
    at = 0
    if name:
        at = next(at for at, line in enumerate(body) if line.number == name.number) + 1
    elif body and body[0].heading:
        at = 1
    if has_name and at:
        # The front matter's name is the sheet's, so the heading is no block of its own.
        heading = body[0].copy()
        heading.text = f"Notes: {heading.text}"
        heading.heading = 0
        lines[0].heading = body[0].heading
        return find_blocks(with_roles([*lines, heading, *body[1:]]))
    # The label ends the last entry's list, so that the body's first lines do not join it.
    end = Line(lines[-1].number, "Description:", starts_paragraph=True)
    return find_blocks(with_roles([*body[:at], *lines, end, *body[at:]]))


def _fenced_blocks(fence: Fence) -> list[Block]:
    """Read a fence in the plugins' line grammar, where the first line is the name."""
    lines = fenced_lines(fence)
    if fence.kind == "litm-journey" and lines:
        # The journey's type may be above its name.
        has_type = re.fullmatch(r"(?i)(journey\W+)?(landscape|occasion|undertaking)", lines[0].text)
        if has_type and len(lines) > 1:
            lines[0].text = f"Type: {has_type[2]}"
            lines.insert(1, lines.pop(0))
        lines[0].text = f"Journey: {lines[0].text}"
    for line in lines[:1]:
        line.heading = 1
    for line in lines:
        if line.marker == ":":
            line.marker = ""
            line.text = f"Description: {line.text}"
    lines = with_roles(lines)
    for line in lines:
        if fence.kind != "litm-journey" and line.key in TAG_LISTS:  # Spaces part its tags.
            line.text = re.sub(r"(\{[^{}]*\})| ", lambda found: found[1] or ",", line.text)
    return find_blocks(lines)


def _add_toml(notes: Notes, fence: Fence, sheets: list[Imported]) -> None:
    notes.sheets += sheets
    for number, row in enumerate(fence.content.splitlines(), fence.number + 1):
        notes.uses.append(Use(Line(number, row, role=Role.LABEL, key="TOML"), sheets[0]))


def _add_block(notes: Notes, block: Block, title: str) -> None:
    sheet, doubts = write_sheet(block, title)
    notes.sheets.append(sheet)
    notes.doubts += doubts
    for part in (block, *block.themes):
        notes.uses += [Use(line, sheet, part.kind) for line in part.own_lines]


def _report_outside(notes: Notes, blocks: list[Block]) -> None:
    """Report what looks like part of a sheet among the lines that made none."""
    prose = []
    for block in blocks:
        lines = block.all_lines
        notes.uses += [Use(line, None) for line in lines]
        if block.keys - {*FREE_TEXT, "type", "name", "quest", "backpack"}:
            notes.doubts.append(Doubt(lines[0].number, _why_skipped(block)))
        prose += [line for line in block.lines if line.role in (Role.PROSE, Role.CONSEQUENCE)]
    for line in prose:
        word = _SECTION_WORD.search(line.text)
        if word and not (notes.sheets and word[0].islower()):
            message = f"skipped. To open a section, write '{word[0]}:' first."
            notes.doubts.append(Doubt(line.number, message))
    if notes.sheets:
        notes.doubts += _loose_rules(prose)


def _why_skipped(block: Block) -> str:
    name = block_name(block)
    skipped = f"skipped '{name[:40]}'" if name else "skipped"
    if block.said_kind in ("theme", "fellowship") or "quest" in block.keys:
        return f"{skipped}. A theme needs a hero's name above it, and tags and a weakness."
    return f"{skipped}, as it has no Threat and no limit such as 'Harm 3'."


def _loose_rules(prose: list[Line]) -> Iterator[Doubt]:
    for count, line in enumerate(filter(has_rules_text, prose)):
        if count == MOST_LOOSE_RULES:
            yield Doubt(line.number, "from here on, more rules text is outside any block.")
            return
        yield Doubt(line.number, f"skipped '{line.text[:40]}', which is outside any block.")
