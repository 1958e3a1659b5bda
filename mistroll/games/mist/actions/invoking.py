"""Resolves the names typed for a roll into tags and statuses, so no later step parses names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from mistroll.errors import FollowUp, Meaning, Question, Refusal, UsageError
from mistroll.games.mist.actions import power
from mistroll.games.mist.actions.power import Invoked, InvokedStatus, InvokedTag, Might
from mistroll.games.mist.common.participants import Participants, statuses_of, tags_of
from mistroll.games.mist.common.requests import Invocation
from mistroll.games.mist.sheets.mentions import (
    Mention,
    held_name,
    mention,
    only,
    owners_of,
    sheets_called,
)
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import has_tier, sign_for, with_tier
from mistroll.model.requests import names_between_commas, one_tag_or_several
from mistroll.names import closeness, fits, fold, hint, near_misses, split_sign
from mistroll.phrases import in_words, listed

H = TypeVar("H", bound=Tag | Status)


class Typed(NamedTuple):
    """One name in a request. A value with commas has several, which are its `parts`."""

    field: str
    value: str
    parts: Sequence[str]
    place: int = 0

    @property
    def text(self) -> str:
        return self.parts[self.place]

    @property
    def other_parts(self) -> list[str]:
        return [part for part in self.parts if part != self.text]

    def meaning(self, label: str, text: str) -> Meaning:
        """Return the meaning in which another text takes this name's place."""
        return Meaning(label, [*self.parts[: self.place], text, *self.parts[self.place + 1 :]])

    def question(self, text: str, default: Meaning, others: Iterable[Meaning]) -> Question:
        return Question(text, fields=[self.field], typed=self.value, default=default, others=others)


def with_targets(who: Participants, typed: Invocation) -> Participants:
    """Target each foe that alone owns an invoked name, if a roll in a scene names no target."""
    if who.challenges or who.no_target or not who.foes:
        return who
    resolver = _Resolver(who, typed["modifier"])
    found = list[Sequence[Any]]()
    for name in resolver.names("tags", typed["tags"]):
        found.append(resolver.tags_fitting(resolver.mention(name)))
    for name in resolver.names("statuses", typed["statuses"]):
        said = resolver.mention(name)
        written = resolver.status_among_tags(said)
        found.append([written] if written else resolver.statuses_fitting(said)[0])
    for name in resolver.names("against", typed["against"]):
        said = resolver.mention(name)
        found.append(resolver.held_fitting(said) or resolver.statuses_fitting(said)[0])
    for might in typed["mights"] or ():
        if not power.level_word(might):
            found.append(power.named(who, might))
    owners = [{each.sheet.id for each in fitting} for fitting in found]
    return who._replace(challenges=tuple(foe for foe in who.foes if {foe.id} in owners))


def resolve(who: Participants, typed: Invocation) -> Invoked:
    resolver = _Resolver(who, typed["modifier"])
    against = [resolver.opposing(name) for name in resolver.names("against", typed["against"])]
    tags = [
        resolver.tag(resolver.mention(name), name) for name in resolver.names("tags", typed["tags"])
    ]
    tags += [each for each in against if isinstance(each, InvokedTag)]
    statuses = []
    for name in resolver.names("statuses", typed["statuses"]):
        said = resolver.mention(name)
        if written := resolver.status_among_tags(said):
            tags.append(resolver.tag(said._replace(name=written.name, sheet=written.sheet), name))
        else:
            statuses.append(resolver.status(said, name))
    statuses += [each for each in against if isinstance(each, InvokedStatus)]
    named = {(each.sheet, fold(each.name)) for each in statuses}
    left_out = [
        held for held in statuses_of(who.sheets) if (held.sheet, fold(held.name)) not in named
    ]
    if typed["all_statuses"]:
        statuses += [resolver.status(Mention("", each.name, each.sheet)) for each in left_out]
        left_out = []
    tags = resolver.with_burn(tags, typed["burn"])
    weighed = power.weigh(who, typed["mights"], tags) if typed["mights"] else Might("", 0)
    return Invoked(
        tags=tags,
        statuses=statuses,
        left_out=left_out,
        might=weighed,
        modifier=typed["modifier"],
        warnings=resolver.warnings,
        questions=resolver.questions,
    )


class _Resolver:
    def __init__(self, who: Participants, modifier: int) -> None:
        self.who = who
        self.reach = who.reach
        self.modifier = modifier
        self.warnings: list[str] = []
        self.questions: list[Question] = []

    def names(self, field: str, values: Sequence[str]) -> Iterator[Typed]:
        """Yield the names in a field's values. A value with commas may hold several."""
        for value in values:
            parts = self._parts(field, value)
            for place in range(len(parts)):
                yield Typed(field, value, parts, place)

    def mention(self, name: Typed) -> Mention:
        return mention(name.text, self.reach)

    def _parts(self, field: str, value: str) -> list[str]:
        """Return one name if the whole value fits one, or else several if each part does."""
        parts = names_between_commas(value)
        if len(parts) == 1:
            return parts
        whole = mention(value, self.reach)
        if whole.in_scene or self.held_fitting(whole):
            return [value]
        said = [mention(part, self.reach) for part in parts]
        if all(self.held_fitting(each) or has_tier(each.name) for each in said):
            return parts
        if self.reach and not whole.sign:
            return parts  # An unsigned name must be on a sheet, so the part that is not is refused.
        self.questions.append(one_tag_or_several(field, value, parts))
        return [value]

    def tags_fitting(self, said: Mention) -> list[Tag]:
        return fits(said.name, self.who.tags_in(said.scope(self.reach)), held_name)

    def held_fitting(self, said: Mention) -> list[Tag | Status]:
        scope = said.scope(self.reach)
        held: list[Tag | Status] = [*self.who.tags_in(scope), *self.who.statuses_in(scope)]
        return fits(said.name, held, held_name)

    def statuses_fitting(self, said: Mention) -> tuple[list[Status], str, int | None]:
        """Return the matching statuses, the name without its tier, and the tier if typed."""
        held = self.who.statuses_in(said.scope(self.reach))
        if any(fold(each.name) == fold(said.name) for each in held):
            return fits(said.name, held, held_name), said.name, None
        name, tier = with_tier(said.name)
        return fits(name, held, held_name), name, tier

    def status_among_tags(self, said: Mention) -> Tag | None:
        """Return the tag such as `enraged-3` that an unsigned name means, if no status fits it."""
        if said.sign or self.statuses_fitting(said)[0]:
            return None
        tiered = [tag for tag in self.who.tags_in(said.scope(self.reach)) if tag.tier]
        found = self._nearest(fits(said.name, tiered, held_name))
        return only(said.name, found) if found else None

    def _nearest(self, found: Sequence[H]) -> Sequence[H]:
        """Return the preferred matches. A status on both hero and target stays ambiguous."""
        sides = [*self.who.opponents, self.who.hero]
        borne = [each for each in found if isinstance(each, Status) and each.sheet in sides]
        if self.who.scene and any(self.who.opposes(each.sheet) for each in borne):
            return borne
        return self.who.nearest(found, lambda each: each.sheet)

    def opposing(self, typed: Typed) -> InvokedTag | InvokedStatus:
        said = self.mention(typed)
        if said.sign == "+":
            raise UsageError(
                f"--against always hinders, so '{typed.text}' cannot have a +. Use --tag."
            )
        said = said._replace(sign="-")
        found = self._nearest(self.held_fitting(said))
        statuses = [each for each in found if isinstance(each, Status)]
        if statuses and len(statuses) < len(found):
            only(said.name, found)
        is_tag = any(fold(each.name) == fold(said.name) for each in found)
        if statuses or (has_tier(said.name) and not is_tag):
            return self.status(said)
        if not found and self.who.rules.is_status(said.name):
            self.warnings.append(
                f"'{said.name}' counts as a tag. A status needs a tier: {said.name}-2."
            )
        return self.tag(said, typed)

    def tag(self, said: Mention, typed: Typed) -> InvokedTag:
        fitting = self.tags_fitting(said)
        found = self._nearest(fitting)
        if not found:
            self._ask_if_a_number(said, typed)
            self._ask_if_a_status(said, typed)
            return self._scene_tag(said, said.scope(self.reach))
        if said.sign and len({(each.sheet.id, fold(each.name)) for each in found}) == 1:
            found = [each for each in found if self._helps(each) == (said.sign == "+")] or found
        tag = only(said.name, found)
        if tag.scratched:
            raise Refusal(
                f"'{tag.name}' is scratched. Leave it out, or bring it back:",
                follow_ups=[FollowUp("mark", tag.sheet.handle, recover=tag.name)],
            )
        if tag.good is None and not said.sign:
            raise _needs_sign(tag.name)
        if tag.used_once:
            usable = self.who.tags_in(said.scope(self.reach))
            self._ask_which(typed, tag, _also_fitting(said.name, tag, usable), "is used up")
        elif typed.field != "burn":
            rivals = [
                each for each in fitting if self.who.are_rivals(tag.sheet, each.sheet, each.name)
            ]
            self._ask_which(typed, tag, _also_fitting(said.name, tag, rivals), "is invoked")
        if said.sign:
            return InvokedTag(tag.name, helps=said.sign == "+", tag=tag)
        if tag.is_unclear:
            self._ask_for_a_side(typed, tag, tag.name, helps=self._helps(tag))
        return InvokedTag(tag.name, helps=self._helps(tag), tag=tag)

    def with_burn(self, tags: list[InvokedTag], burns: Sequence[str]) -> list[InvokedTag]:
        if not burns:
            return tags
        if len(burns) > 1:
            raise Refusal(f"A roll can burn only one tag, not {listed(burns)}. Pick one.")
        said = mention(burns[0], self.reach)
        hero = self.who.hero
        found = self.tags_fitting(said)
        if hero and any(tag.sheet is hero for tag in found):
            # If a power tag and a weakness share the name, burn the power tag.
            said = said._replace(sheet=hero)
            if not said.sign and any(tag.good for tag in found if tag.sheet is hero):
                said = said._replace(sign="+")
        typed = Typed("burn", burns[0], burns)
        factor = self.tag(said, typed)
        if factor.tag:
            burnable = [tag for tag in factor.tag.sheet.tags if tag.good and not tag.used_once]
            self._ask_which(
                typed, factor.tag, _also_fitting(said.name, factor.tag, burnable), "is burned"
            )
        earlier = next((each for each in tags if each.identity == factor.identity), factor)
        burned = factor._replace(burned=True, helps=factor.helps and earlier.helps)
        return [*(each for each in tags if each is not earlier), burned]

    def status(self, said: Mention, typed: Typed | None = None) -> InvokedStatus:
        scope = said.scope(self.reach)
        held = self.who.statuses_in(scope)
        found, name, tier = self.statuses_fitting(said)
        sheet = said.sheet
        status = None
        good = self.who.rules.side_of("", name)
        if found:
            status = only(name, self._nearest(found))
            name = status.name
            tier = tier or status.tier
            sheet = status.sheet
            good = status.good
        elif tier is None:
            raise _needs_tier(name, sheet, held)
        else:
            if good is None and sheet:
                good = sheet.presumed_good
            candidates = [each.name for each in held] if good is None else []
            self._warn_if_mistaken(said, name, candidates, scope)
        if said.sign:
            return InvokedStatus(name, helps=said.sign == "+", tier=tier, sheet=sheet)
        if good is None:
            raise _needs_sign(f"{name}-{tier}")
        is_on_opponent = bool(sheet and self.who.opposes(sheet))
        helps = good != is_on_opponent
        if status and status.is_unclear:
            whole = name if tier == status.tier else f"{name}-{tier}"
            self._ask_for_a_side(typed, status, whole, helps=helps)
        return InvokedStatus(name, helps=helps, tier=tier, sheet=sheet)

    def _ask_for_a_side(
        self, typed: Typed | None, held: Tag | Status, name: str, *, helps: bool
    ) -> None:
        """Ask whether a name with an unclear side helps. `--all-statuses` gives no `typed`."""
        meanings = []
        for side in (helps, not helps):
            label = f"'{held.name}' {'helps' if side else 'hinders'} this roll"
            signed = f"{sign_for(side)}{held.sheet.handle}/{name}"
            if typed:
                meanings.append(typed.meaning(label, signed))
            else:
                meanings.append(Meaning(label, statuses=[signed]))
        default, other = meanings
        text = f"Does {held.sheet.name}'s '{held.name}' help or hinder? Its sheet is unclear."
        if typed:
            question = typed.question(text, default, [other])
        else:
            question = Question(text, fields=[], typed=None, default=default, others=[other])
        self.questions.append(question)

    def _ask_which(self, typed: Typed, chosen: Tag, others: Sequence[Tag], fate: str) -> None:
        """Ask which tag a part of a name means, if it fits others besides the chosen one."""
        if not others:
            return
        sign, name = split_sign(typed.text)
        meanings = [
            typed.meaning(
                f"{tag.sheet.name}'s '{tag.name}'", f"{sign}{tag.sheet.handle}/{tag.name}"
            )
            for tag in (chosen, *others)
        ]
        text = f"'{name}' fits {in_words([each.label for each in meanings])}. Which {fate}?"
        self.questions.append(typed.question(text, meanings[0], meanings[1:]))

    def _ask_if_a_status(self, said: Mention, typed: Typed) -> None:
        """Ask about a signed tag that is on no sheet, and has the whole name of a status there."""
        if typed.field != "tags" or not said.sign or said.in_scene or said.sheet:
            return
        held = [e for e in self.who.statuses_in(self.reach) if fold(e.name) == fold(said.name)]
        if not held:
            return
        as_tag = Meaning(f"A new tag '{said.name}', which counts 1")
        as_status = Meaning(f"The status {held[0].name}", typed.other_parts, statuses=[typed.text])
        text = f"Is '{said.name}' a new tag, or {held[0].sheet.name}'s status?"
        self.questions.append(typed.question(text, as_tag, [as_status]))

    def _ask_if_a_number(self, said: Mention, typed: Typed) -> None:
        """Ask about a number that is given as a tag, and so would count as 1."""
        if said.in_scene or said.sheet or not re.fullmatch("[0-9]{1,3}", said.name):
            return
        number = int(said.sign + said.name)
        modifier = self.modifier + number
        as_modifier = Meaning(f"A modifier of {number:+}", typed.other_parts, modifier=modifier)
        as_tag = Meaning(f"A tag named '{said.name}', which counts 1")
        text = f"Is '{typed.text}' a tag, or a modifier (-m {number})?"
        self.questions.append(typed.question(text, as_tag, [as_modifier]))

    def _helps(self, tag: Tag) -> bool:
        return tag.good != self.who.opposes(tag.sheet)

    def _scene_tag(self, said: Mention, scope: Sequence[MistSheet]) -> InvokedTag:
        names = [tag.name for tag in self.who.tags_in(scope) if not tag.scratched]
        mights = fits(said.name, [name for sheet in scope for name in sheet.offers("mights")])
        if scope and (not said.sign or (said.sheet and not said.in_scene)):
            lenders = [tag.sheet for tag in fits(said.name, tags_of(scope), held_name)]
            if mights:
                advice = f"'{mights[0]}' is a Might, so use --might."
            elif lenders:
                advice = f"For {lenders[0].name}'s help, add '--with {lenders[0].handle}'."
            elif has_tier(said.name) or fits(said.name, statuses_of(scope), held_name):
                advice = "If it is a status, use --status."
            elif said.name.isdecimal():
                advice = f"For a number, use -m {said.name}."
            else:
                advice = hint(said.name, names)
            owners = owners_of(scope)
            raise Refusal(
                f"No tag of {owners} fits '{said.name}'. {advice}\n"
                f"For a tag of the scene, sign it: '+{said.name}' or '-{said.name}'.",
                "unknown",
                near_misses(said.name, names) or names,
            )
        if has_tier(said.name) and not said.in_scene:
            self.warnings.append(f"'{said.name}' counts as a tag. For a status, use --status.")
        if mights:
            self.warnings.append(f"'{said.name}' counts as a tag. For a Might, use --might.")
        self._warn_if_mistaken(said, said.name, names, scope)
        return InvokedTag(said.name, helps=said.sign != "-")

    def _warn_if_mistaken(
        self, said: Mention, name: str, names: list[str], scope: Sequence[MistSheet]
    ) -> None:
        """Warn if a signed name that matches nothing, and so counts as typed, may be a mistake."""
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


def _also_fitting(typed: str, chosen: Tag, among: Sequence[Tag]) -> list[Tag]:
    """Return the usable tags of other names that a part of the chosen tag's name fits as well."""
    if fold(typed) == fold(chosen.name):
        return []
    others = [tag for tag in among if fold(tag.name) != fold(chosen.name) and not tag.scratched]
    return [tag for tag in others if closeness(typed, tag.name)]


def _needs_sign(name: str) -> Refusal:
    return Refusal(
        f"Does '{name}' help or hinder? Sign it: '+{name}' helps this roll, "
        f"and '-{name}' hinders it.",
        "ambiguous",
        [f"+{name}", f"-{name}"],
    )


def _needs_tier(name: str, sheet: MistSheet | None, held: Sequence[Status]) -> Refusal:
    lacks = f"{sheet.name} does not have" if sheet else "No sheet in play has"
    message = f"{lacks} the status '{name}', so it needs a tier: '{name}-2'."
    close = near_misses(name, map(held_name, held))
    if close:
        message += f" Did you mean {listed(close, 'or')}?"
    return Refusal(message, "unknown", close)
