"""Parses the words of a command with typer, from the command's declaration."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import Any, Literal, get_args

from mistroll.catalog import ALIASES, MODULES
from mistroll.engine.declaration import Declaration, Field
from mistroll.engine.registry import declaration_at, subcommands
from mistroll.errors import UsageError
from mistroll.model.requests import Request
from mistroll.names import DASHES, near_misses
from mistroll.phrases import listed
from mistroll.storage.system import shell_word

HELP_FLAGS = ("-h", "--help")
COMMON_FLAGS = ("--dice", "--odds", "--take", "--on", "--reduce", "--set")


class RowValue(str):
    """A word with text from a row of a batch. It is always a value, whatever it looks like."""


class WholeRowValue(RowValue):
    """A word that is exactly one cell. As a flag's value, it may give no value or several."""


class Parser:
    def __init__(self, command: Declaration) -> None:
        self.command = command
        self.path = command.path
        self.flags = command.flags

    def parse(self, args: Sequence[str], colon: bool = False) -> Request:
        """Return the fields that were typed. With `colon`, a lone colon starts the description."""
        is_described = colon and "description" in self.command.signature.fields
        request = self._fields_and_description(args, is_described or self.command.takes_colon)
        for field in self.command.arguments:
            if field.option.joined:
                request[field.name] = " ".join(filter(None, request.pop(field.name, ()))) or None
        return request

    def _fields_and_description(self, args: Sequence[str], colon: bool) -> Request:
        typed = _as_typed(args)
        for arg in filterfalse(str.isascii, _before_double_dash(typed)):
            self._check_dash(arg)
        if not (colon and ":" in typed):
            return self._fields(args)
        at = typed.index(":")
        request = self._fields(args[:at])
        prose = args[at + 1 :]
        for word in typed[at + 1 :]:
            if word.startswith("--") and split_flag(word)[0] in self.flags:
                raise UsageError(
                    f"{word} comes after the ':', where all is description. Put it before."
                )
        if prose and "description" in request:
            raise UsageError(
                f"'{request['description']}' comes before the ':'. A tag needs its --tag."
            )
        return request | ({"description": " ".join(prose)} if prose else {})

    def _fields(self, args: Sequence[str]) -> dict[str, Any]:
        """Parse words with typer, declaring only the typed flags, since each flag costs time."""
        import typer

        typed: dict[Field, None] = {}
        words = list(self._checked_words(args, typed))
        try:
            parser = _parser((*self.command.arguments, *typed))
            parsed = parser.make_context("mistroll", words, allow_extra_args=True)
        except typer.TyperException as error:
            raise UsageError(f"{error.format_message()} {self._see_help}") from None
        if parsed.args:
            raise UsageError(
                f"{self.path} has no place for {listed(parsed.args)}. A flag or an argument takes "
                f"one word, so a value with spaces needs quotes. {self._see_help}"
            )
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in parsed.params.items()
            if value not in (None, ())
        }

    def help(self) -> str:
        import typer

        epilog = "\n  ".join(["\b\nFor example:", *self.command.examples])
        fields = sorted(self.command.fields.values(), key=lambda each: not self._is_common(each))
        described = _typer_command(fields, help=self.command.description, epilog=epilog)
        name = f"mistroll {self.path}"
        context = typer.Context(described, info_name=name, help_option_names=list(HELP_FLAGS))
        return str(context.get_help())

    def _is_common(self, field: Field) -> bool:
        """Return whether the help lists a field first: it has a letter, or is much used."""
        examples = " ".join(self.command.examples).split()
        has_letter = field.option.names[1:] and field not in self.command.extras
        is_used = field.label in (*examples, *COMMON_FLAGS)
        return bool(not field.option.names or has_letter or is_used)

    @property
    def _see_help(self) -> str:
        return f"See 'mistroll {self.path} --help'."

    def _checked_words(self, args: Sequence[str], typed: dict[Field, None]) -> Iterator[str]:
        """Yield words for typer, refusing mistakes that typer would misread, such as `-tired`."""
        words = list[str]()
        rest = iter(args)
        for arg in rest:
            name, joined, value = split_flag(arg)
            known = self.flags.get(name)
            if isinstance(arg, RowValue):
                words.append(arg)
            elif arg == "--":
                words += rest
            elif known is None:
                words.append(self._word(arg, name))
            elif known.type is bool:
                typed[known] = None
                yield known.label + ("=" + value if joined else "")
            else:
                if known in typed and not known.repeats:
                    raise UsageError(
                        f"{known.label} is given twice, and takes one value. Drop one."
                    )
                for each in self._values(name, value if joined else next(rest, None)):
                    typed[known] = None
                    yield from (known.label, each)
        yield from ("--", *words)

    def strays(self, args: Sequence[str]) -> Iterator[str]:
        """Yield a warning for each word that looks like the rest of an unquoted flag value."""
        args = _as_typed(args)
        for name, value, word in zip(args, args[1:], args[2:], strict=False):
            flag = self.flags.get(name)
            if not (flag and flag.repeats and word.isalnum() and not word[0].isupper()):
                continue
            sheets_came_first = "sheets" in self.command.fields and not args[0].startswith("-")
            has_a_place = "description" in self.command.fields or sheets_came_first
            if has_a_place and (word.isdecimal() or not flag.option.complete):
                whole = shell_word(f"{value}-{word}" if word.isdecimal() else f"{value} {word}")
                taken = "a sheet" if sheets_came_first else "the description"
                yield f"'{word}' is taken as {taken}. If you meant {name} {whole}, undo this."

    def _check_dash(self, arg: str) -> None:
        """Refuse a flag whose hyphens a phone or a word processor turned into a long dash."""
        bare = arg.lstrip(DASHES)
        name = bare.partition("=")[0]
        dashes = arg.removesuffix(bare)
        known = {f"--{name}", f"-{name}"} & {*self.flags, *HELP_FLAGS}
        if known and dashes.strip("-"):
            meant = known.pop()
            raise UsageError(f"'{arg}' has a typographic dash. Type {meant} with hyphens.", [meant])

    def _values(self, name: str, value: str | None) -> list[str]:
        if isinstance(value, WholeRowValue):
            parts = value.split(";") if self.flags[name].repeats else [value]
            return list(filter(None, map(str.strip, parts)))
        is_flag = type(value) is str and (value.startswith("--") or value in self.flags)
        if value is None or is_flag:
            found = f", and is followed by {value}" if value else ""
            raise UsageError(f"{name} needs a value{found}. {self._see_help}")
        return [value]

    def is_word(self, arg: str) -> bool:
        """Return whether a word that starts with a dash is a positional argument, not a flag."""
        is_dashed = any(
            each.option.dashed and re.match(each.option.dashed, arg)
            for each in self.command.arguments
        )
        return is_dashed and split_flag(arg)[0] not in self.flags

    def _word(self, arg: str, name: str) -> str:
        if not re.fullmatch(r"-\S+", name) or self.is_word(arg):
            return arg
        if close := near_misses(name, [each for each in self.flags if each.startswith("--")]):
            advice = f"Did you mean {close[0]}?"
        elif not name.startswith("--") and name[2:]:
            advice = f"A name with a sign comes after its flag, as in --tag {shell_word(arg)}."
        else:
            advice = self._see_help
        raise UsageError(f"{self.path} does not take {name}. {advice}", close)


def asks_for_help(args: Sequence[str]) -> bool:
    return any(each in _before_double_dash(_as_typed(args)) for each in HELP_FLAGS)


def _as_typed(args: Sequence[str]) -> list[str]:
    """Return the words with each cell blanked, for finding what the user typed as syntax."""
    return ["" if isinstance(arg, RowValue) else arg for arg in args]


def _before_double_dash(args: Sequence[str]) -> Sequence[str]:
    return args[: args.index("--")] if "--" in args else args


def split_flag(arg: str) -> tuple[str, bool, str]:
    """Split a word into a flag's name, whether a value is attached, and the value."""
    if arg.startswith("--"):
        name, equals, value = arg.partition("=")
        return name, bool(equals), value
    if arg[:1] == "-" and arg[2:] and (glued := re.fullmatch(r"(-[a-zA-Z])=?([+-]?\d+)", arg)):
        return glued[1], True, glued[2]
    return arg, False, ""


@lru_cache(maxsize=256)
def _parser(flags: tuple[Field, ...]) -> Any:
    return _typer_command(flags, add_help_option=False)


def _typer_command(flags: Iterable[Field], **settings: Any) -> Any:
    """Build a typer command. typer is imported late so that Tab, which never parses, is fast."""
    import typer

    parameters = []
    for field in flags:
        option = field.option
        default = False if field.type is bool else None
        declare = typer.Option if option.names else typer.Argument
        shown: dict[str, Any] = {"help": option.help, "metavar": option.metavar}
        info = declare(default, *option.names, **shown, show_default=False, case_sensitive=False)
        kind = inspect.Parameter.KEYWORD_ONLY
        annotation = _typer_type(field)
        parameters.append(inspect.Parameter(field.name, kind, default=info, annotation=annotation))

    def function() -> None:
        """Do nothing. typer only reads the flags from this function's signature."""

    vars(function)["__signature__"] = inspect.Signature(parameters)
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command("mistroll", **settings)(function)
    return typer.main.get_command(app)


def _typer_type(field: Field) -> Any:
    """Return the type that typer reads a field's words as."""
    types = (field.type, *get_args(field.type))
    is_number = int in types and str not in types
    if field.choices:
        return Literal[tuple(field.choices)]
    if field.repeats or field.option.joined:
        return list[int] if is_number else list[str]
    return bool if field.type is bool else int if is_number else str


def split_word(args: Sequence[str]) -> tuple[str, list[str]]:
    """Split off the name of a command group, such as `camp`. The name is "" if there is no group.

    A name that is also a command, such as `scene`, is split off only before another word.
    """
    first, *rest = args or [""]
    is_alone = declaration_at(first) and (not rest or rest[0].startswith("-"))
    return (first, rest) if subcommands(first) and not is_alone else ("", list(args))


def command_after(group: str, word: str) -> Declaration | None:
    """Return the command that a word or an alias names in a group, or for "" at the top level."""
    return declaration_at(f"{group} {ALIASES.get(word, word)}".strip())


def names_after(word: str) -> list[str]:
    """Return the names of the subcommands of a word, or for "" the top-level names."""
    return list(subcommands(word) if word else MODULES)
