"""Loads the running scene and the sheets that take part in a command of Legend in the Mist."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import TypedDict, TypeVar

from mistroll.caching import cached_property
from mistroll.engine.command import Commands
from mistroll.engine.follow_ups import SheetWord
from mistroll.engine.links import follow
from mistroll.engine.transaction import Transaction, check_distinct, expect
from mistroll.errors import FollowUp, Meaning, Question, Refusal
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.requests import Who
from mistroll.games.mist.common.results import DueThreat
from mistroll.games.mist.common.stage import Stage
from mistroll.games.mist.common.state import MistState, Roles
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.kinds import Hero, Scene
from mistroll.games.mist.sheets.mentions import SCENE, sheets_called
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.requests import TypedText, check_challenges
from mistroll.model.sheet import Sheet
from mistroll.names import fits, fold, split_tier, too_many, words
from mistroll.phrases import listed
from mistroll.storage.finder import original_name
from mistroll.storage.paths import SUFFIXES, real_path
from mistroll.storage.system import shell_word

S = TypeVar("S", bound=MistSheet)

# The commands whose sheets a `Loader` finds, and whether the first argument is such a sheet.
_FINDS_SHEETS_BY_WORD = {
    **dict.fromkeys(("detailed", "spend", "reaction", "suffer", "push"), False),
    **dict.fromkeys(("threat", "mark", "theme improve", "theme evolve", "theme replace"), True),
}
SHORTEST_WORD = 3
_NOT_NAMES = ("the", "and", SCENE)

# A status in a text, such as the "off-balance-2" of "A shove (off-balance-2)".
_A_STATUS = r"(?<![\w-])[^\W\d]{2,30}(?:-[^\W\d]{1,30}){0,4}-[1-6](?![\w-])"


class Running(TypedDict):
    """The stored state of the running scene."""

    sheet: str
    # Each copy that the scene made, and the name that the copy replaced on the scene's sheet.
    copies: dict[str, str | None]


def running(transaction: Transaction) -> Running | None:
    return transaction.state.get(SCENE, Running)


def load(transaction: Transaction) -> Stage | None:
    scene = running(transaction)
    if scene is None:
        return None
    if not transaction.has(scene["sheet"]):
        raise _broken_scene(f"{scene['sheet']} is gone")
    try:
        sheet = expect(transaction.recall(scene["sheet"]), Scene)
    except Refusal as refusal:
        raise _broken_scene(str(refusal).rstrip(".")) from None
    return with_members(transaction, sheet)


def with_members(transaction: Transaction, scene: Scene) -> Stage:
    heroes = {hero.id: hero for _, hero in members(transaction, scene, "heroes", Hero)}
    foes = {foe.id: foe for _, foe in members(transaction, scene, "challenges", MistSheet)}
    allies = {ally.id: ally for _, ally in members(transaction, scene, "allies", MistSheet)}
    return Stage(
        scene,
        tuple(heroes.values()),
        tuple(foe for foe in foes.values() if foe.id not in heroes),
        tuple(ally for ally in allies.values() if ally.id not in {*heroes, *foes}),
    )


def members(
    transaction: Transaction, scene: Scene, key: str, model: type[S]
) -> Iterator[tuple[str, S]]:
    """Yield each name under the scene's `key` with its sheet. Warn of any that fail to load."""
    role = "hero" if model is Hero else "challenge"
    for name in scene.data[key]:
        if fold(name) in (scene.origin.unseen or ()):
            continue
        try:
            yield name, expect(transaction.at(follow(transaction, scene, name), role), model)
        except Refusal as refusal:
            transaction.warnings.append(
                f"'{name}' is left out of {scene.name}. {refusal} "
                f"Put that right, or use 'mistroll scene drop {shell_word(name)}'."
            )


def called(transaction: Transaction, stage: Stage, typed: str) -> list[MistSheet]:
    """Return the members that match a name, or nothing if the name should be loaded as a file."""
    stems = [fold(each.origin.stem) for each in stage.members]
    originals = (split_tier(stem)[0] for stem in stems)
    is_copied = fold(typed) not in stems and fold(typed) in originals
    # A sheet's full name beats the members, unless the sheet is a template or they are its copies.
    if not is_copied and fold(typed) != SCENE:
        paths = transaction.sheets.finder.own_names.get(fold(typed), ())
        if any(not transaction.at(real_path(path)).template for path in paths):
            return []
    if "/" in typed or typed.lower().endswith(SUFFIXES):
        return []
    return stage.called(typed)


class Scope(Enum):
    """Which sheets a command is about when its request names none.

    A command that declares no scope is about the acting hero and the usual challenges.
    """

    LATEST_ROLL = "whoever rolled last, with the other sheets of that roll"
    UNSPENT_POWER = "whoever rolled last, with the other sheets of the roll that left Power"
    NAMED_SHEETS = "only the usual hero"
    THREATENING = "the sheets that have Threats"


class Loader:
    """Loads the sheets for one command. Names match a running scene's members first."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction

    @cached_property
    def state(self) -> MistState:
        return MistState(self.transaction.state)

    @cached_property
    def rules(self) -> HouseRules:
        return HouseRules.of(self.transaction.store.settings)

    @cached_property
    def stage(self) -> Stage | None:
        return load(self.transaction)

    def all_called(self, typed: str, role: str = "") -> list[MistSheet]:
        """Return the sheet that a name matches, or in a scene a template's copies not overcome."""
        is_new = typed not in self.transaction.found
        if self.stage and is_new and (members := called(self.transaction, self.stage, typed)):
            return members
        if fold(typed) == SCENE and SCENE not in self.transaction.sheets.finder.own_names:
            raise no_scene()
        return [expect(self.transaction.sheet(typed, role), MistSheet)]

    def called(self, typed: str, role: str = "") -> MistSheet:
        sheet, *others = self.all_called(typed, role)
        if others:
            raise too_many(typed, (each.handle for each in (sheet, *others)))
        return sheet

    def hero(self, typed: str | None, follows: bool = False, asks: bool = True) -> Hero | None:
        """Return the named hero, or else the default. `follows` prefers whoever rolled last."""
        transaction = self.transaction
        stage = self.stage
        if typed is None and transaction.own_hero and (stage or transaction.context.seat):
            typed = transaction.own_hero
        if typed is not None:
            return transaction.acting(expect(self.called(typed, "hero"), Hero))
        if follows and self.state.last_hero:
            return self.recall_hero(self.state.last_hero)
        if not (stage and stage.heroes):
            return transaction.one(None, Hero)
        waiting = stage.spotlight(self.state) or stage.heroes
        if len(waiting) == 1:
            return transaction.acting(waiting[0])
        if not asks:
            return None
        handles = [hero.handle for hero in waiting]
        message = f"Who acts? Name one with --hero: {listed(handles, 'or')}."
        short = f"Who acts? Put {listed(handles, 'or')} first, as in: q {handles[0]} TAG."
        raise Refusal(message, "ambiguous", handles, short=short)

    def ask_about_the_description(self, request: Who) -> None:
        """Ask about a typed description that could be meant as a hero, or as statuses."""
        description = self.transaction.request.get("description")
        if not isinstance(description, TypedText):
            return
        ask = partial(Question, fields=["description"], typed=description)
        is_hero_named = request["hero"] or request["no_hero"]
        if not is_hero_named and (hero := self.hero_with_whole_name(description)):
            text = f"Is '{description}' the hero, or the description?"
            as_hero = Meaning(f"The hero is {hero.name}", [], hero=hero.handle)
            default = Meaning("The description, with the usual hero")
            self.transaction.ask(ask(text, default=default, others=[as_hero]))
        if as_statuses := self._as_statuses(description):
            text = f"Is '{description}' only a description, or does it name a status?"
            default = Meaning("Only a description")
            self.transaction.ask(ask(text, default=default, others=[as_statuses]))

    def _as_statuses(self, description: str) -> Meaning | None:
        """Return the statuses that a description is, or that it has in place of any Effect."""
        if "-" not in description:
            return None
        request = self.transaction.request
        gives_statuses = self.transaction.path in ("spend", "suffer", "reaction")
        statuses = [
            each
            for each in re.findall(_A_STATUS, description)
            if (gives_statuses and each.islower()) or self.rules.is_status(split_tier(each)[0])
        ]
        is_only_statuses = not words(re.sub(_A_STATUS, "", description).replace(" and ", " "))
        is_the_only_effect = self.transaction.path == "suffer" and request.keys().isdisjoint(
            ("statuses", "take", "reduce")
        )
        if not statuses or not (is_only_statuses or is_the_only_effect):
            return None
        field = "suffer" if self.transaction.path == "reaction" else "statuses"
        kept = [] if is_only_statuses else [description]
        return Meaning(f"The status {listed(statuses)}", kept, **{field: statuses})

    def hero_with_whole_name(self, text: str) -> Hero | None:
        """Return the hero whose file or name is exactly a text, without using that hero."""
        transaction = self.transaction
        if not fold(text) or "/" in text:
            return None
        with suppress(Refusal), transaction.browsing():
            for path in transaction.sheets.finder.fitting(text):
                sheet = transaction.at(real_path(path))
                if isinstance(sheet, Hero) and fold(text) in map(fold, (sheet.name, path.stem)):
                    return sheet
        return None

    def recall_hero(self, sheet_id: str) -> Hero:
        return self.transaction.acting(expect(self.transaction.recall(sheet_id, "hero"), Hero))

    def participants(self, who: Who, asks: bool = True) -> Participants:
        """Return the sheets that the request names, with the defaults for roles not named."""
        follows = self.transaction.scope in (Scope.LATEST_ROLL, Scope.UNSPENT_POWER)
        hero = None
        if not who["no_hero"]:
            hero = self.hero(who["hero"], follows=follows, asks=asks)
        check_challenges(who["challenges"], who["no_challenge"])
        challenges = [self._roll_member(name, "challenge") for name in who["challenges"]]
        allies = [self._roll_member(name, "with") for name in who["allies"]]
        named = [sheet for sheet in (hero, *challenges, *allies) if sheet]
        check_distinct(named)

        earlier = self._earlier_roles(hero) if follows else None
        taken = {sheet.id for sheet in named}
        if not challenges and not who["no_challenge"]:
            defaults = self._default_sheets("challenge", earlier)
            challenges = [sheet for sheet in defaults if sheet.id not in taken]
            taken.update(sheet.id for sheet in challenges)
        if not allies:
            defaults = self._default_sheets("with", earlier)
            allies = [sheet for sheet in defaults if sheet.id not in taken]

        found = self.around(hero, challenges, allies)
        if who["no_hero"]:
            found = found._replace(party=())
        return found._replace(no_target=who["no_challenge"], no_hero=who["no_hero"])

    def around(
        self, hero: Hero | None, challenges: Sequence[MistSheet], allies: Sequence[MistSheet] = ()
    ) -> Participants:
        """Return the given sheets as participants, adding the hero's fellowship and the scene."""
        named = {each.id for each in (hero, *challenges, *allies) if each}
        if self.stage:
            standing = [ally for ally in self.stage.allies if not ally.overcome]
            allies = [*allies, *(ally for ally in standing if ally.id not in named)]
        fellowship = self.fellowship(hero) if hero else None
        if fellowship and all(fellowship.id != each.id for each in (hero, *challenges) if each):
            allies = [*(each for each in allies if each.id != fellowship.id), fellowship]
        offstage = self.transaction.sheets.finder.own_names
        who = Participants(self.rules, hero, tuple(challenges), tuple(allies), offstage)
        if self.stage is None:
            return who
        friends = {each.id for each in who.friends}
        in_roll = {each.id for each in who.sheets}
        return who._replace(
            scene=self.stage.scene,
            foes=tuple(foe for foe in self.stage.standing_foes if foe.id not in friends),
            party=tuple(other for other in self.stage.heroes if other.id not in in_roll),
        )

    def bearers(self, who: Participants, typed: Sequence[str]) -> list[MistSheet]:
        """Return the named sheets that receive Effects. A sheet in the roll keeps its role."""
        in_reach = {sheet.id: sheet for sheet in who.reach}
        sheets = []
        for name in typed:
            try:
                found = self.all_called(name)
            except Refusal:
                found = sheets_called(name, who.sheets)
                if len(found) != 1:
                    raise
            sheets += [in_reach.get(sheet.id, sheet) for sheet in found]
        check_distinct(sheets)
        return sheets

    def owner_of(self, threat: DueThreat) -> MistSheet:
        """Return the sheet that owns a Threat. Release 1.0 stored only the sheet's handle."""
        if not threat["sheet"]:
            return self.called(threat["handle"], "challenge")
        return expect(self.transaction.recall(threat["sheet"], "challenge"), MistSheet)

    def fellowship(self, hero: Hero) -> MistSheet | None:
        name = hero.data["fellowship"]
        transaction = self.transaction
        if not name:
            return None
        try:
            path = follow(transaction, hero, name)
        except Refusal as refusal:
            transaction.warnings.append(f"{hero.name}'s fellowship is left out. {refusal}")
            return None
        return expect(transaction.at(path, "fellowship"), MistSheet)

    def _roll_member(self, typed: str, role: str) -> MistSheet:
        sheet = self.called(typed, role)
        if isinstance(sheet, Scene):
            raise Refusal(
                f"{sheet.name} is a {sheet.kind}, which is in every roll while it runs. "
                f"Leave it out, or use 'mistroll scene start {shell_word(sheet.handle)}'."
            )
        return sheet

    def _earlier_roles(self, hero: Hero | None) -> Roles | None:
        """Return the ids, by role, of the other sheets in the roll that this command follows."""
        key = hero.id if hero else ""
        # The roll that has the Power may be older than the hero's latest.
        if self.transaction.scope is Scope.UNSPENT_POWER and (pool := self.state.for_effects(key)):
            return pool["seats"]
        return self.state.roles(key)

    def _default_sheets(self, role: str, earlier: Roles | None) -> list[MistSheet]:
        transaction = self.transaction
        if earlier is None and self.stage and role == "challenge":
            return []
        if earlier is None:
            defaults = transaction.defaults(role, MistSheet.system)
            return [expect(each, MistSheet) for each in defaults]
        ids = earlier.get(role, [])
        present = []
        for sheet_id in ids:
            if transaction.has(sheet_id):
                present.append(sheet_id)
            else:
                transaction.warnings.append(f"{sheet_id} is gone, and is left out.")
        return [expect(transaction.recall(each, role), MistSheet) for each in present]


class ShortNames:
    """Puts the shortest whole word that finds a sheet in the place of its handle, in follow-ups.

    It is used after the command is saved, so it sees the scene as the follow-up will.
    """

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._loader = Loader(transaction)

    def __call__(self, follow_up: FollowUp) -> FollowUp:
        if follow_up.command not in _FINDS_SHEETS_BY_WORD:
            return follow_up
        arguments = list(follow_up.arguments)
        if arguments and _FINDS_SHEETS_BY_WORD[follow_up.command]:
            arguments[0] = self._word_for(arguments[0])
        flags = dict(follow_up.flags)
        for name in ("hero", "challenge", "on"):
            if isinstance(handle := flags.get(name), str):
                flags[name] = self._word_for(handle)
        return FollowUp(follow_up.command, *arguments, **flags)

    def _word_for(self, handle: str) -> str:
        sheet = self._transaction.with_handle(handle)
        if sheet is None:
            return handle
        with suppress(Refusal), self._transaction.browsing():
            for word in sorted(words(sheet.origin.stem), key=len):
                is_shorter = SHORTEST_WORD <= len(word) < len(handle)
                is_telling = word.isalpha() and word not in _NOT_NAMES
                if is_shorter and is_telling and self._finds_only(word, sheet):
                    return SheetWord(word, handle)
        return handle

    def _finds_only(self, word: str, sheet: Sheet) -> bool:
        stage = self._loader.stage
        if stage is None:
            return self._fits_only_the_file(word, sheet)
        # An overcome copy is a rival too, since it may stand again before the line is run.
        fitting = [each.id for each in sheets_called(word, stage.members)]
        return fitting == [sheet.id] and bool(called(self._transaction, stage, word))

    def _fits_only_the_file(self, word: str, sheet: Sheet) -> bool:
        """Return whether a word finds a sheet outside a scene, without searching any library."""
        finder = self._transaction.sheets.finder
        paths = self._transaction.paths
        files = []
        for name, with_that_name in finder.own_names.items():
            if word in name.replace("'", ""):  # This is far quicker than matching every name.
                files += with_that_name
        if not (files or paths.libraries):
            files = finder.examples
        found = fits(word, files, lambda path: path.stem)
        if [real_path(each) for each in found] != [paths.path_of(sheet.id)]:
            return False
        if sheet.data["kind"] and not original_name(found[0].name):
            return True  # It is no other program's file, so it need not be parsed again.
        return bool(finder.sheets_among(found))


class MistCommands(Commands):
    """The base of each group of commands of Legend in the Mist."""

    _system = "mist"

    @cached_property
    def _loader(self) -> Loader:
        self._transaction.shorten_names = ShortNames(self._transaction)
        return Loader(self._transaction)


def no_scene() -> Refusal:
    return Refusal("No scene is running. Start one with 'mistroll scene start NAME'.")


def _broken_scene(cause: str) -> Refusal:
    return Refusal(
        f"The scene cannot go on. {cause}. Put that right, or use 'mistroll scene end'.", "file"
    )
