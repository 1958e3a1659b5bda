"""A line with several meanings is asked about, and nothing is saved until it is answered."""

import json
import shlex

import pytest
from terminals import Terminal

from mistroll import Campaign, Refusal, run
from mistroll.cli.console import new_console


def landed(consequence):
    """Return the lines that bring one Consequence due for Ash."""
    return [f"mark crow --set 'threats+=Peck: {consequence}'", "threat crow peck --land -H ash"]


UNCLEAR = landed("Give her {dazed-1}")


TWO_WITH_POWER = ["d ash boar hatchet 5,5", "d bea crow calm 5,5"]
IRON = ["mark ash -t 'iron will'", "mark boar -t 'iron claws'"]
THREE_DUE = ["threat boar paw --land -H ash", "threat scene sparks --land -H ash"]

# The lines that come first, the unclear line, and a part of its question.
QUESTIONS = [
    (UNCLEAR, "take 1", "who gets 'dazed'"),
    (landed("A peck ({hurt-1}); scratch a tag"), "r 1 2,2", "scratch a tag"),
    (TWO_WITH_POWER, "s ash wounded", "Ash has Power to spend on Boar"),
    (TWO_WITH_POWER, "s ash inspired", "Ash has Power to spend on Boar"),
    (["mark ash -t 'hat pin'"], "q ash hat! 4,4", "Which is burned?"),
    (["mark ash -t 'pots'"], "q ash pot 4,4", "Which is used up?"),
    (["d ash boar 5,5"], "s -fire", "also feeds a clock"),
    (IRON, "d ash boar iron 3,4", "Ash's 'iron will' and Boar's 'iron claws'"),
    (IRON, "quick -H ash -c boar -t lantern,iron", "Boar's 'iron claws'"),
    (IRON, "quick -H ash -c boar -t iron --odds", "Boar's 'iron claws'"),
    (["mark ash -t 'furious song'"], "q ash boar fur 3,4", "Boar's 'furious'"),
    ([*IRON, "q ash boar 3,4"], "amend -t iron --drop boar -m 1", "Boar's 'iron claws'"),
    ([], "q ash hatchet : leap the stall 1,1", "'1,1' part of the description"),
    ([], "q ash hatchet : -x 1 1", "or the dice"),
    ([], "q ash hatchet : leap +2", "or a modifier"),
    (["scene end", "use -H ash"], "quick bea -t hatchet", "the hero, or the description"),
    ([], "quick -H ash -t +2", "-m 2"),
    ([], "quick -H ash -t -rain,-wind", "one tag, or 2"),
    (["scene end"], "quick leap --tag nimble,strong,brave", "one tag, or 3"),
    ([], "new hero Cy -t 'sword, shield'", "one tag, or 2"),
    ([], "mark ash bea --backpack 'sword, shield' --dry-run", "one tag, or 2"),
    ([], "theme add ash cook -w 'slow, proud'", "one tag, or 2"),
    (["d ash boar +4 5,5"], "s tag smoke, mirrors", "one tag, or 2"),
    (THREE_DUE, "r 1 lantern 2 3", "more Consequences, or the dice"),
]


def refusal_of(player, line):
    """Return the JSON of a line that a batch refuses."""
    status, out, _ = player.attempt(["batch", "--keep-going", "--json", "-e", line])
    assert status == 1
    return json.loads(out)


def after(player, lines):
    for line in lines:
        player.text(line)


@pytest.mark.parametrize(("earlier", "line", "question"), QUESTIONS)
def test_a_question_saves_nothing_and_each_choice_settles_it(mill, earlier, line, question):
    after(mill, earlier)
    assert question in mill.refusal(line)
    refusal = refusal_of(mill, line)
    assert refusal["code"] == "ambiguous"
    assert len(set(refusal["choices"])) > 1
    for choice in refusal["choices"]:
        words = shlex.split(choice)[1:]
        status, _, error = mill.attempt(["batch", "--dry-run", "-e", shlex.join(words)])
        assert status == 0, (choice, error)


@pytest.mark.parametrize(("earlier", "line", "question"), QUESTIONS)
def test_yes_plays_the_first_choice(mill, earlier, line, question):
    after(mill, earlier)
    first = refusal_of(mill, line)["choices"][0]
    batch = ["batch", "--dry-run", "--json", "--seed", "1"]
    assert mill.text([*batch, "--yes", "-e", line]) == mill.text([*batch, "-e", first])


def test_a_choice_keeps_the_flags_that_say_how_to_run(mill):
    after(mill, IRON)
    for choice in refusal_of(mill, "q ash boar iron --dry-run --get power")["choices"]:
        assert choice.endswith("--get power --dry-run")


def test_yes_on_a_choice_answers_only_questions_that_were_shown(mill):
    after(mill, IRON)
    first = refusal_of(mill, "quick -H ash -c boar -t +2 -t iron -t -rain,-wind")
    assert "--yes" not in first["choices"][0]
    second = refusal_of(mill, first["choices"][0])
    assert second["choices"][0].endswith("--yes")
    assert "a modifier" in second["error"] and "one tag, or 2" in second["error"]


def test_amend_does_not_ask_again_and_its_choices_amend(mill):
    after(mill, [*IRON, "quick -H ash -c boar -t iron --dice 3,4 --yes"])
    assert mill("amend -m 1")["power"] == 2
    choices = refusal_of(mill, "amend -t +2")["choices"]
    assert choices[1] == "mistroll amend --modifier 3"


def test_python_is_refused_with_choices_unless_it_says_yes(mill):
    after(mill, IRON)
    campaign = Campaign(mill.folder).dry_run()
    with pytest.raises(Refusal) as refused:
        campaign.mist.quick(hero="ash", challenges=["boar"], tags=["iron"])
    assert refused.value.code == "ambiguous"
    assert [run(campaign, line)["power"] for line in refused.value.choices] == [1, -1]
    assert (
        campaign.mist.quick(hero="ash", challenges=["boar"], tags=["iron"], yes=True)["power"] == 1
    )
    assert run(campaign, "q ash boar iron", yes=True)["power"] == 1
    assert run(Campaign(mill.folder, yes=True), "q ash boar iron")["power"] == 1


def test_a_seat_gets_choices_that_it_may_know_and_play(mill):
    after(mill, [*IRON, "mark boar -t 'iron hide'", "mark boar --hide 'iron hide'"])
    seat = Campaign(mill.folder).seat("ash")
    with pytest.raises(Refusal) as refused:
        run(seat, "d boar iron")
    assert "hide" not in str(refused.value)
    assert [run(seat, line)["power"] for line in refused.value.choices] == [1, -1]
    assert run(seat, "q hatchet : leap 1,1")["action"] == "leap 1,1"


def test_a_question_that_only_the_narrator_can_answer_becomes_a_proposal(mill):
    after(mill, UNCLEAR)
    assert run(Campaign(mill.folder).seat("ash"), "take 1 --yes")["form"] == "proposal"
    choices = refusal_of(mill, "approve")["choices"]
    assert choices[1].startswith("mistroll approve ash --id")
    assert mill(choices[1].removeprefix("mistroll "))["on"] == ["Crow"]


@pytest.mark.parametrize(
    "line",
    [
        "d ash boar hatchet 3,4",
        "quick -H ash -t 'salt, flour and lard'",
        "mark ash -t '1,000 coins' -t 'rope (long, wet)' --backpack 'bow: [arrows, -bulky]'",
        "q ash : pay 1,000",
        "quick 'Search room 3,4' -H ash",
        "batch --for who=bea,+2,bea.yaml -e 'quick $who'",
    ],
)
def test_a_line_with_one_meaning_asks_nothing(mill, line):
    mill("mark boar -t hatchet")
    mill("scene drop bea")
    assert mill.warning(line) == ""


@pytest.mark.unix("pseudo-terminals")
def test_the_shell_asks_without_a_lock_and_plays_the_chosen_meaning(mill):
    after(mill, IRON)
    command = ["mistroll", "d", "ash", "boar", "iron", "3,4"]
    for keys in ("\x03", "\r"):
        with Terminal(command, mill.folder) as terminal:
            terminal.shows("2  Boar's 'iron claws'\nType a number")
            terminal.type(keys)
            assert terminal.process.wait(timeout=30) in (1, 130)
        assert mill.lines("log")[-1]["command"] == "mark"
    with Terminal(command, mill.folder) as terminal:
        terminal.shows("Type a number")
        with new_console().context.store.locked(writing=True):
            terminal.type("7\r")
            terminal.shows("(?s)Type a number.*Type a number")
        terminal.type("2\r")
        terminal.shows("Power -1")
    assert mill.lines("log")[-1]["factors"][0]["name"] == "iron claws"


@pytest.mark.unix("pseudo-terminals")
def test_the_prompt_asks_too(mill):
    after(mill, TWO_WITH_POWER)
    with Terminal(["mistroll", "play"], mill.folder) as terminal:
        terminal.shows("Spotlight")
        terminal.type("s ash wounded\r")
        terminal.shows("2  Ash spends\nType a number")
        terminal.type("2\r")
        terminal.shows("Spent 1 Power", anywhere=True)
    assert mill.marks("boar")["wounded"] == [1]


@pytest.mark.parametrize("line", ["take 1 -H ash", "r ash 1 keen"])
def test_a_number_that_is_listed_for_another_hero_asks(mill, line):
    for each in ("t boar paw ash --land", "take 2", "scene add bandit", "q bea bandit 1,2"):
        mill(each)
    refusal = mill.refusal(line)
    assert "Ash's earlier 'It charges" in refusal and "Bea's 'A shove" in refusal
    assert mill(f"{line} --yes")["taken"][0]["challenge"] == "Boar"


def test_a_further_consequence_of_the_latest_roll_does_not_ask(mill):
    for each in ("scene add bandit", "q bea bandit 1,2", "t boar paw ash --land", "take 2"):
        mill(each)
    assert mill("take 1")["taken"][0]["challenge"] == "Boar"


@pytest.mark.parametrize(("word", "flag"), [("blessed", "-s blessed"), ("calm", "-t calm")])
def test_a_bare_word_of_amend_that_fits_a_name_asks(mill, word, flag):
    mill("quick Shout -H bea --dice 3,3")
    assert "Warning" not in mill.refusal(f"amend {word}")
    choice = last_choice(mill, f"amend {word} +1")
    assert flag in choice
    amended = mill(choice)
    assert amended["action"] == "Shout" and len(amended["factors"]) == 2
    assert mill("amend Roar")["action"] == "Roar"


def test_a_session_is_not_ended_or_started_like_a_scene(play):
    assert "lasts until the next" in play.refusal("session end")
    assert 'mistroll session "The fair"' in play.refusal("session start The fair")
    assert play("session end --yes")["title"] == "end"
    assert play("session Start of spring")["title"] == "Start of spring"


def last_choice(player, line):
    return player.refusal(line).strip().splitlines()[-1].strip().removeprefix("mistroll ")


def test_a_signed_tag_with_the_name_of_a_status_asks(mill):
    line = "quick -H ash -c boar -t +furious"
    assert mill(f"{line} --yes")["power"] == 1
    assert mill(last_choice(mill, line))["power"] == 2


def test_amend_turns_an_invoked_status_to_the_other_side(mill):
    assert mill("q ash boar furious 4,4")["power"] == -2
    assert mill(last_choice(mill, "amend -t +furious"))["power"] == 2


@pytest.mark.parametrize("line", ["q ash bea keen", "quick -H ash --with bea -t keen"])
def test_a_word_that_fits_the_hero_and_a_named_helper_asks(mill, line):
    mill("mark bea --backpack 'keen blade'")
    assert mill(f"{line} --yes")["factors"][0]["source"] == "Ash"
    assert mill(last_choice(mill, line))["factors"][0]["source"] == "Bea"
    assert mill("q ash keen")["factors"][0]["source"] == "Ash"


def test_a_status_of_two_words_that_starts_with_a_known_one(mill):
    mill("d ash boar +4 4,4")
    assert "give 'sore' a tier" in mill.refusal("take sore thumb-1 --yes")
    assert mill(last_choice(mill, "take sore thumb-1"))["effects"][0]["name"] == "sore thumb"
    line = "s broken tusk-2"
    assert len(mill(f"{line} --yes --dry-run")["effects"]) == 2
    assert len(mill("s wounded scared-1 --dry-run")["effects"]) == 2
    assert [each["name"] for each in mill(last_choice(mill, line))["effects"]] == ["broken tusk"]
