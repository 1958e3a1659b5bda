"""Removes the names that players must not see from a result.

A sheet's `hidden` key lists the names. They are tags, statuses, or the members of a scene.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mistroll.model.sheet import Sheet
from mistroll.names import fold, split_sign, split_tier

HIDDEN = "hidden"
PLACEHOLDER = "(hidden)"
# The keys by which a record names itself or the sheet that it belongs to.
_OWNERS = ("name", "sheet", "source", "on", "challenge", "theme", "story_theme")
# The keys whose values are mappings from names.
_BY_NAME = ("statuses", "limits", "opposing")
# The keys whose values are mistroll's own words, which a hidden name may happen to equal.
_OWN_WORDS = {"command", "form", "system", "kind", "tag_kind", "effect", "outcome", "special"}


class Audience(NamedTuple):
    """What the players can see, for resolving the names that a player types."""

    files: frozenset[Path]
    hidden: list[str]


def hidden_names(sheets: Sequence[Sheet]) -> list[str]:
    """Return the names that the sheets hide, with every name of each hidden sheet among them."""
    listed = [split_sign(name)[1] for sheet in sheets for name in sheet.data.get(HIDDEN, ())]
    folded = set(map(fold, listed))
    names = set(listed)
    unnumbered = set[str]()
    seen = set[str]()
    for sheet in sheets if listed else ():
        own = {sheet.name, sheet.origin.stem}
        bare = {split_tier(name)[0] for name in own}
        # A template's name hides its numbered copies, and is hidden unless a copy is seen.
        if folded.isdisjoint(map(fold, own | bare)):
            seen |= bare
        else:
            names = names | own
            unnumbered = unnumbered | bare
    return sorted(names | (unnumbered - seen))


def without_hidden(result: Any, names: Iterable[str], heroes: Sequence[str] = ()) -> Any:
    """Return a result for players. Records about the named `heroes` are kept as they are.

    A record about a hidden thing is dropped, but a factor of a roll keeps its value. In other
    text, a placeholder takes the name's place.
    """
    names = sorted(names, key=len, reverse=True)
    folded = set(map(fold, names))
    spellings = (r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", name))) for name in names)
    mention = re.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(spellings)})(?![^\W_])")

    def is_hidden(item: object) -> bool:
        if isinstance(item, dict):
            naming = [*(item.get(key) for key in _OWNERS), *item.get("entry", ())]
            return not is_open(item) and any(is_hidden(e) for e in naming if isinstance(e, str))
        name = split_sign(item)[1] if isinstance(item, str) else ""
        return not folded.isdisjoint((fold(name), fold(split_tier(name)[0])))

    def is_open(record: dict[str, Any]) -> bool:
        return (record.get("source") or record.get("name")) in heroes

    def shown(value: Any, key: str = "") -> Any:
        if isinstance(value, str) and key not in _OWN_WORDS and mention.search(value):
            return mention.sub(PLACEHOLDER, value)
        if isinstance(value, list):
            kept = (each for each in value if key == "factors" or not is_hidden(each))
            anonymous = {"name": PLACEHOLDER, "source": None}
            return [shown(each | anonymous if is_hidden(each) else each) for each in kept]
        if not isinstance(value, dict) or is_open(value):
            return value
        if key in _BY_NAME:
            return {shown(name): shown(each) for name, each in value.items() if not is_hidden(name)}
        return {field: shown(each, field) for field, each in value.items()}

    return shown(result) if names else result
