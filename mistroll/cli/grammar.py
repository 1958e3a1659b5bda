"""How a command declares its flags, and how typer is made to read them.

A command is a function. Its parameters are `Annotated` with a `flag` or an `argument`, or are
`Flags`: a bundle that several commands share, declared once.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from mistroll.cli.session import Call, Session
from mistroll.errors import UsageError
from mistroll.names import listed, near_misses
from mistroll.quoting import shell_word

HELP_FLAGS = ("-h", "--help")
REQUIRED = inspect.Parameter.empty


class Spec(NamedTuple):
    names: tuple[str, ...]  # empty for an argument
    metavar: str | None
    help: str
    offers: str | None  # what Tab completes it with
    within: tuple[int, int] | None
    dashed: str = ""  # a pattern for the words with a dash that this argument takes
    picks_dice: bool = False  # it changes which dice are rolled, so `amend` cannot change it


def flag(
    usage: str,
    help: str,
    offers: str | None = None,
    within: tuple[int, int] | None = None,
    picks_dice: bool = False,
) -> Spec:
    """`usage` is as the help shows it: "--tag -t NAME"."""
    names = tuple(word for word in usage.split() if word.startswith("-"))
    metavar = next((word for word in usage.split() if word not in names), None)
    return Spec(names, metavar, help, offers, within, picks_dice=picks_dice)


def argument(metavar: str, help: str, offers: str | None = None, dashed: str = "") -> Spec:
    return Spec((), metavar, help, offers, None, dashed)


class Field(NamedTuple):
    name: str
    type: Any
    spec: Spec
    default: Any

    @property
    def repeats(self) -> bool:
        return get_origin(self.type) is list

    @property
    def label(self) -> str:
        return self.spec.names[0] if self.spec.names else str(self.spec.metavar)

    @property
    def choices(self) -> list[str]:
        options = (self.type, *get_args(self.type))
        return [word for each in options for word in get_args(each) if isinstance(word, str)]

    def check(self, value: Any) -> None:
        values = value if isinstance(value, tuple) else [value]
        if self.name != "description" and any(not str(each).strip() for each in values):
            raise UsageError(
                f"{self.label} was given an empty value. Give it one, or leave it out."
            )
        if self.spec.within and not self.spec.within[0] <= value <= self.spec.within[1]:
            low, high = self.spec.within
            raise UsageError(f"{self.label} goes from {low:,} to {high:,}, not {value}.")


class Flags:
    """A bundle of flags. Each class attribute is a default, which a typed value shadows."""

    fields: dict[str, Field] = {}

    def __init__(self, call: Call) -> None:
        self.call = call
        vars(self).update(item for item in call.given.items() if item[0] in self.fields)

    def __init_subclass__(cls) -> None:
        declared = inspect.get_annotations(cls).items()
        cls.fields = {
            name: _field(name, kind, vars(cls)[name]) for name, kind in declared
        } | cls.fields


def _field(name: str, annotation: Any, default: Any) -> Field:
    return Field(name, annotation.__origin__, annotation.__metadata__[0], default)


class Command:
    def __init__(self, path: str, system: str | None, function: Callable[..., int | None]) -> None:
        self.path, self.system, self.function = path, system, function
        self.fields: dict[str, Field] = {}
        self.bundles: dict[str, type[Flags]] = {}
        self._own: list[str] = []
        for name, parameter in inspect.signature(function).parameters.items():
            if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, Flags):
                self.bundles[name] = parameter.annotation
                self.fields |= parameter.annotation.fields
            else:
                self._own.append(name)
                self.fields[name] = _field(name, parameter.annotation, parameter.default)
        self.flags = {name: each for each in self.fields.values() for name in each.spec.names}
        self.arguments = [each for each in self.fields.values() if not each.spec.names]

    def run(self, call: Call) -> int:
        for field in self.fields.values():
            if field.default is REQUIRED and field.name not in call.given:
                choices = f": {listed(field.choices, 'or')}" if field.choices else ""
                raise UsageError(f"{self.path} needs {field.label}{choices}. {self._see_help}")
        values = {name: call.given[name] for name in self._own if name in call.given}
        values |= {name: bundle(call) for name, bundle in self.bundles.items()}
        return self.function(**values) or 0

    def call(self, args: Sequence[str], session: Session) -> Call:
        return Call(self.path, self.system, self.parse(args), session)

    def parse(self, args: Sequence[str]) -> dict[str, Any]:
        """Only what was typed is converted: a batch cannot afford thirty defaults a line."""
        import typer

        context, parser, parameters = self._typer
        try:
            typed, extra, _ = parser.parse_args(list(self._vetted(args)))
            given = {
                name: parameters[name].type_cast_value(context, value)
                for name, value in typed.items()
                if value not in (None, ())
            }
        except typer.TyperException as error:
            raise UsageError(f"{error.format_message()} {self._see_help}") from None
        for name, value in given.items():
            self.fields[name].check(value)
        if extra:
            raise UsageError(
                f"{self.path} has no place for {listed(extra)}. A flag or an argument takes one "
                f"word, so a value with spaces needs quotes. {self._see_help}"
            )
        return {k: list(value) if isinstance(value, tuple) else value for k, value in given.items()}

    @property
    def summary(self) -> str:
        return str(inspect.getdoc(self.function)).partition("\n")[0]

    @property
    def examples(self) -> list[str]:
        """The last paragraph of the docstring."""
        return str(inspect.getdoc(self.function)).rpartition("\n\n")[2].splitlines()

    def help(self) -> str:
        context = self._typer[0]
        return str(context.command.get_help(context))

    @property
    def _see_help(self) -> str:
        return f"See 'mistroll {self.path} --help'."

    @cached_property
    def _typer(self) -> tuple[Any, Any, dict[str, Any]]:
        """Imported only here, so that Tab, which parses nothing, does not wait for typer."""
        import typer

        def flattened() -> None: ...

        parameters = [_parameter(field) for field in self.fields.values()]
        vars(flattened)["__signature__"] = inspect.Signature(parameters)
        text = str(inspect.getdoc(self.function)).rpartition("\n\n")[0]
        epilog = "\n  ".join(["\b\nFor example:", *self.examples])
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(help=text, epilog=epilog)(flattened)
        command = typer.main.get_command(app)
        context = command.context_class(
            command, info_name=f"mistroll {self.path}", help_option_names=list(HELP_FLAGS)
        )
        return context, command.make_parser(context), {str(p.name): p for p in command.params}

    def _vetted(self, args: Sequence[str]) -> Iterator[str]:
        """Catches the slips that typer would read as something else, such as `-tired`."""
        words, seen, rest = list[str](), set[str](), iter(args)
        for arg in rest:
            name, joined, value = split_flag(arg)
            field = self.flags.get(name)
            if arg == "--":
                words += rest
            elif field is None:
                words.append(self._word(arg, name))
            elif field.type is bool:
                yield field.label + ("=" + value if joined else "")
            else:
                if field.name in seen and not field.repeats:
                    raise UsageError(
                        f"{field.label} is given twice, and takes one value. Drop one."
                    )
                seen.add(field.name)
                yield from (field.label, self._value(name, value if joined else next(rest, None)))
        yield from ("--", *words)

    def _value(self, name: str, value: str | None) -> str:
        if value is None or value.startswith("--") or value in self.flags:
            found = f", and is followed by {value}" if value else ""
            raise UsageError(f"{name} needs a value{found}. {self._see_help}")
        return value

    def _word(self, arg: str, name: str) -> str:
        dashed = [field.spec.dashed for field in self.arguments if field.spec.dashed]
        if not re.fullmatch(r"-\S+", name) or (dashed and re.match(dashed[0], arg)):
            return arg
        if close := near_misses(name, [each for each in self.flags if each.startswith("--")]):
            way_out = f"Did you mean {close[0]}?"
        elif not name.startswith("--") and name[2:]:
            way_out = f"A name with a sign comes after its flag, as in --tag {shell_word(arg)}."
        else:
            way_out = self._see_help
        raise UsageError(f"{self.path} does not take {name}. {way_out}")


def split_flag(arg: str) -> tuple[str, bool, str]:
    if arg.startswith("--"):
        name, equals, value = arg.partition("=")
        return name, bool(equals), value
    if glued := re.fullmatch(r"(-[a-zA-Z])=?([+-]?\d+)", arg):
        return glued[1], True, glued[2]
    return arg, False, ""


def _parameter(field: Field) -> inspect.Parameter:
    import typer

    spec = field.spec
    shared: dict[str, Any] = {"help": spec.help, "metavar": spec.metavar, "show_default": False}
    shared["case_sensitive"] = False
    info = typer.Option(*spec.names, **shared) if spec.names else typer.Argument(**shared)
    # `Command.run` asks for what is required, because `amend` parses only the flags that it adds.
    default = False if field.type is bool else None
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(
        field.name, kind, default=default, annotation=Annotated[field.type, info]
    )
