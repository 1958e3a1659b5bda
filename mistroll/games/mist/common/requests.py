"""The request fields that the Mist commands share. Names are kept as they were typed."""

import re
from typing import Annotated, Literal, TypedDict

from mistroll.model.annotations import Alone
from mistroll.model.requests import (
    AllyFlags,
    Answering,
    BareWords,
    ChallengeFlags,
    HeroFlag,
    Modifier,
    NoHero,
    Option,
    Request,
    Texts,
)

Outcome = Literal["success", "mixed", "failure"]
Stance = Literal["before", "beside", "behind"]
Sojourn = Literal["days", "weeks", "months"]
# How many levels of Might the heroes are ahead by.
MIGHT_WORDS = {"favored": 1, "extremely-favored": 2, "imperiled": -1, "extremely-imperiled": -2}
Price = Literal["painful", "scarring", "grave"]
StanceFlag = Annotated[
    Stance | None,
    Option(
        "--stance WHERE",
        "Who narrates: before (the Narrator), beside (both) or behind (the player).",
    ),
]
OnFlags = Annotated[
    Texts, Option("--on SHEET", "Who gets the Effects, or 'scene'. Repeats.", complete="sheet")
]
ScratchFlags = Annotated[Texts, Option("--scratch NAME", "Scratch a tag.", complete="scratchable")]
Untrained = Annotated[bool, Option("--untrained", "Without the skill: 10 or more is only mixed.")]


class Who(Answering, total=False):
    """The sheets that take part in a command. A role that is not named gets its defaults."""

    hero: HeroFlag
    no_hero: NoHero
    challenges: ChallengeFlags
    no_challenge: Annotated[bool, Option("--no-challenge", "Leave the usual challenge out.")]
    allies: AllyFlags


class Invocation(TypedDict, total=False):
    """The tags, statuses, Mights and modifier that make up a roll's Power."""

    tags: Annotated[
        Texts,
        Option(
            "--tag -t NAME",
            "Invoke a tag; +NAME helps and -NAME hinders. Repeats.",
            complete="tags",
        ),
    ]
    statuses: Annotated[
        Texts,
        Option(
            "--status -s NAME[-TIER]",
            "Invoke a status; a sign works here too. Repeats.",
            complete="statuses new-status",
        ),
    ]
    against: Annotated[
        Texts,
        Option(
            "--against -a NAME", "A tag or status that hinders. Repeats.", complete="tags statuses"
        ),
    ]
    burn: Annotated[
        Texts,
        Option(
            "--burn -b TAG", "One tag gives 3 instead of 1, and is scratched.", complete="burnable"
        ),
    ]
    all_statuses: Annotated[bool, Option("--all-statuses", "Invoke every status on the sheets.")]
    mights: Annotated[
        Texts,
        Alone(MIGHT_WORDS),
        Option(
            "--might NAME",
            "favored (+3), extremely-favored (+6), imperiled (-3) or extremely-imperiled (-6). "
            "Or a foe's Might or a hero's theme, which repeats.",
            complete="might-words mights themes",
        ),
    ]
    modifier: Modifier


# The fields that a player's seat may give for any roll that invokes tags.
SEAT_INVOKES = (
    *("description", "hero", "challenges", "no_challenge", "allies"),
    *("tags", "statuses", "against", "burn", "odds"),
)


class Invoking(Who, Invocation): ...


def _read_sheet(word: str, request: Request) -> Request:
    """Put a sheet's file in its field: the first is the hero, and the others are challenges."""
    if "hero" in request or request.get("no_hero"):
        return request | {"challenges": [*request.get("challenges", ()), word]}
    return request | {"hero": word}


# A sheet's file with no flag before it, such as "thief.yaml".
SHEET_FILES = BareWords(re.compile(r"[^-].*\.(?i:ya?ml)"), _read_sheet)
