"""A campaign in a temporary folder, and ways to time and weigh a process in it."""

import os
import pty
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BIN = Path(sys.executable).parent


class Bench:
    def __init__(self, parent, program="mistroll"):
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("MISTROLL")}
        self.env |= {"XDG_STATE_HOME": str(self.folder / ".state"), "TERM": "xterm"}
        self.run(f"{program} init")

    def run(self, line, terminal=False, status=0):
        """Returns the seconds that the whole process took, and its peak memory in MB."""
        program, *args = shlex.split(line)
        reader, out = pty.openpty() if terminal else (None, os.open(os.devnull, os.O_WRONLY))
        errors = subprocess.DEVNULL if status else None
        start = time.perf_counter()
        process = subprocess.Popen(
            [BIN / program, *args], cwd=self.folder, env=self.env, stdout=out, stderr=errors
        )
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ending)
        for descriptor in filter(None, (reader, out)):
            os.close(descriptor)
        if process.returncode != status:
            raise SystemExit(f"'{line}' ended with status {process.returncode}")
        return seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)

    def timer(self, line, **options):
        return lambda: self.run(line, **options)[0]

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name


def _turns(runs, timers):
    """Takes turns, so that a busy moment weighs on all alike. The first round only warms up."""
    return [[timer() for timer in timers] for _ in range(runs + 1)][1:]


def medians(runs, *timers):
    return [statistics.median(column) for column in zip(*_turns(runs, timers), strict=True)]


def paired(runs, one, other):
    """Both medians, and that of each turn's ratio, which a machine's changing pace moves less."""
    rows = [(a, b, a / b) for a, b in _turns(runs, (one, other))]
    return [statistics.median(column) for column in zip(*rows, strict=True)]
