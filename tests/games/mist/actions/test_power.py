from itertools import permutations

import pytest


@pytest.mark.parametrize(
    ("flags", "power"),
    [
        ("-t anything -t -rain", 0),
        ("-H ash -t hatchet -t forester -t lantern -t ground", 4),
        ("-H ash -t reckless -t muddy", -2),
        ("-H ash -t +reckless -t -hatchet -t +boots", 1),
        ("-H ash -c boar -t tusks -t bristles -t sight", -1),
        ("-H ash -c bea -t brawny -t slow -t calm -s blessed -s tired", -2),
        ("-H ash -c bea -t ash/hatchet -t +bea/hatchet", 2),
        ("-H ash -t scene/hatchet -t hatchet -t -scene/fog", 1),
        ("-H ash -c boar -s furious", -2),
        ("-H ash -c boar -s furious-5", -5),
        ("-H ash -c boar -s wounded-2", -2),
        ("-H ash -c boar -s boar/wounded-2", 2),
        ("-H bea -c boar --all-statuses", 0),
        ("-H bea -c boar --all-statuses -s +furious", 1),
        ("-H bea -a blessed -a brawny -a sleet -a soaked-3", -5),
        ("-a 'room 101'", -1),
        ("-s hidden-1 -s blessed-3 -s hurt-2 -s tired-2", 1),
        ("-H ash --with bea -t brawny -t slow -s blessed", 2),
        ("-H ash --with band -t song -t purse -t 'old friends'", 3),
        ("-H ash -b hatchet -t hatchet", 3),
        ("-H ash -c bea -b hatchet", 3),
        ("-b anything", 3),
        ("--might extremely-favored -m -2", 4),
        ("--might IMPERILED -m2", -1),
    ],
)
def test_what_each_thing_is_worth(play, flags, power):
    roll = play(f"quick {flags}")
    assert roll["power"] == power == sum(factor["value"] for factor in roll["factors"])


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("-H ash -t hatchit", "Did you mean 'hatchet'?"),
        ("-H ash -t fog", "'+fog' or '-fog'"),
        ("-H ash -t quick", "'quick fingers' and 'quick wit'"),
        ("-H ash -c bea -t hatchet", "'ash/hatchet' and 'bea/hatchet'"),
        ("-H ash -t +ash/harp", "No tag of Ash"),
        ("-H bea -t tired", "use --status"),
        ("-H ash -t hatchet -a hatchet", "twice"),
        ("-s glum-2", "'+glum-2' helps this roll, and '-glum-2' hinders"),
        ("-s tired", "needs a tier"),
        ("-s tired-0", "1 to 6"),
        ("-a tired-7", "1 to 6"),
        ("-H ash -b hatchet -b lantern", "only one"),
        ("-H ash -b vain", "weakness"),
        ("-H ash -b smoke", "single-use"),
        ("-H ash -b sworn", "relationship"),
        ("-H ash -b muddy", "hinders"),
        ("-H ash -b lantern -a lantern", "hinders"),
        ("-H ash -b +fog", "not on Ash's sheet"),
        ("-H ash --with band -b song", "Band's"),
        ("-H ash -c boar -b sight", "Boar's"),
        ("-H ash --with bea -t brawny -t +slow", "one helpful tag"),
        ("-H ash -c ./ash.yaml", "two roles"),
        ("-H boar", "--challenge"),
    ],
)
def test_refusals(play, flags, said):
    assert said in play.refusal(f"quick {flags}")


def test_order_never_matters(play):
    flags = ["-t keen", "-a fog", "-s tired-2", "-s hurt-2"]
    rolls = [play(f"quick -H ash {' '.join(each)} --dice 3,4") for each in permutations(flags)]
    assert all(roll == rolls[0] for roll in rolls)
    assert [factor["value"] for factor in rolls[0]["factors"]] == [1, -1, -2, 0]


def test_a_signed_near_miss_counts_with_a_warning(play):
    assert "Did you mean 'hatchet'?" in play.warning("quick -H ash -t +hatchit")
    assert "'boar/TAG'" in play.warning("quick -H ash -c boar -a boar")
    assert "use --challenge" in play.warning("quick -H ash -a boar")
    assert "own --tag" in play.warning("quick -H ash -t keen ears")
    assert "--suffer hurt-2" in play.refusal("reaction -H ash -s hurt-2 --fresh")
    assert play.warning("quick -H ash -t +scene/hatchit") == ""


def test_a_name_that_is_both_tag_and_weakness_needs_its_sign(bare):
    bare.write("cy", "themes: [{name: soldier, tags: [proud], weaknesses: [proud]}]\n")
    assert "'+proud' or '-proud'" in bare.refusal("quick -H cy -t proud")
    assert bare("quick -H cy -t +proud")["changes"] == []
    assert bare("quick -H cy -t -proud")["changes"][0]["text"] == "soldier: Improve 1/3"
    assert bare("quick -H cy -b proud")["power"] == 3
    assert bare("quick -H cy -a proud")["power"] == -1


def test_a_burn_changes_one_thing_in_the_file(play):
    before = play.read("ash")
    play("quick -H ash -b salt --dice 1,1")
    assert play.read("ash") == before + 'scratched: ["salt, flour and lard"]\n'
    assert "mistroll mark ash --recover" in play.refusal("quick -H ash -t +salt")


def test_what_is_used_up(play):
    play("quick -H ash --with band -t smoke -t sworn -t song -b ground -t rivalry")
    ash = play("show ash")
    band = play("show band")
    assert (ash["single_use"], ash["story"]) == ([], ["-muddy boots"])
    assert (ash["scratched"], band["scratched"]) == (["sworn friend"], ["marching song"])
    assert band["themes"][0]["improve"] == 1


def test_one_of_two_single_use_copies_is_used(bare):
    bare.write("cy", "single_use: [potion, potion]\n")
    bare("quick -H cy -t potion")
    assert bare.read("cy") == "single_use: [potion]\n"


def test_only_a_hindering_weakness_of_the_heroes_marks_improve(play):
    assert play("quick -H ash -t +vain")["changes"] == []
    assert play("quick -H bea -c ash -t -vain")["changes"] == []
    assert play("simple -H ash -t vain -t smoke")["changes"] == []
    for _ in range(4):
        play("quick -H bea --with ash -t vain")
    fiddler = play("show ash")["themes"][1]
    assert (fiddler["improve"], fiddler["improvements"]) == (1, 1)


def test_the_fellowship_on_a_sheet_comes_along(play):
    play.write("party/cy", "fellowship: Our Band\n")
    play.write("party/our-band", "tags: [one, two]\n")
    assert play("quick -H party/cy.yaml -t one -t two")["power"] == 2
    assert "scratched: [one, two]" in play.read("party/our-band")
    play.write("di", "fellowship: nobody\n")
    assert "fellowship is left out" in play.warning("quick -H di")


def test_the_opening_example_runs_anywhere_and_leaves_nothing(bare):
    roll = bare(
        "quick --hero wren --challenge market-guard --tag nimble --tag slips --tag athletic "
        "--status hastened-3 --status hobbled-1"
    )
    assert (roll["power"], roll["saved"], roll["changes"][0]["saved"]) == (1, True, False)
    assert list(bare.folder.iterdir()) == []
