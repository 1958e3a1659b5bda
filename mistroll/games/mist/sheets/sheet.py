"""The base class of the sheets of Legend in the Mist, with their tags, statuses and limits."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from mistroll.caching import cached_property
from mistroll.errors import FollowUp
from mistroll.games.mist.sheets import keys
from mistroll.games.mist.sheets.cues import concerns_about
from mistroll.games.mist.sheets.house import HouseRules, _all_families
from mistroll.games.mist.sheets.keys import MEMBERS
from mistroll.games.mist.sheets.markup import MARKUP, Marked, Threat, marked_in, read_mark
from mistroll.games.mist.sheets.statuses import Limit, statuses_for
from mistroll.model.hiding import HIDDEN
from mistroll.model.shapes import Bundle, Data, stack
from mistroll.model.sheet import Concern, Entry, Redirection, Sheet
from mistroll.names import fold, slug, split_marker, split_sign, split_tier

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
        return self.written.description or None if isinstance(self.written, Bundle) else None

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


class Status(NamedTuple):
    sheet: "MistSheet"
    name: str
    sign: str
    marks: list[int]
    good: bool | None

    @property
    def tier(self) -> int:
        return self.marks[-1]


def bonds(relationships: list[Data]) -> list[tuple[str, str, str]]:
    """Return (companion, tag, unique name) triples. Names must differ for `scratched` to work."""
    pairs = [
        (bond["name"], tag) for bond in relationships for tag in bond["tags"] or [bond["name"]]
    ]
    uses = Counter(fold(tag) for _, tag in pairs)
    return [
        (other, tag, tag if uses[fold(tag)] == 1 else f"{tag} ({other})") for other, tag in pairs
    ]


class MistSheet(Sheet):
    system = "mist"
    power_kind = "power"
    # Whether a status is good when neither its sign nor a list of statuses says.
    presumed_good: bool | None = None
    # Besides notes and secrets, the keys that players do not see.
    kept_back: tuple[str, ...] = ()

    @cached_property
    def rules(self) -> HouseRules:
        return HouseRules.of(self.origin.settings)

    @cached_property
    def scratched(self) -> set[str]:
        return set(map(fold, self.data["scratched"]))

    @cached_property
    def every_tag(self) -> list[Tag]:
        return list(self._tags())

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
        return fold(name) not in unseen and not (
            kind == "weakness" and "weaknesses" in self.kept_back
        )

    @cached_property
    def _every_status(self) -> list[Status]:
        statuses = []
        for track in self.data["statuses"]:
            side = self.rules.side_of(track["sign"], track["name"])
            good = self.presumed_good if side is None else side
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
            limit = Limit(each["name"], most, each["by"], each["progress"], each["on_max"], [])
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

    def theme_named(self, typed: str) -> str:
        return self.pick(typed, self.offers("themes"), "theme")

    def state(self) -> str:
        statuses = ", ".join(f"{status.name}-{status.tier}" for status in self.statuses)
        return "overcome" if self.overcome else statuses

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
        hidden = {
            key: self.shape.fields[key].blank() for key in ("notes", "secrets", *self.kept_back)
        }
        return self.changed_in((), hidden).summary() | {"overcome": self.overcome}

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
        general = self.data.get("consequences", ())
        yield from concerns_about(self.name, self.threats, general, self.rules)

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
            yield from (((key, name), name) for name in self.data.get(key, ()))

    def summoned(self) -> list[str]:
        return [e.name for text in self.consequences for e in marked_in(text) if e.verb == "add"]

    def redirected(self, to: Redirection, warn: Callable[[str], None]) -> Edits:
        yield from of_members(self, to)
        yield from of_arrivals(self, to, warn)
        before = self.data["relationships"]
        after = [e | {"name": to.name or ""} if fold(e["name"]) in to.names else e for e in before]
        # A relationship's tag can have the companion's name in it.
        for (_, _, was), (other, _, now) in zip(bonds(before), bonds(after), strict=True):
            if fold(was) in self.scratched and (fold(was) != fold(now) or not other):
                yield ("scratched", was), [now] if other else None
        for name in (each["name"] for each in before if fold(each["name"]) in to.names):
            entry = ("relationships", name)
            yield ((*entry, "name"), to.name) if to.name else (entry, None)

    def offers(self, what: str) -> list[str]:
        wanted = {
            "tags": lambda tag: not tag.scratched,
            "burnable": lambda tag: tag.good and not (tag.scratched or tag.used_once),
            "scratchable": lambda tag: not tag.scratched and tag.kind != "weakness",
            "weaknesses": lambda tag: tag.kind == "weakness",
            "removable": lambda tag: tag.key,
        }.get(what)
        return [tag.name for tag in filter(wanted, self.tags)] if wanted else super().offers(what)

    def _tags(self) -> Iterator[Tag]:
        for theme in self.data["themes"]:
            title = theme["name"]
            yield Tag(self, title, self.power_kind, True, (), title, title)
            yield from self._powers_and_weaknesses(theme, ("themes", title), title)
        yield from self._powers_and_weaknesses(self.data, (), None)
        for theme in self.data["story_themes"]:
            title = theme["name"]
            tags = [Tag(self, title, self.power_kind, True, ("story_themes",), title)]
            tags += self._powers_and_weaknesses(theme, ("story_themes", title), None)
            yield from (tag._replace(story_theme=title) for tag in tags)
        for name in self.data["backpack"]:
            yield from self._backpack_tags(name)
        for key in ("story", "single_use"):
            for written in self.data[key]:
                sign, name = split_sign(written)
                yield Tag(
                    self, name or written, key.replace("_", "-"), sign != "-", (key,), written
                )
        for other, written, name in bonds(self.data["relationships"]):
            yield Tag(self, name, "relationship", True, ("relationships", other, "tags"), written)

    def _backpack_tags(self, item: str) -> Iterator[Tag]:
        """Yield a backpack item's tags. An item with tags of its own is a story theme."""
        title = item if isinstance(item, Bundle) and item.parts else None
        yield Tag(self, item, "backpack", True, ("backpack",), item, None, title)
        for written in title.parts if title else ():
            sign, name = split_sign(written)
            kind = "weakness" if sign == "-" else "backpack"
            yield Tag(self, name or written, kind, sign != "-", (), written, None, title)

    def _powers_and_weaknesses(self, holder: Data, at: Entry, theme: str | None) -> Iterator[Tag]:
        """Yield the holder's power tags and weaknesses. A - makes a power tag a weakness."""
        for key in ("tags", "weaknesses"):
            for written in holder[key]:
                sign, name = split_marker(written)
                good = key == "tags" and sign != "-"
                kind = self.power_kind if good else "weakness"
                yield Tag(self, name, kind, good, (*at, key), written, theme)


def limit_for(status: str, sheet: MistSheet) -> Limit | None:
    """Return the sheet's limit in the same family as the status, even if the limit is immune."""
    kin = (family for family in _all_families(sheet.rules) if family.has(status))
    limits = (each for family in kin for each in sheet.limits if any(map(family.has, each.words)))
    return next(limits, None)


def pressed_by(cues: Sequence[str], sheet: MistSheet) -> str | None:
    """Return a status for the first limit that a cue points to, such as `wounded` for "stab"."""
    for cue in cues:
        fed = next((limit for limit in sheet.limits if limit.is_fed_by(cue)), None)
        limit = fed or limit_for(cue, sheet)
        if limit and limit.can_overcome:
            held = (s.name for s in sheet.statuses if not s.good and limit.is_fed_by(s.name))
            return next(held, None) or statuses_for(limit)[0]
    return None


def of_members(sheet: Sheet, to: Redirection) -> Edits:
    """Yield the edits to a hero's fellowship, and to a scene's members and hidden names."""
    for entry, name in sheet.references():
        if name in to.links and fold(name) != fold(to.link or ""):
            yield entry, [to.link] * len(sheet.at(entry)) if to.link and entry[1:] else to.link
    members = [fold(name) for key in MEMBERS for name in sheet.data.get(key, ())]
    copied = {name for name, number in map(split_tier, members) if number}
    names = to.names | set(map(fold, to.links))
    names |= {split_tier(name)[0] for name in names}
    for name in sheet.data.get("hidden", ()) if to.links and "heroes" in sheet.data else ():
        if fold(name) in names and fold(name) != fold(to.name or ""):
            if fold(name) not in copied:
                yield ("hidden", name), to.name and [to.name]
            elif to.name:  # The old name still hides the numbered copies.
                yield ("hidden", to.name), [to.name]


def of_arrivals(sheet: Sheet, to: Redirection, warn: Callable[[str], None]) -> Edits:
    """Yield the edits to the Consequences that bring the other sheet in."""
    mark = f"{{add/{slug(to.name or '')}}}"
    holders: list[tuple[Entry, Any]] = [(("consequences",), sheet.data.get("consequences", ()))]
    for threat in sheet.data.get("threats", ()):
        holders.append((("threats", threat["name"], "consequences"), threat["consequences"]))
    for holder, text in ((holder, text) for holder, texts in holders for text in texts):
        names = [e.name for e in marked_in(text) if _adds(e, to)]
        # An entry cannot address the second of two Threats with one name.
        if names and to.link and (copies := sheet.at((*holder, text))):
            now = MARKUP.sub(lambda found: mark if _adds(read_mark(found), to) else found[0], text)
            yield (*holder, text), [now] * len(copies)
        elif names:
            warn(f"A Consequence of {sheet.name} still has {{add/{names[0]}}}. Edit that yourself.")


def _adds(mark: Marked, to: Redirection) -> bool:
    return mark.verb == "add" and mark.name in to.links
