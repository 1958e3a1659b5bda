"""Answers the requests of a hero's page: a typed line, or a command with its fields.

With `odds` among the fields, a command is only previewed.
"""

import re
from collections.abc import Callable
from typing import Any, TypedDict

from mistroll.engine.doubts import Unanswered
from mistroll.engine.registry import command_of
from mistroll.errors import Refusal
from mistroll.model.annotations import conformer
from mistroll.players.seat import Seat
from mistroll.web.hero import part

# Plays a line that a player typed, and returns the text of its card.
PlayLine = Callable[[Seat, str], str]

# These commands save nothing, so they have no preview, and only the reply has their result.
_ONLY_SHOWN = ("roll", "draw")
# This matches " --recover" and "'mistroll camp", but not a name in quotes such as '--free'.
_TYPED_ADVICE = re.compile(r"(?<![\w'-])(--[a-z]|-max\b)|\bmistroll [a-z]|\bType help\b|^Sign it:")
# This matches the end of "It buys only a power tag: --tag."
_FLAG_AFTER_COLON = re.compile(r": --[a-z-]+(?=\.)")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?])\s+|\n")


class _Line(TypedDict):
    line: str


class _Fields(TypedDict):
    command: str
    fields: dict[str, Any]


def checked(body: dict[str, Any]) -> Any:
    """Return a request's body, without its stamp. A wrong shape raises ValueError or TypeError."""
    return conformer(_Fields if "command" in body else _Line)(body)


def only_asks(body: Any) -> bool:
    """Return whether a request cannot play anything, so that its stamp does not matter."""
    return "command" in body and body["fields"].get("odds") is True


def reply(seat: Seat, body: Any, play_line: PlayLine) -> dict[str, Any]:
    """Play or preview a request, and return what the page shows of it."""
    if "command" not in body:
        return {"text": play_line(seat, body["line"])}
    command = body["command"]
    fields = body["fields"]
    try:
        if only_asks(body):
            return _preview(seat, command, fields)
        result = seat.play(command, fields)
    except Unanswered as question:
        asked = without_flags(question.question)
        raise Refusal(f"{asked} Choose again, or ask the Narrator.", question.code) from None
    except Refusal as refusal:
        raise Refusal(without_flags(str(refusal)), refusal.code) from None
    if command in _ONLY_SHOWN:
        return {"html": part("hero_parts.html", "card", command_of(result).view.card(result))}
    return {"proposal": result["id"]} if result.get("form") == "proposal" else {}


def _preview(seat: Seat, command: str, fields: dict[str, Any]) -> dict[str, Any]:
    if command in _ONLY_SHOWN:
        return {"html": "", "waits": False}
    plan = seat.preview(command, {name: each for name, each in fields.items() if name != "odds"})
    return {"html": part("hero_parts.html", "preview", plan), "waits": plan["waits"]}


def without_flags(message: str) -> str:
    """Return a message without its advice on what to type, which is no use to someone who taps."""
    if message.startswith("--"):  # The flag is the subject, as in "--hedge needs more Power."
        message = message[2].upper() + message[3:]
    sentences = _BETWEEN_SENTENCES.split(_FLAG_AFTER_COLON.sub("", message))
    kept = [each for each in sentences if not _TYPED_ADVICE.search(each)]
    return " ".join(kept) or "That cannot be done. Choose something else, or ask the Narrator."
