"""The menu and the bar that the prompt shows while a line is typed. Nothing here saves."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from mistroll.cli.app import call_of
from mistroll.cli.call import Call
from mistroll.cli.candidates import OPEN_ENDINGS
from mistroll.cli.completion import at_cursor
from mistroll.cli.console import Console
from mistroll.cli.lines import scan
from mistroll.engine.command import Command, ShortForm
from mistroll.engine.registry import command_of, declaration_at
from mistroll.engine.transaction import Transaction
from mistroll.engine.waiting import Proposal, Waiting
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.games.mist.scene.commands import SceneCommands
from mistroll.games.mist.scene.views import status_line, summary
from mistroll.names import fold, split_sign
from mistroll.players.proposals import ProposalCommands
from mistroll.quoting import posix_word
from mistroll.rendering import bar
from mistroll.rendering.card import Span, joined

MOST_NEWS = 6

# A flag and the start of its value, at the end of a line: " --tag kee" or " -t ".
_IN_FLAG_VALUE = re.compile(r"\s(--\S+|-\w)\s+\S*$")
# A flag or the start of one: "-", "-t" or "--no-hero".
_FLAG_START = re.compile(r"--?[a-zA-Z]?|--[\w-]+")
# A name that a short form takes without quotes: "-ash/muddy boots".
_BARE_NAME = re.compile(r"[+-]?[\w/-]+( \w[\w-]*)*")


class Item(NamedTuple):
    """A menu entry. Choosing the entry replaces the last `replaced` characters with `text`."""

    word: str
    about: str
    text: str
    replaced: int


class Preview:
    """The menu and bar for one line. Make a new preview for each line, to read current files."""

    def __init__(
        self,
        console: Console,
        follow_ups: Sequence[str] = (),
        about_pages: Callable[[], list[list[Span]]] = list,
    ) -> None:
        self._live = console
        self._about_pages = about_pages
        self._follow_ups = follow_ups
        self._console = console._replace(context=console.context.for_previews())
        self._journal_size = self._measure_journal()
        self._played: list[list[Span]] = []

    def catch_up(self) -> bool:
        """Read the campaign again if a player or another terminal has saved, and return whether."""
        size = self._journal_size
        self._journal_size = self._measure_journal()
        if size == self._journal_size:
            return False
        self._console = self._live._replace(context=self._live.context.for_previews())
        with suppress(Refusal), Transaction(self._console.context, "log", None, "peek") as reading:
            for line in islice(log.newest_first(reading), 1):
                result = line.record["report"]
                if result["by"]:
                    view = command_of(result).view
                    self._played.append(joined([view.title(result), bar.outcome(view, result)]))
                    self._played += map(bar.hint, result["warnings"] + result["notes"])
        return True

    def _measure_journal(self) -> int:
        with suppress(Refusal, OSError):
            return self._console.context.store.paths.journal.stat().st_size
        return 0

    def menu(self, before: str, after: str = "") -> list[Item]:
        """Return the completions that contain the typed word, or on an empty line follow-ups."""
        if not before.strip():
            lines = [*self._approvals(), *self._follow_ups]
            if lines:
                return [Item(line, "", text=f"{line} ", replaced=len(before)) for line in lines]
        before = before.lstrip().removeprefix("mistroll ")
        word, found = at_cursor(before, after, self._console)
        is_bare = (
            isinstance(declaration_at(before.partition(" ")[0]), ShortForm)
            and not word.open_quote
            and not _IN_FLAG_VALUE.search(before)
        )
        value = word.text.rpartition("=")[2]
        _, name = split_sign(value)
        typed = fold(name)
        replaced = len(before) - word.start
        return [
            Item(each.word, each.about, _insertion(each.word, is_bare=is_bare), replaced)
            for each in found
            if typed in fold(each.word)
        ]

    def bar(self, line: str) -> list[Span]:
        words = [word.text for word in scan(line.lstrip().removeprefix("mistroll "), prose=True)]
        if ":" in words:
            words = words[: words.index(":")]
        if len(words) > 1 and _FLAG_START.fullmatch(words[-1]):
            with suppress(Refusal):
                return self._bar_for(words)
            words.pop()  # The last word is an unfinished flag, or a flag with no value yet.
        try:
            return self._bar_for(words)
        except Refusal as refusal:
            return bar.hint(str(refusal))

    def news(self) -> list[list[Span]]:
        """Return lines for what players did while this line was open, their pages and proposals."""
        told = [f"{each['hero']} proposes {each['command']}" for each in self._waiting()]
        lines = self._played[-MOST_NEWS:] + self._about_pages()
        if told:
            lines.append([Span(" · ".join(told), "mixed"), Span("  Tab on an empty line", "dim")])
        return lines

    def _waiting(self) -> list[Proposal]:
        with suppress(Refusal):
            return ProposalCommands(self._console.context).proposals()
        return []

    def _approvals(self) -> list[str]:
        return [
            f"approve {posix_word(each['handle'])} --id {each['id']}" for each in self._waiting()
        ]

    def _approval_bar(self, call: Call) -> list[Span]:
        """Return what the proposal invokes and its odds, with the Narrator's changes."""
        request = call.prepared()
        with Transaction(call.context, "approve", None, "peek") as transaction:
            proposal = Waiting(transaction).pick(request.get("hero"), request.get("id"))
        if not command_of(proposal).is_roll:
            return summary(proposal)
        odds = call.command.run(call.context, (), request | {"odds": True})
        changed = proposal | {
            "factors": odds["factors"],
            "challenges": odds["challenges"],
            "power": None,
        }
        return joined([summary(changed), bar.odds(command_of(proposal).view, odds)])

    def _bar_for(self, words: list[str]) -> list[Span]:
        if not words:
            return status_line(SceneCommands(self._console.context).board())
        if words[0] in ("help", "exit", "quit"):
            return []
        call = call_of(words, self._console)
        if call.declared.path == "approve":
            return self._approval_bar(call)
        if isinstance(call.declared, Command | ShortForm):
            if call.command.is_roll and call.command.system:
                return bar.odds(call.command.view, call.odds())
            if call.command.previewed and len(words) > 1:
                call.context = call.context.dry_run()
                return bar.outcome(call.command.view, call.result())
        return bar.hint(call.declared.summary)


def _insertion(word: str, *, is_bare: bool) -> str:
    """Return the text to insert for a word. In a short form, spaces in a name need no quotes."""
    text = word
    if not (is_bare and _BARE_NAME.fullmatch(word)):
        text = posix_word(word)
    if not word.endswith(OPEN_ENDINGS):
        text += " "
    return text
