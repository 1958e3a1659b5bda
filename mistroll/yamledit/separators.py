"""Where one name ends and the next begins, in a value that holds several."""

import re

from mistroll.names import ANY_DASH, DASHES, tidy

BULLETS = "•·◦▪‣●"
# Brackets, curly quotes and a number such as 1,000 hold together whatever is in them.
_TOKEN = (
    r"\([^()]{0,200}\)|“[^“”]{0,200}”|‘[^‘’]{0,200}’(?!\w)"
    r"|(?<![\d,])\d{1,3}(?:,\d{3})+(?!\d)|([,;，、；•])"
)
_AFTER_A_TIER = rf"(?<=[\s={ANY_DASH}(][1-6])\)? +(?=[+{ANY_DASH}]?[^\W\d])"
_ENDS_IN_A_TIER = rf"[\s={ANY_DASH}(][1-6]\)?$"
_NOTHING = ("none", "n/a", "nothing", *DASHES)


def split(text: str, tiered: bool = False) -> list[str]:
    """`nimble, quick` has two. With `tiered`, so has `harm 4 scare 2`."""
    cuts = [found.start() for found in re.finditer(_TOKEN, text) if found[1]]
    parts = [text[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True)]
    names = [name for name in map(unmarked, parts) if name]
    return [each for name in names for each in _by_tiers(name)] if tiered else names


def split_item(text: str) -> list[str]:
    """The parts of a list's item if each has a tier. Otherwise none, for it is one name."""
    parts = split(text, tiered=True) if sum(map(str.isdigit, text)) > 1 else []
    is_several = parts[1:] and all(re.search(_ENDS_IN_A_TIER, part) for part in parts)
    return parts if is_several else []


def unmarked(text: str) -> str:
    """Without the bullet before it, or the curly quotes around it."""
    name = tidy(text)
    name = name.lstrip(BULLETS + " ") or name
    is_quoted = name.startswith("“") and re.fullmatch("“[^“”]+”", name)
    return name[1:-1].strip() if is_quoted else name


def is_nothing(text: str) -> bool:
    return text.strip().rstrip(".").lower() in _NOTHING


def _by_tiers(name: str) -> list[str]:
    """`level 2 curse 4` could be either, and a reader takes it for two."""
    ends = [found.end() for found in re.finditer(_AFTER_A_TIER, name)]
    parts = [name[a:b].strip() for a, b in zip([0, *ends], [*ends, len(name)], strict=True)]
    return parts if re.search(_ENDS_IN_A_TIER, parts[-1]) else [name]
