"""Collection of the texts and numbers that an importer did not take, so that none is lost."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mistroll.games.mist.importers.common.foreign import ActorReading, Foreign

LONGEST_LABEL = 60

# The keys to ignore, such as `_id`, `actorId` or `img`, as listed in docs/importing.md.
_IGNORED_KEYS = re.compile(
    r"_?id|\w*[a-z](Ids?|Uuid|UUID)|uuid|_key|_stats|core|exportSource|\$schema"
    r"|img|src|icon|mightIcon|showIcon|tint|color|customBackground|customFontColor|prototypeToken"
    r"|ownership|permission|folders?|sort|cardLayout|tabCategory"
)
# This is found in keys such as `gmNotes`, `privateText` or `journal`.
_SECRET_KEY = re.compile(r"(?i)secret|hidden|private|^gm|^journal$")
# This matches where two words meet in `on_max` or `onMax`.
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_WRAPPERS = ("system", "flags", "items", "effects")


class Leftover(NamedTuple):
    what: str
    whose: str
    text: str
    secret: bool


class _Place(NamedTuple):
    kind: str = ""  # the type of an item that no importer knows
    owner: str = ""
    keys: tuple[str, ...] = ()
    secret: bool = False


def leftovers(actor: Foreign) -> Iterator[Leftover]:
    return _walk_members(actor, _Place())


def _walk_members(holder: Foreign, place: _Place) -> Iterator[Leftover]:
    for key, node in holder.members():
        if node.taken or not node.raw() or _IGNORED_KEYS.fullmatch(str(key)):
            continue
        if isinstance(key, str) and key not in _WRAPPERS:
            label = Foreign(key, ActorReading()).label("")
            is_secret = place.secret or bool(_SECRET_KEY.search(key))
            inner = place._replace(keys=(*place.keys[-2:], label), secret=is_secret)
            yield from _walk_value(node, inner)
        else:
            yield from _walk_value(node, place)


def _walk_value(node: Foreign, place: _Place) -> Iterator[Leftover]:
    value = node.raw()
    if not place.secret and node.hidden:
        place = place._replace(secret=True)
    if isinstance(value, dict):
        yield from _walk_mapping(node, place)
    elif isinstance(value, list) and all(isinstance(each, bool) for each in value):
        boxes = [str(box) for box, is_ticked in enumerate(value, 1) if is_ticked]
        yield from _leftover(place, ", ".join(boxes))
    elif isinstance(value, list):
        yield from _walk_members(node, place)
    else:
        yield from _leftover(place, node.text())


def _walk_mapping(node: Foreign, place: _Place) -> Iterator[Leftover]:
    """Yield the leftovers of a mapping, labelled with the mapping's name and type."""
    key = "name" if node.label() else "label"
    name = node.label(key)
    if not name:
        yield from _walk_members(node, place)
        return
    kind = place.kind
    if not node.at(key).taken:
        is_typed = not node.at("type").taken and 0 < len(node.label("type")) <= LONGEST_LABEL
        if is_typed:
            kind = node.name("type")
        elif not kind and place.keys:
            kind = place.keys[-1]
        yield Leftover(_key_as_heading(kind or key), place.owner, node.name(key), place.secret)
    inner = _Place(kind=kind, owner=name[:LONGEST_LABEL], secret=place.secret)
    yield from _walk_members(node, inner)


def _leftover(place: _Place, text: str) -> Iterator[Leftover]:
    """Yield the text, if any, under the heading of its item's type or else of its own key."""
    if not text:
        return
    keys = list(place.keys)
    if place.kind:
        heading = place.kind
    elif keys:
        heading = keys.pop()
    else:
        heading = "other"
    labels = [place.owner, *(key[:LONGEST_LABEL] for key in keys)]
    whose = ", ".join(label for label in labels if label)
    yield Leftover(_key_as_heading(heading), whose, text, place.secret)


def _key_as_heading(key: str) -> str:
    return _BETWEEN_WORDS.sub(" ", key[:LONGEST_LABEL]).strip().capitalize()
