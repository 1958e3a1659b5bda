"""Mistakes in a sheet that YAML accepts: misspelt or misplaced keys, and text lost as syntax."""

import re
from collections.abc import Iterator

from mistroll.catalog import KINDS
from mistroll.model.shapes import Names, Number, Record, Records, split
from mistroll.model.sheet import KIND_SYNONYMS
from mistroll.names import fold, hint, slug, split_marker, split_sign, split_tier, tidy, words
from mistroll.phrases import listed
from mistroll.yamledit.layout import (
    NO,
    ROLL_SIDES,
    SIDES,
    YES,
    Pair,
    Side,
    Slot,
    known_pairs,
    tier_of_tag,
)
from mistroll.yamledit.splices import render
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
# Keys that people guess, each with the key that is read.
_GUESSES = {
    **dict.fromkeys(("strengths", "traits", "abilities"), "tags"),
    **dict.fromkeys(("flaws", "vulnerabilities"), "weaknesses"),
    **dict.fromkeys(("conditions", "status effects"), "statuses"),
}
# The headings under which people group tags or statuses, each with whether its side is good.
_HEADINGS = {
    **SIDES,
    **dict.fromkeys(("power", "powers", "strength", "strengths", "buffs"), True),
    **dict.fromkeys(("weaknesses", "flaws", "debuffs"), False),
}
# The keys with which people give a tag a worth.
_WORTH_KEYS = ("tier", "value", "power", "bonus", "modifier")
# The keys that are shown of a sheet which needs a file of its own. None of them holds prose.
_SHOWN_KEYS = ("tags", "weaknesses", "statuses", "limits")
_MOST_SHOWN = 8
# What people write beside a tag to say that it hinders: `weakness` or `-1`.
_BAD_SIDE = r"(?i:weakness|negative|hindering|flaw|-[1-6])"
# The remark in `frail (weakness)`, `clumsy (-1)` or `weakness: shy`.
_REMARK_ON_SIDE = rf" ?\({_BAD_SIDE}\)$|^{_BAD_SIDE}: "
# The end of `axe (scratched)`.
_REMARK_ON_SCRATCH = r"(?i) ?\((scratched|burned|burnt)\)$"
# The keys with which people say that a tag is spent, each with the values that say so.
_SPENT = {"used": YES, "spent": YES, "active": NO, "available": NO}
# The keys with which people say how full a limit is.
_FILL_KEYS = ("current", "filled", "marked")
_QUOTE_IT = "If it is text, put quotes around the value."


def strays(node: Node, record: Record, sheet: Record, kind: str) -> Iterator[tuple[Node, str]]:
    """Yield each unknown key that looks like a misspelt or misplaced sheet key, with advice."""
    above: tuple[str, Node] | None = None
    for key, value in node.pairs:
        if known := record.keys.get(fold(key.value)):
            above = known, value
            continue
        advice = advice_on(key.value, record) or _advice_on_place(fold(key.value), record, sheet)
        if not advice and record is sheet:
            advice = _advice_on_kind_as_key((key, value), node, record)
        if not advice:
            advice = _advice_on_list((key, value), node, record, kind)
        if not advice and above:
            advice = _advice_on_indent(key, value, record, *above)
        if not advice:
            advice = _advice_on_contents(fold(key.value), value, sheet)
        if not advice and record.closed:
            advice = hint(key.value, record.fields)
        if advice:
            yield key, advice


def _advice_on_kind_as_key(pair: Pair, node: Node, record: Record) -> str | None:
    """Return advice for `challenge: Storm` on a sheet that has no name."""
    key, value = pair
    word = fold(key.value)
    kind = KIND_SYNONYMS.get(word, word)
    if kind not in KINDS or value.kind != "scalar" or "name" in known_pairs(node, record):
        return None
    return f"Write 'name: {tidy(value.value)}', and 'kind: {kind}' on the next line."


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
    """Return advice for a tag such as `enraged-3` or `axe (scratched)`, or else None."""
    if tag.endswith(")") and (remark := re.search(_REMARK_ON_SCRATCH, tag)):
        line = _line("scratched", [tag[: remark.start()]])
        return f"all of '{tag}' is read as a name. Take the remark out, and write '{line}'."
    if not shape.is_status or not tag.rstrip("}]").endswith(tuple("123456")):
        return None
    way_out = "Move it to 'statuses', or use --status."
    if not label.quoted and (counted := tier_of_tag(tag, shape)):
        told = f"'{tag}' looks like a status, so it counts as one of tier {counted} in a roll."
        return f"{told} {way_out} If it is a tag, put it in quotes on the sheet."
    _, unsigned = split_sign(tag.strip("{}[]"))
    name, tier = split_tier(unsigned)
    if tier and tier < 10 and shape.is_status(name):
        return f"'{tag}' looks like a status, but is a tag worth 1 here. {way_out}"
    return None


def advice_on_tag_side(name: str, side: Side | None, shape: Names, kind: str) -> str | None:
    """Return advice for a tag that seems to have a side which is not followed, or else None."""
    sign, _ = split_marker(name)
    if shape.side == "helpful":
        if sign == "-" or (side and not side.good):
            burden = f"-{split_marker(name)[1]}"
            return f"'{name}' counts as helpful here. For a burden, write '{burden}' in 'story'."
        return None
    if sign or shape.side == "weaknesses":
        return None
    if (name.endswith(")") or ":" in name) and re.search(_REMARK_ON_SIDE, name):
        bare = re.sub(_REMARK_ON_SIDE, "", name)
        return f"all of '{name}' is read as a name. {_signs_for(bare, kind)}"
    if not side or side.is_weakness:
        return None
    if side.is_plain and side.good and kind in ("hero", "fellowship"):
        return None
    return advice_on_side(name, side, kind)


def advice_on_side(name: str, side: Side, kind: str) -> str:
    """Return the signs to write in place of a key that seems to give a side."""
    return f"'{_typed(side.pair)}' is ignored. {_signs_for(name, kind)}"


def advice_on_foe_status(name: str, side: Side, kind: str) -> str | None:
    """Return advice for a challenge's status that is said to help or hinder, but not whom."""
    if kind != "challenge" or side.word not in ROLL_SIDES:
        return None
    meaning = "good for it, which hinders" if side.good else "bad for it, which helps"
    told = f"'{_typed(side.pair)}' on a challenge's status means {meaning} the heroes."
    return f"{told} {_signs_for(name, kind)}"


def advice_on_tag_keys(slot: Slot) -> Iterator[tuple[Node, str]]:
    """Yield each key that gives a tag a worth other than 1, or calls it spent, with advice."""
    for key, value in slot.body.pairs if slot.body else ():
        _, number = split_sign(value.value)
        if fold(key.value) in _WORTH_KEYS and number in tuple("23456"):
            status = f"{slot.name}-{number}"
            yield key, f"A tag is worth 1. For a status, write '{status}' in 'statuses'."
        elif _says_spent(key, value):
            yield key, "For a tag that cannot be invoked, write 'scratched: true'."


def advice_on_status_keys(slot: Slot) -> Iterator[tuple[Node, str]]:
    """Yield each key that calls a status inactive, with advice."""
    for key, value in slot.body.pairs if slot.body else ():
        if _says_spent(key, value):
            yield key, "A status counts while it is on the sheet. To end it, remove it."


def advice_on_limit_keys(slot: Slot) -> Iterator[tuple[Node, str]]:
    """Yield each key that says how full a limit is, with advice."""
    for key, value in slot.body.pairs if slot.body else ():
        if fold(key.value) in _FILL_KEYS and value.value in tuple("123456"):
            yield key, f"A status fills a limit. Write '{slot.name}-{value.value}' in 'statuses'."


def _says_spent(key: Node, value: Node) -> bool:
    return value.value.lower() in _SPENT.get(fold(key.value), ())


def grouped_tags(node: Node, key: str, record: Record, kind: str) -> str:
    """Return the error for a mapping in place of a list of tags, with the lines to write."""
    lists: dict[str, list[str]] = {}
    pairs = list(node.pairs)
    for item in node.children if node.kind == "list" else ():
        if item.kind == "scalar":
            lists.setdefault(key, []).append(tidy(item.value))
        pairs += item.pairs
    for heading, value in pairs:
        word = _side_word(heading.value)
        known = record.keys.get(fold(heading.value))
        target = key
        names = _names_in(value)
        if word and not (known and word not in ("power", "powers")):
            target, sign = _list_for(word, key, kind)
            names = [sign + name for name in names]
        elif known and isinstance(record.fields[known], Names):
            target = known
        elif fold(heading.value) not in ("name", "text") and value.kind != "list":
            sign = "-" if re.fullmatch(_BAD_SIDE, value.value) else ""
            names = [sign + tidy(heading.value)]
        lists.setdefault(target, []).extend(names)
    lines = [_line(target, names) for target, names in lists.items()] or [_line(key, [])]
    told = f"'{key}' is one list of names, with no keys inside it."
    return "\n  ".join([f"{told} Put quotes around a name that has a colon, or write:", *lines])


def grouped_statuses(node: Node, key: str) -> str | None:
    """Return the error for statuses under headings such as `positive`, with the line to write."""
    statuses = []
    has_headings = False
    for holder in (node, *node.children):
        for heading, value in holder.pairs if holder is node or node.kind == "list" else ():
            word = _side_word(heading.value)
            if word and not value.value.isdigit():
                has_headings = True
                sign = "+" if _HEADINGS[word] else "-"
                statuses += [sign + split_sign(name)[1] for name in _names_in(value, tiered=True)]
            else:
                statuses += [f"{heading.value}-{tier}" for tier in _names_in(value)]
    if not has_headings:
        return None
    told = f"'{key}' is one list, in which a + or - says good or bad. Write:"
    return f"{told}\n  {_line(key, statuses)}"


def several_sheets(node: Node, sheet: Record) -> str | None:
    """Return advice if a value has several sheets in it, with the lines of the first one."""
    members = [("", item) for item in node.children if node.kind == "list"]
    members += [
        (key.value, value) for key, value in node.pairs if fold(key.value) not in sheet.keys
    ]
    found = []
    for heading, body in members:
        values = {}
        for key, value in body.pairs:
            typed = fold(key.value)
            values[sheet.keys.get(typed, typed)] = value
        name = values["name"].value if "name" in values else heading
        lines = [f"{key}: {render(_plain(values[key]))}" for key in _SHOWN_KEYS if key in values]
        if name and not body.shared and (lines or "threats" in values):
            found.append((tidy(name), lines))
    if len(found) < 2:
        return None
    first, lines = found[0]
    shown = ", ".join(f"'{line}'" for line in (f"name: {render(first)}", *lines))
    return (
        f"Here are several sheets ({listed(name for name, _ in found)}), and each needs a file of "
        f"its own. For example, {slug(first)}.yaml would have the lines {shown}."
    )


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


def _advice_on_list(pair: Pair, holder: Node, record: Record, kind: str) -> str | None:
    """Return the line to write for a list under an unknown key, such as `hindering_tags`."""
    key, value = pair
    typed = fold(key.value)
    if typed in ("immune", "immune to", "immunities") and "limits" in record.fields:
        limits = ", ".join(f"{name}: immune" for name in _names_in(value))
        return f"To play it, add '{limits}' to 'limits'." if limits else None
    if typed.endswith("tags") or typed.startswith("tags "):
        target = "tags"
    elif typed.endswith("statuses") or typed.startswith("statuses "):
        target = "statuses"
    elif typed in _GUESSES and _GUESSES[typed] not in known_pairs(holder, record):
        target = _GUESSES[typed]
    else:
        return None
    names = _names_in(value, tiered=target == "statuses")
    if target not in record.fields or value.shared or not names:
        return None
    word = _side_word(typed)
    if word and target == "statuses":
        sign = "+" if _HEADINGS[word] else "-"
    elif word and typed not in _GUESSES:
        target, sign = _list_for(word, target, kind)
    else:
        sign = ""
    signed = [sign + split_marker(name)[1] if sign else name for name in names]
    return f"To play it, write '{_line(target, signed)}'."


def _side_word(heading: str) -> str | None:
    """Return the word for a side in a heading such as `hindering_tags`, or None."""
    rest = fold(heading).removesuffix("tags").removesuffix("statuses")
    return next((word for word in words(rest) if word in _HEADINGS), None)


def _list_for(word: str, key: str, kind: str) -> tuple[str, str]:
    """Return the key and the sign for the tags that are grouped under a word for a side."""
    good = _HEADINGS[word]
    if kind == "challenge" and word in ROLL_SIDES:
        good = not good  # What hinders the heroes is good for a challenge.
    if kind in ("scene", "journey") or key not in ("tags", "weaknesses"):
        return key, "+" if good else "-"
    return "tags" if good else "weaknesses", ""


def _names_in(node: Node, *, tiered: bool = False) -> list[str]:
    """Return the names in a value of any shape. With `tiered`, each has its tier after it."""
    if node.kind == "scalar":
        return [] if node.empty else split(node.value)
    names = []
    if node.kind == "list":
        for item in node.children:
            names += _names_in(item, tiered=tiered) if item.children else [tidy(item.value)]
        return [name for name in names if name]
    values = {fold(key.value): value.value for key, value in node.pairs}
    if "name" in values:
        pairs = [(values["name"], values.get("tier") or values.get("value") or "")]
    else:
        pairs = [(key.value, value.value) for key, value in node.pairs]
    for name, value in pairs:
        sign, tier = split_sign(value)
        names.append(f"{sign}{name}-{tier}" if tiered and tier.isdigit() else name)
    return names


def _plain(node: Node) -> object:
    """Return the start of a node as plain data."""
    if node.kind == "list":
        return [_plain(item) for item in node.children[:_MOST_SHOWN]]
    if node.kind == "map":
        return {key.value: _plain(value) for key, value in node.pairs[:_MOST_SHOWN]}
    return int(node.value) if node.value in tuple("123456") else node.value


def _line(key: str, names: list[str]) -> str:
    shown = [render(name) for name in names[:_MOST_SHOWN]]
    if len(names) > _MOST_SHOWN:
        shown.append("...")
    return f"{key}: [{', '.join(shown)}]"


def _typed(pair: Pair) -> str:
    key, value = pair
    return f"{key.value}: {tidy(value.value)}"


def _signs_for(name: str, kind: str) -> str:
    if kind == "challenge":
        return f"Write '+{name}' if it hinders the heroes, or '-{name}' if it helps them."
    return f"Write '+{name}' if it helps, or '-{name}' if it hinders."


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
    if advice := several_sheets(value, sheet):
        return advice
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
