"""The commands that deal with a waiting proposal: `approve`, `decline` and `withdraw`."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal

from mistroll.dice.source import is_throw
from mistroll.engine.command import Commands, Permission, RollMethod, command
from mistroll.engine.declaration import DRY_RUN, Terminal
from mistroll.engine.registry import command_of
from mistroll.engine.transaction import Revision, Transaction
from mistroll.engine.waiting import (
    Answered,
    Declined,
    Proposal,
    StoredProposal,
    Waiting,
    Withdrawn,
    without_binding,
)
from mistroll.errors import FollowUp, Meaning, Question, Refusal, UsageError
from mistroll.features.journal.amending import Amendable, amended
from mistroll.features.journal.commands import FLAGS, Drops, added_fields
from mistroll.features.journal.views import AmendView
from mistroll.games.mist.scene.proposals import missing_files, obstacle, request_of, waiting_now
from mistroll.model.requests import Argument, Option, Request, TypedText
from mistroll.model.results import Result
from mistroll.names import SAME_WORDS, closeness, fits, fold, near_misses
from mistroll.players.views import DeclineView, WithdrawView
from mistroll.storage.paths import real_path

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


def _check_still_applies(
    transaction: Transaction, proposal: StoredProposal, played: Request
) -> None:
    """Refuse a proposal whose names or numbers would no longer mean what the player chose."""
    change: str | None
    if gone := missing_files(transaction, proposal):
        change = f"{gone[0]} has been renamed or deleted"
    else:
        with transaction.browsing():
            change = obstacle(transaction, proposal, played)
    if change:
        raise Refusal(
            f"{change} since {proposal['hero']} proposed this. Send the proposal back:",
            "conflict",
            follow_ups=[FollowUp("decline", proposal["handle"])],
        )


def _answer(
    transaction: Transaction,
    proposal: StoredProposal,
    fate: Literal["approved", "changed", "declined"],
    reason: str = "",
) -> Answered:
    lines = transaction.records.summary.lines
    return Answered(
        proposal=without_binding(proposal), fate=fate, reason=reason, journal_lines=lines
    )


def _with_typed_hero(terminal: Terminal, request: Request) -> Request:
    """Mark the first word of `decline` as typed on a line, where it may start the reason."""
    if request.get("hero"):
        return request | {"hero": TypedText(request["hero"])}
    return request


def _hero_and_reason(
    transaction: Transaction, waiting: list[StoredProposal], first: str, rest: str
) -> tuple[str, str]:
    """Return the hero and the reason that the words of `decline` give, and ask if it is unclear."""
    text = f"{first} {rest}".strip()
    for proposal in waiting:
        if first == proposal["handle"]:
            return first, rest
    for proposal in sorted(waiting, key=lambda each: -len(each["hero"])):
        reason = _after_name(proposal["hero"], text)
        if reason is not None:
            return proposal["handle"], reason
    if len(waiting) != 1:
        return first, rest
    name = waiting[0]["hero"]
    handle = waiting[0]["handle"]
    as_hero = Meaning(f"'{first}' is {name}", [handle])
    as_reason = Meaning(f"{name} is told: {text}", [handle], reason=text)
    unclear = f"Is '{first}' the hero, or the start of the reason?"
    ask = partial(Question, fields=["hero"], typed=first)
    if fits(first, [name, handle]):
        # The capital starts the reason in `decline tom She is deaf`, for the hero Tom Miller.
        is_first_name = first == fold(name.split()[0]) and rest[:1].isupper()
        if rest and not is_first_name:
            transaction.ask(ask(unclear, default=as_hero, others=[as_reason]))
        return handle, rest
    if other := _hero_called(transaction, first):
        raise ask(f"{other} has no proposal waiting. {unclear}", default=None, others=[as_reason])
    if near_misses(first, [name]):
        raise ask(unclear, default=None, others=[as_hero, as_reason])
    return handle, text


def _after_name(name: str, text: str) -> str | None:
    """Return the rest of a text that starts with a whole name, or None if it starts otherwise."""
    length = len(name.split())
    parts = text.split(maxsplit=length)
    if closeness(" ".join(parts[:length]), name) < SAME_WORDS:
        return None
    return "".join(parts[length:])


def _hero_called(transaction: Transaction, word: str) -> str | None:
    """Return the name of a hero whose name or file starts with the whole word, if there is one."""
    for path in transaction.sheets.finder.fitting(word):
        with suppress(Refusal), transaction.browsing():
            sheet = transaction.at(real_path(path))
            names = (sheet.name, path.stem)
            is_named = any(f"{fold(each)} ".startswith(f"{fold(word)} ") for each in names)
            if sheet.kind == "hero" and is_named:
                return sheet.name
    return None


class ProposalCommands(Commands):
    def proposals(self) -> list[Proposal]:
        """Return the proposals that are waiting, oldest first, as they would be played now."""
        with Transaction(self._context, "proposals", None, "read") as transaction:
            return waiting_now(transaction)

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
        played = command_of(proposal)
        seed = fields.pop("seed", None)
        proposed = request_of(proposal)
        request = amended(Amendable(played, proposed, proposal), fields, drop)
        _check_still_applies(self._transaction, proposal, request)
        self._transaction.release()  # The proposal is played in a transaction of its own.
        is_changed = any(
            request.get(e) != proposed.get(e) for e in {*request, *proposed} - {"dice"}
        )
        if seed is not None:
            request["seed"] = seed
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
            transaction.revises = Revision(words, proposed)
            answer = _answer(transaction, proposal, "changed" if is_changed else "approved")

            # It is removed just before the save, so that a crash cannot let it be played twice.
            def remove(report: Any) -> None:
                self._context.before_saving(report)
                waiting.remove(proposal, answer)

            context.before_saving = remove

        return dict(played.run(context, (), request, claim))

    @command(writes=True, view=DeclineView(), prepare=_with_typed_hero)
    def decline(
        self,
        hero: Proposer = None,
        reason: Annotated[
            str | None, Argument("[REASON]...", "What the player is told.", joined=True)
        ] = None,
        *,
        id: ProposalId = None,
    ) -> Result[Declined]:
        """Send a player's proposal back.

        mistroll decline wren The gate is barred
        """
        transaction = self._transaction
        waiting = Waiting(transaction)
        if isinstance(hero, TypedText):
            meant = [each for each in waiting.by_hero.values() if id in (None, each["id"])]
            hero, reason = _hero_and_reason(transaction, meant, hero, reason or "")
            ProposalCommands.decline.doubts(transaction).raise_questions()
        proposal = waiting.pick(hero, id)
        waiting.remove(proposal, _answer(transaction, proposal, "declined", reason or ""))
        return Result({"id": proposal["id"], "hero": proposal["hero"], "reason": reason or ""})

    @command(writes=True, view=WithdrawView(), seat=Permission("play", "hero", "id"))
    def withdraw(self, hero: Proposer = None, *, id: ProposalId = None) -> Result[Withdrawn]:
        """Take a proposal back, as its player.

        mistroll withdraw wren
        """
        waiting = Waiting(self._transaction)
        seat = self._context.seat
        if seat and hero not in waiting.by_hero:  # Otherwise a like name could fit another hero.
            raise Refusal(f"{seat} has no proposal waiting.", "unknown")
        proposal = waiting.pick(hero, id)
        waiting.remove(proposal)
        return Result({"id": proposal["id"], "hero": proposal["hero"]})
