"""`amend`, which rebuilds the latest roll's request with added and dropped fields."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from mistroll.engine.command import Command
from mistroll.engine.registry import command_at
from mistroll.engine.transaction import Revision, Transaction, restored
from mistroll.errors import Refusal, UsageError
from mistroll.features.journal import undoing
from mistroll.model.requests import Request
from mistroll.model.sheet import name_of
from mistroll.names import fits, fold, none_fits, split_sign, split_tier, too_many
from mistroll.storage.records import JournalLine

T = TypeVar("T")
Report = Mapping[str, Any]

_DICE_FIELDS = ("dice", "seed", "odds", "times", "each")
_NOT_DROPPED = (*_DICE_FIELDS, "description", "hero")


class Amendable(NamedTuple):
    """A request that can be changed before it is played: the latest roll's, or a proposal's."""

    command: Command
    request: Request
    report: Report


class Piece(NamedTuple):
    """A flag, or one value of a flag, that `amend --drop` can remove from a roll."""

    name: str
    field: str
    typed: str | None = None  # one value of a flag that repeats; None is the whole flag
    sheet: str = ""


def latest_roll(transaction: Transaction) -> Amendable:
    """Return the latest saved command, and refuse if that command cannot be amended."""
    return roll_of(undoing.latest(transaction))


def roll_of(line: JournalLine) -> Amendable:
    """Return the command on the latest line, and refuse if that command cannot be amended."""
    call = line.record["call"]
    command = command_at(call["command"])
    if command is None or not command.amendable:
        raise Refusal(
            f"The latest saved command is '{call['command']}', and only a roll can be amended. "
            "Take it back first with 'mistroll undo'."
        )
    given = restored(call["given"], command.signature.fields)
    request = command.signature.request((), given)
    return Amendable(command, request, line.record["report"])


def amend(transaction: Transaction, added: Request, drops: Sequence[str]) -> dict[str, Any]:
    if not added and not drops:
        raise UsageError("amend needs a flag to add, such as --status tired-2, or --drop NAME.")
    line = undoing.latest(transaction)
    roll = roll_of(line)
    request = amended(roll, added, drops)
    if "hero" in added and roll.report["hero"]:
        named = transaction.sheet(request["hero"])
        if line.record["about"][:1] != [named.id]:
            raise Refusal(
                f"The latest roll is {roll.report['hero']}'s, and only that one can be amended. "
                "If it was made for the wrong hero, undo it and roll again with --dice."
            )
    transaction.release()  # The roll runs in a transaction of its own.

    def reopen(replacement: Transaction) -> None:
        undoing.reopen(replacement, line)
        replacement.revises = Revision(["amend"], roll.request)
        replacement.takes_defaults = transaction.takes_defaults

    report: dict[str, Any] = roll.command.run(transaction.context, (), request, reopen)
    return report


def amended(roll: Amendable, added: Request, drops: Sequence[str]) -> Request:
    for name in _DICE_FIELDS:
        if name in added and name != "dice":
            raise UsageError(
                f"amend keeps the same dice, so it takes no --{name}. Undo, and roll again."
            )
    signature = roll.command.signature
    given = {name: value for name, value in roll.request.items() if name not in _DICE_FIELDS}
    for typed in drops:
        if given.get("all_statuses") and _matching(typed, _statuses(roll.report), name_of):
            given = _with_statuses_listed(given, roll)
        for piece in _pieces_to_drop(typed, list(pieces(given, roll))):
            if piece.typed is None:
                given.pop(piece.field, None)
            else:
                given[piece.field] = [each for each in given[piece.field] if each != piece.typed]
    for name, value in signature.request((), added).items():
        given[name] = signature.fields[name].amended(given.get(name), value)
    for name, field in signature.fields.items():
        differs = (given.get(name) or None) != (roll.request.get(name) or None)
        if field.picks_dice and differs and "dice" not in added:
            raise Refusal(
                f"amend keeps the same dice, and {field.label} rolls others. Undo, and roll again."
            )
    return given


def pieces(given: Request, roll: Amendable) -> Iterator[Piece]:
    """Yield the droppable pieces of a roll's request: each field, and each name in a field."""
    factors = [factor["name"] for factor in roll.report.get("factors", ())]
    for name, value in given.items():
        if name in _NOT_DROPPED or value == []:
            continue
        flag = roll.command.signature.fields[name].label
        yield Piece(flag.lstrip("-"), name)
        if isinstance(value, str):
            yield Piece(_full_name(value, factors), name, sheet=_sheet_in(value))
        elif isinstance(value, list):
            for typed in value:
                if isinstance(typed, str):
                    yield Piece(_full_name(typed, factors), name, typed, _sheet_in(typed))


def _full_name(typed: str, factors: list[str]) -> str:
    """Return the one factor that a typed name matches, or else the name without its sign."""
    found = set(_matching(typed, factors, str))
    if len(found) == 1:
        return found.pop()
    return split_sign(typed)[1]


def _pieces_to_drop(typed: str, among: list[Piece]) -> list[Piece]:
    found = _matching(typed, among, lambda piece: piece.name)
    on_typed_sheet = [each for each in found if each.sheet and each.sheet == _sheet_in(typed)]
    found = on_typed_sheet or found
    if len({(fold(each.name), each.sheet) for each in found}) > 1:
        raise too_many(typed, dict.fromkeys(each.typed or each.name for each in found))
    if not found:
        raise none_fits("part of that roll", typed, (each.name for each in among))
    return found


def _with_statuses_listed(given: Request, roll: Amendable) -> Request:
    """Replace `all_statuses` with a list of the statuses, so that a status can be dropped."""
    named = {each.name for each in pieces(given, roll) if each.field in ("statuses", "against")}
    statuses = list(given.get("statuses", ()))
    for status in _statuses(roll.report):
        if status["name"] not in named:
            statuses.append(f"{status['source']}/{status['name']}")
    return given | {"all_statuses": False, "statuses": statuses}


def _statuses(report: Report) -> list[Report]:
    return [factor for factor in report["factors"] if factor["kind"] == "status"]


def _matching(typed: str, among: Sequence[T], name: Callable[[T], str]) -> list[T]:
    """Return the items that match a typed name, ignoring any sign, sheet prefix or tier."""
    whole = split_sign(typed)[1]
    bare = whole.rpartition("/")[2]
    return (
        fits(whole, among, name)
        or fits(bare, among, name)
        or fits(split_tier(bare)[0], among, name)
    )


def _sheet_in(typed: str) -> str:
    """Return the folded sheet of a name such as `boar/tusks`, or "" if it has none."""
    _, unsigned = split_sign(typed)
    return fold(unsigned.rpartition("/")[0])
