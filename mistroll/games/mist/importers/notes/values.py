"""Reads the values that one line can hold: limits, lists, Might, and rules text."""

import re
from functools import cache, lru_cache
from string import capwords
from typing import NamedTuple

from mistroll.games.mist.importers.notes.line import Line
from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.reader import read_consequence
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS
from mistroll.games.mist.sheets.markup import MARKUP, WIKI_LINK
from mistroll.games.mist.sheets.statuses import families
from mistroll.names import ANY_DASH, fold, tidy, words

PUNCTUATION = " ,;:.|·•—–-/"
LONGEST_TAG = 8  # in words

# This matches the ` <map.md>` that step 1 leaves after a link's text.
ADDRESS = re.compile(r" <([^<>]+)>")
# This matches the `-2` of `wounded-2`.
TIER = re.compile(rf"(?<=[^\W\d])[{ANY_DASH}][1-6](?![\w-])")
# This matches `(weakness)`, `[W]` or ` - weakness tag` after a tag.
WEAKNESS_MARK = re.compile(
    r"(?i) ?[(\[](?:weak(?:ness)?(?: tag)?|w|flaw)[)\]]|(?: [-–—]|:| <-| ←) weakness(?: tag)?$"
)
# This matches `(Adventure)` or `greatness-level`.
MIGHT_LEVEL = re.compile(rf"(?i)[(\[]?\b({'|'.join(MIGHT_LEVELS)})\b(?:[ -](?:level|might))?[)\]]?")

# This matches `Harm 3`, `, scare: (2)`, `Bribe ~` or `Alarm (progress) 4 > The bell rings`.
_LIMIT = re.compile(
    rf"(?i)[ ,;·•|/.&{{\[\"{ANY_DASH}]{{0,20}}(?:and |or )?"
    r"(?P<name>[^\W\d][^\d:=(){}\[\],;·•|>]{0,60}?)"
    r"(?P<kind> \((?:progress|clock)[a-z ]{0,9}\))?"
    rf"[ .:=(\[{ANY_DASH}]{{0,30}}(?:tier |max |limit |0 ?/ ?)?"
    r"(?P<tier>\d{1,3}\b|[●○□☐■]+|\b(?:immune|none|n/a|x(?! *[\w-]))\b"
    rf"|[~∞×✗✘❌{ANY_DASH}](?![\w×✗✘❌]| *(?:\d|immune|x\b)))"
    r"[)\]}]?(?: ?\((?P<aside>[^()]*)\))?"
    r"(?: ?(?:(?P<arrow>[-=]?>|→)|[:–—-](?!\D{1,25} \d)) ?(?P<outcome>\w.*))?"
)
# This matches `, Scare 2` or `; Bribe -` at the end of what a full clock does.
_LIMITS_AFTER = re.compile(r"(?:[,;|·] ?[^\W\d]+:? (?:\d|[-–—~]|immune))+\.?$")
_IMMUNE_TO = re.compile(r"(?i)(?:(?:it|he|she|they) (?:is|are) )?immune to ([\w ]{1,40}\w)")
_PROGRESS = re.compile(r"(?i)\b(progress|clock|countdown|(when|if|at|on) (it )?(full|fill|max))")
# This matches what parts the items of a list, outside round brackets.
_SEPARATOR = re.compile(r"(?:[,;·•|]| / | #|  +|(?<=-\d) (?![-–—(]))(?![^()]{0,100}\))")
# This matches `wary-2`, `wary 2` or `wary (tier 2)`.
_STATUS = re.compile(rf"(?i)(.*?[^\W\d])([ :(\[{ANY_DASH}]{{1,3}})(?:tier )?(\d)[)\]]?")
# This matches where a remark starts in `slick hide (oiled)` or `slick hide: blades slide off`.
_REMARK = re.compile(r"(?i)(?: [-–—] |—|: | \()(?!\d\)?$|\d\)|tier \d)")
# This matches `2x Guard`, `two Guards`, `Guard x2` or `Guard (2)`.
_COUNTED = re.compile(
    r"(?i)(?:(?P<before>\d\d?|an?|one|two|three|four|five|six)(?: ?[x×])? )?(?P<name>.+?)"
    r"(?:(?: \(?[x×] ?| ?×| \((?=\d\d?[x×]?\)))(?P<after>\d\d?)[x×]?\)?)?"
    r"(?P<remark>(?: \(| [-–—] |: |, (?!the )(?-i:[a-z])).*)?"
)
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_VULNERABILITY = re.compile(r"(?i)\(?\bvulnerab(?:le to|ility):? ?|\((?=[^()]*\)\.?$)")
# A line with none of these is story, which saves asking the much slower Consequence reader.
_MAY_BE_RULES = re.compile(
    rf"(?i)[({{]|(?<!\[)\[(?!\[)|[^\W\d][{ANY_DASH}]\d|\+\d|[^\W\d] [1-6](?:[.,;]| or | and |$)"
    r"|\b(?:tags?|status|tiers?|scratch|burn|new challenge)\b"
)


class Limit(NamedTuple):
    name: str
    tier: int | None  # None if it is immune
    is_clock: bool
    outcome: str
    remark: str


class Tag(NamedTuple):
    name: str
    tier: int | None  # None unless it is a status
    sign: str  # "-" for a weakness
    remark: str
    is_unsure: bool  # whether the number may be part of a tag's name


class Might(NamedTuple):
    name: str
    level: str
    vulnerability: str


def in_title_case(name: str) -> str:
    """Return a name that was in capitals as it is usually written."""
    if not name.isupper():
        return tidy(name)
    name = re.sub(r"(?<=\w-)[a-z]", lambda found: found[0].upper(), capwords(name))
    return re.sub(r" (?:Of|The|And|At|In|To)(?= )", lambda found: found[0].lower(), name)


def without_links(text: str) -> str:
    """Return a text with the page's name in place of each `[[wiki link]]` or `a link <address>`."""
    text = WIKI_LINK.sub(lambda link: re.split("[#/]", link[1])[-1], text)
    return ADDRESS.sub("", text)


def read_limits(text: str) -> tuple[list[Limit], str]:
    """Return the limits that start a text, and the rest of the text."""
    text = _IMMUNE_TO.sub(lambda found: found[1].replace(" and ", " ~, ") + " ~", text)
    limits = []
    at = 0
    while (found := _LIMIT.match(text, at)) and found["name"].count(" ") < 5:
        at = found.end()
        outcome = found["outcome"] or ""
        if more := _LIMITS_AFTER.search(outcome[-200:]):
            outcome = outcome.removesuffix(more[0])
            at -= len(more[0])
        remark = found["aside"] or ""
        tier = _tier(found["tier"])
        is_clock = found["arrow"] or _PROGRESS.search(f"{found['kind']} {remark} {outcome}")
        if fold(remark) in ("progress", "clock", "immune"):
            remark = ""
        name = in_title_case(found["name"])
        limits.append(Limit(name, tier, bool(tier and is_clock), tidy(outcome), remark))
    return limits, text[at:].lstrip(PUNCTUATION)


def _tier(typed: str) -> int | None:
    if typed.isdigit():
        return int(typed)
    if typed[0] in "●○□☐■":
        return typed.count("●") or len(typed)
    return None


def is_usual_limit(name: str) -> bool:
    return fold(name) in usual_limits()


@cache
def usual_limits() -> set[str]:
    return {name for family in families() for name in family.limits}


def read_items(text: str) -> list[str]:
    """Split a list. Braces or square brackets also part an item from the others."""
    text = WEAKNESS_MARK.sub(" (weakness)", text)
    text = re.sub(r"([\]}]) \(weakness\)", r" (weakness)\1", text)
    text = re.sub(r"(?<!\S)([-!+])([\[{])", r"\2\1", text)
    pieces = []
    for at, piece in enumerate(MARKUP.split(text)):
        if piece and at % 3 == 1:  # A name in braces may have a comma.
            pieces.append(piece)
        elif piece:
            pieces += _SEPARATOR.split(piece)
    items = [tidy(piece).strip(' ."“”#[]') for piece in pieces]
    if len(items) > 1:
        items[-1] = items[-1].removeprefix("and ")
    return [item for item in items if words(item) and fold(item) not in ("none", "n/a", "and")]


def read_tags(text: str) -> tuple[list[Tag], list[str]]:
    """Return the tags and statuses of a list, and the items that are neither."""
    tags = []
    unread = []
    for item in read_items(without_links(text)):
        sign = ""
        if item[0] in "!-–−" or "(weakness)" in item:
            sign = "-"
        elif item[0] == "+" and not item[1].isdigit():
            sign = "+"
        bare = item.replace(" (weakness)", "")
        if sign:
            bare = bare.lstrip("!-–−+ ")
        name, *remarks = _REMARK.split(bare, maxsplit=1)
        name = name.strip('"“”')
        remark = item if remarks else ""
        is_sentence = name.count(" ") >= LONGEST_TAG or re.search(r"[a-z]{3}[.!?] |→|[-=]>", name)
        is_struck_out = "~~" in name
        if (
            is_sentence
            or is_struck_out
            or not words(name)
            or name[0] == "("
            or TIER.search("".join(remarks))
        ):
            unread.append(item)
        elif status := _STATUS.fullmatch(name):
            is_unsure = status[1].count(" ") > 2 or status[2] == " "
            tags.append(Tag(status[1], int(status[3]), sign, remark, is_unsure))
        else:
            tags.append(Tag(name, None, sign, remark, is_unsure=False))
    return tags, unread


def is_list(text: str) -> bool:
    """Return whether a text is a list of short names, and not a sentence."""
    first = _REMARK.split(text, maxsplit=1)[0]
    is_sentence = first[:1].isupper() and first.endswith((".", "!", "?")) and first.count(",") < 2
    if is_sentence and first.count(" ") > 2:
        return False
    tags, unread = read_tags(first)
    return bool(tags) and not unread


def read_counted(item: str) -> tuple[str, int, str]:
    """Return the name, the count and any remark of an item such as `Guard x2 (asleep)`."""
    found = _COUNTED.fullmatch(item)
    assert found
    typed = (found["after"] or found["before"] or "1").lower()
    count = _NUMBERS.get(typed) or int(typed)
    return in_title_case(found["name"]), count, found["remark"] or ""


def read_mights(text: str) -> list[Might]:
    pieces = _SEPARATOR.split(text)
    if not all(map(MIGHT_LEVEL.search, pieces)):
        pieces = [text]
    return list(map(_might, pieces))


def _might(text: str) -> Might:
    level = MIGHT_LEVEL.search(text)
    name, *rest = _VULNERABILITY.split(MIGHT_LEVEL.sub("", text, count=1), maxsplit=1)
    name = tidy(name).strip(PUNCTUATION)
    vulnerability = tidy("".join(rest)).rstrip(").")
    if not name and "vulnerab" not in text.lower():
        name = vulnerability
        vulnerability = ""
    return Might(name, level[1] if level else "", vulnerability)


def with_emphasis(line: Line) -> str:
    """Return a line's text with its emphasis, which can mark a tag in a Consequence."""
    text = tidy(line.text)
    for name in dict.fromkeys(line.emphasized[:20]):
        before, found, after = text.rpartition(name)
        is_whole = found and before and not re.search(r"[\w*{\[]", before[-1] + after[:1])
        if not is_whole:
            continue
        if " " in name or not TIER.search(name):
            text = f"{before}*{name}*{after}"
        elif before.count("(") == before.count(")"):  # In brackets, a status needs no markup.
            text = f"{before}{{{name}}}{after}"
    return text


def has_rules_text(line: Line) -> bool:
    text = with_emphasis(line)
    return bool("*" in text or _MAY_BE_RULES.search(text)) and _reader_finds_rules(text)


@lru_cache(maxsize=4096)
def _reader_finds_rules(text: str) -> bool:
    readings = read_consequence(text, Cast.named("Challenge"))
    return any(each.effects or each.asks for each in readings)
