"""The types of a sheet's values, declared once for the reader, the editor and the JSON Schema.

However a sheet is written, it is read into plain data: a `Record` becomes a dict with every
key, `Names` a list of strings, and `Records` and `Tracks` a list of dicts that each have a `name`.
"""

import re
from collections.abc import Callable
from itertools import chain, pairwise
from typing import Any, Literal, Self

from mistroll.names import ANY_DASH, DASHES, HYPHENS, fold, tidy

Data = dict[str, Any]

TOP_TIER = 6
TOP_RATING = 5
# In an add-on, the name that stands for every limit that is not immune.
EACH = "each"
LARGEST = 1_000_000

# `harm-4`, `harm 4`, `harm=4:mauled,burned`, `harm (4)`, `charm=immune` or `charm -`.
_TIERED = r"(.{0,200}?[^\s=(:_-])[\s=(:_-]{1,9}([1-6]|(?i:immune)|(?<=[\s=(])[-~])\)?\s*(?::(.*))?"

BULLETS = "•·◦▪‣●"
# A separator, in group 1, or a text in which a separator does not count: `(a, b)`, `[a, b]`,
# `1,000`, or anything in curly quotes.
_TOKEN = (
    r"\([^()]{0,200}\)|\[[^\[\]]{0,200}\]|“[^“”]{0,200}”|‘[^‘’]{0,200}’(?!\w)"
    r"|(?<![\d,])\d{1,3}(?:,\d{3})+(?!\d)|([,;，、；•])"
)
# The gap between a tier and the next name: the space before `scare` in `harm 4 scare 2`.
_AFTER_A_TIER = rf"(?<=[\s={ANY_DASH}(][1-6])\)? +(?=[+{ANY_DASH}]?[^\W\d])"
# The end of `harm-4`, `harm (4)`, `charm=immune` or `charm -`.
_ENDS_IN_A_TIER = rf"(?:[\s={ANY_DASH}(][1-6]|[\s=(](?:[{ANY_DASH}~]|(?i:immune)))\)?$"
# A name with parts: `long bow: [barbed arrows, -bulky]`.
_BUNDLE = r"([^:]*[^:\s]) ?: ?\[(.*)\]"
_NOTHING = ("none", "n/a", "nothing", *DASHES)


class Shape:
    """The type of a value on a sheet. `also` lists other spellings of the value's key."""

    is_new = False
    sentences = False  # whether the value is prose, in which commas are not separators

    def __init__(self, *also: str, default: Any = None, required: bool = False) -> None:
        self.also = also
        self.default = default
        self.required = required

    def new(self) -> Self:
        """Mark a key that release 1.0 left to the user, so that an invalid value is no error."""
        self.is_new = True
        return self

    def blank(self) -> Any:
        return self.default

    def at(self, entry: tuple[str, ...]) -> "Shape":
        """Return the shape of an entry nested in this shape."""
        return self


class Name(Shape):
    """One line of text."""


class Prose(Shape):
    """Free text, or a list of paragraphs."""

    sentences = True


class YesNo(Shape):
    def blank(self) -> bool:
        return bool(self.default)


class Number(Shape):
    """A whole number. The words in `nothing` are read as None."""

    carries = False  # whether a change may exceed `high`, because the rules carry the excess over

    def __init__(
        self,
        *also: str,
        low: int = 0,
        high: int = LARGEST,
        default: int | None = 0,
        required: bool = False,
        nothing: tuple[str, ...] = (),
    ) -> None:
        super().__init__(*also, default=default, required=required)
        self.low = low
        self.high = high
        self.nothing = nothing


class Adjustable(Number):
    """A number that is read as `Signed` if it is typed with a sign."""


class Signed(int):
    """A number that an add-on adds to another sheet's. Otherwise it behaves as a plain integer."""

    def __str__(self) -> str:
        return f"{self:+d}"


class Track(Number):
    carries = True


class Choice(Shape):
    def __init__(
        self, *also: str, of: tuple[str, ...], default: str | None = None, required: bool = False
    ) -> None:
        super().__init__(*also, default=default, required=required)
        self.options = of


class Collection(Shape):
    def blank(self) -> list[Any]:
        return []


class Names(Collection):
    """A list of names. A single unquoted value is split at commas, unless `sentences` is set.

    With `bundles`, a name may have names of its own: `long bow: [barbed arrows]`. A list of
    tags has `is_status`, which tests whether a word is a usual name for a status. `side` says
    whether its tags are all helpful, all weaknesses, or each as its sign says. Among "powers", a
    tag that is marked as a weakness counts as a member of the `weaknesses` beside the list.
    """

    def __init__(
        self,
        *also: str,
        sentences: bool = False,
        bundles: bool = False,
        is_status: Callable[[str], bool] | None = None,
        side: Literal["powers", "weaknesses", "signed", "helpful"] | None = None,
    ) -> None:
        super().__init__(*also)
        self.sentences = sentences
        self.bundles = bundles
        self.is_status = is_status
        self.side = side


class Bundle(str):
    """A name with the details that its sheet gives. Otherwise it behaves as a plain string."""

    parts: tuple[str, ...] = ()
    description = ""
    tier: int | None = None  # the tier of a tag that is written like a status: `enraged-3`
    is_unclear = False  # whether the sheet seems to give it a side, in a way that is not followed


class Quoted(str):
    """A name that is always written in quotes."""


class Record(Shape):
    """A mapping with known keys. `short` is the key that receives a value given without a key.

    A `closed` record allows no user-defined keys.
    """

    def __init__(
        self, *also: str, fields: dict[str, Shape], short: str | None = None, closed: bool = False
    ) -> None:
        super().__init__(*also)
        self.fields = fields
        self.short = short
        self.closed = closed
        self.required_keys = [key for key, shape in fields.items() if shape.required]
        self.keys: dict[str, str] = {}  # the key for each folded spelling
        for key, shape in fields.items():
            for word in (*shape.also, key):
                self.keys[fold(word)] = key

    def blank(self) -> Data:
        return {key: shape.blank() for key, shape in self.fields.items()}

    def at(self, entry: tuple[str, ...]) -> Shape:
        if not entry:
            return self
        return self.fields[entry[0]].at(entry[1:])


class Records(Collection):
    """Named records, written as a list or as a mapping from each name to the other fields.

    Changes address records by name, so names must differ unless play never changes the records
    (`repeats`). With `tiered`, a bare `harm-4` gives the name and the `short` field. With `keyed`,
    records are written as a mapping. With `own_names`, a record's `name` key takes precedence over
    a heading such as `Theme 1`. `is_familiar` tests whether a word is a usual name for a record.
    """

    def __init__(
        self,
        *also: str,
        fields: dict[str, Shape],
        short: str | None = None,
        repeats: bool = False,
        tiered: bool = False,
        keyed: bool = False,
        own_names: bool = False,
        is_familiar: Callable[[str], bool] = lambda word: False,
    ) -> None:
        super().__init__(*also)
        name = Name(required=True) if keyed else Name("title", required=True)
        self.record = Record(fields={"name": name} | fields, short=short)
        self.repeats = repeats
        self.tiered = tiered
        self.keyed = keyed
        self.own_names = own_names
        self.is_familiar = is_familiar

    def bare(self, text: str) -> Data:
        """Parse a record that is written as one line of text, as on the command line."""
        if self.tiered and (record := self._parse_tiered(text)):
            return record
        name, _, rest = map(tidy, text.partition(":"))
        if self.record.short == "consequences" and name and re.search(r"[{\[]", rest):
            return {"name": name, "consequences": [rest]}
        return {"name": text}

    def _parse_tiered(self, text: str) -> Data | None:
        """Parse a text such as `harm=4:mauled,burned`, or return None if it is no such record."""
        found = re.fullmatch(_TIERED, text.translate(HYPHENS))
        if not found:
            return None
        tier = int(found[2]) if found[2].isdigit() else None
        record: Data = {"name": text[: found.end(1)], "tier": tier}
        if found[3]:
            feeders = text[found.start(3) :].split(",")
            if by := [name for name in map(tidy, feeders) if name]:
                record["by"] = by
        if "by" in self.record.fields or (tier and "by" not in record):
            return record
        return None

    def at(self, entry: tuple[str, ...]) -> Shape:
        if not entry:
            return self
        return self.record.at(entry[1:])

    def typed(self, record: Data) -> Data:
        """Return a record as a user would write it, omitting fields left at their default."""
        typed = {}
        for key, shape in self.record.fields.items():
            if record[key] not in (shape.blank(), ""):
                typed[key] = record[key]
            elif isinstance(shape, Number) and shape.nothing:
                typed[key] = shape.nothing[0]
        return typed

    def body(self, typed: Data) -> Any:
        """Return the value that follows a record's name when records are written as a mapping."""
        rest = {key: value for key, value in typed.items() if key != "name"}
        short = self.record.short
        if short and list(rest) == [short]:
            return rest[short]
        return rest


class Tracks(Records):
    """Statuses, read as `{"name": "soaked", "sign": "-", "marks": [2, 3]}`."""

    def __init__(self, *also: str, is_familiar: Callable[[str], bool]) -> None:
        tier = Number("tiers", "marks", "level", "value", low=1, high=TOP_TIER, default=None)
        super().__init__(
            *also,
            fields={"tier": tier},
            short="tier",
            repeats=True,
            tiered=True,
            keyed=True,
            is_familiar=is_familiar,
        )


def signed_numbers(data: Data) -> list[Signed]:
    """Return the signed numbers of a sheet. A sheet that has any is an add-on."""
    numbers = [data.get("rating"), *(each["tier"] for each in data.get("limits", ()))]
    return [each for each in numbers if isinstance(each, Signed)]


def stack(marks: list[int], *tiers: int) -> list[int]:
    """Return the marks after adding tiers. Each marks its box or the next empty box, if any."""
    boxes = set(marks)
    for tier in tiers:
        for box in range(tier, TOP_TIER + 1):
            if box not in boxes:
                boxes.add(box)
                break
    return sorted(boxes)


def lower(marks: list[int], tiers: int) -> list[int]:
    """Return the marks moved `tiers` boxes to the left, dropping marks that leave the track."""
    return [mark - tiers for mark in marks if mark > tiers]


def split(text: str, tiered: bool = False) -> list[str]:
    """Split text such as `nimble, quick` into names. With `tiered`, also split `harm 4 scare 2`."""
    parts = []
    start = 0
    for token in re.finditer(_TOKEN, text):
        if token[1]:
            parts.append(text[start : token.start()])
            start = token.end()
    parts.append(text[start:])
    names = [name for name in map(unmarked, parts) if name]
    if tiered:
        return list(chain.from_iterable(map(_split_after_tiers, names)))
    return names


def split_item(text: str) -> list[str]:
    """Split a list item into parts that each have a tier. Return [] if the item is one name."""
    is_one_word = text.replace("-", "").lstrip("+").isalnum()
    if is_one_word or not any(map(str.isdigit, text)):
        return []
    parts = split(text, tiered=True)
    if len(parts) > 1 and all(re.search(_ENDS_IN_A_TIER, part) for part in parts):
        return parts
    return []


def as_bundle(text: str) -> Bundle:
    """Parse a typed item such as `long bow: [barbed arrows, -bulky]`. Other text has no parts."""
    found = re.fullmatch(_BUNDLE, text)
    if not found:
        return Bundle(text)
    bundle = Bundle(found[1])
    bundle.parts = tuple(split(found[2]))
    return bundle


def has_parts(name: object) -> bool:
    return isinstance(name, Bundle) and bool(name.parts)


def unmarked(text: str) -> str:
    """Return a name without its leading bullet or its enclosing curly quotes."""
    name = tidy(text)
    name = name.lstrip(BULLETS + " ") or name
    if name.startswith("“") and re.fullmatch("“[^“”]+”", name):
        return name[1:-1].strip()
    return name


def is_nothing(text: str) -> bool:
    return text.strip().rstrip(".").lower() in _NOTHING


def _split_after_tiers(name: str) -> list[str]:
    """Split `name` after each tier. The ambiguous `level 2 curse 4` is read as two names."""
    cuts = [found.end() for found in re.finditer(_AFTER_A_TIER, name)]
    parts = [name[start:end].strip() for start, end in pairwise([0, *cuts, len(name)])]
    if re.search(_ENDS_IN_A_TIER, parts[-1]):
        return parts
    return [name]
