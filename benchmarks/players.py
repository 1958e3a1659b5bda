"""The players' pages on loopback: how fast they follow the campaign, and what they cost idle."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import count, cycle, islice
from pathlib import Path
from threading import Event
from urllib.parse import urlsplit

from bench import BIN, medians

ROLL = "mistroll quick -H wren -c market-guard -t nimble -t slips --json"
TAP = {"command": "quick", "fields": {"tags": ["nimble"], "challenges": ["guard"], "odds": True}}
PAGES = 8
IDLE_SECONDS = 20
SECONDS_BETWEEN_ASKS = 0.5
# The costliest request of each kind that a seat may make.
COSTLY = [
    {"line": "recap"},
    {"line": "roll 2d100 --odds"},
    {"line": "q" + " s" * 69},
    {
        "command": "quick",
        "fields": {
            "tags": [f"+{n} slips through a lookout nimbly" for n in range(10, 39)],
            "odds": True,
        },
    },
]
LONG_SESSION = 400
CONNECTIONS = 10


def _usage(process):
    """The seconds of processor time so far, and the memory now in MB."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / (1 << 20)


@contextmanager
def _serving(bench):
    command = [BIN / "mistroll", "serve", "--port", "0", "--json"]
    with subprocess.Popen(
        command, cwd=bench.folder, env=bench.env, stdout=subprocess.PIPE
    ) as server:
        try:
            yield server, json.loads(server.stdout.readline())
        finally:
            server.terminate()


def _post(link, body):
    url = urlsplit(link)
    with closing(HTTPConnection(url.netloc, timeout=30)) as connection:
        connection.request("POST", f"{url.path}/play", json.dumps(body))
        response = connection.getresponse()
        return response.status, response.read()


def _tap(link):
    """Returns how long a page waits for the odds after a tap."""
    time.sleep(0.1)  # A link may make ten requests a second.
    start = time.perf_counter()
    _, answer = _post(link, TAP)
    assert b"Power" in answer
    return time.perf_counter() - start


def _stamp(link):
    url = urlsplit(link)
    with closing(HTTPConnection(url.netloc, timeout=30)) as connection:
        connection.request("GET", f"{url.path}/regions")
        return json.load(connection.getresponse())["stamp"]


def _follow(link, shown, page, has_ended):
    """Asks for changes as a page does, and keeps the latest answer in `shown`."""
    url = urlsplit(link)
    headers = {}
    with closing(HTTPConnection(url.netloc, timeout=30)) as connection:
        while not has_ended.wait(SECONDS_BETWEEN_ASKS):
            connection.request("GET", f"{url.path}/regions", headers=headers)
            response = connection.getresponse()
            content = response.read()
            if response.status == 200:
                shown[page] = content
                headers = {"If-None-Match": response.getheader("ETag")}


def busy_link(new):
    """One link keeps ten costly requests under way, while another player taps."""
    bench = new()
    bench.run("mistroll scene start drowned-chapel")
    line = "quick Leap -H wren -c market-guard -t nimble\n"
    bench.run(f"mistroll batch {bench.write('session.txt', line * LONG_SESSION)}")
    roll = medians(21, bench.timer(ROLL))[0]
    has_ended = Event()
    with _serving(bench) as (_, links), ThreadPoolExecutor(CONNECTIONS) as senders:
        busy = links["heroes"]["halvard"]
        stamp = _stamp(busy)
        tap = partial(_tap, links["heroes"]["wren"])

        def keep_sending(body):
            statuses = []
            while not has_ended.is_set():
                status, _ = _post(busy, body | {"stamp": stamp})
                statuses.append(status)
                if status == 429:
                    time.sleep(0.1)
            return statuses

        sending = [senders.submit(keep_sending, e) for e in islice(cycle(COSTLY), CONNECTIONS)]
        try:
            waits = sorted([tap() for _ in range(41)][1:])  # The first tap only warms up.
        finally:
            has_ended.set()
        statuses = [status for each in sending for status in each.result()]
        assert 409 not in statuses and statuses.count(200) >= CONNECTIONS
    seconds = waits[len(waits) * 9 // 10]
    figures = f"{seconds * 1000:.0f} ms vs {roll * 1000:.0f} ms"
    yield "9 taps in 10 beside a busy link / roll", figures, seconds / roll, "at most", 1


def players_pages(new):
    bench = new()
    numbers = count()
    bench.run("mistroll scene start drowned-chapel")
    roll = medians(21, bench.timer(ROLL))[0]
    with _serving(bench) as (server, links), ExitStack() as stack:
        pollers = stack.enter_context(ThreadPoolExecutor(PAGES))
        has_ended = Event()
        stack.callback(has_ended.set)
        shown = [b""] * PAGES
        every_link = cycle([links["table"], *links["heroes"].values()])
        for page, link in enumerate(islice(every_link, PAGES)):
            pollers.submit(_follow, link, shown, page, has_ended)

        def reach():
            """From the end of a saved roll until the last page has it."""
            name = f"Leap-{next(numbers)}-over"
            bench.run(f"{ROLL} {name}")
            start = time.perf_counter()
            while not all(name.encode() in each for each in shown):
                assert time.perf_counter() < start + 30, "A page never got the roll."
                time.sleep(0.005)
            return time.perf_counter() - start

        slowest = max(reach() for _ in range(21))
        yield f"a command reaches {PAGES} pages, seconds", "slowest of 21", slowest, "at most", 1
        seconds = medians(21, partial(_tap, links["heroes"]["wren"]))[0]
        figures = f"{seconds * 1000:.0f} ms vs {roll * 1000:.0f} ms"
        yield "odds after a tap / roll", figures, seconds / roll, "at most", 0.25
        if Path("/proc/self/stat").exists():
            before = _usage(server)[0]
            time.sleep(IDLE_SECONDS)
            after, memory = _usage(server)
            figures = f"{PAGES} pages open"
            share = (after - before) / IDLE_SECONDS * 100
            yield "idle server, % of a core", figures, share, "at most", 3
            yield "idle server, MB", figures, memory, "at most", 100
