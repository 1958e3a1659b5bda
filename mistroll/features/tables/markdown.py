"""Parses Markdown as Obsidian shows it: without comments, block ids and emphasis."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from mistroll.names import tidy

# "---\ntags: lore\n---" at the start of a file.
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*$", re.MULTILINE)
# A fenced block or "`code`", in which no comment starts, or else the "%%" or "<!--" of a comment.
_CODE_OR_COMMENT = re.compile(
    r"(?ms)^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ \t>]*+(?P=fence)|\Z)"
    r"|`[^`\n]*+`|(?P<indent>^[ \t]*+)?(?P<opening>%%|<!--)"
)
_CLOSINGS = {"%%": "%%", "<!--": "-->"}
_COMMENTED = "\0"  # This marks each line from which a comment was removed.
# "^first-names", which may be in a quotation: "> ^first-names".
_ID_LINE = re.compile(r"(?P<prefix>[ \t>]*)\^(?P<id>[\w-]+)\s*")
# " ^a1b2c3" at the end of a text, but not the power in "10 ^3".
_TRAILING_ID = re.compile(r"(?<=[\s|])\^(?!\d\d?\s*$)(?P<id>[A-Za-z0-9-]++)\s*$")
# The start of "- rope" or "12. rope".
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_MARKUP = re.compile(r"[*_`\\<&\[]")
# "<b>", "</em>" or "<br />".
_FORMATTING = re.compile(r"(?i)</?(?:b|i|u|em|strong)>|(?P<line_break><br ?/?>)")


class Document(NamedTuple):
    """A parsed file. The tokens' positions count `lines`, which lack the lines of comments."""

    tokens: Sequence[Any]
    lines: Sequence[str]
    numbers: Sequence[int]  # the number in the file of each of `lines`
    ids: dict[int, str]  # the block ids, by their position in `lines`

    def line_of(self, token: Any) -> int:
        return self.numbers[int(token.map[0])]


def visible_lines(text: str) -> dict[int, str]:
    """Return the lines by their numbers, without the front matter and the comments."""
    text = re.sub(r"\r\n?", "\n", text).replace(_COMMENTED, "")
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines = {}
    for number, marked in enumerate(_mark_comments(text).split("\n"), 1):
        line = marked.replace(_COMMENTED, "")
        # A blank line in a comment's place would end a table, and an empty item would be a row.
        if line == marked or line.strip(" \t>") not in ("", "-", "*", "+"):
            lines[number] = line
    return lines


def parse(visible: dict[int, str]) -> Document:
    lines = list(visible.values())
    ids = _take_ids(lines)
    tokens = _parser(inline=False).parse("\n".join(lines))
    return Document(tokens, lines, list(visible), ids)


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """Return the text without emphasis, the addresses of links, or line breaks."""
    if not _MARKUP.search(markdown):
        return tidy(markdown)
    tokens = _parser(inline=True).parseInline(markdown)[0].children
    return tidy("".join(map(_token_text, tokens)))


def without_id(text: str) -> str:
    """Return a cell, an item or a heading without the block id at its end."""
    if "^" not in text:
        return text
    return _TRAILING_ID.sub("", text).rstrip()


def _mark_comments(text: str) -> str:
    """Replace each comment with a mark on each of its lines.

    A comment that is never closed runs to the end if it starts a line, and is otherwise text.
    """
    last_closings = {closing: text.rfind(closing) for closing in _CLOSINGS.values()}
    pieces = []
    copied = 0
    at = 0
    while found := _CODE_OR_COMMENT.search(text, at):
        at = found.end()
        if not found["opening"]:
            continue
        closing = _CLOSINGS[found["opening"]]
        if last_closings[closing] >= at:
            at = text.index(closing, at) + len(closing)
        elif found["indent"] is not None:
            at = len(text)
        else:
            continue
        start = found.start("opening")
        line_count = text.count("\n", start, at) + 1
        pieces.append(text[copied:start])
        pieces.append("\n".join(_COMMENTED * line_count))
        copied = at
    pieces.append(text[copied:])
    return "".join(pieces)


def _take_ids(lines: list[str]) -> dict[int, str]:
    """Remove the ids of tables and lists from the lines, since they would be read as rows."""
    ids = {}
    for at, line in enumerate(lines):
        if "^" not in line:
            continue
        if mark := _ID_LINE.fullmatch(line):
            ids[at] = mark["id"]
            list_goes_on = at + 1 < len(lines) and _LIST_ITEM.match(lines[at + 1])
            # A rule keeps the list above the id apart from a list below it.
            lines[at] = "" if list_goes_on else mark["prefix"] + "***"
        elif mark := _TRAILING_ID.search(line):
            row = line[: mark.start()].rstrip()
            if row.endswith("|"):
                ids[at] = mark["id"]
                lines[at] = row
    return ids


@cache
def _parser(*, inline: bool) -> Any:
    from markdown_it import MarkdownIt

    # HTML blocks are off, or a `<br>` on a line would hide the table below it.
    parser = MarkdownIt("commonmark").enable("table").disable("html_block")
    if not inline:
        parser.disable("inline")
    return parser


def _token_text(token: Any) -> str:
    """Return an inline token's text. A line break is a space, and a formatting tag is nothing."""
    if token.type.endswith("break"):
        return " "
    if token.type == "html_inline" and (tag := _FORMATTING.fullmatch(token.content)):
        return " " if tag["line_break"] else ""
    return str(token.content)
