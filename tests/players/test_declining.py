"""The words of `decline`: whose proposal it is, and the reason as it was typed."""

import shlex

import pytest

from mistroll import Campaign, Refusal, run


@pytest.fixture
def table(mill):
    campaign = Campaign(mill.folder)
    run(campaign.seat("ash"), "q hatchet")
    return campaign


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("ash She's deaf, and you can't reach her", "She's deaf, and you can't reach her"),
        ("She's deaf, and you can't reach her", "She's deaf, and you can't reach her"),
        ('"Run!" she said : door #3', '"Run!" she said : door #3'),
        ('"The gate is barred"', "The gate is barred"),
        ('"Ash" "Not now"', "Not now"),
        ("--id 1 It's -2 -- too cold", "It's -2 -- too cold"),
        ("ash It's late --id=1", "It's late"),
        ("Boar's gone", "Boar's gone"),
        ("No", "No"),
        ("a", ""),
        ("", ""),
    ],
)
def test_the_reason_is_kept_as_typed(table, typed, reason):
    declined = run(table, f"decline {typed}")
    assert (declined["hero"], declined["reason"]) == ("Ash", reason)


@pytest.mark.parametrize(
    ("typed", "reasons"),
    [
        ("A wall is there", ["wall is there", "A wall is there"]),
        ("Ashe Not now", ["Not now", "Ashe Not now"]),
        ("bea Not now", ["bea Not now"]),
    ],
)
def test_a_first_word_that_may_be_a_hero_is_asked_about(mill, table, typed, reasons):
    with pytest.raises(Refusal) as refused:
        run(table, f"decline {typed}")
    assert len(table.proposals()) == 1
    lines = [shlex.join(shlex.split(each)[1:]) for each in refused.value.choices]
    assert [mill(f"{line} --dry-run")["reason"] for line in lines] == reasons


def test_yes_takes_a_part_of_a_name_for_the_hero(mill, table):
    assert mill("decline as Not now --yes")["reason"] == "Not now"


@pytest.mark.parametrize("hero", ["Ash Black", "'Ash Black'", "ash"])
def test_a_name_of_several_words_is_no_part_of_the_reason(mill, table, hero):
    mill("mark ash --set 'name=Ash Black'")
    run(table.seat("ash"), "q hatchet")
    assert run(table, f"decline {hero} Not now")["reason"] == "Not now"


def test_the_hero_is_needed_when_several_wait_and_is_only_a_hero_in_python(table):
    with pytest.raises(Refusal, match="No hero with a proposal fits"):
        table.decline("Nobody")
    run(table.seat("bea"), "q")
    with pytest.raises(Refusal, match="No hero with a proposal fits"):
        run(table, "decline Not now")
    assert run(table, "decline --id 2 Not now")["hero"] == "Bea"
