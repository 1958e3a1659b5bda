"""Works out the flags of an amended roll from the old ones, the new ones and `--drop`."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mistroll.cli.grammar import Command
from mistroll.errors import Refusal, WrongCall
from mistroll.names import fits, fold, hint, split_sign, split_tier, too_many
from mistroll.systems.results import Facts

Given = dict[str, Any]

_ABOUT_THE_DICE = ("dice", "seed", "odds", "times", "each")
_NOT_DROPPED = (*_ABOUT_THE_DICE, "json", "dry_run", "description")


class Piece(NamedTuple):
    """Something that `--drop` can name."""

    name: str
    field: str
    typed: str | None = None  # one value of a flag that repeats; None is the whole flag
    sheet: str = ""


def amended(command: Command, old: Given, new: Given, drops: Sequence[str], report: Facts) -> Given:
    for name in _ABOUT_THE_DICE:
        if name in new:
            raise WrongCall(
                f"amend keeps the same dice, so it takes no --{name}. Undo, and roll again."
            )
    given = {
        k: value for k, value in old.items() if k in command.fields and k not in _ABOUT_THE_DICE
    }
    for typed in drops:
        for piece in _dropped(typed, list(pieces(command, given, report)), report):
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
        for typed in (
            value if isinstance(value, list) else [value] if isinstance(value, str) else ()
        ):
            whole = split_sign(typed)[1]
            sheet, _, bare = whole.rpartition("/")
            found = (
                fits(whole, factors) or fits(bare, factors) or fits(split_tier(bare)[0], factors)
            )
            full = found[0] if len(set(found)) == 1 else split_tier(bare)[0]
            yield Piece(full, name, typed if isinstance(value, list) else None, fold(sheet))


def _dropped(typed: str, among: list[Piece], report: Facts) -> list[Piece]:
    def name_of(piece: Piece) -> str:
        return piece.name

    whole = split_sign(typed)[1]
    sheet, _, bare = whole.rpartition("/")
    found = fits(whole, among, name_of) or fits(bare, among, name_of)
    found = found or fits(split_tier(bare)[0], among, name_of)
    found = [each for each in found if sheet and each.sheet == fold(sheet)] or found
    if len({(fold(each.name), each.sheet) for each in found}) > 1:
        raise too_many(typed, dict.fromkeys(each.typed or each.name for each in found))
    if found:
        return found
    if fits(bare, [factor["name"] for factor in report.get("factors", ())]):
        raise Refusal(
            f"'{typed}' was not named by itself. If --all-statuses brought it in, use "
            "'--drop all-statuses' and name the others with --status."
        )
    raise Refusal(f"Nothing in that roll fits '{typed}'. {hint(typed, map(name_of, among))}")
