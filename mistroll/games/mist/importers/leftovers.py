"""Collection of the texts and numbers that an importer did not take, so that none is lost."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mistroll.games.mist.importers.foreign import ActorReading, Foreign

LONGEST_LABEL = 60

# The keys to ignore, as listed in docs/importing.md.
_IGNORED_KEYS = re.compile(
    r"_?id|\w*[a-z](Ids?|Uuid|UUID)|uuid|_key|_stats|core|exportSource|\$schema"
    r"|img|src|icon|mightIcon|showIcon|tint|color|customBackground|customFontColor|prototypeToken"
    r"|ownership|permission|folders?|sort|cardLayout|tabCategory"
)
_SECRET = re.compile(r"(?i)secret|hidden|private|^gm|^journal$")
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
            keys = (*place.keys[-2:], Foreign(key, ActorReading()).label(""))
            yield from _walk_value(node, place._replace(keys=keys), bool(_SECRET.search(key)))
        else:
            yield from _walk_value(node, place, False)


def _walk_value(node: Foreign, place: _Place, secret: bool) -> Iterator[Leftover]:
    value = node.raw()
    place = place._replace(secret=place.secret or secret or node.hidden)
    if isinstance(value, dict):
        yield from _walk_mapping(node, place)
    elif isinstance(value, list) and all(isinstance(each, bool) for each in value):
        yield from _leftover(place, ", ".join(str(box) for box, on in enumerate(value, 1) if on))
    elif isinstance(value, list):
        yield from _walk_members(node, place)
    else:
        yield from _leftover(place, node.text())


def _walk_mapping(node: Foreign, place: _Place) -> Iterator[Leftover]:
    """Yield the leftovers of a mapping, labelled with the mapping's name and type."""
    key = "name" if node.label() else "label"
    if not (name := node.label(key)):
        yield from _walk_members(node, place)
        return
    kind = place.kind
    if not node.at(key).taken:
        is_typed = not node.at("type").taken and 0 < len(node.label("type")) <= LONGEST_LABEL
        kind = node.name("type") if is_typed else kind or "".join(place.keys[-1:])
        yield Leftover(_key_as_heading(kind or key), place.owner, node.name(key), place.secret)
    yield from _walk_members(node, _Place(kind, name[:LONGEST_LABEL], (), place.secret))


def _leftover(place: _Place, text: str) -> Iterator[Leftover]:
    *others, last = place.keys or ("other",)
    keys = [key[:LONGEST_LABEL] for key in (place.keys if place.kind else others)]
    if text:
        whose = ", ".join(filter(None, (place.owner, *keys)))
        yield Leftover(_key_as_heading(place.kind or last), whose, text, place.secret)


def _key_as_heading(key: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key[:LONGEST_LABEL]).strip().capitalize()
