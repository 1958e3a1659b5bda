"""A place among the tokens of a text, which the parsers move forward."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.tokens import Kind, Token, tokens_of
from mistroll.games.mist.reading.vocabulary import Phrase, is_listed, lists_starting_with, phrase_at
from mistroll.names import tidy, words

LONGEST_NAME = 6  # in words

P = ParamSpec("P")
T = TypeVar("T")


class Cursor:
    """`word` and `phrase` move past what they find. The methods that ask a question stay."""

    def __init__(self, text: str, cast: Cast) -> None:
        self.text = text
        self.cast = cast
        self.tokens = tokens_of(text)
        self.words = [token.word for token in self.tokens]
        # For each token and the end, the lists in which a phrase could start there.
        self.lists = [*map(lists_starting_with, self.words), frozenset[str]()]
        names = (name for member in cast.members for name in (member.name, member.handle))
        self.name_words = {word for name in names for word in words(name)}
        self.at = 0

    def peek(self, ahead: int = 0) -> Token:
        """Return a token. Past the end of the text, there are only full stops."""
        if self.at + ahead < len(self.tokens):
            return self.tokens[self.at + ahead]
        return Token(Kind.BREAK, ".", "", len(self.text), len(self.text))

    def next(self) -> Token:
        token = self.peek()
        self.at += 1
        return token

    def word(self, *choices: str) -> str:
        """Move past the next word or break if it is one of the choices, and return it or ""."""
        if self.at < len(self.words) and self.words[self.at] in choices:
            return self.next().word
        return ""

    def phrase(self, *lists: str) -> Phrase | None:
        """Move past the next phrase if it is in one of the lists, and return it."""
        phrase = self._phrase_here(lists)
        if phrase:
            self.at += len(phrase.words)
        return phrase

    def _phrase_here(self, lists: tuple[str, ...]) -> Phrase | None:
        if self.at >= len(self.words) or self.lists[self.at].isdisjoint(lists):
            return None
        phrases = (phrase_at(name, self.words, self.at) for name in lists)
        return next(filter(None, phrases), None)

    def skip(self, *lists: str) -> None:
        """Move past a few phrases of the lists."""
        for _ in range(3):
            if not self.phrase(*lists):
                return

    def is_before(self, *lists: str) -> bool:
        return self._phrase_here(lists) is not None

    def has_ahead(self, lists: Iterable[str], length: int) -> bool:
        """Return whether a phrase of the lists could start among the next tokens."""
        return any(not each.isdisjoint(lists) for each in self.lists[self.at : self.at + length])

    def is_after(self, *lists: str) -> bool:
        return self.at > 0 and is_listed(self.words[self.at - 1], *lists)

    def finds(self, parse: Callable[["Cursor"], T | None]) -> T | None:
        """Return what a parser would find here."""
        start = self.at
        found = parse(self)
        self.at = start
        return found

    def starts_clause(self, at: int) -> bool:
        if at == 0 or self.tokens[at - 1].kind is Kind.BREAK:
            return True
        return is_listed(self.words[at - 1], "conjunction")

    def ends_clause(self) -> bool:
        return self.peek().kind is Kind.BREAK

    def ends_rules(self) -> bool:
        """Return whether the clause ends, or goes on as story: `hurt-2 as the wall falls`."""
        if self.ends_clause() or self.peek().word.endswith(("ing", "ly")):
            return True
        return self.is_before("conjunction", "condition", "preposition", "filler", "repetition")

    def count(self, is_wanted: Callable[[Token], bool]) -> int:
        """Count the wanted tokens from here, up to the length of the longest name."""
        length = 0
        while length < LONGEST_NAME and is_wanted(self.peek(length)):
            length += 1
        return length

    def count_words(self) -> int:
        return self.count(lambda token: token.kind is Kind.WORD)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return the characters of the text that a range of tokens covers."""
        return self.tokens[start].start, self.tokens[min(end, len(self.tokens)) - 1].end

    def written(self, start: int, end: int | None = None) -> str:
        """Return the text of the tokens from `start`, up to `end` or else up to here."""
        end = self.at if end is None else end
        if end <= start:
            return ""
        first, last = self.span(start, end)
        return tidy(self.text[first:last])


def attempt(
    parse: Callable[Concatenate[Cursor, P], T | None],
) -> Callable[Concatenate[Cursor, P], T | None]:
    """Make a parser leave the cursor where it was when it returns None."""

    @wraps(parse)
    def attempted(cursor: Cursor, /, *args: P.args, **kwargs: P.kwargs) -> T | None:
        start = cursor.at
        found = parse(cursor, *args, **kwargs)
        if found is None:
            cursor.at = start
        return found

    return attempted
