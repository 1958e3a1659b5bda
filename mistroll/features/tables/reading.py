"""Finds the pipe tables and the lists in a Markdown text that are random tables."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from mistroll.features.tables.markdown import Document, parse, plain, visible_lines, without_id
from mistroll.features.tables.numbering import Item, Line, list_block, pipe_blocks
from mistroll.features.tables.table import Block, Fault
from mistroll.yamledit.text import SheetError

MOST_CELLS = 500_000

_LISTS = ("bullet_list_open", "ordered_list_open")
_UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")
# "[[Old Marta|" or "`dice: 2d6|", where a pipe ends the cell inside a link or a code.
_CUT_CODE = re.compile(r"(?:\[\[[^\[\]|]*+|`dice[^`|:]{0,4}:[^`|]*+)(?<!\\)\|")
# "[[#Weather]]", "[[lore#Weather|the sky]]" or "[Weather](#weather)".
_HEADING_LINK = re.compile(
    r"\[\[(?P<wiki>[^\[\]|#]*+#[^\[\]|^]++)(?:\|[^\[\]]*+)?\]\]"
    r"|\[[^\[\]]*+\]\((?P<address>[^()#:\[]*+#[^()^\[]++)\)"
)


class _Part:
    """A pipe table, or an outermost block of the document, with all that is inside it."""

    def __init__(self, tokens: Sequence[Any]) -> None:
        self.tokens = list(tokens)
        self.kind: str = tokens[0].type
        self.id = ""


@lru_cache(maxsize=512)
def blocks_in(text: str) -> list[Block]:
    """Return the random tables. A list is one if it is directly under a heading, or has an id."""
    visible = visible_lines(text)
    numbers = range(1, max(visible, default=0) + 1)
    check_table_width([visible.get(number, "") for number in numbers], MOST_CELLS)
    document = parse(visible)
    parts = _join_lists(document, _parts(document))
    blocks = list[Block]()
    heading = ""
    is_heading_free = False
    for at, part in enumerate(parts):
        is_under_heading = at == 0 or parts[at - 1].kind == "heading_open"
        found = list[Block]()
        if part.kind == "heading_open":
            heading = plain(without_id(part.tokens[1].content))
            is_heading_free = True
        elif part.kind == "table_open":
            found = _read_table(document, heading, part, parts[at + 1 : at + 2])
        elif part.kind in _LISTS and (is_under_heading or part.id):
            name = heading if is_under_heading or is_heading_free else part.id
            found = [_read_list(document, name, part)]
        if found:
            is_heading_free = False
        blocks += (block._replace(id=part.id) for block in found)
    return blocks


def check_table_width(lines: Sequence[str], most_cells: int) -> None:
    """Refuse a very wide table, since the parser fills each short row up to the table's width."""
    widths = {at: line.count("|") for at, line in enumerate(lines, 1) if not line.strip("|-:> \t")}
    if max(widths.values(), default=0) * len(lines) > most_cells:
        widest_line = max(widths, key=lambda at: widths[at])
        raise SheetError(widest_line, "this table is too wide. Split it.")


def _parts(document: Document) -> list[_Part]:
    """Return the document's parts in order, each with the id that is in it or follows it."""
    tokens = document.tokens
    starts = []
    for at, token in enumerate(tokens):
        if token.type == "table_open" or (token.level == 0 and token.nesting >= 0):
            starts.append(at)
    parts = []
    for place, start in enumerate(starts):
        token = tokens[start]
        if token.type == "hr" and token.map[0] in document.ids:
            continue
        part = _Part(tokens[start : _end_of(tokens, start)])
        next_line = len(document.lines)
        if place + 1 < len(starts):
            next_line = tokens[starts[place + 1]].map[0]
        for at in range(token.map[0], next_line + 1):
            part.id = document.ids.get(at, part.id)
        parts.append(part)
    return parts


def _end_of(tokens: Sequence[Any], start: int) -> int:
    """Return the place after the token that closes the token at `start`."""
    end = start
    depth = tokens[start].nesting
    while depth:
        end += 1
        depth += tokens[end].nesting
    return end + 1


def _join_lists(document: Document, parts: list[_Part]) -> list[_Part]:
    """Join a list that Markdown splits, at a change of bullet or at a note between two numbers."""
    joined: list[_Part] = []
    last_list = None
    next_number = None
    for part in parts:
        if part.kind == "heading_open":
            last_list = None
        if part.kind not in _LISTS:
            joined.append(part)
            continue
        first_number = _marker(part.tokens[1])
        is_adjacent = bool(joined) and joined[-1] is last_list
        if last_list and is_adjacent and _indent(document, part) > _indent(document, last_list):
            # These items are meant as part of the item above, but are indented too little.
            last_list.tokens += [token.copy(level=token.level + 2) for token in part.tokens]
            last_list.id = last_list.id or part.id
            continue
        goes_on = first_number == next_number and (is_adjacent or first_number is not None)
        if last_list and not last_list.id and goes_on:
            last_list.tokens += part.tokens
            last_list.id = part.id
        else:
            joined.append(part)
            last_list = part
        items = [token for token in part.tokens if _is_outer_item(token)]
        last_number = _marker(items[-1])
        next_number = None if last_number is None else last_number + 1
    return joined


def _indent(document: Document, part: _Part) -> int:
    line: str = document.lines[part.tokens[0].map[0]]
    return len(line) - len(line.lstrip())


def _is_outer_item(token: Any) -> bool:
    return bool(token.type == "list_item_open" and token.level == 1)


def _marker(item: Any) -> int | None:
    """Return the number that is written in front of a list's item, or None for a bullet."""
    return int(item.info) if item.info else None


def _read_list(document: Document, heading: str, part: _Part) -> Block:
    openings = []
    texts: list[list[str]] = []
    label = ""
    for token in part.tokens:
        if _is_outer_item(token):
            openings.append(token)
            texts.append([])
            label = ""
        elif token.type == "list_item_open" and token.info and not texts[-1]:
            label = f"{token.info}. "  # Markdown reads "- 6. rats" as a list in a list.
        elif token.type in ("inline", "fence", "code_block"):
            texts[-1].append(label + without_id(token.content))
            label = ""
    items = [
        Item(document.line_of(opening), "; ".join(text), _marker(opening))
        for opening, text in zip(openings, texts, strict=True)
    ]
    block = list_block(heading, items[0].line, items)
    if part.id:
        return block
    return block._replace(linked_headings=_linked_headings(items))


def _linked_headings(items: Sequence[Item]) -> list[str]:
    """Return the `file#heading` of each link, if the items are only links to headings."""
    links = []
    for item in items:
        if "#" not in item.text or _HEADING_LINK.sub("", item.text).strip("; *_"):
            return []
        for found in _HEADING_LINK.finditer(item.text):
            links.append(found["wiki"] or unquote(found["address"]))
    return links


def _read_table(
    document: Document, heading: str, part: _Part, following: Sequence[_Part]
) -> list[Block]:
    lines: list[Line] = []
    sources = []
    for token in part.tokens:
        if token.type == "tr_open":
            lines.append(Line(document.line_of(token), []))
            sources.append(document.lines[token.map[0]])
        elif token.type == "inline":
            lines[-1].cells.append(without_id(token.content))
    faults = list(_cut_rows(lines[1:], sources[1:]))
    for after in following:
        if after.kind == "paragraph_open" and after.tokens[1].content.startswith("|"):
            message = "is cut off from this row. Remove the blank line above it."
            faults.append(Fault(document.line_of(after.tokens[0]), message))
    blocks = pipe_blocks(heading, lines)
    return [block._replace(faults=[*faults, *block.faults]) for block in blocks]


def _cut_rows(lines: Sequence[Line], sources: Sequence[str]) -> Iterator[Fault]:
    """Yield a fault for each row in which a pipe cuts the text short."""
    advice = r"Write \| for a pipe inside a cell."
    for line, source in zip(lines, sources, strict=True):
        cells = _UNESCAPED_PIPE.split(source.lstrip(" \t>").removeprefix("|"))
        surplus = cells[len(line.cells) :]
        if "".join(surplus).strip():
            yield Fault(line.number, f"has a row with more cells than its header. {advice}")
        elif _CUT_CODE.search(source):
            yield Fault(line.number, f"has a link or a code that a pipe cuts in two. {advice}")
