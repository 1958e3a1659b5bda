"""Goes through a text once, and finds its statements, who they are about, and what is left over."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.cursor import LONGEST_NAME, Cursor
from mistroll.games.mist.reading.meaning import FOE, HERO, Setting
from mistroll.games.mist.reading.statements import BEARERS_VERBS, Statement, statement
from mistroll.games.mist.reading.tokens import Kind
from mistroll.games.mist.reading.vocabulary import TAKING_AWAY, is_listed, phrase_at
from mistroll.games.mist.reading.who import Role, Who, labelled_target, who

_JOINTS = ("but", ",", "and", "or", "and/or", "/")
_HEROES = (Role.HERO, Role.ALL)


class Mention(NamedTuple):
    """Someone whom the text speaks of."""

    at: int  # the token
    who: Who
    is_subject: bool


class Scan:
    """A text's statements in order, and whom the text mentions on the way."""

    def __init__(self, text: str, cast: Cast) -> None:
        self.cursor = Cursor(text, cast)
        self.statements: list[Statement] = []
        # For each statement, the place in `statements` of the first of its list.
        self.leaders: list[int] = []
        self.mentions: list[Mention] = []
        self.targets: list[Mention] = []  # whom a label names, as in `Target: all heroes`
        self._scan()
        self.has_you = any(is_listed(word, "you", "your") for word in self.cursor.words)
        self.has_you = self.has_you or any(each.who.role is Role.HERO for each in self.mentions)
        tokens = self.cursor.tokens
        words = self.cursor.words
        strangers = (n for n in range(len(words)) if phrase_at("stranger", words, n))
        self._first_stranger = next(strangers, len(words))
        self._full_stops = [n for n, token in enumerate(tokens) if token.word == "."]

    def _scan(self) -> None:
        cursor = self.cursor
        while cursor.at < len(cursor.tokens):
            start = cursor.at
            if cursor.ends_clause():
                cursor.next()
                continue
            if target := labelled_target(cursor):
                self.targets.append(Mention(start, target, is_subject=False))
                continue
            is_joined = self._is_joined(start)
            listed_verb = self.statements[self.leaders[-1]].verb if is_joined else ""
            found = statement(cursor, listed_verb)
            if found:
                goes_on = is_joined and not (found.verb or found.subject)
                self.leaders.append(self.leaders[-1] if goes_on else len(self.statements))
                self.statements.append(found)
                if found.subject:
                    self.mentions.append(Mention(start, found.subject, is_subject=True))
            elif someone := who(cursor):
                is_subject = cursor.starts_clause(start) and cursor.peek().word != "'s"
                self.mentions.append(Mention(start, someone, is_subject))
            else:
                cursor.next()

    def _is_joined(self, at: int) -> bool:
        """Return whether only "and", "or" or commas come between the last statement and a token."""
        if not self.statements:
            return False
        end = self.statements[-1].end
        return 0 < at - end < 3 and all(word in _JOINTS for word in self.cursor.words[end:at])

    def story(self) -> Iterator[range]:
        """Yield each run of tokens that no statement has used."""
        edges = [edge for each in self.statements for edge in (each.start, each.end)]
        edges = [0, *edges, len(self.cursor.tokens)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            yield range(start, end)

    def may_name_the_cast(self) -> bool:
        """Return whether the story could name a sheet or a hero's status that is not known yet."""
        cursor = self.cursor
        for at in (at for run in self.story() for at in run):
            token = cursor.tokens[at]
            is_a_name = token.kind is Kind.WORD and token.text.istitle() and len(token.text) > 1
            if is_a_name and token.word not in cursor.name_words and not cursor.starts_clause(at):
                return True
            if cursor.cast.rules.side_of("", token.word):
                return True
        return any(each.who.role is Role.SHEET and each.at == 0 for each in self.mentions)

    def settled(self) -> list[tuple[Statement, Setting]]:
        """Return each statement with the verb of its list, and what is known of its bearer."""
        found: list[tuple[Statement, Setting]] = []
        for place, each in enumerate(self.statements):
            setting = self._setting(each)
            if self.leaders[place] != place:
                each, setting = self._continued(each, setting, *found[-1])
            found.append((each, setting))
        for place in range(len(found) - 1, 0, -1):
            if self.leaders[place] != place and not found[place - 1][1].bearer:
                found[place - 1] = (found[place - 1][0], self._shared_back(found, place))
        return found

    def _continued(
        self, each: Statement, setting: Setting, previous: Statement, before: Setting
    ) -> tuple[Statement, Setting]:
        """Give the next thing of a list the verb and the bearer of the one before it."""
        amount = each.thing.amount
        verb = previous.verb
        if verb == "summon":
            return each, setting
        if amount and (verb in TAKING_AWAY or verb == "raise") and not amount.is_change:
            is_alike = previous.thing.amount and not previous.thing.amount.is_change
            cast = self.cursor.cast
            sides = {cast.rules.side_of("", one.thing.name) for one in (each, previous)}
            if not is_alike or len(sides) > 1:
                return each, setting  # In `remove focused and dazed-2`, dazed is given.
        if amount and amount.is_signed:
            verb = ""
        is_said_after = previous.whom and not self._names_bearer_first(previous)
        if not (setting.bearer or is_said_after) and before.bearer:
            is_a_turn = self.cursor.cast.rules.side_of("", previous.thing.name) is not False
            setting = before._replace(is_inferred=True, has_you=is_a_turn)
        return each._replace(verb=verb), setting

    def _names_bearer_first(self, each: Statement) -> bool:
        assert each.whom
        written = self.cursor.written(each.start, each.end)
        return written.find(each.whom.text) < written.find(each.thing.name)

    def _shared_back(self, found: list[tuple[Statement, Setting]], place: int) -> Setting:
        """Return the setting of the thing before the last in `a-1 and b-1 to everyone`."""
        last, setting = found[place]
        earlier, own = found[place - 1]
        bearer = setting.bearer
        is_said_first = last.whom and self._names_bearer_first(last)
        if bearer is None or is_said_first or last.thing.owner or last.verb != earlier.verb:
            return own
        is_a_comma = (
            self.cursor.words[earlier.end : last.start] == [","] and not setting.is_inferred
        )
        if is_a_comma and bearer.role is not Role.ALL:
            return own
        if is_a_comma:
            return own._replace(bearer=Who(Role.UNCLEAR, bearer.text))
        return own._replace(bearer=bearer, is_inferred=True, has_you=True)

    def _setting(self, each: Statement) -> Setting:
        stated = each.whom or each.thing.owner
        if each.thing.owner and each.thing.owner.role in (Role.PRONOUN, Role.FOE) and each.subject:
            stated = each.whom or (each.subject if each.verb in BEARERS_VERBS else stated)
        if not (stated or each.subject) and self.targets:
            target = self.targets[0].who
            if len(self.targets) > 1:
                target = Who(Role.UNCLEAR, self.targets[-1].who.text)
            return Setting(target, is_inferred=True)
        if not stated and each.verb in BEARERS_VERBS:
            stated = each.subject
            if stated is None:
                implied = self._implied_subject(each)
                return Setting(implied, is_inferred=True, has_you=self.has_you)
        if stated is None:
            return Setting(rival=self._rival(each), has_you=self.has_you)
        if stated.role is Role.PRONOUN:
            is_inferred = stated.text.lower() != "it"
            return Setting(self._antecedent(each, stated), is_inferred, has_you=self.has_you)
        return Setting(stated, has_you=self.has_you)

    def _implied_subject(self, each: Statement) -> Who | None:
        """Return who does a verb that has no subject of its own, or None for a plain command."""
        cursor = self.cursor
        clause = self._clause_start(each.start)
        words_before = cursor.words[clause : each.start]
        is_dependent = each.form == "ing" or words_before[-1:] == ["to"]
        if words_before and not is_dependent:
            if all(is_listed(word, "label", "article") for word in words_before):
                return None
            return Who(Role.UNCLEAR, cursor.written(clause, each.start))
        sentence = self._sentence_start(each.start)
        subjects = [one for one in self._mentions(sentence, each.start) if one.is_subject]
        subject = subjects[-1].who if subjects else None
        if subject and subject.role is Role.PRONOUN:
            subject = self._antecedent(each, subject)
        if each.form == "base":
            is_same_sentence = cursor.words[each.start - 1 : each.start] in (["and"], ["or"], [","])
            if subject and subject.role in _HEROES and is_same_sentence:
                return subject
            is_good = cursor.cast.rules.side_of(each.thing.sign, each.thing.name)
            # A stat block's `gain` may be said to the foe, and a Narrator's to the hero.
            is_gained = cursor.words[each.start] == "gain" and each.start > 0
            is_anyones = is_gained and is_good is None and not self.has_you
            if is_anyones or (is_good and each.verb in ("get", "be") and self.has_you):
                return Who(Role.UNCLEAR, members=[cursor.cast.foe])
            return None
        if subject and (each.form == "ing" or subject.text.lower() != "you"):
            return subject
        opening = cursor.words[max(sentence, each.start - 4 * LONGEST_NAME) : each.start + 1]
        after_colons = [word for before, word in pairwise(opening) if before == ":"]
        starts_with_a_verb = any(word.endswith("s") for word in (opening[0], *after_colons[-1:]))
        if not subject and (starts_with_a_verb or self._is_foes_own(each)):
            return FOE  # `Roars and gains alert-2` leaves the foe out, as a stat block does.
        return Who(Role.UNCLEAR, members=[cursor.cast.foe])

    def _antecedent(self, each: Statement, pronoun: Who) -> Who:
        """Return whom a pronoun stands for, if the text before it leaves only one."""
        cast = self.cursor.cast
        word = pronoun.text.lower()
        earlier = [one.who for one in self._mentions(0, each.start)]
        named = [one for one in earlier if one.role is Role.SHEET or one.members]
        heroes = [
            one for one in earlier if one.role in _HEROES and not is_listed(one.text.lower(), "you")
        ]
        unclear = pronoun._replace(role=Role.UNCLEAR, members=[cast.foe])
        if word == "who":
            return self._just_before(each) or unclear
        if word in ("they", "them", "their"):
            if heroes and not named:
                return heroes[-1]
            if named or self._first_stranger < each.start:
                return unclear
            if self._harms(each) or (word == "them" and not self._is_foes_own(each)):
                return HERO
            return FOE if word == "they" and self._is_foes_own(each) else unclear
        people = [one for one in named if all(member.is_hero for member in one.members)]
        is_lowered = each.thing.amount is not None and each.thing.amount.number < 0
        if word != "it" and len({one.text for one in named}) == 1 and named != people:
            bears_it = any(member.status(each.thing.name) for member in named[0].members)
            is_the_loser = bears_it and not cast.foe.status(each.thing.name)
            is_the_object = pronoun == each.whom and not (heroes or self._harms(each))
            return named[0] if is_the_loser or is_the_object else unclear
        if word != "it" and self._harms(each) and not is_lowered:
            victims = {one.role: one for one in (*heroes, *people)}
            is_one = len(victims) == 1 and len({one.text for one in people}) < 2
            return victims.popitem()[1] if is_one and named == people else unclear
        if named != people or (people and word != "it" and not self._is_foes_own(each)):
            return unclear
        if self._is_foes_own(each):
            return FOE
        if word == "it" and self.cursor.tokens[each.start].is_placed:
            return FOE
        if word in ("it", "he", "she") and self._opens_with_foe(word):
            return FOE
        return unclear

    def _opens_with_foe(self, pronoun: str) -> bool:
        """Return whether the first subject is the foe or that pronoun, and nobody else is about."""
        first = next((one.who for one in self.mentions if one.is_subject), None)
        words = set(self.cursor.words)
        has_another = pronoun != "it" and bool({"him", "her"} & words)
        is_the_foe = first is not None and (first.role is Role.FOE or first.text.lower() == pronoun)
        return is_the_foe and self.mentions[0].at < LONGEST_NAME and not has_another

    def _just_before(self, each: Statement) -> Who | None:
        """Return who is named right before the `who` of a statement."""
        cursor = self.cursor
        for one in self._mentions(0, each.start)[-1:]:
            between = cursor.written(one.at, each.start).removesuffix(",")
            if between == one.who.text and one.who.role is not Role.PRONOUN:
                return one.who
        return None

    def _harms(self, each: Statement) -> bool:
        side = self.cursor.cast.rules.side_of(each.thing.sign, each.thing.name)
        if each.verb in TAKING_AWAY or (each.thing.amount and each.thing.amount.number < 0):
            hero = self.cursor.cast.hero
            return bool(hero and (hero.status(each.thing.name) or hero.tag(each.thing.name)))
        return side is False

    def _is_foes_own(self, each: Statement) -> bool:
        """Return whether a statement is about what the foe has, or would help its bearer."""
        cast = self.cursor.cast
        name = each.thing.name
        side = cast.rules.side_of(each.thing.sign, name)
        if cast.foe.has_clock(name):
            return True
        if each.verb in TAKING_AWAY or (each.thing.owner and cast.foe.status(name)):
            return bool(cast.foe.status(name) or cast.foe.tag(name)) or cast.hero is None
        is_gained = not {"gain", "gains"}.isdisjoint(self.cursor.words[each.start : each.end])
        return bool(side) or (side is None and is_gained)

    def _rival(self, each: Statement) -> Who | None:
        """Return whom the story is about, if it is not the hero. Braces overrule the story."""
        if each.thing.mark and "{" in self.cursor.written(each.start, each.end):
            return None
        if self._first_stranger < each.start:
            return Who(Role.UNCLEAR)
        for one in self._mentions(0, each.start):
            is_a_companion = any(member.is_hero for member in one.who.members)
            is_emphatic = one.at == 2 and self.cursor.words[0] == "the"  # `the forest itself`
            is_reflexive = is_listed(one.who.text.lower(), "self") and not is_emphatic
            if self._changes_itself(one):
                return FOE
            is_someone_else = one.who.role is Role.ALL or one.who.members or is_reflexive
            if is_a_companion or (is_someone_else and not self.has_you):
                return one.who
        return None

    def _changes_itself(self, one: Mention) -> bool:
        """Return whether the story is only that the foe changes, as in `the ogre gets mad`."""
        is_the_foe = one.who.role is Role.FOE or one.who.text.lower() in ("it", "he")
        verb = phrase_at("to turn", self.cursor.words, one.at + len(one.who.text.split()))
        is_alone = not self.has_you and len(self.mentions) == 1
        return is_the_foe and one.is_subject and is_alone and verb is not None

    def _mentions(self, start: int, end: int) -> list[Mention]:
        """Return the last few mentions in a range of tokens."""
        first = bisect_left(self.mentions, start, key=lambda each: each.at)
        last = bisect_left(self.mentions, end, key=lambda each: each.at)
        return self.mentions[max(first, last - LONGEST_NAME) : last]

    def _clause_start(self, at: int) -> int:
        start = at
        while not self.cursor.starts_clause(start) and at - start < LONGEST_NAME:
            start -= 1
        return start

    def _sentence_start(self, at: int) -> int:
        """Return the first token of a sentence. What is in brackets after it is part of it."""
        count = bisect_right(self._full_stops, at)
        stops = self._full_stops[max(0, count - 2) : count]
        if stops and self.cursor.words[stops[-1] + 1 : stops[-1] + 2] == ["("]:
            stops.pop()
        return stops[-1] + 1 if stops else 0
