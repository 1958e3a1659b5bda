"""The `serve` command, and the flags that `play --serve` shares with it."""

import sys
from contextlib import suppress
from typing import Annotated, Any, TypedDict, Unpack

from mistroll.cli import output
from mistroll.cli.call import Call, terminal_command
from mistroll.cli.console import new_console
from mistroll.engine.declaration import JSON
from mistroll.errors import UsageError
from mistroll.model.annotations import Within
from mistroll.model.requests import Option
from mistroll.rendering.card import Card, Span

USUAL_PORT = 8642
Port = Annotated[int | None, Option("--port N", f"The port: {USUAL_PORT}, or 0 for any free one.")]


class Serving(TypedDict, total=False):
    lan: Annotated[bool, Option("--lan", "Let phones on the local network in.")]
    host: Annotated[str | None, Option("--host ADDRESS", "Listen on this address of this machine.")]
    port: Annotated[Port, Within(0, 65535)]
    new_links: Annotated[bool, Option("--new-links", "Replace the links, so that old ones stop.")]


@terminal_command(JSON)
def serve(call: Call, **serving: Unpack[Serving]) -> None:
    """Give each player a live page, until Ctrl-C.

    It prints a link and a QR code for each hero, and for a shared screen. Without --lan or --host,
    only this machine can open them.

    mistroll serve --lan
    """
    server = start_server(call, serving)
    with suppress(KeyboardInterrupt):
        server.run()


def start_server(call: Call, serving: Serving) -> Any:
    """Start listening, print the links, and return the server for the caller to run."""
    if serving["lan"] and serving["host"]:
        raise UsageError("--lan and --host both say where to listen. Pick one.")
    # Help and Tab import this module, and need no web framework.
    from mistroll.cli.embedding import card_at_seat
    from mistroll.web import server as web

    if serving["lan"]:
        host = web.EVERY_INTERFACE
    else:
        host = serving["host"] or web.LOOPBACK
    port = USUAL_PORT if serving["port"] is None else serving["port"]
    server = web.Server(
        lambda: new_console().context, host, port, serving["new_links"], card_at_seat
    )
    if call.as_json:
        output.write(output.json_line({"table": server.table, "heroes": server.links}))
    else:
        links = [(server.names[handle], link) for handle, link in server.links.items()]
        for name, link in [*links, ("Shared screen", server.table)]:
            card = Card()
            card.add(Span(name, "title"))
            card.command(link)
            output.write(output.drawn(card))
            if sys.stdout.encoding.lower().startswith("utf"):
                output.write(server.qr_code(link))
        if host == web.LOOPBACK:
            output.write("Only this machine can open these. For phones, add --lan.\n")
    sys.stdout.flush()
    return server
