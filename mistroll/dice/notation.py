"""A parser that turns dice notation, such as `4d6kh3 + 2`, into a tree of terms."""

import re
from typing import NamedTuple

from mistroll.dice.terms import (
    FAR,
    Bracketed,
    Chain,
    Compared,
    Condition,
    Counted,
    Group,
    Labelled,
    Negated,
    Pool,
    Term,
    overlap,
)
from mistroll.errors import FollowUp, Refusal

OPERATOR = "an operator (+ - * /)"
_ANY_DICE = re.compile(r"(?<![^\W\d_])d\s*(\d|%|f(?![a-z]))|\dd[f(]")
_OPERAND = re.compile(r"[\d({]|d[\d%f]")
_ARITHMETIC = re.compile(r"[+*/{\[<>=]|[a-z]\(")
_WORD = re.compile(r"[^\W\d_]{3}")
# Hints for the syntax of other dice rollers, keyed by a pattern for how that syntax starts.
_OTHER_FORMS = {
    r"(?<=\d),\d{3}(?![\dd])": "A number has no separator between its thousands: 1200.",
    r",": "Commas go in a group, as in '{d8,d6}kh1'. For separate totals, roll each by itself.",
    r"(adv|dis)(advantage|antage)?(?![a-z])": "One adv or dis comes last: 'd20+5 adv'.",
    r"(?<=f)\.": "The only Fate die is dF, which shows -1, 0 and 1 equally often.",
    r"uo?(?![a-z])": "Dice that must all differ are not read.",
    r"x(?![a-z])": "To multiply, use *. To explode, use !.",
    r"(?<=\d)#\d*d\d": "To roll several times, use --times N --each.",
    r"s[ad]?(?![a-z])": "Sorting is not read, and would not change the total. Drop it.",
    r"c[sf](?![a-z])": "Marks for critical rolls are not read. To count dice, write '5d10>=8'.",
    r"f[<>=\d]": "One rule for failures follows a count of dice: '5d10>=6f1', '5d10! >=8f1'.",
    r"\.\d": "Fractions are not read. Multiply and then divide: 'd6*3/2' for d6*1.5.",
    r"\[": "A label comes after dice or a number, and is closed: 2d6[fire].",
    r"rr": "To roll again, use r or ro: 2d6r1.",
    r"e[<>=\d]": "To explode, use !: 'd6!>4'.",
    r"m(in?|ax?)(?![a-z(])": "A die's least and most are written 4d6min2 and 4d6max5.",
    r"(?<=!)p": "Penetrating dice are not read.",
    r"p[hl]": "To drop dice, use dl or dh: 4d6dl1.",
    r"(?<=\))[kdr!]": "Only plain dice take a rule, and their number and sides are plain numbers.",
    r"(?<=\})[dr!]": "A group takes only kh, kl, dh and dl. Other rules follow each of its dice.",
    r"d\s*\(": "A die's sides are a plain number.",
    r"!=|(?<=<)>": "'Not equal' is not read. Compare with =, which gives the opposite.",
    r"!|k[hl\d]": "A rule comes straight after its dice, before any label or count: '5d10! >=8'.",
    r"[<>=≥≤]": "There is room for one comparison. Put brackets around any other.",
    r"(?!max|min|ceil|floor)[a-z]+\(": "The only functions are max, min, ceil and floor.",
    r"[\^%]|(?<=[*/])[*/]": "The operators are + - * and /, which rounds down.",
    r"#|[^\W\d_]{3}": "Words go in a label, 2d6[fire], or after a colon: 'd20+7 : sneak'.",
}

MOST_DIGITS = 30

COMPARISON = r"[<>=]=?|[≥≤]"
# A rule's comparison has no space before it. After a space, it tests the dice or their total.
_FACES = rf"(?P<symbol>{COMPARISON})\s*(?P<face>-?\d+)"
# A letter may follow a rule only if it starts another rule, so "roll" is not read as "ro".
_NO_WORD = r"(?![abce-jlnopqs-z])"
_SELECT = re.compile(rf"\s*(?P<rule>k\s*[hl]?|d\s*[hl]){_NO_WORD}\s*(?P<number>\d*)")
# No leading space is allowed, since `2d6 d4` is more likely two pools with the + left out.
_DROP = re.compile(r"(?P<rule>d)(?P<number>\d+)")
_EXPLODE = re.compile(rf"\s*!!?(?:{_FACES})?")
_REROLL = re.compile(rf"\s*r(?P<once>o?)(?!r){_NO_WORD}(?:{_FACES}|\s*(?P<number>\d+))?")
_CLAMP = re.compile(r"\s*(?P<rule>min|max)\s*(?P<number>-?\d+)")

MOST_DICE = 10_000
MOST_THROWS = 100_000
MOST_SIDES = 1_000_000
MOST_NESTING = 50
LONGEST = 100_000

_DICE = re.compile(r"(\d*)\s*d\s*(\d+|%|f)")
_NUMBER = re.compile(r"\d+")
_OPENING = re.compile(r"(ceil|floor|)\s*\(")
_GROUP = re.compile(r"(max|min)\s*\(|\{")
_FAILURE = re.compile(rf"f\s*({COMPARISON}|)\s*(-?\d+)")
_ADVANTAGE = re.compile(r"(?<![a-z])(adv|dis|advantage|disadvantage)$")
# The text before the first colon that is outside a label.
_BEFORE_COLON = re.compile(r"((?:[^:\[]|\[[^\]]*+\])*+):")
_LABELS = re.compile(r"(?:\s*\[[^\]]*\])+")
_COMPARISON = re.compile(COMPARISON)
_SYMBOLS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/"})
# A number and a space before dice: "3 d12" is read as 3d12, and "6 4d6" is refused.
_REPEATED = re.compile(r"([1-9][0-9]{0,4})\s+(\d*)d[\d%f]")
# The dice that tables roll with a d6 for each digit, by their number of "sides".
DIGIT_DICE = {66: "d6*10+d6", 666: "d6*100+d6*10+d6"}


def not_understood(typed: str, text: str, at: int, wanted: str) -> Refusal:
    """Build the error for `wanted` missing at index `at`. `text` is `typed`, normalized."""
    shown = typed[:60]
    rest = typed[at:][:20]
    if _WORD.search(text) and not _ANY_DICE.search(text) and not _ARITHMETIC.search(text):
        return Refusal(
            f"'{shown}' is not dice notation, such as 2d6+3. To roll for an action, "
            "use 'mistroll quick'."
        )
    for start, hint in _OTHER_FORMS.items():
        if re.compile(start).match(text, at):
            return Refusal(f"In '{shown}', '{rest}' is not understood. {hint}")
    if wanted == OPERATOR and not _OPERAND.match(text, at):
        hint = "Dice look like 2d6+3, 4d6kh3 or d20!."
        if text[at] in "+-*/":
            hint = "To calculate with a count, put it in brackets: '(5d10>=6f1)+2'."
        return Refusal(f"In '{shown}', '{rest}' is not understood. {hint}")
    where = f"at '{rest}'" if rest else "at its end"
    return Refusal(f"'{shown}' needs {wanted} {where}. Dice look like 2d6+3, 4d6kh3 or d20!.")


def with_rules(pool: Pool, text: str, at: int) -> tuple[Pool, int]:
    """Apply the rules that start at index `at`. Return the new pool and the index after them."""
    while True:
        if found := _SELECT.match(text, at) or _DROP.match(text, at):
            pool = _selected(pool, found)
        elif found := _EXPLODE.match(text, at):
            pool = _exploding(pool, found)
        elif found := _REROLL.match(text, at):
            pool = _rerolling(pool, found)
        elif found := _CLAMP.match(text, at):
            pool = _clamped(pool, found["rule"], number(found["number"]))
        else:
            break
        at = found.end()
    if pool.ways(pool.explodes) == pool.ways(pool.faces):
        raise Refusal(f"That {_name(pool)} would explode for ever, and never stop. Drop the !.")
    return pool, at


def group_drops(members: int, text: str, at: int) -> tuple[int, int, int]:
    """Read a group's keep and drop rules. Return the low and high drops, and the index after."""
    pool = Pool(members, 1)
    while found := _SELECT.match(text, at):
        pool = _selected(pool, found)
        at = found.end()
    if not pool.kept:
        raise Refusal("That drops every member of the group. Keep at least one.")
    return pool.drop_low, pool.drop_high, at


def number(digits: str) -> int:
    if len(digits.lstrip("-")) > MOST_DIGITS:
        raise Refusal(f"A number has at most {MOST_DIGITS} digits. Use a smaller one.")
    return int(digits)


def plain_symbol(comparison: str) -> str:
    return {"==": "=", "≥": ">=", "≤": "<="}.get(comparison, comparison)


def _selected(pool: Pool, found: re.Match[str]) -> Pool:
    """Apply a keep or drop rule as a number of dice to drop, capped at the dice that are left."""
    rule = "".join(found["rule"].split())
    count = number(found["number"] or "1")
    if rule == "d" and count >= pool.kept:
        raise Refusal(
            f"The d{count} there would drop every die. To add a d{count}, write +d{count}."
        )
    count = min(count, pool.kept)
    dropped = count if rule[0] == "d" else pool.kept - count
    if rule in ("k", "kh", "d", "dl"):
        return pool._replace(drop_low=pool.drop_low + dropped)
    return pool._replace(drop_high=pool.drop_high + dropped)


def _exploding(pool: Pool, found: re.Match[str]) -> Pool:
    if pool.lowest < 1 or pool.explodes:
        raise Refusal(f"{_name(pool)}! cannot explode like that. Drop the !.")
    condition = _condition(found, pool.sides)
    if not (faces := overlap(pool.faces, condition.values)):
        name = _name(pool)
        raise Refusal(
            f"A comparison after ! says which faces explode, and no face of a {name} is "
            f"{condition.words}. To count dice, leave a space, as in "
            f"'{pool.number}{name}! {condition}'; for the total, use brackets, as in "
            f"'({pool.number}{name}!){condition}'."
        )
    return pool._replace(explodes=faces)


def _rerolling(pool: Pool, found: re.Match[str]) -> Pool:
    if pool.rerolls:
        raise Refusal("Dice take one r or ro. For several faces, use a comparison: '2d6r<3'.")
    face = number(found["number"]) if found["number"] else pool.lowest
    condition = _condition(found, face)
    once = bool(found["once"])
    faces = overlap(pool.faces, condition.values)
    if not faces:
        raise Refusal(
            f"No face of a {_name(pool)} is {condition.words}, so none would be rolled again. "
            "Change what comes after the r."
        )
    if faces == pool.faces and not once:
        raise Refusal(
            f"Every face of a {_name(pool)} is {condition.words}, so rolling again would never "
            "end. Leave it a face, or use ro to roll again just once."
        )
    return pool._replace(rerolls=faces, rerolls_once=once)


def _clamped(pool: Pool, rule: str, value: int) -> Pool:
    if abs(pool.at_least if rule == "min" else pool.at_most) != FAR:
        raise Refusal(f"Dice take one {rule}. Drop the other.")
    pool = pool._replace(at_least=value) if rule == "min" else pool._replace(at_most=value)
    if pool.at_least > pool.at_most:
        raise Refusal(f"No die is at least {pool.at_least} and at most {pool.at_most}. Swap them.")
    return pool


def _condition(found: re.Match[str], default_face: int) -> Condition:
    if found["symbol"]:
        return Condition(plain_symbol(found["symbol"]), number(found["face"]))
    return Condition("=", default_face)


def _name(pool: Pool) -> str:
    return "dF" if pool.lowest < 1 else f"d{pool.sides}"


class Expression(NamedTuple):
    term: Term
    remarks: list[str]  # notes on how ambiguous parts of the expression were interpreted


def split_description(text: str) -> tuple[str, str | None]:
    """Split text such as `d20+7 : sneak` into its notation and its description."""
    if found := _BEFORE_COLON.match(text):
        return found[1].strip(), text[found.end() :].strip() or None
    return text, None


def read(text: str) -> Expression:
    if len(text) > LONGEST:
        raise Refusal(f"That expression has over {LONGEST:,} characters. Shorten it.")
    parser = _Parser(text)
    if repeated := _REPEATED.match(parser.text):
        times = int(repeated[1])
        rest = text[repeated.start(2) :]
        if repeated[2]:
            read(rest)
            raise Refusal(
                f"'{text[:60]}' has no operator after the {times}. For {times} rolls, use --times.",
                follow_ups=[FollowUp("roll", rest, times=times, each=True)],
            )
        if times > 1:
            parser.remarks.append(
                f"Read as one roll. For {times} rolls, drop the {times} and add "
                f"--times {times} --each."
            )
    term = parser.expression(0)
    if parser.peek():
        raise parser.syntax_error(OPERATOR)
    if parser.advantage and not parser.dice:
        raise Refusal(f"'{text[:60]}' has no die to roll twice. Write it as 'd20+5 adv'.")
    return Expression(term, list(dict.fromkeys(parser.remarks)))


class _Parser:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        # Normalize each character separately, so that `text` and `typed` share their indexes.
        self.text = "".join(letter.lower()[0] for letter in typed.translate(_SYMBOLS))
        found = _ADVANTAGE.search(self.text)
        self.advantage = found[0] if found else ""
        self.text = self.text.removesuffix(self.advantage)
        self.at = 0
        self.dice = 0
        self.throws = 0.0
        self.rounds_up = False
        self.remarks: list[str] = []

    def peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.text[self.at : self.at + 1]

    def expression(self, depth: int) -> Term:
        start = self.at
        left = self.chain("+-", depth)
        if not (found := self.take(_COMPARISON)):
            return left
        symbol = plain_symbol(found[0])
        right = self.chain("+-", depth)
        pool, label = _split_label(left)
        target, last_label = _split_label(right)
        if isinstance(pool, Pool):
            dice = self.typed[start : found.start()].partition("[")[0].strip()
            if (value := _constant_value(target)) is not None:
                counted = self.counted(pool, Condition(symbol, value), dice)
                last_label += self.labels()
                return Labelled(counted, label + last_label) if label or last_label else counted
            if pool.kept > 1 and isinstance(target, Chain) and isinstance(target.first, int):
                more = self.typed[found.end() : self.at].strip()
                tail = more.lstrip("+ ").lstrip("0123456789")
                raise Refusal(
                    f"That could count the dice of {dice} or compare their total. Say which with "
                    f"brackets: '({dice}{symbol}{target.first}){tail}' or "
                    f"'({dice}){symbol}{more}'."
                )
        if isinstance(pool, Group) and pool.members[pool.kept][1:]:
            raise Refusal(
                "That could count the group's members or compare their total. Say which with "
                "brackets, as in '(d8>=4)+(d6>=4)' or '({d8,d6})>=4'."
            )
        self.remarks.append("A comparison of totals gives 1 if it is so, and 0 if not.")
        return Compared(left, symbol, right)

    def counted(self, pool: Pool, condition: Condition, dice: str) -> Counted:
        total = f"({dice}){condition} {self.advantage}".strip()
        if not pool.can_come_to(condition.values):
            raise Refusal(
                f"That counts the dice of {dice} that are {condition.words}, and none can be. "
                "To compare their total, put them in brackets.",
                follow_ups=[FollowUp("roll", total)],
            )
        if found := self.take(_FAILURE):
            failure = Condition(plain_symbol(found[1] or "="), number(found[2]))
            if not pool.can_come_to(failure.values):
                raise Refusal(f"No die of {dice} can be {failure.words}. Change what follows f.")
            if pool.can_come_to(overlap(condition.values, failure.values)):
                raise Refusal("A die could be both a hit and a failure. Change what follows f.")
            self.remarks.append(
                f"This counts the dice that are {condition.words}, less those that are "
                f"{failure.words}."
            )
            return Counted(pool, condition, failure)
        self.remarks.append(
            f"This counts the dice that are {condition.words}. For their total, roll '{total}'."
        )
        return Counted(pool, condition)

    def chain(self, operators: str, depth: int) -> Term:
        def operand() -> Term:
            return self.chain("*/", depth) if operators == "+-" else self.signed(depth)

        first = operand()
        rest = []
        while (operator := self.peek()) and operator in operators:
            self.at += 1
            rest.append((operator, operand()))
        return Chain(first, rest, self.rounds_up) if rest else first

    def signed(self, depth: int) -> Term:
        negative = False
        while (sign := self.peek()) in ("+", "-"):
            negative ^= sign == "-"
            self.at += 1
        term = self.atom(depth)
        term = Negated(term) if negative else term
        return Labelled(term, label) if (label := self.labels()) else term

    def labels(self) -> str:
        found = self.take(_LABELS)
        return self.typed[found.start() : found.end()].strip() if found else ""

    def atom(self, depth: int) -> Term:
        if depth > MOST_NESTING:
            raise Refusal(f"Brackets are nested over {MOST_NESTING} deep. Use fewer.")
        if found := self.take(_GROUP):
            return self.group(found[1], depth + 1)
        if found := self.take(_OPENING):
            return self.bracketed(found[1], depth + 1)
        if found := self.take(_DICE):
            return self.pool(number(found[1] or "1"), found[2])
        if found := self.take(_NUMBER):
            return number(found[0])
        raise self.syntax_error("a number or dice")

    def bracketed(self, function: str, depth: int) -> Bracketed:
        outside = self.rounds_up
        self.rounds_up = function == "ceil" if function else outside
        inner = self.expression(depth)
        self.rounds_up = outside
        if self.peek() != ")":
            raise self.syntax_error("a closing bracket")
        self.at += 1
        return Bracketed(inner, function)

    def group(self, function: str | None, depth: int) -> Group:
        members = [self.expression(depth)]
        while self.peek() == ",":
            self.at += 1
            members.append(self.expression(depth))
        if self.peek() != (")" if function else "}"):
            raise self.syntax_error("a comma or a closing bracket")
        self.at += 1
        if not (others := len(members) - 1):
            raise Refusal(
                "A group chooses among totals with commas between them, as in '{d8,d6}kh1'. "
                "To choose among the dice of one pool, put a rule after the dice, as in 4d6kh3."
            )
        if function:
            low, high = (others, 0) if function == "max" else (0, others)
            return Group(members, low, high, f"{function}(", ")")
        start = self.at - 1
        low, high, self.at = group_drops(len(members), self.text, self.at)
        return Group(members, low, high, "{", self.text[start : self.at].strip())

    def pool(self, count: int, kind: str) -> Pool:
        sides = {"%": 100, "f": 3}.get(kind) or number(kind)
        if not 1 <= sides <= MOST_SIDES:
            raise Refusal(f"A die has 1 to {MOST_SIDES:,} sides, so there is no d{sides}.")
        pool = Pool(count, sides, lowest=-1 if kind == "f" else 1)
        pool, self.at = with_rules(pool, self.text, self.at)
        if self.advantage and not self.dice:
            pool = _rolled_twice(pool, self.advantage[:3])
        self.dice += pool.number
        if self.dice > MOST_DICE:
            raise Refusal(f"That is more than {MOST_DICE:,} dice. Roll fewer.")
        self.throws += pool.number * pool.throws
        if self.throws > MOST_THROWS:
            raise Refusal(
                f"That takes over {MOST_THROWS:,} throws on average. Let fewer faces explode or "
                "be rolled again."
            )
        if other := DIGIT_DICE.get(sides):
            self.remarks.append(
                f"A d{sides} has {sides} sides here. For a d6 for each digit, roll '{other}'."
            )
        return pool

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def syntax_error(self, wanted: str) -> Refusal:
        return not_understood(self.typed, self.text, self.at, wanted)


def _rolled_twice(pool: Pool, word: str) -> Pool:
    if (pool.number, pool.kept) != (1, 1):
        forms = "3d6kh2 or 'max(2d6,2d6)'" if word == "adv" else "3d6kl2 or 'min(2d6,2d6)'"
        raise Refusal(
            f"'{word}' rolls a single die twice. For a pool, say whether to add a die or to roll "
            f"all of it twice, as in {forms} for 2d6."
        )
    return pool._replace(number=2, drop_low=int(word == "adv"), drop_high=int(word == "dis"))


def _split_label(term: Term) -> tuple[Term, str]:
    return (term.inner, term.label) if isinstance(term, Labelled) else (term, "")


def _constant_value(term: Term) -> int | None:
    match term:
        case int():
            return term
        case Negated(int(inner)):
            return -inner
    return None
