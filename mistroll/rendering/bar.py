"""The line below the prompt: a roll's odds, the state of the scene, or a hint."""

import re
from collections.abc import Mapping
from typing import Any

from mistroll.rendering.card import Span, joined
from mistroll.rendering.parts import percent
from mistroll.rendering.view import View

LONGEST_HINT = 150
# The space in "It is unknown. Try again."
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?]) (?=[A-Z])")


def odds(view: View[Any], result: Mapping[str, Any]) -> list[Span]:
    chances = (
        Span(f"{outcome} {percent(chance)}", view.outcomes[outcome].tone)
        for outcome, chance in result["odds"].items()
    )
    return joined([view.stake(result), *chances])


def outcome(view: View[Any], result: Mapping[str, Any]) -> list[Span]:
    """Return a one-line preview of the result of a command that was run as a dry run."""
    changes = view.change_lines(result)[:2]
    return joined([view.verdict(result), *changes, *view.events(result)[-1:]])


def hint(message: str) -> list[Span]:
    """Return the first two sentences of a message, dimmed and limited in length."""
    first_line = message.partition("\n")[0]
    sentences = _BETWEEN_SENTENCES.split(first_line)
    text = " ".join(sentences[:2])
    if len(text) > LONGEST_HINT:
        text = f"{text[:LONGEST_HINT]}..."
    return [Span(text, "dim")]
