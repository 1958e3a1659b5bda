"""The flags that say who takes part in a Mist roll, and what is invoked."""

from collections.abc import Sequence
from typing import Annotated, Literal

from mistroll.campaign.transaction import Transaction, check_distinct
from mistroll.cli.grammar import Flags, flag
from mistroll.cli.running import (
    AllyNames,
    ChallengeNames,
    HeroName,
    Modifier,
    check_challenge_flags,
)
from mistroll.errors import Refusal
from mistroll.games.mist.participants import Participants, sheets_called
from mistroll.games.mist.power import Invocation
from mistroll.games.mist.sheet import Hero, MistSheet
from mistroll.games.mist.state import MistState, Roles

Might = Literal["favored", "extremely-favored", "imperiled", "extremely-imperiled"]
Stance = Annotated[
    Literal["before", "beside", "behind"] | None,
    flag(
        "--stance WHERE",
        "Who narrates: before (the Narrator), beside (both) or behind (the player).",
    ),
]


class Seating(Flags):
    hero: HeroName = None
    challenge: ChallengeNames = []
    no_challenge: Annotated[bool, flag("--no-challenge", "Leave the usual challenge out.")] = False
    allies: AllyNames = []

    def cast(self, table: Transaction) -> Participants:
        return self._around(table, table.one(self.hero, Hero), None)

    def _around(self, table: Transaction, hero: Hero | None, seats: Roles | None) -> Participants:
        check_challenge_flags(self.challenge, self.no_challenge)
        named = {"challenge": self.challenge, "with": self.allies}
        seated = {role: [_load(table, each, role) for each in named[role]] for role in named}
        taken = [*([hero] if hero else []), *seated["challenge"], *seated["with"]]
        check_distinct(taken)
        for role in named:
            if not named[role] and not (role == "challenge" and self.no_challenge):
                others = {sheet.id for sheet in (*taken, *seated["challenge"])}
                seated[role] = [s for s in _usual(table, role, seats) if s.id not in others]
        fellowship = _fellowship(table, hero) if hero else None
        if fellowship and all(
            fellowship.id != each.id for each in (hero, *seated["challenge"]) if each
        ):
            seated["with"] = [*(s for s in seated["with"] if s.id != fellowship.id), fellowship]
        return Participants(
            hero, tuple(seated["challenge"]), tuple(seated["with"]), table.sheets.finder.own_names
        )


class FollowUp(Seating):
    """About whoever rolled last, with the sheets of the roll that it follows."""

    def cast(self, table: Transaction) -> Participants:
        memory = MistState(table.state)
        if self.hero is None and memory.last_hero:
            hero: Hero | None = table.acting(table.expect(table.recall(memory.last_hero), Hero))
        else:
            hero = table.one(self.hero, Hero)
        return self._around(table, hero, self.seats(memory, hero.id if hero else ""))

    def seats(self, memory: MistState, hero: str) -> Roles | None:
        return memory.seats(hero)


class Spending(FollowUp):
    """Follows the roll that has the Power, which may be older than the hero's latest."""

    def seats(self, memory: MistState, hero: str) -> Roles | None:
        pool = memory.for_effects(hero)
        return pool.seats if pool else memory.seats(hero)


class Invoking(Flags):
    tag: Annotated[
        list[str],
        flag("--tag -t NAME", "Invoke a tag; +NAME helps and -NAME hinders. Repeats.", "tags"),
    ] = []
    status: Annotated[
        list[str],
        flag(
            "--status -s NAME[-TIER]",
            "Invoke a status; a sign works here too. Repeats.",
            "statuses new-status",
        ),
    ] = []
    against: Annotated[
        list[str],
        flag("--against -a NAME", "A tag or status that hinders. Repeats.", "tags statuses"),
    ] = []
    burn: Annotated[
        list[str],
        flag("--burn -b TAG", "One tag gives 3 instead of 1, and is scratched.", "burnable"),
    ] = []
    all_statuses: Annotated[bool, flag("--all-statuses", "Invoke every status on the sheets.")] = (
        False
    )
    might: Annotated[
        Might | None,
        flag(
            "--might LEVEL",
            "favored (+3), extremely-favored (+6), imperiled (-3) or extremely-imperiled (-6).",
        ),
    ] = None
    modifier: Modifier = 0

    @property
    def invocation(self) -> Invocation:
        return Invocation(
            self.tag,
            self.status,
            self.against,
            self.burn,
            self.all_statuses,
            self.might,
            self.modifier,
        )


def bearers(table: Transaction, cast: Participants, typed: Sequence[str]) -> list[MistSheet]:
    """The sheets that `--on` names. One that is in the roll keeps the role that it has there."""
    seated = {sheet.id: sheet for sheet in cast.sheets}
    sheets = []
    for name in typed:
        try:
            sheet = _load(table, name, "")
        except Refusal:
            in_roll = sheets_called(name, cast.sheets)
            if len(in_roll) != 1:
                raise
            sheet = in_roll[0]
        sheets.append(seated.get(sheet.id, sheet))
    check_distinct(sheets)
    return sheets


def _load(table: Transaction, typed: str, role: str) -> MistSheet:
    return table.expect(table.sheet(typed, role), MistSheet)


def _usual(table: Transaction, role: str, seats: Roles | None) -> list[MistSheet]:
    if seats is None:
        return [table.expect(sheet, MistSheet) for sheet in table.defaults(role, "mist")]
    present = [each for each in seats[role] if table.store.exists(table.paths.path_of(each))]
    table.warnings += [
        f"{each} is gone, and is left out." for each in seats[role] if each not in present
    ]
    return [table.expect(table.recall(each, role), MistSheet) for each in present]


def _fellowship(table: Transaction, hero: Hero) -> MistSheet | None:
    name = hero.data["fellowship"]
    if not name:
        return None
    try:
        path = table.sheets.finder.find_near(name, hero.id)
    except Refusal as refusal:
        table.warnings.append(f"{hero.name}'s fellowship is left out. {refusal}")
        return None
    return table.expect(table.at(path, "fellowship"), MistSheet)
