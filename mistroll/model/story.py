"""The story of a session. Each journaled command declares how it adds to the story."""

from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

# A saved command's result, with its `time` in UTC.
LogEntry = dict[str, Any]


class Moment(TypedDict):
    """An action and its consequences. For another game's roll, `other` holds the roll's result."""

    heroes: list[str]
    action: str | None
    tags: list[str]
    targets: list[str]
    outcome: str
    left: dict[str, list[str]]  # the statuses that each sheet was given
    fell: list[str]
    overcome_by: dict[str, str]  # the status that overcame a challenge, if it was not harm
    clocks: list[str]  # for each clock that filled, its text for that event, or else its name
    other: LogEntry | None


class Chapter(TypedDict):
    """A scene, or the events between scenes if `scene` is None."""

    scene: str | None
    camp: bool
    moments: list[Moment]


class HeroNow(TypedDict):
    name: str
    statuses: list[str]
    tags: list[str]
    overcome: bool


class Story:
    """Collects the parts of a recap from a session's results, oldest first."""

    def __init__(self) -> None:
        self.chapters: list[Chapter] = []
        self.discoveries: list[str] = []
        self.remarks: list[str] = []
        self.growth: list[LogEntry] = []
        self.start_chapter(None)

    @property
    def chapter(self) -> Chapter:
        return self.chapters[-1]

    def start_chapter(self, scene: str | None, camp: bool = False) -> None:
        self.chapters.append({"scene": scene, "camp": camp, "moments": []})

    def add_moment(self, heroes: list[str], outcome: str) -> Moment:
        """Add a moment to the current chapter, and return it so that the caller can fill it in."""
        moment: Moment = {
            "heroes": heroes,
            "action": None,
            "tags": [],
            "targets": [],
            "outcome": outcome,
            "left": {},
            "fell": [],
            "overcome_by": {},
            "clocks": [],
            "other": None,
        }
        self.chapter["moments"].append(moment)
        return moment

    def latest_moment(self, *heroes: str | None) -> Moment | None:
        """Return the latest moment in the current chapter that has one of the heroes."""
        for moment in reversed(self.chapter["moments"]):
            if any(hero in moment["heroes"] for hero in heroes):
                return moment
        return None


R = TypeVar("R")
Recapper = Callable[[Story, R], None]


def left_out(story: Story, result: object) -> None:
    """Leave the command out of recaps."""


def as_sentence(story: Story, result: Any) -> None:
    """Add the command to recaps, using the sentence that its view writes for the log."""
    moment = story.add_moment(heroes=[], outcome=result.get("outcome", ""))
    moment["other"] = result
