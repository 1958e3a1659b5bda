"""Parses tiers and changes in their common spellings."""

from typing import NamedTuple

from mistroll.games.mist.reading.cursor import Cursor, attempt
from mistroll.games.mist.reading.tokens import Kind
from mistroll.games.mist.reading.vocabulary import is_listed

_SPELLED = ("one", "two", "three", "four", "five", "six")
_ROMAN = {"II": 2, "III": 3, "IV": 4}


class Amount(NamedTuple):
    """A tier, as in `hurt-2`, or a change, as in `by 2`, `+2` or `2 more`."""

    number: int
    is_change: bool = False
    is_signed: bool = False
    is_plain: bool = False  # whether it could be any number of a story, as in `2 steps`


@attempt
def before_a_name(cursor: Cursor) -> Amount | None:
    """Parse `tier 2`, `T2`, `+1 to`, `two tiers of`, `another step on` or `2`."""
    if tier := _tier(cursor):
        cursor.word("of", ":")
        return tier
    if step := _step(cursor):
        cursor.word("to", "on", "of", "from")
        return step
    is_in_figures = cursor.peek().kind is Kind.NUMBER
    is_another = bool(cursor.word("another"))
    count = number(cursor)
    is_one = count is None and (is_another or cursor.word("a", "an"))
    is_more = bool(cursor.phrase("more")) or is_another
    unit = cursor.phrase("unit")
    has_unit = bool(unit or cursor.phrase("small unit"))
    link = cursor.word("of", "from", "to", "on", "in", "off", "toward", "towards")
    if is_one and has_unit and link:
        count = 1
    if count is None or (not has_unit and (link == "of" or not (is_in_figures or link))):
        return None
    if link in ("off", "from"):  # as in `take two tiers off`
        return Amount(-count, is_change=True, is_plain=not unit)
    return Amount(count, is_change=is_more or link not in ("", "of", "in"), is_plain=not unit)


@attempt
def after_a_name(cursor: Cursor) -> Amount | None:
    """Parse `-2`, `2`, `(2)`, `, tier 2`, `at tier 2` or `+1`."""
    if cursor.peek().kind is Kind.TIER:
        return Amount(cursor.next().number)
    opening = cursor.word("(", ",", ":", ";")
    cursor.word("at", "of")
    amount = _tier(cursor)
    if amount is None and opening not in (",", ";"):
        amount = _step(cursor) or _plain_tier(cursor)
    if amount is None:
        return None
    if opening == "(":
        cursor.phrase("status")
        return amount if cursor.word(")") else None
    if opening and not cursor.ends_clause():  # In `Bite: tier 2 hurt`, the tier is not Bite's.
        is_then_to_whom = cursor.is_before("to") and not amount.is_signed
        return amount if is_then_to_whom else None
    if amount.is_plain and not (cursor.ends_rules() or cursor.is_before("status")):
        return None
    return amount


@attempt
def change(cursor: Cursor) -> Amount | None:
    """Parse `by 2`, `up one tier`, `a step` or `+1`, after a thing or its verb."""
    if labelled := _labelled_change(cursor):
        return labelled
    cursor.word("up", "down", "forward")
    has_by = cursor.word("by")
    if step := _step(cursor):
        return step
    if cursor.peek().text[:1] in ("x", "×") and cursor.peek(-1).kind is Kind.TIER:
        return None  # `hurt-2 x2` is not `hurt` by 2.
    count = number(cursor)
    is_one = count is None and cursor.word("a", "an", "another")
    cursor.phrase("more")
    unit = cursor.phrase("unit")
    has_unit = bool(unit or cursor.phrase("small unit"))
    if is_one and has_unit:
        count = 1
    if count is None or not cursor.ends_rules():
        return None
    cursor.word("each")
    return Amount(count, is_change=True, is_plain=not (has_by or unit))


@attempt
def number(cursor: Cursor) -> int | None:
    """Parse a small number, in figures or in words."""
    token = cursor.next()
    if token.kind is Kind.NUMBER:
        return token.number if 0 < token.number < 10 else None
    for value, name in enumerate(_SPELLED, 1):
        if is_listed(token.word, name):
            return value
    return None


@attempt
def _tier(cursor: Cursor) -> Amount | None:
    token = cursor.peek()
    if token.kind is Kind.TIER and token.text[:1] in ("T", "t"):
        return Amount(cursor.next().number)
    if not cursor.phrase("tier"):
        return None
    cursor.word(":")
    if cursor.peek().kind is Kind.TIER:
        return Amount(cursor.next().number)
    value = number(cursor)
    return Amount(value) if value else None


@attempt
def _labelled_change(cursor: Cursor) -> Amount | None:
    """Parse the end of `Clock: Flood | Steps: 2`."""
    if not cursor.word(";", ","):
        return None
    is_labelled = cursor.phrase("small unit") and cursor.word(":")
    if is_labelled and (count := number(cursor)):
        return Amount(count, is_change=True)
    step = _step(cursor)
    return step if cursor.ends_clause() else None


@attempt
def _step(cursor: Cursor) -> Amount | None:
    token = cursor.next()
    if token.kind is not Kind.STEP or not 0 < abs(token.number) < 10:
        return None
    cursor.phrase("unit", "small unit")
    return Amount(token.number, is_change=True, is_signed=True)


@attempt
def _plain_tier(cursor: Cursor) -> Amount | None:
    token = cursor.next()
    is_a_status = cursor.at > 1 and cursor.cast.rules.is_status(cursor.peek(-2).word)
    if is_a_status and token.word in _SPELLED and cursor.ends_clause():
        return Amount(_SPELLED.index(token.word) + 1, is_plain=True)
    if token.text in _ROMAN:
        return Amount(_ROMAN[token.text], is_plain=True)
    if token.kind is Kind.NUMBER and token.text.isdecimal() and 0 < token.number < 10:
        return Amount(token.number, is_plain=True)
    return None
