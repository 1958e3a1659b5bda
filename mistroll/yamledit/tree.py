"""A YAML parser whose tree records the position of each value. Every scalar stays a string."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, Literal

import yaml
from yaml import AliasEvent, ScalarEvent, SequenceStartEvent

from mistroll.yamledit.text import SheetError, line_at

DEEPEST = 32
MOST_VALUES = 100_000

_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_ENDS = {yaml.SequenceEndEvent, yaml.MappingEndEvent}
# The anchor and the tag before a value: `&base !!str `.
_PROPERTIES = r"(?:[&!][^\s,\]}]*\s*)+"
# A dash that is a whole value: the end of `charm: -` or `{charm: -}`.
_LONE_DASH = r"-[ \t]*(?:[\r\n,}]|[ \t]#|\Z)"
_MOST_LONE_DASHES = 64
_NULLS = ("", "~", "null")
_FIXES = {
    "quoted scalar": "Close the quote.",
    "flow sequence": "Close the [ bracket, and put quotes around an item with : [ ] { or }.",
    "flow mapping": "Close the { brace, and put quotes around text with : [ ] { or }.",
    "mapping values": "Put quotes around text that has a colon, and check the indentation.",
    "simple key": "Write 'key: value', with a space after the colon.",
}
_TOO_DEEP = f"nested more than {DEEPEST} levels deep. Flatten it."
# An unusual space where YAML needs a plain one: `name:\xa0Ash` or `-\xa0rope`.
_ODD_SPACE = r"(?m)^ *+(?:-|[\w ]++:)?[\xa0\u2000-\u200a\u202f\u3000]"
_NO_BREAK_SPACE = "this has a no-break space, as text from a web page does. Type a plain one."
# The first marker of a merge conflict, at the start of a line: `<<<<<<< HEAD`.
_CONFLICT = r"(?<![^\r\n])<{7}(?!\S)"
# Its other markers: `=======`, `>>>>>>> main` or `||||||| base`.
_ANY_MARKER = r"(?<![^\r\n])(={7}|>{7}|\|{7})(?!\S)"
_UNMERGED = (
    "this is a conflict marker from a merge. Keep what you want of each side, and delete the "
    "lines with <<<<<<<, ======= and >>>>>>>."
)
_USUAL_FIX = "Check the indentation, and put quotes around text that starts with punctuation."


Kind = Literal["scalar", "list", "map"]


class Node:
    """A YAML value. A scalar has `value`; `children` has list items, or keys and values in turn."""

    children: Sequence["Node"] = ()
    rows: Sequence[str] = ()  # the lines of a block scalar or of a multi-line unquoted scalar
    anchor: str | None = None
    tag: str | None = None
    shared = False  # whether the node is an alias or the target of an alias
    # A map's key-value pairs, and the subset of those pairs that came from a merge key (<<).
    pairs: Sequence[tuple["Node", "Node"]] = ()
    inherited: Sequence[tuple["Node", "Node"]] = ()

    # A cache for `layout.py`: the shape last used to read the node, and the keys or members found.
    read_as: tuple[object, Any] = (None, None)

    def __init__(
        self,
        kind: Kind,
        line: int,
        start: int,
        end: int,
        value: str = "",
        style: str = "",  # a scalar's quote or block indicator, or "flow" for brackets
    ) -> None:
        self.kind = kind
        self.value = value
        self.style = style
        self.line = line
        self.start = start
        self.end = end

    @property
    def plain(self) -> bool:
        return self.kind == "scalar" and not self.style

    @property
    def quoted(self) -> bool:
        return self.style in ("'", '"')

    @property
    def blank(self) -> bool:
        if self.kind != "scalar":
            return False
        text = self.value.strip()
        return not text or (text == "~" and not self.style)

    @property
    def empty(self) -> bool:
        """Whether the node is blank or `null`, which means no value but may still be a name."""
        if self.kind != "scalar":
            return False
        if self.style:
            return not self.value.strip()
        return self.value.strip().lower() in _NULLS

    def scalars(self) -> Iterator["Node"]:
        if self.kind == "scalar":
            yield self
        for child in self.children:
            yield from child.scalars()


def parse(text: str) -> Node:
    """Parse the only document in `text`. With no document, return an empty block map at the end."""
    if bad := yaml.reader.Reader.NON_PRINTABLE.search(text):
        message = f"a control character (U+{ord(bad[0]):04X}) cannot be in YAML. Delete it."
        raise SheetError(line_at(text, bad.start()), message)
    if "<<<<<<<" in text and (marker := re.search(_CONFLICT, text)):
        raise SheetError(line_at(text, marker.start()), _UNMERGED)
    dashes = 0
    while True:
        try:
            return _Builder(text).build()
        except yaml.MarkedYAMLError as error:
            at = error.problem_mark.index if error.problem_mark else 0
            dashes += 1
            if dashes > _MOST_LONE_DASHES or not _is_lone_dash(text, at):
                raise _explain_error(error, text, at) from None
            # `charm: -` is invalid YAML, but it is how the game prints an immune limit.
            text = f"{text[:at]}~{text[at + 1 :]}"


def duplicate(key: Node, first: Node) -> SheetError:
    message = f"duplicate key '{key.value}': line {first.line} has '{first.value}'. Join the two."
    if key.value.lower() == "name":
        message += " If they are two sheets, give each a file of its own."
    return SheetError(key.line, message)


class _Builder:
    """A tree builder that reads parser events, to stop deep nesting and alias bombs early."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._anchors: dict[str, Node] = {}
        self._aliased = 0
        self._next_event: Callable[[], Any] = _Loader(text).get_event

    def build(self) -> Node:
        self._next_event()
        roots = []
        while type(event := self._next_event()) is not yaml.StreamEndEvent:
            node = self._build_node(self._next_event(), 0)
            if not node.empty:
                roots.append(node)
            if len(roots) > 1:
                message = "a second document starts here. Keep each sheet in a file of its own."
                raise SheetError(event.start_mark.line + 1, message)
            self._next_event()
        if roots:
            return roots[0]
        return Node("map", line=1, start=len(self._text), end=len(self._text))

    def _build_node(self, event: Any, depth: int) -> Node:
        first = event.start_mark
        last = event.end_mark
        line = first.line + 1
        if type(event) is ScalarEvent:
            node = Node("scalar", line, first.index, last.index, event.value, event.style or "")
            if node.style or last.line >= line:
                self._find_rows(node)
        elif type(event) is AliasEvent:
            return self._copy_for_alias(event, depth)
        else:
            kind: Kind = "list" if type(event) is SequenceStartEvent else "map"
            node = Node(kind, line, first.index, last.index)
            if event.flow_style:
                node.style = "flow"
            self._read_children(node, depth + 1)
        if event.anchor or event.tag:
            node.tag = event.tag
            node.anchor = event.anchor
            if properties := re.compile(_PROPERTIES).match(self._text, node.start, node.end):
                node.start = properties.end()
            if event.anchor:
                self._anchors[event.anchor] = node
        return node

    def _find_rows(self, scalar: Node) -> None:
        if scalar.quoted:
            return
        typed = self._text[scalar.start : scalar.end].rstrip()
        lines = typed.splitlines()
        if scalar.style:  # The first line of a block scalar has only its indicator.
            lines = lines[1:]
            scalar.end = scalar.start + len(typed)
        scalar.rows = [row for row in map(str.strip, lines) if row]

    def _read_children(self, node: Node, depth: int) -> None:
        _check_depth(node.line, depth)
        children = []
        while type(event := self._next_event()) not in _ENDS:
            children.append(self._build_node(event, depth))
        node.children = children
        if event.end_mark.index > event.start_mark.index:  # The event is a closing bracket.
            node.end = event.end_mark.index
        else:
            node.end = children[-1].end
        if node.kind == "map":
            _resolve_pairs(node)

    def _copy_for_alias(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        target = self._anchors.get(event.anchor)
        if target is None:
            # The word is not quoted, since it may be the start of a secret.
            message = "a * refers to no finished & anchor. If it is text, put it in quotes."
            raise SheetError(line, message)
        count, height = _count_and_depth(target)
        self._aliased += count
        if self._aliased > MOST_VALUES:
            raise SheetError(line, f"aliases expand past {MOST_VALUES:,} values. Use fewer.")
        _check_depth(line, depth + height)
        target.shared = True
        node = copy(target)
        node.line = line
        node.start = event.start_mark.index
        node.end = event.end_mark.index
        return node


def _is_lone_dash(text: str, at: int) -> bool:
    return bool(re.compile(_LONE_DASH).match(text, at)) and text[:at].rstrip(" \t").endswith(":")


def _explain_error(error: yaml.MarkedYAMLError, text: str, at: int) -> SheetError:
    description = f"{error.context or ''} {error.problem}"
    if marker := re.search(_ANY_MARKER, text):
        return SheetError(line_at(text, marker.start()), _UNMERGED)
    if text[at : at + 1] == "\t" or "tab character" in description:
        return SheetError(line_at(text, at), "YAML cannot be indented with a tab. Use spaces.")
    if odd := re.search(_ODD_SPACE, text):
        return SheetError(line_at(text, odd.end()), _NO_BREAK_SPACE)
    if text[at : at + 3] == "```":
        return SheetError(
            line_at(text, at), "a Markdown fence (```) is no part of a sheet. Delete it."
        )
    if "nesting depth" in description:
        return SheetError(line_at(text, at), _TOO_DEEP)
    fix = _USUAL_FIX
    for cause in _FIXES:
        if cause in description:
            fix = _FIXES[cause]
            if error.context_mark:
                at = error.context_mark.index
            break
    return SheetError(line_at(text, at), f"broken YAML ({error.problem}). {fix}")


def _count_and_depth(node: Node) -> tuple[int, int]:
    """Return the number of values in `node` and their nesting depth, with aliases expanded."""
    count = 1
    height = 0
    level = [node]
    while nested := [each for each in level if each.kind != "scalar"]:
        level = []
        for each in nested:
            level += each.children
        count += len(level)
        height += 1
    return count, height


def _check_depth(line: int, depth: int) -> None:
    if depth > DEEPEST:
        raise SheetError(line, _TOO_DEEP)


def _resolve_pairs(node: Node) -> None:
    seen: dict[str, Node] = {}
    merged: list[Node] = []
    own = []
    for pair in zip(node.children[::2], node.children[1::2], strict=True):
        key, value = pair
        name = key.value
        if name == "<<" and key.plain:
            if value.kind == "list":
                merged += value.children
            else:
                merged.append(value)
        elif name[:1].isspace() and key.plain:
            raise SheetError(key.line, _NO_BREAK_SPACE)
        elif key.kind == "scalar" and seen.setdefault(name, key) is not key:
            raise duplicate(key, seen[name])
        else:
            own.append(pair)
    inherited = []
    for source in merged:
        if source.kind != "map":
            raise SheetError(source.line, "<< merges a mapping, such as '<<: *base'.")
        inherited += [pair for pair in source.pairs if pair[0].value not in seen]
        seen.update((key.value, key) for key, _ in source.pairs)
    node.pairs = own + inherited
    node.inherited = inherited
