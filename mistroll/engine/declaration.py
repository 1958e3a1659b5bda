"""What a command takes: its fields, read from its annotations, and the shared flags."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Protocol, Required, get_args, get_origin

from mistroll.caching import cached_property
from mistroll.engine.context import Context
from mistroll.engine.transaction import Access, Transaction
from mistroll.errors import UsageError
from mistroll.model.annotations import (
    NEW_STATUSES,
    Alone,
    Mismatch,
    blank,
    conformer,
    options_of,
    span_of,
    unwrapped,
)
from mistroll.model.requests import Option, Request
from mistroll.model.shapes import split_item
from mistroll.model.sheet import Dialogue
from mistroll.names import check_text, fold, near_misses, split_sign
from mistroll.phrases import listed

NEEDED = object()

_NO_OPTION = Option("VALUE", "")

# Each command whose module has been imported, by its path, such as "camp rest".
DECLARED: dict[str, "Declaration"] = {}


class Field:
    """One value that a command takes. Only the Python API takes a field that has no `Option`."""

    def __init__(self, name: str, annotation: Any, default: Any = None) -> None:
        self.name = name
        self.default = default
        self.type, self.marks = unwrapped(annotation)
        options = (mark for mark in self.marks if isinstance(mark, Option))
        self.option = next(options, _NO_OPTION)
        self.repeats = get_origin(self.type) is Sequence
        self.choices = list(self.option.choices) or options_of(self.type)

    @property
    def is_on_command_line(self) -> bool:
        return self.option is not _NO_OPTION

    @property
    def picks_dice(self) -> bool:
        return "picks dice" in self.marks

    @property
    def label(self) -> str:
        """The name that messages use: the flag, or else the field's name in capitals."""
        if self.option.names:
            return self.option.label
        return self.name.upper()

    def checked(self, value: Any) -> Any:
        """Convert a value to the field's type, and refuse an invalid value."""
        is_lone = isinstance(value, str | int) and self.repeats
        try:
            value = conformer(self.type)([value] if is_lone else value)
        except Mismatch:
            message = f"{self.label} takes {self._type_in_words()}, not {value!r}."
            raise UsageError(message, options_of(self.type)) from None
        items = value if isinstance(value, list) else [value]
        for item in items:
            if isinstance(item, str):
                self._check_text(item)
        span = span_of(self.marks)
        if span and not span.low <= value <= span.high:
            raise UsageError(f"{self.label} goes from {span.low:,} to {span.high:,}, not {value}.")
        if NEW_STATUSES in self.marks:
            return [status for typed in value for status in _statuses_in(typed)]
        return value

    def amended(self, old: Any, new: Any) -> Any:
        """Return the value that `amend` gives the field.

        A field that repeats keeps both values, unless the new one only changes a name's sign.
        """
        if not self.repeats:
            return new
        alone: set[str] = set()
        for mark in self.marks:
            if isinstance(mark, Alone):
                alone.update(map(fold, mark))
        signed = {fold(name) for sign, name in (split_sign(str(each)) for each in new) if sign}
        kept = [each for each in old or () if fold(split_sign(str(each))[1]) not in signed]
        joined = [*kept, *new]
        if any(fold(str(each)) in alone for each in joined):
            return new
        return joined

    def _check_text(self, text: str) -> None:
        check_text(text)
        if self.name != "description" and not text.strip():
            raise UsageError(
                f"{self.label} was given an empty value. Give it one, or leave it out."
            )

    def _type_in_words(self) -> str:
        if isinstance(self.type, type):
            return self.type.__name__
        if choices := options_of(self.type):
            return listed(choices, "or")
        return re.sub(r"(\w+\.)+", "", str(self.type))  # It drops a prefix like "collections.abc.".


class Signature:
    """The fields of a function: its parameters, and the keys of the TypedDict that it unpacks."""

    def __init__(self, path: str, function: Callable[..., Any]) -> None:
        self.path = path
        self.fields: dict[str, Field] = {}
        self.positional: list[str] = []
        self.takes_any_field = False
        declared = inspect.signature(function)
        self.returns = declared.return_annotation
        for name, parameter in list(declared.parameters.items())[1:]:
            if parameter.kind is not parameter.VAR_KEYWORD:
                default = NEEDED if parameter.default is parameter.empty else parameter.default
                self.fields[name] = Field(name, parameter.annotation, default)
                if parameter.kind is not parameter.KEYWORD_ONLY:
                    self.positional.append(name)
            elif parameter.annotation is Any:
                self.takes_any_field = True
            else:
                for key, each in get_args(parameter.annotation)[0].__annotations__.items():
                    default = NEEDED if Required in unwrapped(each)[1] else blank(each)
                    self.fields[key] = Field(key, each, default)
        self._defaults = {name: field.default for name, field in self.fields.items()}

    def request(self, args: Sequence[Any], keywords: Mapping[str, Any]) -> Request:
        """Check the given fields and return them by name. A value of None counts as not given."""
        given = dict(zip(self.positional, args, strict=False))
        if len(args) > len(given) or given.keys() & keywords.keys():
            raise UsageError(f"{self.path} has no place for {args[-1]!r}. Name each field once.")
        given |= keywords
        return {name: self._checked(name, each) for name, each in given.items() if each is not None}

    def with_defaults(self, request: Request) -> Request:
        """Add a default for each missing field, and refuse if a required field is missing."""
        whole = self._defaults | request
        for name, value in whole.items():
            if value is NEEDED:
                raise self._missing_field(self.fields[name])
        return whole

    def _missing_field(self, field: Field) -> UsageError:
        message = f"{self.path} needs {field.label}"
        if field.choices:
            message += f": {listed(field.choices, 'or')}"
        return UsageError(f"{message}. See 'mistroll {self.path} --help'.", field.choices)

    def _checked(self, name: str, value: Any) -> Any:
        if name in self.fields:
            return self.fields[name].checked(value)
        if self.takes_any_field:
            return value
        close = near_misses(name, self.fields) or list(self.fields)
        raise UsageError(f"{self.path} has no field '{name}'. It has {listed(close)}.", close)


JSON = Field("json", Annotated[bool, Option("--json", "Print one JSON object instead of a card.")])

YES = Field("yes", Annotated[bool, Option("--yes", "Take the first meaning of any question.")])
DRY_RUN = Field("dry_run", Annotated[bool, Option("--dry-run", "Show it all, and save nothing.")])

MANY_ROLLS = (
    Field("odds", Annotated[bool, Option("--odds", "Show the exact chances, and roll nothing.")]),
    Field("times", Annotated[int, Option("--times N", "Roll N times and count; saves nothing.")]),
    Field("each", Annotated[bool, Option("--each", "With --times: a line for each roll.")]),
)

GET = Field(
    "get",
    Annotated[
        Sequence[str],
        Option("--get KEY", "Print only this value or CSV column, such as total. Repeats."),
    ],
)

TO_FILE = Field(
    "to_file",
    Annotated[str, Option("--output -o FILE", "Write the output to FILE.", complete="path")],
)

WATCH = Field(
    "watch", Annotated[bool, Option("--watch", "Redraw it when anything changes. Ctrl-C ends.")]
)


def format_flag(help: str, *formats: str) -> Field:
    """Declare `--format`. The command's view writes each format in its `document` method."""
    return Field("format", Annotated[str, Option("--format FORMAT", help, choices=formats)])


HANDOUT = format_flag("text, or markdown or html for a handout.", "text", "markdown", "html")

TABULAR = (format_flag("text, csv or markdown.", "text", "csv", "markdown"), TO_FILE)


class Terminal(Dialogue, Protocol):
    """The services that the command line offers to a command's `prepare` step."""

    format: str | None

    @property
    def context(self) -> Context: ...

    @property
    def is_interactive(self) -> bool: ...

    def parse(self, command: "Declaration", words: Sequence[str]) -> Request:
        """Parse words as the flags of another command."""


class Declaration:
    """A command's path, fields and help, all read from one function.

    The function's docstring is the help, and its last paragraph holds the examples. `extras` are
    fields that only the command line takes.
    """

    system: str | None = None
    scope: object = None
    # Whether a lone colon starts a description everywhere, and not only at the prompt.
    takes_colon = False

    def __init__(self, function: Callable[..., Any], extras: Sequence[Field] = ()) -> None:
        self.function = function
        self.extras = extras
        self.path = ""
        self.help = function.__doc__ or ""

    def is_bare_word(self, word: str) -> bool:
        """Return whether a word with no flag is taken by `read_bare_word`, and is no argument."""
        return False

    def read_bare_word(self, word: str, request: Request) -> Request:
        """Return the request with a bare word in the field that the word belongs to."""
        raise NotImplementedError

    def register(self, path: str) -> None:
        self.path = path
        DECLARED[path] = self

    def transaction(self, context: Context, access: Access) -> Transaction:
        return Transaction(context, self.path, self.system, access, self.scope)

    @cached_property
    def signature(self) -> Signature:
        return Signature(self.path, self.function)

    @cached_property
    def fields(self) -> dict[str, Field]:
        """The fields that the command line takes, by name."""
        declared = [*self.signature.fields.values(), *self.extras]
        return {each.name: each for each in declared if each.is_on_command_line}

    @cached_property
    def flags(self) -> dict[str, Field]:
        return {name: each for each in self.fields.values() for name in each.option.names}

    @cached_property
    def arguments(self) -> tuple[Field, ...]:
        return tuple(each for each in self.fields.values() if not each.option.names)

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0]

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.help).rpartition("\n\n")[0]

    @property
    def examples(self) -> list[str]:
        return inspect.cleandoc(self.help).rpartition("\n\n")[2].splitlines()


def _statuses_in(typed: str) -> list[str]:
    """Return the statuses in a value. It has several only if commas part names that have tiers."""
    several = split_item(typed) if "," in typed else []
    return several or [typed]
