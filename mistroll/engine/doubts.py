"""Turns a rule's doubts into a question at the prompt, and into warnings everywhere else."""

from collections.abc import Mapping, Sequence

from mistroll.engine.declaration import Declaration
from mistroll.engine.transaction import Transaction
from mistroll.errors import Doubt, FollowUp, Unconfirmed
from mistroll.model.requests import Request


def raise_or_warn(doubts: Sequence[Doubt], command: Declaration, transaction: Transaction) -> None:
    asked: dict[str, list[str]] = {}
    for doubt in doubts:
        follow_ups = (
            _alternative_as_follow_up(each, command, transaction.request)
            for each in doubt.alternatives
        )
        asked[doubt.question] = [transaction.line_for(each) for each in follow_ups]
    if asked and transaction.context.asks:
        every_line = (line for lines in asked.values() for line in lines)
        raise Unconfirmed("\n".join(asked), "ambiguous", dict.fromkeys(every_line))
    for question, lines in asked.items():
        way_out = " If not, undo it and use:" if lines else " If not, undo it."
        transaction.warnings.append("\n  ".join([question + way_out, *lines]))


def _alternative_as_follow_up(
    other: FollowUp | Mapping[str, object], command: Declaration, request: Request
) -> FollowUp:
    """Return an alternative, which is another command or changed fields, as a command."""
    if isinstance(other, FollowUp):
        return other
    return _request_as_follow_up(command, {**request, **other})


def _request_as_follow_up(command: Declaration, request: Request) -> FollowUp:
    """Return a request as the command that a user would type for it."""
    arguments = [request[each.name] for each in command.arguments if request.get(each.name)]
    flags = {
        field.label.lstrip("-"): request[name]
        for name, field in command.fields.items()
        if field.option.names and name in request
    }
    if isinstance(flags.get("dice"), list):
        flags["dice"] = ",".join(map(str, flags["dice"]))
    return FollowUp(command.path, *arguments, **flags)
