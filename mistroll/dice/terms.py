"""The parts of a parsed dice expression: pools of dice with their rules, and the other terms."""

from typing import NamedTuple

# Larger than any total, so it serves as infinity in a range.
FAR = 10**200
_WORDS = {">=": "{} or more", ">": "over {}", "<=": "{} or less", "<": "under {}", "=": "{}"}


class Condition(NamedTuple):
    """A comparison with a number, such as `>=8`."""

    symbol: str
    number: int

    def __str__(self) -> str:
        return f"{self.symbol}{self.number}"

    @property
    def words(self) -> str:
        return _WORDS[self.symbol].format(self.number)

    @property
    def values(self) -> range:
        match self.symbol:
            case ">=":
                return range(self.number, FAR)
            case ">":
                return range(self.number + 1, FAR)
            case "<=":
                return range(-FAR, self.number + 1)
            case "<":
                return range(-FAR, self.number)
            case _:
                return range(self.number, self.number + 1)


class Pool(NamedTuple):
    """Identical dice and their rules, which apply in field order regardless of typed order."""

    number: int
    sides: int
    lowest: int = 1
    rerolls: range = range(0)  # the faces that are rolled again
    rerolls_once: bool = False
    explodes: range = range(0)  # the faces that add another roll
    at_least: int = -FAR
    at_most: int = FAR
    drop_low: int = 0
    drop_high: int = 0

    @property
    def kept(self) -> int:
        return self.number - self.drop_low - self.drop_high

    @property
    def faces(self) -> range:
        return range(self.lowest, self.lowest + self.sides)

    @property
    def is_clamped(self) -> bool:
        return (self.at_least, self.at_most) != (-FAR, FAR)

    def clamp(self, value: int) -> int:
        return min(max(value, self.at_least), self.at_most)

    def ways(self, faces: range) -> int:
        """Count the equally likely ways for a die to show one of `faces` after any rerolls."""
        not_rerolled = len(faces) - len(overlap(faces, self.rerolls))
        if self.rerolls_once:
            return not_rerolled * self.sides + len(self.rerolls) * len(faces)
        return not_rerolled

    @property
    def throws(self) -> float:
        """The average number of throws of one die, including rerolls and explosions."""
        rerolled = len(self.rerolls)
        if self.rerolls_once:
            throws_per_face = 1 + rerolled / self.sides
        else:
            throws_per_face = 1 + rerolled / (self.sides - rerolled)
        whole = self.ways(self.faces)
        return throws_per_face * whole / (whole - self.ways(self.explodes))

    def can_come_to(self, values: range) -> bool:
        """Return whether a single die can end with a value in `values`."""
        wanted = overlap(values, range(self.at_least, self.at_most + 1))
        if not wanted:
            return False
        # Every value beyond a clamp counts as the clamp itself.
        low = -FAR if self.at_least in wanted else wanted[0]
        high = FAR if self.at_most in wanted else wanted[-1]
        exploding, final = self._reachable_faces()
        for last in final:
            room = high - last[0]
            if room < 0:
                continue
            largest = last[-1]
            if exploding:
                # Count the smallest explosions that fit under `high`, then make each the largest.
                explosions = room // exploding[0][0]
                largest += explosions * exploding[-1][-1]
            if largest >= low:
                return True
        return False

    def _reachable_faces(self) -> tuple[list[range], list[range]]:
        """Return the runs of faces that rerolls can leave: those that explode, and the rest."""
        reachable = [self.faces]
        if not self.rerolls_once:
            reachable = _without(self.faces, self.rerolls)
        exploding = []
        final = []
        for faces in reachable:
            if part := overlap(faces, self.explodes):
                exploding.append(part)
            final.extend(_without(faces, self.explodes))
        return exploding, final


class Chain(NamedTuple):
    """Terms of equal precedence, evaluated left to right. A flat list avoids deep recursion."""

    first: "Term"
    rest: list[tuple[str, "Term"]]
    rounds_up: bool = False


class Negated(NamedTuple):
    inner: "Term"


class Bracketed(NamedTuple):
    inner: "Term"
    function: str = ""  # "ceil", "floor" or empty. Each inner Chain stores its own rounding.


class Labelled(NamedTuple):
    inner: "Term"
    label: str  # the label as typed, including the square brackets


class Counted(NamedTuple):
    """A count of the pool's kept dice that meet the condition, less those that are failures."""

    pool: Pool
    condition: Condition
    failure: Condition | None = None

    def score(self, value: int) -> int:
        if self.failure and value in self.failure.values:
            return -1
        return int(value in self.condition.values)


class Group(NamedTuple):
    """The sum of several expressions, without the lowest and highest that are dropped."""

    members: list["Term"]
    drop_low: int
    drop_high: int
    opening: str  # "{", "max(" or "min("
    closing: str  # the closing bracket, and any rules after it

    @property
    def kept(self) -> slice:
        """The members that count, once they are sorted by their totals."""
        return slice(self.drop_low, len(self.members) - self.drop_high)


class Compared(NamedTuple):
    """A comparison of two totals, which evaluates to 1 if true and 0 if false."""

    left: "Term"
    symbol: str
    right: "Term"

    @property
    def differences(self) -> range:
        """The values of `left - right` for which the comparison is true."""
        return Condition(self.symbol, 0).values


Term = int | Pool | Chain | Negated | Bracketed | Labelled | Counted | Compared | Group


def overlap(one: range, other: range) -> range:
    start = max(one.start, other.start)
    stop = min(one.stop, other.stop)
    if start >= stop:
        return range(0)
    return range(start, stop)


def _without(faces: range, gone: range) -> list[range]:
    if not overlap(faces, gone):
        return [faces]
    below = range(faces.start, gone.start)
    above = range(gone.stop, faces.stop)
    return [part for part in (below, above) if part]
