"""The story of a session. Each journaled command declares how it adds to the story."""

from collections.abc import Callable, Collection
from typing import Any, TypedDict, TypeVar

# A saved command's result, with its `time` in UTC.
LogEntry = dict[str, Any]


class Event(TypedDict):
    """A clause such as "Wren", "lost", "“sling”". With no subject, `what` is a whole sentence."""

    subject: str
    verb: str
    what: str


class Moment(TypedDict):
    """An action with its Effects, a Consequence, or another change.

    For a note, a draw or another game's roll, `other` holds the command's result.
    """

    heroes: list[str]
    helpers: list[str]  # the allies who lent a tag
    action: str | None
    tags: list[str]
    targets: list[str]
    outcome: str
    left: dict[str, list[str]]  # the statuses that each sheet was given
    fell: list[str]
    overcome_by: dict[str, str]  # the status that overcame a challenge, if it was not harm
    clocks: list[str]  # for each clock that filled, its text for that event, or else its name
    events: list[Event]  # all that the recap tells after the action, in order
    other: LogEntry | None


class Chapter(TypedDict):
    """A scene, or the events between scenes if `scene` is None."""

    scene: str | None
    camp: bool
    heroes: list[str]  # the heroes and the challenges with which the scene started
    challenges: list[str]
    moments: list[Moment]


class HeroNow(TypedDict):
    name: str
    statuses: list[str]
    tags: list[str]
    scratched: list[str]
    overcome: bool


class Story:
    """Collects the parts of a recap from a session's results, oldest first."""

    def __init__(self, party: Collection[str]) -> None:
        self.party = party  # the names of the heroes and their fellowships
        self.foes: list[str] = []  # the names of the challenges in the current scene
        self.chapters: list[Chapter] = []
        self.discoveries: list[str] = []
        self.remarks: list[str] = []
        self.growth: list[LogEntry] = []
        self.start_chapter(None)

    @property
    def chapter(self) -> Chapter:
        return self.chapters[-1]

    def start_chapter(self, scene: str | None, camp: bool = False) -> None:
        self.foes = []
        self.chapters.append(
            {"scene": scene, "camp": camp, "heroes": [], "challenges": [], "moments": []}
        )

    def add_moment(self, heroes: list[str], outcome: str) -> Moment:
        """Add a moment to the current chapter, and return it so that the caller can fill it in."""
        moment: Moment = {
            "heroes": heroes,
            "helpers": [],
            "action": None,
            "tags": [],
            "targets": [],
            "outcome": outcome,
            "left": {},
            "fell": [],
            "overcome_by": {},
            "clocks": [],
            "events": [],
            "other": None,
        }
        self.chapter["moments"].append(moment)
        return moment

    def latest_roll(self, *heroes: str | None) -> Moment | None:
        """Return the latest action in the current chapter by one of the heroes."""
        for moment in reversed(self.chapter["moments"]):
            if moment["outcome"] and any(hero in moment["heroes"] for hero in heroes):
                return moment
        return None


def has_content(moment: Moment) -> bool:
    return bool(moment["outcome"] or moment["events"] or moment["other"])


def add_event(moment: Moment, subject: str, verb: str, what: str = "") -> None:
    moment["events"].append({"subject": subject, "verb": verb, "what": what})


def add_sentence(moment: Moment, text: str) -> None:
    add_event(moment, "", "", full_sentence(text))


def full_sentence(text: str) -> str:
    """Return a text with a full stop, unless it ends a sentence already."""
    text = text.strip()
    if ends_sentence(text):
        return text
    return f"{text.rstrip(',;:')}."


def ends_sentence(text: str) -> bool:
    """Return whether a text has a closing mark, even before a quote or the end of emphasis."""
    return text.rstrip(" \"'”’»*_").endswith((".", "!", "?", "…", "。", "！", "？"))


R = TypeVar("R")
Recapper = Callable[[Story, R], None]


def left_out(story: Story, result: object) -> None:
    """Leave the command out of recaps."""


def as_sentence(story: Story, result: Any) -> None:
    """Add the command to recaps, using the sentence that its view writes for the log."""
    moment = story.add_moment(heroes=[], outcome=result.get("outcome", ""))
    moment["other"] = result
