"""The fields of `new`, and how they are applied to a sheet."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple, cast

from mistroll.catalog import GAMES, MAIN_GAME, kinds_of
from mistroll.errors import UsageError
from mistroll.model.annotations import NEW_STATUSES, NEW_TAGS, Within
from mistroll.model.draft import Draft
from mistroll.model.requests import Answering, Assignments, Option, Texts
from mistroll.model.shapes import (
    EACH,
    TOP_RATING,
    TOP_TIER,
    Collection,
    Data,
    Prose,
    Records,
    Signed,
    signed_numbers,
    stack,
)
from mistroll.model.sheet import Entry, Sheet, name_of
from mistroll.names import fold, split_sign, split_tier, tidy
from mistroll.yamledit.assignments import assign, check_whole

SceneHeroes = Annotated[
    Texts, Option("--hero -H SHEET", "A hero of the scene. Repeats.", complete="any-hero")
]
SceneFoes = Annotated[
    Texts, Option("--challenge -c SHEET", "A foe in the scene. Repeats.", complete="any-challenge")
]
ThreatFlags = Annotated[Texts, Option("--threat TEXT", "'Smash: {wounded-3}'. Repeats.")]
ClockFlags = Annotated[
    Texts, Option("--clock NAME=TIER", "A progress limit: 'fire=4:The roof falls.' Repeats.")
]

# The values to put at entries of a sheet, in order.
Edits = list[tuple[Entry, Any]]

# The comma of "harm=5,scare=3", but not that of "harm=5:cut,burned".
_BETWEEN_LIMITS = re.compile(
    r"(?:(?<=[=: -]\d)|(?<=immune)) ?[,;] ?(?=[^\W\d][^,;]*[=: -](?:\d|immune)\b)"
)
# A clock's name and tier: "fire=4" or "rising water - 3".
_CLOCK = re.compile(r"(?P<name>.+?)\s*[=-]\s*(?P<tier>[1-6])")
# The colon of "Smash: {wounded-3}", but not that of "At 3:00".
_AFTER_A_THREAT = re.compile(r"(?<!\d):|:(?!\d\d\b)")


class Contents(Answering, total=False):
    """The fields that `new` writes on a sheet."""

    tags: Annotated[Texts, Option("--tag -t NAME", "A tag. Repeats."), NEW_TAGS]
    weaknesses: Annotated[Texts, Option("--weakness -w NAME", "A weakness. Repeats."), NEW_TAGS]
    theme: Annotated[str | None, Option("--theme NAME", "A theme to hold those.")]
    statuses: Annotated[Texts, Option("--status -s NAME-TIER", "A status. Repeats."), NEW_STATUSES]
    limits: Annotated[
        Texts, Option("--limit NAME=TIER", "harm=4, harm=4:mauled,burned or charm=immune. Repeats.")
    ]
    threats: ThreatFlags
    clocks: ClockFlags
    heroes: SceneHeroes
    challenges: SceneFoes
    rating: Annotated[int | None, Within(1, 99), Option("--rating N", "A challenge's rating.")]
    set: Assignments


class Filling(NamedTuple):
    """The values that `new` puts on a sheet, each named after the sheet's key."""

    themes: Sequence[str] = ()  # at most one theme, which holds the tags and weaknesses
    tags: Sequence[str] = ()
    weaknesses: Sequence[str] = ()
    statuses: Sequence[str] = ()
    limits: Sequence[str] = ()
    threats: Sequence[str] = ()
    rating: int | None = None
    clocks: Sequence[str] = ()  # stored among the limits
    heroes: Sequence[str] = ()
    challenges: Sequence[str] = ()
    set: Sequence[str] = ()  # assignments, applied last
    merged: Sequence[Sheet] = ()  # sheets to merge in, applied first

    def remarks(self) -> list[str]:
        """Return a warning if a `--limit` seems to be meant as a clock."""
        for typed in self.limits:
            if "progress" in map(fold, _parse_limit(typed)["by"]):
                return [
                    "'progress' is taken as a status that feeds the limit. "
                    "For a clock, use --clock."
                ]
        return []


def filled(sheet: Sheet, filling: Filling) -> tuple[Sheet, Edits]:
    """Return the sheet with the filling's values, and the edits that put the values there."""
    edits: Edits = []
    theme = tidy(filling.themes[0]) if filling.themes else None
    sheet = sheet.changed(("template",), False)  # A copy is a template only if --set says so.
    for other in filling.merged:
        for entry, value in list(_merge_edits(sheet, other)):
            edits.append((entry, value))
            sheet = sheet.changed(entry, value)
    for field, typed in _typed_values(filling):
        if _key_of(field) not in sheet.shape.fields:
            lack = f"A {sheet.kind} of {GAMES[sheet.system].title} has no {field}."
            raise UsageError(f"{lack} Leave that flag out. {sheet.advice}".strip())
        for entry, value in _flag_edits(sheet, field, typed, theme):
            edits.append((entry, value))
            sheet = sheet.changed(entry, value)
    draft = Draft()
    for assignment in filling.set:
        assign(draft, sheet, assignment)
    check_whole(draft, sheet)
    edits += [(change.entry, change.after) for change in draft.changes]
    return draft.now(sheet), edits


def merge_warnings(sources: Sequence[Sheet]) -> Iterator[str]:
    """Yield a warning for each signed number of the `--from` sheets that is added to nothing."""
    for place, other in enumerate(sources[1:], 1):
        if not signed_numbers(other.data):
            continue
        sheet, _ = filled(sources[0], Filling(merged=sources[1:place]))
        used = {fold(limit["name"]) for limit in _limits_to_merge(sheet, other)}
        used.add(EACH)
        for name in map(name_of, other.data["limits"]):
            if fold(name) not in used:
                yield f"{other.name} changes '{name}', but that limit is missing or immune."


def _merge_edits(sheet: Sheet, other: Sheet) -> Iterator[tuple[Entry, Any]]:
    """Yield the edits that merge in `other`: lists join, and the higher limit or status wins."""
    for key, shape in sheet.shape.fields.items():
        ours = sheet.data[key]
        theirs = other.data[key]
        if isinstance(shape, Collection):
            if key == "limits":
                theirs = _limits_to_merge(sheet, other)
            yield from _merge_members(sheet, key, theirs)
        elif isinstance(theirs, Signed):
            yield (key,), _bounded_sum(ours or 0, theirs, TOP_RATING)
        elif key == "rating" and (theirs or 0) > (ours or 0):
            yield (key,), theirs
        elif isinstance(shape, Prose) and theirs and theirs != ours:
            text = f"{ours}\n{theirs}" if ours else theirs
            yield (key,), text


def _limits_to_merge(sheet: Sheet, other: Sheet) -> list[Data]:
    """Return the limits of `other`, with `each` spelled out. A limit's own entry replaces it."""
    numbered = {
        fold(each["name"]): each["name"]
        for each in sheet.data["limits"]
        if each["tier"] and not each["immune"]
    }
    theirs = {fold(each["name"]): each for each in other.data["limits"]}
    if every := theirs.pop(EACH, None):
        theirs = {key: every | {"name": name} for key, name in numbered.items()} | theirs
    return [
        limit
        for key, limit in theirs.items()
        if key in numbered or not isinstance(limit["tier"], Signed)
    ]


def _merge_members(sheet: Sheet, key: str, members: list[Any]) -> Iterator[tuple[Entry, Any]]:
    """Yield the edits that merge another sheet's members into one of the sheet's lists."""
    by_name = {name_of(member): member for member in members}
    for name, member in by_name.items():
        held = sheet.at((key, name))
        if isinstance(held, dict):
            yield from _merge_record((key, name_of(held)), held, member)
        elif held is None and isinstance(member, dict):
            yield (key, name), member
        elif held is None:
            yield (key, name), [member]


def _merge_record(at: Entry, ours: Data, theirs: Data) -> Iterator[tuple[Entry, Any]]:
    """Yield the edits that merge two records of one name, such as two statuses or two limits."""
    if "marks" in ours:
        higher = max(ours, theirs, key=lambda status: status["marks"][-1])
        yield at, higher | {"name": ours["name"]}
        return
    our_tier = _tier_of(ours)
    their_tier = _tier_of(theirs)
    if isinstance(their_tier, Signed):
        yield (*at, "tier"), _bounded_sum(our_tier, their_tier, TOP_TIER)
    elif their_tier > our_tier:
        yield (*at, "tier"), their_tier
        if ours["immune"]:
            yield (*at, "immune"), False
    for key, value in theirs.items():
        if isinstance(value, list):
            known = set(map(fold, ours[key]))
            for name in value:
                if fold(name) not in known:
                    yield (*at, key, name), [name]
        elif key not in ("tier", "immune") and value and not ours[key]:
            yield (*at, key), value


def _tier_of(record: Data) -> int:
    """Return a record's tier. An immune limit counts as 0, so any numbered limit replaces it."""
    if record.get("immune"):
        return 0
    return record.get("tier") or 0


def _bounded_sum(number: int, amount: int, top: int) -> int:
    """Return the sum, kept from 1 to `top`. A number that is already above `top` is not cut."""
    highest = max(top, int(number))
    return max(1, min(number + amount, highest))


def _typed_values(filling: Filling) -> Iterator[tuple[str, str | int]]:
    """Yield the field and the value of each flag that was given, except `--set` and `--from`."""
    flags = filling._replace(set=(), merged=())
    for field, typed in flags._asdict().items():
        if isinstance(typed, int):
            yield field, typed
        elif field == "limits":
            for each in typed:
                for limit in _BETWEEN_LIMITS.split(each):
                    yield field, limit
        elif field == "clocks":
            for each in typed:
                for clock in _split_clocks(each):
                    yield field, clock
        elif typed:
            for each in typed:
                yield field, each


def _split_clocks(typed: str) -> list[str]:
    """Return the clocks in one value. All that follows a colon is the last clock's text."""
    head, colon, text = typed.partition(":")
    *others, last = _BETWEEN_LIMITS.split(head)
    return [*others, last + colon + text]


def _key_of(field: str) -> str:
    """Return the key of a sheet that holds a field of the filling."""
    return "limits" if field == "clocks" else field


def _flag_edits(
    sheet: Sheet, field: str, typed: Any, theme: str | None
) -> Iterator[tuple[Entry, Any]]:
    """Yield the edits that put one value of a flag on the sheet."""
    key = _key_of(field)
    shape = sheet.shape.fields[key]
    if key == "challenges":  # A scene may list the same template several times.
        copies = sheet.at((key, typed)) or ()
        yield (key, typed), [*copies, typed]
    elif key == "rating":
        yield (key,), typed
    elif key == "statuses":
        yield _status_edit(sheet, typed)
    elif isinstance(shape, Records):
        yield from _record_edits(sheet, key, shape, _parse_record(field, typed))
    else:
        name = tidy(typed)
        entry: Entry = (key, name)
        if theme:
            entry = ("themes", theme, key, name)
        yield entry, [name]


def _status_edit(sheet: Sheet, typed: str) -> tuple[Entry, Data]:
    sign, rest = split_sign(typed)
    name, tier = split_tier(rest)
    if tier is None or not 1 <= tier <= TOP_TIER:
        raise UsageError(
            f"--status needs a tier from 1 to {TOP_TIER}, as in alert-2, not '{typed}'."
        )
    held = sheet.at(("statuses", name)) or {"name": name, "sign": "", "marks": []}
    marks = stack(held["marks"], tier)
    return ("statuses", name), held | {"sign": sign or held["sign"], "marks": marks}


def _record_edits(
    sheet: Sheet, key: str, shape: Records, record: Data
) -> Iterator[tuple[Entry, Any]]:
    """Yield the edits that add a record, or that update the sheet's record of that name."""
    held = sheet.at((key, record["name"]))
    if held is None:
        yield (key, record["name"]), shape.record.blank() | record
        return
    for field, value in record.items():
        entry = (key, held["name"], field)
        if isinstance(value, list):
            for name in value:
                yield (*entry, name), [name]
        elif field != "name" and value != held[field]:
            yield entry, value


def _parse_record(field: str, typed: str) -> Data:
    if field == "limits":
        return _parse_limit(typed)
    if field == "clocks":
        return _parse_clock(typed)
    if field == "threats":
        return _parse_threat(typed)
    return {"name": tidy(typed)}


def _parse_limit(typed: str) -> Data:
    limits = cast(Records, kinds_of(MAIN_GAME)["challenge"].shape.fields["limits"])
    fields = limits.bare(tidy(typed))
    if "tier" not in fields or not fold(fields["name"]):
        raise UsageError(
            f"--limit takes a name and a tier from 1 to {TOP_TIER}, such as harm=4, "
            f"harm=4:wounded,burned or charm=immune, not '{typed}'."
        )
    return {"immune": False, "by": []} | fields


def _parse_clock(typed: str) -> Data:
    head, _, text = typed.partition(":")
    found = _CLOCK.fullmatch(tidy(head))
    if not found or not fold(found["name"]):
        raise UsageError(
            f"--clock takes a name, a tier from 1 to {TOP_TIER} and what happens then, such as "
            f"'fire=4:The roof comes down.', not '{typed}'."
        )
    clock = {"name": found["name"], "tier": int(found["tier"]), "immune": False, "progress": True}
    if text.strip():
        clock["on_max"] = tidy(text)
    return clock


def _parse_threat(typed: str) -> Data:
    name, *rest = map(tidy, _AFTER_A_THREAT.split(typed, maxsplit=1))
    if not name:
        raise UsageError(
            f"--threat takes a name first, as in 'Smash: {{wounded-3}}', not '{typed}'."
        )
    return {"name": name, "consequences": list(filter(None, rest))}
