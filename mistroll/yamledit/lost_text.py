"""Text that YAML takes for something else, so that part of a name would be lost."""

import re
from collections.abc import Iterator

from mistroll.yamledit.tree import Node

_CUT = re.compile(r"[ \t]*(#\d[^\r\n]{0,40})")
_QUOTE_IT = "If it is text, put quotes around the value."


def lost_text(text: str, node: Node) -> Iterator[tuple[Node, str]]:
    """In a value or its items. The `#2` of `Guard #2` is a comment, and `&more` an anchor."""
    for each in node.children if node.kind == "list" else [node]:
        cut = _CUT.match(text, each.end) if each.plain else None
        if cut and (each.blank or cut[0][:2] == " #"):
            yield each, f"'{cut[1].strip()}' is read as a comment. {_QUOTE_IT}"
        elif each.plain and each is not node and _is_cut_at_a_comma(text, each):
            way_out = "Put straight quotes around the whole name."
            yield each, f"a comma splits '{each.value}' from the rest of its name. {way_out}"
        elif each.anchor and each.kind == "scalar" and not each.shared:
            yield each, f"'&{each.anchor}' is read as an anchor. {_QUOTE_IT}"


def _is_cut_at_a_comma(text: str, item: Node) -> bool:
    """Between square brackets, YAML cuts `1,000 gold` and `“bread, cheese”` in two."""
    if not text.startswith(",", item.end):
        return False
    is_thousands = item.value[-1:].isdigit() and text[item.end + 1 : item.end + 4].isdigit()
    return is_thousands or item.value.count("“") > item.value.count("”")
