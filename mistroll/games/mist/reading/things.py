"""Parses what a statement is about: a status, a tag or a clock, with the words that describe it."""

import re
from typing import NamedTuple

from mistroll.games.mist.reading import amounts
from mistroll.games.mist.reading.amounts import Amount
from mistroll.games.mist.reading.cursor import LONGEST_NAME, Cursor, attempt
from mistroll.games.mist.reading.tokens import NAMES, Kind
from mistroll.games.mist.reading.vocabulary import RULE_VERBS, TAKING_AWAY, is_listed, phrase_at
from mistroll.games.mist.reading.who import Role, Who, owner, to_someone_unknown, to_whom, who
from mistroll.games.mist.sheets.markup import Marked
from mistroll.names import split_marker

_NOUNS = ("status", "tag", "clock")
# The lists whose words never end a name that has no marks.
_NOT_LAST = ["preposition", "article", "tier", "unit", "your", "its", "more", "pronoun", "you"]
_NOT_LAST += ["negation", "small unit", "target", "filler", "label", "one", "two", "three"]
# The lists whose words are never in such a name, unless "tag" or "status" comes before it.
_NOT_INSIDE = ["you", "everyone", "heroes", "hero", "self", "pronoun", "your", "its", "others"]
_NOT_INSIDE += ["filler", "hedge", "negation", "conjunction", "label"]


class Thing(NamedTuple):
    """With no name, it is any one of its kind, as in `a tag`."""

    name: str = ""
    noun: str = ""  # "status", "tag", "clock", "item" or "challenge", if the text says
    sign: str = ""
    amount: Amount | None = None
    style: Kind = Kind.WORD  # how the name is written
    mark: Marked | None = None
    owner: Who | None = None
    has_article: bool = False
    span: tuple[int, int] | None = None  # the characters of the name and its tier, if they adjoin


class Slot(NamedTuple):
    """Where a thing stands in its statement, which decides how far a name with no marks goes."""

    verb: str = ""
    is_subject: bool = False  # as in `the flood rises`
    is_one_word: bool = False  # as in `Ogre alert-2`, where a second word could be a verb


@attempt
def thing(cursor: Cursor, slot: Slot) -> Thing | None:
    """Parse a name with all that describes it, as in `a tier 2 "hurt" status`."""
    if slot.verb in TAKING_AWAY and (unnamed := _just_mentioned(cursor, slot) or _any_one(cursor)):
        return unnamed
    before = amounts.before_a_name(cursor)
    tier_start = cursor.at
    whose = owner(cursor)
    has_article = bool(not whose and cursor.phrase("article"))
    if before is None:
        tier_start = cursor.at
        before = amounts.before_a_name(cursor)
    described = _description(cursor) or Thing()
    if described.noun:
        before = before or amounts.before_a_name(cursor)
        described = described._replace(owner=described.owner or _for_whom(cursor))
        is_named = cursor.word(":") or cursor.phrase("called") or cursor.peek().kind in NAMES
        if not (is_named or slot.verb or before or cursor.peek().is_placed):
            return None  # In `it tags along`, there is no tag.
        before = before or amounts.before_a_name(cursor)
    name_start = cursor.at
    named = _marked_name(cursor) or _bare_name(cursor, slot, described.noun, before)
    if named is None:
        return None
    after = amounts.after_a_name(cursor)
    span = None
    if after and not (before or after.is_change):
        span = cursor.span(name_start, cursor.at)
    elif before and not (before.is_change or described.noun) and tier_start < name_start:
        span = cursor.span(tier_start, cursor.at)
    described_after = _description_after(cursor) or Thing()
    if described_after.noun and not (before or after):
        after = amounts.after_a_name(cursor)
    if before and after and not before.is_change:
        return None
    return named._replace(
        noun=described.noun or described_after.noun or named.noun,
        sign=named.sign or described.sign or described_after.sign,
        amount=before or after or named.amount,
        owner=whose or described.owner or described_after.owner,
        has_article=has_article,
        span=span,
    )


@attempt
def _just_mentioned(cursor: Cursor, slot: Slot) -> Thing | None:
    """Parse the end of `scratch it` or `lose that tag`, after the name of a hero's tag."""
    before = cursor.words[max(0, cursor.at - 4 * LONGEST_NAME) : cursor.at]
    has_noun = cursor.word("that", "this", "the") and cursor.word("tag")
    is_pronoun = slot.verb == "scratch" and cursor.word("it", "them", "em")
    hero = cursor.cast.hero
    ends_here = cursor.ends_clause() and cursor.peek().word != ":"
    if not (hero and (has_noun or is_pronoun) and ends_here):
        return None
    names = {hero.tag(word) or "" for word in before} - {""}
    return Thing(names.pop(), "tag") if len(names) == 1 else None


@attempt
def _any_one(cursor: Cursor) -> Thing | None:
    """Parse `a tag`, `a tier of any positive status` or `one of your backpack items`."""
    start = cursor.at
    amount = amounts.before_a_name(cursor)
    if amount and amount.is_plain:
        cursor.at = start
        amount = None
    is_any = bool(cursor.phrase("any"))
    whose = owner(cursor)
    sign = ""
    for count in range(4):
        sign = sign or _sign(cursor)
        is_any = is_any or cursor.is_before("vague")
        if noun := _noun(cursor, ("status", "tag", "item")):
            cursor.phrase("tag")  # as in `an item tag`
            is_named = cursor.peek().kind in NAMES or cursor.peek().word in (":", "called", "named")
            if is_named or not (is_any or (count == 0 and noun != "item" and cursor.ends_rules())):
                return None
            return Thing("", noun, sign, amount, owner=whose)
        if cursor.next().kind is not Kind.WORD:
            return None
    return None


@attempt
def _description(cursor: Cursor) -> Thing | None:
    """Parse `new hindering scene tag`, or before a marked name `hindering` alone."""
    sign = ""
    whose = None
    for _ in range(LONGEST_NAME):
        if noun := _noun(cursor, _NOUNS):
            is_a_name = cursor.peek().kind is Kind.TIER and cursor.peek().text[:1] not in "Tt"
            return None if is_a_name else Thing("", noun, sign, owner=whose)
        if cursor.phrase("scene"):
            whose = Who(Role.SCENE)
        elif found := _sign(cursor):
            sign = found
        elif not cursor.phrase("adjective"):
            break
    return Thing("", "", sign, owner=whose) if cursor.peek().kind in NAMES else None


@attempt
def _description_after(cursor: Cursor) -> Thing | None:
    """Parse `story tag`, `as a scene tag` or `(tag)` after a name."""
    opening = cursor.word("(", ",")
    if cursor.word("as") or opening:
        cursor.phrase("article")
    described = _description(cursor)
    if described is None or not described.noun:
        return None
    if opening == "(":
        return described if cursor.word(")") else None
    if opening and (not cursor.ends_clause() or cursor.peek().word == ":"):
        return None
    return None if cursor.peek().kind in NAMES else described


@attempt
def _for_whom(cursor: Cursor) -> Who | None:
    """Parse the middle of `tag for the ogre: rusty chain`."""
    whom = who(cursor) if cursor.phrase("to") else None
    return whom if cursor.peek().word == ":" or cursor.peek().kind in NAMES else None


def _sign(cursor: Cursor) -> str:
    if cursor.phrase("good"):
        return "+"
    return "-" if cursor.phrase("bad") else ""


def _noun(cursor: Cursor, nouns: tuple[str, ...]) -> str:
    return next((noun for noun in nouns if cursor.phrase(noun)), "")


@attempt
def _marked_name(cursor: Cursor) -> Thing | None:
    """Parse a name in braces, emphasis or quotes, with what it says by itself."""
    token = cursor.next()
    if token.kind not in NAMES:
        return None
    mark = token.mark
    sign, name = split_marker(token.text)
    if name.startswith("!") or (mark and mark.kind == "weakness"):
        sign = "-"
        name = name.removeprefix("!")
    if mark is None:
        return Thing(name, sign=sign, style=token.kind)
    tier = mark.tier
    if mark.kind == "limit":
        name, _, digits = name.rpartition(":")
        tier = int(digits[:9]) if digits.strip() else None
    noun = {"status": "status", "limit": "clock"}.get(mark.kind, "")
    if open_tier := re.fullmatch(r"(.+)-[XN?]", name):
        return Thing(open_tier[1], "status", sign, None, Kind.MARK, mark)
    return Thing(name, noun, sign, Amount(tier) if tier else None, Kind.MARK, mark)


@attempt
def _bare_name(cursor: Cursor, slot: Slot, noun: str, amount: Amount | None) -> Thing | None:
    """Parse a name that has no marks. It is the fewest words after which it can end."""
    start = cursor.at
    longest = cursor.count_words()
    if slot.is_one_word:
        longest = min(longest, 1)
    for end in range(start + 1, start + longest + 1):
        cursor.at = end
        if not _is_all_name(cursor, start, has_noun=bool(noun)):
            continue
        has_tier = cursor.finds(amounts.after_a_name)
        if has_tier or cursor.finds(_description_after) or _can_end(cursor, start, slot, noun):
            is_given = slot.verb not in (*TAKING_AWAY, "raise") and not slot.is_subject
            if is_given and (amount or has_tier) and not _is_one_status(cursor, start, slot):
                return None
            return Thing(cursor.written(start))
    return None


def _is_all_name(cursor: Cursor, start: int, *, has_noun: bool) -> bool:
    """Return whether the words since `start` hold nothing that the grammar has a use for."""
    said = cursor.words[start : cursor.at]
    if said in (["up"], ["down"]):
        return False
    if len(said) > 1 and cursor.cast.has_track(cursor.written(start)):
        return True
    if is_listed(said[-1], *_NOT_LAST) or "'s" in (said[0], said[-1]):
        return False
    if any(is_listed(word, "vague", "term", "condition") for word in said):
        return False
    if len(said) > 1 and is_listed(said[0], "one", "their", "every") and "of" in said:
        return False
    if has_noun or len(said) == 1:
        return True
    if any(is_listed(word, *_NOT_INSIDE) or word in ("for", "with", "'s") for word in said):
        return False
    for place in range(start, cursor.at - 1):
        verbs = (phrase_at(f"to {verb}", cursor.words, place) for verb in (*RULE_VERBS, "be"))
        if any(verb and verb.form in ("base", "third") for verb in verbs):
            return False
    return True


def _can_end(cursor: Cursor, start: int, slot: Slot, noun: str) -> bool:
    """Return whether a name can end here, where no tier and no noun shows that it does."""
    if cursor.ends_clause():
        return True
    cast = cursor.cast
    name = cursor.written(start)
    takes_away = slot.verb in TAKING_AWAY
    is_known = cast.is_track(name) or ((takes_away or slot.is_subject) and cast.has_tag(name))
    if slot.is_subject:
        return is_known or cursor.is_before("to be", "to get", "to rise", "to sink")
    if cursor.peek(cursor.count_words()).kind is Kind.TIER:
        return False
    if noun == "tag" and name.endswith("ed") and cursor.peek().word == "as":
        return False  # as in `marked as prey`
    change = cursor.finds(amounts.change)
    if change or cursor.is_before("conjunction", "condition"):
        return True
    if is_known and (noun != "tag" or takes_away):
        return cursor.ends_rules()
    whom = cursor.finds(lambda each: to_whom(each, takes_away=takes_away))
    if noun == "tag" and not takes_away:
        # In `known to the ogre`, the ogre is part of the name.
        is_in_the_name = name.endswith(("ed", "wn")) and whom and whom.role is not Role.SCENE
        return bool(whom) and not is_in_the_name
    return bool(whom or cursor.finds(lambda each: to_someone_unknown(each, takes_away=takes_away)))


def _is_one_status(cursor: Cursor, start: int, slot: Slot) -> bool:
    """Return whether some words are all a status's name, with none left over from the story."""
    said = cursor.words[start : cursor.at]
    if len(said) == 1 or cursor.cast.is_track(cursor.written(start)):
        return True
    first = cursor.tokens[start]
    last = cursor.peek(-1)
    if cursor.cast.has_track(first.word):  # In `wounded down 1`, the name has ended.
        return False
    starts_with_a_verb = re.fullmatch(r"\w+[^su]s", first.word)  # as in `cracks ribs-2`
    if len(said) > 4 or starts_with_a_verb:
        return False
    if cursor.cast.is_track(last.word):  # `(deep cut-2)` is a name, but `(Witch alert-2)` is not.
        is_alike = first.text[0].isupper() == last.text[0].isupper()
        return first.is_placed and not slot.verb and is_alike and len(said) == 2
    return first.is_placed or bool(slot.verb) or start > 0
