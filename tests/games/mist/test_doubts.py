"""Lines that are valid but may not be what was meant. Outside the prompt they run and warn."""

import pytest

from mistroll.cli.app import dispatch
from mistroll.cli.console import new_console
from mistroll.errors import Unconfirmed


@pytest.mark.parametrize(
    ("earlier", "line", "question", "alternative"),
    [
        (["d bea crow 5,5"], "s ash wounded", "Should Bea spend Power to harm Ash?", "undo it"),
        ([], "quick -H ash -t sworn -t pot -b fiddler --dice 4,4", "", ""),
        (["d ash boar 5,5", "d bea crow 1,1"], "s scared", "Bea has no Power.", "-H ash"),
        (
            ["threat boar paw", "q ash boar 1,1", "reaction --dice 4,4"],
            "q bea 4,4",
            "Ash has 1 reaction Power",
            "mistroll take 1\n",
        ),
        (["d ash boar 5,5"], "take hurt-1", "Is this for Ash?", "bea"),
        (
            ["scene end", "camp start", "d ash keen --no-roll"],
            "take scratch hatchet",
            "for Ash?",
            "bea",
        ),
        (["d ash boar 4,4"], "take hurt-1", "", ""),
        (["d ash boar 5,5", "push"], "take hurt-1", "", ""),
        (["d ash boar 5,5", "threat boar paw --land"], "take hurt-1", "", ""),
        (["d ash boar 5,5"], "take ash hurt-1", "", ""),
        (["d ash boar 5,5"], "take hurt-1 -H ash", "", ""),
        (["d ash boar 5,5"], "take alert-1", "", ""),
        (["scene drop crow", "scene add crow --count 2"], "scene add crow", "copies", "--count 1"),
        (["scene drop crow"], "scene add crow", "", ""),
        (["scene end", "camp start"], "camp rest bea", "keep tired-1", "camp rest bea --heal 1"),
    ],
)
def test_a_likely_slip_is_a_warning_with_the_alternative(
    mill, earlier, line, question, alternative
):
    for each in earlier:
        mill(each)
    warning = mill.warning(line)
    assert question in warning
    assert alternative in warning
    assert bool(warning) == bool(question)


def test_an_ordinary_exchange_raises_no_doubt(mill):
    lines = ["t boar paw", "d ash boar hatchet 4,4", "s wounded", "r 1 keen 6,5", "d bea crow 5,5"]
    lines += ["s scared", "scene end", "camp start", "camp rest bea --heal 0"]
    assert [mill(line)["warnings"] for line in lines] == [[]] * len(lines)


def test_progress_goes_to_its_clock_when_there_is_no_target(mill):
    mill("scene end")
    mill("new journey Fen --clock crossing=5 --clock dusk=3 --threat 'Sinkhole: Hours ({dusk-1})'")
    mill("scene start fen")
    assert mill("d ash hatchet keen 5,5")["next"][0] == "mistroll spend -H ash -s crossing-2"
    assert mill("s crossing")["limits"][0]["tier"] == 2
    assert mill("t fen sinkhole")["challenge"] == "Fen"


def test_a_word_in_the_foes_place_is_the_foe(mill):
    mill('mark ash --backpack "Boar\'s tooth" --backpack crow')
    assert mill("d ash crow hatchet 4,4")["challenges"] == ["Crow"]
    assert mill("d ash boar tooth 4,4")["factors"][0]["name"] == "Boar's tooth"
    assert mill("d ash crow crow 4,4")["power"] == 1


def test_the_prompt_confirms_the_undo_of_an_amended_roll(play):
    console = new_console()
    console.context.asks = True
    for line in ("quick -H ash", "quick -H bea", "amend -m 1"):
        play(line)
    with pytest.raises(Unconfirmed, match="whole roll"):
        dispatch(["undo"], console)
    dispatch(["undo", "--yes", "--dry-run"], console)
    play.printed()
    play("undo")
    dispatch(["undo"], console)
    play.printed()
    assert play.lines("log") == []
