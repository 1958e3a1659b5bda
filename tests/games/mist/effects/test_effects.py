import pytest

from mistroll.yamledit import editor


@pytest.fixture
def rich(play):
    """Ash has 6 Power to spend against the boar."""
    play("detailed -H ash -c boar -m 6 --dice 3,3")
    return play


@pytest.mark.parametrize(
    ("flags", "cost"),
    [
        ("-s wounded-3", 3),
        ("-s hidden-2 --on ash --on bea", 4),
        ("--reduce furious", 1),
        ("--reduce furious-5", 2),
        ("-t cover", 2),
        ("--scratch tusks", 2),
        ("--scratch muddy", 2),
        ("--discover tracks --feat flourish", 2),
        ("-s wounded-5 --single-use trick", 6),
        ("-s wounded-max -t cover --feat flourish", 6),
        ("-s hidden-max --on ash --on bea --discover tracks", 5),
    ],
)
def test_costs(rich, flags, cost):
    spent = rich(f"spend {flags}")
    assert (spent["spent"], spent["power_left"]) == (cost, 6 - cost)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("-s wounded-5 -t cover", "7 Power (wounded 5 + cover 2), and Ash has 6"),
        ("--feat flourish", "after another Effect"),
        ("--single-use trick", "last point"),
        ("-s wounded", "needs a tier"),
        ("-s charmed-1", "immune"),
        ("-s zapped-1 --limit charm", "immune"),
        ("-s -furious-1", "as a good status"),
        ("--scratch hatchet", "--on ash"),
        ("--scratch sight", "weakness"),
        ("--recover lantern", "not scratched"),
        ("-t 'high ground'", "already"),
        ("-t -tusks", "as a helpful tag"),
        ("-s hidden-1 --limit harm", "--limit"),
        ("-s hidden-1 --on wren", "mistroll new hero Wren --from wren"),
    ],
)
def test_what_cannot_be_bought(rich, flags, said):
    assert said in rich.refusal(f"spend {flags}")


@pytest.mark.parametrize(
    ("line", "bearer", "good"),
    [
        ("spend -s wounded-1", "Boar", False),
        ("spend -s hidden-1", "Ash", True),
        ("spend -s odd-1", "Boar", False),
        ("spend -s +odd-1", "Ash", True),
        ("spend -s odd-1 --on bea", "Bea", True),
        ("spend -s odd-1 --on crow", "Crow", False),
        ("spend -s tired-1 --on bea", "Bea", False),
        ("spend -s boar/odd-1", "Boar", False),
        ("suffer -s wounded-1", "Ash", False),
        ("suffer -s hidden-1", "Boar", True),
        ("suffer -s furious-1", "Boar", True),
        ("suffer -s odd-1", "Ash", False),
        ("suffer -s odd-1 --on crow", "Crow", True),
        ("suffer -s odd-1 --on bea", "Bea", False),
        ("mark boar -s furious-1", "Boar", True),
        ("mark bea -s -blessed-1", "Bea", False),
    ],
)
def test_who_gets_a_status_and_on_which_side(rich, line, bearer, good):
    (change,) = rich(line)["changes"]
    assert change["sheet"] == bearer
    assert rich(f"show {bearer}")["statuses"][change["entry"][1]]["good"] is good


@pytest.mark.parametrize(
    ("line", "sheet", "written"),
    [
        ("spend -t cover", "ash", "cover"),
        ("spend -t -snared", "boar", "-snared"),
        ("spend -t blinded", "boar", "-blinded"),
        ("suffer -t 'torn coat'", "ash", "-torn coat"),
        ("suffer -t +uphill", "boar", "uphill"),
        ("mark ash -t ground", "ash", "ground"),
    ],
)
def test_who_gets_a_tag(rich, line, sheet, written):
    rich(line)
    assert rich(f"show {sheet}")["story"][-1] == written


def test_an_unknown_status_is_good_without_a_challenge_and_refused_in_mark(play):
    play("detailed -H ash -m 2 --dice 4,4")
    assert play("spend -s odd-1")["changes"][0]["sheet"] == "Ash"
    assert "'+strange'" in play.refusal("mark ash -s strange-1")
    play("detailed -H ash -c boar -c crow -m 2 --dice 4,4")
    assert "'--on boar' or '--on crow'" in play.refusal("spend -s wounded-1")


def test_max_is_at_most_six_and_may_be_nothing(play):
    play("detailed -H ash -c boar -m 9 --dice 3,3")
    assert [play("spend -s wounded-max")["spent"] for _ in range(3)] == [6, 3, 0]


def test_spending_nothing_changes_nothing(play):
    play("detailed -H ash -c boar --dice 1,2")
    assert play("spend -s dazed-max --limit scare")["changes"] == []


def test_an_earlier_reactions_power_lessens_too(play):
    play("reaction -H ash -m 2 --dice 5,5")
    failed = play("reaction --suffer hurt-2 --dice 1,2")
    assert (failed["lessened"], failed["power_left"], play.marks("ash")) == (2, 0, {})


def test_a_name_can_pick_one_of_several_sheets(play):
    play("mark ash bea --backpack bea/key --remove ash/hatchet --improve ash/fid")
    assert play("show bea")["tags"][-2:] == ["hatchet", "key"]
    assert not {"hatchet", "key"} & set(play("show ash")["tags"])


def test_whose_power_lapses_when(rich):
    rich("reaction -m 1 --dice 6,6")
    assert rich("spend --discover one")["power_left"] == 1
    rich("quick -H bea")
    assert rich("spend -H ash --discover two")["power_left"] == 5
    rich("simple -H ash")
    assert "no Power" in rich.refusal("spend --discover three")


@pytest.mark.parametrize(
    ("dice", "flags", "lessened", "left", "marks", "scratched"),
    [
        ("1,2", "-s hurt-2", 0, 0, {"hurt": [2]}, []),
        ("2,3", "-s hurt-2 -s tired-2", 3, 0, {"tired": [1]}, []),
        ("2,3", "--scratch hatchet -s hurt-2", 2, 0, {}, ["hatchet"]),
        ("2,3", "--scratch hatchet -s hurt-1", 3, 0, {}, []),
        ("2,3", "-s hurt-3 --lessen 1", 1, 0, {"hurt": [2]}, []),
        ("5,5", "-s hurt-3", 3, 1, {}, []),
        ("5,5", "-s hurt-3 --lessen 0", 0, 4, {"hurt": [3]}, []),
    ],
)
def test_lessening(play, dice, flags, lessened, left, marks, scratched):
    play(f"reaction -H ash -m 3 --dice {dice}")
    suffered = play(f"suffer {flags}")
    assert (suffered["lessened"], suffered["power_left"]) == (lessened, left)
    assert (play.marks("ash"), play("show ash")["scratched"]) == (marks, scratched)


def test_a_reaction_and_its_consequences_are_one_step(play):
    before = play.read("ash")
    play(
        "reaction -H ash -t vain --suffer hurt-2 --suffer 'torn coat' --scratch lantern --dice 1,2"
    )
    assert len(play("undo")["changes"]) == 4
    assert play.read("ash") == before
    assert "--suffer-tag" in play.refusal("reaction -H ash --suffer blinded")


def test_narrative_consequences_and_invoked_weaknesses(play):
    assert play("suffer 'The bridge falls'")["action"] == "The bridge falls"
    assert play("suffer -H ash --invoke-weakness vain")["changes"][0]["after"] == 1
    assert "needs an Effect" in play.refusal("suffer -H ash", 2)


@pytest.mark.parametrize(
    ("flags", "marks"),
    [
        ("-s hurt-2 -s hurt-2", [2, 3]),
        ("-s hurt-3 -s hurt-1", [1, 3]),
        ("-s hurt-2 -s HURT-2 -s hurt-2", [2, 3, 4]),
        ("-s hurt-6 -s hurt-6", [6]),
        ("-s hurt-1 -s hurt-4 --reduce hurt-2", [2]),
        ("-s hurt-2 --reduce hurt-9", None),
    ],
)
def test_stacking(play, flags, marks):
    play(f"mark ash {flags}")
    assert play.marks("ash").get("hurt") == marks


def test_a_hero_is_overcome_at_the_limit_and_worse_beyond(play):
    assert play("mark ash -s hurt-4 -s tired-4 -s blessed-6")["overcome"] == []
    assert play("mark ash -s hurt-4")["overcome"] == [{"name": "Ash", "beyond_limit": False}]
    assert "killed or transformed" in play.text("mark ash -s hurt-5")


def test_all_that_feeds_a_limit_stacks_on_one_track(play):
    assert play("mark boar -s wounded-2 -s wounded-3 -s scared-2")["overcome"] == []
    assert "Boar is overcome" in play.text("mark boar -s singed-2")
    assert play("show boar")["limits"]["harm"]["marks"] == [2, 3, 4]


def test_a_progress_limit_shows_its_text_and_overcomes_nobody(play):
    card = play.text("mark boar -s +trampling-2")
    assert "The camp is flattened." in card and "overcome" not in card


def test_linking_a_status_to_a_limit(rich):
    assert "mistroll mark boar --link gashed=harm" in rich("spend -s gashed-1 --dry-run")["next"]
    assert not any("--link" in line for line in rich("spend -s dazed-1")["next"])
    rich("spend -s dazed-2 --limit scare")
    assert "  scare: {tier: 3, by: [dazed]}\n" in rich.read("boar")
    assert rich("mark boar --link daz=harm")["limits"][0]["marks"] == [1, 2]


def test_camp(play):
    play("mark ash --scratch hatchet --scratch lantern")
    play("mark ash bea --recover-all --clear-story --backpack stew")
    ash = play("show ash")
    assert (ash["scratched"], ash["story"], ash["backpack"][-1]) == ([], [], "stew")
    assert play("show bea")["backpack"] == ["stew"]


def test_clearing_statuses_and_a_change_of_side(play):
    assert "and now bad" in play.text("mark bea -s -blessed-1")
    play("mark bea boar --clear-statuses")
    assert play.marks("bea") == play.marks("boar") == {}


def test_growing_a_theme(play):
    play("mark ash --theme fid -t jigs -t -tipsy --improve fid --milestone fid --abandon fid")
    theme = play("show ash")["themes"][1]
    assert (theme["tags"][-1], theme["weaknesses"][-1]) == ("jigs", "tipsy")
    assert [theme[track] for track in ("improve", "milestone", "abandon")] == [1, 1, 1]
    assert "full" in play.refusal("mark ash" + " --abandon fid" * 3)


def test_removing(play):
    play("mark ash --scratch hatchet -s hurt-2")
    play("mark ash --remove hatchet --remove vain --remove hurt --remove sworn")
    ash = play("show ash")
    assert "hatchet" not in ash["tags"] and ash["weaknesses"] == ["reckless"]
    assert (ash["scratched"], ash["statuses"], ash["relationships"]) == ([], {}, [])
    assert "title" in play.refusal("mark ash --remove forester")


@pytest.mark.parametrize("layout", ["story: [{}]", "story:\n- {}  # why"])
def test_clearing_a_long_list_parses_it_a_few_times_only(bare, monkeypatch, layout):
    joint = ", " if "[" in layout else "  # why\n- "
    text = layout.format(joint.join(f"tag {number}" for number in range(300))) + "\n"
    bare.write("cy", text)
    parsed = []
    parse = editor.parse
    monkeypatch.setattr(editor, "parse", lambda text: parsed.append(text) or parse(text))
    assert len(bare("mark cy --clear-story")["changes"]) == 300 and len(parsed) <= 2
    assert bare("show cy")["story"] == [] and bare.read("cy").count("#") == text.count("#")
    bare("undo")
    assert bare.read("cy") == text
