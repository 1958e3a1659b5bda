"""The short forms, each with its long form and the function that reads its words."""

from mistroll.engine.command import ShortForm
from mistroll.games.mist.actions.commands import ActionCommands
from mistroll.games.mist.consequences.commands import ConsequenceCommands
from mistroll.games.mist.effects.commands import EffectCommands
from mistroll.games.mist.short_forms import expansion
from mistroll.games.mist.short_forms.shortening import shortened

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
