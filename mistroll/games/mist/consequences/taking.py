"""Taking a Consequence by its number: the Effects of its reading, and its questions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

from mistroll.errors import Doubt, Meaning, Question, Refusal
from mistroll.games.mist.common.due import cast_of, due_for, numbered, still_open
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.results import Due, DueThreat
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.effects.kinds import Effects
from mistroll.games.mist.reading.cast import member_of
from mistroll.games.mist.reading.meaning import Effect
from mistroll.games.mist.reading.preparing import effects_in_words
from mistroll.games.mist.reading.reader import Reading, read_consequence
from mistroll.games.mist.reading.who import Role, Who
from mistroll.games.mist.sheets.kinds import Fellowship, Scene
from mistroll.games.mist.sheets.markup import Marked, prefix_problem
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import same_word
from mistroll.model.shapes import TOP_TIER
from mistroll.names import fold, split_sign
from mistroll.phrases import in_words, listed

OFFERED_TIERS = (1, 2, 3, 4)
_TYPED_FIELDS = ("statuses", "tags", "reduce", "scratch")
_SCRATCH_A_TAG = "The text says to scratch a tag."
# The fields of `reaction` that take what these fields of `suffer` do.
_IN_A_REACTION = {"statuses": "suffer", "tags": "suffer_tags"}


class Landing(NamedTuple):
    """Effects and the sheets that get them. If `on` is empty, the defaults of `suffer` apply."""

    effects: Effects
    on: Sequence[MistSheet] = ()
    lessened: bool = True  # False for another hero's share, which a reaction does not lessen
    raises: bool = False  # whether a status's number is added to its tier, instead of stacking


class Taken:
    """The Consequences that a hero takes, and everything that follows from them."""

    def __init__(self) -> None:
        self.due: list[Due] = []
        self.landings: list[Landing] = []
        self.arrivals: list[tuple[int, Effect]] = []  # each with its Consequence's number
        self.notes: list[str] = []
        self.doubts: list[Doubt] = []


class Taker(NamedTuple):
    """The hero who takes Consequences, and the Narrator's choices about them."""

    who: Participants
    on: Sequence[MistSheet]  # the sheets that get the Effects, whatever the text says
    others: Sequence[MistSheet]  # the heroes who acted together with the hero, and take their own
    typed: Effects  # the Effects on the line, which take the place of what is not understood
    follows: bool  # whether a hero of the group has answered already
    reacts: bool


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
    open_numbers = [each["number"] for each in due_for(state, who.key)]
    for number in numbers:
        if number not in open_numbers:
            raise _not_due(taker, state, number, open_numbers)
        open_numbers.remove(number)
        threat, due, text, choice = owed[number - 1]
        taken.due.append(due)
        if threat.get("met"):
            taken.doubts += _about_a_listed_namesake(taker, state, due)
        taking = _Taking(taker, taken, owner_of(threat), number, threat["shift"])
        taking.take(read_consequence(text, taking.cast)[choice])
    # Sort statuses first, so that they are lessened before tags.
    taken.landings.sort(key=lambda landing: not landing.effects.get("statuses"))
    return taken


def about(number: int, text: str, default: Meaning | None, *others: Meaning) -> Question:
    """Return a question about the Consequence with a number."""
    return Question(text, fields=["take"], typed=number, default=default, others=others)


def _about_a_listed_namesake(taker: Taker, state: MistState, own: Due) -> list[Question]:
    """Ask about a Consequence that is no longer listed, if the latest roll lists its number."""
    number = own["number"]
    roller = next((hero for hero in taker.who.party if hero.id == state.last_hero), None)
    if roller is None or taker.follows:
        return []
    texts = {each["number"]: each["text"] for each in still_open(state, roller.id)}
    if texts.get(number, own["text"]) == own["text"]:
        return []
    earlier = f"{taker.who.hero_name}'s earlier '{own['text']}'"
    text = f"Is Consequence {number} {earlier}, or {roller.name}'s '{texts[number]}'?"
    if taker.reacts:  # The tags on the line are not the other hero's.
        text += f" To react to that in {roller.name}'s place, name its Effects with --suffer."
        return [about(number, text, Meaning(earlier))]
    theirs = Meaning(f"{roller.name} takes '{texts[number]}'", [number], hero=roller.handle)
    return [about(number, text, Meaning(earlier), theirs)]


def _not_due(taker: Taker, state: MistState, number: int, open_numbers: list[int]) -> Refusal:
    who = taker.who
    hero = who.hero_name or "The hero"
    choices = list(map(str, open_numbers))
    told = f"No Consequence {number} is due for {hero}."
    if choices:
        return Refusal(f"{told} Take {' or '.join(choices)}.", "unknown", choices)
    for other in who.party:
        if any(each["number"] == number for each in due_for(state, other.id)):
            return Refusal(f"{told} It is due for {other.name}: add -H {other.handle}.", "unknown")
    if takers := [other.name for other in who.party if number in state.taken(other.id)]:
        told += f" {in_words(takers)} took it, with its Effects on everyone else."
    if not who.scene:
        told += " For another hero, add -H HERO."
    told += " A Threat comes due after an action, or with 'mistroll threat --land'."
    told += " Nothing is due, so name an Effect instead:"
    if taker.reacts:
        return Refusal(f"{told} --suffer hurt-2.", "unknown")
    return Refusal(f"{told} --status hurt-2.", "unknown", short=f"{told} take hurt-2.")


class _Taking:
    """One Consequence of `owner`, which adds its landings and its questions to `taken`."""

    def __init__(
        self, taker: Taker, taken: Taken, owner: MistSheet, number: int, shift: int
    ) -> None:
        self.taker = taker
        self.who = taker.who
        self.taken = taken
        self.owner = owner
        self.number = number
        self.shift = shift
        self.cast = cast_of(self.who, owner)
        self.on = taker.on
        self.effects: Sequence[Effect] = ()

    def take(self, reading: Reading) -> None:
        if not (reading.effects or reading.asks):
            self.taken.notes.append(f"Consequence {self.number} is story only, with no Effect.")
        self.effects = reading.effects
        effects = list(reading.effects)
        if reading.unread and not self._is_answered():
            self._ask_about_unread(reading)
        if reading.options and not self._is_answered():
            effects += reading.options[0]
            self._ask_which_option(reading.options)
        for effect in effects:
            self._land(effect)

    def _is_answered(self, *fields: str) -> bool:
        """Return whether the line has Effects in one of the fields, or with none given, in any.

        An Effect that only says who gets one of the reading's own answers nothing else.
        """
        unclear = [each for each in self.effects if self._is_unclear(each)]
        typed = self._typed_in(fields or _TYPED_FIELDS)
        others = [name for name in typed if not any(_retypes(name, each) for each in unclear)]
        return self.taker.follows or bool(others)

    def _typed_in(self, fields: Sequence[str]) -> list[str]:
        typed = cast(dict[str, Sequence[str]], self.taker.typed)
        return [name for field in fields for name in typed.get(field, ())]

    def _land(self, effect: Effect) -> None:
        if effect.verb == "add":
            self.taken.arrivals.append((self.number, effect))
            return
        if self._is_unclear(effect) and not self.on:
            if any(_retypes(name, effect) for name in self._typed_in(_TYPED_FIELDS)):
                return
            self._ask_who(effect)
        bearers = self._bearers(effect)
        if effect.verb in ("give", "raise") and effect.kind == "status":
            self._give_status(effect, bearers)
        elif effect.verb == "give":
            self._give_tag(effect, bearers)
        elif not bearers:
            told = f"'{effect.name}' is taken from the hero, who has no sheet here. Use --hero."
            raise Refusal(told)
        elif effect.kind == "status":
            self._reduce(effect, bearers)
        else:
            self._scratch_named(effect, bearers)

    def _is_unclear(self, effect: Effect) -> bool:
        bearer = effect.bearer
        return bearer.role is Role.UNCLEAR or (bearer.role is Role.SHEET and not bearer.members)

    def _bearers(self, effect: Effect) -> Sequence[MistSheet]:
        """Return who gets an Effect. `--on` does not move a clock's step or a foe's advantage."""
        who = self.who
        role = effect.bearer.role
        hero = [who.hero] if who.hero else []
        if self._is_unclear(effect):
            is_good = effect.verb == "give" and who.rules.side_of(effect.sign, effect.name)
            return self.on or ([self.owner] if is_good else hero)
        if self.on and (effect.is_stated or role is Role.HERO or effect.verb != "give"):
            return self.on
        if role is Role.ALL:
            return self._every_hero()
        if role is Role.FOE:
            return [self.owner]
        if role is Role.SCENE and who.scene:
            return [who.scene]
        if role is Role.SHEET:
            return self._sheets_of(effect)
        return hero

    def _sheets_of(self, effect: Effect) -> list[MistSheet]:
        by_handle = {sheet.handle: sheet for sheet in (*self.who.reach, self.owner)}
        return [by_handle[member.handle] for member in effect.bearer.members]

    def _every_hero(self) -> list[MistSheet]:
        """Return the standing heroes in the scene's order, without those who take their own."""
        who = self.who
        names = who.scene.data["heroes"] if who.scene else ()
        places = {fold(name): place for place, name in enumerate(names)}
        heroes = sorted(who.heroes, key=lambda hero: places.get(fold(hero.origin.stem), 0))
        others = {each.id for each in self.taker.others}
        standing = [hero for hero in heroes if not hero.overcome or hero is who.hero]
        return [hero for hero in standing if hero.id not in others]

    def _add(self, effect: Effect, effects: Effects, bearers: Sequence[MistSheet]) -> None:
        is_shared = effect.bearer.role is Role.ALL and not self.on
        raises = effect.verb == "raise"
        if not bearers:
            self.taken.landings.append(Landing(effects, raises=raises))
        for sheet in bearers:
            lessened = not is_shared or sheet.id == self.who.key
            self.taken.landings.append(Landing(effects, [sheet], lessened=lessened, raises=raises))

    def _give_status(self, effect: Effect, bearers: Sequence[MistSheet]) -> None:
        if effect.amount is None:
            if not self._is_answered("statuses"):
                tiers = ([effect._replace(amount=tier)] for tier in OFFERED_TIERS)
                text = f"'{effect.name}' has no tier there. Which is it?"
                raise about(self.number, text, None, *self._meanings(list(tiers)))
            return
        tier = self._shifted(effect, bearers)
        if tier != effect.amount:
            shifted = f"tier {tier}" if tier else "nothing"
            self.taken.notes.append(f"Might makes {effect.name}-{effect.amount} {shifted}.")
        if tier:
            status = f"{self._sign_on(effect, bearers)}{effect.name}-{tier}"
            self._add(effect, Effects(statuses=[status]), bearers)

    def _shifted(self, effect: Effect, bearers: Sequence[MistSheet]) -> int:
        """Return a status's tier after Might, which shifts only what is meant for a hero."""
        is_for_a_hero = any(sheet in self.who.heroes for sheet in bearers)
        is_for_a_hero = is_for_a_hero or not bearers or effect.bearer.role is Role.HERO
        shift = self.shift if is_for_a_hero else 0
        return min(TOP_TIER, max(0, (effect.amount or 0) + shift))

    def _give_tag(self, effect: Effect, bearers: Sequence[MistSheet]) -> None:
        held = self._held(effect.name, self._with_fellowship(bearers))
        is_for_heroes = effect.bearer.role not in (Role.FOE, Role.SCENE) and effect.sign != "-"
        if is_for_heroes and held and effect.is_gained:
            self._ask_about_held(held)
            return
        if is_for_heroes and (held or self._held(effect.name, self.taker.others)):
            self._scratch(effect, held)
            return
        prefix, slash, _ = effect.name.partition("/")
        if slash and not effect.is_stated:
            if problem := prefix_problem(Marked("tag", effect.name)):
                raise Refusal(f"{problem} Correct the sheet, and land the Threat again.", "unknown")
            text = f"'{prefix}' is no prefix and no sheet in play. Is '{effect.name}' one tag?"
            self._ask(text, Meaning(f"One tag, '{effect.name}'"))
        self._add(effect, Effects(tags=[self._sign_on(effect, bearers) + effect.name]), bearers)

    def _ask_about_held(self, held: Sequence[Tag]) -> None:
        """Ask what it means that the text gives a helpful tag to a hero who has it."""
        usable = [tag for tag in held if not tag.scratched]
        if not usable:
            self.taken.notes.append(f"{held[0].sheet.name}'s '{held[0].name}' stays scratched.")
        elif not self._is_answered("scratch"):
            name = usable[0].name
            text = f"The text gives '{name}', which {usable[0].sheet.name} has. Is it lost?"
            lost = Meaning(f"Scratch '{name}'", [self.number], scratch=[*map(self._typed, usable)])
            self._ask(text, Meaning(f"Keep '{name}'"), lost)

    def _sign_on(self, effect: Effect, bearers: Sequence[MistSheet]) -> str:
        """Return the sign for the bearers. A scene's signs are from the heroes' point of view."""
        is_as_written = effect.bearer.role is Role.SCENE and effect.is_stated and effect.sign
        if bearers and isinstance(bearers[0], Scene) and not is_as_written:
            return "-"
        is_for_the_foe = effect.bearer.role is Role.FOE and not self.on
        if effect.kind == "tag" and is_for_the_foe:
            return effect.sign or "+"
        return effect.sign

    def _reduce(self, effect: Effect, bearers: Sequence[MistSheet]) -> None:
        if not effect.name:
            self._ask_which_status(effect, bearers)
            return
        for sheet in bearers:
            if status := _status_like(effect.name, sheet):
                tiers = effect.amount or status.tier
                self._add(effect, Effects(reduce=[f"{status.name}-{tiers}"]), [sheet])
            else:
                self.taken.notes.append(f"{sheet.name} has no '{effect.name}', so nothing changes.")

    def _scratch_named(self, effect: Effect, bearers: Sequence[MistSheet]) -> None:
        held = self._held(effect.name, self._with_fellowship(bearers))
        self._scratch(effect, held)
        if held or self._is_answered("scratch") or self._held(effect.name, self.taker.others):
            return
        if not effect.is_exact and effect.verb == "remove" and self._is_answered():
            return
        owners = in_words([sheet.name for sheet in bearers])
        tags = [tag for sheet in bearers for tag in sheet.tags if tag.good and not tag.scratched]
        cause = "The Narrator picks the tag to scratch." if effect.is_exact else _SCRATCH_A_TAG
        if effect.name:
            cause = f"{owners} has no tag '{effect.name}' to scratch."
            self.taken.notes.append(f"{owners} has no '{effect.name}', so nothing changes.")
        if tags and effect.is_exact:
            names = [tag.name for tag in tags]
            raise Refusal(f"{cause} Add --scratch with {listed(names, 'or')}.", "ambiguous", names)
        if tags:
            each_tag = [
                Meaning(f"Scratch '{tag.name}'", [self.number], scratch=[self._typed(tag)])
                for tag in tags
            ]
            self._ask(f"{cause} Which one is lost?", Meaning("Scratch none"), *each_tag)

    def _with_fellowship(self, bearers: Sequence[MistSheet]) -> list[MistSheet]:
        """Return the sheets that could lose a tag: the bearers, and a hero's fellowship."""
        holders = list(bearers)
        if not bearers or self.who.hero in bearers:
            holders += [ally for ally in self.who.allies if isinstance(ally, Fellowship)]
        return holders

    def _held(self, name: str, sheets: Sequence[MistSheet]) -> list[Tag]:
        """Return each sheet's helpful tag that has the name."""
        by_sheet: dict[str, Tag] = {}
        for sheet in sheets:
            for tag in sheet.tags:
                if tag.good is not False and fold(tag.name) == fold(name):
                    by_sheet.setdefault(tag.sheet.id, tag)
        return list(by_sheet.values())

    def _scratch(self, effect: Effect, tags: Sequence[Tag]) -> None:
        for tag in tags:
            if tag.scratched:
                self.taken.notes.append(f"{tag.sheet.name}'s '{tag.name}' is scratched already.")
            else:
                self._add(effect, Effects(scratch=[tag.name]), [tag.sheet])

    def _ask(self, text: str, default: Meaning, *others: Meaning) -> None:
        self.taken.doubts.append(about(self.number, text, default, *others))

    def _ask_about_unread(self, reading: Reading) -> None:
        told = f"{listed(reading.unread)} in Consequence {self.number} is not understood."
        flag = "--suffer" if self.taker.reacts else "--status"
        way_out = f"For an Effect in its place, add one, such as {flag} hurt-2."
        understood = effects_in_words(reading.effects, self.cast)
        self._ask(f"{told} {way_out}", Meaning(f"Only {understood}" if understood else "No Effect"))

    def _ask_which_option(self, options: Sequence[Sequence[Effect]]) -> None:
        first = self._meanings(options[:1])
        others = self._meanings(options[1:])
        default = Meaning(effects_in_words(options[0], self.cast) or "No Effect")
        if first and others:
            default = first[0]
        self._ask(f"Consequence {self.number} leaves a choice. Which applies?", default, *others)

    def _ask_which_status(self, effect: Effect, bearers: Sequence[MistSheet]) -> None:
        if self._is_answered("reduce"):
            return
        meanings = []
        for sheet in bearers:
            is_good = effect.sign == "+" if effect.sign else not self.who.opposes(sheet)
            for status in sheet.statuses:
                if status.good in (is_good, None):
                    reduction = f"{self._typed(status)}-{effect.amount or status.tier}"
                    label = f"Reduce '{status.name}'"
                    meanings.append(Meaning(label, [self.number], reduce=[reduction]))
        if meanings:
            self._ask("The Narrator picks the status. Which one?", Meaning("None"), *meanings)
        else:
            self.taken.notes.append("There is no such status to reduce, so nothing changes.")

    def _ask_who(self, effect: Effect) -> None:
        usual = self._bearers(effect)
        who = self.who
        likely = [*self._sheets_of(effect), self.owner, *who.foes, *who.heroes]
        sheets = {sheet.id: sheet for sheet in likely if sheet not in usual}.values()
        candidates = {sheet.name: [sheet] for sheet in sheets}
        if len(who.heroes) > 1:
            candidates["Every hero"] = self._every_hero()
        others = [each for pair in candidates.items() for each in self._giving(effect, *pair)]
        text = f"The text does not say clearly who gets '{effect.name}'"
        if effect.bearer.text:
            text += f" in '{effect.bearer.text}'"
        names = in_words([sheet.name for sheet in usual]) or "The hero"
        self._ask(f"{text}. Who does?", Meaning(names), *others)

    def _giving(self, effect: Effect, label: str, sheets: Sequence[MistSheet]) -> list[Meaning]:
        """Return the meaning in which some sheets get an Effect, if a line can say that.

        `--on` moves all of a Consequence, so an Effect that has others beside it is typed instead.
        """
        if all(map(self._is_unclear, self.effects)) or not effect.name:
            return [Meaning(label, [self.number], on=[sheet.handle for sheet in sheets])]
        bearer = Who(Role.SHEET, label, list(map(member_of, sheets)))
        return self._meanings([[effect._replace(bearer=bearer)]])

    def _meanings(self, options: Sequence[Sequence[Effect]]) -> list[Meaning]:
        """Return a meaning for each option whose Effects can be typed on the line."""
        meanings = []
        for option in options:
            fields: dict[str, list[str]] = {}
            for field, typed in (pair for effect in option for pair in self._as_typed(effect)):
                name = _IN_A_REACTION.get(field, field) if self.taker.reacts else field
                fields.setdefault(name, []).append(typed)
            is_whole = all(map(self._as_typed, option))
            if fields and is_whole:
                label = effects_in_words(option, self.cast)
                meanings.append(Meaning(label, [self.number], **fields))
        return meanings

    def _as_typed(self, effect: Effect) -> list[tuple[str, str]]:
        """Return the fields and values that would give an Effect, or none if there are none."""
        if effect.verb == "add" or not effect.name or self._is_unclear(effect):
            return []
        bearers = self._bearers(effect)
        found = []
        for sheet in bearers:
            name = self._qualified(effect.name, sheet)
            sign = self._sign_on(effect, bearers)
            status = _status_like(effect.name, sheet)
            if effect.kind == "tag" and effect.verb == "give":
                found.append(("tags", sign + name))
            elif effect.kind == "tag" and self._held(effect.name, [sheet]):
                found.append(("scratch", name))
            elif effect.verb in ("give", "raise") and (tier := self._shifted(effect, bearers)):
                if effect.verb == "raise":
                    tier = sheet.tier_above(effect.name, tier)
                found.append(("statuses", f"{sign}{name}-{tier}"))
            elif effect.verb in ("reduce", "remove") and status:
                found.append(("reduce", f"{self._typed(status)}-{effect.amount or status.tier}"))
        return found

    def _typed(self, held: Tag | Status) -> str:
        return self._qualified(held.name, held.sheet)

    def _qualified(self, name: str, sheet: MistSheet) -> str:
        """Return a name with its sheet before it, unless the line puts it there anyway."""
        is_usual = sheet is self.who.hero and not self.who.rules.side_of(*split_sign(name))
        return name if is_usual or sheet in self.on else f"{sheet.handle}/{name}"


def _status_like(name: str, sheet: MistSheet) -> Status | None:
    alike = (status for status in sheet.statuses if same_word(status.name, name))
    return sheet.status(name) or next(alike, None)


def _retypes(typed: str, effect: Effect) -> bool:
    """Return whether a typed Effect has the name of one in the text, and so takes its place."""
    return bool(effect.name) and fold(effect.name) in fold(typed)
