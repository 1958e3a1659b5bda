"""Parses the words for who does, gets or owns something."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from mistroll.games.mist.reading.cast import Cast, Member
from mistroll.games.mist.reading.cursor import Cursor, attempt
from mistroll.games.mist.reading.tokens import Kind, Token
from mistroll.games.mist.reading.vocabulary import is_listed
from mistroll.names import words

_PEOPLE = {"you", "hero", "heroes", "party", "everyone", "every", "self", "foe", "scene", "pronoun"}


class Role(StrEnum):
    """The first four are also the prefixes of the markup."""

    HERO = "hero"
    ALL = "all"
    FOE = "foe"
    SCENE = "scene"
    SHEET = "sheet"
    PRONOUN = "pronoun"
    UNCLEAR = "unclear"


class Who(NamedTuple):
    role: Role
    text: str = ""  # as written
    # The sheets that are named, or for an unclear name those that it could be. With the foe alone
    # as the cast, another sheet's name has none yet.
    members: Sequence[Member] = ()


def members_for(bearer: Who, cast: Cast) -> list[Member]:
    """Return the members of the cast that a bearer stands for."""
    if bearer.role is Role.ALL:
        return [each for each in cast.members if each.is_hero]
    by_role = {Role.HERO: cast.hero, Role.FOE: cast.foe, Role.SCENE: cast.scene}
    if member := by_role.get(bearer.role):
        return [member]
    return list(bearer.members)


@attempt
def who(cursor: Cursor) -> Who | None:
    """Parse the words for one sheet or for all heroes, or `you and Bo`."""
    start = cursor.at
    can_be_two = cursor.is_after("to") or not cursor.is_after("preposition")
    first = _one(cursor)
    if first is None or not can_be_two:
        return first
    return _and_another(cursor, first, start) or first


@attempt
def _and_another(cursor: Cursor, first: Who, start: int) -> Who | None:
    second = _one(cursor) if cursor.word("and") else None
    if second is None or not {first.role, second.role} <= {Role.HERO, Role.SHEET, Role.FOE}:
        return None
    is_one_subject = cursor.starts_clause(start) or cursor.is_before("every")
    has_its_own_verb = cursor.is_before("to get", "to be", "to lose", "to give", "filler")
    if not is_one_subject and (has_its_own_verb or cursor.peek().word.endswith("s")):
        return None  # In `hurt-2 to you and it gains alert-1`, the second starts a new clause.
    members = [*members_for(first, cursor.cast), *members_for(second, cursor.cast)]
    return Who(Role.SHEET, cursor.written(start), members if len(members) == 2 else ())


@attempt
def _one(cursor: Cursor) -> Who | None:
    start = cursor.at
    if not _could_be_someone(cursor):
        return None
    role = _heroes(cursor) or _listed(cursor)
    if role:
        return Who(role, cursor.written(start))
    has_article = bool(cursor.word("the", "this"))
    members = _sheets(cursor)
    if members is None and not _unknown_sheet(cursor, has_article=has_article):
        return None
    text = cursor.written(start)
    if members == [cursor.cast.foe]:
        return Who(Role.FOE, text)
    if members == [cursor.cast.hero]:
        return Who(Role.HERO, text)
    if members == [cursor.cast.scene]:
        return Who(Role.SCENE, text)
    if members and len(members) > 1:
        return Who(Role.UNCLEAR, text, members)
    return Who(Role.SHEET, text, members or ())


def _could_be_someone(cursor: Cursor) -> bool:
    """Return whether the next words could name anyone, to save time."""
    if cursor.has_ahead(_PEOPLE, 4):
        return True
    token = cursor.peek(1 if cursor.peek().word in ("the", "this") else 0)
    if token.kind is not Kind.WORD:
        return token.kind in (Kind.EMPHASIS, Kind.LINK, Kind.NUMBER)
    return token.text[0].isupper() or not cursor.name_words.isdisjoint(words(token.word))


@attempt
def _heroes(cursor: Cursor) -> Role | None:
    """Parse `everyone nearby`, `each hero`, `the whole party` or `the hero`."""
    role = Role.ALL if cursor.phrase("everyone") else _hero_noun(cursor) or _only_all(cursor)
    cursor.phrase("nearby")
    if cursor.word("else", "but", "except", "who", "near", "behind", "around", "within", "in"):
        return Role.UNCLEAR if role is Role.ALL else None
    return role


@attempt
def _hero_noun(cursor: Cursor) -> Role | None:
    is_every = cursor.phrase("every")
    article = cursor.word("the", "your", "a", "one", "that", "this")
    cursor.skip("which hero")
    if cursor.phrase("heroes"):
        return Role.ALL if is_every or article != "your" else None
    if cursor.phrase("party"):
        is_one = cursor.word("member", "members") == "member" and not is_every
        return None if is_one or article in ("a", "one") else Role.ALL
    is_picked_out = cursor.at > 0 and not (article or is_every) and _picks_one_out(cursor)
    if not is_picked_out and cursor.phrase("hero") and article != "your":
        if cursor.peek().word == "of":  # as in `a hero of your choice`
            return Role.UNCLEAR
        return Role.ALL if is_every else Role.HERO
    return None


def _picks_one_out(cursor: Cursor) -> bool:
    """Return whether the word before is like that of `the weakest hero` or `either hero`."""
    word = cursor.peek(-1).word
    return word.endswith("est") or word == "either" or cursor.is_after("others")


@attempt
def _only_all(cursor: Cursor) -> Role | None:
    """Parse the `all` of `prone-1 to all` or `all take prone-1`, but not of `all your gear`."""
    if not cursor.word("all"):
        return None
    has_a_tier = cursor.peek(1).kind in (Kind.TIER, Kind.NUMBER) or cursor.peek().mark
    is_alone = cursor.ends_clause() or cursor.is_before("nearby", "to get", "to lose", "to be")
    return Role.ALL if is_alone or (has_a_tier and not cursor.is_before("unit")) else None


@attempt
def _listed(cursor: Cursor) -> Role | None:
    for name, role in (("you", Role.HERO), ("self", Role.FOE), ("pronoun", Role.PRONOUN)):
        if cursor.phrase(name):
            return role
    cursor.word("the", "this")
    if cursor.phrase("foe"):
        return Role.FOE
    return Role.SCENE if cursor.phrase("scene") else None


@attempt
def _sheets(cursor: Cursor) -> list[Member] | None:
    """Parse the name of a member of the cast, and return each member that it could be."""
    first = cursor.peek()
    is_proper = first.text[:1].isupper()
    if first.kind in (Kind.EMPHASIS, Kind.LINK):
        cursor.next()
        said = words(first.text)
        return (said and cursor.cast.called(said, is_proper=is_proper)) or None
    start = cursor.at
    longest = cursor.count(lambda token: _is_in_a_name(cursor, token))
    for end in range(start + longest, start, -1):
        said = words(" ".join(cursor.words[start:end]))
        if said and (found := cursor.cast.called(said, is_proper=is_proper)):
            cursor.at = end
            return found
    return None


def _is_in_a_name(cursor: Cursor, token: Token) -> bool:
    is_a_word = token.kind in (Kind.WORD, Kind.NUMBER)
    return is_a_word and cursor.name_words.issuperset(words(token.word))


@attempt
def _unknown_sheet(cursor: Cursor, *, has_article: bool) -> bool | None:
    """With the foe alone as the cast, parse capitalised words that stand where a sheet would."""
    is_an_object = cursor.is_after("to") or cursor.words[cursor.at - 1 : cursor.at] == ["from"]
    length = cursor.count(lambda token: token.kind is Kind.WORD and token.text[0].isupper())
    is_grammar = cursor.is_before("others", "label", "filler", "article", "to give", "command")
    if cursor.cast.hero or not length or is_grammar:
        return None
    cursor.at += length
    is_a_subject = cursor.is_before("to get", "to lose", "to be") or cursor.peek().word == "'s"
    return (has_article or is_an_object or is_a_subject) or None


@attempt
def owner(cursor: Cursor) -> Who | None:
    """Parse `your`, `its`, `the ogre's` or `the heroes'`."""
    start = cursor.at
    for name, role in (("your", Role.HERO), ("its", Role.FOE), ("their", Role.PRONOUN)):
        if cursor.phrase(name):
            return Who(role, cursor.written(start))
    found = _one(cursor)
    if found is None:
        return None
    end = cursor.peek(-1).end
    return found if cursor.word("'s") or cursor.text[end : end + 2] in ("' ", "’ ") else None


@attempt
def to_whom(cursor: Cursor, *, takes_away: bool) -> Who | None:
    """Parse `to the ogre`, `from you` or `(all heroes)`, after a thing."""
    opening = cursor.word("(", ",", ":")
    link = cursor.phrase("to") or cursor.word("in")
    if takes_away and not link:
        link = cursor.word("from", "off")
    found = who(cursor)
    if found is None or cursor.peek().word == "'s":
        return None
    if not (link or opening):  # as in `prone-1 all heroes`
        return found if found.role is Role.ALL and cursor.ends_clause() else None
    cursor.word("each", "only")
    if opening == "(":
        return found if cursor.word(")") else None
    if opening:
        return found if cursor.ends_clause() and cursor.peek().word not in (":", "(") else None
    return found if cursor.ends_rules() else None


@attempt
def to_someone_unknown(cursor: Cursor, *, takes_away: bool) -> Who | None:
    """Parse `to the whole pack` or `each`, which may be a bearer, but not `to the arm`."""
    start = cursor.at
    if cursor.word("each"):
        return Who(Role.UNCLEAR, "each") if cursor.ends_clause() else None
    link = cursor.word("to", "on", "onto", "upon", "for")
    if takes_away and not link:
        link = cursor.word("from")
    cursor.at += cursor.count_words()
    said = cursor.words[start + 1 : cursor.at]
    if not (link and said):
        return None
    is_someone = any(is_listed(word, "others", "heroes") for word in said[-2:])
    is_yours = "your" in said[:2] or is_listed(said[-1], "body")
    if not is_someone and (is_yours or link == "for"):
        return None
    return Who(Role.UNCLEAR, cursor.written(start))


@attempt
def unknown_object(cursor: Cursor) -> Who | None:
    """Parse the words between `give` and a plain thing, as in `give the miller {alert-1}`."""
    start = cursor.at
    if not (cursor.is_before("others", "self", "its", "their") or cursor.peek().word == "the"):
        return None
    while cursor.at - start < 5 and (cursor.peek().kind is Kind.WORD or cursor.peek().word == "or"):
        if cursor.is_before("tag", "status", "good", "bad", "adjective"):
            return None
        cursor.next()
        is_marked = cursor.peek().kind in (Kind.MARK, Kind.EMPHASIS, Kind.QUOTE)
        if cursor.at - start > 1 and (is_marked or cursor.peek(1).kind is Kind.TIER):
            return Who(Role.UNCLEAR, cursor.written(start))
    return None


@attempt
def labelled_target(cursor: Cursor) -> Who | None:
    """Parse `Target: all heroes`, which names the bearer of what follows."""
    if not (cursor.starts_clause(cursor.at) and cursor.phrase("target") and cursor.word(":")):
        return None
    start = cursor.at
    found = who(cursor)
    if not (found and cursor.ends_clause()):
        cursor.at = start
        cursor.at += cursor.count_words()
        found = Who(Role.UNCLEAR, cursor.written(start))
    return found if found.text and cursor.peek().word in (";", ",", ".") else None
