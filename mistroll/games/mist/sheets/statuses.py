"""Statuses and limits: whether a status is good, and which limits it feeds."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, TypedDict

from mistroll.errors import Refusal
from mistroll.model.shapes import TOP_TIER
from mistroll.names import DASHES, HYPHENS, fold, split_tier, words

# The word typed in place of a tier to spend all the remaining Power.
ALL_THAT_IS_LEFT = "max"

# This matches what joins the words of `escape or catch`, `hurt, scare` or `catch/outrun`.
_BETWEEN_ALTERNATIVES = re.compile(r"(?i)(?<=\w)(?:,? or |, | ?/ ?)(?=\w)")
_HARM = frozenset({"harm", "hurt", "wound", "injure", "injury"})
_IRREGULAR = {
    "beaten": "beat",
    "bent": "bend",
    "bitten": "bite",
    "bled": "bleed",
    "bound": "bind",
    "broken": "break",
    "burnt": "burn",
    "caught": "catch",
    "driven": "drive",
    "frozen": "freeze",
    "held": "hold",
    "hidden": "hide",
    "outdone": "outdo",
    "overthrown": "overthrow",
    "panicked": "panic",
    "shaken": "shake",
    "slain": "slay",
    "stung": "sting",
    "sunk": "sink",
    "sunken": "sink",
    "torn": "tear",
    "woken": "wake",
    "worn": "wear",
}


class Family(NamedTuple):
    limits: list[str]
    statuses: list[str]

    def has(self, word: str) -> bool:
        return any(same_word(word, each) for each in (*self.limits, *self.statuses))


class LimitTrack(TypedDict):
    max: int | None
    tier: int
    reached: bool
    marks: list[int]
    by: list[str]
    progress: bool
    on_max: str | None


class Limit(NamedTuple):
    name: str
    most: int | None  # None when immune
    by: list[str]
    progress: bool
    on_max: str | None
    marks: list[int]

    @property
    def tier(self) -> int:
        return max(self.marks, default=0)

    @property
    def reached(self) -> bool:
        return self.most is not None and self.tier >= self.most > 0

    @property
    def can_overcome(self) -> bool:
        return (self.most or 0) > 0 and not self.progress

    @property
    def words(self) -> list[str]:
        return _words_of(self.name)

    def is_fed_by(self, status: str) -> bool:
        return feeds(status, self.name, self.by)

    def summary(self) -> LimitTrack:
        return {
            "max": self.most,
            "tier": self.tier,
            "reached": self.reached,
            "marks": self.marks,
            "by": self.by,
            "progress": self.progress,
            "on_max": self.on_max,
        }


@cache
def built_in() -> dict[str, bool]:
    """Return the common statuses, each mapped to whether it is good for its bearer."""
    text = Path(__file__).with_name("statuses.txt").read_text("utf-8")
    bad, good = text.partition("[bad]")[2].split("[good]")
    sides = dict.fromkeys(bad.split(), False) | dict.fromkeys(good.split(), True)
    return {name.replace("-", " "): side for name, side in sides.items()}


@cache
def families() -> list[Family]:
    lines = Path(__file__).with_name("families.txt").read_text("utf-8").splitlines()
    halves = (line.split(":") for line in lines if not line.startswith("#"))
    return [Family(limits.split(), statuses.split()) for limits, statuses in halves]


def sign_for(good: bool) -> str:
    return "+" if good else "-"


def with_tier(typed: str) -> tuple[str, int | None]:
    """Split a name from its tier like `split_tier`, but refuse a tier that is out of range."""
    name, tier = split_tier(typed)
    if tier is not None and not 1 <= tier <= TOP_TIER:
        raise Refusal(f"'{typed}' has tier {tier}, and tiers go from 1 to {TOP_TIER}.")
    return name, tier


def has_tier(typed: str) -> bool:
    """Return whether a name ends in a tier, and so is a status. `room 101` is a tag."""
    return split_tier(typed)[1] is not None and not re.search(r" \d\d+$", typed)


def before_max(typed: str) -> str:
    """Return the name before a final `max`, as in `wounded-max`, or else an empty string."""
    name, _, last = typed.translate(HYPHENS).replace(" ", "-").rpartition("-")
    if fold(last) != ALL_THAT_IS_LEFT:
        return ""
    return typed[: len(name)].rstrip(DASHES + " ")


def same_word(one: str, other: str) -> bool:
    """Return whether two names share roots: stun/stunned and hurt/wounded, but not scar/scared."""
    ours = words(one)
    theirs = words(other)
    if not ours or len(ours) != len(theirs):
        return fold(one) == fold(other)
    return all(_roots(mine) & _roots(yours) for mine, yours in zip(ours, theirs, strict=True))


def is_verb_and_ed_form(one: str, other: str) -> bool:
    """Return whether two names differ only as `convince` and `convinced` do, in either order."""
    ours = words(one)
    theirs = words(other)
    if len(ours) != len(theirs):
        return False
    differing = [
        sorted(pair, key=len) for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]
    ]
    if len(differing) != 1:
        return False
    verb, form = differing[0]
    return form.endswith("ed") and form in inflections(verb)


def feeds(status: str, limit: str, by: list[str]) -> bool:
    return any(same_word(status, word) for word in {limit, *_words_of(limit), *by})


def statuses_for(limit: Limit) -> list[str]:
    """Return common statuses that feed the limit directly, the likeliest first."""
    starts = tuple(fold(word)[:3] for word in limit.words)
    common = [name for name, good in built_in().items() if name.startswith(starts) and not good]
    likely = dict.fromkeys(("wounded", *limit.by, *common))
    feeding = [name for name in likely if limit.is_fed_by(name)]
    return feeding or limit.words


def _words_of(limit: str) -> list[str]:
    """Split a limit's name into its alternatives, as in `escape or catch` and `catch/outrun`."""
    return _BETWEEN_ALTERNATIVES.split(limit)


@lru_cache(maxsize=1024)
def _roots(word: str) -> frozenset[str]:
    """Return the word, each word of which it may be a form, and any synonyms for harm."""
    roots = {word, _IRREGULAR.get(word, word)}
    if word.endswith(("s", "d", "ing")):
        guesses = {word[:-cut] + ending for cut in (1, 2, 3, 4) for ending in ("", "e", "y")}
        roots |= {root for root in guesses if len(root) > 2 and word in inflections(root)}
    if roots & _HARM:
        roots |= _HARM
    return frozenset(roots)


def inflections(root: str) -> list[str]:
    if root.endswith("e"):
        return [root + "s", root + "d", root[:-1] + "ing"]
    # v for a vowel, and c for a consonant
    sounds = "".join("v" if letter in "aeiou" else "c" for letter in root)
    if root.endswith("y") and sounds.endswith("cc"):
        return [root[:-1] + "ies", root[:-1] + "ied", root + "ing"]
    stems = [root]
    if sounds.endswith("cvc") and root[-1] not in "wxy":
        # One syllable always doubles its last letter; in longer words it depends on the stress.
        is_longer = "v" in sounds[:-3] or "y" in root[:-3]
        stems = [root + root[-1]]
        if is_longer:
            stems.append(root)
    plural_ending = "es" if root.endswith(("s", "sh", "ch", "x")) else "s"
    forms = [root + plural_ending]
    for stem in stems:
        forms += [stem + "ed", stem + "ing"]
    return forms
