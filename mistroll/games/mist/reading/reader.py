"""Reads a Consequence: its choices, their Effects, and the words that were not understood."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from mistroll.caching import cached_property
from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.leftovers import is_hedged, unread_clauses, whole_clause
from mistroll.games.mist.reading.meaning import Effect, effect_of, is_a_mention
from mistroll.games.mist.reading.scanning import Scan
from mistroll.games.mist.reading.statements import Statement
from mistroll.games.mist.reading.tokens import Kind
from mistroll.games.mist.reading.vocabulary import is_listed, phrase_at
from mistroll.games.mist.reading.who import Role
from mistroll.names import fold, words

# Each choice repeats the text around it, so more than this many are one question instead.
MOST_CHOICES = 12


class Reading(NamedTuple):
    """What one choice of a Consequence does. With nothing but its text, it is story only."""

    markup: str  # the choice as it was written
    effects: Sequence[Effect] = ()
    unread: Sequence[str] = ()  # the rules text that was not understood
    options: Sequence[Sequence[Effect]] = ()  # the Effects between which a condition chooses
    may_name_the_cast: bool = False  # whether a larger cast could find rules text in its story

    @property
    def asks(self) -> bool:
        return bool(self.unread or self.options) or any(map(is_open, self.effects))


def is_open(effect: Effect) -> bool:
    """Return whether an Effect lacks its bearer, its name or its tier."""
    return effect.bearer.role is Role.UNCLEAR or not effect.name or effect.lacks_tier


def read_consequence(text: str, cast: Cast) -> list[Reading]:
    """Return a reading for each choice that the text offers. Most texts have one.

    Choices are taken by number, so how many there are depends only on the text and the foe's name.
    """
    if cast == Cast.named(cast.foe.name):
        return read_by_name(text, cast.foe.name)
    whole = _Text(text, cast)
    readings = whole.readings()
    if whole.choosing_word is None and not {"or", "/"}.intersection(whole.words):
        return readings
    numbered = read_by_name(text, cast.foe.name)
    if len(numbered) == len(readings):
        return readings
    options = [each.effects for each in readings]
    unread = list(dict.fromkeys(clause for each in readings for clause in each.unread))
    return [Reading(each.markup, (), unread, options) for each in numbered]


def read_by_name(text: str, foe: str) -> list[Reading]:
    """Return the readings of a Consequence when only the name of its foe is at hand."""
    is_named = not set(words(foe)).isdisjoint(words(text))
    return _read_by_name(text, foe if is_named else "")


@lru_cache(maxsize=4096)  # An import reads each text several times.
def _read_by_name(text: str, foe: str) -> list[Reading]:
    return _Text(text, Cast.named(foe)).readings()


class _Part(NamedTuple):
    statement: Statement
    effect: Effect


class _Text:
    """Groups the Effects of a text by the words between them."""

    def __init__(self, text: str, cast: Cast) -> None:
        scan = Scan(text, cast)
        self.text = text
        self.cursor = scan.cursor
        self.words = scan.cursor.words
        self.may_name_the_cast = scan.may_name_the_cast()
        self.parts: list[_Part] = []
        self.unread = list(unread_clauses(scan))
        for statement, setting in scan.settled():
            if is_a_mention(statement, cast):
                continue
            effect = effect_of(statement, setting, cast)
            if effect is None or is_hedged(self.cursor, statement):
                self.unread.append(whole_clause(self.cursor, statement))
            elif self._runs_on(statement):
                with_the_rest = statement._replace(end=statement.end + 1)
                self.unread.append(whole_clause(self.cursor, with_the_rest))
            else:
                self.parts.append(_Part(statement, effect))
        # The tokens between each Effect and the next.
        self.gaps = [range(a.statement.end, b.statement.start) for a, b in pairwise(self.parts)]

    def _runs_on(self, statement: Statement) -> bool:
        """Return whether a tag with no marks may have more to its name: `tag: cold and wet`."""
        thing = statement.thing
        cursor = self.cursor
        cursor.at = statement.end
        if thing.style is not Kind.WORD or thing.noun != "tag" or statement.verb == "scratch":
            return False
        if not (cursor.written(statement.start).endswith(thing.name) and cursor.word("and")):
            return False
        length = cursor.count_words()
        return length in (1, 2) and cursor.peek(length).kind is Kind.BREAK

    def readings(self) -> list[Reading]:
        cuts = self._cuts()
        if condition := self._first_condition():
            return [self._conditional(condition, cuts)]
        if not cuts:
            return [self._one_choice()]
        first, last = self._extent(cuts)
        if len(cuts) >= MOST_CHOICES or any(not first <= gap < last for gap in cuts):
            return [self._reading(self.text, [], options=self._groups(self.parts, cuts, 0))]
        return self._choices(cuts, first, last)

    def _one_choice(self) -> Reading:
        """Return all of the Effects, unless "or" offers something else that is not an Effect."""
        if self.parts:
            before = self.words[: self.parts[0].statement.start][-1:]
            after = self.words[self.parts[-1].statement.end :][:2]
            is_exact = all(part.statement.thing.mark for part in self.parts)
            if after[:1] == ["or"] or after == [",", "or"] or (before == ["or"] and not is_exact):
                return self._reading(self.text, [], options=[self.parts, []])
        return self._reading(self.text, self.parts)

    def _cuts(self) -> dict[int, int]:
        """Return the token that parts two choices, for each gap that has one."""
        cuts = {}
        is_a_list = False
        listing_from = self.choosing_word
        for place in reversed(range(len(self.gaps))):  # A list's "or" comes after its commas.
            gap = self.gaps[place]
            joints = [at for at in gap if self.words[at] == "or"]
            if not joints and [self.words[at] for at in gap] == ["/"]:
                joints = [gap.start]
            is_listed_choice = listing_from is not None and listing_from < gap.start
            stops = {"and", "."} if is_listed_choice else {"and", ".", ";"}
            goes_on = stops.isdisjoint(self.words[at] for at in gap)
            if not joints and goes_on and (is_a_list or is_listed_choice):
                joints = [at for at in gap if self.words[at] in (",", ";", "/")]
            if joints:
                cuts[place] = joints[-1]
            is_a_list = bool(joints)
        return dict(sorted(cuts.items()))

    @cached_property
    def choosing_word(self) -> int | None:
        """The place of the words that announce a list of choices, as `choose one:` does."""
        for at, word in enumerate(self.words):
            if is_listed(word, "choose") and word != "either" and ":" in self.words[at : at + 5]:
                return at
        return None

    def _extent(self, cuts: dict[int, int]) -> tuple[int, int]:
        """Return the first and last of the parts that the choices hold. The others are shared."""
        tokens = self.cursor.tokens
        first, joint = next(iter(cuts.items()))
        last = first + 1
        bracket = tokens[joint].bracket
        is_edge = partial(self._is_an_edge, bracket=bracket, is_of_sentences=self._opens(joint))
        while first > 0 and not is_edge(first - 1):
            first -= 1
        while last < len(self.gaps):
            goes_on = tokens[cuts[last]].bracket == bracket if last in cuts else not is_edge(last)
            if not goes_on:
                break
            last += 1
        return first, last

    def _opens(self, at: int) -> bool:
        """Return whether a token opens a sentence."""
        return self.words[at - 1] in (".", ";")

    def _is_an_edge(self, gap: int, *, bracket: int, is_of_sentences: bool) -> bool:
        """Return whether the choices end between two Effects."""
        between = self.gaps[gap]
        said = self.words[between.start : between.stop + 1]
        if any(is_listed(word, "choose") and word != "option" for word in said):
            return True
        if bracket:
            return any(self.cursor.tokens[at].bracket != bracket for at in between) or ";" in said
        return not is_of_sentences and ("." in said or ";" in said)

    def _choices(self, cuts: dict[int, int], first: int, last: int) -> list[Reading]:
        tokens = self.cursor.tokens
        shared = [*self.parts[:first], *self.parts[last + 1 :]]
        groups = self._groups(self.parts[first : last + 1], cuts, first)
        bracket = tokens[next(iter(cuts.values()))].bracket
        start = 0
        end = len(self.text)
        if bracket:
            inside = [token for token in tokens if token.bracket == bracket]
            start = inside[0].start
            end = inside[-1].end
        if shared and first > 0:
            start = max(start, tokens[self.parts[first].statement.start].start)
        if shared and last + 1 < len(self.parts):
            end = min(end, tokens[self.parts[last].statement.end - 1].end)
        edges = [start]
        for cut in cuts.values():
            edges += [tokens[cut].start, tokens[cut].end]
        edges.append(end)
        readings = []
        for place, group in enumerate(groups):
            piece = self.text[edges[2 * place] : edges[2 * place + 1]].strip().removesuffix(",")
            markup = self.text[:start] + piece + self.text[end:]
            if place and not (bracket or shared):
                markup = f"or {piece}"
            readings.append(self._reading(markup, sorted([*shared, *group], key=_place)))
        return readings

    def _groups(self, parts: list[_Part], cuts: dict[int, int], offset: int) -> list[list[_Part]]:
        """Split parts at the cuts. `offset` is the place of the first among all parts."""
        groups: list[list[_Part]] = [[] for _ in range(len(cuts) + 1)]
        places = list(cuts)
        for place, part in enumerate(parts, offset):
            groups[bisect_right(places, place - 1)].append(part)
        return groups

    def _first_condition(self) -> int | None:
        """Return how many Effects come before a condition that chooses among them, if one does."""
        if len(self.parts) < 2:
            return None
        ending = range(self.parts[-1].statement.end, len(self.words))
        labels = 0
        for place, gap in enumerate([range(self.parts[0].statement.start), *self.gaps, ending]):
            labels += self._ends_in_a_label(gap)
            has_condition = any(phrase_at("condition", self.words, at) for at in gap)
            is_either_or_both = any(self.words[at] == "and/or" for at in gap)
            if place and (has_condition or is_either_or_both or labels > 1):
                return min(place, len(self.parts) - 1)
        return None

    def _ends_in_a_label(self, gap: range) -> bool:
        """Return whether story leads to an Effect by a colon, as in `on horseback: thrown-2`."""
        ends_in_a_colon = len(gap) > 1 and self.cursor.tokens[gap.stop - 1].text == ":"
        if not ends_in_a_colon or self.choosing_word is not None:
            return False
        said = self.words[gap.start : gap.stop][-4:]
        is_plain = any(is_listed(word, "choose", "filler", "label") for word in said)
        return self.cursor.tokens[gap.stop - 2].kind is not Kind.BREAK and not is_plain

    def _conditional(self, count: int, cuts: dict[int, int]) -> Reading:
        """Return a question whose options are what a condition could come to."""
        if cuts:
            return self._reading(self.text, [], options=self._groups(self.parts, cuts, 0))
        before = self.parts[:count]
        after = self.parts[count:]
        return self._reading(self.text, [], options=[before, after, self.parts])

    def _reading(
        self, markup: str, parts: Sequence[_Part], options: Sequence[Sequence[_Part]] = ()
    ) -> Reading:
        clauses = sorted(self.unread, key=lambda clause: clause.start)
        unread = [self.cursor.written(clause.start, clause.stop) for clause in clauses]
        effects = [_effects(option) for option in options]
        return Reading(
            markup, _effects(parts), list(dict.fromkeys(unread)), effects, self.may_name_the_cast
        )


def _place(part: _Part) -> int:
    return part.statement.start


def _effects(parts: Sequence[_Part]) -> list[Effect]:
    """Return the parts' Effects. A loss that the story tells and the rules repeat counts once."""
    effects: dict[object, Effect] = {}
    for statement, effect in parts:
        key: object = statement.start
        if effect.verb in ("scratch", "remove", "add") and effect.name and not effect.is_exact:
            bearer = effect.bearer
            key = (effect.verb, fold(effect.name), bearer.role, *(m.handle for m in bearer.members))
        effects[key] = effect
    return list(effects.values())
