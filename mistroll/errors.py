"""Refusals, and suggestions for the next command."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

Code = Literal["ambiguous", "unknown", "rule", "file", "conflict", "usage"]
Value = str | int | bool | Sequence[str] | None


class FollowUp:
    """A command that is likely to come next.

    Each keyword is a flag's long name. A flag whose value is None, False or empty is left out.
    """

    def __init__(self, command: str, /, *arguments: str, **flags: Value) -> None:
        self.command = command
        self.arguments = arguments
        self.flags = flags

    def values_of(self, flag: str) -> list[str]:
        """Return the values that are given to a flag. A flag that is only on or off has none."""
        value = self.flags.get(flag)
        if value is None or isinstance(value, bool):
            return []
        if isinstance(value, str | int):
            return [str(value)]
        return [str(each) for each in value]


class Refusal(Exception):
    """A command was not carried out. Nothing was saved, unless it says that a save is unfinished.

    `code` is "ambiguous" or "unknown" for a name that fits several things or none, "rule" when the
    rules forbid the command, "file" when a file cannot be read or written, "conflict" after a
    concurrent change, and "usage" for an invalid request. `choices` lists valid alternatives.
    """

    exit_code = 1

    def __init__(
        self,
        message: str,
        code: Code = "rule",
        choices: Iterable[str] = (),
        follow_ups: Iterable[FollowUp] = (),
        *,
        short: str = "",
    ) -> None:
        super().__init__(message)
        self.short = short  # the message to give instead after a short form, if it differs
        self.code = code
        self.choices = list(choices)
        self.follow_ups = list(follow_ups)


class Meaning:
    """One way to read an unclear word of a line.

    `instead` takes that word's place. Each keyword is another field, whose values are added if it
    is a list. With neither, the meaning is the line as it was typed, which only `--yes` can choose.
    """

    def __init__(self, label: str, instead: Sequence[object] | None = None, **fields: object):
        self.label = label
        self.instead = instead
        self.fields = fields

    @property
    def is_as_typed(self) -> bool:
        return self.instead is None and not self.fields


class Question(Refusal):
    """A line has several meanings, or was only partly understood, so it must not be saved yet.

    The unclear word is `typed`, in the first of `fields` that has it. A rule goes on with the
    `default` meaning, and lists the question among its doubts. With no default, it raises it.
    """

    def __init__(
        self,
        text: str,
        *,
        fields: Sequence[str],
        typed: object,
        default: Meaning | None,
        others: Iterable[Meaning] = (),
    ) -> None:
        super().__init__(text, "ambiguous")
        self.fields = fields
        self.typed = typed
        self.default = default
        self.others = list(others)


class Slip:
    """A check on a line that has one meaning, but is probably not what the user wanted.

    Each alternative is another command, or the fields that would change in this one.
    """

    def __init__(self, question: str, *alternatives: FollowUp | Mapping[str, object]) -> None:
        self.question = question
        self.alternatives = alternatives


Doubt = Question | Slip


class Unconfirmed(Refusal):
    """Raised at the prompt instead of saving a likely slip. `choices` are the alternatives."""


class ForTheNarrator(Refusal):
    """A seat's command met a question that the player may neither see nor answer."""


class UsageError(Refusal):
    """The request is invalid, regardless of what the sheets contain."""

    exit_code = 2

    def __init__(self, message: str, choices: Iterable[str] = ()) -> None:
        super().__init__(message, "usage", choices)


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def file_refusal(error: OSError, otherwise: str) -> Refusal:
    """Convert an OSError to a refusal. `otherwise` names the file if the error does not."""
    what = error.filename or otherwise
    return Refusal(f"Cannot use {what}: {reason(error)}. Put that right first.", "file")
