"""Each tool's own shapes, and that no importer loses a text or a number."""

import json
import re
from itertools import count
from random import Random

import pytest
import yaml
from test_import import ACTORS, effect, places


def actor(name, kind, items=(), effects=(), id="", **system):
    held = {"items": list(items), "effects": list(effects), "system": system}
    return {"_id": id, "name": name, "type": kind, "img": "art/face.webp", **held}


def boxes(*marks, slots=6):
    return [box in marks for box in range(1, slots + 1)]


SECRET = '<section class="secret"><section>She sold</section> the hive.</section>'
KITE = actor(
    "Kite",
    "story_theme",
    effects=[effect("long string", "power_tag"), effect("tangles", "weakness_tag")],
)
NELL = actor(
    "Nell",
    "hero",
    [
        actor(
            "Novice",
            "theme",
            effects=[effect("Novice", "power_tag", isTitleTag=True)],
            themebook="Devotion",
            nascentImprovements=2,
            specialImprovements=[
                {"name": "Vigil", "description": "Never sleeps", "isActive": True},
                {"name": "Fast", "description": "Never eats", "isActive": False},
            ],
        ),
        KITE,
    ],
    [
        effect("owes me honey", "relationship_tag", targetId="o"),
        effect("cursed", "status_tag", tiers=boxes(7, slots=7)),
        effect("watched", "status_tag", tiers=boxes(2), isHidden=True),
    ],
    description=f'<p>Keeps bees.</p>{SECRET}<section class="secret revealed">Is tall.</section>'
    "<table><tr><td>wax</td><td>comb</td></tr></table>",
    promise=2,
    mof=[{"name": "Queen's friend", "description": "<p>Bees obey</p>"}],
    fellowshipId="f",
    limit={"value": 3, "max": 3},
)
WINGED = actor(
    "Winged",
    "addon",
    ratingBonus=1,
    categories=["Flier"],
    tags="[wings]",
    limits=[{"label": "swat", "max": 5}, {"label": "Net"}],
    threats=[{"name": "Swoop", "threat": "It climbs", "consequences": ["Shows [-pride]"]}],
)
HORNET = actor(
    "Hornet",
    "challenge",
    [WINGED],
    [
        effect("sticky", "status_tag", tiers=boxes(2), limitId="s"),
        effect("hidden nest", "story_tag", isHidden=True),
    ],
    rating=2,
    category="Pest",
    tags="[sticky-2] [hidden nest] and [-vain]",
    limits=[
        {"id": "s", "label": "Swat", "max": 3, "value": 2},
        {"id": "t", "label": "Tire", "max": 4, "value": 1},
    ],
)
ADVENTURE = {
    "name": "Honey Year",
    "journal": [{"name": "Plot", "pages": [{"text": {"content": "<p>The abbot did it.</p>"}}]}],
    "actors": [
        actor("Swarm", "fellowship", [actor("Swarm", "theme", themebook="Guild")], id="f"),
        NELL,
        actor("Ode", "hero", id="o"),
        HORNET,
        actor(
            "Heath",
            "journey",
            [actor("Bog", "vignette", threat="It gives", consequences=["[wet-1]"])],
            tags="[gorse] [flare!]",
            generalConsequences="",
        ),
        actor("Kite", "story_theme", [KITE]),
    ],
}


def floating(name, positive, tier=0, **more):
    entry = {"name": name, "positive": positive, "isStatus": bool(tier), "value": tier}
    return entry | {"markings": boxes(tier)} | more


def engine_theme(*tags, **system):
    return {"powertags": [{"name": tag} for tag in tags], **system}


ENGINE_NPC = actor(
    "Reeve",
    "litm-npc",
    [actor("Fine", "shortchallenge", shortDescription="He writes", list=["[/spoor-2]"])],
    floatingTagsAndStatuses=[
        floating("seal", False, might=3, mightIcon="greatness"),
        floating("gout", True),
        floating("flustered", True, 2),
    ],
    secrets=[{"name": "Debt", "description": "He owes the mill"}],
)
ENGINE_WORLD = [
    actor(
        "Pim",
        "litm-character",
        [
            actor("Trade", "themebook", **engine_theme("Cooper", "mallet", story="Born in a cask")),
            actor("Pet", "themebook", **engine_theme("Goat", options={"isStoryTheme": True})),
            actor("Seal", "rote", success="<p>It holds</p>"),
            actor("Dry", "quintessence", description="Never wet"),
        ],
        promises=4,
        notes="Likes pears",
        actorSharedSingleThemecardId="c",
    ),
    actor("Crew", "litm-fellowship-themecard", id="c", **engine_theme("Crew", "shanty")),
    actor("Pass", "litm-journey", tags="[scree] [/s cold-1]", generalConsequences=["Slip"]),
    ENGINE_NPC,
]
PLAIN = {
    "name": "Stoat",
    "text": "Small and cross",
    "role": "Pest",
    "tags": ["[teeth]", "/s wary-2"],
    "limits": {"harm": 2, "charm": "-"},
    "threats": [{"name": "Hiss", "text": "Back up", "consequences": ["[/sn nipped-1]"]}],
}
FOUNDRY_HERO = actor(
    "Ivo",
    "hero",
    trope="Runaway",
    themes=[
        {
            "name": "Tanner",
            "titleScratched": True,
            "powerTags": [{"name": "awl"}, {"name": "lye", "singleUse": True}],
            "weaknessTags": [{"name": "reeks"}],
            "abandonCount": 2,
        }
    ],
    storyThemes=[{"name": "Twin", "visible": False, "powerTags": [{"name": "same face"}]}],
    statuses=[{"name": "sore", "tier": 3, "markedBoxes": [1, 3]}],
    relationshipTags=[{"companionName": "Pim", "tag": "old rival"}],
    promiseCount=1,
)
FOUNDRY_CHALLENGE = actor(
    "Weir",
    "challenge",
    role="barrier",
    limits=[{"name": "breach", "max": 5, "current": 2, "isProgress": True}],
    threats=[{"id": "t", "name": "Surge"}],
    consequences=[
        {"description": "[wet-2], mark {breach}", "linkedThreatId": "t"},
        {"description": "Noise", "linkedThreatId": ""},
    ],
)
TEMPLATE = {
    "name": "Eel",
    "role": "lurker",
    "statuses": [{"name": "slick", "tier": 2}],
    "limits": [{"name": "catch"}, {"name": "drown", "isImmunity": True}],
    "threats": [{"name": "Coil", "consequences": ["You are held-2 by [a fin-1]"]}],
}
OLDER = actor(
    "Shade",
    "challenge",
    [actor("Moan", "threat", consequences=["Take [chilled:2]"])],
    category="Ghost",
    note="Pale",
    tags="[alert:2] [-banish 3]",
)
COMMUNITY = {
    "name": "Gate",
    "description": "It is <shut>.\n\nSee [the map](https://example.org/map).",
    "limits": [{"name": "open", "level": 3}],
    "secrets": [{"label": "Key", "text": "Under the mat"}],
}
JOURNEY = {
    "name": "Fair",
    "type": "occasion",
    "tags": ["crowds"],
    "benefits": "New boots",
    "vignettes": [{"name": "Raffle", "trigger": "At noon", "consequences": ["{broke-1}"]}],
}
FILES = [
    *ACTORS,
    ADVENTURE,
    ENGINE_WORLD,
    PLAIN,
    {"title": "Toll", "description": "A chain", "entries": ["Pay up"]},
    FOUNDRY_HERO,
    FOUNDRY_CHALLENGE,
    actor("Band", "fellowship", titleTag={"name": "Us"}, powerTags=[{"name": "cart"}], quest="Go"),
    TEMPLATE,
    OLDER,
    COMMUNITY,
    JOURNEY,
]


def take(player, document, flags=""):
    player.write("in.json", json.dumps(document))
    return " ".join(player(f"import in.json {flags}")["notes"])


def limits(sheet):
    return {name: (each["tier"], each["max"]) for name, each in sheet["limits"].items()}


def test_an_adventure_links_up_in_an_empty_campaign(bare):
    bare("init --empty")
    take(bare, ADVENTURE)
    nell = bare("show nell")
    assert (nell["fellowship"], bare("show ode")["fellowship"]) == ("swarm", "swarm")
    assert nell["relationships"] == [{"name": "Ode", "tags": ["owes me honey"]}]
    assert bare("quick -H nell -t swarm -t string")["allies"] == ["Swarm"]
    assert bare("validate")["errors"] == 0
    heath = bare("show heath")
    kite = bare("show kite")
    assert (heath["kind"], heath["threats"][0]["name"]) == ("scene", "Bog")
    assert (heath["single_use"], kite["kind"], kite["weaknesses"]) == (
        ["flare"],
        "scene",
        ["tangles"],
    )
    assert "abbot" in str(bare("show honey-year")["secrets"])


def test_a_litmv2_hero(bare):
    said = take(bare, NELL)
    nell = bare("show nell")
    assert "had tier 7" in said and "fellowship is not in this file" in said
    assert nell["description"] == "Keeps bees.\nIs tall.\nwax | comb"
    assert (nell["promise"], nell["quintessences"]) == (2, ["Queen's friend: Bees obey"])
    (theme,) = nell["themes"]
    assert (theme["nascent"], theme["specials"]) == (True, ["Vigil: Never sleeps"])
    assert (nell["limit"], bare.marks("nell")) == (5, {"cursed": [6]})
    assert re.search("watched.*She sold the hive", " ".join(nell.pop("secrets")))
    assert not re.search("watched|hive", str(nell))


def test_an_addon_is_merged_and_limits_are_fed(bare):
    take(bare, HORNET)
    hornet = bare("show hornet")
    assert (hornet["rating"], hornet["roles"]) == (3, ["Pest", "Flier"])
    assert limits(hornet) == {"Swat": (2, 5), "Tire": (1, 4), "Net": (0, 3)}
    assert (hornet["tags"], hornet["weaknesses"]) == (["hidden nest", "wings"], ["vain"])
    assert hornet["threats"][0]["consequences"] == ["Shows {!pride}"]
    assert hornet["hidden"] == ["hidden nest"] and "nest" not in bare.text("show hornet --players")


def test_a_concealed_name_is_a_secret(bare):
    take(bare, actor("Abbot", "challenge", rating=1, tags="", concealName=True, alias="A monk"))
    assert "Abbot" not in bare.text("show abbot --players") and "Abbot" in bare.text("show abbot")


def test_a_mist_engine_world(bare):
    assert "turned to help the heroes: 'gout' and 'flustered'" in take(bare, ENGINE_WORLD)
    pim = bare("show pim")
    reeve = bare("show reeve")
    assert (pim["fellowship"], pim["promise"], pim["story_themes"][0]["name"]) == (
        "crew",
        4,
        "Goat",
    )
    assert all(text in pim["notes"] for text in ("Born in a cask", "Likes pears", "It holds"))
    assert (reeve["tags"], reeve["weaknesses"]) == (["seal"], ["gout"])
    assert reeve["statuses"]["flustered"]["good"] is False
    assert (reeve["mights"][0]["level"], reeve["secrets"]) == (
        "greatness",
        ["Debt: He owes the mill"],
    )
    assert reeve["threats"][0]["consequences"] == ["{poor-2}"]
    assert (bare("show pass")["tags"], bare.marks("pass")) == (["scree"], {"cold": [1]})


def test_positive_on_every_entry_is_only_the_default(bare):
    take(bare, actor("Reeve", "litm-npc", floatingTagsAndStatuses=[floating("seal", True)]))
    assert bare("show reeve")["tags"] == ["seal"]


def test_a_hero_of_the_fourth_system(bare):
    assert "trope (1)" in take(bare, FOUNDRY_HERO)
    ivo = bare("show ivo")
    assert ivo["tags"] == ["Tanner", "awl", "lye", "old rival"] and "same face" in str(
        ivo["secrets"]
    )
    assert (ivo["scratched"], ivo["single_use"]) == (["Tanner"], ["lye"])
    assert (ivo["themes"][0]["abandon"], bare.marks("ivo")) == (2, {"sore": [1, 3]})


@pytest.mark.parametrize(
    ("document", "tracks", "statuses", "consequence"),
    [
        (PLAIN, {"harm": (0, 2), "charm": (0, None)}, {"wary": [2]}, "{nipped-1}"),
        (FOUNDRY_CHALLENGE, {"breach": (2, 5)}, {"breach": [2]}, "[wet-2], mark {breach:}"),
        (
            TEMPLATE,
            {"catch": (0, 3), "drown": (0, None)},
            {"slick": [2]},
            "You are [held-2] by [a fin-1]",
        ),
        (OLDER, {"banish": (0, 3)}, {"alert": [2]}, "Take {chilled-2}"),
        (JOURNEY, {}, {}, "{broke-1}"),
    ],
    ids=["plain", "foundry", "template", "litm", "journey"],
)
def test_each_format_has_its_own_limits_and_markup(bare, document, tracks, statuses, consequence):
    take(bare, document)
    sheet = bare(f"show {document['name']}")
    assert (limits(sheet), bare.marks(document["name"])) == (tracks, statuses)
    assert sheet["threats"][0]["consequences"] == [consequence]


def test_a_name_and_a_description_are_a_challenge(bare):
    take(bare, {key: COMMUNITY[key] for key in ("name", "description")})
    assert bare("show gate")["description"] == COMMUNITY["description"]


@pytest.mark.parametrize("level", ["-", "", None, 0, -1, "0"])
def test_each_way_to_say_immune(bare, level):
    take(bare, {"name": "Gate", "limits": [{"name": "open", "level": level}]})
    assert limits(bare("show gate")) == {"open": (0, None)}


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ({"name": "Gate", "limits": [{"name": "open", "level": "four"}]}, "'open' has 'four'"),
        ({"name": "Gate", "limits": [{"name": "open", "level": 2.5}]}, "'open' has '2.5'"),
        (actor("Gate", "litm-npc", limits=[{"name": "open", "value": "2d6"}]), "'2d6'"),
        (TEMPLATE | {"statuses": [{"name": "slick", "tier": "very"}]}, "'slick' has 'very'"),
        (NELL | {"_stats": {"systemId": "chess"}}, "'chess'"),
        (actor("Zed", "hero", strength=9), "no format that we know"),
        ({"name": "left-pad", "description": "Pads", "version": "1"}, "nothing to import"),
        ([TEMPLATE | {"name": None}], "has no name"),
    ],
    ids=range(8),
)
def test_nothing_is_made_up(bare, document, said):
    bare.write("in.json", json.dumps(document))
    assert said in bare.refusal("import in.json")


def test_another_value_that_cannot_be_read_goes_to_the_notes(bare):
    assert "rating (1)" in take(bare, COMMUNITY | {"rating": "tough"})
    gate = bare("show gate")
    assert gate["rating"] is None and "tough" in gate["notes"]


def test_a_type_that_says_nothing_to_us_goes_to_the_notes(bare):
    take(bare, {"name": "Gate", "limits": [{"name": "open", "level": 2, "type": "by force"}]})
    assert "open: by force" in bare("show gate")["notes"]


def test_a_status_whose_line_and_effect_differ_keeps_both(bare):
    alert = {"name": "alert", "flags": {"litm": {"values": ["1"]}}}
    take(bare, OLDER | {"effects": [alert]})
    assert bare.marks("shade") == {"alert": [1]} and "alert-2" in bare("show shade")["notes"]


def _stays(key, value):
    """Ids, pictures and types, and what is read as a number or tells the format."""
    tells = re.fullmatch(r"type|img|mightIcon|_?id|.*Id", str(key))
    return tells or not isinstance(value, str) or not re.search("[a-z]", value)


@pytest.mark.parametrize("number", range(len(FILES)))
def test_no_text_or_number_is_lost_and_no_secret_is_told(bare, number):
    random = Random(number)
    serial = count(1000)
    for turn in range(4):
        document = json.loads(json.dumps(FILES[number]))
        public = []
        secret = []

        def word(kept):
            kept.append(f"w{next(serial)}x")
            return kept[-1]

        for holder, key in list(places(document)):
            value = holder[key]
            if not _stays(key, value) and random.random() < 0.7:
                holder[key] = f"{value} {word(public)}"
                if random.random() < 0.2:
                    holder[key] += f'<section class="secret">{word(secret)}</section>'
            elif isinstance(value, dict) and random.random() < 0.3:
                if key == "limit" or (key == "limits" and "harm" in value):
                    continue
                public.append(str(next(serial)))
                value["extra"] = [word(public), {"depth": int(public[-2])}]
                value["aside"] = {"isHidden": True, "words": word(secret)}
        take(bare, document, f"-o out{turn}")
        sheets = [yaml.safe_load(p.read_text("utf-8")) for p in bare.folder.glob(f"out{turn}/*")]
        secrets = str([sheet.pop("secrets", ()) for sheet in sheets])
        assert [each for each in public if each not in secrets + str(sheets)] == []
        assert [each for each in secret if each not in secrets or each in str(sheets)] == []
