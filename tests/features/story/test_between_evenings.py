"""The recap, the Markdown log and the overview, as someone reads them a week later."""

import pytest

from mistroll import Campaign


def run(player, *lines):
    for line in lines:
        player(line)


def recap(player):
    return " ".join(player.text("recap").split())


def bullets(player):
    story = recap(player).partition(" Where each stands now")[0]
    return [each.strip() for each in story.split("• ")[1:]]


def test_each_consequence_is_told_with_its_own_foe_and_in_order(mill):
    run(
        mill,
        "quick 'Who goes there?' -H ash -c crow --dice 6,5",
        "threat boar paw --land -H ash",
        "suffer -H ash --take 1",
        "suffer 'The lamp goes out' -H bea -s scared-1",
        "suffer 'The door slams' -H bea",
    )
    assert bullets(mill) == [
        "Ash faced Crow: “Who goes there?” It went well.",
        "Boar, against Ash: “Paw the ground: It charges.” Ash was gored.",
        "The lamp goes out. Bea was scared.",
        "Bea: The door slams.",
    ]


def test_two_foes_consequences_that_are_taken_at_once_are_told_apart(mill):
    run(mill, "scene add bandit", "threat boar paw", "threat bandit hack")
    due = mill("quick -H ash -c boar -c bandit --dice 1,2")["due"]
    numbers = [each["number"] for each in due if each["text"].startswith(("It charges", "A cut"))]
    mill(f"suffer -H ash --take {numbers[0]} --take {numbers[1]}")
    assert sorted(bullets(mill)[-2:]) == [
        "Bandit 1, against Ash: “Hack: A cut.” Ash was wounded.",
        "Boar, against Ash: “Paw the ground: It charges.” Ash was gored.",
    ]
    assert "From **Bandit 1**: A cut" in mill.text("log --format markdown")


def test_a_reaction_is_told_between_the_blow_and_its_result(mill):
    run(mill, "threat boar paw --land -H ash", "reaction Duck -H ash --take 1 --dice 4,4")
    assert bullets(mill) == [
        "Boar, against Ash: “Paw the ground: It charges.” Ash reacted: “Duck.” "
        "Ash softened the blow and was gored."
    ]


def test_a_status_that_is_no_adjective_does_not_follow_was(mill):
    mill.write("clerk", "name: Clerk\nlimits: {convince: 3}\n")
    run(mill, "scene add clerk", "detailed -H ash -c clerk -m 5 --dice 5,5")
    run(mill, "spend -s convince-1", "spend -s convince-3")
    assert bullets(mill) == [
        "Clerk joined the scene.",
        "Ash faced Clerk and succeeded. "
        "Clerk lost ground (convince-1) and was overcome (convince).",
    ]
    assert "**Ash** spends 3 Power." in mill.text("log --format markdown")


def test_items_milestones_and_heroes_who_did_not_act_are_told(mill):
    run(mill, "mark ash --remove lantern", "mark ash --milestone forester")
    run(mill, "suffer -H ash --scratch hatchet", "mark boar -t 'iron hide'")
    assert bullets(mill) == [
        "Ash lost “lantern”.",
        "Ash reached a Milestone in “forester”.",
        "Ash lost the use of “hatchet”.",
    ]
    assert "muddy boots, without “hatchet”" in recap(mill)
    assert [each["name"] for each in mill("recap")["heroes"]] == ["Ash", "Bea"]


def test_a_hero_who_did_not_act_is_listed_if_the_scene_began_in_an_earlier_session(mill):
    run(mill, "session Two", "quick Listen -H ash")
    assert [each["name"] for each in mill("recap")["heroes"]] == ["Ash", "Bea"]


def test_a_bare_roll_that_changed_nothing_is_not_told(play):
    run(play, "quick -H ash -t hatchet", "note Dawn")
    assert bullets(play) == ["Dawn"]


def test_the_log_has_headings_and_single_punctuation(mill):
    run(mill, "scene end", "session The ferry", "scene start Shore -H ash")
    run(mill, "quick 'Who is there?' --dice 5,5", "quick 'Anyone?' -t hatchet --dice 5,5")
    log = mill.text("log --format markdown")
    assert [line for line in log.splitlines() if line.startswith("#")] == [
        "# The story so far",
        "## The Mill",
        "## Session 1 · The ferry",
        "### Shore",
    ]
    assert "Who is there? **Success**" in log and "Anyone? With *hatchet*." in log


@pytest.mark.parametrize(
    ("note", "written"),
    [
        ("a *very* **old** _debt_", "a *very* **old** *debt*"),
        ("*[a](b)* <i>", r"*\[a\](b)* \<i\>"),
        ("2 * 3 * 4 a_b_c", r"2 \* 3 \* 4 a\_b\_c"),
    ],
)
def test_the_log_keeps_only_the_emphasis_of_a_note(play, note, written):
    play.text(["note", note])
    assert f"**Note**: {written}\n" in play.text("log --format markdown")


def test_the_log_escapes_emphasis_in_a_description(play):
    play("quick 'a *big* leap' -H ash")
    assert r"a \*big\* leap" in play.text("log --format markdown")


def test_the_overview_says_where_we_were(mill):
    run(mill, "mark ash --scratch hatchet", "note --secret The miller lied")
    assert "Scratched Ash hatchet" in " ".join(mill.text("").split())
    mill("scene end")
    overview = " ".join(mill.text("").split())
    assert "Last scene: The Mill" in overview
    assert "Story tags Ash high ground, muddy boots Scratched Ash hatchet" in overview
    assert "Secret notes • The miller lied" in overview


def test_a_draw_with_a_description_is_saved_and_told(play):
    drawn = play("draw oracle --dice 9 : Is he alive?")
    assert (drawn["action"], drawn["saved"]) == ("Is he alive?", True)
    assert play("draw oracle --log")["saved"] and not play("draw oracle")["saved"]
    assert play("draw oracle --odds : Is he alive?")["form"] == "odds"
    assert bullets(play) == [f"Is he alive? Oracle: {drawn['text']}."]
    assert "Is he alive? **Oracle**" in play.text("log --format markdown")
    assert "comes before" in play.refusal("draw : Is he alive?", status=2)


def test_a_draw_with_a_description_is_saved_in_python_but_not_at_a_seat(mill):
    table = Campaign(mill.folder)
    assert not table.seat("ash").play("draw", {"name": "oracle : Is she there?"})["saved"]
    assert table.draw("oracle : Is he alive?")["saved"]
    assert [each["action"] for each in table.log()[1:]] == ["Is he alive?"]


def test_an_empty_campaign_lists_the_oracle_alone(bare):
    bare("init --empty")
    assert [each["name"] for each in bare("draw")["tables"]] == ["Oracle"]


def test_a_status_that_drops_is_not_told_as_a_new_one(mill):
    mill("mark boar -s +fury-2")
    mill("d ash boar hatchet 5,5")
    mill("s boar reduce fury-1")
    assert "Boar was down to fury-1" in " ".join(mill.text("recap").split())


@pytest.mark.parametrize(
    ("consequence", "number", "quoted"),
    [
        ("It stings (wounded-2)", 1, "Swoop: It stings."),
        (
            "It stings (*wounded*-2, and prone-1), and flies off",
            1,
            "Swoop: It stings, and flies off.",
        ),
        ("It stings (and how) ({wounded-2})", 1, "Swoop: It stings (and how)."),
        ("you pay (scratch lantern) or are shamed (embarrassed-2)", 2, "Swoop: are shamed."),
        ("It gets alert-2", 1, "Swoop."),
        ("fire goes up by 1", 1, "Swoop."),
        ("It buzzes away", 1, "Swoop: It buzzes away."),
    ],
)
def test_a_blow_is_told_with_its_threat_and_without_rules_text(mill, consequence, number, quoted):
    mill.write("wasp", f"name: Wasp\nthreats: [{{name: Swoop, consequences: ['{consequence}']}}]")
    run(mill, "scene add wasp", "threat wasp swoop --land -H ash", f"take {number}")
    assert bullets(mill)[-1].startswith(f"Wasp, against Ash: “{quoted}”")


def test_what_happens_to_several_alike_is_told_once(mill):
    run(mill, "scene add bandit --count 2", "suffer 'A gust' --on ash --on bea -s chilled-1")
    assert bullets(mill) == [
        "Bandit 1 and Bandit 2 joined the scene.",
        "A gust. Ash and Bea were chilled.",
    ]


def test_a_hidden_foe_does_not_join_in_a_recap(mill):
    run(mill, "scene add bandit --hidden", "note Dawn")
    assert bullets(mill) == ["Dawn"]


def test_a_scene_is_not_told_as_an_attacker(mill):
    mill("mark scene --set 'consequences+=Smoke rolls in (choking-1 to all heroes)'")
    run(mill, "quick -H ash --no-challenge --dice 1,2", "take 1")
    assert bullets(mill) == ["Trouble for the party: “Smoke rolls in.” Ash and Bea were choking."]


def test_help_and_late_effects_are_credited(mill):
    mill("threat boar paw")
    mill.text("d ash bea boar keen brawny tusks 4,4 : heaves")
    run(mill, "r 1 5,5 +3", "s boar wounded-1")
    assert bullets(mill) == [
        "Ash faced Boar, with help from Bea: “heaves.” It worked, at a cost.",
        "Boar, against Ash: “Paw the ground: It charges.” Ash avoided being gored.",
        "Thanks to Ash: Boar was wounded.",
    ]


def test_a_marked_status_is_told_only_for_a_foe_in_the_scene(mill):
    run(mill, "mark boar -s alert-2 -t spurs", "scene end", "mark crow -s alert-1")
    assert bullets(mill) == ["Boar was alert."]


def test_what_is_outside_scenes_has_a_heading_for_its_place(play):
    run(play, "note One", "scene start Ford -H ash", "scene end", "note Two")
    run(play, "scene start Hill", "scene end", "note Three")
    headings = [line for line in play.text("recap").splitlines()[1:] if line[:1].isalpha()]
    assert headings[:5] == ["At the start", "Ford", "Between scenes", "Hill", "Afterwards"]


def test_two_drops_of_a_status_are_told_as_one(mill):
    run(mill, "d ash boar +2 5,5", "s reduce furious-1", "s reduce furious-1")
    assert bullets(mill) == ["Ash faced Boar and succeeded. Boar was no longer furious."]


def test_the_scenes_status_and_a_relationship_are_told(mill):
    run(mill, "mark scene -s -flooded-2", "q ash sworn --no-challenge 5,5")
    assert bullets(mill) == [
        "The Mill was flooded.",
        "Ash succeeded. Ash called on “sworn friend”.",
    ]


def test_a_failed_reaction_is_told_as_one(mill):
    run(mill, "threat boar paw --land -H ash", "reaction Duck -H ash --take 1 --dice 1,2")
    assert "Ash reacted in vain: “Duck.” Ash was gored." in recap(mill)
