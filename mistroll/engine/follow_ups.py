"""Writes suggested commands as lines that the user can paste."""

from mistroll.errors import FollowUp, Refusal
from mistroll.storage.system import shell_word

_SHORT_FLAGS = {"hero": "-H", "challenge": "-c", "status": "-s", "tag": "-t"}


def command_line(follow_up: FollowUp) -> str:
    """Return a follow-up as a line that can be pasted into the user's shell."""
    words = [*follow_up.command.split(), *follow_up.arguments]
    for name, value in follow_up.flags.items():
        flag = _SHORT_FLAGS.get(name, f"--{name.rstrip('_').replace('_', '-')}")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            values = [value] if isinstance(value, str | int) else value
            words += [word for each in values for word in (flag, str(each))]
    return " ".join(["mistroll", *map(shell_word, words)])


def append_follow_ups(refusal: Refusal) -> None:
    """Move a refusal's follow-ups into its message, each on an indented line."""
    lines = [f"  {command_line(each)}" for each in refusal.follow_ups]
    refusal.args = ("\n".join([str(refusal), *lines]),)
    refusal.follow_ups = []
