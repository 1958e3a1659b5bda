"""The Narrator's commands for the players' proposals."""

from typing import Annotated, Any

from mistroll.catalog import MAIN_GAME, game_of
from mistroll.dice.source import is_throw
from mistroll.engine.command import Commands, RollMethod, command
from mistroll.engine.declaration import DRY_RUN, Terminal
from mistroll.engine.registry import command_of
from mistroll.engine.transaction import Revision, Transaction
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.features.journal.amending import Amendable, amended
from mistroll.features.journal.commands import FLAGS, Drops, added_fields
from mistroll.features.journal.views import AmendView
from mistroll.features.proposals.views import DeclineView
from mistroll.features.proposals.waiting import Declined, Proposal, Waiting
from mistroll.model.requests import Argument, Option, Request
from mistroll.model.results import Result

Proposer = Annotated[
    str | None, Argument("[HERO]", "Left out, the only one waiting.", complete="hero")
]
ProposalId = Annotated[
    int | None, Option("--id N", "Refuse if the player has replaced this proposal.")
]


def _with_the_proposals_flags(terminal: Terminal, request: Request) -> Request:
    """Parse the words of `approve` as flags of the proposed command."""
    words = request.pop("flags", [])
    first = request.get("hero", "")
    if first.startswith("-") or is_throw(first):
        words = [request.pop("hero"), *words]
    if words:
        with Transaction(terminal.context, "approve", None, "read") as transaction:
            proposal = Waiting(transaction).pick(request.get("hero"), request.get("id"))
        added = added_fields(terminal, command_of(proposal), words)
        if "hero" in added:
            raise UsageError("A proposal keeps its hero. Name that hero first: approve HERO.")
        if added.get("description"):
            raise UsageError(
                f"'{added['description']}' needs a flag. approve takes flags and dice, "
                "as in: approve -t mud 3,4"
            )
        request |= added
    return request


def _check_still_applies(transaction: Transaction, proposal: Proposal) -> None:
    """Refuse a proposal whose names or numbers could now mean something else."""
    if gone := [each for each in proposal["files"] if not transaction.has(each)]:
        change = f"{gone[0]} has been renamed or deleted"
    elif proposal["situation"] != game_of(MAIN_GAME).situation(
        transaction, proposal["command"], proposal["request"]
    ):
        change = "The scene, or the roll that it answers, has changed"
    else:
        return
    raise Refusal(
        f"{change} since {proposal['hero']} proposed this. Send the proposal back:",
        "conflict",
        follow_ups=[FollowUp("decline", proposal["handle"])],
    )


class ProposalCommands(Commands):
    def proposals(self) -> list[Proposal]:
        """Return the proposals that are waiting, oldest first."""
        with Transaction(self._context, "proposals", None, "read") as transaction:
            return list(Waiting(transaction).by_hero.values())

    @command(view=AmendView(), extras=[FLAGS, DRY_RUN], prepare=_with_the_proposals_flags)
    def approve(
        self,
        /,
        hero: Proposer = None,
        *,
        id: ProposalId = None,
        drop: Drops = (),
        odds: Annotated[
            bool, Option("--odds", "Show the exact chances, and leave it waiting.")
        ] = False,
        **fields: Any,
    ) -> dict[str, Any]:
        """Play a player's proposal, with the sheets as they are now.

        It takes the flags of the proposed command, so you can add a tag, drop one or type the dice.

        mistroll approve wren -t -mud --drop nimble 3,4
        """
        proposal = Waiting(self._transaction).pick(hero, id)
        _check_still_applies(self._transaction, proposal)
        self._transaction.release()  # The proposal is played in a transaction of its own.
        played = command_of(proposal)
        seed = fields.pop("seed", None)
        request = amended(Amendable(played, proposal["request"], proposal), fields, drop)
        request |= {} if seed is None else {"seed": seed}
        context = self._context.copy()
        context.seat = proposal["hero"]
        context.yes = self._transaction.takes_defaults
        if odds and not played.is_roll:
            raise UsageError(f"{proposal['hero']} proposes '{played.path}', which rolls no dice.")
        if odds:
            return dict(RollMethod[..., Any](played, context).odds(**request | {"dice": None}))

        def claim(transaction: Transaction) -> None:
            waiting = Waiting(transaction)
            waiting.pick(proposal["handle"], proposal["id"])
            words = ["approve", proposal["handle"], "--id", str(proposal["id"])]
            transaction.revises = Revision(words, proposal["request"])

            # It is removed just before the save, so that a crash cannot let it be played twice.
            def remove(report: Any) -> None:
                self._context.before_saving(report)
                waiting.remove(proposal)

            context.before_saving = remove

        return dict(played.run(context, (), request, claim))

    @command(writes=True, view=DeclineView())
    def decline(
        self,
        hero: Proposer = None,
        reason: Annotated[
            str | None, Argument("[REASON]...", "After HERO, what the player is told.", joined=True)
        ] = None,
        *,
        id: ProposalId = None,
    ) -> Result[Declined]:
        """Send a player's proposal back.

        mistroll decline wren The gate is barred
        """
        waiting = Waiting(self._transaction)
        proposal = waiting.pick(hero, id)
        waiting.remove(proposal, reason or "")
        return Result({"id": proposal["id"], "hero": proposal["hero"], "reason": reason or ""})
