"""The commands that roll for an action."""

import re
from typing import Annotated, Any, Required, Unpack

from mistroll.engine.command import Permission, command
from mistroll.engine.transaction import Transaction
from mistroll.errors import Meaning, Question, UsageError
from mistroll.games.mist.actions import rules, views
from mistroll.games.mist.actions.invoking import resolve, with_targets
from mistroll.games.mist.actions.judge import Roll, Terms
from mistroll.games.mist.actions.power import Invoked
from mistroll.games.mist.actions.rolling import Framing, predicted
from mistroll.games.mist.common.loading import Loader, MistCommands, Scope
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.requests import (
    SEAT_INVOKES,
    SHEET_FILES,
    Invoking,
    Outcome,
    Price,
    StanceFlag,
    Untrained,
    Who,
)
from mistroll.games.mist.common.results import ActionResult, PushResult, SacrificeResult
from mistroll.games.mist.sheets.kinds import Fellowship
from mistroll.games.mist.sheets.mentions import held_name
from mistroll.model.requests import (
    Argument,
    BareWords,
    Description,
    DiceRequest,
    Modifier,
    Option,
    Request,
    TypedText,
)
from mistroll.model.results import Check, Result
from mistroll.names import ANY_DASH, fits, split_sign
from mistroll.storage.paths import SUFFIXES


class Acting(Who, total=False):
    stance: StanceFlag
    ignore_threat: Annotated[
        bool, Option("--ignore-threat", "Consequences follow whatever the outcome.")
    ]


class Simple(Invoking, Acting, total=False):
    outcome: Annotated[
        Outcome | None,
        Option("--outcome OUTCOME", "The call: success (the default), mixed or failure."),
    ]
    impossible: Annotated[bool, Option("--impossible", "It cannot be done: a failure.")]


class Trade(Invoking, Acting, DiceRequest, total=False): ...


class Quick(Trade, total=False):
    untrained: Untrained
    together: Annotated[
        bool, Option("--together", "One roll for the hero and those --with them: a tag each.")
    ]


class Detailed(Quick, total=False):
    caution: Annotated[
        bool, Option("--caution", "At Power 2 or less: -1 to the roll, 1 more to spend.")
    ]
    hedge: Annotated[
        bool, Option("--hedge", "At Power 2 or more: +1 to the roll, 1 less to spend.")
    ]
    no_roll: Annotated[bool, Option("--no-roll", "In camp: no dice, and half the Power to spend.")]
    free: Annotated[bool, Option("--free", "In camp: the Narrator allows a fourth activity.")]


class Sacrifice(Acting, DiceRequest, total=False):
    level: Required[
        Annotated[Price, Option("--level LEVEL", "The price: painful, scarring or grave. Needed.")]
    ]
    theme: Annotated[
        str | None,
        Option("--theme NAME", "The theme that a painful price scratches.", complete="themes"),
    ]
    modifier: Modifier


def _read_sheet_or_modifier(word: str, request: Request) -> Request:
    if word.lower().endswith(SUFFIXES):
        return SHEET_FILES.read(word, request)
    sign, digits = split_sign(word)
    return request | {"modifier": int(request.get("modifier", 0)) + int(sign + digits)}


# A sheet's file such as "thief.yaml", or a modifier such as "+2".
SHEETS_AND_MODIFIERS = BareWords(
    re.compile(rf"{SHEET_FILES.pattern.pattern}|[+{ANY_DASH}][0-9]{{1,9}}"), _read_sheet_or_modifier
)
ActionDescription = Annotated[
    str | None,
    Argument(
        "[DESCRIPTION]",
        "What happens, in quotes. Beside it, files such as hero.yaml foe.yaml are the hero and "
        "then the challenges, and a number such as +2 is a modifier.",
    ),
]


def load_invoked(loader: Loader, request: Invoking) -> tuple[Participants, Invoked]:
    """Return the sheets in a roll, and the tags, statuses and Mights that the request names."""
    loader.ask_about_the_description(request)
    who = with_targets(loader.participants(request), request)
    invoked = resolve(who, request)
    questions = [*invoked.questions, *_about_a_new_description(loader.transaction, who)]
    loader.transaction.ask(*questions)
    return who, invoked._replace(questions=questions)


def _about_a_new_description(transaction: Transaction, who: Participants) -> list[Question]:
    """Ask about the word of `amend tired` or `approve tired`, which would be the description."""
    typed = transaction.request.get("description")
    if not (transaction.revises and isinstance(typed, TypedText)):
        return []
    old = transaction.revises.request.get("description")
    kept = [old] if old else []
    others = []
    if fits(typed, who.tags_in(who.reach), held_name):
        others.append(Meaning("Invoke the tag", kept, tags=[str(typed)]))
    if fits(typed, who.statuses_in(who.reach), held_name):
        others.append(Meaning("Invoke the status", kept, statuses=[str(typed)]))
    if typed == old or not others:
        return []
    text = f"Is '{typed}' the roll's new description, or is it invoked?"
    default = Meaning("The new description")
    return [Question(text, fields=["description"], typed=typed, default=default, others=others)]


def implied_by_house_rules(transaction: Transaction) -> Request:
    """Return the flags that every roll has. They are stored, so `amend --drop` can take one out."""
    if Loader(transaction).rules.invoke_statuses == "all":
        return {"all_statuses": True}
    return {}


def roll_permission(*more_fields: str) -> Permission:
    """Return the permission of a seat to propose a roll that invokes tags."""
    return Permission("propose", *SEAT_INVOKES, *more_fields, resolve=_with_whole_names)


def _with_whole_names(transaction: Transaction, request: Invoking) -> Request:
    """Return the fields of a roll with each name whole, signed and after its sheet's handle."""
    who, invoked = load_invoked(Loader(transaction), request)
    return {
        "challenges": [sheet.handle for sheet in who.challenges],
        "allies": [sheet.handle for sheet in who.allies if not isinstance(sheet, Fellowship)],
        "tags": [each.typed for each in invoked.tags if not each.burned],
        "burn": [each.typed for each in invoked.tags if each.burned],
        "statuses": [each.typed for each in invoked.statuses],
        "against": [],
    }


class ActionCommands(MistCommands):
    @command(
        saves=True,
        view=views.ActionView[ActionResult](),
        recap=views.tell_action,
        amendable=True,
        implied=implied_by_house_rules,
        bare_words=SHEETS_AND_MODIFIERS,
    )
    def simple(
        self, description: ActionDescription = None, **request: Unpack[Simple]
    ) -> Result[ActionResult]:
        """Settle an action by the Narrator's call, with no dice.

        Tags are shown and checked, but none is used up and no Improve is marked.

        mistroll simple "Talk my way in" -H wren -t nimble --outcome mixed
        """
        outcome = request["outcome"]
        if request["impossible"] and outcome not in (None, "failure"):
            raise UsageError(f"--impossible is a failure, and --outcome says {outcome}. Pick one.")
        if request["impossible"]:
            outcome = "failure"
        elif outcome is None:
            outcome = "success"
        who, invoked = load_invoked(self._loader, request)
        framing = _framing(description, request)
        return rules.simple(who, self._transaction.state, invoked, framing, outcome)

    @command(
        saves=True,
        view=views.ActionView[ActionResult](),
        recap=views.tell_action,
        predict=predicted,
        implied=implied_by_house_rules,
        bare_words=SHEETS_AND_MODIFIERS,
        seat=roll_permission("together"),
    )
    def quick(
        self, description: ActionDescription = None, **request: Unpack[Quick]
    ) -> Check[Roll, ActionResult]:
        """Settle an action with one roll of 2d6 + Power.

        10 or more is a success, 7 to 9 a success with Consequences, and 6 or less only
        Consequences.

        mistroll quick "Leap" -H wren -c market-guard -t nimble -s hastened-3
        mistroll quick wren.yaml market-guard.yaml "Leap" --tag nimble +2
        """
        terms = Terms("quick", self._loader.rules, untrained=request["untrained"])
        return self._act(description, request, terms, together=request["together"])

    @command(
        saves=True,
        view=views.ActionView[ActionResult](),
        recap=views.tell_action,
        predict=predicted,
        implied=implied_by_house_rules,
        bare_words=SHEETS_AND_MODIFIERS,
        seat=roll_permission("together", "caution", "hedge"),
    )
    def detailed(
        self, description: ActionDescription = None, **request: Unpack[Detailed]
    ) -> Check[Roll, ActionResult]:
        """Roll for Power to spend on Effects.

        On 7 or more the hero has that Power, and at least 1, for 'mistroll spend'.

        mistroll detailed "Trip him" -H wren -c market-guard -t nimble -t sling
        """
        terms = Terms(
            "detailed",
            self._loader.rules,
            untrained=request["untrained"],
            caution=request["caution"],
            hedge=request["hedge"],
            no_roll=request["no_roll"],
        )
        return self._act(
            description, request, terms, together=request["together"], free=request["free"]
        )

    @command(
        saves=True,
        view=views.ActionView[ActionResult](),
        recap=views.tell_action,
        predict=predicted,
        implied=implied_by_house_rules,
        bare_words=SHEETS_AND_MODIFIERS,
        seat=roll_permission(),
    )
    def trade(
        self, description: ActionDescription = None, **request: Unpack[Trade]
    ) -> Check[Roll, ActionResult]:
        """Make a Quick roll without the needed skill. Also 'untrained'.

        10 or more drops to a success with Consequences. Double sixes are a Shine, a full success.

        mistroll trade "Steer the barge" -H wren -t nimble
        """
        return self._act(description, request, Terms("quick", self._loader.rules, untrained=True))

    @command(
        saves=True,
        view=views.PushView(),
        recap=views.tell_push,
        scope=Scope.LATEST_ROLL,
        seat=Permission("propose", "hero"),
    )
    def push(self, **request: Unpack[Who]) -> Result[PushResult]:
        """Accept Consequences to make a success greater.

        Once, after a Quick or Detailed success. In a Detailed action it is 1 more Power.

        mistroll push
        """
        return rules.push(self._loader.participants(request), self._transaction.state)

    @command(
        saves=True,
        view=views.SacrificeView(),
        recap=views.tell_sacrifice,
        seat=Permission("propose", "description", "hero", "level", "theme", "odds"),
    )
    def sacrifice(
        self, description: Description = None, **request: Unpack[Sacrifice]
    ) -> Check[Any, SacrificeResult]:
        """Pay a price to try the impossible.

        2d6 with no Power. 10 or more is a miracle, which costs one level less; 7 to 9 is fate,
        which pays and succeeds; 6 or less is in vain.

        mistroll sacrifice "Hold the gate" -H wren --level painful --theme thief
        """
        who = self._loader.participants(request)
        return rules.sacrifice(
            who,
            self._transaction.state,
            _framing(description, request),
            request["level"],
            request["theme"],
            request["modifier"],
        )

    def _act(
        self,
        description: str | None,
        request: Trade,
        terms: Terms,
        *,
        together: bool = False,
        free: bool = False,
    ) -> Check[Roll, ActionResult]:
        who, invoked = load_invoked(self._loader, request)
        framing = _framing(description, request)
        who = who._replace(together=together)
        for hero in who.actors:
            self._transaction.acting(hero)
        return rules.action(who, self._transaction.state, invoked, framing, terms, free=free)


def _framing(description: str | None, request: Acting) -> Framing:
    return Framing(description, stance=request["stance"], ignore_threat=request["ignore_threat"])
