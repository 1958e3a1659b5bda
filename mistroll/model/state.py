"""The state that is kept between commands: unspent Power, pending Threats and the defaults."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from mistroll.model.annotations import Mismatch, conformer

T = TypeVar("T")

# Holds only the keys that change. A value of None deletes its key.
StateChanges = Mapping[str, Any]
# With a sheet's id, the key of the ids that the sheet had before it was renamed.
FORMERLY = "formerly:"
# The key of the present session's number.
SESSION = "session"


class State:
    """A key-value store. Keys are fine-grained, so two heroes' commands change different keys.

    `damaged` is called with each key whose value does not have the requested type.
    """

    def __init__(
        self, values: Mapping[str, Any], damaged: Callable[[str], None] = lambda key: None
    ) -> None:
        self.values = values
        self._damaged = damaged

    def get(self, key: str, annotation: type[T]) -> T | None:
        """Return the key's value, or None if the value is missing or has the wrong type."""
        if self.values.get(key) is None:
            return None
        try:
            return cast(T, conformer(cast(Any, annotation))(self.values[key]))
        except Mismatch:
            self._damaged(key)
            return None

    def under(self, prefix: str) -> list[str]:
        """Return the keys that start with `prefix`, with the prefix removed."""
        keys = (key for key, value in self.values.items() if value is not None)
        return [key.removeprefix(prefix) for key in keys if key.startswith(prefix)]

    def ids_of(self, sheet_id: str) -> list[str]:
        """Return the ids that a sheet had before it was renamed, and then its present id."""
        former_ids = self.get(FORMERLY + sheet_id, list[str]) or []
        return [*former_ids, sheet_id]

    def changed(self, changes: StateChanges) -> "State":
        return State({**self.values, **changes}, self._damaged)
