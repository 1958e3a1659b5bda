"""Spells a request's fields as flags, and follow-ups as lines to paste."""

import re

from mistroll.errors import FollowUp, Refusal
from mistroll.storage.system import shell_word

# A field that repeats is a plural, and a few flags are words that Python keeps for itself.
_FLAGS = {
    "allies": "with",
    "challenges": "challenge",
    "clocks": "clock",
    "discoveries": "discover",
    "factions": "faction",
    "feats": "feat",
    "foes": "foe",
    "hero_class": "class",
    "heroes": "hero",
    "intellect": "int",
    "limits": "limit",
    "mights": "might",
    "sources": "from",
    "statuses": "status",
    "suffer_tags": "suffer-tag",
    "tags": "tag",
    "threats": "threat",
    "weaknesses": "weakness",
}
_SHORT = {"--hero": "-H", "--challenge": "-c", "--status": "-s", "--tag": "-t"}


def flag_of(field: str) -> str:
    return "--" + _FLAGS.get(field, field.replace("_", "-"))


def spell(message: str) -> str:
    """The message with each field and command that it names as a user types it."""
    message = re.sub(r"`([a-z_]+)=`", lambda found: flag_of(found[1]), message)
    return re.sub(r"`([a-z ]+)\(\)`", r"'mistroll \1'", message)


def words_of(follow_up: FollowUp) -> list[str]:
    words = [*follow_up.command.split(), *follow_up.arguments]
    for field, value in follow_up.fields.items():
        flag = _SHORT.get(flag_of(field), flag_of(field))
        if isinstance(value, bool) or value is None:
            words += [flag] if value else []
        else:
            values = [value] if isinstance(value, str | int) else value
            words += [word for each in values for word in (flag, str(each))]
    return words


def command_line(follow_up: FollowUp) -> str:
    return " ".join(["mistroll", *map(shell_word, words_of(follow_up))])


def spell_refusal(refusal: Refusal) -> None:
    """Finishes its message, with each follow-up on an indented line."""
    lines = [f"  {command_line(each)}" for each in refusal.follow_ups]
    refusal.args, refusal.follow_ups = ("\n".join([spell(str(refusal)), *lines]),), []
