"""The commands of Legend in the Mist. An action imports none of the rules of Effects."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from mistroll.campaign.methods import Commands, amendable, reads, rolls, saves
from mistroll.campaign.participants import bearers, participants
from mistroll.campaign.transaction import expect
from mistroll.errors import Refusal, UsageError
from mistroll.games.mist import actions, requests, results
from mistroll.games.mist.invoking import resolve
from mistroll.games.mist.judge import Roll, Terms
from mistroll.games.mist.participants import Participants
from mistroll.games.mist.rolling import Framing
from mistroll.games.mist.sheet import Hero, MistSheet
from mistroll.games.mist.state import MistState
from mistroll.model.draft import Draft
from mistroll.model.results import Check, Result
from mistroll.names import fold

Action = Check[Roll, results.ActionResult]


class Mist(Commands):
    """Legend in the Mist."""

    _system = "mist"

    @amendable
    @saves
    def simple(
        self, description: str | None = None, **request: Unpack[requests.Simple]
    ) -> Result[results.ActionResult]:
        """The Narrator's call, with no dice."""
        outcome = request["outcome"]
        if request["impossible"] and outcome not in (None, "failure"):
            raise UsageError(
                f"`impossible=` is a failure, and `outcome=` says {outcome}. Pick one."
            )
        outcome = "failure" if request["impossible"] else outcome or "success"
        who, framing = participants(self._transaction, request), _framing(description, request)
        return actions.simple(who, self._transaction.state, resolve(who, request), framing, outcome)

    @rolls
    def quick(self, description: str | None = None, **request: Unpack[requests.Quick]) -> Action:
        """Settles an action with one roll."""
        return self._act(description, request, Terms("quick", 0, request["untrained"]))

    @rolls
    def detailed(
        self, description: str | None = None, **request: Unpack[requests.Detailed]
    ) -> Action:
        """Rolls for Power to spend on Effects."""
        terms = Terms("detailed", 0, request["untrained"], request["caution"], request["hedge"])
        return self._act(description, request, terms)

    @rolls
    def trade(self, description: str | None = None, **request: Unpack[requests.Trade]) -> Action:
        """A Quick roll without the needed skill."""
        return self._act(description, request, Terms("quick", 0, untrained=True))

    @saves
    def push(self, **request: Unpack[requests.Who]) -> Result[results.PushResult]:
        """Accepts Consequences to make a success greater."""
        return actions.push(participants(self._transaction, request), self._transaction.state)

    @rolls
    def sacrifice(
        self, description: str | None = None, **request: Unpack[requests.Sacrifice]
    ) -> Check[Any, results.SacrificeResult]:
        """Pays a price to try the impossible."""
        from mistroll.games.mist.sacrifice import sacrifice

        who = participants(self._transaction, request)
        return sacrifice(who, self._transaction.state, _framing(description, request), request)

    @saves
    def threat(
        self, foe: str | None = None, name: str | None = None, **request: Unpack[requests.Threat]
    ) -> Result[results.ThreatResult]:
        """Establishes a Threat, by name, number or chance. A default foe can be left out."""
        from mistroll.games.mist.threats import establish, names_threat

        transaction, challenge = self._transaction, request["challenge"]
        if challenge and name and foe:
            raise UsageError("Name the challenge once: before the Threat, or with `challenge=`.")
        defaults = [] if challenge or (foe and name) else transaction.defaults("challenge", "mist")
        typed, name = (challenge, foe or name) if challenge else (foe, name)
        usual = [expect(sheet, MistSheet) for sheet in defaults]
        # A lone word may be the Threat of a default challenge.
        owners = [sheet for sheet in usual if typed and names_threat(sheet, typed)]
        if owners and fold(typed or "") not in transaction.sheets.finder.own_names:
            typed, name, usual = None, typed, owners
        if typed is None and len(usual) != 1:
            message = "Whose Threat is it? Name one challenge: mistroll threat CHALLENGE [NAME]"
            raise Refusal(message, "ambiguous", (sheet.handle for sheet in usual))
        sheet = expect(transaction.sheet(typed, "challenge"), MistSheet) if typed else usual[0]
        return establish(sheet, transaction.state, name, transaction.dice)

    @rolls
    def reaction(
        self, description: str | None = None, **request: Unpack[requests.Reaction]
    ) -> Check[Roll, results.ReactionResult]:
        """Rolls to lessen Consequences, and lands the rest of those that are named."""
        from mistroll.games.mist.reactions import incoming, reaction
        from mistroll.games.mist.suffering import Consequences

        effects = incoming(request["suffer"], request["suffer_tags"], request["scratch"])
        if not any(effects.values()) and (request["lessen"] is not None or request["on"]):
            raise UsageError(
                "`lessen=` and `on=` are about what is coming. Name it with `suffer=`."
            )
        who, coming = participants(self._transaction, request), None
        if any(effects.values()):
            coming = Consequences(
                effects, bearers(self._transaction, who, request["on"]), request["lessen"]
            )
        framing, state = Framing(description, request["stance"]), self._transaction.state
        return reaction(who, state, resolve(who, request), framing, request["fresh"], coming)

    @saves
    def suffer(
        self, description: str | None = None, **request: Unpack[requests.Suffer]
    ) -> Result[results.SufferResult]:
        """Applies Consequences, lessened by a reaction's Power."""
        from mistroll.games.mist.suffering import Consequences, suffer

        self._need_an_effect({"description": description, **request})
        who = participants(self._transaction, request)
        on = bearers(self._transaction, who, request["on"])
        coming = Consequences(request, on, request["lessen"], request["invoke_weakness"])
        return suffer(who, MistState(self._transaction.state), Draft(), coming, description)

    @saves
    def spend(
        self, description: str | None = None, **request: Unpack[requests.Spend]
    ) -> Result[results.SpendResult]:
        """Spends a roll's Power on Effects."""
        from mistroll.games.mist.spending import spend

        self._need_an_effect(request)
        who = participants(self._transaction, request)
        on = bearers(self._transaction, who, request["on"])
        return spend(who, self._transaction.state, on, request, description)

    @saves
    def mark(
        self, sheets: Sequence[str] = (), **request: Unpack[requests.Mark]
    ) -> Result[results.MarkResult]:
        """Edits sheets for free, without a roll."""
        from mistroll.games.mist.marking import mark

        self._need_an_effect(request)
        transaction, hero = self._transaction, [request["hero"]] if request["hero"] else []
        named = bearers(transaction, Participants(), [*sheets, *request["on"], *hero])
        return mark([*map(transaction.acting, named)] or [transaction.needed(None, Hero)], request)

    @reads
    def odds(self, *, untrained: bool = False) -> Result[results.OddsTable]:
        """The chances of each outcome at each Power."""
        from mistroll.games.mist.choices import table_of_odds

        return Result(table_of_odds(untrained))

    @reads
    def forecast(
        self, description: str | None = None, **request: Unpack[requests.Forecast]
    ) -> Result[results.ForecastResult]:
        """The exact chance to win a fight, and how long it takes."""
        from mistroll.games.mist.forecast import forecast

        who = participants(self._transaction, request)
        return forecast(
            who, resolve(who, request), Framing(description), request["limit"], request["suffer"]
        )

    def _act(self, description: str | None, request: requests.Trade, terms: Terms) -> Action:
        who, framing = participants(self._transaction, request), _framing(description, request)
        return actions.action(who, self._transaction.state, resolve(who, request), framing, terms)

    def _need_an_effect(self, request: Mapping[str, object]) -> None:
        no_effects = {*requests.Who.__annotations__, "on", "lessen"}
        if not any(value for name, value in request.items() if name not in no_effects):
            path = self._transaction.path
            raise UsageError(
                f"{path} needs an Effect, such as `statuses=` wounded-2 or `tags=` 'high ground'. "
                f"See 'mistroll {path} `help=`'."
            )


def _framing(description: str | None, request: requests.Acting) -> Framing:
    return Framing(description, request["stance"], request["ignore_threat"])
