"""The changes that each kind of Effect makes to a sheet."""

from collections.abc import Sequence
from typing import NamedTuple, NotRequired, TypedDict, TypeVar, cast

from mistroll.errors import Doubt, FollowUp, Refusal
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.house import HERO_LIMIT, are_kin
from mistroll.games.mist.sheets.kinds import Hero, Scene
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag, limit_for
from mistroll.games.mist.sheets.statuses import Limit, LimitTrack, built_in, sign_for
from mistroll.model.annotations import Later
from mistroll.model.draft import Draft, playable
from mistroll.model.results import Played, Result
from mistroll.model.shapes import lower, stack
from mistroll.model.sheet import Entry
from mistroll.names import WHOLE_WORDS, closeness, fold, near_misses, split_tier, words
from mistroll.quoting import posix_word

F = TypeVar("F")


# What a new tag is called, by the key of the list that gets it.
_TAG_KINDS = {
    "story": "story tag",
    "single_use": "single-use tag",
    "backpack": "backpack tag",
    "tags": "power tag",
    "weaknesses": "weakness",
}


class Effect(TypedDict):
    """An Effect. A status has `tier`; `spend` adds `cost`, and `suffer` adds `lessened`."""

    effect: str
    name: str
    on: str | None
    tier: NotRequired[int]
    cost: NotRequired[int]
    lessened: NotRequired[int]


class NamedLimit(LimitTrack):
    sheet: str
    name: str
    features: Later[list[str]]  # the text of each of the sheet's features that mentions the limit


class Fallen(TypedDict):
    name: str
    beyond_limit: bool


class Applied(Played):
    """The applied Effects, the limits that they changed, and the sheets that they overcame."""

    effects: Later[list[Effect]]
    limits: Later[list[NamedLimit]]
    overcome: Later[list[Fallen]]


class SpendResult(Applied):
    spent: int
    power_left: int


class MarkResult(Applied):
    sheets: list[str]


class Addition(NamedTuple):
    """A new tag or status, the sheet that gets it, and whether it is good for that sheet."""

    sheet: MistSheet
    name: str
    good: bool
    signed: bool = False


class Ledger:
    """Applies Effects to a draft, and records them for the report."""

    def __init__(self, draft: Draft, limit: str | None = None, in_scene: bool = False) -> None:
        self.draft = draft
        self._in_scene = in_scene
        self.entries: list[Effect] = []
        self.notes: list[str] = []
        self.follow_ups: list[FollowUp] = []
        self.doubts: list[Doubt] = []
        self._limit = limit
        self._limit_used = False
        self._affected: dict[str, MistSheet] = {}

    def record(self, effect: str, name: str, sheet: MistSheet | None, **more: int) -> None:
        entry = {"effect": effect, "name": name, "on": sheet and sheet.name, **more}
        self.entries.append(cast(Effect, entry))

    def give_status(self, addition: Addition, tier: int) -> None:
        sheet = playable(self.draft.now(addition.sheet))
        self._limit_used |= bool(sheet.limits)
        if not tier:
            return
        if self._limit is not None and sheet.limits:
            self.link(sheet, addition.name, self._limit)
            sheet = self.draft.now(sheet)
        fed = [limit for limit in sheet.limits if limit.is_fed_by(addition.name)]
        for limit in fed:
            if limit.most is None:
                raise Refusal(
                    f"{sheet.name} is immune to '{addition.name}' (limit '{limit.name}'). "
                    "Try another status."
                )
        held = sheet.status(addition.name)
        marks = stack(held.marks if held else [], tier)
        if held and marks == held.marks:
            self.notes.append(f"{sheet.name}'s {held.name} has no empty box from tier {tier} up.")
        name = held.name if held else addition.name
        edits.set_marks(self.draft, sheet, name, _sign_to_write(sheet, addition, held), marks)
        self._affected[sheet.id] = sheet
        if addition.good:
            return
        if not fed:
            self._link_or_advise(sheet, addition.name)
        if isinstance(sheet, Hero):
            self._note_house_limit(sheet, marks[-1])
            if not held:
                self._offer_merge(sheet, addition.name)

    def merge(self, status: Status, into: Status) -> None:
        if status.name == into.name or status.good != into.good:
            raise Refusal(
                f"'{status.name}' cannot go into '{into.name}'. "
                "Name two statuses that are both good or both bad."
            )
        self.reduce(status, status.tier)
        marks = stack(into.marks, *status.marks)
        edits.set_marks(self.draft, into.sheet, into.name, into.sign, marks)

    def reduce(self, status: Status, tiers: int) -> None:
        marks = lower(status.marks, tiers)
        edits.set_marks(self.draft, playable(status.sheet), status.name, status.sign, marks)
        self._affected[status.sheet.id] = status.sheet

    def held_tag(self, addition: Addition, key: Entry) -> Tag | None:
        """Return the sheet's tag that the addition would duplicate, if there is one.

        A single-use tag can be held twice, and a power tag can also be a weakness.
        """
        for tag in self.draft.now(addition.sheet).every_tag:
            if fold(tag.name) != fold(addition.name):
                continue
            if tag.good in (addition.good, None) and not tag.key == key == ("single_use",):
                return tag
            if tag.good != addition.good and tag.kind != "weakness" and key[-1] != "weaknesses":
                side = "helpful" if tag.good else "hindering"
                raise Refusal(
                    f"{tag.sheet.name} has '{tag.name}' as a {side} tag. "
                    "Pick another name, or use --scratch."
                )
        return None

    def give_tag(self, addition: Addition, key: Entry) -> None:
        sheet = playable(self.draft.now(addition.sheet))
        if self.held_tag(addition, key):
            self.notes.append(f"{sheet.name} has '{addition.name}' already.")
            return
        name, tier = split_tier(addition.name)
        if tier and sheet.rules.is_status(name):
            self.notes.append(f"'{addition.name}' is a tag here. For a status, use --status.")
        kind = _TAG_KINDS[key[-1]]
        sign = ""
        if not addition.good and key[-1] != "weaknesses":
            kind = f"hindering {kind}"
            sign = "-"
        text = f"{addition.name}: new {kind}"
        if isinstance(sheet, Scene) and key == ("story",):
            key = ("tags",)
            sign = sign_for(addition.good)
        self.draft.add_name(sheet, key, sign + addition.name, text)
        if key[-1] != "weaknesses" and fold(addition.name) in sheet.scratched:
            edits.recover(self.draft, sheet, addition.name)

    def scratch(self, tag: Tag) -> None:
        playable(tag.sheet)
        edits.scratch(self.draft, tag)

    def recover(self, tag: Tag) -> None:
        edits.recover(self.draft, playable(tag.sheet), tag.name)

    def link(self, sheet: MistSheet, status: str, limit_name: str) -> None:
        limits = playable(self.draft.now(sheet)).limits
        limit = sheet.pick(limit_name, limits, "limit", lambda each: each.name)
        if not limit.is_fed_by(status):
            text = f"{status} now feeds {limit.name}"
            self.draft.add_name(sheet, ("limits", limit.name, "by"), status, text)
            self._affected[sheet.id] = sheet

    def result(self, facts: F, state: MistState, follow_ups: Sequence[FollowUp] = ()) -> Result[F]:
        for sheet in self._affected.values():
            if self._in_scene and self.draft.now(sheet).overcome:
                state.set_threat(sheet.id, None)
        return Result(
            facts,
            changes=self.draft.changes,
            state=state.changes,
            notes=self.notes,
            follow_ups=[*self.follow_ups, *follow_ups],
            doubts=self.doubts,
        )

    def applied(self, description: str | None = None, hero: str | None = None) -> Applied:
        """Return a summary of the Effects, the limits that changed and who was overcome."""
        if self._limit is not None and not self._limit_used:
            raise Refusal(
                "--limit links a --status to a challenge's limit, and none was given to one."
            )
        limits: list[NamedLimit] = []
        overcome = []
        for sheet in self._affected.values():
            was = self.draft.original(sheet)
            now = self.draft.now(sheet)
            limits += _changed_limits(was, now)
            if _newly_overcome(was, now):
                overcome.append(_fallen(now))
        return {
            "action": description,
            "hero": hero,
            "effects": self.entries,
            "limits": limits,
            "overcome": overcome,
        }

    def _note_house_limit(self, hero: Hero, tier: int) -> None:
        """Mention the house rule if it decides whether this tier overcomes the hero."""
        if hero.data["limit"]:
            return
        lowest, highest = sorted((hero.limit, HERO_LIMIT))
        if lowest <= tier < highest:
            self.notes.append(f"House rule: a hero's limit is {hero.limit}.")

    def _link_or_advise(self, sheet: MistSheet, status: str) -> None:
        """Link an unlinked status to a fitting limit, or outside a scene suggest the link."""
        limit = limit_for(status, sheet)
        pressable = [each.name for each in sheet.limits if each.can_overcome]
        names = ", ".join(pressable)
        if limit and limit.most and self._in_scene:
            self.link(sheet, status, limit.name)
        elif limit and limit.most:
            self.notes.append(f"'{status}' feeds none of {sheet.name}'s limits. It can be linked.")
            self.follow_ups.append(FollowUp("mark", sheet.handle, link=f"{status}={limit.name}"))
        elif names:
            target = "LIMIT" if len(pressable) > 1 else names
            line = f"mistroll mark {sheet.handle} --link {posix_word(f'{status}={target}')}"
            advice = f" To make it count: {line}"
            if not sheet.rules.is_status(status):
                close = near_misses(status, built_in(), 0.85)
                if close:
                    advice = f" If you meant '{close[0]}', undo this.{advice}"
            self.notes.append(f"'{status}' feeds none of {sheet.name}'s limits ({names}).{advice}")

    def _offer_merge(self, hero: Hero, status: str) -> None:
        for other in hero.statuses:
            if other.good is False and are_kin(status, other.name, hero.rules):
                note = f"'{status}' is much like '{other.name}'. They can share a track."
                self.notes.append(note)
                merging = FollowUp("mark", hero.handle, merge=f"{status}={other.name}")
                self.follow_ups.append(merging)
                return


def _sign_to_write(sheet: MistSheet, addition: Addition, held: Status | None) -> str:
    """Return the status's sign, which is left out if the name alone shows the right side."""
    if held and held.good == addition.good:
        return held.sign
    if addition.signed or sheet.rules.side_of("", addition.name) != addition.good:
        return sign_for(addition.good)
    return ""


def _changed_limits(was: MistSheet, now: MistSheet) -> list[NamedLimit]:
    return [
        {
            "sheet": now.name,
            "name": limit.name,
            **limit.summary(),
            "features": _features_about(now, limit),
        }
        for old, limit in zip(was.limits, now.limits, strict=True)
        if old.marks != limit.marks
    ]


def _newly_overcome(was: MistSheet, now: MistSheet) -> bool:
    """Return whether the sheet was just overcome, or is an overcome hero who got worse."""
    worsened = isinstance(was, Hero) and isinstance(now, Hero) and now.worst > was.worst
    return now.overcome and (worsened or not was.overcome)


def _fallen(sheet: MistSheet) -> Fallen:
    beyond_limit = isinstance(sheet, Hero) and sheet.worst > sheet.limit
    return {"name": sheet.name, "beyond_limit": beyond_limit}


def _features_about(sheet: MistSheet, limit: Limit) -> list[str]:
    """Return the text of each of the sheet's features that mentions a word for the limit."""
    texts = []
    for feature in sheet.data.get("features", ()):
        text = ": ".join(part for part in (feature["name"], feature["description"]) if part)
        names_a_status = any(map(limit.is_fed_by, words(text)))
        if names_a_status or any(closeness(word, text) >= WHOLE_WORDS for word in limit.words):
            texts.append(text)
    return texts
