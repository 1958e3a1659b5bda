import copy
import json
import tomllib
from random import Random

import pytest

COMMUNITY = """\
name = "Bell  Ringer"
description = "It tolls at <em>dusk</em>, if a<b or c>d."
rating = 2
tags_and_statuses = ["{long rope} or {catch-22}", "{ringing-2}", "{!deaf}", "{vague-}"]
general_consequences = ["Ears ring ({dazed-1})"]
mights = [{name = "Bronze", level = "adventure", vulnerability = "wool"}]
limits = [
  {name = "Silence", level = 9},
  {name = "Harm", level = 1, is_immune = true},
  {name = "title", level = 3, is_progress = true, on_max = "Night falls."},
]
threats = [{name = "Swing", description = "Up it goes", consequences = ["Down ({hurt-2})"]}]
meta = {publication_type = "homebrew", source = "A test"}
"""


def effect(name, kind, disabled=False, **system):
    return {"name": name, "type": kind, "disabled": disabled, "system": system}


def old_tag(name, active=True, **more):
    return {"name": name, "isActive": active, **more}


LITMV2 = {
    "name": "Nell",
    "type": "hero",
    "items": [
        {
            "name": "Beekeeper",
            "type": "theme",
            "system": {
                "level": "origin",
                "improve": {"value": 2},
                "quest": {
                    "description": "<p>Tell the bees &amp; go.</p>",
                    "tracks": {"abandon": {"value": 1}},
                },
            },
            "effects": [
                effect("Beekeeper", "power_tag", isTitleTag=True, isScratched=True),
                effect("Smoke,  slow and sweet", "power_tag"),
                effect("Swarm call", "power_tag", disabled=True),
                effect("Can’t hurry", "weakness_tag"),
            ],
        },
        {
            "type": "backpack",
            "effects": [effect("Veil", "story_tag"), effect("Wax", "story_tag", isSingleUse=True)],
        },
    ],
    "effects": [
        effect("stung", "status_tag", tiers=[True, False, True, False, False, False]),
        effect("Old debt", "relationship_tag"),
    ],
}
LITM = {
    "name": "Nell",
    "type": "character",
    "items": [
        {
            "name": "Beekeeper",
            "type": "theme",
            "system": {
                "level": "origin",
                "isBurnt": True,
                "motivation": "Tell the bees & go.",
                "experience": 2,
                "decay": 1,
                "powerTags": [
                    old_tag("Smoke, slow and sweet"),
                    old_tag("Swarm call", False),
                    old_tag(""),
                ],
                "weaknessTags": [old_tag("Can’t hurry", False)],
            },
        },
        {"type": "backpack", "system": {"contents": [old_tag("Veil")]}},
    ],
    "effects": [
        {"name": "stung", "flags": {"litm": {"values": ["1", None, "3", False, False, False]}}},
        {"name": "Wax", "flags": {"litm": {"values": [None] * 6}}},
        {"name": "Old debt", "flags": {"litm": {}}},
    ],
}
ENGINE = {
    "name": "Nell",
    "type": "litm-character",
    "system": {
        "floatingTagsAndStatuses": [
            {
                "name": "stung",
                "isStatus": True,
                "value": 5,
                "markings": [True, False, True],
                "positive": False,
            },
            {"name": "Wax", "positive": True},
        ],
        "fellowships": [{"companion": "Ode", "relationshipTag": "Old debt"}],
    },
    "items": [
        {
            "name": "Trade",
            "type": "themebook",
            "system": {
                "type": "litm-origin",
                "quest": "Tell the bees\n& go.",
                "improve": 2,
                "abandon": 1,
                "powertags": [],
                "powertag1": {"name": "Beekeeper", "burned": True},
                "powertag2": {"name": "Smoke, slow and sweet"},
                "powertag3": {"name": "Swarm call", "planned": True},
                "weaknesstag1": {"name": "Can’t hurry"},
            },
        },
        {"type": "backpack", "system": {"items": [{"name": "Veil"}]}},
    ],
}
LITMV2_CHALLENGE = {
    "name": "Drone",
    "type": "challenge",
    "system": {
        "rating": 2,
        "category": "Pest, Watcher",
        "tags": "[stale] [hidden-1]",
        "limits": [{"label": "Swat", "max": 2, "value": 0}, {"label": "Reason", "max": 0}],
    },
    "effects": [effect("buzz", "story_tag"), effect("hidden", "status_tag", tiers=[False, True])],
    "items": [
        {"name": "Dive", "type": "vignette", "system": {"consequences": ["<p>Ow {stung-2}</p>"]}},
        {
            "name": "Any",
            "type": "vignette",
            "system": {"isConsequenceOnly": True, "consequences": ["Noise"]},
        },
        {"name": "Winged", "type": "addon"},
    ],
}
LITM_CHALLENGE = {
    "name": "Drone",
    "type": "challenge",
    "system": {
        "rating": "2",
        "category": "Pest,Watcher",
        "tags": "[buzz] {hidden-2}",
        "limits": [{"name": "Swat", "value": 2}, {"name": "Reason", "value": None}],
    },
    "items": [{"name": "Dive", "type": "threat", "system": {"consequences": ["Ow {stung-2}"]}}],
}
ENGINE_CHALLENGE = {
    "name": "Drone",
    "type": "litm-npc",
    "system": {
        "difficulty": 2,
        "roles": ["Pest", "Watcher"],
        "floatingTagsAndStatuses": [
            {"name": "hidden-2", "isStatus": True, "value": 2},
            {"name": "buzz"},
        ],
        "tags_and_statuses": [{"name": "Buzz", "value": 0}],
        "limits": [{"name": "Swat", "value": "2"}, {"name": "Reason", "value": ""}],
        "threatsAndConsequences": [{"name": "[/b Dive]", "list": ["@UUID[A.1]{Ow} [/sn stung-2]"]}],
    },
}
ACTORS = [LITMV2, LITM, ENGINE, LITMV2_CHALLENGE, LITM_CHALLENGE, ENGINE_CHALLENGE]


@pytest.mark.parametrize("actor", ACTORS[:3], ids=lambda actor: actor["type"])
def test_one_hero_in_each_shape(bare, actor):
    bare.write("in.json", json.dumps(actor))
    assert "not earned" in bare("import in.json")["notes"][0]
    nell = bare("show nell")
    (theme,) = nell["themes"]
    assert (theme["might"], theme["quest"]) == ("origin", "Tell the bees & go.")
    assert (theme["improve"], theme["abandon"], theme["weaknesses"]) == (2, 1, ["Can’t hurry"])
    assert nell["tags"] == ["Beekeeper", "Smoke, slow and sweet", "Veil", "Wax", "Old debt"]
    assert (nell["scratched"], bare.marks("nell")) == (["Beekeeper"], {"stung": [1, 3]})
    assert "Swarm call" in nell["notes"] and bare("validate")["problems"] == []
    assert bare("quick -H nell -b smoke -t hurry -s stung")["power"] == -1


@pytest.mark.parametrize("actor", ACTORS[3:], ids=["litmv2", "litm", "engine"])
def test_one_challenge_in_each_shape(bare, actor):
    bare.write("in.json", json.dumps(actor))
    bare("import in.json")
    drone = bare("show drone")
    assert (drone["rating"], drone["roles"], drone["tags"]) == (2, ["Pest", "Watcher"], ["buzz"])
    assert {name: each["max"] for name, each in drone["limits"].items()} == {
        "Swat": 2,
        "Reason": None,
    }
    assert [(t["name"], t["consequences"]) for t in drone["threats"]] == [
        ("Dive", ["Ow {stung-2}"])
    ]
    assert bare.marks("drone") == {"hidden": [2]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_community_challenge_comes_in_and_goes_out(bare, encoding):
    bare.write("in.dat", COMMUNITY.replace("\n", "\r\n").encode(encoding))
    assert "was 9, and is now 6" in bare.text("import in.dat")
    first = bare("show ringer")
    assert (first["name"], first["description"]) == (
        "Bell Ringer",
        "It tolls at dusk, if a<b or c>d.",
    )
    assert (first["tags"], first["weaknesses"]) == (["long rope", "catch-22"], ["deaf"])
    assert [each["max"] for each in first["limits"].values()] == [6, None, 3]
    assert "{long rope} or" in first["notes"] and first["credit"]["source"] == "A test"
    bare.write("out.json", bare.text("export ringer"))
    bare("import out.json -o again")
    assert bare("show again/bell-ringer.yaml") | {"notes": first["notes"]} == first


def test_export_as_toml_is_the_same_document(bare):
    bare.write(
        "in.toml", COMMUNITY.replace("It tolls", "See [é](https://example.org).\\n\\nIt tolls")
    )
    bare("import in.toml")
    text = bare.text("export ringer --format toml")
    assert "[[limits]]" in text and tomllib.loads(text) == json.loads(bare.text("export ringer"))
    assert tomllib.loads(text)["description"].startswith("See [é](https://example.org).\n\nIt")
    assert "toml" in bare.refusal("export ringer --format xml", status=2)


def test_export_leaves_secrets_out_and_says_so(bare):
    bare.write("imp", "kind: challenge\nsecrets: [It is a prince]\n")
    _, out, err = bare.attempt("export imp")
    assert "prince" not in out and "'secrets'" in err


def test_export_fills_in_what_the_format_needs_and_says_so(play):
    play.write(
        "imp",
        f"rating: 9\nlimits: {{charm: immune}}\n"
        f"threats: [{{name: Grin, description: {'x' * 101}}}]\n",
    )
    status, out, err = play.attempt("export imp")
    document = json.loads(out)
    assert (status, document["rating"], document["description"]) == (0, 5, "imp")
    assert document["limits"] == [
        {"name": "charm", "level": 1, "is_immune": True, "is_progress": False}
    ]
    assert document["threats"] == [
        {"name": "Grin", "description": "x" * 100, "consequences": ["Grin"]}
    ]
    assert len(err.splitlines()) == 5
    assert "only challenges" in play.refusal("export ash")


def test_an_adventure(bare):
    bare.write("in.json", json.dumps({"actors": [*ACTORS, {"name": "Road", "type": "journey"}]}))
    bare.write("drone-3", "")
    assert "drone-3.yaml exists" in bare.refusal("import in.json")
    report = bare("import in.json -o cast")
    assert report["written"] == [
        *(f"cast/{n}{end}.yaml" for n in ("nell", "drone") for end in ("", "-2", "-3")),
        "cast/road.yaml",
    ]
    assert any("addons" in note for note in report["notes"])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'{"name": "Road", "type": "journey"}', "nothing to import"),
        (b"", "nothing to import"),
        (b'{\n"name": }', "in.dat:2: broken JSON"),
        (b"name: yaml", "neither JSON nor valid TOML"),
        (b'{"a":' * 40, "32 levels"),
        (b"[" * 100_000, "32 levels"),
        (b"a = " + b"[" * 100_000, "32 levels"),
        (b"a." * 100_000 + b"a = 1", "32 levels"),
        (b"[" + b"{}," * 2000 + b"{}]", "2,000 actors"),
        (b'{"a": [' + b'"ab",' * 1_500_000 + b"1]}", "millions of values"),
        (b" " * (20 << 20) + b"{}", "20 MB"),
    ],
    ids=range(11),
)
def test_files_that_are_refused(bare, content, said):
    bare.write("in.dat", content)
    assert said in bare.refusal("import in.dat")


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("seed", range(3))
def test_a_mangled_actor_gives_a_valid_sheet_or_a_refusal(bare, seed):
    random = Random(seed)
    imported = 0
    odd = [
        None,
        [],
        {},
        "",
        " ",
        "-",
        "~",
        "name",
        "../x",
        "a: b\n#c",
        "\ud83d",
        0,
        -1,
        99,
        1e99,
        True,
        [[1]],
        {"a": 1},
    ]
    for number in range(60):
        actor = copy.deepcopy(random.choice(ACTORS))
        for holder, key in random.sample(list(places(actor)), 4):
            holder[key] = random.choice(odd)
        bare.write("in.json", json.dumps(actor))
        status, _, err = bare.attempt(f"import in.json -o out/{number}")
        assert status == 0 or "nothing to import" in err or "for its tier" in err
        imported += status == 0
    report = bare("validate out")
    assert (report["checked"], report["errors"]) == (imported, 0) and imported > 30


def litmv2_with_improve(marks):
    actor = copy.deepcopy(LITMV2)
    actor["items"][0]["system"]["improve"]["value"] = marks
    return actor


def other_system_with_improve(marks):
    theme = {"name": "Beekeeper", "improveCount": marks, "powerTags": [{"name": "Smoke"}]}
    return {"name": "Nell", "type": "hero", "system": {"themes": [theme]}}


@pytest.mark.parametrize("actor", [litmv2_with_improve, other_system_with_improve])
def test_a_full_improve_track_is_an_improvement_to_spend(bare, actor):
    bare.write("in.json", json.dumps(actor(3)))
    bare("import in.json")
    (theme,) = bare("show nell")["themes"]
    assert (theme["improve"], theme["improvements"]) == (0, 1)
    bare("theme improve nell beekeeper -t honey")
    assert bare("show nell")["themes"][0]["improvements"] == 0
