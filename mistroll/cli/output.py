"""Writing to stdout and stderr."""

import json
import sys
from collections.abc import Iterable
from typing import Any

from mistroll.names import harmless


def json_line(facts: Any) -> str:
    return json.dumps(facts) + "\n"


def write(text: str) -> None:
    sys.stdout.write(text)


def write_document(text: str) -> None:
    """A file's worth of text is UTF-8, whatever the terminal speaks."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))


def warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        complain("Warning", warning)


def complain(label: str, message: str) -> None:
    sys.stdout.flush()
    lines = [harmless(line) for line in message.split("\n")]
    if sys.stderr.isatty():
        from mistroll.views.terminal import complaint

        sys.stderr.write(complaint(label, lines))
    else:
        sys.stderr.write(f"{label}: " + "\n".join(lines) + "\n")
