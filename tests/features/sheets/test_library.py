"""Shared libraries, and searching with `list`."""

import pytest

from mistroll import Campaign, Refusal

GHOUL = """\
    name: Ghoul   # from the barrow
    rating: 3
    roles: [aggressor]
    tags: [undead]
    limits: {harm: 3, charm: immune}
    consequences: ["Another climbs out ({add/ghoul})"]
    """


@pytest.fixture
def table(play):
    play.write("mistroll", "library: [../bestiary, ../annex]\n")
    play.write("../bestiary/ghoul.yaml", GHOUL)
    play.write("../bestiary/deep/shade.yaml", "rating: 1\ntags: [undead]\nlimits: {banish: 2}\n")
    play.write("../annex/shade.yaml", "rating: 5\nlimits: {banish: 6}\n")
    play.write("../annex/tomb.yaml", "kind: scene\nchallenges: [ghoul, ghoul]\n")
    return play


def foes(play):
    return [each["name"] for each in play("scene")["challenges"]]


def listed(play, line):
    return [each["handle"] for each in play(f"list {line}")["sheets"]]


def test_own_sheets_come_first_and_then_the_libraries_in_order(table):
    assert (table("show shade")["rating"], table("show gho")["template"]) == (1, True)
    table.write("shade", "rating: 4\nlimits: {harm: 1}\n")
    table.write("pc", "name: Ghost Tom\n")
    assert (table("show shade")["rating"], table("show gho")["name"]) == (4, "Ghost Tom")


def test_each_way_of_bringing_in_a_foe_makes_a_fresh_copy(table):
    table("scene start Crypt -H ash -c ghoul")
    table("scene add ghoul")
    table("quick -c ghoul-1 --dice 1,1")
    table("suffer --take 1")
    assert foes(table) == ["Ghoul 1", "Ghoul 2", "Ghoul 3"]
    assert "template" not in table.read("sheets/ghoul-1")
    table("scene end")
    table("scene start tomb")
    assert foes(table) == ["Ghoul 4", "Ghoul 5"]
    table("new scene Pit -c ghoul")
    assert table("show pit")["challenges"] == ["ghoul"]


def test_a_bundled_challenge_beats_a_partial_match_but_a_bundled_hero_does_not(play):
    play.write("wren-of-the-hill", "kind: hero\n")
    play("scene start Fen -H ash -c mire-hound")
    play("scene add mire-hound wren")
    assert foes(play) == ["Mire Hound 1", "Mire Hound 2"]
    assert "wren-of-the-hill" in [each["name"] for each in play("scene")["heroes"]]


def test_a_short_form_does_not_search_a_library(table):
    assert "Ghoul" not in "".join(table.attempt("q ash ghoul 3,3")[1:])


@pytest.mark.parametrize("dry", ["", "--dry-run"])
@pytest.mark.parametrize(
    "line",
    [
        "new challenge Imp -o ../bestiary/",
        "new challenge Imp -o ../bestiary/new/imp.yaml",
        "import imp.toml -o ../bestiary/",
        "import ghoul.md -o shelf/ --replace",
        "init ../bestiary/game",
        "rename ghoul Imp",
        "delete ghoul --force",
    ],
)
def test_no_command_writes_to_a_library(table, line, dry):
    table.write("mistroll", "library: [../bestiary, shelf]\n")
    table.write("shelf/ghoul", GHOUL)
    table.write("ghoul.md", "Ghoul\nLimits: Harm 1\n")
    table.write("imp.toml", "name = 'Imp'\n[[limits]]\nname = 'harm'\nlevel = 2\n")
    assert "in a library" in table.refusal(f"{line} {dry}")


@pytest.mark.parametrize("line", ["show ash -o ../bestiary/a.md", "schema -o ../annex/a.json"])
def test_output_is_not_written_to_a_library(table, line):
    assert "in a library" in table.refusal(line)


def test_a_librarys_sheet_cannot_stop_being_a_template(table):
    table.write("../bestiary/imp.yaml", "template: true\nlimits: {harm: 1}\n")
    for name in ("imp", "ghoul", "../bestiary/ghoul.yaml"):
        assert "template" in table.refusal(f"mark {name} --set template=false")


def test_undo_and_tidy_leave_a_folder_that_has_become_a_library(play):
    play.write("mistroll", "")
    play("scene start Fen -H ash -c mire-hound")
    play("new challenge Imp -o sheets/old/")
    play("mark imp -s hurt-1")
    play.write("mistroll", "library: sheets/old\n")
    assert "in a library" in play.refusal("undo")
    play("scene end --tidy")
    assert play.marks("imp") == {"hurt": [1]}


@pytest.mark.unix("symlinks")
def test_links_neither_open_a_library_to_writing_nor_lead_out_of_one(table):
    (table.folder / "door").symlink_to(table.folder.parent / "bestiary")
    assert "in a library" in table.refusal("new challenge Imp -o door/")
    (table.folder.parent / "bestiary/imp.yaml").symlink_to(table.write("../imp.yaml", GHOUL))
    assert "No sheet fits" in table.refusal("show imp")


@pytest.mark.parametrize(("folder", "said"), [("../none", "no such"), ("..", "own sheets")])
def test_a_library_that_cannot_be_used_is_named(play, folder, said):
    play.write("mistroll", f"library: ['{folder}']\n")
    assert said in play.warning("mark ash -s hurt-1") and said in play.text("validate")


def test_a_confined_campaign_reads_only_the_libraries_that_it_is_given(table):
    closed = Campaign(table.folder)
    assert "libraries=" in closed.list()["warnings"][0]
    for name in ("ghoul", "../bestiary/ghoul.yaml"):
        with pytest.raises(Refusal):
            closed.show([name])
    opened = Campaign(table.folder, libraries=["../bestiary"])
    assert opened.dry_run().show(["ghoul"])["name"] == "Ghoul"
    assert opened.list(kind="scene", words=["tomb"])["sheets"] == []
    assert Campaign(table.folder, confined=False).show(["tomb"])["kind"] == "scene"


def test_list_filters_by_words_kind_role_and_rating(table):
    assert listed(table, "UNDEAD") == ["shade", "ghoul"]
    assert listed(table, "undead climbs") == listed(table, "undead --rating 2..4") == ["ghoul"]
    assert listed(table, "undead --role aggr") == listed(table, "undead --rating 3") == ["ghoul"]
    assert listed(table, "undead --rating ..2") == ["shade"]
    assert listed(table, "ghoul --kind scene") == ["tomb"]
    assert listed(table, "undead barrow") == listed(table, "undead rating") == []
    for typed in ("4..2", "many", "1..2..3"):
        assert "2..4" in table.refusal(f"list --rating {typed}", 2)


def test_list_shows_a_challenges_numbers_and_folds_the_examples(table):
    row = table("list climbs")["sheets"][0]
    assert (row["rating"], row["roles"], row["limits"]["harm"]["max"]) == (3, ["aggressor"], 3)
    assert "harm 3, charm immune" in " ".join(table.text("list climbs").split())
    assert "bundled examples" in table.text("list") and "wren" not in table.text("list")
    assert "wren" in listed(table, "")


def test_every_listed_handle_finds_its_sheet(table):
    table("new challenge 'Ghoul King'")
    for row in table("list")["sheets"]:
        assert table(f"show {row['handle']}")["name"] == row["name"]
