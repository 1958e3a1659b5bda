"""Splitting a line into words as a shell does, for scripts, the prompt and Tab."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast

from mistroll.cli.parsing import HELP_FLAGS
from mistroll.engine.declaration import Declaration
from mistroll.engine.registry import declaration_at
from mistroll.errors import UsageError
from mistroll.names import DASHES, near_misses

# In these two patterns, %s stands for the mark that opens single quotes.
# A word with its quotes and escapes, which may be unfinished: `ash/"keen ears"` or `'keen e`.
_WORD = r"""(?s)(?:[^\s'"\\]++|\\.?|%s[^']*+'?|'|"(?:[^"\\]|\\.?)*+"?)++"""
# An escape or a quoted part of a word: `\$`, `'keen ears'` or `"keen e`. The groups are the escaped
# character, the text and closing mark of single quotes, and the same two of double quotes.
_PIECE = r"""(?s)\\(.?)|%s([^']*+)('?)|"((?:[^"\\]|\\.?)*+)("?)"""
# In prose, a mark after a letter is an apostrophe, as in `fox's`, and opens nothing.
_OPENING_IN_PROSE = r"(?<!\w)'"
# A closed quotation: `"keen ears"`, `'keen ears'` or `“keen ears”`.
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'|“[^“”]*+”"""
# Spaces and then a quotation, as in ` "a b"`, or a word, which is captured, as in ` --secret`.
_WORD_OR_QUOTE = re.compile(rf"(?<!\s)\s++(?:(?:{_QUOTED})(?!\S)|(\S++))")
# The commands whose argument is the rest of the line, as in `mistroll note`.
_FREE_TEXT = re.compile(r"\s*(?:mistroll\s+)?(note|session|decline)(?!\S)")
# The first word or quotation of a text, and the rest: `"Old Tom" Not now` or `tom She's deaf`.
_FIRST_AND_REST = re.compile(rf"({_QUOTED}|\S++)\s++(.*)", re.DOTALL)


class Word(NamedTuple):
    text: str
    start: int
    end: int
    open_quote: str = ""


def scan(line: str, *, prose: bool = False) -> list[Word]:
    """Split a line into words, stopping at a comment. The last word may have an open quote."""
    opening = _OPENING_IN_PROSE if prose else "'"
    piece = re.compile(_PIECE % opening)
    words = []
    for found in re.finditer(_WORD % opening, line):
        raw = found[0]
        open_quote = ""
        if raw[0] == "#":
            break
        if piece.search(raw):
            *_, last = piece.finditer(raw)
            if "" in (last[3], last[5]):  # The closing mark is missing.
                open_quote = last[0][0]
            raw = piece.sub(_unquoted, raw)
        words.append(Word(raw, found.start(), found.end(), open_quote))
    return words


def words_of(line: str, prose: bool = False) -> list[str]:
    """Return the arguments of a command line, without a leading "mistroll".

    A description after a lone colon needs no quotes. With `prose`, a note, a session's title or
    the reason for declining is taken as typed, an apostrophe needs no quotes, and curly quotes,
    which phones type, count as straight quotes.
    """
    free_text = _FREE_TEXT.match(line)
    if prose and free_text:
        return [free_text[1], *_flags_and_text(free_text[1], line[free_text.end() :])]
    if prose:
        names, colon, description = line.partition(" : ")
        # Straight quotes, as in `"keen ears"`, stay. Curly ones, as in `“keen ears”`, change.
        names = re.sub(r"""("[^"]*"|\B'[^']*')|“([^“”"]*)”""", _with_straight_quotes, names)
        line = names + colon + description
    words = scan(line, prose=prose)
    described: list[str] = []
    if not free_text:
        words, described = _split_at_colon(line, words, prose=prose)
    if words and words[-1].open_quote:
        raise _unclosed_quote(words[-1].open_quote)
    args = [word.text for word in words] + described
    if args[:1] == ["mistroll"]:
        return args[1:]
    return args


def comment_warnings(line: str, args: Sequence[str]) -> list[str]:
    """Return a warning if `args` lost a comment that may be part of a name, as in `Guard #2`."""
    words = scan(line) if "#" in line else []
    if not words:
        return []
    comment = re.match(r"\s+(#\d\S*)", line[words[-1].end :])  # It matches " #2".
    if comment is None or any(comment[1] in each for each in args):
        return []
    return [
        f"'{comment[1]}' starts a comment, so the rest of the line is ignored. Quote it if not."
    ]


def _split_at_colon(line: str, words: list[Word], *, prose: bool) -> tuple[list[Word], list[str]]:
    """Return the words up to and with a lone colon, and the words of the description after it."""
    for place, word in enumerate(words):
        if line[word.start : word.end] == ":":
            description = _description(line[word.end :], prose=prose)
            # A placeholder stays in one word even if it has a space, as in `${first name}'s`.
            described = re.findall(r"(?:\$\{[^{}]{1,200}\}|\S)+", description)
            return words[: place + 1], described
    return words, []


def _unclosed_quote(quote: str) -> UsageError:
    message = f"A quote ({quote}) is never closed."
    if quote == "'":
        message += """ An apostrophe goes inside double quotes: "hunter's eye"."""
    return UsageError(message)


def _flags_and_text(command: str, typed: str) -> list[str]:
    """Return the command's own flags, then `--` and the rest of the line exactly as typed.

    For a command with two arguments, the first word of the rest is an argument by itself.
    """
    declared = cast(Declaration, declaration_at(command))
    own = [*declared.flags, *HELP_FLAGS]
    with_values = [name for name, flag in declared.flags.items() if flag.type is not bool]
    flags = list[str]()

    def without_flag(found: re.Match[str]) -> str:
        word = found[1] or ""
        is_value = bool(flags) and flags[-1] in with_values
        if is_value or word.partition("=")[0] in with_values:
            flags.append(_without_quotes(found[0].strip()))
            return ""
        # A misspelled flag is passed on to be refused, so that a secret is not saved as public.
        is_dashed = word.startswith("--") or word[:1] in DASHES[1:]
        may_be_flag = is_dashed and len(word) > 1
        if word in own or (may_be_flag and near_misses(word, own, cutoff=0.85)):
            flags.append(word)
            return ""
        return found[0]

    # This matches flags that a double dash ends, as in " --secret --" or " --id 3 --".
    if ending := re.match(r"(?:\s+--\S+(?:\s+\d+)?)*?\s+--(?=\s)", typed):
        text = _WORD_OR_QUOTE.sub(without_flag, ending[0][:-2]) + typed[ending.end() :]
    else:
        text = _WORD_OR_QUOTE.sub(without_flag, typed)
    text = text.strip()
    parts = _FIRST_AND_REST.fullmatch(text)
    if parts and len(declared.arguments) > 1 and not re.fullmatch(_QUOTED, text):
        return [*flags, "--", parts[1], _without_quotes(parts[2])]
    text = _without_quotes(text)
    if not text:
        return flags
    return [*flags, "--", text]


def _description(typed: str, *, prose: bool) -> str:
    """Return the text after a colon. In a script it may end with a comment."""
    if not prose:
        # An opening quotation, as in `"room # 4"`, stays. A comment, as in ` # later`, goes.
        typed = re.sub(rf"(^\s*(?:{_QUOTED}))|\s#(?!\d).*", r"\1", typed)
    return _without_quotes(typed.strip())


def _without_quotes(text: str) -> str:
    """Unquote a text that is one quoted string, and return any other text as it is."""
    if not re.fullmatch(_QUOTED, text):
        return text
    if text[0] == "“":
        return text[1:-1]
    return scan(text)[0].text


def _with_straight_quotes(quoted: re.Match[str]) -> str:
    return quoted[1] or f'"{quoted[2]}"'


def _unquoted(piece: re.Match[str]) -> str:
    escaped, single_quoted, double_quoted = piece.group(1, 2, 4)
    if double_quoted is not None:
        return re.sub(r'\\([\\"$`])', r"\1", double_quoted)  # It matches `\"` or `\$`.
    return escaped or single_quoted or ""
