"""`new` and `import` are in the journal, but are no part of play."""

import json

import pytest

from mistroll import Campaign, run

WASP = "## Wasp\nLimits: Harm 1\n"
MAKERS = ["new challenge Wasp", "import wasp.md", "import wasp.md --replace"]


@pytest.fixture(params=["in a campaign", "outside"])
def anywhere(play, request):
    play.write("wasp.md", WASP)
    if request.param == "in a campaign":
        play.write("mistroll", "")
    return play


@pytest.fixture
def campaign(mill):
    mill.write("wasp.md", WASP)
    return mill


@pytest.mark.parametrize("line", [*MAKERS, "new npc Wasp -o ../far/", "import wasp.md -o ../far"])
def test_undo_removes_the_sheet_and_leaves_the_roll_before_it(anywhere, line):
    anywhere("quick -H ash -t reckless")
    made = anywhere(line)
    path = anywhere.folder / made["written"][0]
    assert (made["form"], made["saved"], path.exists()) == ("change", True, True)
    assert anywhere.lines("log")[-1]["written"] == made["written"]
    assert "wasp" in anywhere.text("undo").lower()
    assert not path.exists()
    assert "improve: 1" in anywhere.read("ash")
    assert [each["command"] for each in anywhere.lines("log")] == ["quick"]


@pytest.mark.parametrize("line", MAKERS)
def test_a_dry_run_saves_nothing(anywhere, line):
    before = anywhere.files()
    assert anywhere(f"{line} --dry-run")["saved"] is False
    assert anywhere.files() == before


@pytest.mark.parametrize("line", MAKERS)
def test_a_sheet_that_was_edited_since_is_kept(anywhere, line):
    path = anywhere.folder / anywhere(line)["written"][0]
    path.write_text(path.read_text() + "# mine\n")
    assert "wasp.yaml was edited" in anywhere.refusal("undo")
    anywhere("undo --skip")
    assert path.read_text().endswith("# mine\n")


@pytest.mark.unix("symlinks")
def test_undo_follows_no_link_out_of_the_campaign(campaign):
    path = campaign.folder / campaign("new challenge Wasp")["written"][0]
    path.symlink_to(path.rename(campaign.folder.parent / "kept.yaml"))
    assert "no sheet of this campaign" in campaign.refusal("undo")


@pytest.mark.parametrize("line", MAKERS)
def test_amend_passes_over_them(anywhere, line):
    anywhere("quick -H ash -t reckless")
    path = anywhere.folder / anywhere(line)["written"][0]
    assert anywhere("amend -t hatchet")["power"] == 0
    assert path.exists()


def test_amend_refuses_a_roll_whose_sheet_was_replaced(play):
    theme = {"name": "forester", "type": "theme", "system": {"improve": {"value": 1}}}
    theme["effects"] = [{"name": "reckless", "type": "weakness_tag"}]
    play.write("ash.json", json.dumps({"name": "Ash", "type": "hero", "items": [theme]}))
    play("quick -H ash -t reckless")
    play("import ash.json --replace")
    assert "'import' has replaced" in play.refusal("amend -m 1")


def test_the_story_and_the_seats_leave_them_out(campaign):
    def told():
        seat = Campaign(campaign.folder).seat("ash")
        return campaign("recap"), campaign.text("log --format markdown"), run(seat, "recap")

    campaign("quick Leap -H ash")
    before = told()
    campaign("new challenge Rat")
    campaign("import wasp.md")
    assert told() == before
    for filters in ("", "--last 2", "--session 0"):
        assert "'Wasp'" in campaign.text(f"log {filters}")


def test_a_reset_keeps_what_was_prepared_after_new(play):
    play("new challenge Rat --limit harm=3")
    play("mark rat -s armoured-2")
    play("scene start Cellar -H ash -c rat")
    play("mark rat -s hurt-1")
    play("mark rat --reset")
    assert play.marks("rat") == {"armoured": [2]}


def test_new_is_about_the_hero_that_it_made(play):
    play("new hero Cy")
    assert "not about ash" in play.refusal("undo -H ash")
    assert play("undo -H cy")["undone"]["command"] == "new"


@pytest.mark.parametrize("output", ["", "-o sheets/deep/", "-o ./", "-o far/", "-o sheets/.old/"])
def test_the_suggested_command_finds_the_new_sheet(campaign, output):
    (line,) = campaign(f"new hero Wren --tag mine {output}")["next"]
    assert "mine" in campaign(line.removeprefix("mistroll "))["tags"]


def test_the_journal_says_which_file_gave_which_sheets(campaign, monkeypatch):
    campaign.write("notes/marsh.md", "## Eel\nLimits: Harm 1\n\n## Toad\nLimits: Harm 2\n")
    campaign.write("../vault/wasp.md", WASP)
    monkeypatch.chdir("notes")
    campaign("import marsh.md ../../vault/wasp.md")
    Campaign(campaign.folder).import_("-", stdin="## Bee\nLimits: Harm 1\n")
    sheets = [sheet for entry in campaign.lines("log --last 2") for sheet in entry["sheets"]]
    assert {sheet["file"]: sheet["source"] for sheet in sheets} == {
        "sheets/eel.yaml": "notes/marsh.md",
        "sheets/toad.yaml": "notes/marsh.md",
        "sheets/wasp.yaml": "../vault/wasp.md",
        "sheets/bee.yaml": None,
    }
