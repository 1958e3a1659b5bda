"""The commands of the class-die quest."""

from typing import Annotated, Literal

from mistroll.campaign.transaction import Transaction
from mistroll.cli.grammar import Flags, argument, flag
from mistroll.cli.running import (
    Description,
    HeroName,
    Modifier,
    Rolling,
    Saving,
    check_challenge_flags,
)
from mistroll.games.ladder import rolls, turns
from mistroll.games.ladder.sheet import Challenge, Hero
from mistroll.games.ladder.turns import Turn
from mistroll.model.results import Result
from mistroll.model.shapes import LARGEST

AT_LEAST_0 = (0, LARGEST)

ChallengeName = Annotated[
    str | None, flag("--challenge -c SHEET", "The enemies and spells at hand.", "challenge")
]
EnemyName = Annotated[
    str | None, flag("--enemy -e NAME", "Needed when it could be several.", "enemies")
]
Chorus = Annotated[int | None, flag("--chorus N", "Roll Magic under N.", within=AT_LEAST_0)]


class Who(Flags):
    hero: HeroName = None
    hero_class: Annotated[
        Literal["fighter", "rogue", "sage"] | None,
        flag(
            "--class CLASS", "fighter (d10; the default), rogue (d8) or sage (d6).", picks_dice=True
        ),
    ] = None
    die: Annotated[
        Literal["d4", "d6", "d8", "d10", "d12"] | None,
        flag("--die DIE", "d4, d6, d8, d10 or d12.", picks_dice=True),
    ] = None


class Acting(Who):
    description: Description = None
    challenge: ChallengeName = None
    no_challenge: Annotated[bool, flag("--no-challenge", "Leave the default one out.")] = False
    pip: Annotated[bool, flag("--pip", "A sage's help: +1 to one die, if that is better.")] = False

    def turn(self, table: Transaction) -> Turn:
        hero = table.one(self.hero, Hero)
        check_challenge_flags(self.challenge, self.no_challenge)
        challenge = None if self.no_challenge else table.one(self.challenge, Challenge)
        return Turn(hero, challenge, self.description, self.hero_class, self.die, self.pip)


def combat(
    *,
    acting: Acting,
    enemy: EnemyName = None,
    power: Annotated[
        int | None, flag("--power N", "An enemy on no sheet.", within=AT_LEAST_0)
    ] = None,
    armor: Annotated[int | None, flag("--armor N", "Its Armor.", within=AT_LEAST_0)] = None,
    sorcery: Annotated[int | None, flag("--sorcery N", "Its Sorcery.", within=AT_LEAST_0)] = None,
    sealed: Annotated[bool, flag("--sealed", "Its Sorcery is sealed.")] = False,
    modifier: Modifier = 0,
    run: Rolling,
) -> None:
    """Fight an enemy.

    The die defeats it by reaching power + Armor + Sorcery. A die under half of the strongest
    enemy's strength injures the hero.

    mistroll ladder combat -H hedda -c toll-bridge --enemy brute
    mistroll ladder combat --class rogue --power 6
    """
    typed = {"power": power, "armor": armor, "sorcery": sorcery, "sealed": sealed or None}
    stats = {key: value for key, value in typed.items() if value is not None}
    run.roll(lambda table: rolls.combat(acting.turn(table), enemy, stats, modifier))


def hazard(*, acting: Acting, modifier: Modifier = 0, run: Rolling) -> None:
    """Brave a danger: the die's highest face fails.

    A modifier makes it harder. A rogue rolls two dice, and fails only on both.

    mistroll ladder hazard "Cross the scree" -H quill
    """
    run.roll(lambda table: rolls.hazard(acting.turn(table), modifier))


def skill(*, acting: Acting, run: Rolling) -> None:
    """Try something tricky: a pair succeeds.

    Two dice, or three for a rogue.

    mistroll ladder skill "Pick the lock" -H quill --pip
    """
    run.roll(lambda table: rolls.skill(acting.turn(table)))


def magic(
    *,
    acting: Acting,
    spell: Annotated[str | None, flag("--spell NAME", "One of the challenge's.", "spells")] = None,
    chorus: Chorus = None,
    run: Rolling,
) -> None:
    """Weave a Seal by rolling under the Chorus.

    Over it, the hero is cursed, unless a Prayer protects them.

    mistroll ladder magic -H anselm -c toll-bridge --spell hush
    """
    run.roll(lambda table: rolls.magic(acting.turn(table), spell, chorus))


def pray(
    *,
    description: Description = None,
    hero: HeroName = None,
    challenge: ChallengeName = None,
    run: Saving,
) -> None:
    """Spend a turn so that the next to act cannot be cursed.

    If that action succeeds, the Prayer passes on to the one after.

    mistroll ladder pray -H hedda -c toll-bridge
    """

    def rule(table: Transaction) -> Result:
        turn = Turn(table.one(hero, Hero), table.one(challenge, Challenge), description)
        return turns.pray(turn)

    run.play(rule)


def distract(
    *,
    acting: Acting,
    enemy: EnemyName = None,
    chorus: Chorus = None,
    modifier: Modifier = 0,
    run: Rolling,
) -> None:
    """Stop an enemy's Charge, on the turn that it comes.

    A Hazard roll. Against a dumb enemy, --chorus makes it a Magic roll.

    mistroll ladder distract -H quill -c toll-bridge --enemy hound
    """
    run.roll(lambda table: rolls.distract(acting.turn(table), enemy, chorus, modifier))


def round(*, description: Description = None, challenge: ChallengeName = None, run: Saving) -> None:
    """Start a new round, which ends a Prayer.

    mistroll ladder round -c toll-bridge
    """
    run.play(lambda table: turns.new_round(table.needed(challenge, Challenge), description))


def step(
    *,
    direction: Annotated[Literal["up", "down"], argument("DIRECTION", "up or down.")],
    description: Description = None,
    who: Who,
    run: Saving,
) -> None:
    """Move a hero's die along d4, d6, d8, d10, d12.

    mistroll ladder step up -H quill
    """

    def rule(table: Transaction) -> Result:
        stands_in = who.hero is None and (who.die or who.hero_class)
        hero = None if stands_in else table.needed(who.hero, Hero)
        return turns.step(Turn(hero, None, description, who.hero_class, who.die), direction)

    run.play(rule)


COMMANDS = (combat, hazard, skill, magic, pray, distract, round, step)
