"""Starts the web server for a campaign's seats, and draws their links."""

import socket
from collections.abc import Callable
from io import StringIO

import segno
import uvicorn

from mistroll.engine.context import Context
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, reason
from mistroll.players.loading import party
from mistroll.players.seat import Seat
from mistroll.web.app import Pages
from mistroll.web.hero import PlayLine
from mistroll.web.links import local_address, tokens_for

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
SHARED_SCREEN = ""
MOST_CONNECTIONS = 200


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
        context = new_context()
        with Transaction(context, "serve", "mist", "write") as transaction:
            if not transaction.paths.is_campaign:
                raise Refusal("Players need a campaign. Start one here with 'mistroll init'.")
            self.names = {hero.handle: hero.name for hero in party(transaction).heroes}
            shown_host = local_address() if host == EVERY_INTERFACE else host
            self._socket = _listening(host, port)
            tokens = tokens_for(transaction.paths, [SHARED_SCREEN, *self.names], new_links)
        shown_host = f"[{shown_host}]" if ":" in shown_host else shown_host
        base = f"http://{shown_host}:{self._socket.getsockname()[1]}"
        self.links = {handle: f"{base}/{token}" for handle, token in tokens.items()}
        self.table = self.links.pop(SHARED_SCREEN)
        # Each seat has its own context, because the seats work at the same time.
        seats = {token: Seat(new_context(), handle or None) for handle, token in tokens.items()}
        pages = Pages(seats, context.store.paths, play_line)
        config = uvicorn.Config(
            pages.app,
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

    def run(self) -> None:
        """Serve until Ctrl-C, or until `stop` is called."""
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

    @staticmethod
    def qr_code(link: str) -> str:
        drawn = StringIO()
        segno.make(link, error="l").terminal(drawn, border=2, compact=True)
        return drawn.getvalue()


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
