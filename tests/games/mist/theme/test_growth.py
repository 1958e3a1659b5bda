import pytest

EDDA = """\
name: Edda
fellowship: band
promise: 3
themes:
  # what she was born to
  - name: shepherd
    might: origin
    tags: [crook, whistle, weather eye, long stride]
    weaknesses: [shy, unlettered]
    specials: [Knows each sheep]
    quest: Lose none.
    improve: 2
    abandon: 3
  - name: witch   # by choice
    tags: [poultice, second sight]
    weaknesses: [mistrusted]
    milestone: 3
    improvements: 1
scratched: [crook, second sight, witch]
"""


@pytest.fixture
def edda(play):
    play.write("edda", EDDA)
    return lambda: play("show edda")


@pytest.mark.parametrize(
    ("flags", "key", "value"),
    [
        ("--tag charm", "tags", ["poultice", "second sight", "charm"]),
        ("-w feared --reword poul=salve", "tags", ["salve", "second sight"]),
        ("--drop-weakness mis", "weaknesses", []),
        ("--special 'Heals, once a day'", "specials", ["Heals, once a day"]),
        ("--clear-tracks", "milestone", 0),
    ],
)
def test_an_improvement_buys_one_thing_once(play, edda, flags, key, value):
    play(f"theme improve edda witch {flags}")
    assert (edda()["themes"][1][key], edda()["themes"][1]["improvements"]) == (value, 0)
    assert "no improvement" in play.refusal("theme improve edda witch --promise")
    assert play("theme improve edda witch --promise --free")["promise"] == 1


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("improve edda witch -t a -w b", 2, "just one"),
        ("improve edda witch -t crook", 1, "already"),
        ("improve band friends --promise --free", 1, "no Promise"),
        ("evolve edda shepherd drover", 1, "3 Milestones"),
        ("evolve edda witch shepherd", 1, "already"),
        ("replace edda witch cook -w x", 1, "3 Abandon"),
        ("replace edda shepherd cook", 2, "one weakness"),
        ("add edda Witch", 1, "already"),
        ("add edda mule --story --quest x", 2, "only tags"),
        ("add wren cook", 1, "template"),
    ],
)
def test_what_growth_refuses(play, edda, line, status, said):
    assert said in play.refusal(f"theme {line}", status)


def test_evolving_keeps_the_themes_place_and_what_is_scratched(play, edda):
    play("theme evolve edda witch seer --type 'uncanny being' --reword sight='far sight'")
    assert "  - name: seer   # by choice\n    tags: [poultice, far sight]" in play.read("edda")
    assert (edda()["promise"], edda()["themes"][1]["might"]) == (4, "adventure")
    assert edda()["scratched"] == ["crook", "far sight", "seer"]


def test_evolving_empties_the_milestone_track(play, edda):
    assert edda()["themes"][1]["milestone"] == 3
    play("theme evolve edda witch seer")
    assert edda()["themes"][1]["milestone"] == 0


@pytest.mark.parametrize("by_hand", ["", "# later\n"])
def test_replacing_counts_the_extras_and_a_nascent_theme_grows_up(play, edda, by_hand):
    replaced = play("theme replace edda shepherd rover -w footsore")
    assert (replaced["promise"], edda()["promise"], edda()["fulfillments"]) == (5, 3, 1)
    assert "fulfillments-=1" in replaced["next"][0] and "1 Moment of" in play.text("show edda")
    for tag in ("maps", "boots"):
        assert edda()["themes"][0]["nascent"]
        assert "theme improve edda rover" in play("quick -H edda -t footsore")["next"][-1]
        assert "only a power tag" in play.refusal("theme improve edda rover --promise")
        play(f"theme improve edda rover -t {tag}")
    assert (edda()["themes"][0]["nascent"], edda()["themes"][0]["quest"]) == (False, None)
    play.write("edda", by_hand + play.read("edda"))
    for _ in play.lines("log"):
        play("undo")
    assert play.read("edda") == by_hand + EDDA


def test_whatever_fills_a_track_offers_a_command_that_runs(play, edda):
    for line in (
        "--set promise+=3",
        "--improve shep",
        "--set themes.witch.abandon=3",
        "--set themes.shep.milestone=3",
    ):
        (offered,) = play(f"mark edda {line}")["next"]
        assert play.text(f"{offered.removeprefix('mistroll ')} --dry-run")
    assert (edda()["promise"], edda()["fulfillments"]) == (1, 1)


def test_a_fellowship_grows_without_promise(play):
    assert play("theme evolve band friends crew --free")["promise"] == 0
    assert "promise" not in play.read("band")


def test_a_weakness_with_a_sign_among_the_tags_is_reworded_and_dropped_as_one(play):
    play.write("ida", "themes: [{name: smith, tags: [hammer, -proud, -slow]}]\n")
    play("theme improve ida smith --free --drop-weakness slow --reword proud=vain")
    assert play.read("ida") == "themes: [{name: smith, tags: [hammer, -vain]}]\n"
