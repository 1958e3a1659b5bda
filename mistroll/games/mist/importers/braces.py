"""Adds braces to the statuses that an imported Consequence names without any markup."""

import re

from mistroll.games.mist.sheets.cues import LONGEST_CUE, UNCLEAR, read_consequence
from mistroll.games.mist.sheets.markup import MARKUP
from mistroll.model.shapes import Data
from mistroll.names import ANY_DASH

BARE_TIER = re.compile(rf"(?<=[^\W\d])[{ANY_DASH}][1-6](?![\w-])")

_TOKEN = re.compile(rf"{MARKUP.pattern}|[()]|(?P<tier>{BARE_TIER.pattern})")
_CLAUSE_END = re.compile(r"(?is).*(?:[(){}\[\],;:.!?→>/+\"“—]|\s[-–]\s|\b(?:and|or|then)\s)")
_GIVES = re.compile(r"\b(giv|tak|gain|suffer|inflict|deal|get)(e|es|s|t?ing)? ", re.I)
_BEFORE_A_NAME = re.compile(rf"(?i)({_GIVES.pattern}|\b(is|are|becomes?) |^)((an?|the|your) )?$")
_JOINT = re.compile(r"(?i)[}\]],? ?(and|or|and/or)? $")
_LONGEST_NAME = 4  # in words


def brace_consequences(sheet: Data) -> None:
    """Add braces to all of a sheet's Consequences, in place."""
    for holder in (sheet, *sheet.get("threats", ())):
        if "consequences" in holder:
            holder["consequences"] = [with_braces(c, sheet["name"]) for c in holder["consequences"]]


def with_braces(prose: str, foe: str) -> str:
    """Put braces around each status that is in round brackets, is given, or stands alone."""
    pieces = list[str]()
    done = 0
    depth = 0
    recent = ""
    for found in _TOKEN.finditer(prose):
        depth = max(0, depth + (found[0] == "(") - (found[0] == ")"))
        if not found["tier"]:
            continue
        text = prose[done : found.start()]
        recent = (recent + text)[-LONGEST_CUE:]
        clause = _CLAUSE_END.sub("", text[-LONGEST_CUE:]).lstrip()
        before = recent.removesuffix(clause)
        after = prose[found.end() : found.end() + 2]
        is_given = _GIVES.search(clause) or _JOINT.search(before)
        is_alone = " " not in clause and not after.lstrip()[:1].isalpha()
        name = _name_in(clause, foe) if depth or is_alone or is_given else ""
        if name and (depth or is_alone or not re.search(r"\b(an?|the) ", name)):
            pieces += [text.removesuffix(name), f"{{{name}-{found[0][1]}}}"]
        else:
            pieces += [text, found[0]]
        done = found.end()
        recent = recent + pieces[-1][-1]
    return "".join(pieces) + prose[done:]


def _name_in(clause: str, foe: str) -> str:
    """Return the clause's last words, back to a cue or the start, or "" if they are too many."""
    starts = [word.start() for word in re.finditer(r"\S+", clause)]
    name = ""
    for start in reversed(starts[-_LONGEST_NAME:]):
        before = clause[:start]
        marks = read_consequence(f"{before}{{x-1}}", foe)[0].marks if before else []
        if any(mark.verb or mark.bearer not in ("", UNCLEAR) for mark in marks):
            return clause[start:]
        if _BEFORE_A_NAME.search(before) or any(mark.bearer for mark in marks):
            name = name or clause[start:]
    return name
