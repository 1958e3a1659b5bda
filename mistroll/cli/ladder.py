"""The commands of the class-die quest."""

from mistroll.cli.call import Call
from mistroll.cli.flags import DESCRIPTION, HERO, MODIFIER, ROLLING, SAVING
from mistroll.cli.grammar import Flag, command
from mistroll.games.ladder.requests import Die, Direction, HeroClass

CHALLENGE = Flag("--challenge -c SHEET", "The enemies and spells at hand.", offers="challenge")
ENEMY = Flag("--enemy -e NAME", "Needed when it could be several.", offers="enemies")
CHORUS = Flag("--chorus N", "Roll Magic under N.", int)
WHO = (
    HERO,
    Flag(
        "--class CLASS",
        "fighter (d10; the default), rogue (d8) or sage (d6).",
        HeroClass,
        field="hero_class",
    ),
    Flag("--die DIE", "d4, d6, d8, d10 or d12.", Die),
)
ACTING = (
    DESCRIPTION,
    CHALLENGE,
    Flag("--no-challenge", "Leave the default one out."),
    Flag("--pip", "A sage's help: +1 to one die, if that is better."),
    *WHO,
)


@command(
    *ACTING,
    ENEMY,
    Flag("--power N", "An enemy on no sheet.", int),
    Flag("--armor N", "Its Armor.", int),
    Flag("--sorcery N", "Its Sorcery.", int),
    Flag("--sealed", "Its Sorcery is sealed."),
    MODIFIER,
    *ROLLING,
)
def combat(call: Call) -> None:
    """Fight an enemy.

    The die defeats it by reaching power + Armor + Sorcery. A die under half of the strongest
    enemy's strength injures the hero.

    mistroll ladder combat -H hedda -c toll-bridge --enemy brute
    mistroll ladder combat --class rogue --power 6
    """
    call.roll(call.campaign.ladder.combat)


@command(*ACTING, MODIFIER, *ROLLING)
def hazard(call: Call) -> None:
    """Brave a danger: the die's highest face fails.

    A modifier makes it harder. A rogue rolls two dice, and fails only on both.

    mistroll ladder hazard "Cross the scree" -H quill
    """
    call.roll(call.campaign.ladder.hazard)


@command(*ACTING, *ROLLING)
def skill(call: Call) -> None:
    """Try something tricky: a pair succeeds.

    Two dice, or three for a rogue.

    mistroll ladder skill "Pick the lock" -H quill --pip
    """
    call.roll(call.campaign.ladder.skill)


@command(
    *ACTING, Flag("--spell NAME", "One of the challenge's.", offers="spells"), CHORUS, *ROLLING
)
def magic(call: Call) -> None:
    """Weave a Seal by rolling under the Chorus.

    Over it, the hero is cursed, unless a Prayer protects them.

    mistroll ladder magic -H anselm -c toll-bridge --spell hush
    """
    call.roll(call.campaign.ladder.magic)


@command(DESCRIPTION, HERO, CHALLENGE, *SAVING)
def pray(call: Call) -> None:
    """Spend a turn so that the next to act cannot be cursed.

    If that action succeeds, the Prayer passes on to the one after.

    mistroll ladder pray -H hedda -c toll-bridge
    """
    call.show(call.campaign.ladder.pray(**call.request))


@command(*ACTING, ENEMY, CHORUS, MODIFIER, *ROLLING)
def distract(call: Call) -> None:
    """Stop an enemy's Charge, on the turn that it comes.

    A Hazard roll. Against a dumb enemy, --chorus makes it a Magic roll.

    mistroll ladder distract -H quill -c toll-bridge --enemy hound
    """
    call.roll(call.campaign.ladder.distract)


@command(DESCRIPTION, CHALLENGE, *SAVING)
def round(call: Call) -> None:
    """Start a new round, which ends a Prayer.

    mistroll ladder round -c toll-bridge
    """
    call.show(call.campaign.ladder.round(**call.request))


@command(Flag("DIRECTION", "up or down.", Direction), DESCRIPTION, *WHO, *SAVING)
def step(call: Call) -> None:
    """Move a hero's die along d4, d6, d8, d10, d12.

    mistroll ladder step up -H quill
    """
    call.show(call.campaign.ladder.step(**call.request))
