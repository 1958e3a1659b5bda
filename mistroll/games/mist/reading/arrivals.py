"""Parses the ways to say that a challenge joins the scene."""

from mistroll.games.mist.reading import amounts
from mistroll.games.mist.reading.amounts import Amount
from mistroll.games.mist.reading.cast import singulars
from mistroll.games.mist.reading.cursor import LONGEST_NAME, Cursor, attempt
from mistroll.games.mist.reading.things import Thing
from mistroll.games.mist.reading.tokens import NAMES, Kind
from mistroll.games.mist.reading.vocabulary import is_listed
from mistroll.games.mist.reading.who import who
from mistroll.names import words

_SIGNS = ("to summon", "to give", "to arrive", "new challenge")
_AMOUNTS = (Kind.TIER, Kind.STEP)


@attempt
def arrival(cursor: Cursor, *, is_in_a_list: bool) -> Thing | None:
    """Parse `New Challenge: Leech`, `summon two Leeches` or `a Leech joins the scene`."""
    is_near = cursor.has_ahead(_SIGNS, 3 * LONGEST_NAME) or is_in_a_list
    if not (is_near or cursor.cast.offstage):
        return None
    is_bracketed = cursor.peek().bracket > 0
    is_placed = cursor.peek().is_placed or cursor.at == 0
    is_after_an_arrow = cursor.at > 0 and cursor.peek(-1).text in ("-", "→", "=", ">")
    is_after_an_arrow = is_after_an_arrow and cursor.peek(2).kind is Kind.BREAK
    verb = _verb(cursor)
    is_announced = bool(_announcement(cursor, has_verb=bool(verb)))
    is_one_more = cursor.peek().word == "another" or cursor.has_ahead(["more"], 2)
    newcomer = _newcomer(cursor)
    if newcomer is None:
        return None
    is_announced = is_announced or bool(_announcement_after(cursor))
    is_announced = is_announced or bool(verb and cursor.is_after("challenge"))
    is_a_sheet = newcomer.style is Kind.LINK or cursor.cast.is_offstage(newcomer.name)
    if is_one_more or newcomer.amount:  # Its copies may be in play already.
        names = map(words, singulars(newcomer.name))
        is_in_play = any(cursor.cast.called(name, is_proper=False) for name in names if name)
        is_a_sheet = is_a_sheet or is_in_play or (is_one_more and newcomer.name[0].isupper())
    if not verb and is_a_sheet and _joins_later(cursor):
        _announcement_after(cursor)
        return newcomer
    arrives = cursor.phrase("to arrive")
    has_place = _place(cursor)
    if not cursor.ends_rules():
        return None
    if is_announced:
        return newcomer
    is_proper = is_a_sheet or newcomer.name[0].isupper()
    if verb and (verb == "call" or is_listed(verb, "to give", "to create")):
        return newcomer if is_a_sheet else None  # `add *Mud* to the scene` is a tag.
    is_counted = is_a_sheet and newcomer.amount and is_placed and cursor.ends_clause()
    joins = arrives and (has_place or is_bracketed or is_a_sheet or is_after_an_arrow)
    is_told = verb or is_counted or joins
    is_next = is_in_a_list and not newcomer.mark and cursor.ends_clause()
    return newcomer if is_proper and (is_told or is_next) else None


@attempt
def _verb(cursor: Cursor) -> str | None:
    who(cursor)
    phrase = cursor.phrase("to summon", "to give", "to create")
    if phrase is None or phrase.form == "past":
        return None
    cursor.word(":")
    return phrase.words[0]


@attempt
def _announcement(cursor: Cursor, *, has_verb: bool) -> bool | None:
    """Parse `New Challenge:`, or after a verb `a challenge called`."""
    cursor.phrase("article")
    if not (cursor.phrase("new challenge") or (has_verb and cursor.phrase("challenge"))):
        return None
    cursor.phrase("to arrive")
    cursor.word(":", ",")
    cursor.phrase("called")
    return True


@attempt
def _announcement_after(cursor: Cursor) -> bool | None:
    """Parse `joins as a new challenge` or `(new challenge)` after a name."""
    cursor.phrase("to arrive")
    _place(cursor)
    opening = cursor.word("(")
    has_as = cursor.word("as")
    cursor.phrase("article")
    if not (cursor.phrase("new challenge") or (has_as and cursor.phrase("challenge"))):
        return None
    if opening:
        return bool(cursor.word(")")) or None
    return bool(has_as) or None


@attempt
def _joins_later(cursor: Cursor) -> bool | None:
    """Parse the rest of `a Leech slides out of the weeds and joins the fight`."""
    for _ in range(2 * LONGEST_NAME):
        if cursor.phrase("to arrive") and _place(cursor):
            return True
        is_story = cursor.peek().kind is Kind.WORD or cursor.peek().word in ("and", ",")
        if not is_story or cursor.is_before("term", "hedge", "negation", "condition", "command"):
            return None
        cursor.next()
    return None


@attempt
def _place(cursor: Cursor) -> bool | None:
    cursor.word("to", "into", "in")
    return bool(cursor.phrase("where to arrive")) or None


@attempt
def _newcomer(cursor: Cursor) -> Thing | None:
    """Parse a challenge's name, with how many there are."""
    count = amounts.number(cursor)
    if cursor.peek().kind is Kind.STEP and cursor.peek().number > 0:
        count = cursor.next().number
    cursor.word("another", "a", "an", "the")
    cursor.phrase("more")
    cursor.word("new")
    token = cursor.peek()
    start = cursor.at
    if token.kind in (*NAMES, Kind.LINK):
        name = cursor.next().text
    else:
        while cursor.at - start < LONGEST_NAME and _is_more_of_the_name(cursor, start):
            cursor.next()
        name = cursor.written(start)
    is_a_status = cursor.peek().kind in _AMOUNTS or (token.mark and token.mark.kind != "tag")
    if not name or is_a_status or (token.mark and (token.mark.verb or token.mark.bearer)):
        return None
    cursor.phrase("challenge")
    count = count or _times(cursor)
    amount = Amount(min(count, 9)) if count else None
    return Thing(name, "challenge", amount=amount, style=token.kind, mark=token.mark)


def _is_more_of_the_name(cursor: Cursor, start: int) -> bool:
    """Small words are part of a name between capitalised ones, as in `Salt and Bone`."""
    token = cursor.peek()
    following = cursor.peek(1)
    if token.word in ("and", "of", "the", "in") and cursor.at > start:
        is_a_title = following.kind is Kind.WORD and following.text[0].isupper()
        is_a_title = is_a_title or (token.word, following.word) == ("of", "the")
        return is_a_title and cursor.peek(2).kind not in (*_AMOUNTS, Kind.NUMBER)
    is_whole = cursor.at > start and cursor.cast.is_offstage(cursor.written(start))
    if is_whole and token.text.islower():
        return False
    endings = ("to arrive", "challenge", "new challenge", "preposition", "conjunction", "condition")
    return token.kind is Kind.WORD and not cursor.is_before(*endings)


@attempt
def _times(cursor: Cursor) -> int | None:
    """Parse `x2` or `(x2)`."""
    opening = cursor.word("(", ",")
    token = cursor.next()
    if token.kind is not Kind.NUMBER or token.text.isdecimal():
        return None
    if opening == "(" and not cursor.word(")"):
        return None
    return token.number or None
