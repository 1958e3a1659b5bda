"""Checks plain values against the type annotations of requests and results."""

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

# A key that an earlier release did not store. Where it is missing, it is read as blank.
Later = Annotated[T, "later"]
# A field that changes which dice are rolled, so `amend` cannot change it.
PicksDice = Annotated[T, "picks dice"]


class Within:
    """The bounds of a number, for `Annotated`."""

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high


class Alone(frozenset[str]):
    """For `Annotated`: values of a repeated field that `amend` never joins with others."""


class Mismatch(ValueError):
    """A value is not of its declared type."""


def unwrapped(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """The type itself, and what `Annotated`, `Required` and `NotRequired` said of it."""
    origin = get_origin(annotation)
    if origin not in (Annotated, Required, NotRequired):
        return annotation, ()
    inner, *marks = get_args(annotation)
    bare, more = unwrapped(inner)
    return bare, (origin, *marks, *more)


def span_of(marks: Sequence[Any]) -> Within | None:
    return next((mark for mark in marks if isinstance(mark, Within)), None)


def options_of(annotation: Any) -> list[str]:
    """The words that a `Literal` allows, also inside a union."""
    if (origin := get_origin(annotation)) is Literal:
        return list(get_args(annotation))
    is_union = origin in (Union, UnionType)
    return [word for each in get_args(annotation) for word in options_of(each)] if is_union else []


def blank(annotation: Any) -> Any:
    """The value that stands for nothing: None, False, 0, an empty list, a Literal's first word."""
    bare = unwrapped(annotation)[0]
    origin = get_origin(bare) or bare
    if origin is Literal:
        return get_args(bare)[0]
    if origin is Sequence:
        return ()
    return origin() if origin in (list, dict, bool, int, str) else None


@cache
def conformer(annotation: Any) -> Callable[[Any], Any]:
    """A function that returns a value of this type, with `Later` keys added, or raises Mismatch."""
    bare, marks = unwrapped(annotation)
    origin, arguments = get_origin(bare), get_args(bare)
    if bare is Any:
        return lambda value: value
    if is_typeddict(bare):
        return _keyed(bare.__annotations__, bare.__required_keys__)
    if origin in (Union, UnionType):
        return _either([conformer(each) for each in arguments])
    if origin in (list, Sequence):
        item = conformer(arguments[0])
        return lambda value: [item(each) for each in _held(value, type(value) in (list, tuple))]
    if origin is dict:
        item = conformer(arguments[1])
        return lambda value: {k: item(v) for k, v in _held(value, type(value) is dict).items()}
    if origin is Literal:
        return lambda value: _held(value, value in arguments)
    if span := span_of(marks):
        return lambda value: _held(value, type(value) is int and span.low <= value <= span.high)
    return lambda value: _held(
        value, type(value) is bare or (bare is str and isinstance(value, str))
    )


def _held(value: Any, holds: bool) -> Any:
    if not holds:
        raise Mismatch
    return value


def _either(options: list[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    def conformed(value: Any) -> Any:
        for option in options:
            try:
                return option(value)
            except Mismatch:
                continue
        raise Mismatch

    return conformed


def _keyed(annotations: Mapping[str, Any], required: frozenset[str]) -> Callable[[Any], Any]:
    keys = [(key, conformer(each), unwrapped(each)[1]) for key, each in annotations.items()]

    def conformed(value: Any) -> Any:
        whole = dict(_held(value, type(value) is dict))
        for key, conform, marks in keys:
            if key in whole:
                whole[key] = conform(whole[key])
            elif "later" in marks:
                whole[key] = blank(annotations[key])
            elif key in required:
                raise Mismatch
        return whole

    return conformed
