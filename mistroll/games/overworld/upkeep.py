"""Keeping the map and the heroes' stances up to date."""

from collections.abc import Sequence

from mistroll.errors import Refusal
from mistroll.games.overworld.sheet import Hero, Map
from mistroll.model.results import Draft, Facts, Result, playable
from mistroll.model.sheet import name_of
from mistroll.names import counted, fits, listed, near_misses, pick, tidy
from mistroll.quoting import command_line

TAG_VALUE = 2


def use_tag(draft: Draft, map: Map, name: str) -> None:
    left = map.at(("tags", name, "uses")) - 1
    if left:
        draft.set(map, ("tags", name, "uses"), left, f"{name}: {counted(left, 'use')} left")
    else:
        draft.set(map, ("tags", name), None, f"{name}: used up, and off the map")


def add_tag(map: Map, typed: str, uses: int, gm: bool) -> Result:
    """One that is there already gains the uses."""
    draft, name = Draft(), tidy(map.unqualified(typed))
    held = playable(map).at(("tags", name))
    if held is None:
        text = f"{name}: new, with {counted(uses, 'use')}"
        draft.set(map, ("tags", name), {"name": name, "uses": uses, "gm": gm}, text)
    elif held["gm"] != gm:
        whose, way_out = ("GM's", "Add --gm") if held["gm"] else ("players'", "Drop --gm")
        raise Refusal(
            f"'{held['name']}' is on the map as the {whose}. {way_out}, or pick another name."
        )
    else:
        name, uses = held["name"], held["uses"] + uses
        draft.set(map, ("tags", name, "uses"), uses, f"{name}: now {counted(uses, 'use')}")
    return Result({"map": map.name, "name": name, "uses": uses, "gm": gm}, draft.changes)


def invoke(map: Map, typed: str) -> Result:
    draft = Draft()
    tag = pick(
        map.unqualified(typed),
        map.tags(gm=False) + map.tags(gm=True),
        f"tag on {map.name}",
        name_of,
    )
    use_tag(draft, playable(map), tag["name"])
    facts = tag | {"uses": tag["uses"] - 1, "value": -TAG_VALUE if tag["gm"] else TAG_VALUE}
    return Result({"map": map.name} | facts, draft.changes)


def shift_faction(map: Map, typed: str, standing: str, new: bool) -> Result:
    """A name that is nothing like any on the map is a new faction, and with `new` any name is."""
    draft, known = Draft(), playable(map).offers("factions")
    name, was = tidy(map.unqualified(typed)), None
    if map.at(("factions", name)) or (fits(name, known) and not new):
        name = pick(name, known, f"faction of {map.name}")
        was = map.at(("factions", name, "standing"))
        draft.set(map, ("factions", name, "standing"), standing, f"{name}: {was} → {standing}")
    elif not new and (close := near_misses(name, known)):
        raise Refusal(
            f"{map.name} has no '{name}'. Did you mean {listed(close, 'or')}? If not, add --new."
        )
    else:
        draft.set(
            map,
            ("factions", name),
            {"name": name, "standing": standing},
            f"{name}: new, {standing}",
        )
    return Result({"map": map.name, "name": name, "was": was, "standing": standing}, draft.changes)


def take_stance(hero: Hero, typed: str) -> Result:
    draft = Draft()
    name = hero.pick(typed, hero.data["stances"], "stance")
    if hero.has_used(name):
        raise Refusal(
            f"{hero.name} has used '{name}'. It comes back when the GM switches mode or allows a "
            f"reset:\n  {command_line('overworld', 'reset', '-H', hero.handle)}"
        )
    draft.add_name(playable(hero), ("used_stances",), name, f"{name}: used until a reset")
    return Result({"hero": hero.name, "name": name}, draft.changes)


def reset(heroes: Sequence[Hero]) -> Result:
    draft = Draft()
    for hero in heroes:
        for name in hero.data["used_stances"]:
            draft.set(playable(hero), ("used_stances", name), None, f"{name}: ready again")
    facts: Facts = {"hero": heroes[0].name if len(heroes) == 1 else None}
    return Result(facts | {"heroes": [hero.name for hero in heroes]}, draft.changes)
