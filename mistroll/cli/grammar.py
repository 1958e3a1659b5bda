"""How a command declares its flags, and how typer is made to read them."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, Literal, get_origin

from mistroll.errors import UsageError
from mistroll.model.annotations import options_of
from mistroll.names import DASHES, near_misses
from mistroll.phrases import listed
from mistroll.storage.system import shell_word

if TYPE_CHECKING:
    from mistroll.cli.call import Call

HELP_FLAGS = ("-h", "--help")


class Flag:
    """A flag or an argument, and the field of a request that it fills.

    `usage` is as the help shows it: "--tag -t NAME", or "[SHEET]" for an argument. `takes` is str,
    int, list, list[int], or the words allowed, as a tuple or a Literal. The field has the flag's
    own name unless it is given another.
    """

    def __init__(
        self,
        usage: str,
        help: str,
        takes: Any = str,
        *,
        offers: str = "",  # what Tab completes it with
        dashed: str = "",  # a pattern for the words with a dash that this argument takes
        field: str = "",
    ) -> None:
        words = usage.split()
        self.help, self.offers, self.dashed = help, offers, dashed
        self.field = field or words[0].strip("-[].").lower().replace("-", "_")
        self.metavar = None if words[-1].startswith("-") else words.pop()
        self.names = tuple(words)  # empty for an argument
        self.label = words[0] if words else usage
        self.choices = takes if isinstance(takes, tuple) else tuple(options_of(takes))
        self.type: Any = bool if self.metavar is None else str if self.choices else takes
        self.repeats = (get_origin(takes) or takes) is list


class Command:
    """A function and its flags. Its docstring is its help, and ends with examples."""

    path = ""  # "quick" or "ladder combat", once a route has led to it
    system: str | None = None

    def __init__(self, function: Callable[["Call"], int | None], flags: Sequence[Flag]) -> None:
        self.function = function
        self.fields = {each.field: each for each in flags}
        self.flags = {name: each for each in flags for name in each.names}
        self.arguments = tuple(each for each in flags if not each.names)

    def parse(self, args: Sequence[str], colon: bool = False) -> dict[str, Any]:
        """The fields that were typed. With `colon`, what follows a lone one is the description."""
        for arg in filterfalse(str.isascii, args):
            self._check_dash(arg)
        if not (colon and ":" in args):
            return self._fields(args)
        request, prose = self._fields(args[: args.index(":")]), args[args.index(":") + 1 :]
        for word in prose:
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
        """typer is told only of the flags that were typed, since each costs it time."""
        import typer

        typed: dict[Flag, None] = {}
        words = list(self._vetted(args, typed))
        try:
            parser = _parser((*self.arguments, *typed))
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

    @property
    def summary(self) -> str:
        return str(inspect.getdoc(self.function)).partition("\n")[0]

    @property
    def examples(self) -> list[str]:
        return str(inspect.getdoc(self.function)).rpartition("\n\n")[2].splitlines()

    def help(self) -> str:
        import typer

        text = str(inspect.getdoc(self.function)).rpartition("\n\n")[0]
        epilog = "\n  ".join(["\b\nFor example:", *self.examples])
        described = _typer_command(self.fields.values(), help=text, epilog=epilog)
        name = f"mistroll {self.path}"
        context = typer.Context(described, info_name=name, help_option_names=list(HELP_FLAGS))
        return str(context.get_help())

    @property
    def _see_help(self) -> str:
        return f"See 'mistroll {self.path} --help'."

    def _vetted(self, args: Sequence[str], typed: dict[Flag, None]) -> Iterator[str]:
        """Catches the mistakes that typer would read as something else, such as `-tired`."""
        words, rest = list[str](), iter(args)
        for arg in rest:
            name, joined, value = split_flag(arg)
            known = self.flags.get(name)
            if arg == "--":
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
                typed[known] = None
                yield from (known.label, self._value(name, value if joined else next(rest, None)))
        yield from ("--", *words)

    def strays(self, args: Sequence[str]) -> Iterator[str]:
        """A warning for each word that looks like the rest of the value before it."""
        for name, value, word in zip(args, args[1:], args[2:], strict=False):
            flag = self.flags.get(name)
            if not (flag and flag.repeats and word.isalnum() and not word[0].isupper()):
                continue
            sheets_came_first = "sheets" in self.fields and not args[0].startswith("-")
            has_a_place = "description" in self.fields or sheets_came_first
            if has_a_place and (word.isdecimal() or not flag.offers):
                whole = shell_word(f"{value}-{word}" if word.isdecimal() else f"{value} {word}")
                taken = "a sheet" if sheets_came_first else "the description"
                yield f"'{word}' is taken as {taken}. If you meant {name} {whole}, undo this."

    def _check_dash(self, arg: str) -> None:
        """A phone or a word processor turns two hyphens into one long dash."""
        name = arg.lstrip(DASHES).partition("=")[0]
        if arg[: len(arg) - len(arg.lstrip(DASHES))].strip("-"):
            for meant in {f"--{name}", f"-{name}"} & {*self.flags, *HELP_FLAGS}:
                raise UsageError(
                    f"'{arg}' has a typographic dash. Type {meant} with hyphens.", [meant]
                )

    def _value(self, name: str, value: str | None) -> str:
        if value is None or value.startswith("--") or value in self.flags:
            found = f", and is followed by {value}" if value else ""
            raise UsageError(f"{name} needs a value{found}. {self._see_help}")
        return value

    def is_word(self, arg: str) -> bool:
        """Whether an argument takes it, dash and all."""
        is_dashed = any(each.dashed and re.match(each.dashed, arg) for each in self.arguments)
        return is_dashed and split_flag(arg)[0] not in self.flags

    def _word(self, arg: str, name: str) -> str:
        if not re.fullmatch(r"-\S+", name) or self.is_word(arg):
            return arg
        if close := near_misses(name, [each for each in self.flags if each.startswith("--")]):
            way_out = f"Did you mean {close[0]}?"
        elif not name.startswith("--") and name[2:]:
            way_out = f"A name with a sign comes after its flag, as in --tag {shell_word(arg)}."
        else:
            way_out = self._see_help
        raise UsageError(f"{self.path} does not take {name}. {way_out}", close)


def command(*flags: Flag) -> Callable[[Callable[["Call"], int | None]], Command]:
    return lambda function: Command(function, flags)


def asks_for_help(args: Sequence[str]) -> bool:
    flags = args[: args.index("--")] if "--" in args else args
    return any(each in flags for each in HELP_FLAGS)


def split_flag(arg: str) -> tuple[str, bool, str]:
    """The flag's name, whether a value is joined to it, and that value."""
    if arg.startswith("--"):
        name, equals, value = arg.partition("=")
        return name, bool(equals), value
    if arg[:1] == "-" and arg[2:] and (glued := re.fullmatch(r"(-[a-zA-Z])=?([+-]?\d+)", arg)):
        return glued[1], True, glued[2]
    return arg, False, ""


@lru_cache(maxsize=256)
def _parser(flags: tuple[Flag, ...]) -> Any:
    return _typer_command(flags, add_help_option=False)


def _typer_command(flags: Iterable[Flag], **settings: Any) -> Any:
    """typer is imported only here, so that Tab, which parses nothing, does not wait for it."""
    import typer

    parameters = []
    for each in flags:
        shared: dict[str, Any] = {"help": each.help, "metavar": each.metavar, "show_default": False}
        shared["case_sensitive"] = False
        usual = False if each.type is bool else None
        info = (typer.Option if each.names else typer.Argument)(usual, *each.names, **shared)
        takes = list[str] if each.type is list else each.type
        parameters.append(
            inspect.Parameter(
                each.field,
                inspect.Parameter.KEYWORD_ONLY,
                default=info,
                annotation=Literal[each.choices] if each.choices else takes,
            )
        )

    def function() -> None:
        """typer reads the flags from its signature, and never calls it."""

    vars(function)["__signature__"] = inspect.Signature(parameters)
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command("mistroll", **settings)(function)
    return typer.main.get_command(app)
