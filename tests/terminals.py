"""A program on a pseudo-terminal, with `mistroll` on its PATH."""

import os
import re
import select
import signal
import struct
import subprocess
import sys
import time

import pyte
import pytest

PATIENCE = 30


def with_mistroll(folder):
    """An environment with a home of its own, and `mistroll` on its PATH."""
    home = folder.parent / "home"
    home.mkdir(exist_ok=True)
    (home / "mistroll").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m mistroll "$@"\n')
    (home / "mistroll").chmod(0o755)
    env = {k: v for k, v in os.environ.items() if k == "XDG_STATE_HOME" or "XDG" not in k}
    path = f"{home}:{env['PATH']}"
    return env | {"HOME": str(home), "PATH": path, "TERM": "xterm", "LC_ALL": "C.UTF-8"}


class Terminal:
    def __init__(self, command, folder, size=(50, 200), **variables):
        termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
        import fcntl

        def take_the_terminal():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            # Tests that run in the background of a script inherit an ignored Ctrl-C.
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        self._screen, other_end = os.openpty()
        fcntl.ioctl(other_end, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
        self.screen = pyte.Screen(*reversed(size))
        self._drawing = pyte.ByteStream(self.screen)
        self.process = subprocess.Popen(
            command,
            **dict.fromkeys(("stdin", "stdout", "stderr"), other_end),
            cwd=folder,
            env=with_mistroll(folder) | variables,
            start_new_session=True,
            preexec_fn=take_the_terminal,
        )
        os.close(other_end)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)

    def type(self, keys):
        os.write(self._screen, keys.encode())

    def shows(self, pattern, anywhere=False):
        """Waits until the screen has it, from the last prompt down. Returns that much of it."""
        deadline = time.monotonic() + PATIENCE  # The prompt redraws itself, so reads never wait.
        while True:
            text = self.text if anywhere else self.text[max(0, self.text.rfind("mistroll>")) :]
            if re.search(pattern, text):
                return text
            assert time.monotonic() < deadline, self.text
            self._drawing.feed(self._read())

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip() + "\n"

    def _read(self):
        assert select.select([self._screen], [], [], PATIENCE)[0], (self.text, self._unread)
        chunk = os.read(self._screen, 65536)
        assert chunk, (self.text, self._unread)
        return chunk

    def wait_for(self, pattern):
        """Returns the match, and what came before it."""
        while not (found := re.search(pattern.encode(), self._unread)):
            chunk = self._read()
            if b"\x1b[0c" in chunk or b"\x1b[c" in chunk:
                self.type("\x1b[?62c")  # Newer fish waits to hear what kind of terminal this is.
            self._unread += chunk
        before = self._unread[: found.start()]
        self._unread = self._unread[found.end() :]
        return found[found.re.groups].decode(), before.decode(errors="replace")
