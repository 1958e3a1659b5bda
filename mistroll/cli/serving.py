"""The `serve` command, and the flags that `play --serve` shares with it."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, TypedDict, Unpack

from mistroll.cli import output
from mistroll.cli.call import Call, terminal_command
from mistroll.cli.console import new_console
from mistroll.engine.declaration import JSON
from mistroll.errors import UsageError
from mistroll.model.annotations import Within
from mistroll.model.requests import Option
from mistroll.rendering.card import Card, Span

if TYPE_CHECKING:
    from mistroll.web.server import Server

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
    announcer = start_server(call, serving)
    with suppress(KeyboardInterrupt):
        announcer.server.run(announcer.print_news)


class Announcer:
    """Tells the Narrator about a server's links, and about the files that its pages cannot use."""

    def __init__(self, server: "Server", *, as_json: bool, is_private: bool) -> None:
        self.server = server
        self._as_json = as_json
        self._is_private = is_private
        self._printed: set[tuple[str, str]] = set()  # handles and names
        self._unprinted: list[str] = []
        self._reported: list[str] = []

    def print_links(self) -> None:
        """Print every link, and the other addresses that the links could have."""
        self._print(self.server.look(), with_screen=True)
        if self._as_json:
            return
        if self._is_private:
            output.write("Only this machine can open these. For phones, add --lan.\n")
        if self.server.other_addresses:
            card = Card()
            card.add("If phones cannot open these, use one of the following in place of --lan.")
            others = self.server.other_addresses
            card.grid([f"--host {each.ip}", Span(each.adapter, "dim")] for each in others)
            output.write(output.drawn(card))
        sys.stdout.flush()

    def print_new_links(self, names: dict[str, str]) -> None:
        if new := self._new_among(names):
            self._print(new, with_screen=False)

    def print_news(self, names: dict[str, str]) -> None:
        """Print new links, and name each file that has just broken. A prompt uses its bar."""
        self.print_new_links(names)
        broken = self.server.watch.broken
        output.warn([_about_broken(each) for each in broken if each not in self._reported])
        self._reported = broken

    def note_new_links(self, names: dict[str, str]) -> None:
        self._unprinted = list(self._new_among(names).values())

    def bar_lines(self) -> list[list[Span]]:
        lines = [[Span(_about_broken(each), "bad")] for each in self.server.watch.broken]
        for name in self._unprinted:
            lines.append(
                [Span(f"{name} has a new link", "mixed"), Span("  Enter prints it", "dim")]
            )
        return lines

    def _new_among(self, names: dict[str, str]) -> dict[str, str]:
        return {each: name for each, name in names.items() if (each, name) not in self._printed}

    def _print(self, names: dict[str, str], *, with_screen: bool) -> None:
        server = self.server
        links = server.links
        self._printed.update(names.items())
        self._unprinted = []
        if self._as_json:
            output.write(output.json_line({"table": server.table, "heroes": links}))
        else:
            for handle, link in links.items():
                if handle in names:
                    self._print_link(names[handle], link)
            if with_screen:
                self._print_link("Shared screen", server.table)
        sys.stdout.flush()

    def _print_link(self, name: str, link: str) -> None:
        card = Card()
        card.add(Span(name, "title"))
        card.command(link)
        output.write(output.drawn(card))
        if sys.stdout.encoding.lower().startswith("utf"):
            output.write(self.server.qr_code(link, in_colour=output.is_screen(sys.stdout)))


def _about_broken(file: str) -> str:
    return f"The pages cannot use {file}. 'validate' says why."


def start_server(call: Call, serving: Serving) -> Announcer:
    """Start listening and print the links. The caller runs the announcer's server."""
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
    announcer = Announcer(server, as_json=call.as_json, is_private=host == web.LOOPBACK)
    announcer.print_links()
    return announcer
