"""The routes of the players' pages, and the limits that keep others out."""

import asyncio
import json
import os
import secrets
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, Response, StreamingResponse
from starlette.routing import Route

from mistroll.engine.waiting import path_of
from mistroll.errors import Refusal
from mistroll.model.annotations import conformer
from mistroll.players.seat import Seat
from mistroll.storage.paths import Paths
from mistroll.web import pages

T = TypeVar("T")
MOST_BYTES = 4096
MOST_STREAMS = 12  # for one link
# A link may make this many requests at once, and this many each second after that.
BURST = 60
PER_SECOND = 10
SECONDS_BETWEEN_LOOKS = 0.25
# A quiet page is sent again this often. That keeps a tunnel open, finds a phone that has gone, and
# picks up a sheet that was not watched because it was broken.
QUIET_SECONDS = 30
FILES = {"page.css": "text/css", "page.js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


# Plays a line that a player typed, and returns the text of its card.
PlayLine = Callable[[Seat, str], str]


class _Line(TypedDict):
    line: str


class _Fields(TypedDict):
    command: str
    fields: dict[str, Any]


class _Link:
    """A seat, with its open streams and the requests that it may still make."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.streams = 0
        self.turn = asyncio.Lock()
        self._allowance = float(BURST)
        self._counted = time.monotonic()

    def count_request(self) -> None:
        now = time.monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._counted) * PER_SECOND)
        self._counted = now
        if self._allowance < 1:
            raise HTTPException(429, "That is too many requests. Wait a moment, and try again.")
        self._allowance -= 1


class Pages:
    """The web application for some seats of one campaign, by their tokens."""

    def __init__(self, seats: Mapping[str, Seat], paths: Paths, play_line: PlayLine) -> None:
        self._play_line = play_line
        self._links = {token: _Link(seat) for token, seat in seats.items()}
        self._paths = paths
        self._busy = asyncio.Lock()
        self.is_closing: Callable[[], bool] = lambda: False
        routes = [
            Route("/{token}", self._page),
            Route("/{token}/events", self._events),
            Route("/{token}/play", self._play, methods=["POST"]),
            Route("/{token}/{file}", self._file),
        ]
        handlers = {HTTPException: _refused, Refusal: _refused, ClientDisconnect: _refused}
        self.app = Starlette(routes=routes, exception_handlers=handlers)
        self.app.router.redirect_slashes = False

    def _link(self, request: Request) -> _Link:
        given = request.path_params["token"].encode(errors="replace")
        found = [
            e for token, e in self._links.items() if secrets.compare_digest(token.encode(), given)
        ]
        if not found:
            raise HTTPException(404)
        found[0].count_request()
        return found[0]

    async def _in_turn(self, link: _Link, work: Callable[[], T]) -> T:
        """Do some work on the campaign in another thread. The seats share one store's caches.

        A link has only one place in the queue, so its requests cannot pile up before another's.
        """
        async with link.turn, self._busy:
            return await run_in_threadpool(work)

    async def _page(self, request: Request) -> Response:
        link = self._link(request)
        token = request.path_params["token"]
        html = await self._in_turn(link, lambda: pages.page(link.seat.outlook(), token))
        return HTMLResponse(html, headers=HEADERS)

    async def _file(self, request: Request) -> Response:
        self._link(request)
        if (name := request.path_params["file"]) not in FILES:
            raise HTTPException(404)
        return FileResponse(pages.FOLDER / name, headers=HEADERS, media_type=FILES[name])

    async def _play(self, request: Request) -> Response:
        link = self._link(request)
        _check_origin(request)
        body = await _body(request)
        return _json(await self._in_turn(link, lambda: _reply(link.seat, body, self._play_line)))

    async def _events(self, request: Request) -> Response:
        updates = self._updates(self._link(request))
        await anext(updates)  # This counts the stream, or refuses it, before a response begins.
        return StreamingResponse(updates, headers=HEADERS, media_type="text/event-stream")

    async def _updates(self, link: _Link) -> AsyncIterator[str]:
        """Yield a page's regions now, and whenever a file that they may come from changes."""
        if link.streams >= MOST_STREAMS:
            raise HTTPException(429, f"This link is open on {MOST_STREAMS} pages. Close one.")
        link.streams += 1
        seen = None
        sent = 0.0
        try:
            yield ""
            while not self.is_closing():
                stamps = self._stamps(link.seat)
                if stamps != seen or time.monotonic() > sent + QUIET_SECONDS:
                    update = await self._in_turn(link, lambda: _update(link.seat))
                    seen = stamps
                    sent = time.monotonic()
                    yield f"data: {json.dumps(update)}\n\n"
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        finally:
            link.streams -= 1

    def _stamps(self, seat: Seat) -> dict[Path, tuple[int, int]]:
        paths = self._paths
        stamps = {}
        for path in (paths.journal, path_of(paths), paths.marker, paths.sheets, *seat.files):
            with suppress(OSError):
                status = os.stat(path)
                stamps[path] = status.st_mtime_ns, status.st_size
        return stamps


def _update(seat: Seat) -> dict[str, Any]:
    try:
        return {"regions": pages.regions(seat.outlook())}
    except Refusal as refusal:
        return {"error": str(refusal)}


def _reply(seat: Seat, body: Any, play_line: PlayLine) -> dict[str, Any]:
    """Play a typed line, or a command with its fields, and return what the page shows of it."""
    if "command" not in body:
        return {"text": play_line(seat, body["line"])}
    result = seat.play(body["command"], body["fields"])
    return {"html": pages.part("odds", result)} if "power" in result and "odds" in result else {}


async def _body(request: Request) -> Any:
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > MOST_BYTES:
            raise HTTPException(413, f"A request has at most {MOST_BYTES:,} bytes. Shorten it.")
    try:
        body = json.loads(content)
        return conformer(_Fields if "command" in body else _Line)(body)
    except (ValueError, TypeError, RecursionError):
        raise HTTPException(400, "Send JSON with a line, or with a command and fields.") from None


def _check_origin(request: Request) -> None:
    """Refuse a request that a page of another site made. A tunnel may rewrite `Host`."""
    site = request.headers.get("sec-fetch-site")
    origin = request.headers.get("origin")
    is_ours = origin is None or origin.partition("://")[2] == request.headers.get("host")
    if not (site == "same-origin" if site else is_ours):
        raise HTTPException(403, "Only this table's own page can send that.")


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        # A wrong method must not tell a right token from a wrong one, or one route from another.
        status, text = (
            (404, "Not Found") if error.status_code == 405 else (error.status_code, error.detail)
        )
    else:
        status = 422
        text = str(error)
    return _json({"error": text}, status)


def _json(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value), status, HEADERS, "application/json")
