"""What a newcomer may guess: flags, commands, and the spelling of statuses and lists."""

import shlex

import pytest
import yaml

from mistroll import Campaign, Refusal, run
from mistroll.cli import app, parsing
from mistroll.engine.registry import all_commands


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("quick --power 2", "--modifier N"),
        ("q ash --bonus=2", "--modifier N"),
        ("quick --weakness vain", "with --tag"),
        ("mark ash --weakness vain", "--tag -NAME --theme"),
        ("detailed --vs boar", "--challenge"),
        ("reaction --roll 3,4", "--dice"),
        ("trade --character ash", "--hero"),
        ("quick --statuses tired-2", "--status once"),
        ("quick --desc Leap", "takes quotes"),
        ("q --desc Leap", "' : '"),
        ("new challenge Imp --desc Small", "--set description="),
        ("quick --type detailed", "is the command"),
        ("list --type hero", "--kind"),
        ("roll -t axe", "mistroll quick"),
        ("roll 2d6 --mod 2", "2d6+2"),
        ("spend --power 2", "spend --help"),
        ("log --vs boar", "log --help"),
        ("resolve --tag axe", "'quick', 'detailed'"),
        ("attack boar", "'detailed'"),
        ("react", "'reaction'"),
        ("ladder resolve", "ladder --help"),
    ],
)
def test_the_message_names_what_to_type_instead(play, line, advice):
    assert advice in play.refusal(line, 2)


def test_every_guess_leads_to_a_real_command():
    commands = all_commands()
    for guessed, meant in app._GUESSES.items():
        assert set(meant) <= commands.keys()
        assert commands.keys().isdisjoint(guessed.split())
    advised = set()
    for command in commands.values():
        parser = parsing.Parser(command)
        for guess in parsing._GUESSES:
            advised.update(parser._guess_for(f"--{name}") for name in guess.names.split())
    assert advised >= set(parsing._GUESSES)


@pytest.mark.parametrize(
    "line",
    [
        "quick -H bea -s tired=2",
        "quick -H bea --against tired=2",
        "q bea -tired=2",
        "reaction -H bea --suffer tired=2",
        "take bea tired=2",
        "take bea tired= 2",
        "take bea tired = 2",
        "mark bea -s 'tired=2, hurt=1'",
        "mark bea --reduce tired=2",
        "new hero Cy -s tired=2",
        "mark bea -t tired=2",
        "mark bea -t tired:2",
        "quick --no-hero -t tired=2",
        "new hero Cy -t tired:2",
    ],
)
def test_a_tier_after_the_wrong_sign_is_never_part_of_a_name(play, line):
    assert "tired-2" in play.refusal(line)


def test_a_colon_gives_a_status_its_tier_and_yes_keeps_a_tag_as_typed(play):
    play("mark ash -s tired:2 -t x=2 --yes")
    assert play.marks("ash") == {"tired": [2]}
    assert "x=2" in yaml.safe_load(play.read("ash"))["story"]


@pytest.mark.parametrize(
    ("assignment", "outcomes"),
    [
        ("backpack+=a, b", [["a, b"], ["a", "b"]]),
        ("gear += a, b", [["a, b"], ["a", "b"]]),
        ("backpack=a, b", [["a", "b"], ["a, b"]]),
    ],
)
def test_set_asks_about_a_comma_in_a_tag(bare, assignment, outcomes):
    bare.write("mistroll", "")
    bare.write("cy", "kind: hero\nname: Cy\n")
    with pytest.raises(Refusal, match="one tag, or 2") as refused:
        run(Campaign(bare.folder), f"mark cy --set '{assignment}'")
    for choice, backpack in zip(refused.value.choices, outcomes, strict=True):
        bare.text(shlex.split(choice)[1:])
        assert yaml.safe_load(bare.read("cy"))["backpack"] == backpack
        bare("undo")


def test_set_asks_only_about_lists_of_tags(play):
    assert "one tag, or 2" in play.refusal("mark ash --set 'themes.1.weak+=a, b'")
    assert "one tag, or 2" in play.refusal("new hero Cy --set 'tags=a, b'")
    play("mark boar --set 'roles=a, b' --set 'secrets+=a, b' --set 'tags+=1,000 teeth'")
    play("mark ash --set 'relationships.Bea=a, b' --set 'backpack-=salt, flour and lard'")
