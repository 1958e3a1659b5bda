"""Assignments (`KEY=VALUE`, `KEY+=VALUE`, `KEY-=VALUE`) to any key in a sheet's shape."""

import re
from typing import Any

from mistroll.errors import Refusal, UsageError
from mistroll.model import shapes
from mistroll.model.draft import Draft, add_bundle, rename
from mistroll.model.shapes import (
    LARGEST,
    Collection,
    Names,
    Record,
    Records,
    Shape,
    Tracks,
    as_bundle,
    lower,
    split,
    stack,
)
from mistroll.model.sheet import SECRETS, Entry, Sheet, name_of
from mistroll.names import fits, fold, near_misses, pick, split_sign, split_tier, tidy
from mistroll.phrases import listed
from mistroll.yamledit.layout import scalar
from mistroll.yamledit.text import SheetError

# These keys cannot be changed: they identify the file and determine what the other keys mean.
_FIXED = ("format", "system", "kind")
# The values of these keys are left out of the journal's descriptions of changes.
_PRIVATE = (SECRETS, "notes")
# A key, an operator and a value: `themes.forester.improve += 1`.
_ASSIGNMENT = r"(?s)([^=]*?[^=\s.])\s*([+-]?)=(.*)"
# A step of a path that is meant as a position or a wildcard, and so never names a new member:
# `2`, `#2`, `[2]` or `*`.
_SELECTOR = r"[-+#\[]?\d+\]?|.*\*.*"


def assign(draft: Draft, sheet: Sheet, typed: str) -> None:
    found = re.fullmatch(_ASSIGNMENT, typed)
    if not found:
        keys = _assignable_keys(sheet.shape)
        raise UsageError(
            f"--set takes KEY=VALUE, KEY+=VALUE or KEY-=VALUE, not '{typed}'. "
            f"{sheet.name} has {listed(keys)}.",
            keys,
        )
    path, operator, text = found.groups()
    assignment = _Assignment(draft, sheet, operator, text.strip())
    try:
        assignment.in_record(sheet.shape, (), path.split("."))
    except SheetError as error:
        raise Refusal(f"{sheet.name}: {error}", "rule", assignment.choices) from None


def check_whole(draft: Draft, sheet: Sheet) -> None:
    """Refuse a record that was added without one of its required keys."""
    for key, shape in sheet.shape.fields.items():
        if not isinstance(shape, Records):
            continue
        for record in draft.now(sheet).data[key]:
            for field in shape.record.required_keys:
                if record[field] in (None, ""):
                    raise Refusal(
                        f"'{record['name']}' needs its {field} too: --set "
                        f"{key}.{record['name']}.{field}=N."
                    )


class _Assignment:
    def __init__(self, draft: Draft, sheet: Sheet, operator: str, text: str) -> None:
        self.draft = draft
        self.sheet = sheet
        self.operator = operator
        self.text = text
        self.choices: tuple[str, ...] = ()

    def in_record(self, record: Record, at: Entry, steps: list[str]) -> None:
        if not steps and not record.short:
            keys = _assignable_keys(record)
            raise Refusal(f"Say which key of '{at[-1]}': {listed(keys, 'or')}.", "unknown", keys)
        step, *rest = steps or [str(record.short)]
        key = record.keys.get(fold(step))
        if not key:
            owner = at[-1] if at else self.sheet.name
            key = pick(step, _assignable_keys(record), f"key of {owner}")
        if key in _FIXED:
            raise Refusal(f"A sheet's {key} cannot be changed. Make another with 'mistroll new'.")
        shape = record.fields[key]
        entry = (*at, key)
        if isinstance(shape, Record):
            self.in_record(shape, entry, rest)
        elif isinstance(shape, Records) and rest:
            self._in_member(shape, entry, rest)
        elif rest:
            raise Refusal(f"'{key}' has no keys inside it. Leave out '.{'.'.join(rest)}'.")
        elif isinstance(shape, Collection):
            self._assign_list(shape, entry)
        else:
            self._assign_value(shape, entry)

    def _in_member(self, shape: Records, at: Entry, steps: list[str]) -> None:
        """Assign within the member that `steps` selects by number or by name (dots allowed)."""
        held = list(map(name_of, self.draft.at(self.sheet, at)))
        name, rest = _split_off_member(shape, steps, held)
        if not fold(name):
            raise UsageError(f"A name is missing after '{at[-1]}.'. Give one, or its number.")
        can_be_new = self.operator != "-" and _can_add_member(shape, steps, rest)
        if name.isdecimal() and name not in held and 0 < int(name[:9]) <= len(held):
            name = held[int(name) - 1]
        elif not can_be_new or fits(name, held) or near_misses(name, held):
            name = pick(name, held, f"name in {at[-1]}")
        elif not isinstance(shape, Tracks):
            self._set((*at, name), shape.record.blank() | {"name": name}, f"{at[-1]}: added {name}")
        if isinstance(shape, Tracks):
            self._assign_tier(shape, at, name)
        else:
            self.in_record(shape.record, (*at, name), rest)

    def _assign_value(self, shape: Shape, entry: Entry) -> None:
        was = self.draft.at(self.sheet, entry)
        if isinstance(shape, shapes.Choice):
            self.choices = shape.options
        now = self._new_value(shape, was, f"'{entry[-1]}'")
        if len(entry) > 2 and entry[-1] == "name":
            rename(self.draft, self.sheet, entry[:-1], str(now))
        else:
            change = f"{_value_text(was)} → {_value_text(now)}"
            self._set(entry, now, f"{_entry_label(entry)}: {change}")

    def _new_value(self, shape: Shape, was: Any, called: str) -> Any:
        if self.operator:
            if not isinstance(shape, shapes.Number):
                raise UsageError(f"{called} is no number and no list, so it takes only =.")
            return self._adjusted_number(shape, was or 0, called)
        if not self.text:
            if shape.required:
                raise UsageError(f"{called} cannot be empty. Give it a value.")
            return shape.blank()
        if isinstance(shape, shapes.Prose):
            return self.text
        return scalar(tidy(self.text), shape, called, line=0)

    def _adjusted_number(self, shape: shapes.Number, was: int, called: str) -> int:
        amount: int = scalar(self.text, shapes.Number(), "the amount", line=0)
        now = was + amount if self.operator == "+" else was - amount
        is_too_high = now > LARGEST or (now > shape.high and not shape.carries)
        if now < shape.low or is_too_high:
            span = f"from {shape.low:,} to {shape.high:,}"
            raise SheetError(0, f"{called} is {was}, and goes {span}. It cannot be {now}.")
        return now

    def _assign_list(self, shape: Collection, at: Entry) -> None:
        held = list(dict.fromkeys(map(name_of, self.draft.at(self.sheet, at))))
        if self.operator and not fold(self.text):
            raise UsageError(f"{self.operator}= needs a name after it.")
        if self.operator == "-":
            self._remove_member(shape, at, held)
            return
        if not self.operator:
            label = _entry_label(at)
            for name in held:
                self._set((*at, name), None, f"{label}: removed {name}")
        for name in map(tidy, self._typed_members(shape)):
            if name:
                self._add_member(shape, at, name)

    def _typed_members(self, shape: Collection) -> list[str]:
        if self.operator or shape.sentences or (":" in self.text and _takes_colon(shape)):
            return [self.text]
        return split(self.text)

    def _remove_member(self, shape: Collection, at: Entry, held: list[str]) -> None:
        """Remove the member that the text names, or one copy of it from a list of names."""
        typed = self.text
        if isinstance(shape, Tracks):
            typed, _ = split_tier(typed)
        if at[0] == SECRETS:
            name = _pick_secret(typed, held)
        else:
            name = pick(typed, held, f"name in {at[-1]}")
        copies = self.draft.at(self.sheet, (*at, name))
        left = None
        if isinstance(shape, Names) and len(copies) > 1:
            left = copies[1:]
        self._set((*at, name), left, f"{_entry_label(at)}: removed {name}")

    def _add_member(self, shape: Collection, at: Entry, name: str) -> None:
        if isinstance(shape, Names) and shape.bundles and (bundle := as_bundle(name)).parts:
            add_bundle(self.draft, self.sheet, at, bundle)
        elif not isinstance(shape, Records):
            copies = self.draft.at(self.sheet, (*at, name)) or ()
            self._set((*at, name), [*copies, name], f"{_entry_label(at)}: added {name}")
        elif shape.tiered:
            bare, tier = split_tier(name.replace("=", "-"))
            if tier is None:
                raise UsageError(f"'{name}' needs a tier, as in {name}-2.")
            operator = "+" if isinstance(shape, Tracks) else ""
            inner = _Assignment(self.draft, self.sheet, operator, str(tier))
            inner._in_member(shape, at, [bare])
        else:
            self._add_record(shape, at, name)

    def _add_record(self, shape: Records, at: Entry, typed: str) -> None:
        """Add a record typed as `NAME`, `NAME: TEXT` or `NAME: [TAG, TAG]`."""
        short = shape.record.fields.get(shape.record.short or "")
        name, values = _split_record(shape, typed)
        if not fold(name):
            raise UsageError(f"A name is missing before the colon in '{typed}'.")
        held = self.draft.at(self.sheet, (*at, name))
        if not held:
            record = shape.record.blank() | {"name": name}
            self._set((*at, name), record, f"{_entry_label(at)}: added {name}")
        elif not (values and isinstance(short, Names)):
            raise Refusal(f"{self.sheet.name} has '{name}' in {at[-1]} already. Pick another name.")
        if held:
            name = held["name"]
        operator = "+" if isinstance(short, Names) else ""
        for value in values:
            inner = _Assignment(self.draft, self.sheet, operator, value)
            inner.in_record(shape.record, (*at, name), [])

    def _assign_tier(self, shape: Tracks, at: Entry, typed: str) -> None:
        """Change a status: `=` marks only the given tier, `+=` stacks it, and `-=` reduces."""
        sign, name = split_sign(typed)
        track = self.draft.at(self.sheet, (*at, name)) or {"name": name, "sign": "", "marks": []}
        tier = scalar(self.text, shape.record.fields["tier"], f"the tier of '{name}'", line=0)
        if self.operator == "+":
            marks = stack(track["marks"], tier)
        elif self.operator == "-":
            marks = lower(track["marks"], tier)
        else:
            marks = [tier]
        if marks:
            now = track | {"sign": sign or track["sign"], "marks": marks}
            self._set((*at, name), now, f"{name}-{marks[-1]}")
        else:
            self._set((*at, name), None, f"{name}: gone")

    def _set(self, entry: Entry, value: Any, text: str) -> None:
        if entry[0] in _PRIVATE:
            text = f"{entry[0]}: changed"
        self.draft.set(self.sheet, entry, value, text)


def _assignable_keys(record: Record) -> list[str]:
    return [key for key in record.fields if key not in _FIXED]


def _split_off_member(shape: Records, steps: list[str], held: list[str]) -> tuple[str, list[str]]:
    """Return the member's name that a path starts with, and the steps after the name."""
    whole = ".".join(steps)
    if len(steps) > 1 and fold(whole) not in map(fold, held):
        ends_with_key = fits(steps[-1], list(shape.record.keys))
        starts_with_member = steps[0].isdecimal() or fits(steps[0], held)
        if ends_with_key or starts_with_member:
            return tidy(".".join(steps[:-1])), steps[-1:]
    return tidy(whole), []


def _can_add_member(shape: Records, steps: list[str], rest: list[str]) -> bool:
    """Return whether a path may name a new member. `rest` is the part after the member's name."""
    key = shape.record.short
    if rest:
        key = shape.record.keys.get(fold(rest[0]))
    if key == "name" or any(re.fullmatch(_SELECTOR, step.strip()) for step in steps):
        return False
    if shape.keyed or not rest:
        return True
    return key in shape.record.required_keys


def _split_record(shape: Records, typed: str) -> tuple[str, list[str]]:
    """Return a typed record's name, and the values for its `short` key."""
    if _takes_colon(shape):
        name, _, text = map(tidy, typed.partition(":"))
        if not text:
            return name, []
        return name, [text]
    short = shape.record.fields.get(shape.record.short or "")
    if isinstance(short, Names):
        bundle = as_bundle(typed)
        return str(bundle), list(bundle.parts)
    return typed, []


def _takes_colon(shape: Collection) -> bool:
    """Return whether a colon ends a new member's name, as in `Stomp: It tramples you`."""
    if not isinstance(shape, Records) or not shape.record.short:
        return False
    short = shape.record.fields[shape.record.short]
    return short.sentences or isinstance(short, shapes.Choice)


def _pick_secret(typed: str, secrets: list[str]) -> str:
    """Return the only secret that fits, or refuse without quoting any secret."""
    found = fits(typed, secrets)
    if len(found) == 1:
        return found[0]
    advice = "'mistroll show' prints them."
    if found:
        raise Refusal(f"'{typed}' fits several secrets. {advice}", "ambiguous")
    raise Refusal(f"No secret fits '{typed}'. {advice}", "unknown")


def _entry_label(entry: Entry) -> str:
    if len(entry) > 2:
        return " ".join(entry[1:])
    return " ".join(entry)


def _value_text(value: object) -> str:
    if value in (None, ""):
        return "nothing"
    if isinstance(value, bool):
        return str(value).lower()
    return str(value)
