import pytest

from mistroll.cli.completion import offers
from mistroll.cli.console import new_console
from mistroll.storage.store import Store


@pytest.fixture
def fight(mill):
    mill("scene add bandit --count 2")
    mill("threat b1 hack")
    mill("detailed -H ash -c b1 -m 3 --dice 2,2")
    return mill


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("t b2 hack", "threat bandit-2 hack"),
        ("t bandit 2 1 bea", "threat bandit-2 1 -H bea"),
        ("t paw the ground", "threat boar paw"),
        ("t scene", "threat scene"),
        ("t b1 hack --land", "threat bandit-1 hack --land"),
        ("d ash b2 keen ears jerkin", "detailed -H ash -c bandit-2 -t ears -t jerkin"),
        ("d ash quick wit quick fi --caution", "detailed -H ash -t wit -t fingers --caution"),
        ("q ash salt lard! -mud -1", "quick -H ash -b salt -t -mud -m -1"),
        (
            "q bea ash ash/hatchet blessed hurt-1",
            "quick -H bea --with ash -t ash/hatchet -s blessed -s hurt-1",
        ),
        (
            "q ash b1 gang +rotten floor -t dark",
            "quick -H ash -c b1 --might gang -t +rotten -t dark",
        ),
        ("q -H bea tusks -m2", "quick -H bea -t tusks -m 2"),
        ("s wounded", "spend -s wounded-3"),
        ("s boar scared 1 off balance", "spend --on boar -s scared-1 -s 'off balance-2'"),
        ("s bandit hurt-1", "spend --on b1 --on b2 -s hurt-1"),
        ("r lantern", "reaction --take 1 -t lantern"),
        ("r bea calm", "reaction -H bea -t calm"),
        ("take 1", "suffer --take 1"),
        ("take bea tired-2", "suffer --on bea -s tired-2"),
        ("u", "undo"),
    ],
)
def test_a_short_form_gives_what_its_long_form_does(fight, short, long):
    seed = "--seed 1" if short[0] in "qdr" else ""
    assert fight(f"{short} {seed} --dry-run") == fight(f"{long} {seed} --dry-run")


def test_dice_and_a_description_and_amending(fight):
    fight.text("q ash hatchet 4,5 : over the -wheel 2,3")
    roll = fight("amend -t dark")
    assert (roll["action"], roll["total"]) == ("over the -wheel 2,3", 9)
    assert "before" in fight.refusal("q ash : over --dry-run", 2)


def test_with_no_scene_any_sheet_says_who_and_a_whole_name_is_one_tag(play):
    play.write("brann", "themes: [{name: smith, tags: [heavy hammer], weaknesses: [heavy]}]")
    roll = play("q bran boar heavy hammer tusks")
    assert (roll["power"], roll["challenges"], roll["changes"]) == (0, ["Boar"], [])
    assert "xylophone" in play.refusal("q xylophone")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("q ash xylophone", "No sheet, tag, status or Might fits"),
        ("q ash b hatchet", "fits several"),
        ("q ash bandit hatchet", "'bandit-1' and 'bandit-2'"),
        ("q lantern", "Who acts?"),
        ("s woundd", "Did you mean 'wounded'"),
        ("s high-road", "a status or a tag"),
        ("take wounded", "needs a tier"),
    ],
)
def test_what_is_asked_about(fight, line, said):
    assert said in fight.refusal(line)


def test_r_asks_which_of_several(fight):
    fight("t boar paw --land")
    assert "2: It charges (gored-3)" in fight.refusal("r lantern")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("scene d", ["drop"]),
        ("scene start mi", ["mill"]),
        ("scene drop ba", ["bandit-1", "bandit-2"]),
        ("scene add ma", ["maelis", "market-guard"]),
        ("quick -H ", ["bea", "ash"]),
        ("quick -H bea -c ", ["boar", "crow", "bandit-1", "bandit-2"]),
        ("quick -H bea -t h", ["hatchet", "high ground"]),
        ("quick -H bea --might w", ["bandit-1/whole gang", "bandit-2/whole gang"]),
        ("suffer --take ", ["1"]),
        ("suffer --on s", ["scene"]),
        ("d ", ["bea", "ash"]),
        ("d ash cr", ["crow"]),
        ("d ash lantern l", ["bandit-1/leather jerkin", "bandit-2/leather jerkin"]),
        ("d ash keen e", ["ears"]),
        ("d ash -da", ["-dark"]),
        ("t boar P", ["Paw the ground"]),
        ("s ", ["wounded", "harmed", "scared", "smoky"]),
    ],
)
def test_tab_offers_what_is_in_the_scene(fight, line, words):
    assert offers(line, "", new_console()) == words


@pytest.mark.parametrize(
    "line", ["take 1", "q bea crow brawny", "d bea crow --odds", "r 1 lantern"]
)
def test_a_short_form_takes_the_lock_once(mill, monkeypatch, line):
    mill("threat boar paw --land -H ash")
    locks = []
    locked = Store.locked
    monkeypatch.setattr(Store, "locked", lambda *args: locks.append(1) or locked(*args))
    mill.text(line)
    assert len(locks) == 1


def test_a_sheet_that_a_short_form_only_looked_at_is_no_part_of_the_command(play):
    play("use -H ash")
    play("q bea brawny")
    assert play.lines("log --hero ash") == []


@pytest.mark.parametrize(
    ("words", "second"),
    [
        ("tag high ground wounded-2", "wounded-2"),
        ("tag high ground scratch tusks", "scratch"),
        ("discover who sent it wounded-2", "wounded-2"),
    ],
)
def test_a_second_effect_never_becomes_part_of_a_name(mill, words, second):
    mill("d ash boar +4 5,5")
    assert f"'{second}' looks like another Effect" in mill.refusal(f"s {words}")


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("tag 'gate b-2'", "gate b-2"),
        ("tag dog tag", "dog tag"),
        ("tag room 4 key", "room 4 key"),
        ("discover how to reduce the fire", "how to reduce the fire"),
    ],
)
def test_a_name_after_a_verb_may_have_numbers_and_verbs(mill, words, name):
    mill("d ash boar +4 5,5")
    assert [each["name"] for each in mill(f"s {words}")["effects"]] == [name]
