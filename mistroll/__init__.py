"""A dice roller with YAML character sheets. Only the names in `__all__` are offered to programs.

Each name is imported when it is first used, so that the command does not wait for them all.
"""

__version__ = "1.3.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mistroll.campaign import Campaign as Campaign
    from mistroll.cli.embedding import render as render
    from mistroll.cli.embedding import run as run
    from mistroll.engine.waiting import Declined as Declined
    from mistroll.engine.waiting import Proposal as Proposal
    from mistroll.engine.waiting import Withdrawn as Withdrawn
    from mistroll.errors import Refusal as Refusal
    from mistroll.features.journal.statistics import Statistics as Statistics
    from mistroll.features.journal.undoing import Undone as Undone
    from mistroll.features.roll.commands import roll as roll
    from mistroll.features.roll.rules import NotationResult as NotationResult
    from mistroll.features.sheets.results import Defaults as Defaults
    from mistroll.features.sheets.results import Deleted as Deleted
    from mistroll.features.sheets.results import Listing as Listing
    from mistroll.features.sheets.results import Renamed as Renamed
    from mistroll.features.sheets.results import Started as Started
    from mistroll.features.sheets.results import Validation as Validation
    from mistroll.features.sheets.results import Written as Written
    from mistroll.features.story.recap import Note as Note
    from mistroll.features.story.recap import Recap as Recap
    from mistroll.features.story.recap import Session as Session
    from mistroll.features.tables.rules import DrawResult as DrawResult
    from mistroll.games.forts.rules import ExertResult as ExertResult
    from mistroll.games.forts.rules import InitiativeResult as InitiativeResult
    from mistroll.games.forts.rules import InspireResult as InspireResult
    from mistroll.games.forts.rules import RestResult as RestResult
    from mistroll.games.forts.rules import SpellResult as SpellResult
    from mistroll.games.ladder.results import CombatResult as CombatResult
    from mistroll.games.ladder.results import DistractResult as DistractResult
    from mistroll.games.ladder.results import HazardResult as HazardResult
    from mistroll.games.ladder.results import MagicResult as MagicResult
    from mistroll.games.ladder.results import PrayerResult as PrayerResult
    from mistroll.games.ladder.results import RoundResult as RoundResult
    from mistroll.games.ladder.results import SkillResult as SkillResult
    from mistroll.games.ladder.results import StepResult as StepResult
    from mistroll.games.mist.camp.rules import ActivityResult as ActivityResult
    from mistroll.games.mist.common.results import ActionResult as ActionResult
    from mistroll.games.mist.common.results import PushResult as PushResult
    from mistroll.games.mist.common.results import SacrificeResult as SacrificeResult
    from mistroll.games.mist.common.results import ThreatResult as ThreatResult
    from mistroll.games.mist.consequences.suffering import ReactionResult as ReactionResult
    from mistroll.games.mist.consequences.suffering import SufferResult as SufferResult
    from mistroll.games.mist.effects.ledger import MarkResult as MarkResult
    from mistroll.games.mist.effects.ledger import SpendResult as SpendResult
    from mistroll.games.mist.forecast.rules import ForecastResult as ForecastResult
    from mistroll.games.mist.forecast.rules import OddsTable as OddsTable
    from mistroll.games.mist.forecast.rules import SceneForecast as SceneForecast
    from mistroll.games.mist.importers.commands import ImportResult as ImportResult
    from mistroll.games.mist.scene.rules import Board as Board
    from mistroll.games.mist.scene.rules import SceneResult as SceneResult
    from mistroll.games.mist.theme.rules import GrowthResult as GrowthResult
    from mistroll.games.overworld.rules import CheckResult as CheckResult
    from mistroll.games.overworld.rules import FactionResult as FactionResult
    from mistroll.games.overworld.rules import InvokeResult as InvokeResult
    from mistroll.games.overworld.rules import MapTagResult as MapTagResult
    from mistroll.games.overworld.rules import ResetResult as ResetResult
    from mistroll.games.overworld.rules import StanceResult as StanceResult
    from mistroll.model.results import Counts as Counts
    from mistroll.model.results import Odds as Odds
    from mistroll.model.results import Report as Report
    from mistroll.players.seat import Seat as Seat
    from mistroll.players.seat_use import Outlook as Outlook
    from mistroll.players.seat_use import Preview as Preview
else:
    _NAMES = {
        "campaign": "Campaign",
        "players.seat": "Seat",
        "players.seat_use": "Outlook Preview",
        "engine.waiting": "Declined Proposal Withdrawn",
        "features.roll.commands": "roll",
        "features.roll.rules": "NotationResult",
        "cli.embedding": "render run",
        "errors": "Refusal",
        "model.results": "Counts Odds Report",
        "features.sheets.results": "Defaults Deleted Listing Renamed Started Validation Written",
        "features.journal.statistics": "Statistics",
        "features.journal.undoing": "Undone",
        "features.story.recap": "Note Recap Session",
        "features.tables.rules": "DrawResult",
        "games.mist.common.results": "ActionResult PushResult SacrificeResult ThreatResult",
        "games.mist.importers.commands": "ImportResult",
        "games.mist.effects.ledger": "MarkResult SpendResult",
        "games.mist.consequences.suffering": "ReactionResult SufferResult",
        "games.mist.forecast.rules": "ForecastResult OddsTable SceneForecast",
        "games.mist.scene.rules": "Board SceneResult",
        "games.mist.camp.rules": "ActivityResult",
        "games.mist.theme.rules": "GrowthResult",
        "games.ladder.results": "CombatResult DistractResult HazardResult MagicResult "
        "PrayerResult RoundResult SkillResult StepResult",
        "games.forts.rules": "ExertResult InitiativeResult InspireResult RestResult SpellResult",
        "games.overworld.rules": "CheckResult FactionResult InvokeResult MapTagResult "
        "ResetResult StanceResult",
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module 'mistroll' has no attribute '{name}'")
        return getattr(import_module(f"mistroll.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
