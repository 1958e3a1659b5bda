"""A JSON Schema for sheets, generated from the shapes that the sheet reader uses.

The schema describes the usual spellings. The reader accepts more, so `validate` is authoritative.
Each key's description is in the `keys.txt` beside its sheet's class, which only this module reads.
"""

import inspect
from collections.abc import Mapping
from pathlib import Path

from mistroll.model import shapes
from mistroll.model.shapes import Data, Record, Records, Shape
from mistroll.model.sheet import FORMAT, Entry, Sheet, kinds_by_word

TEXT = {"$ref": "#/$defs/text"}


# A status that ends in its tier: `wounded-2` or `on fire 3`.
_STATUS = r"\D[-–— _:]+[1-6]\s*$"


def json_schema(kinds_by_system: Mapping[str, Mapping[str, type[Sheet]]], usual: str) -> Data:
    """Return the schema of all sheets. `usual` is the system of a sheet that states none."""
    games = []
    definitions = {"text": {"type": ["string", "number", "boolean", "null"]}}
    for system, kinds in kinds_by_system.items():
        sheets = {}
        for kind, model in kinds.items():
            sheets[kind] = _SchemaBuilder(model, definitions).schema(model.shape, ())
        words = kinds_by_word(kinds)
        rules = [{"if": _key_equals("kind", word), "then": sheets[words[word]]} for word in words]
        rules.append({"if": {"not": {"required": ["kind"]}}, "then": _either(*sheets.values())})
        games.append(
            {
                "if": _key_equals("system", system, implied=system == usual),
                "then": {"properties": {"kind": {"enum": list(words)}}, "allOf": rules},
            }
        )
    header = {"system": {"enum": [*kinds_by_system, None]}, "format": {"const": FORMAT}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A mistroll sheet",
        "type": "object",
        "properties": header | {"name": TEXT},
        "allOf": games,
        "$defs": definitions,
    }


def descriptions_beside(model: type[Sheet]) -> dict[str, str]:
    """Read the descriptions of keys, by `PATH`, or by `KIND/PATH` where one kind differs."""
    lines = Path(inspect.getfile(model)).with_name("keys.txt").read_text("utf-8").splitlines()
    return dict(line.split(": ", 1) for line in lines if line and not line.startswith("#"))


class _SchemaBuilder:
    """A builder of one kind of sheet's schema. Equal parts share an entry of `definitions`."""

    def __init__(self, model: type[Sheet], definitions: Data) -> None:
        self._model = model
        self._definitions = definitions
        self._descriptions = descriptions_beside(Sheet) | descriptions_beside(model)

    def schema(self, shape: Shape, at: Entry) -> Data:
        if isinstance(shape, Record):
            fields = {
                key: self._key_schema(field, (*at, key)) for key, field in shape.fields.items()
            }
            record = {"type": ["object", "null"], "properties": fields}
            return self._define(record, at, "keys")
        if isinstance(shape, Records):
            return self._define(self._records_schema(shape, at), at, "list")
        value = _value_schema(shape)
        if "anyOf" in value:
            return self._define(value, at, "value")
        return value

    def _key_schema(self, shape: Shape, at: Entry) -> Data:
        path = ".".join(at)
        text = self._descriptions.get(f"{self._model.kind}/{path}") or self._descriptions.get(path)
        return {"description": text or "", **self.schema(shape, at)}

    def _records_schema(self, shape: Records, at: Entry) -> Data:
        short = shape.record.short or "name"
        brief = self.schema(shape.record.fields[short], (*at, short))
        if isinstance(shape, shapes.Tracks):
            status = {"type": ["string", "null"], "pattern": _STATUS}
            tiers = {"type": "object", "additionalProperties": _either(brief, _list_of(brief))}
            named = {"type": "object", "required": ["name"]}
            return _either(status, _list_of(_either(status, tiers, named)), tiers)
        record = self.schema(shape.record, at)
        body = _either(record, brief) if shape.record.short else record
        keyed = {"type": "object", "additionalProperties": body}
        unnamed = keyed | {"not": {"required": ["name"]}}
        named = record | {"required": ["name"]}
        return _either(TEXT, _list_of(_either(TEXT, named, unnamed)), keyed)

    def _define(self, schema: Data, at: Entry, role: str) -> Data:
        """Return a reference to a schema, and define the schema unless an equal one is defined."""
        name = ".".join((self._model.system, self._model.kind, *at, role))
        for known_name, known in self._definitions.items():
            if known == schema:
                name = known_name
                break
        self._definitions[name] = schema
        return {"$ref": f"#/$defs/{name}"}


def _key_equals(key: str, value: str, implied: bool = False) -> Data:
    required = [] if implied else [key]
    return {"properties": {key: {"const": value}}, "required": required}


def _either(*schemas: Data) -> Data:
    return {"anyOf": list(schemas)}


def _list_of(schema: Data) -> Data:
    return {"type": "array", "items": schema}


def _value_schema(shape: Shape) -> Data:
    if isinstance(shape, shapes.Names):
        described = {"type": "object", "required": ["name"]}
        bundle = {"type": "object", "maxProperties": 1, "additionalProperties": _list_of(TEXT)}
        items: list[Data] = [TEXT, described]
        if shape.bundles:
            items.append(bundle)
        return _either(TEXT, _list_of(_either(*items)))
    if isinstance(shape, shapes.Prose):
        return _either(TEXT, _list_of(TEXT))
    if isinstance(shape, shapes.Number):
        spans = [(shape.low, shape.high)]
        if isinstance(shape, shapes.Adjustable):
            spans.append((-shape.high, -1))
        numbers = [{"type": "integer", "minimum": low, "maximum": high} for low, high in spans]
        words = [word or "-" for word in shape.nothing]
        return _either(*numbers, {"enum": [*words, None]})
    if isinstance(shape, shapes.Choice):
        return {"enum": [*shape.options, None]}
    if isinstance(shape, shapes.YesNo):
        return {"type": ["boolean", "null"]}
    return TEXT
