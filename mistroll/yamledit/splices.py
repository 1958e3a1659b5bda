"""Splices: minimal replacements in YAML text, written in the style of the surrounding text."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from mistroll.caching import cached_property
from mistroll.model.shapes import Quoted, Signed, has_parts
from mistroll.yamledit.tree import Node

ANCHOR = 40

# Text that some YAML parser reads as another type: `no`, `null`, `.inf`, `010` or `2024-05-01`.
_NON_STRING = (
    r"(?i)y|n|yes|no|on|off|true|false|null|none|nothing|n/a|~|=|<<|"
    r"[-+]?\.(inf|nan)|[-+.]?\d[\da-fox_:.+ tz-]*"
)
# Text that YAML would read as syntax: `*star`, `- dash`, `salt, flour`, `a: b` or `Guard #2`.
_NEEDS_QUOTES = r"^[^\w+(-]|^-(\s|$|--)|[\[\]{},?]|:(\s|$)|\s#|\s$"
_JOINER = "\u200d"  # The zero-width joiner: not printable to Python, but part of many emoji.
_BREAK = re.compile(r"\r\n?|\n")
# The start of a block list's item, up to its value: `  - `.
_DASH = r" *-(?: +|$)"
# A line that ends a document: `...` or `---`.
_DOCUMENT_END = r"(?<=[\r\n])(\.\.\.|---)(\s|\Z)"
# A comma, after any spaces and comments: ` # a note\n  ,`.
_NEXT_COMMA = r"(?:\s|#[^\r\n]*+)*+,"
# Spaces and tabs, but no line break.
_BLANKS = re.compile(r"[^\S\r\n]*")
_SPACES = re.compile(" *")


class Splice(NamedTuple):
    start: int
    old: str
    new: str
    # The text before and after the splice, used to find it again after a manual edit moves it.
    lead: str = ""
    trail: str = ""

    def anchored(self, text: str) -> "Splice":
        end = self.start + len(self.old)
        lead = text[max(0, self.start - ANCHOR) : self.start]
        trail = text[end : end + ANCHOR]
        return self._replace(lead=lead, trail=trail)

    def if_it_fits(self, text: str) -> "Splice | None":
        """Return this splice if its old text and context are still at `start`, or else None."""
        lead_start = self.start - len(self.lead)
        if lead_start >= 0 and text.startswith(self.lead + self.old + self.trail, lead_start):
            return self
        return None

    def found_in(self, text: str) -> "Splice | None":
        """Return this splice moved to the only place where its context matches, or else None."""
        for lead, trail in ((self.lead, self.trail), (self.lead, ""), ("", self.trail)):
            in_context = lead + self.old + trail
            if (lead or trail) and text.count(in_context) == 1:
                return self._replace(start=text.index(in_context) + len(lead))
        return None

    def apply(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.start + len(self.old) :]

    def reverse(self) -> "Splice":
        return self._replace(old=self.new, new=self.old)


class Source:
    def __init__(self, text: str, root: Node) -> None:
        self.text = text
        self.root = root

    @cached_property
    def newline(self) -> str:
        first_break = _BREAK.search(self.text)
        return first_break[0] if first_break else "\n"

    def replace(self, node: Node, written: str) -> Splice:
        if node.start == node.end:
            return Splice(node.start, "", self._missing_separator(node.start) + written)
        if node.style in ("|", ">"):
            first_line = self.text[node.start : self._line_end(node.start)]
            kept = re.findall(r" #.*", first_line)
        else:
            kept = self._comments_between(node.start, node.end, node)
        return self._splice(node.start, node.end, written + "".join(kept))

    def _missing_separator(self, at: int) -> str:
        """Return the part of the `: ` after a key that is missing before an empty value."""
        before = self.text[:at]
        if not before.rstrip(" ").endswith(":"):
            return ": "
        if before.endswith(" "):
            return ""
        return " "

    def set_value(self, holder: Node, key: str, node: Node | None, value: Any) -> Splice:
        """Set the first value of a key that is empty or missing (`node` is None)."""
        indent = self._indent_for_block(holder, value)
        if indent is None or (node and node.start < node.end):
            if node:
                return self.replace(node, render(value))
            quote = _common_quote(holder.children[::2])
            return self._add_pair(holder, _render_pair(key, value, quote))
        items = [self._render_block_item(each, indent) for each in value]
        lines = "".join(f"{self.newline}{indent}- {item}" for item in items)
        if node:
            return Splice(self._line_end(node.end), "", lines)
        return self._add_pair(holder, f"{render(key)}:{lines}")

    def _indent_for_block(self, holder: Node, value: Any) -> str | None:
        """Return the dash indent for a map's new value, or None if the value goes on one line."""
        if not isinstance(value, list):
            return None
        of_records = value and isinstance(value[0], dict)
        if of_records and not holder.style and holder.children:
            return " " * (self._column(holder.children[0].start) + 2)
        return self._block_list_indent(holder)

    def _render_block_item(self, value: Any, indent: str) -> str:
        if not isinstance(value, dict):
            return render(value)
        return self._render_block_map(value, f"{indent}  ")

    def _render_block_map(self, value: dict[str, Any], indent: str) -> str:
        pairs = (_render_pair(key, each) for key, each in value.items())
        return (self.newline + indent).join(pairs)

    def add_item(self, holder: Node, value: Any) -> Splice:
        written = render(value, _common_quote(holder.children))
        if holder.style == "flow":
            return self._add_in_brackets(holder, written, holder.children[-1:])
        last = holder.children[-1]
        _, lead = self._find_dash(last)
        if last.blank or self._column(last.start) != len(lead):
            lead = lead.rstrip() + " "
        if isinstance(value, dict) and last.kind == "map" and not last.style:
            written = self._render_block_map(value, " " * len(lead))
        return Splice(self._line_end(last.end), "", self.newline + lead + written)

    def split_item(self, holder: Node, item: Node, names: Sequence[str]) -> Splice:
        """Split a list item that holds several names into one item per name."""
        if holder.style:
            separator = ", "
        else:
            _, lead = self._find_dash(item)
            separator = self.newline + lead
        return self._splice(item.start, item.end, separator.join(map(render, names)))

    def nest_block(self, items: Node, key: str) -> Splice:
        """Nest a block list under a new key, indented by one more level."""
        typed = self.text[items.start : items.end]
        indent = " " * self._column(items.start)
        deeper = _BREAK.sub(r"\g<0>  ", typed)
        return Splice(items.start, typed, f"  {key}:{self.newline}{indent}  {deeper}")

    def together(self, splices: Iterable[Splice]) -> Splice:
        """Combine splices into one, skipping any splice that overlaps an earlier one."""
        ordered = sorted(splices)
        at = ordered[0].start
        pieces = []
        for splice in ordered:
            if splice.start >= at:
                pieces += [self.text[at : splice.start], splice.new]
                at = splice.start + len(splice.old)
        return self._splice(ordered[0].start, at, "".join(pieces))

    def remove(self, holder: Node, place: int) -> Splice:
        """Remove an item from a list or a pair from a map, keeping any comments."""
        step = 2 if holder.kind == "map" else 1
        first = holder.children[place * step]
        last = holder.children[place * step + step - 1]
        if holder.style == "flow":
            return self._remove_in_brackets(holder, first.start, last.end)
        start = first.start
        if holder.kind == "list":
            start, _ = self._find_dash(first)
        if self._starts_line(start):
            return self._cut_lines(start, last.end, holder)
        # The first key of a list item shares its line with the dash, so the next key moves up.
        end = holder.children[2].start
        gap = self.newline + " " * self._column(start)
        kept = self._comments_between(start, end, holder)
        return self._splice(start, end, "".join(comment.strip() + gap for comment in kept))

    def _add_pair(self, holder: Node, written: str) -> Splice:
        if holder.style == "flow":
            return self._add_in_brackets(holder, written, holder.children[-2:])
        indent = ""
        if holder.children:
            indent = " " * self._column(holder.children[0].start)
        if holder is not self.root:
            return Splice(self._line_end(holder.end), "", self.newline + indent + written)
        closing = re.compile(_DOCUMENT_END).search(self.text, holder.end)
        at = closing.start() if closing else len(self.text)
        line = indent + written + self.newline
        if self._column(at) > 0:
            line = self.newline + line
        return Splice(at, "", line)

    def _add_in_brackets(self, holder: Node, written: str, last: Sequence[Node]) -> Splice:
        if not self._is_bracketed(holder):
            own = self.text[holder.start : holder.end]
            return self._splice(holder.start, holder.end, f"{{{own}, {written}}}")
        if not last:
            return Splice(holder.start + 1, "", written)
        start = last[0].start
        end = last[-1].end
        line_end = self._line_end(end)
        if self._starts_line(start) and line_end < holder.end:
            rest = self.text[end:line_end]
            line = f"{self.newline}{' ' * self._column(start)}{written}"
            if self._comma_after(end) is None:
                return Splice(end, rest, f",{rest}{line}")
            if rest.lstrip().startswith(","):
                return Splice(end, rest, f"{rest}{line},")
        return Splice(end, "", f", {written}")

    def _remove_in_brackets(self, holder: Node, start: int, end: int) -> Splice:
        comma = self._comma_after(end)
        if comma is not None:
            end = comma + 1
        following = _end_of_blanks(_BLANKS, self.text, end)
        ends_line = self.text[following : following + 1] in ("", "#", "\r", "\n")
        if self._starts_line(start) and ends_line:
            return self._cut_lines(start, end, holder)
        before = start
        while self.text[before - 1] == " ":
            before -= 1
        if comma is None and self.text[before - 1] == "," and not self._starts_line(start):
            start = before - 1
        elif comma is not None and not ends_line:
            end = _end_of_blanks(_SPACES, self.text, end)
        elif ends_line:
            start = before
        gap = self.newline + " " * (self._column(holder.start) + 1)
        kept = self._comments_between(start, end, holder)
        return self._splice(start, end, "".join(comment + gap for comment in kept))

    def _cut_lines(self, start: int, end: int, holder: Node) -> Splice:
        first = self._line_start(start)
        last = self._line_end(end)
        indent = self.text[first:start]
        if kept := self._comments_between(start, last, holder):
            lines = self.newline.join(indent + comment.strip() for comment in kept)
            return self._splice(first, last, lines)
        if ending := _BREAK.match(self.text, last):
            return self._splice(first, ending.end(), "")
        return self._splice(max(0, first - len(self.newline)), last, "")

    def _comments_between(self, start: int, end: int, around: Node) -> list[str]:
        """Return the comments in a range, each after a space. A # inside a scalar is ignored."""
        gaps = []
        at = start
        first = max(0, bisect_left(around.children, start, key=lambda child: child.start) - 1)
        last = bisect_left(around.children, end, key=lambda child: child.start)
        nodes = around.children[first:last] or [around]
        for node in nodes:
            for scalar in node.scalars():
                if start <= scalar.start < end:
                    gaps.append(self.text[at : scalar.start])
                    at = scalar.end
        gaps.append(self.text[at:end])
        comments = re.findall(r"#[^\r\n]*", "\n".join(gaps))
        return [f" {comment}" for comment in comments]

    def _block_list_indent(self, holder: Node) -> str | None:
        """Return the dash indent of the map's last list of names, if that list is block style."""
        lists = [
            value
            for value in holder.children[1::2]
            if value.kind == "list" and value.children and value.children[0].kind == "scalar"
        ]
        if holder.style or not lists or lists[-1].style or lists[-1].shared:
            return None
        dash, _ = self._find_dash(lists[-1].children[0])
        return " " * self._column(dash)

    def _find_dash(self, item: Node) -> tuple[int, str]:
        """Return the index of a block item's dash, and the line's indent, dash and spaces."""
        end = item.start
        while end > 0:
            start = self._line_start(end)
            if lead := re.match(_DASH, self.text[start:end]):
                return start + lead[0].index("-"), lead[0]
            end = start - 1
        return item.start, ""

    def _comma_after(self, at: int) -> int | None:
        found = re.compile(_NEXT_COMMA).match(self.text, at)
        return found.end() - 1 if found else None

    def _is_bracketed(self, holder: Node) -> bool:
        """Return whether a flow node has its own brackets. The map in `[wounded: 2]` has none."""
        return not holder.children or holder.start < holder.children[0].start

    def _splice(self, start: int, end: int, new: str) -> Splice:
        return Splice(start, self.text[start:end], new)

    @cached_property
    def _breaks(self) -> list[int]:
        """The index of each line-break character, with a sentinel at each end of the text."""
        return [-1, *(found.start() for found in re.finditer("[\r\n]", self.text)), len(self.text)]

    def _line_start(self, at: int) -> int:
        return self._breaks[bisect_left(self._breaks, at) - 1] + 1

    def _line_end(self, at: int) -> int:
        return self._breaks[bisect_left(self._breaks, at)]

    def _column(self, at: int) -> int:
        return at - self._line_start(at)

    def _starts_line(self, at: int) -> bool:
        return _end_of_blanks(_BLANKS, self.text, self._line_start(at)) >= at


def is_plain(text: str) -> bool:
    """Return whether `text` can be written without quotes, even inside brackets."""
    if isinstance(text, Quoted):
        return False
    return bool(text) and text.isprintable() and not re.search(_NEEDS_QUOTES, text)


def render(value: Any, quote: str = "") -> str:
    """Format a value as one line of YAML that every YAML parser reads as the same value."""
    if has_parts(value):
        value = {str(value): list(value.parts)}
    if isinstance(value, list):
        return f"[{', '.join(render(each, quote) for each in value)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(_render_pair(key, each) for key, each in value.items()) + "}"
    if isinstance(value, Signed):
        return str(value)
    if not isinstance(value, str):
        return json.dumps(value)
    if quote not in ("'", '"') and is_plain(value) and not re.fullmatch(_NON_STRING, value):
        return value
    if quote == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    escaped = json.dumps(value, ensure_ascii=False)
    return "".join(map(_escape_unprintable, escaped))


def _end_of_blanks(blanks: re.Pattern[str], text: str, at: int) -> int:
    found = blanks.match(text, at)
    return found.end() if found else at


def _escape_unprintable(character: str) -> str:
    if character.isprintable() or character == _JOINER:
        return character
    return f"\\U{ord(character):08x}"


def _render_pair(key: str, value: Any, quote: str = "") -> str:
    return f"{render(key, quote)}: {render(value, quote)}"


def _common_quote(nodes: Sequence[Node]) -> str:
    """Return the quote style that all `nodes` share, unless they all need their quotes."""
    styles = {node.style for node in nodes}
    is_optional = any(render(node.value) == node.value for node in nodes)
    if len(styles) == 1 and is_optional:
        return styles.pop()
    return ""
