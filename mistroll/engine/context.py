"""The context that all the commands of one campaign share."""

import os
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from mistroll.caching import cached_property
from mistroll.errors import FollowUp, Refusal
from mistroll.model.hiding import Audience
from mistroll.storage.paths import Paths
from mistroll.storage.store import DryRunStore, Store
from mistroll.storage.system import state_folder

if TYPE_CHECKING:
    from mistroll.engine.transaction import Transaction

FollowUpWriter = Callable[[FollowUp, "Transaction"], str]


def state_home() -> Path:
    """Return the user's state folder, for locks, prompt history and play outside a campaign."""
    return state_folder(os.environ, os.path.expanduser("~")) / "mistroll"


class Context:
    """The store, the dice, and the hero who overrides the default hero.

    `here` returns the folder that typed paths start from, and `campaign` returns the campaign's
    folder, if any. Both are called lazily, since some commands need neither. `warn` receives each
    command's warnings, even if the command is refused. With `confined`, no name or path may lead
    outside the campaign's folder, except to read the `libraries`.
    """

    def __init__(
        self,
        here: Callable[[], Path],
        campaign: Callable[[], Path | None],
        random: Random,
        hero: str = "",
        warn: Callable[[Sequence[str]], None] = lambda warnings: None,
        confined: bool = False,
        libraries: Sequence[Path] = (),
    ) -> None:
        self.here = here
        self.home = state_home()
        self._campaign = campaign
        self.random = random
        self.hero = hero
        self.warn = warn
        self.confined = confined
        self._libraries = libraries
        self.peeks = False  # whether commands skip the lock, and so never wait
        self.asks = False  # whether a likely slip raises `Unconfirmed` instead of warning
        self.yes = False  # whether every question takes its default
        # Receives each report before it is saved, and may refuse the command.
        self.before_saving: Callable[[Mapping[str, Any]], object] = lambda report: None
        # Writes a suggested command in short form. With None, it is written as the long form.
        self.write_follow_up: FollowUpWriter | None = None
        self.seat: str | None = None  # the name of the hero whose player gave the command
        self.audience: Audience | None = None  # if set, names find only what players can see
        self.most_session_lines: int | None = None  # how far back a session is read, if limited
        self.tables_read: set[Path] = set()  # files that `--output` must not replace
        self._dry_run_of: Context | None = None

    @property
    def saves(self) -> bool:
        return self._dry_run_of is None

    @cached_property
    def store(self) -> Store:
        if self._dry_run_of:
            return DryRunStore(self._dry_run_of.store)
        here = self.here()
        campaign = self._campaign()
        expand = os.path.expanduser
        paths = Paths(here, campaign, self.home, self.confined, self._libraries, expand)
        return Store(paths, self.warn)

    def check_outside_libraries(self, path: Path) -> None:
        """Refuse a library's path for a write that does not go through this context's store."""
        try:
            self.store.read_settings()
        except Refusal:  # A campaign that cannot be opened names no libraries.
            return
        self.store.paths.check_outside_libraries(path)

    def copy(self) -> "Context":
        """Return a context with the same store, whose other settings can be changed."""
        other = copy(self)
        other.store = self.store
        return other

    def with_dice(self, random: Random) -> "Context":
        """Return a context with the same store and another random generator."""
        other = self.copy()
        other.random = random
        return other

    def quiet(self) -> "Context":
        """Return a context with the same store that mutes `warn`. Results still list warnings."""
        other = self.copy()
        other.warn = lambda warnings: None
        return other

    def for_previews(self) -> "Context":
        """Return a context to use at every keystroke: quiet, lock-free and saving nothing."""
        preview = self.with_dice(Random()).quiet().dry_run()
        preview.peeks = True
        return preview

    def dry_run(self) -> "Context":
        """Return a context that starts from this context's data and saves nothing."""
        dry = Context(self.here, self._campaign, self.random, self.hero, self.warn, self.confined)
        dry._dry_run_of = self
        dry.tables_read = self.tables_read
        dry.yes = self.yes
        return dry
