"""Writes suggested commands as lines that the user can paste."""

from collections.abc import Iterable
from typing import Self

from mistroll.errors import FollowUp
from mistroll.storage.system import shell_word

_SHORT_FLAGS = {"hero": "-H", "challenge": "-c", "status": "-s", "tag": "-t"}


class SheetWord(str):
    """One word of a sheet's name, which stands for the sheet's `handle` in a follow-up."""

    handle: str

    def __new__(cls, word: str, handle: str) -> Self:
        self = super().__new__(cls, word)
        self.handle = handle
        return self

    def __str__(self) -> Self:
        return self


def whole_name(word: str) -> str:
    """Return the handle that a follow-up's word stands for, or else the word."""
    return word.handle if isinstance(word, SheetWord) else word


def command_words(follow_up: FollowUp) -> list[str]:
    """Return the words that a user would type for a follow-up, after the program's name."""
    words = [*follow_up.command.split(), *follow_up.arguments]
    for name, value in follow_up.flags.items():
        flag = _SHORT_FLAGS.get(name, f"--{name.rstrip('_').replace('_', '-')}")
        if value is True:
            words.append(flag)
            continue
        for each in follow_up.values_of(name):
            words += [flag, each]
    return words


def command_line(follow_up: FollowUp) -> str:
    """Return a follow-up as a line that can be pasted into the user's shell."""
    return shell_line(command_words(follow_up))


def shell_line(words: Iterable[str]) -> str:
    return " ".join(["mistroll", *map(shell_word, words)])
