"""What people really type is understood, or named in a warning."""

import shlex

import pytest


def gist(sheet):
    limits = {name: each["max"] for name, each in sheet["limits"].items()}
    statuses = {name: each["tier"] for name, each in sheet["statuses"].items()}
    threats = {each["name"]: each["consequences"] for each in sheet["threats"]}
    return [
        *sheet["tags"],
        *(f"-{name}" for name in sheet["weaknesses"]),
    ], limits | statuses | threats


# What is typed, the tags and the rest that it means, and an edit that goes into that very text.
UNDERSTOOD = [
    (
        "threats:\n- Smash: {wounded-3}",
        [],
        {"Smash": ["{wounded-3}"]},
        "--set threats.smash.description=x",
    ),
    ("threats:\n- Smash: {wounded-3}", [], {"Smash": ["{wounded-3}"]}, "--set threats.smash+=More"),
    (
        "threats: ['Smash: ow {hurt-1}']",
        [],
        {"Smash": ["ow {hurt-1}"]},
        "--set threats.smash+=More",
    ),
    (
        "threats:\n- name: A\n  consequences:\n  - {hurt-1}",
        [],
        {"A": ["{hurt-1}"]},
        "--set threats.a-=hurt",
    ),
    (
        "limits:\n- scare=2\n- harm (4)\n- charm=immune",
        [],
        {"scare": 2, "harm": 4, "charm": None},
        "--link cut=harm",
    ),
    ("limits:\n- harm=4:cut,torn", [], {"harm": 4}, "--set limits.harm.by-=cut"),
    ("limits: {harm=4}", [], {"harm": 4}, "--link cut=harm"),
    ("limits: harm 4 scare 2", [], {"harm": 4, "scare": 2}, "--link cut=scare"),
    ("limits:\n- harm 4, scare 2", [], {"harm": 4, "scare": 2}, "--set limits.scare=3"),
    ("statuses:\n- wounded-2, tired-1", [], {"wounded": 2, "tired": 1}, "--reduce tired"),
    ("statuses: ['hurt=2; tired (1)']", [], {"hurt": 2, "tired": 1}, "--reduce hurt"),
    ("statuses: hurt-2 -odd-1", [], {"hurt": 2, "odd": 1}, "-s hurt-2"),
    (
        "themes:\n  Theme 1:\n    name: knight\n    tags: [sword]",
        ["knight", "sword"],
        {},
        "--set themes.1.improve=3 --set themes.1.name=squire --improve squire",
    ),
    ("tags: a; b，c、d", ["a", "b", "c", "d"], {}, "--remove b"),
    ("backpack: 1,000 gold, rope", ["1,000 gold", "rope"], {}, "--remove rope"),
    ("backpack: “salt, flour”, rope", ["salt, flour", "rope"], {}, "--backpack 'a; b'"),
    (
        "story: |  # mine\n  fair wind\n  - full belly",
        ["fair wind", "full belly"],
        {},
        "--scratch wind",
    ),
    ("story: >\n  fair wind\n  full belly", ["fair wind", "full belly"], {}, "-t none"),
    (
        "tags: [sword, -proud, +bold, +2 shield]",
        ["sword", "bold", "+2 shield", "-proud"],
        {},
        "--remove proud --remove '+2 shield'",
    ),
    ("weaknesses:\n  • deaf\n  • slow", ["-deaf", "-slow"], {}, "--remove deaf"),
    ("weaknesses:\n- • deaf", ["-deaf"], {}, "--remove deaf"),
    (
        "weaknesses: None\ntags: [n/a]\nstatuses: none",
        [],
        {},
        "--set weaknesses+=slow --set tags+=oar -s hurt-1",
    ),
    (
        "tags:\n- name: lantern\n  description: Old.\n- ear",
        ["lantern", "ear"],
        {},
        "--remove lantern --set tags+=oar",
    ),
    ("story: [{name: lantern, description: Old.}]", ["lantern"], {}, "-t oar"),
]


@pytest.mark.parametrize(("typed", "tags", "rest", "edit"), UNDERSTOOD)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_it_is_understood_edited_and_undone(bare, typed, tags, rest, edit, newline):
    head, tail = "# top\nname: Cy  # who\n", "\nmine: [a,  b]   # last\n"
    head, text, tail = (each.replace("\n", newline) for each in (head, head + typed + tail, tail))
    bare.write("cy", text.encode())
    assert (gist(bare("show cy")), bare.warning("show cy")) == ((tags, rest), "")
    assert bare(f"mark cy {edit}")["changes"]
    edited = bare.read("cy")
    assert edited.startswith(head) and tail in edited and edited.count("#") == text.count("#")
    bare("undo")
    assert bare.read("cy") == text


@pytest.mark.parametrize(
    ("typed", "line", "said"),
    [
        ("Theme 1:\n  name: knight\n  tags: [sword]", 2, "It holds 'tags'"),
        ("hero:\n  name: Bo", 2, "It holds 'name'"),
        ("themes:\n- name: a\n  backpack: [rope]", 4, "top level"),
        ("themes:\n- name: a\n  pips: {improve: 2}", 4, "It holds 'improve'"),
        ("quest: Win.", 2, "inside an entry of 'themes'"),
        ("limits:\nodd: 4", 3, "indent it"),
        ("limits:\n  odd: 2\nharm: 4", 4, "indent it"),
        ("limits: [scare=9]", 2, "immune"),
        ("limits: [scare]", 2, "immune"),
        ("threats:\n  One: {name: Smash}", 3, "called 'One'"),
        ("tags:\n- {name: oar, single_use: true}", 3, "top level"),
        ("name: Guard #2", 2, "'#2' is read as a comment"),
        ("themes:\n- name: a\n  quest: Be the #1 cook", 4, "'#1 cook'"),
        ("tags:\n- #1 fan", 3, "'#1 fan'"),
        ("tags:\n- &more tricks", 3, "'&more' is read as an anchor"),
    ],
)
def test_it_is_named_with_its_line(bare, typed, line, said):
    bare.write("cy", f"story: []\n{typed}\n".encode())
    (warning,) = bare.warning("show cy").splitlines()
    assert f"cy.yaml:{line}: " in warning and said in warning


def test_comments_and_keys_of_ones_own_stay_quiet(bare):
    bare.write(
        "cy",
        """\
        name: Cy # 2 of 3
        player: {name: Sam, notes: late on Fridays}
        base: &base {tags: [oar]}
        <<: *base
        themes:
          - name: cook   #1 in the book
            description: Learnt at sea.
            improve: 1 #3 sessions in
        backpack: [rope] #todo
        statuses: []
        fame: 3
        """,
    )
    assert bare("validate")["problems"] == []


def test_a_tags_description_is_shown_and_kept(bare):
    bare.write("cy", "tags:\n- name: lantern\n  description: Her aunt left it.\n")
    bare("quick -H cy -b lantern")
    assert "Her aunt left it." in bare.text("show cy")


def test_markup_that_was_pasted_from_another_tool(play):
    play.write(
        "newt", "kind: challenge\nconsequences: ['Spit [/sn odd-2] and [/w vain] by [/m giant]']"
    )
    assert (
        play("quick -H bea -c newt --dice 1,1")["due"][0]["text"] == "Spit odd-2 and vain by giant"
    )
    assert [each["text"] for each in play("suffer --take 1")["changes"]] == [
        "odd-2",
        "vain: new hindering story tag",
    ]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("Miller's Dog", "millers-dog"),
        ("O’Brien", "obrien"),
        ("राम", "राम"),
        ("ガンダルフ", "ガンダルフ"),
        ("Ἀθηνᾶ", "αθηνα"),
    ],
)
def test_a_sheet_is_found_by_the_name_that_made_it(bare, name, file):
    assert bare(f"new hero {shlex.quote(name)}")["written"] == [f"{file}.yaml"]
    bare.write(file, "name: Renamed\n")
    assert bare(f"show {shlex.quote(name)}")["name"] == "Renamed"


def test_a_sheet_is_found_by_the_name_in_it_as_are_the_files_that_1_0_named(bare):
    bare.write("र-म", "name: राम\n")
    bare.write("npc-7", "name: Old Tom\n")
    assert [bare(f"show {name}")["name"] for name in ("राम", "tom")] == ["राम", "Old Tom"]


@pytest.mark.parametrize(("tag", "other"), [("काला", "किला"), ("ข้าว", "ข่าว"), ("かき", "かぎ")])
def test_in_other_scripts_a_mark_is_part_of_the_word(bare, tag, other):
    bare.write("cy", f"tags: [{tag}]")
    assert bare(f"quick -H cy -t {tag}")["power"] == 1 and "No tag" in bare.refusal(
        f"quick -H cy -t {other}"
    )


def test_a_plus_before_a_digit_is_part_of_a_name(play):
    play("mark ash --backpack '+2 shield'")
    assert play("quick -H ash -b '+2 shield' -t '+3 arrows'")["factors"][1]["name"] == "3 arrows"
    offered = play.refusal("quick -H ash -t '+2 shield'").splitlines()[-1]
    play.text(shlex.split(offered)[1:])
    assert play("quick -H ash -t '-+2 shield'")["power"] == -1
    assert play("show ash")["backpack"][-1] == "+2 shield"


@pytest.mark.parametrize(
    "line",
    [
        "quick —dry-run",
        "quick –odds",
        "quick -t —json",
        "quick –t x",
        "q ash −−dry-run",
        "quick —seed=3",
    ],
)
def test_a_flag_with_a_typographic_dash_is_refused(play, line):
    assert "typographic dash" in play.refusal(line, 2)
    assert play("quick —and-then -t –mud")["power"] == -1
