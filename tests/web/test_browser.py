"""A fight in Chromium, with two phones, the shared screen and a Narrator."""

import os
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
    pages = []
    faults = []

    def visit(link, size=PHONE):
        page = browser.new_page(viewport=size)
        pages.append(page)
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("dialog", faults.append)
        page.on("console", lambda told: "Content Security" in told.text and faults.append(told))
        page.on("request", lambda asked: asked.url.startswith(link) or faults.append(asked))
        page.goto(link)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name).first


def shows(page, region, text):
    expect(page.locator(f"#{region}")).to_contain_text(text)


def propose(page, kind, description, *names):
    page.get_by_label("Kind of roll").select_option(kind)
    for name in names:
        button(page, name).click()
    page.get_by_label("What you do").fill(description)
    button(page, "Propose").click()
    shows(page, "now", "Waiting for the Narrator")
    expect(page.get_by_label("What you do")).to_have_value("")


def test_two_players_fight_while_the_shared_screen_follows(mill, visit):
    with serving() as links:
        ash = visit(links["ash"])
        bea = visit(links["bea"])
        screen = visit(links["table"], SCREEN)
        mill("threat boar paw")
        for page in (ash, bea, screen):
            shows(page, "scene", "Threat: Paw the ground")

        propose(ash, "detailed", "I swing low", "Target Boar", "hatchet", "keen ears")
        propose(bea, "quick", "I shout at it", "calm voice")
        assert mill.lines("log")[-1]["command"] == "threat"
        mill("decline bea It cannot hear you")
        shows(bea, "now", "It cannot hear you")
        expect(bea.get_by_label("What you do")).to_have_value("I shout at it")
        button(bea, "calm voice").click()
        expect(button(bea, "calm voice")).to_have_attribute("aria-pressed", "false")
        mill("approve ash --dice 3,3")
        for page in (ash, bea, screen):
            shows(page, "now", "I swing low")
            shows(page, "now", "Success, with Consequences")

        shows(ash, "power", "2 Power to spend")
        expect(bea.locator("#power")).to_be_empty()
        ash.get_by_label("Name").fill("wounded")
        button(ash, "Spend").click()
        shows(screen, "scene", "wounded-2")
        assert mill.marks("boar")["wounded"] == [2]

        button(ash, "React to: It charges").click()
        expect(button(ash, "hatchet")).to_be_disabled()
        expect(button(ash, "hatchet")).to_contain_text("helped your action", use_inner_text=True)
        propose(ash, "reaction", "I jump aside", "quick wit")
        mill("approve --dice 1,2")
        shows(ash, "hero", "gored-3")
        shows(screen, "scene", "gored-3")

        propose(bea, "quick", "I grab its tail", "Target Boar", "brawny")
        mill("threat boar paw")
        mill("approve --dice 1,2")
        button(bea, "Take it: Your pack bursts").click()
        shows(bea, "hero", "lost supplies")
        assert [entry["by"] for entry in mill.lines("log")[-2:]] == ["Bea", "Bea"]
        assert screen.get_by_role("button").count() == 0


def test_the_odds_follow_each_tap_and_a_burned_tag_is_disabled(mill, visit):
    with serving() as links:
        ash = visit(links["ash"])
        shows(ash, "odds", "Power 0 success 16.7%")
        button(ash, "hatchet").click()
        shows(ash, "odds", "Power +1 success 27.8%")
        button(ash, "Burn +3 with hatchet").click()
        shows(ash, "odds", "Power +3 success 58.3%")
        button(ash, "reckless").press("Space")
        shows(ash, "odds", "Power +2 success 41.7%")
        propose(ash, "quick", "One last blow")
        mill("approve --dice 5,5")
        expect(button(ash, "hatchet")).to_be_disabled()
        expect(button(ash, "hatchet")).to_contain_text("scratched")
        assert ash.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_phone_that_slept_or_reloaded_catches_up_and_keeps_its_selection(mill, visit):
    def sleep(is_asleep):
        ash.context.set_offline(is_asleep)
        ash.evaluate(
            """value => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            is_asleep,
        )

    with serving() as links:
        ash = visit(links["ash"])
        bea = visit(links["bea"])
        button(ash, "hatchet").click()
        ash.get_by_label("What you do").fill("I wait")
        shows(ash, "odds", "Power +1")
        sleep(True)
        mill("mark ash -s soaked-2")
        shows(bea, "scene", "soaked-2")
        button(ash, "Propose").click()
        shows(ash, "problem", "cannot be reached")
        assert "soaked" not in ash.content()
        for come_back in (lambda: sleep(False), ash.reload):
            come_back()
            shows(ash, "hero", "soaked-2")
            expect(button(ash, "hatchet")).to_have_attribute("aria-pressed", "true")
            expect(ash.get_by_label("What you do")).to_have_value("I wait")


def test_a_page_outlives_a_killed_server_until_its_link_is_replaced(mill, visit):
    with spawned(mill) as (_, links):
        ash = visit(links["ash"])
        port = urlsplit(links["ash"]).port
        button(ash, "hatchet").click()
        shows(ash, "odds", "Power +1")
    shows(ash, "connection", "Reconnecting")
    mill("mark ash -s soaked-2")
    with spawned(mill, port=port):
        shows(ash, "hero", "soaked-2")
        expect(ash.locator("#connection")).to_be_empty()
        propose(ash, "quick", "I try again")
        shows(ash, "now", "+1 hatchet")
    with spawned(mill, "--new-links", port):
        shows(ash, "connection", "This link has been replaced")


def test_a_players_text_stays_text(mill, visit):
    markup = "<img src=x onerror=alert(1)>"
    with serving() as links:
        ash = visit(links["ash"])
        screen = visit(links["table"], SCREEN)
        propose(ash, "quick", markup)
        mill("approve")
        shows(screen, "now", markup)
        ash.get_by_label("A command").fill(f"q '{markup}'")
        button(ash, "Run").click()
        shows(ash, "answer", markup)
        assert ash.locator("img").count() == screen.locator("img").count() == 0
