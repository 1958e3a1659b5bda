"""Mistakes in a sheet that YAML accepts: misspelt or misplaced keys, and text lost as syntax."""

import re
from collections.abc import Iterator

from mistroll.model.shapes import Names, Number, Record, Records
from mistroll.names import ANY_DASH, fold, hint, split_sign, split_tier
from mistroll.phrases import listed
from mistroll.yamledit.layout import known_pairs
from mistroll.yamledit.tree import Node

# Sheet keys that are such common words that users may also use them for their own data.
_COMMON = {
    "author",
    "authors",
    "by",
    "description",
    "format",
    "kind",
    "level",
    "max",
    "name",
    "note",
    "notes",
    "page",
    "role",
    "source",
    "system",
    "template",
    "title",
    "type",
    "value",
}

# A comment that starts with a digit: the ` #2` of `Guard #2`.
_NUMBER_COMMENT = re.compile(r"[ \t]*(#\d[^\r\n]{0,40})")
# What joins the keys in a heading: `tags & statuses` or `tags and statuses`.
_KEY_JOINER = r"[&+/,]| and "
# A letter, a dash and one last character: the end of `enraged-3`.
_DASHED_ENDING = rf"[^\W\d][{ANY_DASH}].$"
_QUOTE_IT = "If it is text, put quotes around the value."


def strays(node: Node, record: Record, sheet: Record) -> Iterator[tuple[Node, str]]:
    """Yield each unknown key that looks like a misspelt or misplaced sheet key, with advice."""
    above: tuple[str, Node] | None = None
    for key, value in node.pairs:
        if known := record.keys.get(fold(key.value)):
            above = known, value
            continue
        advice = advice_on(key.value, record) or _advice_on_place(fold(key.value), record, sheet)
        if not advice and above:
            advice = _advice_on_indent(key, value, record, *above)
        if not advice:
            advice = _advice_on_contents(fold(key.value), value, sheet)
        if not advice and record.closed:
            advice = hint(key.value, record.fields)
        if advice:
            yield key, advice


def advice_on(key: str, record: Record) -> str | None:
    """Return advice for a key that is misspelt or belongs under another key, or else None."""
    typed = fold(key)
    if typed in record.keys:
        return None
    if keys := _joined_keys(key, record):
        return f"Split it into {listed(keys)}."
    for name, inner in record.fields.items():
        if isinstance(inner, Record) and typed in inner.keys:
            shape = inner.fields[inner.keys[typed]]
            if isinstance(shape, Number):
                return f"It belongs under '{name}'."
    for word, known in record.keys.items():
        if not record.fields[known].is_new and _is_misspelling(typed, word):
            return f"Did you mean '{known}'?"
    return None


def has_any_key(node: Node, record: Record, keys: tuple[str, ...]) -> bool:
    """Return whether a map has one of the keys, alone or in a heading that joins several."""
    present = set(known_pairs(node, record))
    for key, _ in node.pairs:
        present.update(_joined_keys(key.value, record))
    return not present.isdisjoint(keys)


def advice_on_tag(tag: str, label: Node, shape: Names) -> str | None:
    """Return advice for a tag that looks like a status, such as `enraged-3`, or else None."""
    if not shape.is_status or not tag.rstrip("}]").endswith(tuple("123456")):
        return None
    _, unsigned = split_sign(tag.strip("{}[]"))
    name, tier = split_tier(unsigned)
    told = f"'{tag}' looks like a status, but is a tag worth 1 here. Move it to 'statuses'"
    if tier and tier < 10 and shape.is_status(name):
        return f"{told}, or use --status."
    # In a backpack, `torch-2` is more likely a count.
    if label.plain and not shape.bundles and re.search(_DASHED_ENDING, tag):
        return f"{told}, or use --status. If it is a tag, put it in quotes on the sheet."
    return None


def lost_text(text: str, node: Node) -> Iterator[tuple[Node, str]]:
    """Yield warnings for a value or its items: `Guard #2` has a comment, `&more` an anchor."""
    values = node.children if node.kind == "list" else [node]
    for each in values:
        cut = each.plain and _NUMBER_COMMENT.match(text, each.end)

        if cut and (each.blank or cut[0][:2] == " #"):
            yield each, f"'{cut[1].strip()}' is read as a comment. {_QUOTE_IT}"
        elif each.plain and each is not node and _is_cut_at_a_comma(text, each):
            advice = "Put straight quotes around the whole name."
            yield each, f"a comma splits '{each.value}' from the rest of its name. {advice}"
        elif each.anchor and each.kind == "scalar" and not each.shared:
            yield each, f"'&{each.anchor}' is read as an anchor. {_QUOTE_IT}"


def _advice_on_place(key: str, record: Record, sheet: Record) -> str | None:
    if record is not sheet:
        if _is_distinctive(key, sheet):
            return "It belongs at the top level of the sheet."
        return None
    for name, inner in record.fields.items():
        if isinstance(inner, Records) and not inner.keyed and _is_distinctive(key, inner.record):
            return f"It belongs inside an entry of '{name}'."
    return None


def _advice_on_indent(key: Node, value: Node, record: Record, above: str, held: Node) -> str | None:
    shape = record.fields[above]
    if not isinstance(shape, Records) or held.style:
        return None
    is_a_tier = shape.tiered and value.value in (*"123456", "immune")
    is_an_entry = is_a_tier or (value.kind == "map" and bool(_keys_inside(value, shape.record)))
    if is_an_entry and (held.blank or shape.is_familiar(key.value)):
        return f"If it is one of the '{above}', indent it."
    return None


def _advice_on_contents(key: str, value: Node, sheet: Record) -> str | None:
    """Return advice if an unknown key contains sheet keys, unless an alias uses its value."""
    if value.shared:
        return None
    inside = _keys_inside(value, sheet)
    is_a_heading = key.rstrip("0123456789 #") in (*sheet.keys, "hero", "character", "challenge")
    if is_a_heading and key not in sheet.keys:
        inside += [name.value for name, _ in value.pairs if fold(name.value) in ("name", "title")]
    if not inside:
        return None
    return f"It holds {listed(dict.fromkeys(inside))}: move that out, or rename it."


def _keys_inside(node: Node, record: Record) -> list[str]:
    """Return the keys in a node or its children that belong to `record` or a record inside it."""
    records = [record]
    for shape in record.fields.values():
        if isinstance(shape, Records):
            records.append(shape.record)
        elif isinstance(shape, Record):
            records.append(shape)
    keys = []
    for holder in (node, *node.children):
        keys += [key.value for key, _ in holder.pairs]
    return [key for key in keys if any(_is_distinctive(fold(key), each) for each in records)]


def _is_distinctive(key: str, record: Record) -> bool:
    return key in record.keys and key not in _COMMON and not record.fields[record.keys[key]].is_new


def _joined_keys(key: str, record: Record) -> list[str]:
    """Return the keys that a heading such as `Tags & Statuses` joins, or else an empty list."""
    parts = [part.strip() for part in re.split(_KEY_JOINER, fold(key))]
    if len(parts) < 2 or _COMMON.issuperset(parts):
        return []
    if not all(part in record.keys for part in parts):
        return []
    return [record.keys[part] for part in parts]


def _is_misspelling(typed: str, word: str) -> bool:
    """Return whether `typed` is within one typo of `word`, or two typos if `word` is long."""
    allowed = 2 if len(word) >= 8 else 1
    if len(word) < 4 or abs(len(typed) - len(word)) > allowed:
        return False
    # A short word must keep its first letter, so that `fame` is not taken for `name`.
    return (typed[:1] == word[:1] or len(word) >= 6) and _within_typos(typed, word, allowed)


def _within_typos(one: str, other: str, typos: int) -> bool:
    """Compare two words, allowing up to `typos` wrong, missing, extra or swapped letters."""
    while one and one[:1] == other[:1]:
        one = one[1:]
        other = other[1:]
    if one == other or not typos:
        return one == other
    guesses = (
        (one[1:], other),  # an extra letter
        (one, other[1:]),  # a missing letter
        (one[1:], other[1:]),  # a wrong letter
        (one[1::-1] + one[2:], other),  # two swapped letters
    )
    return any(_within_typos(*guess, typos - 1) for guess in guesses)


def _is_cut_at_a_comma(text: str, item: Node) -> bool:
    """Return whether a comma in a flow list split a name like `1,000 gold` or `“ham, egg”`."""
    if not text.startswith(",", item.end):
        return False
    is_thousands = item.value[-1:].isdigit() and text[item.end + 1 : item.end + 4].isdigit()
    return is_thousands or item.value.count("“") > item.value.count("”")
