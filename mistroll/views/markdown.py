"""Markdown, in which a user's text stays text."""

import re
from collections.abc import Iterator, Sequence

from mistroll.quoting import harmless
from mistroll.views.card import Cell, plain, spans
from mistroll.views.page import Page

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_MARKS = {"title": "**", "strong": "**", "good": "**", "mixed": "**", "bad": "**"}
_MARKS |= {"tag": "*", "weakness": "*", "status": "*", "scratched": "~~"}


def escape(text: str) -> str:
    text = harmless(re.sub(r"\s+", " ", text))
    return re.sub(r"[\\`*_\[\]#|~$&<>]", lambda m: _ENTITIES.get(m[0], "\\" + m[0]), text)


def inline(cell: Cell) -> str:
    pieces = []
    for span in spans(cell):
        mark = _MARKS.get(span.tone, "") if span.text and span.text == span.text.strip() else ""
        pieces.append(mark + escape(span.text) + mark)
    # What would start a list or a rule at the head of a line.
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", "".join(pieces).strip())


def handout(pages: Sequence[Page]) -> str:
    return "\n\n".join(block for page in pages for block in _blocks(page) if block) + "\n"


def _blocks(page: Page) -> Iterator[str]:
    yield f"# {inline(page.title)}"
    yield inline(" · ".join(filter(None, (page.subtitle, page.banner))))
    yield from map(inline, page.description.splitlines())
    for section in page.sections:
        aside = inline(section.aside)
        yield f"## {inline(section.heading)}" + (f" ({aside})" if aside else "")
        yield "\n".join(_row(label, value) for label, value in section.filled)


def _row(label: Cell, value: Cell) -> str:
    name = escape(plain(label))
    parts = spans(value)
    text = inline(parts[1:] if parts[0].text == "• " else parts)
    return f"- **{name}:** {text}" if name else f"- {text}"
