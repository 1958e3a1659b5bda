"""Access to a value from another tool's file, without trusting the value's shape.

Reading a text or a number marks the value as taken, and `leftovers.py` finds the values never
taken. So an importer reads only what goes on the sheet, and inspects other values with `raw`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from mistroll.errors import Refusal
from mistroll.names import DASHES, tidy

_BLOCKS = "p|li|div|h[1-6]|tr|dt|dd|blockquote|section|summary|caption|figcaption|pre"
_OTHER_ELEMENTS = (
    "a|b|i|u|s|em|strong|span|mark|small|sub|sup|code|del|ins|font|img|figure|ul|ol|dl|details"
    "|table|thead|tbody|tfoot|td|th|col|colgroup|article|aside|header|footer|secret-block"
)
_BREAKS = re.compile(rf"(?i)<(?:br|hr|/(?:{_BLOCKS}))\b[^<>]*>")
_CELLS = re.compile(r"(?i)</t[dh]>\s*+(?=<t[dh]\b)")
_ELEMENTS = re.compile(rf"(?i)</?(?:{_BLOCKS}|{_OTHER_ELEMENTS})(?:\s*+/?|\s[^<>=]*+=[^<>]*+)>")
_ANCHOR = re.compile(r'(?i)<a\s[^<>]{0,200}?href="(http[^"<>]*+)"[^<>]*+>([^<>]*+)</a>')
_SECTION = re.compile(r"(?i)<(/?)section\b([^<>]*+)>")
_CLASSES = re.compile(r"""(?i)class\s*+=\s*+["']?([\w\s-]*)""")
_LINK = re.compile(r"@(\w{1,30})\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_LINKS_BY_ID = ("uuid", "compendium", "embed", "render", "activatescene")

_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_INTEGER = re.compile(
    rf"\s*+([+{re.escape(DASHES)}]?)([0-9]{{1,6}})(?:\.0+)?(\s*+$| *+\(| ++[^\W\d])"
)
_IMMUNE = ("", "~", "immune", *DASHES)
_BOOLEAN_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MISSING = object()


def plain(rich: str) -> str:
    """Convert rich text to plain text, keeping Markdown paragraphs and any non-HTML `<word>`."""
    broken, breaks = _BREAKS.subn("\n", _CELLS.sub(" | ", _ANCHOR.sub(r"\2 (\1)", rich)))
    text = _LINK.sub(_link_label, unescape(_ELEMENTS.sub("", broken)))
    lines = "\n".join(map(tidy, text.splitlines())).strip()
    return re.sub(r"\n\n+", "\n" if breaks else "\n\n", lines)


def without_secrets(rich: str) -> tuple[str, list[str]]:
    """Return the text that players may read, and a list of the unrevealed secret sections."""
    public = list[str]()
    secrets = list[str]()
    start = 0
    depth = 0
    for found in _SECTION.finditer(rich):
        if depth:
            depth += -1 if found[1] else 1
            if not depth:
                secrets.append(rich[start : found.start()])
                start = found.end()
        elif not found[1] and _is_secret(found[2]):
            public.append(rich[start : found.start()])
            start = found.end()
            depth = 1
    (secrets if depth else public).append(rich[start:])
    return "<br>".join(public), secrets


def _is_secret(attributes: str) -> bool:
    classes = " ".join(_CLASSES.findall(attributes)).lower().split()
    return "secret" in classes and "revealed" not in classes


def _link_label(link: re.Match[str]) -> str:
    return link[3] or ("" if link[1].lower() in _LINKS_BY_ID else link[2])


@dataclass
class ActorReading:
    """The state of reading one actor. `cast` maps the ids of the file's actors to their names."""

    markup: Callable[[str], str] = str
    cast: Mapping[str, str] = field(default_factory=dict)
    taken: set[tuple[int, object]] = field(default_factory=set)
    secrets: list[str] = field(default_factory=list)


class Foreign:
    """An untrusted value, read by dotted paths such as `system.quest`. Missing paths are empty."""

    def __init__(
        self, value: Any, reading: ActorReading, place: tuple[int, object] = (0, "")
    ) -> None:
        self._value = value
        self.reading = reading
        self._place = place

    def at(self, path: str) -> "Foreign":
        node = self
        for key in filter(None, path.split(".")):
            holder = node._value
            value = holder.get(key, _MISSING) if isinstance(holder, dict) else _MISSING
            node = Foreign(value, self.reading, (id(holder), key))
        return node

    def raw(self, path: str = "") -> Any:
        value = self.at(path)._value
        return None if value is _MISSING else value

    def has(self, *paths: str) -> bool:
        return any(self.at(path)._value is not _MISSING for path in paths)

    def drop(self, *paths: str) -> None:
        """Mark values as taken that are irrelevant, or are on the sheet in another form."""
        self.reading.taken.update(self.at(path)._place for path in paths if self.has(path))

    @property
    def taken(self) -> bool:
        return self._place in self.reading.taken

    @property
    def kind(self) -> str:
        """The value's `type`, in lower case and without stray spaces."""
        return self._string("type").strip().lower()

    @property
    def hidden(self) -> bool:
        return isinstance(self._value, dict) and (
            self.says("system.isHidden", "isHidden", "hidden") or self.raw("visible") is False
        )

    def members(self) -> list[tuple[Any, "Foreign"]]:
        held = self._value
        keys = held if isinstance(held, dict) else range(len(held) if type(held) is list else 0)
        return [(key, Foreign(held[key], self.reading, (id(held), key))) for key in keys]

    def every(self, path: str = "") -> list["Foreign"]:
        """Return the items of a list, which may be a lone value or Foundry's `{"0": ...}` form."""
        node = self.at(path)
        value = self.raw(path)
        if isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdigit, value))):
            return [member for _, member in node.members()]
        return [node] if value else []

    def each(self, path: str = "") -> list["Foreign"]:
        """Return the items visible to players. Hidden items stay untaken and become secrets."""
        return [each for each in self.every(path) if not each.hidden]

    def of_type(self, path: str, *types: str) -> list["Foreign"]:
        found = [each for each in self.each(path) if each.kind in types]
        for each in found:
            each.drop("type")
        return found

    def label(self, path: str = "name") -> str:
        """Return the non-secret text under the keys in `path`, and leave it among the leftovers."""
        return tidy(plain(without_secrets(self._string(path))[0]))

    def name(self, path: str = "name") -> str:
        """Take the text at `path` as one line, without treating brackets as markup."""
        return tidy(self._take(path))

    def names(self, path: str) -> list[str]:
        """Take the names at `path`, given as a list or as one comma-separated string."""
        parts = self.name(path).split(",") if self.label(path) else []
        parts = parts or [each.name("") for each in self.each(path)]
        return [name for name in map(tidy, parts) if name]

    def actor_named(self, path: str) -> str:
        """Return the name of the actor whose id is at `path`, or "" if not in the file."""
        return self.reading.cast.get(self.label(path), "")

    def text(self, path: str = "") -> str:
        """Take the prose at `path`, converted to plain text with the sheets' markup."""
        return self.reading.markup(self._take(path))

    def texts(self, path: str) -> list[str]:
        return [text for each in self.each(path) if (text := tidy(each.text()))]

    def number(self, path: str) -> int | None:
        """Return the non-negative integer at `path`, or None. Take only a bare number."""
        found = _INTEGER.match(self._string(path))
        if not found or found[1] not in "+":
            return None
        if not found[3].strip():
            self.drop(path)
        return int(found[2])

    def tier(self, path: str, of: str) -> int | None:
        """Take the tier at `path`, or None for immune. `of` names the tier's owner in a refusal."""
        value = self.raw(path)
        typed = self._string(path).strip().lower()
        if number := self.number(path):
            return number
        if _INTEGER.fullmatch(typed) or value is None or (type(value) is str and typed in _IMMUNE):
            self.drop(path)
            return None
        raise self._tier_refusal(path, of)

    def marks(self, path: str, of: str) -> list[int]:
        """Take a list with one slot per tier, and return the numbers of the filled slots."""
        slots = self.every(path)
        if slots and not isinstance(self.raw(path), list | dict):
            raise self._tier_refusal(path, of)
        self.drop(path)
        return [
            box
            for box, slot in enumerate(slots, 1)
            if (filled := slot.switch("")) or (filled is None and slot.tier("", of))
        ]

    def switch(self, path: str) -> bool | None:
        """Take the yes-or-no value at `path`, or return None if the value is neither."""
        value = self.raw(path)
        answer = _BOOLEAN_WORDS.get(str(value).lower()) if isinstance(value, str | int) else None
        if answer is not None:
            self.drop(path)
        return answer

    def says(self, *paths: str) -> bool:
        """Return whether the yes-or-no value at any of the paths is true."""
        return any(map(self.switch, paths))

    def _tier_refusal(self, path: str, of: str) -> Refusal:
        typed = _UNWRITABLE.sub("", tidy(str(self.raw(path))))[:40]
        return Refusal(f"{of} has '{typed}' for its tier. Put a whole number there.")

    def _take(self, path: str) -> str:
        rich = self._string(path)
        node = self.at(path)
        public, secrets = without_secrets(rich)
        if rich and not node.taken:
            self.reading.secrets += [self.reading.markup(plain(each)) for each in secrets]
            node.drop("")
        return plain(public)

    def _string(self, path: str) -> str:
        value = self.raw(path)
        is_text = not (value is None or isinstance(value, bool | list | dict))
        return _UNWRITABLE.sub("", str(value)) if is_text else ""
