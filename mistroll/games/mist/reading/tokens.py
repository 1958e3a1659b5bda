"""Splits a text into words, numbers, marked names and the breaks between clauses."""

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

from mistroll.games.mist.reading.vocabulary import RULE_VERBS, is_listed, phrase_at
from mistroll.games.mist.sheets.markup import MARKUP, WIKI_LINK, Marked, read_mark
from mistroll.names import ANY_DASH, DASHES, fold, split_tier, words


class Kind(Enum):
    WORD = auto()
    NUMBER = auto()  # the 2 of `wounded 2`
    TIER = auto()  # the 2 of `wounded-2` or `T2`
    STEP = auto()  # `+1` or `-1`
    DICE = auto()  # `1d4` or `1-3`
    MARK = auto()  # a name in braces or square brackets
    EMPHASIS = auto()
    QUOTE = auto()
    LINK = auto()
    BREAK = auto()


# The kinds of token that are a name whatever their words.
NAMES = (Kind.MARK, Kind.EMPHASIS, Kind.QUOTE)


class Token(NamedTuple):
    """A piece of the text. A break's `word` is one of ( ) , ; . : / or, and, and/or."""

    kind: Kind
    word: str  # folded, or "" if the token is a name or an amount with a sign
    text: str  # as written; for a name, without its marks
    start: int
    end: int
    number: int = 0
    mark: Marked | None = None
    # Which round brackets it is in, as their first token, or else 0. A bracket itself is outside.
    bracket: int = 0
    is_placed: bool = False  # whether it is in brackets, or after a colon, a dash or an arrow


_LETTER = r"[^\W\d_]"
_LETTERS = rf"{_LETTER}(?:{_LETTER}|[\u0300-\u036f])*+"
_TOKEN = re.compile(
    "|".join(
        (
            rf"(?P<link>{WIKI_LINK.pattern})",
            # A virtual tabletop's link to an actor: `@Actor[Leech]` or `@UUID[Actor.x1]{Leech}`.
            r"@\w{1,12}\[(?:[^\[\]]{1,200}\]\{)?(?P<actor>[^\[\]{}]{1,200})[\]}]",
            rf"(?P<mark>{MARKUP.pattern})",
            # The address of a Markdown link, an HTML tag such as `<br>`, or the `(a)` of a list.
            r"(?P<skipped>\([a-f]\)|\]\([^()\s]{0,200}\)|</?(?:b|i|em|strong|br|p|u)/?>)",
            # `*rope*`, `**rope**`, `_rope_`, `==rope==`, `~~rope~~`, or the same in backticks.
            r"(?<![\w*])(?P<fence>\*{1,3}|_{1,2}|`|==|~~)(?P<emphasis>[^\s*_`][^\n]{0,200}?)"
            r"(?<![\s*])(?P=fence)(?![*_]|\w)",
            rf"(?<!\w)#(?P<hashtag>{_LETTERS}(?:[-_]{_LETTERS})*+)",
            r"(?<!\w)[\"“„«'‘](?P<quote>\w[^\"“”«»\n]{0,200}?)[\"”“»'’](?!\w)",
            rf"(?P<dice>(?<!\w)\d*d\d+|\d+[{ANY_DASH}]\d+|(?<=\w)-[XN?](?!\w))",
            # `wounded-2`, `*wounded*-2`, `wounded2` or `T2`.
            rf"(?:(?<=[^\s\d(\[,:;{ANY_DASH}])[{ANY_DASH}]|(?<={_LETTER}{{3}})|(?<!\w)[Tt])"
            r"(?P<tier>\d)(?![\w%]|[.,]\d)",
            r"(?P<step>[+\-−–↑↓]\d+|\+ \d+(?= ?[,.;)]| to |$))(?![\w%])",
            r"(?<!\w)[x×]?(?P<number>\d+)[x×]?(?![\w%]|[.,]\d)",
            r"(?P<word>(?i:and/or|e\.g\.|or else\b|along with\b|as well as\b)|['’]s\b"
            rf"|{_LETTERS}(?:(?:[-‐‑_](?![XN]\b)|['’](?!s\b)){_LETTERS})*+"
            r"|\d[\w%]*+(?:[.,]\d+)*+)",
            r"(?P<symbol>[^\s\w])|(?P<newline>\n)",
        )
    )
)
# What a numbered row starts with: `3.`, `3)`, `3:`, `1-2 -` or `- (3)`.
_ITEM_NUMBER = re.compile(rf"[-*• ]*\(?\d+(?:[{ANY_DASH}]\d+)?(?:[.):]| [{ANY_DASH}|]) ")
_BREAKS = {"&": "and", "+": "and", "!": ".", "?": ".", "…": ".", "•": ";", "|": ";"}
_BREAKS |= {each: each for each in "(),;.:/"} | dict.fromkeys(DASHES + ">=→⇒➜➔·", ":")
_JOINING_WORDS = {"and": "and", "or": "or", "and/or": "and/or", "plus": "and", "then": "and"}
_JOINING_WORDS |= {"or else": "or", "along with": "and", "as well as": "and"}
_CONTRACTIONS = {"re": "are", "ll": "will", "ve": "have"}


def tokens_of(text: str) -> list[Token]:
    number = _ITEM_NUMBER.match(text)
    return _with_places(_split(text, number.end() if number else 0, len(text)))


def _split(text: str, start: int, end: int) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(text, start, end):
        tokens += _tokens_for(found)
    return tokens


def _tokens_for(found: re.Match[str]) -> list[Token]:
    group = found.lastgroup
    start, end = found.span()
    if group == "link":
        target = found[0][2:-2].partition("|")[0]
        return [Token(Kind.LINK, "", target.strip(), start, end)]
    if group == "actor":
        return [Token(Kind.LINK, "", found[group], start, end)]
    if group == "mark":
        return _mark(found)
    if group in ("emphasis", "hashtag"):
        return _name(found, group, Kind.EMPHASIS)
    if group == "quote":
        return _name(found, group, Kind.QUOTE)
    if group == "dice":
        return [Token(Kind.DICE, "", found[0], start, end)]
    if group == "tier":
        return [Token(Kind.TIER, "", found[0], start, end, int(found[group]))]
    if group == "step":
        size = int(found[0][1:][:9])
        return [Token(Kind.STEP, "", found[0], start, end, size if found[0][0] in "+↑" else -size)]
    if group == "number":
        return [Token(Kind.NUMBER, found[group], found[0], start, end, int(found[group][:9]))]
    if group == "word":
        return _word(found[0], start, end)
    if group == "newline":
        return [Token(Kind.BREAK, ";", found[0], start, end)]
    if group == "symbol":
        is_picture = unicodedata.category(found[0]) in ("So", "Sm")
        word = _BREAKS.get(found[0], ":" if is_picture else "")
        return [Token(Kind.BREAK, word, found[0], start, end)] if word else []
    return []


def _word(text: str, start: int, end: int) -> list[Token]:
    word = fold(text)
    if word in _JOINING_WORDS:
        return [Token(Kind.BREAK, _JOINING_WORDS[word], text, start, end)]
    first, _, ending = word.replace("youre", "you're").partition("'")
    if ending in _CONTRACTIONS:
        cut = start + len(first)
        return [
            Token(Kind.WORD, first, text[: len(first)], start, cut),
            Token(Kind.WORD, _CONTRACTIONS[ending], text[len(first) :], cut, end),
        ]
    return [Token(Kind.WORD, word, text, start, end)]


def _mark(found: re.Match[str]) -> list[Token]:
    start, end = found.span()
    marked = MARKUP.match(found.string, start)
    assert marked
    mark = read_mark(marked)
    is_a_might = found[0][1:].lstrip().startswith(("/m", "/b"))  # as the mist-engine system has it
    if is_a_might or not words(mark.name):
        return []
    inside = found[0][1:-1]
    is_exact = mark.bearer or mark.verb or "/" in inside.split()[0]
    starts_with_step = re.match(r" ?[+\-−]\d", inside) and found[0][0] == "["
    if not is_exact and (starts_with_step or _is_a_clause(inside)):
        return _in_brackets(found.string, start, end)
    return [Token(Kind.MARK, "", mark.name, start, end, mark=mark)]


def _name(found: re.Match[str], group: str, kind: Kind) -> list[Token]:
    """Return the name in emphasis or quotes, with any tier, or else the words of its clause."""
    inside = found[group]
    start, end = found.span()
    is_plain = re.fullmatch(rf"[!+-]?{_LETTER}[\w\s'’\u0300-\u036f{ANY_DASH}]*", inside)
    is_grammar = fold(inside) in _JOINING_WORDS or is_listed(fold(inside), "filler", "everyone")
    if not is_plain or is_grammar or _is_a_clause(inside):
        if found["fence"] == "`":
            return _in_brackets(found.string, start, end)
        return _split(found.string, *found.span(group))
    if re.search(r"-[XN]$", inside):
        return _split(found.string, *found.span(group))
    name, tier = split_tier(inside)
    if tier is None or tier > 9:
        return [Token(kind, "", inside, start, end)]
    return [Token(kind, "", name, start, end), Token(Kind.TIER, "", "", end, end, tier)]


def _is_a_clause(inside: str) -> bool:
    """Return whether what is marked is more than a name, as `[Ogre gains alert-2]` is."""
    name, tier = split_tier(inside.strip())
    said = fold(name).split() if " " in name else []
    if re.search(r":\s*[^\s\d]|\s[+−]\d|\w\+\d|[a-z]-\d\b.|[(→>]", inside.strip()):
        return True
    if not said:
        return False
    has_a_term = any(phrase_at("term", said, n) for n in range(len(said) - 1))
    if has_a_term or is_listed(said[0], "command") or said[0] in ("joins", "enters"):
        return True
    if tier is None:
        return False
    if is_listed(said[-1], "preposition"):
        return True
    phrases = (
        phrase_at(f"to {verb}", said, n) for verb in RULE_VERBS for n in range(len(said) - 1)
    )
    has_a_verb = any(phrase and phrase.form in ("base", "third") for phrase in phrases)
    return has_a_verb or any(is_listed(word, "you", "everyone", "heroes") for word in said)


def _in_brackets(text: str, start: int, end: int) -> list[Token]:
    opening = Token(Kind.BREAK, "(", text[start], start, start + 1)
    closing = Token(Kind.BREAK, ")", text[end - 1], end - 1, end)
    return [opening, *_split(text, start + 1, end - 1), closing]


def _with_places(tokens: list[Token]) -> list[Token]:
    """Return the tokens with their brackets and place, and with one break for `->` or `--`."""
    placed: list[Token] = []
    open_brackets = [0]
    is_after_a_colon = False
    for token in tokens:
        word = token.word if token.kind is Kind.BREAK else ""
        if word == ":" and placed and placed[-1].word == ":":
            continue
        if word == ")" and len(open_brackets) > 1:
            open_brackets.pop()
        if word in (":", "."):
            is_after_a_colon = word == ":" and bool(placed)
        bracket = open_brackets[-1]
        placed.append(token._replace(bracket=bracket, is_placed=bracket > 0 or is_after_a_colon))
        if word == "(":
            open_brackets.append(len(placed))
    return placed
