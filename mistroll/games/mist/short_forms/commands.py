"""The short forms, each with its long form, and how a follow-up is written in short form."""

from contextlib import suppress

from mistroll.engine.command import ShortForm
from mistroll.engine.follow_ups import command_line, command_words
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp, Refusal
from mistroll.games.mist.actions.commands import ActionCommands
from mistroll.games.mist.common.loading import Loader
from mistroll.games.mist.consequences.commands import ConsequenceCommands
from mistroll.games.mist.effects.commands import EffectCommands
from mistroll.games.mist.short_forms import expansion
from mistroll.quoting import posix_word

# Each long form's short form, and the flags whose values become bare words, in order.
_BARE_FLAGS = {
    "detailed": ("d", ("hero", "challenge")),
    "spend": ("s", ("on", "status")),
    "reaction": ("r", ("take",)),
    "suffer": ("take", ("take", "on", "status")),
    "push": ("push", ()),
}


def in_the_shell(follow_up: FollowUp, transaction: Transaction) -> str:
    """Return a follow-up as a line for the shell, in short form if it has one."""
    short = _shortened(follow_up, transaction)
    if short.command == follow_up.command:
        return command_line(follow_up)
    return command_line(short)


def at_the_prompt(follow_up: FollowUp, transaction: Transaction) -> str:
    """Return a follow-up as a line for the prompt, in short form if it has one."""
    return " ".join(map(posix_word, command_words(_shortened(follow_up, transaction))))


def _shortened(follow_up: FollowUp, transaction: Transaction) -> FollowUp:
    """Return a command in short form, omitting the hero if that hero is already the default."""
    flags = dict(follow_up.flags)
    has_a_switch = any(value is True for value in flags.values())
    if follow_up.command not in _BARE_FLAGS or follow_up.arguments or has_a_switch:
        return follow_up
    if follow_up.command != "detailed" and flags.get("hero") == _followed_hero(transaction):
        flags.pop("hero", None)
    short, bare_flags = _BARE_FLAGS[follow_up.command]
    if follow_up.values_of("take"):
        bare_flags = ("take",)  # A sheet's name beside a number could be read as a numbered copy.
    words = []
    for name in bare_flags:
        words += follow_up.values_of(name)
        flags.pop(name, None)
    if not words:
        return FollowUp(follow_up.command, **flags)
    return FollowUp(short, *words, **flags)


def _followed_hero(transaction: Transaction) -> str | None:
    with suppress(Refusal), transaction.browsing():
        if hero := Loader(transaction).hero(None, follows=True):
            return hero.handle
    return None


T = ShortForm(
    "t",
    ConsequenceCommands.threat,
    expansion.read_threat,
    in_the_shell,
    """Threaten: t FOE THREAT [HERO]. Short for threat.

    mistroll t guard cudgel wren
    """,
)
Q = ShortForm(
    "q",
    ActionCommands.quick,
    expansion.read_action,
    in_the_shell,
    """Settle with one roll: q HERO [FOE] TAG... Short for quick.

    The leading words say who, and the rest are tags, statuses and Mights. +word and -word are
    signs, word! burns, +1 is a modifier, 4,5 are the dice, and a description follows a lone colon.

    mistroll q wren nimble -mud sling! +1 4,5 : across the wheel
    """,
)
D = ShortForm(
    "d",
    ActionCommands.detailed,
    expansion.read_action,
    in_the_shell,
    """Roll for Power: d HERO [FOE] TAG... Short for detailed.

    Its words are those of 'q'.

    mistroll d wren guard light fingers athletic
    """,
)
S = ShortForm(
    "s",
    EffectCommands.spend,
    expansion.read_spend,
    in_the_shell,
    """Spend that Power: s [SHEET] STATUS... Short for spend.

    A status with no tier takes all the Power that is left. A leading sheet is --on.

    mistroll s wounded
    """,
)
R = ShortForm(
    "r",
    ConsequenceCommands.reaction,
    expansion.read_reaction,
    in_the_shell,
    """React to a Consequence: r [NUMBER] TAG... Short for reaction.

    The number is that of a due Consequence, and can be left out if there is only one.

    mistroll r landing lookout
    """,
)
TAKE = ShortForm(
    "take",
    ConsequenceCommands.suffer,
    expansion.read_suffer,
    in_the_shell,
    """Bear one: take NUMBER, or take STATUS-TIER. Short for suffer.

    A leading sheet is --on.

    mistroll take bruised-2
    """,
)
