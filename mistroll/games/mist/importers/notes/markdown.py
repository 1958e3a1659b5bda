"""Step 1: turns Markdown, plain text, simple HTML or a forum post into lines."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from mistroll.features.tables.reading import check_table_width
from mistroll.games.mist.importers.notes.front_matter import Entry, read_entries
from mistroll.games.mist.importers.notes.labels import CONSEQUENCE_LISTS, key_of, read_label
from mistroll.games.mist.importers.notes.line import Line
from mistroll.games.mist.importers.notes.org import as_markdown, is_org
from mistroll.games.mist.importers.notes.tables import Row, table_lines
from mistroll.yamledit.text import SheetError

LONGEST_LINE = 10_000
MOST_LINES = 100_000
MOST_CELLS = 1_000_000
CALLOUT = 7  # the heading level of a callout's title

_PLUGIN_FENCES = ("litm-challenge", "litm-journey", "os-challenge")
_YAML_FENCES = ("yaml", "yml", "statblock")

# This matches a terminal's colour code, a control character or an invisible one.
_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]")
_EMOJI = "[\u2600-\u2604\u2607-\u2716\u2719-\u2725\u272b-\u274b\U0001f300-\U0001faff\ufe0f\u200d]"
# This matches what comes before a row's text, such as `  - [ ] `, `1. `, `→ ` or `## `.
_PREFIX = re.compile(
    r"(?P<indent> *)(?P<marker>(?:[-+–—~]|\*{1,4}|-{2,3}|:{1,3}|(?:\d\d?|[a-z]|[ivx]{2,4}"
    r"|\d[a-z])[.)])(?= )"
    r"|o(?= +[A-Z])|[-=]{1,2}>|\[\*\]|<li>|[>→⇒»›•◦▪▫▸▹►▶➤➜➔↳⤷·●○■□‣⁃◆◇]+)?"
    r" *(?:(?P<arrow>[-=]>|[>→↳]|[-:] ) *)?(?:\[[ x]\] )?"
    r"(?:(?P<hashes>#{1,6}) +|<?h(?P<level>[1-6])(?:>|\. )|(?P<equals>={1,6}) ?(?=[^=]+=+$)"
    r"|(?P<opening>={1,6}) (?=\w)"
    rf"|\[!(?P<callout>[\w-]+)\][+-]? *)?(?P<emoji>{_EMOJI}+ *)?"
)
# This matches a row with no text: `---`, `=====`, `--- page 2 ---`, or the edge of a fence.
_RULE = re.compile(
    r"[-=_*~]{3,} ?(?i:card|page) \d+ ?[-=_*~]{3,}|"
    r"[-=_*~+|#> ]*|\s*(```|~~~)[\w -]*|\{\|.*|\|?\}+|\{\{[^{}]*"
)
# This matches the `[21:04] sam: ` or `3/4/25, 21:04 - Sam: ` before a chat message.
_SPEAKER = re.compile(
    r"^\[?[\d/., -]{0,12}\d:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?(?:\]| -) <?[\w .#-]{1,30}[:>] ?"
)
# This matches what only lays out a page: a chat's `-# ` and `>>> `, `\page`, or a final ` ^a1b2c3`.
_LAYOUT = re.compile(r"^(?:-# |>>> |\\(?:page|column)$)| \^[a-z\d-]{4,}$")
# The markup of forums, wikis, chats and web pages, with the Markdown that replaces it.
_REWRITES = {
    re.compile(r"(?i)\[/?b\]|'{3}|</?(?:b|strong)>"): "**",
    re.compile(r"(?i)\[/?i\]|''|</?(?:i|em)>"): "*",
    re.compile(r"(?i) ?<br ?/?> ?(?:[-•] )?"): "; ",
    re.compile(r"(?i)</?(?:[up]|details|summary|h\d|[ou]l|li|div|span|table|d[ltd])\b[^<>]*>"): "",
    re.compile(r"(?i)</?(?:aside|blockquote|section|article|center|small|font|hr)\b[^<>]*>"): "",
    re.compile(r"(?i)\[/?(?:u|list|quote|size|color|center|code|spoiler)(?:=[^\[\]]*)?\]"): "",
    re.compile(r"(?<!\S):(?:PROPERTIES|END|[a-z_]{3,30}):(?!\S) ?"): "",
    re.compile(r"==(\w[^=]{0,200}?)=="): r"*\1*",
    re.compile(r"\|\|(\S[^|]{0,200}?)\|\|"): r"\1",
}


class Fence(NamedTuple):
    """A fenced block of one of Obsidian's plugins."""

    number: int
    kind: str
    content: str


class Page(NamedTuple):
    """A note with its front matter. A file has several if notes were pasted together."""

    front_matter: list[Entry]
    lines: list[Line]
    fences: list[Fence]


def read_pages(text: str) -> list[Page]:
    if text.count("\n") > MOST_LINES:
        raise SheetError(1, f"it has more than {MOST_LINES:,} lines. Split it.")
    rows = list(_clean_rows(text))
    if is_org(rows):
        rows = list(map(as_markdown, rows))
    rows = _unquoted(_with_plain_numbers(_with_whole_wiki_rows(rows)))
    check_table_width(rows, MOST_CELLS)
    pages = []
    front_matter: list[Entry] = []
    start = 0
    for top, end, entries in _front_matters(rows):
        pages.append(_page(front_matter, rows[start:top], start + 1))
        front_matter = entries
        start = end + 1
    pages.append(_page(front_matter, rows[start:], start + 1))
    return pages


def fenced_lines(fence: Fence) -> list[Line]:
    rows = enumerate(fence.content.split("\n"), fence.number + 1)
    lines = [_line(number, row.strip(), starts_paragraph=False) for number, row in rows]
    return [line for line in lines if line]


def _clean_rows(text: str) -> Iterator[str]:
    for number, row in enumerate(_UNWRITABLE.sub("", text).split("\n"), 1):
        if len(row) > LONGEST_LINE:
            raise SheetError(number, f"this line has over {LONGEST_LINE:,} characters. Split it.")
        if not row.isascii():
            row = re.sub("[├└]─+", "-", row)
            row = re.sub(r"[\u2500-\u257f]|[^\S\t]", " ", row)
            row = re.sub("\u2795\ufe0f? ?", "+ ", row)  # the emoji of a plus
            row = re.sub("\u2796\ufe0f? ?", "- ", row)  # the emoji of a minus
            row = row.replace("ﬁ", "fi").replace("ﬂ", "fl")
        row = _SPEAKER.sub("", row.replace("&gt;", ">"))
        row = _LAYOUT.sub("", row)
        if "<t" in row:
            row = re.sub(r"(?:</t[dh]> *)?(?:<t[dh]>|</tr>)", "|", row).replace("<tr>", "")
        yield row.rstrip()


def _with_plain_numbers(rows: list[str]) -> list[str]:
    """Give an outline's `II.`, `B.` and `1.2` the numbers of Markdown. One `B.` is an initial."""
    starts = {row.lstrip()[:3].rstrip() for row in rows}
    if starts >= {"A.", "B."} or starts >= {"I.", "II."}:
        rows = [re.sub(r"^(\s*)(?:[IVX]{1,4}|[A-H])\. ", r"\g<1>1. ", row) for row in rows]
    result = []
    for row in rows:
        if found := re.match(r"(\s*)\d\d?((?:\.\d\d?)+)\.? ", row):
            indent = found[1] + "  " * found[2].count(".")
            row = f"{indent}1. {row[found.end() :]}"
        result.append(row)
    return result


def _with_whole_wiki_rows(rows: list[str]) -> list[str]:
    """Join the cells of a wiki's table that are written one to a line, and keep the row count."""
    result: list[str] = []
    is_in_a_table = False
    first_cell: int | None = None  # where the table's current row starts
    for row in rows:
        is_in_a_table = row.startswith("{|") or (is_in_a_table and row != "|}")
        if not (is_in_a_table and row.startswith(("| ", "! "))):
            first_cell = None
        elif first_cell is None or len(result[first_cell]) > LONGEST_LINE:
            first_cell = len(result)
        else:
            result[first_cell] += f" ||{row[1:]}"
            row = "+-"  # a rule, which does not end the table
        result.append(row)
    return result


def _unquoted(rows: list[str], depth: int = 3) -> list[str]:
    """Remove the `>` of callouts and quoted sections. Any other `>` marks a Consequence."""
    result: list[str] = []
    for is_quoted, group in groupby(rows, lambda row: row.lstrip().startswith(">")):
        run = list(group)
        if is_quoted and depth:
            inner = [row.lstrip()[1:].removeprefix(" ") for row in run]
            if _is_an_aside(inner):
                inner[0] = re.sub(r"\[![\w-]+\][+-]?", "Note:", inner[0], count=1)
                run = inner
            elif _is_a_reply([*result[-2:], inner[0]]) or any(map(_has_structure, inner)):
                run = _unquoted(inner, depth - 1)
        result += run
    return result


def _is_a_reply(rows: list[str]) -> bool:
    """Return whether one of the rows introduces a quoted e-mail."""
    return any(row.endswith(" wrote:") for row in rows)


def _is_an_aside(rows: list[str]) -> bool:
    """Return whether some rows are a callout with a title, but with no part of a stat block."""
    if len(rows) < 2 or not rows[0].startswith("[!"):
        return False
    lines = [_line(0, row, starts_paragraph=False) for row in rows]
    if not lines[0]:
        return False
    texts = [line.text for line in lines if line]
    return not any(read_label(text) or re.search(r"\d|: ", text) for text in texts)


def _has_structure(row: str) -> bool:
    if row.startswith(("[!", "```", ">", "#", "- ", "* ", "•", "◦", "↳", "→", "|")):
        return True
    line = _line(0, row, starts_paragraph=False)
    label = line and read_label(line.text, line.emphasized)
    return bool(label and label.key not in CONSEQUENCE_LISTS)


def _front_matters(rows: list[str]) -> Iterator[tuple[int, int, list[Entry]]]:
    """Yield the first row, last row and entries of the YAML at the top, or before a heading."""
    rules = [at for at, row in enumerate(rows) if row == "---"]
    first_text = next((at for at, row in enumerate(rows) if row), 0)
    done = -1
    for top, end in pairwise(rules):
        is_at_the_top = top == first_text and re.match(r"[\w -]+:", rows[top + 1])
        has_title = "".join(rows[end + 1 : end + 3]).startswith("# ")
        is_pasted = has_title and re.match(r"[a-z_-]+:", rows[top + 1])
        if top <= done or not (is_at_the_top or is_pasted):
            continue
        if entries := read_entries("\n".join(rows[top + 1 : end]), top + 2):
            yield top, end, entries
            done = end


@cache
def _markdown() -> Any:
    """Return a parser that leaves nesting alone, since `>` and indents mean more in notes."""
    from markdown_it import MarkdownIt

    rules = ["fence", "table", "hr", "heading", "emphasis", "backticks", "link", "escape", "entity"]
    return MarkdownIt("zero", {"maxNesting": 6}).enable(rules)


def _page(front_matter: list[Entry], rows: list[str], first_number: int) -> Page:
    text = "\n".join(rows)
    tokens: list[Any] = []
    if "|" in text or "```" in text or "~~~" in text:
        _markdown().block.parse(text, _markdown(), {}, tokens)
    fences = []
    made: dict[int, list[Line]] = {}  # the lines of each table or YAML fence, by its first row
    for token in tokens:
        if token.type != "fence":
            continue
        start, end = token.map
        kind = token.info.strip()
        if kind in _PLUGIN_FENCES:
            fences.append(Fence(first_number + start, kind, token.content))
        elif kind in _YAML_FENCES and (
            entries := read_entries(token.content, first_number + start + 1)
        ):
            made[start] = [line for entry in entries for line in entry.lines]
        else:
            continue
        rows[start:end] = [""] * (end - start)
    for cells in _tables(tokens, rows):
        table = [Row(first_number + at, list(map(_cell, row))) for at, row in cells.items()]
        start = min(cells)
        end = max(max(cells), start + 1) + 1
        made[start] = table_lines(table)
        rows[start:end] = [""] * len(rows[start:end])
    return Page(front_matter, list(_lines(rows, first_number, made)), fences)


def _tables(tokens: list[Any], rows: list[str]) -> Iterator[dict[int, list[str]]]:
    """Yield the cells of each table, by row: Markdown's, then those with only bars or tabs."""
    cells: dict[int, list[str]] = {}
    for token in tokens:
        if token.type == "table_open":
            cells = {}
        elif token.type == "inline" and token.level > 1 and "|" in rows[token.map[0]]:
            cells.setdefault(token.map[0], []).append(token.content)
        elif token.type == "table_close" and cells:
            yield cells
    split = {at: _bare_cells(row) for at, row in enumerate(rows) if not re.match(r"[|+][-+]", row)}
    for is_a_table, group in groupby(split, lambda at: len(split[at]) > 1):
        cells = {at: split[at] for at in group}
        if is_a_table and len(cells) > 1:
            yield cells


def _bare_cells(row: str) -> list[str]:
    if row.startswith(("| ", "! ")) and ("||" in row or "!!" in row):
        return re.split(r"\|\||!!", row[1:])
    if row.startswith("|") and row.endswith("|"):
        return row[1:-1].split("|")
    if re.match(r"\w\w[^\t:]*\t", row):
        return row.split("\t")
    return []


def _cell(source: str) -> Line:
    return _inline(0, source.strip())


def _lines(rows: list[str], first_number: int, made: dict[int, list[Line]]) -> Iterator[Line]:
    starts_paragraph = True
    for at, row in enumerate(rows):
        yield from made.get(at, ())
        line = _line(first_number + at, row, starts_paragraph=starts_paragraph)
        below = "".join(rows[at + 1 : at + 2])
        is_underlined = starts_paragraph and re.fullmatch(r"={3,}|-{3,}|~{4,}", below)
        if line and is_underlined and not (line.marker or line.heading or row.endswith((".", ")"))):
            label = read_label(line.text)
            if not (label and label.value):
                line.heading = 1 if "=" in below else 2
        if line:
            yield line
        starts_paragraph = line is None


def _line(number: int, row: str, *, starts_paragraph: bool) -> Line | None:
    if _RULE.fullmatch(row):
        return None
    row = re.sub(r"^(?: ?\| ?(?=[\w ]+=)|; ?(?=\w))", "", row.expandtabs(4))  # as in a wiki
    prefix = _PREFIX.match(row)
    assert prefix
    signs = prefix["hashes"] or prefix["equals"] or prefix["opening"] or ""
    heading = int(prefix["level"] or len(signs))
    source = row[prefix.end() :]
    if heading:
        source = source.rstrip("#=")
    line = _inline(number, source)
    if prefix["callout"]:
        heading = CALLOUT
        _label_by_callout(line, prefix["callout"])
    marker = prefix["marker"] or ""
    line.indent = len(prefix["indent"])
    if len(marker) > 1 and marker[0] in "*-:" and len(set(marker)) == 1:  # A wiki nests by `**`.
        line.indent += len(marker)
    line.marker = re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", marker)) + (prefix["arrow"] or "")
    if prefix["emoji"] and not (heading or marker or line.lead):
        line.marker = "" if read_label(line.text) or starts_paragraph else prefix["emoji"].strip()
    line.heading = heading
    line.starts_paragraph = starts_paragraph
    return line if line.text else None


def _label_by_callout(line: Line, kind: str) -> None:
    """Make the type of a callout such as `[!secret]` or `[!threat]` the label of its title."""
    key = key_of(kind)
    is_a_label = key in ("secrets", "threats", "vignettes", "features", "theme")
    if is_a_label or kind in ("scene", "journey"):
        label = read_label(line.text)
        if not (label and label.key == key) and not line.text.lower().startswith(kind):
            line.text = f"{kind.capitalize()}: {line.text}"
            line.lead = ""


def _inline(number: int, source: str) -> Line:
    """Return a line with the plain text of some Markdown, and what was emphasized in it."""
    if re.search(r"[<\[=|]|''|:\w", source):
        for pattern, replacement in _REWRITES.items():
            source = pattern.sub(replacement, source)
    if not source.isascii():
        source = re.sub(f"{_EMOJI}+ ?", "", source)
    source = source.strip()
    if not re.search(r"[*_`\\]|\]\(|&#?\w+;", source):
        return Line(number, source)
    # Two spaces part the items of a list, so `one` `two` are two items.
    source = re.sub(r"(?<=[^\s*:][*`]) (?=[*`][^\s*])", "  ", source)
    line = Line(number, "")
    emphasized = []
    address = ""
    opened_at = 0
    for token in _markdown().parseInline(source)[0].children:
        is_emphasis = token.tag in ("strong", "em")
        if token.tag == "strong" and not line.text:
            line.is_bold = True
        if token.type == "link_open":
            address = f" <{token.attrs['href']}>"
        elif token.type == "link_close":
            line.text += address
        elif token.type == "code_inline":
            emphasized.append(token.content)
        elif is_emphasis and token.nesting > 0:
            opened_at = len(line.text)
        elif is_emphasis and line.text[opened_at:]:
            emphasized.append(line.text[opened_at:])
            if opened_at == 0:
                line.lead = line.text
        line.text += token.content
    line.text = line.text.strip()
    line.emphasized = tuple(emphasized)
    return line
