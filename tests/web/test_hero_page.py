"""What a hero's page holds and replies, without a browser."""

import re

import pytest

from mistroll import Campaign, Refusal
from mistroll.web import hero, hero_replies
from mistroll.web.hero_menus import Entry, menus


@pytest.fixture
def ash(mill):
    return Campaign(mill.folder).seat("ash")


def joined(fields, more):
    lists = {name for name in more if isinstance(fields.get(name), list)}
    return fields | more | {name: [fields[name][0] + more[name][0]] for name in lists}


def requests(steps, command, fields):
    """Yields a request for each way through a menu. Of a plain list it takes the first answer."""
    if not steps:
        yield command, fields
        return
    step, *rest = steps
    if isinstance(step, Entry):
        text = "2d4" if step.field == "expression" else f"new {step.field}"
        yield from requests(
            rest, command, joined(fields, {step.field: [text] if step.is_list else text})
        )
        return
    is_plain = len({(*each.fields, bool(each.then)) for each in step.answers}) == 1
    is_plain = is_plain and not any(each.command or each.key for each in step.answers)
    for answer in step.answers[:1] if is_plain and step.answers[0].fields else step.answers:
        more = joined(fields, dict(answer.fields))
        yield from requests([*answer.then, *rest], answer.command or command, more)


def previews(seat, name):
    menu = menus(seat.outlook())[name]
    for command, fields in requests(menu.steps, menu.command, dict(menu.fields)):
        body = {"command": command, "fields": fields | {"odds": True}}
        try:
            yield hero_replies.reply(seat, body, None)
        except Refusal as refusal:
            yield {"error": str(refusal)}


@pytest.mark.parametrize(
    "name", ["statuses", "tags", "new-theme", "hero:forester", "camp", "sacrifice"]
)
def test_every_way_through_a_menu_is_a_request_that_the_seat_accepts(mill, ash, name):
    tracks = "improvements: 1\n    milestone: 3\n    abandon: 3"
    mill.write("ash", mill.read("ash").replace("improve: 0", tracks))
    mill("mark ash -s wounded-2 -s tired-1 --scratch hatchet --scratch lantern")
    mill("scene end")
    mill("camp start -H ash")
    replies = list(previews(ash, name))
    assert replies
    assert [each for each in replies if "error" in each] == []


def test_every_effect_on_offer_can_be_bought(mill, ash):
    mill("mark ash -s wounded-2 --scratch lantern")
    mill("d ash boar hatchet keen 6,5")
    errors = {each["error"] for each in previews(ash, "spend") if "error" in each}
    # Only the order in which Power is spent can stand in the way.
    assert sorted(error[:20] for error in errors) == [
        "A single-use tag is ",
        "An extra feat comes ",
    ]


def test_a_theme_of_the_fellowship_is_grown_from_the_page(mill, ash):
    mill("mark ash --set fellowship=band")
    mill.write("band", mill.read("band").replace("[rivalry]", "[rivalry], improvements: 1"))
    assert "the power tag" in next(previews(ash, "fellowship:old friends"))["html"]


def test_a_refusal_names_its_cause_and_no_flag(ash):
    errors = {each["error"] for each in previews(ash, "hero:forester") if "error" in each}
    assert "'forester' has no improvement to spend. The Narrator can allow one." in errors
    assert not any("--" in error for error in errors)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Ash has the tag '--x' already. Use --recover.", "Ash has the tag '--x' already."),
        ("That costs 3. Ask for less, or use a tier of -max.", "That costs 3."),
        ("They are not in camp. Make one with 'mistroll camp start'.", "They are not in camp."),
    ],
)
def test_advice_on_what_to_type_is_left_out(message, shown):
    assert hero_replies.without_flags(message) == shown


@pytest.mark.parametrize(
    ("gambit", "tags"), [("hedge", []), ("caution", ["hatchet", "keen", "lantern"])]
)
def test_a_gambit_that_is_refused_says_why(ash, gambit, tags):
    body = {"command": "detailed", "fields": {gambit: True, "tags": tags, "odds": True}}
    with pytest.raises(Refusal, match=f"^{gambit.capitalize()} .*Power"):
        hero_replies.reply(ash, body, None)


def test_the_play_view_keeps_the_heros_own_result_while_others_roll(mill, ash):
    mill("quick 'I leap' -H ash --dice 6,5")
    before = hero.regions(ash.outlook())["now"]
    for _ in range(5):
        mill("quick 'I shove' -H bea --dice 6,5")
    regions = hero.regions(ash.outlook())
    assert "I leap" in before
    assert regions["now"] == before
    assert "I shove" in regions["story"]


def test_an_overcome_hero_is_told(mill, ash):
    mill("mark ash -s wounded-6")
    regions = hero.regions(ash.outlook())
    assert "You are overcome" in regions["now"]
    assert re.search(r"data-urgent.*You are overcome", regions["strip"])


def test_the_page_offers_only_the_players_tables(mill, ash):
    mill.write("tables/traitors.md", "# Traitors\n\n- Meg\n- Tom\n")
    mill.write("tables/players/omens.md", "# Omens\n\n- Crows\n- Fog\n")
    offered = hero.regions(ash.outlook())["menus"]
    assert "Omens" in offered
    assert "traitors" not in offered.lower()
