"""What a player's seat may draw."""

import pytest

from mistroll import Campaign, Refusal, run

SKY = "## Sky\n| d2 | Day | Night |\n|---|---|---|\n| 1 | Haze | Stars |\n| 2 | Squall | Fog |\n"


@pytest.fixture(params=["ash", None])
def seat(mill, request):
    mill.write("tables/players/coast.md", SKY)
    mill.write("plans.md", "## Traitors\n1. The miller\n2. The reeve\n")
    return Campaign(mill.folder, seed=1).seat(request.param)


def test_a_seat_draws_by_name_and_saves_nothing(mill, seat):
    before = mill.files()
    assert len(run(seat, "draw sky -n 10 --mix")["draws"]) == 10
    nights = run(seat, "draw sky -n 2 --unique --column night")["draws"]
    assert {each["text"] for each in nights} == {"Stars", "Fog"}
    assert run(seat, "draw night --odds")["odds"] == {"Stars": "1/2", "Fog": "1/2"}
    assert mill.files() == before


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("sky -n 11", "at most 10"),
        ("", "by its name"),
        ("plans.md", "by its name"),
        ("plans.md --odds", "by its name"),
        ("PLANS.MD#traitors", "by its name"),
        ("missing.md", "by its name"),
        ("tables/players/coast.md#sky", "by its name"),
        ("traitors", "No table"),
        ("sky -m 1", "Only the Narrator"),
        ("sky --dice 1", "Only the Narrator"),
        ("sky --seed 1", "Only the Narrator"),
        ("sky --times 2", "Only the Narrator"),
        ("sky --log", "Only the Narrator"),
    ],
)
def test_a_seat_is_refused_the_rest(seat, words, reason):
    with pytest.raises(Refusal, match=reason):
        run(seat, f"draw {words}")


def test_a_seat_finds_none_of_the_narrators_tables(mill, seat):
    mill.write("tables/plot.md", "## Culprits\n1. The miller\n2. The reeve\n")
    assert mill("draw culprits")["text"]
    for line in ("draw culprits", "draw culprits --odds", "draw culprit5"):
        with pytest.raises(Refusal, match="No table") as refused:
            run(seat, line)
        assert "culprits" not in " ".join(refused.value.choices).lower()
    assert run(seat, "draw oracle")["text"]
