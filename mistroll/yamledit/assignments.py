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
# A step of a path that is meant as a position or a wildcard, and so never names a new member.
_SELECTOR = r"[-+#\[]?\d+\]?|.*\*.*"


def assign(draft: Draft, sheet: Sheet, typed: str) -> None:
    found = re.fullmatch(r"(?s)([^=]*?[^=\s.])\s*([+-]?)=(.*)", typed)
    if not found:
        raise UsageError(
            f"--set takes KEY=VALUE, KEY+=VALUE or KEY-=VALUE, not '{typed}'. "
            f"{sheet.name} has {listed(_keys(sheet.shape))}.",
            _keys(sheet.shape),
        )
    assignment = _Assignment(draft, sheet, found[2], found[3].strip())
    try:
        assignment.in_record(sheet.shape, (), found[1].split("."))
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


def _keys(record: Record) -> list[str]:
    return [key for key in record.fields if key not in _FIXED]


class _Assignment:
    def __init__(self, draft: Draft, sheet: Sheet, operator: str, text: str) -> None:
        self.draft = draft
        self.sheet = sheet
        self.operator = operator
        self.text = text
        self.choices: tuple[str, ...] = ()

    def in_record(self, record: Record, at: Entry, steps: list[str]) -> None:
        if not steps and not record.short:
            keys = _keys(record)
            raise Refusal(f"Say which key of '{at[-1]}': {listed(keys, 'or')}.", "unknown", keys)
        step, *rest = steps or [str(record.short)]
        key = record.keys.get(fold(step)) or pick(
            step, _keys(record), f"key of {at[-1] if at else self.sheet.name}"
        )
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
        is_key = steps[1:] and fits(steps[-1], list(shape.record.keys))
        whole = fold(".".join(steps)) in map(fold, held)
        is_member = steps[1:] and (steps[0].isdecimal() or fits(steps[0], held))
        rest = steps[-1:] if (is_key or is_member) and not whole else []
        name = tidy(".".join(steps[: len(steps) - len(rest)]))
        if not fold(name):
            raise UsageError(f"A name is missing after '{at[-1]}.'. Give one, or its number.")
        key = shape.record.keys.get(fold(rest[0]), "") if rest else shape.record.short
        can_be_new = shape.keyed or not rest or (key and shape.record.fields[key].required)
        if key == "name" or any(re.fullmatch(_SELECTOR, step.strip()) for step in steps):
            can_be_new = False
        if name.isdecimal() and name not in held and 0 < int(name[:9]) <= len(held):
            name = held[int(name) - 1]
        elif fits(name, held) or near_misses(name, held) or self.operator == "-" or not can_be_new:
            name = pick(name, held, f"name in {at[-1]}")
        elif not isinstance(shape, Tracks):
            self._set((*at, name), shape.record.blank() | {"name": name}, f"{at[-1]}: added {name}")
        if isinstance(shape, Tracks):
            self._assign_tier(shape, at, name)
        else:
            self.in_record(shape.record, (*at, name), rest)

    def _assign_value(self, shape: Shape, entry: Entry) -> None:
        was = self.draft.at(self.sheet, entry)
        called = f"'{entry[-1]}'"
        self.choices = shape.options if isinstance(shape, shapes.Choice) else ()
        if self.operator and not isinstance(shape, shapes.Number):
            raise UsageError(f"{called} is no number and no list, so it takes only =.")
        if isinstance(shape, shapes.Number) and self.operator:
            amount = scalar(self.text, shapes.Number(), "the amount", 0)
            now = (was or 0) + (amount if self.operator == "+" else -amount)
            if now < shape.low or (now > shape.high and not shape.carries) or now > LARGEST:
                raise SheetError(
                    0,
                    f"{called} is {was or 0}, and goes from {shape.low:,} to {shape.high:,}. "
                    f"It cannot be {now}.",
                )
        elif self.text:
            text = self.text if isinstance(shape, shapes.Prose) else tidy(self.text)
            now = scalar(text, shape, called, 0)
        elif shape.required:
            raise UsageError(f"{called} cannot be empty. Give it a value.")
        else:
            now = shape.blank()
        if entry[2:] and entry[-1] == "name":
            rename(self.draft, self.sheet, entry[:-1], str(now))
        else:
            self._set(entry, now, f"{_label(entry)}: {_display(was)} → {_display(now)}")

    def _assign_list(self, shape: Collection, at: Entry) -> None:
        held = list(dict.fromkeys(map(name_of, self.draft.at(self.sheet, at))))
        label = _label(at)
        if self.operator and not fold(self.text):
            raise UsageError(f"{self.operator}= needs a name after it.")
        if self.operator == "-":
            typed = split_tier(self.text)[0] if isinstance(shape, Tracks) else self.text
            is_secret = at[0] == SECRETS
            name = _secret(typed, held) if is_secret else pick(typed, held, f"name in {at[-1]}")
            copies = self.draft.at(self.sheet, (*at, name))
            left = copies[1:] or None if isinstance(shape, Names) else None
            self._set((*at, name), left, f"{label}: removed {name}")
            return
        is_one = self.operator or shape.sentences or (":" in self.text and _takes_colon(shape))
        typed_names = [self.text] if is_one else split(self.text)
        names = [name for name in map(tidy, typed_names) if name]
        if not self.operator:
            for name in held:
                self._set((*at, name), None, f"{label}: removed {name}")
        for name in names:
            self._add(shape, at, name)

    def _add(self, shape: Collection, at: Entry, name: str) -> None:
        if isinstance(shape, Names) and shape.bundles and (bundle := as_bundle(name)).parts:
            add_bundle(self.draft, self.sheet, at, bundle)
        elif not isinstance(shape, Records):
            copies = self.draft.at(self.sheet, (*at, name)) or ()
            self._set((*at, name), [*copies, name], f"{_label(at)}: added {name}")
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
        name = typed
        values = list[str]()
        if _takes_colon(shape):
            name, _, text = map(tidy, typed.partition(":"))
            values = [text] if text else []
        elif isinstance(short, Names):
            name = str(as_bundle(typed))
            values = list(as_bundle(typed).parts)
        if not fold(name):
            raise UsageError(f"A name is missing before the colon in '{typed}'.")
        held = self.draft.at(self.sheet, (*at, name))
        if not held:
            record = shape.record.blank() | {"name": name}
            self._set((*at, name), record, f"{_label(at)}: added {name}")
        elif not (values and isinstance(short, Names)):
            raise Refusal(f"{self.sheet.name} has '{name}' in {at[-1]} already. Pick another name.")
        for value in values:
            inner = _Assignment(
                self.draft, self.sheet, "+" if isinstance(short, Names) else "", value
            )
            inner.in_record(shape.record, (*at, held["name"] if held else name), [])

    def _assign_tier(self, shape: Tracks, at: Entry, typed: str) -> None:
        """Change a status: `=` marks only the given tier, `+=` stacks it, and `-=` reduces."""
        sign, name = split_sign(typed)
        track = self.draft.at(self.sheet, (*at, name)) or {"name": name, "sign": "", "marks": []}
        tier = scalar(self.text, shape.record.fields["tier"], f"the tier of '{name}'", 0)
        was = track["marks"]
        marks = {"": [tier], "+": stack(was, tier), "-": lower(was, tier)}[self.operator]
        now = track | {"sign": sign or track["sign"], "marks": marks} if marks else None
        self._set((*at, name), now, f"{name}-{marks[-1]}" if marks else f"{name}: gone")

    def _set(self, entry: Entry, value: Any, text: str) -> None:
        self.draft.set(
            self.sheet, entry, value, f"{entry[0]}: changed" if entry[0] in _PRIVATE else text
        )


def _takes_colon(shape: Collection) -> bool:
    """Return whether a colon ends a new member's name, as in `Stomp: It tramples you`."""
    if not isinstance(shape, Records) or not shape.record.short:
        return False
    short = shape.record.fields[shape.record.short]
    return short.sentences or isinstance(short, shapes.Choice)


def _secret(typed: str, secrets: list[str]) -> str:
    """Return the only secret that fits, or refuse without quoting any secret."""
    found = fits(typed, secrets)
    if len(found) == 1:
        return found[0]
    told = f"'{typed}' fits several secrets." if found else f"No secret fits '{typed}'."
    raise Refusal(f"{told} 'mistroll show' prints them.", "ambiguous" if found else "unknown")


def _label(entry: Entry) -> str:
    return " ".join(entry[1:] if entry[2:] else entry)


def _display(value: object) -> str:
    if value in (None, ""):
        return "nothing"
    return str(value).lower() if isinstance(value, bool) else str(value)
