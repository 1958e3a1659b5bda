"""The short forms, each with its long form, and how a follow-up is written in short form."""

from collections.abc import Sequence
from contextlib import suppress

from mistroll.engine.command import ShortForm
from mistroll.engine.context import Context
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.games.mist.actions.commands import ActionCommands
from mistroll.games.mist.common.loading import Loader
from mistroll.games.mist.consequences.commands import ConsequenceCommands
from mistroll.games.mist.effects.commands import EffectCommands
from mistroll.games.mist.short_forms import expansion
from mistroll.quoting import posix_word

T = ShortForm(
    "t",
    ConsequenceCommands.threat,
    expansion.read_threat,
    shortened,
    """Threaten: t FOE THREAT [HERO]. Short for threat.

    mistroll t guard cudgel wren
    """,
)
Q = ShortForm(
    "q",
    ActionCommands.quick,
    expansion.read_action,
    shortened,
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
    shortened,
    """Roll for Power: d HERO [FOE] TAG... Short for detailed.

    Its words are those of 'q'.

    mistroll d wren guard light fingers athletic
    """,
)
S = ShortForm(
    "s",
    EffectCommands.spend,
    expansion.read_spend,
    shortened,
    """Spend that Power: s [SHEET] STATUS... Short for spend.

    A status with no tier takes all the Power that is left. A leading sheet is --on.

    mistroll s wounded
    """,
)
R = ShortForm(
    "r",
    ConsequenceCommands.reaction,
    expansion.read_reaction,
    shortened,
    """React to a Consequence: r [NUMBER] TAG... Short for reaction.

    The number is that of a due Consequence, and can be left out if there is only one.

    mistroll r landing lookout
    """,
)
TAKE = ShortForm(
    "take",
    ConsequenceCommands.suffer,
    expansion.read_suffer,
    shortened,
    """Bear one: take NUMBER, or take STATUS-TIER. Short for suffer.

    A leading sheet is --on.

    mistroll take bruised-2
    """,
)

# Maps each long form to its short form and to the flags whose values become bare words, in order.
SHORT = {
    "detailed": ("d", ("-H", "-c")),
    "spend": ("s", ("--on", "-s")),
    "reaction": ("r", ("--take",)),
    "suffer": ("take", ("--take", "--on", "-s")),
}


def shortened(words: Sequence[str], context: Context) -> str:
    """Return a command in short form, omitting the hero if that hero is already the default."""
    command, *rest = words
    flags = dict(zip(rest[::2], rest[1::2], strict=False))
    if command not in (*SHORT, "push") or len(flags) * 2 != len(rest):
        return " ".join(map(posix_word, [command, *rest]))
    if command != "detailed" and flags.get("-H") == _followed_hero(context):
        flags.pop("-H", None)
    short, bare = SHORT.get(command, (command, ()))
    words = [flags.pop(name) for name in bare if name in flags]
    kept = [word for pair in flags.items() for word in pair]
    return " ".join(map(posix_word, [short if words else command, *words, *kept]))


def _followed_hero(context: Context) -> str | None:
    with suppress(Refusal), Transaction(context.quiet(), "spend", "mist", "peek") as peek:
        hero = Loader(peek).hero(None, follows=True)
        return hero.handle if hero else None
    return None
