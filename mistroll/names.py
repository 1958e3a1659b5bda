"""Compare and look up typed names, and split off their signs and tiers."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from mistroll.errors import Refusal, UsageError
from mistroll.phrases import listed

T = TypeVar("T")

DASHES = "-‐‑‒–—−"
ANY_DASH = re.escape(DASHES)  # for use inside a regex character class
HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))

# The scores of `closeness`.
WHOLE_NAME = 4
SAME_WORDS = 3  # the names differ only in punctuation
WHOLE_WORDS = 2
WORD_PREFIX = 1

# A folded name that ends in a number: `b1` or `bandit 12`.
_NUMBERED = r"(.*?\D) ?(\d+)"

_PLAIN_LETTERS = str.maketrans(
    dict.fromkeys(DASHES + "_", " ")
    | dict.fromkeys("’‘ʼ`´", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")  # the accents of Latin, Greek and Cyrillic
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)


def check_text(typed: str) -> None:
    """Refuse NUL and undecodable bytes (surrogates), which can be neither saved nor shown."""
    if "\0" in typed or typed.encode(errors="ignore").decode() != typed:
        raise UsageError(f"'{typed}' has bytes that are not text. Set the terminal to UTF-8.")


def tidy(text: str) -> str:
    """Return the text on one line, with single spaces between words."""
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Normalize a name for comparison, ignoring case, accents, spacing and the kind of dash."""
    decomposed = unicodedata.normalize("NFKD", name.replace("´", "'")).casefold()
    return tidy(unicodedata.normalize("NFC", decomposed.translate(_PLAIN_LETTERS)))


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """Split a folded name into words. A combining mark, such as a vowel sign, stays in its word."""
    folded = fold(name)
    breaks = {}
    for character in set(folded):
        if not character.isalnum() and not unicodedata.category(character).startswith("M"):
            breaks[ord(character)] = " "
    return tuple(folded.translate(breaks).split())


@lru_cache(maxsize=4096)
def closeness(typed: str, name: str) -> int:
    """Score a match from `WHOLE_NAME` down to `WORD_PREFIX`, or 0 if the name does not fit."""
    if fold(typed) == fold(name):
        return WHOLE_NAME
    return max(_phrase_closeness(phrase, _spellings(name)) for phrase in set(_spellings(typed)))


def closest(candidates: Sequence[T], how_close: Callable[[T], int]) -> list[T]:
    scores = list(map(how_close, candidates))
    best = max(scores, default=0)
    if best <= 0:
        return []
    return [each for each, score in zip(candidates, scores, strict=True) if score == best]


def fits(typed: str, candidates: Sequence[T], name_of: Callable[[T], str] = str) -> list[T]:
    """Return the best matches for a typed name: by whole name, else by word, else by prefix."""
    folded = fold(typed)
    whole = [each for each in candidates if fold(name_of(each)) == folded]
    return whole or closest(candidates, lambda each: closeness(typed, name_of(each)))


def sheet_closeness(typed: str, name: str) -> int:
    """Score a match like `closeness`, but also accept `b1` for the numbered copy `bandit-1`."""
    if score := closeness(typed, name):
        return score
    short = re.fullmatch(_NUMBERED, fold(typed))
    original, number = split_tier(name)
    if short and short[2] == str(number) and closeness(short[1], original):
        return 2
    return 0


def pick(typed: str, candidates: Sequence[T], what: str, name_of: Callable[[T], str] = str) -> T:
    """Return the only match, or refuse. `what` names the thing sought, as in "theme of Wren"."""
    found = fits(typed, candidates, name_of)
    if len(found) > 1:
        raise too_many(typed, map(name_of, found))
    if not found:
        raise none_fits(what, typed, map(name_of, candidates))
    return found[0]


def too_many(typed: str, spellings: Iterable[str]) -> Refusal:
    choices = list(spellings)
    return Refusal(f"'{typed}' fits several: {listed(choices)}. Say which.", "ambiguous", choices)


def none_fits(what: str, typed: str, names: Iterable[str], like: str = "") -> Refusal:
    """Return the refusal for an unknown name. Suggestions resemble `like`, or else `typed`."""
    known = list(dict.fromkeys(names))
    message = f"No {what} fits '{typed}'. {hint(like or typed, known)}"
    return Refusal(message, "unknown", near_misses(like or typed, known) or known)


def near_misses(typed: str, names: Iterable[str], cutoff: float = 0.75) -> list[str]:
    owners = {}
    for name in names:
        for part in (*words(name), fold(name)):
            owners[part] = name
    close = get_close_matches(fold(typed), owners, cutoff=cutoff)
    return list(dict.fromkeys(owners[part] for part in close))


def hint(typed: str, names: Iterable[str]) -> str:
    """Return a sentence that suggests similar names, or lists all names if none is similar."""
    choices = list(dict.fromkeys(names))
    if close := near_misses(typed, choices):
        return f"Did you mean {listed(close, 'or')}?"
    if choices:
        return f"Choose from {listed(choices)}."
    return "There is none."


def split_sign(text: str) -> tuple[str, str]:
    """Split off a leading sign: `-blinded` gives ("-", "blinded"), `rope` gives ("", "rope")."""
    text = tidy(text)
    if text and text[0] in "+" + DASHES:
        sign = "+" if text[0] == "+" else "-"
        return sign, text[1:].lstrip()
    return "", text


@lru_cache(maxsize=4096)
def split_marker(text: str) -> tuple[str, str]:
    """Split off a sign like `split_sign`, unless it is alone or starts a number: `+2 shield`."""
    sign, name = split_sign(text)
    if not name or name[0].isdigit():
        return "", tidy(text)
    return sign, name


def split_tier(text: str) -> tuple[str, int | None]:
    """Split off a tier: `hurt-2` and `hurt 2` give ("hurt", 2), `hurt` gives ("hurt", None)."""
    head = text.rstrip("0123456789")
    name = head.rstrip(DASHES + " _:")
    if name and name != head and 0 < len(text) - len(head) < 20:
        return name, int(text[len(head) :])
    return text, None


def split_pair(text: str, usage: str) -> tuple[str, str]:
    """Split `hurt=wounded` into ("hurt", "wounded"), or refuse. `usage` starts the refusal."""
    left, _, right = map(tidy, text.rpartition("="))
    if not fold(left) or not right:
        raise UsageError(f"{usage}, not '{text}'.")
    return left, right


def slug(name: str) -> str:
    """Return a file stem for a sheet's name, with no characters that could escape the folder."""
    _, without_apostrophes = _spellings(name)
    stem = "-".join(without_apostrophes.split())
    shortened = stem.encode()[:120].decode(errors="ignore")
    return shortened.strip("-") or "sheet"


@lru_cache(maxsize=4096)
def _spellings(name: str) -> tuple[str, str]:
    """Return the words, space-padded for whole-word tests; then the same without apostrophes."""
    as_typed = " ".join(words(name))
    without_apostrophes = " ".join(words(fold(name).replace("'", "")))
    return f" {as_typed} ", f" {without_apostrophes} "


def _phrase_closeness(phrase: str, forms: tuple[str, str]) -> int:
    as_typed, without_apostrophes = forms
    prefix = phrase[:-1]  # Without its closing space, the phrase can end inside a word.
    if not phrase.strip() or (prefix not in as_typed and prefix not in without_apostrophes):
        return 0
    if phrase in forms:
        return SAME_WORDS
    if phrase in as_typed or phrase in without_apostrophes:
        return WHOLE_WORDS
    return WORD_PREFIX
