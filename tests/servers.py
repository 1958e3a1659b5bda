"""The players' server on loopback, in this process or in its own, and a small HTTP client."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Thread, Timer
from types import SimpleNamespace
from urllib.parse import urlsplit

from mistroll.cli.console import new_console
from mistroll.cli.embedding import card_at_seat
from mistroll.web.server import LOOPBACK, Server

PATIENCE = 30
LONGEST_LIFE = 180


@contextmanager
def serving(new_links=False):
    """Yields each hero's link by handle, and the shared screen's as "table"."""
    server = Server(lambda: new_console().context, LOOPBACK, 0, new_links, card_at_seat)
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield {"table": server.table, **server.links}
    finally:
        server.stop()
        thread.join(PATIENCE)


@contextmanager
def spawned(player, flags="", port=0):
    """Yields the process of `mistroll serve` and its links."""
    with player.spawn(f"serve --port {port} --json {flags}") as process:
        timer = Timer(LONGEST_LIFE, process.kill)
        timer.start()
        try:
            links = json.loads(process.stdout.readline())
            yield process, {"table": links["table"], **links["heroes"]}
        finally:
            timer.cancel()
            process.kill()


def sent(link, method="GET", body=None, headers=()):
    url = urlsplit(link)
    connection = HTTPConnection(url.netloc, timeout=PATIENCE)
    connection.request(method, url.path, body, dict(headers))
    return connection


def fetch(link, method="GET", body=None, headers=()):
    with closing(sent(link, method, body, headers)) as connection:
        response = connection.getresponse()
        kept = {name.lower(): value for name, value in response.getheaders() if name != "date"}
        return SimpleNamespace(status=response.status, headers=kept, text=response.read().decode())


def update(link):
    return json.loads(fetch(f"{link}/regions").text)


def post(link, headers=(), **body):
    """Sends a request as a page that is up to date would, unless a `stamp` is given."""
    if "stamp" not in body:
        body["stamp"] = update(link)["stamp"]
    return fetch(f"{link}/play", "POST", json.dumps(body), headers)


def token_of(link):
    return link.rpartition("/")[2]
