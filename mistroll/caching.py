"""A cached property that takes no lock.

In Python 3.11, `functools.cached_property` holds one lock for every instance of a class. A thread
that waits for the campaign's lock inside such a property blocks the thread that has the campaign's
lock, and neither ever continues. Python 3.12 has no such lock, and does not need this module.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class cached_property(Generic[T]):
    def __init__(self, method: Callable[[Any], T]) -> None:
        self._method = method

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        value = self._method(instance)
        vars(instance)[self._method.__name__] = value
        return value
