"""The hero's page in Chromium, with other phones, the shared screen and a Narrator."""

import os
import re
from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest
from browser import PHONE, PROGRAM, SCREEN, chromium
from servers import PATIENCE, serving, spawned

if not (PROGRAM and find_spec("playwright")) and "MISTROLL_NEEDS_BROWSER" not in os.environ:
    pytest.skip("The pages' tests need Chromium and the 'browser' extra", allow_module_level=True)

from playwright.sync_api import expect

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a link on a device of its own. No page may fail, or load from another address."""
    devices = []
    faults = []

    def visit(link, size=PHONE, beside=None):
        if beside is None:
            devices.append(browser.new_context(viewport=size))
        page = (beside.context if beside else devices[-1]).new_page()
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("console", lambda told: "Content Security" in told.text and faults.append(told))
        page.on("request", lambda asked: asked.url.startswith(link) or faults.append(asked))
        page.goto(link)
        return page

    yield visit
    for device in devices:
        device.close()
    assert faults == []


@pytest.fixture
def links(mill):
    with serving() as links:
        yield links


def button(page, name):
    """The first button whose name starts with these words, after any sign."""
    return page.get_by_role("button", name=re.compile(rf"^([+−] )?{re.escape(name)}")).first


def tap(page, *names):
    for name in names:
        button(page, name).click()


def shows(page, region, text):
    expect(page.locator(f"#{region}")).to_contain_text(text)


def is_pressed(page, name, value="true"):
    expect(button(page, name)).to_have_attribute("aria-pressed", value)


def field(page, name):
    return page.get_by_role("textbox", name=name)


def propose(page, description, *names):
    tap(page, *names)
    field(page, "What you do").fill(description)
    tap(page, "Propose")
    shows(page, "waiting", description)


def double_tap(page, selector, gap):
    """Taps twice in one place, whatever is there the second time."""
    expect(page.locator(selector)).to_be_enabled()
    box = page.locator(selector).bounding_box()
    place = (box["x"] + box["width"] - 20, box["y"] + box["height"] / 2)
    page.mouse.click(*place)
    page.wait_for_timeout(gap)
    page.mouse.click(*place)


def colour_of(locator):
    return locator.evaluate("element => getComputedStyle(element).backgroundColor")


def test_two_players_act_at_once_while_the_shared_screen_follows(mill, links, visit):
    mill("threat boar paw -H ash")
    ash = visit(links["ash"])
    bea = visit(links["bea"])
    screen = visit(links["table"], SCREEN)
    shows(ash, "now", "Boar threatens you")
    expect(bea.locator("#now")).not_to_contain_text("threatens")

    ash.get_by_label("Kind of roll").select_option("detailed")
    propose(ash, "I swing low", "Target Boar", "hatchet", "keen ears")
    propose(bea, "I shout at it", "calm voice")
    mill("decline bea It cannot hear you")
    mill("approve ash --dice 3,3")
    shows(bea, "fate", "It cannot hear you")
    expect(field(bea, "What you do")).to_have_value("I shout at it")
    shows(ash, "now", "The Narrator approved")
    shows(ash, "now", "Success, with Consequences")
    expect(bea.locator("#now")).not_to_contain_text("I swing low")

    tap(ash, "Spend it", "Boar", "Give a status")
    field(ash, "Its name").fill("wounded")
    tap(ash, "2")
    shows(ash, "preview", "wounded-2 on Boar")
    tap(bea, "Propose")
    ash.locator("#confirm").click()
    shows(bea, "waiting", "I shout at it")
    expect(screen.locator("body")).to_contain_text("wounded-2")
    assert mill.marks("boar")["wounded"] == [2]

    tap(ash, "Target Crow", "React to: It charges")
    shows(ash, "odds", "against Boar")
    expect(button(ash, "hatchet")).to_be_disabled()
    expect(button(ash, "hatchet")).to_contain_text("helped your action", use_inner_text=True)
    propose(ash, "I jump aside", "quick wit")
    expect(ash.get_by_label("Kind of roll")).to_have_value("detailed")
    assert mill("approve ash --dice 1,2")["command"] == "reaction"
    shows(ash, "tags", "gored-3")
    assert screen.get_by_role("button").count() == 0


def test_tags_are_burned_flipped_and_borrowed_and_foes_are_targeted(mill, links, visit):
    ash = visit(links["ash"])
    shows(ash, "odds", "Power 0 success 16.7%")
    expect(button(ash, "smoke pot")).to_contain_text("one use")
    tap(ash, "hatchet", "Burn hatchet")
    shows(ash, "odds", "Power +3 success 58.3%")
    tap(ash, "hatchet", "hatchet")
    shows(ash, "odds", "Power +1 success 27.8%")
    tap(ash, "Burn hatchet", "lantern", "Flip lantern")
    button(ash, "reckless").press("Space")
    tap(ash, "Borrow a tag from Bea", "brawny", "Target Boar", "Target Crow")
    shows(ash, "odds", "Power +2 against Crow")
    tap(ash, "Target several foes", "Target Boar")
    shows(ash, "odds", "against Boar, Crow")
    propose(ash, "One last blow", "Act together with Bea")
    shows(ash, "waiting", "hatchet (burn)")
    expect(button(ash, "Propose")).to_be_disabled()
    tap(ash, "Withdraw")
    is_pressed(ash, "Burn hatchet")
    expect(ash.locator("#waiting")).to_have_count(0)
    propose(ash, "One more blow")
    played = mill("approve --dice 5,5")
    values = {each["name"]: each["value"] for each in played["factors"]}
    assert values == {"hatchet": 3, "lantern": -1, "reckless": -1, "brawny": 1}
    assert played["together"] == ["Bea"]
    expect(button(ash, "hatchet")).to_contain_text("scratched")
    expect(button(ash, "Push your luck")).to_be_visible()
    assert ash.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("gap", [100, 300])
def test_a_double_tap_counts_once(mill, links, visit, gap):
    mill("d ash boar hatchet keen lantern 6,5")
    ash = visit(links["ash"])
    tap(ash, "Spend it", "The Mill", "Give a status", "fire", "1")
    shows(ash, "preview", "fire-1 on The Mill It costs 1 Power.")
    double_tap(ash, "#confirm", gap)
    shows(ash, "strip", "2 Power to spend")
    assert mill("scene")["proposals"] == []
    tap(ash, "quick wit")
    double_tap(ash, "#propose", gap)
    shows(ash, "waiting", "quick wit")
    [proposal] = mill("scene")["proposals"]
    assert (proposal["id"], len(proposal["factors"])) == (1, 1)
    assert [each["command"] for each in mill.lines("log")].count("spend") == 1
    expect(ash.locator("#problem")).to_be_empty()


def test_a_draft_survives_an_update_a_reload_and_a_new_tab(mill, links, visit):
    mill("mark scene --hide crow")
    mill("d ash crow hatchet keen 6,5")
    ash = visit(links["ash"])
    tap(ash, "quick wit", "Burn quick wit")
    field(ash, "A tag that is on no sheet").fill("low sun")
    ash.keyboard.press("Enter")
    field(ash, "What you do").fill("I wait")
    field(ash, "A command").fill("roll 3d")
    tap(ash, "Spend it", "Something unseen", "Give a status")
    field(ash, "Its name").fill("sing")
    mill("mark ash -s soaked-2")
    shows(ash, "tags", "soaked-2")
    ash.keyboard.type("ed")
    ash.reload()
    expect(field(ash, "Its name")).to_have_value("singed")

    tab = visit(links["ash"], beside=ash)
    is_pressed(tab, "Burn quick wit")
    shows(tab, "odds", "Power +4")
    expect(field(tab, "What you do")).to_have_value("I wait")
    expect(field(tab, "A command")).to_have_value("roll 3d")
    tap(tab, "Spend it", "1")
    is_pressed(ash, "1")
    shows(tab, "preview", "singed-1 on Something unseen")
    tab.locator("#confirm").click()
    shows(tab, "strip", "1 Power to spend")
    assert mill.marks("crow") == {"singed": [1]}


def test_nothing_moves_under_a_finger_and_the_strip_tells_the_news(mill, links, visit):
    ash = visit(links["ash"])
    tap(ash, "quick wit")
    before = button(ash, "quick wit").bounding_box()["y"]
    mill("threat boar paw")
    mill("q ash boar hatchet 1,2")
    shows(ash, "strip", "A Consequence is due")
    assert button(ash, "quick wit").bounding_box()["y"] == pytest.approx(before, abs=1)
    expect(ash.locator("#strip")).to_be_in_viewport()
    mill("undo")
    expect(ash.locator("#strip")).not_to_contain_text("Consequence")
    assert button(ash, "quick wit").bounding_box()["y"] == pytest.approx(before, abs=1)

    mill("q ash boar hatchet 1,2")
    tap(ash, "Story", "A Consequence is due")
    # The Consequence changes while a finger is on its button, so that tap must not take it.
    button(ash, "Take it: It charges").hover()
    ash.mouse.down()
    with ash.expect_response(lambda reply: reply.status == 200 and "straw" in reply.text()):
        mill("undo")
        mill("threat scene sparks -H ash --land")
    ash.wait_for_timeout(100)
    expect(button(ash, "Take it: It charges")).to_be_visible()
    ash.mouse.up()
    shows(ash, "problem", "Look again")
    assert mill("scene")["limits"]["fire"]["tier"] == 0
    tap(ash, "Take it: The straw catches")
    expect(ash.locator("#now")).not_to_contain_text("is due")


def test_the_sheet_is_changed_from_the_hero_view(mill, links, visit):
    mill("mark ash -s wounded-2 -s blessed-1")
    mill("note The miller owes a favour")
    ash = visit(links["ash"])
    tap(ash, "Hero")
    shows(ash, "sheet", "With Bea sworn friend")
    chips = [ash.locator("#sheet .chip", has_text=name) for name in ("wounded", "blessed")]
    chips += [ash.locator("#sheet .chip", has_text=name) for name in ("hatchet", "reckless")]
    for scheme in ("light", "dark"):
        ash.emulate_media(color_scheme=scheme)
        assert len(set(map(colour_of, chips))) == 4

    tap(ash, "Change forester", "Evolve it")
    field(ash, "Its title").fill("warden")
    shows(ash, "preview", "evolves at 3 Milestones")
    expect(ash.locator("#confirm")).to_be_disabled()
    tap(ash, "Mark Milestone", "Propose")
    shows(ash, "waiting", "Milestone")
    mill("approve")
    tap(ash, "Hero")
    expect(ash.locator("#sheet .tracks").get_by_role("img", name="1 of 3")).to_be_visible()
    mill("undo")
    shows(ash, "strip", "The Narrator undid it")

    tap(ash, "Story")
    expect(ash.get_by_text("The miller owes a favour").first).to_be_visible()
    tap(ash, "Play", "Dice and tables", "Dice", "1d20", "Roll")
    shows(ash, "rolled", "d20")
    tap(ash, "Back", "Sacrifice", "Painful", "fiddler", "Propose")
    shows(ash, "waiting", "Sacrifice, painful, fiddler")
    mill("approve --level grave --dice 6,6")
    shows(ash, "fate", "The Narrator changed it")


def test_a_page_outlives_a_killed_server_until_its_link_is_replaced(mill, visit):
    with spawned(mill) as (_, links):
        ash = visit(links["ash"])
        port = urlsplit(links["ash"]).port
        tap(ash, "hatchet")
        shows(ash, "odds", "Power +1")
    tap(ash, "Propose")
    shows(ash, "problem", "cannot be reached")
    shows(ash, "connection", "Reconnecting")
    mill("mark ash -s soaked-2")
    with spawned(mill, port=port):
        shows(ash, "tags", "soaked-2")
        expect(ash.locator("#connection")).to_be_empty()
        expect(ash.locator("#problem")).to_be_empty()
        is_pressed(ash, "hatchet")
    with spawned(mill, "--new-links", port):
        shows(ash, "connection", "This link has been replaced")


def test_a_players_text_stays_text(mill, links, visit):
    markup = "<img src=x onerror=alert(1)>"
    mill(f"mark ash --backpack '{markup}'")
    ash = visit(links["ash"])
    screen = visit(links["table"], SCREEN)
    propose(ash, markup, markup)
    mill("approve")
    expect(screen.locator("body")).to_contain_text(markup)
    field(ash, "A command").fill(f"q '{markup}'")
    shows(ash, "now", "The Narrator approved")
    tap(ash, "Run")
    shows(ash, "answer", markup)
    assert ash.locator("img").count() == screen.locator("img").count() == 0
