"""Reads a Consequence into alternatives and Effects, by its prefixes and the cues in its prose."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from string import Template
from typing import NamedTuple

from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.markup import (
    MARKUP,
    Marked,
    Threat,
    alternatives,
    marked_in,
    prefix_problem,
    read_mark,
)
from mistroll.model.sheet import Concern, Entry
from mistroll.names import fold, words

UNCLEAR = "unclear"
# These verbs come only from prose. Unlike a prefix, they do nothing if nothing fits their name.
LOSE = "lose"
SUMMON = "summon"
LOSE_SOME_TAG = "lose some tag"
LONGEST_CUE = 100

_ARTICLE = "(?:(?:an?|the|your) )?(?:(?:story tag|tag|status) )?"
_JOINT = re.compile(rf"(?i)(,|,? and|,? or|,? and/or) {_ARTICLE}")
_ARRIVAL = r"(?i)(\bnew challenges?\W*:[\s*_]*(?:(?:an?|the) )?)"
_NEW_CHALLENGE = re.compile(_ARRIVAL + r"[{\[]*([\w'’ -]+)")
_BARE_NAME = re.compile(
    _ARRIVAL + r"([^\W\d]\D{0,100}?)(?= (?:and|or|with)(?: an?)? [{\[]| ?[^\w'’ -]|$)"
)
_SCRATCH_A_TAG = re.compile(
    r"(?i)\b(scratch|burn|lose)(es|s)? (an?|one|two|three|\d)\b[^.{}\[\]()]{0,60}? tags?\b(?! \{)"
)


class Alternative(NamedTuple):
    """One choice that a Consequence offers: its text as written, and its Effects."""

    markup: str
    marks: list[Marked]


class _Cue(NamedTuple):
    meaning: str
    tiers: int | None
    before: re.Pattern[str]
    after: re.Pattern[str]


def read_consequence(prose: str, foe: str) -> list[Alternative]:
    """Split a Consequence of the named foe into alternatives, with each mark's bearer and verb."""
    if MARKUP.search(prose):  # In braces, a newcomer's name ends before "and" and splits at "or".
        prose = _BARE_NAME.sub(r"\1{\2}", prose)
    marks = _cued_marks(prose, foe)
    numbers = count()
    # A cue may stand in an earlier alternative, so the marks are read first and then followed
    # through the split by their numbers.
    numbered = alternatives(MARKUP.sub(lambda _: f"{{{next(numbers)}}}", prose))
    found = []
    for text, piece in zip(alternatives(prose), numbered, strict=True):
        own = [marks[int(each[1])] for each in MARKUP.finditer(piece)]
        unmarked = list(_without_marks(text))
        arrivals = {fold(each.name) for each in unmarked}
        own = [each for each in own if fold(each.name) and fold(each.name) not in arrivals]
        found.append(Alternative(text, own + unmarked))
    return found


def _cued_marks(prose: str, foe: str) -> list[Marked]:
    found = list(MARKUP.finditer(prose))
    edges = [0, *(edge for each in found for edge in each.span()), len(prose)]
    gaps = [re.sub(r"\s+", " ", prose[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    gaps = [gap.replace("*", "") for gap in gaps]
    # Marks that are joined by "and" or "or" share the words before the first and after the last.
    starts = [n for n in range(len(found)) if n == 0 or not _JOINT.fullmatch(gaps[n])]
    return [
        _with_cues(read_mark(each), gaps[start][-LONGEST_CUE:], gaps[end], foe)
        for start, end in pairwise([*starts, len(found)])
        for each in found[start:end]
    ]


def _with_cues(mark: Marked, before: str, after: str, foe: str) -> Marked:
    if mark.bearer or mark.verb or "/" in mark.name:
        return mark
    name = set(words(foe)) - {"the", "of", "a"}
    for cue in _cues():
        sides = [cue.before.search(before), cue.after.match(after)]
        subjects = (side and side.groupdict().get("foe") for side in sides)
        if not all(sides) or any(word and fold(word) not in name for word in subjects):
            continue
        if cue.meaning == LOSE and not mark.verb:
            mark = mark._replace(verb=LOSE, tier=cue.tiers or mark.tier)
        elif cue.meaning != LOSE and not mark.bearer:
            mark = mark._replace(bearer=cue.meaning)
    return mark


def _without_marks(text: str) -> Iterator[Marked]:
    """Yield the Effects that the prose describes with no mark."""
    for found in _NEW_CHALLENGE.finditer(text):
        yield Marked("tag", found[2].strip(), verb=SUMMON)
    if _SCRATCH_A_TAG.search(text):
        yield Marked("tag", "", verb=LOSE_SOME_TAG)


@cache
def _cues() -> list[_Cue]:
    lists = {"foe": r"(?P<foe>\w+)\b(?!['’])"}
    cues = []
    for line in Path(__file__).with_name("cues.txt").read_text("utf-8").splitlines():
        if found := re.fullmatch(r"(\w+) ?(\d?)([:=]) (.+)", line):
            name, tiers, sign, pattern = found.groups()
            pattern = Template(pattern).substitute(lists)
            if sign == "=":
                lists[name] = f"(?:{pattern})"
                continue
            before, after = pattern.split("{}")
            sides = (
                rf"(?i)\b{before}{_ARTICLE}$" if before else "",
                rf"(?i){after}\b" if after else "",
            )
            cues.append(_Cue(name, int(tiers) if tiers else None, *map(re.compile, sides)))
    return cues


def concerns_about(
    foe: str, threats: Sequence[Threat], general: Sequence[str], rules: HouseRules
) -> Iterator[Concern]:
    yield from _of_consequences(foe, ("consequences",), general, rules)
    for threat in threats:
        entry = ("threats", threat["name"])
        if marked_in(threat["name"]) and not threat["consequences"]:
            told = f"'{threat['name']}' is all taken as a Threat's name."
            yield entry, f"{told} Put a colon before its Consequence."
        yield from _of_consequences(foe, (*entry, "consequences"), threat["consequences"], rules)


def _of_consequences(
    foe: str, at: Entry, sentences: Sequence[str], rules: HouseRules
) -> Iterator[Concern]:
    for prose in sentences:
        entry = (*at, prose)
        outside = MARKUP.sub(" ", prose)
        if "{" in outside or "}" in outside:
            yield entry, f"a brace in '{prose}' has no partner. Write a status as {{wounded-2}}."
            continue
        if any(_joins_consequences(each) for each in alternatives(prose) if ";" in prose):
            told = f"'{prose}' is one Consequence, which applies all of its Effects."
            way_out = "For several, list each by itself or repeat --threat. For one, write 'and'."
            yield entry, f"{told} {way_out}"
        # The sheet reader already warns of a Consequence that is only a bare status.
        for name, tier in re.findall(r"(?<=[ (])([a-z][a-z-]{0,40})-([1-6])\b", outside):
            if rules.is_status(name):
                yield entry, f"'{name}-{tier}' is only text here. Write {{{name}-{tier}}}."
        for mark in (mark for each in read_consequence(prose, foe) for mark in each.marks):
            if problem := prefix_problem(mark) or _unclear(mark):
                yield entry, problem
            name = mark.name[:-1]
            tier = mark.name[-1:]
            if mark.kind == "tag" and tier.isdigit() and rules.is_status(name):
                yield entry, f"'{mark.name}' is taken as a tag. Write {{{name}-{tier}}}."


def _unclear(mark: Marked) -> str:
    """Return the markup that would settle a mark whose meaning is unclear, or else ""."""
    if mark.verb == LOSE_SOME_TAG:
        return "'scratch a tag' is only text here. Write {scratch/any}, or {scratch/NAME}."
    written = f"{mark.name}-{mark.tier}" if mark.tier else mark.name
    way_out = f"Write {{foe/{written}}} or {{hero/{written}}}."
    return f"it is unclear who gets '{written}'. {way_out}" if mark.bearer == UNCLEAR else ""


def _joins_consequences(prose: str) -> bool:
    """Return whether semicolons separate several clauses that each have an Effect."""
    return sum(bool(marked_in(clause)) for clause in prose.split(";")) > 1
