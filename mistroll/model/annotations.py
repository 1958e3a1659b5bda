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
    return next((mark for mark in marks if isinstance(mark, Within)), None)


def options_of(annotation: Any) -> list[str]:
    """Return the values that a `Literal` allows, including a `Literal` inside a union."""
    if (origin := get_origin(annotation)) is Literal:
        return list(get_args(annotation))
    is_union = origin in (Union, UnionType)
    return [word for each in get_args(annotation) for word in options_of(each)] if is_union else []


def blank(annotation: Any) -> Any:
    """Return a type's blank value: None, False, 0, an empty value, or a Literal's first value."""
    bare = unwrapped(annotation)[0]
    origin = get_origin(bare) or bare
    if origin is Literal:
        return get_args(bare)[0]
    if origin is Sequence:
        return ()
    return origin() if origin in (list, dict, bool, int, str) else None


@cache
def conformer(annotation: Any) -> Callable[[Any], Any]:
    """Return a validator for a type, which adds missing `Later` keys or raises Mismatch."""
    bare, marks = unwrapped(annotation)
    origin = get_origin(bare)
    arguments = get_args(bare)
    if bare is Any:
        return lambda value: value
    if is_typeddict(bare):
        return _typed_dict(bare.__annotations__, bare.__required_keys__)
    if origin in (Union, UnionType):
        return _union([conformer(each) for each in arguments])
    if origin in (list, Sequence):
        item = conformer(arguments[0])
        return lambda value: [item(each) for each in _check(value, type(value) in (list, tuple))]
    if origin is dict:
        item = conformer(arguments[1])
        return lambda value: {k: item(v) for k, v in _check(value, type(value) is dict).items()}
    if origin is Literal:
        return lambda value: _check(value, value in arguments)
    if span := span_of(marks):
        return lambda value: _check(value, type(value) is int and span.low <= value <= span.high)
    return lambda value: _check(
        value, type(value) is bare or (bare is str and isinstance(value, str))
    )


def _check(value: Any, is_valid: bool) -> Any:
    if not is_valid:
        raise Mismatch
    return value


def _union(options: list[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    def conformed(value: Any) -> Any:
        for option in options:
            try:
                return option(value)
            except Mismatch:
                continue
        raise Mismatch

    return conformed


def _typed_dict(annotations: Mapping[str, Any], required: frozenset[str]) -> Callable[[Any], Any]:
    keys = [(key, conformer(each), unwrapped(each)[1]) for key, each in annotations.items()]

    def conformed(value: Any) -> Any:
        result = dict(_check(value, type(value) is dict))
        for key, conform, marks in keys:
            if key in result:
                result[key] = conform(result[key])
            elif "later" in marks:
                result[key] = blank(annotations[key])
            elif key in required:
                raise Mismatch
        return result

    return conformed
