"""`new --ask`, whose questions fill in the request.

A kind's questions are run again after each answer, with the answers so far and then empty ones.
That gives the next question and a sheet to check. Going back only drops the last answer.
"""

from collections.abc import Callable, Sequence
from typing import Annotated

from mistroll.catalog import MAIN_GAME, game_of
from mistroll.engine.declaration import Field, Terminal
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal, UsageError
from mistroll.features.sheets import creation
from mistroll.features.sheets.filling import Filling
from mistroll.model.requests import AnsweredAssignment, Option, Request
from mistroll.model.sheet import KIND_SYNONYMS, Dialogue

ASK = Field("ask", Annotated[bool, Option("--ask", "Ask for each part of a hero or a challenge.")])
BACK = "<"
# Additions to these keys go through their flags, which know `immune` and tell `harm` from `charm`.
_AS_FLAGS = ("limits", "statuses")


class _Replay:
    """A dialogue that gives earlier answers, and keeps the first question that has none."""

    def __init__(self, answers: Sequence[str]) -> None:
        self._answers = iter(answers)
        self.question = ""
        self.remarks: list[str] = []  # what was said between the last answer and `question`

    def ask(self, question: str) -> str:
        answer = next(self._answers, None)
        if answer is not None:
            self.remarks.clear()
        elif not self.question:
            self.question = question
        return answer or ""

    def say(self, text: str) -> None:
        if not self.question:
            self.remarks.append(text)


def with_answers(terminal: Terminal, request: Request) -> Request:
    """Ask for the sheet's name and contents if the request has `--ask`."""
    if not request.pop("ask", False):
        return request
    kind: str = request.get("kind", "")
    kind = KIND_SYNONYMS.get(kind, kind)
    interview = game_of(MAIN_GAME).interview(kind)
    is_plain = not request.keys() & {"system", "sources", "theme"}
    if not (interview and is_plain and terminal.is_interactive):
        raise UsageError(
            "--ask makes a hero or a challenge of Legend in the Mist from nothing, "
            "and not in a script."
        )
    terminal.say(f"An empty answer skips a question, and {BACK} goes back one.")
    terminal.say("Ctrl-C gives up, and writes nothing.")
    answers: list[str] = []
    while True:
        replay = _Replay(answers)
        try:
            name = request.get("name") or replay.ask("Name")
            fields = _answered_fields(interview, replay)
            if name or answers:
                _try_sheet(terminal, kind, name, Filling(**fields), request.get("output"))
        except Refusal as refusal:
            if not answers:
                raise
            terminal.say(f"  {refusal}")
            answers.pop()
            continue
        if not replay.question:
            for key, values in fields.items():
                values.extend(request.get(key, ()))
            return request | fields | {"name": name}
        for remark in replay.remarks:
            terminal.say(remark)
        answer = terminal.ask(replay.question)
        if answer != BACK:
            answers.append(answer)
        elif answers:
            answers.pop()


def _answered_fields(questions: Callable[[Dialogue], list[str]], user: Dialogue) -> Request:
    """Return the fields of `new` that the answers fill."""
    fields: Request = {key: [] for key in (*_AS_FLAGS, "set")}
    for assignment in questions(user):
        key, _, value = assignment.partition("+=")
        if key in _AS_FLAGS:
            fields[key].append(value)
        else:
            fields["set"].append(AnsweredAssignment(assignment))
    return fields


def _try_sheet(
    terminal: Terminal, kind: str, name: str, filling: Filling, output: str | None
) -> None:
    """Make the sheet in a dry run, so that a bad answer or a taken name is refused at once."""
    if not name:
        raise UsageError("A sheet needs a name.")
    with Transaction(terminal.context.quiet().dry_run(), "new", None, "write") as trial:
        creation.new(trial, kind, name, filling, output=output)
