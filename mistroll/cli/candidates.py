"""The completions that Tab offers for the word under the cursor, in shells and at the prompt."""

from collections.abc import Sequence
from itertools import takewhile

from mistroll.catalog import ALIASES, game_of
from mistroll.cli.console import Console
from mistroll.cli.parsing import Parser, command_after, names_after, split_flag, split_word
from mistroll.engine.command import WORDS, Command
from mistroll.engine.completion import Candidate, Completer
from mistroll.engine.declaration import Declaration, Field
from mistroll.errors import Refusal
from mistroll.features.journal import undoing
from mistroll.features.journal.amending import pieces, roll_of

# A completion with one of these endings is unfinished, so no space is added after it.
OPEN_ENDINGS = ("/", "-")

# Stands for the word under the cursor, so that the parser shows which field the word belongs to.
_CURSOR = "cursor\0"


def candidates(
    before: Sequence[str], word: str, after: Sequence[str], console: Console
) -> list[Candidate]:
    """Return the whole words that could replace `word`. After an error, return an empty list."""
    if before and before[0] == "help":
        before = before[1:]
    try:
        found = _line_candidates(list(before), word, after, console)
    except (Refusal, OSError):
        return []
    distinct: dict[str, Candidate] = {}
    for candidate in found:
        if candidate.word.isprintable():
            distinct.setdefault(candidate.word, candidate)
    return list(distinct.values())


def _line_candidates(
    before: list[str], word: str, after: Sequence[str], console: Console
) -> list[Candidate]:
    group = ""
    if before:
        group, words = split_word([*before, word])
        before = words[:-1]
    if not before:
        return _command_candidates(group, word)
    command = command_after(group, before[0])
    if command is None or ":" in before:
        return []
    return _Line(command, console).candidates(before[1:], word, after)


def _command_candidates(group: str, word: str) -> list[Candidate]:
    if word.startswith("-"):
        names = ["--help", "--version"]
    elif group:
        names = sorted(names_after(group))
    else:
        names = sorted([*names_after(group), *ALIASES])
    return [Candidate(name) for name in names if name.startswith(word)]


class _Line:
    """A command line that is still being typed. For `amend`, it starts as the latest roll."""

    def __init__(self, command: Declaration, console: Console) -> None:
        self.parser = Parser(command)
        self.transaction = command.transaction(console.context, "peek")
        self.given: dict[str, list[str]] = {}
        self.invoked: list[str] = []
        if command.path == "amend":
            self._adopt_latest_roll()

    def candidates(self, before: list[str], word: str, after: Sequence[str]) -> list[Candidate]:
        field = self._read_words([*before, _CURSOR, *after])
        if field and field.option.names:
            return self._value_candidates(field, word)
        flag, has_value, value = split_flag(word)
        if has_value and flag in self.parser.flags and not self.parser.is_word(word):
            found = self._value_candidates(self.parser.flags[flag], value)
            return [each._replace(word=f"{flag}={each.word}") for each in found]
        is_signed_name = word[1:2].isalpha() and WORDS.name in self.parser.command.fields
        is_flag = word.startswith("-") and not is_signed_name
        if field and not is_flag and (field.choices or field.option.complete):
            return self._value_candidates(field, word)
        return self._flag_candidates(word)

    def _read_words(self, words: list[str]) -> Field | None:
        """Record what the other words give, and return the field that the cursor is in."""
        fields = [*self.parser.command.arguments, *self.parser.flags.values()]
        at_cursor = None
        self.given.setdefault(WORDS.name, [])
        for name, values in self.parser.parse_unfinished(words).items():
            if _CURSOR in values:
                at_cursor = next(field for field in fields if field.name == name)
            if name == WORDS.name:
                values = list(takewhile(lambda value: value != _CURSOR, values))
            if typed := [value for value in values if value and value != _CURSOR]:
                self.given[name] = [*self.given.get(name, ()), *typed]
        return at_cursor

    def _value_candidates(self, field: Field, word: str) -> list[Candidate]:
        command = self.parser.command
        completer = _completer_of(command)(command, self.transaction, self.given, self.invoked)
        return completer.of(field, word)

    def _flag_candidates(self, word: str) -> list[Candidate]:
        helps = {name: each.option.help for name, each in self.parser.flags.items()}
        helps["--help"] = "Show help."
        long_names = [name for name in helps if name.startswith("--")]
        return [Candidate(name, helps[name]) for name in long_names if name.startswith(word)]

    def _adopt_latest_roll(self) -> None:
        line = undoing.latest(self.transaction)
        roll = roll_of(line)
        self.parser = Parser(roll.command, self.parser.flags)
        self.transaction.scope = roll.command.scope
        self.transaction.found |= line.record["call"]["found"]
        for name, value in roll.request.items():
            self.given[name] = value if isinstance(value, list) else [value]
        for piece in pieces(roll.request, roll):
            if piece.typed or not isinstance(roll.request[piece.field], list | str):
                self.invoked.append(piece.name)


def _completer_of(command: Declaration) -> type[Completer]:
    if isinstance(command, Command) and command.completer:
        return command.completer
    if command.system:
        return game_of(command.system).completer() or Completer
    return Completer
