"""Check plain values against the type annotations of requests and results."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    TypeVar,
    Union,
    get_args,
    get_origin,
    is_typeddict,
)

T = TypeVar("T")

# A key that an earlier release did not store. A missing key gets its type's blank value.
Later = Annotated[T, "later"]
# A field that changes which dice are rolled, so `amend` cannot change the field.
PicksDice = Annotated[T, "picks dice"]


# Marks a field that names new tags, so that a comma in a value is asked about.
NEW_TAGS = "new tags"
# Marks a field of statuses, in which a value such as "tired-1,wet-2" is several.
NEW_STATUSES = "new statuses"


class Within:
    """The bounds of a number, for `Annotated`."""

    def __init__(self, low: int, high: int) -> None:
        self.low = low
        self.high = high


class Alone(frozenset[str]):
    """Values of a repeated field that `amend` never combines with other values, for `Annotated`."""


class Mismatch(ValueError):
    """A value is not of its declared type."""


def unwrapped(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """Return the bare type, and the metadata from `Annotated`, `Required` and `NotRequired`."""
    origin = get_origin(annotation)
    if origin not in (Annotated, Required, NotRequired):
        return annotation, ()
    inner, *marks = get_args(annotation)
    bare, more = unwrapped(inner)
    return bare, (origin, *marks, *more)


def span_of(marks: Sequence[Any]) -> Within | None:
    for mark in marks:
        if isinstance(mark, Within):
            return mark
    return None


def options_of(annotation: Any) -> list[str]:
    """Return the values that a `Literal` allows, including a `Literal` inside a union."""
    origin = get_origin(annotation)
    if origin is Literal:
        return list(get_args(annotation))
    options = []
    if origin in (Union, UnionType):
        for member in get_args(annotation):
            options += options_of(member)
    return options


def blank(annotation: Any) -> Any:
    """Return a type's blank value: None, False, 0, an empty value, or a Literal's first value."""
    bare, _ = unwrapped(annotation)
    origin = get_origin(bare) or bare
    if origin is Literal:
        return get_args(bare)[0]
    if origin is Sequence:
        return ()
    if origin in (list, dict, bool, int, str):
        return origin()
    return None


@cache
def conformer(annotation: Any) -> Callable[[Any], Any]:
    """Return a validator for a type, which adds missing `Later` keys or raises Mismatch."""
    bare, marks = unwrapped(annotation)
    origin = get_origin(bare)
    arguments = get_args(bare)
    if bare is Any:
        return lambda value: value
    if is_typeddict(bare):
        return _typed_dict_conformer(bare.__annotations__, bare.__required_keys__)
    if origin in (Union, UnionType):
        return _union_conformer([conformer(each) for each in arguments])
    if origin in (list, Sequence):
        return _list_conformer(conformer(arguments[0]))
    if origin is dict:
        return _dict_conformer(conformer(arguments[1]))
    if origin is Literal:
        return lambda value: _checked(value, value in arguments)
    if span := span_of(marks):
        return lambda value: _checked(value, type(value) is int and span.low <= value <= span.high)
    if bare is str:
        return lambda value: _checked(value, isinstance(value, str))
    return lambda value: _checked(value, type(value) is bare)


def _checked(value: Any, is_valid: bool) -> Any:
    if not is_valid:
        raise Mismatch
    return value


def _list_conformer(conform_item: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def conformed(value: Any) -> Any:
        if type(value) not in (list, tuple):
            raise Mismatch
        return [conform_item(item) for item in value]

    return conformed


def _dict_conformer(conform_item: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def conformed(value: Any) -> Any:
        if type(value) is not dict:
            raise Mismatch
        return {key: conform_item(item) for key, item in value.items()}

    return conformed


def _union_conformer(options: list[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    def conformed(value: Any) -> Any:
        for option in options:
            try:
                return option(value)
            except Mismatch:
                continue
        raise Mismatch

    return conformed


def _typed_dict_conformer(
    annotations: Mapping[str, Any], required: frozenset[str]
) -> Callable[[Any], Any]:
    keys = [(key, conformer(each), unwrapped(each)[1]) for key, each in annotations.items()]

    def conformed(value: Any) -> Any:
        if type(value) is not dict:
            raise Mismatch
        result = dict(value)

        for key, conform, marks in keys:
            if key in result:
                result[key] = conform(result[key])
            elif "later" in marks:
                result[key] = blank(annotations[key])
            elif key in required:
                raise Mismatch
        return result

    return conformed
