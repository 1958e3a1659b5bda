"""`--set`, merging with `--from`, and what is kept from players."""

import json

import pytest

from mistroll.catalog import GAMES, kinds_of
from mistroll.model import shapes

PLAIN = {shapes.YesNo: "true", shapes.Name: "a: b #1", shapes.Prose: "a: b #1"}


def assignments(record, path=""):
    """One for every key that a shape declares."""
    for key, shape in record.fields.items():
        if isinstance(shape, shapes.Record):
            yield from assignments(shape, f"{path}{key}.")
        elif isinstance(shape, shapes.Tracks):
            yield f"{path}{key}+=-odd-2"
        elif isinstance(shape, shapes.Records):
            yield f"{path}{key}+=odd" + "-2" * shape.tiered
            yield from (
                each
                for each in assignments(shape.record, f"{path}{key}.odd.")
                if ".name=" not in each
            )
        elif isinstance(shape, shapes.Names):
            yield f"{path}{key}+=one, two"
        elif key not in ("format", "system", "kind", "template", "fellowship"):
            value = (
                shape.options[-1] if isinstance(shape, shapes.Choice) else PLAIN.get(type(shape), 2)
            )
            yield f"{path}{key}={value}"


@pytest.mark.parametrize(
    ("system", "kind"), [(s, k) for s, game in GAMES.items() for k in game.kinds]
)
def test_every_key_of_every_kind_can_be_set_by_mark_and_by_new(bare, system, kind):
    flags = [word for each in assignments(kinds_of(system)[kind].shape) for word in ("--set", each)]
    flags.append("--yes")
    bare.text(["new", kind, "One", "--system", system, *flags])
    bare(f"new {kind} Two --system {system}")
    before = bare.read("two")
    assert len(json.loads(bare.text(["mark", "two", *flags, "--json"]))["changes"]) > 3
    assert bare("show one") == bare("show two")
    bare("undo")
    assert bare.read("two") == before


@pytest.mark.parametrize(
    ("assignment", "written"),
    [
        ("Themes.fid.quest=Play: well", '    quest: "Play: well"\n'),
        ("themes.2.name=piper", "  - name: piper\n"),
        ("themes.for.improve+=4", "improve: 1\n    improvements: 1"),
        ("themes.for.tags-=ears", '[hatchet, "fox\'s cunning"]   # since'),
        ("relationships.Dr. Yes=owes me", "Dr. Yes: {tags: [owes me]}"),
        ("relationships.Bea=rival, of sorts", '{Bea: ["rival, of sorts"]}'),
        ("backpack=rope; axe", "backpack: [rope, axe]"),
        ("statuses.hurt=3", "statuses: [hurt-3]"),
    ],
)
@pytest.mark.parametrize("by_hand", ["", "# later\n"])
def test_what_is_written_and_that_it_is_undone(play, assignment, written, by_hand):
    before = play.read("ash")
    play.text(["mark", "ash", "--set", assignment])
    assert written in play.read("ash")
    play.write("ash", by_hand + play.read("ash"))
    play("undo")
    assert play.read("ash") == by_hand + before


@pytest.mark.parametrize(
    ("assignment", "status", "said"),
    [
        ("stamina=3", 1, "Choose from"),
        ("themes.smith.quest=x", 1, "'forester' and 'fiddler'"),
        ("themes.fiddler.colour=red", 1, "No key of fiddler"),
        ("themes.fid.might=huge", 1, "'origin'"),
        ("themes.fid.milestone+=4", 1, "0 to 3"),
        ("themes.fid.name=Forester", 1, "already"),
        ("limit=high", 1, "whole number"),
        ("backpack-=anvil", 1, "'lantern'"),
        ("backpack.lantern=x", 1, "no keys inside"),
        ("kind=challenge", 1, "cannot be changed"),
        ("name+=x", 2, "only ="),
        ("name", 2, "KEY=VALUE"),
    ],
)
def test_a_bad_path_or_value_is_refused_with_the_choices(play, assignment, status, said):
    assert said in play.refusal(["mark", "ash", "-s", "hurt-1", "--set", assignment], status)


@pytest.mark.parametrize("key", ["promise", "fulfillments", "quintessences", "secrets"])
def test_a_new_key_that_holds_something_else_is_kept(bare, key):
    text = (
        f"name: Cy\n{key}: {{to: my sister}}\n"
        f"themes: [{{name: cook, type: [a, b], nascent: ish}}]\n"
    )
    bare.write("cy", text)
    assert f"'{key}' is left alone" in bare.warning("mark cy -s hurt-1")
    for assignment in (f"{key}+=1", "themes.cook.type=relic"):
        assert "of your own" in bare.refusal(f"mark cy --set {assignment}")
    assert bare.read("cy").startswith(text)


def test_of_several_sheets_those_that_lack_the_name_are_passed_over(play):
    play("mark ash --scratch hatchet")
    changes = play("mark ash bea --reduce tired --remove lantern --recover hatchet")["changes"]
    assert [each["sheet"] for each in changes] == ["Ash", "Bea", "Ash"]
    for flag in ("--reduce hurt", "--remove anvil", "--recover hatchet"):
        assert play.refusal(f"mark ash bea {flag}")


def test_two_challenges_merge(play):
    play.write(
        "swarm",
        "tags: [tusks, many]\nstatuses: [furious-3]\nlimits: {harm: {tier: 2, by: "
        "[swept]}, charm: 2, scare: immune}\nthreats: {Squeal: Ears ring, Cover: Dark}",
    )
    play("new challenge Herd --from boar --from swarm")
    herd = play("show herd")
    assert (herd["tags"], play.marks("herd")) == (["tusks", "bristles", "many"], {"furious": [3]})
    assert [each["max"] for each in herd["limits"].values()] == [4, 3, 2, 2]
    assert herd["limits"]["harm"]["by"] == ["singed", "swept"]
    assert [each["consequences"] for each in herd["threats"][1:]] == [["Ears ring"], ["Dark"]]


def test_no_secret_reaches_a_handout_the_story_or_a_players_board(mill):
    mill("mark boar ash scene --set 'secrets+=It is Hugo.' --set notes=Hugo")
    assert "It is Hugo." in mill.text("show boar") and "It is Hugo" not in mill.text(
        "show boar --format html"
    )
    for line in (
        "show boar --players",
        "show ash boar mill --players --json",
        "scene --players --json",
        "log --format markdown",
        "recap --json",
    ):
        assert "Hugo" not in mill.text(line)
    handout = mill.text("show boar --players --format markdown")
    assert "tusks" in handout and not any(word in handout for word in ("sight", "harm", "Paw"))
