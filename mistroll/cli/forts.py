"""The commands of ForTS."""

from mistroll.cli.call import Call
from mistroll.cli.flags import DESCRIPTION, HERO, HEROES, ROLLING, SAVING, WITH_DICE
from mistroll.cli.grammar import Flag, command


@command(
    DESCRIPTION,
    HEROES,
    Flag("--resting NAME", "A hero who sits it out. Repeats.", list, offers="hero"),
    Flag("--foe NAME=DEX", "Someone with no sheet. Repeats.", list, field="foes"),
    *WITH_DICE,
)
def initiative(call: Call) -> None:
    """Start a verse: each hero rolls Dex - d5, and higher acts first.

    Inspiration loses a verse.

    mistroll forts initiative -H ysolde -H corvin
    """
    call.show(call.campaign.forts.initiative(**call.request))


@command(
    DESCRIPTION,
    HERO,
    Flag("--effects N", "How many effects it has: 1 to 4. Needed.", int),
    Flag("--spell NAME", "One on the sheet is listed.", offers="spells"),
    Flag("--listed", "It is on the published list: DC +2."),
    Flag("--exert N", "Give up N Wll to power it up.", int),
    Flag("--stamina N", "Pay N stamina for it.", int),
    Flag("--int N", "The caster's Int, in place of a sheet.", int, field="intellect"),
    *ROLLING,
)
def spell(call: Call) -> None:
    """Cast a spell: a d20 at or under Int + 10 - 5 for each effect.

    mistroll forts spell -H ysolde --effects 2 --spell "lull the hounds"
    """
    call.roll(call.campaign.forts.spell)


@command(
    DESCRIPTION,
    HERO,
    Flag("--con N", "Give up N Con, for a skill.", int),
    Flag("--wll N", "Give up N Wll, for a spell.", int),
    *SAVING,
)
def exert(call: Call) -> None:
    """Give up Con or Wll to power up a skill or a spell.

    mistroll forts exert "Heave the gate" -H corvin --con 2
    """
    call.show(call.campaign.forts.exert(**call.request))


@command(
    DESCRIPTION,
    HERO,
    Flag("--in-combat", "A fight is on, which rules it out."),
    Flag("--unsafe", "The place is not safe, which rules it out."),
    *SAVING,
)
def rest(call: Call) -> None:
    """Spend a verse to regain 5 stamina, and 1 each of exerted Con and Wll.

    mistroll forts rest -H corvin
    """
    call.show(call.campaign.forts.rest(**call.request))


@command(
    DESCRIPTION,
    HERO,
    Flag("--ally SHEET", "Who is inspired. Needed; repeats.", list, offers="hero", field="allies"),
    *SAVING,
)
def inspire(call: Call) -> None:
    """Lend allies (Cha - 10) / 3 Wll, for 4 times as many verses.

    mistroll forts inspire -H ysolde --ally corvin
    """
    call.show(call.campaign.forts.inspire(**call.request))
