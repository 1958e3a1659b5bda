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
MOST_DIGITS = 30
MOST_DICE = 10_000
MOST_THROWS = 100_000
MOST_SIDES = 1_000_000
MOST_NESTING = 50
LONGEST = 100_000
# The dice that have a d6 for each digit, each with the notation for a die of that many sides.
DIGIT_DICE = {66: "(d11-1)*6+d6", 666: "(d111-1)*6+d6"}
_SYMBOLS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/"})

# The patterns for a whole expression.
# The text before the first colon that is outside a label: "d20[to: hit]+7 :".
_BEFORE_COLON = re.compile(r"((?:[^:\[]|\[[^\]]*+\])*+):")
_ADVANTAGE = re.compile(r"(?<![a-z])(adv|dis|advantage|disadvantage)$")  # "adv" in "d20+5 adv"
# A number and a space before dice: "3 d12" is read as 3d12, and "6 4d6" is refused.
_REPEATED = re.compile(r"([1-9][0-9]{0,4})\s+(\d*)d[\d%f]")

# The patterns for terms.
COMPARISON = r"[<>=]=?|[≥≤]"  # ">="
_COMPARISON = re.compile(COMPARISON)
_DICE = re.compile(r"(\d*)\s*d\s*(\d+|%|f)")  # "2d6", "d%" or "4df"
_NUMBER = re.compile(r"\d+")
_OPENING = re.compile(r"(ceil|floor|)\s*\(")  # "(" or "ceil("
_GROUP = re.compile(r"(max|min)\s*\(|\{")  # "{" or "max("
_FAILURE = re.compile(rf"f\s*({COMPARISON}|)\s*(-?\d+)")  # "f1" or "f<=2"
_LABELS = re.compile(r"(?:\s*\[[^\]]*\])+")  # "[fire] [magic]"

# The patterns for the rules that follow dice.
# A rule's comparison has no space before it. After a space, it tests the dice or their total.
_FACES = rf"(?P<symbol>{COMPARISON})\s*(?P<face>-?\d+)"  # ">=5"
# A letter may follow a rule only if it starts another rule, so "roll" is not read as "ro".
_NO_WORD = r"(?![abce-jlnopqs-z])"
_SELECT = re.compile(rf"\s*(?P<rule>k\s*[hl]?|d\s*[hl]){_NO_WORD}\s*(?P<number>\d*)")  # "kh3"
# No leading space is allowed, since `2d6 d4` is more likely two pools with the + left out.
_DROP = re.compile(r"(?P<rule>d)(?P<number>\d+)")  # "d1" in "4d6d1"
_EXPLODE = re.compile(rf"\s*!!?(?:{_FACES})?")  # "!" or "!>4"
_REROLL = re.compile(rf"\s*r(?P<once>o?)(?!r){_NO_WORD}(?:{_FACES}|\s*(?P<number>\d+))?")  # "ro<3"
_CLAMP = re.compile(r"\s*(?P<rule>min|max)\s*(?P<number>-?\d+)")  # "min2"

# The patterns that choose the message for a syntax error.
_ANY_DICE = re.compile(r"(?<![^\W\d_])d\s*(\d|%|f(?![a-z]))|\dd[f(]")  # "d6", but not in "bed6"
_OPERAND = re.compile(r"[\d({]|d[\d%f]")  # "3", "(" or "d6"
_ARITHMETIC = re.compile(r"[+*/{\[<>=]|[a-z]\(")  # "+", or "x(" in "max("
_WORD = re.compile(r"[^\W\d_]{3}")  # three letters, such as "run"
# Hints for the syntax of other dice rollers, keyed by a pattern for how that syntax starts.
_OTHER_FORMS = {
    # ",200" in "1,200"
    r"(?<=\d),\d{3}(?![\dd])": "A number has no separator between its thousands: 1200.",
    r",": "Commas go in a group, as in '{d8,d6}kh1'. For separate totals, roll each by itself.",
    # "adv" in "d20 adv + 5"
    r"(adv|dis)(advantage|antage)?(?![a-z])": "One adv or dis comes last: 'd20+5 adv'.",
    # "." in "4df.1"
    r"(?<=f)\.": "The only Fate die is dF, which shows -1, 0 and 1 equally often.",
    # "u" in "4d6u"
    r"uo?(?![a-z])": "Dice that must all differ are not read.",
    # "x" in "2d6x10"
    r"x(?![a-z])": "To multiply, use *. To explode, use !.",
    # "#4d6" in "6#4d6"
    r"(?<=\d)#\d*d\d": "To roll several times, use --times N --each.",
    # "sd" in "4d6sd"
    r"s[ad]?(?![a-z])": "Sorting is not read, and would not change the total. Drop it.",
    # "cs" in "d20cs>18"
    r"c[sf](?![a-z])": "Marks for critical rolls are not read. To count dice, write '5d10>=8'.",
    # "f1" in "5d10f1"
    r"f[<>=\d]": "One rule for failures follows a count of dice: '5d10>=6f1', '5d10! >=8f1'.",
    r"\.\d": "Fractions are not read. Multiply and then divide: 'd6*3/2' for d6*1.5.",
    r"\[": "A label comes after dice or a number, and is closed: 2d6[fire].",
    r"rr": "To roll again, use r or ro: 2d6r1.",
    # "e6" in "3d6e6"
    r"e[<>=\d]": "To explode, use !: 'd6!>4'.",
    # "mi" in "4d6mi2"
    r"m(in?|ax?)(?![a-z(])": "A die's least and most are written 4d6min2 and 4d6max5.",
    # "p" in "d6!p"
    r"(?<=!)p": "Penetrating dice are not read.",
    r"p[hl]": "To drop dice, use dl or dh: 4d6dl1.",
    # "k" in "(4d6)kh3"
    r"(?<=\))[kdr!]": "Only plain dice take a rule, and their number and sides are plain numbers.",
    # "!" in "{d8,d6}!"
    r"(?<=\})[dr!]": "A group takes only kh, kl, dh and dl. Other rules follow each of its dice.",
    # "d(" in "2d(3+3)"
    r"d\s*\(": "A die's sides are a plain number.",
    # "!=", or ">" in "d6<>3"
    r"!=|(?<=<)>": "'Not equal' is not read. Compare with =, which gives the opposite.",
    # "kh" in "4d6[fire]kh3"
    r"!|k[hl\d]": "A rule comes straight after its dice, before any label or count: '5d10! >=8'.",
    r"[<>=≥≤]": "There is room for one comparison. Put brackets around any other.",
    # "abs(" in "abs(d6-d6)"
    r"(?!max|min|ceil|floor)[a-z]+\(": "The only functions are max, min, ceil and floor.",
    # "^", or the second "*" in "d6**2"
    r"[\^%]|(?<=[*/])[*/]": "The operators are + - * and /, which rounds down.",
    # "sne" in "d20+7 sneak"
    r"#|[^\W\d_]{3}": "Words go in a label, 2d6[fire], or after a colon: 'd20+7 : sneak'.",
}


class Expression(NamedTuple):
    term: Term
    remarks: list[str]  # notes on how ambiguous parts of the expression were interpreted


def split_description(text: str) -> tuple[str, str | None]:
    """Split text such as `d20+7 : sneak` into its notation and its description."""
    found = _BEFORE_COLON.match(text)
    if not found:
        return text, None
    description = text[found.end() :].strip()
    return found[1].strip(), description or None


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
    term = parser.expression(depth=0)
    if parser.peek():
        raise parser.syntax_error(OPERATOR)
    if parser.advantage and not parser.dice:
        raise Refusal(f"'{text[:60]}' has no die to roll twice. Write it as 'd20+5 adv'.")
    return Expression(term, list(dict.fromkeys(parser.remarks)))


class _Parser:
    """A recursive descent parser. `at` is the index of the next character to read."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        # Normalize each character separately, so that `text` and `typed` share their indexes.
        self.text = "".join(letter.lower()[0] for letter in typed.translate(_SYMBOLS))
        self.advantage = ""
        if found := _ADVANTAGE.search(self.text):
            self.advantage = found[0]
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
        comparison = self.take(_COMPARISON)
        if not comparison:
            return left
        symbol = _plain_symbol(comparison[0])
        right = self.chain("+-", depth)
        subject, label = _split_label(left)
        target, target_label = _split_label(right)
        if isinstance(subject, Pool):
            typed_left = self.typed[start : comparison.start()]
            dice = typed_left.partition("[")[0].strip()
            value = _constant_value(target)
            if value is not None:
                counted = self.counted(subject, Condition(symbol, value), dice)
                return _with_label(counted, label + target_label + self.labels())
            if subject.kept > 1 and isinstance(target, Chain) and isinstance(target.first, int):
                typed_right = self.typed[comparison.end() : self.at].strip()
                tail = typed_right.lstrip("+ ").lstrip("0123456789")
                raise Refusal(
                    f"That could count the dice of {dice} or compare their total. Say which with "
                    f"brackets: '({dice}{symbol}{target.first}){tail}' or "
                    f"'({dice}){symbol}{typed_right}'."
                )
        if isinstance(subject, Group) and len(subject.members[subject.kept]) > 1:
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
            failure = Condition(_plain_symbol(found[1] or "="), number(found[2]))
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
            if operators == "+-":
                return self.chain("*/", depth)
            return self.signed(depth)

        first = operand()
        rest = []
        while (operator := self.peek()) and operator in operators:
            self.at += 1
            rest.append((operator, operand()))
        if not rest:
            return first
        return Chain(first, rest, rounds_up=self.rounds_up)

    def signed(self, depth: int) -> Term:
        negative = False
        while (sign := self.peek()) in ("+", "-"):
            if sign == "-":
                negative = not negative
            self.at += 1
        term = self.atom(depth)
        if negative:
            term = Negated(term)
        return _with_label(term, self.labels())

    def labels(self) -> str:
        found = self.take(_LABELS)
        if not found:
            return ""
        return self.typed[found.start() : found.end()].strip()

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
        if function:
            self.rounds_up = function == "ceil"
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
        bracket = ")" if function else "}"
        if self.peek() != bracket:
            raise self.syntax_error("a comma or a closing bracket")
        bracket_at = self.at
        self.at += 1
        if len(members) == 1:
            raise Refusal(
                "A group chooses among totals with commas between them, as in '{d8,d6}kh1'. "
                "To choose among the dice of one pool, put a rule after the dice, as in 4d6kh3."
            )
        all_but_one = len(members) - 1
        if function == "max":
            return Group(members, drop_low=all_but_one, drop_high=0, opening="max(", closing=")")
        if function == "min":
            return Group(members, drop_low=0, drop_high=all_but_one, opening="min(", closing=")")
        drop_low, drop_high, self.at = _group_drops(len(members), self.text, self.at)
        closing = self.text[bracket_at : self.at].strip()
        return Group(members, drop_low, drop_high, opening="{", closing=closing)

    def pool(self, count: int, kind: str) -> Term:
        pool = _plain_pool(count, kind)
        pool, self.at = _with_rules(pool, self.text, self.at)
        if self.advantage and not self.dice:
            pool = _rolled_twice(pool, self.advantage[:3])
        if pool.sides not in DIGIT_DICE:
            self.count_dice(pool)
            return pool
        digits = len(str(pool.sides))
        self.count_dice(Pool(pool.number * digits, sides=6))
        self.remarks.append(
            f"A d{pool.sides} has a d6 for each digit. "
            f"For 1 to {pool.sides}, roll '{DIGIT_DICE[pool.sides]}'."
        )
        return _as_digits(pool)

    def count_dice(self, pool: Pool) -> None:
        """Add a pool to the expression's dice, and refuse if they are too many."""
        self.dice += pool.number
        if self.dice > MOST_DICE:
            raise Refusal(f"That is more than {MOST_DICE:,} dice. Roll fewer.")
        self.throws += pool.number * pool.throws
        if self.throws > MOST_THROWS:
            raise Refusal(
                f"That takes over {MOST_THROWS:,} throws on average. Let fewer faces explode or "
                "be rolled again."
            )

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def syntax_error(self, wanted: str) -> Refusal:
        return _not_understood(self.typed, self.text, self.at, wanted)


def _plain_pool(count: int, kind: str) -> Pool:
    """Return a pool with no rules. `kind` is the text after the d: a number, "%" or "f"."""
    if kind == "f":
        return Pool(count, sides=3, lowest=-1)
    if kind == "%":
        return Pool(count, sides=100)
    sides = number(kind)
    if not 1 <= sides <= MOST_SIDES:
        raise Refusal(f"A die has 1 to {MOST_SIDES:,} sides, so there is no d{sides}.")
    return Pool(count, sides)


def _as_digits(pool: Pool) -> Term:
    """Return the term for a pool of d66 or d666, in which each die is a d6 for each digit."""
    if pool.rerolls or pool.explodes or pool.is_clamped:
        raise Refusal(
            f"A d{pool.sides} has a d6 for each digit, so it takes no r, !, min or max. "
            "Put the rule on each d6, as in 'd6r*10+d6r'."
        )
    if not pool.kept:
        raise Refusal(f"That leaves no d{pool.sides} to count. Keep at least one.")
    d6 = Pool(1, sides=6)
    powers = range(len(str(pool.sides)) - 1, 0, -1)
    first, *others = [Chain(d6, [("*", 10**power)]) for power in powers]
    rest: list[tuple[str, Term]] = [("+", each) for each in others]
    die = Bracketed(Chain(first, [*rest, ("+", d6)]))
    if pool.number == 1:
        return die
    closing = "}"
    if pool.drop_low:
        closing += f"dl{pool.drop_low}"
    if pool.drop_high:
        closing += f"dh{pool.drop_high}"
    return Group([die] * pool.number, pool.drop_low, pool.drop_high, opening="{", closing=closing)


def _with_rules(pool: Pool, text: str, at: int) -> tuple[Pool, int]:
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
        raise Refusal(f"That {_die_name(pool)} would explode for ever, and never stop. Drop the !.")
    return pool, at


def _group_drops(members: int, text: str, at: int) -> tuple[int, int, int]:
    """Read a group's keep and drop rules. Return the low and high drops, and the index after."""
    pool = Pool(members, 1)
    while found := _SELECT.match(text, at):
        pool = _selected(pool, found)
        at = found.end()
    if not pool.kept:
        raise Refusal("That drops every member of the group. Keep at least one.")
    return pool.drop_low, pool.drop_high, at


def _selected(pool: Pool, found: re.Match[str]) -> Pool:
    """Apply a keep or drop rule as a number of dice to drop, capped at the dice that are left."""
    rule = "".join(found["rule"].split())
    count = number(found["number"] or "1")
    if rule == "d" and count >= pool.kept:
        raise Refusal(
            f"The d{count} there would drop every die. To add a d{count}, write +d{count}."
        )
    count = min(count, pool.kept)
    dropped = count if rule.startswith("d") else pool.kept - count
    if rule in ("k", "kh", "d", "dl"):
        return pool._replace(drop_low=pool.drop_low + dropped)
    return pool._replace(drop_high=pool.drop_high + dropped)


def _exploding(pool: Pool, found: re.Match[str]) -> Pool:
    if pool.lowest < 1 or pool.explodes:
        raise Refusal(f"{_die_name(pool)}! cannot explode like that. Drop the !.")
    condition = _read_condition(found, pool.sides)
    faces = overlap(pool.faces, condition.values)
    if not faces:
        name = _die_name(pool)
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
    face = pool.lowest
    if found["number"]:
        face = number(found["number"])
    condition = _read_condition(found, face)
    once = bool(found["once"])
    faces = overlap(pool.faces, condition.values)
    if not faces:
        raise Refusal(
            f"No face of a {_die_name(pool)} is {condition.words}, so none would be rolled again. "
            "Change what comes after the r."
        )
    if faces == pool.faces and not once:
        raise Refusal(
            f"Every face of a {_die_name(pool)} is {condition.words}, so rolling again would never "
            "end. Leave it a face, or use ro to roll again just once."
        )
    return pool._replace(rerolls=faces, rerolls_once=once)


def _clamped(pool: Pool, rule: str, value: int) -> Pool:
    if rule == "min" and pool.at_least == -FAR:
        pool = pool._replace(at_least=value)
    elif rule == "max" and pool.at_most == FAR:
        pool = pool._replace(at_most=value)
    else:
        raise Refusal(f"Dice take one {rule}. Drop the other.")
    if pool.at_least > pool.at_most:
        raise Refusal(f"No die is at least {pool.at_least} and at most {pool.at_most}. Swap them.")
    return pool


def _read_condition(found: re.Match[str], default_face: int) -> Condition:
    if found["symbol"]:
        return Condition(_plain_symbol(found["symbol"]), number(found["face"]))
    return Condition("=", default_face)


def _die_name(pool: Pool) -> str:
    if pool.lowest < 1:
        return "dF"
    return f"d{pool.sides}"


def _rolled_twice(pool: Pool, word: str) -> Pool:
    if pool.number != 1 or pool.kept != 1:
        forms = {"adv": "3d6kh2 or 'max(2d6,2d6)'", "dis": "3d6kl2 or 'min(2d6,2d6)'"}
        raise Refusal(
            f"'{word}' rolls a single die twice. For a pool, say whether to add a die or to roll "
            f"all of it twice, as in {forms[word]} for 2d6."
        )
    if word == "adv":
        return pool._replace(number=2, drop_low=1)
    return pool._replace(number=2, drop_high=1)


def _with_label(term: Term, label: str) -> Term:
    if label:
        return Labelled(term, label)
    return term


def _split_label(term: Term) -> tuple[Term, str]:
    if isinstance(term, Labelled):
        return term.inner, term.label
    return term, ""


def _constant_value(term: Term) -> int | None:
    match term:
        case int():
            return term
        case Negated(int(inner)):
            return -inner
    return None


def number(digits: str) -> int:
    if len(digits.lstrip("-")) > MOST_DIGITS:
        raise Refusal(f"A number has at most {MOST_DIGITS} digits. Use a smaller one.")
    return int(digits)


def _plain_symbol(comparison: str) -> str:
    return {"==": "=", "≥": ">=", "≤": "<="}.get(comparison, comparison)


def _not_understood(typed: str, text: str, at: int, wanted: str) -> Refusal:
    """Build the error for `wanted` missing at index `at`. `text` is `typed`, normalized."""
    shown = typed[:60]
    rest = typed[at:][:20]
    if _WORD.search(text) and not _ANY_DICE.search(text) and not _ARITHMETIC.search(text):
        return Refusal(
            f"'{shown}' is not dice notation, such as 2d6+3. To roll for an action, "
            "use 'mistroll quick', or with names and no flags 'mistroll q wren nimble'."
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
