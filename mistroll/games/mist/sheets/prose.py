"""Renders prose with its marked tags and statuses highlighted."""

import re
from collections.abc import Callable
from itertools import cycle

from mistroll.games.mist.sheets.markup import MARKUP, read_mark, shown, spelled_out
from mistroll.rendering.card import Part, Span, plain

# This matches `**heavy**`.
_BOLD = r"\*\*([^*]+)\*\*"


def prose(text: str | None) -> list[Part]:
    """Return the text as parts, with its tags and statuses highlighted."""
    parts: list[Part] = []
    for part in _highlight(spelled_out(text or ""), is_mark=lambda found: True):
        if isinstance(part, str):
            parts += _split_at_bold(part)
        else:
            parts.append(part)
    return parts


def free_text(text: str | None) -> list[Part]:
    """Highlight only the words in braces in text such as notes, leaving `[x]` and `{-5}` alone."""
    return _highlight(spelled_out(text or ""), is_mark=_is_word_in_braces)


def threat_name(name: str) -> str:
    return plain(prose(name))


def _is_word_in_braces(found: re.Match[str]) -> bool:
    in_braces = found[1] or ""
    return any(character.isalpha() for character in in_braces)


def _highlight(text: str, is_mark: Callable[[re.Match[str]], bool]) -> list[Part]:
    parts: list[Part] = []
    end = 0
    for found in filter(is_mark, MARKUP.finditer(text)):
        kind = read_mark(found).kind
        tone = "" if kind == "limit" else kind
        parts.append(text[end : found.start()])
        parts.append(Span(shown(found), tone))
        end = found.end()
    parts.append(text[end:])
    return [part for part in parts if part]


def _split_at_bold(text: str) -> list[Span]:
    """Split text into plain and bold spans, since imported prose uses Markdown's `**bold**`."""
    runs = re.split(_BOLD, text)
    tones = cycle(("", "strong"))
    return [Span(run, tone) for run, tone in zip(runs, tones, strict=False) if run]
