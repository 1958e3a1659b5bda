"""Splitting a line into words as a shell does, for scripts, the prompt and Tab."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mistroll.cli.parsing import HELP_FLAGS
from mistroll.engine.registry import declaration_at
from mistroll.errors import UsageError
from mistroll.names import DASHES, near_misses

_WORD = re.compile(r"""(?:[^\s'"\\]++|\\.?|'[^']*+'?|"(?:[^"\\]|\\.?)*+"?)++""", re.DOTALL)
_PIECE = re.compile(r"""\\(.?)|'([^']*+)('?)|"((?:[^"\\]|\\.?)*+)("?)""", re.DOTALL)
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'|“[^“”]*+”"""
_WORD_OR_QUOTE = re.compile(rf"(?<!\s)\s++(?:(?:{_QUOTED})(?!\S)|(\S++))")
# The commands whose argument is the rest of the line.
_FREE_TEXT = re.compile(r"\s*(?:mistroll\s+)?(note|session)(?!\S)")


class Word(NamedTuple):
    text: str
    start: int
    end: int
    open_quote: str = ""


def scan(line: str) -> list[Word]:
    """Split a line into words, stopping at a comment. The last word may have an open quote."""
    words = []
    for found in _WORD.finditer(line):
        raw = found[0]
        open_quote = ""
        if raw[0] == "#":
            break
        if _PIECE.search(raw):
            *_, last = _PIECE.finditer(raw)
            open_quote = last[0][0] if "" in (last[3], last[5]) else ""
            raw = _PIECE.sub(_unquoted, raw)
        words.append(Word(raw, found.start(), found.end(), open_quote))
    return words


def words_of(line: str, prose: bool = False) -> list[str]:
    """Return the arguments of a command line, without a leading "mistroll".

    A description after a lone colon needs no quotes. With `prose`, a note or a session's title is
    taken as typed, and curly quotes, which phones type, count as straight quotes.
    """
    free_text = _FREE_TEXT.match(line)
    if prose and free_text:
        return [free_text[1], *_flags_and_text(free_text[1], line[free_text.end() :])]
    if prose:
        names, colon, description = line.partition(" : ")
        names = re.sub(r"""("[^"]*"|'[^']*')|“([^“”"]*)”""", _with_straight_quotes, names)
        line = names + colon + description
    words = scan(line)
    rest = []
    for place, word in enumerate(() if free_text else words):
        if line[word.start : word.end] == ":":
            description = _description(line[word.end :], prose)
            words = words[: place + 1]
            rest = re.findall(r"(?:\$\{[^{}]{1,200}\}|\S)+", description)
            break
    if words and words[-1].open_quote:
        quote = words[-1].open_quote
        advice = """ An apostrophe goes inside double quotes: "hunter's eye"."""
        raise UsageError(f"A quote ({quote}) is never closed." + (advice if quote == "'" else ""))
    args = [word.text for word in words] + rest
    return args[1:] if args[:1] == ["mistroll"] else args


def comment_warnings(line: str, args: Sequence[str]) -> list[str]:
    """Return a warning if `args` lost a comment that may be part of a name, as in `Guard #2`."""
    words = scan(line)
    comment = re.match(r"\s+(#\d\S*)", line[words[-1].end :]) if words else None
    if comment is None or any(comment[1] in each for each in args):
        return []
    return [
        f"'{comment[1]}' starts a comment, so the rest of the line is ignored. Quote it if not."
    ]


def _flags_and_text(command: str, typed: str) -> list[str]:
    """Return the command's own flags, then `--` and the rest of the line exactly as typed."""
    declared = declaration_at(command)
    own = [*(declared.flags if declared else ()), *HELP_FLAGS]
    flags = list[str]()

    def without_flag(found: re.Match[str]) -> str:
        # A misspelled flag is passed on to be refused, so that a secret is not saved as public.
        word = found[1] or ""
        is_dashed = word.startswith("--") or word[:1] in DASHES[1:]
        if word in own or (is_dashed and word[1:] and near_misses(word, own, cutoff=0.85)):
            flags.append(word)
            return ""
        return found[0]

    if ending := re.match(r"(?:\s+--\S+)*?\s+--(?=\s)", typed):
        text = _WORD_OR_QUOTE.sub(without_flag, ending[0][:-2]) + typed[ending.end() :]
    else:
        text = _WORD_OR_QUOTE.sub(without_flag, typed)
    text = _without_quotes(text.strip())
    return [*flags, "--", text] if text else flags


def _description(typed: str, prose: bool) -> str:
    """Return the text after a colon. In a script it may end with a comment."""
    if not prose:
        typed = re.sub(rf"(^\s*(?:{_QUOTED}))|\s#(?!\d).*", r"\1", typed)
    return _without_quotes(typed.strip())


def _without_quotes(text: str) -> str:
    """Unquote a text that is one quoted string, and return any other text as it is."""
    if not re.fullmatch(_QUOTED, text):
        return text
    return text[1:-1] if text[0] == "“" else scan(text)[0].text


def _with_straight_quotes(quoted: re.Match[str]) -> str:
    return quoted[1] or f'"{quoted[2]}"'


def _unquoted(piece: re.Match[str]) -> str:
    if piece[4] is not None:
        return re.sub(r'\\([\\"$`])', r"\1", piece[4])
    return piece[1] or piece[2] or ""
