"""The fields of `new`, and how they are applied to a sheet."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict, cast

from mistroll.catalog import GAMES, MAIN_GAME, kinds_of
from mistroll.errors import UsageError
from mistroll.model.annotations import Within
from mistroll.model.draft import Draft
from mistroll.model.requests import Assignments, Option, Texts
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


class Contents(TypedDict, total=False):
    """The fields that `new` writes on a sheet."""

    tags: Annotated[Texts, Option("--tag -t NAME", "A tag. Repeats.")]
    weaknesses: Annotated[Texts, Option("--weakness -w NAME", "A weakness. Repeats.")]
    theme: Annotated[str | None, Option("--theme NAME", "A theme to hold those.")]
    statuses: Annotated[Texts, Option("--status -s NAME-TIER", "A status. Repeats.")]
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
        feeders = (fold(name) for typed in self.limits for name in _limit(typed)["by"])
        warning = "'progress' is taken as a status that feeds the limit. For a clock, use --clock."
        return [warning] if "progress" in feeders else []


def filled(sheet: Sheet, filling: Filling) -> tuple[Sheet, list[tuple[Entry, Any]]]:
    """Return the sheet with the filling's values, and the edits that put the values there."""
    values = []
    theme = next(map(tidy, filling.themes), None)
    sheet = sheet.changed(("template",), False)  # A copy is a template only if --set says so.
    for other in filling.merged:
        for entry, value in list(_additions(sheet, other)):
            values.append((entry, value))
            sheet = sheet.changed(entry, value)
    for key, typed in filling._replace(set=(), merged=())._asdict().items():
        if typed and ("limits" if key == "clocks" else key) not in sheet.shape.fields:
            lack = f"A {sheet.kind} of {GAMES[sheet.system].title} has no {key}."
            raise UsageError(f"{lack} Leave that flag out. {sheet.advice}".strip())
        for each in [typed] if isinstance(typed, int) else typed or ():
            for entry, value in _entries(sheet, key, each, theme):
                values.append((entry, value))
                sheet = sheet.changed(entry, value)
    draft = Draft()
    for assignment in filling.set:
        assign(draft, sheet, assignment)
    check_whole(draft, sheet)
    return draft.now(sheet), values + [(change.entry, change.after) for change in draft.changes]


def _additions(sheet: Sheet, other: Sheet) -> Iterator[tuple[Entry, Any]]:
    """Yield the edits that merge in `other`: lists join, and the higher limit or status wins."""
    for key, shape in sheet.shape.fields.items():
        ours = sheet.data[key]
        theirs = other.data[key]
        if isinstance(shape, Collection):
            theirs = _limits_to_merge(sheet, other) if key == "limits" else theirs
            for name, member in {name_of(each): each for each in theirs}.items():
                held = sheet.at((key, name))
                if held is None:
                    yield (key, name), member if isinstance(member, dict) else [member]
                elif isinstance(held, dict):
                    yield from _merged_record((key, name_of(held)), held, member)
        elif isinstance(theirs, Signed):
            yield (key,), _added(ours or 0, theirs, TOP_RATING)
        elif key == "rating" and (theirs or 0) > (ours or 0):
            yield (key,), theirs
        elif isinstance(shape, Prose) and theirs and theirs != ours:
            yield (key,), f"{ours}\n{theirs}" if ours else theirs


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
    return [e for key, e in theirs.items() if key in numbered or not isinstance(e["tier"], Signed)]


def _added(number: int, amount: int, top: int) -> int:
    """Return the sum, kept from 1 to `top`. A number that is already above `top` is not cut."""
    return max(1, min(number + amount, max(top, int(number))))


def merge_warnings(sources: Sequence[Sheet]) -> Iterator[str]:
    """Yield a warning for each signed number of the `--from` sheets that is added to nothing."""
    for place, other in enumerate(sources[1:], 1):
        if signed_numbers(other.data):
            sheet = filled(sources[0], Filling(merged=sources[1:place]))[0]
            used = {EACH, *(fold(each["name"]) for each in _limits_to_merge(sheet, other))}
            for name in (n for n in map(name_of, other.data["limits"]) if fold(n) not in used):
                yield f"{other.name} changes '{name}', but that limit is missing or immune."


def _merged_record(at: Entry, ours: Data, theirs: Data) -> Iterator[tuple[Entry, Any]]:
    if "marks" in ours:
        yield at, max(ours, theirs, key=lambda track: track["marks"][-1]) | {"name": ours["name"]}
        return
    # An immune limit counts as tier 0, so any numbered limit replaces it.
    our_tier, their_tier = (0 if e.get("immune") else e.get("tier") or 0 for e in (ours, theirs))
    if isinstance(their_tier, Signed):
        yield (*at, "tier"), _added(our_tier, their_tier, TOP_TIER)
    elif their_tier > our_tier:
        yield (*at, "tier"), their_tier
        if ours["immune"]:
            yield (*at, "immune"), False
    for key, value in theirs.items():
        if isinstance(value, list):
            known = set(map(fold, ours[key]))
            yield from (((*at, key, name), [name]) for name in value if fold(name) not in known)
        elif key not in ("tier", "immune") and value and not ours[key]:
            yield (*at, key), value


def _entries(sheet: Sheet, key: str, typed: Any, theme: str | None) -> Iterator[tuple[Entry, Any]]:
    read = {"limits": _limit, "clocks": _clock, "threats": _threat}.get(key)
    key = "limits" if key == "clocks" else key
    shape = sheet.shape.fields[key]
    if key == "challenges":  # A scene may list the same template several times.
        yield (key, typed), [*(sheet.at((key, typed)) or ()), typed]
    elif key == "rating":
        yield (key,), typed
    elif key == "statuses":
        yield _status(sheet, typed)
    elif isinstance(shape, Records):
        fields = read(typed) if read else {"name": tidy(typed)}
        held = sheet.at((key, fields["name"]))
        if held is None:
            yield (key, fields["name"]), shape.record.blank() | fields
            return
        for field, value in fields.items():
            entry = (key, held["name"], field)
            if isinstance(value, list):
                yield from (((*entry, name), [name]) for name in value)
            elif field != "name" and value != held[field]:
                yield entry, value
    else:
        yield (*(("themes", theme) if theme else ()), key, tidy(typed)), [tidy(typed)]


def _status(sheet: Sheet, typed: str) -> tuple[Entry, Data]:
    sign, rest = split_sign(typed)
    name, tier = split_tier(rest)
    if tier is None or not 1 <= tier <= TOP_TIER:
        raise UsageError(
            f"--status needs a tier from 1 to {TOP_TIER}, as in alert-2, not '{typed}'."
        )
    held = sheet.at(("statuses", name)) or {"name": name, "sign": "", "marks": []}
    marks = stack(held["marks"], tier)
    return ("statuses", name), held | {"sign": sign or held["sign"], "marks": marks}


def _limit(typed: str) -> Data:
    limits = cast(Records, kinds_of(MAIN_GAME)["challenge"].shape.fields["limits"])
    fields = limits.bare(tidy(typed))
    if "tier" not in fields or not fold(fields["name"]):
        raise UsageError(
            f"--limit takes a name and a tier from 1 to {TOP_TIER}, such as harm=4, "
            f"harm=4:wounded,burned or charm=immune, not '{typed}'."
        )
    return {"immune": False, "by": []} | fields


def _clock(typed: str) -> Data:
    head, _, text = typed.partition(":")
    found = re.fullmatch(r"(.+?)\s*[=-]\s*([1-6])", tidy(head))
    if not found or not fold(found[1]):
        raise UsageError(
            f"--clock takes a name, a tier from 1 to {TOP_TIER} and what happens then, such as "
            f"'fire=4:The roof comes down.', not '{typed}'."
        )
    clock = {"name": found[1], "tier": int(found[2]), "immune": False, "progress": True}
    return clock | ({"on_max": tidy(text)} if text.strip() else {})


def _threat(typed: str) -> Data:
    name, _, consequence = map(tidy, typed.partition(":"))
    if not name:
        raise UsageError(
            f"--threat takes a name first, as in 'Smash: {{wounded-3}}', not '{typed}'."
        )
    return {"name": name, "consequences": [consequence] if consequence else []}
