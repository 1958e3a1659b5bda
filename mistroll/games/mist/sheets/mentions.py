"""Splits a typed name into sign, sheet and name, and picks the tag or status that matches."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.sheets.kinds import Scene
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.names import (
    DASHES,
    closest,
    fold,
    sheet_closeness,
    split_marker,
    split_sign,
    tidy,
    too_many,
)

SCENE = "scene"

H = TypeVar("H", bound=Tag | Status)

held_name: Callable[[Tag | Status], str] = attrgetter("name")


class Mention(NamedTuple):
    """A typed name such as `-troll/thick hide`, split into its sign, sheet and name."""

    sign: str
    name: str
    sheet: MistSheet | None = None
    in_scene: bool = False

    def scope(self, sheets: Sequence[MistSheet]) -> Sequence[MistSheet]:
        """Return the sheets on which to look for the name."""
        if self.sheet:
            return (self.sheet,)
        if self.in_scene:
            return ()
        return sheets


def mention(typed: str, sheets: Sequence[MistSheet]) -> Mention:
    sign, text = split_sign(typed)
    if sign == "+" and text[:1].isdigit() and _plus_is_in_name(typed, sheets):
        return Mention("", tidy(typed))
    found = Mention(sign, text)
    if "/" in text:
        found = _mention_with_sheet(sign, text, sheets)
    if not _is_a_name(found.name):
        raise UsageError(f"'{typed}' is no name. Give a name, with at most one + or - before it.")
    return found


def new_name(typed: str) -> Mention:
    """Parse the name of a new tag. A + before a digit is part of the name, not a sign."""
    if re.match(r"\s*\+\d", typed):  # `+2 shield`
        return Mention("", tidy(typed))
    return mention(typed, ())


def sheets_called(typed: str, sheets: Sequence[MistSheet]) -> list[MistSheet]:
    return closest(sheets, lambda sheet: closeness_to(typed, sheet))


def closeness_to(typed: str, sheet: MistSheet) -> int:
    return max(sheet_closeness(typed, name) for name in (sheet.origin.stem, sheet.name))


def owners_of(sheets: Sequence[MistSheet]) -> str:
    if len(sheets) in (1, 2):
        return " or ".join(sheet.name for sheet in sheets)
    return "a sheet in play"


def only(typed: str, found: Sequence[H]) -> H:
    """Return the only match, or refuse and list the matches in a form that can be typed."""
    if len(found) == 1:
        return found[0]
    first = found[0]
    if any(each.sheet.id != first.sheet.id for each in found):
        raise too_many(typed, (f"{each.sheet.handle}/{each.name}" for each in found))
    if any(fold(each.name) != fold(first.name) for each in found):
        raise too_many(typed, (each.name for each in found))
    if all(isinstance(each, Tag) for each in found):
        signed = [f"+{first.name}", f"-{first.name}"]
        way_out = f"Sign it: '{signed[0]}' or '{signed[1]}'."
        message = f"'{first.name}' is both a power tag and a weakness. {way_out}"
        raise Refusal(message, "ambiguous", signed)
    raise Refusal(f"'{first.name}' is both a tag and a status. Use --tag or --status.", "ambiguous")


def _is_a_name(text: str) -> bool:
    """Return whether the text is more than signs, and has no sign before it."""
    if not fold(text) or not text.strip("+" + DASHES):
        return False
    sign, _ = split_marker(text)
    return not sign


def _plus_is_in_name(typed: str, sheets: Sequence[MistSheet]) -> bool:
    """Return whether the typed + is part of a tag's name, as in `+2 shield`."""
    return any(fold(tag.name).startswith(fold(typed)) for sheet in sheets for tag in sheet.tags)


def _mention_with_sheet(sign: str, text: str, sheets: Sequence[MistSheet]) -> Mention:
    """Parse `troll/thick hide`. The slash is part of the name if no sheet comes before it."""
    if any(fold(tag.name) == fold(text) for sheet in sheets for tag in sheet.tags):
        return Mention(sign, text)
    prefix, _, rest = text.partition("/")
    owners = [sheet for sheet in sheets if text.startswith(f"{sheet.handle}/")]
    if owners:
        rest = text.removeprefix(f"{owners[0].handle}/")
    if rest.startswith("+") and _plus_is_in_name(rest, sheets):
        inner_sign = ""
        name = rest
    else:
        inner_sign, name = split_sign(rest)
    if not owners and fold(prefix) == SCENE:
        scene = next((sheet for sheet in sheets if isinstance(sheet, Scene)), None)
        return Mention(sign or inner_sign, name, scene, in_scene=True)
    owners = owners or sheets_called(prefix, sheets)
    if not owners:
        return Mention(sign, text)
    if len(owners) > 1:
        raise too_many(prefix, (sheet.handle for sheet in owners))
    return Mention(sign or inner_sign, name, owners[0])
