import pytest


@pytest.fixture
def quest(bare):
    for name, role in (("fay", "fighter"), ("rook", "rogue"), ("sil", "sage")):
        bare.write(name, f"system: ladder\nclass: {role}\n")
    bare.write(
        "ford",
        """\
        system: ladder
        enemies:
          - {name: bull, power: 5, armor: 4, charge: 2, dumb: true}
          - {name: seer, power: 2, sorcery: 6, charge: 3}
        spells:
          - {name: mute, chorus: 3, seals: 2, against: seer}
        """,
    )
    return bare


@pytest.mark.parametrize(
    ("flags", "outcome", "injuries", "pip_used"),
    [
        ("combat --power 5 --armor 2 --sorcery 1 --dice 8", "success", 0, False),
        ("combat --power 5 --armor 2 --sorcery 1 --dice 7", "failure", 0, False),
        ("combat --power 5 --sorcery 4 --sealed --dice 2", "failure", 0, False),
        ("combat --power 5 --sorcery 4 --dice 3", "failure", 1, False),
        ("combat --power 5 --armor 9 --dice 2", "failure", 0, False),
        ("combat --power 6 -m 4 --dice 2", "success", 1, False),
        ("combat --power 6 --pip --dice 2", "failure", 0, True),
        ("combat --power 6 --pip --dice 4", "failure", 0, False),
        ("combat --power 6 --pip --dice 6", "success", 0, False),
        ("combat --power 11 --pip --dice 10", "failure", 0, False),
        ("hazard --dice 9", "success", 0, False),
        ("hazard --dice 10", "failure", 0, False),
        ("hazard --dice 10 -m -1", "success", 0, False),
        ("hazard --pip --dice 9", "success", 0, False),
        ("hazard --class rogue -m 2 --dice 6,7", "success", 0, False),
        ("hazard --class rogue -m 2 --dice 6,8", "failure", 0, False),
        ("skill --dice 3,3", "success", 0, False),
        ("skill --pip --dice 10,9", "success", 0, True),
        ("skill --pip --dice 3,5", "failure", 0, False),
        ("skill --class rogue --dice 1,2,1", "success", 0, False),
        ("skill --class rogue --dice 1,2,3", "failure", 0, False),
        ("magic --chorus 4 --pip --dice 4", "failure", 0, False),
    ],
)
def test_rolls_at_their_boundaries(bare, flags, outcome, injuries, pip_used):
    roll = bare(f"ladder {flags}")
    assert (roll["outcome"], roll["injuries"], roll["pip_used"]) == (outcome, injuries, pip_used)
    assert outcome.title() in bare.text(f"ladder {flags}")


def test_injury_goes_by_the_strongest_that_stood_before_the_roll(quest):
    assert quest("ladder combat -H fay -c ford -e bull --dice 3 --dry-run")["injuries"] == 1
    assert quest("ladder combat -H fay -c ford -e seer -m 5 --dice 3")["injuries"] == 1
    quest("ladder round -c ford")
    assert quest("ladder combat -H fay -c ford --dice 2")["injuries"] == 0
    assert "defeated already" in quest.refusal("ladder combat -c ford -e ford/seer")
    assert quest("show fay")["injuries"] == 1


@pytest.mark.parametrize(
    ("second", "injuries"),
    [
        ("skill --dice 1,1", 1),
        ("pray", 1),
        ("combat -e bull --dice 9", 0),
        ("combat -e bull --dice 1", 2),
        ("distract --dice 9", 0),
        ("distract --dice 10", 1),
        ("distract --chorus 5 --dice 4", 0),
        ("distract --chorus 5 --dice 6", 1),
    ],
)
def test_a_charge_strikes_whoever_takes_its_turn(quest, second, injuries):
    assert quest("ladder hazard -H sil -c ford --dice 1")["injuries"] == 0
    assert quest(f"ladder {second} -H fay -c ford")["injuries"] == injuries
    fay = quest("show fay")
    assert (fay["injuries"], fay["cursed"]) == (injuries, second.endswith("6"))


def test_when_an_enemy_can_be_distracted(quest):
    assert "turn 2" in quest.refusal("ladder distract -c ford -e bull")
    quest("ladder pray -c ford")
    quest("ladder pray -c ford")
    assert "dumb" in quest.refusal("ladder distract -c ford -e seer --chorus 3")


@pytest.mark.parametrize(
    ("hero", "face", "woven", "chorus", "cursed"),
    [
        ("sil", 1, 1, 4, False),
        ("fay", 1, 1, 3, False),
        ("sil", 3, 0, 3, False),
        ("sil", 4, 0, 3, True),
    ],
)
def test_magic(quest, hero, face, woven, chorus, cursed):
    assert quest(f"ladder magic -H {hero} -c ford --dice {face}")["cursed"] is cursed
    (spell,) = quest("show ford")["spells"]
    assert (spell["woven"], spell["chorus"], quest(f"show {hero}")["cursed"]) == (
        woven,
        chorus,
        cursed,
    )


def test_the_last_seal_seals_the_sorcery(quest):
    assert [quest("ladder magic -c ford --dice 2")["complete"] for _ in range(2)] == [False, True]
    assert quest("ladder combat -c ford -e seer --odds")["target"] == 2
    assert "complete" in quest.refusal("ladder magic -c ford --spell mute")


def test_a_prayer_passes_on_with_success_and_ends_with_failure_or_the_round(quest):
    def protected(line):
        quest(f"ladder {line} -c ford")
        return quest("show ford")["prayer"]

    lines = ["pray", "skill --dice 2,2", "skill --dice 1,2", "pray", "round"]
    assert [protected(line) for line in lines] == [True, True, False, True, False]
    quest("ladder pray -c ford")
    assert quest("ladder magic -H sil -c ford --dice 6")["cursed"] is False


def test_the_ladder_stops_at_its_ends(quest):
    assert [quest("ladder step down -H sil")["die"] for _ in range(2)] == ["d4", "d4"]
    assert [quest("ladder step up -H fay")["die"] for _ in range(2)] == ["d12", "d12"]
    assert quest("ladder hazard -H fay --dice 11")["outcome"] == "success"


def test_amend_cannot_change_the_die(bare):
    bare("ladder hazard --dice 10")
    assert "same dice" in bare.refusal("amend --die d12")


def test_a_sheet_of_another_game_names_its_command(quest):
    assert "'mistroll ladder'" in quest.refusal("quick -H fay")
    assert "'mistroll quick'" in quest.refusal("ladder skill -H wren")
    quest("use -H fay")
    assert "'mistroll ladder'" in quest.warning("quick")


def test_a_second_turn_in_a_round_is_played_with_a_note(quest):
    def again(hero, deed="skill"):
        return quest(f"ladder {deed} -H {hero} -c ford")["out_of_turn"]

    assert [again("fay"), again("rook", "pray"), again("rook")] == [False, False, True]
    assert quest("amend --pip")["out_of_turn"]
    assert "fay has already acted in this round" in quest.text("ladder pray -H fay -c ford")
    quest("ladder round -c ford")
    assert [again("rook"), again("fay")] == [False, False]
    assert not quest("amend --pip")["out_of_turn"]
    quest("undo")
    assert [again("fay"), again("fay")] == [False, True]
    quest("mark ford --set turn=0")
    assert [again("rook"), again("fay")] == [False, False]


def test_turns_are_not_counted_against_a_template(quest):
    quest.write("model", "system: ladder\ntemplate: true\nturn: 1\n")
    assert not any(quest("ladder skill -H fay -c model")["out_of_turn"] for _ in range(2))
