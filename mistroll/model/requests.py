"""The flags and arguments of a command's fields, and the fields that all games share.

A request reaches its rule with every field. A field that was not given is None, False, 0 or empty.
"""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict

from mistroll.errors import Meaning, Question, UsageError
from mistroll.model.annotations import Within
from mistroll.model.shapes import LARGEST, split
from mistroll.names import split_sign
from mistroll.phrases import listed

Texts = Sequence[str]
Amount = Annotated[int | None, Within(0, LARGEST)]

# The fields that were given, by name.
Request = dict[str, Any]


class Option:
    """The flag that fills a field. The field's type decides which values the flag accepts.

    `usage` is written as the help shows it, such as "--tag -t NAME". `complete` names the lists
    that Tab offers, separated by spaces. `choices` limits a field whose type is not a `Literal`.
    """

    def __init__(
        self, usage: str, help: str, *, complete: str = "", choices: Sequence[str] = ()
    ) -> None:
        words = usage.split()
        self.help = help
        self.complete = complete
        self.choices = choices
        self.metavar = None if words[-1].startswith("-") else words.pop()
        self.names = tuple(words)
        self.label = words[0] if words else usage
        self.dashed = ""
        self.joined = False


class Argument(Option):
    """A positional argument, whose usage is written as "HERO" or "[SHEET]...".

    `dashed` is a pattern for the words that belong to the argument although they start with a
    dash. A `joined` argument takes several words, and its field gets them as one string.
    """

    def __init__(
        self,
        usage: str,
        help: str,
        *,
        complete: str = "",
        choices: Sequence[str] = (),
        dashed: str = "",
        joined: bool = False,
    ) -> None:
        super().__init__(usage, help, complete=complete, choices=choices)
        self.dashed = dashed
        self.joined = joined


Description = Annotated[str | None, Argument("[DESCRIPTION]", "What happens, in quotes.")]


Modifier = Annotated[
    int, Within(-1000, 1000), Option("--modifier -m N", "Add N, which may be negative.")
]


Seed = Annotated[int | None, Option("--seed N", "The same seed gives the same dice.")]


HeroFlag = Annotated[
    str | None, Option("--hero -H SHEET", "The hero: a name or a path.", complete="hero")
]


NoHero = Annotated[bool, Option("--no-hero", "Roll for nobody: leave the usual heroes out.")]


HeroFlags = Annotated[
    Texts, Option("--hero -H SHEET", "A hero. Repeats, in order.", complete="hero")
]


ChallengeFlags = Annotated[
    Texts, Option("--challenge -c SHEET", "What opposes the hero. Repeats.", complete="challenge")
]


AllyFlags = Annotated[
    Texts, Option("--with SHEET", "An ally or a fellowship. Repeats.", complete="with")
]


Assignments = Annotated[
    Texts, Option("--set KEY=VALUE", "Change any key; += and -= count, or add and take. Repeats.")
]


Players = Annotated[bool, Option("--players", "Leave out what the Narrator keeps back.")]


class AnsweredAssignment(str):
    """A value of `--set` that a dialogue made from the user's answers, so it raises no question."""


class TypedText(str):
    """A description that a person typed among a line's other words, so it may hold one of them.

    A cell of a batch, a stored description and a Python argument are plain text.
    """

    is_one_word = False  # it was quoted, or has no space, so its end is no separate word


class Answering(TypedDict, total=False):
    """Lets type checkers see `yes`, which every command takes before its fields are checked."""

    yes: bool


class DiceRequest(TypedDict, total=False):
    """The faces that the players rolled themselves, or a seed for a single roll."""

    dice: Annotated[
        Sequence[int] | str | None, Option("--dice FACES", "Faces rolled at the table: 3,4.")
    ]
    seed: Seed


def check_challenges(named: object, no_challenge: bool) -> None:
    if named and no_challenge:
        raise UsageError("--challenge and --no-challenge are opposites. Pick one.")


def names_between_commas(typed: str) -> list[str]:
    """Split a value at its commas, but not in brackets or in `1,000`. A leading sign carries on."""
    parts = split(typed) if "," in typed else []
    if len(parts) < 2:
        return [typed]
    sign, _ = split_sign(parts[0])
    return [part if split_sign(part)[0] else sign + part for part in parts]


def one_tag_or_several(field: str, typed: str, parts: Sequence[str]) -> Question:
    return Question(
        f"Is '{typed}' one tag, or {len(parts)}?",
        fields=[field],
        typed=typed,
        default=Meaning(f"One tag: '{typed}'"),
        others=[Meaning(f"{len(parts)} tags: {listed(parts)}", parts)],
    )


class BareWords(NamedTuple):
    """The words that a long form takes with no flag before them, and that are no description."""

    pattern: re.Pattern[str]
    read: Callable[[str, Request], Request]  # returns the request with one such word in its field
