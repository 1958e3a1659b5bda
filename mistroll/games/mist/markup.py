"""Tags and statuses inside prose: `{tag}`, `{status-2}`, `{!weakness}`, and `[brackets]` too."""

import re
from typing import NamedTuple

from mistroll.names import DASHES, fold, split_tier, tidy

MARKUP = re.compile(r"\{([^{}\[\]]{1,200})\}|\[([^{}\[\]]{1,200})\]")


class Marked(NamedTuple):
    kind: str  # tag, weakness, status or limit
    name: str
    tier: int | None = None


def read_mark(found: re.Match[str]) -> Marked:
    inside = tidy(found[1] or found[2])
    if inside.startswith("!"):
        return Marked("weakness", inside[1:].strip())
    if re.search(r": ?\d*$", inside):
        return Marked("limit", inside)
    if inside.endswith(tuple(DASHES)):
        return Marked("status", inside.rstrip(DASHES))
    name, tier = split_tier(inside)
    if tier is not None and tier < 10:
        return Marked("status", name, tier or None)
    return Marked("tag", inside)


def marked_in(prose: str) -> list[Marked]:
    return [each for each in map(read_mark, MARKUP.finditer(prose)) if fold(each.name)]
