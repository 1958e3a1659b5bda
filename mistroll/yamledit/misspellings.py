"""Telling a user's own key from one of ours that is misspelt or misplaced."""

from mistroll.model.shapes import Number, Record
from mistroll.names import fold

_ONLY_AT_THE_TOP = ("scratched", "statuses")


def advice_on(key: str, record: Record, nested: bool) -> str | None:
    """None for a key that is ours, or plainly the user's."""
    typed = fold(key)
    if typed in record.keys:
        return None
    if nested and typed in _ONLY_AT_THE_TOP:
        return "It belongs at the top level of the sheet."
    for name, inner in record.fields.items():
        if isinstance(inner, Record) and isinstance(
            inner.fields.get(inner.keys.get(typed, "")), Number
        ):
            return f"It belongs under '{name}'."
    old = {word: ours for word, ours in record.keys.items() if not record.fields[ours].is_new}
    meant = next((ours for word, ours in old.items() if _is_misspelling(typed, word)), None)
    return meant and f"Did you mean '{meant}'?"


def _is_misspelling(typed: str, word: str) -> bool:
    """One wrong, missing, extra or swapped letter; two in a long word. `fame` is not `name`."""
    allowed = 2 if len(word) >= 8 else 1
    if len(word) < 4 or abs(len(typed) - len(word)) > allowed:
        return False
    return (typed[:1] == word[:1] or len(word) >= 6) and _within(typed, word, allowed)


def _within(one: str, other: str, typos: int) -> bool:
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    if one == other or not typos:
        return one == other
    guesses = (
        (one[1:], other),
        (one, other[1:]),
        (one[1:], other[1:]),
        (one[1::-1] + one[2:], other),
    )
    return any(_within(*guess, typos - 1) for guess in guesses)
