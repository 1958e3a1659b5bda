"""Finds the labels of `labels.txt` in a text."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mistroll.games.mist.importers.notes.values import read_limits

NAMING = ("name", "challenge", "hero", "theme")
TAG_LISTS = ("tags", "scene tags", "story tags", "statuses", "weaknesses")
THREAT_LISTS = ("threats", "vignettes")
CONSEQUENCE_LISTS = ("consequences", "general", "outcome")
OF_THREATS = (*THREAT_LISTS, *CONSEQUENCE_LISTS)
# Rules text is usual in these sections, so `Status: hurt-2` there may be no label.
OF_RULES = (*OF_THREATS, "features")
FREE_TEXT = ("description", "secrets", "notes")
# These labels of notes list the heroes if they are in a scene.
OF_THE_PARTY = ("heroes", "party", "pcs")

_AND = r" ?(?:&|\band\b|[/+,]) ?"
# This matches what may come before a label, as in `[LIMITS]`, `Theme 2 tags` or `Its limits`.
_BEFORE = (
    r"[\[=:]* ?(?P<theme>theme[ _]?#?\d(?: [-–—])?[ _](?=[^:]{1,25}:))?(?:what (?:is|are) )?"
    r"(?:(?:its|his|her|their|my|your) )?(?:(?P<hero>hero|character)['’]s )?"
)
_WORDS_BEFORE = ("what", "its", "his", "her", "their", "my", "your")
_FIRST_WORD = re.compile(r"[\[=:]* ?([A-Za-z]+)")
# This matches the ` 2 (Origin)` of `Theme 2 (Origin):`.
_AFTER = (
    r"(?:\(e?s\))?(?![\w'’])"
    r"(?P<number> ?#?(?:\d\d?|one|two|three|four|[a-j](?=:))(?= ?[:.)—–(]| - |$))?"
    r"(?: ?\((?P<aside>[^()]{1,60})\)(?= ?[:—–]| - |$))?"
)
# This matches what parts a label from its value: `:`, ` - `, ` ... `, ` are`, or only a space.
_JOINT = (
    r"(?:(?P<end>[\]. =:?–—-]*$)"
    r"|(?P<mark>[\].]? *[:=?]+| ?\.{3,}| ?[—→]| +(?:[-–>|]|[-=]>) |\] |  +)"
    r"|(?P<verb> (?:are|is|include)\b:?)"
    r"|(?P<stop>\.)? )"
)


class Label(NamedTuple):
    key: str
    spelling: str
    value: str  # the text after the label
    has_mark: bool  # whether a colon or the like follows the label


def read_label(text: str, emphasized: Collection[str] = ()) -> Label | None:
    """Return the label that starts a text, if the words are meant as one."""
    first_word = _FIRST_WORD.match(text)
    if not first_word or first_word[1].lower() not in _first_words():
        return None
    found = _pattern().match(text)
    if not found:
        return None
    spelling = found["spelling"]
    key = _keys().get(_normal(spelling))
    if key is None:
        return None
    value = text[found.end() :].strip()
    if found["number"] and (key in ("rating", "tracks") or (key == "challenge" and not value)):
        value = text[found.start("number") :].strip()
    if key == "challenge" and re.match(r"[1-5★⭐●◆•]\W*$", value):
        key = "rating"
    if key == "rating" and re.fullmatch("•+", value):
        value = value.replace("•", "●")
    if key == "name" and (found["theme"] or found["hero"]):
        key = "theme" if found["theme"] else "hero"
    if key == "theme" and found["aside"]:
        value = f"{value} ({found['aside']})"
    has_mark = found["mark"] is not None or ":" in (found["end"] or "")
    label = Label(key, spelling, value, has_mark)
    return label if _is_meant(label, found, emphasized) else None


def key_of(text: str) -> str:
    """Return the key of a text that is a label and nothing else, such as a table's header."""
    label = read_label(f"{text.rstrip(':')}:")
    return label.key if label and not label.value else ""


def spellings_of(keys: Collection[str]) -> list[str]:
    return [spelling for spelling, key in _keys().items() if key in keys]


def _is_meant(label: Label, found: re.Match[str], emphasized: Collection[str]) -> bool:
    """Return whether the words are a label, and not the start of a sentence or of a name."""
    value = label.value
    if label.key == "rating" and value:
        return not re.match(r"[^\W\d]", value) or (len(label.spelling) > 5 and label.has_mark)
    if label.key == "tracks":
        return not re.search(r"[^\W\dx]{2}", value[:3])
    if len(label.spelling) <= 2:
        return ":" in found[0]
    if label.has_mark or found["number"] or not value:
        return True
    if any(each.strip(" .") == label.spelling for each in emphasized):
        return True
    if label.key in (*NAMING, *FREE_TEXT):
        return bool(found["verb"]) and label.key in ("name", "hero") and value[0].isupper()
    if label.spelling.isupper() and not value.split()[0].isupper():
        return True
    if label.key == "limits":
        limits, _ = read_limits(value)
        return bool(limits) and limits[0].name.count(" ") < 2
    if label.spelling.lower().endswith(" to"):
        return value.count(" ") < 4
    if label.key == "statuses":
        return bool(re.fullmatch(r"(?:[\w-]+-\d\W*)+", value))
    if label.spelling.lower().endswith(("tags", "weakness", "quest", "roles")):
        return bool(found["verb"]) or ("," in value and not value.endswith("."))
    return False


def _normal(spelling: str) -> str:
    return re.sub(_AND, " & ", spelling.lower()).replace("_", " ").replace("-", " ")


@cache
def _keys() -> dict[str, str]:
    """Return the key of each spelling."""
    text = Path(__file__).with_name("labels.txt").read_text("utf-8")
    keys: dict[str, str] = {}
    for row in re.sub(r"\n +", " ", text).splitlines():
        if row and not row.startswith("#"):
            key, _, spellings = row.partition(": ")
            for spelling in spellings.split(", "):
                keys |= dict.fromkeys(_with_endings(spelling), key)
    return keys


def _with_endings(spelling: str) -> list[str]:
    """Return `tag` and `tags` for `tag(s)`."""
    found = re.fullmatch(r"(.*?)\((\w+)\)(.*)", spelling)
    if not found:
        return [spelling]
    start, ending, rest = found.groups()
    return _with_endings(start + rest) + _with_endings(start + ending + rest)


@cache
def _first_words() -> set[str]:
    """Return the words that can start a label. Most texts are ruled out by their first word."""
    return {*_WORDS_BEFORE, *(spelling.split()[0] for spelling in _keys())}


@cache
def _pattern() -> re.Pattern[str]:
    longest_first = sorted(_keys(), key=len, reverse=True)
    spellings = "|".join(longest_first).replace(" & ", "&").replace(" ", "[ _-]")
    spellings = spellings.replace("&", _AND)
    return re.compile(rf"(?i){_BEFORE}(?P<spelling>{spellings}){_AFTER}{_JOINT}")
