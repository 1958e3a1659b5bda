"""The short forms, each with its long form, and how a follow-up is written in short form."""

from contextlib import suppress
from typing import cast

from mistroll.engine.command import ShortForm
from mistroll.engine.declaration import DECLARED
from mistroll.engine.follow_ups import command_line, command_words, whole_name
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp, Refusal, Value
from mistroll.games.mist.actions.commands import ActionCommands
from mistroll.games.mist.common.loading import Loader, running
from mistroll.games.mist.consequences.commands import ConsequenceCommands
from mistroll.games.mist.effects.commands import EffectCommands
from mistroll.games.mist.effects.kinds import EFFECTS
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
# Outside a scene, reading a word matches it against every file, which is slow with more than this.
MOST_FILES_TO_TRY = 200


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
    heroes = list(map(whole_name, follow_up.values_of("hero")))
    if follow_up.command != "detailed" and heroes == [_followed_hero(transaction)]:
        del flags["hero"]
    short, bare_flags = _BARE_FLAGS[follow_up.command]
    if follow_up.values_of("take"):
        bare_flags = ("take",)  # A sheet's name beside a number could be read as a numbered copy.
    words = []
    for name in bare_flags:
        words += follow_up.values_of(name)
        flags.pop(name, None)
    if not words:
        return FollowUp(follow_up.command, **flags)
    whole = list(map(whole_name, words))
    if words != whole and not _mean_the_same(short, words, whole, flags.get("hero"), transaction):
        words = whole
    return FollowUp(short, *words, **flags)


def _mean_the_same(
    short: str, words: list[str], whole: list[str], hero: Value, transaction: Transaction
) -> bool:
    """Return whether a short form reads sheets' words as their handles, and not as a tag, say."""
    if not running(transaction) and len(transaction.sheets.finder.own) > MOST_FILES_TO_TRY:
        return False
    form = cast(ShortForm, DECLARED[short])
    given = {"hero": whole_name(hero)} if isinstance(hero, str) else {}
    with suppress(Refusal), transaction.trying(form.scope):
        as_words = form.expand(transaction, {"words": words, **given})
        return as_words == form.expand(transaction, {"words": whole, **given})
    return False


def _followed_hero(transaction: Transaction) -> str | None:
    with suppress(Refusal), transaction.browsing():
        if hero := Loader(transaction).hero(None, follows=True):
            return hero.handle
    return None


# In a help text, a paragraph that starts with "\b" keeps its lines.
_WORDS_OF_A_ROLL = """Sheets come first: the hero, and then any foes and allies. Tags, statuses and
    Mights follow, in any order. Part of a name is enough.

    \b
    +word -word  It helps or hinders, even if it is on no sheet
    word-2       A status with that tier
    word!        Burn that tag
    +1 -1        A modifier
    4,5 or 4 5   The dice, if they were rolled at the table
    : text       The description, after a lone colon"""
_VERBS = "\n    ".join(
    f"{kind.verb:<11} {kind.offer.format(cost=f'{kind.cost} Power')}" for kind in EFFECTS.values()
)

T = ShortForm(
    "t",
    ConsequenceCommands.threat,
    expansion.read_threat,
    in_the_shell,
    """Threaten: t FOE THREAT [HERO]. Short for threat.

    THREAT is a number or part of a name; without it, one is picked at random. HERO is whom it is
    aimed at. If only one foe has that Threat, FOE can be left out.

    mistroll t guard cudgel wren
    """,
)
Q = ShortForm(
    "q",
    ActionCommands.quick,
    expansion.read_action,
    in_the_shell,
    f"""Settle with one roll: q HERO [FOE] TAG... Short for quick.

    {_WORDS_OF_A_ROLL}

    mistroll q wren nimble -mud sling! +1 4,5 : across the wheel
    """,
)
D = ShortForm(
    "d",
    ActionCommands.detailed,
    expansion.read_action,
    in_the_shell,
    f"""Roll for Power: d HERO [FOE] TAG... Short for detailed.

    {_WORDS_OF_A_ROLL}

    mistroll d wren guard light fingers athletic
    """,
)
S = ShortForm(
    "s",
    EffectCommands.spend,
    expansion.read_spend,
    in_the_shell,
    f"""Spend that Power: s [SHEET] STATUS... Short for spend.

    A leading sheet gets the Effect. A status with no tier takes all the Power that is left. For
    another Effect, put its verb before a name:

    \b
    {_VERBS}

    mistroll s wounded
    mistroll s tag high ground
    """,
)
R = ShortForm(
    "r",
    ConsequenceCommands.reaction,
    expansion.read_reaction,
    in_the_shell,
    f"""React to a Consequence: r [NUMBER] TAG... Short for reaction.

    The number is that of a due Consequence, and can be left out if there is only one.
    {_WORDS_OF_A_ROLL}

    mistroll r landing lookout
    """,
)
TAKE = ShortForm(
    "take",
    ConsequenceCommands.suffer,
    expansion.read_suffer,
    in_the_shell,
    """Bear one: take NUMBER, or take STATUS-TIER. Short for suffer.

    The number is that of a due Consequence. Leading sheets get the Effects, in place of the hero.
    A verb works as in 's', as in: take scratch sling.

    mistroll take bruised-2
    """,
)
