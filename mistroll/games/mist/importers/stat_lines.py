"""Turns plain text or Markdown into lines that have an indent, a marker and a label."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from string import capwords
from typing import Any, NamedTuple

from mistroll.features.tables.reading import check_table_width
from mistroll.games.mist.sheets.statuses import families
from mistroll.names import ANY_DASH, tidy
from mistroll.yamledit.text import SheetError

_AND = " ?(?:&|and|/|[+,]) ?"
_SPELLINGS = {
    "name": "name|title|npc|challenge(?! rating)",
    "rating": "(?:challenge )?rating|cr|difficulty",
    "roles": "roles?",
    "description": "description|desc|appearance|overview|about|stats|stat ?block|trigger",
    "limits": "(?:progress )?limits?|lims?",
    "immune": "immune(?: to)?|immunit(?:y|ies)",
    "might": "mights?|mighty(?: aspects?)?",
    "tags": f"(?:base |power |story )?tags?(?:{_AND}stat(?:us|uses|s))?|status(?:es)?{_AND}tags?"
    "|t ?[&/] ?s|traits",
    "statuses": r"(?:starting )?status(?:es)?|starts(?: with)?(?=\W{1,3}\w+-\d$)",
    "weaknesses": "weakness(?:es| tags?)?|weak(?: to)?|flaws?",
    "features": "(?:special )?(?:features?|feats?|abilit(?:y|ies))|specials?|sf",
    "benefits": "benefits",
    "threats": f"threats?(?:{_AND}cons(?:equences?|eq)?)?|thr|t ?[&/] ?c|t(?=:)"
    "|vignettes?|moves|attacks",
    "consequences": "(?:general )?(?:consequences?|conseq|cons)|c(?=:)",
    "secrets": "(?:gm |narrator )?secrets?|gm (?:only|notes?)",
    "notes": "notes?|tactics|edit(?=:)",
}
_ANY = "|".join(f"(?P<{key}>{words})" for key, words in _SPELLINGS.items())
_LABEL = re.compile(
    rf"(?i)[\[=:]* ?(?:{_ANY})\b(?: ?#?\d(?=:))?(?: ?\([^()\d]{{1,30}}\)(?=:|$))?"
    r"(?P<joint>[\]. =–—-]*$|[\].]? *[:=]+| ?\.{3,}| +[-–—→>|]+ |[\].]? +)"
)
# A label in the middle of a line starts a new line.
_INLINE = "|".join(v for k, v in _SPELLINGS.items() if k not in ("name", "consequences", "notes"))
NEXT_LABEL = re.compile(rf"(?:(?<=[.)★]) | [|·•—–/] |[;,] |  )(?=(?i:{_INLINE}) ?:)")
# As in "harm 2, scare 3, immune to charm".
_PAIRS = re.compile(r"[^\W\d]+ ?\d(?:,? [^\W\d]+ ?\d)+(?:, immune to \w+)?")
_LISTS = ("limits", "tags", "statuses", "weaknesses", "roles", "immune")

# The "-2" of "wounded-2".
BARE_TIER = re.compile(rf"(?<=[^\W\d])[{ANY_DASH}][1-6](?![\w-])")
RATING = re.compile(
    r"(?i)\b(?:(?:challenge )?rating|cr)[ :=]{0,3}(\d{1,2})\b(?:/5)?\.?"
    r"|((?:[★⭐✦✪]\ufe0f? ?){1,9})[☆✧]{0,9}|(?<![^ (])(\*{1,5})(?![^ )])"
)
_ROLES = re.compile(
    "(?i)aggressor|charge|countdown|influence|mystery|obstacle|pursuer|quarry|sapper|support|watcher"
)

LONGEST_LINE = 10_000
MOST_CELLS = 1_000_000
CORE = ("limits", "threats")
CALLOUT = 6  # the heading level of a callout's title

_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]")
_PREFIX = re.compile(
    r"(?P<indent> *)(?P<marker>(?:[-+–—]|\*{1,3}|(?:\d\d?|[a-z])[.)])(?= )|o(?= +[A-Z])"
    r"|[-=]{1,2}>|\[\*\]|<li>|[>→⇒»›•◦▪▸►➤↳·●○]+)? *(?:(?:[-=]>|[>→↳]|[-:] ) *)?(?:\[[ x]\] )?"
    r"(?:(?P<heading>#{1,6}) +|<h(?P<level>[1-6])>|\[!(?P<callout>[\w-]+)\][+-]? *)?"
    r"(?:[\u2600-\u2604\u2607-\u27bf\U0001f300-\U0001faff\ufe0f]+ *)?"
)
# The markup of forums, chats and web pages, with the Markdown or the text that replaces it.
_REWRITES = {
    re.compile(r"(?i)\[/?b\]|'{3}"): "**",
    re.compile(r"(?i)<br ?/?>"): "; ",
    re.compile(r"(?i)</?([biup]|strong|em|details|summary|h\d|[ou]l|li)>|\[/?[iu]\]"): "",
    re.compile(r"(?<!\S):(?:PROPERTIES|END|[a-z_]{3,30}):(?!\S) ?|^\[/?list\]$"): "",
    re.compile(r"(`|==|\*\*?)([^\W\d]{1,30}-[1-6])\1"): r"{\2}",
    re.compile(r"(==|\|\||'')(\w[^=|]{0,200}?)\1"): r"\2",
    re.compile(r"\b(?:Its|His|Her|Their) (limits(?=\D{,30}\d)|tags) are:?"): r"\1:",
}
_RULE = re.compile(r"[-=_*~+| ]*|\s*(```|~~~).*")
_COLUMN = re.compile(r"(?i)|tier|max(imum)?|value|level|effects?|stat|field|details?|type")

# A name ends at a bracket, a dash or the like. Roles or a description may follow on its line.
AFTER_A_NAME = re.compile(r" ?[(\[|·•—]| [-–] |: |  |\.$")


def split_label(text: str, bold: str = "") -> tuple[str, str]:
    """Return the section that a line opens and the rest of the line, or "" and the whole line."""
    if not (found := _LABEL.match(text)):
        names = re.findall(r"[^\W\d]+", text.lower()) if _PAIRS.fullmatch(text) else []
        is_limits = any(name in each.limits for name in names for each in families())
        return "limits" if is_limits else "", text
    key = next(key for key in _SPELLINGS if found[key])
    rest = text[found.end() :].strip()
    is_list = key in _LISTS and re.search(r"\d|,", rest) and not re.search(r"[^\W\d]\.$", rest)
    is_plain = is_list or found[key] == "weak to" or (key == "rating" and not rest[:1].isalpha())
    is_shouted = found[key].isupper() and not rest.partition(" ")[0].isupper()
    stands_out = is_shouted or found[key] == bold.strip(" .") or found["joint"][1:2] in (" ", ".")
    if rest and not (found["joint"].strip(". ") or stands_out or is_plain):
        return "", text
    return key, re.sub(r"^(?:are|is|include)\b:? *", "", rest) if key in _LISTS else rest


def in_title_case(name: str) -> str:
    return capwords(name) if name.isupper() else tidy(name)


def roles_in(text: str) -> list[str]:
    """Return the items of a short list that names a role of the game, or else an empty list."""
    pieces = re.split(r"(?i)[,;/|·•&()\[\]—–]| and | [-+] |\broles? ", text)
    items = [item for each in pieces if (item := each.strip(" ."))]
    is_roles = any(map(_ROLES.fullmatch, items)) and all(each.count(" ") < 2 for each in items)
    return items if is_roles else []


class Line(NamedTuple):
    number: int
    text: str
    indent: int = 0
    marker: str = ""  # a bullet or an arrow
    heading: int = 0
    bold: str = ""  # the emphasized words that start the text
    label: str = ""  # the section that the line opens
    written: str = ""  # the text with its label
    gap: bool = False  # whether the line starts a paragraph


class Fence(NamedTuple):
    number: int
    kind: str
    content: str


@cache
def _markdown() -> Any:
    """Return a parser that leaves nesting alone, since `>` and indents mean more in stat blocks."""
    from markdown_it import MarkdownIt

    rules = ["fence", "table", "hr", "heading", "emphasis", "backticks", "link", "escape", "entity"]
    return MarkdownIt("zero", {"maxNesting": 6}).enable(rules)


def read_lines(text: str) -> tuple[list[Line], list[Fence]]:
    """Return the lines of a text, and apart from them the fenced blocks of Obsidian's plugins."""
    rows = _unquoted(list(_rows(text)))
    check_table_width(rows, MOST_CELLS)
    tokens: list[Any] = []
    _markdown().block.parse("\n".join(rows), _markdown(), {}, tokens)
    fences = []
    for token in tokens:
        if token.type == "fence" and token.info.strip() in ("litm-challenge", "litm-journey"):
            fences.append(Fence(token.map[0] + 1, token.info.strip(), token.content))
            rows[slice(*token.map)] = [""] * (token.map[1] - token.map[0])
    tables = _rewritten_tables(tokens, rows)
    lines = list[Line]()
    gap = True
    for at, row in enumerate(rows):
        if gap and re.fullmatch(r"\w[^:.(\n]*\n(={3,}|-{3,})", "\n".join(rows[at : at + 2])):
            row = ("# " if "=" in rows[at + 1] else "## ") + row
        for each in tables.get(at, [row]):
            lines += _lines_of(at + 1, each, gap)
        gap = bool(_RULE.fullmatch(row))
    return _under_its_heading(lines, rows), fences


def has_core(lines: list[Line]) -> bool:
    return any(line.label in CORE for line in lines)


def fenced_lines(fence: Fence) -> list[Line]:
    rows = enumerate(fence.content.split("\n"), fence.number + 1)
    return [line for number, row in rows for line in _lines_of(number, row.strip(), True)]


def _rows(text: str) -> Iterator[str]:
    for number, row in enumerate(_UNWRITABLE.sub("", text).split("\n"), 1):
        if len(row) > LONGEST_LINE:
            raise SheetError(number, f"this line has over {LONGEST_LINE:,} characters. Split it.")
        row = re.sub("[├└]─+", "-", row).replace("&gt;", ">").expandtabs(4)
        yield re.sub(r"[\u2500-\u257f]|[^\S ]", " ", row).rstrip()


def _unquoted(rows: list[str], depth: int = 3) -> list[str]:
    """Remove the `>` of callouts and quoted sections. Any other `>` marks a Consequence."""
    result = []
    for is_quoted, group in groupby(rows, lambda row: row.lstrip().startswith(">")):
        run = list(group)
        if is_quoted and depth:
            inner = [row.lstrip()[1:].removeprefix(" ") for row in run]
            labels = {line.label for row in inner for line in _lines_of(0, row, False)}
            is_nested = any(row.startswith(("[!", "```", ">", "#", "- ")) for row in inner)
            if is_nested or labels - {"", "consequences"}:
                run = _unquoted(inner, depth - 1)
        result += run
    return result


def _plain(source: str) -> tuple[str, str]:
    """Return a line without its Markdown, and the emphasized words that start the line."""
    if re.search(r"[*`<\[:=|']| are", source):
        for pattern, replacement in _REWRITES.items():
            source = pattern.sub(replacement, source)
    source = source.strip("=").strip()
    if not re.search(r"[*_`\\]|\]\(|&\w+;", source):
        return source, ""
    text = ""
    bold = ""
    address = ""
    # Two spaces separate the items of a list, so `one` `two` are two items.
    source = re.sub(r"(?<=[^\s*:][*`]) (?=[*`][^\s*])", "  ", source)
    tokens = [t for t in _markdown().parseInline(source)[0].children if t.content or t.nesting]
    for token in tokens:
        text += token.content + (address if token.type == "link_close" else "")
        address = f" <{token.attrs['href']}>" if token.type == "link_open" else address
        if token.nesting < 0 and token.level == 0 and tokens[0].tag in ("strong", "em"):
            bold = bold or text
    return text, bold


def _lines_of(number: int, row: str, gap: bool) -> Iterator[Line]:
    if _RULE.fullmatch(row) or not (prefix := _PREFIX.match(row)):
        return
    heading = CALLOUT if prefix["callout"] else int(prefix["level"] or len(prefix["heading"] or ""))
    text, bold = _plain(row[prefix.end() :].strip("#" * bool(heading)).strip())
    if split_label(prefix["callout"] or "")[0] == "secrets" and not split_label(text)[0]:
        text = f"Secrets: {text}"
    marker = re.sub(r"\w+", "1", prefix["marker"] or "")
    for piece in filter(str.strip, NEXT_LABEL.split(text)):
        label, rest = split_label(piece.strip(), bold)
        bold = "" if label or not piece.startswith(bold) else bold
        yield Line(number, rest, len(prefix["indent"]), marker, heading, bold, label, piece, gap)
        marker = ""
        heading = 0
        bold = ""
        gap = False


def _rewritten_tables(tokens: list[Any], rows: list[str]) -> dict[int, list[str]]:
    """Return the lines that replace each row of each table, by the row's index."""
    rewritten: dict[int, list[str]] = {}
    cells: dict[int, list[str]] = {}
    for token in tokens:
        if token.type == "table_open":
            cells = {}
            rewritten[token.map[0] + 1] = []  # the rule below the header
        elif token.type == "inline" and token.level > 1 and "|" in rows[token.map[0]]:
            cells.setdefault(token.map[0], []).append(_plain(token.content)[0])
        elif token.type == "table_close" and cells:
            rewritten |= _table_rows(cells)
    return rewritten


def _table_rows(table: dict[int, list[str]]) -> dict[int, list[str]]:
    """Rewrite each row of a table as the lines that say the same."""
    (top, head), *body = table.items()
    labels = [split_label(cell) for cell in head]
    sections = {key for key, rest in labels if key and not rest}
    has_tiers = bool(body) and all(re.fullmatch(r"\d|\W|(?i:immune)", c) for c in body[0][1][1:])
    is_roster = len(sections - {"consequences", "description", "name", "notes"}) > 1
    has_tiers = has_tiers and not split_label(body[0][1][0])[0]
    if is_roster or (has_tiers and not any(map(_COLUMN.fullmatch, head[1:]))):
        cells = {n: [f"{a}: {b}" for a, b in zip(head, row, strict=False) if b] for n, row in body}
        return {top: [] if is_roster else ["Limits"]} | cells
    joints = [" → " if key == "consequences" else ": " for key, _ in labels]
    rows = {
        at: ["- " + first + "".join(j + c for j, c in zip(joints[1:], rest, strict=False) if c)]
        for at, (first, *rest) in table.items()
    }
    is_header = labels[0][0] in CORE and not re.search(r"\d", "".join(head))
    if is_header or all(_COLUMN.fullmatch(rest) for _, rest in labels):
        rows[top] = [head[0]] if labels[0][0] not in ("", "name") else []
    return rows


def _under_its_heading(lines: list[Line], rows: list[str]) -> list[Line]:
    """Move front matter below the heading that follows, and keep Obsidian's own keys as notes."""
    places = {line.number: at for at, line in enumerate(lines)}
    for top, end in pairwise(number for number, row in enumerate(rows, 1) if row == "---"):
        inside = rows[top : end - 1]
        if top + 1 not in places or not all(re.match(r"[a-z_-]+:|[ -]", row) for row in inside):
            continue
        start = places[top + 1]
        stop = next((at for at in range(start, len(lines)) if lines[at].number >= end), len(lines))
        own = ("",) if has_core(lines[start:stop]) else ("", "tags", "statuses")
        matter = [
            line._replace(label="notes", text=line.written)
            if line.label in own and not (line.indent or line.marker)
            else line._replace(text=line.text.strip("\"'"))
            for line in lines[start:stop]
        ]
        title = [line for line in lines[stop : stop + 1] if line.heading and not line.label]
        lines[start : stop + len(title)] = title + matter
    return lines
