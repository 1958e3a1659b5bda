"""Tags and statuses inside prose: `{tag}`, `{status-2}`, `{!weakness}`, and `[brackets]` too."""

import re
from typing import NamedTuple

from mistroll.names import DASHES, fold, split_tier, tidy
from mistroll.systems.mist.statuses import has_tier
from mistroll.systems.shapes import TOP_TIER

MARKUP = re.compile(r"\{([^{}\[\]]{1,200})\}|\[([^{}\[\]]{1,200})\]")


class Marked(NamedTuple):
    kind: str  # tag, weakness, status or limit
    name: str
    tier: int | None = None

    @property
    def text(self) -> str:
        return f"{self.name}-{self.tier}" if self.tier else self.name


def read_mark(found: re.Match[str]) -> Marked:
    inside = tidy(found[1] or found[2])
    if inside.startswith("!"):
        return Marked("weakness", inside[1:].strip())
    if re.search(r": ?\d*$", inside):
        return Marked("limit", inside)
    if inside.endswith(tuple(DASHES)):
        return Marked("status", inside.rstrip(DASHES))
    if has_tier(inside):
        name, tier = split_tier(inside)
        return Marked("status", name, min(tier or 0, TOP_TIER) or None)
    return Marked("tag", inside)


def marked_in(prose: str) -> list[Marked]:
    return [each for each in map(read_mark, MARKUP.finditer(prose)) if fold(each.name)]
