"""A value from another tool's file, read without trusting its shape."""

import re
from html import unescape
from typing import Any

from mistroll.names import tidy

_BREAKS = re.compile(r"(?i)<(?:br|hr|/p|/li|/div|/h[1-6]|/tr|/blockquote)\b[^<>]*>")
_ELEMENTS = re.compile(r"</?[a-zA-Z][\w-]*+(?:\s*+/?|\s[^<>=]*+=[^<>]*+)>")
_FORMATTING = re.compile(r"(?i)</?(?:a|p|b|i|u|em|strong|span|mark|div)\b[^<>]*>")
_LINK = re.compile(r"@\w{1,30}\[[^\[\]]*\]\{([^{}]*)\}")
_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")


class Foreign:
    """Paths are dotted: `actor.text("system.quest.description")`. What is missing is empty."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def raw(self, path: str = "") -> Any:
        value = self._value
        for key in filter(None, path.split(".")):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def at(self, path: str) -> "Foreign":
        return Foreign(self.raw(path))

    def each(self, path: str = "") -> list["Foreign"]:
        """One value stands for a list of it, and Foundry can save a list as `{"0": ...}`."""
        value = self.raw(path)
        if isinstance(value, dict) and all(map(str.isdigit, value)):
            value = list(value.values())
        return list(map(Foreign, value if isinstance(value, list) else [value] if value else []))

    def of_type(self, path: str, *types: str) -> list["Foreign"]:
        return [each for each in self.each(path) if each.raw("type") in types]

    def name(self, path: str = "name") -> str:
        """One line. Formatting goes, and any other `<word>` is part of the name."""
        return tidy(unescape(_FORMATTING.sub("", _BREAKS.sub(" ", self._string(path)))))

    def names(self, path: str) -> list[str]:
        """A list, or one string with commas."""
        parts = (
            self.name(path).split(",") if self.name(path) else [e.name("") for e in self.each(path)]
        )
        return [name for name in map(tidy, parts) if name]

    def text(self, path: str = "") -> str:
        """Prose, with its HTML turned into plain text and its links into their labels."""
        plain = unescape(_ELEMENTS.sub("", _BREAKS.sub("\n", self._string(path))))
        return "\n".join(filter(None, map(tidy, _LINK.sub(r"\1", plain).splitlines())))

    def texts(self, path: str) -> list[str]:
        return [text for each in self.each(path) if (text := tidy(each.text()))]

    def number(self, path: str) -> int | None:
        found = re.match(r"\s*(-?[0-9]{1,6})(?![0-9])", self._string(path))
        return int(found[1]) if found else None

    def says(self, *paths: str) -> bool:
        return any(self.raw(path) in (True, "true") for path in paths)

    def marks(self, path: str) -> list[int]:
        """The boxes that are filled, in a list of six."""
        slots = self.each(path)[:6]
        return [
            box for box, slot in enumerate(slots, 1) if slot.raw() not in (None, False, "", "0")
        ]

    def _string(self, path: str) -> str:
        value = self.raw(path)
        is_text = isinstance(value, str | int | float) and not isinstance(value, bool)
        return _UNWRITABLE.sub("", str(value)) if is_text else ""
