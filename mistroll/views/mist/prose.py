"""Prose with its markup set off."""

import re

from mistroll.games.mist.markup import MARKUP, read_mark, shown
from mistroll.views.card import Part, Span


def prose(text: str | None) -> list[Part]:
    """With its tags and statuses set off by their tone."""
    parts: list[Part] = []
    end = 0
    for found in MARKUP.finditer(text or ""):
        kind = read_mark(found).kind
        parts += [
            found.string[end : found.start()],
            Span(shown(found), "" if kind == "limit" else kind),
        ]
        end = found.end()
    parts += [text[end:]] if text else []
    return [span for part in parts for span in (_bold(part) if isinstance(part, str) else [part])]


def _bold(text: str) -> list[Span]:
    """Imported prose has Markdown's `**bold**`."""
    runs = re.split(r"\*\*([^*]+)\*\*", text)
    return [Span(run, "strong" * (place % 2)) for place, run in enumerate(runs) if run]
