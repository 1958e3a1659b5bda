"""The commands of the class-die quest."""

from typing import Annotated, Unpack

from mistroll.engine.command import Commands, command
from mistroll.games.ladder import results, rules, turns, views
from mistroll.games.ladder.judge import DieRoll
from mistroll.games.ladder.rules import ChallengeFlag
from mistroll.games.ladder.sheets import Challenge, Hero
from mistroll.games.ladder.turns import Turn
from mistroll.model.requests import Argument, Description, HeroFlag, check_challenges
from mistroll.model.results import Check, Result
from mistroll.model.story import as_sentence, left_out


class LadderCommands(Commands):
    """Play the class-die quest."""

    _system = _word = "ladder"

    @command(saves=True, view=views.CombatView(), recap=as_sentence)
    def combat(
        self, description: Description = None, **request: Unpack[rules.Combat]
    ) -> Check[DieRoll, results.CombatResult]:
        """Fight an enemy.

        The die defeats it by reaching power + Armor + Sorcery. A die under half of the strongest
        enemy's strength injures the hero.

        mistroll ladder combat -H hedda -c toll-bridge --enemy brute
        mistroll ladder combat --class rogue --power 6
        """
        return rules.combat(self._turn(description, request), request)

    @command(saves=True, view=views.HazardView(), recap=as_sentence)
    def hazard(
        self, description: Description = None, **request: Unpack[rules.Hazard]
    ) -> Check[DieRoll, results.HazardResult]:
        """Brave a danger: the die's highest face fails.

        A modifier makes it harder. A rogue sums two dice, and fails at twice the highest face.

        mistroll ladder hazard "Cross the scree" -H quill
        """
        return rules.hazard(self._turn(description, request), request["modifier"])

    @command(saves=True, view=views.SkillView(), recap=as_sentence)
    def skill(
        self, description: Description = None, **request: Unpack[rules.Acting]
    ) -> Check[DieRoll, results.SkillResult]:
        """Try something tricky: a pair succeeds.

        Two dice, or three for a rogue.

        mistroll ladder skill "Pick the lock" -H quill --pip
        """
        return rules.skill(self._turn(description, request))

    @command(saves=True, view=views.MagicView(), recap=as_sentence)
    def magic(
        self, description: Description = None, **request: Unpack[rules.Magic]
    ) -> Check[DieRoll, results.MagicResult]:
        """Weave a Seal by rolling under the Chorus.

        Over it, the hero is cursed, unless a Prayer protects them.

        mistroll ladder magic -H anselm -c toll-bridge --spell hush
        """
        return rules.magic(self._turn(description, request), request["spell"], request["chorus"])

    @command(saves=True, view=views.DistractView(), recap=as_sentence)
    def distract(
        self, description: Description = None, **request: Unpack[rules.Distract]
    ) -> Check[DieRoll, results.DistractResult]:
        """Stop an enemy's Charge, on the turn that it comes.

        A Hazard roll. Against a dumb enemy, --chorus makes it a Magic roll.

        mistroll ladder distract -H quill -c toll-bridge --enemy hound
        """
        return rules.distract(self._turn(description, request), request)

    @command(saves=True, view=views.PrayerView(), recap=as_sentence)
    def pray(
        self,
        description: Description = None,
        *,
        hero: HeroFlag = None,
        challenge: ChallengeFlag = None,
    ) -> Result[results.PrayerResult]:
        """Spend a turn so that the next to act cannot be cursed.

        If that action succeeds, the Prayer passes on to the one after.

        mistroll ladder pray -H hedda -c toll-bridge
        """
        one = self._transaction.one
        turn = Turn(
            hero=one(hero, Hero),
            challenge=one(challenge, Challenge),
            description=description,
            stored=self._transaction.state,
        )
        return turns.pray(turn)

    @command(saves=True, view=views.RoundView(), recap=left_out)
    def round(
        self, description: Description = None, *, challenge: ChallengeFlag = None
    ) -> Result[results.RoundResult]:
        """Start a new round, which ends a Prayer.

        mistroll ladder round -c toll-bridge
        """
        return turns.new_round(self._transaction.needed(challenge, Challenge), description)

    @command(saves=True, view=views.StepView(), recap=left_out)
    def step(
        self,
        direction: Annotated[rules.Direction, Argument("DIRECTION", "up or down.")],
        description: Description = None,
        **who: Unpack[rules.Who],
    ) -> Result[results.StepResult]:
        """Move a hero's die along d4, d6, d8, d10, d12.

        mistroll ladder step up -H quill
        """
        without_sheet = who["hero"] is None and (who["die"] or who["hero_class"])
        hero = None if without_sheet else self._transaction.needed(who["hero"], Hero)
        turn = Turn(
            hero, description=description, given_class=who["hero_class"], given_die=who["die"]
        )
        return turns.step(turn, direction)

    def _turn(self, description: str | None, request: rules.Acting) -> Turn:
        turn = Turn(
            hero=self._transaction.one(request["hero"], Hero),
            description=description,
            given_class=request["hero_class"],
            given_die=request["die"],
            pip=request["pip"],
        )
        check_challenges(request["challenge"], request["no_challenge"])
        if request["no_challenge"]:
            return turn
        challenge = self._transaction.one(request["challenge"], Challenge)
        if challenge is None:
            return turn
        return turn._replace(challenge=challenge, stored=self._transaction.state)
