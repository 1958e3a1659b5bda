"""Starts the web server for a campaign's seats, and draws their links."""

import socket
from collections.abc import Callable
from contextlib import suppress
from io import StringIO
from threading import Event, Lock, Thread

import segno
import uvicorn

from mistroll.engine.context import Context
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, reason
from mistroll.players.seat import Seat
from mistroll.web.app import Pages
from mistroll.web.hero_replies import PlayLine
from mistroll.web.links import Address, local_addresses, tokens_for
from mistroll.web.watching import Watch

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
SHARED_SCREEN = ""
MOST_CONNECTIONS = 200
SECONDS_BETWEEN_LOOKS = 1
# Pure white on pure black, which no colour scheme changes. A QR code's blocks are its light parts.
QR_COLOURS = "\x1b[38;5;231;48;5;16m"
USUAL_COLOURS = "\x1b[0m"


class Server:
    """A server that listens as soon as it is made. `links` has each hero's address, by handle."""

    def __init__(
        self,
        new_context: Callable[[], Context],
        host: str,
        port: int,
        new_links: bool,
        play_line: PlayLine,
    ) -> None:
        self._new_context = new_context
        context = new_context()
        self.other_addresses: list[Address] = []
        with Transaction(context, "serve", "mist", "write") as transaction:
            if not transaction.paths.is_campaign:
                raise Refusal("Players need a campaign. Start one here with 'mistroll init'.")
            shown_host = f"[{host}]" if ":" in host else host
            if host == EVERY_INTERFACE:
                likeliest, *self.other_addresses = local_addresses()
                shown_host = likeliest.ip
            self._socket = _listening(host, port)
            token = tokens_for(transaction.paths, [SHARED_SCREEN], new_links)[SHARED_SCREEN]
        self._base = f"http://{shown_host}:{self._socket.getsockname()[1]}"
        self.table = f"{self._base}/{token}"
        self.links: dict[str, str] = {}
        self.watch = Watch(context)
        self._looking = Lock()
        self._seated: dict[str, tuple[str, str]] = {}  # each hero's sheet and token, by handle
        self._pages = Pages(self.watch, play_line)
        # Each seat has its own context, because the seats work at the same time.
        self._pages.open(token, Seat(new_context()))
        self.look()
        config = uvicorn.Config(
            self._pages.app,
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            limit_concurrency=MOST_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def look(self) -> dict[str, str]:
        """Give each new hero a link, and return the name of each hero who has one, by handle."""
        with self._looking:
            self.watch.look()
            heroes = self.watch.heroes
            for handle, (sheet, token) in list(self._seated.items()):
                if handle not in heroes or heroes[handle].id != sheet:
                    self._pages.close(token)
                    del self._seated[handle]
            for handle in heroes.keys() - self._seated.keys():
                with suppress(Refusal):  # The sheet has just changed. The next look tries again.
                    self._seat(handle, heroes[handle].id)
            seated = [handle for handle in heroes if handle in self._seated]
            self.links = {each: f"{self._base}/{self._seated[each][1]}" for each in seated}
            return {handle: heroes[handle].name for handle in seated}

    def _seat(self, handle: str, sheet: str) -> None:
        context = self._new_context().quiet()
        seat = Seat(context, handle)
        with Transaction(context, "serve", "mist", "write") as transaction:
            token = tokens_for(transaction.paths, [handle], renew=False)[handle]
        self._pages.open(token, seat)
        self._seated[handle] = sheet, token

    def run(self, after_look: Callable[[dict[str, str]], None] = lambda names: None) -> None:
        """Serve until Ctrl-C or `stop`. `after_look` gets the result of `look`, every second."""
        has_ended = Event()

        def keep_looking() -> None:
            while not has_ended.wait(SECONDS_BETWEEN_LOOKS):
                after_look(self.look())

        looker = Thread(target=keep_looking, daemon=True)
        looker.start()
        try:
            self._server.run([self._socket])
        finally:
            has_ended.set()
            looker.join()

    def stop(self) -> None:
        self._server.should_exit = True

    @staticmethod
    def qr_code(link: str, *, in_colour: bool) -> str:
        drawn = StringIO()
        segno.make(link, error="l").terminal(drawn, border=2, compact=True)
        if not in_colour:
            return drawn.getvalue()
        lines = drawn.getvalue().splitlines()
        return "".join(f"{QR_COLOURS}{line}{USUAL_COLOURS}\n" for line in lines)


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        cause = (
            reason(error).partition(" (while")[0] if isinstance(error, OSError) else "no such host"
        )
        way_out = "Choose another --port, or --port 0 for any free one"
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {cause}. {way_out}.", "file"
        ) from None
