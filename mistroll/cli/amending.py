"""Works out the flags of an amended roll from the old ones, the new ones and `--drop`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from mistroll.cli.grammar import Command
from mistroll.errors import Refusal, UsageError
from mistroll.model.results import Facts
from mistroll.model.sheet import name_of
from mistroll.names import fits, fold, hint, split_sign, split_tier, too_many

Given = dict[str, Any]
T = TypeVar("T")

_ABOUT_THE_DICE = ("dice", "seed", "odds", "times", "each")
_NOT_DROPPED = (*_ABOUT_THE_DICE, "json", "dry_run", "description", "hero")


class Piece(NamedTuple):
    """Something that `--drop` can name."""

    name: str
    field: str
    typed: str | None = None  # one value of a flag that repeats; None is the whole flag
    sheet: str = ""


def amended(command: Command, old: Given, new: Given, drops: Sequence[str], report: Facts) -> Given:
    for name in _ABOUT_THE_DICE:
        if name in new:
            raise UsageError(
                f"amend keeps the same dice, so it takes no --{name}. Undo, and roll again."
            )
    given = {
        k: value for k, value in old.items() if k in command.fields and k not in _ABOUT_THE_DICE
    }
    for typed in drops:
        if given.get("all_statuses") and _fitting(typed, _statuses(report), name_of):
            given = _spelled_out(command, given, report)
        for piece in _dropped(typed, list(pieces(command, given, report))):
            if piece.typed is None:
                given.pop(piece.field, None)
            else:
                given[piece.field] = [each for each in given[piece.field] if each != piece.typed]
    for name, value in new.items():
        given[name] = [*given.get(name, ()), *value] if isinstance(value, list) else value
    for name, field in command.fields.items():
        if field.spec.picks_dice and given.get(name) != old.get(name):
            raise Refusal(
                f"amend keeps the same dice, and {field.label} rolls others. Undo, and roll again."
            )
    return given


def pieces(command: Command, given: Given, report: Facts) -> Iterator[Piece]:
    factors = [factor["name"] for factor in report.get("factors", ())]
    for name, value in given.items():
        if name in _NOT_DROPPED or name not in command.fields or value == []:
            continue
        yield Piece(command.fields[name].label.lstrip("-"), name)
        is_list = isinstance(value, list)
        for typed in value if is_list else [value] if isinstance(value, str) else ():
            found = set(_fitting(typed, factors, str))
            full = found.pop() if len(found) == 1 else split_sign(typed)[1]
            yield Piece(full, name, typed if is_list else None, _sheet_in(typed))


def _dropped(typed: str, among: list[Piece]) -> list[Piece]:
    found = _fitting(typed, among, lambda piece: piece.name)
    found = [each for each in found if each.sheet and each.sheet == _sheet_in(typed)] or found
    if len({(fold(each.name), each.sheet) for each in found}) > 1:
        raise too_many(typed, dict.fromkeys(each.typed or each.name for each in found))
    if not found:
        advice = hint(typed, (each.name for each in among))
        raise Refusal(f"Nothing in that roll fits '{typed}'. {advice}")
    return found


def _spelled_out(command: Command, given: Given, report: Facts) -> Given:
    """Names each status that --all-statuses brought in, so that one can be dropped."""
    named = {
        each.name for each in pieces(command, given, report) if each.field in ("status", "against")
    }
    others = [f"{s['source']}/{s['name']}" for s in _statuses(report) if s["name"] not in named]
    return given | {"all_statuses": False, "status": [*given.get("status", ()), *others]}


def _statuses(report: Facts) -> list[Facts]:
    return [factor for factor in report["factors"] if factor["kind"] == "status"]


def _fitting(typed: str, among: Sequence[T], name: Callable[[T], str]) -> list[T]:
    """Whatever sign, sheet or tier it was typed with."""
    whole = split_sign(typed)[1]
    bare = whole.rpartition("/")[2]
    return (
        fits(whole, among, name)
        or fits(bare, among, name)
        or fits(split_tier(bare)[0], among, name)
    )


def _sheet_in(typed: str) -> str:
    return fold(split_sign(typed)[1].rpartition("/")[0])
