"""The menus of a hero's page, in which a player builds a request by picking.

A menu is a tree of questions. Each answer adds fields to the request, and may lead to more
questions. The seat's preview then says what the request would do, so a menu decides nothing.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

from mistroll.games.mist.actions.views import PRICES
from mistroll.games.mist.common.requests import Price
from mistroll.games.mist.sheets.keys import THEME_TRACK, TRACKS, Level
from mistroll.model.shapes import TOP_TIER, Data
from mistroll.players.bearers import Bearer, EffectOffer
from mistroll.players.seat_use import Outlook

COMMON_DICE = ("1d6", "2d6", "3d6", "1d20", "1d100")


class Answer(NamedTuple):
    """Something to tap. Where two answers fill one list, as "wounded" and "-2", they are joined."""

    label: str
    fields: Mapping[str, Any] = {}
    then: "Sequence[Pick | Entry]" = ()
    command: str = ""
    detail: str = ""
    key: str = ""  # tells answers with the same label apart


class Pick(NamedTuple):
    question: str
    answers: Sequence[Answer]
    is_optional: bool = False


class Entry(NamedTuple):
    """A question whose answer is typed."""

    question: str
    field: str
    is_list: bool = False
    is_optional: bool = False


class Menu(NamedTuple):
    title: str
    confirm: str  # the label of the button that sends the request
    steps: Sequence[Pick | Entry]
    command: str = ""
    fields: Mapping[str, Any] = {}


def menus(outlook: Outlook) -> dict[str, Menu]:
    """Return the menus that a hero can open now, by name."""
    sheet = outlook["sheet"]
    if sheet is None:
        return {}
    fellowship = outlook["fellowship"]
    found = {
        "statuses": _status_menu(sheet),
        "tags": _tag_menu(sheet),
        "new-theme": _new_theme_menu(sheet, fellowship),
        "sacrifice": _sacrifice_menu(sheet),
        "dice": _dice_menu(outlook["tables"]),
    }
    for theme in sheet["themes"]:
        answers = [*_theme_marks(sheet, theme), *_theme_growth(theme)]
        found[f"hero:{theme['name']}"] = _theme_menu(sheet, theme, answers)
    if fellowship:
        for theme in fellowship["themes"]:
            menu = _theme_menu(fellowship, theme, _theme_growth(theme))
            found[f"fellowship:{theme['name']}"] = menu
    if outlook["power"]:
        found["spend"] = _spending_menu(outlook)
    if outlook["board"]["camp"]:
        found["camp"] = _camp_menu(sheet, fellowship)
    return found


def _numbers(question: str, field: str, highest: int) -> Pick:
    """Return the question that puts a number of tiers after a status."""
    tiers = range(1, min(highest, TOP_TIER) + 1)
    return Pick(question, [Answer(str(tier), {field: [f"-{tier}"]}) for tier in tiers])


def _from_list(label: str, field: str, names: Sequence[str], command: str = "") -> list[Answer]:
    """Return an answer that leads to a list of names, or none if the list is empty."""
    if not names:
        return []
    which = Pick("Which one?", [Answer(name, {field: [name]}) for name in names])
    return [Answer(label, then=[which], command=command)]


def _new_name(field: str, question: str = "Its name") -> Entry:
    return Entry(question, field, is_list=True)


def _side(field: str) -> Pick:
    """Return the question that puts a sign before a new name."""
    sides = [Answer("Good", {field: ["+"]}), Answer("Bad", {field: ["-"]})]
    return Pick("Is it good or bad to have?", sides, is_optional=True)


# Spending Power


def _spending_menu(outlook: Outlook) -> Menu:
    power = outlook["power"]
    affordable = [offer for offer in outlook["effects"] if offer["cost"] <= power]
    answers = []
    for bearer in outlook["bearers"]:
        effects = []
        for offer in affordable:
            if offer["has_bearer"]:
                effects += _effect_on(bearer, offer, power)
        answer = Answer(
            bearer["name"],
            {"on": [bearer["word"]]},
            then=[Pick("What do you do?", effects)],
            detail="your target" if bearer["is_target"] else "",
            key=bearer["word"],
        )
        answers.append(answer)
    in_the_story = [
        Answer(offer["offer"], then=[_new_name(offer["field"], "What is it?")])
        for offer in affordable
        if not offer["has_bearer"]
    ]
    answers.append(Answer("The story", then=[Pick("What do you do?", in_the_story)]))
    return Menu(f"{power} Power to spend", "Spend", [Pick("On whom, or what?", answers)], "spend")


def _effect_on(bearer: Bearer, offer: EffectOffer, power: int) -> list[Answer]:
    """Return the answer for one kind of Effect, or none if the bearer has nothing to pick."""
    field = offer["field"]
    names = {}
    for held in bearer["picks"].get(field, ()):
        detail = f"now {held['tier']}" if held["tier"] else ""
        names[held["name"]] = Answer(held["name"], {field: [held["name"]]}, detail=detail)
    if offer["has_tiers"] and offer["takes_new_name"]:
        for limit in bearer["limits"]:
            status = limit["status"]
            track = f"{limit['name']} {limit['tier']}"
            if limit["max"]:
                track += f"/{limit['max']}"
            names[status] = Answer(status, {field: [status]}, detail=track)
    answers = list(names.values())
    naming: list[Pick | Entry] = [_new_name(field)]
    if bearer["kind"] == "scene":  # It is on nobody's side.
        naming.insert(0, _side(field))
    steps: list[Pick | Entry]
    if answers:
        if offer["takes_new_name"]:
            answers.append(Answer("A new one", then=naming))
        steps = [Pick("Which one?", answers)]
    elif offer["takes_new_name"]:
        steps = naming
    else:
        return []
    if offer["has_tiers"]:
        steps.append(_numbers("How many tiers?", field, power // offer["cost"]))
    return [Answer(offer["offer"], then=steps)]


# Changing the sheet


def _status_menu(sheet: Data) -> Menu:
    held = list(sheet["statuses"])
    tier = _numbers("Which tier?", "statuses", TOP_TIER)
    answers = [Answer("Take a new status", then=[_side("statuses"), _new_name("statuses"), tier])]
    for name, status in sheet["statuses"].items():
        by = _numbers("By how many tiers?", "reduce", status["tier"])
        changes = [
            Answer("Add to it", {"statuses": [name]}, [tier]),
            Answer("Reduce it", {"reduce": [name]}, [by]),
            Answer("Remove it", {"remove": [name]}),
        ]
        others = [Answer(each, {"merge": [each]}) for each in held if each != name]
        if others:
            onto = Pick("On which?", others)
            changes.append(Answer("Stack it on another", {"merge": [f"{name}="]}, [onto]))
        label = f"{name}-{status['tier']}"
        answers.append(Answer(label, then=[Pick("What happens to it?", changes)], key=name))
    if held:
        answers.append(Answer("Remove them all", {"clear_statuses": True}))
    return Menu("Statuses", "Propose", [Pick("What changes?", answers)], "mark")


def _tag_menu(sheet: Data) -> Menu:
    loose = [tag for tag in sheet["tag_details"] if not tag["theme"]]
    answers = [
        Answer("Add to the backpack", then=[_new_name("backpack")]),
        Answer("Add a story tag", then=[_side("tags"), _new_name("tags")]),
        Answer("Add a single-use tag", then=[_new_name("single_use")]),
        *_tag_changes(loose),
    ]
    if sheet["scratched"]:
        answers.append(Answer("Recover every tag", {"recover_all": True}))
    if sheet["story"]:
        answers.append(Answer("Remove every story tag", {"clear_story": True}))
    return Menu("Backpack and other tags", "Propose", [Pick("What changes?", answers)], "mark")


def _tag_changes(tags: Sequence[Data]) -> list[Answer]:
    scratched = [tag["name"] for tag in tags if tag["scratched"]]
    whole = [tag["name"] for tag in tags if not tag["scratched"] and tag["kind"] != "weakness"]
    listed = [tag["name"] for tag in tags if tag["name"] != tag["theme"]]
    return [
        *_from_list("Scratch a tag", "scratch", whole),
        *_from_list("Recover a tag", "recover", scratched),
        *_from_list("Remove a tag", "remove", listed),
    ]


def _theme_menu(owner: Data, theme: Data, answers: Sequence[Answer]) -> Menu:
    steps = [Pick("What changes?", answers)]
    return Menu(theme["name"], "Propose", steps, "mark", {"hero": owner["name"]})


def _theme_marks(sheet: Data, theme: Data) -> list[Answer]:
    name = theme["name"]
    tags = [tag for tag in sheet["tag_details"] if tag["theme"] == name]
    with_room = [track for track in TRACKS if theme[track] < THEME_TRACK]
    return [
        *(Answer(f"Mark {track.capitalize()}", {track: [name]}) for track in with_room),
        *_tag_changes(tags),
        Answer("Add a tag", {"theme": name}, [_new_name("tags")]),
        Answer("Add a weakness", {"theme": name, "tags": ["-"]}, [_new_name("tags")]),
    ]


def _theme_growth(theme: Data) -> list[Answer]:
    """Return the ways to grow a theme. The preview says if one has not been earned."""
    which = {"theme": theme["name"]}
    weaknesses = [Answer(name, {"drop_weakness": name}) for name in theme["weaknesses"]]
    purchases = [
        Answer("A power tag", then=[_new_name("tags")]),
        Answer("A weakness", then=[_new_name("weaknesses")]),
        Answer("A special improvement", then=[Entry("What is it?", "special")]),
        Answer("Empty Milestone and Abandon", {"clear_tracks": True}),
        Answer("Promise", {"promise": True}),
    ]
    if weaknesses:
        purchases.append(Answer("Be rid of a weakness", then=[Pick("Which one?", weaknesses)]))
    new_words = [_new_name("reword", "Its new words")]
    old_names = [*theme["tags"], *theme["weaknesses"]]
    rewordings = [Answer(name, {"reword": [f"{name}="]}, new_words) for name in old_names]
    reword = Pick("Reword a tag too?", rewordings, is_optional=True)
    return [
        Answer(
            "Spend an improvement",
            which,
            [Pick("What does it buy?", purchases), reword],
            "theme improve",
            detail=f"{theme['improvements']} to spend",
        ),
        Answer(
            "Evolve it",
            which,
            [*_about_a_theme(), reword],
            "theme evolve",
            detail=f"Milestone {theme['milestone']}/{THEME_TRACK}",
        ),
        Answer(
            "Replace it",
            which,
            [*_about_a_theme(), _new_name("weaknesses", "Its weakness")],
            "theme replace",
            detail=f"Abandon {theme['abandon']}/{THEME_TRACK}",
        ),
    ]


def _about_a_theme() -> list[Pick | Entry]:
    levels = [Answer(level.capitalize(), {"might": level}) for level in get_args(Level)]
    return [
        Entry("Its title", "title"),
        Entry("Its Quest", "quest", is_optional=True),
        Entry("Its type", "type", is_optional=True),
        Pick("Its Might", levels, is_optional=True),
    ]


def _new_theme_menu(sheet: Data, fellowship: Data | None) -> Menu:
    kinds = [
        Answer("A theme", {"hero": sheet["name"]}, _about_a_theme()),
        Answer(
            "A story theme", {"hero": sheet["name"], "story": True}, [Entry("Its title", "title")]
        ),
    ]
    if fellowship:
        kinds.append(Answer("A fellowship theme", {"hero": fellowship["name"]}, _about_a_theme()))
    steps: list[Pick | Entry] = [
        Pick("What kind?", kinds),
        Entry("A tag beside its title", "tags", is_list=True, is_optional=True),
        Entry("Its weakness", "weaknesses", is_list=True, is_optional=True),
    ]
    return Menu("A new theme", "Propose", steps, "theme add")


# Camp, sacrifice and dice


def _themes(*sheets: Data | None) -> list[Answer]:
    names = [theme["name"] for sheet in sheets if sheet for theme in sheet["themes"]]
    return [Answer(name, {"theme": name}) for name in names]


def _camp_menu(sheet: Data, fellowship: Data | None) -> Menu:
    tiers = [Answer(str(tier), {"heal": tier}) for tier in range(TOP_TIER + 1)]
    held = [
        Answer(name, {"reduce": [name]}, [_numbers("By how many tiers?", "reduce", each["tier"])])
        for name, each in sheet["statuses"].items()
    ]
    healing = [
        Pick("Reduce every bad status by", tiers, is_optional=True),
        Pick("Reduce one status", held, is_optional=True),
    ]
    theme = Pick("On which theme?", _themes(sheet, fellowship))
    activities = [
        Answer("Rest", then=healing if held else [], command="camp rest"),
        Answer("Reflect", then=[theme], command="camp reflect"),
    ]
    steps = [Pick("What do you do?", activities)]
    return Menu("At camp", "Propose", steps, fields={"hero": sheet["name"]})


def _sacrifice_menu(sheet: Data) -> Menu:
    prices = [
        Answer(level.capitalize(), {"level": level}, detail=PRICES[level].partition(": ")[2])
        for level in get_args(Price)
    ]
    steps: list[Pick | Entry] = [
        Pick("What is the price?", prices),
        Pick("Which theme pays it?", _themes(sheet), is_optional=True),
        Entry("What do you attempt?", "description", is_optional=True),
    ]
    return Menu("Sacrifice", "Propose", steps, "sacrifice")


def _dice_menu(tables: Mapping[str, str]) -> Menu:
    dice = [Answer(each, {"expression": each}) for each in COMMON_DICE]
    dice.append(Answer("Others", then=[Entry("Which dice?", "expression")]))
    names = [Answer(name, {"name": handle}, key=handle) for handle, name in tables.items()]
    answers = [
        Answer("Dice", then=[Pick("Which ones?", dice)], command="roll"),
        Answer("A table", then=[Pick("Which table?", names)], command="draw"),
    ]
    return Menu("Dice and tables", "Roll", [Pick("What do you roll?", answers)])
