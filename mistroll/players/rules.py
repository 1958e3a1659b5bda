"""The results that players see, and the tags and statuses that a hero can choose from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

from mistroll import catalog
from mistroll.games.mist.actions.power import InvokedStatus, InvokedTag, burn_objection
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.model.hiding import PLACEHOLDER, Secrets

_TITLES = {"backpack": "Backpack", "story": "Story tags", "relationship": "Relationships"}
# The advice on a card is written for the Narrator, and can quote a foe's limits.
_FOR_THE_NARRATOR = ("next", "notes", "warnings", "features", "mights_left_out")


def for_players(
    result: Mapping[str, Any], secrets: Secrets, friends: Sequence[str]
) -> dict[str, Any] | None:
    """Return what a seat sees of a result, which also lacks the foes' weaknesses and limits.

    `friends` are the heroes' sheets.
    """
    if result["form"] == "odds":  # The odds of a roll repeat what the player typed.
        result = {**result, "by": result.get("hero") or "a player"}
    shown = catalog.for_players(result, secrets)
    if shown is None or shown["form"] in ("sheet", "sheets"):
        return shown
    if shown["form"] == "odds":
        del shown["by"]
    shown |= {key: [] for key in _FOR_THE_NARRATOR if key in shown}
    if "factors" in shown:
        shown["factors"] = [
            each | {"name": PLACEHOLDER, "source": None}
            if each.get("tag_kind") == "weakness" and each["source"] not in friends
            else each
            for each in shown["factors"]
        ]
    if "effects" in shown:
        shown["limits"] = []
        shown["changes"] = [each for each in shown["changes"] if each["entry"][0] != "limits"]
    return shown


class Choice(TypedDict):
    """A tag or a status that a roll can invoke, by giving `word` in `field`."""

    name: str
    field: str
    word: str
    flipped: str  # the word that invokes it for the other side
    worth: int
    good: bool | None  # for whoever has it; None if each roll decides
    scratched: bool
    burnable: bool
    used_once: bool  # one use scratches it
    barred: bool  # it helped the hero's action, so it cannot help the reaction


class Group(TypedDict):
    title: str
    quest: str | None
    choices: list[Choice]


def own_choices(who: Participants, state: MistState) -> list[Group]:
    """Return the hero's statuses, themes and other tags, and those of the hero's fellowship."""
    groups: list[Group] = []
    for sheet in (each for each in who.friends if each is who.hero or each.kind == "fellowship"):
        is_own = sheet is who.hero
        by_title = {"Statuses" if is_own else sheet.name: list(_of_statuses(who, sheet))}
        for tag in sheet.tags:
            title = tag.theme or (_TITLES.get(tag.kind, "Other tags") if is_own else sheet.name)
            by_title.setdefault(title, []).extend(_of_tag(who, state, tag))
        quests = {theme["name"]: theme["quest"] for theme in sheet.data["themes"]}
        groups += [
            Group(title=title, quest=quests.get(title), choices=choices)
            for title, choices in by_title.items()
            if choices
        ]
    return groups


def choices_on(who: Participants, state: MistState, sheet: MistSheet) -> list[Choice]:
    """Return what a roll can invoke of a foe, an ally, another hero or the scene."""
    tags = (tag for tag in who.tags_in([sheet]) if not tag.scratched)
    return [*_of_statuses(who, sheet), *(e for tag in tags for e in _of_tag(who, state, tag))]


def choices_to_borrow(who: Participants, state: MistState, lender: MistSheet) -> list[Choice]:
    """Return the helpful tags of another hero, of which a roll that names the hero may use one."""
    tags = (tag for tag in lender.tags if tag.good and not tag.scratched)
    return [choice for tag in tags for choice in _of_tag(who, state, tag)]


def _of_tag(who: Participants, state: MistState, tag: Tag) -> Iterator[Choice]:
    for helps in _sides(who, tag.sheet, tag.good):
        invoked = InvokedTag(tag.name, helps, tag)
        yield Choice(
            name=tag.name,
            field="tags",
            word=invoked.typed,
            flipped=invoked._replace(helps=not helps).typed,
            used_once=tag.used_once,
            worth=invoked.value,
            good=tag.good,
            scratched=tag.scratched,
            burnable=not (tag.scratched or burn_objection(who, invoked)),
            barred=helps and invoked.identity in state.helped(who),
        )


def _of_statuses(who: Participants, sheet: MistSheet) -> Iterator[Choice]:
    for status in who.statuses_in([sheet]):
        for helps in _sides(who, sheet, status.good):
            yield Choice(
                name=f"{status.name}-{status.tier}",
                field="statuses",
                word=InvokedStatus(status.name, helps, status.tier, sheet).typed,
                flipped=InvokedStatus(status.name, not helps, status.tier, sheet).typed,
                used_once=False,
                worth=status.tier if helps else -status.tier,
                good=status.good,
                scratched=False,
                burnable=False,
                barred=False,
            )


def _sides(who: Participants, sheet: MistSheet, good: bool | None) -> list[bool]:
    """Return whether something helps the roll, or both answers if each roll decides."""
    return [True, False] if good is None else [good != who.opposes(sheet)]
