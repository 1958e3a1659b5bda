"""Taking a Consequence by its number: the Effects in its markup, and who gets them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mistroll.errors import Doubt, Meaning, Question, Refusal
from mistroll.games.mist.common.due import due_for, numbered, opposing_bearer
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.results import Due, DueThreat
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.common.suggestions import for_hero
from mistroll.games.mist.effects.kinds import Effects
from mistroll.games.mist.sheets.cues import LOSE, LOSE_SOME_TAG, SUMMON, UNCLEAR
from mistroll.games.mist.sheets.kinds import Fellowship, Scene
from mistroll.games.mist.sheets.markup import ANY_TAG, Marked, prefix_problem
from mistroll.games.mist.sheets.mentions import sheets_called
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import same_word
from mistroll.model.shapes import TOP_TIER
from mistroll.names import fold, split_sign
from mistroll.phrases import in_words, listed


class Landing(NamedTuple):
    """Effects and the sheets that get them. If `on` is empty, the defaults of `suffer` apply."""

    effects: Effects
    on: Sequence[MistSheet] = ()
    lessened: bool = True  # False for another hero's share, which a reaction does not lessen


class Taken:
    """The Consequences that a hero takes, and everything that follows from them."""

    def __init__(self) -> None:
        self.due: list[Due] = []
        self.landings: list[Landing] = []
        self.arrivals: list[Marked] = []  # the challenges to bring into the scene
        self.notes: list[str] = []
        self.doubts: list[Doubt] = []


class Taker(NamedTuple):
    """The hero who takes Consequences, and the Narrator's choices about them."""

    who: Participants
    on: Sequence[MistSheet]  # the sheets that get the Effects, whatever the text says
    others: Sequence[MistSheet]  # the heroes who acted together with the hero, and take their own
    has_picked: bool  # whether the Narrator named a tag to scratch


def take(
    taker: Taker,
    state: MistState,
    numbers: Sequence[int],
    owner_of: Callable[[DueThreat], MistSheet],
) -> Taken:
    """Return the due Consequences with these numbers. `owner_of` finds the sheet of a Threat."""
    who = taker.who
    taken = Taken()
    owed = numbered(state.due(who.key))
    for number in numbers:
        still_due = [each for each in due_for(state, who.key) if each not in taken.due]
        open_numbers = [each["number"] for each in still_due]
        if number not in open_numbers:
            raise _not_due(who, number, open_numbers)
        threat, due, marks = owed[number - 1]
        taken.due.append(due)
        if not marks:
            taken.notes.append(f"Consequence {number} has nothing in braces, so it has no Effect.")
        for mark in marks:
            if mark.kind != "limit":
                _Effect(taker, taken, owner_of(threat), mark, number).land(threat["shift"])
    # Sort statuses first, so that they are lessened before tags.
    taken.landings.sort(key=lambda landing: not landing.effects.get("statuses"))
    return taken


def _not_due(who: Participants, number: int, open_numbers: list[int]) -> Refusal:
    hero = who.hero_name or "The hero"
    choices = list(map(str, open_numbers))
    told = f"No Consequence {number} is due for {hero}."
    if choices:
        return Refusal(f"{told} Take {' or '.join(choices)}.", "unknown", choices)
    way_out = "Nothing is due: name another with --hero, or give Effects with --status."
    short = f"{told} Nothing is due: add -H HERO, or type a status: take hurt-2."
    return Refusal(f"{told} {way_out}", "unknown", choices, short=short)


class _Effect:
    """One mark of a Consequence of `owner`, which adds its landings to `taken`."""

    def __init__(
        self, taker: Taker, taken: Taken, owner: MistSheet, mark: Marked, number: int
    ) -> None:
        self.number = number
        self.taker = taker
        self.who = taker.who
        self.taken = taken
        self.owner = owner
        self.mark = mark
        self.sign, self.name = split_sign(mark.name)
        if mark.kind == "weakness":
            self.sign = "-"
        # The sheets that the text or --on names. With none, the kind of Effect decides.
        self.named = self._named_by_text()
        if taker.on and (self.named or mark.bearer or mark.verb):
            self.named = taker.on

    def land(self, shift: int) -> None:
        verb = self.mark.verb
        if verb in ("add", SUMMON):
            self.taken.arrivals.append(self.mark)
        elif verb == LOSE_SOME_TAG or (verb == "scratch" and fold(self.name) == ANY_TAG):
            self._ask_for_a_tag()
        elif verb:
            self._take_away()
        else:
            if self.mark.kind == "status":
                bearers = self._give_status(shift)
            else:
                bearers = self._give_tag()
            if self.mark.bearer == UNCLEAR and not self.taker.on:
                self._doubt_the_bearer(bearers)

    def _named_by_text(self) -> Sequence[MistSheet]:
        who = self.who
        bearer = self.mark.bearer
        if bearer == "all":
            return self._every_hero()
        if bearer == "foe":
            return [self.owner]
        if bearer == "scene" and who.scene:
            return [who.scene]
        if bearer in ("hero", "scene") and who.hero:
            return [who.hero]
        if bearer:
            return []
        prefix, slash, rest = self.name.partition("/")
        if slash and len(sheets := sheets_called(prefix, who.reach)) == 1:
            inner_sign, self.name = split_sign(rest)
            self.sign = self.sign or inner_sign
            return sheets
        if problem := prefix_problem(self.mark):
            raise Refusal(f"{problem} Correct the sheet, and land the Threat again.", "unknown")
        if slash and self.mark.kind != "status" and not self._held_by(self._holders()):
            question = f"'{prefix}' is no prefix and no sheet in play. Is '{self.name}' one tag?"
            self._ask(question, f"One tag, '{self.name}'")
        return []

    def _every_hero(self) -> list[MistSheet]:
        """Return the standing heroes in the scene's order, without those who take their own."""
        who = self.who
        names = who.scene.data["heroes"] if who.scene else ()
        places = {fold(name): place for place, name in enumerate(names)}
        heroes = sorted(who.heroes, key=lambda hero: places.get(fold(hero.origin.stem), 0))
        others = {each.id for each in self.taker.others}
        standing = [hero for hero in heroes if not hero.overcome or hero is who.hero]
        return [hero for hero in standing if hero.id not in others]

    def _bearers(self) -> Sequence[MistSheet]:
        bearers = self.named or self.taker.on
        if not bearers and self.who.hero:
            return [self.who.hero]
        return bearers

    def _opposing_bearers(self) -> list[MistSheet]:
        sheet = opposing_bearer(self.who, self.owner, self.mark)
        return [sheet] if sheet else []

    def _holders(self) -> list[MistSheet]:
        """Return the sheets that could lose a tag: the bearers, and a hero's fellowship."""
        bearers = self._bearers()
        holders = list(bearers)
        if not self.named or self.who.hero in bearers:
            holders += [ally for ally in self.who.allies if isinstance(ally, Fellowship)]
        return holders

    def _held_by(self, sheets: Sequence[MistSheet]) -> list[Tag]:
        """Return each sheet's helpful tag that has the mark's name."""
        name = fold(self.name)
        by_sheet: dict[str, Tag] = {}
        for sheet in sheets:
            for tag in sheet.tags:
                if tag.good is not False and fold(tag.name) == name:
                    by_sheet.setdefault(tag.sheet.id, tag)
        return list(by_sheet.values())

    def _add_landings(self, effects: Effects, bearers: Sequence[MistSheet]) -> None:
        is_shared = self.mark.bearer == "all" and not self.taker.on
        if not bearers:
            self.taken.landings.append(Landing(effects))
        for sheet in bearers:
            lessened = not is_shared or sheet.id == self.who.key
            self.taken.landings.append(Landing(effects, [sheet], lessened=lessened))

    def _give_status(self, shift: int) -> Sequence[MistSheet]:
        who = self.who
        name = self.name
        asked = self.mark.tier
        bearers = self.named or self._opposing_bearers() or self.taker.on
        if asked is None:
            on = [sheet.handle for sheet in bearers]
            line = for_hero(who, "suffer", status=f"{self.sign}{name}-2", on=on)
            raise Refusal(f"'{name}' has no tier there. Fill one in:", follow_ups=[line])
        hits_a_hero = any(sheet in who.heroes for sheet in bearers)
        if bearers and bearers is not self.taker.on and not hits_a_hero:
            shift = 0
        tier = min(TOP_TIER, max(0, asked + shift))
        if tier != asked:
            shifted = f"tier {tier}" if tier else "nothing"
            self.taken.notes.append(f"Might makes {name}-{asked} {shifted}.")
        if tier:
            status = f"{self._sign_on(bearers)}{name}-{tier}"
            self._add_landings(Effects(statuses=[status]), bearers)
        return bearers or self._bearers()

    def _give_tag(self) -> Sequence[MistSheet]:
        is_for_heroes = self.mark.bearer not in ("foe", "scene") and self.sign != "-"
        if is_for_heroes and self._held_by([*self._holders(), *self.taker.others]):
            self._scratch(self._held_by(self._holders()))
            return self._bearers()
        bearers = self.named or self._opposing_bearers() or self._bearers()
        is_for_the_foe = self.mark.bearer == "foe" and not self.taker.on
        sign = self._sign_on(bearers)
        if is_for_the_foe and not sign:
            sign = "+"
        self._add_landings(Effects(tags=[sign + self.name]), bearers)
        return bearers

    def _sign_on(self, bearers: Sequence[MistSheet]) -> str:
        """Return the sign for the bearers. A scene's signs are from the heroes' point of view."""
        is_as_written = self.mark.bearer == "scene" and self.sign
        is_scene = bearers and isinstance(bearers[0], Scene) and not is_as_written
        return "-" if is_scene else self.sign

    def _take_away(self) -> None:
        mark = self.mark
        name = self.name
        bearers = self._bearers()
        if not bearers:
            raise Refusal(f"'{name}' is taken from the hero, who has no sheet here. Use --hero.")
        matches = [sheet.status(name) or self._similar_status(sheet) for sheet in bearers]
        borne = [status for status in matches if status]
        if mark.verb == "reduce" or (mark.verb == LOSE and (mark.tier or borne)):
            for status in borne:
                reduction = f"{status.name}-{mark.tier or 1}"
                self._add_landings(Effects(reduce=[reduction]), [status.sheet])
            having = [status.sheet for status in borne]
            lacking = [each.name for each in bearers if each not in having]
        else:
            held = self._held_by(self._holders())
            self._scratch(held)
            is_met = held or self.taker.has_picked or self._held_by(self.taker.others)
            lacking = [] if is_met else [each.name for each in bearers]
            if lacking and mark.verb == "scratch" and self._scratchable():
                raise self._pick_a_tag(f"{in_words(lacking)} has no tag '{name}' to scratch.")
        self.taken.notes += [f"{each} has no '{name}', so nothing changes." for each in lacking]

    def _similar_status(self, sheet: MistSheet) -> Status | None:
        for status in sheet.statuses:
            if same_word(status.name, self.name):
                return status
        return None

    def _scratch(self, tags: Sequence[Tag]) -> None:
        for tag in tags:
            if tag.scratched:
                self.taken.notes.append(f"{tag.sheet.name}'s '{tag.name}' is scratched already.")
            else:
                self._add_landings(Effects(scratch=[tag.name]), [tag.sheet])

    def _scratchable(self) -> list[str]:
        tags = (tag for sheet in self._bearers() for tag in sheet.tags)
        return [tag.name for tag in tags if tag.good and not tag.scratched]

    def _ask_for_a_tag(self) -> None:
        tags = self._scratchable()
        if self.taker.has_picked or not tags:
            return
        if self.mark.verb != LOSE_SOME_TAG:
            raise self._pick_a_tag("The Narrator picks the tag to scratch.")
        others = [Meaning(f"Scratch '{tag}'", [self.number], scratch=[tag]) for tag in tags]
        self._ask("The text says to scratch a tag. Which one?", "Scratch none", others)

    def _ask(self, text: str, default: str, others: Sequence[Meaning] = ()) -> None:
        question = Question(
            text, fields=["take"], typed=self.number, default=Meaning(default), others=others
        )
        self.taken.doubts.append(question)

    def _pick_a_tag(self, cause: str) -> Refusal:
        tags = self._scratchable()
        return Refusal(f"{cause} Add --scratch with {listed(tags, 'or')}.", "ambiguous", tags)

    def _doubt_the_bearer(self, bearers: Sequence[MistSheet]) -> None:
        readings = [each for each in (self.owner, self.who.hero) if each and each not in bearers]
        names = in_words([each.name for each in bearers]) or "the hero"
        others = [Meaning(each.name, [self.number], on=[each.handle]) for each in readings]
        self._ask(f"The text does not say clearly who gets '{self.name}'. Who does?", names, others)
