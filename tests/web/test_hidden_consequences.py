"""What a hero's page says about a Consequence that names something hidden."""

import json
from contextlib import closing
from http.client import HTTPConnection
from threading import Timer
from urllib.parse import urlsplit

LONGEST_LIFE = 60
LURKER = """\
    name: Thing Below
    tags: [talons]
    limits: {harm: 3}
    consequences: ["The Thing Below rakes you with its talons ({cut-1})"]
    """


def fetched(link):
    url = urlsplit(link)
    with closing(HTTPConnection(url.netloc, timeout=LONGEST_LIFE)) as connection:
        connection.request("GET", url.path)
        return connection.getresponse().read().decode()


def page_of(player, hero):
    with player.spawn("serve --port 0 --json") as server:
        timer = Timer(LONGEST_LIFE, server.kill)
        timer.start()
        try:
            links = json.loads(server.stdout.readline())
            return fetched(links["heroes"][hero])
        finally:
            timer.cancel()
            server.kill()


def test_a_due_consequence_is_offered_without_its_hidden_names(mill):
    mill.write("lurker", LURKER)
    mill("scene add lurker --hidden")
    mill("mark lurker --hide talons")
    mill("quick -H ash -c lurker --dice 1,2")
    page = page_of(mill, "ash")
    assert "A Consequence is due" in page
    assert "Something unseen" in page
    assert "rakes you" not in page
    assert "Thing Below" not in page
    assert "talons" not in page
