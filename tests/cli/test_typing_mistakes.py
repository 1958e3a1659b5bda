"""What people type at a table without thinking of the program."""

import io
import json

import pytest

from mistroll import Campaign, Refusal, run


@pytest.fixture
def table(mill):
    return Campaign(mill.folder)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("note room #3 is locked", "room #3 is locked"),
        ("note Ash's axe and Bea's are gone", "Ash's axe and Bea's are gone"),
        ('note --secret don\'t say "boar"', 'don\'t say "boar"'),
        ('note --secret "in quotes"', "in quotes"),
        ("note “in curly ones”", "in curly ones"),
    ],
)
def test_a_note_at_the_prompt_is_kept_as_it_was_typed(table, line, text):
    assert run(table, line)["text"] == text


def test_curly_quotes_hold_words_together_but_stay_in_a_description(table):
    result = run(table, "quick -H ash -t “keen ears” : shout “boo”")
    assert (result["power"], result["action"]) == (1, "shout “boo”")


@pytest.mark.parametrize("name", ["“key”", "• key"])
def test_a_name_with_marks_that_a_plain_item_loses_can_be_saved(table, name):
    table.mist.mark("ash", backpack=[name])
    assert table.show("ash")["backpack"][-1] == name


@pytest.mark.parametrize(
    ("words", "power"), [("+2 shield", 1), ("+2 shi!", 3), ("+2 hatchet", 3), ("+1 +2 shield", 2)]
)
def test_a_tag_that_starts_with_a_number_is_no_modifier(table, mill, words, power):
    mill.write("ash", 'name: Ash\nkind: hero\ntags: ["+2 shield", hatchet]\n')
    assert run(table, f"q ash {words}")["power"] == power


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("q ash hatchet bea", "come first"),
        ("q ash 2d6", "mistroll roll"),
        ("2d6", "mistroll roll"),
        ("help", "Type help and a command: scene, threat"),
        ("s --help", "mistroll s wounded"),
        ("help scene add", "mistroll scene add"),
        ("mark mistroll.yaml -s tired-1", "is no sheet"),
        ("take 1 ash", "comes first"),
        ("q ash 6,4: sing", "space before the colon"),
        ("q ash brawny", "'brawny' is Bea's"),
        ("end scene", "'scene end' or 'camp end'"),
        ("new fellowship Crew -H ash", "--set fellowship=NAME"),
    ],
)
def test_a_slip_is_refused_with_what_was_meant(table, line, advice):
    with pytest.raises(Refusal, match=advice):
        run(table, line)


def test_a_sheets_name_stands_for_its_copies_while_it_is_off_stage(table, mill):
    mill("new challenge Rat --limit scare=3")
    mill("scene add rat --count 2")
    assert mill("mark rat -s scared-1")["sheets"] == ["Rat 1", "Rat 2"]
    mill("scene add rat")
    assert mill("mark rat -s scared-1")["sheets"] == ["Rat"]


@pytest.mark.parametrize(("tag", "owner"), [("keen ears", "Ash"), ("marching song", "Band")])
def test_a_consequence_scratches_a_tag_whoever_of_the_group_has_it(table, tag, owner):
    table.new("challenge", "Ogre", threats=[f"Grab: You lose {{{tag}}}"])
    table.mist.mark(["ash", "bea"], set=["fellowship=band"])
    for line in ("scene add ogre", "t ogre grab", "d bea ash ogre --together 1,2"):
        run(table, line)
    changes = run(table, "take 1")["changes"]
    assert [(each["sheet"], each["entry"][0]) for each in changes] == [(owner, "scratched")]


def test_a_consequence_with_no_markup_says_that_it_did_nothing(table):
    table.mist.mark("boar", set=["consequences+=It stinks, see [the map](map.png)"])
    run(table, "d ash boar 1,2")
    assert "with no Effect" in run(table, "take 1")["notes"][0]


def test_no_wound_is_offered_after_a_parley(table):
    def offers(foe):
        run(table, f"q ash {foe} 1,2")
        return run(table, "r 1,2")["next"]

    assert not offers("crow") and "hurt-2" in offers("boar")[0]


def test_a_camp_is_for_those_in_it_and_its_sheet_is_found_by_its_whole_name(mill):
    for line in ("scene end", "camp start Night", "camp end", "camp start Night -H ash"):
        mill(line)
    assert "scene add bea" in mill.refusal("camp rest bea")
    assert "mistroll camp end" in mill.refusal("scene start mill")
    mill("camp end")
    assert mill("scene start night")["prepared"]


@pytest.mark.parametrize("items", ["[1,000 gold, rope]", "[“bread, cheese”]"])
def test_a_name_that_a_list_cuts_at_its_comma_gets_a_warning(bare, items):
    bare.write("odo", f"name: Odo\nbackpack: {items}\n")
    assert "a comma splits" in bare.warning("show odo")


def test_single_curly_quotes_hold_a_name_together(bare):
    bare.write("odo", "name: Odo\nbackpack: ‘bread, cheese’, Odo’s pipe, rope\n")
    assert bare("show odo")["backpack"] == ["‘bread, cheese’", "Odo’s pipe", "rope"]


@pytest.mark.parametrize("text", ["doubles false", "- a"])
def test_settings_that_are_no_keys_and_values_are_refused(bare, text):
    bare.write("mistroll", text)
    assert "mistroll.yaml:1: settings are keys" in bare.refusal("note hi")


def test_spending_all_of_nothing_says_so(table):
    assert "no Power to spend" in run(table, "s -H ash boar wounded")["notes"][0]


def test_a_key_that_an_imported_file_has_twice_is_refused(bare):
    bare.write("eel.json", '{"name": "Eel", "roles": ["a"], "roles": ["b"], "limits": []}')
    assert "'roles' is given twice" in bare.refusal("import eel.json")


@pytest.mark.parametrize(
    "assignment",
    [
        "description=Its {slime-2} shines",
        "notes=Its {slime-2} shines",
        "secrets+=Its {slime-2} shines",
        "consequences+=Its {slime-2} shines",
        "threats+=Its {slime-2} shines",
        "limits.harm.on_max=Its {slime-2} shines",
    ],
)
def test_no_prose_shows_its_braces(mill, assignment):
    card = mill.text(["mark", "boar", "--set", assignment])
    page = mill.text("show boar")
    assert "Its slime-2 shines" in page and "{" not in card + page


def test_nor_does_a_threats_name(mill):
    mill("mark boar --set 'threats+=Drool {slime-2}'")
    lines = ("t boar drool", "b", "t boar squeal", "t boar drool", "q ash boar 1,2")
    for shown in [*map(mill.text, lines), mill.text("log --format markdown")]:
        assert "Drool slime-2" in shown and "{" not in shown


def test_square_brackets_and_numbers_in_a_note_are_only_text(bare):
    bare.write("odo", "name: Odo\nnotes: '[x] pay the miller {-5}'\n")
    assert "[x] pay the miller {-5}" in bare.text("show odo")


def test_a_vulnerability_shows_no_braces(bare):
    bare.write("eel", "kind: challenge\nmights: [{name: vast, vulnerability: '{salt}'}]\n")
    shown = bare.text("show eel") + bare.text("quick -c eel")
    assert shown.count("salt") == 2 and "{" not in shown


def test_a_camp_that_is_ended_as_a_scene_offers_its_recoveries_too(mill):
    for line in ("scene end", "mark ash --scratch sworn", "camp start"):
        mill(line)
    assert mill("scene end")["next"] == ['mistroll mark ash --recover "sworn friend"']


def test_adding_someone_who_is_there_leaves_nothing_to_undo(mill):
    assert "in the scene already" in mill.warning("scene add boar")
    assert mill("undo")["undone"]["command"] == "scene start"


def test_whoever_leaves_goes_by_their_name(mill):
    assert "Boar and Ash leave" in mill.text("scene drop boar ash")
    assert "mistroll scene add ash" in mill.refusal("q ash hatchet")
    assert "scene add" not in mill.refusal("q bea brawny mill")


def test_a_camp_ends_though_a_fellowships_sheet_is_broken(mill):
    for line in ("scene end", "mark ash --set fellowship=band", "camp start"):
        mill(line)
    mill.write("band", "a: [\n")
    assert "band.yaml:" in mill.warning("camp end") and mill("scene")["scene"] is None


@pytest.mark.parametrize("typed", ["hurt-max", "hurt max", "hurt–MAX", "hurt - max", "hurt-max_"])
def test_max_is_no_part_of_a_statuss_name(table, typed):
    run(table, "d ash boar 5,5")
    assert table.mist.spend(statuses=[typed])["effects"][0]["name"] == "hurt"


def test_a_value_of_several_lines_that_ends_in_an_odd_space_can_be_replaced(bare):
    bare.write("odo", "kind: hero\ndescription: old\n    lamp\xa0\n")
    bare("mark odo --set 'description=a: b'")
    assert bare.read("odo") == 'kind: hero\ndescription: "a: b"\n'


def test_a_fellowship_that_is_not_there_gets_a_warning_when_it_is_set(mill):
    assert "No sheet fits 'bnad'" in mill.warning("mark ash --set fellowship=bnad")
    assert not mill.warning("mark ash -s tired-1") + mill.warning("mark ash --set fellowship=band")


def test_a_recap_does_not_take_a_clock_for_a_wound(mill):
    mill("d ash boar +2 5,5")
    mill("s boar trample-1 hurt-1")
    assert mill("recap")["scenes"][0]["moments"][0]["left"] == {"Boar": ["hurt"]}


def test_validate_counts_what_is_wrong_with_the_settings(bare):
    bare.write("odo", "kind: hero\n")
    bare.write("mistroll", "rules: {hero_limit: 9}\n")
    assert [each["file"] for each in bare("validate")["problems"]] == ["mistroll.yaml"]
    assert "1 warning" in bare.text("validate") and not bare.warning("validate")


def test_validate_forgets_the_problems_of_settings_that_are_gone(table, mill):
    settings = mill.write("mistroll", "rules: {hero_limit: 9}\n")
    assert table.validate()["warnings"] == 1
    settings.unlink()
    assert table.validate()["warnings"] == 0


def test_an_actor_with_too_many_stray_values_is_refused(bare):
    bare.write("eel.json", json.dumps({"name": "Eel", "roles": ["a"], "scales": ["x"] * 20_001}))
    assert "over 20,000 values" in bare.refusal("import eel.json")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("spend -t high hill", '-t "high hill"'),
        ("spend --reduce furious 2", "--reduce furious-2"),
        ("suffer -t broken bow", '-t "broken bow"'),
        ("mark ash -t open mill", '-t "open mill"'),
        ("spend -t cover Dive", ""),
        ("mark -t rope ash", ""),
        ("quick -H ash -t hatchet chop", ""),
    ],
)
def test_a_value_that_lacks_its_quotes_gets_a_warning(mill, line, meant):
    mill("d ash boar +3 5,5")
    warning = mill.warning(line)
    assert f"If you meant {meant}, undo" in warning if meant else not warning


@pytest.mark.parametrize(
    ("threat", "advice"),
    [
        ("Smash: flat (wounded-3)", ""),
        ("Smash: wounded-3", ""),
        ("Smash (wounded-3)", "Put a colon"),
        ("Smash: {wounded3}", "Write {wounded-3}"),
        ("Smash: {wounded-3", "no partner"),
        ("Smash ({wounded-3})", "Put a colon"),
        ("Smash: into room-3 ({wounded-3})", ""),
    ],
)
def test_new_says_what_validate_would_of_a_threat(bare, threat, advice):
    warning = bare.warning(["new", "challenge", "Ogre", "--threat", threat])
    assert advice in warning and warning.count("Warning") == bool(advice)
    assert bare("validate")["warnings"] == bool(advice)


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("s ash wounded --yes", "Ash bears 'wounded'"),
        ("s -t wounded-2", "use --status"),
        ("d ash boar 1,2", "Lapsed from before: 2 Power and untaken Consequences."),
    ],
)
def test_a_card_remarks_on_what_was_probably_not_meant(table, line, note):
    run(table, "t boar paw")
    assert not any("Lapsed" in each for each in run(table, "d ash boar +2 3,3")["notes"])
    assert any(note in each for each in run(table, line)["notes"])


def test_a_clock_needs_no_sign_and_the_recap_tells_once_that_it_filled(mill):
    mill("mark scene -s fire-3")
    mill("mark scene -s fire-1")
    assert mill.text("recap").count("The roof comes down.") == 1


def test_a_new_scene_that_sounds_like_a_prepared_one_gets_a_warning(mill):
    mill("scene end")
    assert "If you meant The Mill" in mill.warning("scene start mil1")
    mill("scene end")
    assert not mill.warning("scene start boat")


def test_a_templates_name_means_its_copies_though_their_chief_is_there(mill):
    mill("new challenge 'Bandit Chief'")
    mill("scene add chief")
    mill("scene add bandit --count 2")
    assert mill("mark bandit -s alert-1")["sheets"] == ["Bandit 1", "Bandit 2"]
    assert mill("mark chief -s alert-1")["sheets"] == ["Bandit Chief"]


def test_help_at_the_prompt_fits_the_screen(bare, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("help\n"))
    shown = bare.text("play")
    assert len(shown.splitlines()) <= 22 and "Short forms" in shown


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("scene start cider house -H ash", 'scene start "cider house" -H ash'),
        ("camp reflect ash old friends", 'camp reflect ash "old friends"'),
    ],
)
def test_a_name_with_spaces_is_refused_with_the_quoted_line(play, line, meant):
    assert play.refusal(line, 2).endswith(f"needs quotes:\n  mistroll {meant}\n")


def test_the_rest_of_a_flags_value_is_not_offered_as_part_of_a_name(play):
    assert 'mistroll scene start "' not in play.refusal("scene start Ford -t thick fog", 2)
