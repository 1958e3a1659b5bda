"""The base class of the sheets of Legend in the Mist, with their tags, statuses and limits."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from mistroll.caching import cached_property
from mistroll.errors import FollowUp
from mistroll.games.mist.sheets import keys
from mistroll.games.mist.sheets.house import HouseRules, all_families
from mistroll.games.mist.sheets.markup import MARKUP, Marked, Threat, marked_in, read_mark
from mistroll.games.mist.sheets.statuses import Limit, statuses_for
from mistroll.model.hiding import HIDDEN
from mistroll.model.shapes import TOP_TIER, Bundle, Data, stack
from mistroll.model.sheet import Concern, Entry, Origin, Redirection, Sheet
from mistroll.names import closeness, fold, slug, split_marker, split_sign, split_tier

_TAG_DETAILS = ("name", "kind", "good", "theme", "story_theme", "scratched", "description")

Edits = Iterator[tuple[Entry, Any]]


class Tag(NamedTuple):
    sheet: "MistSheet"
    name: str
    kind: str  # power, weakness, backpack, story, single-use, relationship, fellowship or scene
    good: bool | None  # for its bearer, or on a scene for the heroes; None if each roll decides
    key: Entry  # the path of the list that holds the tag; empty if no command can remove the tag
    written: str  # the text in that list, including any sign
    theme: str | None = None
    story_theme: str | None = None

    @property
    def description(self) -> str | None:
        if isinstance(self.written, Bundle):
            return self.written.description or None
        return None

    @property
    def tier(self) -> int | None:
        """The tier that a roll counts, if the tag is written like a status: `enraged-3`."""
        return self.written.tier if isinstance(self.written, Bundle) else None

    @property
    def is_unclear(self) -> bool:
        """Whether the sheet seems to give the tag a side, in a way that is not followed."""
        return isinstance(self.written, Bundle) and self.written.is_unclear

    @property
    def scratched(self) -> bool:
        return self.kind != "weakness" and fold(self.name) in self.sheet.scratched

    @property
    def temporary(self) -> bool:
        """Whether scratching the tag removes the tag from its sheet."""
        return self.kind in ("story", "single-use")

    @property
    def used_once(self) -> bool:
        return self.kind in ("single-use", "relationship", "fellowship")


# For each list of tags that `offers` can return, the test of whether a tag belongs in it.
_TAGS_OFFERED: dict[str, Callable[[Tag], object]] = {
    "tags": lambda tag: not tag.scratched,
    "burnable": lambda tag: tag.good and not (tag.scratched or tag.used_once),
    "scratchable": lambda tag: not tag.scratched and tag.kind != "weakness",
    "weaknesses": lambda tag: tag.kind == "weakness",
    "removable": lambda tag: tag.key,
}


class Status(NamedTuple):
    sheet: "MistSheet"
    name: str
    sign: str
    marks: list[int]
    good: bool | None

    @property
    def tier(self) -> int:
        return self.marks[-1]

    @property
    def is_unclear(self) -> bool:
        """Whether the sheet seems to give the status a side, in a way that is not followed."""
        return not self.sign and isinstance(self.name, Bundle) and self.name.is_unclear


class MistSheet(Sheet):
    system = "mist"
    power_kind = "power"
    # Whether a status is good when neither its sign nor a list of statuses says.
    presumed_good: bool | None = None
    # Besides notes and secrets, the keys that players do not see.
    kept_back: tuple[str, ...] = ()

    def __init__(self, origin: Origin, data: Data) -> None:
        super().__init__(origin, data)
        if origin.unseen is not None and HIDDEN in data:
            self.handle = public_handle(origin.handle, self.name)

    @cached_property
    def rules(self) -> HouseRules:
        return HouseRules.of(self.origin.settings)

    @cached_property
    def scratched(self) -> set[str]:
        return set(map(fold, self.data["scratched"]))

    @cached_property
    def every_tag(self) -> list[Tag]:
        return [self._with_status_side(tag) if tag.tier else tag for tag in self._all_tags()]

    def _with_status_side(self, tag: Tag) -> Tag:
        """Return a tag such as `wounded-2` with the side of that status, unless it has a sign."""
        sign, unsigned = split_sign(tag.written)
        good = self.rules.side_of(sign, split_tier(unsigned)[0])
        if good is None or tag.kind == "weakness":
            return tag
        return tag._replace(good=good)

    @cached_property
    def tags(self) -> list[Tag]:
        """The tags without duplicates, because two copies of `potion` are invoked as one tag."""
        distinct: dict[tuple[str, bool | None], Tag] = {}
        for tag in self.every_tag:
            distinct.setdefault((fold(tag.name), tag.good), tag)
        return [tag for tag in distinct.values() if self._is_seen(tag.name, tag.kind)]

    @cached_property
    def statuses(self) -> list[Status]:
        return [status for status in self._every_status if self._is_seen(status.name)]

    def _is_seen(self, name: str, kind: str = "") -> bool:
        """Return whether whoever loaded the sheet may name one of its tags or statuses."""
        unseen = self.origin.unseen
        if unseen is None or HIDDEN not in self.data:
            return True
        if kind == "weakness" and "weaknesses" in self.kept_back:
            return False
        return fold(name) not in unseen

    @cached_property
    def _every_status(self) -> list[Status]:
        statuses = []
        for track in self.data["statuses"]:
            good = self.rules.side_of(track["sign"], track["name"])
            if good is None:
                good = self.presumed_good
            statuses.append(Status(self, track["name"], track["sign"], track["marks"], good))
        return statuses

    def status(self, name: str) -> Status | None:
        return self._statuses_by_name.get(fold(name))

    @cached_property
    def _statuses_by_name(self) -> dict[str, Status]:
        return {fold(each.name): each for each in self._every_status}

    @cached_property
    def limits(self) -> list[Limit]:
        limits = []
        for each in self.data.get("limits", ()):
            most = None if each["immune"] else each["tier"]
            limit = Limit(
                name=each["name"],
                most=most,
                by=each["by"],
                progress=each["progress"],
                on_max=each["on_max"],
                marks=[],
            )
            feeding = [status for status in self._every_status if limit.is_fed_by(status.name)]
            marks = stack([], *(mark for status in feeding for mark in status.marks))
            limits.append(limit._replace(marks=marks))
        return limits

    @property
    def threats(self) -> list[Threat]:
        return list(self.data.get("threats", ()))

    @property
    def consequences(self) -> list[str]:
        """The text of every Consequence, of the Threats and then the general ones."""
        of_threats = (text for threat in self.threats for text in threat["consequences"])
        return [*of_threats, *self.data.get("consequences", ())]

    @property
    def overcome(self) -> bool:
        return any(limit.reached and not limit.progress for limit in self.limits)

    def has_clock(self, status: str) -> bool:
        """Return whether the status feeds one of the sheet's progress limits."""
        return any(limit.progress and limit.is_fed_by(status) for limit in self.limits)

    def tier_above(self, status: str, steps: int) -> int:
        """Return the tier that is some steps above that of a clock, or else of a status."""
        tracks: list[Limit | Status | None] = [self.status(status)]
        tracks += [limit for limit in self.limits if limit.progress and limit.is_fed_by(status)]
        return min(TOP_TIER, steps + max((each.tier for each in tracks if each), default=0))

    def theme_named(self, typed: str) -> str:
        return self.pick(typed, self.offers("themes"), "theme")

    def state(self) -> str:
        if self.overcome:
            return "overcome"
        return ", ".join(f"{status.name}-{status.tier}" for status in self.statuses)

    def summary(self) -> Data:
        return super().summary() | {
            "tags": [tag.name for tag in self.every_tag if tag.kind != "weakness"],
            "weaknesses": [tag.name for tag in self.every_tag if tag.kind == "weakness"],
            "tag_details": [
                {key: getattr(tag, key) for key in _TAG_DETAILS} for tag in self.every_tag
            ],
            "statuses": {
                status.name: {"tier": status.tier, "marks": status.marks, "good": status.good}
                for status in self.statuses
            },
            "limits": {limit.name: limit.summary() for limit in self.limits},
            "threats": self.threats,
            "overcome": self.overcome,
        }

    def for_players(self) -> Data:
        hidden_keys = ("notes", "secrets", *self.kept_back)
        blanks = {key: self.shape.fields[key].blank() for key in hidden_keys}
        return self.changed_in((), blanks).summary() | {"overcome": self.overcome}

    def hideable_names(self) -> list[str]:
        if HIDDEN not in self.data:
            return []
        held: list[Tag | Status | Limit] = [*self.every_tag, *self._every_status, *self.limits]
        return [each.name for each in held] + self.offers("mights")

    def hideable_members(self) -> list[str]:
        return [*self.offers("challenges"), *self.offers("allies")]

    def concerns(self) -> Iterator[Concern]:
        for status in self.statuses:
            if status.good is None:
                typed = f"{status.name}-{status.tier}"
                said = f"is '{status.name}' good or bad? Write '+{typed}' or '-{typed}'."
                yield ("statuses", status.name), said
        names = {fold(tag.name) for tag in self.tags if tag.kind != "weakness"}
        for name in self.data["scratched"]:
            if fold(name) not in names:
                said = f"'{name}' is scratched, but is no tag. Check its spelling."
                yield ("scratched", name), said

    def earned(self, entry: Entry, before: Any, after: Any) -> tuple[str, FollowUp] | None:
        if self.template or type(after) is not int or after <= (before or 0):
            return None
        if entry == ("fulfillments",):
            spending = ["fulfillments-=1", "quintessences+=a new quintessence"]
            return "", FollowUp("mark", self.handle, set=spending)
        if entry[2:] == ("improvements",):
            return "", FollowUp("theme improve", self.handle, entry[1], tag="a new tag")
        if entry[2:] == ("milestone",) and after == keys.THEME_TRACK:
            told = f"The Milestone track is full: it is time for '{entry[1]}' to evolve."
            return told, FollowUp("theme evolve", self.handle, entry[1], "a new title")
        if entry[2:] == ("abandon",) and after == keys.THEME_TRACK:
            told = f"The Abandon track is full: it is time for '{entry[1]}' to be replaced."
            arguments = self.handle, entry[1], "a new title"
            return told, FollowUp("theme replace", *arguments, weakness="its weakness")
        return None

    def references(self) -> Iterator[tuple[Entry, str]]:
        if self.data.get("fellowship"):
            yield ("fellowship",), self.data["fellowship"]
        for key in keys.MEMBERS:
            for name in self.data.get(key, ()):
                yield (key, name), name

    def summoned(self) -> list[str]:
        names = []
        for text in self.consequences:
            names += [mark.name for mark in marked_in(text) if mark.verb == "add"]
        return names

    def redirected(self, to: Redirection, warn: Callable[[str], None]) -> Edits:
        yield from _redirect_references(self, to)
        yield from _redirect_hidden_names(self, to)
        yield from _redirect_arrivals(self, to, warn)
        yield from _redirect_relationships(self, to)

    def offers(self, what: str) -> list[str]:
        is_offered = _TAGS_OFFERED.get(what)
        if is_offered is None:
            return super().offers(what)
        return [tag.name for tag in self.tags if is_offered(tag)]

    def _all_tags(self) -> Iterator[Tag]:
        for theme in self.data["themes"]:
            title = theme["name"]
            yield Tag(self, title, self.power_kind, good=True, key=(), written=title, theme=title)
            yield from self._powers_and_weaknesses(theme, at=("themes", title), theme=title)
        yield from self._powers_and_weaknesses(self.data, at=(), theme=None)
        for theme in self.data["story_themes"]:
            yield from self._story_theme_tags(theme)
        for item in self.data["backpack"]:
            yield from self._backpack_tags(item)
        for key, kind in (("story", "story"), ("single_use", "single-use")):
            for written in self.data[key]:
                sign, name = split_sign(written)
                good = sign != "-"
                yield Tag(self, name or written, kind, good, key=(key,), written=written)
        for companion, written, name in bonds(self.data["relationships"]):
            entry = ("relationships", companion, "tags")
            yield Tag(self, name, "relationship", good=True, key=entry, written=written)

    def _story_theme_tags(self, theme: Data) -> list[Tag]:
        title = theme["name"]
        tags = [Tag(self, title, self.power_kind, good=True, key=("story_themes",), written=title)]
        tags += self._powers_and_weaknesses(theme, at=("story_themes", title), theme=None)
        return [tag._replace(story_theme=title) for tag in tags]

    def _backpack_tags(self, item: str) -> Iterator[Tag]:
        """Yield a backpack item's tags. An item with tags of its own is a story theme."""
        title = Tag(self, item, "backpack", good=True, key=("backpack",), written=item)
        if not isinstance(item, Bundle) or not item.parts:
            yield title
            return
        yield title._replace(story_theme=item)
        for written in item.parts:
            sign, name = split_sign(written)
            good = sign != "-"
            kind = "backpack" if good else "weakness"
            yield Tag(self, name or written, kind, good, key=(), written=written, story_theme=item)

    def _powers_and_weaknesses(self, holder: Data, at: Entry, theme: str | None) -> Iterator[Tag]:
        """Yield the holder's power tags and weaknesses. A - makes a power tag a weakness."""
        for key in ("tags", "weaknesses"):
            for written in holder[key]:
                sign, name = split_marker(written)
                good = key == "tags" and sign != "-"
                kind = self.power_kind if good else "weakness"
                yield Tag(self, name, kind, good, (*at, key), written, theme)


def public_handle(handle: str, name: str) -> str:
    """Return the word by which players name a foe, which tells no more than the foe's name."""
    if closeness(split_tier(handle)[0], name):
        return handle
    return slug(name)


def bonds(relationships: list[Data]) -> list[tuple[str, str, str]]:
    """Return (companion, tag, unique name) triples. Names must differ for `scratched` to work."""
    pairs = []
    for bond in relationships:
        companion = bond["name"]
        for tag in bond["tags"] or [companion]:
            pairs.append((companion, tag))
    uses = Counter(fold(tag) for _, tag in pairs)
    triples = []
    for companion, tag in pairs:
        name = tag if uses[fold(tag)] == 1 else f"{tag} ({companion})"
        triples.append((companion, tag, name))
    return triples


def limit_for(status: str, sheet: MistSheet) -> Limit | None:
    """Return the sheet's limit in the same family as the status, even if the limit is immune."""
    for family in all_families(sheet.rules):
        if not family.has(status):
            continue
        for limit in sheet.limits:
            if any(family.has(word) for word in limit.words):
                return limit
    return None


def pressed_by(cues: Sequence[str], sheet: MistSheet) -> str | None:
    """Return a status for the first limit that a cue points to, such as `wounded` for "stab"."""
    for cue in cues:
        fed = next((limit for limit in sheet.limits if limit.is_fed_by(cue)), None)
        limit = fed or limit_for(cue, sheet)
        if limit and limit.can_overcome:
            return _status_to_press(limit, sheet)
    return None


def _status_to_press(limit: Limit, sheet: MistSheet) -> str:
    """Return a bad status of the sheet that feeds the limit, or else the likeliest new one."""
    for status in sheet.statuses:
        if not status.good and limit.is_fed_by(status.name):
            return status.name
    return statuses_for(limit)[0]


def _redirect_references(sheet: Sheet, to: Redirection) -> Edits:
    """Yield the edits to a hero's fellowship and to a scene's members."""
    for entry, name in sheet.references():
        if name not in to.links or fold(name) == fold(to.link or ""):
            continue
        is_in_a_list = len(entry) > 1
        if to.link and is_in_a_list:
            yield entry, [to.link] * len(sheet.at(entry))
        else:
            yield entry, to.link


def _redirect_hidden_names(sheet: Sheet, to: Redirection) -> Edits:
    """Yield the edits to the names that a scene hides."""
    is_scene = "heroes" in sheet.data
    if not (is_scene and to.links):
        return
    members = [fold(name) for key in keys.MEMBERS for name in sheet.data.get(key, ())]
    copied = {name for name, number in map(split_tier, members) if number}
    old_names = to.names | set(map(fold, to.links))
    old_names |= {split_tier(name)[0] for name in old_names}
    for name in sheet.data.get("hidden", ()):
        if fold(name) not in old_names or fold(name) == fold(to.name or ""):
            continue
        if fold(name) in copied:
            if to.name:  # The old name stays, because it still hides the numbered copies.
                yield ("hidden", to.name), [to.name]
        elif to.name:
            yield ("hidden", name), [to.name]
        else:
            yield ("hidden", name), None


def _redirect_arrivals(sheet: Sheet, to: Redirection, warn: Callable[[str], None]) -> Edits:
    """Yield the edits to the Consequences that bring the other sheet in."""

    def is_arrival(mark: Marked) -> bool:
        return mark.verb == "add" and mark.name in to.links

    def redirected(found: re.Match[str]) -> str:
        if is_arrival(read_mark(found)):
            return f"{{add/{slug(to.name or '')}}}"
        return found[0]

    for entry, text in consequence_entries(sheet):
        names = [mark.name for mark in marked_in(text) if is_arrival(mark)]
        if not names:
            continue
        # An entry cannot address the second of two Threats with one name.
        if to.link and (copies := sheet.at(entry)):
            yield entry, [MARKUP.sub(redirected, text)] * len(copies)
        else:
            warn(f"A Consequence of {sheet.name} still has {{add/{names[0]}}}. Edit that yourself.")


def consequence_entries(sheet: Sheet) -> Iterator[tuple[Entry, str]]:
    """Yield the entry and the text of each Consequence, the general ones first."""
    for text in sheet.data.get("consequences", ()):
        yield ("consequences", text), text
    for threat in sheet.data.get("threats", ()):
        for text in threat["consequences"]:
            yield ("threats", threat["name"], "consequences", text), text


def _redirect_relationships(sheet: MistSheet, to: Redirection) -> Edits:
    """Yield the edits to the relationships with the other sheet, and to their scratches."""
    before = sheet.data["relationships"]
    after = []
    companions = []
    for bond in before:
        if fold(bond["name"]) in to.names:
            companions.append(bond["name"])
            after.append(bond | {"name": to.name or ""})
        else:
            after.append(bond)
    # A relationship's tag can have the companion's name in it.
    for (_, _, was), (companion, _, now) in zip(bonds(before), bonds(after), strict=True):
        if fold(was) not in sheet.scratched:
            continue
        if not companion:
            yield ("scratched", was), None
        elif fold(was) != fold(now):
            yield ("scratched", was), [now]
    for companion in companions:
        if to.name:
            yield ("relationships", companion, "name"), to.name
        else:
            yield ("relationships", companion), None
