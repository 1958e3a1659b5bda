"""A seeded fuzz of HTTP requests, with odd JSON values in every field."""

import json
from random import Random

import pytest
from hidden_things import UNSEEN, hide_things
from servers import fetch, post, serving, update

from mistroll import Campaign
from mistroll.engine.command import Command
from mistroll.engine.registry import all_commands
from mistroll.web import app

ODD = [None, True, False, 0, 1, -1, 10**30, 1.5, float("nan"), "", " ", "-", "\ud800", "\0", "a\nb"]
ODD += [[], {}, [[]], [None], [{}], [True], [1], [-1], [10**30], [1.5], [""], ["\ud800"], {"a": 1}]
WORDS = ["ash", "bea", "boar", "scene", "hatchet", "keen", "tusks", "wounded-1", "-mud", "2d6", "1"]
WORDS += ["l", "tr", "br", "p", "di", "boar/", "../", "*", "{", "²", "x-" + "9" * 400, "painful"]
NARRATOR = ["d ash boar hatchet keen sight tripwire 4,3", "q ash lurker talons 1,2", "t boar paw"]
COMMANDS = all_commands()
FOR_SEATS = [path for path, each in COMMANDS.items() if isinstance(each, Command) and each.seat]
NEEDED = {
    "roll": {"expression": "2d6"},
    "sacrifice": {"level": "painful"},
    "spend": {"statuses": ["wounded-1"], "on": ["boar"]},
    "suffer": {"take": [1]},
}


@pytest.fixture
def links(mill, monkeypatch, caplog):
    monkeypatch.setattr(app, "BURST", 10**6)
    hide_things(mill)
    with serving() as links:
        yield links


def check(mill, links, caplog, requests):
    """Send (seat, body) pairs, and check the answers, the pages and what was saved."""
    table = Campaign(mill.folder)
    known = len(table.log())
    untouched = [mill.read(name) for name in ("lurker", "diary", "band")]
    answers = []
    stamps = {}
    for seat, body in requests:
        if seat not in stamps:
            stamps[seat] = update(links[seat])["stamp"]
        answer = post(links[seat], stamp=stamps[seat], **body)
        answers.append((body, answer))
        if answer.status == 200:  # Only a request that was played can change a stamp.
            stamps.clear()
    answers += [(seat, fetch(link)) for seat, link in links.items()]
    failed = [ascii(asked) for asked, e in answers if e.status not in (200, 400, 422)]
    assert failed == [] and caplog.text == ""
    assert [(e, name) for e, told in answers for name in UNSEEN if name in told.text.lower()] == []
    made = table.log()[known:]
    assert {(e["command"], e["hero"], e["by"]) for e in made} <= {
        ("spend", "Ash", "Ash"),
        ("suffer", "Ash", "Ash"),
    }
    assert [mill.read(name) for name in ("lurker", "diary", "band")] == untouched
    assert set(mill.marks("bea")) <= {"blessed", "tired"}
    for proposal in table.proposals():
        assert proposal["hero"] == proposal["request"]["hero"].title() == "Ash"
        assert proposal["request"].keys() <= set(COMMANDS[proposal["command"]].seat.fields)
        assert mill.attempt("approve --dry-run")[0] in (0, 1, 2)
    return [each.status for _, each in answers]


def first_to_have(field):
    """Commands share most of their fields, and the code that reads them."""
    offering = [path for path in FOR_SEATS if field.name in COMMANDS[path].seat.fields]
    alike = (path for path in offering if COMMANDS[path].fields[field.name].marks == field.marks)
    return next(alike)


@pytest.mark.parametrize("path", FOR_SEATS)
def test_odd_values_in_every_field(mill, links, caplog, path):
    mill(NARRATOR[0])
    command = COMMANDS[path]
    random = Random(path)
    requests = []
    for name in [*command.fields, "self", ""]:
        if name not in command.seat.fields:
            values = [random.choice([None, []]), random.choice(ODD)]
        elif first_to_have(command.fields[name]) == path:
            values = ODD
        else:
            values = random.sample(ODD, 3)
        for value in values:
            fields = NEEDED.get(path, {}) | {name: value}
            requests.append(("ash", {"command": path, "fields": fields}))
    assert 422 in check(mill, links, caplog, requests)


def test_odd_bodies(mill, links, caplog):
    requests = [{"line": e} for e in ODD] + [{"command": e, "fields": {}} for e in ODD]
    requests += [{"command": "quick", "fields": e} for e in ODD]
    requests += [{"command": path, "fields": {}} for path in COMMANDS]
    assert {200, 400, 422} == set(check(mill, links, caplog, [("ash", e) for e in requests]))
    bodies = [b"", b"\xff\xfe{", b"[" * 4000, b"9" * 4000, b'["command"]', b'"command"']
    for body in [*bodies, *map(json.dumps, ODD)]:
        assert fetch(f"{links['ash']}/play", "POST", body).status == 400


@pytest.mark.parametrize("seed", range(3))
def test_random_requests(mill, links, caplog, seed):
    random = Random(seed)

    def request():
        path = random.choice(FOR_SEATS)
        words = random.choices(WORDS, k=random.randint(0, 3))
        if random.random() < 0.25:
            return {"line": " ".join([path, *words])}
        names = sorted(COMMANDS[path].seat.fields) or ["hero"]
        values = ([[word], [word], word, True, random.choice(ODD)] for word in words)
        fields = {random.choice(names): random.choice(each) for each in values}
        return {"command": path, "fields": NEEDED.get(path, {}) | fields}

    for line in NARRATOR:
        mill.attempt(line)
        requests = [(random.choice(["ash"] * 5 + ["table"]), request()) for _ in range(60)]
        assert check(mill, links, caplog, requests).count(200) > 6
