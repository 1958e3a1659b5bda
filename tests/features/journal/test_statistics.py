import pytest

import mistroll


@pytest.fixture
def rolled(mill):
    for line in (
        "q ash hatchet 5,5",
        "d ash hatchet keen 1,2",
        "q bea 4,4",
        "push -H ash",
        "simple -H bea",
    ):
        mill.attempt(line)
    return mill


def test_each_heros_rolls_are_set_against_the_odds(rolled):
    ash, bea = rolled("log --stats")["heroes"]
    assert ash["counts"] == {"success": 1, "mixed": 0, "failure": 1}
    assert ash["expected"]["success"] == pytest.approx(10 / 36 + 15 / 36)
    assert (ash["mean_power"], ash["most_used"]) == (1.5, ["hatchet", "keen ears"])
    assert (bea["rolls"], bea["never_used"]) == (1, ["brawny", "calm voice", "hatchet"])


def test_the_filters_and_formats_of_the_log_apply(rolled):
    assert [each["name"] for each in rolled("log --stats -H bea")["heroes"]] == ["Bea"]
    assert rolled.text("log --stats --format csv").startswith(
        "name,rolls,success,mixed,failure,exp"
    )
    assert "0.7 expected" in rolled.text("log --stats --format markdown")
    assert "No hero has rolled" in rolled.text("log --stats --last 0")
    assert mistroll.Campaign(rolled.folder).statistics(last=2)["heroes"][0]["name"] == "Bea"


@pytest.mark.parametrize(
    ("line", "rows", "column"),
    [
        ("log", 5, "time"),
        ("list tusks", 1, "limits"),
        ("odds", 17, "mean_power"),
        ("forecast --scene mill -m 2", 1, "win"),
    ],
)
def test_lists_have_a_row_for_each_item(rolled, line, rows, column):
    header, *others = rolled.text(f"{line} --format csv").splitlines()
    assert (len(others), column in header.split(",")) == (rows, True)


@pytest.mark.parametrize(("doubles", "failure"), [("true", 1 / 36), ("false", 0)])
def test_the_prediction_follows_the_house_rule_for_doubles(mill, doubles, failure):
    mill.write("mistroll", f"rules: {{doubles: {doubles}}}")
    mill("quick -H ash -m 5 --dice 3,4")
    assert mill("log --stats")["heroes"][0]["expected"]["failure"] == pytest.approx(failure)


def test_a_tag_that_is_lent_to_a_group_roll_counts_for_its_owner(mill):
    mill("quick -H ash --with bea --together -t keen -t brawny --dice 3,4")
    ash, bea = mill("log --stats")["heroes"]
    assert (ash["rolls"], ash["most_used"]) == (1, ["keen ears"])
    assert (bea["rolls"], bea["most_used"]) == (0, ["brawny"])
    assert "brawny" not in bea["never_used"]
    for format in ("text", "csv", "markdown"):
        assert "brawny" in mill.text(f"log --stats --format {format}")
