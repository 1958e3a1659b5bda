"""What the table remembers between commands: unspent Power, pending Threats, the defaults."""

from collections.abc import Callable, Mapping
from typing import Any

from mistroll.model.annotations import Mismatch, conformer

# Only the keys that change. None forgets one.
StateChanges = Mapping[str, Any]


class State:
    """Values by key. Keys are small, so that two heroes' commands touch different ones.

    `damaged` hears of each key whose value is not of the type that it is asked for as.
    """

    def __init__(
        self, values: Mapping[str, Any], damaged: Callable[[str], None] = lambda key: None
    ) -> None:
        self.values, self._damaged = values, damaged

    def get(self, key: str, annotation: Any) -> Any:
        """None if it is not there, or is damaged."""
        if self.values.get(key) is None:
            return None
        try:
            return conformer(annotation)(self.values[key])
        except Mismatch:
            self._damaged(key)
            return None

    def under(self, prefix: str) -> list[str]:
        """What follows the prefix, in each key that has it."""
        keys = (key for key, value in self.values.items() if value is not None)
        return [key.removeprefix(prefix) for key in keys if key.startswith(prefix)]

    def changed(self, changes: StateChanges) -> "State":
        return State({**self.values, **changes}, self._damaged)
