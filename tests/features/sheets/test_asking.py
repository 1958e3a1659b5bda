import io

import pytest
import yaml

TROLL = [
    *("Bog Troll", "Wet, and cross.", "3", "aggressor, watcher"),
    *("harm 4, charm=immune, scare-2", "mossy hide, long arms", "sunlight", "alert-2"),
    *("huge: adventure", ""),
    *("Rear up", "It stands.", "A paw: heavy, too ({wounded-3})", "Mud ({slowed-1})", ""),
    *("Roar: {scared-2}", "", "", ""),
    *("Regrows", "At dawn, it heals.", ""),
    *("It is lonely, really.", ""),
]


@pytest.fixture
def answering(bare, monkeypatch):
    def run(line, answers):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in answers)))
        return bare.warning(line)

    return run


def test_a_challenge_is_asked_for_section_by_section(bare, answering):
    answering("new challenge --ask --limit bribe=1", TROLL)
    troll = bare("show bog-troll")
    limits = {name: each["max"] for name, each in troll["limits"].items()}
    assert limits == {"harm": 4, "charm": None, "scare": 2, "bribe": 1}
    assert (troll["rating"], troll["roles"]) == (3, ["aggressor", "watcher"])
    assert (troll["tags"], troll["weaknesses"]) == (["mossy hide", "long arms"], ["sunlight"])
    assert (troll["statuses"]["alert"]["tier"], troll["mights"][0]["level"]) == (2, "adventure")
    assert [(e["name"], e["description"], e["consequences"]) for e in troll["threats"]] == [
        ("Rear up", "It stands.", ["A paw: heavy, too ({wounded-3})", "Mud ({slowed-1})"]),
        ("Roar", None, ["{scared-2}"]),
    ]
    assert troll["features"] == [{"name": "Regrows", "description": "At dawn, it heals."}]
    assert (troll["description"], troll["secrets"]) == ("Wet, and cross.", [TROLL[-2]])


@pytest.mark.parametrize(
    ("kind", "answers"),
    [("challenge", TROLL), ("hero", ["Bog Troll", "cook", "magic", "adv", *"abcd", "", "pot"])],
)
def test_going_back_after_any_answer_leaves_no_trace(bare, answering, kind, answers):
    answering(f"new {kind} --ask", answers)
    straight = bare.read("bog-troll")
    (bare.folder / "bog-troll.yaml").unlink()
    detours = [line for each in answers[:-1] for line in (each or "oops", "<", each)]
    answering(f"new {kind} --ask", ["<", *detours, answers[-1]])
    assert bare.read("bog-troll") == straight


def test_a_bad_answer_is_explained_and_asked_again(bare, answering):
    bare("new challenge Taken")
    said = answering(
        "new challenge --ask",
        ["", "Taken", "Imp", "", "x", "1", "", "harm", "harm 2", *[""] * 7],
    )
    assert (said.count("Name: "), said.count("Rating"), said.count("Limits (")) == (3, 2, 2)
    assert "such as harm=4" in said and bare("show imp")["limits"]["harm"]["max"] == 2


def test_a_taken_name_is_refused_before_any_question(bare):
    bare("new challenge Taken")
    assert "Description" not in bare.refusal("new challenge Taken --ask")


def test_a_repeated_theme_and_an_unknown_might_are_asked_again(bare, answering):
    answering("new hero Ida --ask", ["cook", "", "vast", "great", *[""] * 4, "Cook", "", ""])
    assert [(e["name"], e["might"]) for e in bare("show ida")["themes"]] == [("cook", "greatness")]


@pytest.mark.parametrize(
    ("replies", "tags"),
    [
        (["1"], ["pot, pan"]),
        (["2"], ["pot", "pan"]),
        (["3", "2"], ["pot", "pan"]),
        (["", "wok"], ["wok"]),
    ],
)
def test_a_tag_with_a_comma_is_asked_about(bare, answering, replies, tags):
    answer = ["pot, pan", *replies]
    said = answering("new hero Ida --ask", ["cook", "trait", *answer, "", "", "", "", *answer])
    assert "Is 'pot, pan' one tag, or 2?" in said
    sheet = yaml.safe_load(bare.read("ida"))
    assert sheet["themes"][0]["tags"] == tags
    assert sheet["backpack"] == tags
