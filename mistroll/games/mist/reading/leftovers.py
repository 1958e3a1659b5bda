"""Finds the signs of rules text among the words that no statement has used.

This keeps the reader's promise: each sign is used by an Effect, or else the reading is a question.
"""

from collections.abc import Iterator

from mistroll.games.mist.reading.cast import singulars
from mistroll.games.mist.reading.cursor import LONGEST_NAME, Cursor
from mistroll.games.mist.reading.scanning import Scan
from mistroll.games.mist.reading.statements import Statement
from mistroll.games.mist.reading.tokens import Kind
from mistroll.games.mist.reading.vocabulary import TAKING_AWAY, is_listed
from mistroll.games.mist.reading.who import Role, who
from mistroll.names import fold

_SURE_SIGNS = (Kind.MARK, Kind.TIER, Kind.STEP)
# A clause that is quoted in a question is cut to this many tokens on each side of its sign.
_REACH = 2 * LONGEST_NAME
_LOST = ("scratched", "burned", "burnt", "lost", "removed")


def unread_clauses(scan: Scan) -> Iterator[range]:
    """Yield the tokens of each clause that has a sign which no statement used."""
    cursor = scan.cursor
    has_statements = bool(scan.statements)
    # In `Story text ({hurt-2})`, the story is never taken for rules that were not understood.
    is_exact = has_statements and all(each.thing.mark for each in scan.statements)
    last_start = scan.statements[-1].start if has_statements else 0
    story_end = last_start if is_exact else 0
    brackets = {cursor.tokens[each.start].bracket for each in scan.statements}
    newcomers = {fold(each.thing.name) for each in scan.statements if each.verb == "summon"}
    done = 0
    for run in scan.story():
        for at in run:
            cursor.at = at
            token = cursor.peek()
            is_joining = not newcomers.isdisjoint(singulars(fold(token.text)))
            if at < done or token.kind is Kind.BREAK or (is_joining and not token.mark):
                continue
            is_sign = token.kind in _SURE_SIGNS or _is_rules_in_place(cursor)
            if token.kind is Kind.TIER and at < last_start and not token.bracket:
                is_a_place = is_exact and not cursor.cast.is_track(cursor.peek(-1).word)  # `room-3`
                is_sign = not (is_a_place or _describes_someone(cursor))
            if not is_sign and at >= story_end:
                is_sign = _is_rules_anywhere(cursor)
            if not (is_sign or has_statements):
                is_sign = _may_be_rules(cursor)
            if not is_sign and at > last_start and has_statements:
                is_sign = cursor.is_before("repetition") and cursor.starts_clause(at)
            if not is_sign and token.bracket and token.bracket in brackets:
                is_sign = _bears_on_an_effect(cursor)
            if is_sign:
                clause = _clause_at(cursor, at, run)
                done = clause.stop
                yield clause


def _describes_someone(cursor: Cursor) -> bool:
    """Return whether a tier is that of an adjective, as in `an angry-2 mob forms`."""
    opens_its_clause = cursor.at > 1 and cursor.starts_clause(cursor.at - 2)
    has_an_article = opens_its_clause and cursor.peek(-2).word in ("a", "an", "the")
    return has_an_article and cursor.peek(1).kind is Kind.WORD


def _is_rules_in_place(cursor: Cursor) -> bool:
    """Return whether a token is a sign because it stands where rules do, such as in brackets."""
    token = cursor.peek()
    if token.kind is Kind.EMPHASIS:
        is_first = cursor.starts_clause(cursor.at)
        return token.bracket > 0 or (
            token.is_placed and is_first and cursor.peek(1).kind is Kind.BREAK
        )
    if token.bracket == 0:
        return False
    if token.kind in (Kind.DICE, Kind.LINK) or cursor.is_before("term", "placed term", "command"):
        return not cursor.is_after("negation")
    if token.kind is Kind.NUMBER:
        return not cursor.is_after("preposition") or cursor.peek(1).kind is Kind.BREAK
    is_alone = cursor.peek(1).kind is Kind.BREAK
    return cursor.cast.has_track(token.word) or (is_alone and cursor.cast.is_track(token.word))


def _is_rules_anywhere(cursor: Cursor) -> bool:
    """Return whether a token is a game's term, or a number that could be a tier or a step."""
    token = cursor.peek()
    cast = cursor.cast
    if cursor.is_before("term") and cursor.is_after("negation"):
        return False  # as in `no status, just story`
    if cursor.is_before("term") or _is_a_newcomer(cursor) or _is_one_more_tag(cursor):
        return True
    if cast.hero and token.word in map(fold, cast.hero.statuses):
        return True
    if cursor.is_before("to inflict") or _is_a_status_with_no_tier(cursor):
        return True
    if cursor.is_before("scratching"):
        is_of_the_story = is_listed(cursor.peek(1).word, "its", "their", "self", "preposition")
        return not (is_of_the_story or cursor.is_after("article"))
    if token.kind is Kind.DICE:
        counts_foes = cast.is_offstage(cursor.peek(1).word) or cursor.peek(1).text.istitle()
        is_given = cursor.is_after("to get", "to give") or token.text[0] == "-"
        return token.is_placed or is_given or counts_foes
    if token.kind is Kind.WORD:
        is_a_term = token.text[0].isupper() and not cursor.starts_clause(cursor.at)
        return is_a_term and cursor.is_before("placed term")
    if token.kind is not Kind.NUMBER or not 0 < token.number < 10:
        return False
    nearby = cursor.words[max(0, cursor.at - 4) : cursor.at + 4]
    is_by_a_clock = any(cast.clock_owners(word) for word in nearby if word.isalpha())
    following = cursor.peek(1)
    is_a_count = following.kind is Kind.WORD and not is_listed(following.word, "preposition")
    if is_a_count and not is_listed(following.word, "small unit", "conjunction", "condition"):
        return cast.is_track(cursor.peek(-1).word) or cast.is_offstage(following.word)
    return is_by_a_clock or not is_a_count or cast.is_track(cursor.peek(-1).word)


def _is_a_status_with_no_tier(cursor: Cursor) -> bool:
    """Return whether a known status follows a rule's verb, or has a formula for its tier."""
    is_given = cursor.is_after("to gain") and cursor.peek(1).kind is Kind.BREAK
    has_a_formula = cursor.peek(1).word in ("x", "n", "equal")
    word = cursor.peek().word
    return (is_given or has_a_formula) and (
        cursor.cast.is_track(word) or word in ("damage", "harm")
    )


def _is_a_newcomer(cursor: Cursor) -> bool:
    """Return whether a token names a challenge that is not in play, and so may be joining."""
    token = cursor.peek()
    name = token.text if token.kind in (Kind.WORD, Kind.LINK, Kind.EMPHASIS) else ""
    is_a_name = bool(name) and not cursor.is_before("numeral")
    return is_a_name and cursor.cast.is_offstage(name) and cursor.finds(who) is None


def _is_one_more_tag(cursor: Cursor) -> bool:
    """Return whether a hero's tag starts a list, as in `rope and axe are both scratched`."""
    hero = cursor.cast.hero
    ahead = cursor.words[cursor.at + 1 : cursor.at + LONGEST_NAME + 1]
    is_listed_first = (
        len(ahead) > 1 and ahead[:1] in (["and"], [","]) and any(word in ahead for word in _LOST)
    )
    return bool(hero and hero.tag(cursor.peek().word) and is_listed_first and hero.tag(ahead[1]))


def _may_be_rules(cursor: Cursor) -> bool:
    """In a text with no statement, return whether words could be meant as its only Effect."""
    token = cursor.peek()
    cast = cursor.cast
    if token.kind is Kind.EMPHASIS:
        is_a_sentence = cursor.at > 0 and cursor.peek(-1).word in (".", ";", ",")
        is_alone = is_a_sentence and cursor.peek(1).kind is Kind.BREAK
        return is_alone or cursor.is_after("to get", "to give", "to lose")
    is_known = cast.is_track(token.word) or bool(cast.hero and cast.hero.tag(token.word))
    if is_known and len(_clause_at(cursor, cursor.at, range(len(cursor.tokens)))) == 1:
        return True
    if cast.clock_owners(token.word) and token.text.istitle():
        return True
    nearby = cursor.words[max(0, cursor.at - 4) : cursor.at + 4]
    if token.kind is Kind.WORD and cast.hero and cast.hero.tag(token.text):
        lists = [f"to {verb}" for verb in (*TAKING_AWAY, "vanish")]
        return any(is_listed(word, *lists) for word in nearby)
    if token.kind is Kind.WORD and cast.clock_owners(token.word):
        return any(is_listed(word, "to rise", "to raise") for word in nearby)
    return False


def _bears_on_an_effect(cursor: Cursor) -> bool:
    """Return whether words in the brackets of an Effect could change its bearer or its size."""
    if cursor.is_before("others", "everyone", "heroes") or cursor.peek().word in ("twice", "same"):
        return True
    someone = cursor.finds(who)
    return someone is not None and someone.role in (Role.ALL, Role.SHEET)


def is_hedged(cursor: Cursor, statement: Statement) -> bool:
    """Return whether a statement's own clause makes it uncertain, as `you may` or `not` does."""
    if statement.thing.mark and (statement.thing.mark.bearer or statement.thing.mark.verb):
        return False
    clause = whole_clause(cursor, statement)
    offers_a_choice = "either" in cursor.words[clause.start : statement.end]
    is_in_a_condition = False
    for at in range(clause.start, statement.start):
        cursor.at = at
        is_in_a_condition = is_in_a_condition or cursor.is_before("condition")
        is_unsure = cursor.is_before("hedge") and not (offers_a_choice or statement.thing.mark)
        if (is_unsure or cursor.is_before("negation")) and statement.start - at < 4:
            return True
    for at in range(statement.end, clause.stop):
        cursor.at = at
        if cursor.is_before("conjunction", "condition"):
            break
        if cursor.is_before("repetition"):
            return True
        if cursor.is_before("everyone", "heroes") and not cursor.is_after("source"):
            return True
    return is_in_a_condition and statement.verb == "be"


def whole_clause(cursor: Cursor, statement: Statement) -> range:
    return _clause_at(cursor, statement.start, range(len(cursor.tokens)), statement.end)


def _clause_at(cursor: Cursor, at: int, within: range, end: int | None = None) -> range:
    start = at
    while (
        start > max(within.start, at - _REACH) and cursor.tokens[start - 1].kind is not Kind.BREAK
    ):
        start -= 1
    stop = end or at + 1
    limit = min(within.stop, stop + _REACH)
    while stop < limit and cursor.tokens[stop].kind is not Kind.BREAK:
        stop += 1
    return range(start, stop)
