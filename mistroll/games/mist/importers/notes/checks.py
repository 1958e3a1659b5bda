"""Looks over the blocks of a file together, for signs that a line went to the wrong place."""

import re
from collections import Counter
from collections.abc import Iterator

from mistroll.games.mist.importers.notes.blocks import Block, block_name
from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.linking import name_key
from mistroll.games.mist.importers.notes.sheets import Doubt
from mistroll.games.mist.importers.notes.threats import split_name

MOST_THEMES = 4
MOST_LIMITS = 6
# This matches a name that only says a kind, such as `Challenge`.
_NO_NAME = re.compile("(?i)challenge|scene|journey|hero|npc")


def cross_check(blocks: list[Block]) -> Iterator[Doubt]:
    sheets = {name_key(block_name(block)): block for block in blocks if block.kind and block.name}
    foes = [block for block in blocks if block.kind == "challenge"]
    for block in blocks:
        if block.kind:
            yield from _names_of_others(block, sheets)
            yield from _odd_counts(block)
        elif block.name and block.parent and block.parent.kind == "journey":
            yield from _skipped_vignette(block, block.parent)
    yield from _foes_without_threats(foes)


def _threats(block: Block) -> list[Line]:
    return [line for line in block.lines if line.role is Role.THREAT]


def _names_of_others(block: Block, sheets: dict[str, Block]) -> Iterator[Doubt]:
    """Report a foe's Threat, feature or limit that is headed by the name of another sheet."""
    if block.kind != "challenge":
        return
    for line in block.lines:
        if line.key not in ("threats", "general", "features", "limits"):
            continue
        other = sheets.get(name_key(split_name(line)[0] or line.text))
        if other and other is not block:
            message = f"this names '{block_name(other)}', but went to '{block_name(block)}'."
            yield Doubt(line.number, message)


def _odd_counts(block: Block) -> Iterator[Doubt]:
    name = block_name(block)
    number = block.all_lines[0].number
    if _NO_NAME.fullmatch(name):
        yield Doubt(number, f"this block is only called '{name}'. Put its name on this line.")
    if len(block.themes) > MOST_THEMES:
        yield Doubt(number, f"'{name}' has {len(block.themes)} themes. Is a hero's name missing?")
    if len(block.limits) > MOST_LIMITS:
        yield Doubt(number, f"'{name}' has {len(block.limits)} limits. Is a foe's name missing?")
    seen: Counter[str] = Counter()
    for line in _threats(block):
        seen[line.text] += 1
        if seen[line.text] == 2:
            yield Doubt(line.number, f"'{name}' has the Threat '{line.text[:40]}' twice.")


def _skipped_vignette(block: Block, journey: Block) -> Iterator[Doubt]:
    if any(line.marker for line in block.lines):
        message = f"skipped '{block_name(block)[:40]}', which is under '{block_name(journey)}'."
        yield Doubt(block.all_lines[0].number, f"{message} If it is a vignette, label it so.")


def _foes_without_threats(foes: list[Block]) -> Iterator[Doubt]:
    """Report foes with no Threat, if the next foe that has any may have taken theirs."""
    bare: list[Block] = []
    for foe in foes:
        threats = _threats(foe)
        if not foe.keys & {"threats", "general"}:
            bare.append(foe)
            continue
        if len(threats) > 1:
            for each in bare:
                message = (
                    f"'{block_name(each)}' has no Threat, and '{block_name(foe)}' has several."
                )
                yield Doubt(each.all_lines[0].number, f"{message} Are any of them its own?")
        bare = []
