"""`Campaign`, the Python API. It has a method for each command."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random, SystemRandom
from typing import Self

from mistroll.engine.context import Context
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, UsageError
from mistroll.features.journal.amending import latest_roll
from mistroll.features.journal.commands import JournalCommands
from mistroll.features.roll.commands import RollCommands
from mistroll.features.sheets.commands import SheetCommands
from mistroll.features.story.commands import StoryCommands
from mistroll.features.tables.commands import TableCommands
from mistroll.games.forts.commands import FortsCommands
from mistroll.games.ladder.commands import LadderCommands
from mistroll.games.mist.actions.commands import ActionCommands
from mistroll.games.mist.camp.commands import CampCommands
from mistroll.games.mist.consequences.commands import ConsequenceCommands
from mistroll.games.mist.effects.commands import EffectCommands
from mistroll.games.mist.forecast.commands import ForecastCommands
from mistroll.games.mist.importers.commands import ImportCommands
from mistroll.games.mist.scene.commands import SceneCommands
from mistroll.games.mist.theme.commands import ThemeCommands
from mistroll.games.overworld.commands import OverworldCommands
from mistroll.players.proposals import ProposalCommands
from mistroll.players.seat import Seat
from mistroll.storage.paths import MARKER, is_campaign, real_path


class Mist(ActionCommands, EffectCommands, ConsequenceCommands, ForecastCommands):
    """Legend in the Mist."""


class Campaign(
    SheetCommands,
    ImportCommands,
    JournalCommands,
    StoryCommands,
    RollCommands,
    ProposalCommands,
    TableCommands,
):
    """A folder of sheets with a journal. Each game's commands are under its name: `table.mist`.

    With a `seed`, the dice fall the same way every time. `hero` takes the place of the default
    hero. While the campaign is `confined`, no name leads out of its folder, except to read the
    folders in `libraries`. `warn` is called with each command's warnings, even if it is refused.
    With `yes`, every question takes its default.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | Context,
        *,
        seed: int | None = None,
        hero: str = "",
        confined: bool = True,
        libraries: Sequence[str | os.PathLike[str]] = (),
        warn: Callable[[Sequence[str]], None] = lambda warnings: None,
        yes: bool = False,
    ) -> None:
        if not isinstance(folder, Context):
            root = real_path(Path(folder))
            if not is_campaign(root):
                raise Refusal(f"{root} has no {MARKER}. Campaign.create starts a campaign.", "file")
            random = SystemRandom() if seed is None else Random(seed)
            if isinstance(libraries, str):
                raise UsageError("libraries takes a list of folders. Put the folder in a list.")
            granted = [Path(os.path.abspath(each)) for each in libraries]
            folder = Context(lambda: root, lambda: root, random, hero, warn, confined, granted)
            folder.yes = yes
        super().__init__(folder)
        self.mist = Mist(folder)
        self.scene = SceneCommands(folder)
        self.camp = CampCommands(folder)
        self.theme = ThemeCommands(folder)
        self.ladder = LadderCommands(folder)
        self.forts = FortsCommands(folder)
        self.overworld = OverworldCommands(folder)

    @classmethod
    def create(
        cls, folder: str | os.PathLike[str], *, seed: int | None = None, empty: bool = False
    ) -> Self:
        """Start a campaign in a folder, without overwriting anything, and return it."""
        root = real_path(Path(folder))
        cls(Context(lambda: root, lambda: root, Random())).init(empty=empty)
        return cls(root, seed=seed)

    def dry_run(self) -> Self:
        """Return a campaign that saves nothing. Its later commands see what earlier ones did."""
        return type(self)(self._context.dry_run())

    def seat(self, hero: str | None = None) -> Seat:
        """Return a seat for a hero's player. With no hero, the seat can only read."""
        return Seat(self._context, hero)

    def latest_roll(self) -> str:
        """Return the command that `amend` would redo, such as "ladder combat"."""
        with Transaction(self._context, "amend", None, "read") as transaction:
            return latest_roll(transaction).command.path
