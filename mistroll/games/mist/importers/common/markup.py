"""Conversion of each tool's markup for tags in prose to the sheets' markup."""

import re

from mistroll.games.mist.sheets.markup import MARKUP
from mistroll.names import split_tier, tidy

SINGLE_USE = " (single use)"

# This matches `[rope]` or `[/s hurt-2]`. The groups are the code and the rest.
_ENGINE = re.compile(r"\[ *+(?:/(sn|s|w|l|m[oag]?|b))?([^\[\]{}]{1,200})\]")
_MIGHTS = {"mo": "Origin", "ma": "Adventure", "mg": "Greatness"}
# This matches a bare `hurt-2` as group 3. It also matches whole marks, so as to skip over them.
_BARE_STATUS = re.compile(rf"{MARKUP.pattern}|(?<![\w-])((?:[a-z]++-)++\d)\b")


def of_litmv2(text: str) -> str:
    def converted(found: re.Match[str]) -> str:
        inside = tidy(found[1] or found[2])
        if inside.startswith("-"):
            return f"{{!{inside[1:]}}}"
        if inside.endswith("!"):
            return f"{{{inside[:-1]}}}{SINGLE_USE}"
        return found[0]

    return MARKUP.sub(converted, text)


def of_litm(text: str) -> str:
    def converted(found: re.Match[str]) -> str:
        name, tier = split_tier(tidy(found[1] or found[2]))
        if name.startswith("-"):
            digits = "" if tier is None else str(tier)
            return f"{{{name[1:]}:{digits}}}"
        if tier is not None and ":" in found[0]:
            return f"{{{name}-{tier}}}"
        return found[0]

    return MARKUP.sub(converted, text)


def of_mist_engine(text: str) -> str:
    def converted(found: re.Match[str]) -> str:
        kind = found[1] or ""
        inside = tidy(found[2])
        name, tier = split_tier(inside)
        if kind in _MIGHTS:
            return f"{inside} ({_MIGHTS[kind]} Might)"
        if kind in ("s", "sn"):
            return f"{{{name}-{tier or ''}}}"
        if kind == "l":
            return f"{{{name}:{tier or ''}}}"
        if kind == "w":
            return f"{{!{inside}}}"
        if not kind:
            return f"{{{inside}}}"
        return inside

    return _ENGINE.sub(converted, text)


def of_litm_foundry(text: str) -> str:
    """Convert the system's markup, in which braces mark a limit."""

    def converted(found: re.Match[str]) -> str:
        if in_braces := found[1]:
            return f"{{{in_braces}:}}"
        return found[0]

    return MARKUP.sub(converted, text)


def of_litm_foundry_template(text: str) -> str:
    """Convert a template's markup, where the tool's importer reads a bare `hurt-2` as a status."""

    def bracketed(found: re.Match[str]) -> str:
        if bare_status := found[3]:
            return f"[{bare_status}]"
        return found[0]

    return of_litm_foundry(_BARE_STATUS.sub(bracketed, text))
