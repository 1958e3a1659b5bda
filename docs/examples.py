"""Runs the `console` blocks of the manual. The tests compare, and `redraw.py` rewrites."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parent
README = DOCS.parent / "README.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
MISTROLL = [sys.executable, "-m", "mistroll"]


def environment(folder):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MISTROLL", "NO_COLOR"))}
    return kept | {"XDG_STATE_HOME": f"{folder}/.state", "COLUMNS": "80", "PYTHONUTF8": "1"}


def replayed(page, folder):
    """The page's text, with what its commands print now. They run in order, from `folder`."""
    here = Path(folder)

    def run(line):
        nonlocal here
        program, *args = shlex.split(line)
        if program == "cd":
            here /= args[0]
            return ""
        if program == "cat":
            return (here / args[0]).read_text("utf-8-sig")
        options = {"cwd": here, "env": environment(folder), "encoding": "utf-8"}
        return subprocess.check_output([*MISTROLL, *args], stderr=subprocess.STDOUT, **options)

    def block(found):
        if found[1]:  # A block that names a file after its language is saved for the commands.
            (here / found[1]).parent.mkdir(exist_ok=True)
            (here / found[1]).write_text(found[2], "utf-8")
            return found[0]
        lines = re.findall(r"(?m)^\$ (.*)$", found[2])
        return "```console\n" + "\n".join(f"$ {line}\n{run(line)}" for line in lines) + "```"

    return re.sub(r"(?s)```(?:console|\w+ (\S+))\n(.*?)```", block, page.read_text("utf-8"))
