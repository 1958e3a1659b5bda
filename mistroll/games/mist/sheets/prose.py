"""Renders prose with its marked tags and statuses highlighted."""

import re
from collections.abc import Callable

from mistroll.games.mist.sheets.markup import MARKUP, read_mark, shown, spelled_out
from mistroll.rendering.card import Part, Span, plain


def prose(text: str | None) -> list[Part]:
    """Return the text as parts, with its tags and statuses highlighted."""
    parts = _highlight(spelled_out(text or ""), lambda found: True)
    return [span for part in parts for span in (_bold(part) if isinstance(part, str) else [part])]


def free_text(text: str | None) -> list[Part]:
    """Highlight only the words in braces in text such as notes, leaving `[x]` and `{-5}` alone."""
    return _highlight(spelled_out(text or ""), lambda found: any(map(str.isalpha, found[1] or "")))


def threat_name(name: str) -> str:
    return plain(prose(name))


def _highlight(text: str, is_mark: Callable[[re.Match[str]], bool]) -> list[Part]:
    parts = list[Part]()
    end = 0
    for found in filter(is_mark, MARKUP.finditer(text)):
        kind = read_mark(found).kind
        parts += [text[end : found.start()], Span(shown(found), "" if kind == "limit" else kind)]
        end = found.end()
    return list(filter(None, [*parts, text[end:]]))


def _bold(text: str) -> list[Span]:
    """Split text into plain and bold spans, since imported prose uses Markdown's `**bold**`."""
    runs = re.split(r"\*\*([^*]+)\*\*", text)
    return [Span(run, "strong" if place % 2 else "") for place, run in enumerate(runs) if run]
