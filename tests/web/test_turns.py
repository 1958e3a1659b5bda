"""The requests of one link do not hold up those of another."""

import asyncio
import json
from threading import Event

from mistroll import Campaign
from mistroll.web.app import Pages
from mistroll.web.watching import Watch


async def post(app, token, stamp):
    async def receive():
        body = json.dumps({"line": "b", "stamp": stamp})
        return {"type": "http.request", "body": body.encode()}

    async def send(message):
        assert message.get("status", 200) == 200

    scope = {"type": "http", "method": "POST", "path": f"/{token}/play", "headers": []}
    await app(scope, receive, send)


def test_a_slow_link_does_not_keep_another_waiting(mill):
    table = Campaign(mill.folder)
    served = []
    bea_is_served = Event()

    def play_line(seat, line):
        if seat.hero == "Ash":
            bea_is_served.wait(timeout=5)
        served.append(seat.hero)
        bea_is_served.set()
        return line

    seats = {"a": table.seat("ash"), "b": table.seat("bea")}
    pages = Pages(Watch(table._context), play_line)
    for token, seat in seats.items():
        pages.open(token, seat)

    async def all_at_once():
        stamps = {token: seat.stamp() for token, seat in seats.items()}
        await asyncio.gather(*(post(pages.app, token, stamps[token]) for token in "aaab"))

    asyncio.run(all_at_once())
    assert served == ["Bea", "Ash", "Ash", "Ash"]
