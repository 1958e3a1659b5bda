"""The players' pages on loopback: how fast they follow the campaign, and what they cost idle."""

import json
import os
import subprocess
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import count, cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

from bench import BIN, medians

ROLL = "mistroll quick -H wren -c market-guard -t nimble -t slips --json"
TAP = {"command": "quick", "fields": {"tags": ["nimble"], "challenges": ["guard"], "odds": True}}
PAGES = 8
IDLE_SECONDS = 20


def _usage(process):
    """The seconds of processor time so far, and the memory now in MB."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / (1 << 20)


def players_pages(new):
    bench = new()
    numbers = count()
    bench.run("mistroll scene start drowned-chapel")
    roll = medians(21, bench.timer(ROLL))[0]
    command = [BIN / "mistroll", "serve", "--port", "0", "--json"]
    with ExitStack() as stack:
        server = subprocess.Popen(command, cwd=bench.folder, env=bench.env, stdout=subprocess.PIPE)
        stack.enter_context(server)
        stack.callback(server.terminate)
        links = json.loads(server.stdout.readline())

        def ask(link, route, body=None):
            url = urlsplit(link)
            connection = stack.enter_context(closing(HTTPConnection(url.netloc, timeout=30)))
            connection.request("POST" if body else "GET", f"{url.path}/{route}", body)
            return connection.getresponse()

        every_link = cycle([links["table"], *links["heroes"].values()])
        streams = [ask(link, "events") for link in islice(every_link, PAGES)]

        def reach():
            """From the end of a saved roll until the last page has it."""
            name = f"Leap-{next(numbers)}-over"
            bench.run(f"{ROLL} {name}")
            start = time.perf_counter()
            for stream in streams:
                next(line for line in stream if name.encode() in line)
            return time.perf_counter() - start

        def tap():
            time.sleep(0.1)  # A link may make ten requests a second.
            start = time.perf_counter()
            assert b"Power" in ask(links["heroes"]["wren"], "play", json.dumps(TAP)).read()
            return time.perf_counter() - start

        for work, timer, target in (
            (f"a command reaches {PAGES} pages", reach, 5),
            ("odds after a tap", tap, 0.5),
        ):
            seconds = medians(21, timer)[0]
            figures = f"{seconds * 1000:.0f} ms vs {roll * 1000:.0f} ms"
            yield f"{work} / roll", figures, seconds / roll, "at most", target
        if Path("/proc/self/stat").exists():
            before = _usage(server)[0]
            time.sleep(IDLE_SECONDS)
            after, memory = _usage(server)
            figures = f"{PAGES} pages open"
            share = (after - before) / IDLE_SECONDS * 100
            yield "idle server, % of a core", figures, share, "at most", 2
            yield "idle server, MB", figures, memory, "at most", 100
