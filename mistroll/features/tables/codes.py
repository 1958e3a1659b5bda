"""Reads the links and the codes of Obsidian's Dice Roller, and tells what each stands for."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from mistroll.errors import Refusal
from mistroll.features.tables.finding import Tables, stem_of
from mistroll.features.tables.markdown import plain
from mistroll.features.tables.table import Table, read_dice
from mistroll.names import pick

# "`dice: 2d6`", "`dice-mod: 2d6`", "[[names]]", "![[names#^id]]" or "[[names|alias]]".
CODE = re.compile(
    r"`dice(?:\+|-|-mod)?:(?P<formula>[^`]{0,400})`"
    r"|!?\[\[(?P<link>[^\[\]|]{1,200}?)(?:\\?\|(?P<alias>[^\[\]]{0,200}))?\]\]"
)
# "[[names#^id]]|First", "2[[names]]", "1d4+1 [[names]]" or "[](names.md#^id)".
_TABLE_FORMULA = re.compile(
    r"(?P<count>[^\[|]*)"
    r"(?:\[\[(?P<link>[^\[\]|]+)(?:\|[^\[\]]*)?\]\]|\[[^\[\]]*\]\(<?(?P<address>[^()<>]+)>?\))"
    r" *(?:\|(?P<column>[^|]+))?"
)
# "|nodice", "|text(a few)" or "|ceil". Only `ceil`, `round` and `signed` change a result.
_FLAG = re.compile(
    r"\| *(?:text\(.*\)"
    r"|(?P<name>(?:no)?(?:dice|render|form|paren|round)|avg|none|floor|ceil|signed)) *(?=\||$)"
)
# The start of "2d6", "d%", "10 * (d4" or "max(d6".
_STARTS_WITH_DICE = re.compile(r"(?i)(?:[-+*\d\s({]|max|min)*d(?:[\d%]|f\b)")


class Draws(NamedTuple):
    """A code that draws from some columns of a table. `times` is a number or dice."""

    table: Table
    columns: Sequence[int]
    times: str = "1"


class Roll(NamedTuple):
    """A code that rolls dice. A signed total is written with its + too."""

    dice: str
    is_signed: bool = False


class Mention(NamedTuple):
    """A link to a note, with the words that Obsidian shows for it."""

    text: str


class Unknown(NamedTuple):
    """A code that cannot be rolled, and so stays as it is written."""

    warning: str


Meaning = Draws | Roll | Mention | Unknown


def meaning_of(code: re.Match[str], tables: Tables, near: Table | None) -> Meaning:
    """Return what a match of `CODE` stands for. `near` is the table that has the code."""
    if code["link"] is None:
        formula = code["formula"].replace("\\|", "|").strip()
        return _read_formula(formula, tables, near) or _unknown(code[0])
    link = code["link"].strip()
    if table := tables.linked(link, near):
        return Draws(table, columns_of(table, None))
    if _STARTS_WITH_DICE.match(link) and _is_notation(link):
        return Roll(link)
    if code["alias"]:
        return Mention(plain(code["alias"]))
    if _STARTS_WITH_DICE.match(link) or "^" in link:
        return _unknown(code[0])
    path, *headings = link.split("#")
    names = [stem_of(path), *headings]
    return Mention(" > ".join(name for name in names if name))


def columns_of(table: Table, typed: str | None) -> Sequence[int]:
    """Return the place of the column that a name or a number means, or else of every column."""
    places = range(len(table.columns))
    if typed is None:
        return places

    def name_at(place: int) -> str:
        return table.columns[place] or str(place + 1)

    return [pick(typed, places, f"column of {table.name}", name_at)]


def _read_formula(formula: str, tables: Tables, near: Table | None) -> Draws | Roll | None:
    """Return what the text after `dice:` draws or rolls, or None if that is not known."""
    flags = {found["name"] for found in _FLAG.finditer(formula)}
    formula = _FLAG.sub("", formula).strip()
    if "|lookup=" in formula:
        return None
    if parts := _TABLE_FORMULA.fullmatch(formula):
        link = parts["link"] or unquote(parts["address"])
        table = tables.linked(link.strip(), near)
        # The plugin reads "3d[[names]]" as three draws.
        count = parts["count"].strip().lower().removesuffix("d") or "1"
        if table and _is_notation(count):
            return Draws(table, columns_of(table, parts["column"]), count)
        if table or count != "1":
            return None
        formula = link
    if "/" in formula and flags & {"round", "noround"}:
        return None
    if "/" in formula and "ceil" in flags:
        formula = f"ceil({formula})"
    if not _is_notation(formula):
        return None
    return Roll(formula, is_signed="signed" in flags)


def _is_notation(text: str) -> bool:
    if text.isascii() and text.isdigit() and len(text) < 10:
        return True
    try:
        read_dice(text)
    except Refusal:
        return False
    return True


def _unknown(code: str) -> Unknown:
    return Unknown(f"{code} is not rolled. Give it dice such as 2d6, or a link to a table.")
