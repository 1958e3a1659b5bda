"""Running a script of commands in one process."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated, BinaryIO

from mistroll.cli import output
from mistroll.cli.app import dispatch
from mistroll.cli.grammar import argument, flag
from mistroll.cli.lines import words_of
from mistroll.cli.running import Saving, Seed
from mistroll.cli.session import Session
from mistroll.errors import Refusal, reason
from mistroll.storage.text import LEGACY, MARKS, MEGABYTE, byte_order_mark

BARRED = ("batch", "play", "init")
LONGEST_LINE = MEGABYTE
CUT_SHORT = 141


def batch(
    *,
    file: Annotated[str, argument("[FILE]", "Left out, standard input.", "path")] = "-",
    keep_going: Annotated[bool, flag("--keep-going", "Go on after a refusal.")] = False,
    seed: Seed = None,
    run: Saving,
) -> int:
    """Run a script: a command a line, in one process.

    Lines have shell quoting and # comments, and need no 'mistroll'. Each is saved and undone by
    itself. --json, --seed and --dry-run cover the whole run.

    mistroll batch ambush.txt --dry-run --seed 7
    """
    session = Session(run.store, run.as_json, seed, BARRED)
    failed = False
    with _opened(file) as script, _progress(script) as advance:
        for number, line in enumerate(_lines(script), 1):
            try:
                failed |= _run_line(line, session, first=number == 1)
            except BrokenPipeError:
                return CUT_SHORT if run.store.saves else 0
            except Refusal as refusal:
                failed = True
                if not keep_going:
                    raise Refusal(f"line {number}: {refusal}") from None
                if run.as_json:
                    output.write(output.json_line({"line": number, "error": str(refusal)}))
                else:
                    output.complain("Error", f"line {number}: {refusal}")
            advance()
    return int(failed)
