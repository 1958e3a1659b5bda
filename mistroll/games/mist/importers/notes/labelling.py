"""Part of step 2: gives lines their labels, splits rows that have several, and joins wraps."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mistroll.games.mist.importers.notes.labels import (
    FREE_TEXT,
    NAMING,
    OF_RULES,
    OF_THE_PARTY,
    OF_THREATS,
    TAG_LISTS,
    Label,
    read_label,
)
from mistroll.games.mist.importers.notes.line import Line
from mistroll.games.mist.importers.notes.threats import ARROW, split_name
from mistroll.games.mist.importers.notes.titles import RATING, might_and_type, roles_in
from mistroll.games.mist.importers.notes.values import (
    PUNCTUATION,
    TIER,
    WEAKNESS_MARK,
    is_list,
    is_usual_limit,
    read_limits,
)
from mistroll.games.mist.sheets.keys import JOURNEY_TYPES
from mistroll.games.mist.sheets.statuses import built_in
from mistroll.names import fold, words

# This matches where another label may start: after a sentence or a separator, or at a capital.
_BOUNDARY = re.compile(
    r"(?P<clear>(?<=[.!?)\]★⭐]) +| ?[|·•—;] *| (?:[-–/+]|//|[-=]>|→) |, |  +)|(?P<bracket> \()"
    r"| (?=[A-Z][\w &]{2,20}:)"
)
# This matches `[shell] [wary-1]` at the end of a text.
_MARKED_TAGS = re.compile(r"(?:(?<!\[)[\[{][^:\[\]{}]{2,60}[\]}][,. ]{0,3}){1,40}$")
# This matches `Seer (Origin): omens, fits (weakness)`.
_THEME_ON_ONE_ROW = re.compile(
    r"(?P<title>[^:,()]{1,60}?(?:\([^()]*\))?)(?::| [-–—]) (?P<tags>[^:]*,.*)"
)
# This matches the end of `Seer (omens, second sight; weakness: fits)`.
_THEME_IN_BRACKETS = re.compile(r"(?i) \(([^()]{1,300}[,;] weakness(?:es)?: [^()]{1,100})\)\.?$")
# This matches the end of a row that was broken in the middle of a phrase.
_UNFINISHED = re.compile(r"(?:,|\w-|\b(?:the|an?|of|to|and|or|with|your)|\([^()]{0,99})$")
# This matches the hyphen of `weak-` + `ened`, but not that of `off-` + `balance`.
_ENDING = re.compile(r"[a-z]?(?:en)?(?:ed|ing|ion|ly|ent)s?\b")
# This matches the full stop in `rope, axe. He is shy`, but not in `St. Anne`.
_END_OF_A_LIST = re.compile(r"(?:(?<=[a-z]{3})|(?<=[\d)\]}]))\. (?=[A-Z])(?![^()]{0,100}\))")
# This matches `wary-2, hidden-1`.
_ONLY_STATUSES = re.compile(r"(?:[^\W\d]+-[1-6](?:[,; ]+|$))+")
_FULL_ROW = 30  # A shorter row was ended by its author, and not by the edge of a column.
_LONGEST_WRAP = 2000
_LONGEST_LABEL = 120  # with enough of its value to tell whether it is meant


def labelled(rows: list[Line]) -> list[Line]:
    """Return the lines of some rows, each with any label that it has or implies."""
    lines: list[Line] = []
    section: Line | None = None  # the latest line with a label
    signed = _signed_weaknesses(rows)
    openers = set(signed.values())
    for row in rows:
        if row.heading and section and row.heading <= (section.heading or 2):
            section = None
        copy = row.copy()
        if not (section and section.label in OF_THREATS):
            if row in signed:
                copy.text += " (weakness)"
                copy.marker = "+"
            elif row in openers and not (lines and lines[-1].label in TAG_LISTS):
                copy.label = "tags"
        for line in _split(copy, section):
            if lines and _is_wrapped(line, lines[-1], section):
                _join(lines[-1], line)
                continue
            if lines and _is_a_subtitle(line, lines[-1]):
                line.label = "type"
            lines.append(line)
            is_inside = section and section.label in OF_RULES and line.label == "description"
            if line.label and not is_inside:
                section = line
    return lines


def _signed_weaknesses(rows: list[Line]) -> dict[Line, Line]:
    """Return each row whose `-` is a sign, as it follows tags with `+`, and the first such tag."""
    found: dict[Line, Line] = {}
    first: Line | None = None
    for above, row in pairwise(rows):
        if above.marker == "+":
            first = first or above
        elif above not in found:
            first = None
        if not first or row.marker not in ("-", "–", "—") or row.indent != above.indent:
            continue
        is_marked = read_label(row.text) or WEAKNESS_MARK.search(row.text) or TIER.search(row.text)
        if not (row.starts_paragraph or is_marked) and is_list(above.text) and is_list(row.text):
            found[row] = first
    return found


def _is_a_subtitle(line: Line, above: Line) -> bool:
    """Return whether a line below a title only says its kind, as `Journey - Landscape` does."""
    if line.label or line.heading or above.label or above.marker or above.text.count(" ") > 8:
        return False
    said = set(words(line.text[:40]))
    if said == {"scene"}:
        return above.starts_paragraph and not line.starts_paragraph and line.text.isalpha()
    return "journey" in said and said <= {"a", "an", "journey", *JOURNEY_TYPES}


def _split(row: Line, section: Line | None) -> Iterator[Line]:
    """Yield a line for each label of a row, and for the text before the first."""
    line = row
    label = read_label(row.text, row.emphasized)
    if label and not _is_rules_text(label, row, section):
        _give(line, label)
    if line.label == "theme":
        line.text = _THEME_IN_BRACKETS.sub(r" - \1", line.text)
    while True:
        if line.label:
            section = line
        rest = _cut_at_next_label(line, section)
        yield from _list_and_sentence(line) if line.label else _implied(line, section)
        if rest is None:
            return
        line = rest


def _list_and_sentence(line: Line) -> list[Line]:
    """Split off any sentence that follows a list on its row."""
    end = _END_OF_A_LIST.search(line.text)
    if line.label not in (*TAG_LISTS, "challenges", "backpack") or not end:
        return [line]
    sentence = line.followed_by(line.text[end.end() :])
    line.text = line.text[: end.start()]
    return [line, sentence]


def _give(line: Line, label: Label) -> None:
    line.label = label.key
    line.spelling = label.spelling
    line.text = label.value
    starts = (each for each in line.emphasized if label.value.startswith(each))
    line.lead = next(starts, "")


def _is_rules_text(label: Label, line: Line, section: Line | None) -> bool:
    """Return whether what looks like a label belongs to a Threat, a Consequence or a feature."""
    within = section.label if section else ""
    if label.key == "outcome":
        return within not in OF_THREATS
    if not section or within not in OF_RULES or line.heading:
        return False
    is_single = label.spelling.lower() in ("tag", "status", "story tag", "scene tag", "weakness")
    is_item = label.key in ("challenge", "backpack", "tracks", "immune", "clocks", "type", "quest")
    is_nested = line.is_under(section) or (line.shares_row and is_single)
    return is_nested and (is_single or is_item)


def _cut_at_next_label(line: Line, section: Line | None) -> Line | None:
    """End a line before the next label on its row, and return a line for the rest."""
    if line.label in ("secrets", "notes") and line.spelling.lower() not in OF_THE_PARTY:
        return None
    text = line.text
    is_in_threats = section is not None and section.label in OF_THREATS
    is_an_item_of_threats = is_in_threats and line.marker and line.indent and not line.label
    for boundary in _BOUNDARY.finditer(text):
        start = boundary.end()
        label = read_label(text[start : start + _LONGEST_LABEL], line.emphasized)
        if not label or not _may_follow(label, boundary, text):
            continue
        if is_an_item_of_threats and label.key not in OF_THREATS:
            continue  # One bullet is one Consequence, as in `- Sparks | Clock: Fire +1`.
        rest = line.followed_by(text[start:])
        if boundary["bracket"]:
            rest.text = rest.text.replace(")", "", 1)
        label = read_label(rest.text, line.emphasized)
        if label and not _is_rules_text(label, rest, section):
            _give(rest, label)
            keeps_dash = line.label == "limits" and re.search(r"[^\W\d]$", text[: boundary.start()])
            line.text = text[: start if keeps_dash else boundary.start()].strip()
            return rest
    return None


def _may_follow(label: Label, boundary: re.Match[str], text: str) -> bool:
    """Return whether a label counts in the middle of a row."""
    before = text[max(0, boundary.start() - 100) : boundary.start()]
    if not label.value and not label.has_mark:
        return False
    if boundary["bracket"]:
        return label.has_mark and label.key in ("consequences", "weaknesses", "quest")
    if before.count("(") > before.count(")") or not before:
        return False
    if label.key in ("name", "challenge", "hero", "outcome", "description"):
        return False
    if label.key == "immune":
        return label.has_mark
    if boundary["clear"] is None:
        return label.has_mark and label.key not in (*FREE_TEXT, "type")
    return True


def _implied(line: Line, section: Line | None) -> list[Line]:
    """Return the lines of a text with no label, which may be limits, tags, roles or a rating."""
    within = section.label if section else ""
    text = line.text
    is_a_rule = within in OF_RULES and not (line.starts_paragraph and not line.marker)
    if line.heading or within == "statuses" or len(text) > 300:
        return [line]
    if is_a_rule and (line.marker or line.indent or not _is_limits(text, at_least=2)):
        return [line]
    if tags := _MARKED_TAGS.search(text):
        before = text[: tags.start()].strip()
        if not before and within not in (*TAG_LISTS, "backpack", "challenges", "relationships"):
            line.label = "tags"
            return [line]
        if _limits_start(before) is not None:
            line.text = before
            after = line.followed_by(tags[0])
            after.label = "tags"
            return [*_implied(line, section), after]
    theme = _THEME_ON_ONE_ROW.fullmatch(_with_marked_weakness(text))
    if theme and WEAKNESS_MARK.search(theme["tags"]):
        line.text = theme["title"]
        after = line.followed_by(theme["tags"])
        after.label = "tags"
        return [line, after]
    start = _limits_start(text)
    if start:
        after = line.followed_by(text[start:])
        after.label = "limits"
        line.text = text[:start].rstrip(PUNCTUATION)
        return [*_implied(line, section), after]
    is_an_item = section and within in TAG_LISTS and not section.text and not line.starts_paragraph
    if start == 0:
        line.label = "limits"
    elif not is_an_item:
        line.label = _implied_label(text, within)
    return [line]


def _with_marked_weakness(text: str) -> str:
    """Return `Seer: +omens, fits (weakness)` for `Seer: +omens, -fits`."""
    return re.sub(r", [-−]([^\W\d][^,()]*)$", r", \1 (weakness)", text)


def _implied_label(text: str, within: str) -> str:
    without_rating = RATING.sub("", text)
    if without_rating != text and (roles_in(without_rating) or not words(without_rating)):
        return "rating"
    if roles_in(text):
        return "roles"
    if within in ("tags", "weaknesses") and _ONLY_STATUSES.fullmatch(text):
        return "" if is_usual_limit(text.partition("-")[0]) else "statuses"
    if within != "might" and (might_and_type(text) or text.lower() in JOURNEY_TYPES):
        return "type"
    if WEAKNESS_MARK.search(text) and within not in TAG_LISTS and not split_name(Line(0, text))[0]:
        return "tags"
    return ""


def _limits_start(text: str) -> int | None:
    """Return where the limits start in a text that ends with some, such as `Eel — harm 2, ...`."""
    if not re.search(r"\d", text):
        return None
    if _is_limits(text, at_least=1) and not re.match(r"[^\d]+ [-–—] [^\d]+\d", text):
        return 0
    for found in re.finditer(r"(?: [-–—|·]|[:.)★⭐]) +", text[:100]):
        if _is_limits(text[found.end() :], at_least=2):
            return found.end()
    return None


def _is_limits(text: str, at_least: int) -> bool:
    limits, rest = read_limits(text)
    if rest or len(limits) < at_least or TIER.search(text) or RATING.search(text):
        return False
    is_short = all(each.name.count(" ") < 2 for each in limits)
    is_in_capitals = len(limits) > 1 and text.isupper()  # as in `DOUSE 4   OUTRUN 3`
    if is_in_capitals and not any(fold(each.name) in built_in() for each in limits):
        return is_short
    return is_short and any(is_usual_limit(each.name) for each in limits)


def _is_wrapped(line: Line, above: Line, section: Line | None) -> bool:
    """Return whether a line is the rest of the line above it."""
    if line.starts_paragraph or line.marker or line.label or line.heading or line.shares_row:
        return False
    if above.heading or above.label in NAMING or not 0 < len(above.text) < _LONGEST_WRAP:
        return False
    if line.number != above.number + above.more_rows + 1:
        return False
    within = section.label if section else ""
    if within == "limits" and not (above.text.endswith(",") or ARROW.search(above.text)):
        return len(line.text) == 1
    if _UNFINISHED.search(above.text[-100:]):
        return True
    if split_name(line)[0] or ARROW.search(line.text) or re.match(r"(?i)(when|if) .*,", line.text):
        return False
    is_full = len(above.written) >= _FULL_ROW and not above.text.endswith((".", ")", "}", "]", "!"))
    if within in (*TAG_LISTS, "backpack"):
        goes_on = line.text[0].islower() or ("," in line.text and is_list(line.text))
        is_its_own = _ONLY_STATUSES.fullmatch(line.text)
        return is_full and "," in above.text and goes_on and not is_its_own
    if line.text[0] == "(" and within in OF_RULES:
        return True
    is_hanging = bool(above.marker) and line.indent > above.indent
    starts_low = line.text[0].islower() and (is_hanging or not above.text[0].islower())
    return is_full and starts_low and not TIER.search(above.text[-3:])


def _join(above: Line, line: Line) -> None:
    if not re.search(r"\w-$", above.text):
        above.text += " "
    elif _ENDING.match(line.text):
        above.text = above.text.removesuffix("-")
    above.text += line.text
    above.emphasized += line.emphasized
    above.more_rows += 1
