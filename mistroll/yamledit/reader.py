"""Conversion of a YAML tree to a sheet's plain data, recording each problem with its line."""

import re
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from mistroll.catalog import GAMES, MAIN_GAME, game_of, kinds_of
from mistroll.model import shapes
from mistroll.model.shapes import Data, Record, Records, Shape, Tracks
from mistroll.model.sheet import FORMAT, SECRETS, Entry, Sheet, kinds_by_word, sheet_shape
from mistroll.names import fold, split_sign, split_tier, tidy
from mistroll.yamledit import mistakes
from mistroll.yamledit.layout import (
    DESCRIBED,
    NO,
    Slot,
    braced,
    is_on,
    known_pairs,
    known_value,
    marks_in,
    negative_limits,
    scalar,
    scratch_switches,
    scratched_in_place,
    side_in,
    signed,
    slots,
    tier_of_tag,
    weaknesses_among,
)
from mistroll.yamledit.text import LEGACY, LEGACY_WARNING, SheetError, Text, decode
from mistroll.yamledit.tree import Node, parse

_HEADER = sheet_shape({"system": shapes.Choice(of=tuple(GAMES), default=MAIN_GAME)})
_SETTINGS: dict[str, Shape] = {
    "format": shapes.Number(low=1, high=10**9, default=FORMAT),
    "examples": shapes.YesNo(default=True),
    "library": shapes.Names("libraries", sentences=True),
}
# Nine words and a full stop: `She keeps bees, and sells their honey in town.`
_A_SENTENCE = r"(\S+ ){8}\S+\.$"
_HOLDS_TEXT = (shapes.Name, shapes.Prose, shapes.Collection)
_FOREIGN = (
    "this looks like another program's file. If it is a sheet, add 'kind: hero', or its kind."
)
_IN_SECRET = "a secret is not read as it is typed. Make each one a list item in quotes."
# YAML's own tags for plain data, such as `tag:yaml.org,2002:str`, which is typed as `!!str`.
_HARMLESS_TAGS = r"tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)"


class Problem(NamedTuple):
    line: int
    message: str
    fatal: bool = True


class Reading(NamedTuple):
    text: Text
    root: Node
    model: type[Sheet]
    data: Data
    problems: list[Problem]
    nodes: dict[Entry, Node]  # the node at which each entry was typed
    left_alone: set[Entry]  # keys added after 1.0 that hold the user's own data instead
    scratched_in_place: list[str]  # the tags that have `scratched: true` in their own mappings


def read_sheet(content: bytes, role: str = "") -> Reading:
    """Read a sheet and list its problems. Raise SheetError if reading cannot get that far."""
    text = decode(content)
    return read_tree(text, parse(text.content), role)


def read_tree(text: Text, root: Node, role: str) -> Reading:
    if root.kind != "map":
        advice = mistakes.several_sheets(root, kinds_of(MAIN_GAME)["challenge"].shape)
        advice = advice or "Start with 'name: ...'."
        raise SheetError(root.line, f"a sheet is made of keys and values. {advice}")
    reader = _Reader(text.content)
    model = reader.model(root, role)
    data = reader.read_sheet(root, model)
    for line, message in negative_limits(data, reader.nodes):
        reader.problems.append(Problem(line, message))
    if text.encoding == LEGACY:
        reader.problems.append(Problem(1, LEGACY_WARNING, fatal=False))
    if is_foreign(root):
        reader.problems.append(Problem(1, _FOREIGN, fatal=False))
    return Reading(
        text=text,
        root=root,
        model=model,
        data=data,
        problems=sorted(reader.problems),
        nodes=reader.nodes,
        left_alone=reader.left_alone,
        scratched_in_place=reader.scratched_in_place,
    )


def is_foreign(root: Node) -> bool:
    """Return whether the file has unknown keys and no sheet keys beyond a name or a title."""
    keys = [key.value for key, _ in root.pairs if _HEADER.keys.get(fold(key.value)) != "name"]
    if not keys:
        return False
    ours = [model.shape for model in kinds_of(MAIN_GAME).values()]
    for key, shape in product(keys, ours):
        known = shape.keys.get(fold(key))
        if known and not shape.fields[known].is_new:
            return False
    return not any(mistakes.advice_on(key, shape) for key, shape in product(keys, ours))


def name_in(root: Node) -> str:
    name = known_value(root, _HEADER, "name")
    return name.value if name else ""


def read_settings(content: bytes) -> tuple[Data, list[Problem]]:
    """Read a campaign's settings. Invalid values keep their defaults; a newer format is fatal."""
    shape = Record(fields=_SETTINGS | game_of(MAIN_GAME).settings)
    try:
        text = decode(content).content
        reader = _Reader(text)
        root = parse(text)
        if root.kind != "map":
            raise SheetError(root.line, "settings are keys and values, such as 'format: 1'.")
        settings = reader.read(root, shape, ())
    except SheetError as error:
        return {}, [Problem(error.line, str(error), fatal=False)]
    faults = [each for each in reader.problems if each.fatal]
    if faults and list(reader.nodes) == [()]:  # No key could be read.
        return {}, [faults[0]._replace(fatal=False)]
    if settings["format"] > FORMAT:
        line = reader.nodes[("format",)].line
        return {}, [Problem(line, _too_new_message(settings["format"]))]
    return settings, [each._replace(fatal=False) for each in reader.problems]


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        # Most sheets cannot contain a tag, an anchor or lost text, so those checks can be skipped.
        self._may_have_tags = "!" in text
        self._may_lose_text = "&" in text or "“" in text or re.search(r"[#,]\d", text)
        self._sheet = _HEADER  # the shape of the whole sheet
        self._kind = ""
        self._has_switches = False
        self.scratched_in_place: list[str] = []
        self.problems: list[Problem] = []
        self.nodes: dict[Entry, Node] = {}
        self.left_alone: set[Entry] = set()

    def model(self, root: Node, role: str) -> type[Sheet]:
        header = known_pairs(root, _HEADER)

        def stated(key: str, shape: Shape) -> Any:
            if key not in header:
                return shape.default
            _, value = header[key]
            return self._read_value(value, shape, (key,))

        version = stated("format", _HEADER.fields["format"])
        if version > FORMAT:
            format_key, _ = header["format"]
            raise SheetError(format_key.line, _too_new_message(version))
        kinds = kinds_of(stated("system", _HEADER.fields["system"]))
        words = kinds_by_word(kinds)
        if "kind" in header and fold(header["kind"][1].value) in words:
            return kinds[words[fold(header["kind"][1].value)]]
        stated("kind", shapes.Choice(of=tuple(kinds)))  # This refuses any other word.
        for model in kinds.values():
            if model.telltale_keys and mistakes.has_any_key(root, model.shape, model.telltale_keys):
                return model
        return kinds.get(role) or next(iter(kinds.values()))

    def read_sheet(self, root: Node, model: type[Sheet]) -> Data:
        self._kind = model.kind
        data: Data = self.read(root, model.shape, ())
        if self._has_switches:
            self._add_scratched(root, data)
        if not data["kind"]:
            self._check_type(root, model)
        return data

    def _add_scratched(self, root: Node, data: Data) -> None:
        """Add the tags that have `scratched: true` to the sheet's list of scratched tags."""
        listed = set(map(fold, data["scratched"]))
        self.scratched_in_place = scratched_in_place(root, self._sheet)
        for name in self.scratched_in_place:
            if fold(name) not in listed:
                listed.add(fold(name))
                data["scratched"].append(name)

    def _check_type(self, root: Node, model: type[Sheet]) -> None:
        """Warn if a `type` key names a kind other than the one that the sheet is read as."""
        for key, value in root.pairs:
            if fold(key.value) != "type":
                continue
            kind = kinds_by_word(kinds_of(model.system)).get(fold(value.value))
            if kind not in (None, model.kind):
                told = f"'{key.value}' is ignored, so this is read as a {model.kind}."
                self._warn(key, f"{told} Write 'kind: {kind}'.")

    def read(self, node: Node, shape: Shape, entry: Entry) -> Any:
        """Return the entry's value. If it cannot be read, record the problem and return a blank."""
        self.nodes[entry] = node
        earlier = len(self.problems)
        try:
            value = self._read_value(node, shape, entry)
        except SheetError as error:
            self.problems.append(Problem(error.line, str(error)))
            value = shape.blank()
        if len(self.problems) == earlier:
            return value
        problems = self.problems[earlier:]
        if entry == (SECRETS,):
            problems = [problem._replace(message=_IN_SECRET) for problem in problems]
        faults = [problem for problem in problems if problem.fatal]
        if shape.is_new and faults:
            problems = [_left_alone_warning(entry, faults[0])]
            self.left_alone.add(entry)
            value = shape.blank()
        self.problems[earlier:] = problems
        return value

    def _read_value(self, node: Node, shape: Shape, entry: Entry) -> Any:
        if self._may_have_tags:
            _refuse_tags(node)
        if self._may_lose_text and isinstance(shape, _HOLDS_TEXT):
            self._check_for_lost_text(node)
        if node.kind == "scalar" and node.empty and (node.blank or entry[-1:] != ("name",)):
            return shape.blank()
        if isinstance(shape, shapes.Names):
            return self._read_names(node, shape, entry)
        if isinstance(shape, Record):
            return self._read_record(node, shape, entry)
        if isinstance(shape, Records):
            if isinstance(shape, Tracks):
                return self._read_tracks(node, shape, entry)
            return self._read_records(node, shape, entry)
        if isinstance(shape, shapes.Prose):
            return _read_prose(braced(node))
        if node.kind != "scalar":
            raise SheetError(
                node.line, f"'{entry[-1]}' takes one value. If it is text, use quotes."
            )
        text = tidy(node.value)
        return signed(text, shape) or scalar(text, shape, _describe_entry(entry), node.line)

    def _read_names(self, node: Node, shape: shapes.Names, entry: Entry) -> list[str]:
        if shape.is_new and node.kind == "scalar" and fold(node.value) in ("true", "false"):
            raise SheetError(node.line, f"'{entry[-1]}' lists names, and is not true or false.")
        if node.kind != "scalar" and entry in (("challenges",), ("heroes",)):
            self._check_for_several_sheets(node)
        try:
            members = slots(node, shape)
        except SheetError as error:
            if not (shape.side and _has_headings(node)):
                raise
            message = mistakes.grouped_tags(node, entry[-1], self._sheet, self._kind)
            raise SheetError(error.line, message) from None
        names = [self._read_name(slot, shape, entry) for slot in members]
        if node.kind == "scalar" and len(names) > 1 and re.search(_A_SENTENCE, node.value[-200:]):
            self._warn(node, f"this is read as {len(names)} names. Prose belongs in 'notes'.")
        return names

    def _read_name(self, slot: Slot, shape: shapes.Names, entry: Entry) -> str:
        self.nodes[*entry, slot.name] = slot.label
        if slot.body:
            self._check_member(slot, shape)
        if not shape.side:
            return _read_bundle(slot) if slot.body else slot.name
        as_status = mistakes.advice_on_tag(slot.name, slot.label, shape)
        of_side = mistakes.advice_on_tag_side(slot.name, side_in(slot), shape, self._kind)
        if not (slot.body or as_status or of_side):
            return slot.name
        for advice in filter(None, (as_status, of_side)):
            self._warn(slot.label, advice)
        tag = _read_bundle(slot)
        tag.is_unclear = bool(of_side)
        if not slot.label.quoted:
            tag.tier = tier_of_tag(slot.name, shape)
        return tag

    def _read_record(self, node: Node, record: Record, entry: Entry) -> Data:
        data = record.blank()
        if not entry:
            self._sheet = record
        if node.kind == "map":
            known = known_pairs(node, record)
            for key, (_, value) in known.items():
                data[key] = self.read(value, record.fields[key], (*entry, key))
            if len(known) < len(node.pairs):
                self._check_strays(node, record)
        elif record.short:
            shape = record.fields[record.short]
            data[record.short] = self.read(node, shape, (*entry, record.short))
        else:
            keys = ", ".join(key for key in record.fields if key != "name")
            raise SheetError(node.line, f"'{entry[-1]}' takes keys with values: {keys}.")
        if "weaknesses" in data and "tags" in data:
            data["weaknesses"] += self._weaknesses_in_tags(node, record, entry)
        return data

    def _weaknesses_in_tags(self, node: Node, record: Record, entry: Entry) -> list[str]:
        """Read the members of a record's `tags` that are marked as weaknesses."""
        tags = known_value(node, record, "tags") if node.kind == "map" else node
        shape = record.fields["weaknesses"]
        if not tags or not isinstance(shape, shapes.Names):
            return []
        if all(item.kind == "scalar" for item in tags.children):
            return []
        try:
            marked = weaknesses_among(tags, record.fields["tags"])
        except SheetError:  # Reading the tags has reported it.
            return []
        return [self._read_name(slot, shape, (*entry, "weaknesses")) for slot in marked]

    def _check_for_several_sheets(self, node: Node) -> None:
        if advice := mistakes.several_sheets(node, self._sheet):
            if node.kind == "map":
                raise SheetError(node.line, f"this lists only names. {advice}")
            self._warn(node, f"only the names are read. {advice}")

    def _check_for_lost_text(self, node: Node) -> None:
        for each, message in mistakes.lost_text(self._text, node):
            self._warn(each, message)

    def _check_strays(self, node: Node, record: shapes.Record) -> None:
        found = list(mistakes.strays(node, record, self._sheet, self._kind))
        if found and record is self._sheet and (advice := mistakes.several_sheets(node, record)):
            self._warn(found[0][0], f"nothing inside a heading is read. {advice}")
        self._warn_of_strays(found)

    def _warn_of_strays(self, found: Iterable[tuple[Node, str]]) -> None:
        for stray, advice in found:
            self._warn(stray, f"'{stray.value}' is ignored. {advice}")

    def _check_tag_keys(self, slot: Slot, body: Node, shape: shapes.Names) -> None:
        """Warn of the keys in a tag's mapping that are neither followed nor the user's own."""
        found = dict(mistakes.strays(body, DESCRIBED, self._sheet, self._kind))
        found.update(mistakes.advice_on_tag_keys(slot))
        side = side_in(slot)
        for key, value in body.pairs:
            is_about_a_weakness = fold(key.value) == "weakness" and value.value.lower() in NO
            if is_about_a_weakness or (side and side.is_weakness and key is side.pair[0]):
                found.pop(key, None)
        for switch in scratch_switches(slot):
            self._has_switches = True
            found.pop(switch[0], None)
            if shape.side == "weaknesses" and is_on(switch):
                found[switch[0]] = "A weakness is never scratched."
        self._warn_of_strays(found.items())

    def _check_member(self, slot: Slot, shape: shapes.Names) -> None:
        if slot.body and slot.body.kind == "map" and shape.side:
            self._check_tag_keys(slot, slot.body, shape)
        elif slot.body and slot.body.kind == "map":
            self._check_strays(slot.body, DESCRIBED)

    def _warn(self, node: Node, message: str) -> None:
        self.problems.append(Problem(node.line, message, fatal=False))

    def _read_records(self, node: Node, shape: Records, entry: Entry) -> list[Data]:
        records = []
        seen = dict[str, Slot]()
        for slot in slots(node, shape):
            line = slot.label.line
            earlier = len(self.problems)
            record = self._read_member(slot, shape, entry)
            name = record["name"]
            self.nodes[*entry, name] = slot.label
            missing = [key for key in shape.record.required_keys if record[key] in (None, "")]
            if missing and not any(problem.fatal for problem in self.problems[earlier:]):
                message = f"'{name}' in '{entry[-1]}' has no {missing[0]}. Add '{missing[0]}: ...'."
                self.problems.append(Problem(line, message))
            if seen.setdefault(fold(name), slot) is not slot and not shape.repeats:
                message = f"duplicate '{name}' in '{entry[-1]}'. Give each a name of its own."
                self.problems.append(Problem(line, message))
            records.append(record)
        return records

    def _read_member(self, slot: Slot, shape: Records, entry: Entry) -> Data:
        if slot.body is None:
            return self._read_bare_member(slot, shape, entry)
        self._check_body(slot, slot.body, shape)
        record: Data = self.read(slot.body, shape.record, (*entry, slot.name))
        return record | {"name": slot.name}

    def _read_bare_member(self, slot: Slot, shape: Records, entry: Entry) -> Data:
        """Read a record that is written as one text, such as `Squeal` or `harm-4`."""
        line = slot.label.line
        if shape.is_new:
            raise SheetError(line, f"each of these starts with 'name:', as '{slot.name}' does not.")
        bare = shape.bare(slot.name)
        if len(bare) > 1 or not shape.tiered:
            return shape.record.blank() | bare
        name, tier = split_tier(slot.name)
        if tier is not None:
            body = Node("scalar", line, start=0, end=0, value=str(tier))
            record: Data = self.read(body, shape.record, (*entry, name))
            return record | {"name": name}
        if slot.holder.kind != "map" or "=" in name:
            advice = "Write 'harm: 3' or 'harm: immune'."
            self._warn(slot.label, f"'{name}' has no tier from 1 to 6, so it is immune. {advice}")
        if name.isdigit():
            raise SheetError(line, f"'{entry[-1]}' takes names with tiers: 'harm: 4'.")
        return shape.record.blank() | {"name": name}

    def _check_body(self, slot: Slot, body: Node, shape: Records) -> None:
        """Warn if a record's name or tier is probably not read as it was meant."""
        name = slot.name
        if shape.tiered and "=" in name:
            advice = "Write 'harm: {tier: 4, by: [cut]}'."
            self._warn(slot.label, f"'{name}' is taken as a name. {advice}")
        stated = known_pairs(body, shape.record)
        if "name" in stated:
            key, own_name = stated["name"]
            if own_name.kind == "scalar" and fold(own_name.value) != fold(name):
                self._warn(key, f"'{key.value}' is ignored: this one is called '{name}'.")
        if shape.tiered:
            self._warn_of_strays(mistakes.advice_on_limit_keys(slot))
        has_tier = "tier" in stated or "immune" in stated
        if shape.tiered and body.kind == "map" and not has_tier:
            advice = "Add 'tier: 3' or 'tier: immune'."
            self._warn(body, f"'{name}' has no tier, so it is immune. {advice}")

    def _read_tracks(self, node: Node, shape: Tracks, entry: Entry) -> list[Data]:
        tracks: dict[str, Data] = {}
        typed_signs: dict[str, str] = {}
        errors = []
        for slot in slots(node, shape):
            try:
                sign, name, tiers = marks_in(slot, shape)
            except SheetError as error:
                errors.append(Problem(error.line, str(error)))
                continue
            if not tiers:
                continue
            track = tracks.setdefault(fold(name), {"name": name, "sign": sign, "marks": []})
            # A sign before the name overrules a key, such as `helpful: false`.
            typed, _ = split_sign(slot.name)
            if sign and track["sign"] not in ("", sign):
                message = f"'{name}' is marked both + and -. Keep one sign."
                is_typed_twice = bool(typed) and typed_signs.get(fold(name), typed) != typed
                self.problems.append(Problem(slot.label.line, message, fatal=is_typed_twice))
            self._warn_of_strays(mistakes.advice_on_status_keys(slot))
            if typed:
                typed_signs[fold(name)] = typed
            elif slot.body:
                self._check_side(slot, shape, track)
            track["sign"] = typed or track["sign"] or sign
            track["marks"] = shapes.stack(track["marks"], *tiers)
            self.nodes.setdefault((*entry, name), slot.label)
        if errors and (grouped := mistakes.grouped_statuses(node, entry[-1])):
            raise SheetError(node.line, grouped)
        self.problems += errors
        return list(tracks.values())

    def _check_side(self, slot: Slot, shape: Tracks, track: Data) -> None:
        """Warn of a key that leaves a status's side in doubt, and mark an unclear status."""
        side = side_in(slot, shape.record)
        if side is None:
            return
        if not side.is_plain:
            self._warn(side.pair[0], mistakes.advice_on_side(slot.name, side, self._kind))
            track["name"] = shapes.Bundle(track["name"])
            track["name"].is_unclear = True
        elif advice := mistakes.advice_on_foe_status(slot.name, side, self._kind):
            self._warn(side.pair[0], advice)


def _too_new_message(version: int) -> str:
    return f"format {version} was made by a newer release. Upgrade mistroll to read it."


def _left_alone_warning(entry: Entry, fault: Problem) -> Problem:
    message = f"'{entry[-1]}' is left alone and not used: {fault.message}"
    return Problem(fault.line, f"{message} If it is yours, rename it.", fatal=False)


def _refuse_tags(node: Node) -> None:
    nodes = [node]
    if node.kind == "list":
        nodes += node.children
    for each in nodes:
        if each.tag and not re.fullmatch(_HARMLESS_TAGS, each.tag):
            raise SheetError(each.line, f"'{each.tag}' is a YAML tag. If it is text, use quotes.")


def _has_headings(node: Node) -> bool:
    """Return whether a value is a mapping, or a list with items such as `- power: [axe]`."""
    if node.kind == "map":
        return True
    items = [item for item in node.children if item.kind != "scalar"]
    return bool(items) and all(
        len(each.pairs) == 1 and not each.pairs[0][1].empty for each in items
    )


def _read_bundle(slot: Slot) -> shapes.Bundle:
    bundle = shapes.Bundle(slot.name)
    body = slot.body
    if body is None:
        return bundle
    if body.kind == "list":
        bundle.parts = tuple(part.name for part in slots(body, shapes.Names()))
    elif description := known_value(body, DESCRIBED, "description"):
        bundle.description = _read_prose(description)
    return bundle


def _describe_entry(entry: Entry) -> str:
    if len(entry) > 1:
        return f"the {entry[-1]} of '{entry[-2]}'"
    return f"'{entry[-1]}'"


def _read_prose(node: Node) -> str:
    if node.kind == "map":
        return "\n".join(f"{_read_prose(key)}: {_read_prose(value)}" for key, value in node.pairs)
    if node.kind == "list":
        paragraphs = map(_read_prose, node.children)
        return "\n".join(paragraph for paragraph in paragraphs if paragraph)
    return node.value.strip()
