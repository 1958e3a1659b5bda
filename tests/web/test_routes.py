"""What the server answers, what it refuses, and how a page follows the campaign."""

import json
import time

import pytest
from servers import fetch, post, serving, update

from mistroll import Campaign
from mistroll.cli.console import new_console
from mistroll.web import app, hero
from mistroll.web.watching import Watch

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}"
# Parts of JavaScript and CSS that are tempting here, and came after Safari 15.0.
TOO_NEW = ["AbortSignal.timeout", ".submitter", ".requestSubmit(", ".showModal(", "structuredClone"]
TOO_NEW += [".at(", ".findLast(", ".toSorted(", "Object.hasOwn(", "Object.groupBy", "(?<=", "(?<!"]
TOO_NEW += [":has(", "@container", "@layer", "color-mix(", "light-dark(", "dvh", "subgrid"]


@pytest.fixture
def links(mill):
    with serving() as links:
        yield links


def waiting(player):
    return Campaign(player.folder).proposals()


def test_a_wrong_token_learns_nothing(links):
    base, _, token = links["ash"].rpartition("/")
    wrong = ["", token[:-1], f"{token}x", token.swapcase(), "%ff%00", "ash", "..%2fash.yaml"]
    answers = [
        fetch(f"{base}/{guess}{route}", method, "{}")
        for guess in wrong
        for route in ("", "/", "/regions", "/play", "/hero.css", "/a/b")
        for method in ("GET", "POST", "DELETE")
    ]
    assert all(each == answers[0] for each in answers)
    assert (answers[0].status, answers[0].text) == (404, '{"error": "Not Found"}')


@pytest.mark.parametrize("name", ["app.py", "hero.html", "..%2fseat.py", "../ash.yaml", "approve"])
def test_a_right_token_opens_no_other_file(links, name):
    assert fetch(f"{links['ash']}/{name}").status == 404


def test_every_script_and_style_sheet_is_served_and_suits_safari_15(links):
    names = [path.name for path in app.FOLDER.iterdir() if path.suffix in (".js", ".css")]
    assert "connection.js" in names
    for name in names:
        answer = fetch(f"{links['ash']}/{name}")
        assert answer.status == 200
        assert [(name, each) for each in TOO_NEW if each in answer.text] == []


def test_every_answer_has_the_headers(links):
    ash = links["ash"]
    answers = [fetch(ash + route) for route in ("", "/hero.css", "/connection.js", "x")]
    answers += [post(ash, line="b"), post(ash, line="undo"), post(ash)]
    assert [each.status for each in answers] == [200, 200, 200, 404, 200, 422, 400]
    for headers in (each.headers for each in answers):
        policy = headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "*" not in policy
        assert headers["referrer-policy"] == "no-referrer"
        assert headers["x-content-type-options"] == "nosniff"
        assert headers["cache-control"] == "no-store"
        assert not {"server", "set-cookie", "access-control-allow-origin"} & headers.keys()
    assert not any("://" in each.text for each in answers)


def test_an_oversized_request_is_refused_before_its_end(links):
    body = json.dumps({"line": "b", "stamp": update(links["ash"])["stamp"]})
    assert fetch(f"{links['ash']}/play", "POST", body.ljust(4096)).status == 200
    answer = fetch(f"{links['ash']}/play", "POST", body.ljust(4097), {"Content-Length": 10**9})
    assert answer.status == 413 and "at most 4,096 bytes" in answer.text


def test_a_field_is_no_longer_than_a_line(mill, links):
    answer = post(links["ash"], command="quick", fields={"description": "a" * 501})
    assert "at most 500" in answer.text and waiting(mill) == []
    assert post(links["ash"], command="quick", fields={"description": "a" * 500}).status == 200


def test_a_flood_is_refused_for_that_seat_only_and_not_for_ever(links, monkeypatch):
    monkeypatch.setattr(app, "PER_SECOND", 0)
    answers = [post(links["ash"], line="b") for _ in range(61)]
    assert [each.status for each in answers] == [200] * 60 + [429]
    assert "too many requests" in answers[-1].text
    assert post(links["bea"], line="b").status == 200
    monkeypatch.setattr(app, "PER_SECOND", 10**6)
    time.sleep(0.05)
    assert post(links["ash"], line="b").status == 200


def test_a_tap_is_taken_through_a_proxy_that_rewrites_the_host(links):
    assert post(links["ash"], {"Origin": "http://proxy.invalid"}, line="q hatchet").status == 200


@pytest.mark.parametrize(
    "body",
    [
        {"line": "s boar wounded-1"},
        {"command": "spend", "fields": {"statuses": ["wounded-1"], "on": ["boar"]}},
    ],
)
def test_a_repeat_gets_the_first_answer_and_pays_once(mill, links, body):
    mill("d ash boar hatchet keen 6,6")
    stamp = update(links["ash"])["stamp"]
    mill("q bea brawny 4,4")
    first = post(links["ash"], stamp=stamp, **body)
    assert first.status == 200
    assert post(links["ash"], stamp=stamp, **body) == first
    assert mill.marks("boar")["wounded"] == [1]


def test_a_page_that_is_out_of_date_gets_odds_but_plays_nothing(mill, links):
    ash = links["ash"]
    stamp = update(ash)["stamp"]
    post(ash, stamp=stamp, command="quick", fields={"tags": ["hatchet"]})
    for stale in (stamp, "", None):
        assert post(ash, stamp=stale, command="quick", fields={}).status == 409
        assert post(ash, stamp=stale, command="quick", fields={"odds": True}).status == 200
    assert [each["power"] for each in waiting(mill)] == [1]


def test_a_players_text_stays_text_on_every_page(mill, links):
    def check(*seats):
        for seat in seats:
            for html in (fetch(links[seat]).text, str(update(links[seat]))):
                assert "&lt;img src=x" in html and "<img" not in html and "7*7" in html

    post(links["ash"], command="detailed", fields={"description": MARKUP, "tags": ["keen"]})
    check("ash")
    mill("approve -m 3 --dice 6,6")
    check(*links)
    tag = '"><img src=x onerror=alert(1)>'
    spent = post(links["ash"], command="spend", fields={"tags": [tag], "on": ["scene"]})
    assert spent.status == 200
    check(*links)
    odds = post(links["bea"], command="mark", fields={"backpack": [tag], "odds": True})
    assert "&lt;img" in odds.text and "<img" not in odds.text


def test_a_players_text_cannot_control_the_narrators_terminal(mill, links):
    for text in ("\x1b[2Jx", "\x9b2Jx", "\u202ex", "a\rb", "[bold red]x[/]"):
        if post(links["ash"], command="quick", fields={"description": text}).status == 200:
            shown = mill.text("b") + mill.text("approve") + mill.text("log --last 1")
            assert not set(shown) & set("\x1b\x9b\u202e\r")
    assert "[bold red]x[/]" in shown


def test_polls_share_one_rendering_until_something_changes(mill, links, monkeypatch):
    rendered = []
    regions = hero.regions
    monkeypatch.setattr(hero, "regions", lambda view: rendered.append(view) or regions(view))
    address = f"{links['ash']}/regions"
    fetch(address)  # The first rendering finds out which files to watch.
    etag = fetch(address).headers["etag"]
    rendered.clear()
    for known in (etag, f"W/{etag}"):
        answer = fetch(address, headers={"If-None-Match": known})
        assert (answer.status, answer.text, rendered) == (304, "", [])
    mill("quick -H ash -t hatchet --dice 3,4")
    assert [fetch(address, headers={"If-None-Match": etag}).status for _ in range(3)] == [200] * 3
    assert len(rendered) == 1


def test_a_page_follows_commands_proposals_and_edits_by_hand(mill, links):
    ash = links["ash"]
    assert "hatchet" in str(update(ash))
    mill("mark ash -s soaked-2")
    assert "soaked" in str(update(ash))
    mill.write("crow", mill.read("crow").replace("wings", "sharp beak"))
    assert "sharp beak" in str(update(ash))
    post(ash, line="q hatchet")
    assert "Waiting for the Narrator" in str(update(ash))
    mill("decline ash The door is barred")
    assert "The door is barred" in str(update(ash))


def test_an_edit_is_rendered_once_although_the_watch_sees_it_later(mill):
    seat = Campaign(mill.folder).seat("ash")
    watch = Watch(new_console().context)
    watch.look()
    link = app._Link(seat, watch)
    mill("mark ash -s hurt-1")
    first = link._render()
    watch.look()
    assert link._render() is first
    mill.write("mole", "kind: challenge")
    watch.look()
    assert link._render() is not first
