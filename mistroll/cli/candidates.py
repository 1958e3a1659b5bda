"""The completions that Tab offers for the word under the cursor, in shells and at the prompt."""

from collections.abc import Sequence

from mistroll.catalog import ALIASES, game_of
from mistroll.cli.console import Console
from mistroll.cli.parsing import Parser, command_after, names_after, split_flag, split_word
from mistroll.engine.command import Command
from mistroll.engine.completion import Candidate, Completer
from mistroll.engine.declaration import Declaration, Field
from mistroll.errors import Refusal
from mistroll.features.journal import undoing
from mistroll.features.journal.amending import pieces, roll_of

# A completion with one of these endings is unfinished, so no space is added after it.
OPEN_ENDINGS = ("/", "-")


def candidates(
    before: Sequence[str], word: str, after: Sequence[str], console: Console
) -> list[Candidate]:
    """Return the whole words that could replace `word`. After an error, return an empty list."""
    words = list(before[1:] if before and before[0] == "help" else before)
    try:
        found = _for_line(words, word, after, console)
    except (Refusal, OSError):
        return []
    firsts = {each.word: each for each in reversed(found)}
    return [firsts[each] for each in dict.fromkeys(c.word for c in found) if each.isprintable()]


def _for_line(
    before: list[str], word: str, after: Sequence[str], console: Console
) -> list[Candidate]:
    prefix, (*before, _) = split_word([*before, word]) if before else ("", [word])
    if not before:
        names = [*names_after(prefix), *(() if prefix else ALIASES)]
        offered = ["--help", "--version"] if word.startswith("-") else sorted(names)
        return [Candidate(name) for name in offered if name.startswith(word)]
    command = command_after(prefix, before[0])
    if command is None or ":" in before:
        return []
    line = _PartialLine(command, console)
    pending, place = line.read(before[1:])
    words = list(line.given.get("words", ()))
    line.read([*([pending.label] if pending else []), "", *after])
    flag, joined, value = split_flag(word)
    completer = _completer_of(line.command)
    values: Completer = completer(
        line.command, line.transaction, line.given | {"words": words}, line.invoked
    )
    if not pending and joined and flag in line.flags and not Parser(line.command).is_word(word):
        return [c._replace(word=f"{flag}={c.word}") for c in values.of(line.flags[flag], value)]
    is_flag = word.startswith("-") and not (word[1:2].isalpha() and "words" in line.command.fields)
    field = pending or (None if is_flag else line.argument(place))
    if field and (pending or field.choices or field.option.complete):
        return values.of(field, word)
    helps = {name: each.option.help for name, each in line.flags.items()} | {"--help": "Show help."}
    return [
        Candidate(name, helps[name]) for name in helps if name.startswith(word) and name[1] == "-"
    ]


def _completer_of(command: Declaration) -> type[Completer]:
    if isinstance(command, Command) and command.completer:
        return command.completer
    if command.system:
        return game_of(command.system).completer() or Completer
    return Completer


class _PartialLine:
    """A command line that is still being typed, and may have mistakes."""

    def __init__(self, command: Declaration, console: Console) -> None:
        self.command = command
        self.transaction = command.transaction(console.context, "peek")
        self.flags = dict(command.flags)
        self.given: dict[str, list[str]] = {}
        self.invoked: list[str] = []
        self._positionals = 0
        if command.path == "amend":
            self._adopt_latest_roll()

    def argument(self, place: int) -> Field | None:
        fields = self.command.arguments
        if place < len(fields):
            return fields[place]
        return next((each for each in fields if each.repeats or each.option.joined), None)

    def read(self, args: Sequence[str]) -> tuple[Field | None, int]:
        """Record `args`. Return any flag that lacks its value, and the count of positionals."""
        pending = None
        for arg in args:
            name, joined, value = split_flag(arg)
            is_word = not arg.startswith("-") or (
                name not in self.flags and Parser(self.command).is_word(arg)
            )
            if pending or is_word:
                field = pending or self.argument(self._positionals)
                value = arg
                self._positionals += not pending
                pending = None
            else:
                field = self.flags.get(name)
                pending = field if field and field.type is not bool and not joined else None
            if field and value:
                self.given.setdefault(field.name, []).append(value)
        return pending, self._positionals

    def _adopt_latest_roll(self) -> None:
        line = undoing.latest(self.transaction)
        roll = roll_of(line)
        self.command = roll.command
        self.transaction.scope = roll.command.scope
        self.flags = self.command.flags | self.flags
        self.given = {k: v if isinstance(v, list) else [v] for k, v in roll.request.items()}
        self.transaction.found |= line.record["call"]["found"]
        self.invoked = [
            piece.name
            for piece in pieces(roll.request, roll)
            if piece.typed or not isinstance(roll.request[piece.field], list | str)
        ]
