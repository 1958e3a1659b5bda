"""Names as people type them: comparing, finding, and splitting off signs and tiers."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from mistroll.errors import Refusal, UsageError

T = TypeVar("T")

DASHES = "-‐‑‒–—−"
MOST_LISTED = 12

_PLAIN_LETTERS = str.maketrans(
    dict.fromkeys(DASHES + "_", " ")
    | dict.fromkeys("’‘ʼ`´", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)


def check_text(typed: str) -> None:
    """Bytes that are no text arrive as surrogates, which could be neither saved nor shown."""
    if not typed.isprintable() and (
        "\0" in typed or typed.encode(errors="ignore").decode() != typed
    ):
        raise UsageError(f"'{typed}' has bytes that are not text. Set the terminal to UTF-8.")


def tidy(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What is left of a name once case, accents, spacing and the kind of dash are gone."""
    decomposed = unicodedata.normalize("NFKD", name.replace("´", "'")).casefold()
    return tidy(decomposed.translate(_PLAIN_LETTERS))


def words(name: str) -> list[str]:
    return re.findall(r"\w+", fold(name))


@lru_cache(maxsize=4096)
def _spellings(name: str) -> tuple[str, str]:
    """The words between spaces, so that `in` finds whole ones; then without apostrophes."""
    return f" {' '.join(words(name))} ", f" {' '.join(words(fold(name).replace(chr(39), '')))} "


def fits(typed: str, candidates: Sequence[T], name_of: Callable[[T], str] = str) -> list[T]:
    """Those that fit at the first step where any does: whole name, whole word, start of a word."""
    whole = fold(typed)
    found = [each for each in candidates if fold(name_of(each)) == whole]
    phrase = _spellings(typed)[0]
    if found or not phrase.strip():
        return found
    spelled = [(each, _spellings(name_of(each))) for each in candidates]
    return (
        [each for each, forms in spelled if phrase in forms]
        or [each for each, forms in spelled if phrase in forms[0] or phrase in forms[1]]
        or [each for each, forms in spelled if phrase[:-1] in forms[0] or phrase[:-1] in forms[1]]
    )


def pick(typed: str, candidates: Sequence[T], what: str, name_of: Callable[[T], str] = str) -> T:
    """The one candidate that fits. `what` says what was looked for: "theme of Wren"."""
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
    """The refusal of a name that fits nothing. `like` is the part of it to find near misses of."""
    known = list(dict.fromkeys(names))
    message = f"No {what} fits '{typed}'. {hint(like or typed, known)}"
    return Refusal(message, "unknown", near_misses(like or typed, known) or known)


def near_misses(typed: str, names: Iterable[str], cutoff: float = 0.75) -> list[str]:
    from difflib import get_close_matches

    owners = {part: name for name in names for part in (*words(name), fold(name))}
    close = get_close_matches(fold(typed), owners, cutoff=cutoff)
    return list(dict.fromkeys(owners[part] for part in close))


def hint(typed: str, names: Iterable[str]) -> str:
    """A sentence with the near misses, or else with all that there is to choose from."""
    choices = list(dict.fromkeys(names))
    if close := near_misses(typed, choices):
        return f"Did you mean {listed(close, 'or')}?"
    return f"Choose from {listed(choices)}." if choices else "There is none."


def listed(names: Iterable[str], last: str = "and") -> str:
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > MOST_LISTED:
        quoted[MOST_LISTED:] = [f"{len(quoted) - MOST_LISTED} more"]
    return f" {last} ".join(filter(None, (", ".join(quoted[:-1]), quoted[-1])))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def split_sign(text: str) -> tuple[str, str]:
    """`-blinded` is ("-", "blinded"), and `rope` is ("", "rope")."""
    text = tidy(text)
    if text and text[0] in "+" + DASHES:
        return "+" if text[0] == "+" else "-", text[1:].lstrip()
    return "", text


def split_tier(text: str) -> tuple[str, int | None]:
    """`wounded-2` and `wounded 2` are ("wounded", 2), and `wounded` is ("wounded", None)."""
    head = text.rstrip("0123456789")
    name = head.rstrip(DASHES + " _:")
    if name and name != head and 0 < len(text) - len(head) < 20:
        return name, int(text[len(head) :])
    return text, None


def split_pair(text: str, usage: str) -> tuple[str, str]:
    """`hurt=wounded` is ("hurt", "wounded"). `usage` says what is wanted, for the refusal."""
    left, _, right = map(tidy, text.rpartition("="))
    if not fold(left) or not right:
        raise UsageError(f"{usage}, not '{text}'.")
    return left, right


def slug(name: str) -> str:
    """A file name for a sheet, which cannot lead out of its folder."""
    stem = "-".join(_spellings(name)[1].split())
    return stem.encode()[:120].decode(errors="ignore").strip("-") or "sheet"
