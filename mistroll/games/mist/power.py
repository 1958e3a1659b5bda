"""Counting Power: from the names that were invoked to what each is worth."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.participants import (
    Mention,
    Participants,
    held_name,
    mention,
    only,
    owners_of,
    sheets_called,
    statuses_of,
    tags_of,
)
from mistroll.games.mist.sheet import Fellowship, MistSheet, Status, Tag
from mistroll.games.mist.statuses import has_tier, side_of, with_tier
from mistroll.model.results import Facts
from mistroll.names import fits, fold, hint, listed, near_misses
from mistroll.quoting import command_line

BURNED = 3
MIGHT = {"favored": 3, "extremely-favored": 6, "imperiled": -3, "extremely-imperiled": -6}


class Invocation(NamedTuple):
    tags: Sequence[str] = ()
    statuses: Sequence[str] = ()
    against: Sequence[str] = ()
    burns: Sequence[str] = ()
    all_statuses: bool = False
    might: str | None = None
    modifier: int = 0


class TagFactor(NamedTuple):
    name: str
    helps: bool
    tag: Tag | None = None  # None when it is part of the scene
    burned: bool = False

    @property
    def value(self) -> int:
        return BURNED if self.burned else 1 if self.helps else -1

    @property
    def identity(self) -> str:
        owner = f"{self.tag.sheet.id}/{self.tag.good}" if self.tag else ""
        return f"{owner}/{fold(self.name)}"

    def facts(self) -> Facts:
        return {
            "name": self.name,
            "kind": "tag",
            "source": self.tag.sheet.name if self.tag else None,
            "value": self.value,
            "tag_kind": self.tag.kind if self.tag else None,
            "burned": self.burned,
        }


class StatusFactor(NamedTuple):
    name: str
    helps: bool
    tier: int
    sheet: MistSheet | None


class Power(NamedTuple):
    tags: list[TagFactor]
    statuses: list[StatusFactor]  # the highest first
    flat: list[Facts]  # Might and the modifier
    left_out: list[Status]
    warnings: tuple[str, ...]

    def highest(self, helps: bool) -> int:
        return max((each.tier for each in self.statuses if each.helps == helps), default=0)

    @property
    def without_statuses(self) -> int:
        return sum(each.value for each in self.tags) + sum(each["value"] for each in self.flat)

    @property
    def total(self) -> int:
        return self.without_statuses + self.highest(True) - self.highest(False)

    def facts(self) -> Facts:
        factors, counted = [each.facts() for each in self.tags], set[bool]()
        for name, helps, tier, sheet in self.statuses:
            value = 0 if helps in counted else tier if helps else -tier
            counted.add(helps)
            source = sheet.name if sheet else None
            factors.append(
                {"name": name, "kind": "status", "tier": tier, "source": source, "value": value}
            )
        left_out = [{"name": s.name, "tier": s.tier, "source": s.sheet.name} for s in self.left_out]
        return {
            "factors": factors + self.flat,
            "power": self.total,
            "left_out": left_out,
            "consequence_shift": -sum(f["value"] for f in self.flat if f["kind"] == "might"),
        }


def count(who: Participants, invoked: Invocation) -> Power:
    finder = _Finder(who)
    against = [finder.opposing(typed) for typed in invoked.against]
    tags = [finder.tag(mention(typed, who.sheets)) for typed in invoked.tags]
    tags += [each for each in against if isinstance(each, TagFactor)]
    statuses = [finder.status(mention(typed, who.sheets)) for typed in invoked.statuses]
    statuses += [each for each in against if isinstance(each, StatusFactor)]

    named = {(each.sheet, fold(each.name)) for each in statuses}
    left_out = [s for s in statuses_of(who.sheets) if (s.sheet, fold(s.name)) not in named]
    if invoked.all_statuses:
        statuses += [finder.status(Mention("", each.name, each.sheet)) for each in left_out]
        left_out = []

    _refuse_repeats(tags)
    tags = finder.with_burn(tags, invoked.burns)
    _refuse_generous_allies(who, tags)
    written = tags_of(who.sheets)
    tags.sort(key=lambda f: (written.index(f.tag) if f.tag else len(written), not f.helps, f.name))
    statuses.sort(key=lambda f: (not f.helps, -f.tier, f.name, f.sheet.id if f.sheet else ""))
    return Power(tags, statuses, _flat(invoked), left_out, tuple(finder.warnings))


def burn_objection(who: Participants, factor: TagFactor) -> str | None:
    tag = factor.tag
    if tag is None:
        return f"it is not on {who.hero.name}'s sheet" if who.hero else _hinders(factor)
    if not who.is_hero(tag.sheet):
        return f"it is {tag.sheet.name}'s, and a hero burns only their own tags"
    if tag.kind == "weakness":
        return "it is a weakness"
    return f"it is a {tag.kind} tag" if tag.used_once else _hinders(factor)


def _hinders(factor: TagFactor) -> str | None:
    return None if factor.helps else "it hinders this roll"


def _flat(invoked: Invocation) -> list[Facts]:
    parts = [
        (invoked.might or "", "might", MIGHT.get(invoked.might or "", 0)),
        ("modifier", "modifier", invoked.modifier),
    ]
    return [{"name": n, "kind": kind, "source": None, "value": v} for n, kind, v in parts if v]


def _refuse_repeats(tags: list[TagFactor]) -> None:
    uses = Counter(each.identity for each in tags)
    for each in tags:
        if uses[each.identity] > 1:
            raise Refusal(f"'{each.name}' is invoked twice, and a tag counts once. Drop one.")


def _refuse_generous_allies(who: Participants, tags: list[TagFactor]) -> None:
    for ally in who.allies:
        lent = [each.name for each in tags if each.helps and each.tag and each.tag.sheet is ally]
        if len(lent) > 1 and not isinstance(ally, Fellowship):
            raise Refusal(
                f"An ally lends one helpful tag, and {ally.name} has {listed(lent)}. Pick one."
            )


class _Finder:
    def __init__(self, who: Participants) -> None:
        self.who = who
        self.warnings: list[str] = []

    def opposing(self, typed: str) -> TagFactor | StatusFactor:
        said = mention(typed, self.who.sheets)
        if said.sign == "+":
            raise UsageError(f"--against always hinders, so '{typed}' cannot have a +. Use --tag.")
        said, scope = said._replace(sign="-"), said.scope(self.who.sheets)
        held: list[Tag | Status] = [*tags_of(scope), *statuses_of(scope)]
        found = fits(said.name, held, held_name)
        statuses = [each for each in found if isinstance(each, Status)]
        if statuses and len(statuses) < len(found):
            only(said.name, found)
        is_tag = any(fold(each.name) == fold(said.name) for each in found)
        if statuses or (has_tier(said.name) and not is_tag):
            return self.status(said)
        if not found and side_of("", said.name) is not None:
            self.warnings.append(
                f"'{said.name}' counts as a tag. A status needs a tier: {said.name}-2."
            )
        return self.tag(said)

    def tag(self, said: Mention) -> TagFactor:
        scope = said.scope(self.who.sheets)
        found = fits(said.name, tags_of(scope), held_name)
        if not found:
            return self._scene_tag(said, scope)
        if said.sign and len({(each.sheet.id, fold(each.name)) for each in found}) == 1:
            found = [each for each in found if self._helps(each) == (said.sign == "+")] or found
        tag = only(said.name, found)
        if tag.scratched:
            recover = command_line("mark", tag.sheet.handle, "--recover", tag.name)
            raise Refusal(
                f"'{tag.name}' is scratched. Leave it out, or bring it back:\n  {recover}"
            )
        return TagFactor(tag.name, said.sign == "+" if said.sign else self._helps(tag), tag)

    def with_burn(self, tags: list[TagFactor], burns: Sequence[str]) -> list[TagFactor]:
        if not burns:
            return tags
        if len(burns) > 1:
            raise Refusal(f"A roll can burn only one tag, not {listed(burns)}. Pick one.")
        said, hero = mention(burns[0], self.who.sheets), self.who.hero
        found = fits(said.name, tags_of(said.scope(self.who.sheets)), held_name)
        if hero and any(tag.sheet is hero for tag in found):
            # Where the name is a weakness too, it is the power tag that burns.
            helpful = any(tag.good for tag in found if tag.sheet is hero)
            said = said._replace(sheet=hero, sign=said.sign or "+" * helpful)
        factor = self.tag(said)
        earlier = next((each for each in tags if each.identity == factor.identity), factor)
        if objection := burn_objection(self.who, factor) or _hinders(earlier):
            raise Refusal(
                f"Cannot burn '{factor.name}': {objection}. Invoke it with --tag instead."
            )
        return [*(each for each in tags if each is not earlier), factor._replace(burned=True)]

    def status(self, said: Mention) -> StatusFactor:
        scope = said.scope(self.who.sheets)
        held = statuses_of(scope)
        whole = any(fold(each.name) == fold(said.name) for each in held)
        name, tier = (said.name, None) if whole else with_tier(said.name)
        sheet, good = said.sheet, side_of("", name)
        if found := fits(name, held, held_name):
            status = only(name, found)
            name, tier, sheet, good = status.name, tier or status.tier, status.sheet, status.good
        elif tier is None:
            close = near_misses(name, map(held_name, held))
            meant = f" Did you mean {listed(close, 'or')}?" if close else ""
            lacks = f"{sheet.name} does not have" if sheet else "No sheet in play has"
            raise Refusal(f"{lacks} the status '{name}', so it needs a tier: '{name}-2'.{meant}")
        else:
            good = sheet.presumed_good if good is None and sheet else good
            self._doubt(said, name, [each.name for each in held if good is None], scope)
        if said.sign:
            return StatusFactor(name, said.sign == "+", tier, sheet)
        if good is None:
            raise Refusal(
                f"Does '{name}' help or hinder? Sign it: '+{name}-{tier}' helps this roll, "
                f"and '-{name}-{tier}' hinders it."
            )
        return StatusFactor(name, good != bool(sheet and self.who.opposes(sheet)), tier, sheet)

    def _helps(self, tag: Tag) -> bool:
        return tag.good != self.who.opposes(tag.sheet)

    def _scene_tag(self, said: Mention, scope: Sequence[MistSheet]) -> TagFactor:
        names = [tag.name for tag in tags_of(scope) if not tag.scratched]
        if scope and (said.sheet or not said.sign):
            if has_tier(said.name) or fits(said.name, statuses_of(scope), held_name):
                advice = "If it is a status, use --status."
            elif "," in said.name:
                advice = "Commas belong to a name, so give each tag its own --tag."
            else:
                advice = hint(said.name, names)
            owners = owners_of(scope)
            raise Refusal(
                f"No tag of {owners} fits '{said.name}'. {advice}\n"
                f"For a tag of the scene, sign it: '+{said.name}' or '-{said.name}'."
            )
        if has_tier(said.name) and not said.in_scene:
            self.warnings.append(f"'{said.name}' counts as a tag. For a status, use --status.")
        self._doubt(said, said.name, names, scope)
        return TagFactor(said.name, said.sign != "-")

    def _doubt(
        self, said: Mention, name: str, names: list[str], scope: Sequence[MistSheet]
    ) -> None:
        """A signed name that fits nothing is taken at its word, but it may be a slip."""
        if not said.sign or said.sheet or said.in_scene:
            return
        if close := near_misses(name, names):
            self.warnings.append(
                f"'{name}' counts as part of the scene. Did you mean '{close[0]}'?"
            )
        elif owners := sheets_called(name, scope):
            self.warnings.append(
                f"'{name}' counts as part of the scene, not as {owners[0].name}'s sheet. "
                f"For one of its tags, write '{owners[0].handle}/TAG'."
            )
        elif fold(name) in self.who.offstage:
            self.warnings.append(
                f"'{name}' counts as part of the scene. "
                "To load the sheet of that name, use --challenge."
            )
