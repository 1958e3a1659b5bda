"""What the commands of one process share: all of a batch, or of an evening at the prompt."""

from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from mistroll.storage.journal import JournalLine
from mistroll.storage.paths import Paths
from mistroll.storage.store import Store


class Session:
    def __init__(
        self,
        store: Store | None = None,
        json: bool = False,
        random: Random | None = None,
        barred: tuple[str, ...] = (),
    ) -> None:
        self._store = store
        self.random = random or Random()
        self.json = json
        self.barred = barred

    @cached_property
    def store(self) -> Store:
        return self._store or Store(Paths())


class Call(NamedTuple):
    """One command about to run. `given` has only the values that were typed."""

    path: str
    system: str | None
    given: dict[str, Any]
    session: Session
    amending: JournalLine | None = None
