"""Parses one statement of rules text: `[who] [verb] thing [amount] [to whom]`.

A statement only says what its words are. `meaning.py` decides what they do.
"""

from typing import NamedTuple

from mistroll.games.mist.reading import amounts
from mistroll.games.mist.reading.arrivals import arrival
from mistroll.games.mist.reading.cursor import LONGEST_NAME, Cursor, attempt
from mistroll.games.mist.reading.things import Slot, Thing, thing
from mistroll.games.mist.reading.tokens import Kind
from mistroll.games.mist.reading.vocabulary import RULE_VERBS, TAKING_AWAY, Form, Phrase, is_listed
from mistroll.games.mist.reading.who import (
    Role,
    Who,
    to_someone_unknown,
    to_whom,
    unknown_object,
    who,
)
from mistroll.games.mist.sheets.statuses import same_word
from mistroll.names import words

# These are as common in a story as in rules.
_STORY_VERBS = ("cause", "be", "spoil")
# The subject of these verbs is the bearer. The subject of the others is only the cause.
BEARERS_VERBS = ("get", "be", "lose", "heal")
_VERBS_AFTER_A_THING = {f"to {verb}" for verb in (*TAKING_AWAY, "raise", "rise", "sink", "vanish")}
# A statement with no marks and no figures has a word from one of these lists.
_SIGNS = _VERBS_AFTER_A_THING | {"status", "tag", "clock", "tier", "unit", "small unit", "numeral"}
_SIGNS |= {"no longer", "to summon", "to arrive", "challenge", "new challenge"}
_LONGEST_LEAD = 3 * LONGEST_NAME  # the most words before the first such sign


class Statement(NamedTuple):
    thing: Thing
    verb: str = ""  # the name of its list in words.txt, without "to"
    form: Form = "base"
    subject: Who | None = None
    whom: Who | None = None  # the object, or who comes after "to" or "from"
    start: int = 0  # its first token
    end: int = 0  # the token after its last


def statement(cursor: Cursor, listed_verb: str) -> Statement | None:
    """Parse a statement. In a list, `listed_verb` is the verb of the statements before it."""
    start = cursor.at
    if not (listed_verb or _could_be_rules(cursor)):
        return None
    if newcomer := arrival(cursor, is_in_a_list=listed_verb == "summon"):
        return Statement(newcomer, "summon", start=start, end=cursor.at)
    found = None if _is_before_a_long_name(cursor) else _with_verb(cursor)
    found = found or _with_verb_last(cursor) or _without_verb(cursor, listed_verb)
    return found and found._replace(start=start, end=min(cursor.at, len(cursor.tokens)))


def _is_before_a_long_name(cursor: Cursor) -> bool:
    """Return whether a track's name starts with a verb here, as the clock `Raise the Town` does."""
    length = cursor.count_words()
    return length > 1 and cursor.cast.has_track(cursor.written(cursor.at, cursor.at + length))


def _could_be_rules(cursor: Cursor) -> bool:
    """Return whether the clause ahead has anything that every statement needs, to save time."""
    length = 0
    while cursor.peek(length).kind is Kind.WORD and length < _LONGEST_LEAD:
        length += 1
    end = cursor.peek(length)
    following = cursor.peek(length + 1)
    if end.kind is not Kind.BREAK:
        return end.kind is not Kind.WORD or cursor.has_ahead(_SIGNS, length)
    goes_on = following.kind in (Kind.NUMBER, Kind.STEP, Kind.TIER) or end.word in (":", "and")
    return goes_on or cursor.has_ahead(_SIGNS, length + 2)


@attempt
def _with_verb(cursor: Cursor) -> Statement | None:
    """Parse `the ogre gives you hurt-2`, or `remove 2 tiers of hurt from the ogre`."""
    start = cursor.at
    subject = None
    if not cursor.is_after("preposition", "your"):  # In `the dog near you takes`, it is not `you`.
        subject = who(cursor)
    is_a_heading = subject and cursor.word(":", "to") == ":"  # as in `Witch: remove hidden`
    cursor.skip("filler")
    is_negated = cursor.has_ahead(["no longer"], 2) or cursor.peek().word == "'s"
    for verb in (*RULE_VERBS, *_STORY_VERBS):
        if not (is_negated or cursor.is_before(f"to {verb}")):
            continue
        if found := _from_the_verb(cursor, start, Statement(Thing(), verb, subject=subject)):
            has_bearer = found.whom or found.thing.owner
            if is_a_heading and verb in TAKING_AWAY and not has_bearer:
                return found._replace(whom=subject)
            return found
    return None


@attempt
def _from_the_verb(cursor: Cursor, start: int, so_far: Statement) -> Statement | None:
    is_first = cursor.starts_clause(start) and not so_far.subject
    phrase = _verb(cursor, so_far.verb)
    if phrase is None or (phrase.form == "past" and not so_far.subject):
        return None
    so_far = so_far._replace(form=phrase.form)
    is_a_command = phrase.form == "base" and (is_first or phrase.words == ("scratch",))
    if so_far.verb in ("be", "get"):
        cursor.skip("filler")
    after_verb = cursor.at
    for parse_object in (_object, _unknown_object, lambda *_: None):
        cursor.at = after_verb
        whom = parse_object(cursor, so_far.verb)
        cursor.word(":")
        what = thing(cursor, Slot(so_far.verb))
        found = what and _with_ending(cursor, so_far._replace(thing=what, whom=whom))
        if found and _is_rules(cursor, start, found, is_a_command=is_a_command):
            return found
    return None


@attempt
def _verb(cursor: Cursor, verb: str) -> Phrase | None:
    if verb == "lose" and (phrase := _no_longer(cursor)):
        return phrase
    if verb == "be" and cursor.is_after("pronoun", "everyone") and cursor.word("'s"):
        return Phrase(("is",), "third")
    return cursor.phrase(f"to {verb}")


@attempt
def _no_longer(cursor: Cursor) -> Phrase | None:
    verb = cursor.phrase("to be")
    phrase = cursor.phrase("no longer")
    cursor.phrase("to be")
    return phrase and (verb or phrase)


@attempt
def _object(cursor: Cursor, verb: str) -> Who | None:
    """Parse whom a verb gives to, as in `give you` or `hit everyone for`."""
    if verb not in ("give", "cause", "heal", "remove"):
        return None
    cursor.word("to", "on")
    found = who(cursor)
    if found is None or cursor.peek().word in ("'s", "or"):
        return None
    cursor.word("with", "for", "as", "of")
    return found


def _unknown_object(cursor: Cursor, verb: str) -> Who | None:
    return unknown_object(cursor) if cursor.is_after("to grant") else None


@attempt
def _with_verb_last(cursor: Cursor) -> Statement | None:
    """Parse `the flood rises by 1`, or `your lantern is scratched`."""
    start = cursor.at
    if not cursor.has_ahead(_VERBS_AFTER_A_THING, 2 * LONGEST_NAME):
        return None
    whom = _bearer_before_a_colon(cursor)
    what = thing(cursor, Slot(is_subject=True))
    if what is None or (what.amount and what.amount.is_change):
        return None
    opening = cursor.word("(", ":")
    cursor.skip("filler")
    verb = _verb_after_a_thing(cursor)
    found = _with_ending(cursor, Statement(what, verb, whom=whom)) if verb else None
    if found is None or (opening == "(" and not cursor.word(")")):
        return None
    if opening and not (cursor.ends_clause() or opening == "("):
        return None
    if not (cursor.starts_clause(start) or what.owner or _is_known(cursor, what)):
        return None
    is_a_change = bool(found.thing.amount and found.thing.amount.is_change)
    if what.mark and verb in ("raise", "lower") and not is_a_change:
        return None  # In `the {thick fog} grows`, the verb is story.
    return found if _is_rules(cursor, start, found, is_a_command=verb == "scratch") else None


@attempt
def _bearer_before_a_colon(cursor: Cursor) -> Who | None:
    found = who(cursor) if cursor.starts_clause(cursor.at) else None
    return found if cursor.word(":") else None


@attempt
def _verb_after_a_thing(cursor: Cursor) -> str | None:
    for name, verb in (("to rise", "raise"), ("to sink", "lower"), ("to vanish", "remove")):
        if cursor.phrase(name):
            return verb
    cursor.word("is", "are", "'s", "gets", "get")
    cursor.skip("filler")
    if cursor.word("gone"):
        return "remove"
    start = cursor.at
    for verb in ("scratch", "remove", "lose", "lower", "raise", "heal", "spoil"):
        cursor.at = start
        phrase = cursor.phrase(f"to {verb}")
        if phrase and phrase.form == "past":
            return "remove" if verb == "lose" else verb
    return None


@attempt
def _without_verb(cursor: Cursor, listed_verb: str) -> Statement | None:
    """Parse `hurt-2`, `Ogre: alert-2` or `+1 Flood`, or the next thing in a list."""
    start = cursor.at
    stands_alone = cursor.starts_clause(start) or cursor.words[start - 1] in ("for", "with")
    if not cursor.is_before("every"):
        cursor.skip("filler")
    _label(cursor)
    after_label = cursor.at
    for parse_bearer in (_bearer_first, lambda _: None):
        cursor.at = after_label
        whom = parse_bearer(cursor)
        verb = "" if whom else listed_verb
        is_one_word = bool(whom) and cursor.words[cursor.at - 1] not in (":", "for", "with")
        is_marked = any(cursor.peek(n).kind in (Kind.MARK, Kind.STEP) for n in range(4))
        is_marked = is_marked or cursor.peek().kind is Kind.EMPHASIS
        if not (stands_alone or whom or is_marked):
            continue
        what = thing(cursor, Slot(verb, is_one_word=is_one_word))
        if what is None or not (stands_alone or whom or _is_marked_out(what)):
            continue
        is_of_the_story = what.has_article and what.style is Kind.WORD and not what.noun
        if is_of_the_story and not (verb or cursor.cast.has_track(what.name)):
            continue
        found = _with_ending(cursor, Statement(what, verb, whom=whom))
        if found is None:
            continue
        is_another_choice = verb in TAKING_AWAY and cursor.words[start - 1] == "or"
        is_another_choice = is_another_choice and cursor.peek().word in (".", ")", ";", ",", "or")
        if _is_rules(cursor, start, found, is_a_command=is_another_choice):
            return found._replace(verb="")
    return None


def _is_marked_out(what: Thing) -> bool:
    """Return whether a thing is rules text anywhere: `{hurt-2}`, `*hurt-2*` or `+1 Fire`."""
    if what.amount is None or what.mark:
        return bool(what.mark)
    return what.amount.is_signed or (what.style is Kind.EMPHASIS and not what.amount.is_plain)


@attempt
def _label(cursor: Cursor) -> bool | None:
    """Parse `Effect:` or `that is`."""
    cursor.word("the")
    if cursor.phrase("label") and (cursor.word(":", "'s") or cursor.phrase("to be")):
        return True
    return None


@attempt
def _bearer_first(cursor: Cursor) -> Who | None:
    """Parse the start of `Ogre: alert-2` or `to all: prone-1`, or `you` in `flings you prone-2`."""
    is_first = cursor.starts_clause(cursor.at)
    if is_first:
        cursor.phrase("to")
    elif cursor.is_after("preposition"):
        return None
    found = who(cursor)
    if found is None or cursor.peek().word == "'s":
        return None
    cursor.word("both", "each", "all", "now")
    if is_first:
        return found if cursor.word(":") or found.role is not Role.PRONOUN else None
    is_linked = cursor.word("for", "with")
    are_heroes = found.members and all(member.is_hero for member in found.members)
    return found if is_linked or are_heroes or found.role in (Role.HERO, Role.ALL) else None


@attempt
def _with_ending(cursor: Cursor, so_far: Statement) -> Statement | None:
    """Parse the change and the bearer that follow the thing, in either order."""
    what = so_far.thing
    takes_away = so_far.verb in TAKING_AWAY
    change = amounts.change(cursor)
    whom = None
    has_bearer = so_far.whom or (so_far.subject and so_far.verb in ("get", "be", "lose"))
    if not has_bearer:
        whom = to_whom(cursor, takes_away=takes_away)
    if not (has_bearer or whom or what.owner or so_far.verb in ("get", "be", "lose")):
        whom = to_someone_unknown(cursor, takes_away=takes_away)
    change = change or amounts.change(cursor)
    if change:
        what = what._replace(amount=change, span=None)
    if takes_away and cursor.phrase("whole"):
        so_far = so_far._replace(verb="remove")
    is_plainly_given = so_far.verb in RULE_VERBS and what.span and not what.has_article
    is_plainly_given = is_plainly_given and cursor.peek().kind is Kind.WORD
    if not (what.mark or is_plainly_given or not what.name or cursor.ends_rules()):
        return None
    return so_far._replace(thing=what, whom=so_far.whom or whom)


def _is_known(cursor: Cursor, what: Thing) -> bool:
    return bool(what.mark) or cursor.cast.has_track(what.name) or cursor.cast.has_tag(what.name)


def _is_rules(cursor: Cursor, start: int, found: Statement, *, is_a_command: bool) -> bool:
    """Return whether words that fit the grammar have a sign of rules text, and are not story."""
    cast = cursor.cast
    what = found.thing
    verb = found.verb
    first = cursor.tokens[start]
    is_placed = first.is_placed or cursor.peek(-1).is_placed
    is_bracketed = first.bracket > 0
    if what.noun == "item":
        return True
    if verb == "spoil":
        is_a_tag = what.noun == "tag" or (cast.has_tag(what.name) and not what.amount)
        return is_a_tag and bool(what.noun or what.style is not Kind.WORD or is_bracketed)
    is_the_foes = what.owner is not None and what.owner.role is not Role.HERO
    if what.owner and what.owner.role is Role.PRONOUN and cast.hero and cast.hero.tag(what.name):
        is_the_foes = False
    if what.mark or what.noun in ("status", "tag"):
        return True
    if what.amount and not what.amount.is_plain:
        return True
    if what.amount:
        is_a_name = is_placed or what.name[:1].isupper() or verb in RULE_VERBS
        ends_in_its_tier = what.span and cursor.text[what.span[0]] != str(what.amount.number)
        is_known = cast.is_track(what.name) or same_word(what.name, "harm")
        return is_known or bool(is_a_name and ends_in_its_tier)
    if what.style is Kind.EMPHASIS:
        is_a_remark = any(is_listed(word, "pronoun", "you") for word in words(what.name))
        is_placed = is_placed and not is_a_remark
        return verb in RULE_VERBS or (is_placed and (not verb or is_bracketed))
    if what.style is Kind.QUOTE:
        return verb in RULE_VERBS
    if verb in ("raise", "lower", "heal"):
        is_meant = is_bracketed or is_a_command or what.noun == "clock"
        return is_meant and cast.is_track(what.name)
    if verb not in TAKING_AWAY:
        return False
    if is_bracketed or (is_a_command and verb in ("scratch", "remove") and not is_the_foes):
        return True
    if verb == "scratch" and what.owner and what.owner.text.lower().endswith("hero"):
        return True
    if verb != "scratch" and cast.is_track(what.name):
        return cast.has_track(what.name) or not (what.has_article or what.owner)
    return cast.has_tag(what.name) and (verb == "lose" or not is_the_foes)
