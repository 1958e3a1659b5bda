"""Deciding which sheet gets an Effect, and whether the Effect is good or bad for that sheet."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from mistroll.errors import Doubt, Meaning, Question, Refusal
from mistroll.games.mist.common.participants import Participants, statuses_of, tags_of
from mistroll.games.mist.common.suggestions import against_the_heroes
from mistroll.games.mist.effects.ledger import Addition
from mistroll.games.mist.sheets.kinds import Scene
from mistroll.games.mist.sheets.mentions import SCENE, Mention, held_name, mention, only, owners_of
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import (
    before_max,
    is_verb_and_ed_form,
    same_word,
    sign_for,
    with_tier,
)
from mistroll.model.draft import Draft
from mistroll.names import fits, none_fits, split_sign, split_tier
from mistroll.phrases import listed

H = TypeVar("H", Tag, Status)


class Targeting:
    """Finds the sheet that each Effect applies to, and whether the Effect is good or bad.

    `for_heroes` is True in `spend`, False in `suffer`, and None in the impartial `mark`."""

    def __init__(
        self, draft: Draft, who: Participants, on: Sequence[MistSheet], for_heroes: bool | None
    ) -> None:
        self.draft = draft
        self.who = who
        self.on = on
        self.for_heroes = for_heroes
        self.doubts: list[Doubt] = []

    def statuses(self, typed: str) -> tuple[list[Addition], int | None]:
        """Return an addition for each sheet that gets the status, and the tier (None for -max)."""
        said = self._mention(typed)
        name, tier = with_tier(said.name)
        if tier is None:
            name = before_max(name)
            if not (self.for_heroes and name):
                raise Refusal(f"The status '{typed}' needs a tier from 1 to 6, as in 'wounded-2'.")
        if "/" in name:
            raise Refusal(f"'{name}' names no sheet in play. Say who gets it with --on.")
        said = said._replace(name=name)
        scene = self.who.scene
        if self.on or said.sheet or not (scene and scene.has_clock(name)):
            return self._additions(said, is_status=True), tier
        limits = [limit for sheet in self.who.opponents for limit in sheet.limits]
        if not self.who.challenges and not any(limit.is_fed_by(name) for limit in limits):
            return self._additions(said._replace(sheet=self.draft.now(scene)), is_status=True), tier
        additions = self._additions(said, is_status=True)
        self.doubts.append(_target_or_clock(typed, name, additions[0].sheet))
        return additions, tier

    def tags(self, typed: str) -> list[Addition]:
        return self._additions(self._mention(typed), is_status=False)

    def to_reduce(self, typed: str) -> Iterator[tuple[Status, int]]:
        """Yield each status to reduce, with the requested reduction capped at its tier."""
        said = self._mention(typed)
        whole = any(sheet.status(said.name) for sheet in self._sheets())
        name = said.name
        tiers = None
        if not whole:
            name, tiers = split_tier(said.name)
        if tiers == 0:
            raise Refusal(f"'{typed}' reduces by nothing. Give 1 or more.")
        for status in self._find_held(
            said._replace(name=name), "status", statuses_of, removes=True
        ):
            yield status, min(tiers or 1, status.tier)

    def to_scratch(self, typed: str) -> Iterator[Tag]:
        def objection(tag: Tag) -> str:
            if tag.kind == "weakness":
                return "is a weakness, which cannot be scratched"
            if tag.scratched:
                return "is scratched already"
            return ""

        said = self._mention(typed)
        return self._find_held(said, "tag", tags_of, removes=True, objection=objection)

    def to_recover(self, typed: str) -> Iterator[Tag]:
        def objection(tag: Tag) -> str:
            if not tag.scratched:
                return "is not scratched, so there is nothing to recover"
            return ""

        said = self._mention(typed)
        return self._find_held(said, "tag", tags_of, removes=False, objection=objection)

    def _sheets(self) -> list[MistSheet]:
        sheets = self.on or self.who._replace(challenges=self.who.opponents).sheets
        return [self.draft.now(sheet) for sheet in sheets]

    def _mention(self, typed: str) -> Mention:
        named = list(self.on or self.who.reach)
        scene = self.who.scene
        if self.on and scene and scene not in self.on:
            named.append(scene)
        said = mention(typed, [self.draft.now(sheet) for sheet in named])
        if said.in_scene and not said.sheet:
            raise Refusal(
                f"'{typed}': no scene is running. Name a bearer with --on, "
                "or see 'mistroll scene start'."
            )
        return said

    def _favoured(self, sheet: MistSheet) -> bool:
        return self.for_heroes != self.who.opposes(sheet)

    def _gains_by(self, held: Tag | Status, removing: bool) -> bool:
        """Return whether removing `held` (or else having it) benefits the favoured side."""
        if held.good is None:
            return False
        helps_them = held.good == self._favoured(held.sheet)
        return helps_them != removing

    def _find_held(
        self,
        said: Mention,
        what: str,
        held_by: Callable[[Sequence[MistSheet]], list[H]],
        removes: bool,
        objection: Callable[[H], str] = lambda _: "",
    ) -> Iterator[H]:
        named = bool(self.on or said.sheet)
        sheets = said.scope(self._sheets())
        if self.for_heroes is None:  # `mark` skips the sheets that have no usable match.
            matches = {sheet: fits(said.name, held_by([sheet]), held_name) for sheet in sheets}
            sheets = [each for each in sheets if not all(map(objection, matches[each]))] or sheets
        scopes = [sheets]
        if named:
            scopes = [[sheet] for sheet in sheets]
        for scope in scopes:
            held = held_by([self.draft.now(sheet) for sheet in scope])
            candidates = [each for each in held if named or self._gains_by(each, removes)]
            found = fits(said.name, candidates, held_name)
            found = [each for each in found if said.sign == sign_for(bool(each.good))] or found
            if usable := [each for each in found if not objection(each)]:
                yield only(said.name, usable)
                continue
            unusable = found or fits(said.name, held, held_name)
            if not (unusable or named):
                unusable = fits(said.name, held_by(self.who.reach), held_name)
            if unusable:
                other = unusable[0]
                aside = f"is changed only if its sheet is named. Add '--on {other.sheet.handle}'"
                raise Refusal(f"{other.sheet.name}'s '{other.name}' {objection(other) or aside}.")
            names = [each.name for each in candidates if not objection(each)]
            raise none_fits(f"{what} of {owners_of(scope)}", said.name, names)

    def _additions(self, said: Mention, is_status: bool) -> list[Addition]:
        if self.on or said.sheet:
            bearers = said.scope(self._sheets())
            sides = [(sheet, self._is_good_for(sheet, said, is_status)) for sheet in bearers]
        else:
            good = self._is_good(said, is_status)
            sides = [(self._default_bearer(said, good), good)]
        additions = [Addition(sheet, said.name, good, bool(said.sign)) for sheet, good in sides]
        if not is_status:
            return additions
        additions = [_on_its_track(self._on_its_clock(each)) for each in additions]
        for sheet, name, good, _ in additions:
            held = sheet.status(name)
            if held and held.good == (not good) and self.for_heroes is not None:
                raise Refusal(
                    f"{sheet.name} has '{held.name}' as a {_side_name(not good)} status, "
                    f"and this one would be {_side_name(good)}. Pick another name, or use --reduce."
                )
        return additions

    def _on_its_clock(self, addition: Addition) -> Addition:
        """Return a clock's step on the clock's one track, whose side stays whoever advances it."""
        sheet = addition.sheet
        is_the_narrators_edit = addition.signed and self.for_heroes is None
        if is_the_narrators_edit or not sheet.has_clock(addition.name):
            return addition
        for held in sheet.statuses:
            if held.good is not None and same_word(held.name, addition.name):
                return addition._replace(name=held.name, good=held.good)
        if isinstance(sheet, Scene) and not addition.signed:
            clocks = [each for each in sheet.limits if each.is_fed_by(addition.name)]
            if against_the_heroes(self.who, clocks):
                return addition._replace(good=False)
        return addition

    def _is_good_for(self, sheet: MistSheet, said: Mention, is_status: bool) -> bool:
        if is_status and not said.sign and (held := sheet.status(said.name)):
            good = held.good
        else:
            good = self.who.rules.side_of(said.sign, said.name)
        if good is None and is_status:
            forms = (held for held in sheet.statuses if is_verb_and_ed_form(held.name, said.name))
            good = next((held.good for held in forms), None)
        if good is not None:
            return good
        if self.for_heroes is not None:
            return self._favoured(sheet)
        if is_status and isinstance(sheet, Scene) and sheet.has_clock(said.name):
            return False
        if is_status:
            raise Refusal(
                f"Is '{said.name}' good or bad for {sheet.name}? Sign it: '+{said.name}' is good "
                f"and '-{said.name}' is bad, with the tier after it.",
                "ambiguous",
                [f"+{said.name}", f"-{said.name}"],
            )
        return True

    def _is_good(self, said: Mention, is_status: bool) -> bool:
        if is_status and not said.sign:
            bearers = [sheet for sheet in (self.who.hero, *self.who.opponents) if sheet]
            sides = set()
            for sheet in bearers:
                held = self.draft.now(sheet).status(said.name)
                if held and held.good == self._favoured(held.sheet):
                    sides.add(bool(held.good))
            if len(sides) > 1:
                told = f"Both sides have '{said.name}'."
                short = f"{told} Put the sheet whose status grows before it."
                raise Refusal(f"{told} Say whose grows with --on.", "ambiguous", short=short)
            if sides:
                return sides.pop()
        good = self.who.rules.side_of(said.sign, said.name)
        if good is None:
            has_foes = self.who.challenges or self.who.foes
            return bool(self.for_heroes) and not (is_status and has_foes)
        return good

    def _default_bearer(self, said: Mention, good: bool) -> MistSheet:
        start = f"'{said.name}' is {_side_name(good)} for its bearer, so it goes to"
        if good == self.for_heroes:
            if self.who.hero is None:
                raise Refusal(f"{start} the hero, who has no sheet here. Use --hero or --on.")
            return self.draft.now(self.who.hero)
        if len(self.who.opponents) != 1:
            foes = [sheet.handle for sheet in self.who.challenges or self.who.foes]
            had = "several" if self.who.challenges else "none"
            if foes:
                way_out = "Say " + " or ".join(f"'--on {handle}'" for handle in foes)
                short = f"{start} a foe. Put {listed(foes, 'or')} before it."
            else:
                way_out = "Name a bearer with --on"
                short = ""
            message = f"{start} the roll's challenge, and it had {had}. {way_out}."
            raise Refusal(message, "ambiguous", foes, short=short)
        return self.draft.now(self.who.opponents[0])


def _target_or_clock(typed: str, name: str, bearer: MistSheet) -> Question:
    sign, status = split_sign(typed)
    return Question(
        f"'{name}' also feeds a clock of the scene. Does it go to {bearer.name}, or to the clock?",
        fields=["statuses", "suffer"],
        typed=typed,
        default=Meaning(bearer.name, [f"{sign}{bearer.handle}/{status}"]),
        others=[Meaning("The scene's clock", [f"{sign}{SCENE}/{status}"])],
    )


def _on_its_track(addition: Addition) -> Addition:
    """Return a status under the name of its track: `convince` joins `convinced` on one side."""
    sheet = addition.sheet
    if sheet.status(addition.name):
        return addition
    for held in sheet.statuses:
        if held.good == addition.good and is_verb_and_ed_form(held.name, addition.name):
            return addition._replace(name=held.name)
    return addition


def _side_name(good: bool) -> str:
    return "good" if good else "bad"
