"""The shared screen in Chromium, and how any page keeps in step with the server."""

import os
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from threading import Thread

import pytest
from browser import PROGRAM, chromium
from servers import PATIENCE, fetch, serving, token_of

from mistroll.web import server

if not (PROGRAM and find_spec("playwright")) and "MISTROLL_NEEDS_BROWSER" not in os.environ:
    pytest.skip("The pages' tests need Chromium and the 'browser' extra", allow_module_level=True)

from playwright.sync_api import expect

expect.set_options(timeout=PATIENCE * 1000)

TELEVISION = {"width": 1920, "height": 1080}
# The text of everything that is drawn outside the window, or outside its own card.
OUT_OF_PLACE = """() => [...document.querySelectorAll("main *, aside *")].filter((each) => {
    const box = each.getBoundingClientRect();
    const right = each.closest(".card")?.getBoundingClientRect().right ?? innerWidth;
    return box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > right + 1;
}).map((each) => each.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, monkeypatch):
    """Opens a link in another window of one browser. No page may fail."""
    monkeypatch.setattr(server, "SECONDS_BETWEEN_LOOKS", 0.1)
    context = browser.new_context(viewport={"width": 640, "height": 360})
    faults = []

    def visit(link):
        page = context.new_page()
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("console", lambda told: "Content Security" in told.text and faults.append(told))
        page.goto(link)
        return page

    yield visit
    context.close()
    assert faults == []


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text)


def style_of(page, text, name):
    script = "(element, name) => getComputedStyle(element)[name]"
    return page.locator("main").get_by_text(text).first.evaluate(script, name)


@contextmanager
def proxy_for(link):
    """Yields a link through a proxy that has its own host and path, and holds back each answer."""
    base = link.rpartition("/")[0]

    class Proxy(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: each for name, each in self.headers.items() if name != "Host"}
            headers.pop("Sec-Fetch-Site", None)  # Plain HTTP has it only on loopback.
            answer = fetch(base + self.path.removeprefix("/game"), self.command, body, headers)
            self.send_response_only(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.text.encode())

        do_GET = do_POST = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}/game/{token_of(link)}"
        finally:
            proxy.shutdown()


def test_six_heroes_and_twelve_foes_fit_on_the_screen(mill, visit):
    heroes = [f"hero-{letter}" for letter in "abcdef"]
    foes = [f"foe-{letter}" for letter in "abcdefghijkl"]
    for name in heroes:
        mill.write(name, f"kind: hero\nname: Sir {name}\nstatuses: [wounded-2, +alert-1, tired-3]")
    for name in foes:
        mill.write(
            name,
            f"name: Old {name}\ntags: [iron teeth, knows the paths]\nstatuses: [wounded-2]\n"
            "limits: {harm: 4}\nthreats: [{name: Circles ever closer, consequences: [A bite]}]",
        )
    mill.write("ford", f"kind: scene\nheroes: {heroes}\nchallenges: {foes}\ntags: [-fog, +rope]")
    mill("scene end")
    with serving() as links:
        screen = visit(links["table"])
        screen.set_viewport_size(TELEVISION)
        shows(screen, "h1", "Between scenes")
        shows(screen, "#heroes", "tired-3")
        mill("scene start ford")
        for name in foes[:3]:
            mill(f"threat {name} circles")
        mill(f"quick '{'I wade in and ' * 20}' -H hero-a -c foe-l -m 3 --dice 4,3")
        shows(screen, ".verdict", "Success")
        expect(screen.locator("#heroes .card")).to_have_count(6)
        expect(screen.locator("#foes .card")).to_have_count(12)
        expect(screen.locator(".threat")).to_have_count(3)
        assert screen.evaluate(OUT_OF_PLACE) == []
        size = style_of(screen, "tired-3", "fontSize")
        assert size == style_of(screen, "wounded-2", "fontSize") and float(size[:-2]) >= 16
        for scheme in ("light", "dark"):
            screen.emulate_media(color_scheme=scheme)
            texts = ("+alert-1", "tired-3", "rope", "-fog")
            assert len({style_of(screen, text, "backgroundColor") for text in texts}) == 4


def test_the_screen_folds_copies_and_shows_the_activities_at_camp(mill, visit):
    for _ in range(3):
        mill("scene add bandit")
    mill("mark bandit-2 -s wounded-2")
    with serving() as links:
        screen = visit(links["table"])
        expect(screen.locator("#foes h3")).to_have_text(["Boar", "Crow", "Bandit 1, 3", "Bandit 2"])
        expect(screen.locator(".card", has_text="Bandit 2").locator(".marked")).to_have_count(1)
        for line in ("scene end", "camp start", "camp rest ash"):
            mill(line)
        shows(screen, ".hero:has-text('Ash')", "Done: rest")
        shows(screen, ".hero:has-text('Bea')", "No activity yet")


def test_a_double_tap_pays_once_through_a_proxy_and_a_trailing_slash(mill, visit):
    mill("d ash boar hatchet keen 6,6")
    with serving() as links, proxy_for(links["ash"]) as link:
        ash = visit(f"{link}/")
        assert ash.url == link
        replies = ash.evaluate(
            """async () => {
                const tap = () => table.send({ line: "s boar wounded-1" });
                await new Promise(table.onUpdate);
                let updates = 0;
                const updated = new Promise((done) => table.onUpdate(() => updates++ && done()));
                const replies = [await tap(), await tap(), await table.send({ line: "q keen" })];
                await updated;
                return [...replies, await table.send({ line: "q keen" })];
            }"""
        )
    assert replies[0] == replies[1] and "Spent 1 Power" in replies[0]["text"]
    assert "Look again" in replies[2]["error"] and "error" not in replies[3]
    assert mill.marks("boar")["wounded"] == [1]


def test_seven_windows_of_one_browser_all_follow(mill, visit):
    with serving() as links:
        first = visit(links["table"])
        screens = [first]
        for _ in range(6):
            with first.expect_popup() as opened:
                first.evaluate("void open(location.href)")
            screens.append(opened.value)
        mill("mark ash -s soaked-2")
        for screen in screens:
            shows(screen, "#heroes", "soaked-2")


def test_a_connection_that_goes_silent_is_shown_and_mended(mill, visit):
    with serving() as links:
        screen = visit("about:blank")
        screen.clock.install()
        unanswered = []
        screen.route("**/regions", lambda route: unanswered.append(route))
        with screen.expect_request("**/regions"):
            screen.goto(links["table"])
        mill("mark ash -s soaked-2")
        screen.clock.fast_forward(5000)
        shows(screen, "#connection", "Reconnecting")
        screen.unroute("**/regions")
        screen.clock.fast_forward(5000)
        shows(screen, "#heroes", "soaked-2")
        expect(screen.locator("#connection")).to_be_empty()


def test_a_page_says_that_a_file_is_broken_and_recovers(mill, visit):
    with serving() as links:
        screen = visit(links["table"])
        for broken in ("crow", "mill"):
            text = mill.read(broken)
            mill.write(broken, "limits: {harm: [")
            shows(screen, "#connection", "The Narrator must look")
            screen.reload()
            shows(screen, "#connection", "The Narrator must look")
            assert ".yaml" not in screen.content()
            mill.write(broken, text)
            shows(screen, "#foes", "Crow")
            expect(screen.locator("#connection")).to_be_empty()
