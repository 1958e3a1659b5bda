"""Conversion of a YAML tree to a sheet's plain data, recording each problem with its line."""

import re
from typing import Any, NamedTuple

from mistroll.catalog import GAMES, MAIN_GAME, game_of, kinds_of
from mistroll.model import shapes
from mistroll.model.shapes import Data, Record, Records, Shape, Tracks
from mistroll.model.sheet import FORMAT, SECRETS, Entry, Sheet, sheet_shape
from mistroll.names import fold, split_tier, tidy
from mistroll.yamledit.layout import (
    DESCRIBED,
    Slot,
    braced,
    known_pairs,
    marks_in,
    negative_limits,
    scalar,
    signed,
    slots,
)
from mistroll.yamledit.mistakes import advice_on, advice_on_tag, has_any_key, lost_text, strays
from mistroll.yamledit.text import LEGACY, LEGACY_WARNING, SheetError, Text, decode
from mistroll.yamledit.tree import Node, parse

_HEADER = sheet_shape({"system": shapes.Choice(of=tuple(GAMES), default=MAIN_GAME)})
_SETTINGS: dict[str, Shape] = {
    "format": shapes.Number(low=1, high=10**9, default=FORMAT),
    "examples": shapes.YesNo(default=True),
    "library": shapes.Names("libraries", sentences=True),
}
_A_SENTENCE = r"(\S+ ){8}\S+\.$"
_HOLDS_TEXT = (shapes.Name, shapes.Prose, shapes.Collection)
_FOREIGN = (
    "this looks like another program's file. If it is a sheet, add 'kind: hero', or its kind."
)
_IN_SECRET = "a secret is not read as it is typed. Make each one a list item in quotes."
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


def read_sheet(content: bytes, role: str = "") -> Reading:
    """Read a sheet and list its problems. Raise SheetError if reading cannot get that far."""
    text = decode(content)
    return read_tree(text, parse(text.content), role)


def read_tree(text: Text, root: Node, role: str) -> Reading:
    if root.kind != "map":
        raise SheetError(root.line, "a sheet is made of keys and values. Start with 'name: ...'.")
    reader = _Reader(text.content)
    model = reader.model(root, role)
    data = reader.read(root, model.shape, ())
    reader.problems += (Problem(*each) for each in negative_limits(data, reader.nodes))
    if text.encoding == LEGACY:
        reader.problems.append(Problem(1, LEGACY_WARNING, fatal=False))
    if is_foreign(root):
        reader.problems.append(Problem(1, _FOREIGN, fatal=False))
    return Reading(
        text, root, model, data, sorted(reader.problems), reader.nodes, reader.left_alone
    )


def is_foreign(root: Node) -> bool:
    """Return whether the file has unknown keys and no sheet keys beyond a name or a title."""
    keys = [key.value for key, _ in root.pairs if _HEADER.keys.get(fold(key.value)) != "name"]
    ours = [model.shape for model in kinds_of(MAIN_GAME).values()]
    known = (
        shape.fields[name] for key in keys for shape in ours if (name := shape.keys.get(fold(key)))
    )
    if not keys or not all(field.is_new for field in known):
        return False
    return not any(
        advice_on(key, shape) for key in keys for shape in ours if fold(key) not in shape.keys
    )


def name_in(root: Node) -> str:
    pair = known_pairs(root, _HEADER).get("name")
    return pair[1].value if pair else ""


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
    if settings["format"] > FORMAT:
        return {}, [Problem(reader.nodes["format",].line, _too_new(settings["format"]))]
    return settings, [each._replace(fatal=False) for each in reader.problems]


def _too_new(version: int) -> str:
    return f"format {version} was made by a newer release. Upgrade mistroll to read it."


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        # Most sheets cannot contain a tag, an anchor or lost text, so those checks can be skipped.
        self._may_have_tags = "!" in text
        self._may_lose_text = "&" in text or "“" in text or re.search(r"[#,]\d", text)
        self._sheet = _HEADER  # the shape of the whole sheet
        self.problems: list[Problem] = []
        self.nodes: dict[Entry, Node] = {}
        self.left_alone: set[Entry] = set()

    def model(self, root: Node, role: str) -> type[Sheet]:
        header = known_pairs(root, _HEADER)

        def stated(key: str, shape: Shape) -> Any:
            return self._value(header[key][1], shape, (key,)) if key in header else shape.default

        if (version := stated("format", _HEADER.fields["format"])) > FORMAT:
            raise SheetError(header["format"][0].line, _too_new(version))
        kinds = kinds_of(stated("system", _HEADER.fields["system"]))
        if kind := stated("kind", shapes.Choice(of=tuple(kinds))):
            return kinds[kind]
        for model in kinds.values():
            if model.telltale_keys and has_any_key(root, model.shape, model.telltale_keys):
                return model
        return kinds.get(role) or next(iter(kinds.values()))

    def read(self, node: Node, shape: Shape, entry: Entry) -> Any:
        self.nodes[entry], known = node, len(self.problems)
        try:
            value = self._value(node, shape, entry)
        except SheetError as error:
            self.problems.append(Problem(error.line, str(error)))
            value = shape.blank()
        if entry == (SECRETS,):
            self.problems[known:] = [e._replace(message=_IN_SECRET) for e in self.problems[known:]]
        fault = shape.is_new and next((each for each in self.problems[known:] if each.fatal), None)
        if not fault:
            return value
        warning = (
            f"'{entry[-1]}' is left alone and not used: {fault.message} If it is yours, rename it."
        )
        self.problems[known:] = [Problem(fault.line, warning, fatal=False)]
        self.left_alone.add(entry)
        return shape.blank()

    def _value(self, node: Node, shape: Shape, entry: Entry) -> Any:
        if self._may_have_tags:
            _refuse_tags(node)
        if self._may_lose_text and isinstance(shape, _HOLDS_TEXT):
            self._check_for_lost_text(node)
        if node.kind == "scalar" and node.empty and (node.blank or entry[-1:] != ("name",)):
            return shape.blank()
        if isinstance(shape, shapes.Names):
            return self._names(node, shape, entry)
        if isinstance(shape, Record):
            return self._record(node, shape, entry)
        if isinstance(shape, Records):
            if isinstance(shape, Tracks):
                return self._tracks(node, shape, entry)
            return self._records(node, shape, entry)
        if isinstance(shape, shapes.Prose):
            return _prose(braced(node))
        if node.kind != "scalar":
            raise SheetError(
                node.line, f"'{entry[-1]}' takes one value. If it is text, use quotes."
            )
        text = tidy(node.value)
        return signed(text, shape) or scalar(text, shape, _describe_entry(entry), node.line)

    def _names(self, node: Node, shape: shapes.Names, entry: Entry) -> list[str]:
        if shape.is_new and node.kind == "scalar" and fold(node.value) in ("true", "false"):
            raise SheetError(node.line, f"'{entry[-1]}' lists names, and is not true or false.")
        names = []
        for slot in slots(node, shape):
            self.nodes[*entry, slot.name] = slot.label
            if slot.body or shape.sentences:
                self._check_member(slot, entry)
            if advice := advice_on_tag(slot.name, slot.label, shape):
                self._warn(slot.label, advice)
            names.append(_bundle(slot.name, slot.body) if slot.body else slot.name)
        if node.kind == "scalar" and names[1:] and re.search(_A_SENTENCE, node.value[-200:]):
            self._warn(node, f"this is read as {len(names)} names. Prose belongs in 'notes'.")
        return names

    def _record(self, node: Node, record: Record, entry: Entry) -> Data:
        data = record.blank()
        self._sheet = self._sheet if entry else record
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
        return data

    def _check_for_lost_text(self, node: Node) -> None:
        for each, message in lost_text(self._text, node):
            self._warn(each, message)

    def _check_strays(self, node: Node, record: shapes.Record) -> None:
        for stray, advice in strays(node, record, self._sheet):
            self._warn(stray, f"'{stray.value}' is ignored. {advice}")

    def _check_member(self, slot: Slot, entry: Entry) -> None:
        if slot.body and slot.body.kind == "map":
            self._check_strays(slot.body, DESCRIBED)
        elif (
            entry[-1] == "consequences"
            and slot.label.plain
            and re.fullmatch(r"\S+-[1-6]", slot.name)
        ):
            self._warn(
                slot.label,
                f"'{slot.name}' is only text here. For a status, write '{{{slot.name}}}'.",
            )

    def _warn(self, node: Node, message: str) -> None:
        self.problems.append(Problem(node.line, message, fatal=False))

    def _records(self, node: Node, shape: Records, entry: Entry) -> list[Data]:
        records = []
        seen = dict[str, Slot]()
        for slot in slots(node, shape):
            line = slot.label.line
            known = len(self.problems)
            record = self._slot(slot, shape, entry)
            name = record["name"]
            self.nodes[*entry, name] = slot.label
            missing = [key for key in shape.record.required_keys if record[key] in (None, "")]
            if missing and not any(problem.fatal for problem in self.problems[known:]):
                message = f"'{name}' in '{entry[-1]}' has no {missing[0]}. Add '{missing[0]}: ...'."
                self.problems.append(Problem(line, message))
            if seen.setdefault(fold(name), slot) is not slot and not shape.repeats:
                message = f"duplicate '{name}' in '{entry[-1]}'. Give each a name of its own."
                self.problems.append(Problem(line, message))
            records.append(record)
        return records

    def _slot(self, slot: Slot, shape: Records, entry: Entry) -> Data:
        name = slot.name
        body = slot.body
        if body is None and shape.is_new:
            raise SheetError(
                slot.label.line, f"each of these starts with 'name:', as '{name}' does not."
            )
        if body is None and len(bare := shape.bare(name)) > 1:
            return shape.record.blank() | bare
        if body and shape.tiered and "=" in name:
            self._warn(
                slot.label, f"'{name}' is taken as a name. Write 'harm: {{tier: 4, by: [cut]}}'."
            )
        own = known_pairs(body, shape.record).get("name") if body else None
        if own and own[1].kind == "scalar" and fold(own[1].value) != fold(name):
            self._warn(own[0], f"'{own[0].value}' is ignored: this one is called '{name}'.")
        if body is None and shape.tiered:
            if split_tier(name)[1] is None and (slot.holder.kind != "map" or "=" in name):
                self._warn(
                    slot.label,
                    f"'{name}' has no tier from 1 to 6, so it is immune. "
                    "Write 'harm: 3' or 'harm: immune'.",
                )
            if name.isdigit():
                raise SheetError(
                    slot.label.line, f"'{entry[-1]}' takes names with tiers: 'harm: 4'."
                )
            name, tier = split_tier(name)
            if tier is not None:
                body = Node("scalar", slot.label.line, 0, 0, str(tier))
        elif body and body.kind == "map" and shape.tiered:
            stated = known_pairs(body, shape.record)
            if "tier" not in stated and "immune" not in stated:
                self._warn(
                    body, f"'{name}' has no tier, so it is immune. Add 'tier: 3' or 'tier: immune'."
                )
        record: Data = (
            self.read(body, shape.record, (*entry, name)) if body else shape.record.blank()
        )
        return record | {"name": name}

    def _tracks(self, node: Node, shape: Tracks, entry: Entry) -> list[Data]:
        tracks: dict[str, Data] = {}
        for slot in slots(node, shape):
            try:
                sign, name, tiers = marks_in(slot, shape)
            except SheetError as error:
                self.problems.append(Problem(error.line, str(error)))
                continue
            if not tiers:
                continue
            track = tracks.setdefault(fold(name), {"name": name, "sign": sign, "marks": []})
            if sign and track["sign"] not in ("", sign):
                message = f"'{name}' is marked both + and -. Keep one sign."
                self.problems.append(Problem(slot.label.line, message))
            track.update(sign=track["sign"] or sign, marks=shapes.stack(track["marks"], *tiers))
            self.nodes.setdefault((*entry, name), slot.label)
        return list(tracks.values())


def _refuse_tags(node: Node) -> None:
    nodes = (node, *node.children) if node.kind == "list" else (node,)
    for each in nodes:
        if each.tag and not re.fullmatch(_HARMLESS_TAGS, each.tag):
            raise SheetError(each.line, f"'{each.tag}' is a YAML tag. If it is text, use quotes.")


def _bundle(name: str, body: Node) -> shapes.Bundle:
    bundle = shapes.Bundle(name)
    if body.kind == "list":
        bundle.parts = tuple(part.name for part in slots(body, shapes.Names()))
    elif description := known_pairs(body, DESCRIBED).get("description"):
        bundle.description = _prose(description[1])
    return bundle


def _describe_entry(entry: Entry) -> str:
    return f"the {entry[-1]} of '{entry[-2]}'" if len(entry) > 1 else f"'{entry[-1]}'"


def _prose(node: Node) -> str:
    if node.kind == "map":
        return "\n".join(f"{_prose(key)}: {_prose(value)}" for key, value in node.pairs)
    if node.kind == "list":
        return "\n".join(filter(None, map(_prose, node.children)))
    return node.value.strip()
