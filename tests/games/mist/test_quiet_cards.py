"""A card says what matters once, and its follow-ups name sheets briefly."""

import shlex

import pytest

from mistroll.storage.finder import Finder

GUARD = """\
    name: Market Guard
    limits: {harm: 6}
    threats: [{name: Swing, consequences: ["A crack ({bruised-2})", "A shove ({prone-1})"]}]
    """


@pytest.fixture
def market(play):
    play.write("mistroll", "")
    play.write("market-guard", GUARD)
    return play


def follow_ups(player, line):
    _, _, lines = player.text(line).partition("\nNext\n")
    return [each.removeprefix("  mistroll ") for each in lines.splitlines()]


def test_only_a_hero_with_themes_hears_that_a_weakness_marks_no_improve(play):
    assert play("q bea slow 3,4")["notes"] == []
    play.write("cy", "kind: hero\nweaknesses: [shy]\nthemes: [{name: cook}]\n")
    assert "marks no Improve" in play("q cy shy 3,4")["notes"][0]


@pytest.mark.parametrize("columns", [40, 80])
def test_not_invoked_takes_one_line(play, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    statuses = ", ".join(f"-{letter * 9}-1" for letter in "abcdefghij")
    play.write("cy", f"kind: hero\nstatuses: [{statuses}]\n")
    _, reminder, following, *_ = play.text("q cy 3,4").splitlines()
    assert reminder.startswith("      Not invoked: aaaaaaaaa-1") and reminder.endswith(" …")
    assert len(reminder) <= columns and following.startswith("  Power")
    assert "jjjjjjjjj-1" in play.text("q cy 3,4 --format markdown")


def test_an_ally_is_named_for_a_tag_and_not_for_statuses(play):
    line = "quick -H ash --with bea -c boar -t brawny -t keen --dice 3,4"
    card = play.text(line)
    assert "Bea, ally" in card and "Ash, ally" not in card
    assert "Not invoked: furious-2 (Boar)\n" in card
    assert [each["name"] for each in play(line)["left_out"]] == ["blessed", "tired", "furious"]


@pytest.mark.parametrize("who", ["--no-hero", "-H ash --together"])
def test_whoever_makes_the_roll_is_no_ally(play, who):
    card = play.text(f"quick {who} --with bea -t brawny --dice 3,4")
    assert "blessed-2" in card and "ally" not in card


@pytest.mark.parametrize(
    ("flags", "row"),
    [
        ("-t sword --might huge", "0 evenly matched Might, knight against huge"),
        ("--might huge", "-3 imperiled Might, Origin against huge"),
        ("--might knight", "+3 favored Might, knight against Origin"),
        ("--might favored", "+3 favored Might"),
    ],
)
def test_a_card_shows_the_might_of_both_sides(bare, flags, row):
    bare.write("cy", "kind: hero\nthemes: [{name: knight, might: adventure, tags: [sword]}]\n")
    bare.write("ogre", "limits: {harm: 4}\nmights: [{name: huge, level: adventure}]\n")
    card = bare.text(f"quick -H cy -c ogre {flags} --dice 3,3")
    assert row.split() in [line.split() for line in card.splitlines()]


@pytest.mark.parametrize("taking", ["take 1", "r 1 keen 3,4"])
def test_the_other_consequences_are_not_due_once_one_is_taken(market, taking):
    market("threat guard swing --land -H ash")
    assert "Still due: 1, 2" in market.text("reaction --dice 1,2")
    card = market.text(taking)
    assert "The Narrator may add: 2" in card and "due" not in card


@pytest.mark.parametrize("scene", [False, True])
def test_a_follow_up_names_a_sheet_by_its_shortest_word(market, scene):
    market.write("old-tom-of-the-mill", "kind: hero\n")
    market.write("old-nan", "kind: hero\n")
    if scene:
        market("scene start Gate -H tom -H nan -c guard")
    assert follow_ups(market, "threat guard swing -H tom") == ["detailed -H tom -c guard"]
    assert follow_ups(market, "t guard swing tom") == ["d tom guard"]
    roll = market("d tom guard 1,1")
    assert (roll["hero"], roll["challenges"]) == ("old-tom-of-the-mill", ["Market Guard"])
    landing = follow_ups(market, "quick -H tom -c guard --dice 6,6")
    assert landing == ["push -H tom"]


def test_outside_a_scene_a_word_must_fit_no_other_file(market):
    market.write("sheets/castle-guard", GUARD)
    assert follow_ups(market, "t market swing ash") == ["d ash market"]
    market.write("night-market", "kind: scene\n")
    assert follow_ups(market, "t market-guard swing ash") == ["d ash market-guard"]


@pytest.mark.parametrize(
    ("stem", "text"), [("old-nan", "age: 90\n"), ("nan_conflict-20240501", "kind: hero\n")]
)
def test_a_file_that_only_its_whole_name_finds_is_named_in_full(market, stem, text):
    market.write(stem, text)
    assert follow_ups(market, f"quick -H {stem} --dice 6,6") == [f"push -H {stem}"]


def test_in_a_scene_a_word_must_fit_no_other_member_and_be_no_files_whole_name(market):
    market.write("castle-guard", GUARD.replace("Market", "Castle"))
    market.write("captain", "name: Guard Captain\nlimits: {harm: 2}\n")
    market("scene start Gate -H ash -c market-guard")
    assert follow_ups(market, "t market swing") == ["d ash guard"]
    market("scene add captain")
    assert follow_ups(market, "t market swing") == ["d ash market"]
    market.write("market", "kind: challenge\n")
    assert follow_ups(market, "t market-guard swing") == ["d ash market-guard"]


def test_numbered_copies_keep_their_handles_even_if_the_other_is_overcome(market):
    market("scene start Gate -H ash")
    market("scene add mire-hound --count 2")
    market("mark h1 -s wounded-6")
    assert follow_ups(market, "t h2 circle") == ["d ash mire-hound-2"]


def test_a_short_form_keeps_the_handle_if_the_word_could_be_a_tag(market):
    market.write("cy", "kind: hero\ntags: [guard dog]\n")
    assert follow_ups(market, "t market swing cy") == ["d cy market-guard"]
    assert follow_ups(market, "threat market swing -H cy") == ["detailed -H cy -c guard"]


@pytest.mark.parametrize("scene", [False, True])
def test_a_sheets_word_works_as_a_first_argument(market, scene):
    market.write("old-tom", "kind: hero\nthemes: [{name: cook, weaknesses: [shy], improve: 2}]\n")
    if scene:
        market("scene start Gate -H tom -c guard")
    landing, *_, improving = market("q tom guard shy 1,1")["next"]
    assert improving.startswith("mistroll theme improve old cook")
    assert landing == "mistroll threat guard 1 --land"
    market("mark tom -s tired-1")
    (merging,) = market("mark tom -s weary-1")["next"]
    assert merging == "mistroll mark old --merge weary=tired"
    for line in (improving, landing, merging):
        market.text(shlex.split(line)[1:])
    assert "a new tag" in market.read("old-tom") and list(market.marks("tom")) == ["tired"]


def test_a_library_is_not_searched_for_a_word(market, monkeypatch):
    market.write("../shelf/pike-guard.yaml", GUARD)
    market.write("mistroll", "library: [../shelf]\n")
    monkeypatch.setattr(Finder, "library", property(lambda _: pytest.fail("It was listed.")))
    assert follow_ups(market, "threat market-guard swing -H ash") == ["detailed -H ash -c guard"]
    assert follow_ups(market, "threat pike-guard swing -H ash") == ["detailed -H ash -c pike-guard"]


def test_a_short_form_does_not_try_a_word_against_very_many_files(market, monkeypatch):
    monkeypatch.setattr("mistroll.games.mist.short_forms.commands.MOST_FILES_TO_TRY", 5)
    assert follow_ups(market, "t guard swing ash") == ["d ash market-guard"]


def test_the_choices_of_a_question_keep_whole_handles(market):
    market.write("old-tom", "kind: hero\n")
    assert "-H old-tom -c market-guard" in market.refusal("q tom guard : leap the stall 1,1")
