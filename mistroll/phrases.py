"""Helpers that format lists of names and counts for use in a sentence."""

from collections.abc import Iterable, Sequence

MOST_LISTED = 12


def listed(names: Iterable[str], last: str = "and") -> str:
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > MOST_LISTED:
        quoted[MOST_LISTED:] = [f"{len(quoted) - MOST_LISTED} more"]
    return in_words(quoted, last)


def in_words(names: Sequence[str], last: str = "and") -> str:
    if not names:
        return ""
    leading = ", ".join(names[:-1])
    final = names[-1]
    if leading and final:
        return f"{leading} {last} {final}"
    return leading or final


def counted(number: int, noun: str, plural: str = "") -> str:
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"
