"""What the tools' newer data models hold: hidden parts, add-ons, journeys, story themes, rotes."""

import pytest
from test_import import effect
from test_import_formats import WINGED, actor, boxes, limits, take


def test_a_litmv2_challenge_that_is_hidden_by_default_is_playable(bare):
    tracks = [
        {"id": "a", "label": "harm", "max": 3, "value": 2, "hidden": True},
        {"id": "b", "label": "tire", "max": 4, "value": 1, "hidden": True},
    ]
    effects = [
        effect("tusks", "story_tag", isHidden=True),
        effect("bristles", "story_tag", isHidden=False),
        effect("gored-2", "status_tag", tiers=boxes(2), isHidden=True, limitId="a"),
    ]
    take(bare, actor("Hog", "challenge", [], effects, limits=tracks, tags="[tusks] [bristles]"))
    hog = bare("show hog")
    seen = bare.text("show hog --players")
    assert (hog["tags"], hog["hidden"]) == (["tusks", "bristles"], ["tusks", "gored", "tire"])
    assert limits(hog) == {"harm": (2, 3), "tire": (1, 4)}
    assert "bristles" in seen and not any(name in seen for name in hog["hidden"])


def test_a_journeys_hidden_clock_is_kept_from_players(bare):
    clocks = {"litmv2": {"limits": [{"label": "nightfall", "max": 4, "hidden": True}]}}
    take(bare, actor("Moor", "journey", generalConsequences="") | {"flags": clocks})
    assert limits(bare("show moor")) == {"nightfall": (0, 4)}
    assert "nightfall" not in bare.text("show moor --players")


@pytest.mark.parametrize("kind", ["Weakness_Tag", " weakness_tag "])
def test_a_type_is_read_in_any_case_and_with_stray_spaces(bare, kind):
    theme = actor("Smith", "Theme ", effects=[effect("tongs", "power_tag"), effect("deaf", kind)])
    take(bare, actor("Ida", "hero", [theme], [effect("limps", kind)], promise=0))
    assert bare("show ida")["weaknesses"] == ["deaf", "limps"]


def test_community_tags_need_no_braces(bare):
    entries = ["mossy rim", "crumbling-2", "!dry", "{deep} {dark-1}", "It echoes at night."]
    take(bare, {"name": "Well", "tags_and_statuses": entries})
    well = bare("show well")
    assert (well["tags"], well["weaknesses"]) == (["mossy rim", "deep"], ["dry"])
    assert bare.marks("well") == {"crumbling": [2], "dark": [1]} and "echoes" in well["notes"]


@pytest.mark.parametrize("more", [{}, {"quest": "Find its owner.", "milestone": True}])
def test_a_community_story_theme(bare, more):
    tags = {"power_tags": ["warm, even wet"], "weakness_tags": ["too long"]}
    take(bare, {"title_tag": "Lost Coat", "level": "origin", **tags, **more})
    coat = bare("show lost-coat")
    assert (coat["tags"], coat["weaknesses"]) == (["Lost Coat", "warm, even wet"], ["too long"])
    tracks = [(each["quest"], each["milestone"]) for each in coat["themes"]]
    assert tracks == ([("Find its owner.", 3)] if more else [])


def test_roles_aspects_and_secrets_of_the_fourth_system(bare):
    system = {
        "role": "Sapper",
        "roles": ["Sapper", "Watcher"],
        "mightyAspects": [{"id": "m", "aspect": "tall as a mast", "level": "adventure"}],
        "secrets": [{"id": "s", "name": "Hollow", "description": "Bees live in it"}],
    }
    take(bare, actor("Oak", "challenge", **system))
    oak = bare("show oak")
    assert (oak["roles"], oak["secrets"]) == (["Sapper", "Watcher"], ["Hollow: Bees live in it"])
    assert [(e["name"], e["level"]) for e in oak["mights"]] == [("tall as a mast", "adventure")]
    assert not oak["notes"]


def test_a_journey_of_the_fourth_system(bare):
    ford = {"name": "Ford", "description": "Fast", "consequences": [{"description": "[wet-2]"}]}
    system = {"tags": [{"name": "sleet"}], "generalDangers": [{"description": "A day is lost"}]}
    take(bare, actor("Fells", "journey", journeyType="landscape", vignettes=[ford], **system))
    fells = bare("show fells")
    assert (fells["kind"], fells["roles"], fells["tags"]) == ("scene", ["landscape"], ["sleet"])
    assert fells["threats"] == [ford | {"consequences": ["[wet-2]"]}]
    assert fells["consequences"] == ["A day is lost"] and not fells["notes"]


@pytest.mark.parametrize(
    ("add_on", "rating"),
    [
        (WINGED, 4),
        (actor("Winged", "challenge-addon", ratingIncrease=-1, tags=[{"name": "wings"}]), 2),
        (
            actor(
                "Winged",
                "challenge-addon",
                ratingIncrease=2,
                floatingTagsAndStatuses=[{"name": "wings"}],
            ),
            5,
        ),
    ],
    ids=["litmv2", "foundry", "mist-engine"],
)
def test_an_add_on_keeps_its_rating_as_a_signed_number(bare, add_on, rating):
    take(bare, add_on)
    bare.write("toad", "rating: 3\nlimits: {harm: 2}\n")
    bare("new challenge Flier --from toad --from winged")
    flier = bare("show flier")
    assert (flier["rating"], flier["tags"]) == (rating, ["wings"])
    assert bare("show winged")["template"]


def test_the_title_of_a_rote_can_be_invoked(bare):
    take(bare, actor("Pim", "litm-character", [actor("Salt Ring", "rote", success="It holds")]))
    assert bare("quick -H pim -t 'salt ring'")["power"] == 1
    assert "Salt Ring: It holds" in bare("show pim")["notes"]
