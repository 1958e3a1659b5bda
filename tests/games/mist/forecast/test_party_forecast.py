"""The scene forecast with several heroes, foes and statuses."""

from typing import NamedTuple

import pytest

from mistroll import Campaign

# Without doubles, a roll at Power 5 always has 5 or more to spend, and is mixed 1 time in 6.
POWER = 5
MIXED = 1 / 6


@pytest.fixture
def arena(bare):
    bare.write("mistroll", "rules: {doubles: no}\n")
    bare.write("ash", "kind: hero\n")
    bare.write("bea", "kind: hero\n")
    return bare


def write_foe(arena, name, limit, consequence):
    threat = f"{{name: Strike, consequences: ['{consequence}']}}"
    arena.write(name, f"limits: {{harm: {limit}}}\nthreats: [{threat}]\n")


def write_scene(arena, heroes, foes):
    arena.write("pit", f"kind: scene\nheroes: [{heroes}]\nchallenges: [{foes}]\n")


def estimate(arena, flags):
    return arena(f"forecast --scene pit --seed 1 {flags}")["rows"][0]


def test_an_overcome_foe_strikes_no_more(arena):
    write_foe(arena, "imp", 1, "{hurt-6}")
    write_foe(arena, "ogre", 5, "It glares.")
    write_scene(arena, "ash", "imp, ogre")
    # The imp stands only for the first action, when it is one of the two foes that can answer.
    falls = estimate(arena, "-m 5 --reaction none")["hero_falls"]
    assert falls == pytest.approx(MIXED / 2, abs=0.025)


def test_a_reaction_shields_only_the_hero_who_reacts(arena):
    write_foe(arena, "imp", 1, "{all/hurt-5}")
    write_scene(arena, "ash", "imp")
    assert estimate(arena, "-m 5 --reaction 5")["hero_falls"] == 0
    write_scene(arena, "ash, bea", "imp")
    assert estimate(arena, "-m 5 --reaction 5")["hero_falls"] == pytest.approx(MIXED, abs=0.03)


def test_a_reactions_power_is_used_up_by_what_it_lessens(arena):
    write_foe(arena, "imp", 1, "{hurt-6}")
    write_scene(arena, "ash", "imp")
    assert estimate(arena, "-m 5 --reaction 5")["hero_falls"] == 0
    write_foe(arena, "imp", 1, "{hurt-6} and {scared-6}")
    assert estimate(arena, "-m 5 --reaction 5")["hero_falls"] == pytest.approx(MIXED, abs=0.03)


class Ending(NamedTuple):
    chance: float
    win: bool
    hero_falls: bool
    mean_actions: int


def standing(members):
    return [each["handle"] for each in members if not each["overcome"]]


def rolls(table, command, **fields):
    """Yield the chance, a trial and the result for each outcome that a roll can have."""
    odds = getattr(table.mist, command).odds(**fields)
    for outcome, total in (("success", 10), ("mixed", 7), ("failure", 6)):
        if chance := odds["chances"][outcome]:
            faces = total - odds["power"]
            trial = table.dry_run()
            result = getattr(trial.mist, command)(dice=[faces // 2, faces - faces // 2], **fields)
            assert result["outcome"] == outcome
            yield chance, trial, result


def turns(table, hero, foes):
    """Yield the chance and the campaign for each way that a hero's turn can go."""
    action = {"hero": hero, "challenges": foes[:1], "modifier": POWER, "all_statuses": True}
    for chance, acted, roll in rolls(table, "detailed", **action):
        if not roll["consequences"]:
            acted.mist.spend(hero=hero, statuses=["wounded-max"])
            yield chance, acted
            continue
        for foe in foes:
            struck = acted.dry_run()
            struck.mist.threat(foe, "Strike", hero=hero, land=True)
            if roll["power_left"]:
                struck.mist.spend(hero=hero, statuses=["wounded-max"], on=foes[:1])
            for share, reacted, _ in rolls(struck, "reaction", hero=hero, modifier=POWER, take=[1]):
                yield chance / len(foes) * share, reacted


def endings(table, chance=1, actions=0):
    """Play every course that the running fight can take, and yield how each ends."""
    board = table.scene.board()
    heroes = standing(board["heroes"])
    foes = standing(board["challenges"])
    if not (heroes and foes):
        yield Ending(chance, not foes, len(heroes) < len(board["heroes"]), actions)
        return
    hero = next(each for each in board["spotlight"] if each in heroes)
    for share, after in turns(table, hero, foes):
        yield from endings(after, chance * share, actions + 1)


def test_the_forecast_agrees_with_a_party_that_plays_the_commands(arena):
    write_foe(arena, "imp", 1, "{all/hurt-4} and {scared-3}")
    # Every blow of the ogre fells a hero, so the fight has few enough courses to play them all.
    write_foe(arena, "ogre", 1, "{hurt-6} and {scared-6}")
    write_scene(arena, "ash, bea", "imp, ogre")
    forecast = estimate(arena, f"-m {POWER} --reaction {POWER}")
    arena("scene start pit")
    played = list(endings(Campaign(arena.folder).dry_run()))
    assert sum(each.chance for each in played) == pytest.approx(1)
    for key in ("win", "hero_falls", "mean_actions"):
        mean = sum(each.chance * getattr(each, key) for each in played)
        variance = sum(each.chance * (getattr(each, key) - mean) ** 2 for each in played)
        assert variance > 0
        assert forecast[key] == pytest.approx(mean, abs=3.3 * (variance / 2000) ** 0.5), key
