"""The routes of the players' pages, and the limits that keep others out.

Every route starts with a link's secret token, which selects a seat:

- `GET /TOKEN` is the page, from `hero.page` or `screen.page`.
- `GET /TOKEN/NAME` is any .css or .js file of this folder.
- `GET /TOKEN/regions` is `{"regions": {NAME: HTML}, "stamp": TEXT, "problem": TEXT}`, with an ETag.
  connection.js asks about twice a second, and gets 304 while nothing has changed. `regions` is null
  while the campaign cannot be shown. They are rendered once for each link and change.
- `POST /TOKEN/play` takes a JSON object with the `stamp` that the page showed. `hero_replies`
  checks the rest and answers it. Unless it only asks, it is played only if the stamp is the seat's
  present one. Otherwise a repeat gets the first reply, and anything else gets 409. A reply has the
  header `Mistroll-Played` if its request changed the stamp.

A refusal is `{"error": TEXT}`. A link does one thing at a time, and waits for no other link.
"""

import asyncio
import json
import math
import secrets
import time
from collections import deque
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from mistroll.engine.waiting import path_of
from mistroll.errors import Refusal
from mistroll.players.seat import Seat
from mistroll.players.seat_use import Outlook
from mistroll.web import hero, hero_replies, screen
from mistroll.web.hero_replies import PlayLine
from mistroll.web.templates import FOLDER, environment
from mistroll.web.watching import Watch, versions_of

T = TypeVar("T")
MOST_BYTES = 4096
# A link may post this many requests at once, and this many each second after that.
BURST = 60
PER_SECOND = 10
REPLIES_KEPT = 16
# A page that could not be rendered is tried again this often, even if no file has changed.
RETRY_SECONDS = 2
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
PLAYED = {"Mistroll-Played": "yes"}
STALE = "Things have changed since you chose that. Look again first."
BROKEN = "A file of the campaign cannot be used. The Narrator must look at it."


class _Rendering(NamedTuple):
    """What a link's pages show. It has no outlook while the campaign cannot be shown."""

    outlook: Outlook | None
    regions: dict[str, str]
    problem: str
    update: str  # the JSON that a poll gets
    etag: str


class _Link:
    """A seat, with what its pages show, its latest replies and the requests that it may make."""

    def __init__(self, seat: Seat, watch: Watch) -> None:
        self.seat = seat
        self.view = hero if seat.hero else screen
        self._watch = watch
        self._turn = asyncio.Lock()
        self._allowance = float(BURST)
        self._counted = time.monotonic()
        self._replies: deque[tuple[Any, dict[str, Any]]] = deque(maxlen=REPLIES_KEPT)
        self._rendering: _Rendering | None = None
        self._rendered_from: object = None
        self._expires = 0.0

    def count_request(self) -> None:
        now = time.monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._counted) * PER_SECOND)
        self._counted = now
        if self._allowance < 1:
            raise HTTPException(429, "That is too many requests. Wait a moment, and try again.")
        self._allowance -= 1

    async def in_turn(self, work: Callable[[], T]) -> T:
        """Do some work on the campaign in another thread, after this link's earlier work."""
        async with self._turn:
            return await run_in_threadpool(work)

    async def rendering(self) -> _Rendering:
        return self._still_true() or await self.in_turn(self._render)

    def _still_true(self) -> _Rendering | None:
        is_fresh = time.monotonic() < self._expires and self._versions() == self._rendered_from
        return self._rendering if is_fresh else None

    def _versions(self) -> object:
        """Return a value that changes whenever the pages may have changed."""
        watch = self._watch
        paths = watch.paths
        own = self.seat.files
        files = (paths.journal, path_of(paths), paths.marker, *own)
        # The watch sees an edit up to a second later, which must not count as another edit.
        others = {path: version for path, version in watch.sheets.items() if path not in own}
        return versions_of(files), others, bool(watch.broken)

    def _render(self) -> _Rendering:
        if rendering := self._still_true():  # Another page of this link asked first.
            return rendering
        versions = self._versions()
        outlook = None
        problem = BROKEN if self._watch.broken else ""
        try:
            outlook = self.seat.outlook()
        except Refusal:
            problem = BROKEN
        regions = self.view.regions(outlook) if outlook else {}
        stamp = outlook["stamp"] if outlook else ""
        update = json.dumps({"regions": regions or None, "stamp": stamp, "problem": problem})
        etag = f'"{sha256(update.encode()).hexdigest()[:24]}"'
        self._rendering = _Rendering(outlook, regions, problem, update, etag)
        self._rendered_from = versions
        self._expires = math.inf if outlook else time.monotonic() + RETRY_SECONDS
        return self._rendering

    def answer(self, body: Any, stamp: str, play_line: PlayLine) -> Response:
        """Answer a request, so that a tap counts once."""
        if hero_replies.only_asks(body):
            return _json(hero_replies.reply(self.seat, body, play_line))
        if stamp != self.seat.stamp():
            for request, reply in self._replies:
                if request == (stamp, body):
                    return _json(reply, headers=PLAYED)
            raise HTTPException(409, STALE)
        reply = hero_replies.reply(self.seat, body, play_line)
        if stamp == self.seat.stamp():
            return _json(reply)
        self._replies.append(((stamp, body), reply))
        return _json(reply, headers=PLAYED)


class Pages:
    """The web application for some seats of one campaign, by their tokens."""

    def __init__(self, watch: Watch, play_line: PlayLine) -> None:
        self._play_line = play_line
        self._watch = watch
        self._links: dict[str, _Link] = {}
        self._files = {path.name: path for path in FOLDER.iterdir() if path.suffix in MEDIA_TYPES}
        self._unavailable = environment().get_template("unavailable.html")
        routes = [
            Route("/{token}", self._page),
            Route("/{token}/", self._without_slash),
            Route("/{token}/regions", self._regions),
            Route("/{token}/play", self._play, methods=["POST"]),
            Route("/{token}/{file}", self._file),
        ]
        handlers = {HTTPException: _refused, Refusal: _refused, ClientDisconnect: _refused}
        self.app = Starlette(routes=routes, exception_handlers=handlers)
        self.app.router.redirect_slashes = False

    def open(self, token: str, seat: Seat) -> None:
        """Give a seat its link. The mapping is replaced, since another thread may be reading it."""
        self._links = self._links | {token: _Link(seat, self._watch)}

    def close(self, token: str) -> None:
        self._links = {other: link for other, link in self._links.items() if other != token}

    def _link(self, request: Request) -> _Link:
        given = request.path_params["token"].encode(errors="replace")
        for token, link in self._links.items():
            if secrets.compare_digest(token.encode(), given):
                return link
        raise HTTPException(404)

    async def _page(self, request: Request) -> Response:
        link = self._link(request)
        shown = await link.rendering()
        common = {"token": request.path_params["token"], "problem": shown.problem}
        if shown.outlook is None:
            return HTMLResponse(self._unavailable.render(common), headers=HEADERS)
        common["stamp"] = shown.outlook["stamp"]
        return HTMLResponse(link.view.page(shown.outlook, shown.regions, common), headers=HEADERS)

    async def _without_slash(self, request: Request) -> Response:
        """Send the browser to the link itself. The address is relative, to suit any proxy."""
        self._link(request)
        return RedirectResponse(f"../{request.path_params['token']}", headers=HEADERS)

    async def _regions(self, request: Request) -> Response:
        shown = await self._link(request).rendering()
        headers = HEADERS | {"ETag": shown.etag}
        # A proxy that compresses the reply puts W/ before the ETag.
        if shown.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(shown.update, headers=headers, media_type="application/json")

    async def _file(self, request: Request) -> Response:
        self._link(request)
        path = self._files.get(request.path_params["file"])
        if path is None:
            raise HTTPException(404)
        return Response(path.read_bytes(), headers=HEADERS, media_type=MEDIA_TYPES[path.suffix])

    async def _play(self, request: Request) -> Response:
        link = self._link(request)
        link.count_request()
        body, stamp = await _body_and_stamp(request)
        return await link.in_turn(lambda: link.answer(body, stamp, self._play_line))


async def _body_and_stamp(request: Request) -> tuple[Any, str]:
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > MOST_BYTES:
            raise HTTPException(413, f"A request has at most {MOST_BYTES:,} bytes. Shorten it.")
    try:
        body = {**json.loads(content)}
        stamp = str(body.pop("stamp", ""))
        return hero_replies.checked(body), stamp
    except (ValueError, TypeError, RecursionError):
        raise HTTPException(400, "Send JSON with a line, or with a command and fields.") from None


async def _refused(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return _json({"error": str(error)}, 422)
    # A wrong method must not tell a right token from a wrong one, or one route from another.
    if error.status_code == 405:
        return _json({"error": "Not Found"}, 404)
    return _json({"error": error.detail}, error.status_code)


def _json(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(value), status, {**HEADERS, **(headers or {})}, "application/json")
