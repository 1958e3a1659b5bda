"""Finds the stat blocks in a text, and reads each of them."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from mistroll.games.mist.importers.document import is_toml
from mistroll.games.mist.importers.imported import Imported, TooLong
from mistroll.games.mist.importers.stat_block_sheets import StatBlock
from mistroll.games.mist.importers.stat_lines import (
    AFTER_A_NAME,
    BARE_TIER,
    CALLOUT,
    CORE,
    RATING,
    Fence,
    Line,
    fenced_lines,
    has_core,
    read_lines,
    roles_in,
)
from mistroll.games.mist.sheets.kinds import Challenge, Scene
from mistroll.yamledit.text import MEGABYTE, SheetError, check_size

# How surely a line is a name.
_NONE, _SHORT, _TITLE, _EMPHASIZED, _MARKED = range(5)
_IN_A_THREAT = ("", "description", "consequences")
_VAGUE = ("", "name", "notes", "description")  # labels that ordinary notes have too

TEXT_LIMIT = MEGABYTE
MOST_BLOCKS = 2000

_CORE_WORD = re.compile(r"(?i)\b(?:limits|threats)\b")
_JOURNEY_TYPE = re.compile(r"(?i)(?:journey\W+)?(landscape|occasion|undertaking)")


def find_blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each block that has limits or Threats, from its name if it has one."""
    for part in filter(has_core, _parts(lines)):
        yield from filter(has_core, (part[a:b] for a, b in pairwise([*_starts(part), len(part)])))


def _parts(lines: list[Line]) -> Iterator[list[Line]]:
    """Split the lines at each heading that is not a subheading of a block."""
    start = 0
    seen = set[str]()
    level = section = 0  # the heading levels of the part's first heading and of its latest section
    for at, line in enumerate(lines):
        if line.heading and line.label in ("", "name"):
            wanted = {"limits"} if seen & {*CORE} else {*CORE}
            is_outer = line.heading <= (level or CALLOUT) and line.heading < CALLOUT
            is_item = "limits" in seen and 0 < section < line.heading < CALLOUT
            if is_outer or (not is_item and wanted & _labels_under(lines, at)):
                yield lines[start:at]
                start = at
                level = line.heading
                seen = set()
        level = level or line.heading
        section = line.heading if line.label not in ("", "consequences") else section
        seen.add(line.label)
    yield lines[start:]


def _labels_under(lines: list[Line], at: int) -> set[str]:
    ends = (n for n in range(at + 1, len(lines)) if 0 < lines[n].heading <= lines[at].heading)
    return {line.label for line in lines[at : next(ends, None)]}


def _starts(lines: list[Line]) -> list[int]:
    """Return the index of the first line of each block."""
    scores = [_name_score(lines, at) for at in range(len(lines))]
    later = _later_starts(lines, scores)
    return [_first_start(lines, scores, later), *later]


def _later_starts(lines: list[Line], scores: list[int]) -> list[int]:
    """Return where the blocks after the first start: at a sure name, or before a repeated label."""
    starts = list[int]()
    seen = dict[str, int]()
    for at, line in enumerate(lines):
        name = at
        if line.label in (*CORE, "tags", "rating") and line.label in seen:
            name = _best_name(scores, seen[line.label] + 1, at)
        needed = _MARKED if name == at else _EMPHASIZED if line.label == "threats" else _SHORT
        if scores[name] >= needed and seen.keys() & {*CORE}:
            starts.append(name)
            seen = {key: where for key, where in seen.items() if where > name}
        seen[line.label] = at
    pieces = pairwise([*starts, len(lines)])
    return [at for at, end in pieces if scores[at] == _MARKED or has_core(lines[at:end])]


def _first_start(lines: list[Line], scores: list[int], later: list[int]) -> int:
    """Return the line of the first block's name, which may follow a title and an introduction."""
    core = next((at for at, line in enumerate(lines) if line.label in CORE), 0)
    labelled = next((at for at, line in enumerate(lines) if line.label not in _VAGUE), 0)
    name = _best_name(scores, 0, min(core, labelled))
    if lines[0].heading:
        # The heading is the name, unless a line below it looks more like one.
        other = _best_name(scores, 1, labelled) if labelled > 1 else 0
        is_like_next = later and scores[other] == scores[later[0]]
        name = other if is_like_next or (other > 1 and scores[other] >= _EMPHASIZED) else 0
    return name if scores[name] else 0


def _best_name(scores: list[int], start: int, end: int) -> int:
    """Return the last of the lines in a range that score highest as a name."""
    return max(range(start, end), key=lambda at: (scores[at], at), default=start)


def _name_score(lines: list[Line], at: int) -> int:
    """Return how surely a line is the name of a block, from `_NONE` to `_MARKED`."""
    line = lines[at]
    following = lines[at + 1 : at + 2]
    in_section = at > 0 and lines[at - 1].label and not lines[at - 1].text
    if line.label:
        is_nested = line.indent or (line.marker and not line.gap)
        return _MARKED if line.label == "name" and not (is_nested or in_section) else _NONE
    if line.heading:
        return _SHORT if at else _MARKED
    opens_block = any(each.label not in ("", "consequences") for each in following)
    if not (line.gap or line.marker or opens_block or RATING.search(line.text)):
        return _NONE
    name = AFTER_A_NAME.split(RATING.sub("  ", line.text).strip())[0]
    if not name or name.count(" ") > 6 or BARE_TIER.search(line.text) or roles_in(name):
        return _NONE
    if RATING.search(line.text) and not re.search(r"[a-z]{3}\. ", line.text):
        return _MARKED
    below = takewhile(lambda x: not x.gap and x.label in _IN_A_THREAT, lines[at + 1 : at + 6])
    has_consequences = any(each.marker or each.label == "consequences" for each in following)
    has_own_list = opens_block and following[0].indent > line.indent
    is_item = (has_consequences and not opens_block) or (line.marker and at and not has_own_list)
    if in_section or is_item or any(BARE_TIER.search(each.text) for each in below):
        return _NONE
    is_whole = not line.text.endswith((".", "!", "?", ","))
    if not (line.gap or line.marker):
        return _SHORT if is_whole and opens_block and not line.indent else _NONE
    if name.isupper() or (line.bold and not line.bold.endswith(".")):
        return _EMPHASIZED
    return _TITLE if is_whole else _SHORT if name != line.text.rstrip(".!?,") else _NONE


class Notes(NamedTuple):
    sheets: list[Imported]
    doubts: list[tuple[int, str]]  # each with its line number
    skipped_lines: int


def read_notes(text: str, title: str, from_toml: Callable[[str], list[Imported]]) -> Notes:
    """Return the stat blocks in a text. `title` is the name of a block that has no name."""
    check_size(len(text), TEXT_LIMIT)
    lines, fences = read_lines(text)
    found: list[tuple[int, Fence | list[Line]]] = [(fence.number, fence) for fence in fences]
    blocks = list(find_blocks(lines))
    found += [(block[0].number, block) for block in blocks]
    if len(found) > MOST_BLOCKS:
        raise SheetError(1, f"it has more than {MOST_BLOCKS:,} stat blocks. Split it.")
    sheets = list[Imported]()
    doubts = list[tuple[int, str]]()
    skipped = {line.number for line in lines}
    for number, block in sorted(found, key=lambda each: each[0]):
        try:
            if isinstance(block, Fence) and is_toml(block.content):
                sheets += from_toml(block.content)
                continue
            reading = _read_block(block, title)
        except (SheetError, TooLong) as error:
            raise SheetError(number + getattr(error, "line", 0), str(error)) from None
        if reading:
            sheets.append(reading.sheet)
            doubts += sorted(reading.doubts)
            skipped -= set() if isinstance(block, Fence) else {line.number for line in block}
        else:
            doubts.append((number, "skipped, as it has no Threat and no limit such as 'Harm 3'."))
    unread = skipped - {line.number for block in blocks for line in block}
    doubts += _missed_sections([line for line in lines if line.number in unread], bool(sheets))
    return Notes(sheets, doubts, len(skipped))


def _missed_sections(unread: list[Line], has_sheets: bool) -> Iterator[tuple[int, str]]:
    """Yield a doubt for each line outside any block that may be meant to open a section."""
    for line in unread:
        word = _CORE_WORD.search(line.written)
        if word and not (has_sheets and word[0].islower()):
            yield line.number, f"skipped. To open a section, write '{word[0]}:' first."


def _read_block(source: Fence | list[Line], title: str) -> StatBlock | None:
    if not isinstance(source, Fence):
        block = StatBlock(Challenge, title).read(source)
        return block if block.sheet.data["limits"] or block.sheet.data["threats"] else None
    lines = fenced_lines(source)
    is_journey = source.kind == "litm-journey"
    block = StatBlock(Scene if is_journey else Challenge, title, is_terse=not is_journey)
    if is_journey and lines and (kind := _JOURNEY_TYPE.fullmatch(lines[0].text)):
        block.sheet.rating(None, [kind[1].lower()])
        del lines[0]
    return block.read(lines) if lines else None
