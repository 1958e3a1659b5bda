"""Describe a change that a merge lost, with the `mark` command that applies the change again."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mistroll.engine.follow_ups import command_line
from mistroll.errors import FollowUp, Refusal
from mistroll.model.sheet import Entry
from mistroll.storage.merges import Lost
from mistroll.storage.open_sheets import OpenSheets
from mistroll.yamledit.editor import same


def advice(sheets: OpenSheets, lost: Lost) -> str | None:
    """Return the warning, or None if the entry has changed since or nothing needs repeating."""
    # The sheet may be gone or broken, and the journal's values may have any shape.
    with suppress(Refusal, LookupError, TypeError, ValueError):
        sheet = sheets.sheet(sheets.paths.path_of(lost.sheet), lost.kind)
        flags: dict[str, list[str]] = {}
        for step in lost.steps:
            for flag, value in _repeating_flags(lost.entry, step.before, step.after):
                flags.setdefault(flag, []).append(value)
        is_used_up = not (lost.value or lost.steps[-1].after)  # Both sides removed or reset it.
        if flags and not is_used_up and same(sheet.at(lost.entry), lost.value):
            line = FollowUp("mark", sheet.handle)
            line.flags |= flags
            return (
                f"Two copies of the campaign both changed {sheet.name}'s {' / '.join(lost.entry)}, "
                "and the merge kept only one side. If both should count, run: " + command_line(line)
            )
    return None


def _repeating_flags(entry: Entry, before: Any, after: Any) -> Iterator[tuple[str, str]]:
    """Yield the flags that repeat a change. Only counts and statuses add up when repeated."""
    if type(before) is int and type(after) is int:
        if entry[0] == "themes" and entry[-1] == "improve" and after > before:
            yield from [("improve", entry[1])] * min(after - before, 3)
        else:
            sign = "+" if after > before else "-"
            yield "set", f"{'.'.join(entry)}{sign}={abs(after - before)}"
    elif entry[:-1] == ("statuses",):
        old = _marks_of(before)
        new = _marks_of(after)
        fall = max(old, default=0) - max(new, default=0)
        if fall > 0:
            yield "reduce", f"{entry[-1]}-{fall}"
        else:
            for tier in sorted(new - old):
                yield "status", f"{after['sign']}{entry[-1]}-{tier}"


def _marks_of(status: Any) -> set[int]:
    if not status:
        return set()
    return set(status["marks"])
