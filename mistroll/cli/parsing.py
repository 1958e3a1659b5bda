"""Parses the words of a command with typer, from the command's declaration."""

import inspect
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse
from typing import Any, Literal, NamedTuple, get_args

import typer

from mistroll.catalog import ALIASES, MODULES
from mistroll.engine.command import ShortForm
from mistroll.engine.declaration import GET, Declaration, Field
from mistroll.engine.follow_ups import shell_line
from mistroll.engine.registry import all_commands, declaration_at, subcommands
from mistroll.errors import UsageError
from mistroll.model.requests import Request, TypedText
from mistroll.names import DASHES, near_misses, split_tier
from mistroll.phrases import listed
from mistroll.storage.system import shell_word

HELP_FLAGS = ("-h", "--help")
# Put before a word so that typer does not take it for a flag. No typed text can have a NUL.
_SHIELD = "\0"
COMMON_FLAGS = ("--dice", "--odds", "--take", "--on", "--reduce", "--set")


class _Guess(NamedTuple):
    """Names that a newcomer may try as flags, and the advice for a command that has all of `needs`.

    Each of `needs` is a flag, or the name of an argument. The first one is what to type instead.
    """

    names: str
    needs: str
    advice: str


# The first guess that fits both the typed name and the command gives the advice.
_GUESSES = (
    _Guess("power mod bonus penalty", "--modifier", "To add or take a number, use --modifier N."),
    _Guess("power mod modifier bonus m", "expression", "Put it in the dice, as in 2d6+2."),
    _Guess(
        "tag tags t status statuses s weakness hero H challenge c",
        "expression",
        "It rolls plain dice. For a roll with sheets and tags, use 'mistroll quick' or 'q'.",
    ),
    _Guess("weakness weaknesses w", "--weakness", "Use --weakness once for each."),
    _Guess("weakness weaknesses w", "--tag --burn", "Invoke a weakness with --tag. It hinders."),
    _Guess("weakness weaknesses w", "--invoke-weakness", "Use --invoke-weakness."),
    _Guess("weakness weaknesses w", "--tag --theme --backpack", "Use --tag -NAME --theme THEME."),
    _Guess("tags power-tag trait", "--tag", "Use --tag once for each."),
    _Guess("statuses condition", "--status", "Use --status once for each, as in tired-2."),
    _Guess(
        "remove heal lower clear", "--reduce --scratch", "Use --reduce, or for a tag --scratch."
    ),
    _Guess("lose use-up", "--scratch", "Use --scratch."),
    _Guess("success failure fail mixed", "--outcome", "Use --outcome success, mixed or failure."),
    _Guess("favored favoured imperiled imperilled", "--might", "Use --might favored or imperiled."),
    _Guess("vs versus enemy foe target opponent npc monster", "--challenge", "Use --challenge."),
    _Guess("target", "--on", "Use --on."),
    _Guess("character char player pc sheet actor", "--hero", "Use --hero."),
    _Guess("ally allies helper", "--with", "Use --with."),
    _Guess("roll rolled result faces", "--dice", "Give your own dice with --dice, as in 3,4."),
    _Guess("desc description action", "description words", "A description follows ' : '."),
    _Guess("desc description action", "description", "A description takes quotes, and no flag."),
    _Guess("desc description", "--set", "Use --set description=TEXT."),
    _Guess("type", "--kind", "Use --kind."),
    _Guess("type kind", "kind", "The kind comes first, as in 'mistroll new hero NAME'."),
    _Guess(
        "type kind mode",
        "--stance",
        "The kind of action is the command: simple, quick, detailed, reaction or trade.",
    ),
)


class RowValue(str):
    """A word with text from a row of a batch. It is always a value, whatever it looks like."""


class WholeRowValue(RowValue):
    """A word that is exactly one cell. As a flag's value, it may give no value or several."""


class _Sorted(NamedTuple):
    """A line's words, made ready for typer."""

    words: list[str]
    flags: list[Field]  # the flags among the words
    bare_words: list[str]  # left out, since the command reads them itself
    mistakes: list[UsageError]  # about the other words that are left out


class Parser:
    """Turns a command's words into its request, for running, for Tab and for the prompt's bar.

    typer does the parsing. By hand, the words that it would take for flags are shielded, such as
    `-tired`, and the mistakes that it would let pass are refused, such as a flag given twice.
    """

    def __init__(self, command: Declaration, more_flags: Mapping[str, Field] = {}) -> None:
        self.command = command
        self.path = command.path
        self.flags = {**command.flags, **more_flags}

    def parse(self, args: Sequence[str], colon: bool = False) -> Request:
        """Return the fields that were typed. With `colon`, a lone colon starts the description."""
        typed = _as_typed(args)
        for arg in filterfalse(str.isascii, _before_double_dash(typed)):
            self._check_dash(arg)
        is_described = colon and "description" in self.command.signature.fields
        if (is_described or self.command.takes_colon) and ":" in typed:
            request = self._parse_with_description(args, typed.index(":"))
        else:
            request = self._parse_fields(args)
        if request.get("description"):
            request["description"] = _marked_if_typed(request["description"], args)
        for field in self.command.arguments:
            if field.option.joined:
                words = [word for word in request.pop(field.name, ()) if word]
                request[field.name] = " ".join(words) or None
        return request

    def parse_unfinished(self, args: Sequence[str]) -> dict[str, list[str]]:
        """Return the words that each field has on a line that is being typed. Mistakes pass."""
        words: dict[str, list[str]] = {}
        for name, value in self._parse_fields(args, is_unfinished=True).items():
            if isinstance(value, list):
                words[name] = value
            elif not isinstance(value, bool):
                words[name] = [value]
        return words

    def _parse_with_description(self, args: Sequence[str], colon_at: int) -> Request:
        """Return the fields before a colon, with the words after it as the description."""
        request = self._parse_fields(args[:colon_at])
        prose = args[colon_at + 1 :]
        for word in _as_typed(prose):
            if word.startswith("--") and split_flag(word)[0] in self.flags:
                raise UsageError(
                    f"{word} comes after the ':', where all is description. Put it before."
                )
        if not prose:
            return request
        if "description" in request:
            raise UsageError(
                f"'{request['description']}' comes before the ':'. A tag needs its --tag."
            )
        return request | {"description": " ".join(prose)}

    def _parse_fields(self, args: Sequence[str], *, is_unfinished: bool = False) -> Request:
        """Parse words with typer, declaring only the typed flags, since each flag costs time."""
        words, flags, bare_words, mistakes = self._shielded(args)
        if mistakes and not is_unfinished:
            told = " ".join(dict.fromkeys(map(str, mistakes)))
            raise UsageError(told, mistakes[0].choices)
        parser = _cached_parser((*self.command.arguments, *flags), as_text=is_unfinished)
        try:
            parsed = parser.make_context(
                "mistroll", words, allow_extra_args=True, resilient_parsing=is_unfinished
            )
        except typer.TyperException as error:
            message = error.format_message().replace(repr(_SHIELD)[1:-1], "")
            raise UsageError(f"{message} {self._see_help}") from None
        if parsed.args and not is_unfinished:
            description = parsed.params.get("description") or ""
            raise self._no_place(args, _unshielded(parsed.args), description)
        params = parsed.params.items()
        request = {name: _unshielded(value) for name, value in params if value not in (None, ())}
        for word in bare_words:
            with suppress(ValueError):  # On an unfinished line, a number's flag may have any word.
                request = self.command.read_bare_word(word, request)
        return request

    def _shielded(self, args: Sequence[str]) -> _Sorted:
        words: list[str] = []
        bare_words: list[str] = []
        flags: list[Field] = []
        mistakes: list[UsageError] = []
        rest = deque(args)
        while rest:
            arg = rest.popleft()
            name, has_value, value = split_flag(arg)
            flag = self.flags.get(name)
            if isinstance(arg, RowValue):
                words.append(_shield(arg))
            elif arg == "--":
                words += [arg, *rest]
                break
            elif flag is None and self.command.is_bare_word(arg):
                bare_words.append(arg)
            elif flag is None and self._is_unknown_flag(arg):
                mistakes.append(self._unknown_flag(arg))
            elif flag is None:
                words.append(_shield(arg))
            elif flag.type is bool:
                flags.append(flag)
                words.append(flag.label + arg.removeprefix(name))
            elif self._is_a_flag(value) or not (has_value or self._starts_with_value(rest)):
                mistakes.append(self._no_value(name, value or next(iter(rest), "")))
            else:
                if flag in flags and not flag.repeats:
                    twice = f"{flag.label} is given twice, and takes one value. Drop one."
                    mistakes.append(UsageError(twice))
                if not has_value:
                    value = rest.popleft()
                while flag.label == "--dice" and rest and _are_faces(value, rest[0]):
                    value = f"{value.rstrip(',')},{rest.popleft()}"
                for each in _values_in(value, flag):
                    flags.append(flag)
                    words += [flag.label, each]  # typer is slow to find a flag by its letter.
        return _Sorted(words, list(dict.fromkeys(flags)), bare_words, mistakes)

    def _no_place(self, args: Sequence[str], words: list[str], description: str) -> UsageError:
        """Refuse words that are left over. They may lack their flags, or their quotes."""
        told = [f"{self.path} has no place for {listed(words)}."]
        if line := self._with_last_argument_quoted(args, words):
            return UsageError(f"{told[0]} A name with spaces needs quotes:\n  {line}", [line])
        starts_with_a_name = "--hero" in self.flags and description.replace("-", "").isalpha()
        if starts_with_a_name:
            told = [f"{self.path} takes one description, and has {listed([description, *words])}."]
            sheets = f"--hero {description}"
            if len(words) > 1 and " " not in words[0]:
                sheets += f" --challenge {words[0]}"
            told.append(f"A sheet needs its flag, as in {sheets}.")
        for field in self.command.fields.values():
            for word in set(field.choices).intersection(words):
                told.append(f"Write {field.label} {word}.")
        if "--tag" in self.flags and "--status" in self.flags:
            told.append("Each name needs its own flag, as in --tag axe --tag rope --status hurt-2.")
        told.append("A value with spaces needs quotes.")
        if line := self._as_short_form(args, [description, *words]):
            told.append(f"The short form takes names without flags:\n  {line}")
            return UsageError(" ".join(told), [line])
        return UsageError(" ".join([*told, self._see_help]))

    def _with_last_argument_quoted(self, args: Sequence[str], left_over: list[str]) -> str:
        """Return the line in which the left-over words end the last name, if they follow it."""
        count = len(self.command.arguments)
        end = count + len(left_over)
        if not count or "description" in self.command.fields or list(args[count:end]) != left_over:
            return ""
        if any(word.startswith("-") for word in args[:end]):
            return ""
        words = [*args[: count - 1], " ".join(args[count - 1 : end]), *args[end:]]
        return shell_line([*self.command.path.split(), *words])

    def _as_short_form(self, args: Sequence[str], bare_words: list[str]) -> str:
        """Return a line in the command's short form, with a capitalised word as its description."""
        for form in all_commands().values():
            if isinstance(form, ShortForm) and form.long is self.command:
                prose = [word for word in bare_words if word[:1].isupper() and word != args[0]][:1]
                words = [word for word in args if word not in prose]
                if prose:
                    words += [":", *prose]
                return shell_line([form.path, *words])
        return ""

    def _starts_with_value(self, rest: Sequence[str]) -> bool:
        return bool(rest) and not self._is_a_flag(rest[0])

    def _is_a_flag(self, word: str) -> bool:
        return not isinstance(word, RowValue) and (word.startswith("--") or word in self.flags)

    def _no_value(self, flag: str, follower: str) -> UsageError:
        message = f"{flag} needs a value"
        if follower:
            message += f", and is followed by {follower}"
        return UsageError(f"{message}. {self._see_help}")

    def help(self) -> str:
        epilog = "\n  ".join(["\b\nFor example:", *self.command.examples])
        fields = sorted(self.command.fields.values(), key=lambda each: not self._is_common(each))
        if isinstance(self.command, ShortForm):
            long = self.command.long.path
            epilog = f"It also takes the flags of {long}: see 'mistroll {long} --help'.\n\n{epilog}"
            fields = list(self.command.arguments)
        described = _typer_command(fields, help=self.command.description, epilog=epilog)
        name = f"mistroll {self.path}"
        context = typer.Context(described, info_name=name, help_option_names=list(HELP_FLAGS))
        return str(context.get_help())

    def _is_common(self, field: Field) -> bool:
        """Return whether the help lists a field first: it has a letter, or is much used."""
        examples = " ".join(self.command.examples).split()
        has_letter = len(field.option.names) > 1 and field not in self.command.extras
        is_used = field.label in (*examples, *COMMON_FLAGS)
        return bool(not field.option.names or has_letter or is_used)

    @property
    def _see_help(self) -> str:
        return f"See 'mistroll {self.path} --help'."

    def strays(self, args: Sequence[str]) -> Iterator[str]:
        """Yield a warning for each word that looks like the rest of an unquoted flag value."""
        args = _as_typed(args)
        for name, value, word in zip(args, args[1:], args[2:], strict=False):
            flag = self.flags.get(name)
            if not (flag and flag.repeats and word.isalnum() and not word[0].isupper()):
                continue
            if flag is GET:  # No key has a space.
                continue
            sheets_came_first = "sheets" in self.command.fields and not args[0].startswith("-")
            has_a_place = "description" in self.command.fields or sheets_came_first
            if has_a_place and (word.isdecimal() or not flag.option.complete):
                joiner = "-" if word.isdecimal() else " "
                whole = shell_word(value + joiner + word)
                taken = "a sheet" if sheets_came_first else "the description"
                yield f"'{word}' is taken as {taken}. If you meant {name} {whole}, undo any save."

    def _check_dash(self, arg: str) -> None:
        """Refuse a flag whose hyphens a phone or a word processor turned into a long dash."""
        bare = arg.lstrip(DASHES)
        name = bare.partition("=")[0]
        dashes = arg.removesuffix(bare)
        known = {f"--{name}", f"-{name}"} & {*self.flags, *HELP_FLAGS}
        if known and dashes.strip("-"):
            meant = known.pop()
            raise UsageError(f"'{arg}' has a typographic dash. Type {meant} with hyphens.", [meant])

    def is_word(self, arg: str) -> bool:
        """Return whether a word that starts with a dash is a positional argument, not a flag."""
        is_dashed = any(
            each.option.dashed and re.match(each.option.dashed, arg)
            for each in self.command.arguments
        )
        return is_dashed and split_flag(arg)[0] not in self.flags

    def _is_unknown_flag(self, arg: str) -> bool:
        name = split_flag(arg)[0]
        return bool(re.fullmatch(r"-\S+", name)) and not self.is_word(arg)

    def _unknown_flag(self, arg: str) -> UsageError:
        name = split_flag(arg)[0]
        if guess := self._guess_for(name):
            instead = [each for each in guess.needs.split()[:1] if each in self.flags]
            return UsageError(f"{self.path} has no {name}. {guess.advice}", instead)
        close = near_misses(name, [each for each in self.flags if each.startswith("--")])
        if close:
            advice = f"Did you mean {close[0]}?"
        elif not name.startswith("--") and len(name) > 2:
            flag = "--tag" if split_tier(arg)[1] is None else "--status"
            advice = f"A name with a sign comes after its flag, as in {flag} {shell_word(arg)}."
        else:
            advice = self._see_help
        return UsageError(f"{self.path} does not take {name}. {advice}", close)

    def _guess_for(self, flag: str) -> _Guess | None:
        """Return the advice for a flag that the command lacks, if the command has a way to it."""
        name = flag.removeprefix("--") if len(flag) > 2 else flag[1:]
        arguments = [each.name for each in self.command.arguments]
        taken = {*self.flags, *arguments}
        if "description" in self.command.signature.fields:
            taken.add("description")
        for guess in _GUESSES:
            if name in guess.names.split() and taken.issuperset(guess.needs.split()):
                return guess
        return None


def asks_for_help(args: Sequence[str]) -> bool:
    return any(each in _before_double_dash(_as_typed(args)) for each in HELP_FLAGS)


def split_flag(arg: str) -> tuple[str, bool, str]:
    """Split a word into a flag's name, whether a value is attached, and the value."""
    if arg.startswith("--"):
        name, equals, value = arg.partition("=")
        return name, bool(equals), value
    if arg.startswith("-") and len(arg) > 2:
        glued = re.fullmatch(r"(-[a-zA-Z])=?([+-]?\d+)", arg)  # It matches "-m2" or "-m=-1".
        if glued:
            return glued[1], True, glued[2]
    return arg, False, ""


def split_word(args: Sequence[str]) -> tuple[str, list[str]]:
    """Split off the name of a command group, such as `camp`. The name is "" if there is no group.

    A name that is also a command, such as `scene`, is split off only before another word.
    """
    first, *rest = args or [""]
    is_alone = declaration_at(first) and (not rest or rest[0].startswith("-"))
    if subcommands(first) and not is_alone:
        return first, rest
    return "", list(args)


def command_after(group: str, word: str) -> Declaration | None:
    """Return the command that a word or an alias names in a group, or for "" at the top level."""
    return declaration_at(f"{group} {ALIASES.get(word, word)}".strip())


def names_after(word: str) -> list[str]:
    """Return the names of the subcommands of a word, or for "" the top-level names."""
    if word:
        return list(subcommands(word))
    return list(MODULES)


def _marked_if_typed(description: str, args: Sequence[str]) -> str:
    """Mark a description that could hold other words. A cell, or a text after `--`, cannot."""
    cells = [arg for arg in args if isinstance(arg, RowValue) and arg]
    if "--" in _as_typed(args) or any(cell in description for cell in cells):
        return description
    text = TypedText(description)
    text.is_one_word = description in args
    return text


def _are_faces(so_far: str, word: str) -> bool:
    """Return whether a word is one more face after `--dice`, as in `--dice 5 6`."""
    is_typed = not (isinstance(so_far, RowValue) or isinstance(word, RowValue))
    return is_typed and bool(re.fullmatch(r"\d(,\d)*,? \d", f"{so_far} {word}"))


def _values_in(word: str, flag: Field) -> list[str]:
    """Return a flag's value. A cell may hold none, or several with semicolons between them."""
    if not isinstance(word, WholeRowValue):
        return [word]
    parts: list[str] = [word]
    if flag.repeats:
        parts = word.split(";")
    return [part.strip() for part in parts if part.strip()]


def _shield(word: str) -> str:
    if word.startswith("-"):
        return _SHIELD + word
    return word


def _unshielded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_unshielded(each) for each in value]
    if isinstance(value, str):
        return value.removeprefix(_SHIELD)
    return value


def _as_typed(args: Sequence[str]) -> list[str]:
    """Return the words with each cell blanked, for finding what the user typed as syntax."""
    return ["" if isinstance(arg, RowValue) else arg for arg in args]


def _before_double_dash(args: Sequence[str]) -> Sequence[str]:
    if "--" in args:
        return args[: args.index("--")]
    return args


@lru_cache(maxsize=256)
def _cached_parser(fields: tuple[Field, ...], *, as_text: bool) -> Any:
    return _typer_command(fields, as_text=as_text, add_help_option=False)


def _typer_command(flags: Iterable[Field], *, as_text: bool = False, **settings: Any) -> Any:
    """Build a typer command. With `as_text`, it takes any word for a number or a choice."""
    parameters = [_typer_parameter(field, as_text=as_text) for field in flags]

    def function() -> None:
        """Do nothing. typer only reads the flags from this function's signature."""

    vars(function)["__signature__"] = inspect.Signature(parameters)
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command("mistroll", **settings)(function)
    return typer.main.get_command(app)


def _typer_parameter(field: Field, *, as_text: bool) -> inspect.Parameter:
    option = field.option
    default = False if field.type is bool else None
    declare = typer.Option if option.names else typer.Argument
    shown: dict[str, Any] = {"help": option.help, "metavar": option.metavar}
    info = declare(default, *option.names, **shown, show_default=False, case_sensitive=False)
    kind = inspect.Parameter.KEYWORD_ONLY
    annotation = _typer_type(field, as_text=as_text)
    return inspect.Parameter(field.name, kind, default=info, annotation=annotation)


def _typer_type(field: Field, *, as_text: bool) -> Any:
    """Return the type that typer reads a field's words as."""
    if field.type is bool:
        return bool
    if field.choices and not as_text:
        return Literal[tuple(field.choices)]
    types = (field.type, *get_args(field.type))
    is_number = int in types and str not in types and not as_text
    if field.repeats or field.option.joined:
        return list[int] if is_number else list[str]
    return int if is_number else str
