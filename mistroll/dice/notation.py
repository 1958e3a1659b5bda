"""Dice notation, such as `4d6kh3 + 2`, parsed into a tree."""

import re
from typing import NamedTuple

from mistroll.errors import Refusal

MOST_DICE = 10_000
MOST_SIDES = 1_000_000
MOST_NESTING = 50
MOST_DIGITS = 30
LONGEST = 100_000

_DICE = re.compile(r"(\d*)\s*d\s*(\d+|%|f)")
_RULE = re.compile(r"\s*(?:(!)|(k\s*[hl]?|d\s*[hl])\s*(\d*))")
_NUMBER = re.compile(r"\d+")
_SYMBOLS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/"})


class Pool(NamedTuple):
    number: int
    sides: int
    lowest: int = 1
    explodes: bool = False
    drop_low: int = 0
    drop_high: int = 0

    @property
    def kept(self) -> int:
        return self.number - self.drop_low - self.drop_high


class Chain(NamedTuple):
    """Terms of one rank, worked from left to right. Flat, so that length costs no depth."""

    first: "Term"
    rest: list[tuple[str, "Term"]]


class Negated(NamedTuple):
    inner: "Term"


class Bracketed(NamedTuple):
    inner: "Term"


Term = int | Pool | Chain | Negated | Bracketed


def parse(text: str) -> Term:
    if len(text) > LONGEST:
        raise Refusal(f"That expression has over {LONGEST:,} characters. Shorten it.")
    parser = _Parser(text)
    term = parser.chain("+-", 0)
    if parser.peek():
        raise parser.stuck("an operator (+ - * /)")
    return term


class _Parser:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = typed.translate(_SYMBOLS).lower()
        self.at = 0
        self.dice = 0

    def peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.text[self.at : self.at + 1]

    def chain(self, operators: str, depth: int) -> Term:
        def operand() -> Term:
            return self.chain("*/", depth) if operators == "+-" else self.signed(depth)

        first, rest = operand(), []
        while (operator := self.peek()) and operator in operators:
            self.at += 1
            rest.append((operator, operand()))
        return Chain(first, rest) if rest else first

    def signed(self, depth: int) -> Term:
        negative = False
        while (sign := self.peek()) in ("+", "-"):
            negative ^= sign == "-"
            self.at += 1
        term = self.atom(depth)
        return Negated(term) if negative else term

    def atom(self, depth: int) -> Term:
        if self.peek() == "(":
            if depth == MOST_NESTING:
                raise Refusal(f"Brackets are nested over {MOST_NESTING} deep. Use fewer.")
            self.at += 1
            inner = self.chain("+-", depth + 1)
            if self.peek() != ")":
                raise self.stuck("a closing bracket")
            self.at += 1
            return Bracketed(inner)
        if found := self.take(_DICE):
            return self.pool(_number(found[1] or "1"), found[2])
        if found := self.take(_NUMBER):
            return _number(found[0])
        raise self.stuck("a number or dice")

    def pool(self, count: int, kind: str) -> Pool:
        sides = {"%": 100, "f": 3}.get(kind) or _number(kind)
        pool = Pool(count, sides, lowest=-1 if kind == "f" else 1)
        self.dice += count
        if self.dice > MOST_DICE:
            raise Refusal(f"That is more than {MOST_DICE:,} dice. Roll fewer.")
        if not 1 <= sides <= MOST_SIDES:
            raise Refusal(f"A die has 1 to {MOST_SIDES:,} sides, so there is no d{sides}.")
        while rule := self.take(_RULE):
            if not rule[1]:
                pool = _selected(pool, "".join(rule[2].split()), _number(rule[3] or "1"))
            elif sides == 1 or kind == "f" or pool.explodes:
                why = "would explode for ever" if sides == 1 else "cannot explode like that"
                raise Refusal(f"d{kind}! {why}. Drop the !.")
            else:
                pool = pool._replace(explodes=True)
        return pool

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def stuck(self, wanted: str) -> Refusal:
        shown, rest = self.typed[:60], self.text[self.at :][:20]
        if re.search(r"[^\W\d_]{3}", re.sub("[dk][hl]|df", " ", self.text)):
            return Refusal(
                f"'{shown}' is not dice notation, such as 2d6+3. To roll for an action, "
                "use `quick()`."
            )
        where = f"at '{rest}'" if rest else "at its end"
        return Refusal(f"'{shown}' needs {wanted} {where}. Dice look like 2d6+3, 4d6kh3 or d20!.")


def _selected(pool: Pool, rule: str, count: int) -> Pool:
    """Keeping some is dropping the others. More than there are means all."""
    count = min(count, pool.kept)
    dropped = count if rule[0] == "d" else pool.kept - count
    if rule in ("k", "kh", "dl"):
        return pool._replace(drop_low=pool.drop_low + dropped)
    return pool._replace(drop_high=pool.drop_high + dropped)


def _number(digits: str) -> int:
    if len(digits) > MOST_DIGITS:
        raise Refusal(f"A number has at most {MOST_DIGITS} digits. Use a smaller one.")
    return int(digits)
