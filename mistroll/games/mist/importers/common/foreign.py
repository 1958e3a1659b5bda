"""Access to a value from another tool's file, without trusting the value's shape.

Reading a text or a number marks the value as taken, and `leftovers.py` finds the values never
taken. So an importer reads only what goes on the sheet, and inspects other values with `raw`.
"""

import re
from collections.abc import Callable, Iterable, Mapping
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
# This matches `<br>` or `</p>`.
_BREAKS = re.compile(rf"(?i)<(?:br|hr|/(?:{_BLOCKS}))\b[^<>]*>")
# This matches the `</td>` in `</td><td>`.
_CELLS = re.compile(r"(?i)</t[dh]>\s*+(?=<t[dh]\b)")
# This matches `<b>`, `</b>` or `<span class="x">`, but not `<a friend>`.
_ELEMENTS = re.compile(rf"(?i)</?(?:{_BLOCKS}|{_OTHER_ELEMENTS})(?:\s*+/?|\s[^<>=]*+=[^<>]*+)>")
# This matches `<a href="https://example.org">a map</a>`.
_ANCHOR = re.compile(r'(?i)<a\s[^<>]{0,200}?href="(http[^"<>]*+)"[^<>]*+>([^<>]*+)</a>')
# This matches `<section class="secret">` or `</section>`.
_SECTION = re.compile(r"(?i)<(/?)section\b([^<>]*+)>")
# This matches `class="secret revealed`.
_CLASSES = re.compile(r"""(?i)class\s*+=\s*+["']?([\w\s-]*)""")
# This matches Foundry's `@UUID[Actor.a1]{the witch}`, whose label in braces is optional.
_LINK = re.compile(r"@(\w{1,30})\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_LINKS_BY_ID = ("uuid", "compendium", "embed", "render", "activatescene")

# This matches a terminal's colour code such as `\x1b[31m`, a control character or a surrogate.
_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")
# This matches `3`, `+3.0`, or the start of `3 (hard)` or `3 stars`.
_INTEGER = re.compile(
    rf"\s*+([+{re.escape(DASHES)}]?)([0-9]{{1,6}})(?:\.0+)?(\s*+$| *+\(| ++[^\W\d])"
)
_IMMUNE = ("", "~", "immune", *DASHES)
_BOOLEAN_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MISSING = object()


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
        if not path:
            return node
        for key in path.split("."):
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
        if not isinstance(self._value, dict):
            return False
        return self.says("system.isHidden", "isHidden", "hidden") or self.raw("visible") is False

    def members(self) -> list[tuple[Any, "Foreign"]]:
        """Return the keys and values of a mapping, or the indexes and items of a list."""
        held = self._value
        pairs: Iterable[tuple[Any, Any]]
        if isinstance(held, dict):
            pairs = held.items()
        elif isinstance(held, list):
            pairs = enumerate(held)
        else:
            return []
        return [(key, Foreign(value, self.reading, (id(held), key))) for key, value in pairs]

    def every(self, path: str = "") -> list["Foreign"]:
        """Return the items of a list, which may be a lone value or Foundry's `{"0": ...}` form."""
        node = self.at(path)
        value = self.raw(path)
        is_numbered = isinstance(value, dict) and all(map(str.isdigit, value))
        if is_numbered or isinstance(value, list):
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
        public, _ = without_secrets(self._string(path))
        return tidy(plain(public))

    def name(self, path: str = "name") -> str:
        """Take the text at `path` as one line, without treating brackets as markup."""
        return tidy(self._take(path))

    def names(self, path: str) -> list[str]:
        """Take the names at `path`, given as a list or as one comma-separated string."""
        if self.label(path):
            parts = self.name(path).split(",")
        else:
            parts = [each.name("") for each in self.each(path)]
        return [name for name in map(tidy, parts) if name]

    def actor_named(self, path: str) -> str:
        """Return the name of the actor whose id is at `path`, or "" if not in the file."""
        return self.reading.cast.get(self.label(path), "")

    def text(self, path: str = "") -> str:
        """Take the prose at `path`, converted to plain text with the sheets' markup."""
        return self.reading.markup(self._take(path))

    def texts(self, path: str) -> list[str]:
        texts = [tidy(each.text()) for each in self.each(path)]
        return [text for text in texts if text]

    def number(self, path: str) -> int | None:
        """Return the non-negative integer at `path`, or None. Take only a bare number."""
        found = _INTEGER.match(self._string(path))
        if not found:
            return None
        sign, digits, rest = found.groups()
        if sign not in ("", "+"):
            return None
        if not rest.strip():
            self.drop(path)
        return int(digits)

    def tier(self, path: str, of: str) -> int | None:
        """Take the tier at `path`, or None for immune. `of` names the tier's owner in a refusal."""
        value = self.raw(path)
        typed = self._string(path).strip().lower()
        if number := self.number(path):
            return number
        says_immune = type(value) is str and typed in _IMMUNE
        if value is None or says_immune or _INTEGER.fullmatch(typed):
            self.drop(path)
            return None
        raise self._tier_refusal(path, of)

    def marks(self, path: str, of: str) -> list[int]:
        """Take a list with one slot per tier, and return the numbers of the filled slots."""
        slots = self.every(path)
        if slots and not isinstance(self.raw(path), list | dict):
            raise self._tier_refusal(path, of)
        self.drop(path)
        boxes = []
        for box, slot in enumerate(slots, 1):
            filled = slot.switch("")
            if filled is None:
                filled = bool(slot.tier("", of))
            if filled:
                boxes.append(box)
        return boxes

    def switch(self, path: str) -> bool | None:
        """Take the yes-or-no value at `path`, or return None if the value is neither."""
        value = self.raw(path)
        if not isinstance(value, str | int):
            return None
        answer = _BOOLEAN_WORDS.get(str(value).lower())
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
        if value is None or isinstance(value, bool | list | dict):
            return ""
        return _UNWRITABLE.sub("", str(value))


def plain(rich: str) -> str:
    """Convert rich text to plain text, keeping Markdown paragraphs and any non-HTML `<word>`."""
    text = _ANCHOR.sub(r"\2 (\1)", rich)
    text = _CELLS.sub(" | ", text)
    text, html_breaks = _BREAKS.subn("\n", text)
    text = unescape(_ELEMENTS.sub("", text))
    text = _LINK.sub(_link_label, text)
    text = "\n".join(map(tidy, text.splitlines())).strip()
    paragraph_break = "\n" if html_breaks else "\n\n"
    return re.sub(r"\n\n+", paragraph_break, text)


def without_secrets(rich: str) -> tuple[str, list[str]]:
    """Return the text that players may read, and a list of the unrevealed secret sections."""
    public = list[str]()
    secrets = list[str]()
    start = 0
    depth = 0  # the number of sections that are open, counting from a secret one
    for found in _SECTION.finditer(rich):
        closes, attributes = found.groups()
        if depth == 0:
            if not closes and _is_secret(attributes):
                public.append(rich[start : found.start()])
                start = found.end()
                depth = 1
        elif closes:
            depth -= 1
            if depth == 0:
                secrets.append(rich[start : found.start()])
                start = found.end()
        else:
            depth += 1
    if depth:
        secrets.append(rich[start:])
    else:
        public.append(rich[start:])
    return "<br>".join(public), secrets


def _is_secret(attributes: str) -> bool:
    classes = " ".join(_CLASSES.findall(attributes)).lower().split()
    return "secret" in classes and "revealed" not in classes


def _link_label(link: re.Match[str]) -> str:
    kind, target, label = link.groups()
    if label:
        return label
    if kind.lower() in _LINKS_BY_ID:
        return ""
    return target
