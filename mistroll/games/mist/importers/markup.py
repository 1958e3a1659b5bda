"""Conversion of each tool's markup for tags in prose to the sheets' markup."""

import re

from mistroll.games.mist.sheets.markup import MARKUP
from mistroll.names import split_tier, tidy

SINGLE_USE = " (single use)"

_ENGINE = re.compile(r"\[ *+(?:/(sn|s|w|l|m[oag]?|b))?([^\[\]{}]{1,200})\]")
_MIGHTS = {"mo": "Origin", "ma": "Adventure", "mg": "Greatness"}
_BARE_STATUS = re.compile(rf"{MARKUP.pattern}|(?<![\w-])((?:[a-z]++-)++\d)\b")


def of_litmv2(text: str) -> str:
    def converted(found: re.Match[str]) -> str:
        inside = tidy(found[1] or found[2])
        if inside.startswith("-"):
            return f"{{!{inside[1:]}}}"
        return f"{{{inside[:-1]}}}{SINGLE_USE}" if inside.endswith("!") else found[0]

    return MARKUP.sub(converted, text)


def of_litm(text: str) -> str:
    def converted(found: re.Match[str]) -> str:
        name, tier = split_tier(tidy(found[1] or found[2]))
        if name.startswith("-"):
            return f"{{{name[1:]}:{'' if tier is None else tier}}}"
        return f"{{{name}-{tier}}}" if tier is not None and ":" in found[0] else found[0]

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
        return {"": f"{{{inside}}}", "w": f"{{!{inside}}}"}.get(kind, inside)

    return _ENGINE.sub(converted, text)


def of_litm_foundry(text: str) -> str:
    return MARKUP.sub(lambda found: f"{{{found[1]}:}}" if found[1] else found[0], text)


def of_litm_foundry_template(text: str) -> str:
    """Convert a template's markup, where the tool's importer reads a bare `hurt-2` as a status."""
    marked = _BARE_STATUS.sub(lambda found: f"[{found[3]}]" if found[3] else found[0], text)
    return of_litm_foundry(marked)
